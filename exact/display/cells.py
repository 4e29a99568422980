"""What a table's cell may hold, a maker for each kind of figure, and the text that shows it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from math import floor, log10
from typing import Literal, NamedTuple

from exact.common.numbers import (
    Approximation,
    Estimate,
    Root,
    TinyEstimate,
    decimal_text,
    exact_places,
    fraction_text,
    integer_text,
)

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_ESCAPES = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def one_line(text: str) -> str:
    """A user's text, with nothing in it that could steer a terminal or break a row."""
    return _CONTROL.sub(" ", text)


def without_escapes(text: str) -> str:
    """A user's text, with its tabs and line breaks but nothing that could steer a terminal."""
    return _ESCAPES.sub(" ", text)


class At(NamedTuple):
    """One cell. The row and the table, if left out, are those of the formula's own cell."""

    column: str
    row: str | int | None = None
    table: str | None = None


class Span(NamedTuple):
    """The cells of a column from the row `first` to the row `last`, both included."""

    column: str
    first: str | int = 0
    last: str | int = -1
    table: str | None = None


class CellFormula(NamedTuple):
    """`text` has a name in braces for each reference, as in "SUM({returns})".

    A reference names cells by table, row and column, and never by address. A table goes by its
    `name`, and a column by its heading. A row goes by the text of its first cell, or by its index.
    """

    text: str
    references: tuple[tuple[str, At | Span], ...]


Quantity = Fraction | Root | Estimate | Approximation

_TINY_PLACES = 6
_THOUSANDS = re.compile(r"(?<![0-9.])(?<!e-)[0-9]{4,}")


@dataclass(frozen=True)
class Figure:
    """A number and how to show it. An "integer" is a count of combinations.

    `mark` goes before the number, and a `grouped` decimal has commas between its thousands. Only a
    workbook uses the `formula`, and colours a figure that `is_input` to formulas.
    """

    value: Quantity
    style: Literal["percent", "decimal", "fraction", "integer"]
    places: int = 0
    mark: str = ""
    formula: CellFormula | None = None
    grouped: bool = False
    is_input: bool = False

    @property
    def unit(self) -> str:
        return "%" if self.style == "percent" else ""

    @property
    def _scale(self) -> int:
        return 100 if self.style == "percent" else 1

    def shown_places(self, digits: int | None) -> int:
        """Those asked for, or its own. An estimate shows those that its error leaves room for."""
        places = self.places if digits is None else digits
        if not (isinstance(self.value, Estimate) and self.value.error):
            return places
        error_place = -floor(log10(self.value.error * self._scale))  # that of its first digit
        if self.value.method == "enumerated":
            return max(0, min(places, error_place - 1))
        return max(0, error_place + 1) if digits is None else digits

    def text(self, digits: int | None) -> str:
        text = self._number_text(self.shown_places(digits))
        if self.grouped:
            text = _THOUSANDS.sub(lambda whole: f"{Decimal(whole[0]):,}", text)
        return self.mark + text

    def _number_text(self, places: int) -> str:
        value = self.value
        if isinstance(value, Fraction) and self.style in ("fraction", "integer"):
            is_count = self.style == "integer" and value.denominator == 1
            return f"{Decimal(value.numerator):,}" if is_count else fraction_text(value)
        text = quantity_text(value, places, self._scale) + self.unit
        if not isinstance(value, Estimate):
            return "≈" + text if isinstance(value, Approximation) else text
        size, error = (abs(Fraction(x)) * self._scale for x in (value.value, value.error))
        if value.method == "simulated":
            return f"{text} ± {decimal_text(error, places)}{self.unit}"
        # A tiny value shows its first two digits, which the bound may not make sure of.
        is_tiny = 0 < 2 * size * 10**places < 1 and not isinstance(value, TinyEstimate)
        if is_tiny and 100 * error > size:
            return f"~{text} (within {decimal_text(error, 0)}{self.unit})"
        return f"~{text}"


