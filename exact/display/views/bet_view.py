"""A bet and its pay table."""

from typing import Any

from exact.bets.bet import Bet, Line
from exact.bets.pays import pay_text
from exact.display.registry import view
from exact.display.report import Report, Table


def line_pay_text(line: Line) -> str:
    return f"wins {line.wins}" if line.pays is None else pay_text(line.pays)


def pays_text(bet: Bet) -> str:
    """The pays of the lines that may win, in brief."""
    pays = [line_pay_text(line) for line in bet.lines if line.pays is None or line.pays > 0]
    for ending in (" to 1", " for 1"):
        if pays and all(pay.endswith(ending) for pay in pays):
            return ", ".join(pay.removesuffix(ending) for pay in pays) + ending
    return ", ".join(pays)


def bet_facts(bet: Bet) -> dict[str, str]:
    facts = {"Rule": bet.rule, "Pay table": bet.pay_table}
    return {name: text for name, text in facts.items() if text}


def conditions_table(bet: Bet) -> Table:
    rows = [[line.name, line_pay_text(line), line.when] for line in bet.lines]
    return Table("Pay table", ["Line", "Pays", "When"], rows)


def bet_data(bet: Bet) -> dict[str, Any]:
    return {
        "name": bet.name,
        "rule": bet.rule,
        "lines": [{"name": line.name, "when": line.when, "pays": line.pays} for line in bet.lines],
        "pay_tables": dict(bet.pay_tables),
    }


@view(Bet)
def bet_report(shown: Bet) -> Report:
    others = [f"{name}: {', '.join(map(pay_text, pays))}." for name, pays in shown.pay_tables]
    notes = [f"Pay table {other}" for other in others]
    return Report(shown.name, bet_facts(shown), [conditions_table(shown)], bet_data(shown), notes)
