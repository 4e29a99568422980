"""Perfect play: visiting every composition of the cards left.

A composition is a first half and a second half of the kinds. The bet's return is the product of two
short vectors, one from each half, so a block of compositions is one matrix product. The returns are
integers that the arithmetic holds exactly, so the choice to bet is always right.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import comb, fsum
from time import perf_counter
from typing import NamedTuple

import numpy as np

from exact.common.errors import InputError, argument
from exact.counting import compositions
from exact.counting.compositions import exact_weights, float_weights
from exact.engine.arithmetic import Array, exact_type
from exact.engine.many_shoes import Factors, Forms, cofactor_bound, half_factors

MAX_COMPOSITIONS = 10**13
MAX_HALF = 10_000_000  # half-compositions of one size
MAX_LEFT = 100_000  # cards; with more, even counting the compositions is slow
MAX_RATIONAL = 3_000_000  # compositions that are still summed in integers
BLOCK = 16_384  # half-compositions to a side of one piece
SAMPLE_SIDES = (128, 384, 1280, 4096)  # of the corners that may be timed for a forecast
SAMPLE_SECONDS = 0.1
# Compositions to a side of one product, which stays in cache. Widths of 2^k are slower on BLAS.
TILE = (288, 400)
# Roughly how slow each type of arithmetic is.
SLOWNESS: dict[type, int] = {np.float64: 1, np.int64: 10, object: 1000}

# Every term is non-negative. It is rounded twice a kind in its weights, at most twice a term in
# each of two dot products, and a few more times on the way in and out.
RELATIVE_ERROR = (2 * 52 + 2 * sum(TILE) + 16) * 2.0**-53


@dataclass(frozen=True)
class Part:
    """Some of one half's compositions: a range of those that hold so many cards."""

    cards: int
    rows: range

    def held(self, counts: tuple[int, ...]) -> Array:
        """The compositions as [row, kind], given the shoe's counts of this half's kinds."""
        table = compositions.of_size(counts, self.cards)
        return table[self.rows.start : self.rows.stop].astype(np.int64)


@dataclass(frozen=True)
class Piece:
    """A block of compositions: each row of one half with each row of the other."""

    first: Part
    second: Part

    def __len__(self) -> int:
        return len(self.first.rows) * len(self.second.rows)

    def corner(self, side: int) -> Piece:
        first = Part(self.first.cards, self.first.rows[:side])
        second = Part(self.second.cards, self.second.rows[:side])
        return Piece(first, second)


class Worth(NamedTuple):
    """Weighted sums over the compositions that favour the bet: of 1, and of the polynomial."""

    bets: Fraction
    gain: Fraction


