"""How coups end and who wins them, and whether a short shoe can finish its coup."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError, located
from exact.engine.arithmetic import Array, all_deals
from exact.engine.deals import BY_VALUE, FIRST_TWO, Deals, Terms, classes_of, coups, shoe_sizes
from exact.engine.polynomial import Polynomial
from exact.game.coup import MOST_CARDS, WINNERS, winner_of
from exact.game.shoe import Shoe
from exact.game.tableau import VALUES, Tableau


@cached
def endings(tableau: Tableau) -> list[tuple[Deals, Terms]]:
    """For each shape, one coup with each pair of final totals, and the count of those like it.

    This one tally serves the winners, and every bet that reads only totals, sizes and naturals.
    """
    found = []
    for deals in coups(tableau, BY_VALUE.faces, FIRST_TWO):
        player, banker = map(deals.total, deals.hands)
        ending, examples = classes_of([(10 * player + banker, 0, 99)])
        counted = Terms.counting(deals, ending, np.arange(1, len(examples) + 1))
        found.append((deals[examples], counted))
    return found


def by_ending(tableau: Tableau, labels: Sequence[Array], outputs: int) -> Polynomial:
    """Each of the `endings` counted in output `labels[shape][ending] - 1`, or left out for 0."""
    parts = (
        Terms.summing(each.kinds, each.degree, its, each.output, each.multiset, each.coefficient)
        for (_, each), its in zip(endings(tableau), labels, strict=True)
    )
    return Polynomial(BY_VALUE, outputs, tuple(parts))


@cached
def winners(tableau: Tableau) -> Polynomial:
    """An output for each of the WINNERS."""
    label = np.array([[WINNERS.index(winner_of(p, b)) + 1 for b in VALUES] for p in VALUES])
    labels = [label[*map(examples.total, examples.hands)] for examples, _ in endings(tableau)]
    return by_ending(tableau, labels, len(WINNERS))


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


def require_playable(shoe: Shoe, tableau: Tableau) -> None:
    """Refuse a shoe that can run out in mid-coup."""
    if shoe.replacement or shoe.size >= MOST_CARDS:
        return
    if chance := 1 - Fraction(sum(winners(tableau).at(shoe)), all_deals(shoe.size, False)):
        raise InputError(
            f"A coup can run out of cards: with {shoe.size} in the shoe, the chance of that is "
            f"{chance}. Give the shoe at least {MOST_CARDS} cards, or deal with replacement."
        )


def require_all_playable(
    counts: Array,
    replacement: bool,
    tableau: Tableau,
    place: Callable[[int], str] = "counts[{}]".format,
) -> None:
    """Refuse the first of many shoes that is empty or can run out, naming its `place`."""
    for row in np.flatnonzero(shoe_sizes(counts) < MOST_CARDS).tolist():
        with located(place(row)):
            require_playable(Shoe(tuple(counts[row].tolist()), replacement), tableau)
