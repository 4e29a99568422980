"""Reading numbers exactly, and rounding them once."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import floor, isqrt, ldexp, log10, sqrt
from numbers import Integral, Rational, Real
from typing import Any, Literal

from exact.common.errors import InputError, quote

Number = int | float | str | Fraction | Decimal

MAX_DIGITS = 1000
MOST_TINY_PLACES = 12  # a tiny number that needs more is written with an exponent

_DECIMAL = r"(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})"
_RATIONAL = re.compile(
    rf"(?P<amount>[+-]?{_DECIMAL})\s*(?:/\s*(?P<divisor>{_DECIMAL})|(?P<percent>%))?"
)
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")


@dataclass(frozen=True)
class Estimate:
    """A number that is not exact.

    When `method` is "enumerated", every case was visited and `error` bounds the rounding.
    When it is "simulated", `error` is one standard error.
    `float()` gives the value, and `<`, `round` and a format such as `f"{x:,.0f}"` apply to it.
    There is no arithmetic, which would drop the error in silence.
    """

    value: float
    error: float
    method: Literal["enumerated", "simulated"]

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self._all_digits(), spec) if spec else str(self)

    def __round__(self, places: int | None = None) -> float:
        return round(self.value, places)

    def __lt__(self, other: object) -> bool:
        return self._compared(operator.lt, other)

    def __le__(self, other: object) -> bool:
        return self._compared(operator.le, other)

    def __gt__(self, other: object) -> bool:
        return self._compared(operator.gt, other)

    def __ge__(self, other: object) -> bool:
        return self._compared(operator.ge, other)

    def _compared(self, order: Callable[[Any, Any], bool], other: object) -> bool:
        if isinstance(other, Estimate):
            other = other._all_digits()
        if not isinstance(other, Real | Decimal):
            raise TypeError(f"An Estimate is ordered among numbers, and {quote(other)} is none.")
        return order(self._all_digits(), other)

    def _all_digits(self) -> float | Decimal:
        return self.value


@dataclass(frozen=True)
class TinyEstimate(Estimate):
    """An enumerated number below 1e-300, where a float would lose its digits or become zero.

    `decimal` is the number, and `decimal_error` bounds its rounding.
    """

    decimal: Decimal
    decimal_error: Decimal

    def _all_digits(self) -> Decimal:
        return self.decimal


@dataclass(frozen=True)
class Approximation:
    """What a rule of thumb gives. It has no error bound, and is shown only for comparison."""

    value: float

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
    if match:
        divisor = Fraction(100) if match["percent"] else Fraction(match["divisor"] or 1)
        if divisor:
            return Fraction(match["amount"]) / divisor
    raise InputError(f"{what} is {quote(value)}, which is not a number such as 4, 0.95 or 19/20.")


def ungrouped(value: Number) -> Number:
    """An amount without the commas between its thousands. Any other comma stays, to be refused.

    >>> ungrouped("1,250,000.50"), ungrouped("1,5"), ungrouped("0,500")
    ('1250000.50', '1,5', '0,500')
    """
    if isinstance(value, str) and _GROUPED.fullmatch(value.strip()):
        return value.replace(",", "")
    return value


def require_likely_share(value: Number, what: str, usual_most: Fraction) -> None:
    """Refuse a bare decimal so large that its % sign was probably left off."""
    text = str(value).strip()
    if "%" in text or "/" in text:
        return
    share = rational(value, what)
    if share > usual_most:
        raise InputError(
            f"{what} is {quote(value)}, which would mean {float(100 * share):g}%. "
            f"Write {text}% or {float(100 * share):g}%, whichever you mean."
        )


def whole(value: object, what: str, low: int, high: int) -> int:
    """Read a whole number within limits. `32.0` counts as 32."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
    elif match := re.fullmatch(r"([+-]?[0-9]{1,30})(\.0*)?", str(value).strip()):
        number = int(match[1])
    else:
        number = None
    if number is None or not low <= number <= high:
        raise InputError(f"{what} is {quote(value)}. Use a whole number from {low:,} to {high:,}.")
    return number


