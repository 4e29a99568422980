"""Who wins, and whether a short shoe can finish its coup."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError, located
from exact.engine.arithmetic import Array, all_deals
from exact.engine.deals import BANKER, BY_VALUE, PLAYER, Terms, coups, shoe_sizes
from exact.engine.polynomial import Polynomial
from exact.game.coup import MOST_CARDS, WINNERS, winner_of
from exact.game.shoe import Shoe
from exact.game.tableau import VALUES, Tableau


@cached
def winners(tableau: Tableau) -> Polynomial:
    """An output for each of the WINNERS."""
    labels = np.array([WINNERS.index(winner_of(p, b)) + 1 for p in VALUES for b in VALUES])
    parts = []
    first_two = (BANKER[:2],) if tableau.player_starts_with else (PLAYER[:2], BANKER[:2])
    for shape, deals in coups(tableau, BY_VALUE.faces, first_two).items():
        player = deals.total(tuple(seat for seat in PLAYER if seat in shape))
        banker = deals.total(tuple(seat for seat in BANKER if seat in shape))
        parts.append(Terms.counting(deals, player * np.int8(len(VALUES)) + banker, labels))
    return Polynomial(BY_VALUE, len(WINNERS), tuple(parts))


@cached
def wins(tableau: Tableau) -> Polynomial:
    """Banker's wins and Player's. Where every coup can be finished, ties are what they leave."""
    return winners(tableau).combined([[1, 0, 0], [0, 1, 0]])


def winner_counts(shoe: Shoe, tableau: Tableau) -> tuple[int, int, int, int]:
    """Banker's wins, Player's wins, ties and all deals."""
    require_playable(shoe, tableau)
    total = all_deals(shoe.size, shoe.replacement)
    banker, player = wins(tableau).at(shoe)
    return banker, player, total - banker - player, total


def winner_counts_of_many(
    counts: Array, replacement: bool, tableau: Tableau, workers: int = 1
) -> tuple[Array, Array, Array, Array]:
    """The same, for shoes `counts[shoe, kind]` that can all finish their coup."""
    counted = wins(tableau).at_many(counts, replacement, workers, length=MOST_CARDS)
    banker, player = counted.deals.astype(counted.total.dtype, copy=False)
    return banker, player, counted.total - banker - player, counted.total


def chance_of_running_out(shoe: Shoe, tableau: Tableau) -> Fraction:
    if shoe.replacement or shoe.size >= MOST_CARDS:
        return Fraction(0)
    finished = sum(winners(tableau).at(shoe))
    return 1 - Fraction(finished, all_deals(shoe.size, shoe.replacement))


def require_playable(shoe: Shoe, tableau: Tableau) -> None:
    """Refuse a shoe that can run out in mid-coup."""
    if shoe.size < MOST_CARDS and (chance := chance_of_running_out(shoe, tableau)):
        raise InputError(
            f"A coup can run out of cards: with {shoe.size} in the shoe, the chance of that is "
            f"{chance}. Give the shoe at least {MOST_CARDS} cards, or deal with replacement."
        )


def _row_of_counts(row: int) -> str:
    return f"counts[{row}]"


def require_all_playable(
    counts: Array, replacement: bool, tableau: Tableau, place: Callable[[int], str] = _row_of_counts
) -> None:
    """Refuse the first of many shoes that is empty or can run out, naming its `place`."""
    for row in np.flatnonzero(shoe_sizes(counts) < MOST_CARDS).tolist():
        with located(place(row)):
            require_playable(Shoe(tuple(counts[row].tolist()), replacement), tableau)
