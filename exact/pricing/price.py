"""What a bet is worth, from the deals that end in each of its outcomes; and the tables of that."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import lcm
from typing import Any, ClassVar, Protocol, cast

from exact.bets.bet import Bet, bet_facts, names_table, number_text
from exact.bets.outcomes import never_offered, outcomes
from exact.bets.pays import pay_text
from exact.bets.settling import NO_LINE, Outcome, OutcomeDeals, Payout, net_of_outlay
from exact.common.errors import InputError
from exact.common.numbers import Root
from exact.display.cells import (
    Cell,
    Figure,
    Quantity,
    cell_text,
    combinations,
    decimal,
    fraction,
    percent,
)
from exact.display.pictures import Picture, Shares, bar_chart
from exact.display.report import Report, Table, figures_table
from exact.display.shown import Shown
from exact.distributions import Distribution
from exact.engine.arithmetic import deal_length
from exact.game.cards import RANKS, SUITS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.questions import Key

ANYTHING_ELSE = "Anything else"
RETURNS = "Return table"

MOST_CASES_COUNTED = 100_000  # past this, as with lucky cards, nobody could check a count by eye
LONGEST_FRACTION = 45  # a longer one would push every other figure away from its label
RARE = Fraction(1, 1000)

_SUMMED = ["Probability", "Return", "Paid back"]
_AS_A_FRACTION = "House edge as a fraction"
_SUIT_NAMES = ("Spades", "Hearts", "Diamonds", "Clubs")

Effects = Mapping[str, Fraction]  # of removal, by card


@dataclass(frozen=True)
class LineOdds:
    """One row of a return table.

    `pays` is the units won for each unit staked, before any fee. `net` is the result for each unit
    laid out, stake and fee together. `when` is None for the coups in which no line holds.
    """

    name: str
    pays: Fraction
    combinations: int
    probability: Fraction
    net: Fraction
    when: str | None

    _json = (
        *("name", "when", "pays", "net", "combinations=_count", "probability", "true_odds"),
        *("expected_return", "return_to_player"),
    )

    @property
    def _count(self) -> str:
        return str(self.combinations)

    @property
    def return_to_player(self) -> Fraction:
        """This row's share of what comes back, with the stake."""
        return self.probability + self.expected_return

    @property
    def expected_return(self) -> Fraction:
        """This row's share of the bet's expected return."""
        return self.net * self.probability

    @property
    def true_odds(self) -> Fraction | None:
        """The odds against this row, to one. None if it cannot happen."""
        return 1 / self.probability - 1 if self.probability else None


@dataclass(frozen=True)
class Price(Shown):
    """A bet's exact figures, for each bet made and each unit laid out.

    `combinations` go with `lines`. They count each deal once for each of the `cases` of the bet's
    draws and lucky cards, and of cards that have gone but were not noted. `offered` is the chance
    that the bet exists.
    """

    bet: Bet
    combinations: tuple[int, ...]
    offered: Fraction
    cases: int
    payouts: tuple[Payout, ...] = field(repr=False)  # the bet's lines behind each row

    _json: ClassVar[tuple[str, ...]] = (
        *("*_bet_json", "*summary", "return_to_player", "offered", "cases=_cases", "lines"),
        "distribution=distribution.rows",
    )

    @cached_property
    def lines(self) -> tuple[LineOdds, ...]:
        """The return table. It ends with the coups in which no line holds.

        A line with `wins` has a row for each amount, and lines that are paid together share one.
        """
        total = sum(self.combinations)
        return tuple(
            LineOdds(
                name=payout_name(self.bet, payout),
                pays=payout.pays,
                combinations=count,
                probability=Fraction(count, total),
                net=net_of_outlay(payout.pays, self.bet.fee),
                when=_condition(self.bet, payout),
            )
            for payout, count in zip(self.payouts, self.combinations, strict=True)
        )

    @cached_property
    def distribution(self) -> Distribution:
        """The chance of each net result."""
        weights: Counter[Fraction] = Counter()
        for payout, count in zip(self.payouts, self.combinations, strict=True):
            weights[net_of_outlay(payout.pays, self.bet.fee)] += count
        return Distribution.of(weights)

    @property
    def house_edge(self) -> Fraction:
        """The expected loss for each unit bet, pushes included. Negative favours the bettor."""
        return -self.distribution.mean

    @property
    def house_edge_resolved(self) -> Fraction | None:
        """The edge with pushes left out. None if the bet always pushes."""
        resolved = sum(line.probability for line in self.lines if line.pays)
        return self.house_edge / resolved if resolved else None

    @property
    def return_to_player(self) -> Fraction:
        return 1 - self.house_edge

    @property
    def hit_frequency(self) -> Fraction:
        """The chance of winning something. A push is no hit."""
        return sum((line.probability for line in self.lines if line.pays > 0), Fraction(0))

    @property
    def variance(self) -> Fraction:
        return self.distribution.variance

    @property
    def standard_deviation(self) -> float:
        return self.distribution.standard_deviation

    @property
    def favours_bettor(self) -> bool:
        return self.house_edge < 0

    @property
    def summary(self) -> dict[str, Any]:
        """The name and the main figures, as JSON gives them where there are several bets."""
        return {
            "name": self.bet.name,
            "house_edge": self.house_edge,
            "house_edge_resolved": self.house_edge_resolved,
            "hit_frequency": self.hit_frequency,
            "variance": self.variance,
            "standard_deviation": Root(self.variance),
            "favours_bettor": self.favours_bettor,
        }

    @property
    def _bet_json(self) -> dict[str, Any]:
        """`lines` are the rows of the return table here, so the bet's own become `bet_lines`."""
        from exact.display.json_format import members

        keys = dict(members(self.bet))
        keys["bet_lines"] = keys.pop("lines")
        del keys["name"]
        return keys

    @property
    def _cases(self) -> str:
        return str(self.cases)

    def _report(self) -> Report:
        tables = [*summary_tables(self, {}), *names_table(self.bet), *returns_tables(self)]
        return Report(
            self.bet.name, bet_facts(self.bet), tables, conventions(self), self.bet.warnings
        )


