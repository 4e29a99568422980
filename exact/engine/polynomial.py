"""Events and returns as polynomials in the counts of the shoe.

This is the one place that chooses how a polynomial is evaluated, and in what arithmetic.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import factorial, lcm, perm
from typing import Any, NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.workers import one_blas_thread
from exact.engine import many_shoes, multisets
from exact.engine.arithmetic import (
    FLOAT_LIMIT,
    INT64_LIMIT,
    Array,
    all_ways,
    deal_length,
    exact_product,
    fillings,
    integer_type,
    ways,
    weighted_sum,
)
from exact.engine.deals import (
    BY_RANK,
    BY_VALUE,
    Grouping,
    Terms,
    Weights,
    counts_by,
    equal_rows,
    run_starts,
    shoe_sizes,
)
from exact.engine.many_shoes import Forms
from exact.engine.suits import SuitedTerms
from exact.game.cards import KINDS, Detail, is_finer
from exact.game.counts import DETAIL_BY_LENGTH, Counts, detail_of, entries_of, tallied
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe

_FEW_COEFFICIENTS = 16_000  # up to so many, a full table of them is quickest for one shoe
_LITTLE_WORK = 1_000_000  # BLAS does it on one thread by itself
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

    @cached_property
    def effort(self) -> int:
        """The work for one shoe, in coefficients."""
        coefficients = self.outputs * multisets.count(self.kinds, self.degree)
        return coefficients + _COEFFICIENTS_A_CELL * sum(part.cells for part in self.suited)

    def require_known(self, counts: Array) -> None:
        """Refuse rows of counts that are less detailed than it needs."""
        if counts.shape[1] < len(KINDS[self.needs]):
            counts_by(counts, self.needs)

    def deal_length(self, shoe: Shoe) -> int:
        """The cards in each deal that `at` counts: six at least, or the whole of a shorter shoe."""
        return deal_length(shoe.size, shoe.replacement, max(self.degree, MOST_CARDS))

    def cases(self, shoe: Shoe) -> int:
        """How many times `at` counts each deal, so that an average over cards is a whole number.

        Where k of a kind's n cards have gone unnoted, a deal of m of them is left with the chance
        falling(n - m, k) / falling(n, k), which is also falling(n - k, m) / falling(n, m).
        """
        cases = 1
        for start, left in pairwise(shoe.require(self.needs) if shoe.finer else ()):
            for held, count in zip(tallied(entries_of(start), detail_of(left)), left, strict=True):
                cases *= perm(held, min(held - count, max(self.degree, MOST_CARDS)))
        return cases

    def all_deals(self, shoe: Shoe) -> int:
        """What `at` counts out of."""
        return ways(shoe.size, self.deal_length(shoe), shoe.replacement) * self.cases(shoe)

    def at(self, shoe: Shoe) -> list[int]:
        """Each output for one shoe, in ordered deals of `deal_length` cards, times `cases`."""
        length = self.deal_length(shoe)
        if is_finer(self.needs, shoe.known_by) and len(levels := shoe.require(self.needs)) > 1:
            averaged, scale = self.averaged_down(levels)
            cases = self.cases(shoe)
            return [value * cases // scale for value in averaged._by_parts(shoe, length)]
        if length == self.degree and self.effort <= _FEW_COEFFICIENTS and not self.suited:
            coefficients, weight = _in_floats(self)
            # The usual shoe: floats hold the sum of the sizes of all the terms, and so every step.
            if ways(shoe.size, length, shoe.replacement) * weight < FLOAT_LIMIT:
                by_face = self.grouping.of_shoe(shoe)
                monomials = multisets.monomials(by_face, length, shoe.replacement, np.float64)
                return list(map(int, coefficients.dot(monomials).tolist()))
        with self._on_one_core(1):
            return self._by_parts(shoe, length)

    def _on_one_core(self, shoes: int) -> AbstractContextManager[None]:
        """BLAS would start threads for large products, which gain nothing and then spin."""
        return one_blas_thread if self.effort * shoes > _LITTLE_WORK else nullcontext()

    def _by_parts(self, shoe: Shoe, length: int) -> list[int]:
        def filled_out(counted: Array, used: int) -> Array:
            unread = fillings(shoe.size, used, length, shoe.replacement)
            return np.asarray(counted.astype(object) * unread)

        values = np.zeros(self.outputs, object)
        by_face = self.grouping.of_shoe(shoe)
        for terms in self.plain:
            values += filled_out(terms.at(by_face, shoe.replacement, self.outputs), terms.degree)
        for part in self.suited:
            by_suit = self.grouping.with_suits(np.array([shoe.counts_by("card")]))
            values += filled_out(part.at_many(by_suit, shoe.replacement)[:, 0], part.degree)
        return [int(value) for value in values]

    def deals_by(self, start: Counts, detail: Detail) -> dict[int, Array]:
        """By degree, the deals from a shoe as `[output, multiset of ranks or of values]`."""
        tables: dict[int, Array] = {}
        for terms in self._deals_by(start, detail):
            shape = (self.outputs, multisets.count(len(KINDS[detail]), terms.degree))
            table = np.zeros(shape, terms.coefficient.dtype)
            table[terms.output, terms.multiset] = terms.coefficient
            tables[terms.degree] = tables.get(terms.degree, 0) + table
        return tables

    def _deals_by(self, start: Counts, detail: Detail) -> list[Terms]:
        cards = self.grouping.faces_by(start, detail)
        plain = [terms.deals_by(cards) for terms in self.plain]
        return plain + [part.deals_by(self.grouping, start, detail) for part in self.suited]

    @cached
    def averaged(self, start: Counts, detail: Detail) -> tuple[Polynomial, int]:
        """For what is left of one start, this as a plain polynomial in counts by rank or by value.

        Whichever cards have gone, those left of a rank are a random sample of the start's. So given
        a deal's ranks, each output has the same chance as it had at the start. A coefficient is
        then the start's deals of a multiset, over its ways to deal one ordering. All are
        multiplied by a scale that makes them whole, which comes with the polynomial.
        """
        counts = tallied(entries_of(start), detail)
        in_lowest_terms = []
        for terms in self._deals_by(start, detail):
            dtype = integer_type(sum(start) ** terms.degree)
            ways = multisets.monomials(counts, terms.degree, False, dtype)[terms.multiset]
            common = np.gcd(terms.coefficient, ways)
            in_lowest_terms.append((terms, terms.coefficient // common, ways // common))
        scale = lcm(*{each for *_, ways in in_lowest_terms for each in np.unique(ways).tolist()})
        scales: Array = np.array([scale], integer_type(scale))
        parts = tuple(
            replace(terms, coefficient=exact_product(deals, scales // ways))
            for terms, deals, ways in in_lowest_terms
        )
        grouping = BY_RANK if detail == "rank" else BY_VALUE
        return Polynomial(grouping, self.outputs, parts), scale

    def averaged_down(self, levels: Sequence[Counts]) -> tuple[Polynomial, int]:
        """The same, in the detail of the last of a shoe's levels, by way of the others."""
        polynomial, scale = self, 1
        for start, left in pairwise(levels):
            polynomial, further = polynomial.averaged(start, detail_of(left))
            scale *= further
        return polynomial, scale

    def at_many(
        self,
        counts: Array,
        replacement: bool,
        workers: int = 1,
        length: int = 0,
        finer: Sequence[Array] = (),
    ) -> Counted:
        """Each output for the shoes `counts[shoe, kind]`, known by value, rank or card.

        Deals are of `degree` cards, which keeps the numbers small, or of `length` if that is more.
        In a shorter shoe they are of all its cards. `finer` is as in `Shoe`, with a row for each
        shoe or one for them all.
        """
        fine_enough = sum(level.shape[1] >= len(KINDS[self.needs]) for level in (*finer, counts))
        if 0 < fine_enough <= len(finer):
            return self._at_many_in_part([*finer[fine_enough - 1 :], counts], workers, length)
        self.require_known(counts)
        sizes = shoe_sizes(counts)
        length = max(length, self.degree)

        def filled_out(deals: Array, dealt: int) -> Array:
            left = sizes if replacement else np.maximum(sizes - dealt, 0)
            unread = length - dealt
            return exact_product(deals, all_ways(left, unread, replacement)) if unread else deals

        total = all_ways(sizes, length, replacement)
        with self._on_one_core(len(counts)):
            deals = self._plain_at_many(self.grouping.of_shoes(counts), replacement, workers)
            deals = filled_out(deals, self.degree)
            for part in self.suited:
                counted = part.at_many(self.grouping.with_suits(counts), replacement)
                deals = weighted_sum([1, 1], [deals, filled_out(counted, part.degree)])
        if not replacement:
            for row in np.flatnonzero((sizes > 0) & (sizes < length)).tolist():
                shoe = Shoe(tuple(counts[row].tolist()))
                values = self._by_parts(shoe, shoe.size)
                if max(map(abs, values)) >= INT64_LIMIT:
                    deals = deals.astype(object)
                deals[:, row] = values
                total[row] = ways(shoe.size, shoe.size, replacement)
        return Counted(deals, total)

    def _at_many_in_part(self, levels: list[Array], workers: int, length: int) -> Counted:
        """Shoes that have the same start share one polynomial."""
        starts, *between, counts = counts_by(levels[0], self.needs), *levels[1:]
        detail = DETAIL_BY_LENGTH[levels[1].shape[1]]

        def of_start(start: Array, rows: Array | slice) -> Counted:
            polynomial, scale = self.averaged(tuple(start.tolist()), detail)
            finer = [level if len(level) == 1 else level[rows] for level in between]
            deals, total = polynomial.at_many(counts[rows], False, workers, length, finer)
            return Counted(deals, exact_product(total, np.array(scale, integer_type(scale))))

        if len(starts) == 1:
            return of_start(starts[0], slice(None))
        known = shoe_sizes(starts) == shoe_sizes(counts)
        pieces = [(known, self.at_many(starts[known], False, workers, length))]
        rest = np.flatnonzero(~known)
        if len(rest):
            starts = starts[rest]
            if self.needs == "rank":  # only the tens are averaged over; the others just have to fit
                starts[:, :9] = starts[:, :9].max(axis=0)
            start_of, examples = equal_rows(starts)
            order = start_of.argsort(kind="stable")
            groups = np.split(rest[order], run_starts(start_of[order])[1:])
            pieces += zip(groups, map(of_start, starts[examples], groups), strict=True)
        dtype = np.result_type(*{array.dtype for _, piece in pieces for array in piece})
        whole = Counted(np.empty((self.outputs, len(counts)), dtype), np.empty(len(counts), dtype))
        for rows, piece in pieces:
            whole.deals[:, rows], whole.total[rows] = piece
        return whole

    def _plain_at_many(self, by_face: Array, replacement: bool, workers: int) -> Array:
        forms, form_of = _forms(self)
        values = many_shoes.evaluate(forms, by_face, replacement, workers)[form_of]
        if len(values) > self.outputs:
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
        """`[output, multiset]`. A short deal is filled out with every card that could follow."""
        assert not self.suited
        weight = sum(terms.largest_weight for terms in self.plain)
        dtype = integer_type(factorial(self.degree) * weight)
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


