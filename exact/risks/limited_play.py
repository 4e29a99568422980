"""Play that stops at ruin, at a goal or after so many coups, followed coup by coup."""

from __future__ import annotations

import math
from collections import defaultdict
from decimal import localcontext
from fractions import Fraction
from functools import cached_property

import numpy as np

from exact.common.errors import argument
from exact.common.progress import expect
from exact.engine.arithmetic import Array
from exact.risks.amounts import (
    ROUNDING,
    SMALLEST,
    WIDE,
    as_decimal,
    enumerated,
    fits_a_fraction,
    quotient,
)
from exact.risks.ending import Bounds, ExactEnding, RoundedEnding
from exact.risks.lattice import Grid, Lattice, too_fine
from exact.risks.short_sum import MOST_PRODUCTS, possible_results
from exact.risks.stops import StoppedPlay, Stops, without_pushes
from exact.risks.streaks import decided_coups

MOST_PLACES = 2**24
MOST_WORK = 2 * 10**11  # products of floats
SECONDS_A_PRODUCT = 4e-10
CALL = 2000  # what one call of numpy costs, in such products
TRIM_EVERY = 16
SHORT_KERNEL = 10  # numpy convolves with so few terms in one pass

# All the chances that are dropped for being under SMALLEST: there are fewer than MOST_WORK.
DROPPED = 1e-285


def limited_play(coup: Lattice, stops: Stops, coups: int) -> StoppedPlay:
    """Follow a coup whose origin is 0, and which can move the result."""
    if fits_a_fraction(coup.total, coups):
        results = min(stops.width, possible_results(coup, coups))
        if coups * results * len(coup.weights) <= 2 * MOST_PRODUCTS:
            return _in_integers(coup, stops, coups)
    return _Walk(coup, stops, coups).run()


def _in_integers(coup: Lattice, stops: Stops, coups: int) -> StoppedPlay:
    playing = {0: 1}
    ended: dict[int, int] = defaultdict(int)
    played = 0
    for to_come in reversed(range(coups)):
        # Every weight is out of total^coups, so it counts the coups that were not played too.
        unplayed = coup.total**to_come
        played += sum(playing.values()) * unplayed * coup.total
        moved: dict[int, int] = defaultdict(int)
        for place, weight in playing.items():
            for move, move_weight in coup.weights.items():
                moved[place + move] += weight * move_weight
        playing = {}
        for place, weight in moved.items():
            if to_come and stops.lowest <= place <= stops.highest:
                playing[place] = weight
            else:
                ended[place] += weight * unplayed
        if not playing:
            break
    return StoppedPlay(ExactEnding(coup.grid, ended), Fraction(played, coup.total**coups))


