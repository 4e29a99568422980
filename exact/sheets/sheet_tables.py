"""The tables that a sheet has beyond a bet's price."""

from dataclasses import replace
from fractions import Fraction

from exact.bets.bet import line_pay_text, number_text, share_text
from exact.bets.pays import pay_text, pays_for_one
from exact.common.numbers import Approximation, Estimate, Root
from exact.common.sequences import unique
from exact.display.cells import Cell, Quantity, combinations, decimal, percent
from exact.display.report import Table, figures_table
from exact.game.tableau import Tableau, by_third_card, drawing_chart, player_rule_text
from exact.pricing.price import Price, large, one_in
from exact.sheets.bands import ReturnBand, deviations
from exact.sheets.progressive import Progressive
from exact.sheets.sheet import Sheet, fixed_win_rows, volatility

TOP_AWARD = "Top award, to one"
TOP_AWARD_ODDS = "Top award comes 1 in"

_NOT_PROPORTIONAL = (
    "From this shoe the awards are not proved to rise in proportion to the meter, as with a cap or "
    "a condition that reads it. So no break-even meter is given: price other values instead."
)
_LONG_RUN = (
    "In the long run all that feeds the meter is paid out. The house resets it to the reseed "
    "value, and after an award of part of it, adds that part of the reseed value."
)
_WITHOUT_TOP_UPS = (
    "Without top-ups, the house adds money only after the largest share of the meter is won, "
    "which is taken to be all of it."
)


def volatility_label(shown: Sheet) -> str:
    return f"Volatility index, {share_text(shown.confidence)}"


def _amount(value: Fraction) -> Cell:
    """A whole amount has no point."""
    if value.denominator == 1:
        return combinations(value.numerator)
    return large(value)


def risk_figures(shown: Sheet) -> dict[str, Cell]:
    figures = {volatility_label(shown): decimal(volatility(shown))}
    if shown.top_award > 0:
        figures[TOP_AWARD] = _amount(Fraction(shown.top_award))
        figures[TOP_AWARD_ODDS] = one_in(shown.top_award_probability)
    return figures


def progressive_figures(shown: Sheet, meter: Progressive) -> dict[str, Cell]:
    figures = {
        "Meter": large(meter.value),
        "Return at this meter": percent(shown.return_to_player),
        "Return from one more unit": percent(meter.return_per_unit, 10),
    }
    if meter.proportional:
        figures["Break-even meter"] = large(meter.break_even)
    if meter.long_run_return is not None:
        figures["Reseed value"] = large(meter.reseed)
        figures["Contribution"] = percent(meter.contribution)
        figures["Return at the reseed value"] = percent(meter.return_at_reseed)
        figures["Mean meter"] = large(meter.mean_meter)
        figures["Long-run return"] = percent(meter.long_run_return)
    if meter.long_run_return_without_top_ups is not None:
        figures["The same, without top-ups"] = percent(meter.long_run_return_without_top_ups)
    return figures


def progressive_table(shown: Sheet, meter: Progressive) -> Table:
    notes = [f"The meter is the parameter '{meter.meter}'. Each award goes to one bettor."]
    if not meter.proportional:
        notes.append(_NOT_PROPORTIONAL)
    elif meter.break_even is None:
        notes.append("The bet favours the bettor at every meter.")
    if meter.long_run_return is not None:
        notes.append(_LONG_RUN)
    if meter.long_run_return_without_top_ups is not None:
        notes.append(_WITHOUT_TOP_UPS)
    return figures_table("Progressive", progressive_figures(shown, meter), " ".join(notes))


def band_end(end: Fraction | Estimate | float) -> Quantity:
    return Approximation(end) if isinstance(end, float) else end


def _band_row(band: ReturnBand) -> list[Cell]:
    ends = [percent(band_end(end), 2) for end in (band.low, band.high)]
    normal = [percent(band_end(end), 2) for end in (band.normal_low, band.normal_high)]
    verdict = "sound" if band.normal_is_sound else "unsound"
    return [f"{band.games:,}", *ends, band.method, *normal, verdict]


def bands_table(shown: Sheet) -> Table:
    confidence = share_text(shown.confidence)
    multiple = number_text(deviations(shown.confidence))
    note = (
        f"An exact band holds the return in at least {confidence} of runs, with each game dealt "
        "from this shoe. A normal one is the return, less and plus the volatility index "
        f"({multiple} standard deviations) over the root of the games."
    )
    unsound = [band for band in shown.return_bands if not band.normal_is_sound]
    if unsound:
        note += " Its fit is unsound where rare awards skew the total too much."
    if any(band.method == "normal" for band in unsound):
        note += " Do not judge a game by a band that is both normal and unsound."
    columns = [
        "Games",
        "Lowest",
        "Highest",
        "Method",
        "Normal lowest",
        "Normal highest",
        "Normal fit",
    ]
    rows = [_band_row(band) for band in shown.return_bands]
    return Table(f"Return after many games, at {confidence} confidence", columns, rows, note)


def _compared(price: Price) -> dict[str, Cell]:
    return {
        "House edge": percent(price.house_edge),
        "Return to player": percent(price.return_to_player),
        "Hit frequency": percent(price.hit_frequency),
        "Standard deviation": decimal(Root(price.variance), 4),
    }


def pay_tables_table(shown: Sheet) -> list[Table]:
    """Each pay table in a column, if the bet has any. Pays that are in none come first."""
    if not shown.by_pay_table:
        return []
    in_use = shown.bet.pay_table
    prices = list(shown.by_pay_table.values())
    headings = [f"{name} (in use)" if name == in_use else name for name in shown.by_pay_table]
    if in_use is None:
        prices.insert(0, shown)
        headings.insert(0, "In use")
    columns = [[*map(line_pay_text, x.bet.lines), *_compared(x).values()] for x in prices]
    labels = [*(line.name for line in shown.bet.lines), *_compared(shown)]
    rows = list(zip(labels, *columns, strict=True))
    return [Table("All pay tables", list(unique(["Line", *headings])), rows)]


def break_even_table(shown: Sheet) -> list[Table]:
    """For the winning lines with fixed pays, if there are any."""
    columns = ["Line", "Pays", "Break-even, to one"]
    for_one = pays_for_one(shown.bet.lines)
    if for_one:
        columns.append("For one")
    rows = []
    for place in fixed_win_rows(shown):
        line, pay = shown.lines[place], shown.break_even_pays[place]
        row: list[Cell] = [line.name, pay_text(line.pays), decimal(pay, 4)]
        if for_one:
            row.append(None if pay is None else decimal(pay + 1, 4))
        rows.append(row)
    note = "A break-even pay makes the bet fair when the other pays stay as they are."
    return [Table("Break-even pays", columns, rows, note)] if rows else []


def by_decks_table(shown: Sheet) -> Table:
    rows = [[decks, percent(edge)] for decks, edge in shown.house_edge_by_decks.items()]
    return Table("By number of fresh decks", ["Decks", "House edge"], rows)


def _before_banker(rules: Tableau) -> str:
    return f"A two-card 8 or 9 on either side ends the coup. Player {player_rule_text(rules)}."


def drawing_table(rules: Tableau) -> Table:
    chart = drawing_chart(rules)
    note = f"{_before_banker(rules)} {chart.note}"
    return replace(chart, title=f"Drawing chart: {chart.title}", note=note)


def narrow_drawing_table(rules: Tableau) -> Table:
    """For a workbook, whose printed page would shrink to fit the chart's twelve columns."""
    return replace(by_third_card(rules), title="Drawing rules", note=_before_banker(rules))
