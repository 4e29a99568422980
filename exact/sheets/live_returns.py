"""The inputs of a sheet's workbook, and a return table whose formulas read them."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.pays import ForOne, Line, pays_for_one
from exact.bets.settling import Hit, net_of_outlay, payout
from exact.display.cells import (
    At,
    Cell,
    Figure,
    Span,
    combinations,
    decimal,
    live,
    percent,
    unrounded,
)
from exact.display.report import Table
from exact.pricing.price import (
    RETURNS,
    chance_places,
    one_in,
    payout_name,
    returns_note,
    rows_by_line,
    shows_combinations,
    subtotals_table,
)
from exact.sheets.meter import MeterCase
from exact.sheets.progressive import meter_of
from exact.sheets.sheet import Sheet, shares_of

INPUTS = "Inputs"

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


def _pay_row(line: Line) -> list[Cell]:
    if line.pays is None:
        return [line.name, None, "varies", None]
    figure, basis = unrounded(line.pays), "to 1"
    if isinstance(line.pays, ForOne):
        figure, basis = unrounded(line.pays + 1), "for 1"
    return [line.name, replace(figure, is_input=True), basis, figure]


def pay_cells(bet: Bet) -> Table:
    """The pay table, with each pay as a number to change, and a copy to compare that with."""
    rows = [_pay_row(line) for line in bet.lines]
    return Table("Pay table", ["Line", "Pay", "Paid", "As priced"], rows)


def inputs_table(shown: Sheet) -> list[Table]:
    """The fee and the meter, if the bet has either."""
    inputs = {}
    if shown.bet.fee:
        inputs["Fee share"] = Figure(shown.bet.fee, "percent", 2)
    if meter := meter_of(shown.progressive):
        inputs["Meter"] = unrounded(meter.value)
    rows: list[list[Cell]] = [
        [name, replace(figure, is_input=True), figure] for name, figure in inputs.items()
    ]
    return [Table(INPUTS, ["Input", "Value", "As priced"], rows)] if rows else []


def _cases(shown: Sheet) -> dict[MeterCase, Fraction]:
    """A row for each set of lines that can hold together, in the order of the lines."""
    meter = meter_of(shown.progressive)
    shares: dict[MeterCase, Fraction] = {}
    if meter:
        shares |= meter.shares
    else:
        for hits, share in shares_of(shown).items():
            shares[MeterCase(hits, (Fraction(0),) * len(hits))] = share

    holding = {hit.line for case in shares for hit in case.hits}
    for place, line in enumerate(shown.bet.lines):
        if place not in holding and line.pays is not None:
            shares[MeterCase((Hit(place, None),), (Fraction(0),))] = Fraction(0)

    def order(case: MeterCase) -> tuple[object, ...]:
        places = [hit.line for hit in case.hits]
        return not places, len(places), places, -payout(shown.bet, case.hits).pays

    return {case: shares[case] for case in sorted(shares, key=order)}


def _term(shown: Sheet, hit: Hit, rise: Fraction) -> _Formula:
    """What one line wins, to one."""
    if hit.wins is None:
        name = f"pay{hit.line}"
        less = "-1" if isinstance(shown.bet.lines[hit.line].pays, ForOne) else ""
        return _Formula(f"{{{name}}}{less}", {name: At("Pay", hit.line, "Pay table")})
    meter = meter_of(shown.progressive)
    if not rise or meter is None:
        return _Formula(str(hit.wins), {})
    fixed_part = hit.wins - rise * meter.value
    return _Formula(f"{{meter}}*{rise}+({fixed_part})", {"meter": At("Value", "Meter", INPUTS)})


def _pays(shown: Sheet, case: MeterCase) -> Cell:
    """The formula says in a spreadsheet's terms what `payout` does."""
    bet = shown.bet
    cell = unrounded(payout(bet, case.hits).pays)
    terms = [_term(shown, hit, rise) for hit, rise in zip(*case, strict=True)]
    references = {name: at for term in terms for name, at in term.references.items()}
    if not references:
        return cell
    texts = [term.text for term in terms]
    if len(texts) == 1:
        return live(cell, texts[0], **references)
    if bet.paid == "highest":
        return live(cell, f"MAX({','.join(texts)})", **references)
    if pays_for_one(bet.lines):
        return live(cell, f"SUM({','.join(texts)})+{len(texts) - 1}", **references)
    return live(cell, f"MAX(-1,SUM({','.join(texts)}))", **references)


