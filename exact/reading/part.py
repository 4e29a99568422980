"""A part, which is one table of a file in any format, and the values in its cells."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, islice
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.common.errors import InputError, argument, quote
from exact.common.progress import Progress
from exact.reading.contents import Content

HEAD = 1000  # the rows from which a layout is recognised
MAX_HEAD_TEXT = 5_000_000  # the characters that they may hold
MAX_COLUMNS = 1000
MAX_DEPTH = 50

Row = tuple[int, list[Any]]  # its line, and its cells
Block = tuple[Sequence[int], list[Sequence[Any]]]  # the lines of some rows, and those rows
Fields = dict[str, Sequence[Any]]  # some records, as a column of values for each field
Batch = tuple[int, Fields]  # with their number
Path = tuple[str | None, ...]  # the way to some items in JSON: a key, or None for each entry
IsHeading = Callable[[str], object]

_FLOAT = re.compile(r"[0-9]{1,9}(\.[0-9]{1,20})?(e[+-]?0{0,2}[0-9])?")


def too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested over {MAX_DEPTH} levels deep. Save it with fewer.")


def is_too_deep(value: Any, text: str, most: int = MAX_DEPTH) -> bool:
    """Whether a value of JSON has more than so many levels. Its text mostly shows it has not."""
    if text.count("[") + text.count("{") <= most:
        return False
    level = [value]
    for _ in range(most):
        nested = (x.values() if type(x) is dict else x for x in level if type(x) in (list, dict))
        level = list(chain.from_iterable(nested))
    return any(type(each) in (list, dict) for each in level)


def each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(
            f"an object has the key {quote(key)} twice, and which value is meant is not known. "
            "Keep one, or rename the other."
        )
    return mapping


# Python and pandas write NaN and Infinity, though JSON has no such numbers.
JSON = json.JSONDecoder(
    parse_float=Decimal, parse_constant=lambda _: None, object_pairs_hook=each_key_once
)
_as_json = json.JSONEncoder(
    ensure_ascii=False, default=lambda value: float(value) if type(value) is Decimal else str(value)
).encode


def unpacked(cell: Any) -> Any:
    """The list or object that a cell holds as JSON, or else the cell.

    >>> unpacked('["K", 9]'), unpacked("[K, 9]")
    (['K', 9], '[K, 9]')
    """
    if type(cell) is not str or not cell.startswith(("[", "{")):
        return cell
    try:
        value = JSON.decode(cell)
    except InputError:
        raise
    except (ValueError, ArithmeticError, RecursionError):
        return cell
    return cell if is_too_deep(value, cell) else value


def cell_text(cell: Any) -> str:
    """Any cell as text. A list is written as JSON.

    >>> cell_text(3.0), cell_text(None), cell_text(["K", 9])
    ('3', '', '["K", 9]')
    """
    if type(cell) is str or cell is None:
        return cell or ""
    if isinstance(cell, list | tuple | dict):
        return _as_json(cell)
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell)


def plain(cell: Any) -> str:
    """A cell's text without what spreadsheets and keyboards add to it, in lower case."""
    text = unicodedata.normalize("NFKC", cell_text(cell)).replace("\u200b", "").strip().lower()
    return re.sub(r"""^="(.*)"$|^'([^']*)'?$""", r"\1\2", text).strip()


def label(cell: Any) -> str:
    """The same, for a cell that names something, which a program may have saved as a float.

    >>> label("3.0"), label("1.0E+01"), label("3.4")
    ('3', '10', '3.4')
    """
    text = plain(cell)
    if text.isdigit() or not _FLOAT.fullmatch(text):
        return text
    number = Fraction(text)
    return str(number) if number.denominator == 1 else text


def squashed(name: Any) -> str:
    """A name's letters and digits alone, by which names are compared."""
    return re.sub(r"[\W_]", "", plain(name))


