"""What a bet pays, once it is known which of its lines hold."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.holding import Hit, Hits
from exact.bets.line import pays_for_one
from exact.bets.pays import LOSE, ForOne


class Payout(NamedTuple):
    """A row of a return table: the places of the lines paid, and the units won before any fee."""

    lines: tuple[int, ...]
    pays: Fraction


NO_LINE = Payout((), LOSE)


def payout(bet: Bet, hits: tuple[Hit, ...]) -> Payout:
    """The one place that knows what `paid` means."""
    if not hits:
        return NO_LINE
    pays = {hit.line: _pay(bet, hit) for hit in hits}
    if bet.paid != "all" or len(hits) == 1:
        best = max(pays, key=pays.__getitem__)  # the earliest, if several pay the same
        return Payout((best,), pays[best])
    if pays_for_one(bet.lines):
        handed_back = sum(pay + 1 for pay in pays.values())
        return Payout(tuple(pays), ForOne(handed_back - 1))
    return Payout(tuple(pays), max(sum(pays.values(), Fraction(0)), LOSE))


def _pay(bet: Bet, hit: Hit) -> Fraction:
    pay = bet.lines[hit.line].pays if hit.wins is None else hit.wins
    assert pay is not None
    return pay


def net_of_outlay(pays: Fraction, fee: Fraction) -> Fraction:
    """The net result for each unit laid out, stake and fee together."""
    if not fee:
        return Fraction(pays)
    return (pays - fee) / (1 + fee)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Coups that a bet cannot tell apart. Draws and lucky cards then decide the payout.

    Of `cases` equally likely ones, `weights` has the number that give each payout. In the rest,
    the bet is not offered.
    """

    weights: dict[Payout, int]
    cases: int
    fee: Fraction

    @classmethod
    def of(cls, bet: Bet, chances: Iterable[tuple[Hits, Fraction]]) -> Outcome:
        chances = list(chances)
        cases = lcm(*(chance.denominator for _, chance in chances))
        weights: dict[Payout, int] = {}
        for hits, chance in chances:
            if hits is not None:
                paid = payout(bet, hits)
                weights[paid] = weights.get(paid, 0) + int(chance * cases)
        return cls(weights, cases, bet.fee)

    @cached_property
    def offered(self) -> Fraction:
        """The chance that the bet exists."""
        return Fraction(sum(self.weights.values()), self.cases)

    @cached_property
    def mean(self) -> Fraction:
        """The expected net for each unit laid out. A bet that is not offered nets nothing."""
        return self._moment(1)

    @cached_property
    def mean_square(self) -> Fraction:
        return self._moment(2)

    def _moment(self, power: int) -> Fraction:
        terms = (
            net_of_outlay(paid.pays, self.fee) ** power * weight
            for paid, weight in self.weights.items()
        )
        return sum(terms, Fraction(0)) / self.cases


OutcomeDeals = list[tuple[Outcome, int]]  # the number of deals that end in each


def units_won(deals: OutcomeDeals) -> Fraction:
    """The bettor's mean net, summed over these deals."""
    return sum((outcome.mean * count for outcome, count in deals), Fraction(0))


def bets_made(deals: OutcomeDeals) -> Fraction:
    """The chance that the bet is offered, summed over these deals."""
    return sum((outcome.offered * count for outcome, count in deals), Fraction(0))


def whole_scale(outcomes: Iterable[Outcome]) -> int:
    """The least stake on which every outcome's mean net, and its chance of a bet, is whole."""
    return lcm(*(lcm(each.mean.denominator, each.offered.denominator) for each in outcomes))
