"""Perfect play: visiting every composition of the cards left.

A composition is a left half and a right half. The bet's return is the product of two short
vectors, one from each half, so a block of compositions is one matrix product. The returns are
integers that the arithmetic holds exactly, so the choice to bet is always right.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from math import comb, fsum
from time import perf_counter

import numpy as np

from exact.common.errors import InputError
from exact.engine.arithmetic import Array, exact_type
from exact.engine.bilinear import Forms, chunks

MAX_COMPOSITIONS = 10**13
MAX_HALF = 10_000_000
MAX_RATIONAL = 3_000_000  # compositions that are still summed in integers
BLOCK = 16_384  # half-compositions to a side of one piece
TILE = (192, 512)  # compositions to a side of one product, which stays in cache

# Every term is non-negative. It is rounded in two weights, twice a term in each of two dot
# products, and a few more times at the end.
RELATIVE_ERROR = (2 * sum(TILE) + 16) * 2.0**-53


def _ways_to_hold(counts: tuple[int, ...], most: int) -> list[int]:
    """The number of compositions of each size up to `most`."""
    ways = [1] + [0] * most
    for count in counts:
        below = [0, *accumulate(ways)]
        ways = [below[size + 1] - below[max(0, size - count)] for size in range(most + 1)]
    return ways


@lru_cache(maxsize=4)
def _compositions(counts: tuple[int, ...], size: int) -> Array:
    """Every way to hold `size` cards, with no more of a kind than `counts`. One a row."""
    rows = np.zeros((1, 0), np.int32)
    for kind, count in enumerate(counts):
        wanted = size - rows.sum(axis=1)
        least = np.maximum(0, wanted - min(size, sum(counts[kind + 1 :])))
        choices = np.minimum(min(size, count), wanted) - least + 1
        taken = np.arange(choices.sum()) + np.repeat(least - choices.cumsum() + choices, choices)
        rows = np.column_stack([np.repeat(rows, choices, axis=0), taken.astype(np.int32)])
    return rows


@dataclass(frozen=True)
class Piece:
    """A block of compositions: for each half, its number of cards and a range of its rows."""

    sizes: tuple[int, int]
    rows: tuple[range, range]

    def __len__(self) -> int:
        return len(self.rows[0]) * len(self.rows[1])


@dataclass(frozen=True, eq=False)
class Job:
    """One depth. `bound` is at least the sum of the sizes of the polynomial's terms."""

    coefficients: Array
    degree: int
    counts: tuple[int, ...]
    left: int
    bound: int
    rational: bool = False

    @property
    def halves(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        split = len(self.counts) // 2
        return self.counts[:split], self.counts[split:]

    def _blocks(self) -> list[tuple[int, int]]:
        left, right = (_ways_to_hold(half, self.left) for half in self.halves)
        return list(zip(left, reversed(right), strict=True))

    def compositions(self) -> int:
        blocks = self._blocks() if self.left <= 100_000 else [(MAX_COMPOSITIONS, 2)]
        total = sum(rows * columns for rows, columns in blocks)
        if total > MAX_COMPOSITIONS or max(max(b) for b in blocks if all(b)) > MAX_HALF:
            raise InputError(
                f"{self.left:,} cards left have too many compositions to visit. "
                "Use fewer cards left, or 'exact simulate --perfect'."
            )
        return total

    def pieces(self) -> Iterator[Piece]:
        for size, block in enumerate(self._blocks()):
            cuts = ([range(n)[at : at + BLOCK] for at in range(0, n, BLOCK)] for n in block)
            for rows, columns in product(*cuts):
                yield Piece((size, self.left - size), (rows, columns))

    def seconds(self) -> float:
        """The time on one core, from a corner of the largest piece."""
        piece = max(self.pieces(), key=len)
        sample = Piece(piece.sizes, (piece.rows[0][:4096], piece.rows[1][:4096]))
        self(sample)
        start = perf_counter()
        self(sample)
        return (perf_counter() - start) * self.compositions() / len(sample)

    def _side(self, forms: Forms, side: int, piece: Piece) -> tuple[Array, Array]:
        """The vectors of one half's compositions, and the ways to draw each from the shoe."""
        counts, size, rows = self.halves[side], piece.sizes[side], piece.rows[side]
        held = _compositions(counts, size)[rows.start : rows.stop]
        width, slices = chunks(len(held))
        half = forms.halves(width, exact_type(self.bound))[side]
        parts = (half.plain, half.folded[:, 0])[:: -1 if side else 1]
        vectors = np.empty((len(held), sum(map(len, parts))), half.plain.dtype)
        for chunk in slices:
            half.fill(held[chunk], replacement=False)
            vectors[chunk] = np.concatenate(parts).T
        ways = np.ones(len(held), object)
        for count, taken in zip(counts, held.T, strict=True):
            low, high = int(taken.min()), int(taken.max())
            ways *= np.array([comb(count, k) for k in range(low, high + 1)], object)[taken - low]
        return vectors, ways

    def __call__(self, piece: Piece) -> tuple[Fraction, Fraction]:
        """The piece's share of the chance of a bet, and of the polynomial's mean where positive."""
        forms = Forms(len(self.counts), self.degree, self.coefficients[None])
        (us, u_ways), (vs, v_ways) = (self._side(forms, side, piece) for side in (0, 1))
        share = Fraction(1, comb(sum(self.counts), self.left))
        if not self.rational:
            share *= (u_most := u_ways.max()) * (v_most := v_ways.max())
            u_ways, v_ways = (u_ways / u_most).astype(float), (v_ways / v_most).astype(float)
        bets, gains = [], []
        for i, j in product(range(0, len(us), TILE[0]), range(0, len(vs), TILE[1])):
            rows, columns = slice(i, i + TILE[0]), slice(j, j + TILE[1])
            won = us[rows] @ vs[columns].T
            if self.rational:
                won = (won if won.dtype == object else won.astype(np.int64)).astype(object)
            elif won.dtype != np.float64:
                won = won.astype(np.float64)
            np.maximum(won, 0, out=won)
            gains.append(u_ways[rows] @ (won @ v_ways[columns]))
            np.minimum(won, 1, out=won)  # whole numbers, so this marks the bets
            bets.append(u_ways[rows] @ (won @ v_ways[columns]))
        add = sum if self.rational else fsum
        return Fraction(add(bets)) * share, Fraction(add(gains)) * share
