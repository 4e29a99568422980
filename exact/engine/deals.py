"""Walking the tableau: every sequence of cards that a coup can be.

A seat is a place on the table: 0, 2 and 4 are Player's cards, and 1, 3 and 5 are Banker's.
A card's face is the kind that it counts as: one of 10 values, of 13 ranks, or of any groups.
"""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from exact.engine.arithmetic import Array
from exact.engine.multisets import grown
from exact.game.cards import RANKS, SUITS, Card
from exact.game.tableau import NATURAL, VALUES, Tableau

Seats = tuple[int, ...]
Faces = tuple[Card, ...]  # a card to stand for each face

PLAYER: Seats = (0, 2, 4)
BANKER: Seats = (1, 3, 5)
FIRST_FOUR: Seats = (0, 1, 2, 3)
SPARE: Seats = (6, 7)  # the cards that come next in the shoe, when the coup does not take them

# The seats that a coup can fill, in deal order.
SHAPES: tuple[Seats, ...] = (FIRST_FOUR, (*FIRST_FOUR, 4), (*FIRST_FOUR, 5), (*FIRST_FOUR, 4, 5))


@lru_cache(maxsize=16)
def card_parts(cards: Faces) -> dict[str, Array]:
    """Each card's "total" (its value), "rank" and "suit", as numbers. What is unknown is 0."""
    parts = [(x.value, RANKS.index(x.rank or "A"), SUITS.index(x.suit or "s")) for x in cards]
    return dict(zip(("total", "rank", "suit"), np.array(parts, np.int8).T.copy(), strict=True))


@dataclass(frozen=True, eq=False)
class Deals:
    """Sequences of cards that fill the same seats. Each column of `faces` is one sequence."""

    cards: Faces
    seats: Seats
    faces: Array
    multiset: Array  # the number of each sequence's multiset of faces
    _totals: dict[Seats, Array] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.multiset)

    @property
    def kinds(self) -> int:
        return len(self.cards)

    def part(self, name: str, seat: int, rows: slice = slice(None)) -> Array:
        """One of the `card_parts` of the card in a seat."""
        face, by_face = self.faces[self.seats.index(seat), rows], card_parts(self.cards)[name]
        part: Array = face if by_face.tolist() == list(range(self.kinds)) else by_face[face]
        return part

    def total(self, seats: Seats) -> Array:
        """The baccarat total of the cards in these seats; for one seat, the card's value."""
        if seats not in self._totals:
            if len(seats) > 1:
                both = self.total(seats[:-1]) + self.total(seats[-1:])
                total = both - np.int8(10) * (both >= 10)
            else:
                total = self.part("total", seats[0])
            self._totals[seats] = total
        return self._totals[seats]

    def where(self, keep: Array) -> "Deals":
        return Deals(self.cards, self.seats, self.faces.compress(keep, axis=1), self.multiset[keep])

    def dealing(self, *seats: int) -> "Deals":
        """Each of these sequences, followed by every possible card in each further seat."""
        if not seats:
            return self
        faces = np.empty((len(self.seats) + 1, len(self), self.kinds), np.int8)
        faces[:-1] = self.faces[:, :, None]
        faces[-1] = np.arange(self.kinds)
        multiset = grown(self.kinds, len(self.seats))[self.multiset].ravel()
        longer = Deals(self.cards, (*self.seats, seats[0]), faces.reshape(len(faces), -1), multiset)
        return longer.dealing(*seats[1:])


def any_cards(cards: Faces, seats: Seats) -> Deals:
    """Every way to fill the seats, whatever the tableau says."""
    return Deals(cards, (), np.empty((0, 1), np.int8), np.zeros(1, np.intp)).dealing(*seats)


@lru_cache(maxsize=6)
def coups(tableau: Tableau, cards: Faces) -> dict[Seats, Deals]:
    """Every coup that the tableau can deal, by shape."""
    player_rule = np.array([tableau.player_draws(total) for total in VALUES])
    thirds = [*VALUES, None]
    banker_rule = np.array([[tableau.banker_draws(t, third) for third in thirds] for t in VALUES])

    opened = any_cards(cards, FIRST_FOUR)
    player, banker = opened.total(PLAYER[:2]), opened.total(BANKER[:2])
    no_natural = (player < NATURAL) & (banker < NATURAL)
    player_draws = no_natural & player_rule[player]
    only_banker_draws = no_natural & ~player_draws & banker_rule[banker, -1]

    player_drew = opened.where(player_draws).dealing(PLAYER[2])
    both_draw = banker_rule[player_drew.total(BANKER[:2]), player_drew.total(PLAYER[2:])]
    finished = (
        opened.where(~player_draws & ~only_banker_draws),
        player_drew.where(~both_draw),
        opened.where(only_banker_draws).dealing(BANKER[2]),
        player_drew.where(both_draw).dealing(BANKER[2]),
    )
    return {deals.seats: deals for deals in finished}
