"""The part of a polynomial that counts deals by their faces alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from exact.engine import multisets, one_shoe
from exact.engine.arithmetic import Array, integer_type, ways
from exact.engine.classes import run_starts
from exact.engine.deals import Deals

Weights = Sequence[Sequence[int]]  # [new output, old output]


@dataclass(frozen=True, eq=False)
class Terms:
    """A coefficient for each output and multiset of `degree` cards that has one. Sorted by output.

    A coefficient adds up the weights of the multiset's orderings. None of those is larger in size
    than `largest_weight`, which is 1 for plain counts.
    """

    kinds: int
    degree: int
    output: Array
    multiset: Array
    coefficient: Array
    largest_weight: int = 1

    @classmethod
    def counting(cls, deals: Deals, classes: Array, labels: Array) -> Terms:
        """Count each deal in output `labels[its class] - 1`. Label 0 leaves a class out."""
        degree = len(deals.seats)
        size = multisets.count(deals.kinds, degree)
        pairs = (labels.astype(np.int64) * size)[classes]  # `take` would first widen the classes
        pairs += deals.multiset
        if int(labels.max(initial=0)) * size <= 4 * len(deals):
            orderings = np.bincount(pairs)
            pairs = np.flatnonzero(orderings)
            orderings = orderings[pairs]
        else:
            pairs, orderings = np.unique(pairs, return_counts=True)
        kept = slice(pairs.searchsorted(size), None)
        output, multiset = np.divmod(pairs[kept] - size, size)
        return cls(deals.kinds, degree, output, multiset, orderings[kept])

    @classmethod
    def of_rows(cls, kinds: int, degree: int, rows: Sequence[Array], largest_weight: int) -> Terms:
        """From each output's coefficients for all the multisets."""
        table = np.array(rows).reshape(len(rows), multisets.count(kinds, degree))
        output, multiset = np.nonzero(table)
        return cls(kinds, degree, output, multiset, table[output, multiset], largest_weight)

    def coefficient_type(self, weight: int = 1, degree: int | None = None) -> type:
        """A type for the coefficients, once they are weighted and raised to a higher degree."""
        cards = self.degree if degree is None else degree
        most_orderings = ways(cards, cards, replacement=False)
        return integer_type(most_orderings * self.largest_weight * weight)

    def by_output(self) -> Iterator[tuple[int, slice]]:
        """Each output that has terms, and where they stand."""
        starts = run_starts(self.output).tolist()
        for start, end in zip(starts, [*starts[1:], len(self.output)], strict=False):
            yield int(self.output[start]), slice(start, end)

    def at(self, counts: Sequence[int], replacement: bool, outputs: int) -> Array:
        """Each output's value for one shoe, as Python integers."""
        bound = ways(sum(counts), self.degree, replacement) * self.largest_weight
        if not bound or not len(self.output):
            return np.zeros(outputs, object)
        monomials = one_shoe.monomials(counts, self.degree, replacement, integer_type(bound))
        return self._summed(monomials, outputs)

    def at_scaled(self, counts: Sequence[int], factors: Array, outputs: int) -> Array:
        """The same without replacement, with each multiset's deals times its factor."""
        monomials = one_shoe.monomials(counts, self.degree, replacement=False, dtype=object)
        return self._summed(monomials * factors, outputs)

    def _summed(self, monomials: Array, outputs: int) -> Array:
        values = np.zeros(outputs, object)
        terms = monomials[self.multiset] * self.coefficient
        starts = run_starts(self.output)
        values[self.output[starts]] = np.add.reduceat(terms, starts)
        return values

    def combined(self, weights: Weights) -> Terms:
        """New outputs, each a weighted sum of the old."""
        heaviest = max((sum(map(abs, row)) for row in weights), default=0)
        dtype = self.coefficient_type(max(heaviest, 1))
        rows: Array = np.zeros((len(weights), multisets.count(self.kinds, self.degree)), dtype)
        for old, place in self.by_output():
            coefficients: Array = self.coefficient[place].astype(dtype)
            for row, of_row in zip(rows, weights, strict=True):
                if of_row[old]:
                    row[self.multiset[place]] += coefficients * of_row[old]
        return Terms.of_rows(self.kinds, self.degree, list(rows), self.largest_weight * heaviest)

    def times(self, other: Terms, outputs: int, other_outputs: int) -> Terms:
        """Each of these deals, followed by each of the other's. Our output changes slowest."""
        degree = self.degree + other.degree
        dtype = self.coefficient_type(other.largest_weight, degree)
        rows: Array = np.zeros((outputs, other_outputs, multisets.count(self.kinds, degree)), dtype)
        ours = multisets.exponents(self.kinds, self.degree)
        theirs = multisets.exponents(self.kinds, other.degree)
        their_coefficients: Array = other.coefficient.astype(dtype)
        for multiset in np.unique(self.multiset):
            together = multisets.numbers(theirs + ours[:, [multiset]])[other.multiset]
            for term in np.flatnonzero(self.multiset == multiset):
                products = their_coefficients * int(self.coefficient[term])
                rows[self.output[term], other.output, together] += products
        flat = list(rows.reshape(outputs * other_outputs, -1))
        return Terms.of_rows(self.kinds, degree, flat, self.largest_weight * other.largest_weight)
