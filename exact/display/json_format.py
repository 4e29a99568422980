"""Results as JSON, which holds shares of 1 and not percentages.

A result declares its keys. For thousands of rows, the same text is made a column at a time.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from fractions import Fraction
from functools import partial
from itertools import chain
from json.encoder import encode_basestring_ascii
from math import sqrt
from operator import attrgetter
from typing import Any

from exact.common.numbers import Approximation, Estimate, Root, fraction_text, ratio_text
from exact.display.cells import Quantity, nearest_float, quantity_text


@dataclass(frozen=True)
class JsonRows:
    """A long list under one of a result's own keys, which is written as it is computed.

    For a number of digits, `chunks` gives runs of items, each item as its JSON text.
    """

    chunks: Callable[[int | None], Iterable[Sequence[str]]]


def members(value: Any) -> Iterator[tuple[str, Any]]:
    """The keys of an object's JSON with their values, each of which is read when its turn comes.

    They are the public fields of a dataclass, unless it lists its keys in `_json`:

    - "key" is the attribute of that name, and "key=a.b" is the attribute `a.b`;
    - "key?" or "key?=a.b" is left out when its value is None or empty;
    - "*a" stands for all the keys of the attribute `a`: a dict, or any object with a JSON form.
    """
    if isinstance(value, Mapping):
        yield from value.items()
        return
    keys = getattr(value, "_json", None) or [f.name for f in fields(value) if f.name[0] != "_"]
    for entry in keys:
        key, _, path = entry.partition("=")
        name = key.strip("*?")
        member = attrgetter(path or name)(value)
        if key.startswith("*"):
            yield from members(member)
        elif not (key.endswith("?") and _is_absent(member)):
            yield name, member


def _is_absent(member: object) -> bool:
    return member is None or (isinstance(member, str | tuple | list | dict) and not member)


def _json_form(value: object, digits: int | None) -> Any:
    if isinstance(value, Quantity):
        return _number_object(value, digits)
    if is_dataclass(value) or isinstance(value, Mapping) or hasattr(value, "_json"):
        return dict(members(value))
    raise TypeError(f"{type(value).__name__} has no JSON form")


def _number_object(value: Quantity, digits: int | None) -> dict[str, Any]:
    """The JSON form of a number: its nearest float, and what says how far to trust that."""
    if isinstance(value, Approximation):
        return {"value": value.value, "method": "approximate"}
    nearest, number = nearest_float(value), dict[str, Any]()
    if isinstance(value, Fraction):
        number["exact"] = fraction_text(value)
    number["value"] = None
    with suppress(OverflowError):  # it is a number if it can be, and "decimal" has the true size
        number["value"] = nearest or float(value)
    if isinstance(value, Estimate):
        number |= {"error": value.error, "method": value.method}
        digits = None
    if digits is not None or nearest is None:
        number["decimal"] = quantity_text(value, digits or 0)
    return number


def json_text(data: object, digits: int | None, indent: int | None = None) -> str:
    return json.dumps(data, indent=indent, default=partial(_json_form, digits=digits))


def json_pieces(result: object, digits: int | None, title: str | None) -> Iterator[str]:
    found = members(result)
    if title is not None:
        found = chain([("title", str(title))], (each for each in found if each[0] != "title"))
    before = "{"
    for key, value in found:
        yield f"{before}\n  {json.dumps(key)}: "
        before = ","
        if isinstance(value, JsonRows):
            yield from _long_list(value.chunks(digits))
        else:
            yield json_text(value, digits, indent=2).replace("\n", "\n  ")
    yield "\n}\n"


def _long_list(chunks: Iterable[Sequence[str]]) -> Iterator[str]:
    before = "\n"
    yield "["
    for items in chunks:
        if items:
            yield before + ",\n".join(items)
            before = ",\n"
    yield "]"


# A column is a list with the JSON text of each row's value.
NULL = "null"
_PLAIN = 2**1000  # a ratio of smaller numbers is within a float's range, and Python writes them

# An object's members by key. Each is a column, further members, or JSON text that all rows share.
Members = Mapping[str, "Sequence[object] | Members | str"]
Pairs = Sequence[tuple[int, int]]


def objects(keyed: Members, rows: int) -> list[str]:
    """The column of the objects that have these members."""
    columns: list[Sequence[object]] = []
    template = _template(keyed, columns)
    if not columns:
        return [template % ()] * rows
    return [template % row for row in zip(*columns, strict=True)]


def _template(keyed: Members, columns: list[Sequence[object]]) -> str:
    """An object's text, with %s in place of each column. Those are added to `columns`."""
    parts = []
    for key, member in keyed.items():
        if isinstance(member, str):
            value = member.replace("%", "%%")
        elif isinstance(member, Mapping):
            value = _template(member, columns)
        else:
            value = "%s"
            columns.append(member)
        parts.append(f"{json.dumps(key).replace('%', '%%')}: {value}")
    return "{" + ", ".join(parts) + "}"


def strings(texts: Iterable[str]) -> list[str]:
    return list(map(encode_basestring_ascii, texts))


def float_texts(values: list[float | None]) -> list[str]:
    """Each float as Python writes it, but ten times as fast. None is empty text.

    >>> float_texts([0.1, None, -2.5e-05, 1e16])
    ['0.1', '', '-2.5e-05', '1e+16']
    """
    import orjson

    text = orjson.dumps(values)[1:-1].decode().replace(NULL, "")
    texts = text.split(",") if values else []
    if "e" in text or "0.0000" in text:  # orjson has its own way with exponents
        return [repr(float(x)) if "e" in x or "0.0000" in x else x for x in texts]
    return texts


def _are_plain(pairs: Pairs) -> bool:
    return all(
        -_PLAIN < numerator < _PLAIN and denominator < _PLAIN for numerator, denominator in pairs
    )


def fractions(pairs: Pairs, digits: int | None) -> list[str]:
    """Number objects for fractions in lowest terms, with null for 0/0."""
    if digits is None and _are_plain(pairs):
        values = float_texts([n / d if d else None for n, d in pairs])
        return [
            f'{{"exact": "{n}/{d}", "value": {value}}}' if d > 1 else _fraction(n, d, None)
            for (n, d), value in zip(pairs, values, strict=True)
        ]
    return [_fraction(numerator, denominator, digits) for numerator, denominator in pairs]


def _fraction(numerator: int, denominator: int, digits: int | None) -> str:
    if not denominator:
        return NULL
    if digits is None or denominator == 1 or max(abs(numerator), denominator) >= _PLAIN:
        return json_text(Fraction(numerator, denominator), digits)
    decimal = ratio_text(numerator, denominator, digits)
    exact = f'"exact": "{numerator}/{denominator}"'
    return f'{{{exact}, "value": {numerator / denominator!r}, "decimal": "{decimal}"}}'


def roots(squares: Pairs, digits: int | None) -> list[str]:
    """Number objects for the square roots of fractions, with null for 0/0."""
    if digits is None and _are_plain(squares):
        texts = float_texts([sqrt(n / d) if d else None for n, d in squares])
        return [f'{{"value": {text}}}' if text else NULL for text in texts]
    return [json_text(Root(Fraction(n, d)), digits) if d else NULL for n, d in squares]
