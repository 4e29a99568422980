"""The maths sheet of a bet."""

from dataclasses import fields, replace
from functools import partial
from typing import Any

from exact.bets.bet import bet_facts, conditions_table, draws_table, names_table
from exact.common.errors import listed
from exact.common.version import VERSION
from exact.display.json_format import members
from exact.display.report import Report, Table
from exact.game import inputs
from exact.pricing.price import (
    Price,
    conventions,
    deals_note,
    removal_table,
    returns_tables,
    shows_combinations,
    summary_tables,
)
from exact.sheets import sheet_tables
from exact.sheets.bands import ReturnBand
from exact.sheets.progressive import Progressive
from exact.sheets.sheet import Sheet, volatility


def _facts(shown: Sheet) -> dict[str, str]:
    facts = bet_facts(shown.bet)
    facts.pop("Game", None)  # the tableau says it
    facts["Shoe"] = str(shown.shoe)
    facts["Tableau"] = inputs.tableau_text(shown.tableau)
    if shown.sha256:
        facts["File SHA-256"] = shown.sha256
    if shown.changed_from_file:
        facts["Changed"] = (
            f"the {listed(shown.changed_from_file)} in use differ from the file's own"
        )
    facts["Made by"] = f"exact {VERSION}"
    return facts


def _tables(shown: Sheet) -> list[Table]:
    bet = shown.bet
    tables = summary_tables(shown, sheet_tables.risk_figures(shown))
    tables += [conditions_table(bet), *names_table(bet), *draws_table(bet)]
    if shown.progressive:
        tables.append(sheet_tables.progressive_table(shown, shown.progressive))
    tables += returns_tables(shown)
    tables.append(sheet_tables.bands_table(shown))
    tables += sheet_tables.pay_tables_table(shown)
    tables += sheet_tables.break_even_table(shown)
    tables.append(sheet_tables.by_decks_table(shown))
    if shown.effects_of_removal:
        tables.append(removal_table(shown.effects_of_removal))
    tables.append(sheet_tables.drawing_table(shown.tableau))
    return tables


def _band_data(band: ReturnBand) -> dict[str, Any]:
    ends = ("low", "high", "normal_low", "normal_high")
    return vars(band) | {name: sheet_tables.band_end(getattr(band, name)) for name in ends}


def _progressive_data(meter: Progressive | None) -> dict[str, Any] | None:
    if meter is None:
        return None
    return {each.name: getattr(meter, each.name) for each in fields(meter) if each.repr}


def _data(shown: Sheet) -> dict[str, Any]:
    data = inputs.data(shown.shoe, shown.tableau) | dict(
        members(Price(shown.bet, shown.combinations, shown.offered, shown.cases, shown.payouts))
    )
    data["lines"] = [dict(members(line)) for line in shown.lines]
    for line, pay in zip(data["lines"], shown.break_even_pays, strict=True):
        line["break_even_pay"] = pay
    return data | {
        "top_award": shown.top_award,
        "top_award_probability": shown.top_award_probability,
        "confidence": shown.confidence,
        "volatility_index": volatility(shown),
        "return_bands": [_band_data(band) for band in shown.return_bands],
        "progressive": _progressive_data(shown.progressive),
        "by_pay_table": {name: each.summary for name, each in shown.by_pay_table.items()},
        "house_edge_by_decks": shown.house_edge_by_decks,
        "effects_of_removal": shown.effects_of_removal,
        "sha256": shown.sha256,
        "changed_from_file": shown.changed_from_file,
        "warnings": shown.warnings,
        "version": VERSION,
    }


def _workbook(shown: Sheet, report: Report) -> Report:
    from exact.sheets.sheet_workbook import with_formulas

    return with_formulas(shown, report)


def sheet_report(shown: Sheet) -> Report:
    notes = conventions(shown)
    if shows_combinations(shown):
        notes.append(deals_note(shown.shoe))
    title = f"{shown.bet.name}: maths sheet"
    report = Report(title, _facts(shown), _tables(shown), notes, shown.warnings, data=_data(shown))
    return replace(report, workbook=partial(_workbook, shown, report))
