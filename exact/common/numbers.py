"""Reading numbers exactly, and rounding them once."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import isqrt
from numbers import Integral, Rational
from typing import Literal

from exact.common.errors import InputError, quote

Number = int | float | str | Fraction | Decimal

MAX_DIGITS = 1000

_DECIMAL = r"(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})"
_RATIONAL = re.compile(rf"([+-]?{_DECIMAL})\s*(?:/\s*({_DECIMAL})|(%))?")


@dataclass(frozen=True)
class Estimate:
    """A number that is not exact.

    When `method` is "enumerated", every case was visited and `error` bounds the rounding.
    When it is "simulated", `error` is one standard error.
    """

    value: float
    error: float
    method: Literal["enumerated", "simulated"]

    def __float__(self) -> float:
        return self.value


def rational(value: object, what: str) -> Fraction:
    """Read a number exactly. A float counts as the decimal it prints as.

    >>> rational("2.75%", "The commission"), rational(0.95, "The pay")
    (Fraction(11, 400), Fraction(19, 20))
    """
    if isinstance(value, Rational) and not isinstance(value, bool):
        # int() keeps numpy's integers, which overflow in silence, out of the fraction.
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value).strip()
    if isinstance(value, float | Decimal) and re.fullmatch(r"[-0-9.]+[eE][-+][012]?[0-9]", text):
        text = format(Decimal(text), "f")
    match = _RATIONAL.fullmatch(text)
    if match and (divisor := Fraction(match[2] or (100 if match[3] else 1))):
        return Fraction(match[1]) / divisor
    raise InputError(f"{what} is {quote(value)}, which is not a number such as 4, 0.95 or 19/20.")


def whole(value: object, what: str, low: int, high: int) -> int:
    """Read a whole number within limits. `32.0` counts as 32."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
    elif match := re.fullmatch(r"([+-]?[0-9]{1,30})(\.0*)?", str(value).strip()):
        number = int(match[1])
    else:
        number = low - 1
    if not low <= number <= high:
        raise InputError(f"{what} is {quote(value)}. Use a whole number from {low:,} to {high:,}.")
    return number


def yes_or_no(value: object, what: str) -> bool:
    """Text such as "False" would count as true."""
    if isinstance(value, str) or value not in (True, False):
        raise InputError(f"{what} is {quote(value)}. Use True or False.")
    return bool(value)


def _with_point(scaled: int, places: int) -> str:
    digits = str(scaled).zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def ratio_text(numerator: int, denominator: int, places: int) -> str:
    """A ratio with a positive denominator as a decimal. Halves round away from zero."""
    scaled = (2 * abs(numerator) * 10**places + denominator) // (2 * denominator)
    return ("-" if numerator < 0 else "") + _with_point(scaled, places)


def decimal_text(value: Fraction, places: int) -> str:
    """
    >>> decimal_text(Fraction(1, 8), 2)
    '0.13'
    """
    return ratio_text(value.numerator, value.denominator, places)


@dataclass(frozen=True)
class Root:
    """The square root of a rational, kept unevaluated so that every digit shown is right.

    A negative `square` stands for minus the root of its size.
    """

    square: Fraction

    def text(self, places: int) -> str:
        """
        >>> Root(Fraction(2)).text(20)
        '1.41421356237309504880'
        """
        twice = isqrt(int(4 * abs(self.square) * 100**places))
        return ("-" if self.square < 0 else "") + _with_point((twice + 1) // 2, places)

    def __float__(self) -> float:
        size = float(abs(self.square)) ** 0.5
        return float(-size if self.square < 0 else size)
