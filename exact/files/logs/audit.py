"""Replaying a logged coup against the tableau and the shoe."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from exact.common.errors import how_many, listed, quote
from exact.files.logs.logged_coup import Held, LoggedCoup
from exact.game.cards import DETAILS, KINDS, Card
from exact.game.coup import banker_rule, player_rule, winner_of
from exact.game.shoe import Shoe
from exact.game.tableau import NATURAL, Tableau

Fault = tuple[str, str]  # a cause, under which faults are counted, and the rule or the particulars

NO_CARDS = "No cards are logged"
TOO_MANY = "More copies of a card than the shoe holds"
UNREADABLE = "A cell cannot be read"


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong with a logged coup.

    Attributes
    ----------
    coup : int
        The coup's place in the whole log, from 1.
    line : int
        Its line, row or record. For a wrong pay, that of the bet.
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


# The counts by value, by rank and by card stand in one list. Its last entry never runs out, and
# stands in wherever a card or the shoe lacks the detail.
_ALL_KINDS = [(detail, kind) for detail in DETAILS for kind in KINDS[detail]]
_ENDLESS = 2**62
_LAST = -1
_LEVELS = (slice(0, 10), slice(10, 23), slice(23, 75))  # for each of the DETAILS


class _Places(NamedTuple):
    """The place of a card's detail in DETAILS, and those of its counts in the list."""

    level: int
    by_value: int
    by_rank: int
    by_card: int


def _places(card: Card) -> _Places:
    level = DETAILS.index(card.detail)
    places = [_LAST, _LAST, _LAST]
    for at, detail in enumerate(DETAILS[: level + 1]):
        places[at] = _ALL_KINDS.index((detail, card.blurred(detail)))
    return _Places(level, *places)


_PLACES = {str(card): tuple(_places(card)) for _, card in _ALL_KINDS}  # plain tuples unpack faster


@lru_cache(maxsize=4)
def _all_counts(shoe: Shoe) -> tuple[int, ...]:
    known = DETAILS[: DETAILS.index(shoe.known_by) + 1]
    counts = [count for detail in known for count in shoe.counts_by(detail)]
    return (*counts, *[_ENDLESS] * (len(_ALL_KINDS) + 1 - len(counts)))


class Remaining:
    """A shoe as cards leave it, by the rules of `Shoe.without` but fast enough for long logs.

    Counts are kept in every detail, so that a ninth Kh is caught even after an unsuited card.
    It `ran_over` once it was asked for a card that it did not hold.
    """

    def __init__(self, shoe: Shoe) -> None:
        self._known = DETAILS.index(shoe.known_by)
        self._counts = list(_all_counts(shoe))
        self._replacement = shoe.replacement
        self.ran_over = False

    def counts(self) -> tuple[int, ...]:
        return tuple(self._counts[_LEVELS[self._known]])

    def take(self, cards: Held) -> list[Fault]:
        """Cards that the shoe does not hold change nothing."""
        counts = self._counts
        absent = []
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
        self.ran_over = True
        return [(TOO_MANY, f"it has no {listed(dict.fromkeys(absent), 'or')} left")]
