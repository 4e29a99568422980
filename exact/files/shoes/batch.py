"""The odds of each shoe in a file."""

from collections.abc import Iterator
from dataclasses import dataclass

from exact.analyses.odds import Odds
from exact.bets.choice import BetsLike, choose_bets
from exact.common.numbers import Number, yes_or_no
from exact.common.progress import OnProgress
from exact.files.cells.rows import Source
from exact.files.priced import Priced, PricingOptions, in_chunks
from exact.files.shoes.shoe_file import ShoeFile, read_shoes
from exact.files.streams import Chunk, Stream
from exact.game.tableau import TableauLike, as_tableau


@dataclass(frozen=True)
class BatchRow:
    line: int
    odds: Odds
    carried: dict[str, str]


class Batch(Stream):
    """A `BatchRow` for each shoe of a file. The file is read anew for each pass over them."""

    def __init__(self, shoes: ShoeFile, game: PricingOptions, progress: OnProgress) -> None:
        self._shoes, self._game, self._progress = shoes, game, progress
        self.layout, self._name = shoes.layout, shoes._body.file.name

    def _chunks(self) -> Iterator[Chunk]:
        for rows in in_chunks(self._shoes._rows()):
            lines, counts, cells = zip(*rows, strict=True)
            carried = {
                name: [row[at] for row in cells] for name, at in self._shoes._carried.items()
            }
            priced = Priced(self._game, counts, self._name, lines, lenient=False)
            yield Chunk({"line": list(lines)}, carried, priced)
            if self._progress:
                self._progress(self._shoes._body.file.progress())

    def __iter__(self) -> Iterator[BatchRow]:
        for chunk in self._chunks():
            for row, line in enumerate(chunk.labels["line"]):
                odds = chunk.priced.odds(row)
                assert odds is not None  # such a shoe was refused
                yield BatchRow(line, odds, chunk.carried_by(row))


def batch(
    shoes: Source | ShoeFile,
    *,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    replacement: bool = False,
    tableau: TableauLike = None,
    progress: OnProgress = None,
) -> Batch:
    """The odds, as `odds` gives them, for each shoe in a file or in what `read_shoes` returns.

    >>> from io import StringIO
    >>> rows = batch(StringIO("name,A,2,3,4,5,6,7,8,9,T\\nlast,0,0,0,3,0,0,0,0,0,3"))
    >>> [(row.carried["name"], row.odds.tie) for row in rows]
    [('last', Fraction(1, 5))]
    """
    game = PricingOptions(
        choose_bets(bets, commission, tie_pays),
        yes_or_no(replacement, "replacement"),
        as_tableau(tableau),
    )
    return Batch(shoes if isinstance(shoes, ShoeFile) else read_shoes(shoes), game, progress)
