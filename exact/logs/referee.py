"""Replaying a logged coup against the tableau."""

from __future__ import annotations

from functools import cache

from exact.common.errors import how_many, quote
from exact.game.cards import Card
from exact.game.coup import banker_rule, player_rule, winner_of
from exact.game.tableau import NATURAL, Tableau
from exact.logs.logged_coup import Held, LoggedCoup
from exact.logs.problems import NO_CARDS, UNREADABLE, Fault


def _move(side: str, drew: bool) -> str:
    return f"{side} drew" if drew else f"{side} stood"


class Referee:
    """Finds the faults of a coup that need no knowledge of the shoe."""

    def __init__(self, tableau: Tableau) -> None:
        self._tableau = tableau
        self._start = tableau.player_starts_with
        self.wrong_draws = cache(self._wrong_draws)

    def _wrong_draws(
        self, player: int, third: int | None, banker: int, banker_drew: bool
    ) -> tuple[Fault, ...]:
        """From the two-card totals, and the value of Player's third card."""
        player_drew = third is not None
        if max(player, banker) >= NATURAL:
            rule = "a two-card 8 or 9 on either side ends the coup"
            drew = {"Player": player_drew, "Banker": banker_drew}
            return tuple((f"{side} drew after a natural", rule) for side in drew if drew[side])

        faults = []
        if player_drew != self._tableau.player_draws(player):
            cause = f"{_move('Player', player_drew)} on {player}"
            faults.append((cause, player_rule(self._tableau)))
        # Banker answers what Player really did, so that one slip is not counted twice.
        if banker_drew != self._tableau.banker_draws(banker, third):
            seen = f"against a third card worth {third}" if player_drew else "after Player stood"
            cause = f"{_move('Banker', banker_drew)} on {banker} {seen}"
            faults.append((cause, banker_rule(banker, third, self._tableau)))
        return tuple(faults)

    def _is_start(self, card: Card) -> bool:
        return self._start is not None and card.blurred(self._start.detail) == self._start

    def put_start_first(self, coup: LoggedCoup) -> None:
        """In a hand whose order was lost, the card from outside the shoe may stand second."""
        if len(coup.player) >= 2 and self._is_start(coup.player[1]):
            first, second, *third = coup.player
            coup.player = (second, first, *third)

    def from_shoe(self, coup: LoggedCoup) -> Held:
        """The coup's cards, but for a first card of Player's that the game supplies."""
        if self._start and coup.player and self._is_start(coup.player[0]):
            return coup.player[1:] + coup.banker
        return coup.player + coup.banker

    def faults(self, coup: LoggedCoup) -> list[Fault]:
        player, banker = coup.player, coup.banker
        faults = []
        for column, text in coup.unreadable.items():
            faults.append((UNREADABLE, f"{quote(text)} in {quote(column)}"))
        if coup.cards_lost:
            return faults
        if not (2 <= len(player) <= 3 and 2 <= len(banker) <= 3):
            return faults + _wrong_sizes(len(player), len(banker))
        if self._start:
            faults += self._wrong_start(coup)

        player_total = (player[0].value + player[1].value) % 10
        banker_total = (banker[0].value + banker[1].value) % 10
        third = player[2].value if len(player) == 3 else None
        faults += self.wrong_draws(player_total, third, banker_total, len(banker) == 3)
        if third:
            player_total = (player_total + third) % 10
        if len(banker) == 3:
            banker_total = (banker_total + banker[2].value) % 10
        return faults + _wrong_claims(coup, player_total, banker_total)

    def _wrong_start(self, coup: LoggedCoup) -> list[Fault]:
        could_be_first = coup.player[:1] if coup.ordered else coup.player[:2]
        if any(map(self._is_start, could_be_first)):
            return []
        rule = f"it is {coup.player[0]}, but in this game it is always {self._start}"
        return [("Player's first card is wrong", rule)]


def _wrong_sizes(player: int, banker: int) -> list[Fault]:
    if not player and not banker:
        return [(NO_CARDS, "they stay in the shoe, unseen")]
    return [
        (f"{side} has {how_many(size, 'card')}", "a hand has 2 or 3")
        for side, size in (("Player", player), ("Banker", banker))
        if size not in (2, 3)
    ]


def _wrong_claims(coup: LoggedCoup, player: int, banker: int) -> list[Fault]:
    """The logged totals and result, beside the totals that the cards make."""
    faults = []
    if coup.player_total not in (None, player):
        faults.append(_wrong_total("Player", coup.player_total, player))
    if coup.banker_total not in (None, banker):
        faults.append(_wrong_total("Banker", coup.banker_total, banker))
    if coup.winner and coup.winner != (winner := winner_of(player, banker)):
        cause = f"The result is logged as {coup.winner.title()}, but is {winner.title()}"
        faults.append((cause, f"Player has {player} and Banker {banker}"))
    return faults


def _wrong_total(side: str, logged: int | None, right: int) -> Fault:
    return f"{side}'s total is wrong", f"it is logged as {logged}, but the cards make {right}"
