"""A chance or an edge, over one or two expressions."""

from fractions import Fraction
from typing import Any

from exact.common.errors import listed
from exact.display.cells import Cell, percent
from exact.display.pictures import Picture, bar_chart, heat_map
from exact.display.report import Report, Table
from exact.game import inputs
from exact.pricing.grid import Grid


def _labels(values: tuple[Any, ...]) -> list[str]:
    return ["undrawn" if value is None else str(value) for value in values]


def _measure(grid: Grid) -> str:
    return "House edge" if grid.bet else "Probability"


def _title(grid: Grid) -> str:
    axes = listed(axis for axis in (grid.rows, grid.columns) if axis)
    if grid.bet and grid.joint:
        return f"House edge of {grid.bet.name}, shared out by {axes}"
    if grid.bet:
        return f"House edge of {grid.bet.name}, given {axes}"
    if grid.of and grid.joint:
        return f"Chance of {grid.of}, jointly with {axes}"
    if grid.of:
        return f"Chance of {grid.of}, given {axes}"
    return f"Chances of {axes}"


def _cells_by_row(grid: Grid) -> list[list[Fraction | None]]:
    """None stands for what cannot happen."""
    return [
        [grid.cells.get((row, column)) for column in grid.column_values] for row in grid.row_values
    ]


def _table(grid: Grid) -> Table:
    labelled = zip(_labels(grid.row_values), _cells_by_row(grid), strict=True)
    rows: list[list[Cell]] = [[label, *map(percent, cells)] for label, cells in labelled]
    if not grid.columns:
        return Table("", [grid.rows, _measure(grid)], rows)
    return Table(f"Across: {grid.columns}", [grid.rows, *_labels(grid.column_values)], rows)


def _data(grid: Grid) -> dict[str, Any]:
    key = _measure(grid).lower().replace(" ", "_")
    cells = [{"row": row, "column": column, key: x} for (row, column), x in grid.cells.items()]
    return inputs.data(grid.shoe, grid.tableau, grid.given) | {
        "rows": grid.rows,
        "columns": grid.columns,
        "of": grid.of,
        "bet": grid.bet and grid.bet.key,
        "joint": grid.joint,
        "cells": cells,
    }


def draw_grid(grid: Grid) -> Picture:
    """Bars for one expression, and a heat map for two."""
    cells = _cells_by_row(grid)
    if not grid.columns:
        return bar_chart(
            _title(grid),
            across=grid.rows,
            labels=_labels(grid.row_values),
            measure=_measure(grid),
            series={_measure(grid): [row[0] for row in cells]},
        )
    return heat_map(
        _title(grid),
        down=grid.rows,
        row_labels=_labels(grid.row_values),
        across=grid.columns,
        column_labels=_labels(grid.column_values),
        measure=_measure(grid),
        cells=cells,
    )


def grid_report(grid: Grid) -> Report:
    table = _table(grid)
    notes = []
    if any(None in row for row in table.rows):
        notes.append("A dash marks what cannot happen.")
    facts = inputs.facts(grid.shoe, grid.tableau, grid.given)
    return Report(_title(grid), facts, [table], notes, data=_data(grid))
