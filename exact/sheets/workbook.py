"""A sheet as a workbook, in which a lab can change a pay and see the figures follow.

A figure that depends on the pays either has a formula, or gives way to a note when one changes.
"""

from __future__ import annotations

import textwrap
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from exact.bets.bet import Bet, draws_table, names_table
from exact.bets.pays import LOSE, ForOne, Line
from exact.bets.settling import Hit, net_of_outlay, payout
from exact.display.cells import (
    At,
    Cell,
    Figure,
    Span,
    combinations,
    decimal,
    live,
    nearest_float,
    percent,
    unrounded,
)
from exact.display.report import Table, figures_table
from exact.pricing.price import (
    RETURNS,
    Price,
    chance_places,
    one_in,
    payout_name,
    returns_note,
    rows_by_line,
    shows_combinations,
    subtotals_table,
    summary_figures,
)
from exact.sheets.bands import GAMES
from exact.sheets.progressive import MeterCase, Progressive
from exact.sheets.repricing import CountedDeals

TOP_AWARD = "Top award, to one"
TOP_AWARD_ODDS = "Top award comes 1 in"

INPUTS = "Inputs"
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
    TOP_AWARD: "SUMPRODUCT(MAX(({chances}>0)*({pays}+1)))-1",
    TOP_AWARD_ODDS: "1/SUMPRODUCT(({pays}>={top}-0.000000001)*{chances})",
    "Return at this meter": "1-{edge}",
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
    "fee": At("Value", "Fee share", INPUTS),
    "meter": At("Value", "Meter", INPUTS),
}


_COLUMNS = [
    "Line",
    "Pays, to one",
    "Net",
    "Combinations",
    "Probability",
    "1 in",
    "Return",
    "Paid back",
]


class _Formula(NamedTuple):
    text: str
    references: dict[str, At]


