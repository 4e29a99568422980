"""Records with nested fields, as rows of cells under a header of dotted names."""

import dataclasses
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import chain
from types import SimpleNamespace
from typing import Any

import numpy as np

from exact.common.errors import InputError, quote
from exact.reading.parts import MAX_COLUMNS, IsHeading, Row, head_of

MAX_DEPTH = 50

Fields = dict[str, str]

_SIMPLE = frozenset([str, int, float, bool, list, type(None)])


def too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested over {MAX_DEPTH} levels deep. Save it with fewer.")


def repeated_key(name: str, key: str) -> InputError:
    return InputError(
        f"{name} has the key {quote(key)} twice in one object, and which value is meant is not "
        "known. Keep one, or rename the other."
    )


def json_in_cell(cell: str, name: str) -> Any:
    """The value that a cell holds as JSON, with decimals as text. None if it is not JSON."""

    def with_each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            raise repeated_key(name, Counter(key for key, _ in pairs).most_common(1)[0][0])
        return mapping

    try:
        return json.loads(cell, parse_float=str, object_pairs_hook=with_each_key_once)
    except InputError:
        raise
    except (ValueError, RecursionError):
        return None


def fields_of(value: Any) -> dict[str, Any] | None:
    """The fields of a dataclass or of a plain object. Anything else has None."""
    if isinstance(value, type):
        return None
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    kind: Any = type(value)
    is_plain = kind.__repr__ is object.__repr__ or isinstance(value, SimpleNamespace)
    if is_plain and hasattr(value, "__dict__") and not isinstance(value, Iterable):
        return {name: field for name, field in vars(value).items() if not name.startswith("_")}
    return None


def _inner_fields(value: Any) -> dict[str, Any] | None:
    """Within a record, an object that has a text of its own, as a card does, is that text."""
    kind: Any = type(value)
    if kind.__str__ is not object.__str__:
        return None
    return fields_of(value)


def _for_json(value: Any) -> object:
    if fields := _inner_fields(value):
        return fields
    if hasattr(value, "tolist"):  # from numpy
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return float(value) if isinstance(value, Decimal) else cell_text(value)


# A list that holds itself ends in RecursionError, as one that is too deep does.
_as_json = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, default=_for_json, skipkeys=True
).encode


def cell_text(value: Any) -> str:
    """Any value as a cell. A list is written as JSON.

    >>> cell_text(3.0), cell_text(None), cell_text(["K", 9])
    ('3', '', '["K", 9]')
    """
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, int):
        return str(value) if value.bit_length() < 10_000 else quote(value)
    if isinstance(value, list | tuple | dict):
        return _as_json(value)
    if isinstance(value, float):
        return _float_text(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if getattr(value, "ndim", 0) and hasattr(value, "tolist"):
        return _as_json(value.tolist())
    return str(value)


def _float_text(number: float) -> str:
    if number != number:  # NaN, which is how pandas writes an empty cell
        return ""
    return str(int(number)) if number.is_integer() else str(number)


def single_as_written(number: float | None) -> float | None:
    """The shortest decimal that rounds to a 32-bit float, which is the one that was stored.

    >>> single_as_written(0.949999988079071)
    0.95
    """
    if number is None:
        return None
    return float(np.format_float_scientific(np.float32(number)))


def flatten(record: Mapping[Any, Any], name: str, prefix: str = "", depth: int = 0) -> Fields:
    """
    >>> flatten({"id": 1, "scores": {"Player": 4}}, "log.json")
    {'id': '1', 'scores.Player': '4'}
    """
    if depth >= MAX_DEPTH:
        raise too_deep(name)
    fields = {}
    for key, value in record.items():
        if type(value) in _SIMPLE:
            fields[f"{prefix}{key}"] = cell_text(value)
        elif isinstance(value, dict):
            fields.update(flatten(value, name, f"{prefix}{key}.", depth + 1))
        elif inner := _inner_fields(value):
            fields.update(flatten(inner, name, f"{prefix}{key}.", depth + 1))
        else:
            fields[f"{prefix}{key}"] = cell_text(value)
    return fields


def record_rows(records: Iterable[Fields], name: str, may_need: IsHeading) -> Iterator[Row]:
    """A header, with the fields of the first records, then a row for each record."""
    rest = iter(records)
    head = head_of(rest, dict.values).items
    header = list(dict.fromkeys(chain.from_iterable(head)))
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{name} has over {MAX_COLUMNS:,} fields. Drop some.")
    yield 0, header
    known = set(header)
    for number, record in enumerate(chain(head, rest), 1):
        if not known.issuperset(record):
            _refuse_late_fields(record, known, f"{name}, record {number}", may_need)
        yield number, [record.get(field, "") for field in header]


def _refuse_late_fields(record: Fields, known: set[str], place: str, may_need: IsHeading) -> None:
    """A field that the header lacks is dropped, unless it may be one that is needed."""
    for field, text in record.items():
        if text and field not in known and may_need(field):
            raise InputError(
                f"{place}: the field {quote(field)} is in none of the first records, from which "
                "the layout was taken. Give it to the first record too, as null if need be."
            )


def list_rows(items: Iterable[Any]) -> Iterator[Row]:
    """A row for each item, when the items are lists of cells or single cells."""
    for number, item in enumerate(items, 1):
        cells = item if isinstance(item, list | tuple) else [item]
        yield number, list(map(cell_text, cells))
