"""A run of logged coups as arrays, which is how the checks of a whole log read them."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from exact.engine.arithmetic import Array
from exact.engine.deals import BANKER, PLAYER
from exact.game.cards import DETAILS, KINDS, Card, Detail
from exact.game.coup import MOST_CARDS, WINNERS, winner_of
from exact.game.tableau import VALUES, Tableau
from exact.logs.logged_coup import Held, LoggedCoup
from exact.logs.referee import Referee

NO_CARD = -1
UNKNOWN = -2  # a card that is not logged in the detail asked for
NO_WINNER = -1
STOOD = len(VALUES)  # in place of the value of Player's third card

# A card's code is its place here. Tables by code have one more entry, which NO_CARD finds.
_CARDS = tuple(dict.fromkeys(card for detail in DETAILS for card in KINDS[detail]))
_CODES = {str(card): code for code, card in enumerate(_CARDS)}
_WINNER_BY_TOTALS = np.array([[WINNERS.index(winner_of(p, b)) for b in VALUES] for p in VALUES])


def code_of(card: Card) -> int:
    return _CODES[str(card)]


@cache
def _kind_by_code(detail: Detail) -> Array:
    places = {kind: place for place, kind in enumerate(KINDS[detail])}
    return np.array([*(places.get(card.blurred(detail), UNKNOWN) for card in _CARDS), NO_CARD])


def kinds(cards: Array, detail: Detail) -> Array:
    """For codes of cards, their places in `KINDS[detail]`, or NO_CARD, or UNKNOWN."""
    found: Array = _kind_by_code(detail)[cards]
    return found


class Play(NamedTuple):
    """How each coup went: the two-card totals, and the values of third cards or STOOD."""

    player: Array
    banker: Array
    player_third: Array
    banker_third: Array

    @classmethod
    def of(cls, cards: Array) -> "Play":
        values = kinds(cards, "value")
        values[values == NO_CARD] = STOOD
        return cls(
            player=values[:, PLAYER[:2]].sum(axis=1) % 10,
            banker=values[:, BANKER[:2]].sum(axis=1) % 10,
            player_third=values[:, PLAYER[2]],
            banker_third=values[:, BANKER[2]],
        )

    def winners(self) -> Array:
        """Places in WINNERS. Adding STOOD, which is 10, leaves a total as it is."""
        player = (self.player + self.player_third) % 10
        banker = (self.banker + self.banker_third) % 10
        found: Array = _WINNER_BY_TOTALS[player, banker]
        return found


@cache
def _right_draws(tableau: Tableau) -> Array:
    """`[Player's total, Player's third card, Banker's total, whether Banker drew]`."""
    referee = Referee(tableau)
    thirds = [*VALUES, None]
    cases = product(VALUES, thirds, VALUES, (False, True))
    right = [not referee.wrong_draws(*case) for case in cases]
    return np.reshape(right, (len(VALUES), len(thirds), len(VALUES), 2))


def are_legal(cards: Array, tableau: Tableau) -> Array:
    """Whether each coup has two hands that the rules could give."""
    play = Play.of(cards)
    banker_drew = (play.banker_third != STOOD).astype(np.intp)
    legal: Array = _right_draws(tableau)[play.player, play.player_third, play.banker, banker_drew]
    legal &= (cards[:, : PLAYER[2]] != NO_CARD).all(axis=1)
    if start := tableau.player_starts_with:
        legal &= kinds(cards[:, 0], start.detail) == KINDS[start.detail].index(start)
    return legal


def every_order(cards: Array) -> Array:
    """`[coup, order, seat]`: each coup with its hands in every order, legal or not."""
    orders = np.empty((36, MOST_CARDS), np.intp)
    pairs = product(permutations(PLAYER), permutations(BANKER))
    for order, (player, banker) in zip(orders, pairs, strict=True):
        order[list(PLAYER)] = player
        order[list(BANKER)] = banker
    return cards[:, orders]


def _seated(hands: list[Held]) -> Array:
    """`[coup, seat of the hand]`. A hand of the wrong size has no card."""
    sizes = np.fromiter(map(len, hands), np.intp, len(hands))
    codes = np.frombuffer(bytes([_CODES[card._text] for hand in hands for card in hand]), np.int8)
    fits = (sizes == 2) | (sizes == 3)
    filled = (np.arange(3) < sizes[:, None]) & fits[:, None]
    seats = np.full((len(hands), 3), NO_CARD, np.int8)
    seats[filled] = codes[np.repeat(fits, sizes)]
    return seats


class CoupArrays:
    """Each array has an entry for each coup.

    Attributes
    ----------
    cards : array
        `[coup, seat]`, as codes. All are NO_CARD unless the coup is `whole`.
    whole, legal : array of bool
        Whether both hands are known, and whether they also follow the rules.
    ordered, starts_shoe : array of bool
        As in `LoggedCoup`.
    winner : array
        A place in WINNERS: by the cards if they are whole, or else as logged, or NO_WINNER.
    table : array
        A number for the coup's table.
    ran_over : array of bool
        Whether its shoe has by then given a card that it did not hold, so that it is not known.
    """

    def __init__(
        self, coups: Sequence[LoggedCoup], tableau: Tableau, tables: list[int], ran_over: list[bool]
    ) -> None:
        self.tableau = tableau
        self.table = np.array(tables, np.int32)
        self.ran_over = np.array(ran_over)
        self.ordered = np.array([coup.ordered for coup in coups])
        self.starts_shoe = np.array([coup.starts_shoe for coup in coups])

        self.cards = np.empty((len(coups), MOST_CARDS), np.int8)
        self.cards[:, PLAYER] = _seated([coup.player for coup in coups])
        self.cards[:, BANKER] = _seated([coup.banker for coup in coups])
        lost = np.array([coup.cards_lost for coup in coups])
        self.whole = (self.cards[:, :2] != NO_CARD).all(axis=1) & ~lost
        self.cards[~self.whole] = NO_CARD
        self.legal = are_legal(self.cards, tableau)

        self.winner = Play.of(self.cards).winners()
        for row in np.flatnonzero(~self.whole).tolist():
            logged = coups[row].winner
            self.winner[row] = WINNERS.index(logged) if logged else NO_WINNER

    def __len__(self) -> int:
        return len(self.cards)

    def from_shoe(self, detail: Detail) -> Array:
        """The kinds of the cards, but for any that does not come from the shoe."""
        found = kinds(self.cards, detail)
        if self.tableau.player_starts_with:
            found[:, 0] = NO_CARD
        return found

    def winner_names(self) -> list[str]:
        """Empty text where the winner is not known."""
        names: list[str] = np.array([*WINNERS, ""], object)[self.winner].tolist()
        return names
