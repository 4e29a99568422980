"""Choosing arithmetic that is provably exact.

Every count is a sum of products of non-negative integers, so no step on the way is larger than
the result, unless it is later multiplied by zero. Any type that holds a bound on the result
exactly therefore gives the result exactly, in whatever order the sums are taken. numpy's integers
wrap in silence, and its default types differ between releases, so every count gets a stated type.

Past the 2^53 that a float holds, a float result gives an integer's leading bits, and the same work
modulo some number gives its trailing ones. If the modulus is over twice the float's error, just
one integer agrees with both.
"""

from collections.abc import Callable, Sequence
from math import gcd, isqrt, perm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.game.coup import MOST_CARDS

Array = NDArray[Any]

FLOAT_LIMIT = 2**53
INT64_LIMIT = 2**63


def integer_type(bound: int) -> type:
    """The fastest integer type that holds every number up to the bound."""
    return np.int64 if bound < INT64_LIMIT else object


def exact_type(bound: int) -> type:
    """The same, but float64 where that is exact, since only floats run on BLAS."""
    return np.float64 if bound < FLOAT_LIMIT else integer_type(bound)


def as_type(integers: Array, dtype: type) -> Array:
    """Whole floats go through int64, or they would stay floats in an array of objects."""
    if integers.dtype == np.float64 and dtype is not np.float64:
        integers = integers.astype(np.int64)
    return integers.astype(dtype, copy=False)


def exact_product(first: Array, second: Array) -> Array:
    """Element by element, in Python integers wherever int64 could overflow."""
    bound = int(abs(first).max(initial=1)) * int(abs(second).max(initial=1))
    products: Array = first.astype(integer_type(bound), copy=False) * second
    return products


def weighted_sum(weights: Sequence[int], rows: Sequence[Array]) -> Array:
    """The sum of weight x row, in Python integers wherever int64 could overflow."""
    pairs = list(zip(weights, rows, strict=True))
    dtype: type = object
    if all(row.dtype != object for row in rows):
        bound = sum(abs(weight) * int(abs(row).max(initial=1)) for weight, row in pairs)
        dtype = integer_type(bound)
    total: Array = np.zeros(rows[0].shape, dtype)
    for weight, row in pairs:
        total += row.astype(dtype, copy=False) * weight
    return total


def ways(cards: int, dealt: int, replacement: bool) -> int:
    """The number of ordered ways to deal so many cards from so many."""
    return int(cards**dealt) if replacement else perm(cards, dealt)


def deal_length(cards: int, replacement: bool, length: int = MOST_CARDS) -> int:
    """Counts are of ordered deals of this many cards: `length`, or the whole of a shorter shoe."""
    return length if replacement else min(cards, length)


def all_deals(cards: int, replacement: bool) -> int:
    return ways(cards, deal_length(cards, replacement), replacement)


def all_ways(cards: Array, dealt: int, replacement: bool) -> Array:
    """For each size of shoe, the number of ordered deals of so many cards."""
    if int(cards.max(initial=0)) ** dealt >= INT64_LIMIT:
        # Python's integers are slow, and a batch seldom has many different sizes.
        sizes, indices = np.unique(cards, return_inverse=True)
        totals = [ways(size, dealt, replacement) for size in sizes.tolist()]
        return np.array(totals, object)[indices]
    cards = cards.astype(np.int64, copy=False)
    total = np.ones_like(cards)
    for gone in range(dealt):
        total *= cards if replacement else cards - gone
    return total


def fillings(cards: int, used: int, length: int, replacement: bool = False) -> int:
    """The ways to fill out a deal to this length with cards that nobody looks at.

    >>> fillings(52, used=4, length=6), fillings(5, used=6, length=5)
    (2256, 0)
    """
    if used > length:
        return 0
    left = cards if replacement else cards - used
    return ways(left, length - used, replacement)


FLOAT_RANGE = 2**1000  # work that stays under this cannot overflow a float
WORD = 2**64  # the modulus of uint64 arithmetic
_REDUCED_AT_ONCE = 16_384  # numbers, few enough to stay in cache over four passes

_python_integers: Callable[[Array], Array] = np.frompyfunc(int, 1, 1)


def modulus_needed(size: int, roundings: int) -> int:
    """A modulus that is more than twice the error of a float result.

    `size` is the sum of the terms' sizes, as the floats gave it, and no term went through more
    than `roundings` roundings. The error is barely over size x roundings / 2^53, so this has a
    factor of almost two to spare.
    """
    return 4 * roundings * size // FLOAT_LIMIT + 2


def recover(rough: Array, residues: Array, modulus: int) -> Array:
    """The integers nearest to these whole floats that have these residues.

    >>> recover(np.array([2.0**70]), np.array([2**64 - 5], np.uint64), 2**64) - 2**70
    array([-5], dtype=object)
    """
    largest = int(abs(rough).max(initial=0))
    near: Array
    if largest + 2 * modulus < INT64_LIMIT:
        near = rough.astype(np.int64)
    else:
        near = _python_integers(rough)
    lowest = near - modulus // 2
    recovered: Array = lowest + (residues.astype(near.dtype) - lowest) % modulus
    return recovered


def exactly(work: Callable[[type], Array], roundings: int) -> Array:
    """The exact result of sums and products of non-negative integers, in few machine passes.

    The result must be within the range of floats, as the deals of any shoe are.
    `work(dtype)` does them in float64, uint64 or Python integers, and gives an array. `roundings`
    is at least the number of conversions, sums and products that any one term goes through.

    >>> exactly(lambda dtype: np.array([3**25], dtype) ** 2, roundings=3).tolist() == [3**50]
    True
    """
    rough = work(np.float64)
    largest = int(rough.max(initial=0))
    if largest < FLOAT_LIMIT:
        return rough.astype(np.int64)
    if modulus_needed(largest, roundings) > WORD:
        return work(object)
    return recover(rough, work(np.uint64), WORD)


def coprime_moduli(needed: int, longest_sum: int) -> list[int]:
    """Moduli whose product is at least `needed`.

    They are small enough that floats hold a sum of `longest_sum` products of residues, as `reduce`
    leaves them, with room to reduce it.
    """
    moduli = []
    product = 1
    candidate = isqrt(FLOAT_LIMIT // longest_sum)
    while product < needed:
        if gcd(candidate, product) == 1:
            moduli.append(candidate)
            product *= candidate
        candidate -= 1
    return moduli


def reduce(whole_floats: Array, modulus: int) -> None:
    """Replace whole floats under 2^52 in size with residues of at most modulus / 2 + 1 in size.

    The array must be contiguous. Rounding can only change which multiple of the modulus is taken
    away, so the residue is right. This is many times faster than numpy's remainder.
    """
    flat = whole_floats.reshape(-1)
    for start in range(0, len(flat), _REDUCED_AT_ONCE):
        block = flat[start : start + _REDUCED_AT_ONCE]
        multiple = block * (1 / modulus)
        np.rint(multiple, out=multiple)
        multiple *= modulus
        block -= multiple


def combined(residues: Sequence[Array], moduli: Sequence[int]) -> tuple[Array, int]:
    """Residues modulo the product of coprime moduli, and that product (Chinese remainders)."""
    known = residues[0] % moduli[0]
    product = moduli[0]
    for residue, modulus in zip(residues[1:], moduli[1:], strict=True):
        shortfall = residue - (known % modulus).astype(np.int64)
        steps = shortfall * pow(product, -1, modulus) % modulus
        dtype = integer_type(product * modulus)
        known = known.astype(dtype) + steps.astype(dtype) * product
        product *= modulus
    return known, product
