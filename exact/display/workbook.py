"""A report as a workbook.

XlsxWriter keeps one row in memory, and drops a cell of an earlier row in silence, so every sheet is
written from the top down. It also cuts or drops what passes Excel's limits, and writes numbers to
16 digits. So the limits are checked here, and long counts are written as text.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from exact.common.errors import InputError, quote
from exact.common.numbers import Approximation, Estimate, fraction_text
from exact.common.version import VERSION
from exact.display.cells import (
    At,
    Cell,
    CellFormula,
    Figure,
    Link,
    cell_text,
    kind_of,
    nearest_float,
    without_escapes,
)
from exact.display.report import Field, Listing, Report, Table, legend
from exact.display.writer import width_of, wrapped

# Excel's limits.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_LETTERS = 32_767
MOST_DIGITS = 15

# What a landscape page holds at full size, be it A4 or Letter.
_PAGE_LETTERS = 145
_PAGE_ROWS = 33
_PROSE_LETTERS = 110  # one longer row would shrink the printed page to fit it

_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14},
    "label": {"bold": True},
    "heading": {"bold": True, "bottom": 1},
    "note": {"font_color": "#555555"},
    "warning": {"bold": True, "font_color": "#A40000"},
    "input": {"font_color": "#0000C0", "bg_color": "#FFF8DC"},
    "right": {"align": "right"},
    "indented": {"indent": 1},
}


class _Entry(NamedTuple):
    """One cell. `styles` are names in `_STYLES`, and `code` is a number's format."""

    value: str | float | None
    styles: str = ""
    code: str = ""
    formula: str = ""


def _format(workbook: Any, styles: str, code: str) -> Any:
    properties = {key: x for style in styles.split() for key, x in _STYLES[style].items()}
    return workbook.add_format(properties | {"num_format": code or "General"})


class _Sheet:
    """A sheet, with each column wide enough for its `texts`."""

    def __init__(self, workbook: Any, name: str, texts: Iterable[Iterable[str]]) -> None:
        self.sheet, self.rows = workbook.add_worksheet(name), 0
        self._format = cache(partial(_format, workbook))
        longest = (max(map(width_of, column), default=0) for column in texts)
        self.widths = [min(max(1.1 * letters + 2, 9), 60) for letters in longest]
        for column, width in enumerate(self.widths):
            self.sheet.set_column(column, column, width)
        self.sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{MOST_ROWS}"})
        self.sheet.set_landscape()

    def add(self, row: Sequence[_Entry]) -> None:
        if self.rows == MOST_ROWS or len(row) > MOST_COLUMNS:
            raise InputError(
                f"This result needs more than a sheet's {MOST_ROWS:,} rows or {MOST_COLUMNS:,} "
                "columns. Write CSV instead."
            )
        for column, (value, styles, code, formula) in enumerate(row):
            if isinstance(value, Link):
                self.sheet.write_url(self.rows, column, f"external:{value}", string=str(value))
            elif isinstance(value, str):
                self._write_text(column, value, styles)
            elif formula:  # it is saved with its value, for programs that calculate nothing
                format = self._format(styles, code)
                self.sheet.write_formula(self.rows, column, formula, format, value)
            elif value is not None:
                self.sheet.write_number(self.rows, column, value, self._format(styles, code))
        self.rows += 1

    def _write_text(self, column: int, text: str, styles: str) -> None:
        """Text is never read as a formula, a number or a link."""
        if not text.isprintable():
            text = without_escapes(text).encode(errors="replace").decode()
        letters = len(text.encode("utf-16-le")) // 2  # Excel counts an emoji as two
        if letters > MOST_LETTERS:
            raise InputError(
                f"{quote(text)} has {letters:,} characters, and a workbook's cell holds "
                f"{MOST_LETTERS:,}. Write CSV instead."
            )
        # "@" keeps text as text if the cell is edited, but Excel shows a long text in it as ###.
        format = self._format(styles, "@" if letters <= 255 else "")
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, unless it comes in pieces.
            self.sheet.write_rich_string(self.rows, column, text[:1], text[1:2], text[2:], format)
        elif text:
            self.sheet.write_string(self.rows, column, text, format)


