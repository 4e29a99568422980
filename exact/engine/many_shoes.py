"""The fast path: a polynomial's exact values for many shoes, as matrix products.

Split the kinds of card into two halves. A polynomial then pairs each monomial of one half with a
polynomial in the other half, its cofactor. Each half works out its own monomials of low degree, and
the cofactors of the other half's, for a thousand shoes in one product on BLAS. docs/engine.md has
the proof that this is exact. It assumes that BLAS multiplies in the ordinary way, in float64.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.workers import runner
from exact.engine import multisets
from exact.engine.arithmetic import (
    FLOAT_LIMIT,
    FLOAT_RANGE,
    Array,
    as_type,
    combined,
    coprime_moduli,
    exact_type,
    integer_type,
    modulus_needed,
    recover,
    reduce,
)

# Shoes at a time: enough to hide the cost of a numpy call, and few enough to stay near the cache.
# Threads take twice as many, since they wait for each other between calls.
CHUNK = 1000
PIECE = 100_000  # the most shoes that a thread takes at a time
MOST_BUFFERED = 4_000_000  # numbers; very large polynomials take fewer shoes at a time
BLAS_ROWS = 8  # BLAS takes rows in groups, and is slower on a part of a group than on a whole one


class Arithmetic(NamedTuple):
    """The type of the numbers. With a modulus, they are residues held in floats."""

    dtype: type = np.float64
    modulus: int | None = None

    def convert(self, integers: Array) -> Array:
        """A contiguous copy of some integers, in this arithmetic."""
        lowered = integers % self.modulus if self.modulus else integers
        numbers: Array = lowered.astype(self.dtype, order="C")
        self.reduce(numbers)
        return numbers

    def reduce(self, numbers: Array) -> None:
        if self.modulus:
            reduce(numbers, self.modulus)


def _horner_rows(kinds: int, degree: int, top: Array) -> Array:
    """The terms `top[output, monomial]` of full degree, from the monomials of one degree less.

    A monomial is a lower one times (n - held), where n is the count of its last kind, of which the
    lower one holds `held`. So there is a row for each kind, to be multiplied by its count, and a
    last row for the excess that leaving out `held` causes.
    """
    held = multisets.exponents(kinds, degree - 1)
    held_later = held.sum(axis=0) - held.cumsum(axis=0)
    grown = multisets.grown(kinds, degree - 1).T
    top = top.astype(integer_type(degree * int(abs(top).max(initial=0))))
    by_kind = np.where(held_later == 0, top[:, grown], 0).transpose(1, 0, 2)
    excess = (by_kind * held[:, None, :]).sum(axis=0)
    return np.concatenate([by_kind, excess[None]])


class _Half:
    """What one half has to work out. It keeps its monomials up to `kept_degree`.

    `blocks[k][other's monomial of degree k, output, own monomial]` are the coefficients. Each of
    the `folds` is a degree, and a `matrix[row, output, monomial]` for its first so many monomials.
    """

    def __init__(self, kinds: int, degree: int, kept_degree: int, blocks: Sequence[Array]) -> None:
        self.kinds, self.degree, self.kept_degree = kinds, degree, kept_degree
        horner = _horner_rows(kinds, degree, blocks[0][0])
        # The early kinds' rows are zero past the first few monomials, so they go apart. The other
        # rows join the next block, which reads the same monomials.
        early = max(kinds - 2, 0)
        self.folds = [
            (degree - 1, horner[:early, :, : multisets.count(early, degree - 1)]),
            (degree - 1, np.concatenate([horner[early:], *blocks[1:2]])),
            *((degree - k, blocks[k]) for k in range(2, len(blocks))),
        ]
        self.outputs = horner.shape[1]
        self.monomial_rows = multisets.count(kinds + 1, degree - 1)
        self.folded_rows = sum(len(matrix) for _, matrix in self.folds)


class _Buffers:
    """A half's numbers for one chunk of shoes at a time, in arrays that `fill` overwrites.

    `monomials[row, shoe]` are its own of low degree, and `cofactors[row, output, shoe]` go with the
    other half's. The first cofactor, that of the monomial 1, is too large by `excess[output, shoe]`
    unless cards are replaced. `scratch[row, shoe]` is room for all of the half's monomials.
    """

    def __init__(self, half: _Half, arithmetic: Arithmetic, scratch: Array) -> None:
        self._half, self._arithmetic = half, arithmetic
        width, dtype = scratch.shape[1], arithmetic.dtype

        # factors[held, kind, shoe] is the ways to deal one more card of a kind, after `held`.
        self._factors: Array = np.empty((max(half.degree - 1, 1), half.kinds, width), dtype)
        self._held: Array = np.arange(len(self._factors)).astype(dtype)[:, None, None]

        ends = list(accumulate(multisets.count(half.kinds, k) for k in range(half.degree)))
        self.monomials: Array = np.ones((ends[half.kept_degree], width), dtype)
        self._by_degree = [
            (self.monomials if degree <= half.kept_degree else scratch)[start:end]
            for degree, (start, end) in enumerate(pairwise([0, *ends]))
        ]
        self._products = [list(self._products_from(k)) for k in range(half.degree - 1)]

        rows = half.folded_rows * half.outputs
        room: Array = np.empty((rows + BLAS_ROWS, width), dtype)
        self._folded = room[:rows].reshape(half.folded_rows, half.outputs, width)
        self._folds = list(self._folds_into(room))
        self.cofactors = self._folded[half.kinds :]
        self.excess: Array = np.zeros((half.outputs, width), dtype)

    def _products_from(self, degree: int) -> Iterator[tuple[Array, Array, Array]]:
        """The inputs and output of each product that makes the monomials of the next degree.

        A monomial is a lower one times the next factor of its last kind. Those that share a last
        kind, and hold as many of it, stand together.
        """
        lower, higher = self._by_degree[degree : degree + 2]
        written = 0
        for kind in range(self._half.kinds):
            read = 0
            for held in range(degree + 1):
                if rows := multisets.count(kind, degree - held):
                    factor = self._factors[held, kind : kind + 1]
                    yield lower[read : read + rows], factor, higher[written : written + rows]
                read += rows
                written += rows

    def _folds_into(self, room: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Likewise the matrix products that fill `room[folded row and output, shoe]`, in order.

        Each matrix gets rows of zeros to round it up. What they write, the next product overwrites.
        """
        start = 0
        for degree, matrix in self._half.folds:
            rows = len(matrix) * self._half.outputs
            flat = self._arithmetic.convert(matrix).reshape(rows, matrix.shape[2])
            if flat.dtype == np.float64 and rows > BLAS_ROWS:
                flat = np.vstack([flat, np.zeros((-rows % BLAS_ROWS, flat.shape[1]))])
            yield flat, self._by_degree[degree][: flat.shape[1]], room[start : start + len(flat)]
            start += rows

    def fill(self, counts: Array, replacement: bool) -> None:
        """Work everything out from `counts[shoe, kind]`, of this half's kinds alone."""
        converted = self._arithmetic.convert(counts.T)
        np.subtract(converted, 0 if replacement else self._held, self._factors)
        self._fill_monomials()
        self._fill_folds()
        # Horner's step: set the excess aside, and put the first cofactor in its row.
        self.excess[:] = 0 if replacement else self.cofactors[0]
        self.cofactors[0] = _paired(converted, self._folded[: self._half.kinds])
        self._arithmetic.reduce(self.cofactors[0])

    def _fill_monomials(self) -> None:
        # numpy copies broadcast rows that are shorter than its buffer, which costs a third more.
        usual = np.setbufsize(256)
        try:
            for products, made in zip(self._products, self._by_degree[1:], strict=True):
                for lower, factor, higher in products:
                    np.multiply(lower, factor, higher)
                self._arithmetic.reduce(made)
        finally:
            np.setbufsize(usual)

    def _fill_folds(self) -> None:
        for matrix, monomials, out in self._folds:
            np.matmul(matrix, monomials, out)
        self._arithmetic.reduce(self._folded)


