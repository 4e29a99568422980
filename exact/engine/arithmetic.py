"""Choosing arithmetic that is provably exact.

Every count is a sum of products of non-negative integers, so no step on the way is larger than
the result, unless it is later multiplied by zero. Any type that holds a bound on the result
exactly therefore gives the result exactly, in whatever order the sums are taken.
"""

from math import perm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.game.coup import MOST_CARDS

Array = NDArray[Any]

FLOAT_LIMIT = 2**53
INT64_LIMIT = 2**63


def integer_type(bound: int) -> type:
    """The fastest integer type that holds every number up to the bound."""
    return np.int64 if bound < INT64_LIMIT else object


def exact_type(bound: int) -> type:
    """The same, but float64 where that is exact, since only floats run on BLAS."""
    return np.float64 if bound < FLOAT_LIMIT else integer_type(bound)


def ways(cards: int, dealt: int, replacement: bool) -> int:
    """The number of ordered ways to deal so many cards from so many."""
    return int(cards**dealt) if replacement else perm(cards, dealt)


def deal_length(cards: int, replacement: bool, length: int = MOST_CARDS) -> int:
    """Counts are of ordered deals of this many cards: `length`, or the whole of a shorter shoe."""
    return length if replacement else min(cards, length)


def all_deals(cards: int, replacement: bool) -> int:
    return ways(cards, deal_length(cards, replacement), replacement)


def fillings(cards: int, used: int, length: int, replacement: bool = False) -> int:
    """The ways to fill out a deal to this length with cards that nobody looks at.

    >>> fillings(52, used=4, length=6), fillings(5, used=6, length=5)
    (2256, 0)
    """
    if used > length:
        return 0
    left = cards if replacement else cards - used
    return ways(left, length - used, replacement)
