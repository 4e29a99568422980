"""A bet's price: its summary, what its figures mean, and its JSON."""

from typing import Any

from exact.bets.bet import Bet
from exact.bets.bet_view import bet_data, bet_facts, names_table
from exact.bets.line import pays_for_one
from exact.common.numbers import Root
from exact.display.cells import Cell, cell_text, decimal, fraction, percent
from exact.display.report import Report, Table, figures_table
from exact.distribution_view import distribution_data
from exact.engine.arithmetic import deal_length
from exact.game.shoe import Shoe
from exact.pricing.price import LineOdds, Price
from exact.pricing.returns import return_to_player, returns_tables

LONGEST_FRACTION = 45  # a longer one would push every other figure away from its label
_AS_A_FRACTION = "House edge as a fraction"


def deals_note(shoe: Shoe) -> str:
    length = ("three", "four", "five", "six")[deal_length(shoe.size, shoe.replacement) - 3]
    source = f" from {shoe.size:,} cards with replacement" if shoe.replacement else ""
    return f"Combinations are ordered {length}-card deals{source}, unused cards included."


def offered_note(price: Price) -> str:
    """Empty for a bet that exists in every coup."""
    if price.offered == 1:
        return ""
    share = cell_text(percent(price.offered), None)
    return f"{price.bet.name} is offered in {share} of coups. Its figures are for each bet made."


def paid_note(bet: Bet) -> str:
    """Which lines are paid, in words."""
    if bet.paid == "first":
        return "The first line whose condition holds is paid; otherwise the stake is lost."
    if bet.paid == "highest":
        return "Of the lines that hold, the one that pays most is paid; if none, the stake is lost."
    if pays_for_one(bet.lines):
        return "Every line that holds is paid, for one: the pays add up, and the stake is kept."
    return (
        "Every line that holds is paid: the pays add up, the stake comes back once, and no more "
        "than the stake is lost. If none holds, the stake is lost."
    )


def conventions(price: Price) -> list[str]:
    """What the figures of this bet mean."""
    unit = "unit laid out, stake and fee together" if price.bet.fee else "unit bet"
    figures = (
        f"The house edge is the expected loss for each {unit}, pushes included, and the variance "
        "is in such units, squared. A resolved bet is one that does not push, and a hit is one "
        "that wins."
    )
    if price.bet.fee:
        figures += " Pays are on the stake alone, and a push still loses the fee."
    return [f"{paid_note(price.bet)} {figures}", *filter(None, [offered_note(price)])]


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


def summary_figures(price: Price) -> dict[str, Cell]:
    figures = {
        "House edge": percent(price.house_edge),
        "House edge per resolved bet": percent(price.house_edge_resolved),
        "Return to player": percent(price.return_to_player),
        "Hit frequency": percent(price.hit_frequency),
        "Variance": decimal(price.variance),
        "Standard deviation": decimal(Root(price.variance)),
    }
    if price.bet.fee:
        figures["House edge on the stake alone"] = percent(price.house_edge * (1 + price.bet.fee))
    if price.bet.offered_when:
        figures["Coups in which it is offered"] = percent(price.offered)
    return figures


def summary_tables(price: Price, more: dict[str, Cell]) -> list[Table]:
    """The summary, with the edge as a fraction in a table of its own if that is long."""
    figures = summary_figures(price) | more
    edge = fraction(price.house_edge)
    if len(edge.text(None)) > LONGEST_FRACTION:
        return [figures_table("Summary", figures), figures_table(_AS_A_FRACTION, {"Edge": edge})]
    return [figures_table("Summary", figures | {_AS_A_FRACTION: edge})]


def _line_data(line: LineOdds) -> dict[str, Any]:
    return {
        "name": line.name,
        "when": line.when,
        "pays": line.pays,
        "net": line.net,
        "combinations": str(line.combinations),
        "probability": line.probability,
        "true_odds": line.true_odds,
        "expected_return": line.expected_return,
        "return_to_player": return_to_player(line),
    }


def full_price_data(price: Price) -> dict[str, Any]:
    """`lines` are the rows of the return table here, so the bet's own become `bet_lines`."""
    bet = bet_data(price.bet)
    more = {
        "return_to_player": price.return_to_player,
        "offered": price.offered,
        "cases": str(price.cases),
        "bet_lines": bet["lines"],
        "lines": [_line_data(line) for line in price.lines],
        "distribution": distribution_data(price.distribution),
    }
    return bet | price_data(price) | more


def price_report(shown: Price) -> Report:
    bet = shown.bet
    tables = [*summary_tables(shown, {}), *names_table(bet), *returns_tables(shown)]
    return Report(bet.name, bet_facts(bet), tables, conventions(shown), data=full_price_data(shown))