def lines_paid(price: Price) -> set[int]:
    """The indices of the bet's lines that can be paid, alone or with others."""
    rows = zip(price.payouts, price.combinations, strict=True)
    return {index for payout, count in rows if count for index in payout.lines}


def payout_name(bet: Bet, payout: Payout) -> str:
    return " + ".join(bet.lines[index].name for index in payout.lines) or ANYTHING_ELSE


def _condition(bet: Bet, payout: Payout) -> str | None:
    conditions = [bet.lines[index].when for index in payout.lines]
    if len(conditions) > 1:
        return " and ".join(f"({condition})" for condition in conditions)
    return conditions[0] if conditions else None


def line_names(bet: Bet) -> list[str]:
    """The names of the bet's lines, then that of the coups in which none holds."""
    return [*(line.name for line in bet.lines), ANYTHING_ELSE]


def price_of(bet: Bet, deals: Iterable[tuple[Outcome, int]], times: int = 1) -> Price:
    """From the deals that end in each outcome, each counted so many times.

    Refused if the bet is offered in none of them.
    """
    found = price_if_offered(bet, deals, times)
    if found is None:
        raise never_offered(bet)
    return found


def price_if_offered(
    bet: Bet, deals: Iterable[tuple[Outcome, int]], times: int = 1
) -> Price | None:
    deals = list(deals)
    cases = lcm(*(outcome.cases for outcome, _ in deals))
    counts = payout_counts(deals, cases)
    if not counts.total():
        return None
    offered = Fraction(counts.total(), cases * sum(count for _, count in deals))
    payouts = table_rows(bet, +counts)
    return Price(bet, tuple(counts[payout] for payout in payouts), offered, cases * times, payouts)