def distinct(column: Sequence[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    """The different cells of a column, in order, and the index among them of each row's.

    >>> distinct([["K"], 1, True, ["K"]])
    ([['K'], 1, True], array([0, 1, 2, 0]))
    """
    seen: dict[Any, int] = defaultdict(count().__next__)
    # Lists have no hash, and 1, 1.0 and True have the same one.
    if set(map(type, column)) <= {str, int, NoneType}:
        indices = np.fromiter(map(seen.__getitem__, column), np.intp, len(column))
        return list(seen), indices
    indices = np.fromiter(map(seen.__getitem__, map(repr, column)), np.intp, len(column))
    return [column[row] for row in np.unique(indices, return_index=True)[1].tolist()], indices


def flat_columns(records: Sequence[Mapping[Any, Any]], depth: int = 0) -> Fields:
    """A column for each field of some records. Nested fields are named with dots.

    >>> flat_columns([{"id": 1, "scores": {"Player": 4}}, {"id": 2}])
    {'id': [1, 2], 'scores.Player': [4, None]}
    """
    keys: dict[Any, Any] = {}
    for record in records:
        keys.update(record)
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"The records have over {MAX_COLUMNS:,} fields. Drop some.")
    return flattened({str(key): [record.get(key) for record in records] for key in keys}, depth)


def flattened(columns: Fields, depth: int = 0) -> Fields:
    """The columns, with those that hold objects replaced by their fields."""
    if depth >= MAX_DEPTH:
        raise too_deep("A record")
    found: list[tuple[str, Sequence[Any]]] = []
    for name, cells in columns.items():
        types = set(map(type, cells))
        if dict not in types:
            found.append((name, cells))
            continue
        if types - {dict, NoneType}:
            found.append((name, [None if type(cell) is dict else cell for cell in cells]))
        inner = flat_columns([cell if type(cell) is dict else {} for cell in cells], depth + 1)
        found += [(f"{name}.{key}", values) for key, values in inner.items()]
    return each_key_once(found)


def holds_columns(table: Mapping[Any, Any]) -> bool:
    """Whether a mapping is a table kept column by column, as pandas keeps one, and no record.

    >>> holds_columns({"a": ["K 9"], "b": ["4 3"]}), holds_columns({"a": ["K", 9], "b": [4, 3]})
    (True, False)
    """

    def is_numbered(value: object) -> bool:
        return isinstance(value, dict) and bool(value) and all(str(x).isdecimal() for x in value)

    columns = list(table.values())
    if len(columns) < 2 or not all(isinstance(column, list) for column in columns):
        return len(columns) > 1 and all(map(is_numbered, columns)) and not is_numbered(table)
    cells = [cell for column in columns for cell in column[:HEAD]]
    if len(set(map(len, columns))) > 1 or any(isinstance(cell, dict) for cell in cells):
        return False
    could_be_a_record = len(columns) == 2 and len(columns[0]) <= 3
    return not could_be_a_record or any(len(cell_text(cell).split()) > 1 for cell in cells)


def column_records(table: Mapping[Any, Any]) -> list[dict[Any, Any]]:
    """The records of a table that `holds_columns`."""
    columns = {name: x if type(x) is dict else dict(enumerate(x)) for name, x in table.items()}
    labels = dict.fromkeys(chain.from_iterable(columns.values()))
    return [{name: column.get(row) for name, column in columns.items()} for row in labels]


@dataclass(eq=False)
class Part:
    """One table of a file: all of a CSV, or a sheet, a database's table or a list in JSON.

    A format gives either its `stored_rows`, or its records in `batches` of at most HEAD. A row
    numbered 0 holds the names of the records' fields, or any `header` that is stored apart.
    """

    content: Content | None
    format: str  # in words
    unit: str = "line"  # what the number of a row counts
    kind: str = "part"  # what its format calls it
    title: str = ""  # by which it is chosen
    stored_rows: Callable[[], Iterable[Sequence[Any]]] = list
    header: Sequence[Any] = ()
    batches: Callable[[], Iterable[Batch]] | None = None
    separator: str = ""  # for text alone
    path: Path | None = None  # for JSON alone
    group: str | None = None  # the column that says which of several lists a row is from
    needed: tuple[IsHeading, ...] = ()  # fields that are refused, not dropped, if they come late
    _is_short = False  # the head is all of it

    @property
    def name(self) -> str:
        return self.content.name if self.content else "the input"

    @property
    def has_fields(self) -> bool:
        return self.batches is not None

    @property
    def encoding(self) -> str | None:
        """None for plain ASCII, and for what is not text."""
        return self.content.encoding if self.content else None

    @property
    def encoding_note(self) -> str:
        """What to add to a refusal of words that cannot be read."""
        if not self.encoding or str(self.head).isascii():
            return ""
        return f"It was read as {self.encoding}; if that is wrong, give {argument('encoding')}."

    def place(self, line: int) -> str:
        """Where a row is, for a message."""
        return f"{self.name}, {self.unit} {line}"

    def progress(self) -> Progress:
        done, size = (self.content.done, self.content.size) if self.content else (0, None)
        return Progress(min(done, size or done), size, "bytes")

    def is_inside(self, other: "Part") -> bool:
        """Whether this part's rows lie within the rows of another."""
        inner, outer = self.path, other.path
        return inner is not None and outer is not None and inner[: len(outer)] == outer

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, from which the layout is recognised."""
        head, held = [], 0
        for (line,), (stored,) in self._blocks(1):
            if cells := self.filled(stored):
                head.append((line, cells))
                held += len(str(cells))
                if len(head) == HEAD or held > MAX_HEAD_TEXT:
                    return head
        self._is_short = True
        return head

    def filled(self, stored: Sequence[Any]) -> list[Any] | None:
        """A row with its text stripped, or None if it is empty."""
        cells = stripped(stored)
        return cells if any(cell not in ("", None) for cell in cells) else None

    def blocks(self, size: int) -> Iterator[Block]:
        """So many rows at a time, of which some may not be `filled`. Each pass gives the same."""
        if not self._is_short:
            return self._blocks(size)
        lines = [line for line, _ in self.head]
        rows: list[Sequence[Any]] = [cells for _, cells in self.head]
        return ((lines[at : at + size], rows[at : at + size]) for at in range(0, len(rows), size))

    def _blocks(self, size: int) -> Iterator[Block]:
        runs = (
            self._record_runs(self.batches())
            if self.batches
            else [[self.header], self.stored_rows()]
        )
        rows, line = chain.from_iterable(runs), 0
        while block := list(islice(rows, size)):
            yield range(line, line + len(block)), block
            line += len(block)

    def _record_runs(self, batches: Iterable[Batch]) -> Iterator[Iterable[Sequence[Any]]]:
        """A header, with the fields of the first records, then the rows of each batch."""
        header, done = dict[str, None](), 0
        for size, fields in batches:
            if not done:
                header = dict.fromkeys(fields)
                yield [list(header)]
            for field in fields.keys() - header.keys():
                filled = [at for at, x in enumerate(fields[field], done + 1) if x not in ("", None)]
                if filled and any(is_needed(field) for is_needed in self.needed):
                    raise InputError(
                        f"{self.place(filled[0])}: the field {quote(field)} is in none of the "
                        "first records, from which the layout was taken. Give it to the first "
                        "record too, as null if need be."
                    )
            yield zip(*(fields.get(field) or [None] * size for field in header), strict=True)
            done += size


def stripped(cells: Sequence[Any]) -> list[Any]:
    try:
        return list(map(str.strip, cells))
    except TypeError:  # they are not all text
        return [cell.strip() if type(cell) is str else cell for cell in cells]


def record_batches(records: Sequence[Mapping[Any, Any]]) -> Iterator[Batch]:
    for start in range(0, len(records), HEAD):
        batch = records[start : start + HEAD]
        yield len(batch), flat_columns(batch)


def item_rows(items: Iterable[Any]) -> Iterator[list[Any]]:
    """An item that has no fields is a list of cells, or a single cell."""
    return (item if isinstance(item, list) else [item] for item in items)
