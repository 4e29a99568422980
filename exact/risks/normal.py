"""What the usual normal approximation says, to set beside the right answers."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist


@dataclass(frozen=True)
class NormalApproximation:
    """A bell curve's answers, with no correction for continuity. They have no error bound."""

    ahead: float
    at_least: float | None
    rebate_cost: float | None
    quantiles: dict[Fraction, float]


@dataclass(frozen=True)
class BellCurve:
    mean: float
    deviation: float

    def above(self, result: Fraction | float) -> float:
        """By erfc, which keeps its digits in the tail."""
        return math.erfc((result - self.mean) / (self.deviation * math.sqrt(2))) / 2

    def density(self, result: float) -> float:
        return NormalDist(self.mean, self.deviation).pdf(result)

    def mean_loss(self) -> float:
        losing = BellCurve(-self.mean, self.deviation).above(0)
        return self.deviation**2 * self.density(0) - self.mean * losing

    def quantile(self, share: Fraction) -> float:
        return NormalDist(self.mean, self.deviation).inv_cdf(float(share))
