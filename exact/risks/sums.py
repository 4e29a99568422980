"""The sum of many like coups: exact while that is practical, and then by a Fourier transform."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property

import numpy as np

from exact.distributions import polynomial_power
from exact.engine.arithmetic import Array
from exact.risks.amounts import ROUNDING, WIDE, Amount, Bounded, bounded, clipped, fits_a_fraction
from exact.risks.lattice import MOST_INDICES, ExactEnding, Grid, Lattice, RoundedEnding, too_fine

MOST_PRODUCTS = 1_000_000  # of long integers: about a second
MOST_BITS = 800_000_000  # in all the weights together: 100 MB


def possible_results(coup: Lattice, coups: int) -> int:
    """A bound on the number of different sums of so many coups."""
    on_the_grid = coups * (coup.highest - coup.lowest) + 1
    return min(on_the_grid, math.comb(coups + len(coup.weights) - 1, coups))


def is_short(coup: Lattice, coups: int) -> bool:
    """Whether the exact sum is practical."""
    if not fits_a_fraction(coup.total, coups):
        return False
    results = possible_results(coup, coups)
    bits = results * coups * coup.total.bit_length()
    return coups == 1 or (results * len(coup.weights) <= MOST_PRODUCTS and bits <= MOST_BITS)


def short_sum(coup: Lattice, coups: int) -> ExactEnding:
    """The sum of coups whose lowest index is 0."""
    weights = coup.weights if coups == 1 else polynomial_power(list(coup.weights.items()), coups)
    return ExactEnding(coup.grid_after(coups), weights)


OUTSIDE = 1e-30  # the most chance that is left out on either side of the array
NEGLIGIBLE = 1e-40  # a frequency that ends weaker than this is left out

# The error that each halving adds to a transform. Higham (Accuracy and Stability of Numerical
# Algorithms, theorem 24.2) proves under 7 roundings for radix 2. A test measures numpy's.
ERROR_PER_LEVEL = 10 * ROUNDING

# exp(-x) in floats is out by x roundings and a few more, and is 0 from x = 746.
DECAY_ERROR = Decimal("1e-13")

# Quantiles and bands are right among the results that are passed with over twice this chance.
RAREST = 1e-4


@dataclass(frozen=True)
class TiltedSum:
    """A sum whose true chance at index k is `ending.chances[k]` x `scale` x exp(-tilt x k)."""

    ending: RoundedEnding
    tilt: float
    scale: Decimal

    def untilted(self, amount: Bounded, index: int) -> Amount:
        """The true size of a sum whose weights decay away from this index."""
        with localcontext(WIDE):
            scale = self.scale * (-Decimal(self.tilt) * index).exp()
            error = amount.error + amount.value * DECAY_ERROR
            return bounded(amount.value * scale, error * scale)


def tilted_sum(
    coup: Lattice, coups: int, tilt: float, most_indices: int = MOST_INDICES
) -> TiltedSum:
    """The sum of coups, with each chance weighted by exp(tilt x index).

    A transform's error is a share of its largest chances. The tilt makes those of interest large.
    """
    rough = coup.in_floats().tilted(tilt)
    first = -rough.mirrored().reach(coups, OUTSIDE)
    count = rough.reach(coups, OUTSIDE) - first + 1
    size = 2 ** max(count - 1, 1).bit_length()
    if size > most_indices:
        raise too_fine(coup.grid.step)

    with localcontext(WIDE):
        weights = {at: weight * (Decimal(tilt) * at).exp() for at, weight in coup.weights.items()}
        total = sum(weights.values(), Decimal(0))
        scale = (total / coup.total) ** coups * (-Decimal(tilt) * first).exp()
        wrapped: dict[int, Decimal] = defaultdict(Decimal)
        for at, weight in weights.items():
            wrapped[at % size] += weight / total
    chances = np.zeros(size)
    chances[list(wrapped)] = list(map(float, wrapped.values()))  # each is rounded once
    chances, noise = _convolution_power(chances, coups)
    chances = np.roll(chances, -(first % size))[:count]
    np.maximum(chances, 0, out=chances)

    grid = Grid(coup.grid_after(coups).result(first), coup.grid.step)
    # What lies outside the array is missing there, and has also wrapped round into it.
    ending = RoundedEnding(grid, chances, noise=noise, stray=4 * OUTSIDE, span=coups * coup.highest)
    return TiltedSum(ending, tilt, scale)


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


class LongSum:
    """The sum of coups whose lowest index is 0. Each tail gets a transform of its own."""

    def __init__(self, coup: Lattice, coups: int, most_indices: int = MOST_INDICES) -> None:
        self._most_indices = most_indices  # in the array that gives quantiles and bands
        self._coup = coup
        self._coups = coups
        self.grid = coup.grid_after(coups)

    @cached_property
    def _middle(self) -> RoundedEnding:
        """The sum, right for all but its highest results. Rare jackpots do not stretch it."""
        usual = self._coup.capped(self._highest_usual_index())
        reach = usual.in_floats().reach(self._coups, RAREST)
        ceiling = self.grid.index_above(usual.grid_after(self._coups).result(reach))
        return tilted_sum(self._coup.capped(ceiling), self._coups, 0.0, self._most_indices).ending

    def _highest_usual_index(self) -> int:
        """An index that some coup passes with a chance of at most RAREST."""
        allowed = self._coup.total * Fraction(RAREST) / self._coups
        for index in reversed(self._coup.weights):
            allowed -= self._coup.weights[index]
            if allowed < 0:
                break
        return max(index, 1)

    def between(self, low: Fraction | None, high: Fraction | None) -> Amount:
        return self._middle.between(low, high)

    def quantile(self, share: Fraction) -> Amount:
        return self._middle.quantile(share)

    def at_least(self, result: Fraction) -> Amount:
        """The chance of a result that is possible but not certain, or of a higher one."""
        coup, none, some = self._without_jackpots(result)
        target = coup.grid_after(self._coups).index_from(result)
        if target > self._coups * coup.highest:
            return some
        # Half an index short, since no tilt takes the mean to the very top.
        tilt = coup.in_floats().tilt_up_to((target - 0.5) / self._coups)
        tilted = tilted_sum(coup, self._coups, tilt)
        start = tilted.ending.index(result)
        decay = np.exp(-tilt * np.arange(len(tilted.ending.chances) - start))
        return clipped(
            some + none * tilted.untilted(tilted.ending.weighted(start, decay), start), 1
        )

    def mean_loss(self) -> Amount:
        """The expected final loss, where both a loss and a win are possible."""
        coup, none, _ = self._without_jackpots(Fraction(0))
        even = coup.grid_after(self._coups).index_from(Fraction(0))
        tilt = -coup.in_floats().mirrored().tilt_up_to((0.5 - even) / self._coups)
        tilted = tilted_sum(coup, self._coups, tilt)
        losses = tilted.ending.losses()
        decay = np.exp(tilt * np.arange(len(losses)))[::-1]
        loss = tilted.ending.weighted(0, losses * decay, heaviest=even)
        return none * tilted.untilted(loss, len(losses) - 1) * coup.grid.step

    def _without_jackpots(self, result: Fraction) -> tuple[Lattice, Amount, Amount]:
        """The coup without the pays that reach a result alone, and the chances of none or some.

        No one tilt could suit both the sums that hold a rare jackpot and those that do not.
        """
        coup = self._coup.below(self.grid.index_from(result))
        if coup.total == self._coup.total:
            return coup, Fraction(1), Fraction(0)
        with localcontext(WIDE) as context:
            context.prec += self._coup.total.bit_length()  # so that the subtraction loses nothing
            none = (Decimal(coup.total) / self._coup.total) ** self._coups
            return coup, bounded(none, 0), bounded(1 - none, 0)
