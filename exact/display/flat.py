"""A report as one table with a plain value in each cell, for CSV and data frames.

Both hold shares of 1, not percentages. A spreadsheet neither runs nor misreads the CSV.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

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

# What a cell is split into: its "value", and any of "text", "exact", "error" and "kind".
Parts = dict[str, Any]
Columns = dict[str, list[Any]]
Splitter = Callable[[Cell], Parts]


class FlatColumn(NamedTuple):
    name: str
    values: list[Any]


def _side_columns(heading: str, cells: list[Parts], extras: Sequence[str]) -> list[FlatColumn]:
    """A column for each part that some cell has. That every figure is exact goes without saying."""
    held = {part for cell in cells for part in cell}
    if all(cell.get("kind", "exact") == "exact" for cell in cells):
        held.discard("kind")
    return [
        FlatColumn(f"{heading} {part}", [cell.get(part) for cell in cells])
        for part in extras
        if part in held
    ]


def _wide(table: Table, split: Splitter, extras: Sequence[str]) -> list[FlatColumn]:
    """The table's own columns, then the exact form or the error and kind of each figure."""
    own, beside = [], []
    for place, heading in enumerate(table.columns):
        cells = [split(row[place]) for row in table.rows]
        own.append(FlatColumn(heading, [cell.get("value") for cell in cells]))
        beside += _side_columns(heading, cells, extras)
    return own + beside


def _row_names(table: Table) -> list[str]:
    """Rows that start alike are told apart by their second cells, if those name them too."""
    names = [cell_text(row[0], None) for row in table.rows]
    if table.naming_columns == 1:
        return names
    uses = Counter(names)
    return [
        f"{name} ({cell_text(row[1], None)})" if uses[name] > 1 else name
        for name, row in zip(names, table.rows, strict=True)
    ]


def _long(tables: Sequence[Table], split: Splitter, extras: Sequence[str]) -> list[FlatColumn]:
    """One row for each cell, so that tables of different shapes can share it."""
    rows = []
    for table in tables:
        for name, (_, *cells) in zip(_row_names(table), table.rows, strict=True):
            for heading, cell in zip(table.columns[1:], cells, strict=True):
                if cell is None or cell == "":
                    continue
                place = {"table": table.name, "row": name, "column": heading}
                rows.append(place | split(cell))
    names = ("table", "row", "column", "value", *extras)
    return [FlatColumn(name, [row.get(name) for row in rows]) for name in names]


def _content(report: Report) -> Listing | list[Table]:
    """A report's listing, or else its tables in full."""
    tables = []
    for part in report.parts:
        if isinstance(part, Listing):
            return part
        if isinstance(part, Table):
            tables.append(part.in_full or part)
    return tables


def _only_table(report: Report, tables: list[Table]) -> Table | None:
    """The one table that stands for a report, if it has such a table."""
    return report.flat or (tables[0] if len(tables) == 1 else None)


_CSV_EXTRAS = ("exact", "error", "kind")

_SIGNS = r"=+\-@＝＋－＠"
# What a spreadsheet would run as a formula, or cut to 15 digits.
_UNSAFE = re.compile(rf"[\s\"]*[{_SIGNS}]|\s*[0-9]{{16,}}\s*$")
_SHORT_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,15}([.,][0-9]+)?%?|-")
# A spreadsheet set to split at semicolons or tabs misses our quotes, and starts a cell after these.
_BETWEEN_BREAKS = re.compile(r"[^;\t\r\n]+")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_NEEDS_CARE = re.compile(rf'[",\x00-\x1f\x7f-\x9f{_SIGNS}]|[0-9]{{16}}')


def _guarded(match: re.Match[str]) -> str:
    piece = match[0]
    if _UNSAFE.match(piece) and not _SHORT_NUMBER.fullmatch(piece):
        return "'" + piece
    return piece


def text_field(text: str) -> str:
    """A user's text, with an apostrophe wherever a spreadsheet would not leave it alone."""
    text = _BETWEEN_BREAKS.sub(_guarded, without_escapes(text))
    if _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def text_fields(texts: list[str]) -> list[str]:
    """A column of users' text as CSV fields. Most columns need nothing done to them."""
    if not _NEEDS_CARE.search(" ".join(texts)):
        return texts
    return [text_field(text) for text in texts]


class _Ready(str):
    """A field of our own making, which needs no guard."""


def _csv_parts(cell: Cell, digits: int | None) -> Parts:
    """A cell's value, and what says what kind of number it is."""
    if not isinstance(cell, Figure):
        return {"value": cell}
    value = cell.value
    parts: Parts = {"value": nearest_float(value), "kind": kind_of(value)}
    if digits is not None or parts["value"] is None:
        parts["value"] = _Ready(quantity_text(value, digits or 0))
    if isinstance(value, Estimate):
        parts["error"] = value.error
    elif isinstance(value, Fraction):
        # A spreadsheet would take 3/10 for a date, and would cut a count to 15 digits.
        place = "value" if cell.style == "integer" else "exact"
        parts[place] = _Ready("'" + fraction_text(value))
    return parts


