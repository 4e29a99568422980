"""The sum of many coups by a Fourier transform, with a bound on its error."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal, localcontext

import numpy as np

from exact.engine.arithmetic import Array
from exact.risks.amounts import ROUNDING, WIDE
from exact.risks.ending import Bounds, RoundedEnding
from exact.risks.lattice import Grid, Lattice, too_fine

MOST_PLACES = 2**24  # 134 MB an array
OUTSIDE = 1e-30  # the most chance that is left out on either side of the array
NEGLIGIBLE = 1e-40  # a frequency that ends weaker than this is left out

# The error that each halving adds to a transform. Higham (Accuracy and Stability of Numerical
# Algorithms, theorem 24.2) proves under 7 roundings for radix 2.
ERROR_PER_LEVEL = 10 * ROUNDING


@dataclass(frozen=True)
class TiltedSum:
    """A sum whose true chance at place k is `ending.chances[k]` x `scale` x exp(-tilt x k)."""

    ending: RoundedEnding
    scale: Decimal


def tilted_sum(coup: Lattice, coups: int, tilt: float, most_places: int = MOST_PLACES) -> TiltedSum:
    """The sum of coups, with each chance weighted by exp(tilt x place).

    A transform's error is a share of its largest chances. The tilt makes those of interest large.
    """
    rough = coup.in_floats().tilted(tilt)
    first = -rough.mirrored().reach(coups, OUTSIDE)
    count = rough.reach(coups, OUTSIDE) - first + 1
    size = 2 ** max(count - 1, 1).bit_length()
    if size > most_places:
        raise too_fine(coup.grid.step)

    with localcontext(WIDE):
        weights = {at: weight * (Decimal(tilt) * at).exp() for at, weight in coup.weights.items()}
        total = sum(weights.values(), Decimal(0))
        scale = (total / coup.total) ** coups * (-Decimal(tilt) * first).exp()
        chances = _wrapped({at: weight / total for at, weight in weights.items()}, size)
    chances, noise = _convolution_power(chances, coups)
    chances = np.roll(chances, -(first % size))[:count]
    np.maximum(chances, 0, out=chances)

    # What lies outside the array is missing there, and has also wrapped round into it.
    bounds = Bounds(noise=noise, stray=4 * OUTSIDE, span=coups * coup.highest)
    grid = Grid(coup.grid_after(coups).result(first), coup.grid.step)
    return TiltedSum(RoundedEnding(grid, chances, bounds), scale)


def _wrapped(chances: dict[int, Decimal], size: int) -> Array:
    """Chances by place modulo the size, each rounded once."""
    by_index: dict[int, Decimal] = {}
    for place, chance in chances.items():
        by_index[place % size] = by_index.get(place % size, 0) + chance
    wrapped = np.zeros(size)
    wrapped[list(by_index)] = [float(chance) for chance in by_index.values()]
    return wrapped


def _convolution_power(chances: Array, power: int) -> tuple[Array, float]:
    """The cyclic sum of so many copies, and a bound on the root of its summed squared errors."""
    size = len(chances)
    transform_error = math.log2(size) * ERROR_PER_LEVEL
    # The chances sum to 1, so no frequency is out by more than this. The 6 roundings cover those
    # of the chances, and each factor's share of the complex products that raise it to the power.
    slip = transform_error + 6 * ROUNDING

    spectrum = np.fft.rfft(chances)
    strong = np.flatnonzero(np.abs(spectrum) + slip > NEGLIGIBLE ** (1 / power))
    kept = spectrum[strong]
    spectrum[:] = 0
    spectrum[strong] = _raised(kept, power)
    summed = np.fft.irfft(spectrum, size)

    # |x^n - y^n| <= n |x - y| max(|x|, |y|)^(n - 1). Parseval's identity carries that back to the
    # chances; each frequency of a real transform stands for two.
    errors = power * slip * (np.abs(kept) + slip) ** (power - 1)
    carried = math.sqrt(2 * np.square(errors).sum() / size) + 2 * NEGLIGIBLE
    added = transform_error * math.sqrt(np.square(summed).sum())
    return summed, carried + added


def _raised(numbers: Array, power: int) -> Array:
    """Powers by products alone, whose rounding is known."""
    raised = numbers.copy()
    for bit in bin(power)[3:]:
        raised *= raised
        if bit == "1":
            raised *= numbers
    return raised
