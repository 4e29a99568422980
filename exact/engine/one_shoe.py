"""All the monomials of one shoe, in the fewest numpy calls.

Each is the product of two short ones, one from each half of the kinds of card.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.engine import multisets, recovery
from exact.engine.arithmetic import Array


def monomials(counts: Sequence[int], degree: int, replacement: bool, dtype: type) -> Array:
    """For each multiset, the ways to deal one ordering of it. In uint64, that is modulo 2^64."""
    gathers = _gathers(len(counts), degree)
    table = _ways_table(counts, degree, replacement, dtype)
    halves = np.multiply.reduce(table.take(gathers.factors))
    products: Array = halves.take(gathers.first)
    products *= halves.take(gathers.second)
    return products


def _ways_table(counts: Sequence[int], degree: int, replacement: bool, dtype: type) -> Array:
    """`table[kind, k]` is the number of ways to deal k cards of that kind, up to the degree."""
    factors = recovery.converted(counts, dtype)[:, None] - _gone(degree, replacement, dtype)
    factors[:, 0] = 1
    table: Array = np.multiply.accumulate(factors, axis=1)
    return table


@cache
def _gone(degree: int, replacement: bool, dtype: type) -> Array:
    """For k = 0 to the degree, the cards of its kind that have left before the kth is dealt."""
    return np.array([0 if replacement else max(k - 1, 0) for k in range(degree + 1)], dtype)


class _Gathers(NamedTuple):
    """Where one shoe's monomials are found.

    `factors[kind of a half, half monomial]` are places in a ways table. `first[multiset]` and
    `second[multiset]` are places among the half monomials.
    """

    factors: Array
    first: Array
    second: Array


def _factor_places(kinds: range, degree: int, rows: int) -> Array:
    """Places in a ways table of the factors of these kinds' monomials, of each degree in turn.

    Spare rows point at the table's first entry, which is 1.
    """
    held = np.hstack([multisets.exponents(len(kinds), k) for k in range(degree + 1)])
    places = np.zeros((rows, held.shape[1]), np.intp)
    places[: len(kinds)] = held + (degree + 1) * np.array(kinds, np.intp)[:, None]
    return places


def _degree_starts(kinds: int, degree: int, start: int) -> list[int]:
    """Where each degree begins, if the monomials of every degree stand in turn from `start`."""
    return list(accumulate((multisets.count(kinds, k) for k in range(degree + 1)), initial=start))


@cached
def _gathers(kinds: int, degree: int) -> _Gathers:
    first_kinds = kinds // 2
    second_kinds = kinds - first_kinds
    first_factors = _factor_places(range(first_kinds), degree, second_kinds)
    second_factors = _factor_places(range(first_kinds, kinds), degree, second_kinds)
    first_starts = _degree_starts(first_kinds, degree, 0)
    second_starts = _degree_starts(second_kinds, degree, first_starts[-1])
    first, second = np.empty((2, multisets.count(kinds, degree)), np.intp)
    for k in range(degree + 1):
        block = multisets.joined((first_kinds, k), (second_kinds, degree - k))
        first[block] = first_starts[k] + np.arange(block.shape[0])[:, None]
        second[block] = second_starts[degree - k] + np.arange(block.shape[1])
    return _Gathers(np.hstack([first_factors, second_factors]), first, second)
