"""The odds of one coup, and of a batch of shoes."""

from fractions import Fraction
from typing import Any

from exact.analyses.batch_pricing import BatchEdges, BatchOdds
from exact.analyses.odds import Odds
from exact.analyses.price import Price
from exact.bets.bet import Bet
from exact.bets.pays import pay_text
from exact.common.numbers import Root
from exact.display.report import Report, Table, combinations, decimal, fraction, percent
from exact.display.views import inputs
from exact.engine.arithmetic import deal_length
from exact.game.coup import WINNERS
from exact.game.shoe import Shoe


def deals_note(shoe: Shoe) -> str:
    length = ("four", "five", "six")[deal_length(shoe.size, shoe.replacement) - 4]
    source = f" from {shoe.size:,} cards with replacement" * shoe.replacement
    return f"Combinations are ordered {length}-card deals{source}, unused cards included."


def pays_text(bet: Bet) -> str:
    pays = [pay_text(line.pays) for line in bet.lines if line.pays > 0]
    if all(pay.endswith(" to 1") for pay in pays) and pays:
        return ", ".join(pay.removesuffix(" to 1") for pay in pays) + " to 1"
    return ", ".join(pays)


def price_data(price: Price) -> dict[str, Any]:
    return {
        "name": price.bet.name,
        "house_edge": price.house_edge,
        "house_edge_resolved": price.house_edge_resolved,
        "hit_frequency": price.hit_frequency,
        "variance": price.variance,
        "standard_deviation": Root(price.variance),
        "favours_bettor": price.favours_bettor,
    }


def odds_data(result: Odds) -> dict[str, Any]:
    return inputs.data(result.shoe, result.tableau, result.given) | {
        "probability": {side: getattr(result, side) for side in WINNERS},
        "without_ties": result.without_ties,
        "combinations": {side: str(count) for side, count in result.combinations._asdict().items()},
        "bets": {key: price_data(price) for key, price in result.bets.items()},
    }


def odds(result: Odds) -> Report:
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


def _batch(title: str, columns: list[str], rows: list[list[Any]], data: dict[str, Any]) -> Report:
    table = Table("", ["Shoe", *columns], [[place, *row] for place, row in enumerate(rows)])
    return Report(title, {}, [table], data)


def batch_odds(many: BatchOdds) -> Report:
    sides = [*WINNERS, "total"]
    shoes = list(zip(*(getattr(many, side).tolist() for side in sides), strict=True))
    rows = [
        [*(percent(Fraction(n, shoe[-1])) for n in shoe[:-1]), combinations(shoe[-1])]
        for shoe in shoes
    ]
    data = [{"combinations": dict(zip(sides, map(str, shoe), strict=True))} for shoe in shoes]
    return _batch("Odds of each shoe", [side.title() for side in sides], rows, {"shoes": data})


def batch_edges(many: BatchEdges) -> Report:
    edges = list(map(Fraction, many.numerator.tolist(), many.denominator.tolist()))
    data = {"shoes": [{"house_edge": edge} for edge in edges]}
    return _batch("House edge in each shoe", ["House edge"], [[percent(e)] for e in edges], data)
