"""Play that goes on until ruin or a goal, from the expected number of visits to each result.

Visits solve v = start + vQ, where Q moves one decided coup on and drops whatever has stopped.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.lib.stride_tricks import as_strided

from exact.common.errors import InputError, argument
from exact.common.progress import expect
from exact.engine.arithmetic import Array
from exact.risks.amounts import ROUNDING, SMALLEST, enumerated, fits_a_fraction, quotient
from exact.risks.ending import Bounds, ExactEnding, RoundedEnding
from exact.risks.lattice import Grid, Lattice, common_step, too_fine
from exact.risks.stops import StoppedPlay, Stops, without_pushes

MOST_FRACTION_WORK = 30_000  # products of fractions
MOST_WORK = 4 * 10**10  # products of floats
SECONDS_A_PRODUCT = 1.5e-9
MOST_ENTRIES = 50_000_000  # 400 MB
ROW = 8000  # what the calls of numpy for one row cost, in products of floats
PRECISE_FROM = 1e-250  # a smaller chance gets an absolute bound, not a relative one


def unlimited_play(coup: Lattice, stops: Stops) -> StoppedPlay:
    """Follow a coup whose origin is 0, and which can move the result."""
    coup, moving = without_pushes(coup)
    down, up = _longest_moves(coup, stops)
    products = stops.width * (down + 1) * (up + 1)
    entries = stops.width * (down + up + 1) + coup.highest - coup.lowest
    work = products + stops.width * ROW
    if entries > MOST_ENTRIES or work > MOST_WORK:
        raise _too_wide(coup)
    expect(work * SECONDS_A_PRODUCT, "Following this play")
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
        for row in range(self.size):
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
    for place, times in enumerate(visits, stops.lowest):
        for move, weight in coup.weights.items():
            if times and not stops.lowest <= place + move <= stops.highest:
                ended[place + move] = ended.get(place + move, 0) + times * weight
    unit = common_step(ended.values())
    weights = {place: int(weight / unit) for place, weight in ended.items()}
    return StoppedPlay(ExactEnding(coup.grid, weights), visits.sum() / moving)


def _moved(coup: Lattice, visits: Array) -> tuple[Array, Array]:
    """Where visits lead in one coup: among the places in play, and among all with those at 0."""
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
    bounds = Bounds(
        relative=float((errors[precise] / ended[precise]).max()),
        stray=float(errors[~precise].sum()) + SMALLEST,
        span=len(ended),
    )
    grid = Grid(coup.grid.result(stops.lowest + min(coup.lowest, 0)), coup.grid.step)
    decided = float(visits.sum())
    mean_decided = enumerated(decided, 1.01 * (doubt.sum() + decided * stops.width * ROUNDING))
    return StoppedPlay(RoundedEnding(grid, ended, bounds), quotient(mean_decided, moving))
