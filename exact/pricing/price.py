"""What a bet is worth, from the deals in which each set of its lines holds; and its tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import lcm
from typing import Any, ClassVar

from exact.bets.bet import Bet, bet_facts, names_table, number_text
from exact.bets.outcomes import never_offered, outcomes
from exact.bets.pays import pay_text
from exact.bets.settling import NO_LINE, Hit, Payout, net_of_outlay, payout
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

_AS_A_FRACTION = "House edge as a fraction"
_SUIT_NAMES = ("Spades", "Hearts", "Diamonds", "Clubs")

Held = tuple[Hit, ...]  # the lines that hold in a coup in which the bet is offered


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

    `offered` is the chance that the bet exists. Combinations count each deal once for each of the
    `cases` of the bet's draws and lucky cards, and of cards that have gone but were not noted.
    """

    bet: Bet
    offered: Fraction
    cases: int
    # No fixed pay can change which lines hold, so these combinations serve for any other pays.
    _held: dict[Held, int] = field(repr=False, hash=False)

    _json: ClassVar[tuple[str, ...]] = (
        *("*_bet_json", "*summary", "return_to_player", "offered", "cases=_cases", "lines"),
        "distribution=distribution.rows",
    )

    @cached_property
    def _paid(self) -> dict[Payout, int]:
        """The combinations of each row of the return table."""
        counts: Counter[Payout] = Counter()
        for hits, count in self._held.items():
            counts[payout(self.bet, hits)] += count
        return {row: counts[row] for row in table_rows(self.bet, counts)}

    def _paying(self, pays: Mapping[int, Fraction]) -> Price:
        """The same deals, when some lines, by their indices, have other fixed pays."""
        held = {
            tuple(Hit(line, pays.get(line, wins)) for line, wins in hits): count
            for hits, count in self._held.items()
        }
        return Price(self.bet, self.offered, self.cases, held)

    def _where_holds(self, line: int) -> tuple[Price, Fraction]:
        """The deals in which a line holds (or is paid, if only the first is), and their share."""
        held = {hits: n for hits, n in self._held.items() if any(x.line == line for x in hits)}
        share = Fraction(sum(held.values()), sum(self._held.values()))
        return Price(self.bet, self.offered * share, self.cases, held), share

    @property
    def combinations(self) -> tuple[int, ...]:
        """Those of each of the `lines`."""
        return tuple(self._paid.values())

    @cached_property
    def lines(self) -> tuple[LineOdds, ...]:
        """The return table. It ends with the coups in which no line holds.

        A line with `wins` has a row for each amount, and lines that are paid together share one.
        """
        total = sum(self.combinations)
        rows = self._paid.items()
        return tuple(line_odds(self.bet, row, Fraction(n, total), total) for row, n in rows)

    @cached_property
    def distribution(self) -> Distribution:
        """The chance of each net result."""
        weights: Counter[Fraction] = Counter()
        for row, count in self._paid.items():
            weights[net_of_outlay(row.pays, self.bet.fee)] += count
        return Distribution.of(weights)

    @cached_property
    def house_edge(self) -> Fraction:
        """The expected loss for each unit bet, pushes included. Negative favours the bettor."""
        return -mean_net(self.bet, self._held.items())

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
    return {index for row, count in price._paid.items() if count for index in row.lines}


def payout_name(bet: Bet, row: Payout) -> str:
    return " + ".join(bet.lines[index].name for index in row.lines) or ANYTHING_ELSE


def line_odds(bet: Bet, row: Payout, chance: Fraction, deals: int) -> LineOdds:
    conditions = [bet.lines[index].when for index in row.lines]
    if len(conditions) > 1:
        conditions = [f"({condition})" for condition in conditions]
    net, when = net_of_outlay(row.pays, bet.fee), " and ".join(conditions) or None
    return LineOdds(payout_name(bet, row), row.pays, int(chance * deals), chance, net, when)


def line_names(bet: Bet) -> list[str]:
    """The names of the bet's lines, then that of the coups in which none holds."""
    return [*(line.name for line in bet.lines), ANYTHING_ELSE]


def table_rows(bet: Bet, occurring: Iterable[Payout]) -> tuple[Payout, ...]:
    """In the order of the lines. A line with a fixed pay has its row even if it cannot be paid."""
    fixed = [Payout((index,), pay) for index, pay in bet.fixed_pays.items()]
    rows = {*fixed, *occurring} - {NO_LINE}
    return (*sorted(rows, key=lambda row: (len(row.lines), row.lines, -row.pays)), NO_LINE)


def mean_net(bet: Bet, held: Iterable[tuple[Held, int]]) -> Fraction:
    """For each unit laid out, from the combinations in which each set of lines holds."""
    won, total = Fraction(0), 0
    for hits, count in held:
        won, total = won + payout(bet, hits).pays * count, total + count
    return net_of_outlay(won / total, bet.fee)


