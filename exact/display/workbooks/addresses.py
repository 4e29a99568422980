"""Turning the references in a cell's formula into addresses."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from exact.display.cell_formulas import At, CellFormula, Span
from exact.display.cells import Cell, cell_text
from exact.display.figures import Figure
from exact.display.report import Table
from exact.display.workbooks.pen import number_of


class PlacedTable(NamedTuple):
    """A table, and the row of the sheet that holds its first row of cells."""

    table: Table
    top: int


class _Address(NamedTuple):
    text: str
    needs_array: bool  # arithmetic on a range is only done in an array formula


def _only(places: list[int], what: str) -> int:
    """A reference that fits none or several is a fault in a view, and must not be guessed at."""
    if len(places) != 1:
        raise LookupError(f"A formula refers to {what}, which fits {len(places)} places.")
    return places[0]


def _row_place(table: Table, row: str | int) -> int:
    if isinstance(row, int):
        return range(len(table.rows))[row]
    labels = [cell_text(cells[0], None) for cells in table.rows]
    return _only([place for place, label in enumerate(labels) if label == row], f"row {row!r}")


def _is_count_in_text(cell: Cell) -> bool:
    """Whether a cell holds a count of over 15 digits, which SUM would pass over in silence."""
    if isinstance(cell, int):
        cell = Figure(Fraction(cell), "integer")
    if not isinstance(cell, Figure) or number_of(cell) is not None:
        return False
    if isinstance(cell.value, Fraction) and cell.value.denominator == 1 and not cell.mark:
        return True
    raise LookupError(
        f"A formula refers to {cell_text(cell, None)}, which a workbook holds as text."
    )


class Addresses:
    """Where each table of a sheet lies."""

    def __init__(self, tables: Sequence[PlacedTable]) -> None:
        self._tables = tables

    def _named(self, name: str) -> PlacedTable:
        places = [place for place, each in enumerate(self._tables) if each.table.name == name]
        return self._tables[_only(places, f"table {name!r}")]

    def _address(self, reference: At | Span, own: PlacedTable, own_row: int) -> _Address:
        table, top = own if reference.table is None else self._named(reference.table)
        headings = enumerate(table.columns)
        places = [place for place, heading in headings if heading == reference.column]
        column = _only(places, f"column {reference.column!r}")
        if isinstance(reference, At):
            row = _row_place(table, own_row if reference.row is None else reference.row)
            address = xl_rowcol_to_cell(top + row, column)
            if _is_count_in_text(table.rows[row][column]):
                return _Address(f"VALUE({address})", needs_array=False)
            return _Address(address, needs_array=False)

        first = _row_place(table, reference.first)
        last = _row_place(table, reference.last)
        ends = [xl_rowcol_to_cell(top + row, column) for row in (first, last)]
        address = ":".join(ends)
        if any(_is_count_in_text(cells[column]) for cells in table.rows[first : last + 1]):
            return _Address(f"({address}+0)", needs_array=True)
        return _Address(address, needs_array=False)

    def formula(self, formula: CellFormula, own: PlacedTable, own_row: int) -> str:
        """The formula of a cell in this row of this table, as XlsxWriter takes it."""
        found = {name: self._address(each, own, own_row) for name, each in formula.references}
        text = "=" + formula.text.format_map({name: each.text for name, each in found.items()})
        if any(each.needs_array for each in found.values()):
            return f"{{{text}}}"
        return text
