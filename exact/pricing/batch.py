"""The odds of many shoes: those of a file, and those of an array of counts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from exact.bets.bet import BetLike
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.outcomes import never_offered
from exact.common.errors import InputError, listed, located, quote
from exact.common.numbers import Number, whole, yes_or_no
from exact.common.progress import OnProgress, Pace
from exact.common.sequences import labels_of, values_of
from exact.common.workers import worker_count
from exact.display.cells import one_line
from exact.display.json_format import JsonRows, Members, objects, strings
from exact.display.report import Column, Field, Listing, Report
from exact.display.shown import Shown
from exact.engine.arithmetic import Array
from exact.engine.winners import require_all_playable, winner_counts_of_many
from exact.game import inputs
from exact.game.cards import DETAILS, KINDS, MAX_COUNT, Detail, find_card
from exact.game.counts import check_positions, labelled_detail, some_are_lost
from exact.game.coup import WINNERS
from exact.game.tableau import TableauLike, as_tableau
from exact.pricing.many import NOTE, Game, ManyPrices, Priced, Ratios, Shoes, carried_fields
from exact.pricing.odds import Odds
from exact.pricing.shoe_file import ShoeChunk, ShoeFile, read_shoes
from exact.reading.tables import CHUNK, Source, options_of

_COLUMNS = {
    "value": "10 columns (values 0 to 9)",
    "rank": "13 columns (ranks A to K)",
    "card": "52 columns (cards As Ah Ad Ac 2s to Kc)",
}


@dataclass(frozen=True)
class BatchRow:
    """One shoe's line, row or record; its odds; and the row's other cells, by name."""

    line: int
    odds: Odds
    carried: dict[str, str]


@dataclass(frozen=True)
class _FileRows:
    unit: str
    shoes: ShoeChunk
    priced: Priced

    def __len__(self) -> int:
        return len(self.priced)

    def columns(self, digits: int | None) -> list[Column]:
        lines = Column(("", self.unit.title()), True, list(map(str, self.shoes.lines)))
        named = self.shoes.carried.items()
        carried = [Column(("", one_line(name)), False, list(map(one_line, x))) for name, x in named]
        return [lines, *carried, *self.priced.columns(digits)]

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

    def _chunks(self) -> Iterator[_FileRows]:
        part, done = self._file.part, 0
        pace = Pace(part.progress().total, "bytes", self._progress)
        for shoes in self._file.chunks():
            yield _FileRows(part.unit, shoes, self._priced(shoes))
            read = part.progress().done
            pace.advance(read - done)
            done = read

    def _priced(self, shoes: ShoeChunk) -> Priced:
        groups, place = [Shoes(np.arange(len(shoes.lines)), shoes.counts)], self._file.part.place
        return Priced(self._game, len(shoes.lines), groups, lambda row: place(shoes.lines[row]))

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


@dataclass(frozen=True)
class _ArrayRows:
    shoes: range
    figures: dict[str, Ratios]
    totals: dict[str, list[int]]

    def __len__(self) -> int:
        return len(self.shoes)

    def columns(self, digits: int | None) -> list[Column]:
        cells = {"Shoe": list(map(str, self.shoes))}
        cells |= {name: ratios.percents(digits) for name, ratios in self.figures.items()}
        cells |= {name: [f"{total:,}" for total in each] for name, each in self.totals.items()}
        return [Column((name,), True, texts) for name, texts in cells.items()]

    def fields(self, digits: int | None) -> list[Field]:
        named = self.figures.items()
        shares, exact = zip(*(x.fields(name, " exact", digits) for name, x in named), strict=True)
        totals = [Field(name, "fraction", each) for name, each in self.totals.items()]
        return [Field("Shoe", "number", list(self.shoes)), *shares, *totals, *exact]


class _Arrays(Shown):
    """A result whose fields are arrays, with an entry for each shoe."""

    _title: ClassVar[str]
    _json = ("shoes=_json_rows",)
    __hash__ = None  # type: ignore[assignment]

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __eq__(self, other: object) -> bool:
        arrays = vars(self).values()
        return type(other) is type(self) and all(map(np.array_equal, arrays, vars(other).values()))

    def _rows(self, shoes: range) -> _ArrayRows:
        raise NotImplementedError

    def _members(self, rows: _ArrayRows, digits: int | None) -> Members:
        raise NotImplementedError

    def _chunks(self) -> Iterator[_ArrayRows]:
        return (self._rows(range(len(self))[x : x + CHUNK]) for x in range(0, len(self), CHUNK))

    @property
    def _json_rows(self) -> JsonRows:
        return JsonRows(
            lambda digits: (objects(self._members(x, digits), len(x)) for x in self._chunks())
        )

    def _report(self) -> Report:
        note = "All figures are exact; decimals are rounded once."
        return Report(self._title, {}, [Listing("Shoes", self._chunks(), note)])


@dataclass(frozen=True, eq=False)
class BatchOdds(_Arrays):
    """Exact counts of ordered six-card deals, one entry a shoe.

    The arrays are int64, or hold Python ints when some total is too large for that.
    """

    banker: Array
    player: Array
    tie: Array
    total: Array

    _title = "Odds of each shoe"

    def _rows(self, shoes: range) -> _ArrayRows:
        total = self.total[shoes]
        chances = {side.title(): Ratios(getattr(self, side)[shoes], total) for side in WINNERS}
        return _ArrayRows(shoes, chances, {"Total": total.tolist()})

    def _members(self, rows: _ArrayRows, digits: int | None) -> Members:
        arrays = vars(self).items()
        return {"combinations": {name: [f'"{n}"' for n in x[rows.shoes]] for name, x in arrays}}


@dataclass(frozen=True, eq=False)
class BatchEdges(_Arrays):
    """Exact house edges, one entry a shoe, as integer arrays that are not in lowest terms."""

    numerator: Array
    denominator: Array

    _title = "House edge in each shoe"

    @property
    def value(self) -> Array:
        """The edges as floats, each within 2 units in the last place and with the right sign."""
        return Ratios(self.numerator, self.denominator).floats()

    def _rows(self, shoes: range) -> _ArrayRows:
        edges = Ratios(self.numerator[shoes], self.denominator[shoes])
        return _ArrayRows(shoes, {"House edge": edges}, {})

    def _members(self, rows: _ArrayRows, digits: int | None) -> Members:
        return {"house_edge": rows.figures["House edge"].json(digits)}


def batch_odds(
    counts: ArrayLike,
    *,
    replacement: bool = False,
    tableau: TableauLike = None,
    workers: int | None = None,
) -> BatchOdds:
    """Exact odds for many shoes, from an array or data frame with a row of counts for each.

    The counts are by value, 0 to 9. A row of four or five cards counts the orderings of the whole
    shoe. With `replacement`, each card goes back as soon as it is dealt. `workers` is the number of
    threads for a large batch: one for each core by default.

    >>> many = batch_odds([[3, 0, 0, 0, 3, 0, 0, 0, 0, 0]])
    >>> many.banker.tolist(), many.total.tolist()
    ([216], [720])
    """
    array, rules = _checked_counts(counts, ("value",)), as_tableau(tableau)
    replacement = yes_or_no(replacement, "replacement")
    require_all_playable(array, replacement, rules)
    return BatchOdds(*winner_counts_of_many(array, replacement, rules, worker_count(workers)))


def batch_edges(
    bet: BetLike,
    counts: ArrayLike,
    *,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    replacement: bool = False,
    tableau: TableauLike = None,
    workers: int | None = None,
) -> BatchEdges:
    """A bet's exact house edge in many shoes. The arguments are as for `batch_odds`.

    The counts are by value (0 to 9), by rank (A to K) or, for a bet that reads suits, by card
    (As Ah Ad Ac 2s ... Kc).

    >>> batch_edges("dragon-7", [[128] + [32] * 9]).value.round(6).tolist()
    [0.076113]
    """
    (chosen,) = choose_bets([bet], commission, tie_pays)
    array, replacement = _checked_counts(counts, DETAILS), yes_or_no(replacement, "replacement")
    threads = worker_count(workers)
    prices = ManyPrices(chosen, array, as_tableau(tableau), replacement, workers=threads)
    require_all_playable(array, replacement, prices.compiled.tableau)
    lost, staked = prices.house_edge
    if not prices.compiled.always_offered and not staked.all():
        with located(f"counts[{np.flatnonzero(staked == 0)[0]}]"):
            raise never_offered(chosen)
    return BatchEdges(lost, staked)


def _checked_counts(counts: Any, details: tuple[Detail, ...]) -> Array:
    """The counts as int64, with the columns of one of these details."""
    # hasattr comes first because np.ma is slow to import.
    is_masked = hasattr(counts, "mask") and isinstance(counts, np.ma.MaskedArray)
    if is_masked and np.ma.getmaskarray(counts).copy().view(bool).any():
        raise InputError("Some counts are masked. Fill them in, or drop those shoes.")
    rows_by_labels: dict[tuple[str, ...], Any] = {}
    if isinstance(counts, np.ndarray) and counts.dtype.names:
        rows_by_labels[counts.dtype.names], counts = slice(None), counts.tolist()
    elif hasattr(counts, "columns"):  # Arrow's are the columns themselves
        names = counts.column_names if hasattr(counts, "column_names") else counts.columns
        rows_by_labels[tuple(map(str, names))] = slice(None)
    # The test is quick, so that a million plain rows are not looked at one by one.
    elif isinstance(counts, Sequence) and not set(map(type, counts)) <= {list, tuple}:
        counts = list(counts)
        for index, row in enumerate(counts):
            if labels := labels_of(row):
                rows_by_labels.setdefault(labels, []).append(index)
                counts[index] = values_of(row)

    wanted = f"one row for each shoe, with {listed((_COLUMNS[each] for each in details), 'or')}"
    try:
        array = np.array(counts) if rows_by_labels else np.asarray(counts)
    except (ValueError, TypeError):
        raise InputError(f"The rows of counts differ in length. Give {wanted}.") from None
    fitting = [each for each in details if array.shape[1:] == (len(KINDS[each]),)]
    if not fitting:
        raise InputError(f"The counts have shape {array.shape}. Give {wanted}.")
    for labels, rows in rows_by_labels.items():
        with located(f"counts[{rows[0]}]") if isinstance(rows, list) else nullcontext():
            array[rows] = array[rows][:, _order_of(labels, fitting[0])]
    return _whole_numbers(array)


def _order_of(labels: tuple[str, ...], detail: Detail) -> slice | list[int]:
    """The index that puts columns with these labels in the order of the detail's kinds."""
    if some_are_lost(labels):
        check_positions(labels, KINDS[detail])
        return slice(None)
    numbers = [re.sub(r"^\D*", "", label) for label in labels]
    if numbers == list(map(str, range(len(labels)))):  # as in 0, 1, 2 or n0, n1, n2
        return slice(None)
    cards = [card for card in map(find_card, labels) if card]
    kinds = [card.blurred(labelled_detail(cards)) for card in cards]
    if len(kinds) != len(labels) or set(kinds) != set(KINDS[detail]):
        raise InputError(
            f"The columns {quote(', '.join(labels))} do not name each {detail} once. "
            f"Rename them, or pass .to_numpy() with {_COLUMNS[detail]}."
        )
    return [kinds.index(kind) for kind in KINDS[detail]]


def _whole_numbers(array: Array) -> Array:
    """The array as int64. Only entries that numpy cannot vouch for are read one by one."""
    kind = array.dtype.kind
    if kind in "iu" and array.min(initial=0) >= 0 and int(array.max(initial=0)) <= MAX_COUNT:
        return array.astype(np.int64, copy=False)
    checked = np.zeros(array.shape, np.int64)
    sound = np.zeros(array.shape, bool)
    if kind in "iuf":
        floats = array.astype(np.float64)
        sound = (floats >= 0) & (floats <= MAX_COUNT) & (array == np.floor(floats))
        checked[sound] = array[sound]
    for row, column in zip(*(~sound).nonzero(), strict=True):
        with located(f"counts[{row}, {column}]"):
            checked[row, column] = whole(array[row, column], "The count", 0, MAX_COUNT)
    return checked
