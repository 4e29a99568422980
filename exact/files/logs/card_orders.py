"""The orders in which a log may list the cards of a coup, and the hands that each gives."""

from functools import cached_property
from itertools import product

from exact.files.logs.audit import Referee
from exact.files.logs.logged_coup import Held, LoggedCoup
from exact.game.coup import total_of
from exact.game.tableau import Tableau

CARD_ORDERS = {
    "deal": "in deal order",
    "hands": "as all of Player's, then all of Banker's",
    "pairs": "as Player's two, Banker's two, then third cards",
    "lost": "in no order within each hand",
}
LIST_ORDERS = ("deal", "hands", "pairs")  # those for cards that are not split by side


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

    def split(self, cards: Held, coup: LoggedCoup, gap: int | None = None) -> None:
        """Give a coup its hands from one list. `gap` is an empty place among six, from 0."""
        if self.order == "hands":
            size = self._size_of_player(cards, coup, gap)
            coup.player, coup.banker = cards[:size], cards[size:]
            return
        if self.order == "pairs":
            player, banker = cards[:2], cards[2:4]
        else:
            player, banker = cards[0:4:2], cards[1:4:2]
        thirds = cards[4:]
        # A lone fifth card goes where its place, or else the tableau, sends it.
        if len(thirds) == 1 and (gap == 4 or not self.tableau.player_draws(total_of(player))):
            coup.player, coup.banker = player, banker + thirds
        else:
            coup.player, coup.banker = player + thirds[::2], banker + thirds[1::2]

    def _size_of_player(self, cards: Held, coup: LoggedCoup, gap: int | None) -> int:
        if len(cards) != 5:
            return (len(cards) + 1) // 2
        if gap == 2:
            return 2
        by_the_rules = 3 if self.tableau.player_draws(total_of(cards[:2])) else 2
        logged = (coup.player_total, coup.banker_total)
        for size in (by_the_rules, 5 - by_the_rules):
            if logged == (total_of(cards[:size]), total_of(cards[size:])):
                return size
        return by_the_rules

    def arrange(self, coup: LoggedCoup) -> None:
        """If the order within each hand was lost, find one that the rules allow."""
        if self.order != "lost":
            return
        coup.ordered = False
        for player, banker in product(_with_each_third(coup.player), _with_each_third(coup.banker)):
            if not self.referee.faults(LoggedCoup(coup.line, "", {}, player, banker)):
                coup.player, coup.banker = player, banker
                return
