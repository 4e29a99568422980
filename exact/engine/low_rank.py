"""A polynomial's value for every pair of half-shoes, as one short matrix product.

When all the shoes hold the same number of cards in a half, that half's last count follows from the
others. So its monomials are sums of those without the last kind, and the product is shorter: for
ten kinds and degree six, 50 terms in place of 77.
"""

from __future__ import annotations

from math import factorial
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.engine import multisets
from exact.engine.arithmetic import Array, exact_type
from exact.engine.bilinear import Forms


class Factors(NamedTuple):
    """`first[i] @ second[:, j]` is exactly the value for first half i with second half j."""

    first: Array
    second: Array


def factors(forms: Forms, first: Array, second: Array) -> Factors:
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
        np.vstack([_as_type(rows, dtype) for rows in first_rows]).T,
        np.vstack([_as_type(rows, dtype) for rows in second_rows]),
    )


def cofactor_bound(forms: Forms, cards: int) -> int:
    """A bound on the sum of the sizes of a cofactor's terms, in a half of at most so many cards.

    No ordering of a multiset has a share of its coefficient over `weight`. A cofactor sums over
    orderings, in which each seat takes one of the half's cards or one of the other's monomial.
    """
    shares = abs(forms.coefficients[0]) // _orderings(forms.kinds, forms.degree)
    weight = int(shares.max()) + 1
    bound: int = weight * (cards + forms.degree) ** forms.degree
    return bound


@cached
def _orderings(kinds: int, degree: int) -> Array:
    """The number of different orderings of each multiset."""
    factorials = np.array([factorial(k) for k in range(degree + 1)])
    repeats: Array = factorials[multisets.exponents(kinds, degree)].prod(axis=0)
    return factorial(degree) // repeats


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
    product: Array = _as_type(first, dtype) @ _as_type(second, dtype)
    return product


def _as_type(integers: Array, dtype: type) -> Array:
    """Whole floats go through int64, or they would stay floats in an array of objects."""
    if integers.dtype == np.float64 and dtype is object:
        integers = integers.astype(np.int64)
    return integers.astype(dtype, copy=False)
