"""The same deals at other pays: the other pay tables, and the pay that would make a bet fair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exact.bets.bet import Bet
from exact.bets.outcomes import Outcomes
from exact.bets.pays import LOSE
from exact.bets.settling import Hit, Hits, Outcome, net_of_outlay, payout
from exact.distributions import Distribution
from exact.game.shoe import Shoe
from exact.pricing.price import Price, price_of

Held = tuple[Hit, ...]  # the lines that hold in a coup in which the bet is offered
Chances = tuple[tuple[Hits, Fraction], ...]

FAR = Fraction(10**40)  # a pay or a meter past which no other pay can be the higher


@dataclass(frozen=True)
class CountedDeals:
    """Deals by the lines that hold in them, which no fixed pay can change."""

    deals: tuple[tuple[Chances, int], ...]
    times: int  # that each deal is counted, to make an average over cards whole

    @classmethod
    def of(cls, compiled: Outcomes, shoe: Shoe) -> CountedDeals:
        chances = [tuple(each) for (each,) in compiled.tally.keys]
        deals = tuple(zip(chances, compiled.deals(shoe), strict=True))
        return cls(deals, compiled.polynomial.cases(shoe))

    def price(self, bet: Bet) -> Price:
        """For the bet that was counted, at any pays."""
        deals = [(Outcome.of(bet, each), count) for each, count in self.deals]
        return price_of(bet, deals, self.times)

    @cached_property
    def shares(self) -> dict[Held, Fraction]:
        """For each bet made, the chance of each set of lines that can hold together."""
        weights: dict[Held, Fraction] = defaultdict(Fraction)
        for chances, count in self.deals:
            for hits, chance in chances:
                if hits is not None and count:
                    weights[hits] += chance * count
        total = sum(weights.values())
        return {hits: weight / total for hits, weight in weights.items()}

    def chance_of(self, line: int) -> Fraction:
        """That it is paid or, where several lines may be, that it holds."""
        holding = (x for hits, x in self.shares.items() if any(hit.line == line for hit in hits))
        return sum(holding, Fraction(0))

    def nets(self, bet: Bet, pays: Mapping[int, Fraction]) -> Distribution:
        """For each unit laid out, when some lines, by their indices, have other pays."""
        weights: dict[Fraction, Fraction] = defaultdict(Fraction)
        for hits, share in self.shares.items():
            weights[net_of_outlay(payout(bet, _paying(hits, pays)).pays, bet.fee)] += share
        return Distribution.of(weights)

    def break_even_pay(self, priced: Price, line: int) -> Fraction | None:
        """The pay of a line that makes the bet fair, though it may outrank or add to others."""
        holding = [each for each in self.shares.items() if any(hit.line == line for hit in each[0])]
        others = -priced.house_edge - expected_net(priced.bet, holding)

        def mean_at(pay: Fraction) -> Fraction:
            repaid = [(_paying(hits, {line: pay}), share) for hits, share in holding]
            return others + expected_net(priced.bet, repaid)

        return fair_point(mean_at, least=LOSE)


def _paying(hits: Held, pays: Mapping[int, Fraction]) -> Held:
    return tuple(Hit(hit.line, pays.get(hit.line, hit.wins)) for hit in hits)


def expected_net(bet: Bet, shares: list[tuple[Held, Fraction]]) -> Fraction:
    """What some cases add to the mean net for each unit laid out."""
    nets = (net_of_outlay(payout(bet, hits).pays, bet.fee) * share for hits, share in shares)
    return sum(nets, Fraction(0))


def fair_point(mean_at: Callable[[Fraction], Fraction], least: Fraction) -> Fraction | None:
    """Where a mean net reaches zero, or None if it does not from `least` up.

    The mean must be made of straight pieces, each steeper than the last, as sums and maxima of pays
    are. Secants from the right then never overshoot, and end on the answer itself.
    """
    right, left = 2 * FAR, FAR
    at_right, at_left = mean_at(right), mean_at(left)
    while at_left != at_right:
        slope = (at_right - at_left) / (right - left)
        right, at_right = left, at_left
        left -= at_left / slope
        if left < least:
            return None
        at_left = mean_at(left)
        if at_left == 0:
            return left
    return None
