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


def deal_length(cards: int, replacement: bool) -> int:
    """Counts are of ordered deals of this many cards: six, or the whole of a shorter shoe."""
    return MOST_CARDS if replacement else min(cards, MOST_CARDS)


def all_deals(cards: int, replacement: bool) -> int:
    return ways(cards, deal_length(cards, replacement), replacement)


def ways_table(counts: Any, replacement: bool, dtype: type, most: int = MOST_CARDS) -> Array:
    """table[kind, k] is the number of ways to deal k cards of that kind, up to `most`."""
    deal: Any = pow if replacement else perm  # `ways`, without the cost of a call for each entry
    rows = [[deal(int(count), k) for k in range(most + 1)] for count in counts]
    return np.array(rows, dtype)
