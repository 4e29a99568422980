"""Results as indices of evenly spaced steps: one coup's nets, and those at which play can end."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

import numpy as np

from exact.common.errors import InputError, argument
from exact.distributions import Distribution
from exact.engine.arithmetic import Array
from exact.risks.amounts import ROUNDING, SMALLEST, Amount, Bounded, as_decimal, bounded, clipped

MOST_INDICES = 2**24  # 134 MB an array
WIDEST = 2**50  # floats tell indices apart only up to here
BLOCK = 256  # terms that are summed in floats before their sums are added exactly


@dataclass(frozen=True)
class Grid:
    """Evenly spaced results. Index 0 is `origin`."""

    origin: Fraction
    step: Fraction

    def result(self, index: int) -> Fraction:
        return self.origin + index * self.step

    def index_from(self, result: Fraction) -> int:
        """The first index at or above a result."""
        return math.ceil((result - self.origin) / self.step)

    def index_above(self, result: Fraction) -> int:
        return math.floor((result - self.origin) / self.step) + 1


def common_step(amounts: Iterable[Fraction]) -> Fraction:
    """The largest step of which every amount is a multiple, or 1 if they are all zero."""
    amounts = list(amounts)
    numerator = math.gcd(*(amount.numerator for amount in amounts))
    denominator = math.lcm(*(amount.denominator for amount in amounts))
    return Fraction(numerator or 1, denominator)


@dataclass(frozen=True)
class Lattice:
    """One coup: whole `weights` by index on a grid, in order of index."""

    grid: Grid
    weights: dict[int, int]

    @classmethod
    def of(cls, chances: Mapping[Fraction, Fraction], origin: Fraction) -> Lattice:
        """The coarsest lattice that holds the origin and every net."""
        grid = Grid(origin, common_step(net - origin for net in chances))
        unit = common_step(chances.values())
        weights = {grid.index_from(net): int(chances[net] / unit) for net in sorted(chances)}
        return cls(grid, weights)

    @classmethod
    def from_lowest(cls, chances: Mapping[Fraction, Fraction]) -> Lattice:
        return cls.of(chances, min(chances))

    @property
    def total(self) -> int:
        return sum(self.weights.values())

    @property
    def lowest(self) -> int:
        return min(self.weights)

    @property
    def highest(self) -> int:
        return max(self.weights)

    def grid_after(self, coups: int) -> Grid:
        """The grid on which a sum of so many coups has the sum of their indices."""
        return Grid(coups * self.grid.origin, self.grid.step)

    def below(self, ceiling: int) -> Lattice:
        """The coup, given that it is under a positive ceiling, on the coarsest grid."""
        kept = {index: weight for index, weight in self.weights.items() if index < ceiling}
        stride = math.gcd(*kept) or ceiling
        weights = {index // stride: weight for index, weight in kept.items()}
        return Lattice(Grid(self.grid.origin, self.grid.step * stride), weights)

    def capped(self, ceiling: int) -> Lattice:
        """The coup with its indices from the ceiling up merged into one.

        No index is below 0, so a sum that holds such an index ends at the ceiling or above anyway.
        """
        lower = self.below(ceiling)
        if lower.total == self.total:
            return lower
        cap = lower.grid.index_from(self.grid.result(ceiling))
        return Lattice(lower.grid, lower.weights | {cap: self.total - lower.total})

    def in_floats(self) -> RoughCoup:
        if self.highest - self.lowest > WIDEST:
            raise too_fine(self.grid.step)
        total = self.total
        logs = [math.log(weight) - math.log(total) for weight in self.weights.values()]
        return RoughCoup(np.array(list(self.weights), float), np.array(logs))

    def chances(self) -> dict[int, float]:
        """The chance of each index, rounded once."""
        total = self.total
        return {index: weight / total for index, weight in self.weights.items()}


@dataclass(frozen=True)
class RoughCoup:
    """One coup in floats, for choosing tilts and for bounds that have room to spare."""

    indices: Array
    log_chances: Array

    def log_growth(self, tilt: float) -> float:
        """The logarithm of the mean of exp(tilt x index)."""
        return float(np.logaddexp.reduce(self.log_chances + tilt * self.indices))

    def tilted(self, tilt: float) -> RoughCoup:
        """The coup with each chance weighted by exp(tilt x index)."""
        return RoughCoup(
            self.indices, self.log_chances + tilt * self.indices - self.log_growth(tilt)
        )

    def mirrored(self) -> RoughCoup:
        return RoughCoup(-self.indices, self.log_chances)

    @property
    def mean(self) -> float:
        return float((np.exp(self.log_chances) * self.indices).sum())

    @property
    def variance(self) -> float:
        return float((np.exp(self.log_chances) * (self.indices - self.mean) ** 2).sum())

    def tilt_up_to(self, mean: float) -> float:
        """The tilt that raises the mean to this one, or 0 if it is there already."""
        if self.mean >= mean:
            return 0.0
        low, high = 1e-20, 1e4
        for _ in range(50):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if self.tilted(middle).mean < mean else (low, middle)
        return low

    def reach(self, coups: int, chance: float, *, on_the_way: bool = False) -> int:
        """An index that a sum of coups passes with less than this chance, by Chernoff's bound.

        With `on_the_way`, the same holds of all the sums up to that one together.
        """
        least_growth = 0.0 if on_the_way else -math.inf
        rarity = 1 - math.log(chance)  # the 1 leaves room for rounding
        reach = coups * max(self.indices.max(), least_growth)
        for tilt in np.geomspace(1e-16, 1e3, 200).tolist():
            growth = max(self.log_growth(tilt), least_growth)
            reach = min(reach, (coups * growth + rarity) / tilt)
        return math.ceil(reach)


def too_fine(step: Fraction, *, or_else: str = "") -> InputError:
    """The refusal of a job whose arrays would be too large."""
    advice = or_else or f"play fewer coups ({argument('coups')})"
    size = f"under {SMALLEST}" if step < SMALLEST else f"{float(step):.6g}"
    return InputError(
        f"The result moves in steps of {size}, and following it so finely would take "
        "too much time or memory. Use rounder stakes and pays (a 5% commission is whole on a "
        f"multiple of 20), or {advice}."
    )


class ExactEnding:
    """The final result, from whole weights by index."""

    def __init__(self, grid: Grid, weights: dict[int, int]) -> None:
        self.grid = grid
        self._weights = dict(sorted(weights.items()))
        self._indices = list(self._weights)
        self._before = [0, *accumulate(self._weights.values())]
        self._total = self._before[-1]

    def _weight_below(self, result: Fraction) -> int:
        return self._before[bisect_left(self._indices, self.grid.index_from(result))]

    def between(self, low: Fraction | None, high: Fraction | None) -> Fraction:
        """The chance of `low` or more, but less than `high`. None is no limit."""
        start = 0 if low is None else self._weight_below(low)
        stop = self._total if high is None else self._weight_below(high)
        return Fraction(stop - start, self._total)

    def mean_loss(self) -> Fraction:
        """The expected final loss, with a win counted as 0."""
        even = self.grid.index_from(Fraction(0))
        indices = sum(index * weight for index, weight in self._weights.items() if index < even)
        losing = self.between(None, Fraction(0))
        return -(losing * self.grid.origin + Fraction(indices, self._total) * self.grid.step)

    def quantile(self, share: Fraction) -> Fraction:
        needed = math.ceil(share * self._total)
        return self.grid.result(self._indices[bisect_left(self._before, needed) - 1])

    def variance(self, mean: Amount) -> Amount:
        squares = sum(index**2 * weight for index, weight in self._weights.items())
        offset = mean - self.grid.origin
        return Fraction(squares, self._total) * self.grid.step**2 - offset * offset

    def distribution(self) -> Distribution:
        results = map(self.grid.result, self._indices)
        return Distribution.of(dict(zip(results, self._weights.values(), strict=True)))


@dataclass(frozen=True, eq=False)
class RoundedEnding:
    """The same, from `chances[index]` in floats, none negative. Their three errors add up."""

    grid: Grid
    chances: Array
    relative: float = 0.0  # of each chance
    noise: float = 0.0  # the root of the sum of the squares of errors, wherever they fall
    stray: float = 0.0  # the sum of errors, inside the array or outside
    span: int = 1  # no two possible results are more indices apart

    def weighted(self, start: int, weights: Array, heaviest: float = 1.0) -> Bounded:
        """The sum of chance x weight from an index on.

        Weights are from 0 to `heaviest`, here and beyond the array, and each is right to a few
        roundings.
        """
        terms = self.chances[start : start + len(weights)] * weights
        value = math.fsum(np.add.reduceat(terms, range(0, len(terms), BLOCK)).tolist())
        error = value * (self.relative + 2 * BLOCK * ROUNDING)
        error += self.noise * math.sqrt(np.square(weights).sum())
        error += self.stray * heaviest
        return bounded(value, 1.01 * error)  # the 1% covers the bound's own rounding

    def index(self, result: Fraction) -> int:
        """The first index at or above a result, kept within the array."""
        return min(max(self.grid.index_from(result), 0), len(self.chances))

    def between(self, low: Fraction | None, high: Fraction | None) -> Amount:
        start = 0 if low is None else self.index(low)
        stop = len(self.chances) if high is None else self.index(high)
        return clipped(self.weighted(start, np.ones(stop - start)), 1)

    def losses(self) -> Array:
        """The loss, in steps, at each index that is one."""
        count = self.index(Fraction(0))
        least = -self.grid.result(count - 1) / self.grid.step
        return np.arange(count - 1, -1, -1) + float(least)

    def mean_loss(self) -> Amount:
        losses = self.losses()
        heaviest = losses.max(initial=0) + self.span
        return self.weighted(0, losses, heaviest) * self.grid.step

    @cached_property
    def _cumulative(self) -> tuple[Array, float]:
        """The chance of each index or a lower one, and a bound on the error of any of them."""
        whole = self.weighted(0, np.ones(len(self.chances)))
        return np.cumsum(self.chances), float(whole.error) + 2 * len(self.chances) * ROUNDING

    def quantile(self, share: Fraction) -> Amount:
        """Exact, unless rounding leaves a choice of results."""
        cumulative, error = self._cumulative
        first, last = np.searchsorted(cumulative, [float(share) - error, float(share) + error])
        if first == last:
            return self.grid.result(int(first))
        likeliest = int(np.searchsorted(cumulative, float(share)))
        doubt = int(max(likeliest - first, last - likeliest)) * self.grid.step
        return bounded(as_decimal(self.grid.result(likeliest)), as_decimal(doubt))

    def variance(self, mean: Amount) -> Amount:
        """Squares are taken about the index nearest the mean, so that little cancels."""
        centre = round((Fraction(float(mean)) - self.grid.origin) / self.grid.step)
        distances = np.arange(len(self.chances), dtype=float) - centre
        squares = self.weighted(0, distances**2, float(self.span + 1) ** 2)
        offset = mean - self.grid.result(centre)
        return clipped(squares * self.grid.step**2 - offset * offset)
