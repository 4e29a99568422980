"""A report on one sheet: its title and facts, its tables one under another, and its notes."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exact.common.errors import InputError
from exact.common.numbers import Estimate
from exact.display.cells import Cell, cell_text
from exact.display.figures import Figure
from exact.display.report import Report, Table
from exact.display.workbooks.addresses import Addresses, PlacedTable
from exact.display.workbooks.pages import set_up_pages
from exact.display.workbooks.pen import MOST_COLUMNS, MOST_ROWS, Pen

_NARROWEST, _WIDEST = 9, 60  # letters
_NOTE_LETTERS = 110
_ROWS_MEASURED = 1000


def column_width(texts: Sequence[str]) -> float:
    from rich.cells import cell_len

    longest = max(map(cell_len, texts), default=0)
    return min(max(1.1 * longest + 2, _NARROWEST), _WIDEST)


def _wrapped(text: str) -> list[str]:
    """Prose takes several rows, since one long row would shrink the printed page to fit it."""
    if len(text) <= _NOTE_LETTERS:
        return [text] if text else []
    return textwrap.wrap(text, _NOTE_LETTERS)


def _standard_error(cell: Cell) -> Cell:
    if not (isinstance(cell, Figure) and isinstance(cell.value, Estimate)):
        return None
    if cell.value.method != "simulated":
        return None
    return Figure(Fraction(cell.value.error), cell.style, cell.estimate_places(None))


def _with_errors(table: Table) -> Table:
    """The table, then the errors of its simulated figures as numbers in their own columns."""
    columns = list(table.columns)
    rows = [list(row) for row in table.rows]
    for place, heading in enumerate(table.columns):
        errors = [_standard_error(row[place]) for row in table.rows]
        if any(errors):
            columns.append(f"{heading}, standard error")
            for row, error in zip(rows, errors, strict=True):
                row.append(error)
    return replace(table, columns=columns, rows=rows)


def _placed(tables: Sequence[Table], start: int) -> tuple[list[PlacedTable], int]:
    """Where each table goes, and the first free row after them."""
    placed = []
    row = start
    for table in tables:
        top = row + (3 if table.title else 2)  # after a gap, any title, and the headings
        placed.append(PlacedTable(table, top))
        row = top + len(table.rows) + len(_wrapped(table.note))
    return placed, row


def _require_room(rows: int, columns: int) -> None:
    for count, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if count > most:
            raise InputError(
                f"This result needs {count:,} {what}, and a sheet has {most:,}. Write CSV instead."
            )


def _widths(report: Report, tables: Sequence[Table], digits: int | None) -> list[float]:
    texts: dict[int, list[str]] = {0: list(report.facts)}
    for table in tables:
        for place, heading in enumerate(table.columns):
            cells = [cell_text(row[place], digits) for row in table.rows[:_ROWS_MEASURED]]
            if place == len(table.columns) - 1 and not table.numeric(place):
                cells = []  # such text runs on over the empty cells beside it
            texts.setdefault(place, []).extend([heading, *cells])
    return [column_width(column) for column in texts.values()]


def _follows_numbers(table: Table, column: int) -> bool:
    """Whether a column of text would touch the numbers before it, unless it is indented."""
    return column > 0 and table.numeric(column - 1) and not table.numeric(column)


def _text_style(table: Table, column: int) -> str:
    """Text among numbers is aligned with them."""
    if _follows_numbers(table, column):
        return "text after number"
    return "digits" if table.numeric(column) else "text"


def _heading_style(table: Table, column: int) -> str:
    if _follows_numbers(table, column):
        return "heading after number"
    return "number heading" if table.numeric(column) else "heading"


def _write_table(pen: Pen, sheet: Any, placed: PlacedTable, addresses: Addresses) -> None:
    table, top = placed
    pen.text(sheet, top - 2, 0, table.title, "label")
    for column, heading in enumerate(table.columns):
        pen.text(sheet, top - 1, column, heading, _heading_style(table, column))
    styles = [_text_style(table, column) for column in range(len(table.columns))]
    for row, cells in enumerate(table.rows):
        for column, cell in enumerate(cells):
            if type(cell) is str:  # and not a link
                pen.text(sheet, top + row, column, cell, styles[column])
                continue
            formula = ""
            if isinstance(cell, Figure) and cell.formula is not None:
                formula = addresses.formula(cell.formula, placed, row)
            pen.cell(sheet, top + row, column, cell, formula)
    for row, line in enumerate(_wrapped(table.note), start=top + len(table.rows)):
        pen.text(sheet, row, 0, line, "note")


def _fact_rows(facts: dict[str, str]) -> list[tuple[str, str]]:
    """Each label beside the first line of its fact."""
    rows = []
    for label, fact in facts.items():
        first, *rest = _wrapped(fact) or [""]
        rows += [(label, first), *(("", line) for line in rest)]
    return rows


def write_report_sheet(pen: Pen, name: str, report: Report) -> None:
    """Rows are written from the top down, since the workbook keeps only one in memory."""
    tables = [_with_errors(table) for table in report.tables]
    notes = [line for note in report.footnotes() for line in _wrapped(note)]
    facts = _fact_rows(report.facts)
    warnings = [line for warning in report.warnings for line in _wrapped(f"Warning: {warning}")]
    first_warning = 1 + len(facts)
    placed, end = _placed(tables, start=first_warning + len(warnings))
    widest = max((len(table.columns) for table in tables), default=0)
    _require_room(rows=end + 1 + len(notes), columns=widest)

    sheet = pen.new_sheet(name)
    widths = _widths(report, tables, pen.digits)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    starts = [top - (2 if table.title else 1) for table, top in placed]
    set_up_pages(sheet, sum(widths), [*starts, end + 1, end + 1 + len(notes)])
    pen.text(sheet, 0, 0, report.title, "title")
    for row, (label, fact) in enumerate(facts, start=1):
        pen.text(sheet, row, 0, label, "label")
        pen.text(sheet, row, 1, fact)
    for row, warning in enumerate(warnings, start=first_warning):
        pen.text(sheet, row, 0, warning, "warning")
    addresses = Addresses(placed)
    for each in placed:
        _write_table(pen, sheet, each, addresses)
    for row, note in enumerate(notes, start=end + 1):
        pen.text(sheet, row, 0, note, "note")
