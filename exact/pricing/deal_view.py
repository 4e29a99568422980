"""One coup, and what each bet pays on it."""

from dataclasses import replace
from typing import Any

from exact.bets.bet_view import bet_names, pays_text
from exact.display.cells import Cell, unrounded
from exact.display.report import Report, Table
from exact.distribution_view import distribution_data, distribution_table
from exact.game.coup_view import coup_report
from exact.pricing.deal import SettledCoup, Settlement


def _result(settled: Settlement) -> str:
    if not settled.offered:
        return "not offered"
    if settled.net is None:
        return "by the draw"
    before_fee = settled.net + settled.bet.fee
    if before_fee > 0:
        return "wins"
    return "loses" if before_fee else "push"


def _lines(settled: Settlement) -> str | None:
    between = ", " if settled.bet.paid == "all" else " or "
    return between.join(settled.lines) or None


def _data(settled: Settlement) -> dict[str, Any]:
    return {
        "name": settled.bet.name,
        "pay_table": settled.bet.pay_table,
        "net": settled.net,
        "mean": settled.distribution.mean,
        "offered": settled.offered,
        "lines": settled.lines,
        "distribution": distribution_data(settled.distribution),
    }


def _chances(name: str, settled: Settlement) -> Table:
    table = distribution_table(settled.distribution, f"{name}, over its draws and lucky cards")
    if settled.offered < 1:
        return replace(table, note="Where the draw does not offer the bet, it nets 0.")
    return table


def settled_coup_report(played: SettledCoup) -> Report:
    names = bet_names({key: each.bet for key, each in played.bets.items()})
    rows: list[list[Cell]] = []
    for key, each in played.bets.items():
        net = None if each.net is None else unrounded(each.net)
        rows.append([names[key], pays_text(each.bet), _result(each), _lines(each), net])
    note = "The net is for a stake of 1."
    if any(each.bet.fee for each in played.bets.values()):
        note = "The net is for a stake of 1, after any fee."
    bets = Table("", ["Bet", "Pays", "Result", "Line", "Net"], rows, note)
    chances = [_chances(names[key], each) for key, each in played.bets.items() if each.net is None]

    coup = coup_report(played)
    assert isinstance(coup, Report)
    data = coup.data | {"bets": {key: _data(each) for key, each in played.bets.items()}}
    return replace(coup, parts=[*coup.parts, bets, *chances], data=data, flat=None)
