"""JSON for thousands of rows, made a column at a time. The text is that of `json_text`.

A column is a list with the JSON text of each row's value.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from json.encoder import encode_basestring_ascii
from math import sqrt

from exact.common.numbers import Root, ratio_text
from exact.display.data import json_text

NULL = "null"
_PLAIN = 2**1000  # a ratio of smaller numbers is within a float's range, and Python writes them

# An object's members by key. Each is a column, further members, or JSON text that all rows share.
Members = Mapping[str, "Sequence[object] | Members | str"]
Pairs = Sequence[tuple[int, int]]


def objects(members: Members, rows: int) -> list[str]:
    """The column of the objects that have these members."""
    columns: list[Sequence[object]] = []
    template = _template(members, columns)
    if not columns:
        return [template % ()] * rows
    return [template % row for row in zip(*columns, strict=True)]


def _template(members: Members, columns: list[Sequence[object]]) -> str:
    """An object's text, with %s in place of each column. Those are added to `columns`."""
    parts = []
    for key, member in members.items():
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


def _are_plain(pairs: Pairs) -> bool:
    return all(-_PLAIN < top < _PLAIN and bottom < _PLAIN for top, bottom in pairs)


def fractions(pairs: Pairs, digits: int | None) -> list[str]:
    """Number objects for fractions in lowest terms, with null for 0/0."""
    if digits is None and _are_plain(pairs):
        return [
            f'{{"exact": "{n}/{d}", "value": {n / d!r}}}' if d > 1 else _fraction(n, d, None)
            for n, d in pairs
        ]
    return [_fraction(top, bottom, digits) for top, bottom in pairs]


def _fraction(top: int, bottom: int, digits: int | None) -> str:
    if not bottom:
        return NULL
    if digits is None or bottom == 1 or max(abs(top), bottom) >= _PLAIN:
        return json_text(Fraction(top, bottom), digits)
    decimal = ratio_text(top, bottom, digits)
    return f'{{"exact": "{top}/{bottom}", "value": {top / bottom!r}, "decimal": "{decimal}"}}'


def roots(squares: Pairs, digits: int | None) -> list[str]:
    """Number objects for the square roots of fractions, with null for 0/0."""
    if digits is None and _are_plain(squares):
        return [f'{{"value": {sqrt(n / d)!r}}}' if d else NULL for n, d in squares]
    return [json_text(Root(Fraction(n, d)), digits) if d else NULL for n, d in squares]
