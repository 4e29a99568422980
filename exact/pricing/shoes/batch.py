"""The odds of each shoe in a file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from exact.bets.choice import BetsLike, choose_bets
from exact.common.numbers import Number, yes_or_no
from exact.common.progress import OnProgress
from exact.display.report import Report
from exact.game.tableau import TableauLike, as_tableau
from exact.pricing.odds import Odds
from exact.pricing.shoes.priced import PricingOptions
from exact.pricing.shoes.shoe_file import ShoeFile, ShoeReader, read_shoes, reader_of
from exact.pricing.shoes.streams import Chunk, FileJob, Stream
from exact.reading.columns import options_of
from exact.reading.rows import Source


@dataclass(frozen=True)
class BatchRow:
    """One shoe of a file.

    Attributes
    ----------
    line : int
        Its line, row or record.
    odds : Odds
        Its odds, as `odds` gives them.
    carried : dict
        The row's other cells, by the names of their columns.
    """

    line: int
    odds: Odds
    carried: dict[str, str]


class _Pricing(FileJob):
    def __init__(self, shoes: ShoeReader, game: PricingOptions, progress: OnProgress) -> None:
        self._shoes, self.game, self.progress = shoes, game, progress
        self.name, self.unit, self.layout = shoes.file.name, shoes.file.part.unit, shoes.layout

    def chunks(self) -> Iterator[Chunk]:
        read = self._shoes.file.progress
        for rows in self.game.in_chunks(self._shoes.rows(), lambda row: sum(row[1]), read):
            lines, counts, cells = zip(*rows, strict=True)
            carried = {name: [row[at] for row in cells] for name, at in self._shoes.carried.items()}
            priced = self.priced(counts, lines, lenient=False)
            yield Chunk({"line": list(lines)}, carried, priced)
            if self.progress:
                self.progress(read())


class Batch(Stream):
    """A `BatchRow` for each shoe of a file, computed as it is asked for. `batch` makes one.

    Attributes
    ----------
    layout : str
        How the file was understood.
    """

    def __iter__(self) -> Iterator[BatchRow]:
        for chunk in self._job.chunks():
            for row, line in enumerate(chunk.labels["line"]):
                odds = chunk.priced.odds(row)
                assert odds is not None  # such a shoe was refused
                yield BatchRow(line, odds, chunk.carried_by(row))

    def _report(self) -> Report:
        from exact.pricing.shoes.batch_view import batch_report

        return batch_report(self)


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
    """The odds, as `odds` gives them, of each shoe in a file.

    Parameters
    ----------
    shoes : path, open file, data frame, iterable of shoes or ShoeFile
        Anything that `read_shoes` takes, or what it returns if the file needs its options.
    bets : str, Bet or list of them, optional
        The bets to price. By default Banker, Player and Tie.
    commission : number or str, optional
        The commission on Banker, such as "4%".
    tie_pays : number or str, optional
        What Tie pays, to one.
    replacement : bool, default False
        Whether each card goes back before the next is dealt.
    tableau : Tableau or path, optional
        The drawing rules. By default, punto banco.
    progress : callable, optional
        Called with a `Progress` as the file is read.

    Returns
    -------
    Batch
        A row for each shoe. Its `to_dict()` makes a data frame.

    Examples
    --------
    >>> from io import StringIO
    >>> rows = batch(StringIO("name,A,2,3,4,5,6,7,8,9,T\\nlast,0,0,0,3,0,0,0,0,0,3"))
    >>> [(row.carried["name"], row.odds.tie) for row in rows]
    [('last', Fraction(1, 5))]
    """
    chosen = choose_bets(bets, commission, tie_pays)
    game = PricingOptions(chosen, yes_or_no(replacement, "replacement"), as_tableau(tableau))
    if not isinstance(shoes, ShoeFile):
        with options_of("read_shoes"):
            shoes = read_shoes(shoes)
    return Batch(_Pricing(reader_of(shoes), game, progress))
