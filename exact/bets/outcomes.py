"""The game that a bet belongs to, and what it compiles to: exclusive events and their pays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from exact.bets.bet import Bet
from exact.bets.settling import LinesThatHold, Outcome, whole_scale
from exact.common.cache import cached
from exact.common.errors import InputError, listed, located
from exact.engine.polynomial import Polynomial
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.tally import Tally, tally


def rules_for(bet: Bet, tableau: Tableau) -> Tableau:
    """The tableau under which this bet is dealt."""
    start = bet.player_starts_with
    if start is None or start == tableau.player_starts_with:
        return tableau
    if tableau.player_starts_with is not None:
        raise InputError(
            f"{bet.name} gives Player a first card of {start}, and the tableau one of "
            f"{tableau.player_starts_with}. Leave player_starts_with out of one of them."
        )
    return replace(tableau, player_starts_with=start)


def one_game(bets: Iterable[Bet], tableau: Tableau) -> Tableau:
    """The game of bets that are made on the same coups. Bets of different games are refused."""
    games = {rules_for(bet, tableau): bet.name for bet in bets}
    if len(games) > 1:
        raise InputError(
            f"{listed(games.values())} belong to different games: they differ on Player's first "
            "card. Choose bets of one game, or give a tableau with player_starts_with."
        )
    return next(iter(games), tableau)


@dataclass(frozen=True, eq=False)
class Outcomes(Tally):
    """A bet's tally in its own game. The polynomial has an output for `each` outcome."""

    bet: Bet
    each: tuple[Outcome, ...]

    @property
    def always_offered(self) -> bool:
        return all(outcome.offered == 1 for outcome in self.each)

    def deals(self, shoe: Shoe) -> list[int]:
        """The number of ordered deals that end in each outcome."""
        with located(self.bet.name):
            return super().deals(shoe)

    @property
    def mean_return(self) -> tuple[Polynomial, int]:
        """One output, and a scale: over that times all deals, it is the mean net for each coup."""
        scale = whole_scale(self.each)
        return self.polynomial.combined([[int(each.mean * scale) for each in self.each]]), scale


def never_offered(bet: Bet) -> InputError:
    return InputError(
        f"{bet.name} is never offered here: no coup fits offered_when = '{bet.offered_when}'. "
        "Check that condition, the shoe and any cards given."
    )


def outcomes(bet: Bet, tableau: Tableau) -> Outcomes:
    """Compile a bet."""
    notation = tuple(type(line.pays) for line in bet.lines)
    return _outcomes(bet, notation, rules_for(bet, tableau))


@cached
def _outcomes(bet: Bet, notation: tuple[type, ...], tableau: Tableau) -> Outcomes:
    """`notation` keeps equal bets apart if one shows "9 for 1" and the other "8 to 1"."""
    with located(bet.name):
        held = tally((LinesThatHold.of(bet),), tableau)
        each = tuple(Outcome.of(bet, chances) for (chances,) in held.keys)
    if not any(outcome.offered for outcome in each):
        raise never_offered(bet)
    return Outcomes(tableau, held.keys, held.polynomial, bet, each)
