"""A report as a workbook.

XlsxWriter keeps one row in memory, and drops a cell of an earlier row in silence. So every sheet is
written from the top down.
"""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from exact.common.errors import InputError
from exact.common.numbers import Estimate
from exact.common.version import VERSION
from exact.display.cells import Cell, Figure, cell_text
from exact.display.report import Field, Listing, Report, Table, legend
from exact.display.workbook_cells import (
    MOST_COLUMNS,
    MOST_ROWS,
    Addresses,
    Pen,
    PlacedTable,
    decimal_format,
)
from exact.display.writer import width_of

# What a landscape page holds at full size, be it A4 or Letter.
_PAGE_LETTERS = 145
_PAGE_ROWS = 33

_FEWEST_ROWS = 6  # of a table that is longer than a page, before its first break


def page_breaks(edges: Sequence[int], page_rows: int) -> list[int]:
    """The rows that start pages, for blocks of rows that lie between these edges.

    >>> page_breaks([5, 20, 35, 100, 110], 30)
    [20, 50, 80]
    """
    tops = [0]
    for start, end in pairwise(edges):
        room = tops[-1] + page_rows - start
        rows = end - start
        if room < (rows if rows <= page_rows else _FEWEST_ROWS):
            tops.append(start)
        while end - tops[-1] > page_rows:
            tops.append(tops[-1] + page_rows)
    return tops[1:]


def set_up_pages(sheet: Any, letters: float, edges: Sequence[int]) -> None:
    """A sheet that is wider than the page is shrunk, and so has more rows on each."""
    sheet.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.6)
    sheet.set_footer("&RPage &P of &N", {"margin": 0.3})
    sheet.fit_to_pages(1, 0)
    sheet.set_h_pagebreaks(page_breaks(edges, int(_PAGE_ROWS * max(1, letters / _PAGE_LETTERS))))


_NARROWEST, _WIDEST = 9, 60  # letters
_NOTE_LETTERS = 110
_ROWS_MEASURED = 1000


def column_width(texts: Sequence[str]) -> float:
    longest = max(map(width_of, texts), default=0)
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


def _write_report_sheet(pen: Pen, name: str, report: Report, own: list[Table]) -> None:
    """The title and facts, the report's `own` tables one under another, and the notes."""
    tables = list(map(_with_errors, own))
    notes = [line for note in [*report.notes, *legend(own)] for line in _wrapped(note)]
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


_SHARE_PLACES = 4
_NOTE = "Figures are exact values, rounded to a spreadsheet's number."


class _List:
    """Rows under a heading, which go on to further sheets when one is full."""

    def __init__(self, pen: Pen, name: str) -> None:
        self._pen = pen
        self._name = name
        self._places = _SHARE_PLACES if pen.digits is None else pen.digits
        self._sheet: Any = None
        self._row = MOST_ROWS
        self.sheets = 0

    def _start_sheet(self, fields: list[Field]) -> None:
        if len(fields) > MOST_COLUMNS:
            raise InputError(f"A sheet has only {MOST_COLUMNS:,} columns. Write CSV instead.")
        self.sheets += 1
        name = self._name if self.sheets == 1 else f"{self._name} {self.sheets}"
        self._sheet = self._pen.new_sheet(name)
        self._sheet.freeze_panes(1, 0)
        for column, field in enumerate(fields):
            texts = [field.name]
            if field.kind == "share":
                texts.append("-100.%" + "0" * self._places)
            else:
                texts += [str(value) for value in field.values]
            self._sheet.set_column(column, column, column_width(texts))
            style = "heading" if field.kind == "text" else "number heading"
            self._pen.text(self._sheet, 0, column, field.name, style)
        self._row = 1

    def _write(self, column: int, kind: str, value: Any) -> None:
        if kind == "text":
            self._pen.text(self._sheet, self._row, column, value)
        elif isinstance(value, str) or kind == "fraction":
            self._pen.digits_as_text(self._sheet, self._row, column, str(value))
        elif kind == "share":
            format = self._pen.number_format(decimal_format(value, self._places, "%"))
            self._sheet.write_number(self._row, column, value, format)
        else:
            self._sheet.write_number(self._row, column, value)

    def add(self, fields: list[Field]) -> None:
        kinds = [field.kind for field in fields]
        for values in zip(*(field.values for field in fields), strict=True):
            if self._row == MOST_ROWS:
                self._start_sheet(fields)
            for column, value in enumerate(values):
                if value is not None:
                    self._write(column, kinds[column], value)
            self._row += 1


def _write_sheets(pen: Pen, report: Report) -> None:
    """Each listing or long list has its own sheets, and all the rest shares the last."""
    tables, notes, name = [], [], "Report"
    for part in report.parts:
        if isinstance(part, Table):
            tables.append(part)
        elif isinstance(part, Listing):
            rows, name = _List(pen, part.name), "About"
            for chunk in part.chunks:
                rows.add(chunk.fields(None))
            notes.append(_NOTE)
            if rows.sheets > 1:
                notes.append(
                    f"A sheet holds {MOST_ROWS:,} rows, so these take {rows.sheets} sheets."
                )
        elif part.sheet:
            rows, items = _List(pen, part.sheet), iter(part.items)
            while texts := list(islice(items, _ROWS_MEASURED)):
                rows.add([Field(part.sheet, "text", texts)])
        else:
            notes += [part.text, *part.items]
    _write_report_sheet(pen, name, replace(report, notes=[*notes, *report.notes]), tables)


def _fill_and_close(workbook: Any, report: Report, digits: int | None) -> None:
    try:
        _write_sheets(Pen(workbook, digits), report)
        workbook.close()
    except FileCreateError as error:  # XlsxWriter wraps what the system said
        raise error.args[0] from None
    finally:
        for sheet in workbook.worksheets():  # Windows cannot remove a file that is open
            sheet.row_data_fh.close()


def write_workbook(report: Report, file: BinaryIO, digits: int | None) -> None:
    """Rows go to a scratch folder as they are made, so memory does not grow with a long report."""
    if file.isatty():
        raise InputError("A workbook cannot be shown on a terminal. Write it to a file, NAME.xlsx.")
    with TemporaryDirectory(prefix="exact-", ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, "workbook.xlsx")
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = xlsxwriter.Workbook(str(path), options)
        workbook.set_properties({"comments": f"Made by exact {VERSION}"})
        _fill_and_close(workbook, report, digits)
        with path.open("rb") as made:
            shutil.copyfileobj(made, file)
