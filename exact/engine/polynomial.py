"""Events as polynomials in the counts of the shoe."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from exact.engine import multisets
from exact.engine.arithmetic import Array, all_deals, completions, integer_type, ways_table
from exact.engine.deals import Deals


@dataclass(frozen=True)
class Terms:
    """How many orderings of each multiset of `degree` cards get each label. Sorted by label."""

    degree: int
    label: Array
    multiset: Array
    orderings: Array

    @classmethod
    def tally(cls, deals: Deals, labels: Array) -> "Terms":
        degree = len(deals.seats)
        size = multisets.count(deals.kinds, degree)
        pairs = labels.astype(np.int64) * size + deals.multiset
        if int(labels.max(initial=0)) * size <= 4 * len(deals):
            orderings = np.bincount(pairs)
            pairs = np.flatnonzero(orderings)
            orderings = orderings[pairs]
        else:
            pairs, orderings = np.unique(pairs, return_counts=True)
        return cls(degree, pairs // size, pairs % size, orderings)


@dataclass(frozen=True, eq=False)
class Polynomial:
    """A labelling of coups, ready to be counted in any shoe.

    Coups of different lengths are kept apart, so that shoes of four or five cards have an answer.
    """

    kinds: int
    parts: tuple[Terms, ...]

    @property
    def degree(self) -> int:
        return max(part.degree for part in self.parts)

    def count(self, counts: Sequence[int], replacement: bool) -> Counter[int]:
        """The number of ordered deals with each label."""
        cards = sum(counts)
        table = ways_table(counts, replacement, integer_type(all_deals(cards, replacement)))
        result: Counter[int] = Counter()
        for part in self.parts:
            if (spare := completions(cards, part.degree, replacement)) and len(part.label):
                terms = multisets.monomials(table, part.degree)[part.multiset] * part.orderings
                starts = np.flatnonzero(np.diff(part.label, prepend=-1))
                sums = np.add.reduceat(terms, starts)
                for label, total in zip(part.label[starts].tolist(), sums.tolist(), strict=True):
                    result[label] += total * spare
        return +result

    def coefficients(self, weights: Mapping[int, int]) -> Array:
        """A weighted sum of the labels' events, as one coefficient a multiset of `degree` cards.

        A shorter coup is filled out with every card that could follow it.
        """
        most_orderings = 720
        dtype = integer_type(most_orderings * max(map(abs, weights.values()), default=0))
        total: Array = np.zeros(1, dtype)
        for degree in range(self.degree + 1):
            if degree:
                longer: Array = np.zeros(multisets.count(self.kinds, degree), dtype)
                for with_card in multisets.grown(self.kinds, degree - 1).T:
                    longer[with_card] += total
                total = longer
            for part in (part for part in self.parts if part.degree == degree):
                for label, weight in weights.items():
                    chosen = part.label == label
                    total[part.multiset[chosen]] += part.orderings[chosen].astype(dtype) * weight
        return total
