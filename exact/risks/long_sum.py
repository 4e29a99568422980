"""The sum of more coups than fractions can hold, with far tails as precise as the middle."""

from __future__ import annotations

from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from exact.risks.amounts import (
    WIDE,
    Amount,
    at_most_one,
    enumerated,
    product,
    total,
    value_and_error,
)
from exact.risks.ending import RoundedEnding
from exact.risks.fourier import MOST_PLACES, TiltedSum, tilted_sum
from exact.risks.lattice import Lattice

# Quantiles and bands are right among the results that are passed with over twice this chance.
RAREST = 1e-4

# exp(-x) in floats is out by x roundings and a few more, and is 0 from x = 746.
DECAY_ERROR = Decimal("1e-13")


class LongSum:
    """The sum of coups whose lowest place is 0. Each tail gets a transform of its own."""

    def __init__(self, coup: Lattice, coups: int, most_places: int = MOST_PLACES) -> None:
        self._most_places = most_places  # in the array that gives quantiles and bands
        self._coup = coup
        self._coups = coups
        self.grid = coup.grid_after(coups)

    @cached_property
    def _middle(self) -> RoundedEnding:
        """The sum, right for all but its highest results. Rare jackpots do not stretch it."""
        usual = self._coup.capped(self._highest_usual_place())
        reach = usual.in_floats().reach(self._coups, RAREST)
        ceiling = self.grid.place_above(usual.grid_after(self._coups).result(reach))
        return tilted_sum(self._coup.capped(ceiling), self._coups, 0.0, self._most_places).ending

    def _highest_usual_place(self) -> int:
        """A place that some coup passes with a chance of at most RAREST."""
        allowed = self._coup.total * Fraction(RAREST) / self._coups
        for place in reversed(self._coup.weights):
            allowed -= self._coup.weights[place]
            if allowed < 0:
                break
        return max(place, 1)

    def between(self, low: Fraction | None, high: Fraction | None) -> Amount:
        return self._middle.between(low, high)

    def quantile(self, share: Fraction) -> Amount:
        return self._middle.quantile(share)

    def at_least(self, result: Fraction) -> Amount:
        """The chance of a result that is possible but not certain, or of a higher one."""
        split = self._split(result)
        without_jackpot = product(split.none, _upper_tail(split.coup, self._coups, result))
        return at_most_one(total(split.some, without_jackpot))

    def mean_loss(self) -> Amount:
        """The expected final loss, where both a loss and a win are possible."""
        split = self._split(Fraction(0))
        return product(split.none, _mean_loss(split.coup, self._coups))

    def _split(self, result: Fraction) -> _Split:
        coup = self._coup.below(self.grid.place_from(result))
        if coup.total == self._coup.total:
            return _Split(coup, none=Fraction(1), some=Fraction(0))
        with localcontext(WIDE) as context:
            context.prec += self._coup.total.bit_length()  # so that the subtraction loses nothing
            none = (Decimal(coup.total) / self._coup.total) ** self._coups
            return _Split(coup, none=enumerated(none, 0), some=enumerated(1 - none, 0))


class _Split(NamedTuple):
    """A coup without the jackpots that reach a result alone, and the chances of none or some.

    No one tilt could suit both the sums that hold a rare jackpot and those that do not.
    """

    coup: Lattice
    none: Amount
    some: Amount


def _upper_tail(coup: Lattice, coups: int, result: Fraction) -> Amount:
    target = coup.grid_after(coups).place_from(result)
    if target > coups * coup.highest:
        return Fraction(0)
    # Half a place short, since no tilt takes the mean to the very top.
    tilt = coup.in_floats().tilt_up_to((target - 0.5) / coups)
    tilted = tilted_sum(coup, coups, tilt)
    start = tilted.ending.index(result)
    decay = np.exp(-tilt * np.arange(len(tilted.ending.chances) - start))
    return _untilted(tilted.ending.expect(start, decay), tilted, tilt, start)


def _mean_loss(coup: Lattice, coups: int) -> Amount:
    even = coup.grid_after(coups).place_from(Fraction(0))
    tilt = -coup.in_floats().mirrored().tilt_up_to((0.5 - even) / coups)
    tilted = tilted_sum(coup, coups, tilt)
    losses = tilted.ending.losses()
    decay = np.exp(tilt * np.arange(len(losses)))[::-1]
    loss = tilted.ending.expect(0, losses * decay, heaviest=even)
    return product(_untilted(loss, tilted, tilt, len(losses) - 1), coup.grid.step)


def _untilted(amount: Amount, tilted: TiltedSum, tilt: float, place: int) -> Amount:
    """The true size of a sum whose weights decay away from this place."""
    value, error = value_and_error(amount)
    with localcontext(WIDE):
        scale = tilted.scale * (-Decimal(tilt) * place).exp()
        return enumerated(value * scale, (error + value * DECAY_ERROR) * scale)
