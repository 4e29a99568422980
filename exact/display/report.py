"""A result laid out for reading, before a format is chosen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, log10
from typing import Any, Literal

from exact.common.numbers import Estimate, Root, decimal_text

Quantity = Fraction | Root | Estimate

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Figure:
    """A number and how to show it. An "integer" is a count of combinations."""

    value: Quantity
    style: Literal["percent", "decimal", "fraction", "integer"]
    places: int = 0
    mark: str = ""

    def text(self, digits: int | None) -> str:
        value, unit = self.value, "%" * (self.style == "percent")
        places, scale = self.places if digits is None else digits, 100 if unit else 1
        if isinstance(value, Root):
            text = value.text(places)
        elif isinstance(value, Estimate):
            text = _estimate_text(value, scale, unit, places, digits is None)
        elif self.style == "fraction" or (self.style == "integer" and value.denominator > 1):
            text = str(value)
        elif self.style == "integer":
            text = f"{int(value):,}"
        else:
            text = decimal_text(value * scale, places) + unit
        return self.mark + text


def _estimate_text(estimate: Estimate, scale: int, unit: str, places: int, free: bool) -> str:
    value, error = Fraction(estimate.value) * scale, estimate.error * scale
    sure = -floor(log10(error)) if error else places  # the place of the error's first digit
    if estimate.method == "enumerated":
        return "~" + decimal_text(value, max(0, min(places, sure - 1) if error else places)) + unit
    places = max(0, sure + 1) if free else places
    return f"{decimal_text(value, places)}{unit} ± {decimal_text(Fraction(error), places)}{unit}"


class Link(str):
    """The name of a file beside the one being written."""


Cell = str | int | Figure | None


def percent(value: Quantity | None, places: int = 4) -> Cell:
    return None if value is None else Figure(value, "percent", places)


def decimal(value: Quantity | None, places: int = 6) -> Cell:
    return None if value is None else Figure(value, "decimal", places)


def fraction(value: Fraction) -> Figure:
    return Figure(value, "fraction")


def combinations(count: int) -> Figure:
    return Figure(Fraction(count), "integer")


def one_line(text: str) -> str:
    """A user's text, with nothing in it that could steer a terminal or break a row."""
    return _CONTROL.sub(" ", text)


def cell_text(cell: Cell, digits: int | None) -> str:
    if isinstance(cell, Figure):
        return cell.text(digits)
    if isinstance(cell, Link):
        return Link(one_line(cell))
    return "-" if cell is None else one_line(str(cell))


@dataclass(frozen=True)
class Table:
    """The first column names the rows."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Figure | int) for row in self.rows)


@dataclass(frozen=True)
class Report:
    """`data` is the JSON form; it may hold quantities, which become number objects."""

    title: str
    facts: dict[str, str]
    tables: Sequence[Table]
    data: dict[str, Any]
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    # The table that CSV holds, when that is not simply the report's only table.
    flat: Table | None = field(default=None, kw_only=True)

    def figures(self) -> Iterator[Figure]:
        cells = (cell for table in self.tables for row in table.rows for cell in row)
        return (cell for cell in cells if isinstance(cell, Figure))

    def footnotes(self) -> list[str]:
        """The notes, then what kind of number each figure is."""
        kinds = {kind_of(figure.value) for figure in self.figures()}
        others = "All figures" if kinds <= {"exact", "irrational"} else "Other figures"
        said = {
            "simulated": "Figures with ± are simulated, and show one standard error.",
            "enumerated": "Figures with ~ are enumerated: every case was visited and the sum taken "
            "in floats. JSON gives the error bounds.",
            "exact": f"{others} are exact; decimals are rounded once.",
            "irrational": "Square roots are taken from exact values.",
        }
        legend = " ".join(sentence for kind, sentence in said.items() if kind in kinds)
        return [*self.notes, *([legend] if legend else [])]


def kind_of(value: Quantity) -> str:
    if isinstance(value, Estimate):
        return value.method
    return "irrational" if isinstance(value, Root) else "exact"
