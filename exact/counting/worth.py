"""What a strategy is worth at one depth."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from exact.common.numbers import Estimate
from exact.counting.perfect import RELATIVE_ERROR


@dataclass(frozen=True)
class Depth:
    """What a counter gets with so many cards left, as `count` finds it.

    Attributes
    ----------
    left : int
        The number of cards unseen.
    bet_frequency : Fraction or Estimate
        The chance that a bet is made.
    gain : Fraction or Estimate
        The units won for each coup dealt, bet on or not.

    Examples
    --------
    >>> import exact
    >>> depth = exact.count("tie", perfect=True, left=6).depths[0]
    >>> round(float(depth.advantage), 4)
    0.7283
    """

    left: int
    bet_frequency: Fraction | Estimate
    gain: Fraction | Estimate

    @property
    def advantage(self) -> Fraction | Estimate | None:
        """The units won for each unit bet. None if no bet is made."""
        gain = self.gain
        frequency = self.bet_frequency
        if isinstance(gain, Fraction) and isinstance(frequency, Fraction):
            if frequency == 0:
                return None
            return gain / frequency
        if float(frequency) == 0:
            return None
        value = float(gain) / float(frequency)
        return Estimate(value, 3 * RELATIVE_ERROR * value, "enumerated")
