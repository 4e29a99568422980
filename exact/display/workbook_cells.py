"""One cell of a workbook: its type, its format, and the addresses in its formula.

XlsxWriter cuts or drops what passes Excel's limits, and writes numbers to 16 digits. So the limits
are checked here, and long counts are written as text.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from exact.common.errors import InputError, quote
from exact.common.numbers import Approximation, Estimate, fraction_text
from exact.display.cells import (
    At,
    Cell,
    CellFormula,
    Figure,
    Link,
    Span,
    cell_text,
    nearest_float,
    without_escapes,
)
from exact.display.report import Table

# Excel's limits.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_LETTERS = 32_767
MOST_DIGITS = 15

_SMALLEST, _LARGEST = 1e-307, 1e307
_TOO_LONG = "(too many digits for a cell: JSON and CSV have them)"

# "@" keeps text as text even if someone edits the cell.
_STYLES: dict[str, dict[str, Any]] = {
    "text": {"num_format": "@"},
    "text after number": {"num_format": "@", "indent": 1},
    "prose": {},  # Excel shows a long text in the format "@" as a row of #
    "digits": {"num_format": "@", "align": "right"},
    "title": {"bold": True, "font_size": 14},
    "label": {"bold": True},
    "heading": {"bold": True, "bottom": 1},
    "heading after number": {"bold": True, "bottom": 1, "indent": 1},
    "number heading": {"bold": True, "bottom": 1, "align": "right"},
    "note": {"font_color": "#555555"},
    "warning": {"bold": True, "font_color": "#A40000"},
}
_INPUT = {"font_color": "#0000C0", "bg_color": "#FFF8DC"}
_LONGEST_IN_TEXT_FORMAT = 255


def decimal_format(value: float, places: int, unit: str) -> str:
    """The number format for so many places, or for more if the value would show as zero."""
    size = abs(value) * (100 if unit else 1)
    if 0 < size * 10**places < 0.5:
        while size * 10**places < 9.95 and places <= MOST_DIGITS:
            places += 1
        if places > MOST_DIGITS:
            return "0.0E+00"
    if not places:
        return f"0{unit}"
    return f"0.{'0' * places}{unit}"


def number_of(figure: Figure) -> float | None:
    """None for a figure that a spreadsheet's number would spoil, which is written as text."""
    value = figure.value
    if isinstance(value, Fraction) and figure.style in ("integer", "fraction"):
        fits = value.denominator == 1 and abs(value) < 10**MOST_DIGITS
        return value.numerator if fits else None
    number = nearest_float(value)
    if number is None or (number and not _SMALLEST < abs(number) < _LARGEST):
        return None
    return number


def _literal(text: str) -> str:
    """Text within a number format."""
    return f'"{text}"' if text else ""


class Pen:
    """Writes cells to the sheets of one workbook, and keeps each format once."""

    def __init__(self, workbook: Any, digits: int | None) -> None:
        self._workbook = workbook
        self._digits = None if digits is None else min(digits, MOST_DIGITS)
        self._styles = {name: workbook.add_format(style) for name, style in _STYLES.items()}
        self._number_formats: dict[str, Any] = {}

    @property
    def digits(self) -> int | None:
        """The places asked for, as far as a spreadsheet's numbers have them."""
        return self._digits

    def new_sheet(self, name: str) -> Any:
        sheet = self._workbook.add_worksheet(name)
        sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{MOST_ROWS}"})
        sheet.set_landscape()
        return sheet

    def number_format(self, code: str) -> Any:
        if code not in self._number_formats:
            self._number_formats[code] = self._workbook.add_format({"num_format": code})
        return self._number_formats[code]

    def text(self, sheet: Any, row: int, column: int, text: str, style: str = "text") -> None:
        """Text is never read as a formula, a number or a link."""
        if not text.isprintable():
            text = without_escapes(text).encode(errors="replace").decode()
        letters = len(text.encode("utf-16-le")) // 2  # Excel counts an emoji as two
        if letters > MOST_LETTERS:
            raise InputError(
                f"{quote(text)} has {letters:,} characters, and a workbook's cell holds "
                f"{MOST_LETTERS:,}. Write CSV instead."
            )
        if len(text) > _LONGEST_IN_TEXT_FORMAT and _STYLES[style].get("num_format") == "@":
            style = "prose"
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, unless it comes in pieces.
            sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], self._styles[style])
        elif text:
            sheet.write_string(row, column, text, self._styles[style])

    def digits_as_text(self, sheet: Any, row: int, column: int, digits: str) -> None:
        """A fraction, or a count that has more digits than a spreadsheet's number keeps."""
        self.text(
            sheet, row, column, digits if len(digits) <= MOST_LETTERS else _TOO_LONG, "digits"
        )

    def _format_code(self, figure: Figure, number: float) -> str:
        if figure.style in ("integer", "fraction"):
            return _literal(figure.mark) + "#,##0"
        places = figure.places if self._digits is None else self._digits
        before, after = figure.mark, ""
        if isinstance(figure.value, Approximation):
            before += "≈"
        if isinstance(figure.value, Estimate):
            places = figure.estimate_places(self._digits)
            if figure.value.method == "enumerated":
                before += "~"
            else:
                after = " ±" + figure.text(self._digits).partition("±")[2]
        code = decimal_format(number, min(places, MOST_DIGITS), figure.unit)
        if figure.grouped and abs(number) >= 1:
            code = "#,##" + code
        if not before:
            return code + _literal(after)
        # The second section is for negative numbers, whose sign would otherwise precede the mark.
        return ";".join(_literal(before + sign) + code + _literal(after) for sign in ("", "-"))

    def cell(self, sheet: Any, row: int, column: int, cell: Cell, formula: str = "") -> None:
        """Any cell of a table. A figure with a `formula` is that formula's saved value."""
        if cell is None:
            return
        if isinstance(cell, Link):
            sheet.write_url(row, column, f"external:{cell}", string=str(cell))
            return
        if isinstance(cell, str):
            self.text(sheet, row, column, cell)
            return
        figure = cell if isinstance(cell, Figure) else Figure(Fraction(cell), "integer")
        number = number_of(figure)
        if number is None:
            self.digits_as_text(sheet, row, column, self._all_digits(figure))
            return
        code = self._format_code(figure, number)
        format = self.number_format(code)
        if figure.is_input:
            format = self._workbook.add_format(_INPUT | {"num_format": code})
        if formula:
            sheet.write_formula(row, column, formula, format, number)
        else:
            sheet.write_number(row, column, number, format)

    def _all_digits(self, figure: Figure) -> str:
        """A count has no commas, which other locales would read as decimal points."""
        if isinstance(figure.value, Fraction) and figure.style == "integer":
            return figure.mark + fraction_text(figure.value)
        return figure.text(self._digits)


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
