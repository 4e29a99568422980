"""The exact sum of a modest number of coups."""

from __future__ import annotations

import heapq
import math

from exact.risks.amounts import fits_a_fraction
from exact.risks.ending import ExactEnding
from exact.risks.lattice import Lattice

MOST_PRODUCTS = 1_000_000  # of long integers: about a second
MOST_BITS = 800_000_000  # in all the weights together: 100 MB


def possible_results(coup: Lattice, coups: int) -> int:
    """A bound on the number of different sums of so many coups."""
    on_the_grid = coups * (coup.highest - coup.lowest) + 1
    return min(on_the_grid, math.comb(coups + len(coup.weights) - 1, coups))


def is_short(coup: Lattice, coups: int) -> bool:
    """Whether the exact sum is practical."""
    if not fits_a_fraction(coup.total, coups):
        return False
    results = possible_results(coup, coups)
    bits = results * coups * coup.total.bit_length()
    return coups == 1 or (results * len(coup.weights) <= MOST_PRODUCTS and bits <= MOST_BITS)


def short_sum(coup: Lattice, coups: int) -> ExactEnding:
    """The sum of coups whose lowest place is 0.

    Its weights are the coefficients of Q = P^n, where P has the coup's. From P Q' = n P' Q, each
    follows from those before it (J. C. P. Miller's recurrence), so no lower power is needed.
    """
    if coups == 1:
        return ExactEnding(coup.grid, coup.weights)
    (_, lowest_weight), *moves = coup.weights.items()
    weights = {}
    owed = {0: lowest_weight**coups}
    waiting = [0]
    while waiting:
        place = heapq.heappop(waiting)
        weight = owed.pop(place) // (place * lowest_weight or 1)
        if not weight:
            continue
        weights[place] = weight
        for move, move_weight in moves:
            if place + move not in owed:
                owed[place + move] = 0
                heapq.heappush(waiting, place + move)
            owed[place + move] += (coups * move - place) * move_weight * weight
    return ExactEnding(coup.grid_after(coups), weights)
