"""Numbering the multisets of cards, and the ways to deal each of them from one shoe.

Multisets of one size are in order of how many cards of the last kind they hold, then of the kind
before it, and so on.
"""

from collections.abc import Sequence
from functools import cache
from math import comb, factorial

import numpy as np

from exact.common.cache import cached
from exact.engine.arithmetic import Array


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
    # Adding a card keeps multisets in order, and gives just those that hold its kind.
    holding = [np.flatnonzero(held) for held in exponents(kinds, size + 1)]
    return np.array(holding, np.intp).reshape(kinds, count(kinds, size)).T.copy()


@cached
def joined(first: tuple[int, int], second: tuple[int, int]) -> Array:
    """The numbers of the multisets made of two parts of different kinds, each as (kinds, size)."""
    early, late = exponents(*first), exponents(*second)
    held = np.empty((len(early) + len(late), early.shape[1], late.shape[1]), np.intp)
    held[: len(early)] = early[:, :, None]
    held[len(early) :] = late[:, None, :]
    return numbers(held)


@cached
def codes(kinds: int, size: int) -> Array:
    """Each multiset with its counts as digits in base size + 1. Codes add, and are in order."""
    numbered: Array = (size + 1) ** np.arange(kinds, dtype=np.int64) @ exponents(kinds, size)
    return numbered


@cached
def orderings(kinds: int, size: int) -> Array:
    """The number of different orderings of each multiset."""
    factorials = np.array([factorial(k) for k in range(size + 1)])
    repeats: Array = factorials[exponents(kinds, size)].prod(axis=0)
    return factorial(size) // repeats


def monomials(counts: Sequence[int], degree: int, replacement: bool, dtype: type) -> Array:
    """For each multiset, the ways to deal one ordering of it.

    For the fewest steps, each is the product of two short ones, from each half of the kinds.
    """
    factors: Array = np.array(counts, dtype)[:, None] - _gone(degree, replacement, dtype)
    factors[:, 0] = 1
    ways = np.multiply.accumulate(factors, axis=1)  # [kind, k], to deal k cards of that kind
    factors_of_halves, first, second = _halves(len(counts), degree)
    halves = np.multiply.reduce(ways.take(factors_of_halves))
    products: Array = halves.take(first)
    products *= halves.take(second)
    return products


@cache
def _gone(degree: int, replacement: bool, dtype: type) -> Array:
    """For k = 0 to the degree, the cards of its kind that have left before the kth is dealt."""
    return np.array([0 if replacement else max(k - 1, 0) for k in range(degree + 1)], dtype)


@cached
def _halves(kinds: int, degree: int) -> tuple[Array, Array, Array]:
    """Where the factors of each half monomial are, and the two halves of each multiset."""
    in_a_half = (kinds + 1) // 2
    held = np.vstack([exponents(kinds, degree), np.zeros((1, count(kinds, degree)), np.intp)])
    # One more kind takes up the rest of the degree, so that all sizes have one numbering.
    of_any_size = exponents(in_a_half + 1, degree)[:-1]
    factors, halves = [], []
    for start in (0, in_a_half):
        own = np.arange(start, start + in_a_half)
        # An odd kind out has no row, and reads the table's first entry, which is 1.
        factors.append(np.where(own[:, None] < kinds, of_any_size + (degree + 1) * own[:, None], 0))
        halves.append(numbers(np.vstack([held[own], degree - held[own].sum(axis=0)])))
    return np.hstack(factors), halves[0], halves[1] + of_any_size.shape[1]
