"""Opening a source, choosing among its parts, and reading the columns under a header."""

import pickle
import re
from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import compress, count
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple, TypeAlias, TypeVar

from exact.common.errors import InputError, argument, how_many, listed, quote, suggest, worded
from exact.common.sequences import unique
from exact.common.toml_file import FilePath
from exact.reading.contents import BLOCK, MAX_HELD, Content, content_of
from exact.reading.frames import AsRecord, parquet_batches, python_part
from exact.reading.part import (
    MAX_COLUMNS,
    MAX_HEAD_TEXT,
    Block,
    IsHeading,
    Part,
    Row,
    cell_text,
    squashed,
    stripped,
)
from exact.reading.stores import database_tables, sheets
from exact.reading.text import SPACED, text_parts

# A path, an open file, "-" for standard input, a data frame, or any iterable of rows.
Source: TypeAlias = FilePath | IO[bytes] | IO[str] | Iterable[Any]
# For each role, its columns: names or numbers from 1, as a list or as text such as "2-4,7".
Columns = Mapping[str, str | int | Sequence[str | int]]
# Whether a row may have another width than the header. With None, any row may.
MayDiffer = Callable[[list[Any]], bool] | None
Layout = TypeVar("Layout")

CHUNK = 4000  # rows
TITLE_ROWS = 50  # the most that may stand above a header
_SPAN = re.compile(r"([0-9]{1,4})(?:-([0-9]{1,4}))?")


def _parts_of(content: Content, sheet: str | None, is_heading: IsHeading) -> list[Part]:
    """The format is told from a file's bytes, never from its name. A new one is added here."""
    start = content.read(0, BLOCK)
    if start.startswith(b"PK\x03\x04"):
        return sheets(content, sheet, is_heading)
    if start.startswith(b"SQLite format 3\x00"):
        return database_tables(content, sheet)
    if start.startswith(b"PAR1\x15"):
        return [Part(content, "Parquet", "row", batches=partial(parquet_batches, content))]
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in content.read(0, MAX_HELD):
            raise InputError(f"{content.name} is a workbook with a password. Save it without one.")
        raise InputError(f"{content.name} is an old xls workbook. Save it as xlsx or CSV.")
    return text_parts(content, is_heading)


def _empty(name: str) -> InputError:
    return InputError(f"{name} is empty. Give a file with some rows.")


def open_parts(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    is_heading: IsHeading | None = None,
    may_need: IsHeading | None = None,
    as_record: AsRecord | None = None,
) -> list[Part]:
    """Each part of a source, or the one whose title is `sheet`.

    `is_heading` knows the names that the wanted columns may have. A field that first comes after
    the head is refused if it has such a name, or one that the caller `may_need`.
    """
    try:
        b"a".decode(encoding or "ascii", "ignore")
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"The encoding {quote(encoding)} is unknown. Use one such as utf-8, gbk or big5."
        ) from None
    is_heading = is_heading or ().__contains__
    if content := content_of(source):
        content.encoding = content.encoding or encoding
        name, parts = content.name, _parts_of(content, sheet, is_heading)
    else:
        name, parts = "the input", [python_part(source, is_heading, as_record or (lambda x: x))]
    if sheet is not None:
        titles = dict.fromkeys(part.title for part in parts if part.title)
        if not titles:
            raise InputError(f"{name} has no sheets or tables to choose. Drop {argument('sheet')}.")
        if sheet not in titles:
            hint = suggest(str(sheet), titles)
            raise InputError(f"{name} has no {parts[0].kind} {quote(sheet)}. {hint}")
        parts = [part for part in parts if part.title == sheet]
    for part in parts:
        part.needed = (is_heading, may_need) if may_need else (is_heading,)
    # Among several, a part may be no table at all, so each is read only when it is tried.
    if not parts or (len(parts) == 1 and not parts[0].head):
        raise _empty(name)
    return parts


class NoSuchColumnError(InputError):
    """A part that lacks a column which the user named is unlikely to be the part meant."""


def recognised(
    parts: Sequence[Part],
    layout_of: Callable[[Part], Layout],
    is_sure: Callable[[Layout], bool] | None = None,
) -> dict[Part, Layout]:
    """The layout of each part that has one. If none has, the largest part's fault is raised.

    A layout that `is_sure` rules out the parts inside it, and every layout that is not. A part
    whose first rows are damaged is not passed over, since it may be the one that is meant.
    """
    sure: dict[Part, Layout] = {}
    unsure: dict[Part, Layout] = {}
    faults: dict[Part, InputError] = {}
    for part in parts:
        if any(map(part.is_inside, sure)) or not part.head:
            continue
        try:
            layout = layout_of(part)
            if len(parts) == 1 or is_sure is None or is_sure(layout):
                sure[part] = layout
            elif not any(map(part.is_inside, unsure)):
                unsure[part] = layout
        except InputError as error:
            faults[part] = error
    if sure or unsure:
        return sure or unsure
    if not faults:
        raise _empty(parts[0].name)
    meant = [part for part in faults if not isinstance(faults[part], NoSuchColumnError)]
    largest = max(meant or faults, key=lambda part: sum(len(cells) for _, cells in part.head))
    if len(faults) == 1 or not largest.title:
        raise faults[largest]
    raise InputError(
        f"{faults[largest]} That is of the {largest.kind} {quote(largest.title)}; no other "
        f"{largest.kind} can be read either. {argument('sheet')} chooses one."
    )


