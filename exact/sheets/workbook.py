"""A sheet as a workbook, in which a lab can change a pay and see the figures follow.

A figure that depends on the pays either has a formula, or gives way to a note when one changes.
"""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from exact.bets.bet import Bet, draws_table, names_table
from exact.bets.pays import LOSE, ForOne, Line
from exact.bets.settling import Hit, Payout, payout
from exact.display.cells import At, Cell, Figure, Span, decimal, live, nearest_float, unrounded
from exact.display.report import Table, figures_table
from exact.pricing.price import RETURNS, Price, line_odds, returns_tables, summary_figures
from exact.sheets.progressive import Progressive, Rising

TOP_AWARD = "Top award, to one"
TOP_AWARD_ODDS = "Top award comes 1 in"

_INPUTS, _PAYS, _SUMMARY = "Inputs", "Pay table", "Summary"
_CHECK = "Inputs changed since pricing"
_LEAST_CHANCE = Fraction(1, 10**300)  # that a spreadsheet can calculate with
_EXPRESSION_LETTERS = 90
_OUT_OF_DATE = "n/a"
_ABOUT = (
    "Change a shaded number, and the summary, the return table and the normal bands follow. "
    f"Figures that a spreadsheet cannot work out again then show {_OUT_OF_DATE}: run exact at the "
    "new pays for those. The heading, the warnings and other words describe the bet as priced."
)

_BY_FIGURE = {
    "House edge": "-SUM({returns})",
    "House edge per resolved bet": "{edge}/SUMPRODUCT(({pays}<>0)*{chances})",
    "Return to player": "1-{edge}",
    "Hit frequency": "SUMPRODUCT(({pays}>0)*{chances})",
    "Variance": "SUMPRODUCT(({nets}+{edge})^2*{chances})",
    "Standard deviation": "SQRT({variance})",
    "House edge on the stake alone": "{edge}*(1+{fee})",
    TOP_AWARD: "SUMPRODUCT(MAX(({chances}>0)*({pays}+1)))-1",
    TOP_AWARD_ODDS: "1/SUMPRODUCT(({pays}>={top}-0.000000001)*{chances})",
    _CHECK: "SUMPRODUCT(--({typed}<>{priced}))+SUMPRODUCT(--({inputs}<>{given}))",
    "Return at this meter": "1-{edge}",
}
_BY_COLUMN = {
    "Net": "({pay}-{fee})/(1+{fee})",
    "1 in": "1/{chance}",
    "Return": "{net}*{chance}",
    "Paid back": "({net}+1)*{chance}",
}
_REFERENCES: dict[str, At | Span] = {
    "returns": Span("Return", last=-2, table=RETURNS),
    "pays": Span("Pays, to one", last=-2, table=RETURNS),
    "nets": Span("Net", last=-2, table=RETURNS),
    "chances": Span("Probability", last=-2, table=RETURNS),
    "edge": At("Value", "House edge", _SUMMARY),
    "variance": At("Value", "Variance", _SUMMARY),
    "deviation": At("Value", "Standard deviation", _SUMMARY),
    "top": At("Value", TOP_AWARD, _SUMMARY),
    "changed": At("Value", _CHECK, _SUMMARY),
    "fee": At("Value", "Fee share", _INPUTS),
    "meter": At("Value", "Meter", _INPUTS),
    "inputs": Span("Value", table=_INPUTS),
    "given": Span("As priced", table=_INPUTS),
    "typed": Span("Pay", table=_PAYS),
    "priced": Span("As priced", table=_PAYS),
    # In the return table's own rows.
    "pay": At("Pays, to one"),
    "net": At("Net"),
    "chance": At("Probability"),
    "count": At("Combinations"),
    "total": At("Combinations", -1),
}


def can_calculate(price: Price) -> bool:
    return Fraction(min(price._held.values()), sum(price.combinations)) >= _LEAST_CHANCE


