"""The exact worth of a count at any depth.

The unseen cards are a random subset of the shoe, and the coup comes from them. It is the same
thing to deal the coup first and choose the other unseen cards from what is left. So give each
card a factor (1 + x y^tag): the coefficient of x^size y^sum counts the subsets of that size and
sum of tags. A coup's cards contribute y^tag alone, since they are unseen for certain.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb, perm

import numpy as np

from exact.analyses.counting.tags import Strategy
from exact.common.errors import InputError
from exact.engine import multisets
from exact.engine.arithmetic import Array, ways_table
from exact.game.coup import MOST_CARDS

MAX_LEFT = 5_200
MAX_ADDITIONS = 1_000_000_000
MAX_CELLS = 3_000_000


@dataclass(frozen=True)
class _Subsets:
    """`ways[size, sum of tags - low]`, in Python integers, for sizes below `sizes`."""

    ways: Array
    low: int
    sizes: int

    def with_cards(self, tag: int, copies: int) -> "_Subsets":
        """Multiply by (1 + x y^tag) so many times."""
        rows, width = self.ways.shape
        most = min(copies, self.sizes - 1)
        ways = np.zeros((min(rows + copies, self.sizes), width + most * abs(tag)), object)
        start = most * max(0, -tag)
        size, column = self.ways.nonzero()
        held = self.ways[size, column]
        for taken in range(most + 1):
            fit = np.searchsorted(size, len(ways) - taken)
            at = size[:fit] + taken, column[:fit] + start + taken * tag
            ways[at] += held[:fit] * comb(copies, taken)
        return _Subsets(ways, self.low - start, self.sizes)

    def shifted(self, amount: int) -> "_Subsets":
        return _Subsets(self.ways, self.low + amount, self.sizes)

    def __add__(self, other: "_Subsets") -> "_Subsets":
        low = min(self.low, other.low)
        high = max(each.low + each.ways.shape[1] for each in (self, other))
        ways = np.zeros((max(len(self.ways), len(other.ways)), high - low), object)
        for each in (self, other):
            rows, width = each.ways.shape
            ways[:rows, each.low - low : each.low - low + width] += each.ways
        return _Subsets(ways, low, self.sizes)


def _sum_up_to(
    coups: dict[tuple[int, ...], int], held: dict[int, int], limits: dict[int, int]
) -> dict[int, int]:
    """For each size in `limits`: the sum over coups of weight x the subsets of that size, from the
    cards not in the coup, whose tags with the coup's add up to no more than the limit.

    A coup is its number of cards with each tag of `held`.
    """
    sizes = max(limits) + 1
    tags = list(held)
    most = [max(coup[place] for coup in coups) for place in range(len(tags))]
    # Horner's rule on the cards that a coup might have taken; all the others are a common factor.
    level = {
        coup: _Subsets(np.array([[weight]], object), 0, sizes) for coup, weight in coups.items()
    }
    for tag, reserved in zip(reversed(tags), reversed(most), strict=True):
        shorter: dict[tuple[int, ...], _Subsets] = {}
        for (*rest, taken), subsets in level.items():
            term = subsets.shifted(taken * tag).with_cards(tag, reserved - taken)
            key = tuple(rest)
            shorter[key] = shorter[key] + term if key in shorter else term
        level = shorter
    subsets = level[()]
    *others, (last, copies) = ((tag, held[tag] - n) for tag, n in zip(tags, most, strict=True))
    for tag, count in others:
        subsets = subsets.with_cards(tag, count)
    # The last tag has the most cards, so it is multiplied in only where an answer needs it.
    below = np.cumsum(subsets.ways, axis=1)
    sums = dict.fromkeys(limits, 0)
    for size, limit in limits.items():
        for taken in range(max(0, size + 1 - len(below)), min(size, copies) + 1):
            if (column := min(limit - taken * last - subsets.low, below.shape[1] - 1)) >= 0:
                sums[size] += below[size - taken, column] * comb(copies, taken)
    return sums


def _held(counts: Sequence[int], plan: Strategy) -> dict[int, int]:
    """The number of cards with each tag. The commonest tag comes last."""
    tags = plan.tags.whole()
    copies = {tag: sum(n for t, n in zip(tags, counts, strict=True) if t == tag) for tag in tags}
    commonest = max(copies, key=copies.__getitem__)
    return {tag: copies[tag] for tag in sorted(copies, key=lambda t: (t == commonest, -abs(t)))}


def affordable(counts: Sequence[int], plan: Strategy, left: int) -> bool:
    tagged = {tag: min(copies, left) for tag, copies in _held(counts, plan).items()}
    tagged[[*tagged][-1]] = MOST_CARDS
    rows = min(left, sum(tagged.values()))
    cells = rows * (1 + sum(abs(tag) * copies for tag, copies in tagged.items()))
    return left <= MAX_LEFT and cells <= MAX_CELLS and cells * sum(tagged.values()) <= MAX_ADDITIONS


def worth(
    coefficients: Array, degree: int, counts: Sequence[int], plan: Strategy, depths: Sequence[int]
) -> dict[int, tuple[Fraction, Fraction]]:
    """For each number of cards left: the chance of a bet, and the polynomial's mean over a deal,
    counting only the deals that are bet on."""
    tags, cards, held = plan.tags.whole(), sum(counts), _held(counts, plan)
    if not affordable(counts, plan, max(depths)):
        raise InputError(
            f"With {max(depths):,} cards left these tags have too many running counts to list. "
            "Use smaller tags or fewer cards left, or use 'exact simulate'."
        )

    weights = coefficients * multisets.monomials(ways_table(counts, False, object), degree)
    of_tag = np.array([[tag == each for each in tags] for tag in held], np.int64)
    by_tag = (of_tag @ multisets.exponents(len(counts), degree)).T.tolist()
    no_coup = (0,) * len(held)
    coups: dict[tuple[int, ...], int] = defaultdict(int, {no_coup: 0})
    for coup, weight in zip(by_tag, weights.tolist(), strict=True):
        if weight:
            coups[tuple(coup)] += weight

    # The running count is the sum of all the tags, less the sum of the unseen ones.
    everything = sum(tag * count for tag, count in held.items())
    limits = {left: everything - plan.tags.least_count(plan.trigger, left) for left in depths}
    bets = _sum_up_to({no_coup: 1}, held, limits)
    won = _sum_up_to(coups, held, {left - degree: limit for left, limit in limits.items()})
    return {
        left: (
            Fraction(bets[left], comb(cards, left)),
            Fraction(won[left - degree], perm(cards, degree) * comb(cards - degree, left - degree)),
        )
        for left in depths
    }
