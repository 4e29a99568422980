"""One session of flat betting, worked out by whichever method suits its size and its stops."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from exact.distributions import Distribution
from exact.risks.amounts import Amount, product
from exact.risks.ending import Ending, ExactEnding
from exact.risks.lattice import Lattice
from exact.risks.limited_play import limited_play
from exact.risks.long_sum import LongSum
from exact.risks.short_sum import is_short, short_sum
from exact.risks.stops import Stops
from exact.risks.unlimited_play import unlimited_play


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
        return self.at_least(grid.result(grid.place_above(Fraction(0))))

    def mean_loss(self) -> Amount:
        if self.worst >= 0:
            return Fraction(0)
        if self.best <= 0:
            return product(self.mean, Fraction(-1))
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

    mean = product(stopped.mean_coups, coup.mean)  # Wald's identity
    if isinstance(stopped.ending, ExactEnding):
        variance: Amount = stopped.ending.variance()
    else:
        variance = stopped.ending.variance(mean)
    worst, best = _extremes(lattice, stops, limits.coups)
    return Session(stopped.ending, stopped.mean_coups, mean, variance, worst, best)


def _stops(coup: Lattice, limits: Limits) -> Stops:
    """The limits as places, no further out than the coups can go."""
    lowest = []
    highest = []
    if limits.floor is not None:
        lowest.append(coup.grid.place_from(limits.floor))
    if limits.goal is not None:
        highest.append(coup.grid.place_from(limits.goal) - 1)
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