class LiveSheet:
    """Gives a sheet's tables their formulas. `multiple` is the normal one of its bands."""

    def __init__(
        self, price: Price, deals: CountedDeals, progressive: Progressive | None, multiple: Fraction
    ) -> None:
        self._price = price
        self._bet = price.bet
        self._shares = deals.shares
        self._meter = progressive._cases if progressive else None
        self._live_parameter = progressive.meter if progressive and self._meter else None
        self._multiple = float(multiple)
        self.can_calculate = min(deals.shares.values()) >= _LEAST_CHANCE

    def tables(
        self,
        figures: dict[str, Cell],
        progressive: list[Table],
        bands: Table,
        pay_tables: list[Table],
        break_even: list[Table],
        by_shoe: list[Table],
    ) -> list[Table]:
        """From the figures that a sheet adds to the summary, and its own tables."""
        bet = self._bet
        formulas = _FORMULAS | {next(iter(figures)): f"{self._multiple}*{{deviation}}"}
        if self._meter:
            formulas["Meter"] = "{meter}"
        summary = summary_figures(self._price) | figures | {_CHECK: self._inputs_changed()}
        returns = self._returns_table()
        return [
            _with_formulas(figures_table(_SUMMARY, summary), formulas),
            _pay_table(bet),
            *self._inputs_table(),
            *_expressions(bet),
            *names_table(bet, but_for=self._live_parameter),
            *draws_table(bet),
            *(_guarded(_with_formulas(table, formulas)) for table in progressive),
            *(_live_subtotals(each, returns) for each in subtotals_table(returns)),
            returns,
            self._bands(bands),
            *map(_as_priced, pay_tables),
            *map(_guarded, [*map(_as_priced, break_even), *by_shoe]),
        ]

    def _bands(self, table: Table) -> Table:
        """Whether a normal band is sound depends on the pays, so it is said as priced."""
        least = min(0.0, float(1 + self._price.distribution.nets[0]))
        rows = []
        for games, row in zip(GAMES, table.rows, strict=True):
            _, low, high, method, normal_low, normal_high, verdict = row
            reach = f"{self._multiple}*{{deviation}}/SQRT({games})"
            normal_low = _live(normal_low, f"MAX({least:.15g},1-{{edge}}-{reach})")
            normal_high = _live(normal_high, f"1-{{edge}}+{reach}")
            ends = map(_while_unchanged, (low, high))
            rows.append([games, *ends, method, normal_low, normal_high, verdict])
        return replace(table, rows=rows, note=f"{table.note} The method and the fit are as priced.")

    def _inputs_changed(self) -> Cell:
        """How many inputs differ from the copies beside them."""
        references: dict[str, At | Span] = {
            "pays": Span("Pay", table="Pay table"),
            "priced": Span("As priced", table="Pay table"),
        }
        formula = "SUMPRODUCT(--({pays}<>{priced}))"
        if self._inputs_table():
            references["inputs"] = Span("Value", table=INPUTS)
            references["given"] = Span("As priced", table=INPUTS)
            formula += "+SUMPRODUCT(--({inputs}<>{given}))"
        return live(0, formula, **references)

    def _inputs_table(self) -> list[Table]:
        """The fee and the meter, if the bet has either."""
        inputs = {}
        if self._bet.fee:
            inputs["Fee share"] = Figure(self._bet.fee, "percent", 2)
        if meter := self._meter:
            inputs["Meter"] = unrounded(meter.value)
        rows: list[list[Cell]] = [
            [name, replace(figure, is_input=True), figure] for name, figure in inputs.items()
        ]
        return [Table(INPUTS, ["Input", "Value", "As priced"], rows)] if rows else []

    def _cases(self) -> dict[MeterCase, Fraction]:
        """A row for each set of lines that can hold together, in the order of the lines."""
        meter = self._meter
        shares: dict[MeterCase, Fraction] = {}
        if meter:
            shares |= meter.shares
        else:
            for hits, share in self._shares.items():
                shares[MeterCase(hits, (Fraction(0),) * len(hits))] = share

        holding = {hit.line for case in shares for hit in case.hits}
        for index, line in enumerate(self._bet.lines):
            if index not in holding and line.pays is not None:
                shares[MeterCase((Hit(index, None),), (Fraction(0),))] = Fraction(0)

        def order(case: MeterCase) -> tuple[object, ...]:
            indices = [hit.line for hit in case.hits]
            return not indices, len(indices), indices, -payout(self._bet, case.hits).pays

        return {case: shares[case] for case in sorted(shares, key=order)}

    def _term(self, hit: Hit, rise: Fraction) -> _Formula:
        """What one line wins, to one."""
        if hit.wins is None:
            name = f"pay{hit.line}"
            less = "-1" if isinstance(self._bet.lines[hit.line].pays, ForOne) else ""
            return _Formula(f"{{{name}}}{less}", {name: At("Pay", hit.line, "Pay table")})
        meter = self._meter
        if not rise or meter is None:
            return _Formula(str(hit.wins), {})
        fixed_part = hit.wins - rise * meter.value
        return _Formula(f"{{meter}}*{rise}+({fixed_part})", {"meter": At("Value", "Meter", INPUTS)})

    def _pays(self, case: MeterCase) -> Cell:
        """The formula says in a spreadsheet's terms what `payout` does."""
        bet = self._bet
        cell = unrounded(payout(bet, case.hits).pays)
        terms = [self._term(hit, rise) for hit, rise in zip(*case, strict=True)]
        references = {name: at for term in terms for name, at in term.references.items()}
        if not references:
            return cell
        texts = [term.text for term in terms]
        if len(texts) == 1:
            return live(cell, texts[0], **references)
        if bet.paid == "highest":
            return live(cell, f"MAX({','.join(texts)})", **references)
        if bet.pays_for_one:
            return live(cell, f"SUM({','.join(texts)})+{len(texts) - 1}", **references)
        listed = ",".join(texts)
        return live(cell, f"MAX(MIN(-1,{listed}),SUM({listed}))", **references)

    def _net(self, net: Fraction) -> Cell:
        pays = At("Pays, to one")
        if not self._bet.fee:
            return live(decimal(net, 4), "{pays}", pays=pays)
        fee = At("Value", "Fee share", INPUTS)
        return live(decimal(net, 4), "({pays}-{fee})/(1+{fee})", pays=pays, fee=fee)

    def _row(self, case: MeterCase, share: Fraction, counted: bool) -> list[Cell]:
        net = net_of_outlay(payout(self._bet, case.hits).pays, self._bet.fee)
        probability = percent(share, chance_places(self._price))
        if counted:
            total = At("Combinations", -1)
            probability = live(
                probability, "{count}/{total}", count=At("Combinations"), total=total
            )
        chance = At("Probability")
        return [
            _name(self._bet, case),
            self._pays(case),
            self._net(net),
            combinations(int(share * sum(self._price.combinations))),
            probability,
            live(one_in(share), "1/{p}", p=chance),
            live(decimal(net * share), "{net}*{p}", net=At("Net"), p=chance),
            live(percent((net + 1) * share), "({net}+1)*{p}", net=At("Net"), p=chance),
        ]

    def _returns_table(self) -> Table:
        """Where the highest line is paid, a row is all that hold, as any may come to lead."""
        cases = self._cases()
        deals = sum(self._price.combinations)
        # Draws that win alike at this meter may have been counted as one case.
        whole = all((share * deals).denominator == 1 for share in cases.values())
        counted = whole and shows_combinations(self._price)
        rows = [self._row(case, share, counted) for case, share in cases.items()]
        total = [
            combinations(deals),
            _sum(percent(Fraction(1), chance_places(self._price)), "Probability"),
            None,
            _sum(decimal(-self._price.house_edge), "Return"),
            _sum(percent(self._price.return_to_player), "Paid back"),
        ]
        rows.append(["Total", None, None, *total])
        note = returns_note(self._price)
        if self._bet.fee:
            note += " Net is after the fee, for each unit of stake and fee together."
        if self._bet.paid == "highest" and any(len(case.hits) > 1 for case in cases):
            note += " Lines joined by & hold together, and only the highest of their pays is paid."
        table = Table(RETURNS, _COLUMNS, rows, note)
        return table if counted else table.without("Combinations")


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


