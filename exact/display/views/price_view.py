"""A bet's return table."""

from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import Any, cast

from exact.analyses.price import LineOdds, Price, lines_paid, payouts_of
from exact.bets.bet import Bet
from exact.bets.line import pays_for_one
from exact.bets.pays import pay_text
from exact.common.numbers import Root
from exact.display.registry import view
from exact.display.report import (
    Cell,
    Figure,
    Report,
    Table,
    cell_text,
    combinations,
    decimal,
    fraction,
    percent,
)
from exact.display.views.bet_view import bet_data, bet_facts, names_table
from exact.display.views.distribution_view import distribution_data
from exact.engine.arithmetic import deal_length
from exact.game.shoe import Shoe

MOST_CASES_COUNTED = 100_000  # past this, as with lucky cards, nobody could check a count by eye

LONGEST_FRACTION = 45  # a longer one would push every other figure away from its label
RARE = Fraction(1, 1000)

RETURNS = "Return table"
_SUMMED = ["Probability", "Return", "Paid back"]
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


def shows_combinations(price: Price) -> bool:
    return price.cases <= MOST_CASES_COUNTED


def large(value: Fraction | None, places: int = 2) -> Cell:
    """A decimal that may run to thousands."""
    return None if value is None else Figure(value, "decimal", places, grouped=True)


def one_in(chance: Fraction) -> Cell:
    return large(1 / chance) if chance else None


def return_to_player(line: LineOdds) -> Fraction:
    """A row's share of what comes back, with the stake."""
    return line.probability + line.expected_return


def returns_note(price: Price) -> str:
    parts = [
        "Return is a row's share of the expected net result. Paid back is its share of the return "
        "to player, which counts the stake in."
    ]
    if price.bet.paid == "all":
        parts.append("Lines that are paid together share a row.")
    if any(line.wins for line in price.bet.lines):
        parts.append("A line whose win varies has a row for each amount.")
    if not shows_combinations(price):
        parts.append(f"JSON counts combinations of deals with {price.cases:,} cases of the draws.")
    elif price.cases > 1:
        parts.append(
            f"Each deal counts {price.cases:,} times: once for each equally likely case of the "
            "draws."
        )
    if price.offered < 1:
        parts.append("Only deals in which the bet is offered are counted.")
    return " ".join(parts)


def without_column(table: Table, heading: str) -> Table:
    place = table.columns.index(heading)
    columns = [*table.columns[:place], *table.columns[place + 1 :]]
    rows = [[*row[:place], *row[place + 1 :]] for row in table.rows]
    return replace(table, columns=columns, rows=rows)


def _rows_worth_showing(price: Price) -> list[LineOdds]:
    """A line that is only ever paid with others needs no empty row of its own."""
    rows = zip(payouts_of(price), price.lines, strict=True)
    paid = lines_paid(price)
    return [line for payout, line in rows if line.probability or paid.isdisjoint(payout.lines)]


def chance_places(price: Price) -> int:
    """The places of a percentage that leave every row a few digits."""
    rarest = Fraction(min(filter(None, price.combinations)), sum(price.combinations))
    return 8 if rarest < RARE else 4


def returns_table(price: Price) -> Table:
    places = chance_places(price)
    lines = _rows_worth_showing(price)
    rows: list[list[Cell]] = [
        [
            line.name,
            pay_text(line.pays),
            combinations(line.combinations),
            percent(line.probability, places),
            one_in(line.probability),
            decimal(line.expected_return),
            percent(return_to_player(line)),
        ]
        for line in lines
    ]
    counted = [combinations(sum(price.combinations)), percent(Fraction(1), places)]
    returned = [decimal(-price.house_edge), percent(price.return_to_player)]
    rows.append(["Total", "", *counted, "", *returned])
    columns = ["Line", "Pays", "Combinations", "Probability", "1 in", "Return", "Paid back"]
    naming = 2 if len({line.name for line in lines}) < len(lines) else 1
    table = Table(RETURNS, columns, rows, returns_note(price), naming_columns=naming)
    return table if shows_combinations(price) else without_column(table, "Combinations")


def _subtotal(returns: Table, column: str, places: list[int]) -> Cell:
    figures = [cast(Figure, returns.rows[place][returns.columns.index(column)]) for place in places]
    total = sum((cast(Fraction, figure.value) for figure in figures), Fraction(0))
    return Figure(total, figures[0].style, figures[0].places)


def rows_by_line(returns: Table) -> list[list[int]]:
    """The places of each line's rows in a return table, and last that of its total."""
    *places, total = range(len(returns.rows))
    lines = groupby(places, lambda place: returns.rows[place][0])
    return [*(list(rows) for _, rows in lines), [total]]


def subtotals_table(returns: Table) -> list[Table]:
    """A return table with one row for each line, if any line has several."""
    lines = rows_by_line(returns)
    if len(lines) == len(returns.rows):
        return []
    rows = [
        [returns.rows[places[0]][0], *(_subtotal(returns, column, places) for column in _SUMMED)]
        for places in lines
    ]
    return [Table("Return by line", ["Line", *_SUMMED], rows)]


def returns_tables(price: Price) -> list[Table]:
    returns = returns_table(price)
    return [*subtotals_table(returns), returns]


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


def figures_table(title: str, figures: dict[str, Cell], note: str = "") -> Table:
    return Table(title, ["Figure", "Value"], list(figures.items()), note)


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


@view(Price)
def price_report(shown: Price) -> Report:
    bet = shown.bet
    tables = [*summary_tables(shown, {}), *names_table(bet), *returns_tables(shown)]
    return Report(bet.name, bet_facts(bet), tables, full_price_data(shown), conventions(shown))
