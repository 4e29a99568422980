"""The tables of an SQLite database, which is never written to."""

import os
import re
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from exact.common.errors import InputError, InputWarning, quote
from exact.reading.content import Content, InPlace, changed, stamp_of
from exact.reading.parts import Part, Request, Row
from exact.reading.records import Fields, cell_text, flatten, json_in_cell, record_rows

MAX_PIPED = 200_000_000  # a database with no path is held in memory

_ROWS_AT_ONCE = 200
_JOURNAL_MODE = slice(18, 20)  # in the file's header
_NO_WRITE_AHEAD_LOG = b"\x01\x01"

_CAN_COPY = hasattr(sqlite3.Connection, "deserialize")  # by default, since SQLite 3.36
_ORDER_BY = re.compile(r"\border\s+by\b", re.IGNORECASE)

# A table WITHOUT ROWID is stored in its primary key, the one index that the schema does not list.
_STORING_INDEX = """
    SELECT name FROM pragma_index_list(?)
    WHERE origin = 'pk' AND name NOT IN (SELECT name FROM sqlite_master)
"""


def _without_host(uri: str) -> str:
    """SQLite takes no host, so a Windows share must be part of the path."""
    if uri.startswith("file:///"):
        return uri
    return uri.replace("file://", "file:////", 1)


def _side_file(path: str, ending: str) -> tuple[int, ...]:
    """The stamp of a file that SQLite keeps beside the database, and not beside a link to it."""
    return stamp_of(os.path.realpath(path) + ending)


def _is_in_use(path: str) -> bool:
    """The file alone may then lack the latest rows, or hold some that were never committed."""
    return bool(_side_file(path, "-wal") or _side_file(path, "-journal"))


def _open_in_place(path: str) -> sqlite3.Connection:
    """Even to read, SQLite would leave files beside a database that it is not told is at rest."""
    mode = "mode=ro" if _is_in_use(path) else "mode=ro&immutable=1"
    uri = _without_host(Path(path).resolve().as_uri())
    return sqlite3.connect(f"{uri}?{mode}", uri=True, check_same_thread=False)


def _without_a_copy(content: Content) -> InPlace:
    if content.path is None:
        raise InputError(
            f"{content.name} is a database, and this Python's SQLite "
            f"({sqlite3.sqlite_version}) reads one only from a file. Give its path."
        )
    return InPlace(content.path, content.name)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Database:
    """A large database is read where it lies, and any other from a copy."""

    def __init__(self, content: Content) -> None:
        if not _CAN_COPY:
            content = _without_a_copy(content)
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
        return _side_file(self._content.path, "-wal")[:2]

    def _copy(self) -> bytes:
        content = self._content
        if content.path and _is_in_use(content.path):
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

    def records(self, query: str, *values: str) -> Iterator[dict[str, Any]]:
        self._require_unchanged()
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("PRAGMA trusted_schema = OFF")
            cursor = connection.execute(query, values)
            fields = [column[0] for column in cursor.description]
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                self._require_unchanged()
                for row in rows:
                    yield dict(zip(fields, row, strict=True))


def _unpacked(value: object, name: str) -> object:
    """A cell that holds a JSON object stands for its fields."""
    if isinstance(value, str) and value.startswith('{"'):
        return json_in_cell(value, name) or value
    return value


class DatabaseTable(Part):
    kind = "table"
    unit = "row"
    has_fields = True

    def __init__(self, database: Database, title: str, request: Request) -> None:
        self.title = title
        self._database, self._may_need = database, request.may_need

    @property
    def format(self) -> str:
        return f"SQLite, table {quote(self.title)}"

    def _query(self) -> str:
        """All the rows as they are stored. Any other index would give them in its own order."""
        everything = f"SELECT * FROM {_quoted(self.title)}"
        storing = list(self._database.records(_STORING_INDEX, self.title))
        if storing:
            return f"{everything} INDEXED BY {_quoted(storing[0]['name'])}"
        return f"{everything} NOT INDEXED"

    def _records(self) -> Iterator[Fields]:
        name = self._database.name
        for record in self._database.records(self._query()):
            yield flatten({field: _unpacked(value, name) for field, value in record.items()}, name)

    def rows(self) -> Iterator[Row]:
        return record_rows(self._records(), self._database.name, self._may_need)


def _warn_if_unordered(database: Database, view: str, definition: str) -> None:
    """NOT INDEXED does not reach the tables within a view."""
    if _ORDER_BY.search(definition):
        return
    plan = list(database.records(f"EXPLAIN QUERY PLAN SELECT * FROM {_quoted(view)}"))
    if any(" INDEX " in step["detail"] for step in plan):
        warnings.warn(
            f"{database.name}: the view {quote(view)} is read through an index, so its rows may "
            "not come in the order stored. Give it an ORDER BY.",
            InputWarning,
            stacklevel=2,
        )


def parts(content: Content, request: Request) -> list[Part]:
    """A view is read only if it is asked for, since it may repeat a table or never end."""
    database = Database(content)
    found: list[Part] = []
    for entry in database.records("SELECT type, name, rootpage, sql FROM sqlite_master"):
        title = cell_text(entry["name"])
        is_stored = entry["type"] == "table" and entry["rootpage"]  # a virtual table is not
        is_asked_for = entry["type"] == "view" and title == request.sheet
        if is_asked_for:
            _warn_if_unordered(database, title, entry["sql"])
        if is_asked_for or (is_stored and not title.startswith("sqlite_")):
            found.append(DatabaseTable(database, title, request))
    return found
