"""The odds of one coup."""

from fractions import Fraction
from typing import Any

from exact.analyses.odds import Odds
from exact.common.numbers import Root
from exact.display.registry import view
from exact.display.report import Report, Table, combinations, decimal, fraction, percent
from exact.display.views import inputs
from exact.display.views.bet_view import pays_text
from exact.display.views.price_view import deals_note, price_data
from exact.game.coup import WINNERS


def odds_data(result: Odds) -> dict[str, Any]:
    return inputs.data(result.shoe, result.tableau, result.given) | {
        "probability": {side: getattr(result, side) for side in WINNERS},
        "without_ties": result.without_ties,
        "combinations": {side: str(count) for side, count in result.combinations._asdict().items()},
        "bets": {key: price_data(price) for key, price in result.bets.items()},
    }


@view(Odds)
def odds_report(result: Odds) -> Report:
    counts = result.combinations
    chances = Table(
        "",
        ["Result", "Probability", "Without ties", "Combinations", "Fraction"],
        [
            [
                side.title(),
                percent(chance := Fraction(count, counts.total)),
                percent(result.without_ties.get(side)),
                combinations(count),
                fraction(chance),
            ]
            for side, count in counts._asdict().items()
        ],
    )
    bets = Table(
        "",
        ["Bet", "Pays", "House edge", "Per resolved bet", "Std dev", "Favours"],
        [
            [
                key if key.startswith(price.bet.name) else price.bet.name,
                pays_text(price.bet),
                percent(price.house_edge),
                percent(price.house_edge_resolved),
                decimal(Root(price.variance), 4),
                "** BETTOR **"
                if price.favours_bettor
                else "house"
                if price.house_edge
                else "neither",
            ]
            for key, price in result.bets.items()
        ],
    )
    return Report(
        "Odds of the coup under way" if result.given else "Odds of the next coup",
        inputs.facts(result.shoe, result.tableau, result.given),
        [chances, bets],
        odds_data(result),
        [deals_note(result.shoe)],
    )
