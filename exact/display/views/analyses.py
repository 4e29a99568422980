"""Grids, closed forms, and the worth of known cards."""

from __future__ import annotations

from typing import TYPE_CHECKING

from exact.bets.pays import pay_text
from exact.common.errors import listed
from exact.display.report import Cell, Report, Table, fraction, one_line, percent
from exact.display.views import inputs

if TYPE_CHECKING:  # sympy is slow to load, and only one of these needs it
    from exact.analyses.foresight import Foresight
    from exact.analyses.formula import Formula
    from exact.analyses.grid import Grid


def _label(value: object) -> str:
    return "undrawn" if value is None else str(value)


def grid(shown: Grid) -> Report:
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


def formula(shown: Formula) -> Report:
    import sympy

    edge, limit, first_order = shown.house_edge, shown.limit, shown.first_order
    lines = [[x.name, pay_text(x.pays), str(x.probability)] for x in shown.lines]
    tables = [
        Table("", ["Line", "Pays", "Probability"], lines),
        Table("", ["Bet", "House edge"], [[shown.bet.name, str(edge)]]),
        Table(
            "As d grows, the house edge nears limit + term / d",
            ["Part", "Fraction", "Value"],
            [
                [name, fraction(x), percent(x)]
                for name, x in (("limit", limit), ("term", first_order))
            ],
        ),
    ]
    data = inputs.data(None, shown.tableau) | {
        "name": shown.bet.name,
        "house_edge": str(edge),
        "house_edge_latex": sympy.latex(edge),
        "limit": limit,
        "first_order": first_order,
        "lines": [
            {
                "name": line.name,
                "pays": line.pays,
                "combinations": str(line.combinations),
                "probability": str(line.probability),
                "probability_latex": sympy.latex(line.probability),
            }
            for line in shown.lines
        ],
    }
    title = f"{shown.bet.name}, for d fresh decks"
    return Report(title, inputs.facts(None, shown.tableau), tables, data)


def latex(shown: Formula) -> str:
    """An amsmath `align*` block. Line names go in comments, where they need no escaping."""
    import sympy

    rows = [
        rf"P_{{{number}}} &= {sympy.latex(line.probability)} \\ % {one_line(line.name)}"
        for number, line in enumerate(shown.lines, 1)
    ]
    series = sympy.S(shown.limit), sympy.S(shown.first_order) / sympy.Symbol("d")
    rows.append(rf"\text{{house edge}} &= {sympy.latex(shown.house_edge)} \\")
    rows.append(rf"&= {sympy.latex(sympy.Add(*series))} + O(d^{{-2}})")
    return "\n".join([r"\begin{align*}", *rows, r"\end{align*}", ""])


def foresight(shown: Foresight) -> Report:
    total = Table(
        "",
        ["Figure", "Value"],
        [["Bet frequency", percent(shown.bet_frequency)], ["Gain per coup", percent(shown.gain)]],
    )
    cases = Table(
        "",
        ["Values seen", "Probability", "Best bet", "Advantage"],
        [
            [" / ".join(x.seen), percent(x.probability), x.best_bet or "none", percent(x.advantage)]
            for x in shown.cases
        ],
        "One unit goes on the best bet, or none if all lose. Gains are shares of that unit.",
    )
    data = inputs.data(shown.shoe, shown.tableau) | {
        "positions": shown.positions,
        "bet_frequency": shown.bet_frequency,
        "gain": shown.gain,
        "cases": [
            {
                "seen": case.seen,
                "probability": case.probability,
                "best_bet": case.best_bet,
                "advantage": case.advantage,
                "house_edges": case.house_edges,
            }
            for case in shown.cases
        ],
    }
    title = f"Knowing card{'s' * bool(shown.positions[1:])} {listed(shown.positions)} of the shoe"
    return Report(title, inputs.facts(shown.shoe, shown.tableau), [total, cases], data)
