"""One coup, and what bets pay on it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exact.bets.bet import bet_names, pays_text
from exact.common.numbers import Number
from exact.display.cells import Cell, unrounded
from exact.display.report import Report, Table
from exact.distributions import Distribution, distribution_data, distribution_table
from exact.game import coup
from exact.game.cards import Cards
from exact.game.coup import Coup, coup_report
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
    from exact.bets.outcomes import one_game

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


def _result(settled: Settlement) -> str:
    if not settled.offered:
        return "not offered"
    if settled.net is None:
        return "by the draw"
    before_fee = settled.net + settled.bet.fee
    if before_fee > 0:
        return "wins"
    return "loses" if before_fee else "push"


def _lines(settled: Settlement) -> str | None:
    between = ", " if settled.bet.paid == "all" else " or "
    return between.join(settled.lines) or None


def _data(settled: Settlement) -> dict[str, Any]:
    return {
        "name": settled.bet.name,
        "pay_table": settled.bet.pay_table,
        "net": settled.net,
        "mean": settled.distribution.mean,
        "offered": settled.offered,
        "lines": settled.lines,
        "distribution": distribution_data(settled.distribution),
    }


def _chances(name: str, settled: Settlement) -> Table:
    table = distribution_table(settled.distribution, f"{name}, over its draws and lucky cards")
    if settled.offered < 1:
        return replace(table, note="Where the draw does not offer the bet, it nets 0.")
    return table


def settled_coup_report(played: SettledCoup) -> Report:
    names = bet_names({key: each.bet for key, each in played.bets.items()})
    rows: list[list[Cell]] = []
    for key, each in played.bets.items():
        net = None if each.net is None else unrounded(each.net)
        rows.append([names[key], pays_text(each.bet), _result(each), _lines(each), net])
    note = "The net is for a stake of 1."
    if any(each.bet.fee for each in played.bets.values()):
        note = "The net is for a stake of 1, after any fee."
    bets = Table("", ["Bet", "Pays", "Result", "Line", "Net"], rows, note)
    chances = [_chances(names[key], each) for key, each in played.bets.items() if each.net is None]

    coup = coup_report(played)
    assert isinstance(coup, Report)
    data = coup.data | {"bets": {key: _data(each) for key, each in played.bets.items()}}
    return replace(coup, parts=[*coup.parts, bets, *chances], data=data, flat=None)