def _field(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, _Ready):
        return value
    if isinstance(value, str):
        return text_field(value)
    if isinstance(value, int):
        return integer_text(value)
    return str(value)


def _csv_cells(field: Field) -> list[str]:
    if field.kind == "text":
        return text_fields(field.values)
    if field.kind == "fraction":
        return [f"'{value}" if value else "" for value in field.values]
    if field.kind == "share" and str not in set(map(type, field.values)):
        return float_texts(field.values)
    return ["" if value is None else str(value) for value in field.values]


def _csv_listing(listing: Listing, digits: int | None) -> Iterator[str]:
    """Fields are joined here, since the csv module would scan every digit for things to quote."""
    for number, rows in enumerate(listing.chunks):
        fields = rows.fields(digits)
        if number == 0:
            yield ",".join(text_fields([field.name for field in fields])) + "\n"
        if lines := "\n".join(map(",".join, zip(*map(_csv_cells, fields), strict=True))):
            yield lines + "\n"


def csv_pieces(report: Report, digits: int | None) -> Iterator[str]:
    content = _content(report)
    if isinstance(content, Listing):
        yield from _csv_listing(content, digits)
        return
    split = partial(_csv_parts, digits=digits)
    if table := _only_table(report, content):
        columns = _wide(table, split, _CSV_EXTRAS)
    else:
        columns = _long(content, split, _CSV_EXTRAS)
    for row in zip(*([column.name, *column.values] for column in columns), strict=True):
        yield ",".join(map(_field, row)) + "\n"


_FRAME_EXTRAS = ("exact", "error", "kind", "text")
_INT64 = range(-(2**63), 2**63)


def _frame_parts(cell: Cell) -> Parts:
    """A number's float is its "value", so text needs a column of its own."""
    if cell is None or cell == "":
        return {}
    if isinstance(cell, str):
        return {"text": str(cell)}
    value = cell.value if isinstance(cell, Figure) else Fraction(cell)
    parts: Parts = {"value": nearest_float(value), "kind": kind_of(value)}
    if isinstance(value, Fraction):
        parts["exact"] = fraction_text(value)
    if isinstance(value, Estimate):
        parts["error"] = value.error
    return parts


def _whole_number(cell: Cell) -> int | None:
    """A count that fits a data frame's integers."""
    if isinstance(cell, Figure) and cell.style == "integer":
        value = cell.value
        if isinstance(value, Fraction) and value.denominator == 1:
            cell = value.numerator
    if isinstance(cell, int) and cell in _INT64:
        return cell
    return None


def _plain_values(cells: list[Cell]) -> list[Any] | None:
    """A column of counts or of labels. None if its figures have to be split into parts."""
    if all(cell is None or _whole_number(cell) is not None for cell in cells):
        return [_whole_number(cell) for cell in cells]
    if any(isinstance(cell, Figure) for cell in cells):
        return None
    return [_label(cell) for cell in cells]


def _label(cell: Cell) -> str | None:
    if cell is None:
        return None
    if isinstance(cell, int):
        return integer_text(cell)
    return str(cell)


def _frame_table(table: Table) -> list[FlatColumn]:
    own, beside = [], []
    for place, heading in enumerate(table.columns):
        cells = [row[place] for row in table.rows]
        plain = _plain_values(cells)
        if plain is not None:
            own.append(FlatColumn(heading, plain))
            continue
        alone = Table("", [heading], [[cell] for cell in cells])
        values, *others = _wide(alone, _frame_parts, _FRAME_EXTRAS)
        own.append(values)
        beside += others
    return own + beside


def _named_table(tables: list[Table], name: str) -> Table:
    names = unique(table.name for table in tables)
    for each, table in zip(names, tables, strict=True):
        if each.lower() == str(name).lower():
            return table
    raise InputError(
        f"table= is {quote(name)}, which this result lacks. {suggest(str(name), names)}"
    )


def _every_row(listing: Listing) -> Columns:
    columns: Columns = {}
    for rows in listing.chunks:
        for field in rows.fields(None):
            columns.setdefault(field.name, []).extend(field.values)
    return columns


def frame_columns(report: Report, name: str | None) -> Columns:
    """The table of this name, or else that of CSV. A column holds one type, and None for a gap."""
    content = _content(report)
    if isinstance(content, Listing):
        if name is not None:
            raise InputError(f"table= is {quote(name)}, but this result has one. Leave it out.")
        return _every_row(content)
    table = _only_table(report, content) if name is None else _named_table(content, name)
    columns = _frame_table(table) if table else _long(content, _frame_parts, _FRAME_EXTRAS)
    names = unique(column.name for column in columns)
    return {name: column.values for name, column in zip(names, columns, strict=True)}
