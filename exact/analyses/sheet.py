"""The maths sheet of a bet."""

from dataclasses import dataclass
from fractions import Fraction

from exact.analyses.price import Price, price
from exact.bets.bet import Bet, BetLike, as_bet, compiled
from exact.common.numbers import decimal_text
from exact.common.progress import OnProgress, Progress
from exact.game.cards import KINDS, Detail
from exact.game.coup import MOST_CARDS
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
        warnings += filter(None, (parse_condition(line.when).warning for line in self.bet.lines))
        if self.favours_bettor:
            warnings.append(
                f"This bet favours the bettor, by {decimal_text(-100 * self.house_edge, 4)}% of "
                "the stake. Check that no pay meant 'for one' was entered as 'to one'."
            )
        return tuple(warnings)


def _less_one_card(shoe: Shoe, detail: Detail) -> dict[str, Shoe]:
    """For each kind of card that the shoe holds. None where cards go back or a coup needs all."""
    if shoe.replacement or shoe.size <= MOST_CARDS:
        return {}
    counts = shoe.counts_by(detail)
    held = (card for card, count in zip(KINDS[detail], counts, strict=True) if count)
    return {str(card): Shoe(counts).without([card]) for card in held}


def effects_of_removal(
    bet: Bet, shoe: Shoe, tableau: Tableau, detail: Detail
) -> dict[str, Fraction]:
    edge = price(bet, shoe, tableau).house_edge
    smaller = _less_one_card(shoe, detail)
    return {card: edge - price(bet, less, tableau).house_edge for card, less in smaller.items()}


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
    bet, shoe, rules = as_bet(bet), as_shoe(shoe), as_tableau(tableau)
    priced = price(bet, shoe, rules)
    usual = {decks: Shoe.decks(decks) for decks in USUAL_DECKS}
    smaller = _less_one_card(shoe, compiled(bet, rules).needs)
    others, edges = [*usual.values(), *smaller.values()], {}
    for done, other in enumerate(others, 1):
        edges[other] = price(bet, other, rules).house_edge
        if progress:
            progress(Progress(done, len(others), "shoes"))
    return Sheet(
        bet,
        priced.combinations,
        shoe,
        rules,
        {decks: edges[other] for decks, other in usual.items()},
        {card: priced.house_edge - edges[other] for card, other in smaller.items()},
    )