def _digits_as_text(digits: str) -> _Entry:
    too_long = "(too many digits for a cell: JSON and CSV have them)"
    return _Entry(digits if len(digits) <= MOST_LETTERS else too_long, "right")


def _decimal_code(value: float, places: int, unit: str) -> str:
    """The number format for so many places, or for more if the value would show as zero."""
    size = abs(value) * (100 if unit else 1)
    if 0 < size * 10**places < 0.5:
        while size * 10**places < 9.95 and places <= MOST_DIGITS:
            places += 1
        if places > MOST_DIGITS:
            return "0.0E+00"
    return f"0.{'0' * places}{unit}" if places else f"0{unit}"


def _code_of(figure: Figure, number: float, digits: int | None) -> str:
    """The number format that shows a figure as a report does."""
    before, after, places = figure.mark, "", figure.shown_places(digits)
    if isinstance(figure.value, Approximation):
        before += "≈"
    elif kind_of(figure.value) == "enumerated":
        before += "~"
    elif kind_of(figure.value) == "simulated":
        after = f'" ±{figure.text(digits).partition("±")[2]}"'
    code = _decimal_code(number, min(places, MOST_DIGITS), figure.unit) + after
    if figure.style in ("integer", "fraction"):
        code = "#,##0"
    elif figure.grouped and abs(number) >= 1:
        code = "#,##" + code
    # The second section is for negative numbers, whose sign would otherwise precede the mark.
    return f'"{before}"{code};"{before}-"{code}' if before else code


def _entry(cell: Cell, digits: int | None, text_style: str = "") -> _Entry:
    """A figure that a spreadsheet's number would spoil is written as text."""
    if cell is None or isinstance(cell, str):
        return _Entry(cell, text_style)
    figure = cell if isinstance(cell, Figure) else Figure(Fraction(cell), "integer")
    value, number = figure.value, nearest_float(figure.value)
    if isinstance(value, Fraction) and figure.style in ("integer", "fraction"):
        if value.denominator > 1 or abs(value) >= 10**MOST_DIGITS:
            # With no commas, which other locales would read as decimal points.
            return _digits_as_text(figure.mark + fraction_text(value))
        number = value.numerator
    if number is None or (number and not 1e-307 < abs(number) < 1e307):
        return _digits_as_text(figure.text(digits))
    return _Entry(number, "input" * figure.is_input, _code_of(figure, number, digits))


class _Placed(NamedTuple):
    """A table, and the row of the sheet that holds its first row of cells."""

    table: Table
    top: int


def _only(names: Iterable[str], name: str) -> int:
    """A reference that fits none or several is a fault in a report, and is not guessed at."""
    indices = [index for index, each in enumerate(names) if each == name]
    if len(indices) != 1:
        raise LookupError(f"A formula refers to {name!r}, which fits {len(indices)} places.")
    return indices[0]


def _row_index(table: Table, row: str | int) -> int:
    if isinstance(row, int):
        return range(len(table.rows))[row]
    return _only((cell_text(cells[0], None) for cells in table.rows), row)


