"""Replaying a logged coup against the tableau and the shoe."""

from dataclasses import dataclass
from functools import cache, lru_cache

from exact.common.errors import listed, quote
from exact.files.logs.logged_coup import LoggedCoup
from exact.game.cards import DETAILS, KINDS, Card
from exact.game.coup import banker_rule, player_rule, winner_of
from exact.game.shoe import Shoe
from exact.game.tableau import NATURAL, Tableau

Fault = tuple[str, str]  # a cause, under which faults are counted, and the rule or the particulars

NO_CARDS = "No cards are logged"
TOO_MANY = "More copies of a card than the shoe holds"


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong with a logged coup.

    Attributes
    ----------
    coup : int
        The coup's place in the whole log, from 1.
    line : int
        Its line, row or record.
    cause : str
        The part of the message by which problems are summed up.
    message : str
        The cause, with the rule or the particulars.
    table, shoe, number : str
        The log's own labels for the table, the shoe and the coup, or empty text.
    """

    coup: int
    line: int
    cause: str
    message: str
    table: str = ""
    shoe: str = ""
    number: str = ""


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
        player, banker, faults = coup.player, coup.banker, []
        for column, text in coup.unreadable.items():
            faults.append(("A cell cannot be read", f"{quote(text)} in {quote(column)}"))
        if coup.cards_lost:
            return faults
        if not (2 <= len(player) <= 3 and 2 <= len(banker) <= 3):
            return faults + self._wrong_sizes(len(player), len(banker))
        third = player[2].value if player[2:] else None
        answer = banker[2].value if banker[2:] else None
        player_two = (player[0].value + player[1].value) % 10
        banker_two = (banker[0].value + banker[1].value) % 10
        faults += self._draws(player_two, third, banker_two, answer is not None)
        totals = (player_two + (third or 0)) % 10, (banker_two + (answer or 0)) % 10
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
            return [(NO_CARDS, "they stay in the shoe, unseen")]
        return [
            (f"{side} has {size} card{'s' * (size != 1)}", "a hand has 2 or 3")
            for side, size in (("Player", player), ("Banker", banker))
            if size not in (2, 3)
        ]


def _wrong_total(side: str, logged: int | None, right: int) -> Fault:
    return f"{side}'s total is wrong", f"it is logged as {logged}, but the cards make {right}"


# The counts by value, by rank and by card stand in one list. Its last entry never runs out, and
# stands in wherever a card or the shoe lacks the detail.
_ALL_KINDS = [(detail, kind) for detail in DETAILS for kind in KINDS[detail]]
_ENDLESS = 2**62
_LEVELS = (slice(0, 10), slice(10, 23), slice(23, 75))
_PLACES = {
    str(card): (
        level := DETAILS.index(card.detail),
        *(
            _ALL_KINDS.index((d, card.blurred(d))) if at <= level else -1
            for at, d in enumerate(DETAILS)
        ),
    )
    for _, card in _ALL_KINDS
}


@lru_cache(maxsize=4)
def _all_counts(shoe: Shoe) -> tuple[int, ...]:
    known = DETAILS[: DETAILS.index(shoe.known_by) + 1]
    counts = [count for detail in known for count in shoe.counts_by(detail)]
    return (*counts, *[_ENDLESS] * (len(_ALL_KINDS) + 1 - len(counts)))


class Remaining:
    """A shoe as cards leave it, by the rules of `Shoe.without` but fast enough for long logs.

    Counts are kept in every detail, so that a ninth Kh is caught even after an unsuited card.
    """

    def __init__(self, shoe: Shoe) -> None:
        self._known, self._counts = DETAILS.index(shoe.known_by), list(_all_counts(shoe))
        self._replacement = shoe.replacement

    def counts(self) -> tuple[int, ...]:
        return tuple(self._counts[_LEVELS[self._known]])

    def take(self, cards: tuple[Card, ...]) -> list[Fault]:
        """Cards that the shoe does not hold change nothing."""
        counts, absent = self._counts, []
        for card in cards:
            level, by_value, by_rank, by_card = _PLACES[card._text]
            if not (counts[by_value] and counts[by_rank] and counts[by_card]):
                absent.append(card)
            elif not self._replacement:
                counts[by_value] -= 1
                counts[by_rank] -= 1
                counts[by_card] -= 1
                if level < self._known:
                    self._known = level
        if not absent:
            return []
        none_left = f"it has no {listed(dict.fromkeys(absent), 'or')} left"
        return [(TOO_MANY, none_left)]
