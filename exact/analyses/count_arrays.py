"""Checking an array of shoes, one a row."""

import re
from typing import Any

import numpy as np

from exact.common.errors import InputError, listed, located, quote
from exact.common.numbers import whole
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, MAX_COUNT, Detail, find_card, labelled_detail

_COLUMNS = {"value": "10 columns (values 0 to 9)", "rank": "13 columns (ranks A to K)"}


def _in_order(array: Array, labels: Any, detail: Detail) -> Array:
    """A data frame's columns go by their labels."""
    numbers = [re.sub(r"^\D*", "", str(label)) for label in labels]
    if numbers == list(map(str, range(array.shape[1]))):  # as in 0, 1, 2 or n0, n1, n2
        return array
    cards = [card for label in labels if (card := find_card(str(label)))]
    kinds = [card.blurred(labelled_detail(cards)) for card in cards]
    if len(kinds) != array.shape[1] or set(kinds) != set(KINDS[detail]):
        raise InputError(
            f"The columns {quote(', '.join(map(str, labels)))} do not name each {detail} once. "
            f"Rename them, or pass .to_numpy() with {_COLUMNS[detail]}."
        )
    return array[:, [kinds.index(kind) for kind in KINDS[detail]]]


def checked_counts(counts: Any, details: tuple[Detail, ...]) -> Array:
    """The counts as int64, with the columns of one of these details."""
    wanted = f"one row for each shoe, with {listed((_COLUMNS[d] for d in details), 'or')}"
    if hasattr(counts, "mask") and np.ma.is_masked(counts):
        raise InputError("Some counts are masked. Fill them in, or drop those shoes.")
    try:
        array = np.asarray(counts)
    except (ValueError, TypeError):
        raise InputError(f"The rows of counts differ in length. Give {wanted}.") from None
    by_width = {len(KINDS[detail]): detail for detail in details}
    if array.ndim != 2 or array.shape[1] not in by_width:
        raise InputError(f"The counts have shape {array.shape}. Give {wanted}.")
    if hasattr(counts, "columns"):
        array = _in_order(array, counts.columns, by_width[array.shape[1]])
    if (
        array.dtype.kind in "iu"
        and array.min(initial=0) >= 0
        and int(array.max(initial=0)) <= MAX_COUNT
    ):
        return array.astype(np.int64, copy=False)
    doubtful = np.ones(array.shape, bool)
    if array.dtype.kind in "iuf":
        floats = array.astype(np.float64)
        doubtful = ~((floats >= 0) & (floats <= MAX_COUNT) & (array == np.floor(floats)))
    checked = np.zeros(array.shape, np.int64)
    checked[~doubtful] = array[~doubtful] if not doubtful.all() else 0
    for row, column in zip(*doubtful.nonzero(), strict=True):
        with located(f"counts[{row}, {column}]"):
            checked[row, column] = whole(array[row, column], "The count", 0, MAX_COUNT)
    return checked
