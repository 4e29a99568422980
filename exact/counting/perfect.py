"""Perfect play at one depth: visiting every composition of the cards left.

A composition is a first half and a second half of the kinds. The bet's return is the product of two
short vectors, one from each half, so a block of compositions is one matrix product. The returns are
integers that the arithmetic holds exactly, so the choice to bet is always right.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, product
from math import comb, fsum, perm
from typing import Any, NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError, argument
from exact.common.numbers import Estimate
from exact.common.progress import OnProgress, Pace
from exact.common.workers import Runner
from exact.counting.strategies import Depth, call
from exact.counting.wager import Wager
from exact.engine.arithmetic import Array, exact_type
from exact.engine.many_shoes import Forms, cofactor_bound, half_factors

MAX_COMPOSITIONS = 10**13
MAX_HALF = 10_000_000  # half-compositions of one size
MAX_LEFT = 100_000  # cards; with more, even counting the compositions is slow
MAX_RATIONAL = 3_000_000  # compositions that are still summed in integers
QUICK = 100_000_000  # compositions that a depth may have if it was not asked for
BLOCK = 16_384  # half-compositions to a side of one piece
# Compositions to a side of one product, which stays in cache. Widths of 2^k are slower on BLAS.
TILE = (288, 400)

# Every term is non-negative. It is rounded twice a kind in its weights, at most twice a term in
# each of two dot products, and a few more times on the way in and out.
RELATIVE_ERROR = (2 * 52 + 2 * sum(TILE) + 16) * 2.0**-53

_UNDERFLOW = 1e-250  # weights smaller than this may be lost in floats
_PYTHON_INTEGERS = 32  # huge pays need them, and they are this squared times slower than floats


def perfect_play(
    wager: Wager, depths: Sequence[int], only_quick: bool, running: Runner, progress: OnProgress
) -> tuple[Depth, ...]:
    """What perfect play is worth with each number of cards left."""
    name = wager.bet.name
    instead = f"Use {call('simulate')} with {argument('perfect', True)}, or {argument('tags')}."
    if wager.outcomes.polynomial.suited:
        raise InputError(f"{name} reads suits, so there are too many compositions. {instead}")
    if wager.shown or not wager.outcomes.always_offered:
        raise InputError(f"{name} is not always offered, which this method cannot count. {instead}")
    won, scale = wager.outcomes.mean_return
    forms = Forms(won.kinds, won.degree, won.coefficients())
    jobs = [_Job(forms, won.grouping.of_shoe(wager.shoe), left) for left in depths]
    if only_quick:
        jobs = [job for job in jobs if job.compositions <= QUICK] or jobs[-1:]

    pace = Pace(sum(job.compositions for job in jobs), "compositions", progress)
    found = {}
    for job in sorted(jobs, key=lambda job: -job.compositions):  # the largest foretell the time
        pieces = sorted(job.pieces(), key=lambda piece: -piece.size)
        frequency = gain = Fraction(0)
        for piece, (bets, returns) in zip(pieces, running.results(job, pieces), strict=True):
            frequency += bets
            gain += returns / scale / perm(job.left, won.degree)
            pace.advance(piece.size)
        found[job.left] = Depth(job.left, job.figure(frequency), job.figure(gain))
    return tuple(found[job.left] for job in jobs)


class _Piece(NamedTuple):
    """Some compositions of the first half with so many `cards`, each with some of the second's."""

    cards: int
    rows: range
    columns: range

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)