def live_tables(
    price: Price,
    progressive: Progressive | None,
    multiple: Fraction,
    figures: dict[str, Cell],
    tables: list[Table],
) -> list[Table]:
    """From the `figures` and `tables` that a sheet adds to a price. The first figure is the
    volatility index, which is that `multiple` of the standard deviation."""
    bet, meter = price.bet, progressive._cases if progressive else None
    inputs = {"Fee share": Figure(bet.fee, "percent", 2)}
    index = f"{float(multiple)}*{{deviation}}"
    formulas = _BY_FIGURE | {next(iter(figures)): index}
    cases = {tuple((hit, Fraction(0)) for hit in hits): n for hits, n in price._held.items()}
    if meter:
        inputs["Meter"], formulas["Meter"], cases = unrounded(meter.value), "{meter}", meter.cases
    least = min(0.0, float(1 + price.distribution.nets[0]))

    def following(table: Table) -> Table:
        rows = []
        for name, *cells in table.rows:
            reach = f"{index}/SQRT({str(name).replace(',', '')})"  # a band's row is named by games
            by_column = {
                "Value": formulas.get(str(name)),
                "Normal lowest": f"MAX({least:.15g},1-{{edge}}-{reach})",
                "Normal highest": f"1-{{edge}}+{reach}",
            }
            of_cells = [by_column.get(x) for x in table.columns[1:]]
            rows.append([name, *map(_live_or_guarded, cells, of_cells)])
        return replace(table, rows=rows)

    summary = summary_figures(price) | figures | {_CHECK: 0}
    typed: list[list[Cell]] = [[name, replace(x, is_input=True), x] for name, x in inputs.items()]
    return [
        following(figures_table(_SUMMARY, summary)),
        _pay_table(bet),
        Table(_INPUTS, ["Input", "Value", "As priced"], typed),
        *_expressions(bet),
        *names_table(bet, but_for=progressive.meter if progressive and meter else None),
        *draws_table(bet),
        *_returns_tables(price, cases, meter.value if meter else Fraction(0)),
        *map(following, tables),
    ]


def _live(cell: Cell, formula: str | None, more: Mapping[str, At] = {}) -> Cell:
    if formula is None:
        return cell
    used = {name: x for name, x in {**_REFERENCES, **more}.items() if f"{{{name}}}" in formula}
    return live(cell, formula, **used)


def _live_or_guarded(cell: Cell, formula: str | None) -> Cell:
    """A figure with no formula is shown only while the inputs are those that it was priced at."""
    if formula is None and isinstance(cell, Figure) and nearest_float(cell.value) is not None:
        formula = f'IF({{changed}}=0,{float(cell.value):.15G},"{_OUT_OF_DATE}")'
    return _live(cell, formula)


def _pay_formula(bet: Bet, case: Rising, meter: Fraction) -> str | None:
    """In a spreadsheet's terms, what `payout` does."""
    terms = []
    for (line, wins), rise in case:
        if wins is None:
            terms.append(f"{{pay{line}}}" + "-1" * isinstance(bet.lines[line].pays, ForOne))
        else:
            terms.append(f"{{meter}}*{rise}+({wins - rise * meter})" if rise else str(wins))
    listed = ",".join(terms)
    if "{" not in listed:
        return None
    if len(terms) == 1:
        return listed
    if bet.paid == "highest":
        return f"MAX({listed})"
    if bet.pays_for_one:
        return f"SUM({listed})+{len(terms) - 1}"
    return f"MAX(MIN(-1,{listed}),SUM({listed}))"