def yes_or_no(value: object, what: str) -> bool:
    """Text such as "False" would count as true."""
    if isinstance(value, str) or value not in (True, False):
        raise InputError(f"{what} is {quote(value)}. Use True or False.")
    return bool(value)


def integer_text(number: int) -> str:
    """All the digits of a number. Python's `str` refuses more than 4,300."""
    try:
        return str(number)
    except ValueError:
        return str(Decimal(number))


def fraction_text(value: Fraction) -> str:
    """A fraction as `str` writes it, whatever its size."""
    if value.denominator == 1:
        return integer_text(value.numerator)
    return f"{integer_text(value.numerator)}/{integer_text(value.denominator)}"


def _with_point(scaled: int, places: int) -> str:
    digits = integer_text(scaled).zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def _tiny_text(size: Fraction, power: int, rounded: Callable[[int], int], places: int) -> str:
    """Two digits of a number that rounds to zero at so many places, and whose `power` is `size`.

    `rounded(n)` is the number times 10**n, rounded.
    """
    zeros = floor(log10(size.denominator) - log10(size.numerator)) - 1  # never too many
    places = max(places, zeros // power)
    while rounded(places + 1) < 100:
        places += 1
    if places <= MOST_TINY_PLACES:
        return _with_point(rounded(places), places)
    return f"{_with_point(rounded(places), 1)}e-{places - 1}"


def _rounded(size: int, denominator: int, places: int) -> int:
    scale: int = 10**places
    return (2 * size * scale + denominator) // (2 * denominator)


def ratio_text(numerator: int, denominator: int, places: int) -> str:
    """A ratio with a positive denominator as a decimal. Halves round away from zero.

    Only zero shows as zero: anything else that would gets its first two digits.

    >>> ratio_text(0, 7, 2), ratio_text(-1, 700, 2), ratio_text(1, 7 * 10**50, 2)
    ('0.00', '-0.0014', '1.4e-51')
    """
    sign = "-" if numerator < 0 else ""
    size = abs(numerator)
    scaled = _rounded(size, denominator, places)
    if scaled or not size:
        return sign + _with_point(scaled, places)
    rounded = partial(_rounded, size, denominator)
    return sign + _tiny_text(Fraction(size, denominator), 1, rounded, places)


def decimal_text(value: Fraction, places: int) -> str:
    """A fraction as `ratio_text` writes it.

    >>> decimal_text(Fraction(1, 8), 2)
    '0.13'
    """
    return ratio_text(value.numerator, value.denominator, places)


def exact_places(value: Fraction, most: int) -> int | None:
    """The fewest decimal places that round nothing away. None if that is more than the most."""
    return next((n for n in range(most + 1) if 10**n % value.denominator == 0), None)


def exact_text(value: Fraction, most_places: int) -> str:
    """A decimal where one is exact, and otherwise a fraction.

    >>> [exact_text(Fraction(each), 2) for each in ("50000", "2.5", "0.125", "1/3")]
    ['50000', '2.5', '1/8', '1/3']
    """
    places = exact_places(value, most_places)
    return fraction_text(value) if places is None else decimal_text(value, places)


@dataclass(frozen=True)
class Root:
    """The square root of a rational, kept unevaluated so that every digit shown is right.

    A negative `square` stands for minus the root of its size. `float()` gives the value.
    """

    square: Fraction

    def _rounded(self, places: int) -> int:
        twice = isqrt(int(4 * abs(self.square) * 100**places))
        return (twice + 1) // 2

    def text(self, places: int) -> str:
        """The root as a decimal with so many places. Only zero shows as zero.

        >>> Root(Fraction(2)).text(20), Root(Fraction(2, 10**8)).text(2)
        ('1.41421356237309504880', '0.00014')
        """
        sign = "-" if self.square < 0 else ""
        scaled = self._rounded(places)
        if scaled or not self.square:
            return sign + _with_point(scaled, places)
        return sign + _tiny_text(abs(self.square), 2, self._rounded, places)

    def __float__(self) -> float:
        # The square may be beyond a float's range when its root is not.
        size = abs(self.square)
        shift = (size.numerator.bit_length() - size.denominator.bit_length()) // 2
        root = ldexp(sqrt(size / Fraction(4) ** shift), shift)
        return -root if self.square < 0 else root
