"""A shoe as the cards of a log leave it."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from exact.common.errors import listed
from exact.game.cards import DETAILS, KINDS, Card
from exact.game.shoe import Shoe
from exact.logs.logged_coup import Held
from exact.logs.problems import TOO_MANY, Fault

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
