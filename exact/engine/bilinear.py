"""The fast path: polynomials as matrix products.

Split the kinds of card into two halves. A polynomial of degree d is then a sum of bilinear forms,
which pair the first half's monomials of degree k with the second half's of degree d - k. Each
form's matrix is multiplied into the side of higher degree, for many shoes in one product on BLAS.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from exact.engine import multisets
from exact.engine.arithmetic import Array, exact_type
from exact.engine.halves import Arithmetic, Half, HalfBuffers, paired
from exact.engine.table import Table

CHUNK = 2000  # shoes at a time: enough to hide the cost of a numpy call, and few enough for cache
MOST_BUFFERED = 4_000_000  # numbers; very large polynomials take fewer shoes at a time


class Sums(NamedTuple):
    """Values [output, shoe] as `added - excess`. Each is a sum of non-negative terms."""

    added: Array
    excess: Array


class HalfVectors(NamedTuple):
    """One half's part in a polynomial's value, for many shoes.

    `monomials[row, shoe]` are its own, of every degree up to `kept_degree` in turn.
    `cofactors[row, output, shoe]` go with the other half's monomials. The value is the sum, over
    both halves and all rows, of monomial times cofactor.
    """

    kept_degree: int
    monomials: Array
    cofactors: Array


class Forms(Table):
    """A table of coefficients, with its plan for many shoes.

    The first half is the first `kinds // 2` kinds. Degree 0 has no halves, and so no `sums`.
    """

    def __init__(self, kinds: int, degree: int, coefficients: Array) -> None:
        super().__init__(kinds, degree, coefficients)
        self.split = kinds // 2
        self._halves = self._planned_halves() if degree else ()

    def _planned_halves(self) -> tuple[Half, ...]:
        first_kinds, second_kinds = self.split, self.kinds - self.split
        first_kept = self.degree // 2
        second_kept = (self.degree - 1) // 2

        def block(first_degree: int) -> Array:
            """Coefficients as [output, first half's monomial, second half's monomial]."""
            second_degree = self.degree - first_degree
            places = multisets.joined((first_kinds, first_degree), (second_kinds, second_degree))
            return self.coefficients[:, places]

        for_first = [block(self.degree - k).transpose(2, 0, 1) for k in range(second_kept + 1)]
        for_second = [block(k).transpose(1, 0, 2) for k in range(first_kept + 1)]
        return (
            Half.plan(first_kinds, self.degree, first_kept, for_first),
            Half.plan(second_kinds, self.degree, second_kept, for_second),
        )

    @property
    def longest_sum(self) -> int:
        """At least the number of products in any one sum that `sums` takes."""
        second_kinds = self.kinds - self.split
        in_a_fold = multisets.count(second_kinds, self.degree - 1)
        in_the_pairing = 2 * multisets.count(second_kinds + 1, self.degree // 2)
        return max(in_a_fold, in_the_pairing, self.kinds)

    @property
    def roundings(self) -> int:
        """At least the number of roundings that any one term goes through in `sums`."""
        in_factors = 3 * self.degree  # each is converted, lowered and multiplied in
        in_sums = 3 * self.longest_sum  # a fold, Horner's step and the pairing
        return in_factors + in_sums + 4  # and the coefficient, the excess and the difference

    def _chunks(self, shoes: int) -> tuple[int, Iterator[slice]]:
        """One width, and slices of it that cover the shoes. The last may overlap the one before."""
        rows = sum(half.monomial_rows + half.folded_rows * half.outputs for half in self._halves)
        widest = max(1, min(CHUNK, MOST_BUFFERED // rows))
        width = ceiling(shoes, ceiling(shoes, widest))
        starts = (min(start, shoes - width) for start in range(0, shoes, width))
        return width, (slice(start, start + width) for start in starts)

    def sums(self, counts: Array, replacement: bool, arithmetic: Arithmetic) -> Sums:
        """The values for `counts[shoe, kind]`, of one shoe or more, as the arithmetic has them."""
        width, chunks = self._chunks(len(counts))
        # The halves take turns with one scratch buffer. The second is never the smaller.
        scratch: Array = np.empty((self._halves[1].monomial_rows, width), arithmetic.dtype)
        first, second = (HalfBuffers(half, arithmetic, scratch) for half in self._halves)
        added: Array = np.empty((len(self.coefficients), len(counts)), arithmetic.dtype)
        excess = np.empty_like(added)
        for chunk in chunks:
            first.fill(counts[chunk, : self.split], replacement)
            second.fill(counts[chunk, self.split :], replacement)
            added[:, chunk] = paired(first.monomials, second.cofactors)
            added[:, chunk] += paired(second.monomials, first.cofactors)
            np.add(first.excess, second.excess, excess[:, chunk])
        return Sums(added, excess)

    def half_vectors(self, side: int, counts: Array, largest_value: int) -> HalfVectors:
        """The exact vectors of half 0 or 1, from its `counts[shoe, kind]`, without replacement.

        Coefficients may be negative here. `largest_value` bounds the sum of the sizes of the terms
        of any cofactor, with powers in place of falling factorials, and bounds the monomials too.
        """
        half = self._halves[side]
        arithmetic = Arithmetic(exact_type(2 * largest_value))  # the terms, and the excess
        width, chunks = self._chunks(len(counts))
        scratch: Array = np.empty((half.monomial_rows, width), arithmetic.dtype)
        buffers = HalfBuffers(half, arithmetic, scratch)
        monomials: Array = np.empty((len(buffers.monomials), len(counts)), arithmetic.dtype)
        cofactors: Array = np.empty((*buffers.cofactors.shape[:2], len(counts)), arithmetic.dtype)
        for chunk in chunks:
            buffers.fill(counts[chunk], replacement=False)
            monomials[:, chunk] = buffers.monomials
            cofactors[:, :, chunk] = buffers.cofactors
            cofactors[0, :, chunk] -= buffers.excess
        return HalfVectors(half.kept_degree, monomials, cofactors)


def ceiling(top: int, bottom: int) -> int:
    """The quotient, rounded up."""
    return -(-top // bottom)
