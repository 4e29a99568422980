"""Exact integers from floats, past the 2^53 that a float holds.

A float result gives an integer's leading bits, and the same work modulo some number gives its
trailing ones. If the modulus is over twice the float's error, just one integer agrees with both.
"""

from collections.abc import Callable, Sequence
from math import gcd, isqrt

import numpy as np

from exact.engine.arithmetic import FLOAT_LIMIT, INT64_LIMIT, Array, integer_type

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

    `work(dtype)` does them in float64, uint64 or Python integers, taking its inputs through
    `converted`, and gives an array of one or more dimensions. `roundings` is at least the number
    of conversions, sums and products that any one term goes through.

    >>> exactly(lambda dtype: converted([3**25], dtype) ** 2, roundings=3).tolist() == [3**50]
    True
    """
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            rough = work(np.float64)
        largest = int(rough.max(initial=0))
    except (OverflowError, ValueError):  # an input or a result is past the range of floats
        return work(object)
    if largest < FLOAT_LIMIT:
        return rough.astype(np.int64)
    if modulus_needed(largest, roundings) > WORD:
        return work(object)
    return recover(rough, work(np.uint64), WORD)


def converted(integers: object, dtype: type) -> Array:
    """Integers of any size as an array of this type. For uint64, that is modulo 2^64."""
    if dtype is np.uint64:
        integers = np.asarray(integers, object) % WORD
    return np.array(integers, dtype)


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
