"""Play that stops at ruin or at a goal, with or without a limit on its coups."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import repeat
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.lib.stride_tricks import as_strided

from exact.common.errors import InputError, argument
from exact.common.progress import Pace, paced
from exact.engine.arithmetic import Array
from exact.risks.amounts import (
    ROUNDING,
    SMALLEST,
    WIDE,
    Amount,
    as_decimal,
    bounded,
    fits_a_fraction,
)
from exact.risks.lattice import (
    MOST_INDICES,
    ExactEnding,
    Grid,
    Lattice,
    RoundedEnding,
    common_step,
    too_fine,
)
from exact.risks.sums import MOST_PRODUCTS, possible_results

Real = TypeVar("Real", Fraction, Decimal)


class Stops(NamedTuple):
    """Play goes on while the result is from index `lowest` to index `highest`. It starts at 0."""

    lowest: int
    highest: int

    @property
    def width(self) -> int:
        return self.highest - self.lowest + 1


class StoppedPlay(NamedTuple):
    ending: ExactEnding | RoundedEnding
    mean_coups: Amount


def without_pushes(coup: Lattice) -> tuple[Lattice, Fraction]:
    """The coup, given that it moves the result, and the chance that it does."""
    moving = Lattice(coup.grid, {move: weight for move, weight in coup.weights.items() if move})
    return moving, Fraction(moving.total, coup.total)


def decided_coups(coups: int, push: Real) -> Iterator[Real]:
    """The chance that 0, 1, 2 and so on of the coups are not pushes."""
    if not push:
        yield from repeat(push, coups)
        yield 1 - push
        return
    chance = push**coups
    odds = (1 - push) / push
    for decided in range(coups + 1):
        yield chance
        chance = chance * odds * (coups - decided) / (decided + 1)


MOST_WALKING = 2 * 10**11  # products of floats
CALL = 2000  # what one call of numpy costs, in such products
TRIM_EVERY = 16
SHORT_KERNEL = 10  # numpy convolves with so few terms in one pass

# All the chances that are dropped for being under SMALLEST: there are fewer than MOST_WALKING.
DROPPED = 1e-285


def limited_play(coup: Lattice, stops: Stops, coups: int) -> StoppedPlay:
    """Play at most so many coups, one by one. A coup's origin is 0, and it can move the result."""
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
        for index, weight in playing.items():
            for move, move_weight in coup.weights.items():
                moved[index + move] += weight * move_weight
        playing = {}
        for index, weight in moved.items():
            if to_come and stops.lowest <= index <= stops.highest:
                playing[index] = weight
            else:
                ended[index] += weight * unplayed
        if not playing:
            break
    return StoppedPlay(ExactEnding(coup.grid, ended), Fraction(played, coup.total**coups))


