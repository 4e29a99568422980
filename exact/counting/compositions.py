"""The compositions of some cards drawn from a shoe: how many of each kind they hold."""

from fractions import Fraction
from itertools import accumulate
from math import comb
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.engine.arithmetic import Array


def how_many(counts: tuple[int, ...], most: int) -> list[int]:
    """The number of compositions of each size up to `most`.

    >>> how_many((1, 2), 4)
    [1, 2, 2, 1, 0]
    """
    of_size = [1] + [0] * most
    for count in counts:
        below = [0, *accumulate(of_size)]
        of_size = [below[size + 1] - below[max(0, size - count)] for size in range(most + 1)]
    return of_size


@cached
def of_size(counts: tuple[int, ...], size: int) -> Array:
    """Every way to hold `size` cards, with no more of a kind than `counts`. One a row.

    >>> of_size((1, 2), 2).tolist()
    [[0, 2], [1, 1]]
    """
    # The narrowest type lets the largest tables stay in the cache.
    dtype = np.min_scalar_type(size)
    rows = np.zeros((1, 0), dtype)
    for kind, count in enumerate(counts):
        wanted = size - rows.sum(axis=1, dtype=np.int64)
        room_later = min(size, sum(counts[kind + 1 :]))
        least = np.maximum(0, wanted - room_later)
        most = np.minimum(min(size, count), wanted)
        choices = most - least + 1
        first_branch = choices.cumsum() - choices
        taken = np.arange(choices.sum()) + np.repeat(least - first_branch, choices)
        rows = np.column_stack([np.repeat(rows, choices, axis=0), taken.astype(dtype)])
    return rows


class Weights(NamedTuple):
    """The number of subsets of the shoe that have each composition, as `values` times `unit`."""

    values: Array
    unit: Fraction


def _binomials(count: int, taken: Array) -> tuple[list[int], Array]:
    """The ways to choose each number of cards that occurs, and each row's place among them."""
    least = int(taken.min())
    most = int(taken.max())
    return [comb(count, k) for k in range(least, most + 1)], taken - least


def exact_weights(counts: tuple[int, ...], held: Array) -> Weights:
    """The weights of `held[composition, kind]`, in Python's integers."""
    subsets = np.ones(len(held), object)
    for count, taken in zip(counts, held.T, strict=True):
        binomials, places = _binomials(count, taken)
        subsets *= np.array(binomials, object)[places]
    return Weights(subsets, Fraction(1))


def float_weights(counts: tuple[int, ...], held: Array) -> Weights:
    """The same as floats of at most 1, each rounded at most twice for each kind.

    Powers of two are kept apart until the end, since the weights can be past the range of floats.
    """
    fractions = np.ones(len(held))
    powers = np.zeros(len(held), np.int32)
    for count, taken in zip(counts, held.T, strict=True):
        binomials, places = _binomials(count, taken)
        fractions *= np.array([each / 2 ** each.bit_length() for each in binomials]).take(places)
        powers += np.array([each.bit_length() for each in binomials], np.int32).take(places)
    highest = int(powers.max())
    return Weights(np.ldexp(fractions, powers - highest), Fraction(2**highest))
