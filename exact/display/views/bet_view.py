"""A bet and its pay table."""

from typing import Any

from exact.bets.bet import Bet
from exact.bets.pays import pay_text
from exact.display.registry import view
from exact.display.report import Report, Table


def pays_text(bet: Bet) -> str:
    pays = [pay_text(line.pays) for line in bet.lines if line.pays > 0]
    if all(pay.endswith(" to 1") for pay in pays) and pays:
        return ", ".join(pay.removesuffix(" to 1") for pay in pays) + " to 1"
    return ", ".join(pays)


def bet_facts(bet: Bet) -> dict[str, str]:
    return {"Rule": bet.rule} if bet.rule else {}


def conditions_table(bet: Bet) -> Table:
    rows = [[line.name, pay_text(line.pays), line.when] for line in bet.lines]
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
