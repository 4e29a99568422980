"""A bet's return table, and the catalogue."""

from fractions import Fraction
from typing import Any

from exact.analyses.price import Catalogue, Price
from exact.common.numbers import Root
from exact.display.registry import view
from exact.display.report import Cell, Report, Table, combinations, decimal, fraction, percent
from exact.display.views import inputs
from exact.display.views.bet_view import bet_data, bet_facts, pays_text
from exact.engine.arithmetic import deal_length
from exact.game.shoe import Shoe


def deals_note(shoe: Shoe) -> str:
    length = ("four", "five", "six")[deal_length(shoe.size, shoe.replacement) - 4]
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
    conditions = [*(line.when for line in price.bet.lines), None]
    return [
        {
            "name": line.name,
            "when": when,
            "pays": line.pays,
            "combinations": str(line.combinations),
            "probability": line.probability,
            "true_odds": line.true_odds,
            "expected_return": line.expected_return,
        }
        for line, when in zip(price.lines, conditions, strict=True)
    ]


def full_price_data(price: Price) -> dict[str, Any]:
    more = {"return_to_player": price.return_to_player, "lines": _lines_data(price)}
    return bet_data(price.bet) | price_data(price) | more


@view(Price)
def price_report(shown: Price) -> Report:
    tables = [summary_table(shown), returns_table(shown)]
    return Report(shown.bet.name, bet_facts(shown.bet), tables, full_price_data(shown))


@view(Catalogue)
def catalogue_report(shown: Catalogue) -> Report:
    rows: list[list[Cell]] = []
    bets = {}
    for key, each in shown.bets.items():
        known = shown.prices.get(key)
        tables = ", ".join(name for name, _ in each.pay_tables)
        rows.append([key, pays_text(each), percent(known.house_edge if known else None), tables])
        bets[key] = bet_data(each) | (price_data(known) if known else {"house_edge": None})
    notes = ["'exact bets NAME' prints a bet's file; 'exact sheet NAME' prices it in full."]
    if len(shown.prices) < len(shown.bets):
        notes.append("A bet with no edge shown needs ranks or suits that this shoe does not give.")
    return Report(
        "The catalogue",
        inputs.facts(shown.shoe, shown.tableau),
        [Table("", ["Bet", "Pays", "House edge", "Pay tables"], rows)],
        inputs.data(shown.shoe, shown.tableau) | {"bets": bets},
        notes,
    )
