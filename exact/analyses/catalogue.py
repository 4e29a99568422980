"""The catalogue of bets, priced."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from exact.analyses.price import Price, price
from exact.bets.bet import Bet, as_bet
from exact.bets.bet_file import catalogue_names
from exact.bets.choice import MAIN_BETS
from exact.common.errors import InputError
from exact.common.shown import Shown
from exact.engine.winners import require_playable
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau


@dataclass(frozen=True)
class Catalogue(Shown):
    """Every bet of the catalogue. `prices` lacks those that cannot be priced for this shoe."""

    shoe: Shoe
    tableau: Tableau
    bets: dict[str, Bet]
    prices: dict[str, Price]


def catalogue(shoe: Shoe | None = None, *, tableau: TableauLike = None) -> Catalogue:
    """The catalogue of bets, each priced.

    Parameters
    ----------
    shoe : Shoe, optional
        Eight fresh decks by default.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Catalogue

    Examples
    --------
    >>> catalogue(Shoe.parse("TTT444")).prices["tie"].house_edge
    Fraction(-4, 5)
    """
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    require_playable(shoe, rules)
    bets = {name: as_bet(name) for name in [*MAIN_BETS, *catalogue_names()]}
    prices = {}
    for key, bet in bets.items():
        with suppress(InputError):  # it needs more than is known of the shoe, or is never offered
            prices[key] = price(bet, shoe, rules)
    return Catalogue(shoe, rules, bets, prices)