def only_one(parts: Iterable[Part], holding: str) -> Part:
    """The one part that holds what is wanted. There is no guessing among several."""
    first, *others = parts
    if others:
        titles = listed(quote(part.title) for part in (first, *others[:8]))
        raise InputError(
            f"{first.name} has {len(others) + 1} {first.kind}s with {holding}: {titles}. "
            f"Choose one with {argument('sheet')}."
        )
    return first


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
        if not re.search(r" [a-z_]+=", str(error)):  # as `argument` writes one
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
        names = given if isinstance(given, list | tuple | range) else str(given).split(",")
        asked[key] = [text for name in names if (text := str(name).strip())]
    return asked


def naming_row(part: Part, asked: Mapping[str, list[str]]) -> int | None:
    """The index in the head of the first row that has every column asked for by name."""
    names = [name for names in asked.values() for name in names if not _SPAN.fullmatch(name)]
    if not names:
        return None
    wanted = set(map(squashed, names))
    rows = [set(map(squashed, cells)) for _, cells in part.head[:TITLE_ROWS]]
    best = max(range(len(rows)), key=lambda at: (len(wanted & rows[at]), len(rows[at]) > 1))
    for name in names:
        if squashed(name) not in rows[best]:
            hint = suggest(name, filter(None, map(cell_text, part.head[best][1])))
            advice = f"{hint or 'Give its number.'} {part.encoding_note}".strip()
            raise NoSuchColumnError(f"{part.name} has no column {quote(name)}. {advice}")
    return best


def column_indices(asked: Sequence[str], header: Sequence[str], part: Part) -> list[int]:
    """The indices, from 0, of the columns with these names and numbers."""
    names = list(map(squashed, header))
    width = max(len(cells) for _, cells in part.head)
    found: list[int] = []
    for name in asked:
        if span := _SPAN.fullmatch(name):
            first, last = int(span[1]), int(span[2] or span[1])
            if not 1 <= first <= last <= width:
                raise NoSuchColumnError(f"{part.name} has no column {name}. Use 1 to {width}.")
            found += range(first - 1, last)
        elif names.count(squashed(name)) == 1:
            found.append(names.index(squashed(name)))
        else:
            how_often = "two columns" if squashed(name) in names else "no column"
            raise InputError(f"{part.name} has {how_often} {quote(name)}. Give a number.")
    if len(set(found)) < len(found):
        raise InputError(f"{quote(','.join(asked))} names a column twice. Name each once.")
    return found


class Chunk(NamedTuple):
    """Some rows, as columns. `surplus` has the cells past the last column, by the row's index."""

    lines: list[int]
    columns: list[Sequence[Any]]
    surplus: dict[int, list[Any]]