def payout_counts(deals: Iterable[tuple[Outcome, int]], cases: int) -> Counter[Payout]:
    """Each deal counts once for each of so many cases, a multiple of every outcome's own."""
    counts: Counter[Payout] = Counter()
    for outcome, count in deals:
        for payout, weight in outcome.weights.items():
            counts[payout] += count * weight * (cases // outcome.cases)
    return counts


def table_rows(bet: Bet, occurring: Iterable[Payout]) -> tuple[Payout, ...]:
    """In the order of the lines. A line with a fixed pay has its row even if it cannot be paid."""
    fixed = [Payout((index,), pay) for index, pay in bet.fixed_pays.items()]
    rows = {*fixed, *occurring} - {NO_LINE}
    return (*sorted(rows, key=lambda row: (len(row.lines), row.lines, -row.pays)), NO_LINE)


def price(bet: Bet, shoe: Shoe, tableau: Tableau) -> Price:
    """A bet's figures off the top. `Known.price` gives them when more is known."""
    compiled = outcomes(bet, tableau)
    deals = zip(compiled.each, compiled.deals(shoe), strict=True)
    return price_of(bet, deals, compiled.polynomial.cases(shoe))


def by_outcome(bet: Bet, counts: Counter[Key]) -> dict[Key, OutcomeDeals]:
    """The deals that end in each outcome, from counts whose last term is `LinesThatHold`."""
    outcome_of = {chances: Outcome.of(bet, chances) for chances in {key[-1] for key in counts}}
    found = defaultdict(list)
    for key, deals in counts.items():
        found[key[:-1]].append((outcome_of[key[-1]], deals))
    return dict(found)


def shows_combinations(price: Price) -> bool:
    return price.cases <= MOST_CASES_COUNTED


def large(value: Quantity | None, places: int = 2) -> Cell:
    """A decimal that may run to thousands."""
    return None if value is None else Figure(value, "decimal", places, grouped=True)


def one_in(chance: Fraction) -> Cell:
    return large(1 / chance) if chance else None


def returns_note(price: Price) -> str:
    parts = [
        "Return is a row's share of the expected net result. Paid back is its share of the return "
        "to player, which counts the stake in."
    ]
    if price.bet.paid == "all":
        parts.append("Lines that are paid together share a row.")
    if any(line.wins for line in price.bet.lines):
        parts.append("A line whose win varies has a row for each amount.")
    scope = price.bet.scope
    luck = "the draws" if scope.draws or scope.lucky_cards else "the cards that were not noted"
    if not shows_combinations(price):
        parts.append(f"JSON counts combinations of deals with {price.cases:,} cases of {luck}.")
    elif price.cases > 1:
        parts.append(
            f"Each deal counts {price.cases:,} times: once for each equally likely case of {luck}."
        )
    if price.offered < 1:
        parts.append("Only deals in which the bet is offered are counted.")
    return " ".join(parts)


def _rows_worth_showing(price: Price) -> list[LineOdds]:
    """A line that is only ever paid with others needs no empty row of its own."""
    rows = zip(price.payouts, price.lines, strict=True)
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
            percent(line.return_to_player),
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


def _subtotal(returns: Table, column: str, indices: list[int]) -> Cell:
    figures = [
        cast(Figure, returns.rows[index][returns.columns.index(column)]) for index in indices
    ]
    total = sum((cast(Fraction, figure.value) for figure in figures), Fraction(0))
    return Figure(total, figures[0].style, figures[0].places)


def rows_by_line(returns: Table) -> list[list[int]]:
    """The indices of each line's rows in a return table, and last that of its total."""
    *indices, total = range(len(returns.rows))
    lines = groupby(indices, lambda index: returns.rows[index][0])
    return [*(list(rows) for _, rows in lines), [total]]


def subtotals_table(returns: Table) -> list[Table]:
    """A return table with one row for each line, if any line has several."""
    lines = rows_by_line(returns)
    if len(lines) == len(returns.rows):
        return []
    rows = [
        [returns.rows[indices[0]][0], *(_subtotal(returns, column, indices) for column in _SUMMED)]
        for indices in lines
    ]
    return [Table("Return by line", ["Line", *_SUMMED], rows)]


def returns_tables(price: Price) -> list[Table]:
    returns = returns_table(price)
    return [*subtotals_table(returns), returns]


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
    if bet.pays_for_one:
        return "Every line that holds is paid, for one: the pays add up, and the stake is kept."
    most = "the stake" if bet.stakes_at_risk == 1 else f"{number_text(bet.stakes_at_risk)} stakes"
    return (
        "Every line that holds is paid: the pays add up, the stake comes back once, and no more "
        f"than {most} is lost. If none holds, the stake is lost."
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


class HasEffects(Protocol):
    @property
    def bet(self) -> Bet: ...

    @property
    def effects_of_removal(self) -> Effects: ...


def _by_suit(effects: Effects) -> bool:
    return any(len(card) > 1 for card in effects)


def removal_table(effects: Effects) -> Table:
    title = "Effects of removal"
    note = "The change in the bettor's expected return when one such card leaves the shoe."
    if _by_suit(effects):
        rows: list[list[Cell]] = [
            [rank, *(percent(effects.get(rank + suit)) for suit in SUITS)] for rank in RANKS
        ]
        by_suit = Table(title, ["Card", *_SUIT_NAMES], rows, note)
        if any(len(set(row[1:])) > 1 for row in rows):
            return by_suit
        return Table(title, ["Card", "Any suit"], [row[:2] for row in rows], note, in_full=by_suit)
    if "0" in effects:
        note += " 0 is any ten."
    rows = [[card, percent(effect)] for card, effect in effects.items()]
    return Table(title, ["Card", "Effect"], rows, note)


def draw_removal(result: HasEffects) -> Picture:
    """A bar for each kind of card; one for each suit of a rank, if the bet reads suits."""
    effects = result.effects_of_removal
    if not effects:
        raise InputError("This shoe has no effects of removal to draw. Use a larger, finite shoe.")
    series: dict[str, Shares] = {}
    if _by_suit(effects):
        cards = list(RANKS)
        for suit, name in zip(SUITS, _SUIT_NAMES, strict=True):
            series[name] = [effects.get(rank + suit) for rank in RANKS]
    else:
        cards = list(effects)
        series["Effect"] = list(effects.values())
    return bar_chart(
        f"Effects of removal: {result.bet.name}",
        across="Card removed",
        labels=cards,
        measure="Change in the bettor's return",
        series=series,
    )
