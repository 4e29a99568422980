"""The sheets of an xlsx workbook, and the tables of an SQLite database, which is never changed."""

import os
import re
import sqlite3
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property, partial
from itertools import count, islice
from pathlib import Path
from typing import Any

from exact.common.errors import InputError, located, quote
from exact.reading.contents import Content, stamp_of
from exact.reading.part import HEAD, Batch, IsHeading, Part, flattened, unpacked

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

    def _values(self, title: str) -> Iterator[Sequence[Any]]:
        def cells(book: Any) -> Any:
            book[title].reset_dimensions()  # some programs record a size that leaves rows out
            return book[title].iter_rows(values_only=not self.has_formulas)

        if not self.has_formulas:
            yield from cells(self.values)
            return
        for saved_row, written_row in zip(cells(self.values), cells(self.formulas), strict=True):
            for saved, written in zip(saved_row, written_row, strict=True):
                # A formula that came to empty text is saved with no value, but with its type.
                has_no_value = saved.value is None and saved.data_type != "str"
                if written.data_type == "f" and (has_no_value or self.is_uncalculated):
                    raise InputError(
                        f"{self.name}, sheet {quote(title)}, cell {written.coordinate}: the "
                        f"formula {quote(getattr(written.value, 'text', written.value))} was never "
                        "calculated. Open the workbook in a spreadsheet, recalculate it and save "
                        "it; or write values, not formulas."
                    )
            yield [cell.value for cell in saved_row]

    def rows(self, title: str) -> Iterator[list[Any]]:
        self.content.require_unchanged()
        rows = self._values(title)
        for line in count(1):
            with self.explained():
                cells = next(rows, None)
            if cells is None:
                return
            if line > MAX_ROWS:
                raise InputError(f"{self.name} has over {MAX_ROWS:,} rows. Save it as CSV.")
            yield list(map(_unescaped, cells))

    def is_unrelated(self, title: str, is_heading: IsHeading) -> bool:
        """Whether a sheet cannot be read, as a summary of formulas may not, and has no header."""
        rows: list[list[Any]] = []
        try:
            rows.extend(islice(self.rows(title), HEAD))
        except InputError:
            return all(sum(1 for x in cells if x and is_heading(str(x))) < 2 for cells in rows)
        return False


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


def sheets(content: Content, named: str | None, is_heading: IsHeading) -> list[Part]:
    """A hidden sheet is read only if it is named."""
    book = _Workbook(content)
    every = book.values.worksheets
    titles = [x.title for x in every if x.sheet_state == "visible" or x.title == named]
    if named is None and len(titles) > 1 and book.has_formulas:
        titles = [title for title in titles if not book.is_unrelated(title, is_heading)] or titles
    return [
        Part(content, f"xlsx, sheet {quote(x)}", "line", "sheet", x, partial(book.rows, x))
        for x in titles
    ]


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
            with self.connection() as connection:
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
    def connection(self) -> Iterator[sqlite3.Connection]:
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

    def batches(self, table: str) -> Iterator[Batch]:
        """All the rows as they are stored. Any other index would give them in its own order."""
        self._require_unchanged()
        with self.connection() as connection:
            storing = connection.execute(_STORING_INDEX, [table]).fetchone()
            order = f"INDEXED BY {_quoted(storing[0])}" if storing else "NOT INDEXED"
            cursor = connection.execute(f"SELECT * FROM {_quoted(table)} {order}")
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


def _is_reordered(connection: sqlite3.Connection, view: str, definition: str) -> bool:
    """NOT INDEXED does not reach the tables within a view. Its outer loop sets the order."""
    plan = [x[-1] for x in connection.execute(f"EXPLAIN QUERY PLAN SELECT * FROM {_quoted(view)}")]
    outer = next((step for step in plan if step.startswith(("SCAN", "SEARCH"))), "")
    return " INDEX " in outer and not re.search(r"\border\s+by\b", definition, re.IGNORECASE)


def database_tables(content: Content, named: str | None) -> list[Part]:
    """A view is read only if it is named, since it may repeat a table or never end."""
    database, found = _Database(content), []
    with database.connection() as connection:
        schema = "SELECT type, CAST(name AS TEXT), rootpage, sql FROM sqlite_master"
        for kind, title, root_page, definition in connection.execute(schema).fetchall():
            is_view = kind == "view" and title == named
            if is_view and _is_reordered(connection, title, definition):
                raise InputError(
                    f"{content.name}: the view {quote(title)} is read through an index, so its "
                    "rows do not come in the order stored. Give it an ORDER BY."
                )
            # A virtual table has no root page.
            if is_view or (kind == "table" and root_page and not title.startswith("sqlite_")):
                format, batches = f"SQLite, table {quote(title)}", partial(database.batches, title)
                found.append(Part(content, format, "row", "table", title, batches=batches))
    return found
