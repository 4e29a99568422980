"""A long report: its rows as they are read, its problems, and a last sheet about them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from exact.common.errors import InputError
from exact.display.long_report import Field, LongReport
from exact.display.report import Report
from exact.display.workbooks.pen import MOST_COLUMNS, MOST_ROWS, Pen, decimal_format
from exact.display.workbooks.report_sheet import column_width, write_report_sheet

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
        elif isinstance(value, str):
            self._pen.digits_as_text(self._sheet, self._row, column, value)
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


def _about(report: LongReport, row_sheets: int) -> Report:
    """The opening and the ending, as one report."""
    opening, ending = report.opening, report.ending()
    notes = [*opening.notes, ending.verdict, *ending.details, *ending.notes, _NOTE]
    if row_sheets > 1:
        notes.append(f"A sheet holds {MOST_ROWS:,} rows, so these take {row_sheets} sheets.")
    return replace(
        opening,
        tables=[*opening.tables, *ending.tables],
        notes=[note for note in notes if note],
        warnings=[*opening.warnings, *ending.warnings],
    )


def write_row_sheets(pen: Pen, report: LongReport) -> None:
    rows = _List(pen, report.key.capitalize())
    problems = _List(pen, "Problems")
    for run in report.rows():
        rows.add(run.fields(None))
        problems.add([Field("Problem", "text", list(run.problem_lines()))])
    write_report_sheet(pen, "About", _about(report, rows.sheets))
