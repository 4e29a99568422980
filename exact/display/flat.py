"""A report as one table with a plain value in each cell, for CSV and data frames.

Both hold shares of 1, not percentages. A spreadsheet neither runs nor misreads the CSV.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import Estimate, fraction_text, integer_text
from exact.common.sequences import unique
from exact.display.cells import (
    Cell,
    Figure,
    cell_text,
    kind_of,
    nearest_float,
    quantity_text,
    without_escapes,
)
from exact.display.json_format import float_texts
from exact.display.report import Field, Listing, Report, Table

# What a cell is split into: its "value", and any of "exact", "error", "kind" and "text".
Parts = dict[str, Any]
Columns = list[tuple[str, list[Any]]]


def _parts(cell: Cell) -> Parts:
    """A number's float is its "value", so text needs a column of its own."""
    if cell is None or isinstance(cell, str):
        return {"text": str(cell)} if cell else {}
    value = cell.value if isinstance(cell, Figure) else Fraction(cell)
    parts: Parts = {"value": nearest_float(value), "kind": kind_of(value)}
    if isinstance(value, Fraction):
        parts["exact"] = fraction_text(value)
    if isinstance(value, Estimate):
        parts["error"] = value.error
    return parts


def _wide(table: Table, split: Callable[[list[Cell]], list[Parts]]) -> Columns:
    """The table's own columns, then one for each other part that any of their cells has."""
    own, beside = [], Columns()
    for index, heading in enumerate(table.columns):
        cells = split([row[index] for row in table.rows])
        own.append((heading, [cell.get("value") for cell in cells]))
        for part in ("exact", "error", "kind", "text"):
            values = [cell.get(part) for cell in cells]
            if set(values) - {None, "exact" if part == "kind" else None}:  # that goes unsaid
                beside.append((f"{heading} {part}", values))
    return own + beside


def _long(
    tables: list[Table], split: Callable[[Cell], Parts], label: Callable[[str], str], parts: str
) -> Columns:
    """One row for each cell, so that tables of different shapes can share it."""
    rows = []
    for table in tables:
        uses = Counter(cell_text(row[0], None) for row in table.rows)
        for first, *cells in table.rows:
            name = cell_text(first, None)
            if table.naming_columns > 1 and uses[name] > 1:
                name += f" ({cell_text(cells[0], None)})"
            for heading, cell in zip(table.columns[1:], cells, strict=True):
                if cell is not None and cell != "":
                    names = {"table": table.name, "row": name, "column": heading}
                    rows.append({key: label(text) for key, text in names.items()} | split(cell))
    return [(key, [row.get(key) for row in rows]) for key in f"table row column {parts}".split()]


def _content(report: Report, name: str | None = None) -> Listing | Table | list[Table]:
    """A report's listing; or the table of this name, or that stands for it; or all its tables."""
    tables = []
    for part in report.parts:
        if isinstance(part, Listing) and name is not None:
            raise InputError(f"table= is {quote(name)}, but this result has one. Leave it out.")
        if isinstance(part, Listing):
            return part
        if isinstance(part, Table):
            tables.append(part.in_full or part)
    if name is None:
        return report.flat or (tables[0] if len(tables) == 1 else tables)
    names = unique(table.name for table in tables)
    for each, table in zip(names, tables, strict=True):
        if each.lower() == str(name).lower():
            return table
    hint = suggest(str(name), names)
    raise InputError(f"table= is {quote(name)}, which this result lacks. {hint}")


_SIGNS = r"=+\-@＝＋－＠"
# What a spreadsheet would run as a formula, or cut to 15 digits.
_UNSAFE = re.compile(rf"[\s\"]*[{_SIGNS}]|\s*[0-9]{{16,}}\s*$")
_SHORT_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,15}([.,][0-9]+)?%?|-")
# A spreadsheet set to split at semicolons or tabs misses our quotes, and starts a cell after these.
_BETWEEN_BREAKS = re.compile(r"[^;\t\r\n]+")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
# Two searches are several times quicker than one for either.
_NEEDS_CARE = re.compile(rf'[",\x00-\x1f\x7f-\x9f{_SIGNS}]'), re.compile("[0-9][0-9]{15}")


