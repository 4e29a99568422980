"""One coup, and what bets pay on it."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.common.numbers import Number
from exact.display.report import Report
from exact.distributions import Distribution
from exact.game import coup
from exact.game.cards import Cards
from exact.game.coup import Coup
from exact.game.tableau import TableauLike, as_tableau

if TYPE_CHECKING:
    from exact.bets.bet import Bet
    from exact.bets.choice import BetsLike


@dataclass(frozen=True)
class Settlement:
    """What one bet pays on one coup, for a stake of 1 with any fee on top.

    Attributes
    ----------
    bet : Bet
    lines : tuple of str
        The names of the lines that are paid, or could be with some draw or unstated suits.
    offered : Fraction
        1, or 0 if the bet does not exist in this coup; between them if a draw decides that.
    distribution : Distribution
        The chance of each net result over the bet's draws and lucky cards. Not offered nets 0.
    """

    bet: Bet
    lines: tuple[str, ...]
    offered: Fraction
    distribution: Distribution

    @property
    def net(self) -> Fraction | None:
        """The net result. None if it depends on a draw or on lucky cards."""
        first, *others = self.distribution.nets
        return None if others else first


@dataclass(frozen=True)
class SettledCoup(Coup):
    """A `Coup` with `bets`: the `Settlement` of each, under its key."""

    bets: dict[str, Settlement] = field(default_factory=dict, hash=False)

    def _report(self) -> Report:
        from exact.pricing.deal_view import settled_coup_report

        return settled_coup_report(self)


def deal(
    cards: Cards,
    *,
    tableau: TableauLike = None,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
) -> Coup:
    """Play one coup, explain each draw or stand, and settle any bets on it.

    Parameters
    ----------
    cards : str or iterable of cards
        The cards as they leave the shoe: Player, Banker, Player, Banker, then third cards. If the
        tableau or a bet has `player_starts_with`, leave that card out and begin with Banker's.
    tableau : Tableau or path, optional
        The drawing rules. By default, punto banco.
    bets : Bet, str, path or an iterable of them, optional
        The bets to settle. By default none, or the three main bets if one's pay is changed.
    commission : number or str, optional
        On the bet "banker". By default, 5%.
    tie_pays : number or str, optional
        For the bet "tie". By default, 8 to 1.

    Returns
    -------
    Coup
        With bets, a `SettledCoup`.

    Examples
    --------
    >>> coup = deal("A 2 5 3 3")
    >>> coup.winner, coup.banker.total, coup.player.total
    ('banker', 8, 6)
    >>> deal("T 3 4 3 T", bets=["banker", "lucky-6"]).bets["lucky-6"].net
    Fraction(12, 1)
    """
    if bets is None and commission is None and tie_pays is None:
        return coup.deal(cards, tableau=tableau)

    # The bets bring numpy with them, which a coup alone does without.
    from exact.bets.choice import choose_bets
    from exact.bets.own_game import one_game

    chosen = choose_bets(bets, commission, tie_pays)
    played = coup.deal(cards, tableau=one_game(chosen, as_tableau(tableau)))
    settled = {bet.key: _settlement(bet, played) for bet in chosen}
    return SettledCoup(**vars(played), bets=settled)


def _settlement(bet: Bet, played: Coup) -> Settlement:
    from exact.bets.settling import nets_of_stake, possible_outcomes

    outcomes = possible_outcomes(bet, played)
    payouts = [payout for outcome in outcomes for payout in outcome.weights]
    places = sorted({place for payout in payouts for place in payout.lines})
    names = tuple(bet.lines[place].name for place in places)
    return Settlement(bet, names, outcomes[0].offered, nets_of_stake(outcomes[0]))