@dataclass(frozen=True, eq=False)
class Job:
    """One depth: `left` cards of a shoe of `counts`, and the polynomial of the bet's return.

    With `rational`, the sums are exact; otherwise they are within RELATIVE_ERROR.
    """

    coefficients: Array
    degree: int
    counts: tuple[int, ...]
    left: int
    rational: bool = field(default=False, kw_only=True)

    @property
    def halves(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        split = len(self.counts) // 2
        return self.counts[:split], self.counts[split:]

    def _blocks(self) -> list[tuple[int, int]]:
        """For each number of cards in the first half, how many compositions each half has."""
        first, second = (compositions.how_many(half, self.left) for half in self.halves)
        return list(zip(first, reversed(second), strict=True))

    def compositions(self) -> int:
        """How many there are to visit. Too many are refused."""
        if self.left <= MAX_LEFT:
            blocks = [block for block in self._blocks() if all(block)]
            total = sum(rows * columns for rows, columns in blocks)
            if total <= MAX_COMPOSITIONS and max(map(max, blocks)) <= MAX_HALF:
                return total
        raise InputError(
            f"{self.left:,} cards left have too many compositions to visit. "
            f"Use fewer cards left, or simulate with {argument('perfect', True)}."
        )

    def effort(self) -> int:
        """The compositions, weighted up where pays are too large for floats."""
        dtype = exact_type(cofactor_bound(self._forms, self.left))
        return self.compositions() * SLOWNESS[dtype]

    def pieces(self) -> Iterator[Piece]:
        for first_cards, (rows, columns) in enumerate(self._blocks()):
            if not rows or not columns:
                continue
            firsts = _parts(first_cards, rows)
            seconds = _parts(self.left - first_cards, columns)
            for first, second in product(firsts, seconds):
                yield Piece(first, second)

    def seconds(self) -> float:
        """The time on one core, from a corner of the largest piece.

        The corner grows until it can be timed, since huge pays make each composition far slower.
        """
        largest = max(self.pieces(), key=len)
        self(largest.corner(1))  # the first run fills the caches
        for side in SAMPLE_SIDES:
            sample = largest.corner(side)
            start = perf_counter()
            self(sample)
            taken = perf_counter() - start
            if taken > SAMPLE_SECONDS or sample == largest:
                break
        return taken * self.compositions() / len(sample)

    def __call__(self, piece: Piece) -> Worth:
        """The piece's share of the chance of a bet, and of the polynomial's mean where positive."""
        first_counts, second_counts = self.halves
        first = piece.first.held(first_counts)
        second = piece.second.held(second_counts)

        weigh = exact_weights if self.rational else float_weights
        row_weights = weigh(first_counts, first)
        column_weights = weigh(second_counts, second)
        share = row_weights.unit * column_weights.unit / comb(sum(self.counts), self.left)

        tiles = _tiles(self._returns(first, second), row_weights.values, column_weights.values)
        worth = _exact_worth(tiles) if self.rational else _float_worth(tiles)
        return Worth(worth.bets * share, worth.gain * share)

    @cached_property
    def _forms(self) -> Forms:
        return Forms(len(self.counts), self.degree, self.coefficients[None])

    def _returns(self, first: Array, second: Array) -> Factors:
        if self.degree == 0:  # a bet that reads no card returns the same everywhere
            constant = np.full((len(first), 1), int(self.coefficients[0]), object)
            return Factors(constant, np.ones((1, len(second)), object))
        return half_factors(self._forms, first, second)


def _parts(cards: int, rows: int) -> list[Part]:
    return [Part(cards, range(start, min(start + BLOCK, rows))) for start in range(0, rows, BLOCK)]


class _Tile(NamedTuple):
    """Exact returns [row, column], which the reader may overwrite, and the weights of each side."""

    returns: Array
    row_weights: Array
    column_weights: Array

    def weighted(self, entries: Array) -> float:
        total: float = self.row_weights @ (entries @ self.column_weights)
        return total


def _tiles(returns: Factors, row_weights: Array, column_weights: Array) -> Iterator[_Tile]:
    height, width = TILE
    for column in range(0, len(column_weights), width):
        columns = slice(column, column + width)
        second = np.ascontiguousarray(returns.second[:, columns])
        for row in range(0, len(row_weights), height):
            rows = slice(row, row + height)
            yield _Tile(returns.first[rows] @ second, row_weights[rows], column_weights[columns])


def _exact_worth(tiles: Iterator[_Tile]) -> Worth:
    bets = Fraction(0)
    gain = Fraction(0)
    for tile in tiles:
        won = np.maximum(tile.returns, 0)
        if won.dtype == np.float64:
            won = won.astype(np.int64)
        gain += Fraction(tile.weighted(won.astype(object)))
        bets += Fraction(tile.weighted(np.minimum(won, 1).astype(object)))
    return Worth(bets, gain)


def _float_worth(tiles: Iterator[_Tile]) -> Worth:
    bets = []
    gains = []
    large_gain = Fraction(0)
    for tile in tiles:
        won = np.maximum(tile.returns, 0, out=tile.returns)
        if won.dtype == object:  # Python's integers can be past the range of floats
            unit = max(won.max(), 1)
            large_gain += Fraction(tile.weighted((won / unit).astype(np.float64))) * unit
        else:
            gains.append(tile.weighted(won))
        favourable = np.minimum(won, 1, out=won)  # whole numbers, so this marks the bets
        bets.append(tile.weighted(favourable.astype(np.float64, copy=False)))
    return Worth(Fraction(fsum(bets)), Fraction(fsum(gains)) + large_gain)