@dataclass(frozen=True, eq=False)
class _Job:
    """One depth: `left` cards of a shoe of `counts`, and the polynomial of the bet's return."""

    forms: Forms
    counts: tuple[int, ...]
    left: int

    @property
    def _halves(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        split = len(self.counts) // 2
        return self.counts[:split], self.counts[split:]

    def _blocks(self) -> list[tuple[int, int, int]]:
        """Each number of cards in the first half, and how many compositions each half then has."""
        first, second = (_how_many(half, self.left) for half in self._halves)
        blocks = enumerate(zip(first, reversed(second), strict=True))
        return [(cards, rows, columns) for cards, (rows, columns) in blocks if rows and columns]

    @property
    def _slowness(self) -> int:
        arithmetic = exact_type(cofactor_bound(self.forms, self.left))
        return _PYTHON_INTEGERS if arithmetic is object else 1

    @cached_property
    def compositions(self) -> int:
        """How many there are to visit. Too many are refused."""
        if self.left <= MAX_LEFT:
            blocks = self._blocks()
            total = sum(rows * columns for _, rows, columns in blocks)
            if total * self._slowness**2 <= MAX_COMPOSITIONS and max(map(max, blocks)) <= MAX_HALF:
                return total
        raise InputError(
            f"{self.left:,} cards left have too many compositions to visit. "
            f"Use fewer cards left, or simulate with {argument('perfect', True)}."
        )

    @property
    def _is_rational(self) -> bool:
        return self.compositions <= MAX_RATIONAL

    def pieces(self) -> list[_Piece]:
        side = max(1, BLOCK // self._slowness)
        return [
            _Piece(cards, range(rows)[row:][:side], range(columns)[column:][:side])
            for cards, rows, columns in self._blocks()
            for row, column in product(range(0, rows, side), range(0, columns, side))
        ]

    def __call__(self, piece: _Piece) -> tuple[Fraction, Fraction]:
        """The piece's share of the chance of a bet, and of the polynomial's mean where positive."""
        first, row_weights, row_unit = self._half(0, piece.cards, piece.rows)
        second, column_weights, column_unit = self._half(1, self.left - piece.cards, piece.columns)
        factors = half_factors(self.forms, first, second)
        bets, gains = [], []
        height, width = TILE
        for column in range(0, len(second), width):
            right = np.ascontiguousarray(factors.second[:, column : column + width])
            for row in range(0, len(first), height):
                weights = row_weights[row : row + height], column_weights[column : column + width]
                won = factors.first[row : row + height] @ right
                gains.append(_weighted(np.maximum(won, 0, out=won), *weights))
                bets.append(_weighted(np.minimum(won, 1, out=won), *weights))  # they are whole
        share = Fraction(row_unit * column_unit, comb(sum(self.counts), self.left))
        add_up: Any = fsum if isinstance(bets[0], float) else sum
        return Fraction(add_up(bets)) * share, Fraction(add_up(gains)) * share

    def _half(self, side: int, cards: int, rows: range) -> tuple[Array, Array, int]:
        """Some compositions of one half, the subsets of the shoe with each, and the unit of those.

        In floats, each weight is rounded at most twice for each kind. Powers of two are kept apart
        until the end, since the weights can be past the range of floats.
        """
        counts = self._halves[side]
        held = _compositions(counts, cards)[rows.start : rows.stop].astype(np.int64)
        weights: Array = np.ones(len(held), object if self._is_rational else float)
        powers = np.zeros(len(held), np.int32)
        for count, taken in zip(counts, held.T, strict=True):
            ways: list[Any] = [comb(count, n) for n in range(taken.min(), taken.max() + 1)]
            index = taken - taken.min()
            if not self._is_rational:
                powers += np.array([each.bit_length() for each in ways], np.int32).take(index)
                ways = [each / 2 ** each.bit_length() for each in ways]
            weights *= np.array(ways, weights.dtype).take(index)
        highest = int(powers.max())
        return held, np.ldexp(weights, powers - highest) if highest else weights, 2**highest

    def figure(self, total: Fraction) -> Fraction | Estimate:
        """A sum over compositions, with a bound on its error if it was taken in floats."""
        if self._is_rational:
            return total
        error = float(total) * RELATIVE_ERROR
        if comb(sum(self.counts), self.left) > 1 / _UNDERFLOW:
            error += _UNDERFLOW
        return Estimate(float(total), error, "enumerated")


def _how_many(counts: tuple[int, ...], most: int) -> list[int]:
    """The number of compositions of each size up to `most`.

    >>> _how_many((1, 2), 4)
    [1, 2, 2, 1, 0]
    """
    of_size = [1] + [0] * most
    for count in counts:
        below = [0, *accumulate(of_size)]
        of_size = [below[size + 1] - below[max(0, size - count)] for size in range(most + 1)]
    return of_size


@cached
def _compositions(counts: tuple[int, ...], size: int) -> Array:
    """Every way to hold `size` cards, with no more of a kind than `counts`. One a row.

    >>> _compositions((1, 2), 2).tolist()
    [[0, 2], [1, 1]]
    """
    # The narrowest type lets the largest tables stay in the cache.
    dtype = np.min_scalar_type(size)
    rows = np.zeros((1, 0), dtype)
    for kind, count in enumerate(counts):
        wanted = size - rows.sum(axis=1, dtype=np.int64)
        room_later = min(size, sum(counts[kind + 1 :]))
        least = np.maximum(0, wanted - room_later)
        most = np.minimum(min(size, count), wanted)
        choices = most - least + 1
        first_branch = choices.cumsum() - choices
        taken = np.arange(choices.sum()) + np.repeat(least - first_branch, choices)
        rows = np.column_stack([np.repeat(rows, choices, axis=0), taken.astype(dtype)])
    return rows


def _weighted(entries: Array, rows: Array, columns: Array) -> Any:
    """The sum of whole `entries`, each times the weights of its row and its column."""
    if rows.dtype == object:
        whole = entries.astype(np.int64) if entries.dtype == np.float64 else entries
        return rows @ (whole.astype(object) @ columns)
    if entries.dtype == object:  # Python's integers can be past the range of floats
        unit = max(entries.max(), 1)
        return Fraction(float(rows @ ((entries / unit).astype(np.float64) @ columns))) * unit
    return rows @ (entries @ columns)