def _name(bet: Bet, case: MeterCase) -> str:
    if bet.paid == "highest" and len(case.hits) > 1:
        return " & ".join(bet.lines[hit.line].name for hit in case.hits)
    return payout_name(bet, payout(bet, case.hits))


def _net(shown: Sheet, net: Fraction) -> Cell:
    pays = At("Pays, to one")
    if not shown.bet.fee:
        return live(decimal(net, 4), "{pays}", pays=pays)
    fee = At("Value", "Fee share", INPUTS)
    return live(decimal(net, 4), "({pays}-{fee})/(1+{fee})", pays=pays, fee=fee)


def _row(shown: Sheet, case: MeterCase, share: Fraction, counted: bool) -> list[Cell]:
    net = net_of_outlay(payout(shown.bet, case.hits).pays, shown.bet.fee)
    probability = percent(share, chance_places(shown))
    if counted:
        total = At("Combinations", -1)
        probability = live(probability, "{count}/{total}", count=At("Combinations"), total=total)
    chance = At("Probability")
    return [
        _name(shown.bet, case),
        _pays(shown, case),
        _net(shown, net),
        combinations(int(share * sum(shown.combinations))),
        probability,
        live(one_in(share), "1/{p}", p=chance),
        live(decimal(net * share), "{net}*{p}", net=At("Net"), p=chance),
        live(percent((net + 1) * share), "({net}+1)*{p}", net=At("Net"), p=chance),
    ]


def _sum(cell: Cell, column: str) -> Cell:
    return live(cell, "SUM({rows})", rows=Span(column, last=-2))


def _returns_table(shown: Sheet) -> Table:
    """Where the highest line is paid, a row is all the lines that hold, as any may come to lead."""
    cases = _cases(shown)
    deals = sum(shown.combinations)
    # Draws that win alike at this meter may have been counted as one case.
    whole = all((share * deals).denominator == 1 for share in cases.values())
    counted = whole and shows_combinations(shown)
    rows = [_row(shown, case, share, counted) for case, share in cases.items()]
    total = [
        combinations(deals),
        _sum(percent(Fraction(1), chance_places(shown)), "Probability"),
        None,
        _sum(decimal(-shown.house_edge), "Return"),
        _sum(percent(shown.return_to_player), "Paid back"),
    ]
    rows.append(["Total", None, None, *total])
    note = returns_note(shown)
    if shown.bet.fee:
        note += " Net is after the fee, for each unit of stake and fee together."
    if shown.bet.paid == "highest" and any(len(case.hits) > 1 for case in cases):
        note += " Lines joined by & hold together, and only the highest of their pays is paid."
    table = Table(RETURNS, _COLUMNS, rows, note)
    return table if counted else table.without("Combinations")


def _live_subtotals(subtotals: Table, returns: Table) -> Table:
    rows = []
    for (name, *cells), places in zip(subtotals.rows, rows_by_line(returns), strict=True):
        spans = [Span(column, places[0], places[-1], RETURNS) for column in subtotals.columns[1:]]
        sums = [live(x, "SUM({rows})", rows=span) for x, span in zip(cells, spans, strict=True)]
        rows.append([name, *sums])
    return replace(subtotals, rows=rows)


def live_returns_tables(shown: Sheet) -> list[Table]:
    returns = _returns_table(shown)
    return [*(_live_subtotals(each, returns) for each in subtotals_table(returns)), returns]
