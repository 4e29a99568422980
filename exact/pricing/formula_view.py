"""A bet's closed forms, as text and as LaTeX."""

import sympy

from exact.bets.pays import pay_text
from exact.display.cells import fraction, one_line, percent
from exact.display.report import Report, Table
from exact.game import inputs
from exact.pricing.formula import Formula


def latex(shown: Formula) -> str:
    """An amsmath `align*` block. Line names go in comments, where they need no escaping."""
    rows = [
        rf"P_{{{number}}} &= {sympy.latex(line.probability)} \\ % {one_line(line.name)}"
        for number, line in enumerate(shown.lines, 1)
    ]
    series = sympy.S(shown.limit), sympy.S(shown.first_order) / sympy.Symbol("d")
    rows.append(rf"\text{{house edge}} &= {sympy.latex(shown.house_edge)} \\")
    rows.append(rf"&= {sympy.latex(sympy.Add(*series))} + O(d^{{-2}})")
    return "\n".join([r"\begin{align*}", *rows, r"\end{align*}", ""])


def formula_report(shown: Formula) -> Report:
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
    return Report(title, inputs.facts(None, shown.tableau), tables, data=data)