class Body:
    """The rows of a part from `start`, an index in its head. The row before may be a header.

    `names` stand in for the header's, where headings take up two rows.
    """

    def __init__(
        self, part: Part, start: int, has_header: bool, names: list[str] | None = None
    ) -> None:
        self.part, self.start, self.has_header = part, start, has_header
        self._stored_header = part.head[start - 1][1] if has_header else []
        self.header = list(map(cell_text, self._stored_header))
        self.names = self.header if names is None else names

    @cached_property
    def _first_rows(self) -> list[Row]:
        return [row for row in self.part.head[self.start :] if not self._is_header(row[1])]

    @cached_property
    def sample(self) -> list[list[Any]]:
        """The cells of the first rows."""
        return [cells for _, cells in self._first_rows]

    @cached_property
    def width(self) -> int:
        width = len(self.names)
        if not (width and self.part.separator):  # in a workbook, no cell can slip along
            width = max([width, *map(len, self.sample)])
        if width > MAX_COLUMNS and any(any(x[MAX_COLUMNS:]) for x in (self.header, *self.sample)):
            raise InputError(f"{self.part.name} has over {MAX_COLUMNS:,} columns. Drop some.")
        return min(width, MAX_COLUMNS)

    def column(self, index: int) -> list[Any]:
        """The sample's cells in one column that are not empty."""
        cells = (row[index] for row in self.sample if len(row) > index)
        return [cell for cell in cells if cell not in ("", None)]

    def name(self, index: int) -> str:
        named = self.names[index] if index < len(self.names) else ""
        return " ".join(named.split()) or f"column {index + 1}"

    def carried(self, used: Collection[int]) -> dict[str, int]:
        """The other columns, by name. Those with neither a name nor any text are left out."""
        unused = (index for index in range(self.width) if index not in used)
        others = [at for at in unused if any(self.names[at : at + 1]) or self.column(at)]
        return dict(zip(unique(map(self.name, others)), others, strict=True))

    def described(self) -> str:
        """The format, the header and any titles, in words."""
        part = self.part
        if part.has_fields:
            return part.format
        encoding = f"{part.encoding} " if part.separator and part.encoding else ""
        facts = [encoding + part.format, "no header"]
        if self.has_header:
            facts[1] = f"header on {part.unit} {part.head[self.start - 1][0]}"
        if titles := self.start - self.has_header - (self.names != self.header):
            first = " ".join(filter(None, map(cell_text, part.head[0][1])))
            facts.append(f"{how_many(titles, 'line')} of title skipped, from {quote(first, 40)}")
        return "; ".join(facts)

    @cached_property
    def _headings(self) -> list[Any]:
        """Those by which a header is known when it comes again. Bare numbers could be a row."""
        is_unmistakable = not (self.part.has_fields or "".join(self.header).isdecimal())
        return self._stored_header if is_unmistakable else []

    def _is_header(self, cells: list[Any]) -> bool:
        if cells[0] not in self._headings:
            return False
        return set(map(cell_text, cells)) - {""} == set(self.header) - {""}

    def first_chunk(self) -> Chunk:
        """The sample, of which no row is refused."""
        return self._chunk([x for x, _ in self._first_rows], [x for _, x in self._first_rows], None)

    def chunks(
        self,
        ragged: bool = False,
        is_remark: MayDiffer = None,
        backwards: bool = False,
    ) -> Iterator[Chunk]:
        """All the rows, but for a header that comes again.

        A row of another width is refused if its cells may have slipped along, unless the file is
        known to be `ragged`, or the row `is_remark`.
        """
        may_differ = None if ragged or not self.part.separator else is_remark or (lambda _: False)
        chunks = (self._chunk(*block, may_differ) for block in self._blocks())
        filled = (chunk for chunk in chunks if chunk.lines)
        return _reversed(filled) if backwards else filled

    def _blocks(self) -> Iterator[Block]:
        head = self.part.head
        size = max(1, min(CHUNK, MAX_HEAD_TEXT * len(head[:100]) // len(str(head[:100]))))
        for lines, rows in self.part.blocks(size):
            above = bisect(lines, head[self.start - 1][0]) if self.start else 0
            yield lines[above:], rows[above:]

    def _odd_rows(self, rows: list[Sequence[Any]]) -> Iterable[int]:
        """A row's width and first cell show most rows to need no closer look. That is for speed."""
        if set(map(len, rows)) != {self.width}:
            rows = [row if len(row) == self.width else [""] for row in rows]
        firsts = list(map(str.strip, map(str, map(itemgetter(0), rows))))
        odd = {"None", *map(str, self._headings)}.intersection(firsts)
        odd.update(first for first in set(firsts) if first[:1] in "-=+:`")
        return compress(count(), map(odd.__contains__, firsts)) if odd else ()

    def _chunk(
        self, lines: Sequence[int], rows: list[Sequence[Any]], may_differ: MayDiffer
    ) -> Chunk:
        width, surplus, left_out = self.width, {}, list[int]()
        for index in self._odd_rows(rows):
            cells = self.part.filled(rows[index])
            if cells is None or self._is_header(cells):
                self._require_same_order(lines[index], cells)
                left_out.append(index)
                continue
            has_surplus = any(cell not in ("", None) for cell in cells[width:])
            if has_surplus:
                surplus[index - len(left_out)] = cells[width:]
            has_slipped = has_surplus or (len(cells) != width and self.part.separator in SPACED)
            if has_slipped and may_differ and not may_differ(cells):
                raise InputError(
                    f"{self.part.place(lines[index])}: {len(cells)} cells, where the file has "
                    f"{width} columns. Add what is missing, or put quotes round any cell that "
                    "holds the separator."
                )
            rows[index] = cells[:width] + [""] * (width - len(cells))
        kept = list(lines)
        for index in reversed(left_out):
            del kept[index], rows[index]
        return Chunk(kept, list(map(stripped, zip(*rows, strict=True))) or [()] * width, surplus)

    def _require_same_order(self, line: int, header: list[Any] | None) -> None:
        if any(cell_text(x) != name for x, name in zip(header or (), self.header, strict=False)):
            raise InputError(
                f"{self.part.place(line)}: the header comes again, with its columns in another "
                "order. Put them in one order, or split the file here."
            )


def _reversed(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """The last row first. The rows wait in a temporary file, so that memory stays bounded."""
    with SpooledTemporaryFile(MAX_HELD) as file:
        starts = []
        for chunk in chunks:
            starts.append(file.tell())
            pickle.dump(chunk, file)
        for start in reversed(starts):
            file.seek(start)
            lines, columns, surplus = pickle.load(file)
            surplus = {len(lines) - 1 - index: surplus[index] for index in reversed(surplus)}
            yield Chunk(lines[::-1], [column[::-1] for column in columns], surplus)
