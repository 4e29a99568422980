"""Figures that are either exact or rounded within a proven bound, and arithmetic on them."""

from __future__ import annotations

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction

from exact.common.numbers import Estimate, TinyEstimate

Amount = Fraction | Estimate

ROUNDING = 2.0**-53  # the most that one operation on floats is out by, as a share of its result
SMALLEST = 1e-300  # floats lose digits soon after this

# A variance has twice the digits of a chance, and Python will not write an integer of over 4,300.
MOST_DIGITS = 2000

# Decimals that never underflow, and whose rounding is nothing beside that of a float.
WIDE = Context(prec=60, Emin=MIN_EMIN, Emax=MAX_EMAX)


def as_decimal(number: Fraction | float) -> Decimal:
    numerator, denominator = number.as_integer_ratio()
    return WIDE.divide(numerator, denominator)


def enumerated(value: Decimal | float, error: Decimal | float) -> Estimate:
    """An estimate, with a bound that also covers its rounding to a float."""
    with localcontext(WIDE):
        value = Decimal(value)
        error = Decimal(error) + abs(value) * Decimal(2 * ROUNDING)
        if error < abs(value) < Decimal(SMALLEST):
            return TinyEstimate(float(value), SMALLEST, "enumerated", value, error)
    return Estimate(float(value), math.nextafter(float(error), math.inf), "enumerated")


def at_most_one(chance: Amount) -> Amount:
    """Rounding can take a near certainty past 1."""
    if isinstance(chance, Estimate) and chance.value > 1:
        return Estimate(1.0, chance.error, "enumerated")
    return chance


def at_least_zero(amount: Amount) -> Amount:
    """Rounding can take the variance of a near certainty below 0."""
    if isinstance(amount, Estimate) and amount.value < 0:
        return Estimate(0.0, amount.error, "enumerated")
    return amount


def value_and_error(amount: Amount) -> tuple[Decimal, Decimal]:
    if isinstance(amount, TinyEstimate):
        return amount.decimal, amount.decimal_error
    if isinstance(amount, Estimate):
        return Decimal(amount.value), Decimal(amount.error)
    return as_decimal(amount), Decimal(0)


def product(first: Amount, second: Amount) -> Amount:
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return first * second
    if Fraction(0) in (first, second):
        return Fraction(0)
    left, left_error = value_and_error(first)
    right, right_error = value_and_error(second)
    with localcontext(WIDE):
        error = left_error * abs(right) + right_error * abs(left) + left_error * right_error
        return enumerated(left * right, error)


def quotient(dividend: Amount, divisor: Amount) -> Amount:
    """The divisor must be further from zero than its own error."""
    if isinstance(divisor, Fraction):
        return product(dividend, 1 / divisor)
    value, error = value_and_error(divisor)
    with localcontext(WIDE):
        inverse = enumerated(1 / value, error / (abs(value) * (abs(value) - error)))
    return product(dividend, inverse)


def total(first: Amount, second: Amount) -> Amount:
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return first + second
    left, left_error = value_and_error(first)
    right, right_error = value_and_error(second)
    with localcontext(WIDE):
        rounding = (abs(left) + abs(right)).scaleb(2 - WIDE.prec)
        return enumerated(left + right, left_error + right_error + rounding)


def difference(first: Amount, second: Amount) -> Amount:
    return total(first, product(second, Fraction(-1)))


def fits_a_fraction(denominator: int, power: int) -> bool:
    """Whether a fraction over this power of the denominator is short enough to be of use."""
    return power * math.log10(denominator) <= MOST_DIGITS
