"""A bet's return table."""

from fractions import Fraction
from typing import Any

from exact.analyses.price import Price
from exact.common.numbers import Root
from exact.display.registry import view
from exact.display.report import Cell, Report, Table, combinations, decimal, fraction, percent
from exact.display.views.bet_view import bet_data, bet_facts
from exact.display.views.distribution_view import distribution_data
from exact.engine.arithmetic import deal_length
from exact.game.shoe import Shoe


def deals_note(shoe: Shoe) -> str:
    length = ("three", "four", "five", "six")[deal_length(shoe.size, shoe.replacement) - 3]
    source = f" from {shoe.size:,} cards with replacement" * shoe.replacement
    return f"Combinations are ordered {length}-card deals{source}, unused cards included."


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


def returns_table(price: Price) -> Table:
    rows: list[list[Cell]] = [
        [
            line.name,
            combinations(line.combinations),
            percent(line.probability),
            decimal(line.expected_return),
        ]
        for line in price.lines
    ]
    total = combinations(sum(price.combinations))
    rows.append(["Total", total, percent(Fraction(1)), decimal(-price.house_edge)])
    return Table(
        "Return for each unit bet", ["Line", "Combinations", "Probability", "Return"], rows
    )


def summary_table(price: Price) -> Table:
    rows: list[list[Cell]] = [
        ["House edge", percent(price.house_edge)],
        ["House edge per resolved bet", percent(price.house_edge_resolved)],
        ["Return to player", percent(price.return_to_player)],
        ["Hit frequency", percent(price.hit_frequency)],
        ["Variance", decimal(price.variance)],
        ["Standard deviation", decimal(Root(price.variance))],
        ["House edge as a fraction", fraction(price.house_edge)],
    ]
    return Table("Summary", ["Figure", "Value"], rows)


def _lines_data(price: Price) -> list[dict[str, Any]]:
    return [
        {
            "name": line.name,
            "when": line.when,
            "pays": line.pays,
            "combinations": str(line.combinations),
            "probability": line.probability,
            "true_odds": line.true_odds,
            "expected_return": line.expected_return,
        }
        for line in price.lines
    ]


def full_price_data(price: Price) -> dict[str, Any]:
    more = {
        "return_to_player": price.return_to_player,
        "offered": price.offered,
        "lines": _lines_data(price),
        "distribution": distribution_data(price.distribution),
    }
    return bet_data(price.bet) | price_data(price) | more


@view(Price)
def price_report(shown: Price) -> Report:
    tables = [summary_table(shown), returns_table(shown)]
    return Report(shown.bet.name, bet_facts(shown.bet), tables, full_price_data(shown))
