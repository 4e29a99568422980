"""The bands in which the return should fall after many games."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import Literal

from exact.common.errors import InputError, argument, quote
from exact.common.numbers import Estimate, Number, rational
from exact.distributions import Distribution

GAMES = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)
LEAST_CONFIDENCE, MOST_CONFIDENCE = Fraction(1, 2), Fraction(999, 1000)

# Up to this Lyapunov ratio, skew moves a 95% band's ends by under 5% of a standard deviation.
MOST_SKEW = 0.1

# The longest arrays for an exact band. More work is worth while where a normal one will not do.
PLACES_IF_SOUND = 2**19
PLACES_IF_UNSOUND = 2**21


@dataclass(frozen=True)
class ReturnBand:
    """Where the return to player should fall after so many games, each from the same shoe.

    Attributes
    ----------
    games : int
        The number of bets made.
    low, high : Fraction, Estimate or float
        The ends of the band, as shares of what was laid out.
    method : {"exact", "normal"}
        An exact band comes from the distribution of the sum. An end is an `Estimate` if rounding
        leaves a choice of neighbouring results. A normal band's ends are floats.
    normal_low, normal_high : float
        The return, less and plus the volatility index over the root of `games`. Never below 0.
    normal_is_sound : bool
        False if rare awards skew the sum too much for the normal band to be trusted.
    """

    games: int
    low: Fraction | Estimate | float
    high: Fraction | Estimate | float
    method: Literal["exact", "normal"]
    normal_low: float
    normal_high: float
    normal_is_sound: bool


def checked_confidence(confidence: Number) -> Fraction:
    share = rational(confidence, argument("confidence"))
    if not LEAST_CONFIDENCE <= share <= MOST_CONFIDENCE:
        raise InputError(
            f"{argument('confidence')} is {quote(confidence)}. Use 50% to 99.9%, as in "
            f"{argument('confidence', '90%')}."
        )
    return share


def deviations(confidence: Fraction) -> Fraction:
    """The standard deviations each way that hold this share of a bell curve, as tables print it.

    >>> float(deviations(Fraction(9, 10)))
    1.645
    """
    return Fraction(round(1000 * NormalDist().inv_cdf(float(1 + confidence) / 2)), 1000)


def return_bands(game: Distribution, confidence: Fraction) -> tuple[ReturnBand, ...]:
    """`game` has the nets of one game, for each unit laid out."""
    mean_return = float(1 + game.mean)
    index = float(deviations(confidence)) * game.standard_deviation
    skew = _absolute_skew(game)
    bands = []
    for games in GAMES:
        reach = index / math.sqrt(games)
        normal = max(0.0, mean_return - reach), mean_return + reach
        is_sound = skew <= MOST_SKEW * math.sqrt(games)
        most_places = PLACES_IF_SOUND if is_sound else PLACES_IF_UNSOUND
        if ends := _exact_ends(game, games, confidence, most_places):
            bands.append(ReturnBand(games, *ends, "exact", *normal, is_sound))
        else:
            bands.append(ReturnBand(games, *normal, "normal", *normal, is_sound))
    return tuple(bands)


def _absolute_skew(game: Distribution) -> float:
    """The third absolute moment in standard units. Over the root of n, it is Lyapunov's ratio."""
    if not game.variance:
        return 0.0
    third = sum(abs(net - game.mean) ** 3 * chance for net, chance in game.chances.items())
    return float(third / game.variance) / max(game.standard_deviation, math.ulp(0))


def _exact_ends(
    game: Distribution, games: int, confidence: Fraction, most_places: int
) -> tuple[Fraction | Estimate, Fraction | Estimate] | None:
    """Quantiles that leave out no more than half the doubt on each side. None if too costly."""
    from exact.risks.amounts import figure
    from exact.risks.lattice import Lattice
    from exact.risks.sums import LongSum

    if not game.variance:
        return 1 + game.mean, 1 + game.mean
    total = LongSum(Lattice.from_lowest(game.chances), games, most_places)
    tail = (1 - confidence) / 2
    try:
        nets = [total.quantile(tail), total.quantile(1 - tail)]
    except InputError:  # its arrays would be too long
        return None
    low, high = (figure((net + games) / games) for net in nets)
    return low, high
