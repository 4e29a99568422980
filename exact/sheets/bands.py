"""The bands in which the return should fall after many games."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import Literal

from exact.bets.bet import number_text, share_text
from exact.common.errors import InputError, argument, quote
from exact.common.numbers import Approximation, Estimate, Number, rational
from exact.display.cells import Cell, Quantity, percent
from exact.display.report import Table
from exact.distributions import Distribution
from exact.risks.amounts import figure
from exact.risks.lattice import Lattice
from exact.risks.sums import LongSum

GAMES = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)
LEAST_CONFIDENCE, MOST_CONFIDENCE = Fraction(1, 2), Fraction(999, 1000)

# Up to this Lyapunov ratio, skew moves a 95% band's ends by under 5% of a standard deviation.
MOST_SKEW = 0.1

# The longest arrays for an exact band. More work is worth while where a normal one will not do.
STEPS_IF_SOUND = 2**19
STEPS_IF_UNSOUND = 2**21


@dataclass(frozen=True)
class ReturnBand:
    """Where the return to player should fall after so many games, each from the same shoe.

    `low` and `high` are shares of what was laid out. By the "exact" `method` they come from the
    distribution of the sum, and an end is an `Estimate` if rounding leaves a choice of neighbouring
    results. By the "normal" one they are `normal_low` and `normal_high`: the return, less and plus
    the volatility index over the root of the games. Where the first would cost too much and rare
    awards make the second unsound, the method is "none" and the ends are None.
    """

    games: int
    low: Fraction | Estimate | float | None
    high: Fraction | Estimate | float | None
    method: Literal["exact", "normal", "none"]
    normal_low: float
    normal_high: float
    normal_is_sound: bool

    _json = ("games", "*_ends", "method", "normal_is_sound")

    @property
    def _ends(self) -> dict[str, Quantity | None]:
        """A float is marked as an approximation."""
        ends = {name: getattr(self, name) for name in ("low", "high", "normal_low", "normal_high")}
        return {name: Approximation(x) if isinstance(x, float) else x for name, x in ends.items()}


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
    least = min(0.0, float(1 + game.nets[0]))  # below 0 if more than the stake can be lost
    skew = _absolute_skew(game)
    bands = []
    for games in GAMES:
        reach = index / math.sqrt(games)
        normal = max(least, mean_return - reach), mean_return + reach
        is_sound = skew <= MOST_SKEW * math.sqrt(games)
        most_steps = STEPS_IF_SOUND if is_sound else STEPS_IF_UNSOUND
        if ends := _exact_ends(game, games, confidence, most_steps):
            bands.append(ReturnBand(games, *ends, "exact", *normal, is_sound))
        elif is_sound:
            bands.append(ReturnBand(games, *normal, "normal", *normal, is_sound))
        else:
            bands.append(ReturnBand(games, None, None, "none", *normal, is_sound))
    return tuple(bands)


def _absolute_skew(game: Distribution) -> float:
    """The third absolute moment in standard units. Over the root of n, it is Lyapunov's ratio."""
    if not game.variance:
        return 0.0
    third = sum(abs(net - game.mean) ** 3 * chance for net, chance in game.chances.items())
    return float(third / game.variance) / max(game.standard_deviation, math.ulp(0))


def _exact_ends(
    game: Distribution, games: int, confidence: Fraction, most_steps: int
) -> tuple[Fraction | Estimate, Fraction | Estimate] | None:
    """Quantiles that leave out no more than half the doubt on each side. None if too costly."""
    if not game.variance:
        return 1 + game.mean, 1 + game.mean
    total = LongSum(Lattice.from_lowest(game.chances), games, most_steps)
    tail = (1 - confidence) / 2
    try:
        nets = [total.quantile(tail), total.quantile(1 - tail)]
    except InputError:  # its arrays would be too long
        return None
    low, high = (figure((net + games) / games) for net in nets)
    return low, high


def bands_table(bands: tuple[ReturnBand, ...], confidence: Fraction) -> Table:
    share = share_text(confidence)
    note = (
        f"An exact band holds the return in at least {share} of runs, with each game dealt "
        "from this shoe. A normal one is the return, less and plus the volatility index "
        f"({number_text(deviations(confidence))} standard deviations) over the root of the games."
    )
    if not all(band.normal_is_sound for band in bands):
        note += " Its fit is unsound where rare awards skew the total too much."
    if any(band.method == "none" for band in bands):
        note += " No band is given where that is so and the exact one would take too much work."
    rows: list[list[Cell]] = []
    for band in bands:
        low, high, *normal = (percent(end, 2) for end in band._ends.values())
        fit = "sound" if band.normal_is_sound else "unsound"
        rows.append([f"{band.games:,}", low, high, band.method, *normal, fit])
    columns = [
        "Games",
        "Lowest",
        "Highest",
        "Method",
        "Normal lowest",
        "Normal highest",
        "Normal fit",
    ]
    return Table(f"Return after many games, at {share} confidence", columns, rows, note)
