"""Checking an array of shoes, one a row. Counts that have labels go by them."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from exact.common.errors import InputError, listed, located, quote
from exact.common.numbers import whole
from exact.common.sequences import labels_of, values_of
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, MAX_COUNT, Detail, find_card, labelled_detail
from exact.game.counts import check_positions, some_are_lost

Labels = tuple[str, ...]

_COLUMNS = {
    "value": "10 columns (values 0 to 9)",
    "rank": "13 columns (ranks A to K)",
    "card": "52 columns (cards As Ah Ad Ac 2s to Kc)",
}


def checked_counts(counts: Any, details: tuple[Detail, ...]) -> Array:
    """The counts as int64, with the columns of one of these details."""
    if _has_masked(counts):
        raise InputError("Some counts are masked. Fill them in, or drop those shoes.")
    labels = _column_labels(counts)
    array = _as_array(counts, details)
    detail = _detail_of(array.shape, details)
    if labels is not None:
        array = array[:, _order_of(labels, detail)]
    elif _may_have_labelled_rows(counts):
        _put_rows_in_order(array, counts, detail)
    return _whole_numbers(array)


def _has_masked(counts: Any) -> bool:
    # hasattr comes first because np.ma is slow to import.
    if not hasattr(counts, "mask") or not isinstance(counts, np.ma.MaskedArray):
        return False
    return bool(np.ma.getmaskarray(counts).copy().view(bool).any())


def _column_labels(counts: Any) -> Labels | None:
    """The labels of a whole table: an Arrow table, a data frame or an array of records."""
    if isinstance(counts, np.ndarray):
        return labels_of(counts)
    for attribute in ("column_names", "columns"):
        if hasattr(counts, attribute):
            return tuple(map(str, getattr(counts, attribute)))
    return None


def _may_have_labelled_rows(counts: Any) -> bool:
    """Quick, so that a million plain rows are not looked at one by one."""
    return isinstance(counts, Sequence) and not set(map(type, counts)) <= {list, tuple}


def _as_array(counts: Any, details: tuple[Detail, ...]) -> Array:
    """The entries where they stand, without their labels."""
    if isinstance(counts, np.ndarray) and counts.dtype.names:
        counts = counts.tolist()
    elif _may_have_labelled_rows(counts):
        counts = [_without_labels(row) for row in counts]
    try:
        return np.asarray(counts)
    except (ValueError, TypeError):
        raise InputError(f"The rows of counts differ in length. Give {_wanted(details)}.") from None


def _without_labels(row: Any) -> Any:
    if labels_of(row) is None:
        return row
    return values_of(row)


def _detail_of(shape: tuple[int, ...], details: tuple[Detail, ...]) -> Detail:
    for detail in details:
        if len(shape) == 2 and shape[1] == len(KINDS[detail]):
            return detail
    raise InputError(f"The counts have shape {shape}. Give {_wanted(details)}.")


def _wanted(details: tuple[Detail, ...]) -> str:
    columns = listed((_COLUMNS[detail] for detail in details), "or")
    return f"one row for each shoe, with {columns}"


def _put_rows_in_order(array: Array, rows: Sequence[Any], detail: Detail) -> None:
    """Each labelled row goes by its own labels, which need not be in the order of the others'."""
    places_by_labels: dict[Labels, list[int]] = {}
    for place, row in enumerate(rows):
        if labels := labels_of(row):
            places_by_labels.setdefault(labels, []).append(place)
    for labels, places in places_by_labels.items():
        with located(f"counts[{places[0]}]"):
            order = _order_of(labels, detail)
        array[places] = array[places][:, order]


def _order_of(labels: Labels, detail: Detail) -> slice | list[int]:
    """The index that puts columns with these labels in the order of the detail's kinds."""
    as_they_stand = slice(None)
    if some_are_lost(labels):
        check_positions(labels, KINDS[detail])
        return as_they_stand
    numbers = [re.sub(r"^\D*", "", label) for label in labels]
    if numbers == [str(place) for place in range(len(labels))]:  # as in 0, 1, 2 or n0, n1, n2
        return as_they_stand
    cards = [card for card in map(find_card, labels) if card]
    named_by = labelled_detail(cards)
    kinds = [card.blurred(named_by) for card in cards]
    if len(kinds) != len(labels) or set(kinds) != set(KINDS[detail]):
        raise InputError(
            f"The columns {quote(', '.join(labels))} do not name each {detail} once. "
            f"Rename them, or pass .to_numpy() with {_COLUMNS[detail]}."
        )
    return [kinds.index(kind) for kind in KINDS[detail]]


def _whole_numbers(array: Array) -> Array:
    """The array as int64. Only entries that numpy cannot vouch for are read one by one."""
    if array.dtype.kind in "iu":
        in_range = array.min(initial=0) >= 0 and int(array.max(initial=0)) <= MAX_COUNT
        if in_range:
            return array.astype(np.int64, copy=False)
    checked = np.zeros(array.shape, np.int64)
    sound = np.zeros(array.shape, bool)
    if array.dtype.kind in "iuf":
        floats = array.astype(np.float64)
        sound = (floats >= 0) & (floats <= MAX_COUNT) & (array == np.floor(floats))
        checked[sound] = array[sound]
    for row, column in zip(*(~sound).nonzero(), strict=True):
        with located(f"counts[{row}, {column}]"):
            checked[row, column] = whole(array[row, column], "The count", 0, MAX_COUNT)
    return checked
