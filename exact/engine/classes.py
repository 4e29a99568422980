"""Sorting things into classes of equal ones, in as few passes as their range allows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from exact.engine.arithmetic import Array

_FEW_NUMBERS = 32  # up to so many, a quick pass for each beats one slow pass for all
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
    classes = _equal_numbers(first.values, first.high + 1)
    for word in others:
        further = _equal_numbers(word.values, word.high + 1)
        pairs = classes.of_each.astype(np.int64) * len(further.examples) + further.of_each
        classes = _equal_numbers(pairs, len(classes.examples) * len(further.examples))
    return classes


def _equal_numbers(numbers: Array, size: int) -> Classes:
    """For numbers under `size`."""
    if size > max(_SMALL_TABLE, 4 * len(numbers)):
        _, examples, places = np.unique(numbers, return_index=True, return_inverse=True)
        return Classes(places.astype(index_type(len(examples))), examples)
    if size <= _FEW_NUMBERS:
        places_of = np.array([(numbers == number).argmax() for number in range(size)])
        occurs = numbers[places_of] == np.arange(size)
    else:
        places_of = np.full(size, -1, np.int32)
        places_of[numbers] = np.arange(len(numbers), dtype=np.int32)
        occurs = places_of >= 0
    examples = places_of[occurs]
    if occurs[: len(examples)].all():  # there are no gaps to close
        return Classes(numbers, examples)
    new_numbers = (occurs.cumsum() - 1).astype(index_type(len(examples)))
    return Classes(new_numbers.take(numbers), examples)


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
    begins = np.empty(len(sorted_numbers), bool)
    begins[:1] = True
    begins[1:] = sorted_numbers[1:] != sorted_numbers[:-1]
    return begins.nonzero()[0]
