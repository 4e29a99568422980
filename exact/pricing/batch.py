"""The odds of each shoe in a file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from exact.bets.choice import BetsLike, choose_bets
from exact.common.numbers import Number, yes_or_no
from exact.common.progress import OnProgress, Pace
from exact.display.json_format import JsonRows, Members, objects, strings
from exact.display.report import Column, Field, Listing, Report
from exact.display.shown import Shown
from exact.game import inputs
from exact.game.tableau import TableauLike, as_tableau
from exact.pricing.figures import NOTE, Game, Priced, Shoes, carried_columns, carried_fields
from exact.pricing.odds import Odds
from exact.pricing.shoe_file import ShoeChunk, ShoeFile, read_shoes
from exact.reading.tables import Source, options_of


@dataclass(frozen=True)
class BatchRow:
    """One shoe's line, row or record; its odds; and the row's other cells, by name."""

    line: int
    odds: Odds
    carried: dict[str, str]


@dataclass(frozen=True)
class _Rows:
    unit: str
    shoes: ShoeChunk
    priced: Priced

    def __len__(self) -> int:
        return len(self.priced)

    def columns(self, digits: int | None) -> list[Column]:
        lines = Column(("", self.unit.title()), True, list(map(str, self.shoes.lines)))
        return [lines, *carried_columns(self.shoes.carried), *self.priced.columns(digits)]

    def fields(self, digits: int | None) -> list[Field]:
        lines, figures = Field("line", "number", self.shoes.lines), self.priced.fields(digits)
        taken = [each.name for each in (lines, *figures)]
        return [lines, *carried_fields(self.shoes.carried, taken), *figures]

    def json_objects(self, digits: int | None) -> list[str]:
        carried: Members = {name: strings(cells) for name, cells in self.shoes.carried.items()}
        members = {"line": self.shoes.lines, "carried": carried, **self.priced.json_members(digits)}
        return objects(members, len(self))


@dataclass(frozen=True, repr=False)
class Batch(Shown):
    """A `BatchRow` for each shoe of a file, computed as it is asked for. `batch` makes one."""

    _file: ShoeFile
    _game: Game
    _progress: OnProgress = field(compare=False)

    _json = ("layout", "tableau?=_game.rules._variant", "shoes=_json_rows")

    @property
    def layout(self) -> str:
        """How the file was understood."""
        return self._file.layout

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(warning for bet in self._game.bets for warning in bet.warnings)

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self._file, self._game, None)  # a callback belongs to its own process

    def __iter__(self) -> Iterator[BatchRow]:
        for rows in self._chunks():
            for row, line in enumerate(rows.shoes.lines):
                odds = rows.priced.odds(row)
                assert odds is not None  # such a shoe was refused
                yield BatchRow(line, odds, rows.shoes.carried_by(row))

    def _chunks(self) -> Iterator[_Rows]:
        part, done = self._file.part, 0
        pace = Pace(part.progress().total, "bytes", self._progress)
        for shoes in self._file.chunks():
            yield _Rows(part.unit, shoes, self._priced(shoes))
            read = part.progress().done
            pace.advance(read - done)
            done = read

    def _priced(self, shoes: ShoeChunk) -> Priced:
        rows, part = np.arange(len(shoes.lines)), self._file.part
        groups = [Shoes(rows, shoes.counts)]
        return Priced(self._game, len(rows), groups, lambda row: part.place(shoes.lines[row]))

    @property
    def _json_rows(self) -> JsonRows:
        return JsonRows(lambda digits: (rows.json_objects(digits) for rows in self._chunks()))

    def _report(self) -> Report:
        game = self._game
        facts = {"File": self._file.part.name, "Read as": self.layout}
        facts |= inputs.facts(None, game.rules)
        if game.replacement:
            facts["Dealing"] = "with replacement"
        listing = Listing("Shoes", self._chunks(), NOTE)
        return Report("Odds of each shoe", facts | game.pays_facts(), [listing], (), self.warnings)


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
    """The odds, as `odds` gives them, of each shoe in a file. `to_dict()` makes a data frame.

    `shoes` is anything that `read_shoes` takes, or what it returns if the file needs its options.
    With `replacement`, each card goes back before the next is dealt. `progress` is called with a
    `Progress` as the file is read.

    >>> from io import StringIO
    >>> rows = batch(StringIO("name,A,2,3,4,5,6,7,8,9,T\\nlast,0,0,0,3,0,0,0,0,0,3"))
    >>> [(row.carried["name"], row.odds.tie) for row in rows]
    [('last', Fraction(1, 5))]
    """
    chosen = choose_bets(bets, commission, tie_pays)
    game = Game(chosen, yes_or_no(replacement, "replacement"), as_tableau(tableau))
    if not isinstance(shoes, ShoeFile):
        with options_of("read_shoes"):
            shoes = read_shoes(shoes)
    return Batch(shoes, game, progress)
