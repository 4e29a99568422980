"""The worth of known cards."""

from typing import Any

from exact.common.errors import listed
from exact.counting.foresight import Case, Foresight
from exact.display.cells import Cell, percent
from exact.display.report import Report, Table, figures_table
from exact.game import inputs


def foresight_report(shown: Foresight) -> Report:
    totals = {
        "Bet frequency": percent(shown.bet_frequency),
        "Gain per coup": percent(shown.gain),
    }
    cases = Table(
        "",
        ["Values seen", "Probability", "Best bet", "Advantage"],
        list(map(_case_cells, shown.cases)),
        "One unit goes on the best bet, or none if all lose. Gains are shares of that unit.",
    )
    data = inputs.data(shown.shoe, shown.tableau) | {
        "positions": shown.positions,
        "bet_frequency": shown.bet_frequency,
        "gain": shown.gain,
        "cases": list(map(_case_data, shown.cases)),
    }
    cards = "card" if len(shown.positions) == 1 else "cards"
    title = f"Knowing {cards} {listed(shown.positions)} of the shoe"
    tables = [figures_table("", totals), cases]
    return Report(title, inputs.facts(shown.shoe, shown.tableau), tables, data=data)


def _case_cells(case: Case) -> list[Cell]:
    seen = " / ".join(case.seen)
    return [seen, percent(case.probability), case.best_bet or "none", percent(case.advantage)]


def _case_data(case: Case) -> dict[str, Any]:
    return {
        "seen": case.seen,
        "probability": case.probability,
        "best_bet": case.best_bet,
        "advantage": case.advantage,
        "house_edges": case.house_edges,
    }
