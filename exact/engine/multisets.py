"""Numbering the multisets of cards, of any size and any number of kinds.

Multisets of one size are in order of how many cards of the last kind they hold, then of the kind
before it, and so on.
"""

from math import comb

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
