"""The multisets that some of a shoe's kinds of card can supply, and how they add."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from exact.engine.arithmetic import Array
from exact.engine.classes import run_starts
from exact.game.coup import MOST_CARDS

BEYOND = -1  # in place of the number of a multiset that the shoe cannot supply


@dataclass(frozen=True)
class Pairs:
    """The pairs of multisets that can be dealt together. Each sum has a stretch of its own."""

    earlier: Array
    later: Array
    starts: Array


class ShoeHalf:
    """Multisets of up to `most` cards of the given kinds, numbered within each size."""

    def __init__(self, counts: Sequence[int], kinds: Sequence[int], most: int) -> None:
        self.kinds = list(kinds)
        self.counts = [counts[kind] for kind in kinds]
        self.most = min(most, sum(self.counts))
        self._limits = np.array([min(cards, self.most) for cards in self.counts])
        # A multiset's code has its counts as digits, with room to add a coup without a carry.
        self._bases = self._limits + MOST_CARDS + 1
        self._units = np.cumprod([1, *self._bases[:-1]])
        self._codes_by_size = [np.zeros(1, np.int64)]
        self._sums: dict[tuple[int, int], Array] = {}

    def sizes(self) -> Array:
        """How many multisets there are of each size, without making them."""
        sizes = np.ones(1)
        for limit in self._limits:
            sizes = np.convolve(sizes, np.ones(limit + 1))[: self.most + 1]
        return sizes

    def _codes(self, size: int) -> Array:
        while len(self._codes_by_size) <= size:
            grown = np.unique(self._codes_by_size[-1][:, None] + self._units)
            self._codes_by_size.append(grown[(self._decoded(grown) <= self._limits).all(axis=1)])
        return self._codes_by_size[size]

    def _decoded(self, codes: Array) -> Array:
        held: Array = codes[:, None] // self._units % self._bases
        return held

    def held(self, size: int) -> Array:
        """held[multiset, kind] is the number of cards of that kind in that multiset."""
        return self._decoded(self._codes(size))

    def sums(self, earlier_size: int, later_size: int) -> Array:
        """sums[i, j] is the number of the multiset made of those two, or BEYOND."""
        key = earlier_size, later_size
        if key not in self._sums:
            codes = self._codes(earlier_size)[:, None] + self._codes(later_size)
            possible = self._codes(earlier_size + later_size)
            found = np.searchsorted(possible, codes)
            self._sums[key] = np.where(np.append(possible, BEYOND)[found] == codes, found, BEYOND)
        return self._sums[key]

    def pairs(self, earlier_size: int, later_size: int) -> Pairs:
        sums = self.sums(earlier_size, later_size)
        earlier, later = np.nonzero(sums != BEYOND)
        order = np.argsort(sums[earlier, later])
        earlier, later = earlier[order], later[order]
        return Pairs(earlier, later, run_starts(sums[earlier, later]))

    def ways(self, earlier_sizes: Iterable[int], modulus: int) -> dict[tuple[int, int], Array]:
        """By two sizes, the ways [i, j] to deal one ordering of two multisets, as residues.

        The later multiset is of any size that one coup can use.
        """
        both_sizes = list(product(earlier_sizes, range(MOST_CARDS + 1)))
        falling = [self._falling_powers(cards, modulus) for cards in self.counts]
        of_sum = {}
        for size in {earlier + later for earlier, later in both_sizes}:
            ways = np.ones(len(self._codes(size)), np.int64)
            for powers, held in zip(falling, self.held(size).T, strict=True):
                ways = ways * powers[held] % modulus
            of_sum[size] = np.append(ways, 0.0)  # the last place is BEYOND
        return {sizes: of_sum[sum(sizes)][self.sums(*sizes)] for sizes in both_sizes}

    def _falling_powers(self, cards: int, modulus: int) -> Array:
        powers = [1]
        for gone in range(min(cards, self.most)):
            powers.append(powers[-1] * (cards - gone) % modulus)
        return np.array(powers, np.int64)
