"""What the formats that people read share: one walk through a report, and tables made to fit."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from exact.display.cells import one_line
from exact.display.report import Column, Listing, Prose, Report, Table, legend

Style = Literal["text", "note", "warning"]

GAP = 2  # letters between columns
_NARROWEST_TEXT = 22


class TextTable(NamedTuple):
    """A table as text, in chunks of rows. `naming` columns name the rows; 0 keeps rows whole."""

    title: str
    chunks: Iterable[list[Column]]
    note: str
    naming: int


class Writer(ABC):
    """A format that people read. Each method gives the text of one part of a report."""

    @abstractmethod
    def opening(self, title: str, facts: dict[str, str]) -> str: ...

    @abstractmethod
    def table(self, table: TextTable) -> Iterator[str]: ...

    @abstractmethod
    def paragraphs(self, texts: Sequence[str], style: Style) -> str: ...

    @abstractmethod
    def item(self, text: str) -> str: ...

    def closing(self) -> str:
        return ""

    def write(self, report: Report, digits: int | None, most: int | None = None) -> Iterator[str]:
        """The report a piece at a time, with at most so many rows of a listing or a list."""
        facts = {one_line(label): one_line(fact) for label, fact in report.facts.items()}
        yield self.opening(one_line(report.title), facts)
        for warning in report.warnings:
            yield self._said([f"Warning: {warning}"], "warning")
        tables = []
        for part in report.parts:
            if isinstance(part, Table):
                tables.append(part)
                title, note = one_line(part.title), one_line(part.note)
                yield from self.table(
                    TextTable(title, [part.as_text(digits)], note, part.naming_columns)
                )
            elif isinstance(part, Listing):
                yield from self._listing(part, digits, most or sys.maxsize)
            else:
                yield from self._prose(part, most)
        yield self._said([*report.notes, *legend(tables)], "note")
        yield self.closing()

    def _said(self, texts: Iterable[str], style: Style) -> str:
        lines = [one_line(text) for text in texts if text]
        return self.paragraphs(lines, style) if lines else ""

    def _listing(self, listing: Listing, digits: int | None, most: int) -> Iterator[str]:
        seen = 0

        def chunks() -> Iterator[list[Column]]:
            nonlocal seen
            for rows in listing.chunks:
                if seen < most:
                    columns = rows.columns(digits)
                    yield [each._replace(cells=each.cells[: most - seen]) for each in columns]
                seen += len(rows)

        yield from self.table(TextTable("", chunks(), "", naming=0))
        if seen > most:
            yield self._said([f"{seen - most:,} more rows are not shown."], "text")
        yield self._said([listing.note], "text")

    def _prose(self, prose: Prose, most: int | None) -> Iterator[str]:
        yield self._said([prose.text], "text")
        items = iter(prose.items)
        for item in islice(items, most):
            yield self.item(one_line(item))
        if hidden := sum(1 for _ in items):
            yield self.item(f"{hidden:,} more are not shown.")


def width_of(text: str) -> int:
    """The cells of a terminal that a text fills. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def longest_word(text: str) -> int:
    return max(map(width_of, text.split()), default=0)


def wrapped(text: str, width: int) -> list[str]:
    """Lines of whole words. A word that is wider than the room, as a number may be, is not cut."""
    if width_of(text) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines or [""]


def full_width(column: Column) -> int:
    """The width at which nothing in a column is wrapped."""
    measure = len if column.numeric else width_of  # no digit is wide, and len is far quicker
    return max(1, *map(width_of, column.heading), *map(measure, column.cells))


def _least_width(column: Column) -> int:
    """The width that cuts no number and no word."""
    widest = max(map(width_of, column.cells), default=0)
    unwrapped = widest if column.numeric else min(widest, _NARROWEST_TEXT)
    return max(1, unwrapped, *map(longest_word, [*column.heading, *column.cells]))


def fitted(columns: list[Column], naming: int, room: int) -> Iterator[list[tuple[Column, int]]]:
    """A table in parts that fit the room, as columns with their widths.

    Every part repeats the columns that name the rows. Text gets any spare room before the
    headings of numbers do.
    """
    widths = list(map(_least_width, columns))

    def needed(indices: list[int]) -> int:
        return sum(widths[index] + GAP for index in indices) - GAP

    parts = [list(range(naming))]
    for index in range(naming, len(columns)):
        if len(parts[-1]) > naming and needed([*parts[-1], index]) > room:
            parts.append(list(range(naming)))
        parts[-1].append(index)
    for part in parts:
        spare = max(0, room - needed(part))
        more = {}
        for index in sorted(part, key=lambda index: columns[index].numeric):
            more[index] = max(0, min(spare, full_width(columns[index]) - widths[index]))
            spare -= more[index]
        yield [(columns[index], widths[index] + more[index]) for index in part]


def heading_rows(sized: list[tuple[Column, int]]) -> list[tuple[str, ...]]:
    """The lines of a table's headings, which all end on the last."""
    headings = [
        [line for text in column.heading for line in wrapped(text, width)]
        for column, width in sized
    ]
    height = max(map(len, headings))
    return list(zip(*([""] * (height - len(lines)) + lines for lines in headings), strict=True))


def rows_of(columns: Iterable[Column]) -> Iterator[tuple[str, ...]]:
    return zip(*(column.cells for column in columns), strict=True)
