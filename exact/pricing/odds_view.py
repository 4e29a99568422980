"""The odds of one coup."""

from fractions import Fraction
from typing import Any

from exact.bets.bet_view import bet_names, pays_text
from exact.common.numbers import Root
from exact.display.cells import Cell, Figure, combinations, decimal, fraction, percent
from exact.display.report import Report, Table
from exact.game import inputs
from exact.game.coup import MOST_CARDS, WINNERS
from exact.game.results import results_text
from exact.pricing.odds import Odds, off_the_top
from exact.pricing.price import Price
from exact.pricing.price_view import deals_note, offered_note, price_data

_COMPARED = ["Off the top", "Change"]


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


def _compared(figure: Fraction, first: Fraction, places: int) -> list[Cell]:
    """The cells under `_COMPARED`, for a figure that is `first` on the shoe's first coup."""
    change = Figure(figure - first, "percent", places, mark="+" if figure > first else "")
    return [percent(first, places), change]


def _chances(result: Odds) -> Table:
    """Earlier results move a chance by about a millionth, which takes more places to show."""
    first = off_the_top(result)
    places = 10 if first else 4
    rows = []
    for side, count in result.combinations._asdict().items():
        chance = Fraction(count, result.combinations.total)
        row = [side.title(), percent(chance, places)]
        if first:
            row += _compared(chance, getattr(first, side), places) if side in WINNERS else ["", ""]
        row += [
            percent(result.without_ties.get(side), places),
            combinations(count),
            fraction(chance),
        ]
        rows.append(row)
    compared = _COMPARED if first else []
    columns = ["Result", "Probability", *compared, "Without ties", "Combinations", "Fraction"]
    return Table("", columns, rows)


def _favours(price: Price) -> str:
    if price.favours_bettor:
        return "** BETTOR **"
    if price.house_edge:
        return "house"
    return "neither"


def _bets(result: Odds) -> Table:
    first = off_the_top(result)
    places = 6 if first else 4
    rows = []
    names = bet_names({key: price.bet for key, price in result.bets.items()})
    for key, price in result.bets.items():
        row = [names[key], pays_text(price.bet), percent(price.house_edge, places)]
        if first:
            row += _compared(price.house_edge, first.bets[key].house_edge, places)
        resolved = percent(price.house_edge_resolved, places)
        rows.append([*row, resolved, decimal(Root(price.variance), 4), _favours(price)])
    compared = _COMPARED if first else []
    columns = ["Bet", "Pays", "House edge", *compared, "Per resolved bet", "Std dev", "Favours"]
    return Table("", columns, rows)


def _notes(result: Odds) -> list[str]:
    if not result.after:
        return [deals_note(result.shoe)]
    if result.shoe.replacement:
        return ["Cards go back, so earlier results tell nothing.", deals_note(result.shoe)]
    cards = min(MOST_CARDS * (len(result.after) + 1), result.shoe.size)
    return [
        "The shoe is as it was before the earlier coups. Their order makes no difference.",
        "Off the top is the shoe's first coup, and a change is in percentage points.",
        f"Combinations are ordered {cards}-card deals that start with those coups.",
    ]


def odds_report(result: Odds) -> Report:
    facts = inputs.facts(result.shoe, result.tableau, result.given) | _pay_tables(result)
    if result.after:
        facts["After"] = results_text(result.after)
    return Report(
        "Odds of the coup under way" if result.given else "Odds of the next coup",
        facts,
        [_chances(result), _bets(result)],
        [*_notes(result), *filter(None, map(offered_note, result.bets.values()))],
        data=odds_data(result),
    )
