"""A chance or an edge, over one or two expressions."""

from exact.analyses.grid import Grid
from exact.common.errors import listed
from exact.display.registry import view
from exact.display.report import Cell, Report, Table, percent
from exact.display.views import inputs


def _label(value: object) -> str:
    return "undrawn" if value is None else str(value)


@view(Grid)
def grid_report(shown: Grid) -> Report:
    axes = listed(filter(None, [shown.rows, shown.columns]))
    measure = "House edge" if shown.bet else "Probability"
    if shown.bet:
        link = ", shared out by" if shown.joint else ", given"
        title = f"House edge of {shown.bet.name}{link} {axes}"
    elif shown.of:
        title = f"Chance of {shown.of}{', jointly with' if shown.joint else ', given'} {axes}"
    else:
        title = f"Chances of {axes}"
    columns = list(map(_label, shown.column_values)) if shown.columns else [measure]
    rows: list[list[Cell]] = [
        [_label(row), *(percent(shown.cells.get((row, column))) for column in shown.column_values)]
        for row in shown.row_values
    ]
    key = measure.lower().replace(" ", "_")
    data = inputs.data(shown.shoe, shown.tableau, shown.given) | {
        "rows": shown.rows,
        "columns": shown.columns,
        "of": shown.of,
        "bet": shown.bet and shown.bet.key,
        "joint": shown.joint,
        "cells": [{"row": r, "column": c, key: value} for (r, c), value in shown.cells.items()],
    }
    table = Table(f"Across: {shown.columns}" * bool(shown.columns), [shown.rows, *columns], rows)
    notes = ["A dash marks what cannot happen."] * any(None in row for row in rows)
    return Report(title, inputs.facts(shown.shoe, shown.tableau, shown.given), [table], data, notes)