def _with_formulas(table: Table, formulas: dict[str, str]) -> Table:
    """A table of figures, in which those that have formulas follow the inputs."""
    rows = [
        [name, _live(cell, formulas[name]) if name in formulas else cell]
        for name, cell in table.rows
    ]
    return replace(table, rows=rows)


def _pay_row(line: Line) -> list[Cell]:
    if line.pays is None:
        return [line.name, None, "varies", None]
    figure, basis = unrounded(line.pays), "to 1"
    if isinstance(line.pays, ForOne):
        figure, basis = unrounded(line.pays + 1), "for 1"
    return [line.name, replace(figure, is_input=True), basis, figure]


def _pay_table(bet: Bet) -> Table:
    meanings = {Fraction(0): "A pay of 0 to 1 is a push.", LOSE: "A pay of -1 to 1 is a loss."}
    pays = [line.pays for line in bet.lines]
    notes = [meaning for pay, meaning in meanings.items() if pay in pays]
    rows = [_pay_row(line) for line in bet.lines]
    return Table(
        "Pay table", ["Line", "Pay", "Paid", "As priced"], rows, " ".join([*notes, _ABOUT])
    )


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


def _name(bet: Bet, case: MeterCase) -> str:
    if bet.paid == "highest" and len(case.hits) > 1:
        return " & ".join(bet.lines[hit.line].name for hit in case.hits)
    return payout_name(bet, payout(bet, case.hits))


def _sum(cell: Cell, column: str) -> Cell:
    return live(cell, "SUM({rows})", rows=Span(column, last=-2))


def _live_subtotals(subtotals: Table, returns: Table) -> Table:
    rows = []
    for (name, *cells), indices in zip(subtotals.rows, rows_by_line(returns), strict=True):
        spans = [Span(column, indices[0], indices[-1], RETURNS) for column in subtotals.columns[1:]]
        sums = [live(x, "SUM({rows})", rows=span) for x, span in zip(cells, spans, strict=True)]
        rows.append([name, *sums])
    return replace(subtotals, rows=rows)
