"""A sheet as a workbook, in which a lab can change a pay and see the figures follow.

A figure that depends on the pays either has a formula, or gives way to a note when one changes.
"""

from __future__ import annotations

import textwrap
from dataclasses import replace
from fractions import Fraction

from exact.bets.bet import Bet, draws_table, names_table
from exact.bets.pays import LOSE
from exact.display.cells import At, Cell, Figure, Span, live, nearest_float
from exact.display.report import Report, Table, figures_table
from exact.pricing.price import RETURNS, removal_table, summary_figures
from exact.sheets import sheet_tables
from exact.sheets.bands import deviations
from exact.sheets.live_returns import INPUTS, inputs_table, live_returns_tables, pay_cells
from exact.sheets.progressive import meter_of
from exact.sheets.sheet import Sheet, shares_of

_SUMMARY = "Summary"
_LEAST_CHANCE = Fraction(1, 10**300)  # that a spreadsheet can calculate with
_EXPRESSION_LETTERS = 90
_OUT_OF_DATE = "n/a"
_CHECK = "Inputs changed since pricing"

_ABOUT = (
    "Change a shaded number, and the summary, the return table and the normal bands follow. "
    f"Figures that a spreadsheet cannot work out again then show {_OUT_OF_DATE}: run exact at the "
    "new pays for those. The heading and the warnings describe the bet as it was priced."
)

_FORMULAS = {
    "House edge": "-SUM({returns})",
    "House edge per resolved bet": "{edge}/SUMPRODUCT(({pays}<>0)*{chances})",
    "Return to player": "1-{edge}",
    "Hit frequency": "SUMPRODUCT(({pays}>0)*{chances})",
    "Variance": "SUMPRODUCT(({nets}+{edge})^2*{chances})",
    "Standard deviation": "SQRT({variance})",
    "House edge on the stake alone": "{edge}*(1+{fee})",
    sheet_tables.TOP_AWARD: "SUMPRODUCT(MAX(({chances}>0)*({pays}+1)))-1",
    sheet_tables.TOP_AWARD_ODDS: "1/SUMPRODUCT(({pays}>={top}-0.000000001)*{chances})",
    "Return at this meter": "1-{edge}",
    "Meter": "{meter}",
}
_REFERENCES: dict[str, At | Span] = {
    "returns": Span("Return", last=-2, table=RETURNS),
    "pays": Span("Pays, to one", last=-2, table=RETURNS),
    "nets": Span("Net", last=-2, table=RETURNS),
    "chances": Span("Probability", last=-2, table=RETURNS),
    "edge": At("Value", "House edge", _SUMMARY),
    "variance": At("Value", "Variance", _SUMMARY),
    "deviation": At("Value", "Standard deviation", _SUMMARY),
    "top": At("Value", sheet_tables.TOP_AWARD, _SUMMARY),
    "changed": At("Value", _CHECK, _SUMMARY),
    "fee": At("Value", "Fee share", INPUTS),
    "meter": At("Value", "Meter", INPUTS),
}


def _live(cell: Cell, formula: str) -> Cell:
    used = {name: each for name, each in _REFERENCES.items() if f"{{{name}}}" in formula}
    return live(cell, formula, **used)


def _while_unchanged(cell: Cell) -> Cell:
    """A figure that is shown only as long as the inputs are those that it was worked out for."""
    if not isinstance(cell, Figure) or cell.formula or nearest_float(cell.value) is None:
        return cell
    return _live(cell, f'IF({{changed}}=0,{float(cell.value):.15G},"{_OUT_OF_DATE}")')


def _guarded(table: Table) -> Table:
    return replace(table, rows=[list(map(_while_unchanged, row)) for row in table.rows])


def _with_live_figures(figures: dict[str, Cell], formulas: dict[str, str]) -> dict[str, Cell]:
    followed = {name: _live(figures[name], formulas[name]) for name in figures.keys() & formulas}
    return figures | followed


def _inputs_changed(shown: Sheet) -> Cell:
    """How many inputs differ from the copies beside them."""
    references: dict[str, At | Span] = {
        "pays": Span("Pay", table="Pay table"),
        "priced": Span("As priced", table="Pay table"),
    }
    formula = "SUMPRODUCT(--({pays}<>{priced}))"
    if inputs_table(shown):
        references["inputs"] = Span("Value", table=INPUTS)
        references["given"] = Span("As priced", table=INPUTS)
        formula += "+SUMPRODUCT(--({inputs}<>{given}))"
    return live(0, formula, **references)


