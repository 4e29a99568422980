"""Many shoes at once, from an array of counts. Counts that have labels go by them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from exact.bets.bet import BetLike, as_bet
from exact.bets.choice import choose_bets
from exact.bets.outcomes import never_offered
from exact.common.errors import InputError, listed, located, quote
from exact.common.numbers import Number, whole, yes_or_no
from exact.common.sequences import labels_of, values_of
from exact.common.workers import worker_count
from exact.display.json_format import JsonRows, fractions, objects
from exact.display.report import Column, Field, Listing, Report
from exact.display.shown import Shown
from exact.engine.arithmetic import Array
from exact.engine.winners import require_all_playable, winner_counts_of_many
from exact.game.cards import DETAILS, KINDS, MAX_COUNT, Detail, find_card
from exact.game.counts import check_positions, labelled_detail, some_are_lost
from exact.game.tableau import TableauLike, as_tableau
from exact.pricing.figures import percents, share_fields
from exact.pricing.many import ManyPrices, Ratios

_CHUNK = 4000  # rows
_EXACT = "All figures are exact; decimals are rounded once."
_COLUMNS = {
    "value": "10 columns (values 0 to 9)",
    "rank": "13 columns (ranks A to K)",
    "card": "52 columns (cards As Ah Ad Ac 2s to Kc)",
}


@dataclass(frozen=True)
class _Rows:
    shoes: range
    figures: dict[str, Ratios]
    totals: list[int] | None = None

    def __len__(self) -> int:
        return len(self.shoes)

    def columns(self, digits: int | None) -> list[Column]:
        cells = {"Shoe": list(map(str, self.shoes))}
        cells |= {name: percents(ratios, digits) for name, ratios in self.figures.items()}
        if self.totals:
            cells["Total"] = [f"{total:,}" for total in self.totals]
        return [Column((name,), True, texts) for name, texts in cells.items()]

    def fields(self, digits: int | None) -> list[Field]:
        shares, exact = share_fields(self.figures, digits, " exact")
        total = [Field("Total", "fraction", self.totals)] if self.totals else []
        return [Field("Shoe", "number", list(self.shoes)), *shares, *total, *exact]


class _Arrays(Shown):
    """A result whose fields are arrays, with an entry for each shoe."""

    _json = ("shoes=_shoes",)
    __hash__ = None  # type: ignore[assignment]

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __eq__(self, other: object) -> bool:
        arrays = vars(self).values()
        return type(other) is type(self) and all(map(np.array_equal, arrays, vars(other).values()))

    def _chunks(self) -> Iterator[tuple[range, dict[str, Array]]]:
        for start in range(0, len(self), _CHUNK):
            shoes = range(len(self))[start : start + _CHUNK]
            yield shoes, {name: array[start : shoes.stop] for name, array in vars(self).items()}


@dataclass(frozen=True, eq=False)
class BatchOdds(_Arrays):
    """Exact counts of ordered six-card deals, one entry a shoe.

    The arrays are int64, or hold Python ints when some total is too large for that.
    """

    banker: Array
    player: Array
    tie: Array
    total: Array

    @property
    def _shoes(self) -> JsonRows:
        def texts(shoes: range, arrays: dict[str, Array]) -> list[str]:
            counts = {name: [f'"{count}"' for count in array] for name, array in arrays.items()}
            return objects({"combinations": counts}, len(shoes))

        return JsonRows(lambda digits: (texts(*chunk) for chunk in self._chunks()))

    def _report(self) -> Report:
        def rows(shoes: range, arrays: dict[str, Array]) -> _Rows:
            total = arrays.pop("total")
            chances = {side.title(): Ratios(deals, total) for side, deals in arrays.items()}
            return _Rows(shoes, chances, total.tolist())

        chunks = (rows(*chunk) for chunk in self._chunks())
        return Report("Odds of each shoe", {}, [Listing("Shoes", chunks, _EXACT)])


@dataclass(frozen=True, eq=False)
class BatchEdges(_Arrays):
    """Exact house edges, one entry a shoe, as integer arrays that are not in lowest terms."""

    numerator: Array
    denominator: Array

    @property
    def value(self) -> Array:
        """The edges as floats, each within 2 units in the last place and with the right sign."""
        return Ratios(self.numerator, self.denominator).floats()

    @property
    def _shoes(self) -> JsonRows:
        def texts(digits: int | None) -> Iterator[list[str]]:
            for shoes, arrays in self._chunks():
                edges = fractions(Ratios(**arrays).reduced().pairs(), digits)
                yield objects({"house_edge": edges}, len(shoes))

        return JsonRows(texts)

    def _report(self) -> Report:
        chunks = (_Rows(shoes, {"House edge": Ratios(**x)}) for shoes, x in self._chunks())
        return Report("House edge in each shoe", {}, [Listing("Shoes", chunks, _EXACT)])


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
    array, rules = checked_counts(counts, ("value",)), as_tableau(tableau)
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
    (chosen,) = choose_bets(as_bet(bet), commission, tie_pays)
    array, replacement = checked_counts(counts, DETAILS), yes_or_no(replacement, "replacement")
    threads = worker_count(workers)
    prices = ManyPrices(chosen, array, as_tableau(tableau), replacement, workers=threads)
    require_all_playable(array, replacement, prices.compiled.tableau)
    lost, staked = prices.house_edge
    if not prices.compiled.always_offered and not staked.all():
        with located(f"counts[{np.flatnonzero(staked == 0)[0]}]"):
            raise never_offered(chosen)
    return BatchEdges(lost, staked)


def checked_counts(counts: Any, details: tuple[Detail, ...]) -> Array:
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
