"""A number with its style, and the text that shows it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import floor, log10
from typing import Literal

from exact.common.numbers import (
    Approximation,
    Estimate,
    Root,
    TinyEstimate,
    decimal_text,
    fraction_text,
)
from exact.display.cell_formulas import CellFormula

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

    def text(self, digits: int | None) -> str:
        text = self._number_text(digits)
        if self.grouped:
            text = _THOUSANDS.sub(lambda whole: f"{Decimal(whole[0]):,}", text)
        return self.mark + text

    def estimate_places(self, digits: int | None) -> int:
        """The places to show of an estimate: those that its error leaves room for."""
        assert isinstance(self.value, Estimate)
        places = self.places if digits is None else digits
        if not self.value.error:
            return places
        error_place = -floor(log10(self.value.error * self._scale))  # that of its first digit
        if self.value.method == "enumerated":
            return max(0, min(places, error_place - 1))
        if digits is None:
            return max(0, error_place + 1)
        return digits

    @property
    def _scale(self) -> int:
        return 100 if self.style == "percent" else 1

    def _estimate_text(self, estimate: Estimate, places: int) -> str:
        value = Fraction(estimate.value) * self._scale
        error = Fraction(estimate.error) * self._scale
        text = decimal_text(value, places) + self.unit
        if estimate.method == "simulated":
            return f"{text} ± {decimal_text(error, places)}{self.unit}"
        # A tiny value shows its first two digits, which the bound may not make sure of.
        tiny = 0 < 2 * abs(value) * 10**places < 1
        if tiny and 100 * error > abs(value):
            return f"~{text} (within {decimal_text(error, 0)}{self.unit})"
        return f"~{text}"

    def _number_text(self, digits: int | None) -> str:
        value = self.value
        places = self.places if digits is None else digits
        if isinstance(value, TinyEstimate):
            return "~" + _tiny_text(value, self._scale) + self.unit
        if isinstance(value, Approximation):
            return "≈" + decimal_text(Fraction(value.value) * self._scale, places) + self.unit
        if isinstance(value, Estimate):
            return self._estimate_text(value, self.estimate_places(digits))
        if isinstance(value, Root):
            return Root(value.square * self._scale**2).text(places) + self.unit
        if self.style == "integer" and value.denominator == 1:
            return f"{Decimal(value.numerator):,}"
        if self.style in ("fraction", "integer"):
            return fraction_text(value)
        return decimal_text(value * self._scale, places) + self.unit


def _tiny_text(estimate: TinyEstimate, scale: int = 1) -> str:
    """With an exponent, and with no more digits than the bound leaves room for."""
    sure = estimate.decimal.adjusted() - estimate.decimal_error.adjusted() - 2
    places = min(max(sure, 0), _TINY_PLACES)
    digits, exponent = f"{estimate.decimal:.{places}e}".split("e")
    return f"{digits}e{int(exponent) + round(log10(scale))}"


def quantity_text(value: Quantity, places: int) -> str:
    """A number as a bare decimal."""
    if isinstance(value, Root):
        return value.text(places)
    if isinstance(value, TinyEstimate):
        return _tiny_text(value)
    if isinstance(value, Estimate | Approximation):
        return decimal_text(Fraction(value.value), places)
    return decimal_text(value, places)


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
    if nearest == 0 and isinstance(exact_part, Fraction) and exact_part != 0:
        return None
    return nearest
