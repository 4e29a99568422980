"""The tables of an SQLite database, which is never written to."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from exact.common.errors import InputError, quote
from exact.files.cells.content import Content, InPlace, changed, stamp_of
from exact.files.cells.parts import Part, Request, Row
from exact.files.cells.records import Fields, cell_text, flatten, record_rows

MAX_PIPED = 200_000_000  # a database with no path is held in memory

_ROWS_AT_ONCE = 200
_JOURNAL_MODE = slice(18, 20)  # in the file's header
_NO_WRITE_AHEAD_LOG = b"\x01\x01"


def _open_in_place(path: str) -> sqlite3.Connection:
    """Even to read, SQLite would leave files beside a database that it is not told is at rest."""
    in_use = stamp_of(f"{path}-wal") or stamp_of(f"{path}-journal")
    mode = "mode=ro" if in_use else "mode=ro&immutable=1"
    return sqlite3.connect(f"{Path(path).as_uri()}?{mode}", uri=True, check_same_thread=False)


class Database:
    """A large database is read where it lies, and any other from a copy."""

    def __init__(self, content: Content) -> None:
        self.name, self._content = content.name, content
        self._log_stamp = self._stamp_of_log()
        self._image = b""
        if not isinstance(content, InPlace):
            with self._explained():
                self._image = self._copy()

    def _stamp_of_log(self) -> tuple[int, ...]:
        """The latest rows may be in a write-ahead log, beside the database. This is its size
        and time."""
        if self._content.path is None:
            return ()
        return stamp_of(f"{self._content.path}-wal")[:2]

    def _copy(self) -> bytes:
        content = self._content
        if content.path and self._log_stamp:
            with closing(_open_in_place(content.path)) as connection:
                image = bytearray(connection.serialize())
        elif content.length() > MAX_PIPED:
            raise InputError(f"A piped database is limited to {MAX_PIPED:,} bytes. Give its path.")
        else:
            image = bytearray(content.read(0, content.length()))
        image[_JOURNAL_MODE] = _NO_WRITE_AHEAD_LOG  # a database in memory can have none
        return bytes(image)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            self._require_unchanged()
            raise InputError(
                f"{self.name} is an SQLite database that cannot be read ({quote(error)}). "
                "If it is cut off or in use, make a new copy of it."
            ) from None

    def _require_unchanged(self) -> None:
        if isinstance(self._content, InPlace):
            self._content.require_unchanged()
            if self._stamp_of_log() != self._log_stamp:
                raise changed(self.name)

    def _connect(self) -> sqlite3.Connection:
        if isinstance(self._content, InPlace):
            connection = _open_in_place(self._content.path)
        else:
            connection = sqlite3.connect(":memory:", check_same_thread=False)
            connection.deserialize(self._image)
        connection.text_factory = lambda data: data.decode(errors="replace")
        return connection

    def records(self, query: str) -> Iterator[dict[str, Any]]:
        self._require_unchanged()
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("PRAGMA trusted_schema = OFF")
            cursor = connection.execute(query)
            fields = [column[0] for column in cursor.description]
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                self._require_unchanged()
                for row in rows:
                    yield dict(zip(fields, row, strict=True))


def _unpacked(value: object) -> object:
    """A cell that holds a JSON object stands for its fields."""
    if not (isinstance(value, str) and value.startswith('{"')):
        return value
    try:
        return json.loads(value, parse_float=str)
    except (ValueError, RecursionError):
        return value


class DatabaseTable(Part):
    kind = "table"
    unit = "row"
    has_fields = True

    def __init__(self, database: Database, title: str, request: Request) -> None:
        self.title = title
        self._database, self._is_heading = database, request.is_heading

    @property
    def format(self) -> str:
        return f"SQLite, table {quote(self.title)}"

    def _records(self) -> Iterator[Fields]:
        table = self.title.replace('"', '""')
        # An index would give the rows in its own order.
        for record in self._database.records(f'SELECT * FROM "{table}" NOT INDEXED'):
            unpacked = {field: _unpacked(value) for field, value in record.items()}
            yield flatten(unpacked, self._database.name)

    def rows(self) -> Iterator[Row]:
        return record_rows(self._records(), self._database.name, self._is_heading)


def parts(content: Content, request: Request) -> list[Part]:
    """A view is read only if it is asked for, since it may repeat a table or never end."""
    database = Database(content)
    found: list[Part] = []
    for entry in database.records("SELECT type, name, rootpage FROM sqlite_master"):
        title = cell_text(entry["name"])
        is_stored = entry["type"] == "table" and entry["rootpage"]  # a virtual table is not
        is_asked_for = entry["type"] == "view" and title == request.sheet
        if is_asked_for or (is_stored and not title.startswith("sqlite_")):
            found.append(DatabaseTable(database, title, request))
    return found