def _formula(formula: CellFormula, placed: list[_Placed], own: _Placed, own_row: int) -> str:
    """The formula of a cell in this row of its `own` table, with an address for each reference."""
    addresses, template = {}, "={}"
    for name, to in formula.references:
        named = (each.table.name for each in placed)
        table, top = own if to.table is None else placed[_only(named, to.table)]
        column = _only(table.columns, to.column)
        if isinstance(to, At):
            ends = [_row_index(table, own_row if to.row is None else to.row)]
        else:
            ends = [_row_index(table, to.first), _row_index(table, to.last)]
        address = ":".join(xl_rowcol_to_cell(top + row, column) for row in ends)
        cells = (row[column] for row in table.rows[ends[0] : ends[-1] + 1])
        values = (_entry(cell, None).value for cell in cells if not isinstance(cell, str))
        texts = [value for value in values if isinstance(value, str)]
        if not all(text.lstrip("-").isdecimal() for text in texts):
            raise LookupError(f"A formula refers to {texts}, which a workbook holds as text.")
        if texts and isinstance(to, At):  # SUM would pass over a long count in silence
            address = f"VALUE({address})"
        elif texts:  # arithmetic on a range is done only in an array formula
            address, template = f"({address}+0)", "{{={}}}"
        addresses[name] = address
    return template.format(formula.text.format_map(addresses))


def _standard_error(cell: Cell) -> Cell:
    if not (isinstance(cell, Figure) and isinstance(cell.value, Estimate)):
        return None
    error = Figure(Fraction(cell.value.error), cell.style, cell.shown_places(None))
    return error if cell.value.method == "simulated" else None


def _with_errors(table: Table) -> Table:
    """The table, then the errors of its simulated figures as numbers in their own columns."""
    errors = [list(map(_standard_error, row)) for row in table.rows]
    held = [index for index, column in enumerate(zip(*errors, strict=True)) if any(column)]
    headings = [f"{table.columns[index]}, standard error" for index in held]
    rows = [
        [*row, *(x[index] for index in held)] for row, x in zip(table.rows, errors, strict=True)
    ]
    return replace(table, columns=[*table.columns, *headings], rows=rows)


def _alignments(table: Table) -> list[str]:
    """Text among numbers is aligned with them. Text after them would touch them unless indented."""
    numeric = [False, *map(table.numeric, range(len(table.columns)))]
    return ["right" if own else "indented" * before for before, own in pairwise(numeric)]


def _prose(texts: Iterable[str], style: str) -> list[list[_Entry]]:
    return [[_Entry(x, style)] for text in texts if text for x in wrapped(text, _PROSE_LETTERS)]


def _page_breaks(edges: Sequence[int], page_rows: int) -> list[int]:
    """The rows that start pages, so that a block between two edges is broken only if it must be.

    >>> _page_breaks([5, 20, 35, 100, 110], 30)
    [20, 35, 65, 95]
    """
    tops = [0]
    for start, end in pairwise(edges):
        if end - tops[-1] > page_rows:
            tops += range(start, end, page_rows)
    return tops[1:]


def _report_sheet(
    workbook: Any, name: str, report: Report, tables: list[Table], digits: int | None
) -> None:
    """The title and facts, the tables one under another, and the notes."""
    rows = [[_Entry(report.title, "title")]]
    for label, fact in report.facts.items():
        for number, line in enumerate(wrapped(fact, _PROSE_LETTERS)):
            rows.append([_Entry("" if number else label, "label"), _Entry(line)])
    rows += _prose((f"Warning: {warning}" for warning in report.warnings), "warning")
    placed, edges, texts = [], [], {0: list(report.facts)}
    for table in map(_with_errors, tables):
        edges.append(len(rows) + 1)
        aligned = zip(table.columns, _alignments(table), strict=True)
        headings = [_Entry(heading, f"heading {alignment}") for heading, alignment in aligned]
        rows += [[], *_prose([table.title], "label"), headings]
        placed.append(_Placed(table, len(rows)))
        rows += [*([] for _ in table.rows), *_prose([table.note], "note")]
        for index, column in enumerate(replace(table, rows=table.rows[:1000]).as_text(digits)):
            runs_on = index == len(table.columns) - 1 and not column.numeric  # over empty cells
            texts.setdefault(index, []).extend(
                [*column.heading, *([] if runs_on else column.cells)]
            )
    edges.append(len(rows) + 1)
    rows += [[], *_prose([*report.notes, legend(tables)], "note")]
    for own in placed:  # now that a formula can refer to any table
        alignments = _alignments(own.table)
        for index, cells in enumerate(own.table.rows):
            for cell, alignment in zip(cells, alignments, strict=True):
                entry = _entry(cell, digits, alignment)
                if isinstance(cell, Figure) and cell.formula:
                    entry = entry._replace(formula=_formula(cell.formula, placed, own, index))
                rows[own.top + index].append(entry)

    made = _Sheet(workbook, name, texts.values())
    made.sheet.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.6)
    made.sheet.set_footer("&RPage &P of &N", {"margin": 0.3})
    made.sheet.fit_to_pages(1, 0)  # a sheet that is wider is shrunk, and has more rows on a page
    page_rows = int(_PAGE_ROWS * max(1, sum(made.widths) / _PAGE_LETTERS))
    made.sheet.set_h_pagebreaks(_page_breaks([*edges, len(rows)], page_rows))
    for row in rows:
        made.add(row)


