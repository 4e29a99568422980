"""The maths sheet of a bet."""

from dataclasses import dataclass
from fractions import Fraction

from exact.analyses.price import Price, payouts_of, price
from exact.bets.bet import BetLike, as_bet, scope_of
from exact.bets.outcomes import outcomes
from exact.bets.shadows import shadowed_lines
from exact.common.numbers import decimal_text
from exact.common.progress import OnProgress, Progress
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.expression import parse_condition

USUAL_DECKS = ("1", "2", "4", "6", "8", "inf")


@dataclass(frozen=True)
class Sheet(Price):
    """A bet's `Price` for one shoe, and how it moves with the shoe.

    `effects_of_removal` is the change in the bettor's expected return when one card leaves.
    """

    shoe: Shoe
    tableau: Tableau
    house_edge_by_decks: dict[str, Fraction]
    effects_of_removal: dict[str, Fraction]

    @property
    def break_even_pays(self) -> tuple[Fraction | None, ...]:
        """For each of `lines`, the pay that makes the bet fair while the other pays stay.

        None for a line that does not win, cannot happen, or cannot make the bet fair alone.
        """
        pays = (
            line.pays + self.house_edge / line.probability
            if line.pays > 0 and line.probability
            else None
            for line in self.lines
        )
        return tuple(None if pay is None or pay < -1 else pay for pay in pays)

    @property
    def warnings(self) -> tuple[str, ...]:
        warnings = [
            f"The line '{line.name}' can never be paid from this shoe: its condition cannot hold, "
            "or an earlier line always takes it."
            for line in self.lines[:-1]
            if not line.probability
        ]
        conditions = (parse_condition(line.when, scope_of(self.bet)) for line in self.bet.lines)
        warnings += filter(None, (condition.warning for condition in conditions))
        warnings += shadowed_lines(self.bet, self.tableau)
        if self.favours_bettor:
            warnings.append(
                f"This bet favours the bettor, by {decimal_text(-100 * self.house_edge, 4)}% of "
                "the stake. Check that no pay meant 'for one' was entered as 'to one'."
            )
        return tuple(warnings)


def sheet(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    tableau: TableauLike = None,
    progress: OnProgress = None,
) -> Sheet:
    """The maths sheet of a bet, for a shoe (eight decks by default).

    >>> sheet("player-pair").lines[0].probability
    Fraction(31, 415)
    """
    bet, shoe = as_bet(bet), as_shoe(shoe)
    compiled = outcomes(bet, as_tableau(tableau))
    priced = price(bet, shoe, compiled.tableau)
    edges = compiled.house_edges([Shoe.decks(decks) for decks in USUAL_DECKS])
    by_decks = {d: edge for d, edge in zip(USUAL_DECKS, edges, strict=True) if edge is not None}
    effects = compiled.effects_of_removal(shoe, compiled.needs)
    if progress:
        shoes = len(by_decks) + len(effects)
        progress(Progress(shoes, shoes, "shoes"))
    return Sheet(
        bet=bet,
        combinations=priced.combinations,
        offered=priced.offered,
        cases=priced.cases,
        _payouts=payouts_of(priced),
        shoe=shoe,
        tableau=compiled.tableau,
        house_edge_by_decks=by_decks,
        effects_of_removal=effects,
    )
