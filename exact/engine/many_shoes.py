"""Evaluating polynomials for many shoes, exactly, on every core."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.runner import runner
from exact.engine import multisets
from exact.engine.arithmetic import (
    FLOAT_LIMIT,
    FLOAT_RANGE,
    Array,
    as_type,
    combined,
    converted,
    coprime_moduli,
    exact_type,
    exactly,
    integer_type,
    modulus_needed,
    recover,
    reduce,
)


class Table:
    """Polynomials of one degree in the counts of `kinds` kinds of card.

    `coefficients[output, multiset]` are int64 or Python integers.
    """

    def __init__(self, kinds: int, degree: int, coefficients: Array) -> None:
        self.kinds = kinds
        self.degree = degree
        self.coefficients = coefficients
        self._largest = int(abs(coefficients).max(initial=0))
        self._floats = coefficients.astype(np.float64) if self.fits_floats(1) else None

    def fits_floats(self, largest_count: int) -> bool:
        """Whether no step can overflow a float, for shoes with at most so many of any kind."""
        terms: int = self.coefficients.shape[1] * (self.degree + 1)
        largest_monomial: int = max(int(largest_count), 1) ** self.degree
        return terms * max(self._largest, 1) * largest_monomial < FLOAT_RANGE

    def evaluate_one(self, counts: Sequence[int], replacement: bool) -> list[int]:
        """The exact values for one shoe of any size, in the fewest numpy calls.

        The coefficients must not be negative.
        """

        def values(dtype: type) -> Array:
            monomials = multisets.monomials(counts, self.degree, replacement, dtype)
            result: Array = self._coefficients_as(dtype).dot(monomials)
            return result

        if self.fits_floats(max(counts)):  # the usual shoe needs no more than this
            rough = values(np.float64).tolist()
            if max(rough, default=0) < FLOAT_LIMIT:
                return [int(value) for value in rough]

        in_factors = 3 * self.degree + self.kinds  # converted, lowered and multiplied in
        roundings = in_factors + 2 + self.coefficients.shape[1]  # the coefficient, and one long sum
        exact: list[int] = exactly(values, roundings).tolist()
        return exact

    def _coefficients_as(self, dtype: type) -> Array:
        if dtype is np.float64 and self._floats is not None:
            return self._floats
        if self.coefficients.dtype == object:
            return converted(self.coefficients, dtype)
        return self.coefficients.astype(dtype)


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
            reduce(numbers, self.modulus)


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


PIECE = 100_000  # the most shoes that a thread takes at a time


def evaluate(forms: Forms, counts: Array, replacement: bool, workers: int = 1) -> Array:
    """Exact values [output, shoe] of polynomials with non-negative coefficients.

    `counts[shoe, kind]` are int64. So are the values, or Python integers if any is near 2^63.
    """
    shoes = len(counts)
    if forms.degree == 0 or shoes == 0:
        constants = forms.coefficients[:, :1]
        return np.repeat(constants, shoes, axis=1)
    job = partial(_exact_values, forms, replacement=replacement)
    if shoes <= 2 * CHUNK:
        return job(counts)
    with runner(workers) as running:
        one_for_each_worker = min(running.workers, shoes // CHUNK)
        pieces = np.array_split(counts, max(one_for_each_worker, ceiling(shoes, PIECE)))
        return np.hstack(list(running.results(job, pieces)))


def _exact_values(forms: Forms, counts: Array, replacement: bool) -> Array:
    """Try floats, and mend the shoes that they cannot hold. docs/engine.md has the proof."""
    if not forms.fits_floats(int(counts.max())):
        added, excess = forms.sums(counts, replacement, Arithmetic(object))
        return np.subtract(added, excess)
    added, excess = forms.sums(counts, replacement, Arithmetic())
    rough: Array = added - excess
    largest = int(added.max(initial=0))
    if largest < FLOAT_LIMIT:
        return rough.astype(np.int64)

    rounded = added.max(axis=0) >= FLOAT_LIMIT
    # The excess is never more than what was added, so twice that bounds the terms' sizes.
    needed = modulus_needed(2 * largest, forms.roundings)
    moduli = coprime_moduli(needed, forms.longest_sum)
    residues = [_residues(forms, counts[rounded], replacement, modulus) for modulus in moduli]
    recovered = recover(rough[:, rounded], *combined(residues, moduli))
    values: Array = np.empty(rough.shape, recovered.dtype)
    values[:, rounded] = recovered
    values[:, ~rounded] = rough[:, ~rounded].astype(np.int64)
    return values


def _residues(forms: Forms, counts: Array, replacement: bool, modulus: int) -> Array:
    added, excess = forms.sums(counts, replacement, Arithmetic(np.float64, modulus))
    residues: Array = (added - excess).astype(np.int64) % modulus
    return residues


class Factors(NamedTuple):
    """`first[i] @ second[:, j]` is exactly the value for first half i with second half j."""

    first: Array
    second: Array


def half_factors(forms: Forms, first: Array, second: Array) -> Factors:
    """One polynomial, without replacement, from each half's counts [shoe, kind].

    All the rows of a half hold the same number of cards. The coefficients may be negative.
    """
    first_cards = int(first[0].sum())
    second_cards = int(second[0].sum())
    largest = cofactor_bound(forms, first_cards + second_cards)
    of_first = forms.half_vectors(0, first, largest)
    of_second = forms.half_vectors(1, second, largest)

    first_basis = _basis(first.shape[1], of_first.kept_degree, first_cards)
    second_basis = _basis(second.shape[1], of_second.kept_degree, second_cards)
    first_rows = [
        of_first.monomials[first_basis.rows],
        _exact_product(second_basis.expansion.T, of_first.cofactors[:, 0]),
    ]
    second_rows = [
        _exact_product(first_basis.expansion.T, of_second.cofactors[:, 0]),
        of_second.monomials[second_basis.rows],
    ]
    bound = sum(map(_product_bound, (rows.T for rows in first_rows), second_rows))
    dtype = exact_type(bound)
    return Factors(
        np.vstack([as_type(rows, dtype) for rows in first_rows]).T,
        np.vstack([as_type(rows, dtype) for rows in second_rows]),
    )


def cofactor_bound(forms: Forms, cards: int) -> int:
    """A bound on the sum of the sizes of a cofactor's terms, in a half of at most so many cards.

    No ordering of a multiset has a share of its coefficient over `weight`. A cofactor sums over
    orderings, in which each seat takes one of the half's cards or one of the other's monomial.
    """
    shares = abs(forms.coefficients[0]) // multisets.orderings(forms.kinds, forms.degree)
    weight = int(shares.max()) + 1
    bound: int = weight * (cards + forms.degree) ** forms.degree
    return bound


class _Basis(NamedTuple):
    """All of a half's monomials are `expansion @ monomials[rows]`."""

    rows: Array
    expansion: Array


@cached
def _basis(kinds: int, degree: int, cards: int) -> _Basis:
    """The monomials up to this degree that lack the last kind, in a half of so many cards.

    Dealing one more card of any kind multiplies a monomial by the cards still there. So a monomial
    with one more of the last kind is that product, less those with one more of each other kind.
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
    return _Basis(np.array(rows), expansion.astype(exact_type(abs(expansion).max())))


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


def _exact_product(first: Array, second: Array) -> Array:
    dtype = exact_type(_product_bound(first, second))
    product: Array = as_type(first, dtype) @ as_type(second, dtype)
    return product
