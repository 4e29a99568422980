"""Reports as JSON and CSV. Both hold shares of 1, not percentages."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from exact.common.numbers import Estimate, Root, decimal_text
from exact.display.report import Cell, Figure, Quantity, Report, Table, kind_of

# What a spreadsheet would run as a formula, or cut to 15 digits.
_UNSAFE = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|\s*[0-9]{16,}\s*$")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_NEEDS_CARE = re.compile(r'[",\r\n\t=+\-@＝＋－＠]|[0-9]{16}')
_SHORT_NUMBER = re.compile(r"[+-]?[0-9]{1,15}([.,][0-9]+)?%?|-")


def _decimal(value: Quantity, digits: int) -> str:
    if isinstance(value, Root):
        return value.text(digits)
    return decimal_text(Fraction(value.value) if isinstance(value, Estimate) else value, digits)


def number_object(value: object, digits: int | None) -> dict[str, Any]:
    if not isinstance(value, Quantity):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    number: dict[str, Any] = {"exact": str(value)} if isinstance(value, Fraction) else {}
    number["value"] = float(value)
    if isinstance(value, Estimate):
        return number | {"error": value.error, "method": value.method}
    return number if digits is None else number | {"decimal": _decimal(value, digits)}


def json_text(data: object, digits: int | None, indent: int | None = None) -> str:
    return json.dumps(data, indent=indent, default=lambda value: number_object(value, digits))


def to_json(report: Report, digits: int | None) -> str:
    return json_text(report.data, digits, indent=2) + "\n"


def as_text(text: str) -> str:
    """A user's text, with an apostrophe first if a spreadsheet would not leave it alone."""
    return "'" + text if _UNSAFE.match(text) and not _SHORT_NUMBER.fullmatch(text) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    # Only with this ending does the csv module quote a lone carriage return in every release.
    csv.writer(out, lineterminator="\r\n").writerows(rows)
    return out.getvalue().replace("\r\n", "\n")


def text_fields(texts: list[str]) -> list[str]:
    """A column of users' text as CSV fields. Most columns need nothing done to them."""
    if not _NEEDS_CARE.search(" ".join(texts)):
        return texts
    guarded = map(as_text, texts)
    return ['"' + x.replace('"', '""') + '"' if _NEEDS_QUOTES.search(x) else x for x in guarded]


def _fields(cell: Cell, digits: int | None) -> dict[str, object]:
    """A cell's value, and what says what kind of number it is."""
    if not isinstance(cell, Figure):
        return {"value": as_text(cell) if isinstance(cell, str) else cell}
    value = cell.value
    if cell.style == "integer":
        return {"value": f"'{value}", "kind": "exact"}
    shown = float(value) if digits is None else _decimal(value, digits)
    fields: dict[str, object] = {"value": shown, "kind": kind_of(value)}
    if isinstance(value, Fraction):
        fields["exact"] = f"'{value}"  # or a spreadsheet would take 3/10 for a date
    if isinstance(value, Estimate):
        fields["error"] = value.error
    return fields


_FIELDS = ("value", "exact", "error", "kind")


def _wide(table: Table, digits: int | None) -> list[Sequence[object]]:
    """The table's own columns, then the exact form or the error and kind of each figure."""
    cells = [[_fields(cell, digits) for cell in row] for row in table.rows]
    columns = [(place, "value") for place in range(len(table.columns))]
    for place in range(len(table.columns)):
        held = {name for row in cells for name in row[place]}
        if {row[place].get("kind", "exact") for row in cells} == {"exact"}:
            held.discard("kind")
        columns += [(place, name) for name in _FIELDS[1:] if name in held]
    header = [as_text(f"{table.columns[c]} {name}".removesuffix(" value")) for c, name in columns]
    return [header, *([row[c].get(name) for c, name in columns] for row in cells)]


def _long(tables: Sequence[Table], digits: int | None) -> list[Sequence[object]]:
    """One row for each cell, so that tables of different shapes share a file."""
    rows: list[Sequence[object]] = [("table", "row", "column", *_FIELDS)]
    for table in tables:
        for label, *cells in table.rows:
            for column, cell in zip(table.columns[1:], cells, strict=True):
                if cell not in (None, ""):
                    place = (table.title or table.columns[0], str(label), column)
                    rows.append((*map(as_text, place), *map(_fields(cell, digits).get, _FIELDS)))
    return rows


def to_csv(report: Report, digits: int | None) -> str:
    tables = [report.flat] if report.flat else report.tables
    return csv_text(_wide(tables[0], digits) if len(tables) == 1 else _long(tables, digits))
