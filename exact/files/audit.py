"""Replaying a logged coup against the tableau and the shoe."""

from dataclasses import dataclass
from functools import cache

from exact.common.errors import listed, quote
from exact.files.logs import LoggedCoup
from exact.game.cards import DETAILS, KINDS, Card
from exact.game.coup import banker_rule, player_rule, winner_of
from exact.game.shoe import Shoe
from exact.game.tableau import NATURAL, Tableau

Fault = tuple[str, str]  # a cause, under which faults are counted, and the rule or the particulars


@dataclass(frozen=True, slots=True)
class Problem:
    """`coup` counts from 1. `cause` is the part of the message by which problems are summed up."""

    coup: int
    line: int
    cause: str
    message: str


class Referee:
    """Finds the faults of a coup that need no knowledge of the shoe."""

    def __init__(self, tableau: Tableau) -> None:
        self._tableau = tableau
        self._draws = cache(self._wrong_draws)

    def _wrong_draws(
        self, player: int, third: int | None, banker: int, banker_drew: bool
    ) -> tuple[Fault, ...]:
        drew = {"Player": third is not None, "Banker": banker_drew}
        if max(player, banker) >= NATURAL:
            rule = "a two-card 8 or 9 on either side ends the coup"
            return tuple((f"{side} drew after a natural", rule) for side in drew if drew[side])
        did = {side: f"{side} {'drew' if drew[side] else 'stood'} on" for side in drew}
        faults = []
        if drew["Player"] != self._tableau.player_draws(player):
            faults.append((f"{did['Player']} {player}", player_rule(self._tableau)))
        # Banker answers what Player really did, so that one slip is not counted twice.
        if banker_drew != self._tableau.banker_draws(banker, third):
            seen = "after Player stood" if third is None else f"against a third card worth {third}"
            rule = banker_rule(banker, third, self._tableau)
            faults.append((f"{did['Banker']} {banker} {seen}", rule))
        return tuple(faults)

    def faults(self, coup: LoggedCoup) -> list[Fault]:
        player, banker = [c.value for c in coup.player], [c.value for c in coup.banker]
        faults = [
            ("A cell cannot be read", f"{quote(text)} in {quote(column)}")
            for column, text in coup.unreadable.items()
        ]
        if coup._lost_cards:
            return faults
        if not (2 <= len(player) <= 3 and 2 <= len(banker) <= 3):
            return faults + self._wrong_sizes(len(player), len(banker))
        third = player[2] if player[2:] else None
        initials = (player[0] + player[1]) % 10, (banker[0] + banker[1]) % 10
        faults += self._draws(initials[0], third, initials[1], len(banker) == 3)
        totals = sum(player) % 10, sum(banker) % 10
        if coup.player_total not in (None, totals[0]):
            faults.append(_wrong_total("Player", coup.player_total, totals[0]))
        if coup.banker_total not in (None, totals[1]):
            faults.append(_wrong_total("Banker", coup.banker_total, totals[1]))
        if coup.winner and coup.winner != (winner := winner_of(*totals)):
            cause = f"The result is logged as {coup.winner.title()}, but is {winner.title()}"
            faults.append((cause, f"Player has {totals[0]} and Banker {totals[1]}"))
        return faults

    @staticmethod
    def _wrong_sizes(player: int, banker: int) -> list[Fault]:
        if not player and not banker:
            return [("No cards are logged", "they stay in the shoe, unseen")]
        return [
            (f"{side} has {size} card{'s' * (size != 1)}", "a hand has 2 or 3")
            for side, size in (("Player", player), ("Banker", banker))
            if size not in (2, 3)
        ]


def _wrong_total(side: str, logged: int | None, right: int) -> Fault:
    return f"{side}'s total is wrong", f"it is logged as {logged}, but the cards make {right}"


# For each card: its level of detail, and its place in the counts at that level and each coarser.
_PLACES = {
    (card.value, card.rank, card.suit): (
        DETAILS.index(card.detail),
        [KINDS[d].index(card.blurred(d)) for d in DETAILS[: DETAILS.index(card.detail) + 1]],
    )
    for kinds in KINDS.values()
    for card in kinds
}


class Remaining:
    """A shoe as cards leave it, by the rules of `Shoe.without` but fast enough for long logs.

    Counts are kept in every detail, so that a ninth Kh is caught even after an unsuited card.
    """

    def __init__(self, shoe: Shoe) -> None:
        self._known = DETAILS.index(shoe.known_by)
        self._levels = [list(shoe.counts_by(detail)) for detail in DETAILS[: self._known + 1]]
        self._step = 0 if shoe.replacement else 1

    def counts(self) -> tuple[int, ...]:
        return tuple(self._levels[self._known])

    def take(self, cards: tuple[Card, ...]) -> list[Fault]:
        """Cards that the shoe does not hold change nothing."""
        absent = []
        for card in cards:
            level, places = _PLACES[card.value, card.rank, card.suit]
            held = list(zip(self._levels, places, strict=False))
            for counts, place in held:
                if not counts[place]:
                    absent.append(str(card))
                    break
            else:
                for counts, place in held:
                    counts[place] -= self._step
                if level < self._known and self._step:
                    self._known = level
        if not absent:
            return []
        none_left = f"it has no {listed(dict.fromkeys(absent), 'or')} left"
        return [("More copies of a card than the shoe holds", none_left)]
