"""One coup's nets as whole numbers of a common step, so that their sums can index an array."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact.common.errors import InputError, argument
from exact.engine.arithmetic import Array
from exact.risks.amounts import SMALLEST

WIDEST = 2**50  # floats tell places apart only up to here


@dataclass(frozen=True)
class Grid:
    """Evenly spaced results. Place 0 is `origin`."""

    origin: Fraction
    step: Fraction

    def result(self, place: int) -> Fraction:
        return self.origin + place * self.step

    def place_from(self, result: Fraction) -> int:
        """The first place at or above a result."""
        return math.ceil((result - self.origin) / self.step)

    def place_above(self, result: Fraction) -> int:
        return math.floor((result - self.origin) / self.step) + 1


def common_step(amounts: Iterable[Fraction]) -> Fraction:
    """The largest step of which every amount is a multiple, or 1 if they are all zero."""
    amounts = list(amounts)
    numerator = math.gcd(*(amount.numerator for amount in amounts))
    denominator = math.lcm(*(amount.denominator for amount in amounts))
    return Fraction(numerator or 1, denominator)


@dataclass(frozen=True)
class Lattice:
    """One coup: whole `weights` by place on a grid, in order of place."""

    grid: Grid
    weights: dict[int, int]

    @classmethod
    def of(cls, chances: Mapping[Fraction, Fraction], origin: Fraction) -> Lattice:
        """The coarsest lattice that holds the origin and every net."""
        grid = Grid(origin, common_step(net - origin for net in chances))
        unit = common_step(chances.values())
        weights = {grid.place_from(net): int(chances[net] / unit) for net in sorted(chances)}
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
        """The grid on which a sum of so many coups has the sum of their places."""
        return Grid(coups * self.grid.origin, self.grid.step)

    def below(self, ceiling: int) -> Lattice:
        """The coup, given that it is under a positive ceiling, on the coarsest grid."""
        kept = {place: weight for place, weight in self.weights.items() if place < ceiling}
        stride = math.gcd(*kept) or ceiling
        weights = {place // stride: weight for place, weight in kept.items()}
        return Lattice(Grid(self.grid.origin, self.grid.step * stride), weights)

    def capped(self, ceiling: int) -> Lattice:
        """The coup with its places from the ceiling up merged into one.

        No place is below 0, so a sum that holds such a place ends at the ceiling or above anyway.
        """
        lower = self.below(ceiling)
        if lower.total == self.total:
            return lower
        cap = lower.grid.place_from(self.grid.result(ceiling))
        return Lattice(lower.grid, lower.weights | {cap: self.total - lower.total})

    def in_floats(self) -> RoughCoup:
        if self.highest - self.lowest > WIDEST:
            raise too_fine(self.grid.step)
        total = self.total
        logs = [math.log(weight) - math.log(total) for weight in self.weights.values()]
        return RoughCoup(np.array(list(self.weights), float), np.array(logs))

    def chances(self) -> dict[int, float]:
        """The chance of each place, rounded once."""
        total = self.total
        return {place: weight / total for place, weight in self.weights.items()}


@dataclass(frozen=True)
class RoughCoup:
    """One coup in floats, for choosing tilts and for bounds that have room to spare."""

    places: Array
    log_chances: Array

    def log_growth(self, tilt: float) -> float:
        """The logarithm of the mean of exp(tilt x place)."""
        return float(np.logaddexp.reduce(self.log_chances + tilt * self.places))

    def tilted(self, tilt: float) -> RoughCoup:
        """The coup with each chance weighted by exp(tilt x place)."""
        return RoughCoup(self.places, self.log_chances + tilt * self.places - self.log_growth(tilt))

    def mirrored(self) -> RoughCoup:
        return RoughCoup(-self.places, self.log_chances)

    @property
    def mean(self) -> float:
        return float((np.exp(self.log_chances) * self.places).sum())

    @property
    def variance(self) -> float:
        return float((np.exp(self.log_chances) * (self.places - self.mean) ** 2).sum())

    def tilt_up_to(self, mean: float) -> float:
        """The tilt that raises the mean to this one, or 0 if it is there already."""
        if self.mean >= mean:
            return 0.0
        low, high = 1e-20, 1e4
        for _ in range(50):
            middle = math.sqrt(low * high)
            if self.tilted(middle).mean < mean:
                low = middle
            else:
                high = middle
        return low

    def reach(self, coups: int, chance: float, *, on_the_way: bool = False) -> int:
        """A place that a sum of coups passes with less than this chance, by Chernoff's bound.

        With `on_the_way`, the same holds of all the sums up to that one together.
        """
        least_growth = 0.0 if on_the_way else -math.inf
        rarity = 1 - math.log(chance)  # the 1 leaves room for rounding
        reach = coups * max(self.places.max(), least_growth)
        for tilt in np.geomspace(1e-16, 1e3, 200).tolist():
            growth = max(self.log_growth(tilt), least_growth)
            reach = min(reach, (coups * growth + rarity) / tilt)
        return math.ceil(reach)


def too_fine(step: Fraction, *, or_else: str = "") -> InputError:
    """The refusal of a job whose arrays would be too large."""
    advice = or_else or f"play fewer coups ({argument('coups')})"
    size = f"{float(step):.6g}"
    if step < SMALLEST:
        size = f"under {SMALLEST}"
    return InputError(
        f"The result moves in steps of {size}, and following it so finely would take "
        "too much time or memory. Use rounder stakes and pays (a 5% commission is whole on a "
        f"multiple of 20), or {advice}."
    )
