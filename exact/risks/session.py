"""One session of flat betting: the solver that suits it, the shape of its result, its streaks."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import islice, pairwise, repeat

from exact.common.progress import Pace
from exact.distributions import Distribution
from exact.risks.amounts import WIDE, Amount, Figure, as_decimal, bounded, figure, fits_a_fraction
from exact.risks.lattice import ExactEnding, Lattice, RoundedEnding, common_step
from exact.risks.stops import Real, Stops, decided_coups, limited_play, unlimited_play
from exact.risks.sums import LongSum, is_short, short_sum

SHARES = tuple(Fraction(share, 1000) for share in (1, 10, 50, 250, 500, 750, 950, 990, 999))
MOST_BANDS = 40
FEW_STEPS = 20  # narrower bands must each hold the same number of results, or they look jagged

# A slip in a streak's recurrence grows by at most the number of coups, and there is one a coup.
# With 60 digits and 10^7 coups, that leaves over 40 right.
STREAK_ERROR = Decimal("1e-30")
_TIMED_TERMS = 10_000


@dataclass(frozen=True)
class Band:
    """The chance of a result of `low` or more, and under `high`. None is no limit."""

    low: Fraction | None
    high: Fraction | None
    probability: Figure


@dataclass(frozen=True)
class Session:
    """`worst` and `best` are bounds on the final result, so what is certain stays exact."""

    ending: ExactEnding | RoundedEnding | LongSum
    mean_coups: Amount
    mean: Amount
    variance: Amount
    worst: Fraction
    best: Fraction

    def at_least(self, result: Fraction) -> Amount:
        if not self.worst < result <= self.best:
            return Fraction(result <= self.worst)
        if isinstance(self.ending, LongSum):
            return self.ending.at_least(result)
        return self.ending.between(result, None)

    def below(self, result: Fraction) -> Amount:
        """Tiny chances keep their digits here only if play can stop early."""
        if not self.worst < result <= self.best:
            return Fraction(result > self.best)
        return self.ending.between(None, result)

    def ahead(self) -> Amount:
        grid = self.ending.grid
        return self.at_least(grid.result(grid.index_above(Fraction(0))))

    def mean_loss(self) -> Amount:
        if self.worst >= 0:
            return Fraction(0)
        return -self.mean if self.best <= 0 else self.ending.mean_loss()

    def quantiles(self) -> dict[Fraction, Figure]:
        return {share: figure(self.ending.quantile(share)) for share in SHARES}

    def bands(self) -> tuple[Band, ...]:
        """From the lowest quantile to the highest. The outer two also take the tails."""
        ends = map(self.ending.quantile, (SHARES[0], SHARES[-1]))
        lowest, highest = (x if isinstance(x, Fraction) else Fraction(x.value) for x in ends)
        width = _band_width(highest - lowest, self.ending.grid.step)
        inner = [number * width for number in range(lowest // width + 1, highest // width + 1)]
        edges = pairwise([None, *inner, None])
        return tuple(Band(low, high, figure(self.ending.between(low, high))) for low, high in edges)


def _band_width(span: Fraction, step: Fraction) -> Fraction:
    least = max(span / MOST_BANDS, step)
    if least < FEW_STEPS * step:
        return math.ceil(least / step) * step
    power_of_ten = Fraction(10) ** math.floor(math.log10(least))
    return next(size * power_of_ten for size in (1, 2, 5, 10, 20) if size * power_of_ten >= least)


def play(
    coup: Distribution,
    coups: int | None,
    floor: Fraction | None = None,
    goal: Fraction | None = None,
) -> Session:
    """Play stops after so many `coups`, at a result below the `floor`, or at the `goal` or above.

    Without `coups`, both of the others are needed, and a coup must be able to move the result.
    """
    lattice = Lattice.of(coup.chances, Fraction(0))
    grid, down, up = lattice.grid, min(lattice.lowest, 0), max(lattice.highest, 0)
    least, most = (coups * down, coups * up) if coups else (-math.inf, math.inf)
    stops = Stops(
        int(least if floor is None else max(least, grid.index_from(floor))),
        int(most if goal is None else min(most, grid.index_from(goal) - 1)),
    )
    if coups and stops == (least, most):  # neither stop can be reached
        each = Lattice.from_lowest(coup.chances)
        total = short_sum(each, coups) if is_short(each, coups) else LongSum(each, coups)
        figures = (Fraction(1), coup.mean, coup.variance, coup.nets[0], coup.nets[-1])
        return Session(total, *(coups * of_one for of_one in figures))

    ending, length = (
        limited_play(lattice, stops, coups) if coups else unlimited_play(lattice, stops)
    )
    mean = length * coup.mean  # Wald's identity
    # Play ends at most one coup past a stop.
    worst = grid.result(int(max(stops.lowest + down, least)) if down else 0)
    best = grid.result(int(min(stops.highest + up, most)) if up else 0)
    return Session(ending, length, mean, ending.variance(mean), worst, best)


def streak_chance(length: int, coups: int, hit: Fraction, push: Fraction) -> Amount:
    """The chance of at least `length` hits in a row, with any pushes between them."""
    if not hit or length > coups:
        return Fraction(0)
    share = hit / (1 - push)
    if fits_a_fraction(common_step([hit, push]).denominator, coups):
        return _with_pushes(length, coups, share, push)
    with localcontext(WIDE):
        chance = _with_pushes(length, coups, as_decimal(share), as_decimal(push))
        return bounded(chance, chance * STREAK_ERROR)


def _with_pushes(length: int, coups: int, share: Real, push: Real) -> Real:
    pairs = zip(decided_coups(coups, push), _streak_by_now(length, share), strict=False)
    terms = (decided * streak for decided, streak in pairs)
    chance = 0 * share
    pace = Pace(coups, "coups")
    for _ in range(0, coups + 1, _TIMED_TERMS):
        chance = sum(islice(terms, _TIMED_TERMS), chance)
        pace.advance(_TIMED_TERMS)
    return chance


def _streak_by_now(length: int, share: Real) -> Iterator[Real]:
    """The chance of the run within 0, 1, 2 and so on of coups that are all decided.

    The first run ends now if there was none, then a miss, then `length` hits.
    """
    none = 0 * share
    yield from repeat(none, length)
    chance = share**length
    miss_then_run = (1 - share) * chance
    recent = deque(repeat(none, length))
    while True:
        yield chance
        recent.append(chance)
        chance += miss_then_run * (1 - recent.popleft())