# The sum over rows of `monomials[row, shoe]` times `cofactors[row, output, shoe]`.
_paired: Callable[[Array, Array], Array] = partial(np.einsum, "rs,ros->os")


class Forms:
    """Polynomials of one degree, `coefficients[output, multiset]`, with their plan for many shoes.

    The first half is the first `kinds // 2` kinds. Degree 0 has no halves, and so no `sums`.
    """

    def __init__(self, kinds: int, degree: int, coefficients: Array) -> None:
        self.kinds, self.degree, self.coefficients = kinds, degree, coefficients
        self.split = kinds // 2
        self._largest = int(abs(coefficients).max(initial=1))
        self.halves = self._planned_halves() if degree else ()

    def _planned_halves(self) -> tuple[_Half, ...]:
        first_kinds, second_kinds = self.split, self.kinds - self.split
        first_kept, second_kept = self.degree // 2, (self.degree - 1) // 2

        def block(first_degree: int) -> Array:
            """Coefficients as [output, first half's monomial, second half's monomial]."""
            second_degree = self.degree - first_degree
            indices = multisets.joined((first_kinds, first_degree), (second_kinds, second_degree))
            return self.coefficients[:, indices]

        for_first = [block(self.degree - k).transpose(2, 0, 1) for k in range(second_kept + 1)]
        for_second = [block(k).transpose(1, 0, 2) for k in range(first_kept + 1)]
        return (
            _Half(first_kinds, self.degree, first_kept, for_first),
            _Half(second_kinds, self.degree, second_kept, for_second),
        )

    def fits_floats(self, largest_count: int) -> bool:
        """Whether no step can overflow a float, for shoes with at most so many of any kind."""
        terms: int = self.coefficients.shape[1] * (self.degree + 1)
        largest_monomial: int = max(largest_count, 1) ** self.degree
        return terms * self._largest * largest_monomial < FLOAT_RANGE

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

    def _chunks(self, shoes: int, most: int, dtype: type) -> tuple[Array, list[slice]]:
        """A scratch buffer, and slices of its width that cover the shoes. The last may overlap."""
        rows = sum(half.monomial_rows + half.folded_rows * half.outputs for half in self.halves)
        width = _ceiling(shoes, _ceiling(shoes, max(1, min(most, MOST_BUFFERED // rows))))
        starts = (min(start, shoes - width) for start in range(0, shoes, width))
        # The halves take turns with it. The second is never the smaller.
        scratch: Array = np.empty((self.halves[1].monomial_rows, width), dtype)
        return scratch, [slice(start, start + width) for start in starts]

    def sums(
        self, counts: Array, replacement: bool, arithmetic: Arithmetic, at_once: int = CHUNK
    ) -> tuple[Array, Array]:
        """Values [output, shoe] as `added - excess`. Each is a sum of non-negative terms."""
        scratch, chunks = self._chunks(len(counts), at_once, arithmetic.dtype)
        first, second = (_Buffers(half, arithmetic, scratch) for half in self.halves)
        added: Array = np.empty((len(self.coefficients), len(counts)), arithmetic.dtype)
        excess = np.empty_like(added)
        for chunk in chunks:
            first.fill(counts[chunk, : self.split], replacement)
            second.fill(counts[chunk, self.split :], replacement)
            added[:, chunk] = _paired(first.monomials, second.cofactors)
            added[:, chunk] += _paired(second.monomials, first.cofactors)
            np.add(first.excess, second.excess, excess[:, chunk])
        return added, excess

    def half_vectors(self, side: int, counts: Array, largest_value: int) -> tuple[Array, Array]:
        """Half 0 or 1's exact monomials and cofactors [row, shoe], for the first output.

        `counts[shoe, kind]` are that half's, without replacement, and coefficients may be negative.
        `largest_value` bounds the sum of the sizes of the terms of any cofactor, with powers in
        place of falling factorials, and bounds the monomials too.
        """
        arithmetic = Arithmetic(exact_type(2 * largest_value))  # the terms, and the excess
        scratch, chunks = self._chunks(len(counts), CHUNK, arithmetic.dtype)
        buffers = _Buffers(self.halves[side], arithmetic, scratch)
        monomials: Array = np.empty((len(buffers.monomials), len(counts)), arithmetic.dtype)
        cofactors: Array = np.empty((len(buffers.cofactors), len(counts)), arithmetic.dtype)
        for chunk in chunks:
            buffers.fill(counts[chunk], replacement=False)
            monomials[:, chunk] = buffers.monomials
            cofactors[:, chunk] = buffers.cofactors[:, 0]
            cofactors[0, chunk] -= buffers.excess[0]
        return monomials, cofactors


def _ceiling(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def evaluate(forms: Forms, counts: Array, replacement: bool, workers: int = 1) -> Array:
    """Exact values [output, shoe] of polynomials with non-negative coefficients.

    `counts[shoe, kind]` are int64. So are the values, or Python integers if any is near 2^63.
    """
    shoes = len(counts)
    if forms.degree == 0 or shoes == 0:
        return np.repeat(forms.coefficients[:, :1], shoes, axis=1)
    if shoes <= 4 * CHUNK:
        return _exact_values(forms, replacement, CHUNK, counts)
    with runner(workers) as running:
        at_once = CHUNK * min(running.workers, 2)
        one_for_each_worker = min(running.workers, shoes // at_once)
        pieces = np.array_split(counts, max(one_for_each_worker, _ceiling(shoes, PIECE)))
        job = partial(_exact_values, forms, replacement, at_once)
        return np.hstack(list(running.results(job, pieces)))


def _exact_values(forms: Forms, replacement: bool, at_once: int, counts: Array) -> Array:
    """Try floats, and mend the shoes that they cannot hold."""
    if not forms.fits_floats(int(counts.max())):
        return np.asarray(np.subtract(*forms.sums(counts, replacement, Arithmetic(object))))
    added, excess = forms.sums(counts, replacement, Arithmetic(), at_once)
    rough: Array = added - excess
    largest = int(added.max(initial=0))
    if largest < FLOAT_LIMIT:
        return rough.astype(np.int64)

    rounded = added.max(axis=0) >= FLOAT_LIMIT
    # The excess is never more than what was added, so twice that bounds the terms' sizes.
    moduli = coprime_moduli(modulus_needed(2 * largest, forms.roundings), forms.longest_sum)
    residues = []
    for modulus in moduli:
        sums = forms.sums(counts[rounded], replacement, Arithmetic(np.float64, modulus), at_once)
        residues.append(np.subtract(*sums).astype(np.int64) % modulus)
    recovered = recover(rough[:, rounded], *combined(residues, moduli))
    values: Array = np.empty(rough.shape, recovered.dtype)
    values[:, rounded] = recovered
    values[:, ~rounded] = rough[:, ~rounded].astype(np.int64)
    return values


class Factors(NamedTuple):
    """`first[i] @ second[:, j]` is exactly the value for first half i with second half j."""

    first: Array
    second: Array


def half_factors(forms: Forms, first: Array, second: Array) -> Factors:
    """One polynomial's value for every pair of half-shoes, `[shoe, kind]`, without replacement.

    All the rows of a half hold the same number of cards, so its last count follows from the others.
    Its monomials are then sums of those without the last kind, and the product is shorter: for ten
    kinds and degree six, 50 terms in place of 77. The coefficients may be negative.
    """
    cards = int(first[0].sum()), int(second[0].sum())
    largest = cofactor_bound(forms, sum(cards))
    halves = zip(forms.halves, cards, strict=True)
    bases = [_basis(half.kinds, half.kept_degree, held) for half, held in halves]
    sides = []
    for side, counts in enumerate((first, second)):
        monomials, cofactors = forms.half_vectors(side, counts, largest)
        (kept, _), (_, expansion) = bases[side], bases[1 - side]
        dtype = exact_type(_product_bound(expansion.T, cofactors))
        shortened = as_type(expansion.T, dtype) @ as_type(cofactors, dtype)
        sides.append([monomials[kept], shortened])
    sides[1].reverse()  # each half's monomials meet the other's cofactors
    dtype = exact_type(sum(map(_product_bound, (rows.T for rows in sides[0]), sides[1])))
    of_first, of_second = (np.vstack([as_type(rows, dtype) for rows in side]) for side in sides)
    return Factors(of_first.T, of_second)


def cofactor_bound(forms: Forms, cards: int) -> int:
    """A bound on the sum of the sizes of a cofactor's terms, in a half of at most so many cards.

    No ordering of a multiset has a share of its coefficient over `weight`. A cofactor sums over
    orderings, in which each seat takes one of the half's cards or one of the other's monomial.
    """
    shares = abs(forms.coefficients[0]) // multisets.orderings(forms.kinds, forms.degree)
    weight = int(shares.max()) + 1
    bound: int = weight * (cards + forms.degree) ** forms.degree
    return bound


@cached
def _basis(kinds: int, degree: int, cards: int) -> tuple[Array, Array]:
    """The rows of the monomials that lack the last kind, and the matrix that gives all from those.

    In a half of so many cards, dealing one more of any kind multiplies a monomial by those left. So
    one with one more of the last kind is that product, less those with one more of each other kind.
    """
    by_degree = (multisets.exponents(kinds, k).T.tolist() for k in range(degree + 1))
    monomials = [tuple(held) for of_degree in by_degree for held in of_degree]
    rows = [row for row, held in enumerate(monomials) if not any(held[-1:])]
    identity = np.eye(len(rows), dtype=object)
    expansions = {monomials[row]: unit for row, unit in zip(rows, identity, strict=True)}
    for held in monomials:  # within a degree, those with fewer of the last kind come first
        if held in expansions:
            continue
        lower = _changed(held, kinds - 1, -1)
        with_other_kinds = sum(expansions[_changed(lower, kind, 1)] for kind in range(kinds - 1))
        expansions[held] = (cards - sum(lower)) * expansions[lower] - with_other_kinds
    expansion = np.array([expansions[held] for held in monomials])
    return np.array(rows), expansion.astype(exact_type(abs(expansion).max()))


def _changed(held: tuple[int, ...], kind: int, change: int) -> tuple[int, ...]:
    return (*held[:kind], held[kind] + change, *held[kind + 1 :])


def _largest_sizes(rows: Array) -> list[int]:
    """For each row, a bound of at least 1 on the sizes of its entries."""
    highest = rows.max(axis=1).tolist()
    lowest = rows.min(axis=1).tolist()
    return [int(max(high, -low, 1)) for high, low in zip(highest, lowest, strict=True)]


def _product_bound(first: Array, second: Array) -> int:
    """A bound on the entries of both matrices, and on every partial sum in their product."""
    sizes = zip(_largest_sizes(first.T), _largest_sizes(second), strict=True)
    return sum(in_first * in_second for in_first, in_second in sizes)
