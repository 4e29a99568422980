"""The odds of one coup."""

from fractions import Fraction
from typing import Any

from exact.analyses.odds import Odds
from exact.analyses.price import Price
from exact.common.numbers import Root
from exact.display.registry import view
from exact.display.report import Report, Table, combinations, decimal, fraction, percent
from exact.display.views import inputs
from exact.display.views.bet_view import pays_text
from exact.display.views.price_view import deals_note, offered_note, price_data
from exact.game.coup import MOST_CARDS, WINNERS
from exact.game.results import results_text


def _bet_data(price: Price) -> dict[str, Any]:
    return price_data(price) | {"pay_table": price.bet.pay_table, "offered": price.offered}


def _pay_tables(result: Odds) -> dict[str, str]:
    """The fact that names the pay tables in use, if there are any."""
    bets = [price.bet for price in result.bets.values()]
    named = [f"{bet.pay_table}, for {bet.name}" for bet in bets if bet.pay_table]
    return {"Pay table": "; ".join(named)} if named else {}


def odds_data(result: Odds) -> dict[str, Any]:
    data = inputs.data(result.shoe, result.tableau, result.given)
    if result.after:
        data["after"] = list(result.after)
    return data | {
        "probability": {side: getattr(result, side) for side in WINNERS},
        "without_ties": result.without_ties,
        "combinations": {side: str(count) for side, count in result.combinations._asdict().items()},
        "bets": {key: _bet_data(price) for key, price in result.bets.items()},
    }


def _chances(result: Odds) -> Table:
    """Earlier results move a chance by about a millionth, which takes more places to show."""
    places = 10 if result.after else 4
    rows = []
    for side, count in result.combinations._asdict().items():
        chance = Fraction(count, result.combinations.total)
        rows.append(
            [
                side.title(),
                percent(chance, places),
                percent(result.without_ties.get(side), places),
                combinations(count),
                fraction(chance),
            ]
        )
    return Table("", ["Result", "Probability", "Without ties", "Combinations", "Fraction"], rows)


def _favours(price: Price) -> str:
    if price.favours_bettor:
        return "** BETTOR **"
    if price.house_edge:
        return "house"
    return "neither"


def _bets(result: Odds) -> Table:
    places = 6 if result.after else 4
    rows = [
        [
            key if key.startswith(price.bet.name) else price.bet.name,
            pays_text(price.bet),
            percent(price.house_edge, places),
            percent(price.house_edge_resolved, places),
            decimal(Root(price.variance), 4),
            _favours(price),
        ]
        for key, price in result.bets.items()
    ]
    return Table("", ["Bet", "Pays", "House edge", "Per resolved bet", "Std dev", "Favours"], rows)


def _notes(result: Odds) -> list[str]:
    if not result.after:
        return [deals_note(result.shoe)]
    if result.shoe.replacement:
        return ["Cards go back, so earlier results tell nothing.", deals_note(result.shoe)]
    cards = min(MOST_CARDS * (len(result.after) + 1), result.shoe.size)
    return [
        "The shoe is as it was before the earlier coups. Their order makes no difference.",
        f"Combinations are ordered {cards}-card deals that start with those coups.",
    ]


@view(Odds)
def odds_report(result: Odds) -> Report:
    facts = inputs.facts(result.shoe, result.tableau, result.given) | _pay_tables(result)
    if result.after:
        facts["After"] = results_text(result.after)
    return Report(
        "Odds of the coup under way" if result.given else "Odds of the next coup",
        facts,
        [_chances(result), _bets(result)],
        odds_data(result),
        [*_notes(result), *filter(None, map(offered_note, result.bets.values()))],
    )
