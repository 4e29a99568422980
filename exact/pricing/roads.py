"""The next coup, when all that is known of the earlier ones is who won them."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from exact.bets.bet import Bet
from exact.bets.outcomes import outcomes, rules_for
from exact.bets.settling import LinesThatHold, Outcome
from exact.common.cache import cached
from exact.common.errors import InputError, argument, located, worded
from exact.engine import multisets
from exact.engine.arithmetic import Array
from exact.engine.deals import BY_VALUE, Grouping
from exact.engine.earlier_coups import Event, Run, TooManyCoups
from exact.engine.polynomial import Polynomial
from exact.engine.winners import winner_counts, winners
from exact.game.coup import MOST_CARDS, WINNERS, Winner, results_text
from exact.game.shoe import Shoe
from exact.game.tableau import VALUES, Tableau
from exact.language.expression import parse_expression
from exact.language.tally import Tally, tally
from exact.pricing.price import Price, price, price_of


@dataclass(frozen=True)
class Road:
    """The results so far from a shoe. Only their numbers matter, not their order."""

    results: tuple[Winner, ...]
    shoe: Shoe

    def winner_counts(self, tableau: Tableau) -> tuple[int, int, int, int]:
        """The deals that start with these results: by the next winner, and in all."""
        if self.shoe.replacement:
            return self._winner_counts_with_replacement(tableau)
        banker, player, tie = self._deals(winners(tableau), tableau)
        return banker, player, tie, banker + player + tie

    def price(self, bet: Bet, tableau: Tableau) -> Price:
        """A bet's figures on the next coup."""
        rules = rules_for(bet, tableau)
        self.winner_counts(rules)  # refuses what the bet's own game cannot deal
        if self.shoe.replacement:
            return price(bet, self.shoe, tableau)
        with located(bet.name):
            compiled = _tally_within_values(bet, rules)
            deals = self._deals(compiled.polynomial, rules)
        each = (Outcome.of(bet, key[0]) for key in compiled.keys)
        return price_of(bet, zip(each, deals, strict=True))

    def _winner_counts_with_replacement(self, tableau: Tableau) -> tuple[int, int, int, int]:
        """Coups are then independent."""
        counts = winner_counts(self.shoe, tableau)
        if not all(counts[WINNERS.index(result)] for result in self.results):
            raise _impossible(self.results)
        return counts

    def _deals(self, polynomial: Polynomial, tableau: Tableau) -> list[int]:
        """Each output of a polynomial in the next coup's cards."""
        by_values = _next_coup(tuple(sorted(self.results)), self.shoe, tableau)
        return _evaluate(polynomial, self.shoe, by_values)


def _tally_within_values(bet: Bet, tableau: Tableau) -> Tally:
    """The bet, compiled so that all the cards of each face have one value."""
    compiled = outcomes(bet, tableau).tally
    grouping = compiled.polynomial.grouping
    face_values = tuple(grouping.faces[face].value for face in grouping.face_of_card)
    if face_values == BY_VALUE.face_of_card:
        return compiled
    # Asking for the size has the coup played, and that tells values apart.
    return tally((LinesThatHold.of(bet), parse_expression("size")), tableau)


@cached
def _next_coup(results: tuple[Winner, ...], shoe: Shoe, tableau: Tableau) -> dict[int, Array]:
    """By size, the deals that give the results and then one ordering of each multiset of values."""
    if shoe.size < _fewest_cards(tableau) * (len(results) + 1):
        raise InputError(
            f"A shoe of {shoe.size} cards cannot deal {len(results) + 1} coups. "
            f"Give fewer results in {argument('after')}, or more cards."
        )
    ample = shoe.size >= MOST_CARDS * (len(results) + 1)
    events = {winner: _event(winner, tableau, ample) for winner in set(results)}
    try:
        deals = Run(shoe.counts_by("value"), [events[result] for result in results]).next_coup()
    except TooManyCoups:
        raise _too_many(results) from None

    with_results = deals[0][0]
    if not with_results:
        raise _impossible(results)
    finished = sum(_evaluate(winners(tableau), shoe, deals))
    if finished < with_results:
        raise InputError(
            "After these results the next coup can run out of cards: the chance of that is "
            f"{1 - Fraction(finished, with_results)}. Give fewer results in {argument('after')}, "
            f"or at least {MOST_CARDS * (len(results) + 1)} cards."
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


def _evaluate(polynomial: Polynomial, shoe: Shoe, by_values: dict[int, Array]) -> list[int]:
    """Each output, with these counts in place of the ways to deal each multiset of values."""
    return polynomial.at_scaled(shoe, partial(_earlier_ways, by_values, polynomial.grouping, shoe))


def _earlier_ways(by_values: dict[int, Array], grouping: Grouping, shoe: Shoe, size: int) -> Array:
    """For each multiset of faces, the ways to deal all the other cards once it is set aside.

    Results depend on values alone, so multisets with the same values have the same ways.
    """
    faces = grouping.faces
    has_value = np.array([[face.value == value for face in faces] for value in VALUES], np.intp)
    values = multisets.numbers(has_value @ multisets.exponents(len(faces), size))
    own_ways = multisets.monomials(shoe.counts_by("value"), size, replacement=False, dtype=object)
    ways: Array = by_values[size] // np.maximum(own_ways, 1)
    of_faces: Array = ways[values]
    return of_faces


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
