"""One half of the kinds of card: its monomials, and their products with a polynomial's matrices.

A polynomial pairs each monomial of one half with a polynomial in the other half, its cofactor.
Each half works out its own monomials of low degree, and the cofactors of the other half's.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from exact.engine import multisets, recovery
from exact.engine.arithmetic import Array, integer_type

BLAS_ROWS = 8  # BLAS takes rows in groups, and is slower on a part of a group than on a whole one


@dataclass(frozen=True)
class Arithmetic:
    """The type of the numbers. With a modulus, they are residues held in floats."""

    dtype: type = np.float64
    modulus: int | None = None

    def lowered(self, integers: Array) -> Array:
        """The integers, or their remainders if there is a modulus."""
        if self.modulus is None:
            return integers
        return integers % self.modulus

    def convert(self, integers: Array) -> Array:
        """A contiguous copy of some integers, in this arithmetic."""
        numbers: Array = self.lowered(integers).astype(self.dtype, order="C")
        self.reduce(numbers)
        return numbers

    def reduce(self, numbers: Array) -> None:
        if self.modulus is not None:
            recovery.reduce(numbers, self.modulus)


class Fold(NamedTuple):
    """`matrix[row, output, monomial]` takes the first so many monomials of a degree to sums."""

    degree: int
    matrix: Array


class Step(NamedTuple):
    """The two inputs and the output of one numpy call."""

    first: Array
    second: Array
    out: Array


def _horner_rows(kinds: int, degree: int, top: Array) -> Array:
    """The terms `top[output, monomial]` of full degree, from the monomials of one degree less.

    A monomial is a lower one times (n - held), where n is the count of its last kind, of which the
    lower one holds `held`. So there is a row for each kind, to be multiplied by its count, and a
    last row for the excess that leaving out `held` causes.
    """
    held = multisets.exponents(kinds, degree - 1)
    held_later = held.sum(axis=0) - held.cumsum(axis=0)
    grown = multisets.grown(kinds, degree - 1).T
    largest = int(abs(top).max(initial=0))
    top = top.astype(integer_type(degree * largest))
    by_kind = np.where(held_later == 0, top[:, grown], 0).transpose(1, 0, 2)
    excess = (by_kind * held[:, None, :]).sum(axis=0)
    return np.concatenate([by_kind, excess[None]])


@dataclass(frozen=True, eq=False)
class Half:
    """What one half has to work out. It keeps its monomials up to `kept_degree`."""

    kinds: int
    kept_degree: int
    folds: tuple[Fold, ...]

    @classmethod
    def plan(cls, kinds: int, degree: int, kept_degree: int, blocks: Sequence[Array]) -> Half:
        """`blocks[k][other's monomial of degree k, output, own monomial]` are the coefficients."""
        horner = _horner_rows(kinds, degree, blocks[0][0])
        # The early kinds' rows are zero past the first few monomials, so they go apart. The other
        # rows join the next block, which reads the same monomials.
        early_kinds = max(kinds - 2, 0)
        early_monomials = multisets.count(early_kinds, degree - 1)
        folds = [
            Fold(degree - 1, horner[:early_kinds, :, :early_monomials]),
            Fold(degree - 1, np.concatenate([horner[early_kinds:], *blocks[1:2]])),
        ]
        for other_degree, block in enumerate(blocks[2:], start=2):
            folds.append(Fold(degree - other_degree, block))
        return cls(kinds, kept_degree, tuple(folds))

    @property
    def top_degree(self) -> int:
        """The highest degree of the monomials that are built."""
        return self.folds[0].degree

    @property
    def monomial_rows(self) -> int:
        return multisets.count(self.kinds + 1, self.top_degree)

    @property
    def folded_rows(self) -> int:
        return sum(len(fold.matrix) for fold in self.folds)

    @property
    def outputs(self) -> int:
        return int(self.folds[0].matrix.shape[1])


@contextmanager
def _small_numpy_buffer() -> Iterator[None]:
    """numpy copies broadcast rows that are shorter than its buffer, which costs a third more."""
    usual = np.setbufsize(256)
    try:
        yield
    finally:
        np.setbufsize(usual)


class HalfBuffers:
    """A half's numbers for one chunk of shoes at a time, in arrays that `fill` overwrites.

    `monomials[row, shoe]` are its own of low degree, and `cofactors[row, output, shoe]` go with the
    other half's. The first cofactor, that of the monomial 1, is too large by `excess[output, shoe]`
    unless cards are replaced. `scratch[row, shoe]` is room for all of the half's monomials.
    """

    def __init__(self, half: Half, arithmetic: Arithmetic, scratch: Array) -> None:
        self._half = half
        self._arithmetic = arithmetic
        width = scratch.shape[1]
        dtype = arithmetic.dtype

        # factors[held, kind, shoe] is the ways to deal one more card of a kind, after `held`.
        self._factors: Array = np.empty((max(half.top_degree, 1), half.kinds, width), dtype)
        self._held: Array = np.arange(1, len(self._factors)).astype(dtype)[:, None, None]

        kept_rows = multisets.count(half.kinds + 1, half.kept_degree)
        self.monomials: Array = np.ones((kept_rows, width), dtype)
        self._by_degree = self._monomials_by_degree(scratch)
        self._products = [list(self._product_steps(k)) for k in range(half.top_degree)]

        rows = half.folded_rows * half.outputs
        room: Array = np.empty((rows + BLAS_ROWS, width), dtype)
        self._folded = room[:rows].reshape(half.folded_rows, half.outputs, width)
        self._folds = list(self._fold_steps(room))
        self.cofactors = self._folded[half.kinds :]
        self.excess: Array = np.zeros((half.outputs, width), dtype)

    def _monomials_by_degree(self, scratch: Array) -> list[Array]:
        half = self._half
        sizes = [multisets.count(half.kinds, k) for k in range(half.top_degree + 1)]
        by_degree = []
        for degree, (start, end) in enumerate(pairwise([0, *accumulate(sizes)])):
            home = self.monomials if degree <= half.kept_degree else scratch
            by_degree.append(home[start:end])
        return by_degree

    def _product_steps(self, degree: int) -> Iterator[Step]:
        """The multiplications that take the monomials of this degree to those of the next.

        A monomial is a lower one times the next factor of its last kind. Those that share a last
        kind, and hold as many of it, stand together.
        """
        lower, higher = self._by_degree[degree : degree + 2]
        written = 0
        for kind in range(self._half.kinds):
            read = 0
            for held in range(degree + 1):
                rows = multisets.count(kind, degree - held)
                if rows:
                    factor = self._factors[held, kind : kind + 1]
                    yield Step(lower[read : read + rows], factor, higher[written : written + rows])
                read += rows
                written += rows

    def _fold_steps(self, room: Array) -> Iterator[Step]:
        """The matrix products that fill `room[folded row and output, shoe]`, in order.

        Each matrix gets rows of zeros to round it up. What they write, the next product overwrites.
        """
        start = 0
        for degree, matrix in self._half.folds:
            rows = len(matrix) * self._half.outputs
            flat = self._arithmetic.convert(matrix).reshape(rows, matrix.shape[2])
            if flat.dtype == np.float64 and rows > BLAS_ROWS:
                flat = np.vstack([flat, np.zeros((-rows % BLAS_ROWS, flat.shape[1]))])
            monomials = self._by_degree[degree][: flat.shape[1]]
            yield Step(flat, monomials, room[start : start + len(flat)])
            start += rows

    def fill(self, counts: Array, replacement: bool) -> None:
        """Work everything out from `counts[shoe, kind]`, of this half's kinds alone."""
        self._fill_monomials(counts, replacement)
        self._fill_folds()
        self._finish_horner(replacement)

    def _fill_monomials(self, counts: Array, replacement: bool) -> None:
        self._factors[0] = self._arithmetic.lowered(counts).T
        self._arithmetic.reduce(self._factors[0])
        if replacement:
            self._factors[1:] = self._factors[0]
        else:
            np.subtract(self._factors[0], self._held, self._factors[1:])
        with _small_numpy_buffer():
            for steps, made in zip(self._products, self._by_degree[1:], strict=True):
                for lower, factor, higher in steps:
                    np.multiply(lower, factor, higher)
                self._arithmetic.reduce(made)

    def _fill_folds(self) -> None:
        for matrix, monomials, out in self._folds:
            np.matmul(matrix, monomials, out)
        self._arithmetic.reduce(self._folded)

    def _finish_horner(self, replacement: bool) -> None:
        """Set the excess aside, and put the first cofactor in its row."""
        by_kind = self._folded[: self._half.kinds]
        self.excess[:] = 0 if replacement else self.cofactors[0]
        self.cofactors[0] = paired(self._factors[0], by_kind)
        self._arithmetic.reduce(self.cofactors[0])


def paired(monomials: Array, cofactors: Array) -> Array:
    """The sum over rows of `monomials[row, shoe]` times `cofactors[row, output, shoe]`."""
    sums: Array = np.einsum("rs,ros->os", monomials, cofactors)
    return sums
