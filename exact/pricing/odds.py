"""The odds of one coup."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.lookup import BetLike, as_bet
from exact.bets.own_game import shared_rules, shared_rules_under_way
from exact.common.errors import InputError, argument, located
from exact.common.numbers import Number
from exact.display.report import Report
from exact.display.shown import Shown
from exact.engine.winners import winner_counts
from exact.game.cards import Cards
from exact.game.coup import Winner
from exact.game.results import Results, parse_results
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.expression import parse_condition
from exact.language.situation import BEFORE_THE_DEAL, Situation
from exact.pricing.price import Price, price
from exact.pricing.roads import Road


class Combinations(NamedTuple):
    """Counts of ordered six-card deals (of the whole shoe, if it has fewer cards).

    After earlier results, deals have six cards for each of those coups too.
    """

    banker: int
    player: int
    tie: int
    total: int


@dataclass(frozen=True)
class Odds(Shown):
    """Who wins the coup, and what each bet is worth. `after` holds any earlier results."""

    shoe: Shoe
    tableau: Tableau
    combinations: Combinations
    _situation: Situation = field(default=BEFORE_THE_DEAL, repr=False)
    _prices: tuple[Price, ...] | None = field(default=None, repr=False)
    after: tuple[Winner, ...] = field(default=(), kw_only=True)
    _off_the_top: Odds | None = field(default=None, kw_only=True, repr=False)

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
        decided = banker + player
        if not decided:
            return {}
        return {"banker": Fraction(banker, decided), "player": Fraction(player, decided)}

    @property
    def given(self) -> str:
        """What is known of the coup, in words. Empty before the deal."""
        return str(self._situation)

    @cached_property
    def bets(self) -> dict[str, Price]:
        """The bets chosen, by key: "banker", "player" and "tie" by default."""
        prices = self._prices
        if prices is None:  # left until now, so that callers who want only chances do not pay
            prices = _prices(choose_bets(), self.shoe, self.tableau, self._situation)
        return {each.bet.key: each for each in prices}

    def _report(self) -> Report:
        from exact.pricing.odds_view import odds_report

        return odds_report(self)


def off_the_top(result: Odds) -> Odds | None:
    """For odds after earlier results, those of the same bets on the shoe's first coup."""
    return result._off_the_top


def odds(
    shoe: Shoe | None = None,
    *,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Odds:
    """The exact odds of the next coup from a shoe, or of a coup under way.

    Parameters
    ----------
    shoe : Shoe, optional
        Eight fresh decks by default.
    bets : bet or iterable of bets, optional
        Catalogue names, files or `Bet` objects. Banker, Player and Tie by default.
    commission : number or str, optional
        On the bet "banker", as in "4%".
    tie_pays : number or str, optional
        The pay of the bet "tie", as in 9.
    player, banker : str or iterable of cards, optional
        The cards on the table. They are drawn from the shoe as given.
    given : str, optional
        Any condition of the bet language that is known to hold.
    after : str or iterable of str, optional
        Who won the earlier coups from this shoe, whose cards are not known: "BP", "banker tie".
        One or two results can be given for any shoe, and more for a small one.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Odds

    Examples
    --------
    >>> odds(Shoe.parse("TTT444")).banker
    Fraction(3, 10)
    >>> round(float(odds(after="B").banker), 12)
    0.45859625069
    """
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    situation = BEFORE_THE_DEAL
    if player is not None or banker is not None or given is not None:
        situation = Situation.of(player, banker, given)
    if after is not None:
        road = _road(after, shoe, situation)
        return _odds_after(road, choose_bets(bets, commission, tie_pays), rules)
    if bets is None and commission is None and tie_pays is None:
        return Odds(shoe, rules, _combinations(shoe, rules, situation), situation)

    chosen = choose_bets(bets, commission, tie_pays)
    game = shared_rules_under_way(chosen, rules, shoe, situation)
    combinations = _combinations(shoe, game, situation)
    return Odds(shoe, game, combinations, situation, _prices(chosen, shoe, rules, situation))


def _road(after: Results, shoe: Shoe, situation: Situation) -> Road:
    if situation is not BEFORE_THE_DEAL:
        raise InputError(
            f"{argument('after')} is for a coup not yet dealt. Leave it out, or leave out "
            f"{argument('player')}, {argument('banker')} and {argument('given')}."
        )
    with located(argument("after")):
        return Road(parse_results(after), shoe)


def _odds_after(road: Road, bets: tuple[Bet, ...], tableau: Tableau) -> Odds:
    game = shared_rules(bets, tableau)
    prices = tuple(road.price(bet, tableau) for bet in bets)
    combinations = Combinations(*road.winner_counts(game))
    first = odds(road.shoe, bets=bets, tableau=tableau)
    return Odds(
        road.shoe, game, combinations, _prices=prices, after=road.results, _off_the_top=first
    )


def _combinations(shoe: Shoe, tableau: Tableau, situation: Situation) -> Combinations:
    if situation is BEFORE_THE_DEAL:
        return Combinations(*winner_counts(shoe, tableau))
    wins = (parse_condition("banker.wins"), parse_condition("player.wins"))
    deals = situation.count(wins, shoe, tableau)
    return Combinations(
        banker=deals[True, False],
        player=deals[False, True],
        tie=deals[False, False],
        total=deals.total(),
    )


def _prices(
    bets: tuple[Bet, ...], shoe: Shoe, tableau: Tableau, situation: Situation
) -> tuple[Price, ...]:
    return tuple(price(bet, shoe, tableau, situation) for bet in bets)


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
    """A bet's expected loss for each unit staked, pushes included.

    Parameters
    ----------
    bet : str, path or Bet
        A catalogue name, a file or a `Bet`.
    shoe : Shoe, optional
        Eight fresh decks by default.
    commission : number or str, optional
        On the bet "banker", as in "4%".
    tie_pays : number or str, optional
        The pay of the bet "tie", as in 9.
    player, banker : str or iterable of cards, optional
        The cards on the table. They are drawn from the shoe as given.
    given : str, optional
        Any condition of the bet language that is known to hold.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Fraction
        Negative if the bet favours the bettor.

    Examples
    --------
    >>> house_edge("player-pair", Shoe.decks(8))
    Fraction(43, 415)
    """
    (chosen,) = choose_bets(as_bet(bet), commission, tie_pays)
    situation = Situation.of(player, banker, given)
    return price(chosen, as_shoe(shoe), as_tableau(tableau), situation).house_edge
