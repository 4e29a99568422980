"""The orders in which a log may list the cards of a coup, and the hands that each gives."""

from functools import cached_property
from itertools import permutations, product
from typing import NamedTuple

from exact.game.coup import total_of, winner_of
from exact.game.tableau import Tableau
from exact.logs.logged_coup import Held, LoggedCoup
from exact.logs.referee import Referee

CARD_ORDERS = {
    "deal": "in deal order",
    "hands": "as all of Player's, then all of Banker's",
    "banker-first": "as all of Banker's, then all of Player's",
    "pairs": "as Player's two, Banker's two, then third cards",
    "lost": "in no order within each hand",
}
LIST_ORDERS = ("deal", "hands", "banker-first", "pairs")  # for cards that are not split by side


class Spacing(NamedTuple):
    """What the way that a list is written shows: an empty place among six, or a dividing mark.

    The last place is a `gap` only in a log that keeps each card in its own place.
    """

    gap: int | None = None
    first_hand: int | None = None


NO_SPACING = Spacing()
LAST_PLACE = 5


def _has_totals(coup: LoggedCoup, hands: tuple[Held, Held]) -> bool:
    return (coup.player_total, coup.banker_total) == tuple(map(total_of, hands))


def _with_each_third(hand: Held) -> list[Held]:
    if len(hand) != 3:
        return [hand]
    first, second, third = hand
    return [hand, (first, third, second), (second, third, first)]


class Dealing:
    """The rules of a log's game, and the order of its cards."""

    def __init__(self, tableau: Tableau, order: str) -> None:
        self.tableau, self.order = tableau, order

    def __reduce__(self) -> tuple[object, ...]:
        return Dealing, (self.tableau, self.order)

    @cached_property
    def referee(self) -> Referee:
        return Referee(self.tableau)

    def split(self, cards: Held, coup: LoggedCoup, spacing: Spacing = NO_SPACING) -> None:
        """Give a coup its hands from one list."""
        if self.order in ("hands", "banker-first"):
            coup.player, coup.banker = self._whole_hands(cards, coup, spacing)
            return
        if self.order == "pairs":
            player, banker = cards[:2], cards[2:4]
        else:
            player, banker = cards[0:4:2], cards[1:4:2]
        thirds = cards[4:]
        if len(thirds) != 1:
            coup.player, coup.banker = player + thirds[::2], banker + thirds[1::2]
            return

        # A lone fifth card goes where its place, or the totals, or else the tableau send it.
        def merit(hands: tuple[Held, Held]) -> tuple[bool, bool, bool]:
            is_players = len(hands[0]) == 3
            is_in_place = spacing.gap == (LAST_PLACE if is_players else LAST_PLACE - 1)
            return is_in_place, _has_totals(coup, hands), is_players == self._player_draws(player)

        ways = (player + thirds, banker), (player, banker + thirds)
        coup.player, coup.banker = max(ways, key=merit)

    def _player_draws(self, hand: Held) -> bool:
        return self.tableau.player_draws(total_of(hand[:2]))

    def _cut(self, cards: Held, size: int) -> tuple[Held, Held]:
        """Player's hand and Banker's, if the first in the list has this size."""
        if self.order == "banker-first":
            return cards[size:], cards[:size]
        return cards[:size], cards[size:]

    def _whole_hands(self, cards: Held, coup: LoggedCoup, spacing: Spacing) -> tuple[Held, Held]:
        """Five cards are cut where the log shows, or its totals, or else the rules."""
        if spacing.first_hand is not None:
            return self._cut(cards, spacing.first_hand)
        if len(cards) != 5:
            return self._cut(cards, (len(cards) + 1) // 2)
        if spacing.gap == 2:
            return self._cut(cards, 2)
        if spacing.gap == LAST_PLACE:
            return self._cut(cards, 3)

        def merit(hands: tuple[Held, Held]) -> tuple[bool, bool, bool]:
            player, banker = hands
            has_totals = _has_totals(coup, hands)
            is_legal = not self.referee.faults(LoggedCoup(coup.line, "", {}, player, banker))
            return has_totals, is_legal, self._player_draws(player) == (len(player) == 3)

        cuts = sorted((self._cut(cards, 2), self._cut(cards, 3)), key=merit, reverse=True)
        if merit(cuts[0]) == merit(cuts[1]):
            return self._by_result(cuts, coup)
        return cuts[0]

    @staticmethod
    def _by_result(cuts: list[tuple[Held, Held]], coup: LoggedCoup) -> tuple[Held, Held]:
        """With Banker's cards first, both cuts can be legal."""
        coup.ordered = False
        return max(cuts, key=lambda hands: winner_of(*map(total_of, hands)) == coup.winner)

    def _orders_of(self, player: Held) -> list[Held]:
        """A card from outside the shoe can only be Player's first."""
        start = self.tableau.player_starts_with
        if start is None:
            return _with_each_third(player)
        orders = permutations(player) if 2 <= len(player) <= 3 else ()
        return [order for order in orders if order[0].value == start.value]

    def arrange(self, coup: LoggedCoup) -> None:
        """If the order within each hand was lost, find one that the rules allow."""
        if self.order != "lost":
            return
        coup.ordered = False
        for player, banker in product(self._orders_of(coup.player), _with_each_third(coup.banker)):
            if not self.referee.faults(LoggedCoup(coup.line, "", {}, player, banker)):
                coup.player, coup.banker = player, banker
                return