def by_hits(deals: Iterable[tuple[Key, int]]) -> tuple[Counter[Any], int]:
    """The combinations in which each set of lines holds, and the cases that each deal counts for.

    The deals go by keys that end with the chance of each set, over the draws and lucky cards.
    """
    deals = list(deals)
    cases = lcm(*{chance.denominator for key, _ in deals for _, chance in key[-1]})
    counts: Counter[Any] = Counter()
    for key, count in deals:
        for hits, chance in key[-1] if count else ():
            counts[hits] += count * chance.numerator * (cases // chance.denominator)
    return counts, cases


def price_if_offered(bet: Bet, deals: Iterable[tuple[Key, int]], times: int = 1) -> Price | None:
    """From deals by keys that end with `LinesThatHold`, each counted so many times."""
    held, cases = by_hits(deals)
    withheld = held.pop(None, 0)
    if not held:
        return None
    return Price(bet, Fraction(held.total(), held.total() + withheld), cases * times, dict(held))


def price_of(bet: Bet, deals: Iterable[tuple[Key, int]], times: int = 1) -> Price:
    found = price_if_offered(bet, deals, times)
    if found is None:
        raise never_offered(bet)
    return found


def price(bet: Bet, shoe: Shoe, tableau: Tableau) -> Price:
    """A bet's figures off the top. `Known.price` gives them when more is known."""
    compiled = outcomes(bet, tableau)
    deals = zip(compiled.keys, compiled.deals(shoe), strict=True)
    return price_of(bet, deals, compiled.polynomial.cases(shoe))


def shows_combinations(price: Price) -> bool:
    return price.cases <= MOST_CASES_COUNTED


def large(value: Quantity | None, places: int = 2) -> Cell:
    """A decimal that may run to thousands."""
    return None if value is None else Figure(value, "decimal", places, grouped=True)


def one_in(chance: Fraction) -> Cell:
    return large(1 / chance) if chance else None


def _returns_note(price: Price) -> str:
    parts = [
        "Return is a row's share of the expected net result. Paid back is its share of the return "
        "to player, which counts the stake in."
    ]
    if price.bet.paid == "all":
        parts.append("Lines that are paid together share a row.")
    if any(line.wins for line in price.bet.lines):
        parts.append("A line whose win varies has a row for each amount.")
    if price.cases > 1:
        scope = price.bet.scope
        luck = "the draws" if scope.draws or scope.lucky_cards else "the cards that were not noted"
        where = "Each" if shows_combinations(price) else "JSON has the combinations, in which each"
        parts.append(f"{where} deal counts {price.cases:,} times, for the cases of {luck}.")
    if price.offered < 1:
        parts.append("Only deals in which the bet is offered are counted.")
    return " ".join(parts)


def returns_tables(price: Price, lines: Sequence[LineOdds] = ()) -> list[Table]:
    """The return table; and before it one with a row for each line, if any line has several."""
    if not lines:  # a line that is only ever paid with others needs no empty row of its own
        paid, rows = lines_paid(price), zip(price._paid, price.lines, strict=True)
        lines = [line for row, line in rows if line.probability or paid.isdisjoint(row.lines)]
    # The places of a percentage that leave every row a few digits.
    places = 8 if any(0 < line.probability < RARE for line in lines) else 4

    def summed(name: str, some: Sequence[LineOdds], pays: str = "") -> list[Cell]:
        chance = sum((line.probability for line in some), Fraction(0))
        net = sum((line.expected_return for line in some), Fraction(0))
        counted = [combinations(sum(line.combinations for line in some)), percent(chance, places)]
        odds = one_in(chance) if pays else ""
        return [name, pays, *counted, decimal(net), odds, percent(chance + net)]

    columns = ["Line", "Pays", "Combinations", "Probability", "Return", "1 in", "Paid back"]
    total = summed("Total", lines)
    each = [summed(line.name, [line], pay_text(line.pays)) for line in lines]
    returns = Table(RETURNS, columns, [*each, total], _returns_note(price))
    if not shows_combinations(price):
        returns = returns.without("Combinations")
    by_line = [summed(name, list(some)) for name, some in groupby(lines, lambda line: line.name)]
    if len(by_line) == len(lines):
        return [returns]
    subtotals = Table("Return by line", columns, [*by_line, total])
    subtotals = subtotals.without("Pays").without("Combinations").without("1 in")
    return [subtotals, replace(returns, naming_columns=2)]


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


def _by_suit(effects: Mapping[str, Fraction]) -> dict[str, Shares]:
    """Each suit's effects of removal, by rank. Empty for a bet that reads no suits."""
    if all(len(card) == 1 for card in effects):
        return {}
    named = zip(SUITS, _SUIT_NAMES, strict=True)
    return {name: [effects.get(rank + suit) for rank in RANKS] for suit, name in named}


def removal_table(effects: Mapping[str, Fraction]) -> Table:
    title = "Effects of removal"
    note = "The change in the bettor's expected return when one such card leaves the shoe."
    if suits := _by_suit(effects):
        by_rank = zip(RANKS, *suits.values(), strict=True)
        rows: list[list[Cell]] = [[rank, *map(percent, shares)] for rank, *shares in by_rank]
        by_suit = Table(title, ["Card", *suits], rows, note)
        if any(len(set(row[1:])) > 1 for row in rows):
            return by_suit
        return Table(title, ["Card", "Any suit"], [row[:2] for row in rows], note, in_full=by_suit)
    if "0" in effects:
        note += " 0 is any ten."
    rows = [[card, percent(effect)] for card, effect in effects.items()]
    return Table(title, ["Card", "Effect"], rows, note)


def draw_removal(bet: Bet, effects: Mapping[str, Fraction]) -> Picture:
    """A bar for each kind of card; one for each suit of a rank, if their effects differ."""
    if not effects:
        raise InputError("This shoe has no effects of removal to draw. Use a larger, finite shoe.")
    suits = _by_suit(effects)
    if len({*map(tuple, suits.values())}) == 1:
        suits = {"Any suit": suits[_SUIT_NAMES[0]]}
    return bar_chart(
        f"Effects of removal: {bet.name}",
        across="Card removed",
        labels=list(RANKS if suits else effects),
        measure="Change in the bettor's return",
        series=suits or {"Effect": list(effects.values())},
    )