def _with_one_more_card(table: Array, kinds: int, degree: int) -> Array:
    """`[output, multiset]` for the same deals, each followed by any card."""
    longer = np.zeros((len(table), multisets.count(kinds, degree + 1)), table.dtype)
    for row, shorter in zip(longer, table, strict=True):  # numpy indexes one row faster than many
        if shorter.any():
            for with_card in multisets.grown(kinds, degree).T:
                row[with_card] += shorter
    return longer


@cached
def _in_floats(polynomial: Polynomial) -> tuple[Array, int]:
    """The coefficients, if floats hold them, and the largest weight that any deal has."""
    coefficients = polynomial.coefficients()
    orderings = multisets.orderings(polynomial.kinds, polynomial.degree)
    weight = -int((-abs(coefficients).max(axis=0, initial=1) // orderings).min())
    return coefficients.astype(np.float64 if weight < FLOAT_LIMIT else object), weight


@cached
def _forms(polynomial: Polynomial) -> tuple[Forms, Array | slice]:
    """Forms with no negative coefficient and no row twice, and the index of each output's.

    Where there are negative coefficients, the indices of the forms to subtract follow.
    """
    table = replace(polynomial, suited=()).coefficients()
    if (table < 0).any():
        table = np.vstack([np.maximum(table, 0), np.maximum(-table, 0)])
    form_of: Array | slice = slice(None)
    if table.dtype != object:
        indices, different = equal_rows(table)
        if len(different) < len(table):
            table, form_of = table[different], indices
    return Forms(polynomial.kinds, polynomial.degree, table), form_of


def stacked(polynomials: Sequence[Polynomial]) -> Polynomial:
    """One polynomial with the outputs of all these, which count the same faces and no suits."""
    parts = []
    outputs = 0
    for polynomial in polynomials:
        assert not polynomial.suited
        parts += [replace(terms, output=terms.output + outputs) for terms in polynomial.plain]
        outputs += polynomial.outputs
    return Polynomial(polynomials[0].grouping, outputs, tuple(parts))
