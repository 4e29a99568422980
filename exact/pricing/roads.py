"""The next coup, when all that is known of the earlier ones is who won them."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError, argument, worded
from exact.engine import multisets
from exact.engine.arithmetic import Array
from exact.engine.earlier_coups import Event, Run, TooManyCoups
from exact.engine.polynomial import Polynomial
from exact.engine.winners import winner_counts, winners
from exact.game.counts import Counts
from exact.game.coup import MOST_CARDS, WINNERS, Winner, results_text
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau


def deals_after(
    results: tuple[Winner, ...], polynomial: Polynomial, shoe: Shoe, tableau: Tableau
) -> list[int]:
    """Each output for the next coup, in deals that start with these results, times its `cases`.

    Only the numbers of the results matter, not their order. They depend on values alone, so what
    else the polynomial reads is averaged over first.
    """
    if shoe.replacement:  # coups are then independent
        counts = winner_counts(shoe, tableau)
        if not all(counts[WINNERS.index(result)] for result in results):
            raise _impossible(results)
        return polynomial.at(shoe)
    values = shoe.counts_by("value")
    finer = [level for level in shoe.require(polynomial.needs) if len(level) > len(values)]
    deals = _next_coup(tuple(sorted(results)), values, shoe.unseen, tableau)
    by_value, scale = polynomial.averaged_down([*finer, values])
    cases = polynomial.cases(shoe)
    return [value * cases // scale for value in _evaluate(by_value, deals)]


@cached
def _next_coup(
    results: tuple[Winner, ...], values: Counts, unseen: int, tableau: Tableau
) -> dict[int, Array]:
    """By size, the deals that give the results and then one ordering of each multiset of values."""
    cards, coups = sum(values) - unseen, len(results) + 1
    if cards < _fewest_cards(tableau) * coups:
        raise InputError(
            f"A shoe of {cards} cards cannot deal {coups} coups. "
            f"Give fewer results in {argument('after')}, or more cards."
        )
    ample = cards >= MOST_CARDS * coups
    events = {winner: _event(winner, tableau, ample) for winner in set(results)}
    try:
        deals = Run(values, [events[result] for result in results], unseen).next_coup()
    except TooManyCoups:
        raise _too_many(results) from None

    with_results = deals[0][0]
    if not with_results:
        raise _impossible(results)
    finished = sum(_evaluate(winners(tableau), deals))
    if finished < with_results:
        raise InputError(
            "After these results the next coup can run out of cards: the chance of that is "
            f"{1 - Fraction(finished, with_results)}. Give fewer results in {argument('after')}, "
            f"or at least {MOST_CARDS * coups} cards."
        )
    return deals


def _fewest_cards(tableau: Tableau) -> int:
    return min(terms.degree for terms in winners(tableau).plain)


def _event(winner: Winner, tableau: Tableau, ample: bool) -> Event:
    """If no coup can run out of cards, short ones are filled out, which leaves fewer terms."""
    polynomial = winners(tableau)
    output = WINNERS.index(winner)
    if ample:
        return {polynomial.degree: polynomial.coefficients()[output]}
    event: dict[int, Array] = {}
    for terms in polynomial.plain:
        none = np.zeros(multisets.count(terms.kinds, terms.degree), np.int64)
        won = terms.output == output
        event.setdefault(terms.degree, none)[terms.multiset[won]] += terms.coefficient[won]
    return event


def _evaluate(polynomial: Polynomial, deals: dict[int, Array]) -> list[int]:
    """Each output, with these counts in place of the ways to deal each multiset of values."""
    parts = [terms.summed(deals[terms.degree], polynomial.outputs) for terms in polynomial.plain]
    return list(map(sum, zip(*parts, strict=True)))


def _impossible(results: tuple[Winner, ...]) -> InputError:
    return InputError(
        f"This shoe cannot give these results, in any order: {results_text(results)}. "
        f"Check {argument('after')} and the shoe, which must be as it was before them."
    )


def _too_many(results: tuple[Winner, ...]) -> InputError:
    simulate = worded(
        python="exact.simulate(bet, after=...)", command="'exact simulate BET --after RESULTS'"
    )
    return InputError(
        f"Exact odds after {len(results)} results from this shoe would take too long. "
        "One or two can be given for any shoe, and more for a small one. "
        f"For longer patterns, use {simulate}."
    )
