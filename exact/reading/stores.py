"""The sheets of an xlsx workbook, and the tables of an SQLite database, which is never changed."""

import os
import re
import sqlite3
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import Any

from exact.common.errors import InputError, located, quote
from exact.reading.contents import Content, stamp_of
from exact.reading.part import HEAD, Fields, IsHeading, Part, Row, flattened, unpacked

MAX_UNPACKED = 2_000_000_000
MAX_PART = 100_000_000  # any part of a workbook but a sheet is held in memory
MAX_ROWS = 1_048_576  # as in a spreadsheet
MAX_PIPED = 200_000_000  # a database with no path is held in memory

_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")  # a control character, or a plain _


class _Workbook:
    """Its sheets share one opening of the file."""

    def __init__(self, content: Content) -> None:
        self.name, self.content = content.name, content
        with self.explained(), zipfile.ZipFile(content.open()) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
            sheets = [entry for entry in sizes if "worksheets/" in entry]
            held = max((sizes[entry] for entry in sizes.keys() - sheets), default=0)
            if sum(sizes.values()) > MAX_UNPACKED or held > MAX_PART:
                raise InputError(
                    f"{self.name} unpacks to over {MAX_UNPACKED:,} bytes, or its text to over "
                    f"{MAX_PART:,}. Save it as CSV, which has no limit."
                )
            settings = b"".join(archive.read(x) for x in sizes if x.endswith("workbook.xml"))
            if b"purl.oclc.org/ooxml" in settings:
                raise InputError(
                    f"{self.name} is saved as Strict Open XML. Save it as an ordinary Excel "
                    "workbook (xlsx), or as CSV."
                )
            self.has_formulas = any(_has_formulas(archive, sheet) for sheet in sheets)
        # A library that writes formulas cannot work them out, and asks the spreadsheet to.
        self.is_uncalculated = bool(re.search(rb"fullCalcOnLoad=[\"'](1|true)", settings))

    def __getstate__(self) -> dict[str, Any]:
        return {key: x for key, x in vars(self).items() if key not in ("values", "formulas")}

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            # openpyxl warns of styles and drop-down lists, which are not read.
            with warnings.catch_warnings(action="ignore"):
                yield
        except InputError:
            raise
        except Exception as error:  # openpyxl documents no narrower set for a damaged file
            raise InputError(
                f"{self.name} is not an xlsx workbook that can be read ({quote(error)}). "
                "Save it again as xlsx or CSV."
            ) from None

    def _load(self, data_only: bool) -> Any:
        import openpyxl

        with self.explained():
            return openpyxl.load_workbook(self.content.open(), read_only=True, data_only=data_only)

    values = cached_property(lambda self: self._load(data_only=True))
    formulas = cached_property(lambda self: self._load(data_only=False))


def _has_formulas(archive: zipfile.ZipFile, entry: str) -> bool:
    with archive.open(entry) as sheet:
        text = b""
        while block := sheet.read(1 << 20):
            text = text[-20:] + block
            if re.search(rb"[<:]f[ >/]", text):
                return True
    return False


def _unescaped(cell: Any) -> Any:
    if type(cell) is str and "_x" in cell:
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), cell)
    return cell


class Sheet(Part):
    kind = "sheet"

    def __init__(self, book: _Workbook, title: str) -> None:
        super().__init__(book.content)
        self._book, self.title, self.format = book, title, f"xlsx, sheet {quote(title)}"

    def _cells(self, book: Any, values_only: bool) -> Any:
        book[self.title].reset_dimensions()  # some programs record a size that leaves rows out
        return book[self.title].iter_rows(values_only=values_only)

    def _values(self) -> Iterator[Sequence[Any]]:
        book = self._book
        if not book.has_formulas:
            yield from self._cells(book.values, True)
            return
        both = zip(self._cells(book.values, False), self._cells(book.formulas, False), strict=True)
        for saved_row, written_row in both:
            for saved, written in zip(saved_row, written_row, strict=True):
                # A formula that came to empty text is saved with no value, but with its type.
                has_no_value = saved.value is None and saved.data_type != "str"
                if written.data_type == "f" and (has_no_value or book.is_uncalculated):
                    raise InputError(
                        f"{self.name}, sheet {quote(self.title)}, cell {written.coordinate}: the "
                        f"formula {quote(getattr(written.value, 'text', written.value))} was never "
                        "calculated. Open the workbook in a spreadsheet, recalculate it and save "
                        "it; or write values, not formulas."
                    )
            yield [cell.value for cell in saved_row]

    def _stored_rows(self) -> Iterator[Row]:
        self._book.content.require_unchanged()
        rows = self._values()
        for line in count(1):
            with self._book.explained():
                cells = next(rows, None)
            if cells is None:
                return
            if line > MAX_ROWS:
                raise InputError(f"{self.name} has over {MAX_ROWS:,} rows. Save it as CSV.")
            yield line, list(map(_unescaped, cells))

    def is_unrelated(self, is_heading: IsHeading) -> bool:
        """Whether it cannot be read, as a summary of formulas may not, and has no header."""
        rows: list[Row] = []
        try:
            rows.extend(islice(self._stored_rows(), HEAD))
        except InputError:
            headings = ([x for x in cells if x and is_heading(str(x))] for _, cells in rows)
            return max(map(len, headings), default=0) < 2
        return False


def sheets(content: Content, named: str | None, is_heading: IsHeading) -> list[Part]:
    """A hidden sheet is read only if it is named."""
    book = _Workbook(content)
    states = {sheet.title: sheet.sheet_state for sheet in book.values.worksheets}
    found = [Sheet(book, title) for title in states if states[title] == "visible" or title == named]
    if named is None and len(found) > 1 and book.has_formulas:
        found = [sheet for sheet in found if not sheet.is_unrelated(is_heading)] or found
    return list(found)


