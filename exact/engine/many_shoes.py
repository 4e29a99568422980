"""Evaluating polynomials for many shoes, exactly, on every core."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from exact.common.runner import runner
from exact.engine import recovery
from exact.engine.arithmetic import FLOAT_LIMIT, INT64_LIMIT, Array, integer_type, ways
from exact.engine.bilinear import CHUNK, Forms, ceiling
from exact.engine.halves import Arithmetic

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
    needed = recovery.modulus_needed(2 * largest, forms.roundings)
    moduli = recovery.coprime_moduli(needed, forms.longest_sum)
    residues = [_residues(forms, counts[rounded], replacement, modulus) for modulus in moduli]
    recovered = recovery.recover(rough[:, rounded], *recovery.combined(residues, moduli))
    values: Array = np.empty(rough.shape, recovered.dtype)
    values[:, rounded] = recovered
    values[:, ~rounded] = rough[:, ~rounded].astype(np.int64)
    return values


def _residues(forms: Forms, counts: Array, replacement: bool, modulus: int) -> Array:
    added, excess = forms.sums(counts, replacement, Arithmetic(np.float64, modulus))
    residues: Array = (added - excess).astype(np.int64) % modulus
    return residues


def all_ways(cards: Array, dealt: int, replacement: bool) -> Array:
    """For each size of shoe, the number of ordered deals of so many cards."""
    if int(cards.max(initial=0)) ** dealt >= INT64_LIMIT:
        # Python's integers are slow, and a batch seldom has many different sizes.
        sizes, places = np.unique(cards, return_inverse=True)
        totals = [ways(size, dealt, replacement) for size in sizes.tolist()]
        return np.array(totals, object)[places]
    cards = cards.astype(np.int64, copy=False)
    total = np.ones_like(cards)
    for gone in range(dealt):
        total *= cards if replacement else cards - gone
    return total


def weighted_sum(weights: Sequence[int], rows: Sequence[Array]) -> Array:
    """The sum of weight x row, in Python integers wherever int64 could overflow."""
    pairs = list(zip(weights, rows, strict=True))
    dtype: type = object
    if all(row.dtype != object for row in rows):
        bound = sum(abs(weight) * int(abs(row).max(initial=1)) for weight, row in pairs)
        dtype = integer_type(bound)
    total: Array = np.zeros(len(rows[0]), dtype)
    for weight, row in pairs:
        total += row.astype(dtype, copy=False) * weight
    return total
