"""The formats that are text: cells between separators, JSON and JSON Lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, islice
from json import JSONDecodeError
from typing import Any, NamedTuple

from exact.common.errors import InputError, located, quote
from exact.reading.contents import Content
from exact.reading.part import (
    HEAD,
    JSON,
    MAX_DEPTH,
    MAX_HEAD_TEXT,
    Batch,
    Block,
    IsHeading,
    Part,
    Path,
    column_records,
    each_key_once,
    holds_columns,
    is_too_deep,
    item_rows,
    record_batches,
    stripped,
    too_deep,
    unpacked,
)

MAX_LINE = 50_000
MAX_RECORD = 30_000_000  # characters of JSON
MAX_LISTS = 50

SPACED = {"  ": re.compile(r'"[^"]*"|\S+(?: \S+)*'), " ": re.compile(r'"[^"]*"|\S+')}
_PUNCTUATION = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", "，": "commas"}
SEPARATORS = _PUNCTUATION | {"  ": "runs of spaces", " ": "spaces"}

_TOLD = re.compile(r'"?sep=([,;|\t])"?\s*', re.IGNORECASE)  # a first line that Excel heeds
_RULE = re.compile(r"[-=+:]{3,}|```\w*|")  # a line under a header, or a Markdown fence
_SAMPLED_LINES = 60


class Delimited(Part):
    """CSV, TSV and plain text."""

    content: Content

    def __init__(self, content: Content, separator: str) -> None:
        super().__init__(content, f"text, split at {SEPARATORS[separator]}", separator=separator)

    def split_at(self, separator: str) -> "Delimited":
        return Delimited(self.content, separator)

    def filled(self, stored: Sequence[str]) -> list[str] | None:
        cells = stripped(stored)
        return None if all(map(_RULE.fullmatch, cells)) else cells

    def _blocks(self, size: int) -> Iterator[Block]:
        """Reading strictly keeps a stray quote from swallowing rows."""
        texts = _blocks_of_lines(self.content)
        first = next(texts, [])
        if first and _TOLD.fullmatch(first[0]):
            first[0] = ""
        rows, line = _split(chain([first], texts), self.separator, strict=True), 1
        while True:
            block: list[Sequence[str]] = []
            try:
                block.extend(islice(rows, size))
            except csv.Error:
                raise InputError(
                    f"{self.place(line + sum(map(_height, block)))}: a quote opens here and does "
                    "not close at the end of a cell. Close it, or remove it."
                ) from None
            if not block:
                return
            lines: Sequence[int] = range(line, line + len(block) + 1)
            if getattr(rows, "line_num", 0) >= lines[-1]:  # some cell holds a line break
                lines = list(accumulate(map(_height, block), initial=line))
            line = lines[-1]
            yield lines[:-1], block


def _height(row: Sequence[str]) -> int:
    return 1 + len(re.findall(r"\r\n?|\n", ",".join(row)))


def _blocks_of_lines(content: Content) -> Iterator[list[str]]:
    rest, done = "", 0
    for text in content.texts():
        lines = io.StringIO(rest + text, newline="").readlines() or [""]
        longest = max(lines, key=len)
        if len(longest) > MAX_LINE:
            raise InputError(
                f"{content.name}, line {done + lines.index(longest) + 1}: over {MAX_LINE:,} "
                "characters long. Put each row on its own line."
            )
        rest = lines.pop()
        done += len(lines)
        if lines:
            yield lines
    yield [rest]


def _unpadded(lines: list[str], separator: str) -> list[str]:
    """The lines without the spaces after a closing quote, which a strict reader refuses."""
    text = "".join(lines)
    if '" ' not in text:
        return lines
    quoted_cell = rf'((?<![^{re.escape(separator)}\r\n]) *"(?:[^"]|"")*+") *'
    return io.StringIO(re.sub(quoted_cell, r"\1", text), newline="").readlines()


def _split(texts: Iterable[list[str]], separator: str, strict: bool) -> Iterator[list[str]]:
    if spaced := SPACED.get(separator):
        return ([x.strip('"') for x in spaced.findall(line)] for line in chain.from_iterable(texts))
    lines = chain.from_iterable(_unpadded(text, separator) for text in texts)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator_of(lines: list[str], is_heading: IsHeading) -> str:
    """The separator that finds a header, or failing that gives the most rows of one width."""
    if lines and (told := _TOLD.fullmatch(lines[0])):
        return told[1]

    def merit(separator: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(map(stripped, _split([lines], separator, strict=False)))
        rows = [cells for cells in rows if len(cells) > 1 and not all(map(_RULE.fullmatch, cells))]
        headings = max((len(set(filter(is_heading, cells))) for cells in rows), default=0)
        if headings == 1 or 5 * len(rows) < len(lines):  # chance, or the words of a title
            headings = 0
        return headings, max(Counter(map(len, rows)).values(), default=0)

    merits = {separator: merit(separator) for separator in _PUNCTUATION}
    # Spaces also stand inside cells, so they get a turn only if nothing else finds a header.
    if not any(headings and even_rows > 1 for headings, even_rows in merits.values()):
        merits |= {separator: merit(separator) for separator in SPACED}
    best = max(merits, key=merits.__getitem__)
    if best == " " and not merits[best][0] and is_heading(lines[0].strip()):
        return "\t"  # one column, whose cells have spaces in them
    return best if any(merits[best]) else ","


_WINDOW = 250_000  # the characters of JSON that are in view
_SAMPLED = 1_000_000  # the characters of a long list in which its layout is looked for
_GAP = r"\s*+(?:(?://|```).*\s*)*+"  # with the comments, or the fence, that JSON was copied with
_TO_A_VALUE = re.compile(_GAP)
_JSON_START = re.compile(
    rf'{_GAP}(?:(?:\[{_GAP})*+\{{{_GAP}(?:"[^"]*"\s*:|"[^"]*$|\}}|$)'  # an object, perhaps in lists
    r'|\[\s*(?:\[|[^\]\n]*$|(?:"[^"]*"|[0-9.]+)\s*,?\s*\n)'  # a list that runs on
    r"|(?P<line>\[.*))"  # which could also be CSV, as in [K, 9],[4, 3]
)

Record = dict[str, Any]
EACH = None  # a step to every item of a list, or to every value of a mapping keyed by ids


class _Long(NamedTuple):
    """A list or an object that is too long to decode at once. Its entries can be read once."""

    is_list: bool
    entries: Iterator[tuple[Any, Any]]


class _Cursor:
    """Moves through a file of JSON, and holds only what is in view."""

    def __init__(self, content: Content) -> None:
        self._name, self._texts = content.name, content.texts()
        self._text, self._index, self._passed = "", 0, 0
        self._has_ended = False
        self.cut: list[Any] = []  # the lists and objects of which a sample has only a part

    @property
    def offset(self) -> int:
        return self._passed + self._index

    def _look_ahead(self, characters: int) -> None:
        pieces = [self._text[self._index :]]
        self._passed, self._index = self.offset, 0
        while characters > 0 and not self._has_ended:
            piece = next(self._texts, None)
            self._has_ended = piece is None
            pieces.append(piece or "")
            characters -= len(pieces[-1])
        self._text = "".join(pieces)

    def _next_sign(self) -> str:
        """The next character that means something, or nothing at the end of the file."""
        while True:
            if len(self._text) - self._index < _WINDOW and not self._has_ended:
                self._look_ahead(_WINDOW)
            gap = _TO_A_VALUE.match(self._text, self._index)
            assert gap  # it may be empty
            start, self._index = gap.span()
            if self._index - start < _WINDOW // 2:
                return self._text[self._index : self._index + 1]

    def _fault(self, cause: str) -> InputError:
        if self._has_ended and not re.search(r"[\]}]", self._text[self._index :]):
            return InputError(
                f"{self._name} is JSON that stops before its end. It was cut off: save it again."
            )
        near = " ".join(self._text[max(0, self._index - 30) : self._index + 30].split())
        return InputError(
            f"{self._name} is not valid JSON, near {near!r} ({cause}). Mend it there."
        )

    def _pass(self, sign: str) -> None:
        if self._next_sign() != sign:
            raise self._fault(f"expecting {sign!r}")
        self._index += 1

    def documents(self) -> Iterator[Any]:
        while self._next_sign():
            yield (document := self._value(0))
            _finish(document)

    def _value(self, depth: int) -> Any:
        """What cannot be decoded at once is gone through entry by entry, which finds any fault."""
        sign, start = self._next_sign(), self._index
        try:
            value, self._index = JSON.raw_decode(self._text, start)
        except InputError as error:
            raise InputError(f"{self._name}: {error}") from None
        except RecursionError:
            raise too_deep(self._name) from None
        except JSONDecodeError as error:
            if sign in ("[", "{"):
                return _Long(sign == "[", self._entries(sign == "[", depth + 1))
            runs_on = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 12
            if self._has_ended or not runs_on:
                raise self._fault(error.msg.lower().removesuffix(" at")) from None
            self._require_short(self.offset + start - len(self._text))
            self._look_ahead(len(self._text))
            return self._value(depth)
        except (ValueError, ArithmeticError):
            raise InputError(f"{self._name} has a number too long to read. Take it out.") from None
        if is_too_deep(value, self._text[start : self._index], MAX_DEPTH - depth):
            raise too_deep(self._name)
        return value

    def _entries(self, is_list: bool, depth: int) -> Iterator[tuple[Any, Any]]:
        """The items of a list, numbered from 1, or the keys of an object with their values."""
        if depth > MAX_DEPTH:
            raise too_deep(self._name)
        self._index += 1
        end, number = "]" if is_list else "}", 0
        while self._next_sign() != end:
            if number:
                self._pass(",")
            key = number = number + 1
            if not is_list:
                if self._next_sign() != '"':
                    raise self._fault("expecting a key in double quotes")
                key = self._value(depth)
                self._pass(":")
            yield key, (value := self._value(depth))
            _finish(value)
        self._index += 1

    def _require_short(self, start: int) -> None:
        if self.offset - start > MAX_RECORD:
            raise InputError(
                f"{self._name} has a record of over {MAX_RECORD:,} characters. Save it as a list "
                "with a short record for each row."
            )

    def held(self, value: Any, as_sample: bool = False) -> Any:
        """A value in memory: all of it, or a sample in which long lists are cut short."""
        if type(value) is not _Long:
            return value
        start, cuts, entries = self.offset, len(self.cut), list[tuple[Any, Any]]()
        for key, entry in value.entries:
            # An object's few keys are all looked at, since any may hold the rows.
            is_enough = self.offset - start > _SAMPLED and (value.is_list or len(entries) > 100)
            if as_sample and (is_enough or len(entries) == HEAD):
                self.cut.append(entry)
                break
            entries.append((key, self.held(entry, as_sample)))
            if not as_sample:
                self._require_short(start)
        with located(self._name):
            built = [entry for _, entry in entries] if value.is_list else each_key_once(entries)
        if len(self.cut) > cuts:
            self.cut.append(built)
        return built


def _finish(value: Any) -> None:
    if type(value) is _Long:
        for _ in value.entries:
            pass


def _entries_of(value: Any) -> Iterable[tuple[Any, Any]]:
    if type(value) is _Long:
        return value.entries
    if isinstance(value, dict):
        return value.items()
    return enumerate(value if isinstance(value, list) else (), 1)


def _is_keyed_by_ids(mapping: dict[str, Any]) -> bool:
    """As in {"shoe 1": [...], "shoe 2": [...]}, whose keys are data and not fields."""
    values = list(mapping.values())
    if not values or not all(isinstance(value, list | dict) for value in values):
        return False
    if all(any(map(str.isdigit, key)) for key in mapping):
        return True
    return len(values) > 3 and all(isinstance(x, dict) and x.keys() & values[0] for x in values)


def _paths(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    """Each item of each list within a value, with the way to it."""
    has_fields = isinstance(value, dict) and not _is_keyed_by_ids(value)
    for key, entry in _entries_of(value):
        if not has_fields and entry is not None:
            yield (*path, EACH), entry
        if isinstance(entry, list | dict):
            yield from _paths(entry, (*path, key if has_fields else EACH))


def _walk(value: Any, path: Path, step: int, around: Record) -> Iterator[tuple[Any, Record]]:
    """Each item at the end of a path, with the label and the fields of the list that it is in."""
    entries = _entries_of(value)
    if step == len(path):
        yield value, around
    elif path[step] is not EACH:
        holder = next(filter(None, reversed(path[:step])), "list")
        if type(value) is not _Long:  # then the fields after the list can be known before it
            entries = sorted(entries, key=lambda entry: entry[0] == path[step])
        for key, entry in entries:
            if key == path[step]:
                yield from _walk(entry, path, step + 1, around)
            # Fields that the whole file shares say nothing about a row.
            elif around and not isinstance(entry, list | dict | _Long):
                around = around | {f"{holder}.{key}": entry}
    elif step + 1 == len(path):
        yield from ((entry, around) for _, entry in entries)
    else:
        for key, entry in entries:
            label = f"{around['list']}.{key}" if around else str(key)
            yield from _walk(entry, path, step + 1, around | {"list": label})


class _JsonList(NamedTuple):
    """The items at one path in each document of a file."""

    content: Content
    path: Path
    is_lines: bool

    def _items(self, cursor: _Cursor) -> Iterator[tuple[Any, Record]]:
        for number, document in enumerate(cursor.documents(), 1):
            around = {"list": str(number)} if self.is_lines and self.path else {}
            for item, beside in _walk(document, self.path, 0, around):
                yield cursor.held(item) if type(item) is _Long else item, beside

    def batches(self) -> Iterator[Batch]:
        cursor, batch, start = _Cursor(self.content), list[Record](), 0
        for item, around in self._items(cursor):
            if type(item) is not dict and item is not None:
                cause = f"{quote(item)} stands among records with fields"
                raise InputError(f"{self.content.name}: {cause}. Take it out.")
            batch.append(around | (item or {}) if around or not item else item)
            if not (self.path or self.is_lines) and holds_columns(batch[0]):
                yield from record_batches(column_records(batch.pop()))
            elif len(batch) == HEAD or cursor.offset - start > MAX_HEAD_TEXT:
                yield from record_batches(batch)
                batch, start = [], cursor.offset
        yield from record_batches(batch)

    def rows(self) -> Iterator[list[Any]]:
        return item_rows(item for item, _ in self._items(_Cursor(self.content)))

    def part(self, first: Any, document: Any) -> Part:
        """`first` is one of the items, and `document` the first in the file."""
        title = ".".join(filter(None, self.path))
        format = "JSON" + " Lines" * self.is_lines + (f", list {quote(title)}" if title else "")
        part = Part(self.content, format, "record", "list", title, self.rows, path=self.path)
        if isinstance(first, dict):
            part.batches = self.batches
            part.group = "list" if self.path.count(EACH) + self.is_lines > 1 else None
        # Rows of bare cells may have their names apart: {"columns": [...], "data": [...]}.
        names = document.get("columns") if isinstance(document, dict) else None
        part.header = names if isinstance(names, list) and len(self.path) == 2 else ()
        return part


def _json_lists(content: Content) -> list[Part]:
    """A part for each path at which there may be rows. Outer ones come first."""
    cursor, documents = _Cursor(content), []
    for document in cursor.documents():
        documents.append(sample := cursor.held(document, as_sample=True))
        is_enough = len(documents) > 1 and (cursor.cut or cursor.offset > _SAMPLED)
        if is_enough or len(documents) == HEAD or (cursor.cut and type(sample) is list):
            break
    is_one = len(documents) == 1
    if is_one and isinstance(documents[0], dict) and holds_columns(documents[0]):
        return [_JsonList(content, (), False).part(documents[0], documents[0])]
    found: dict[Path, Any] = {}
    for document in documents:
        if not is_one or (isinstance(document, dict) and not _is_keyed_by_ids(document)):
            found.setdefault((), document)
        for path, item in _paths(document, ()):
            # Bare values are a table only as the whole document. Elsewhere they are one cell.
            if isinstance(item, list | dict) or (is_one and path == (EACH,)):
                found.setdefault(path, item)
    whole = [path for path in found if not any(found[path] is each for each in cursor.cut)]
    outer_first = sorted(whole, key=len)[:MAX_LISTS]
    return [_JsonList(content, x, not is_one).part(found[x], documents[0]) for x in outer_first]


def text_parts(content: Content, is_heading: IsHeading) -> list[Part]:
    start = _JSON_START.match(next(content.texts()))
    if start and (not start["line"] or isinstance(unpacked(start["line"]), list)):
        return _json_lists(content)
    lines = islice(chain.from_iterable(_blocks_of_lines(content)), HEAD)
    sample = list(islice(filter(str.strip, lines), _SAMPLED_LINES))
    return [Delimited(content, _separator_of(sample, is_heading))]