# A table WITHOUT ROWID is stored in its primary key, the one index that the schema does not list.
_STORING_INDEX = """
    SELECT name FROM pragma_index_list(?)
    WHERE origin = 'pk' AND name NOT IN (SELECT name FROM sqlite_master)
"""


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class _Database:
    """A large database is read where it lies, and any other from a copy."""

    def __init__(self, content: Content) -> None:
        self.name, self.content, self._image = content.name, content, b""
        self._log_stamp = self._beside("-wal")
        can_copy = hasattr(sqlite3.Connection, "deserialize")  # by default, since SQLite 3.36
        if content.path and (content.in_place or not can_copy or content.length() > MAX_PIPED):
            return
        if not can_copy or content.length() > MAX_PIPED:
            limit = f"is limited to {MAX_PIPED:,} bytes" if can_copy else "needs a newer SQLite"
            raise InputError(f"A piped database {limit}. Give its path.")
        image = bytearray(content.read(0, content.length()))
        if self._is_in_use():
            with self._connection() as connection:
                image = bytearray(connection.serialize())
        image[18:20] = b"\x01\x01"  # says there is no write-ahead log, which a copy cannot have
        self._image = bytes(image)

    def _beside(self, ending: str) -> tuple[int, ...]:
        """The size and time of a file that SQLite keeps beside the database, not beside a link."""
        path = self.content.path
        return stamp_of(os.path.realpath(path) + ending)[:2] if path else ()

    def _is_in_use(self) -> bool:
        """The file alone may then lack the latest rows, or hold some that were never committed."""
        return bool(self._beside("-wal") or self._beside("-journal"))

    def _require_unchanged(self) -> None:
        self.content.require_unchanged()
        if not self._image and self._beside("-wal") != self._log_stamp:
            raise self.content.changed()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        uri = ":memory:"
        if self.content.path and not self._image:
            # SQLite takes no host, so a Windows share must be part of the path. Even to read, it
            # would leave files beside a database that it is not told is at rest.
            uri = re.sub("^file://(?!/)", "file:////", Path(self.content.path).resolve().as_uri())
            uri += "?mode=ro" if self._is_in_use() else "?mode=ro&immutable=1"
        try:
            with closing(sqlite3.connect(uri, uri=True, check_same_thread=False)) as connection:
                if self._image:
                    connection.deserialize(self._image)
                connection.text_factory = lambda data: data.decode(errors="replace")
                connection.execute("PRAGMA trusted_schema = OFF")
                yield connection
        except (sqlite3.Error, UnicodeError) as error:
            self._require_unchanged()
            raise InputError(
                f"{self.name} is an SQLite database that cannot be read ({quote(error)}). "
                "If it is cut off or in use, make a new copy of it."
            ) from None

    def all(self, query: str, *values: str) -> list[Any]:
        with self._connection() as connection:
            return connection.execute(query, values).fetchall()

    def batches(self, query: str) -> Iterator[tuple[int, Fields]]:
        self._require_unchanged()
        with self._connection() as connection:
            cursor = connection.execute(query)
            names = [column[0] for column in cursor.description]
            while rows := cursor.fetchmany(HEAD):
                self._require_unchanged()
                with located(self.name):
                    columns = map(_stored_cells, zip(*rows, strict=True))
                    fields = flattened(dict(zip(names, columns, strict=True)))
                yield len(rows), fields


def _stored_cells(cells: Sequence[Any]) -> Sequence[Any]:
    """A blob is read as text, and a JSON object stands for its fields."""
    if bytes in set(map(type, cells)):
        cells = [x.decode(errors="replace") if type(x) is bytes else x for x in cells]
    return [unpacked(x) if type(x) is str and x[:1] == "{" else x for x in cells]


class DatabaseTable(Part):
    kind = "table"
    unit = "row"
    has_fields = True

    def __init__(self, database: _Database, title: str) -> None:
        super().__init__(database.content)
        self._database, self.title, self.format = database, title, f"SQLite, table {quote(title)}"

    def _batches(self) -> Iterator[tuple[int, Fields]]:
        """All the rows as they are stored. Any other index would give them in its own order."""
        storing = self._database.all(_STORING_INDEX, self.title)
        order = f"INDEXED BY {_quoted(storing[0][0])}" if storing else "NOT INDEXED"
        return self._database.batches(f"SELECT * FROM {_quoted(self.title)} {order}")


def _require_an_order(database: _Database, view: str, definition: str) -> None:
    """NOT INDEXED does not reach the tables within a view. Its outer loop sets the order."""
    plan = [step[-1] for step in database.all(f"EXPLAIN QUERY PLAN SELECT * FROM {_quoted(view)}")]
    outer = next((step for step in plan if step.startswith(("SCAN", "SEARCH"))), "")
    if " INDEX " in outer and not re.search(r"\border\s+by\b", definition, re.IGNORECASE):
        raise InputError(
            f"{database.name}: the view {quote(view)} is read through an index, so its rows do "
            "not come in the order stored. Give it an ORDER BY."
        )


def database_tables(content: Content, named: str | None) -> list[Part]:
    """A view is read only if it is named, since it may repeat a table or never end."""
    database = _Database(content)
    found: list[Part] = []
    schema = database.all("SELECT type, CAST(name AS TEXT), rootpage, sql FROM sqlite_master")
    for kind, title, root_page, definition in schema:
        if kind == "view" and title == named:
            _require_an_order(database, title, definition)
            found.append(DatabaseTable(database, title))
        elif kind == "table" and root_page and not title.startswith("sqlite_"):  # not virtual
            found.append(DatabaseTable(database, title))
    return found
