"""Reports as plain text, and what the other formats that people read share with it."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from exact.display.cells import one_line
from exact.display.report import Column, Listing, Report, Table, legend

GAP = 2  # letters between columns
_NARROWEST_TEXT = 22

Sized = list[tuple[Column, int]]  # columns, with their widths


class Writer(ABC):
    """A format that people read.

    It has `templates`, with %s for the text, for a title, caption, text, note, warning and item.
    """

    templates: dict[str, str]
    gap = ""  # before each table and paragraph
    closing = ""

    @abstractmethod
    def styled(self, template: str, text: str) -> str:
        """A line of a user's text in its template."""

    @abstractmethod
    def facts(self, facts: dict[str, str]) -> str: ...

    @abstractmethod
    def rows(self, chunks: Iterable[list[Column]], naming: int) -> Iterator[str]:
        """Headings and rows. So many columns name the rows; a listing, with 0, has many chunks."""

    def said(self, style: str, *texts: str) -> str:
        return "".join([self.styled(self.templates[style], one_line(x)) for x in texts if x])

    def _paragraph(self, style: str, *texts: str) -> str:
        return self.gap + self.said(style, *texts) if any(texts) else ""

    def table(self, table: Table, digits: int | None) -> str:
        rows = "".join(self.rows([table.as_text(digits)], table.naming_columns))
        return self.gap + self.said("caption", table.title) + rows + self.said("note", table.note)

    def write(self, report: Report, digits: int | None, most: int = sys.maxsize) -> Iterator[str]:
        """The report a piece at a time, with at most so many rows of a listing or a list."""
        yield self.styled(self.templates["title"], one_line(report.title))
        yield self.facts({one_line(label): one_line(fact) for label, fact in report.facts.items()})
        for warning in report.warnings:
            yield self._paragraph("warning", f"Warning: {warning}")
        tables = []
        for part in report.parts:
            if isinstance(part, Table):
                tables.append(part)
                yield self.table(part, digits)
            elif isinstance(part, Listing):
                yield from self._listing(part, digits, most)
            else:
                yield self._paragraph("text", part.text)
                items = iter(part.items)
                yield from (self.said("item", item) for item in islice(items, most))
                if hidden := sum(1 for _ in items):
                    yield self.said("item", f"{hidden:,} more are not shown.")
        yield self._paragraph("note", *report.notes, legend(tables)) + self.closing

    def _listing(self, listing: Listing, digits: int | None, most: int) -> Iterator[str]:
        seen = 0

        def chunks() -> Iterator[list[Column]]:
            nonlocal seen
            for rows in listing.chunks:
                if seen < most:
                    yield [x._replace(cells=x.cells[: most - seen]) for x in rows.columns(digits)]
                seen += len(rows)

        yield from self.rows(chunks(), naming=0)
        if seen > most:
            yield self._paragraph("text", f"{seen - most:,} more rows are not shown.")
        yield self._paragraph("text", listing.note)


def width_of(text: str) -> int:
    """The cells of a terminal that a text fills. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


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
    return max([1, unwrapped, *map(width_of, " ".join([*column.heading, *column.cells]).split())])


def fitted(columns: list[Column], naming: int, room: int) -> Iterator[Sized]:
    """A table in parts that fit the room.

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


def heading_rows(sized: Sized) -> list[tuple[str, ...]]:
    """The lines of a table's headings, which all end on the last."""
    headings = [
        [line for text in column.heading for line in wrapped(text, width)]
        for column, width in sized
    ]
    height = max(map(len, headings))
    return list(zip(*([""] * (height - len(lines)) + lines for lines in headings), strict=True))


def rows_of(columns: Iterable[Column]) -> Iterator[tuple[str, ...]]:
    return zip(*(column.cells for column in columns), strict=True)


_IN_ASCII = {"≈": "~", "─": "-", "±": "+/-", "♠": "s", "♥": "h", "♦": "d", "♣": "c"}


def printable(text: str, encoding: str | None) -> str:
    """The text, with a stand-in for each character that an encoding lacks.

    On Windows, Python writes to a pipe in a code page that has no rule for a table's heading.
    """
    if not encoding:
        return text
    for character, stand_in in _IN_ASCII.items():
        if not character.encode(encoding, "ignore"):
            text = text.replace(character, stand_in)
    return text.encode(encoding, "replace").decode(encoding)


def _padded(cells: Iterable[str], numeric: bool, width: int) -> list[str]:
    if numeric:
        return [cell.rjust(width + len(cell) - width_of(cell)) for cell in cells]
    return [cell + " " * (width - width_of(cell)) for cell in cells]


def _lines(rows: Iterable[Sequence[str]], sized: Sized) -> list[str]:
    """Padded a column at a time, which is quicker for a long listing."""
    by_column = zip(zip(*rows, strict=True), sized, strict=False)  # there may be no rows
    padded = [_padded(cells, column.numeric, width) for cells, (column, width) in by_column]
    return [(" " * GAP).join(row).rstrip(" ") for row in zip(*padded, strict=True)]


def _wrapped_rows(sized: Sized) -> Iterator[Sequence[str]]:
    for row in rows_of(column for column, _ in sized):
        cells = [wrapped(text, width) for text, (_, width) in zip(row, sized, strict=True)]
        yield from zip_longest(*cells, fillvalue="")


class Terminal(Writer):
    """Plain text. A table that is too wide is split; a number is never cut."""

    gap = "\n"

    def __init__(self, width: int = 80, color: bool = False) -> None:
        codes = {"title": "1", "caption": "1", "note": "2", "warning": "1;33"}
        self.templates = {x: f"\x1b[{codes[x]}m%s\x1b[0m\n" if color else "%s\n" for x in codes}
        self.templates |= {"text": "%s\n", "item": "  %s\n"}
        self._width = width

    def styled(self, template: str, text: str) -> str:
        hang = "  " * template.startswith(" ")  # an item's later lines are indented further
        first, *rest = wrapped(text, self._width - 2 * len(hang))
        return "".join([template % first, *(template % (hang + line) for line in rest)])

    def facts(self, facts: dict[str, str]) -> str:
        """Each fact stands beside its label, and is wrapped under its own first line."""
        indent, text = max(map(width_of, facts), default=0) + GAP, ""
        for label, fact in facts.items():
            lines = ("\n" + " " * indent).join(wrapped(fact, self._width - indent))
            text += f"{label}:".ljust(indent) + lines + "\n"
        return text

    def _head(self, sized: Sized) -> str:
        headings = [self.templates["caption"] % x for x in _lines(heading_rows(sized), sized)]
        return "".join(headings) + "─" * (sum(width + GAP for _, width in sized) - GAP)

    def rows(self, chunks: Iterable[list[Column]], naming: int) -> Iterator[str]:
        """A listing's rows stay whole. Its headings come again when a column has had to widen."""
        widths: list[int] = []
        for columns in chunks:
            if naming:
                parts = fitted(columns, naming, self._width)
                texts = ([self._head(x), *_lines(_wrapped_rows(x), x), ""] for x in parts)
                yield "\n".join(map("\n".join, texts))
                continue
            needed = list(map(full_width, columns))
            wider = list(map(max, needed, widths or needed))
            sized = list(zip(columns, wider, strict=True))
            head = [] if wider == widths else ["", self._head(sized)]
            yield "\n".join([*head, *_lines(rows_of(columns), sized), ""])
            widths = wider
