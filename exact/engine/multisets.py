"""Numbering the multisets of cards, of any size and any number of kinds.

Multisets of one size are in order of how many cards of the last kind they hold, then of the kind
before it, and so on.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import comb
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.engine.arithmetic import Array, converted


def count(kinds: int, size: int) -> int:
    """How many multisets have this size.

    >>> count(10, 6)
    5005
    """
    if kinds == 0:
        return int(size == 0)
    return comb(size + kinds - 1, size)


@cached
def exponents(kinds: int, size: int) -> Array:
    """exponents[kind, multiset] is the number of cards of that kind in that multiset."""
    if kinds == 0:
        return np.zeros((0, count(kinds, size)), np.intp)
    # Build from the last kind down: each partial multiset branches on what the next kind takes.
    taken = np.zeros((0, 1), np.intp)
    for _ in range(kinds - 1):
        choices = size - taken.sum(axis=0) + 1
        first_branch = np.repeat(choices.cumsum() - choices, choices)
        of_this_kind = np.arange(len(first_branch)) - first_branch
        taken = np.vstack([of_this_kind, np.repeat(taken, choices, axis=1)])
    return np.vstack([size - taken.sum(axis=0), taken])


def numbers(held: Array) -> Array:
    """The number of each multiset among those of its size, from `held[kind, ...]`."""
    number = np.zeros(held.shape[1:], np.intp)
    largest = int(held.sum(axis=0).max(initial=0))
    in_earlier_kinds = np.zeros(held.shape[1:], np.intp)
    for kind, cards in enumerate(held):
        # Of the multisets that agree in all later kinds, those with fewer of this kind come first.
        of_size = np.array([count(kind + 1, size) for size in range(largest + 1)], np.intp)
        number += of_size[in_earlier_kinds + cards] - of_size[in_earlier_kinds]
        in_earlier_kinds += cards
    return number


@cached
def grown(kinds: int, size: int) -> Array:
    """grown[multiset, kind] is the number of the multiset that has one more card of that kind."""
    one_card = np.eye(kinds, dtype=np.intp)
    return numbers(exponents(kinds, size)[:, :, None] + one_card[:, None, :])


@cached
def joined(first: tuple[int, int], second: tuple[int, int]) -> Array:
    """The numbers of the multisets made of two parts of different kinds, each as (kinds, size)."""
    early, late = exponents(*first), exponents(*second)
    held = np.empty((len(early) + len(late), early.shape[1], late.shape[1]), np.intp)
    held[: len(early)] = early[:, :, None]
    held[len(early) :] = late[:, None, :]
    return numbers(held)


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
    factors = converted(counts, dtype)[:, None] - _gone(degree, replacement, dtype)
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
    held = np.hstack([exponents(len(kinds), k) for k in range(degree + 1)])
    places = np.zeros((rows, held.shape[1]), np.intp)
    places[: len(kinds)] = held + (degree + 1) * np.array(kinds, np.intp)[:, None]
    return places


def _degree_starts(kinds: int, degree: int, start: int) -> list[int]:
    """Where each degree begins, if the monomials of every degree stand in turn from `start`."""
    return list(accumulate((count(kinds, k) for k in range(degree + 1)), initial=start))


@cached
def _gathers(kinds: int, degree: int) -> _Gathers:
    first_kinds = kinds // 2
    second_kinds = kinds - first_kinds
    first_factors = _factor_places(range(first_kinds), degree, second_kinds)
    second_factors = _factor_places(range(first_kinds, kinds), degree, second_kinds)
    first_starts = _degree_starts(first_kinds, degree, 0)
    second_starts = _degree_starts(second_kinds, degree, first_starts[-1])
    first, second = np.empty((2, count(kinds, degree)), np.intp)
    for k in range(degree + 1):
        block = joined((first_kinds, k), (second_kinds, degree - k))
        first[block] = first_starts[k] + np.arange(block.shape[0])[:, None]
        second[block] = second_starts[degree - k] + np.arange(block.shape[1])
    return _Gathers(np.hstack([first_factors, second_factors]), first, second)
