"""JSON and JSON Lines. Each list of records in the file is a part."""

import json
import re
from collections.abc import Iterator
from typing import Any

from exact.common.errors import InputError, quote
from exact.reading.column_tables import column_records, holds_columns
from exact.reading.content import Content
from exact.reading.decoding import Decoded
from exact.reading.json_events import Events, PartOfList, cut_off, is_partial
from exact.reading.json_paths import EACH, Context, Path, Walk, record_paths, streamed_steps
from exact.reading.parts import HEAD, Part, Request, Row
from exact.reading.records import Fields, flatten, list_rows, record_rows
from exact.reading.strict_json import without_asides

_GROUP = "list"
_SHORT = 250_000  # bytes
_OBJECT = re.compile(r'[\s\[]*\{\s*("[^"]*"\s*:|"[^"]*$|\}|$)')
_LIST = re.compile(r'\s*\[\s*(\[|$|("[^"]*"|[0-9.]+)\s*,?\s*(\n|$))')


def _start(content: Content, request: Request) -> str:
    text = next(Decoded(content, request.encoding).texts(), "")
    return without_asides(text).lstrip()


def is_json(content: Content, request: Request) -> bool:
    """A line of CSV may also start with a bracket, as in `[K, 9],[4, 3]`."""
    start = _start(content, request)
    if not start.startswith(("{", "[")):
        return False
    if _OBJECT.match(start) or _LIST.match(start):
        return True
    line, newline, _ = start.partition("\n")
    if not newline and "]" not in line:
        return True
    try:
        return isinstance(json.loads(line), list)
    except (ValueError, RecursionError):
        return False


class JsonList(Part):
    kind = "list"
    unit = "record"

    def __init__(
        self, content: Content, request: Request, documents: list[Any], path: Path, first: Any
    ) -> None:
        """`documents` is a sample of the file, and `first` the first thing at the path."""
        self._content, self._request, self.path = content, request, path
        self._streamed = streamed_steps(documents[0], path)
        self._is_lines = len(documents) > 1
        self.has_fields = isinstance(first, dict)
        self._by_column = self.has_fields and not self._is_lines and not path
        self._by_column = self._by_column and holds_columns(first)
        self.title = ".".join(filter(None, path))
        if self.has_fields and path.count(EACH) + self._is_lines > 1:
            self.group = _GROUP
        self._header = self._header_beside(documents[0])

    def _header_beside(self, document: Any) -> list[Any]:
        """Rows of bare cells may have their names apart: {"columns": [...], "data": [...]}."""
        if self.has_fields or len(self.path) != 2 or not isinstance(document, dict):
            return []
        header = document.get("columns")
        return list(header) if isinstance(header, list) else []

    @property
    def format(self) -> str:
        name = "JSON Lines" if self._is_lines else "JSON"
        return f"{name}, list {quote(self.title)}" if self.title else name

    def is_inside(self, other: Part) -> bool:
        if not isinstance(other, JsonList):
            return False
        return self.path[: len(other.path)] == other.path

    def _items(self) -> Iterator[tuple[Any, Context]]:
        events = Events(self._content, self._request.encoding)
        walk = Walk(events, self.path, self._streamed)
        for number, first in enumerate(events.items(), 1):
            context = Context((str(number),)) if self._is_lines and self.path else Context()
            yield from walk.through_events(first, 0, context)

    def _records(self) -> Iterator[Fields]:
        name = self._content.name
        for item, context in self._items():
            if self._by_column:
                yield from (flatten(record, name) for record in column_records(item))
            elif item is not None and not isinstance(item, dict):
                raise InputError(
                    f"{name}: {quote(item)} stands among records with fields. Take it out."
                )
            elif self.group:
                group = {_GROUP: ".".join(context.labels)}
                yield flatten(group | context.fields | (item or {}), name)
            else:
                yield flatten(item or {}, name)

    def rows(self) -> Iterator[Row]:
        if self.has_fields:
            yield from record_rows(self._records(), self._content.name, self._request.may_need)
            return
        if self._header:
            yield 0, list(map(str, self._header))
        yield from list_rows(item for item, _ in self._items())


def _sample(content: Content, request: Request) -> list[Any]:
    """The first documents of the file, with their long lists cut short."""
    events = Events(content, request.encoding)
    documents: list[Any] = []
    for first in events.items():
        documents.append(events.sample(first))
        if isinstance(documents[-1], PartOfList) or len(documents) == HEAD:
            break
        if len(documents) > 1 and (events.has_sampled_enough or is_partial(documents[-1])):
            break
    return documents


def _require_an_end(content: Content, request: Request) -> None:
    """A long file that was cut off can mostly be told by its last bytes, before any work is done.

    In a short one the parser soon finds the fault, and says more about it.
    """
    if content.size is None or content.size < _SHORT:
        return
    tail = content.read(content.size - 200, 200).replace(b"\x00", b"")
    end = without_asides(tail.decode("latin-1")).rstrip(" \t\r\n\x1a")
    closing = "]" if _start(content, request).startswith("[") else "}"
    if end and not end.endswith(closing):
        raise cut_off(content.name)


def parts(content: Content, request: Request) -> list[Part]:
    _require_an_end(content, request)
    documents = _sample(content, request)
    paths = record_paths(documents)
    return [JsonList(content, request, documents, path, first) for path, first in paths.items()]
