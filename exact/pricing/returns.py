"""A bet's return table, and its subtotals by line."""

from fractions import Fraction
from itertools import groupby
from typing import cast

from exact.bets.pays import pay_text
from exact.display.cells import Cell, Figure, Quantity, combinations, decimal, percent
from exact.display.report import Table
from exact.pricing.price import LineOdds, Price, lines_paid, payouts_of

MOST_CASES_COUNTED = 100_000  # past this, as with lucky cards, nobody could check a count by eye
RARE = Fraction(1, 1000)

RETURNS = "Return table"
_SUMMED = ["Probability", "Return", "Paid back"]


def shows_combinations(price: Price) -> bool:
    return price.cases <= MOST_CASES_COUNTED


def large(value: Quantity | None, places: int = 2) -> Cell:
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
    return table if shows_combinations(price) else table.without("Combinations")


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
