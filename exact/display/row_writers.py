"""The formats that people read, written a part at a time for a long report."""

from __future__ import annotations

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from exact.display import markup
from exact.display.long_report import Column
from exact.display.report import Report, Table
from exact.display.safe_text import one_line

_GAP = "  "


class RowWriter(ABC):
    """Each method gives the text of one part. They are called in about this order."""

    @abstractmethod
    def opening(self, report: Report, digits: int | None) -> str: ...

    @abstractmethod
    def rows(self, columns: list[Column]) -> str: ...

    def after_rows(self) -> str:
        return ""

    @abstractmethod
    def paragraph(self, text: str) -> str: ...

    @abstractmethod
    def item(self, text: str) -> str: ...

    @abstractmethod
    def table(self, table: Table, digits: int | None) -> str: ...

    def closing(self) -> str:
        return ""


def _headings(columns: list[Column]) -> list[str]:
    return [" ".join(column.heading).strip() for column in columns]


def _by_row(columns: list[Column]) -> Iterator[tuple[str, ...]]:
    return zip(*(column.cells for column in columns), strict=True)


def _width(column: Column) -> int:
    from rich.cells import cell_len

    measure = len if column.numeric else cell_len  # no digit is wide, and len is far quicker
    return max(*map(cell_len, column.heading), *map(measure, column.cells))


def _padded(cells: Iterable[str], numeric: bool, width: int) -> list[str]:
    from rich.cells import cell_len

    if numeric:
        return [cell.rjust(width) for cell in cells]
    return [cell + " " * (width - cell_len(cell)) for cell in cells]


def _lines(padded_columns: list[list[str]]) -> str:
    return "".join([_GAP.join(row) + "\n" for row in zip(*padded_columns, strict=True)])


class TerminalWriter(RowWriter):
    """Rich measures a whole table before it draws it, so these rows are padded here."""

    def __init__(self, width: int, color: bool) -> None:
        self._screen_width = width
        self._color = color
        self._widths: list[int] = []

    def opening(self, report: Report, digits: int | None) -> str:
        from exact.display.terminal import to_terminal

        return to_terminal(report, digits, self._screen_width, self._color)

    def rows(self, columns: list[Column]) -> str:
        widths = [_width(column) for column in columns]
        if self._widths:
            widths = list(map(max, widths, self._widths))
        sized = list(zip(columns, widths, strict=True))
        text = _lines([_padded(each.cells, each.numeric, width) for each, width in sized])
        if widths == self._widths:
            return text
        # The heading comes at the start, and again when a column has had to widen.
        self._widths = widths
        heading = _lines([_padded(each.heading, each.numeric, width) for each, width in sized])
        rule = "─" * (sum(widths) + len(_GAP) * (len(widths) - 1))
        return f"\n{heading}{rule}\n{text}"

    def paragraph(self, text: str) -> str:
        return "\n" + self._wrapped(text, indent="")

    def item(self, text: str) -> str:
        return self._wrapped(text, indent="  ")

    def table(self, table: Table, digits: int | None) -> str:
        from exact.display.terminal import terminal_table

        return terminal_table(table, digits, self._screen_width, self._color)

    def _wrapped(self, text: str, indent: str) -> str:
        line = indent + one_line(text)
        if len(line) > self._screen_width:
            line = textwrap.fill(line, self._screen_width, subsequent_indent=2 * indent)
        return line + "\n"


class MarkdownWriter(RowWriter):
    def __init__(self) -> None:
        self._started = False

    def opening(self, report: Report, digits: int | None) -> str:
        return markup.to_markdown(report, digits) + "\n"

    def rows(self, columns: list[Column]) -> str:
        text = "".join(map(markup.markdown_row, _by_row(columns)))
        if self._started:
            return text
        self._started = True
        numeric = [column.numeric for column in columns]
        return markup.markdown_head(_headings(columns), numeric) + text

    def paragraph(self, text: str) -> str:
        return f"\n{markup.markdown_text(text)}\n"

    def item(self, text: str) -> str:
        return f"- {markup.markdown_text(text)}\n"

    def table(self, table: Table, digits: int | None) -> str:
        return "\n" + markup.markdown_section(table, digits)


class HtmlWriter(RowWriter):
    def __init__(self, notebook: bool) -> None:
        self._notebook = notebook
        self._started = False
        self._after_body = ""

    def opening(self, report: Report, digits: int | None) -> str:
        before_body, self._after_body = markup.html_frame(report.title, self._notebook)
        return before_body + markup.html_body(report, digits, self._notebook)

    def rows(self, columns: list[Column]) -> str:
        numeric = [column.numeric for column in columns]
        text = "".join(markup.html_row("td", row, numeric) for row in _by_row(columns))
        if self._started:
            return text
        self._started = True
        heading = markup.html_row("th", _headings(columns), numeric)
        return f"<table>\n<thead>{heading}</thead>\n<tbody>\n{text}"

    def after_rows(self) -> str:
        return "</tbody></table>\n"

    def paragraph(self, text: str) -> str:
        return markup.element("p", text) + "\n"

    def item(self, text: str) -> str:
        return markup.element("p", text, "note") + "\n"

    def table(self, table: Table, digits: int | None) -> str:
        return markup.html_table(table, digits, self._notebook)

    def closing(self) -> str:
        return self._after_body
