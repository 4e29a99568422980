"""Figures that are either exact or rounded within a proven bound, and arithmetic on them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction

from exact.common.numbers import Estimate, TinyEstimate

ROUNDING = 2.0**-53  # the most that one operation on floats is out by, as a share of its result
SMALLEST = 1e-300  # floats lose digits soon after this

# A variance has twice the digits of a chance, and Python will not write an integer of over 4,300.
MOST_DIGITS = 2000

# Decimals that never underflow, and whose rounding is nothing beside that of a float.
WIDE = Context(prec=60, Emin=MIN_EMIN, Emax=MAX_EMAX)


def as_decimal(number: Fraction | float) -> Decimal:
    numerator, denominator = number.as_integer_ratio()
    return WIDE.divide(numerator, denominator)


@dataclass(frozen=True)
class Bounded:
    """A number within `error` of `value`. Arithmetic on it carries the bound along."""

    value: Decimal
    error: Decimal

    @classmethod
    def of(cls, amount: Amount | int) -> Bounded:
        return amount if isinstance(amount, Bounded) else bounded(as_decimal(amount), 0)

    def __float__(self) -> float:
        return float(self.value)

    def __neg__(self) -> Bounded:
        return Bounded(self.value.copy_negate(), self.error)

    def __add__(self, other: Amount | int) -> Bounded:
        right = Bounded.of(other)
        with localcontext(WIDE):
            return bounded(self.value + right.value, self.error + right.error)

    def __sub__(self, other: Amount | int) -> Bounded:
        return self + -other

    def __rsub__(self, other: Fraction | int) -> Bounded:
        return -self + other

    def __mul__(self, other: Amount | int) -> Amount:
        if other == 0:
            return Fraction(0)
        right = Bounded.of(other)
        with localcontext(WIDE):
            error = self.error * (abs(right.value) + right.error) + right.error * abs(self.value)
            return bounded(self.value * right.value, error)

    def __truediv__(self, other: Amount | int) -> Amount:
        return self * (Fraction(1) / other)

    def __rtruediv__(self, other: Fraction | int) -> Amount:
        """A divisor must be further from zero than its own error."""
        with localcontext(WIDE):
            size = abs(self.value)
            return bounded(1 / self.value, self.error / (size * (size - self.error))) * other

    __radd__ = __add__
    __rmul__ = __mul__


Amount = Fraction | Bounded
Figure = Fraction | Estimate  # an amount as callers get it


def bounded(value: Decimal | float, error: Decimal | float) -> Bounded:
    """With a bound that also covers the roundings of one operation in WIDE."""
    value, error = Decimal(value), Decimal(error)
    with localcontext(WIDE):
        return Bounded(value, error + (abs(value) + error).scaleb(2 - WIDE.prec))


def figure(amount: Amount) -> Figure:
    """The amount in floats, if it is not exact, with a bound that covers that rounding too."""
    if isinstance(amount, Fraction):
        return amount
    with localcontext(WIDE):
        value = amount.value
        error = amount.error + abs(value) * Decimal(2 * ROUNDING)
        if error < abs(value) < Decimal(SMALLEST):
            return TinyEstimate(float(value), SMALLEST, "enumerated", value, error)
    return Estimate(float(value), math.nextafter(float(error), math.inf), "enumerated")


def clipped(amount: Amount, most: float = math.inf) -> Amount:
    """Rounding can take a near certainty past 1, and its variance below 0."""
    if isinstance(amount, Fraction):
        return amount
    return Bounded(min(max(amount.value, Decimal(0)), Decimal(most)), amount.error)


def fits_a_fraction(denominator: int, power: int) -> bool:
    """Whether a fraction over this power of the denominator is short enough to be of use."""
    return power * math.log10(denominator) <= MOST_DIGITS