class _Walk:
    """The same in floats. Nothing is subtracted, so even tiny chances keep their digits.

    Pushes are left out and allowed for by weights. The indices that can be held at one time then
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
        self.kernel = np.array([self.shifts.get(shift, 0.0) for shift in range(SHORT_KERNEL)])
        self.within = self._within_reach()
        self.likely_steps = self._steps_within_limits()

        self.bottom = self.within.lowest + min(self.coup.lowest, 0)
        top = self.within.highest + max(self.coup.highest, 0)
        self.ended = np.zeros(top - self.bottom + 1)
        self.playing = np.ones(1)
        self.first = 0  # the index of playing[0]

    def _within_reach(self) -> Stops:
        """The stops, drawn in to where play has a chance worth keeping."""
        rough = self.coup.in_floats()
        lowest = -rough.mirrored().reach(self.coups, SMALLEST, on_the_way=True)
        highest = rough.reach(self.coups, SMALLEST, on_the_way=True)
        return Stops(max(lowest, self.stops.lowest), min(highest, self.stops.highest))

    def _steps_within_limits(self) -> int:
        """About how many steps there will be. Too much work is refused."""
        indices = self.within.width + self.coup.highest - self.coup.lowest
        # Between two stops, the chance of still playing dies away as in diffusion.
        decay = math.pi**2 * self.coup.in_floats().variance / (2 * indices**2)
        steps = min(self.coups, -math.log(SMALLEST) / max(decay, SMALLEST))
        work = steps * (len(self.shifts) + 1) * (indices // self.stride + 2 * CALL)
        if indices > MOST_INDICES or work > MOST_WALKING:
            both = f"{argument('bankroll')} and {argument('goal')}"
            advice = f"play fewer coups ({argument('coups')}), or give both {both}, closer together"
            raise too_fine(self.coup.grid.step, or_else=advice)
        return math.ceil(steps)

    def run(self) -> StoppedPlay:
        with localcontext(WIDE):
            chances = decided_coups(self.coups, as_decimal(1 - self.moving))
            just = np.fromiter(map(float, chances), float)  # just so many coups are decided
        at_least = np.cumsum(just[::-1])[::-1]

        decided = 0.0
        steps = 0
        pace = Pace(self.likely_steps, "coups")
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
                pace.advance(TRIM_EVERY)

        # The roundings on the way to any one figure: in each step, in `at_least`, and in one sum.
        roundings = steps * (len(self.shifts) + 3) + self.coups + len(self.ended) + 8
        relative = 1.01 * roundings * ROUNDING
        span = self.coups * (max(self.coup.highest, 0) - min(self.coup.lowest, 0))
        grid = Grid(self.coup.grid.result(self.bottom), self.coup.grid.step)
        ending = RoundedEnding(grid, self.ended, relative=relative, stray=DROPPED, span=span)
        mean_decided = bounded(decided, decided * relative + self.coups * DROPPED)
        return StoppedPlay(ending, mean_decided / self.moving)

    def _move(self) -> None:
        self.first += self.coup.lowest
        if self.longest_shift < SHORT_KERNEL:
            self.playing = np.convolve(self.playing, self.kernel[: self.longest_shift + 1])
            return
        count = len(self.playing)
        moved = np.zeros(count + self.longest_shift)
        for shift, chance in self.shifts.items():
            moved[shift : shift + count] += chance * self.playing
        self.playing = moved

    def _stop(self, weight: float) -> None:
        """End play at the indices that have passed a stop, or have gone out of reach."""
        count = len(self.playing)
        start = min(max(-((self.first - self.within.lowest) // self.stride), 0), count)
        stop = min(max((self.within.highest - self.first) // self.stride + 1, start), count)
        self._end(0, start, weight)
        self._end(stop, count, weight)
        self._keep(start, stop)

    def _end(self, start: int, stop: int, weight: float) -> None:
        if start < stop:
            at = self.first + start * self.stride - self.bottom
            indices = slice(at, at + (stop - start) * self.stride, self.stride)
            self.ended[indices] += weight * self.playing[start:stop]

    def _trim(self) -> None:
        kept = np.flatnonzero(self.playing > SMALLEST)
        start, last = (int(kept[0]), int(kept[-1])) if len(kept) else (0, -1)
        self._keep(start, last + 1)

    def _keep(self, start: int, stop: int) -> None:
        self.playing = self.playing[start:stop]
        self.first += start * self.stride


MOST_FRACTION_WORK = 30_000  # products of fractions
MOST_SOLVING = 4 * 10**10  # products of floats
MOST_ENTRIES = 50_000_000  # 400 MB
ROW = 8000  # what the calls of numpy for one row cost, in products of floats
PRECISE_FROM = 1e-250  # a smaller chance gets an absolute bound, not a relative one


def unlimited_play(coup: Lattice, stops: Stops) -> StoppedPlay:
    """Play until ruin or a goal, for a coup whose origin is 0 and which can move the result.

    The expected visits to each result solve v = start + vQ, where Q moves one decided coup on and
    drops whatever has stopped.
    """
    coup, moving = without_pushes(coup)
    down, up = _longest_moves(coup, stops)
    products = stops.width * (down + 1) * (up + 1)
    entries = stops.width * (down + up + 1) + coup.highest - coup.lowest
    work = products + stops.width * ROW
    if entries > MOST_ENTRIES or work > MOST_SOLVING:
        raise _too_wide(coup)
    if products <= MOST_FRACTION_WORK and fits_a_fraction(coup.total, stops.width):
        return _in_fractions(coup, stops, moving)
    return _in_floats(coup, stops, moving)


def _too_wide(coup: Lattice) -> InputError:
    advice = f"a smaller {argument('bankroll')} or {argument('goal')}"
    return too_fine(coup.grid.step, or_else=advice)


def _longest_moves(coup: Lattice, stops: Stops) -> tuple[int, int]:
    """The longest moves down and up after which play can go on."""
    moves = [0, *(move for move in coup.weights if abs(move) < stops.width)]
    return -min(moves), max(moves)


class _Equations:
    """v - vQ = b for any b, by Gaussian elimination within the band. It needs no pivoting."""

    def __init__(self, coup: Lattice, stops: Stops, dtype: type) -> None:
        self.size = stops.width
        self.down, self.up = _longest_moves(coup, stops)
        band: Array = np.zeros((self.size, self.up + self.down + 1), dtype)
        band[:, self.up] = Fraction(1)
        for move, weight in coup.weights.items():
            if abs(move) < self.size:
                band[:, self.up - move] = -Fraction(weight, coup.total)
        # The band seen as the whole matrix. Only entries within the band may be touched.
        strides = (band.strides[0] - band.itemsize, band.itemsize)
        matrix = as_strided(band.ravel()[self.up :], (self.size, self.size), strides)
        for row in paced(range(self.size), self.size, "results in play"):
            below = slice(row + 1, row + 1 + self.up)
            right = slice(row + 1, row + 1 + self.down)
            matrix[below, row] /= matrix[row, row]
            matrix[below, right] -= matrix[below, row, None] * matrix[row, right]
        self.matrix = matrix

    def solve(self, given: Array) -> Array:
        found = given.copy()
        for row in range(self.size):
            left = slice(max(row - self.up, 0), row)
            found[row] -= self.matrix[row, left].dot(found[left])
        for row in reversed(range(self.size)):
            right = slice(row + 1, row + 1 + self.down)
            found[row] -= self.matrix[row, right].dot(found[right])
            found[row] /= self.matrix[row, row]
        return found


def _start(stops: Stops, dtype: type) -> Array:
    start: Array = np.zeros(stops.width, dtype)
    start[-stops.lowest] = 1
    return start


def _in_fractions(coup: Lattice, stops: Stops, moving: Fraction) -> StoppedPlay:
    visits = _Equations(coup, stops, object).solve(_start(stops, object))
    ended: dict[int, Fraction] = {}
    for index, times in enumerate(visits, stops.lowest):
        for move, weight in coup.weights.items():
            if times and not stops.lowest <= index + move <= stops.highest:
                ended[index + move] = ended.get(index + move, 0) + times * weight
    unit = common_step(ended.values())
    weights = {index: int(weight / unit) for index, weight in ended.items()}
    return StoppedPlay(ExactEnding(coup.grid, weights), visits.sum() / moving)


def _moved(coup: Lattice, visits: Array) -> tuple[Array, Array]:
    """Where visits lead in one coup: among the indices in play, and among all with those at 0."""
    below = max(-coup.lowest, 0)
    moved = np.zeros(below + len(visits) + max(coup.highest, 0))
    for move, chance in coup.chances().items():
        moved[below + move : below + move + len(visits)] += chance * visits
    playing = moved[below : below + len(visits)].copy()
    moved[below : below + len(visits)] = 0
    return playing, moved


def _in_floats(coup: Lattice, stops: Stops, moving: Fraction) -> StoppedPlay:
    """Solve in floats, then prove how far out the solution can be.

    If the equations are missed by at most r, and y - yQ >= r, then the visits are out by at most
    y, because the inverse of I - Q has no negative entry.
    """
    equations = _Equations(coup, stops, float)
    start = _start(stops, float)
    visits = equations.solve(start)
    slip = (len(coup.weights) + 6) * ROUNDING

    returning, ended = _moved(coup, visits)
    arriving = start + returning
    missed = np.abs(arriving - visits) + slip * (arriving + visits) + SMALLEST
    doubt = equations.solve(2 * missed)
    doubt_returning, doubt_ended = _moved(coup, doubt)
    if not np.all(doubt - doubt_returning - slip * (doubt + doubt_returning) >= missed):
        raise _too_wide(coup)

    errors = doubt_ended + slip * (ended + doubt_ended)
    precise = ended > PRECISE_FROM
    relative = float((errors[precise] / ended[precise]).max())
    stray = float(errors[~precise].sum()) + SMALLEST
    grid = Grid(coup.grid.result(stops.lowest + min(coup.lowest, 0)), coup.grid.step)
    ending = RoundedEnding(grid, ended, relative=relative, stray=stray, span=len(ended))
    decided = float(visits.sum())
    mean_decided = bounded(decided, 1.01 * (doubt.sum() + decided * stops.width * ROUNDING))
    return StoppedPlay(ending, mean_decided / moving)
