"""A report's tables as one table with a plain value in each cell, for CSV and data frames."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from exact.display.cells import Cell, cell_text
from exact.display.report import Report, Table

# What a cell is split into: its "value", and any of "text", "exact", "error" and "kind".
Parts = dict[str, Any]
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


def wide(table: Table, split: Splitter, extras: Sequence[str]) -> list[FlatColumn]:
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


def long(tables: Sequence[Table], split: Splitter, extras: Sequence[str]) -> list[FlatColumn]:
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


def only_table(report: Report) -> Table | None:
    """The one table that stands for a report, if it has such a table."""
    if report.flat is not None:
        return report.flat
    if len(report.tables) == 1:
        return report.full_tables()[0]
    return None
