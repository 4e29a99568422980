"""Printed figures, and how each stands beside the computed one."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from exact.common.errors import InputError, quote
from exact.common.numbers import Estimate, Root
from exact.published.figures import Value

Verdict = Literal["agrees", "fifteen_digits", "recorded", "unexplained"]

SPREADSHEET_DIGITS = 15
STANDARD_ERRORS = 4
_SPARE_PLACES = 40  # of a square root, beyond those printed

_NUMBER = re.compile(
    r"(?P<whole>[+-]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,30}|[0-9]{0,90}))"
    r"(?:\.(?P<decimals>[0-9]{1,90}))? ?(?P<percent>%)?"
)


@dataclass(frozen=True)
class Printed:
    """A figure as it was printed.

    Attributes
    ----------
    text : str
        Such as "1.06%".
    value : Fraction
        The number that the text stands for.
    places : int
        The decimal places that it claims.
    percent : bool
        Whether those are places of a percentage.
    """

    text: str
    value: Fraction
    places: int
    percent: bool


def read_printed(text: object, least_places: int = 0) -> Printed:
    """Read a figure as printed. `least_places` is for a source that drops final zeros.

    >>> figure = read_printed("1.06%")
    >>> figure.value, figure.places
    (Fraction(53, 5000), 2)
    """
    plain = ""
    if isinstance(text, str):
        plain = text.strip().replace("\u2212", "-")  # a printer's minus sign
    match = _NUMBER.fullmatch(plain)
    if not match or not any(map(str.isdigit, plain)):
        raise InputError(
            f"{quote(text)} is not a printed figure. Write it in quotes, with a point for "
            'decimals: "0.4586", "1.06%" or "2,101,008".'
        )
    decimals = match["decimals"] or ""
    percent = bool(match["percent"])
    digits = int(match["whole"].replace(",", "") + decimals)
    value = digits * _last_place(len(decimals), percent)
    return Printed(plain, value, max(len(decimals), least_places), percent)


def _last_place(places: int, percent: bool) -> Fraction:
    """What a 1 in the last decimal place is worth."""
    unit = Fraction(1, 10**places)
    if percent:
        return unit / 100
    return unit


def agrees(printed: Printed, value: Value) -> bool:
    """Within half a unit of the last place, and for a simulated value its sampling error."""
    if value is None:
        return False
    allowed = _last_place(printed.places, printed.percent) / 2
    if isinstance(value, Estimate):
        allowed += STANDARD_ERRORS * Fraction(value.error)
        value = Fraction(value.value)
    elif isinstance(value, Root):
        value = Fraction(value.text(printed.places + _SPARE_PLACES))
    return abs(value - printed.value) <= allowed


def _is_cut_short(printed: Printed, value: Value) -> bool:
    """Whether this is a longer whole number as a spreadsheet keeps it.

    Such a figure has zeros after its 15th digit. That digit may be rounded, cut off, or a sum
    of cut cells, so it is allowed to be out by less than 2.
    """
    if not isinstance(value, Fraction) or value.denominator > 1:
        return False
    digits_lost = len(str(abs(value))) - SPREADSHEET_DIGITS
    if digits_lost <= 0:
        return False
    unit: int = 10**digits_lost
    ends_in_zeros = printed.value % unit == 0
    return ends_in_zeros and abs(printed.value - value) < 2 * unit


@dataclass(frozen=True)
class Record:
    """A known difference: the right value, and the likely cause."""

    right: Printed
    why: str


def judged(printed: Printed, record: Record | None, value: Value) -> tuple[Verdict, str]:
    """The verdict and its cause. A record counts only while it is true."""
    if record is None:
        if agrees(printed, value):
            return "agrees", ""
        if _is_cut_short(printed, value):
            return "fifteen_digits", "Only 15 digits were kept, as in a spreadsheet."
        if value is None:
            return "unexplained", "There is no such figure for this cell."
        return "unexplained", "No difference is recorded for this cell."
    if agrees(printed, value):
        return "unexplained", "A difference is recorded, but the printed figure is right."
    if not agrees(record.right, value):
        return "unexplained", f"The value recorded as right, {record.right.text}, is wrong too."
    return "recorded", record.why
