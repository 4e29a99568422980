"""What files of shoes and logs of coups share: a header, named columns, and carried ones."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, zip_longest

from exact.common.errors import InputError, quote, suggest, worded
from exact.common.sequences import unique
from exact.reading.parts import MAX_COLUMNS, Row
from exact.reading.rows import NoSuchColumnError, RowFile
from exact.reading.separators import SPACES

# For each role, its columns: names or numbers from 1, as a list or as text such as "2-4,7".
Columns = Mapping[str, str | int | Sequence[str | int]]

_SPAN = re.compile(r"([0-9]{1,4})(?:-([0-9]{1,4}))?")
_FLOAT = re.compile(r"[0-9]{1,9}(\.[0-9]{1,20})?(e[+-]?0{0,2}[0-9])?")
_READERS_OPTION = re.compile(r"\b(columns|order|sheet|encoding|no_card)=")
TITLE_ROWS = 50  # the most that may stand above a header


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
    if text.isdigit() or not _FLOAT.fullmatch(text):
        return text
    number = Fraction(text)
    return str(number) if number.denominator == 1 else text


def squashed(name: str) -> str:
    """A name's letters and digits alone, by which names are compared."""
    return re.sub(r"[\W_]", "", plain(name))


def column_advice(**columns: str) -> str:
    """How the caller would name these columns."""
    flags = " ".join(f"--column {role}={which}" for role, which in columns.items())
    return worded(python=f"columns={columns!r}", command=flags)


@contextmanager
def options_of(reader: str) -> Iterator[None]:
    """Say whose options an error advises, for a caller who went by a function that has none."""
    try:
        yield
    except InputError as error:
        if not _READERS_OPTION.search(str(error)):
            raise
        where = f"Such options are those of {reader}(), whose result can stand for the file."
        raise InputError(f"{error} {where}") from None


def asked_for(columns: Columns | None, roles: Collection[str]) -> dict[str, list[str]]:
    """The columns that the user named, as a list of names and numbers for each role."""
    if columns is not None and not isinstance(columns, Mapping):
        raise InputError(f"{quote(columns)} names no columns. Use a dict from role to column.")
    asked = {}
    for role, given in (columns or {}).items():
        key = str(role).strip().lower().replace("-", "_")
        if key not in roles:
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
    rows = [set(map(squashed, cells)) for _, cells in file.head[:TITLE_ROWS]]
    best = max(range(len(rows)), key=lambda at: (len(wanted & rows[at]), len(rows[at]) > 1))
    for name in names:
        if squashed(name) not in rows[best]:
            hint = suggest(name, filter(None, file.head[best][1])) or "Give its number."
            raise NoSuchColumnError(f"{file.name} has no column {quote(name)}. {hint}")
    return best


def places(parts: Sequence[str], header: Sequence[str], file: RowFile) -> list[int]:
    """The places, from 0, of the columns with these names and numbers."""
    names = list(map(squashed, header))
    width = max(len(cells) for _, cells in file.head)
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

    If `grouped`, the row above that has headings that each span several columns. A
    span ends before a heading that `stands_alone`.
    """

    file: RowFile
    start: int
    has_header: bool
    grouped: bool = False
    stands_alone: frozenset[str] = frozenset()

    @cached_property
    def names(self) -> list[str]:
        if not self.grouped:
            return self.header
        names, group = [], ""
        for upper, own in zip_longest(self.file.head[self.start - 2][1], self.header, fillvalue=""):
            if upper or own in self.stands_alone:
                group = upper
            names.append(f"{group} {own}".strip())
        return names

    @property
    def header(self) -> list[str]:
        return self.file.head[self.start - 1][1] if self.has_header else []

    @cached_property
    def sample(self) -> list[list[str]]:
        """The cells of the first rows."""
        return [cells for _, cells in self.file.head[self.start :] if cells != self.header]

    @cached_property
    def width(self) -> int:
        width = len(self.names)
        if not (width and self.file.separator):  # in a workbook, no cell can slip along
            width = max([width, *map(len, self.sample)])
        if width <= MAX_COLUMNS:
            return width
        if any(any(cells[MAX_COLUMNS:]) for cells in (self.header, *self.sample)):
            raise InputError(f"{self.file.name} has over {MAX_COLUMNS:,} columns. Drop some.")
        return MAX_COLUMNS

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
        """The format, the header and any titles, in words."""
        part = self.file.part
        if part.has_fields:
            return part.format
        facts = [part.format, "no header"]
        if self.has_header:
            facts[1] = f"header on {part.unit} {self.file.head[self.start - 1][0]}"
        titles = self.start - self.has_header - self.grouped
        if titles:
            lines = "1 line" if titles == 1 else f"{titles} lines"
            first = " ".join(filter(None, self.file.head[0][1]))
            facts.append(f"{lines} of title skipped, from {quote(first, 40)}")
        return "; ".join(facts)

    def _require_same_columns(self, line: int, header: list[str]) -> None:
        pairs = zip_longest(header, self.header, fillvalue="")
        if any(again != first for again, first in pairs):
            raise InputError(
                f"{self.file.place(line)}: the header comes again, with its columns in another "
                "order. Put them in one order, or split the file here."
            )

    def rows(
        self,
        ragged: bool = False,
        head_only: bool = False,
        is_remark: Callable[[list[str]], bool] | None = None,
    ) -> Iterator[Row]:
        """Each at least `width` cells long. A header that comes again is passed over.

        A row of another width is refused if its cells may have slipped along, unless the file is
        known to be `ragged`, or the row `is_remark`.
        """
        width = self.width
        may_slip = bool(self.file.separator) and not ragged
        has_no_empty_cells = self.file.separator in SPACES
        # A header of bare numbers could also be a row.
        header = None if "".join(self.header).isdecimal() else self.header
        headings = set(header or ()) - {""}
        for line, cells in islice(self.file.head if head_only else self.file, self.start, None):
            if cells == header:
                continue
            if cells[0] in headings and set(cells) - {""} == headings:
                self._require_same_columns(line, cells)
                continue
            if len(cells) != width:
                has_slipped = may_slip and (has_no_empty_cells or any(cells[width:]))
                if has_slipped and not (head_only or (is_remark and is_remark(cells))):
                    raise InputError(
                        f"{self.file.place(line)}: {len(cells)} cells, where the file has "
                        f"{width} columns. Add what is missing, or put quotes round any cell "
                        "that holds the separator."
                    )
                cells = cells + [""] * (width - len(cells))
            yield line, cells
