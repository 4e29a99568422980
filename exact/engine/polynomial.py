"""Events and returns as polynomials in the counts of the shoe.

This is the one place that chooses how a polynomial is evaluated, and in what arithmetic.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.progress import expect
from exact.engine import many_shoes, multisets
from exact.engine.arithmetic import INT64_LIMIT, Array, deal_length, fillings, ways
from exact.engine.deals import Grouping, Terms, Weights, counts_by, equal_rows, shoe_sizes
from exact.engine.many_shoes import Forms, Table
from exact.engine.suits import SuitedTerms
from exact.game.cards import KINDS, Detail
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe

_FEW_COEFFICIENTS = 16_000  # up to so many, a full table of them is quickest for one shoe
_SECONDS_A_COEFFICIENT = 1e-10
_COEFFICIENTS_A_CELL = 40  # in `effort`


class Counted(NamedTuple):
    """`deals[output, shoe]`, out of `total[shoe]`: int64, or Python integers if they are large."""

    deals: Array
    total: Array


@dataclass(frozen=True, eq=False)
class Polynomial:
    """For each of its outputs, a weighted count of ordered deals from any shoe.

    Deals of different lengths are kept apart, so that shoes of four or five cards have an answer.
    Each is counted once for every way to fill it out with cards that nobody looks at.
    """

    grouping: Grouping
    outputs: int
    plain: tuple[Terms, ...]
    suited: tuple[SuitedTerms, ...] = ()

    @property
    def kinds(self) -> int:
        return len(self.grouping.faces)

    @cached_property
    def degree(self) -> int:
        return max(part.degree for part in self.plain + self.suited)

    @property
    def needs(self) -> Detail:
        """The detail in which a shoe must be known."""
        return "card" if self.suited else self.grouping.needs

    @property
    def effort(self) -> int:
        """The work for one shoe, in coefficients. Unlike a forecast, it may decide a method."""
        return self._table_size + _COEFFICIENTS_A_CELL * sum(part.cells for part in self.suited)

    def seconds_for(self, sizes: Iterable[int]) -> float:
        """Roughly what shoes of these numbers of cards cost, on one core."""
        plain = _SECONDS_A_COEFFICIENT * self._table_size
        seconds = 0.0
        for cards, shoes in Counter(sizes).items():
            seconds += shoes * (plain + sum(part.seconds_a_shoe(cards) for part in self.suited))
        return seconds

    @cached_property
    def _table_size(self) -> int:
        return self.outputs * multisets.count(self.kinds, self.degree)

    def require_known(self, counts: Array) -> None:
        """Refuse rows of counts that are less detailed than it needs."""
        if counts.shape[1] < len(KINDS[self.needs]):
            counts_by(counts, self.needs)

    def deal_length(self, shoe: Shoe) -> int:
        """The cards in each deal that `at` counts: six at least, or the whole of a shorter shoe."""
        return deal_length(shoe.size, shoe.replacement, max(self.degree, MOST_CARDS))

    def at(self, shoe: Shoe) -> list[int]:
        """Each output for one shoe, in ordered deals of `deal_length` cards."""
        by_face = self.grouping.of_shoe(shoe)
        length = self.deal_length(shoe)
        if length == self.degree and self._table_size <= _FEW_COEFFICIENTS and self._is_simple:
            return _table(self).evaluate_one(by_face, shoe.replacement)
        return self._by_parts(shoe, length)

    @cached_property
    def _is_simple(self) -> bool:
        return not self.suited and all(part.coefficient.min(initial=0) >= 0 for part in self.plain)

    def _by_parts(self, shoe: Shoe, length: int) -> list[int]:
        def filled_out(counted: Array, used: int) -> Array:
            unread = fillings(shoe.size, used, length, shoe.replacement)
            return np.asarray(counted.astype(object) * unread)

        values = np.zeros(self.outputs, object)
        by_face = self.grouping.of_shoe(shoe)
        for terms in self.plain:
            values += filled_out(terms.at(by_face, shoe.replacement, self.outputs), terms.degree)
        for part in self.suited:
            by_suit = self.grouping.of_shoe_with_suits(shoe)
            values += filled_out(part.at_many(by_suit[None], shoe.replacement)[:, 0], part.degree)
        return [int(value) for value in values]

    def at_scaled(self, shoe: Shoe, factors_of: Callable[[int], Array]) -> list[int]:
        """Each output for one shoe, without replacement. Deals are not filled out.

        A deal of k cards counts `factors_of(k)[its multiset of faces]` times.
        """
        expect(sum(part.seconds_in_python_integers for part in self.suited), "Counting the suits")
        values = np.zeros(self.outputs, object)
        by_face = self.grouping.of_shoe(shoe)
        for terms in self.plain:
            values += terms.at_scaled(by_face, factors_of(terms.degree), self.outputs)
        for part in self.suited:
            by_suit = self.grouping.of_shoe_with_suits(shoe)
            values += part.at_scaled(by_suit, factors_of(part.degree))
        return [int(value) for value in values]

    def at_many(
        self, counts: Array, replacement: bool, workers: int = 1, length: int = 0
    ) -> Counted:
        """Each output for the shoes `counts[shoe, kind]`, known by value, rank or card.

        Deals are of `degree` cards, which keeps the numbers small, or of `length` if that is more.
        In a shorter shoe they are of all its cards.
        """
        self.require_known(counts)
        sizes = shoe_sizes(counts)
        length = max(length, self.degree)

        def fillings_of_each(dealt: int) -> Array:
            left = sizes if replacement else np.maximum(sizes - dealt, 0)
            return many_shoes.all_ways(left, length - dealt, replacement)

        total = many_shoes.all_ways(sizes, length, replacement)
        deals = self._plain_at_many(self.grouping.of_shoes(counts), replacement, workers)
        if length > self.degree:
            deals = _sum_of_products(np.zeros_like(deals), deals, fillings_of_each(self.degree))
        for part in self.suited:
            counted = part.at_many(self.grouping.with_suits(counts), replacement)
            deals = _sum_of_products(deals, counted, fillings_of_each(part.degree))
        if not replacement:
            for row in np.flatnonzero((sizes > 0) & (sizes < length)).tolist():
                shoe = Shoe(tuple(counts[row].tolist()))
                values = self._by_parts(shoe, shoe.size)
                if max(map(abs, values)) >= INT64_LIMIT:
                    deals = deals.astype(object)
                deals[:, row] = values
                total[row] = ways(shoe.size, shoe.size, replacement)
        return Counted(deals, total)

    def _plain_at_many(self, by_face: Array, replacement: bool, workers: int) -> Array:
        plan = _batch_plan(self)
        values = many_shoes.evaluate(plan.forms, by_face, replacement, workers)
        if plan.added is not None:
            values = values[plan.added]
        if plan.has_negatives:
            values = values[: self.outputs] - values[self.outputs :]
        return values

    def symbolic(
        self, counts: Sequence[Any], ways_to_deal: Callable[[Any, int], Any]
    ) -> list[tuple[int, list[Any]]]:
        """For counts of any type, each term of the first output: its coefficient and factors."""
        powers = multisets.exponents(self.kinds, self.degree).T.tolist()
        coefficients = self.coefficients()[0].tolist()
        return [
            (coefficient, list(map(ways_to_deal, counts, power)))
            for coefficient, power in zip(coefficients, powers, strict=True)
            if coefficient
        ]

    def coefficients(self) -> Array:
        """`[output, multiset]` of `degree` cards, for a polynomial with no suited part."""
        assert not self.suited
        return self._plain_coefficients()

    def _plain_coefficients(self) -> Array:
        """A shorter deal is filled out with every card that could follow it."""
        types = {terms.coefficient_type(len(self.plain), self.degree) for terms in self.plain}
        dtype = object if object in types else np.int64
        table: Array = np.zeros((self.outputs, 1), dtype)
        for degree in range(self.degree + 1):
            if degree:
                table = _with_one_more_card(table, self.kinds, degree - 1)
            for terms in self.plain:
                if terms.degree == degree:
                    table[terms.output, terms.multiset] += terms.coefficient.astype(dtype)
        return table

    def combined(self, weights: Weights) -> Polynomial:
        """A polynomial whose outputs are `weights[new, old]` times these."""
        return replace(
            self,
            outputs=len(weights),
            plain=tuple(terms.combined(weights) for terms in self.plain),
            suited=tuple(part.combined(weights) for part in self.suited),
        )

    def __mul__(self, other: Polynomial) -> Polynomial:
        """One deal and then another, from the same shoe: an output for each pair of theirs.

        Ours changes slowest. Both must count the same faces, and neither may have a suited part.
        """
        if self.suited or other.suited or self.grouping != other.grouping:
            return NotImplemented
        products = (
            ours.times(theirs, self.outputs, other.outputs)
            for ours in self.plain
            for theirs in other.plain
        )
        return Polynomial(self.grouping, self.outputs * other.outputs, tuple(products))


def _with_one_more_card(table: Array, kinds: int, degree: int) -> Array:
    """`[output, multiset]` for the same deals, each followed by any card."""
    longer = np.zeros((len(table), multisets.count(kinds, degree + 1)), table.dtype)
    for row, shorter in zip(longer, table, strict=True):  # numpy indexes one row faster than many
        if shorter.any():
            for with_card in multisets.grown(kinds, degree).T:
                row[with_card] += shorter
    return longer


def _sum_of_products(start: Array, factors: Array, other_factors: Array) -> Array:
    """`start + factors * other_factors`, in Python integers wherever int64 could overflow."""
    sizes = [int(abs(each).max(initial=1)) for each in (start, factors, other_factors)]
    if sizes[0] + sizes[1] * sizes[2] >= INT64_LIMIT:
        factors = factors.astype(object)
    result: Array = start + factors * other_factors
    return result


@cached
def _table(polynomial: Polynomial) -> Table:
    return Table(polynomial.kinds, polynomial.degree, polynomial.coefficients())


class _BatchPlan(NamedTuple):
    """Forms with no negative coefficient and no output twice, and how to get the outputs back."""

    forms: Forms
    added: Array | None  # for each output, then each negative part, its place among the forms
    has_negatives: bool


@cached
def _batch_plan(polynomial: Polynomial) -> _BatchPlan:
    table = polynomial._plain_coefficients()
    has_negatives = bool((table < 0).any())
    if has_negatives:
        table = np.vstack([np.maximum(table, 0), np.maximum(-table, 0)])
    added = None
    if table.dtype != object:
        places, different = equal_rows(table)
        if len(different) < len(table):
            table, added = table[different], places
    return _BatchPlan(Forms(polynomial.kinds, polynomial.degree, table), added, has_negatives)


def stacked(polynomials: Sequence[Polynomial]) -> Polynomial:
    """One polynomial with the outputs of all these, which count the same faces and no suits."""
    parts = []
    outputs = 0
    for polynomial in polynomials:
        assert not polynomial.suited
        parts += [replace(terms, output=terms.output + outputs) for terms in polynomial.plain]
        outputs += polynomial.outputs
    return Polynomial(polynomials[0].grouping, outputs, tuple(parts))