def quantity_text(value: Quantity, places: int, scale: int = 1) -> str:
    """A number, times a power of ten, as a bare decimal."""
    if isinstance(value, Root):
        return Root(value.square * scale**2).text(places)
    if isinstance(value, TinyEstimate):  # with no more digits than the bound leaves room for
        sure = value.decimal.adjusted() - value.decimal_error.adjusted() - 2
        digits, exponent = f"{value.decimal:.{min(max(sure, 0), _TINY_PLACES)}e}".split("e")
        return f"{digits}e{int(exponent) + round(log10(scale))}"
    exact = Fraction(value.value) if isinstance(value, Estimate | Approximation) else value
    return decimal_text(exact * scale, places)


def kind_of(value: Quantity) -> str:
    """How far a number can be trusted: exact, irrational, enumerated, simulated or approximate."""
    if isinstance(value, Approximation):
        return "approximate"
    if isinstance(value, Estimate):
        return value.method
    return "irrational" if isinstance(value, Root) else "exact"


def nearest_float(value: Quantity) -> float | None:
    """None for a number beyond a float's range, which would become zero or infinite."""
    if isinstance(value, TinyEstimate):
        return None
    try:
        nearest = float(value)
    except OverflowError:
        return None
    exact_part = value.square if isinstance(value, Root) else value
    return None if not nearest and isinstance(exact_part, Fraction) and exact_part else nearest


_MOST_UNROUNDED = 6  # places


class Link(str):
    """The name of a file beside the one being written."""


Cell = str | int | Figure | None


def percent(value: Quantity | None, places: int = 4) -> Cell:
    return None if value is None else Figure(value, "percent", places)


def decimal(value: Quantity | None, places: int = 6) -> Cell:
    return None if value is None else Figure(value, "decimal", places)


def money(value: Quantity | None) -> Cell:
    """To the cent, but for an amount below 1, of which that would leave too little.

    >>> [cell_text(money(Fraction(each)), None) for each in ("-12345.678", "0.95", "0.01058")]
    ['-12,345.68', '0.95', '0.0106']
    """
    if value is None:
        return None
    in_cents = isinstance(value, Fraction) and exact_places(value, 2) is not None
    places = 2 if in_cents or abs(nearest_float(value) or 1) >= 1 else 4
    return Figure(value, "decimal", places, grouped=True)


def unrounded(amount: Fraction) -> Figure:
    """A stake or a pay, with two places or as many more as it has, within reason.

    >>> [unrounded(Fraction(each)).text(None) for each in ("1250", "0.125", "1/3")]
    ['1,250.00', '0.125', '0.333333']
    """
    places = exact_places(amount, _MOST_UNROUNDED)
    places = _MOST_UNROUNDED if places is None else max(2, places)
    return Figure(Fraction(amount), "decimal", places, grouped=True)


def fraction(value: Fraction) -> Figure:
    return Figure(value, "fraction")


def combinations(count: int) -> Figure:
    return Figure(Fraction(count), "integer")


def live(cell: Cell, formula: str, **references: At | Span) -> Cell:
    """A figure that a workbook holds as a formula, with the figure as its saved value.

    The formula is in Excel's English notation, with a name in braces for each reference.

    >>> part = live(decimal(Fraction(1, 2)), "{pay} * {p}", pay=At("Pays"), p=At("Probability"))
    >>> cell_text(part, 2)
    '0.50'
    """
    if isinstance(cell, int):
        cell = combinations(cell)
    if not isinstance(cell, Figure):
        return cell
    return replace(cell, formula=CellFormula(formula, tuple(references.items())))


def cell_text(cell: Cell, digits: int | None) -> str:
    if isinstance(cell, Figure):
        return cell.text(digits)
    if isinstance(cell, Link):
        return Link(one_line(cell))
    if isinstance(cell, int):
        return integer_text(cell)
    return "-" if cell is None else one_line(cell)
