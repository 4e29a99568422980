"""Counting the subsets of a shoe by their size and their sum of tags.

Give each card a factor (1 + x y^tag). In the product, the coefficient of x^size y^sum counts the
subsets of that size and sum.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import comb

import numpy as np

from exact.engine.arithmetic import Array

Held = Mapping[int, int]  # the number of cards with each tag; the commonest tag comes last
Coups = Mapping[tuple[int, ...], int]  # a weight, by a coup's number of cards with each tag


@dataclass(frozen=True)
class _Subsets:
    """`ways[size, sum of tags - low]`, in Python integers, for sizes below `sizes`."""

    ways: Array
    low: int
    sizes: int

    @property
    def end(self) -> int:
        """One more than the highest sum."""
        return self.low + int(self.ways.shape[1])

    def with_cards(self, tag: int, copies: int) -> _Subsets:
        """Multiply by (1 + x y^tag) so many times."""
        rows, width = self.ways.shape
        most = min(copies, self.sizes - 1)
        ways = np.zeros((min(rows + copies, self.sizes), width + most * abs(tag)), object)
        lower_by = most * max(0, -tag)
        sizes, columns = self.ways.nonzero()
        before = self.ways[sizes, columns]
        for taken in range(most + 1):
            fitting = np.searchsorted(sizes, len(ways) - taken)
            new_sizes = sizes[:fitting] + taken
            new_columns = columns[:fitting] + lower_by + taken * tag
            ways[new_sizes, new_columns] += before[:fitting] * comb(copies, taken)
        return _Subsets(ways, self.low - lower_by, self.sizes)

    def shifted(self, amount: int) -> _Subsets:
        """Multiply by y^amount."""
        return _Subsets(self.ways, self.low + amount, self.sizes)

    def __add__(self, other: _Subsets) -> _Subsets:
        low = min(self.low, other.low)
        end = max(self.end, other.end)
        ways = np.zeros((max(len(self.ways), len(other.ways)), end - low), object)
        for each in (self, other):
            ways[: len(each.ways), each.low - low : each.end - low] += each.ways
        return _Subsets(ways, low, self.sizes)


def sums_up_to(coups: Coups, held: Held, limits: Mapping[int, int]) -> dict[int, int]:
    """For each size in `limits`, the sum over coups of their weight times a number of subsets.

    Those are the subsets of that size, from the cards not in the coup, whose tags together with
    the coup's add up to no more than that size's limit.
    """
    most_taken = map(max, zip(*coups, strict=True))
    reserved = dict(zip(held, most_taken, strict=True))
    subsets = _of_reserved_cards(coups, reserved, sizes=max(limits) + 1)
    *tags, commonest = held
    for tag in tags:
        subsets = subsets.with_cards(tag, held[tag] - reserved[tag])

    # The commonest tag is the costliest, so it is multiplied in only where an answer needs it.
    copies = held[commonest] - reserved[commonest]
    at_most = np.cumsum(subsets.ways, axis=1)
    sums = dict.fromkeys(limits, 0)
    for size, limit in limits.items():
        for taken in range(max(0, size + 1 - len(at_most)), min(size, copies) + 1):
            highest_sum = min(limit - taken * commonest, subsets.end - 1)
            if highest_sum >= subsets.low:
                sums[size] += at_most[size - taken, highest_sum - subsets.low] * comb(copies, taken)
    return sums


def _of_reserved_cards(coups: Coups, reserved: Held, sizes: int) -> _Subsets:
    """Horner's rule on the cards that some coup takes. All the others are a common factor."""
    level = {coup: _Subsets(np.array([[n]], object), 0, sizes) for coup, n in coups.items()}
    for tag, copies in reversed(list(reserved.items())):
        shorter: dict[tuple[int, ...], _Subsets] = {}
        for coup, subsets in level.items():
            rest, taken = coup[:-1], coup[-1]
            term = subsets.shifted(taken * tag).with_cards(tag, copies - taken)
            if rest in shorter:
                term += shorter[rest]
            shorter[rest] = term
        level = shorter
    return level[()]
