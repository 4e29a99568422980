"""Evaluating polynomials for many shoes, exactly, on every core."""

from collections.abc import Sequence

import numpy as np

from exact.engine.arithmetic import FLOAT_LIMIT, INT64_LIMIT, Array, integer_type
from exact.engine.bilinear import CHUNK, Forms
from exact.work.runner import runner

PIECE = 50_000  # the most shoes that a thread takes at a time


def _in_floats(forms: Forms, counts: Array, replacement: bool, workers: int) -> Array:
    out = np.empty((len(forms.coefficients), len(counts)))

    def fill(piece: slice) -> None:
        forms.evaluate(counts[piece], replacement, out[:, piece])

    if len(counts) <= 2 * CHUNK:
        workers = 1
    with runner(workers) as running:
        size = max(CHUNK, min(PIECE, -(-len(counts) // running.workers)))
        running.run(fill, (slice(at, at + size) for at in range(0, len(counts), size)))
    return out


def evaluate(forms: Forms, counts: Array, replacement: bool, workers: int = 1) -> Array:
    """Exact values [output, shoe] of polynomials with non-negative coefficients.

    Rounding never takes a sum or product of non-negative integers from 2^53 or more to less, so a
    float result under 2^53 proves that every step that fed it was exact. A larger one is right
    to within 1 part in 10^12 (under 20,000 roundings of 2^-53 each), which picks the integers
    in which to do that shoe again.
    """
    rough = _in_floats(forms, counts, replacement, workers)
    if rough.max(initial=0) < FLOAT_LIMIT:
        return rough.astype(np.int64)
    largest = rough.max(axis=0)
    in_floats, in_int64 = largest < FLOAT_LIMIT, largest < INT64_LIMIT * (1 - 1e-9)
    if forms.coefficients.dtype == object:
        in_int64 = in_floats
    exact: Array = np.where(in_floats, rough, 0).astype(np.int64)
    exact = exact if in_int64.all() else exact.astype(object)
    for redo, dtype in ((in_int64 & ~in_floats, np.int64), (~in_int64, object)):
        if redo.any():
            out: Array = np.empty((len(exact), int(redo.sum())), dtype)
            forms.evaluate(counts[redo], replacement, out)
            exact[:, redo] = out
    return exact


def all_ways(cards: Array, dealt: int, replacement: bool) -> Array:
    """For each size of shoe, the number of ordered deals of so many cards."""
    cards = cards.astype(integer_type(int(cards.max(initial=0)) ** dealt))
    total = np.ones_like(cards)
    for gone in range(dealt):
        total *= cards if replacement else cards - gone
    return total


def weighted_sum(weights: Sequence[int], rows: Sequence[Array]) -> Array:
    """The sum of weight x row, in Python integers wherever int64 could overflow."""
    pairs = list(zip(weights, rows, strict=True))
    bound = sum(abs(weight) * int(abs(row).max(initial=1)) for weight, row in pairs)
    dtype = object if any(row.dtype == object for row in rows) else integer_type(bound)
    total: Array = np.zeros(len(rows[0]), dtype)
    for weight, row in pairs:
        total += row.astype(dtype, copy=False) * weight
    return total
