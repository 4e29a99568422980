"""One session of flat betting: its terms, the method that suits it, and the shape of its result."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from statistics import NormalDist

from exact.common.errors import InputError, argument, quote
from exact.common.numbers import (
    Approximation,
    Number,
    rational,
    require_likely_share,
    ungrouped,
    whole,
)
from exact.distributions import Distribution
from exact.risks.amounts import Amount, Figure, figure
from exact.risks.lattice import Ending, ExactEnding, Lattice
from exact.risks.stops import Stops, limited_play, unlimited_play
from exact.risks.sums import LongSum, is_short, short_sum


@dataclass(frozen=True)
class Limits:
    """Play stops after `coups`, at a result below `floor`, or at `goal` or above.

    Without `coups`, both of the others are needed, and a coup must be able to move the result.
    """

    coups: int | None
    floor: Fraction | None = None
    goal: Fraction | None = None


@dataclass(frozen=True)
class Session:
    """`worst` and `best` are bounds on the final result."""

    ending: Ending
    mean_coups: Amount
    mean: Amount
    variance: Amount
    worst: Fraction
    best: Fraction

    def at_least(self, result: Fraction) -> Amount:
        if result <= self.worst:
            return Fraction(1)
        if result > self.best:
            return Fraction(0)
        return self.ending.at_least(result)

    def below(self, result: Fraction) -> Amount:
        """Tiny chances keep their digits here only if play can stop early."""
        if result <= self.worst:
            return Fraction(0)
        if result > self.best:
            return Fraction(1)
        return self.ending.between(None, result)

    def ahead(self) -> Amount:
        grid = self.ending.grid
        return self.at_least(grid.result(grid.index_above(Fraction(0))))

    def mean_loss(self) -> Amount:
        if self.worst >= 0:
            return Fraction(0)
        if self.best <= 0:
            return -self.mean
        return self.ending.mean_loss()


def play(coup: Distribution, limits: Limits) -> Session:
    """The session in which every coup has this distribution."""
    lattice = Lattice.of(coup.chances, Fraction(0))
    stops = _stops(lattice, limits)
    if limits.coups is None:
        stopped = unlimited_play(lattice, stops)
    elif stops == _stops(lattice, Limits(limits.coups)):  # neither can be reached
        return _play_every_coup(coup, limits.coups)
    else:
        stopped = limited_play(lattice, stops, limits.coups)

    mean = stopped.mean_coups * coup.mean  # Wald's identity
    if isinstance(stopped.ending, ExactEnding):
        variance: Amount = stopped.ending.variance()
    else:
        variance = stopped.ending.variance(mean)
    worst, best = _extremes(lattice, stops, limits.coups)
    return Session(stopped.ending, stopped.mean_coups, mean, variance, worst, best)


def _stops(coup: Lattice, limits: Limits) -> Stops:
    """The limits as indices, no further out than the coups can go."""
    lowest = []
    highest = []
    if limits.floor is not None:
        lowest.append(coup.grid.index_from(limits.floor))
    if limits.goal is not None:
        highest.append(coup.grid.index_from(limits.goal) - 1)
    if limits.coups is not None:
        lowest.append(limits.coups * min(coup.lowest, 0))
        highest.append(limits.coups * max(coup.highest, 0))
    return Stops(max(lowest), min(highest))


def _extremes(coup: Lattice, stops: Stops, coups: int | None) -> tuple[Fraction, Fraction]:
    """Bounds on the final result: one coup past a stop, or every coup going the same way."""
    down = min(coup.lowest, 0)
    up = max(coup.highest, 0)
    worst = stops.lowest + down if down else 0
    best = stops.highest + up if up else 0
    if coups is not None:
        worst = max(worst, coups * down)
        best = min(best, coups * up)
    return coup.grid.result(worst), coup.grid.result(best)


def _play_every_coup(coup: Distribution, coups: int) -> Session:
    ending = _sum_of(Lattice.from_lowest(coup.chances), coups)
    worst = coups * coup.nets[0]
    best = coups * coup.nets[-1]
    return Session(ending, Fraction(coups), coups * coup.mean, coups * coup.variance, worst, best)


def _sum_of(coup: Lattice, coups: int) -> Ending:
    if is_short(coup, coups):
        return short_sum(coup, coups)
    return LongSum(coup, coups)


MOST_COUPS = 10_000_000
MOST_MONEY = 10**30

# A larger share than these needs its % sign.
USUAL_REBATE = Fraction(1, 2)
USUAL_ROLLING = Fraction(1, 20)


@dataclass(frozen=True, kw_only=True)
class SessionTerms:
    """The arguments of `risk`, as exact numbers. Those left out are None."""

    coups: int | None
    bankroll: Fraction | None
    goal: Fraction | None
    result: Fraction | None
    rebate: Fraction | None
    rolling: Fraction | None
    streak: int | None

    _json = ("coups?", "bankroll?", "goal?", "result?", "rebate?", "rolling?", "streak?")

    def __post_init__(self) -> None:
        if self.coups is None and None in (self.bankroll, self.goal):
            raise InputError(
                f"Nothing is sure to end play. Give the number of coups, as in "
                f"{argument('coups', 100)}, or both {argument('bankroll')} and {argument('goal')}."
            )
        if self.streak is not None and self.can_stop:
            raise InputError(
                f"{argument('streak')} is for play that lasts every coup. "
                f"Ask for it without {argument('bankroll')} and {argument('goal')}."
            )

    @property
    def can_stop(self) -> bool:
        """Whether play can end at ruin or at a goal."""
        return self.bankroll is not None or self.goal is not None


def limits_of(terms: SessionTerms, coup: Distribution, needed: Fraction) -> Limits:
    """When play stops, for a coup that needs so much in hand. Pointless limits are refused."""
    if terms.goal is not None:
        _require_reachable(terms.goal, coup, terms.coups)
    if terms.bankroll is None:
        return Limits(terms.coups, None, terms.goal)
    if terms.bankroll < needed:
        raise InputError(
            f"A bankroll of {money_text(terms.bankroll)} cannot cover one coup, which needs "
            f"{money_text(needed)}. Raise {argument('bankroll')}, or lower the stakes."
        )
    return Limits(terms.coups, needed - terms.bankroll, terms.goal)


def _require_reachable(goal: Fraction, coup: Distribution, coups: int | None) -> None:
    best = coup.nets[-1]
    cause = f"The goal of {money_text(goal)} cannot be reached:"
    if best <= 0:
        raise InputError(
            f"{cause} no coup wins anything with these bets and this shoe. "
            f"Change the bets, or leave out {argument('goal')}."
        )
    if coups is not None and coups * best < goal:
        raise InputError(
            f"{cause} the most that {coups:,} coups can win is "
            f"{money_text(coups * best)}. Lower {argument('goal')}, "
            f"or raise {argument('coups')}."
        )


def money_text(amount: Fraction) -> str:
    """
    >>> money_text(Fraction(25001, 20))
    '1,250.05'
    """
    return f"{float(amount):,.15g}"


def read_count(value: int | str | None, keyword: str) -> int | None:
    if value is None:
        return None
    return whole(ungrouped(value), argument(keyword), 1, MOST_COUPS)


def read_money(value: Number | None, keyword: str) -> Fraction | None:
    if value is None:
        return None
    amount = rational(ungrouped(value), argument(keyword))
    if abs(amount) > MOST_MONEY or str(value).strip().endswith("%"):
        raise InputError(
            f"{argument(keyword)} is {quote(value)}. Give an amount of money, "
            "in the units of the stakes and of at most 30 digits."
        )
    return amount


def read_positive_money(value: Number | None, keyword: str) -> Fraction | None:
    amount = read_money(value, keyword)
    if amount is not None and amount <= 0:
        raise InputError(
            f"{argument(keyword)} is {quote(value)}. Give a positive amount, "
            "in the units of the stakes."
        )
    return amount


def read_share(value: Number | None, keyword: str, usual_most: Fraction) -> Fraction | None:
    """A bare 1 is refused, since 1% is likelier to be meant than all."""
    if value is None:
        return None
    share = rational(value, argument(keyword))
    is_percentage = str(value).strip().endswith("%")
    if not (0 <= share < 1 or (share == 1 and is_percentage)):
        raise InputError(
            f"{argument(keyword)} is {quote(value)}. Give a share from 0% to 100%: "
            "with its % sign, as in 1.25%, or below 1, as in 0.0125."
        )
    require_likely_share(value, argument(keyword), usual_most)
    return share


SHARES = tuple(Fraction(share, 1000) for share in (1, 10, 50, 250, 500, 750, 950, 990, 999))
MOST_BANDS = 40
FEW_STEPS = 20  # narrower bands must each hold the same number of results, or they look jagged


@dataclass(frozen=True)
class Band:
    """The chance of a result of `low` or more, and under `high`. None is no limit."""

    low: Fraction | None
    high: Fraction | None
    probability: Figure


def quantiles_of(ending: Ending) -> dict[Fraction, Figure]:
    return {share: figure(ending.quantile(share)) for share in SHARES}


def bands_of(ending: Ending) -> tuple[Band, ...]:
    """Bands from the lowest quantile to the highest. The outer two also take the tails."""
    lowest = _as_fraction(ending.quantile(SHARES[0]))
    highest = _as_fraction(ending.quantile(SHARES[-1]))
    width = _band_width(highest - lowest, ending.grid.step)
    inner = [number * width for number in range(lowest // width + 1, highest // width + 1)]
    edges = [None, *inner, None]
    return tuple(
        Band(low, high, figure(ending.between(low, high))) for low, high in pairwise(edges)
    )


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


@dataclass(frozen=True)
class NormalApproximation:
    """A bell curve's answers, with no correction for continuity. They have no error bound."""

    ahead: float
    at_least: float | None
    rebate_cost: float | None
    quantiles: dict[Fraction, float]

    _json = ("*_marked",)

    @property
    def _marked(self) -> dict[str, object]:
        """In JSON, each figure says that it is approximate."""
        figures = {"ahead": self.ahead, "at_least": self.at_least, "rebate_cost": self.rebate_cost}
        marked = {name: Approximation(x) for name, x in figures.items() if x is not None}
        quantiles = [{"share": x, "result": Approximation(y)} for x, y in self.quantiles.items()]
        return {**marked, "quantiles": quantiles}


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
