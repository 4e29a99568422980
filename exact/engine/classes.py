"""Sorting things into classes of equal ones, in as few passes as their range allows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from exact.engine.arithmetic import Array

_SMALL_TABLE = 100_000  # a look-up table of this size costs next to nothing


class Classes(NamedTuple):
    """The class of each thing, and the place of one thing in each class."""

    of_each: Array
    examples: Array


class Column(NamedTuple):
    """A number from `low` to `high` for each thing."""

    values: Array
    low: int
    high: int


def index_type(count: int) -> np.dtype[np.generic]:
    """The smallest type that numbers so many things."""
    return np.min_scalar_type(max(count - 1, 0))


def packed(columns: Iterable[Column], things: int) -> list[Column]:
    """The same information, as the digits of as few columns as 64 bits allow."""
    words = []
    word = np.zeros(things, np.uint8)
    size = 1
    for values, low, high in columns:
        base = high - low + 1
        if size * base >= 2**64:
            words.append(Column(word, 0, size - 1))
            word = np.zeros(things, np.uint8)
            size = 1
        size *= base
        dtype = np.min_scalar_type(size)
        # Unsigned arithmetic wraps, and the true result fits, so every step comes out right.
        word = word.astype(dtype, copy=False)
        word *= dtype.type(base)
        word += values.astype(dtype)
        if low:
            word -= dtype.type(low % 256**dtype.itemsize)
    return [*words, Column(word, 0, size - 1)]


def classes_of(words: Iterable[Column]) -> Classes:
    """Things are in one class if they agree in all these `packed` columns."""
    first, *others = words
    of_each, count = _renumbered(first.values, first.high + 1)
    for word in others:
        further, further_count = _renumbered(word.values, word.high + 1)
        pairs = of_each.astype(np.int64) * further_count + further
        of_each, count = _renumbered(pairs, count * further_count)
    examples = np.empty(count, np.intp)
    examples[of_each] = np.arange(len(of_each))
    return Classes(of_each, examples)


def _renumbered(numbers: Array, size: int) -> tuple[Array, int]:
    """Numbers under `size`, renumbered from 0 with no gaps; and how many are different."""
    if size > max(_SMALL_TABLE, 4 * len(numbers)):
        distinct, places = np.unique(numbers, return_inverse=True)
        return places.astype(index_type(len(distinct))), len(distinct)
    numbers = numbers.astype(np.intp)
    occurs = np.zeros(size, bool)
    occurs[numbers] = True
    count = int(occurs.sum())
    new_numbers = (occurs.cumsum() - 1).astype(index_type(count))
    return new_numbers.take(numbers), count


def equal_rows(table: Array) -> Classes:
    """The rows of a table of machine integers, in classes."""
    table = np.ascontiguousarray(table)
    as_bytes = table.view(f"V{table.shape[1] * table.itemsize}").ravel().tolist()
    first_seen: dict[bytes, int] = {}
    firsts = [first_seen.setdefault(row, place) for place, row in enumerate(as_bytes)]
    examples = np.array(list(first_seen.values()), np.intp)
    return Classes(examples.searchsorted(firsts), examples)


def run_starts(sorted_numbers: Array) -> Array:
    """Where each run of equal numbers begins."""
    begins = np.ones(len(sorted_numbers), bool)
    begins[1:] = sorted_numbers[1:] != sorted_numbers[:-1]
    return np.flatnonzero(begins)
