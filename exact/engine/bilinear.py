"""The fast path: polynomials as matrix products.

Split the kinds of card into two halves. A polynomial of degree 6 is then a sum of seven bilinear
forms, pairing the left half's monomials of degree k with the right half's of degree 6 - k. Each
form's matrix is folded into whichever side has more monomials, in one product on BLAS.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from exact.engine import multisets
from exact.engine.arithmetic import Array, ways_table

CHUNK = 2000  # shoes at a time: enough to hide the cost of a numpy call, and few enough for cache


def _size(kinds: int, degree: int) -> int:
    return multisets.count(kinds, degree)


def chunks(shoes: int) -> tuple[int, Iterator[slice]]:
    """One width, and slices of it that cover the shoes. The last may overlap the one before."""
    width = -(-shoes // -(-shoes // CHUNK))
    starts = (min(start, shoes - width) for start in range(0, shoes, width))
    return width, (slice(start, start + width) for start in starts)


class Half:
    """Buffers, and the steps that fill them, for one half of the kinds in a chunk of shoes.

    `plain[row, shoe]` are the monomials of low degree. `folded[row, output, shoe]` are the others,
    times their matrices; its rows pair with the plain rows of the other half.
    """

    def __init__(self, kinds: int, degree: int, matrices: list[Array], scratch: Array) -> None:
        width, dtype = scratch.shape[1], scratch.dtype
        starts = [0, *accumulate(_size(kinds, k) for k in range(degree + 1))]
        kept = degree + 1 - len(matrices)
        self.plain: Array = np.ones((starts[kept], width), dtype)
        by_degree = [
            (self.plain if k < kept else scratch)[a:b] for k, (a, b) in enumerate(pairwise(starts))
        ]
        self._factors: Array = np.empty((degree, kinds, width), dtype)
        self._gone = np.arange(1, degree).astype(dtype)[:, None, None]

        # A monomial is one of lower degree times the next falling factor of its last kind. In
        # order of code, those that share a last kind and its exponent stand together.
        self._products = []
        for k, (source, out) in enumerate(pairwise(by_degree)):
            done = 0
            for kind in range(kinds):
                start = 0
                for held in range(k + 1) if kind else [k]:
                    rows = _size(kind, k - held) if kind else 1
                    factors = source[start : start + rows], self._factors[held, kind][None]
                    self._products.append((*factors, out[done : done + rows]))
                    start, done = start + rows, done + rows

        ends = list(accumulate(map(len, matrices)))
        self.folded: Array = np.empty((ends[-1], matrices[0].shape[1], width), dtype)
        self._folds = []
        for matrix, source, end in zip(matrices, reversed(by_degree), ends, strict=False):
            flat = matrix.reshape(-1, matrix.shape[2]).astype(dtype)
            out = self.folded[end - len(matrix) : end].reshape(-1, width)
            # BLAS copies both sides of a matrix product, which a few rows do not repay.
            parts = zip(flat, out, strict=True) if len(flat) <= 5 else [(flat, out)]
            self._folds += [(rows, source, into) for rows, into in parts]

    def fill(self, counts: Array, replacement: bool) -> None:
        """Take the counts of a chunk of shoes, one a row."""
        self._factors[0] = counts.T
        np.subtract(self._factors[0], 0 if replacement else self._gone, self._factors[1:])
        # numpy copies broadcast rows that are shorter than its buffer, which costs a third more.
        usual = np.setbufsize(256)
        try:
            for source, factor, out in self._products:
                np.multiply(source, factor, out)
        finally:
            np.setbufsize(usual)
        for matrix, source, out in self._folds:
            np.matmul(matrix, source, out)


class Forms:
    """Polynomials of one degree, given as `coefficients[output, multiset]`."""

    def __init__(self, kinds: int, degree: int, coefficients: Array) -> None:
        self.kinds, self.degree, self.coefficients = kinds, degree, coefficients
        self.split = kinds // 2
        # Each half's matrices, as [row of the other half, output, own row], by the other's degree.
        self._matrices: tuple[list[Array], list[Array]] = [], []
        for k in range(degree + 1):
            places = multisets.joined((self.split, k), (kinds - self.split, degree - k))
            if 2 * k <= degree:
                self._matrices[1].append(coefficients[:, places].transpose(1, 0, 2))
            else:
                self._matrices[0].insert(0, coefficients[:, places].transpose(2, 0, 1))

    def halves(self, width: int, dtype: type | np.dtype[np.generic]) -> tuple[Half, Half]:
        """The two halves, for chunks of this width. They take turns with one scratch buffer."""
        sizes = self.split, self.kinds - self.split
        scratch = np.empty((_size(sizes[1] + 1, self.degree), width), dtype)
        left, right = (
            Half(n, self.degree, m, scratch) for n, m in zip(sizes, self._matrices, strict=True)
        )
        return left, right

    def evaluate(self, counts: Array, replacement: bool, out: Array) -> None:
        """Fill `out[output, shoe]` from `counts[shoe, kind]`, in the arithmetic of `out`."""
        width, slices = chunks(len(counts))
        left, right = self.halves(width, out.dtype)
        for chunk in slices:
            left.fill(counts[chunk, : self.split], replacement)
            right.fill(counts[chunk, self.split :], replacement)
            out[:, chunk] = np.einsum("rs,ros->os", left.plain, right.folded)
            out[:, chunk] += np.einsum("rs,ros->os", right.plain, left.folded)

    @cached_property
    def _gathers(self) -> tuple[Array, Array, Array, Array]:
        """Where one shoe's half monomials find their factors, and its monomials their halves."""
        half, degrees = self.split, range(self.degree + 1)
        powers = np.concatenate([multisets.exponents(half, k) for k in degrees], axis=1)
        places = powers + (self.degree + 1) * np.arange(half)[:, None]
        factors = np.concatenate([places, places + (self.degree + 1) * half], axis=1)
        starts = [0, *accumulate(_size(half, k) for k in degrees)]
        left, right = np.empty((2, self.coefficients.shape[1]), np.intp)
        for k in degrees:
            block = multisets.joined((half, k), (half, self.degree - k))
            left[block] = starts[k] + np.arange(block.shape[0])[:, None]
            right[block] = starts[-1] + starts[self.degree - k] + np.arange(block.shape[1])
        return factors, left, right, self.coefficients.astype(np.float64)

    def evaluate_one(self, counts: Sequence[int], replacement: bool) -> list[int]:
        """One shoe in the fewest numpy calls. For equal halves, and results under 2^53."""
        factors, left, right, coefficients = self._gathers
        halves = ways_table(counts, replacement, np.float64, self.degree).take(factors).prod(axis=0)
        return [int(each) for each in coefficients.dot(halves[left] * halves[right]).tolist()]