def _returns_tables(price: Price, cases: dict[Rising, int], meter: Fraction) -> list[Table]:
    """A row for each set of lines that can hold together, since any may come to pay most."""
    bet, total, deals = price.bet, sum(cases.values()), sum(price.combinations)
    holding = {hit.line for case in cases for hit, _ in case}
    cases = cases | {((Hit(x, None), Fraction(0)),): 0 for x in bet.fixed_pays.keys() - holding}
    rows = {
        case: Payout(tuple(x.line for x, _ in case), payout(bet, tuple(x for x, _ in case)).pays)
        for case in cases
    }
    order = sorted(rows, key=lambda x: (not x, len(x), rows[x].lines, -rows[x].pays))
    lines = [line_odds(bet, rows[x], Fraction(cases[x], total), deals) for x in order]
    if bet.paid == "highest":
        lines = [replace(line, name=line.name.replace(" + ", " & ")) for line in lines]
    *subtotals, table = returns_tables(price, lines)
    if total != deals and "Combinations" in table.columns:  # draws that win alike at this meter
        table = table.without("Combinations")  # were counted as one case

    def summed(cell: Cell, column: str, first: int = 0, last: int = -2) -> Cell:
        return live(cell, "SUM({rows})", rows=Span(column, first, last, RETURNS))

    columns = ["Line", "Pays, to one", "Net", *table.columns[2:]]
    by_column = _BY_COLUMN | (
        {"Probability": "{count}/{total}"} if "Combinations" in columns else {}
    )
    typed = {f"pay{line}": At("Pay", line, _PAYS) for line in bet.fixed_pays}
    cells: list[list[Cell]] = []
    for case, line, row in zip(order, lines, table.rows, strict=False):
        pays = _live(unrounded(line.pays), _pay_formula(bet, case, meter), typed)
        figures = map(_live, [decimal(line.net, 4), *row[2:]], map(by_column.get, columns[2:]))
        cells.append([line.name, pays, *figures])
    totals = zip(table.rows[-1][2:], columns[3:], strict=True)
    cells.append(
        ["Total", None, None, *(summed(*x) if x[1] in by_column else x[0] for x in totals)]
    )
    note = table.note
    if bet.fee:
        note += " Net is after the fee, for each unit of stake and fee together."
    if bet.paid == "highest" and any(len(case) > 1 for case in cases):
        note += " Lines joined by & hold together, and only the highest of their pays is paid."

    runs = [list(run) for _, run in groupby(range(len(cells)), lambda index: cells[index][0])]
    for index, by_line in enumerate(subtotals):
        sums = [
            [
                name,
                *(
                    summed(x, column, run[0], run[-1])
                    for x, column in zip(row, by_line.columns[1:], strict=True)
                ),
            ]
            for (name, *row), run in zip(by_line.rows, runs, strict=True)
        ]
        subtotals[index] = replace(by_line, rows=sums)
    return [*subtotals, Table(RETURNS, columns, cells, note)]


def _pay_row(line: Line) -> list[Cell]:
    if line.pays is None:
        return [line.name, None, "varies", None]
    figure, basis = unrounded(line.pays), "to 1"
    if isinstance(line.pays, ForOne):
        figure, basis = unrounded(line.pays + 1), "for 1"
    return [line.name, replace(figure, is_input=True), basis, figure]


def _pay_table(bet: Bet) -> Table:
    meanings = {Fraction(0): "A pay of 0 to 1 is a push.", LOSE: "A pay of -1 to 1 is a loss."}
    notes = [meaning for pay, meaning in meanings.items() if pay in bet.fixed_pays.values()]
    rows = list(map(_pay_row, bet.lines))
    return Table(_PAYS, ["Line", "Pay", "Paid", "As priced"], rows, " ".join([*notes, _ABOUT]))


def _expressions(bet: Bet) -> list[Table]:
    """A long expression takes several rows, to keep the printed page readable."""
    tables = []
    for title, heading, key in [
        ("Pays that vary", "Pays, to one", "wins"),
        ("Conditions", "When", "when"),
    ]:
        rows = [
            ["" if index else line.name, text]
            for line in bet.lines
            for index, text in enumerate(
                textwrap.wrap(getattr(line, key) or "", _EXPRESSION_LETTERS)
            )
        ]
        tables.append(Table(title, ["Line", heading], rows))
    return [table for table in tables if table.rows]
