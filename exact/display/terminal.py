"""Reports as plain text. A table that is too wide is split; a number is never cut."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from exact.display.report import Column
from exact.display.writer import (
    GAP,
    Sized,
    Writer,
    fitted,
    full_width,
    heading_rows,
    rows_of,
    width_of,
    wrapped,
)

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
