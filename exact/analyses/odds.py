"""The odds of one coup."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from exact.analyses.price import Price, price
from exact.bets.bet import BetLike, as_bet
from exact.bets.choice import BetsLike, choose_bets
from exact.common.numbers import Number
from exact.common.shown import Shown
from exact.engine.winners import winner_counts
from exact.game.cards import Cards
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.expression import parse_condition
from exact.language.situation import BEFORE_THE_DEAL, Situation


class Combinations(NamedTuple):
    """Counts of ordered six-card deals (of the whole shoe, if it has fewer cards)."""

    banker: int
    player: int
    tie: int
    total: int


@dataclass(frozen=True)
class Odds(Shown):
    """Who wins the coup, and what each bet is worth."""

    shoe: Shoe
    tableau: Tableau
    combinations: Combinations
    _situation: Situation = field(default=BEFORE_THE_DEAL, repr=False)
    _prices: tuple[Price, ...] | None = field(default=None, repr=False)

    @property
    def banker(self) -> Fraction:
        return Fraction(self.combinations.banker, self.combinations.total)

    @property
    def player(self) -> Fraction:
        return Fraction(self.combinations.player, self.combinations.total)

    @property
    def tie(self) -> Fraction:
        return Fraction(self.combinations.tie, self.combinations.total)

    @property
    def without_ties(self) -> dict[str, Fraction]:
        """Banker's and Player's chances with ties left out. Empty if a tie is certain."""
        banker, player, _, _ = self.combinations
        wins = {"banker": banker, "player": player} if banker + player else {}
        return {side: Fraction(count, banker + player) for side, count in wins.items()}

    @property
    def given(self) -> str:
        """What is known of the coup, in words. Empty before the deal."""
        return str(self._situation)

    @cached_property
    def bets(self) -> dict[str, Price]:
        """The bets chosen, by key: "banker", "player" and "tie" by default."""
        prices = self._prices
        if prices is None:  # left until now, so that callers who want only chances do not pay
            prices = tuple(
                price(b, self.shoe, self.tableau, self._situation) for b in choose_bets()
            )
        return {each.bet.key: each for each in prices}


def odds(
    shoe: Shoe | None = None,
    *,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    tableau: TableauLike = None,
) -> Odds:
    """The exact odds of the next coup from a shoe (eight decks by default).

    For a coup under way, `player` and `banker` are the cards on the table, drawn from the shoe as
    given, and `given` is any condition of the bet language that is known to hold.

    >>> odds(Shoe.parse("TTT444")).banker
    Fraction(3, 10)
    """
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    counts = winner_counts(shoe.counts_by("value"), shoe.replacement, rules)
    situation, prices = BEFORE_THE_DEAL, None
    if not (player is banker is given is None):
        situation = Situation.of(player, banker, given)
        wins = (parse_condition("banker.wins"), parse_condition("player.wins"))
        by_winner = situation.count(wins, shoe, rules)
        counts = by_winner[1, 0], by_winner[0, 1], by_winner[0, 0], by_winner.total()
    if not (bets is commission is tie_pays is None):
        chosen = choose_bets(bets, commission, tie_pays)
        prices = tuple(price(bet, shoe, rules, situation) for bet in chosen)
    return Odds(shoe, rules, Combinations(*counts), situation, prices)


def house_edge(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    tableau: TableauLike = None,
) -> Fraction:
    """A bet's expected loss for each unit staked, pushes included. The options are as in `odds`.

    >>> house_edge("player-pair", Shoe.decks(8))
    Fraction(43, 415)
    """
    (chosen,) = choose_bets(as_bet(bet), commission, tie_pays)
    situation = Situation.of(player, banker, given)
    return price(chosen, as_shoe(shoe), as_tableau(tableau), situation).house_edge