def _summary(shown: Sheet) -> Table:
    multiple = float(deviations(shown.confidence))
    formulas = _FORMULAS | {sheet_tables.volatility_label(shown): f"{multiple}*{{deviation}}"}
    figures = summary_figures(shown) | sheet_tables.risk_figures(shown)
    figures[_CHECK] = _inputs_changed(shown)
    return figures_table(_SUMMARY, _with_live_figures(figures, formulas))


def _progressive(shown: Sheet) -> list[Table]:
    if shown.progressive is None:
        return []
    formulas = dict(_FORMULAS)
    if meter_of(shown.progressive) is None:  # the meter is then no input
        del formulas["Meter"]
    figures = sheet_tables.progressive_figures(shown, shown.progressive)
    rows = list(_with_live_figures(figures, formulas).items())
    return [_guarded(replace(sheet_tables.progressive_table(shown, shown.progressive), rows=rows))]


def _bands(shown: Sheet) -> Table:
    """Whether a normal band is sound depends on the pays, so it is said as priced."""
    multiple = float(deviations(shown.confidence))
    table = sheet_tables.bands_table(shown)
    rows = []
    for band, row in zip(shown.return_bands, table.rows, strict=True):
        _, low, high, method, normal_low, normal_high, verdict = row
        reach = f"{multiple}*{{deviation}}/SQRT({band.games})"
        normal_low = _live(normal_low, f"MAX(0,1-{{edge}}-{reach})")
        normal_high = _live(normal_high, f"1-{{edge}}+{reach}")
        ends = map(_while_unchanged, (low, high))
        rows.append([band.games, *ends, method, normal_low, normal_high, verdict])
    return replace(table, rows=rows, note=f"{table.note} The method and the fit are as priced.")


def _pay_table(bet: Bet) -> Table:
    meanings = {Fraction(0): "A pay of 0 to 1 is a push.", LOSE: "A pay of -1 to 1 is a loss."}
    pays = [line.pays for line in bet.lines]
    notes = [meaning for pay, meaning in meanings.items() if pay in pays]
    return replace(pay_cells(bet), note=" ".join([*notes, _ABOUT]))


def _expression_rows(name: str, expression: str) -> list[list[str]]:
    """A long expression takes several rows, to keep the printed page readable."""
    first, *rest = textwrap.wrap(expression, _EXPRESSION_LETTERS)
    return [[name, first], *(["", more] for more in rest)]


def _expressions(bet: Bet) -> list[Table]:
    wins = [row for x in bet.lines if x.wins for row in _expression_rows(x.name, x.wins)]
    conditions = [row for x in bet.lines for row in _expression_rows(x.name, x.when)]
    tables = [
        Table("Pays that vary", ["Line", "Pays, to one"], wins),
        Table("Conditions", ["Line", "When"], conditions),
    ]
    return [table for table in tables if table.rows]


def _as_priced(table: Table) -> Table:
    return replace(table, title=f"{table.title}, as priced")


def _of_the_shoe(shown: Sheet) -> list[Table]:
    tables = [sheet_tables.by_decks_table(shown)]
    if shown.effects_of_removal:
        tables.append(removal_table(shown.effects_of_removal))
    return tables


def with_formulas(shown: Sheet, report: Report) -> Report:
    """`report` is the sheet as other formats show it."""
    if min(shares_of(shown).values()) < _LEAST_CHANCE:
        return report
    bet = shown.bet
    meter = meter_of(shown.progressive)
    live_meter = shown.progressive.meter if shown.progressive and meter else None
    tables = [
        _summary(shown),
        _pay_table(bet),
        *inputs_table(shown),
        *_expressions(bet),
        *names_table(bet, but_for=live_meter),
        *draws_table(bet),
        *_progressive(shown),
        *live_returns_tables(shown),
        _bands(shown),
        *map(_as_priced, sheet_tables.pay_tables_table(shown)),
        *map(_guarded, map(_as_priced, sheet_tables.break_even_table(shown))),
        *map(_guarded, _of_the_shoe(shown)),
        sheet_tables.narrow_drawing_table(shown.tableau),
    ]
    return replace(report, parts=tables)
