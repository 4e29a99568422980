"""The worth of known cards."""

from exact.analyses.foresight import Foresight
from exact.common.errors import listed
from exact.display.registry import view
from exact.display.report import Report, Table, percent
from exact.display.views import inputs


@view(Foresight)
def foresight_report(shown: Foresight) -> Report:
    total = Table(
        "",
        ["Figure", "Value"],
        [["Bet frequency", percent(shown.bet_frequency)], ["Gain per coup", percent(shown.gain)]],
    )
    cases = Table(
        "",
        ["Values seen", "Probability", "Best bet", "Advantage"],
        [
            [" / ".join(x.seen), percent(x.probability), x.best_bet or "none", percent(x.advantage)]
            for x in shown.cases
        ],
        "One unit goes on the best bet, or none if all lose. Gains are shares of that unit.",
    )
    data = inputs.data(shown.shoe, shown.tableau) | {
        "positions": shown.positions,
        "bet_frequency": shown.bet_frequency,
        "gain": shown.gain,
        "cases": [
            {
                "seen": case.seen,
                "probability": case.probability,
                "best_bet": case.best_bet,
                "advantage": case.advantage,
                "house_edges": case.house_edges,
            }
            for case in shown.cases
        ],
    }
    title = f"Knowing card{'s' * bool(shown.positions[1:])} {listed(shown.positions)} of the shoe"
    return Report(title, inputs.facts(shown.shoe, shown.tableau), [total, cases], data)
