"""Reports as columns for pandas and polars. Each column holds one type, and None for a gap."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from exact.common.errors import InputError, quote, suggest
from exact.common.names import unique
from exact.common.numbers import Estimate, fraction_text, integer_text
from exact.display import flatten
from exact.display.cells import Cell
from exact.display.figures import Figure, kind_of, nearest_float
from exact.display.long_report import LongReport
from exact.display.report import Report, Table

Columns = dict[str, list[Any]]

_EXTRAS = ("exact", "error", "kind", "text")
_INT64 = range(-(2**63), 2**63)


def _parts(cell: Cell) -> flatten.Parts:
    """A number's float is its "value", so text needs a column of its own."""
    if cell is None or cell == "":
        return {}
    if isinstance(cell, str):
        return {"text": str(cell)}
    value = cell.value if isinstance(cell, Figure) else Fraction(cell)
    parts: flatten.Parts = {"value": nearest_float(value), "kind": kind_of(value)}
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


def _wide(table: Table) -> list[flatten.FlatColumn]:
    own, beside = [], []
    for place, heading in enumerate(table.columns):
        cells = [row[place] for row in table.rows]
        plain = _plain_values(cells)
        if plain is not None:
            own.append(flatten.FlatColumn(heading, plain))
            continue
        alone = Table("", [heading], [[cell] for cell in cells])
        values, *others = flatten.wide(alone, _parts, _EXTRAS)
        own.append(values)
        beside += others
    return own + beside


def _named_table(report: Report, name: str) -> Table:
    names = unique(table.name for table in report.tables)
    for each, table in zip(names, report.full_tables(), strict=True):
        if each.lower() == str(name).lower():
            return table
    raise InputError(
        f"table= is {quote(name)}, which this result lacks. {suggest(str(name), names)}"
    )


def _every_row(report: LongReport) -> Columns:
    columns: Columns = {}
    for rows in report.rows():
        for field in rows.fields(None):
            columns.setdefault(field.name, []).extend(field.values)
    return columns


def frame_columns(report: Report | LongReport, name: str | None) -> Columns:
    """The table of this name. With no name, the table that CSV would hold."""
    if isinstance(report, LongReport):
        if name is not None:
            raise InputError(f"table= is {quote(name)}, but this result has one. Leave it out.")
        return _every_row(report)
    table = flatten.only_table(report) if name is None else _named_table(report, name)
    columns = flatten.long(report.full_tables(), _parts, _EXTRAS) if table is None else _wide(table)
    names = unique(column.name for column in columns)
    return {name: column.values for name, column in zip(names, columns, strict=True)}
