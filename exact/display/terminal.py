"""Reports as plain text. A table that is too wide is split; a number is never cut."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from exact.display.report import Column
from exact.display.writer import (
    GAP,
    Style,
    TextTable,
    Writer,
    fitted,
    full_width,
    heading_rows,
    rows_of,
    width_of,
    wrapped,
)

_ANSI_CODES = {"bold": "1", "note": "2", "warning": "1;33"}
_IN_ASCII = {"≈": "~", "─": "-", "±": "+/-", "♠": "s", "♥": "h", "♦": "d", "♣": "c"}

Sized = list[tuple[Column, int]]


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
    def __init__(self, width: int = 80, color: bool = False) -> None:
        self._width = width
        self._color = color

    def _styled(self, lines: Iterable[str], style: str = "text") -> str:
        if self._color and style in _ANSI_CODES:
            lines = (f"\x1b[{_ANSI_CODES[style]}m{line}\x1b[0m" for line in lines)
        return "".join([f"{line}\n" for line in lines])

    def _filled(self, text: str, style: str) -> str:
        return self._styled(wrapped(text, self._width), style) if text else ""

    def opening(self, title: str, facts: dict[str, str]) -> str:
        """Each fact stands beside its label, and is wrapped under its own first line."""
        indent = max(map(width_of, facts), default=0) + GAP
        lines = []
        for label, fact in facts.items():
            first, *rest = wrapped(fact, self._width - indent)
            lines.append(f"{label}:".ljust(indent) + first)
            lines += [" " * indent + line for line in rest]
        return self._filled(title, "bold") + self._styled(lines)

    def _head(self, sized: Sized) -> str:
        rule = "─" * (sum(width + GAP for _, width in sized) - GAP)
        return self._styled(_lines(heading_rows(sized), sized), "bold") + f"{rule}\n"

    def table(self, table: TextTable) -> Iterator[str]:
        if not table.naming:
            yield from self._whole_rows(table.chunks)
            return
        (columns,) = table.chunks
        parts = [
            self._head(sized) + self._styled(_lines(_wrapped_rows(sized), sized))
            for sized in fitted(columns, table.naming, self._width)
        ]
        yield "\n" + self._filled(table.title, "bold") + "\n".join(parts)
        yield self._filled(table.note, "note")

    def _whole_rows(self, chunks: Iterable[list[Column]]) -> Iterator[str]:
        """The headings come at the start, and again when a column has had to widen."""
        widths: list[int] = []
        for columns in chunks:
            needed = list(map(full_width, columns))
            wider = list(map(max, needed, widths or needed))
            sized = list(zip(columns, wider, strict=True))
            if wider != widths:
                widths = wider
                yield "\n" + self._head(sized)
            yield self._styled(_lines(rows_of(columns), sized))

    def paragraphs(self, texts: Sequence[str], style: Style) -> str:
        return "\n" + "".join(self._filled(text, style) for text in texts)

    def item(self, text: str) -> str:
        first, *rest = wrapped(text, self._width - 4)
        return self._styled([f"  {first}", *(f"    {line}" for line in rest)])