def _guarded(match: re.Match[str]) -> str:
    piece = match[0]
    return "'" + piece if _UNSAFE.match(piece) and not _SHORT_NUMBER.fullmatch(piece) else piece


def _csv_text(text: str) -> str:
    """A user's text, with an apostrophe wherever a spreadsheet would not leave it alone."""
    text = _BETWEEN_BREAKS.sub(_guarded, without_escapes(text))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _csv_parts(digits: int | None, cell: Cell) -> Parts:
    if isinstance(cell, int):
        return {"value": integer_text(cell)}
    if not isinstance(cell, Figure):
        return {"value": cell and _csv_text(cell)}
    parts = _parts(cell)
    if digits is not None or parts["value"] is None:
        parts["value"] = quantity_text(cell.value, digits or 0)
    if "exact" in parts:  # a spreadsheet would take 3/10 for a date, and cut a count to 15 digits
        parts["value" if cell.style == "integer" else "exact"] = "'" + parts.pop("exact")
    return parts


def _as_texts(values: list[Any]) -> list[str]:
    return ["" if value is None else str(value) for value in values]


def _csv_cells(field: Field) -> list[str]:
    values = field.values
    if field.kind == "text":  # most columns need nothing done to them
        text = " ".join(values)
        return list(map(_csv_text, values)) if any(x.search(text) for x in _NEEDS_CARE) else values
    if field.kind == "fraction":
        return [f"'{value}" if value else "" for value in values]
    if str not in set(map(type, values)):
        return float_texts(values)
    return _as_texts(values)


def _csv_lines(columns: Sequence[tuple[str, list[str]]], with_header: bool) -> Iterator[str]:
    """Fields are joined here, since the csv module would scan every digit for things to quote."""
    if with_header:
        yield ",".join(_csv_text(name) for name, _ in columns) + "\n"
    if lines := "\n".join(map(",".join, zip(*(cells for _, cells in columns), strict=True))):
        yield lines + "\n"


def csv_pieces(report: Report, digits: int | None) -> Iterator[str]:
    content, split = _content(report), partial(_csv_parts, digits)
    if isinstance(content, Listing):
        for number, rows in enumerate(content.chunks):
            yield from _csv_lines(
                [(x.name, _csv_cells(x)) for x in rows.fields(digits)], not number
            )
        return
    if isinstance(content, Table):
        columns = _wide(content, lambda cells: list(map(split, cells)))
    else:
        columns = _long(content, split, _csv_text, "value exact error kind")
    yield from _csv_lines([(name, _as_texts(values)) for name, values in columns], True)


def _count(cell: Cell) -> int | None:
    """A count that fits a data frame's integers."""
    number = cell.value if isinstance(cell, Figure) and cell.style == "integer" else cell
    if not isinstance(number, int | Fraction) or number.denominator > 1:
        return None
    return number.numerator if abs(number.numerator) < 2**63 else None


def _frame_parts(cells: list[Cell]) -> list[Parts]:
    """A column of counts, or of labels, is not split."""
    if all(cell is None or _count(cell) is not None for cell in cells):
        return [{"value": _count(cell)} for cell in cells]
    if any(isinstance(cell, Figure) for cell in cells):
        return list(map(_parts, cells))
    return [{} if cell is None else {"value": str(cell)} for cell in cells]


def frame_columns(report: Report, name: str | None) -> dict[str, list[Any]]:
    """The table of this name, or else that of CSV. A column holds one type, and None for a gap."""
    content, found = _content(report, name), dict[str, list[Any]]()
    if isinstance(content, Listing):
        for rows in content.chunks:
            for field in rows.fields(None):
                found.setdefault(field.name, []).extend(field.values)
        return found
    if isinstance(content, Table):
        names, values = zip(*_wide(content, _frame_parts), strict=True)
        return dict(zip(unique(names), values, strict=True))
    return dict(_long(content, _parts, str, "value exact error kind text"))
