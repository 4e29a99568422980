"""All that `odds` gives, for many shoes at once."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.edges import Edges, edges_from
from exact.bets.outcomes import Outcomes, outcomes, shared_rules
from exact.bets.settling import Outcome
from exact.common.cache import cached
from exact.common.errors import located
from exact.engine.arithmetic import Array, all_deals, weighted_sum
from exact.engine.polynomial import Counted, Polynomial, stacked
from exact.engine.winners import winners
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.known import Known
from exact.pricing.odds import Combinations, Odds
from exact.pricing.price import price_if_offered


class Quotients(NamedTuple):
    """A fraction for each shoe, not in lowest terms. It is 0/0 where there is no figure."""

    tops: Array
    bottoms: Array


class ManyPrices(NamedTuple):
    """One bet's deals in each of many shoes, and the figures of `Price` that they give."""

    compiled: Outcomes
    counted: Counted

    def edges(self) -> Edges:
        return edges_from(self.compiled, self.counted)

    def edges_resolved(self) -> Quotients:
        each = self.compiled.each
        return self._quotients([-outcome.mean for outcome in each], list(map(_resolved, each)))

    def hit_frequencies(self) -> Quotients:
        return self._for_each_bet_made(list(map(_hit, self.compiled.each)))

    def mean_squares(self) -> Quotients:
        return self._for_each_bet_made([outcome.mean_square for outcome in self.compiled.each])

    def _for_each_bet_made(self, amounts: list[Fraction]) -> Quotients:
        return self._quotients(amounts, [outcome.offered for outcome in self.compiled.each])

    def _quotients(self, above: Sequence[Fraction], below: Sequence[Fraction]) -> Quotients:
        """One weighted sum of the outcomes' deals, over another."""
        scale = lcm(*(weight.denominator for weight in (*above, *below)))
        deals = list(self.counted.deals)
        tops = weighted_sum([int(weight * scale) for weight in above], deals)
        bottoms = weighted_sum([int(weight * scale) for weight in below], deals)
        return Quotients(tops, bottoms)


def _resolved(outcome: Outcome) -> Fraction:
    """The chance that the bet is made and does not push."""
    cases = sum(weight for paid, weight in outcome.weights.items() if paid.pays)
    return Fraction(cases, outcome.cases)


def _hit(outcome: Outcome) -> Fraction:
    cases = sum(weight for paid, weight in outcome.weights.items() if paid.pays > 0)
    return Fraction(cases, outcome.cases)


class ManyOdds:
    """The odds of shoes `counts[shoe, kind]` that can all finish their coup.

    `winners` counts the deals that each of the WINNERS takes, and `prices` go with the bets.
    """

    def __init__(
        self, bets: tuple[Bet, ...], counts: Array, replacement: bool, tableau: Tableau
    ) -> None:
        self.counts = counts
        self.replacement = replacement
        self.tableau = shared_rules(bets, tableau)
        compiled = [outcomes(bet, tableau) for bet in bets]
        for each in compiled:
            with located(each.bet.name):
                each.polynomial.require_known(counts)
        polynomials = (winners(self.tableau), *(each.polynomial for each in compiled))
        self.winners, *by_outcome = _counted_together(polynomials, counts, replacement)
        self.prices = [ManyPrices(*pair) for pair in zip(compiled, by_outcome, strict=True)]

    def figures(self) -> list[Quotients]:
        """The chance of each of the WINNERS, then the edge of each bet."""
        found = [Quotients(deals, self.winners.total) for deals in self.winners.deals]
        for prices in self.prices:
            edges = prices.edges()
            found.append(Quotients(edges.lost, edges.staked))
        return found

    def odds(self, row: int) -> Odds:
        """Those of one shoe. A bet that cannot be offered from it is left out."""
        shoe = Shoe(tuple(self.counts[row].tolist()), self.replacement)
        total = all_deals(shoe.size, shoe.replacement)

        def deals(counted: Counted) -> list[int]:
            fillings = total // int(counted.total[row])  # a batch counts only the cards it reads
            return [count * fillings for count in counted.deals[:, row].tolist()]

        prices = (
            price_if_offered(compiled.bet, zip(compiled.each, deals(counted), strict=True))
            for compiled, counted in self.prices
        )
        banker, player, tie = deals(self.winners)
        combinations = Combinations(banker, player, tie, total)
        return Odds(Known(shoe, self.tableau), combinations, tuple(filter(None, prices)))


def _counted_together(
    polynomials: tuple[Polynomial, ...], counts: Array, replacement: bool
) -> list[Counted]:
    found: dict[Polynomial, Counted] = {}
    for together, members in _stacks(polynomials):
        deals, total = together.at_many(counts, replacement)
        start = 0
        for member in members:
            found[member] = Counted(deals[start : start + member.outputs], total)
            start += member.outputs
    return [found[polynomial] for polynomial in polynomials]


@cached
def _stacks(polynomials: tuple[Polynomial, ...]) -> list[tuple[Polynomial, list[Polynomial]]]:
    """Polynomials in the same monomials are evaluated as one, and equal outputs then only once."""
    alike = defaultdict(list)
    stacks = []
    for polynomial in dict.fromkeys(polynomials):
        if polynomial.suited:
            stacks.append((polynomial, [polynomial]))
        else:
            alike[polynomial.grouping, polynomial.degree].append(polynomial)
    return [*stacks, *((stacked(members), members) for members in alike.values())]
