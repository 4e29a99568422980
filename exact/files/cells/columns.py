"""What files of shoes and logs of coups share: a header, named columns, and carried ones."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest

from exact.common.errors import InputError, quote, suggest
from exact.common.names import unique
from exact.files.cells.rows import RowFile
from exact.files.cells.separators import SPACES, Row

MAX_COLUMNS = 1000

# For each role, its columns: names or numbers from 1, as a list or as text such as "2-4,7".
Columns = Mapping[str, str | int | Sequence[str | int]]

_SPAN = re.compile(r"([0-9]{1,4})(?:-([0-9]{1,4}))?")


def plain(cell: str) -> str:
    """A cell without what spreadsheets and keyboards add to it, in lower case."""
    cell = unicodedata.normalize("NFKC", cell).replace("\u200b", "").strip().lower()
    return re.sub(r"""^="(.*)"$|^'([^']*)'?$""", r"\1\2", cell).strip()


def label(cell: str) -> str:
    """The same, for a cell that names something, which a program may have saved as a float.

    >>> label("3.0"), label("1.0E+01"), label("3.4")
    ('3', '10', '3.4')
    """
    text = plain(cell)
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,20})?(e[+-]?0{0,2}[0-9])?", text) and not text.isdigit():
        return str(int(number)) if (number := Fraction(text)).denominator == 1 else text
    return text


def squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", plain(name))


def asked_for(columns: Columns | None, roles: Collection[str]) -> dict[str, list[str]]:
    if columns is not None and not isinstance(columns, Mapping):
        raise InputError(f"{quote(columns)} names no columns. Use a dict from role to column.")
    asked = {}
    for role, given in (columns or {}).items():
        if (key := str(role).strip().lower().replace("-", "_")) not in roles:
            raise InputError(f"{quote(role)} is not a role for a column. {suggest(key, roles)}")
        parts = given if isinstance(given, list | tuple | range) else str(given).split(",")
        asked[key] = [text for part in parts if (text := str(part).strip())]
    return asked


def naming_row(file: RowFile, asked: Mapping[str, list[str]]) -> int | None:
    """The place in the head of the first row that has every column asked for by name."""
    names = [part for parts in asked.values() for part in parts if not _SPAN.fullmatch(part)]
    if not names:
        return None
    wanted = set(map(squashed, names))
    rows = [set(map(squashed, cells)) for _, cells in file.head[:50]]
    best = max(range(len(rows)), key=lambda at: (len(wanted & rows[at]), len(rows[at]) > 1))
    for name in names:
        if squashed(name) not in rows[best]:
            hint = suggest(name, filter(None, file.head[best][1])) or "Give its number."
            raise InputError(f"{file.name} has no column {quote(name)}. {hint}")
    return best


def places(parts: Iterable[str], header: Sequence[str], file: RowFile) -> list[int]:
    names, width = list(map(squashed, header)), max(len(cells) for _, cells in file.head)
    found: list[int] = []
    for part in parts:
        if span := _SPAN.fullmatch(part):
            first, last = int(span[1]), int(span[2] or span[1])
            if not 1 <= first <= last <= width:
                raise InputError(f"{file.name} has no column {part}. Use 1 to {width}.")
            found += range(first - 1, last)
        elif names.count(squashed(part)) == 1:
            found.append(names.index(squashed(part)))
        else:
            raise InputError(f"{file.name} has two columns {quote(part)}. Give a number.")
    if len(set(found)) < len(found):
        raise InputError(f"{quote(','.join(parts))} names a column twice. Name each once.")
    return found


@dataclass(frozen=True)
class Body:
    """The rows of a file from its `start`, a place in the head. The row before may be a header.

    If `grouped`, the row above that has headings that each span several columns.
    """

    file: RowFile
    start: int
    has_header: bool
    grouped: bool = False

    @cached_property
    def names(self) -> list[str]:
        if not self.grouped:
            return self.header
        names, group = [], ""
        for upper, own in zip_longest(self.file.head[self.start - 2][1], self.header, fillvalue=""):
            group = upper or group
            names.append(f"{group} {own}".strip())
        return names

    @property
    def header(self) -> list[str]:
        return self.file.head[self.start - 1][1] if self.has_header else []

    @cached_property
    def sample(self) -> list[list[str]]:
        return [cells for _, cells in self.file.head[self.start :] if cells != self.header]

    @property
    def width(self) -> int:
        width = len(self.names)
        if not (width and self.file.separator):  # in a workbook, no cell can slip along
            width = max(width, *map(len, self.sample))
        if width > MAX_COLUMNS and self._blank_from(MAX_COLUMNS):
            return MAX_COLUMNS
        if width > MAX_COLUMNS:
            raise InputError(f"{self.file.name} has over {MAX_COLUMNS:,} columns. Drop some.")
        return width

    def _blank_from(self, column: int) -> bool:
        return not any(any(cells[column:]) for cells in (self.header, *self.sample))

    def column(self, place: int) -> list[str]:
        """The sample's cells in one column that are not empty."""
        return [cells[place] for cells in self.sample if len(cells) > place and cells[place]]

    def name(self, place: int) -> str:
        named = self.names[place] if place < len(self.names) else ""
        return " ".join(named.split()) or f"column {place + 1}"

    def carried(self, used: Collection[int]) -> dict[str, int]:
        """The other columns, by name. Those with neither a name nor any text are left out."""
        others = [
            place
            for place in range(self.width)
            if place not in used and (any(self.names[place : place + 1]) or self.column(place))
        ]
        return dict(zip(unique(map(self.name, others)), others, strict=True))

    def described(self) -> str:
        header = self.file.head[self.start - 1][0] if self.has_header else 0
        titles = self.start - self.has_header - self.grouped
        first = quote(" ".join(filter(None, self.file.head[0][1])), 40)
        skipped = f"; {titles} line{'s' * (titles > 1)} of title skipped, from {first}" * bool(
            titles
        )
        return (
            f"{self.file.format}; {f'header on line {header}' if header else 'no header'}{skipped}"
        )

    def rows(self, ragged: bool = False) -> Iterator[Row]:
        """Each at least `width` cells long. A header that comes again is passed over."""
        width, header = self.width, self.header
        ragged |= not self.file.separator
        exactly = self.file.separator in SPACES and not ragged
        # A header of bare numbers could also be a row.
        again = header if not "".join(header).isdecimal() else None
        for number, (line, cells) in enumerate(self.file):
            if number < self.start or cells == again:
                continue
            if len(cells) != width:
                if (any(cells[width:]) and not ragged) or exactly:
                    raise InputError(
                        f"{self.file.name}, line {line}: {len(cells)} cells, where the file has "
                        f"{width} columns. Add what is missing, or put quotes round any cell "
                        "that holds the separator."
                    )
                cells = cells + [""] * (width - len(cells))
            yield line, cells
