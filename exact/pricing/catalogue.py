"""The catalogue of bets, priced."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from exact.bets.bet import Bet
from exact.bets.families import families
from exact.bets.lookup import as_bet
from exact.common.errors import InputError
from exact.display.report import Report
from exact.display.shown import Shown
from exact.engine.winners import require_playable
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.pricing.price import Price, price


@dataclass(frozen=True)
class Catalogue(Shown):
    """Bets of the catalogue, with their prices.

    Attributes
    ----------
    shoe : Shoe
        The shoe that they are priced for.
    tableau : Tableau
        The drawing rules.
    bets : dict
        Each `Bet`, by its catalogue name.
    prices : dict
        Each bet's `Price`, but for those that cannot be priced for this shoe.
    families : dict
        The names of the bets in each family.
    """

    shoe: Shoe
    tableau: Tableau
    bets: dict[str, Bet]
    prices: dict[str, Price]
    families: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def _report(self) -> Report:
        from exact.pricing.catalogue_view import catalogue_report

        return catalogue_report(self)


def catalogue(
    shoe: Shoe | None = None, *, matching: str | None = None, tableau: TableauLike = None
) -> Catalogue:
    """The catalogue of bets, each priced.

    Parameters
    ----------
    shoe : Shoe, optional
        Eight fresh decks by default.
    matching : str, optional
        Keep only the bets with a word that starts this way in their names, family or rule.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Catalogue

    Examples
    --------
    >>> catalogue(Shoe.parse("TTT444")).prices["tie"].house_edge
    Fraction(-4, 5)
    >>> list(catalogue(matching="majestic").bets)
    ['majestic-match-banker', 'majestic-match-player']
    """
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    require_playable(shoe, rules)
    shown = families(matching)
    bets = {name: as_bet(name) for names in shown.values() for name in names}
    prices = {}
    for key, bet in bets.items():
        with suppress(InputError):  # it needs more than is known of the shoe, or is never offered
            prices[key] = price(bet, shoe, rules)
    return Catalogue(shoe, rules, bets, prices, shown)
