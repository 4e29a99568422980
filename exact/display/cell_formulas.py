"""Spreadsheet formulas that name other cells by table, row and column, and never by address.

A table goes by its title, or if it has none by its first heading, and a column by its heading. A
row goes by the text of its first cell, or by its place: 0 is the first, and -1 the last.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class At:
    """One cell. The row and the table, if left out, are those of the formula's own cell."""

    column: str
    row: str | int | None = None
    table: str | None = None


@dataclass(frozen=True)
class Span:
    """The cells of a column from the row `first` to the row `last`, both included."""

    column: str
    first: str | int = 0
    last: str | int = -1
    table: str | None = None


@dataclass(frozen=True)
class CellFormula:
    """`text` has a name in braces for each reference, as in "SUM({returns})"."""

    text: str
    references: tuple[tuple[str, At | Span], ...]
