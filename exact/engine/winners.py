"""Who wins, and whether a short shoe can finish its coup."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from exact.common.errors import InputError
from exact.engine.arithmetic import FLOAT_LIMIT, all_deals
from exact.engine.bilinear import Forms
from exact.engine.deals import BANKER, PLAYER, coups
from exact.engine.polynomial import Polynomial, Terms
from exact.game.cards import KINDS
from exact.game.coup import MOST_CARDS, WINNERS, winner_of
from exact.game.tableau import VALUES, Tableau


@lru_cache(maxsize=16)
def winners(tableau: Tableau) -> Polynomial:
    """Coups labelled by their place in WINNERS."""
    label = np.array([WINNERS.index(winner_of(p, b)) for p in VALUES for b in VALUES], np.int8)
    parts = []
    for seats, deals in coups(tableau, KINDS["value"]).items():
        player, banker = (tuple(s for s in hand if s in seats) for hand in (PLAYER, BANKER))
        totals = deals.total(player) * np.int8(len(VALUES)) + deals.total(banker)
        parts.append(Terms.tally(deals, label.take(totals)))
    return Polynomial(len(VALUES), tuple(parts))


@lru_cache(maxsize=16)
def winner_forms(tableau: Tableau) -> Forms:
    """Banker's and Player's wins. Ties are what is left of the total."""
    polynomial = winners(tableau)
    coefficients = np.array([polynomial.coefficients({label: 1}) for label in (0, 1)])
    return Forms(polynomial.kinds, polynomial.degree, coefficients)


def winner_counts(
    values: Sequence[int], replacement: bool, tableau: Tableau
) -> tuple[int, int, int, int]:
    """Banker's wins, Player's wins, ties and all deals, from the counts by value."""
    cards = sum(values)
    total = all_deals(cards, replacement)
    if total < FLOAT_LIMIT and (replacement or cards >= MOST_CARDS):
        banker, player = winner_forms(tableau).evaluate_one(values, replacement)
        return banker, player, total - banker - player, total
    counts = winners(tableau).count(values, replacement)
    if counts.total() < total:
        raise InputError(
            f"A coup can run out of cards: with {cards} in the shoe, the chance of that is "
            f"{1 - Fraction(counts.total(), total)}. "
            f"Give the shoe at least {MOST_CARDS} cards, or deal with replacement."
        )
    return counts[0], counts[1], counts[2], total


def require_playable(values: Sequence[int], replacement: bool, tableau: Tableau) -> None:
    """Refuse a shoe that can run out in mid-coup."""
    if not replacement and sum(values) < MOST_CARDS:
        winner_counts(values, replacement, tableau)
