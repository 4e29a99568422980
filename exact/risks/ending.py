"""The chances of the results at which play can end: as whole weights, or as bounded floats."""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Protocol

import numpy as np

from exact.common.numbers import Estimate
from exact.distributions import Distribution
from exact.engine.arithmetic import Array
from exact.risks.amounts import (
    ROUNDING,
    Amount,
    at_least_zero,
    at_most_one,
    difference,
    enumerated,
    product,
)
from exact.risks.lattice import Grid

BLOCK = 256  # terms that are summed in floats before their sums are added exactly


class Ending(Protocol):
    """What a report asks of the final result."""

    @property
    def grid(self) -> Grid: ...

    def at_least(self, result: Fraction) -> Amount: ...

    def between(self, low: Fraction | None, high: Fraction | None) -> Amount:
        """The chance of `low` or more, but less than `high`. None is no limit."""

    def mean_loss(self) -> Amount:
        """The expected final loss, with a win counted as 0."""

    def quantile(self, share: Fraction) -> Amount:
        """The lowest result such that it and those below have at least this chance."""


class ExactEnding:
    """Whole weights by place."""

    def __init__(self, grid: Grid, weights: dict[int, int]) -> None:
        self.grid = grid
        self._weights = dict(sorted(weights.items()))
        self._places = list(self._weights)
        self._before = [0, *accumulate(self._weights.values())]
        self._total = self._before[-1]

    def _weight_below(self, result: Fraction) -> int:
        return self._before[bisect_left(self._places, self.grid.place_from(result))]

    def at_least(self, result: Fraction) -> Fraction:
        return self.between(result, None)

    def between(self, low: Fraction | None, high: Fraction | None) -> Fraction:
        start = 0 if low is None else self._weight_below(low)
        stop = self._total if high is None else self._weight_below(high)
        return Fraction(stop - start, self._total)

    def mean_loss(self) -> Fraction:
        even = self.grid.place_from(Fraction(0))
        places = sum(place * weight for place, weight in self._weights.items() if place < even)
        losing = self.between(None, Fraction(0))
        return -(losing * self.grid.origin + Fraction(places, self._total) * self.grid.step)

    def quantile(self, share: Fraction) -> Fraction:
        needed = math.ceil(share * self._total)
        return self.grid.result(self._places[bisect_left(self._before, needed) - 1])

    def variance(self) -> Fraction:
        places = sum(place * weight for place, weight in self._weights.items())
        squares = sum(place**2 * weight for place, weight in self._weights.items())
        spread = Fraction(squares * self._total - places**2, self._total**2)
        return spread * self.grid.step**2

    def distribution(self) -> Distribution:
        results = map(self.grid.result, self._places)
        return Distribution.of(dict(zip(results, self._weights.values(), strict=True)))


@dataclass(frozen=True)
class Bounds:
    """How far an array of chances can be from the truth. The three errors add up."""

    relative: float = 0.0  # of each chance
    noise: float = 0.0  # the root of the sum of the squares of errors, wherever they fall
    stray: float = 0.0  # the sum of errors, inside the array or outside
    span: int = 1  # no two possible results are more places apart


@dataclass(frozen=True, eq=False)
class RoundedEnding:
    """`chances[place]` in floats, none negative."""

    grid: Grid
    chances: Array
    bounds: Bounds

    def expect(self, start: int, weights: Array, heaviest: float = 1.0) -> Estimate:
        """The sum of chance x weight from a place on.

        Weights are from 0 to `heaviest`, here and beyond the array, and each is right to a few
        roundings.
        """
        terms = self.chances[start : start + len(weights)] * weights
        value = math.fsum(np.add.reduceat(terms, range(0, len(terms), BLOCK)).tolist())
        error = value * (self.bounds.relative + 2 * BLOCK * ROUNDING)
        error += self.bounds.noise * math.sqrt(np.square(weights).sum())
        error += self.bounds.stray * heaviest
        return enumerated(value, 1.01 * error)  # the 1% covers the bound's own rounding

    def index(self, result: Fraction) -> int:
        """The first place at or above a result, kept within the array."""
        return min(max(self.grid.place_from(result), 0), len(self.chances))

    def at_least(self, result: Fraction) -> Amount:
        return self.between(result, None)

    def between(self, low: Fraction | None, high: Fraction | None) -> Amount:
        start = 0 if low is None else self.index(low)
        stop = len(self.chances) if high is None else self.index(high)
        return at_most_one(self.expect(start, np.ones(stop - start)))

    def losses(self) -> Array:
        """The loss, in steps, at each place that is one."""
        count = self.index(Fraction(0))
        least = -self.grid.result(count - 1) / self.grid.step
        return np.arange(count - 1, -1, -1) + float(least)

    def mean_loss(self) -> Amount:
        losses = self.losses()
        heaviest = losses.max(initial=0) + self.bounds.span
        return product(self.expect(0, losses, heaviest), self.grid.step)

    @cached_property
    def _cumulative(self) -> tuple[Array, float]:
        """The chance of each place or a lower one, and a bound on the error of any of them."""
        whole = self.expect(0, np.ones(len(self.chances)))
        return np.cumsum(self.chances), whole.error + 2 * len(self.chances) * ROUNDING

    def quantile(self, share: Fraction) -> Amount:
        """Exact, unless rounding leaves a choice of results."""
        cumulative, error = self._cumulative
        first, last = np.searchsorted(cumulative, [float(share) - error, float(share) + error])
        if first == last:
            return self.grid.result(int(first))
        likeliest = int(np.searchsorted(cumulative, float(share)))
        doubt = int(max(likeliest - first, last - likeliest)) * self.grid.step
        return enumerated(float(self.grid.result(likeliest)), 1.01 * float(doubt))

    def variance(self, mean: Amount) -> Amount:
        """Squares are taken about the place nearest the mean, so that little cancels."""
        centre = round((Fraction(float(mean)) - self.grid.origin) / self.grid.step)
        distances = np.arange(len(self.chances), dtype=float) - centre
        squares = self.expect(0, distances**2, float(self.bounds.span + 1) ** 2)
        offset = difference(mean, self.grid.result(centre))
        spread = difference(product(squares, self.grid.step**2), product(offset, offset))
        return at_least_zero(spread)