class _Walk:
    """The same in floats. Nothing is subtracted, so even tiny chances keep their digits.

    Pushes are left out and allowed for by weights. The places that can be held at one time then
    lie `stride` apart, which is 39 for Banker, and only those are kept.
    """

    def __init__(self, coup: Lattice, stops: Stops, coups: int) -> None:
        self.coup, self.moving = without_pushes(coup)
        self.stops = stops
        self.coups = coups
        self.stride = math.gcd(*(move - self.coup.lowest for move in self.coup.weights)) or 1
        self.shifts = {
            (move - self.coup.lowest) // self.stride: chance
            for move, chance in self.coup.chances().items()
        }
        self.longest_shift = max(self.shifts)
        self.within = self._within_reach()
        self._refuse_too_much_work()

        self.bottom = self.within.lowest + min(self.coup.lowest, 0)
        top = self.within.highest + max(self.coup.highest, 0)
        self.ended = np.zeros(top - self.bottom + 1)
        self.playing = np.ones(1)
        self.first = 0  # the place of playing[0]

    def _within_reach(self) -> Stops:
        """The stops, drawn in to where play has a chance worth keeping."""
        rough = self.coup.in_floats()
        lowest = -rough.mirrored().reach(self.coups, SMALLEST, on_the_way=True)
        highest = rough.reach(self.coups, SMALLEST, on_the_way=True)
        return Stops(max(lowest, self.stops.lowest), min(highest, self.stops.highest))

    def _refuse_too_much_work(self) -> None:
        places = self.within.width + self.coup.highest - self.coup.lowest
        # Between two stops, the chance of still playing dies away as in diffusion.
        decay = math.pi**2 * self.coup.in_floats().variance / (2 * places**2)
        steps = min(self.coups, -math.log(SMALLEST) / max(decay, SMALLEST))
        work = steps * (len(self.shifts) + 1) * (places // self.stride + 2 * CALL)
        if places > MOST_PLACES or work > MOST_WORK:
            both = f"{argument('bankroll')} and {argument('goal')}"
            advice = f"play fewer coups ({argument('coups')}), or give both {both}, closer together"
            raise too_fine(self.coup.grid.step, or_else=advice)
        expect(work * SECONDS_A_PRODUCT, "Following this play")

    def run(self) -> StoppedPlay:
        with localcontext(WIDE):
            chances = decided_coups(self.coups, as_decimal(1 - self.moving))
            just = np.fromiter(map(float, chances), float)  # just so many coups are decided
        at_least = np.cumsum(just[::-1])[::-1]

        decided = 0.0
        steps = 0
        while len(self.playing):
            if just[steps] > SMALLEST:
                self._end(0, len(self.playing), just[steps])
            if steps == self.coups:
                break
            steps += 1
            decided += self.playing.sum() * at_least[steps]
            self._move()
            self._stop(at_least[steps])
            if steps % TRIM_EVERY == 0:
                self._trim()

        # The roundings on the way to any one figure: in each step, in `at_least`, and in one sum.
        roundings = steps * (len(self.shifts) + 3) + self.coups + len(self.ended) + 8
        relative = 1.01 * roundings * ROUNDING
        span = self.coups * (max(self.coup.highest, 0) - min(self.coup.lowest, 0))
        bounds = Bounds(relative=relative, stray=DROPPED, span=span)
        grid = Grid(self.coup.grid.result(self.bottom), self.coup.grid.step)
        mean_decided = enumerated(decided, decided * relative + self.coups * DROPPED)
        return StoppedPlay(
            RoundedEnding(grid, self.ended, bounds), quotient(mean_decided, self.moving)
        )

    @cached_property
    def _kernel(self) -> Array:
        return np.array([self.shifts.get(shift, 0.0) for shift in range(self.longest_shift + 1)])

    def _move(self) -> None:
        self.first += self.coup.lowest
        if self.longest_shift < SHORT_KERNEL:
            self.playing = np.convolve(self.playing, self._kernel)
            return
        count = len(self.playing)
        moved = np.zeros(count + self.longest_shift)
        for shift, chance in self.shifts.items():
            moved[shift : shift + count] += chance * self.playing
        self.playing = moved

    def _stop(self, weight: float) -> None:
        """End play at the places that have passed a stop, or have gone out of reach."""
        count = len(self.playing)
        start = min(max(-((self.first - self.within.lowest) // self.stride), 0), count)
        stop = min(max((self.within.highest - self.first) // self.stride + 1, start), count)
        self._end(0, start, weight)
        self._end(stop, count, weight)
        self._keep(start, stop)

    def _end(self, start: int, stop: int, weight: float) -> None:
        if start < stop:
            at = self.first + start * self.stride - self.bottom
            places = slice(at, at + (stop - start) * self.stride, self.stride)
            self.ended[places] += weight * self.playing[start:stop]

    def _trim(self) -> None:
        kept: Array = np.flatnonzero(self.playing > SMALLEST)
        if len(kept):
            self._keep(int(kept[0]), int(kept[-1]) + 1)
        else:
            self._keep(0, 0)

    def _keep(self, start: int, stop: int) -> None:
        self.playing = self.playing[start:stop]
        self.first += start * self.stride
