"""What a bet is worth, from the number of deals that end in each of its outcomes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import lcm

from exact.bets.bet import Bet
from exact.bets.holding import LinesThatHold
from exact.bets.line import pays_by_place
from exact.bets.outcomes import never_offered, outcomes
from exact.bets.own_game import rules_under_way
from exact.bets.payouts import NO_LINE, Outcome, OutcomeDeals, Payout, net_of_outlay
from exact.common.errors import located
from exact.display.report import Report
from exact.display.shown import Shown
from exact.distributions import Distribution
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.questions import Key, Term
from exact.language.situation import BEFORE_THE_DEAL, Situation

ANYTHING_ELSE = "Anything else"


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
    draws and lucky cards. `offered` is the chance that the bet exists.
    """

    bet: Bet
    combinations: tuple[int, ...]
    offered: Fraction
    cases: int
    _payouts: tuple[Payout, ...] = field(repr=False)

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
            for payout, count in zip(self._payouts, self.combinations, strict=True)
        )

    @cached_property
    def distribution(self) -> Distribution:
        """The chance of each net result."""
        weights: Counter[Fraction] = Counter()
        for payout, count in zip(self._payouts, self.combinations, strict=True):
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

    def _report(self) -> Report:
        from exact.pricing.price_view import price_report

        return price_report(self)


def payouts_of(price: Price) -> tuple[Payout, ...]:
    """Which of the bet's lines stand behind each row of the return table."""
    return price._payouts


def lines_paid(price: Price) -> set[int]:
    """The places of the bet's lines that can be paid, alone or with others."""
    rows = zip(price._payouts, price.combinations, strict=True)
    return {place for payout, count in rows if count for place in payout.lines}


def payout_name(bet: Bet, payout: Payout) -> str:
    return " + ".join(bet.lines[place].name for place in payout.lines) or ANYTHING_ELSE


def _condition(bet: Bet, payout: Payout) -> str | None:
    conditions = [bet.lines[place].when for place in payout.lines]
    if len(conditions) > 1:
        return " and ".join(f"({condition})" for condition in conditions)
    return conditions[0] if conditions else None


def line_names(bet: Bet) -> list[str]:
    """The names of the bet's lines, then that of the coups in which none holds."""
    return [*(line.name for line in bet.lines), ANYTHING_ELSE]


def price_of(bet: Bet, deals: Iterable[tuple[Outcome, int]]) -> Price:
    """From the deals that end in each outcome. Refused if the bet is offered in none of them."""
    found = price_if_offered(bet, deals)
    if found is None:
        raise never_offered(bet)
    return found


def price_if_offered(bet: Bet, deals: Iterable[tuple[Outcome, int]]) -> Price | None:
    deals = list(deals)
    cases = lcm(*(outcome.cases for outcome, _ in deals))
    counts = payout_counts(deals, cases)
    if not counts.total():
        return None
    offered = Fraction(counts.total(), cases * sum(count for _, count in deals))
    payouts = table_rows(bet, +counts)
    return Price(bet, tuple(counts[payout] for payout in payouts), offered, cases, payouts)


def payout_counts(deals: Iterable[tuple[Outcome, int]], cases: int) -> Counter[Payout]:
    """Each deal counts once for each of so many cases, a multiple of every outcome's own."""
    counts: Counter[Payout] = Counter()
    for outcome, count in deals:
        for payout, weight in outcome.weights.items():
            counts[payout] += count * weight * (cases // outcome.cases)
    return counts


def table_rows(bet: Bet, occurring: Iterable[Payout]) -> tuple[Payout, ...]:
    """In the order of the lines. A line with a fixed pay has its row even if it cannot be paid."""
    fixed = [Payout((place,), pay) for place, pay in pays_by_place(bet.lines).items()]
    rows = {*fixed, *occurring} - {NO_LINE}
    return (*sorted(rows, key=lambda row: (len(row.lines), row.lines, -row.pays)), NO_LINE)


def price(bet: Bet, shoe: Shoe, tableau: Tableau, situation: Situation = BEFORE_THE_DEAL) -> Price:
    """A bet's figures in the coups that fit what is known."""
    if situation == BEFORE_THE_DEAL:
        compiled = outcomes(bet, tableau)
        return price_of(bet, zip(compiled.each, compiled.deals(shoe), strict=True))
    return price_of(bet, outcomes_by((), bet, shoe, tableau, situation)[()])


def outcomes_by(
    terms: tuple[Term, ...], bet: Bet, shoe: Shoe, tableau: Tableau, situation: Situation
) -> dict[Key, OutcomeDeals]:
    """For each set of values of the terms, the deals that end in each of the bet's outcomes."""
    rules = rules_under_way(bet, tableau, shoe, situation)
    with located(bet.name):
        counts = situation.count((*terms, LinesThatHold.of(bet)), shoe, rules)
    return by_outcome(bet, counts)


def by_outcome(bet: Bet, counts: Counter[Key]) -> dict[Key, OutcomeDeals]:
    """The same, from counts whose last term is the bet's `LinesThatHold`."""
    outcome_of = {chances: Outcome.of(bet, chances) for chances in {key[-1] for key in counts}}
    found = defaultdict(list)
    for key, deals in counts.items():
        found[key[:-1]].append((outcome_of[key[-1]], deals))
    return dict(found)


def prices_by(
    terms: tuple[Term, ...], bet: Bet, shoe: Shoe, tableau: Tableau, situation: Situation
) -> dict[Key, Price]:
    """The bet's price, given each set of values of the terms with which it is offered."""
    by_values = outcomes_by(terms, bet, shoe, tableau, situation)
    prices = {values: price_if_offered(bet, deals) for values, deals in by_values.items()}
    return {values: found for values, found in prices.items() if found}
