"""Walking the tableau: every sequence of cards that a coup can be.

A seat is a place on the table: 0, 2 and 4 are Player's cards, and 1, 3 and 5 are Banker's.
A card's face is the kind that it counts as: one of 10 values, of 13 ranks, or of any groups.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from exact.common.cache import cached
from exact.engine import multisets
from exact.engine.arithmetic import Array
from exact.engine.grouping import Faces
from exact.game.cards import RANKS, SUITS, Card
from exact.game.tableau import NATURAL, VALUES, Tableau

Seats = tuple[int, ...]

PLAYER: Seats = (0, 2, 4)
BANKER: Seats = (1, 3, 5)
FIRST_FOUR: Seats = (0, 1, 2, 3)
SPARE: Seats = (6, 7, 8)  # the cards that come next in the shoe, when the coup does not take them

# The seats that a coup can fill, in deal order.
SHAPES: tuple[Seats, ...] = (FIRST_FOUR, (*FIRST_FOUR, 4), (*FIRST_FOUR, 5), (*FIRST_FOUR, 4, 5))


def card_parts(cards: Faces) -> dict[str, Array]:
    """Each card's "total" (its value), "rank" and "suit", as numbers. What is unknown is 0."""
    return {
        "total": np.array([card.value for card in cards], np.int8),
        "rank": np.array([RANKS.index(card.rank or RANKS[0]) for card in cards], np.int8),
        "suit": np.array([SUITS.index(card.suit or SUITS[0]) for card in cards], np.int8),
    }


@dataclass(frozen=True, eq=False)
class Deals:
    """Sequences of cards from the shoe that fill the same seats, one a column.

    `outside` is Player's first card if that does not come from the shoe.
    """

    cards: Faces
    seats: Seats
    faces: Array  # [place in `seats`, deal]
    values: Array  # likewise
    multiset: Array  # the number of each deal's multiset of faces
    outside: Card | None = None

    def __len__(self) -> int:
        return len(self.multiset)

    @property
    def kinds(self) -> int:
        return len(self.cards)

    def part(self, name: str, seat: int) -> Array:
        """One of the `card_parts` of the card in a seat."""
        if self.outside and seat == PLAYER[0]:
            return np.repeat(card_parts((self.outside,))[name], len(self))
        place = self.seats.index(seat)
        if name == "total":
            return np.asarray(self.values[place])
        by_face = card_parts(self.cards)[name]
        if by_face.tolist() == list(range(self.kinds)):
            return np.asarray(self.faces[place])
        return np.asarray(by_face.take(self.faces[place]))

    def total(self, seats: Seats) -> Array:
        """The baccarat total of the cards in these seats; for one seat, the card's value."""
        total: Array = self.part("total", seats[0])
        for seat in seats[1:]:
            # Unsigned, a total under 10 wraps when 10 is taken away. This is quicker than %.
            both = (total + self.part("total", seat)).view(np.uint8)
            total = np.minimum(both, both - np.uint8(10)).view(np.int8)
        return total

    def __getitem__(self, chosen: slice | Array) -> Deals:
        """Some of the deals, by a slice or by their numbers."""
        if isinstance(chosen, slice):
            faces, values = self.faces[:, chosen], self.values[:, chosen]
        else:
            faces, values = self.faces.take(chosen, axis=1), self.values.take(chosen, axis=1)
        return replace(self, faces=faces, values=values, multiset=self.multiset[chosen])

    def where(self, keep: Array) -> Deals:
        return self[np.flatnonzero(keep)]

    def dealing(self, *seats: int) -> Deals:
        """Each of these sequences, followed by every possible card in each further seat."""
        deals = self
        for seat in seats:
            if not (self.outside and seat == PLAYER[0]):
                deals = deals._with_seat(seat)
        return deals

    def _with_seat(self, seat: int) -> Deals:
        grown = multisets.grown(self.kinds, len(self.seats))
        return replace(
            self,
            seats=(*self.seats, seat),
            faces=_followed_by(self.faces, np.arange(self.kinds)),
            values=_followed_by(self.values, card_parts(self.cards)["total"]),
            multiset=grown.take(self.multiset, axis=0).ravel(),
        )


def _followed_by(sequences: Array, endings: Array) -> Array:
    """Each column, once with each ending."""
    longer = np.empty((len(sequences) + 1, sequences.shape[1], len(endings)), np.int8)
    longer[:-1] = sequences[:, :, None]
    longer[-1] = endings
    return longer.reshape(len(longer), -1)


def any_cards(cards: Faces, seats: Seats, outside: Card | None = None) -> Deals:
    """Every way to fill the seats, whatever the tableau says."""
    nothing = np.empty((0, 1), np.int8)
    return Deals(cards, (), nothing, nothing, np.zeros(1, np.intp), outside).dealing(*seats)


@cached
def coups(tableau: Tableau, cards: Faces) -> dict[Seats, Deals]:
    """Every coup that the tableau can deal, by shape."""
    player_rule = np.array([tableau.player_draws(total) for total in VALUES])
    thirds = [*VALUES, None]
    banker_rule = np.array([[tableau.banker_draws(t, third) for third in thirds] for t in VALUES])

    opened = any_cards(cards, FIRST_FOUR, tableau.player_starts_with)
    player = opened.total(PLAYER[:2])
    banker = opened.total(BANKER[:2])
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
    return dict(zip(SHAPES, finished, strict=True))
