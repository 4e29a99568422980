"""The shape of the final result, as quantiles and as bands of equal width."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from exact.risks.amounts import Amount
from exact.risks.ending import Ending

SHARES = tuple(Fraction(share, 1000) for share in (1, 10, 50, 250, 500, 750, 950, 990, 999))
MOST_BANDS = 40
FEW_STEPS = 20  # narrower bands must each hold the same number of results, or they look jagged


@dataclass(frozen=True)
class Band:
    """The chance of a result of `low` or more, and under `high`. None is no limit."""

    low: Fraction | None
    high: Fraction | None
    probability: Amount


def quantiles(ending: Ending) -> dict[Fraction, Amount]:
    return {share: ending.quantile(share) for share in SHARES}


def bands(ending: Ending) -> tuple[Band, ...]:
    """Bands from the lowest quantile to the highest. The outer two also take the tails."""
    lowest = _as_fraction(ending.quantile(SHARES[0]))
    highest = _as_fraction(ending.quantile(SHARES[-1]))
    width = _band_width(highest - lowest, ending.grid.step)
    inner = [number * width for number in range(lowest // width + 1, highest // width + 1)]
    edges = [None, *inner, None]
    return tuple(Band(low, high, ending.between(low, high)) for low, high in pairwise(edges))


def _as_fraction(amount: Amount) -> Fraction:
    if isinstance(amount, Fraction):
        return amount
    return Fraction(amount.value)


def _band_width(span: Fraction, step: Fraction) -> Fraction:
    least = max(span / MOST_BANDS, step)
    if least < FEW_STEPS * step:
        return math.ceil(least / step) * step
    power_of_ten = Fraction(10) ** math.floor(math.log10(least))
    return next(size * power_of_ten for size in (1, 2, 5, 10, 20) if size * power_of_ten >= least)
