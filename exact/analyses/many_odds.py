"""All that `odds` gives, for many shoes at once."""

from collections import defaultdict

from exact.analyses.odds import Combinations, Odds
from exact.analyses.price import price_of
from exact.bets.bet import Bet
from exact.bets.game import shared_rules
from exact.bets.outcomes import Ratios, outcomes
from exact.common.cache import cached
from exact.common.errors import located
from exact.engine.arithmetic import Array, all_deals
from exact.engine.polynomial import Counted, Polynomial, stacked
from exact.engine.winners import winners
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau


class ManyOdds:
    """The odds of shoes `counts[shoe, kind]` that can all finish their coup."""

    def __init__(
        self, bets: tuple[Bet, ...], counts: Array, replacement: bool, tableau: Tableau
    ) -> None:
        self._counts = counts
        self._replacement = replacement
        self._tableau = shared_rules(bets, tableau)
        self._compiled = [outcomes(bet, tableau) for bet in bets]
        for compiled in self._compiled:
            with located(compiled.bet.name):
                compiled.polynomial.require_known(counts)
        polynomials = (winners(self._tableau), *(each.polynomial for each in self._compiled))
        self.winners, *self._by_outcome = _counted_together(polynomials, counts, replacement)

    def edges(self) -> list[Ratios]:
        """For each bet."""
        pairs = zip(self._compiled, self._by_outcome, strict=True)
        return [compiled.edges_from(counted) for compiled, counted in pairs]

    def odds(self, row: int) -> Odds:
        """Those of one shoe. A bet that cannot be offered from it is left out."""
        shoe = Shoe(tuple(self._counts[row].tolist()), self._replacement)
        total = all_deals(shoe.size, shoe.replacement)

        def deals(counted: Counted) -> list[int]:
            fillings = total // int(counted.total[row])  # a batch counts only the cards it reads
            return [count * fillings for count in counted.deals[:, row].tolist()]

        prices = (
            price_of(compiled.bet, zip(compiled.each, deals(counted), strict=True))
            for compiled, counted in zip(self._compiled, self._by_outcome, strict=True)
        )
        banker, player, tie = deals(self.winners)
        combinations = Combinations(banker, player, tie, total)
        return Odds(shoe, self._tableau, combinations, _prices=tuple(filter(None, prices)))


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
