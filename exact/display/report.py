"""A result laid out for reading, before a format is chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol

from exact.display.cells import Cell, Figure, cell_text, kind_of, one_line


class Column(NamedTuple):
    """Some rows of a column, as people read them. The heading is given line by line."""

    heading: tuple[str, ...]
    numeric: bool
    cells: list[str]


class Field(NamedTuple):
    """Some rows of a column, for programs and spreadsheets. Any value but a "text" may be None.

    A "number" is an int or a float. A "share" of 1 is a float, or the text of a decimal when a
    number of digits was asked for. A "fraction" is text such as "3/10".
    """

    name: str
    kind: Literal["text", "number", "share", "fraction"]
    values: list[Any]


class Rows(Protocol):
    """Some thousands of rows of a `Listing`. A format asks only for the form that it needs."""

    def __len__(self) -> int: ...

    def columns(self, digits: int | None) -> list[Column]: ...

    def fields(self, digits: int | None) -> list[Field]: ...


@dataclass(frozen=True)
class Table:
    """The first column names the rows, with the second if there are two `naming_columns`.

    A table that is cut short for reading holds what CSV and data frames give, `in_full`.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    naming_columns: int = field(default=1, kw_only=True)
    in_full: Table | None = field(default=None, kw_only=True)

    @property
    def name(self) -> str:
        """What the table goes by in CSV, data frames and formulas."""
        return self.title or self.columns[0]

    def numeric(self, column: int) -> bool:
        """Whether a column holds any number, and so is aligned to the right."""
        return any(isinstance(row[column], Figure | int) for row in self.rows)

    def without(self, heading: str) -> Table:
        """The table with one column left out."""
        index = self.columns.index(heading)
        columns = [*self.columns[:index], *self.columns[index + 1 :]]
        rows = [[*row[:index], *row[index + 1 :]] for row in self.rows]
        return replace(self, columns=columns, rows=rows)

    def as_text(self, digits: int | None) -> list[Column]:
        return [
            Column(
                heading=(one_line(heading),),
                numeric=self.numeric(index),
                cells=[cell_text(row[index], digits) for row in self.rows],
            )
            for index, heading in enumerate(self.columns)
        ]


class Listing(NamedTuple):
    """A table that may be too long to hold. Its rows are written as they are computed.

    CSV and data frames give a report's listing alone. In a workbook it has the sheets of its name.
    """

    name: str
    chunks: Iterable[Rows]
    note: str = ""


class Prose(NamedTuple):
    """A sentence or two, and a list under it, which may be too long to hold.

    In a workbook, the list takes sheets of its own if `sheet` names them.
    """

    text: str
    items: Iterable[str] = ()
    sheet: str = ""


Part = Table | Listing | Prose


@dataclass(frozen=True)
class Report:
    """`parts` may be a generator, whose later parts then hold what a listing's pass has found."""

    title: str
    facts: dict[str, str]
    parts: Iterable[Part]
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    # The table that CSV and `to_dict` give, when that is not simply the report's only table.
    flat: Table | None = field(default=None, kw_only=True)
    # What makes the report for a workbook, when that has a layout of its own.
    workbook: Callable[[], Report] | None = field(default=None, kw_only=True)


def figures_table(title: str, figures: dict[str, Cell], note: str = "") -> Table:
    return Table(title, ["Figure", "Value"], list(figures.items()), note)


def legend(tables: Iterable[Table]) -> str:
    """A note on what kind of number each figure of these tables is, if they have any."""
    cells = (cell for table in tables for row in table.rows for cell in row)
    kinds = {kind_of(cell.value) for cell in cells if isinstance(cell, Figure)}
    others = "All figures" if kinds <= {"exact", "irrational"} else "Other figures"
    said = {
        "simulated": "Figures with ± are simulated, and show one standard error.",
        "enumerated": "Figures with ~ are enumerated: every case was visited and the sum taken "
        "in floats. JSON gives the error bounds.",
        "approximate": "Figures with ≈ are approximations, shown for comparison.",
        "exact": f"{others} are exact; decimals are rounded once.",
        "irrational": "Square roots are taken from exact values.",
    }
    return " ".join(said[kind] for kind in said if kind in kinds)
