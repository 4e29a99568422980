"""Numbering the multisets of cards.

A multiset's code has its number of cards of each kind as its digits, in base 7. Multisets of one
size are numbered in order of code.
"""

from functools import cache

import numpy as np

from exact.engine.arithmetic import Array
from exact.game.coup import MOST_CARDS

BASE = MOST_CARDS + 1


def _digits(kinds: int) -> Array:
    return BASE ** np.arange(kinds, dtype=np.int64)


@cache
def codes(kinds: int, size: int) -> Array:
    if kinds == 1:
        return np.array([size], np.int64)
    last = BASE ** (kinds - 1)
    return np.concatenate([codes(kinds - 1, size - k) + k * last for k in range(size + 1)])


@cache
def exponents(kinds: int, size: int) -> Array:
    """exponents[kind, multiset] is the number of cards of that kind in that multiset."""
    return np.asarray(codes(kinds, size) // _digits(kinds)[:, None] % BASE)


@cache
def grown(kinds: int, size: int) -> Array:
    """grown[multiset, kind] is the number of the multiset that has one more card of that kind."""
    return np.searchsorted(codes(kinds, size + 1), codes(kinds, size)[:, None] + _digits(kinds))


def joined(left: tuple[int, int], right: tuple[int, int]) -> Array:
    """The numbers of the multisets made of a left and a right part, each given as (kinds, size)."""
    whole = codes(left[0] + right[0], left[1] + right[1])
    parts: Array = codes(*left)[:, None] + codes(*right) * BASE ** left[0]
    return np.searchsorted(whole, parts)


def monomials(table: Array, size: int) -> Array:
    """For each multiset, the ways to deal one ordering of it, from a `ways_table`."""
    factors = np.take_along_axis(table, exponents(len(table), size), axis=1)
    product: Array = factors.prod(axis=0)
    return product