def _list_sheets(workbook: Any, name: str, chunks: Iterable[list[Field]], places: int) -> int:
    """Rows under headings, on as many sheets as they need. Gives that number."""

    def entry(field: Field, value: Any) -> _Entry:
        if value is None or field.kind == "text":
            return _Entry(value)
        if isinstance(value, str):
            return _digits_as_text(value)
        return _Entry(value, "", _decimal_code(value, places, "%") if field.kind == "share" else "")

    def widest(field: Field) -> list[str]:
        shown = ["-100.%" + "0" * places] if field.kind == "share" else map(str, field.values)
        return [field.name, *shown]

    sheets: list[_Sheet] = []
    for fields in chunks:
        for values in zip(*(field.values for field in fields), strict=True):
            if not sheets or sheets[-1].rows == MOST_ROWS:
                title = f"{name} {len(sheets) + 1}" if sheets else name
                sheets.append(sheet := _Sheet(workbook, title, map(widest, fields)))
                sheet.sheet.freeze_panes(1, 0)
                sheet.add(
                    [_Entry(x.name, "heading" + " right" * (x.kind != "text")) for x in fields]
                )
            sheets[-1].add(list(map(entry, fields, values)))
    return len(sheets)


def _write_sheets(workbook: Any, report: Report, digits: int | None) -> None:
    """Each listing or long list has its own sheets, and all the rest shares the last."""
    tables, notes, name = [], [], "Report"
    for part in report.parts:
        if isinstance(part, Table):
            tables.append(part)
        elif isinstance(part, Listing):
            chunks, name = (rows.fields(None) for rows in part.chunks), "About"
            sheets = _list_sheets(workbook, part.name, chunks, 4 if digits is None else digits)
            notes.append("Figures are exact values, rounded to a spreadsheet's number.")
            if sheets > 1:
                notes.append(f"A sheet holds {MOST_ROWS:,} rows, so these take {sheets} sheets.")
        elif part.sheet:
            _list_sheets(
                workbook, part.sheet, ([Field(part.sheet, "text", [x])] for x in part.items), 0
            )
        else:
            notes += [part.text, *part.items]
    _report_sheet(workbook, name, replace(report, notes=[*notes, *report.notes]), tables, digits)


def workbook_pieces(report: Report, digits: int | None) -> Iterator[bytes]:
    """Rows go to a scratch folder as they are made, so memory does not grow with a long report."""
    with TemporaryDirectory(prefix="exact-", ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, "workbook.xlsx")
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = xlsxwriter.Workbook(str(path), options)
        workbook.set_properties({"comments": f"Made by exact {VERSION}"})
        try:
            _write_sheets(workbook, report, digits and min(digits, MOST_DIGITS))
            workbook.close()
        except FileCreateError as error:  # XlsxWriter wraps what the system said
            raise error.args[0] from None
        finally:
            for sheet in workbook.worksheets():  # Windows cannot remove a file that is open
                sheet.row_data_fh.close()
        with path.open("rb") as made:
            yield from iter(partial(made.read, 1 << 20), b"")
