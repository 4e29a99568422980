"""The exact worth of a count at any depth.

The unseen cards are a random subset of the shoe, and the coup comes from them. It is the same
thing to deal the coup first and choose the other unseen cards from what is left. So all that
matters of a coup is its result, and how many cards it takes with each tag.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import comb, perm

from exact.common.errors import InputError, argument
from exact.common.numbers import MAX_DIGITS
from exact.counting.returns import Returns
from exact.counting.strategies import ByCount, call
from exact.counting.subsets import Held, sums_up_to
from exact.counting.tagged_deals import Weights, tagged_deals
from exact.counting.tags import Tags
from exact.counting.worth import Depth
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe

MAX_LEFT = 5_200
MAX_ADDITIONS = 1_000_000_000
MAX_CELLS = 3_000_000


def short_enough(shoe: Shoe, left: int) -> bool:
    """Whether the number of subsets, which every sum is counted in, stays quick to work with."""
    fewer = min(left, shoe.size - left)
    return fewer < 4 * MAX_DIGITS and comb(shoe.size, fewer) < 10**MAX_DIGITS


def within_reach(shoe: Shoe, tags: Tags, left: int) -> bool:
    """Whether the table of subsets by size and running count is small enough to fill."""
    *others, commonest = held = _held(shoe, tags)
    tabled = {tag: min(held[tag], left) for tag in others} | {commonest: MOST_CARDS}
    cards = sum(tabled.values())
    running_counts = 1 + sum(abs(tag) * copies for tag, copies in tabled.items())
    cells = min(left, cards) * running_counts
    small = left <= MAX_LEFT and cells <= MAX_CELLS and cells * cards <= MAX_ADDITIONS
    return small and short_enough(shoe, left)


def worth(returns: Returns, shoe: Shoe, plan: ByCount, depths: Sequence[int]) -> tuple[Depth, ...]:
    """How often the count bets, and what it wins, with each number of cards left."""
    if not within_reach(shoe, plan.tags, max(depths)):
        raise InputError(
            f"With {max(depths):,} cards left these tags have too many running counts to list. "
            f"Use smaller tags or a smaller {argument('left')}, or use {call('simulate')}."
        )
    held = _held(shoe, plan.tags)
    # The running count is the sum of all the tags, less the sum of the unseen ones.
    everything = sum(tag * copies for tag, copies in held.items())
    limits = {left: everything - plan.least_count(left) for left in depths}
    deals = tagged_deals(returns, shoe, plan.tags, held)
    bets = _means_when_betting(deals.offered, held, limits)
    won = _means_when_betting(deals.won, held, limits)
    return tuple(Depth(left, bets[left], won[left]) for left in depths)


def _held(shoe: Shoe, tags: Tags) -> Held:
    copies: Counter[int] = Counter()
    for tag, cards in zip(tags.whole(), shoe.counts_by(tags.detail), strict=True):
        copies[tag] += cards
    commonest = max(copies, key=copies.__getitem__)
    in_order = sorted(copies, key=lambda tag: (tag == commonest, -abs(tag)))
    return {tag: copies[tag] for tag in in_order}


def _means_when_betting(
    weights: Weights, held: Held, limits: dict[int, int]
) -> dict[int, Fraction]:
    """For each depth: the amount's mean, with 0 wherever the unseen tags add up past the limit."""
    cards = sum(held.values())
    degree = weights.degree
    sums = sums_up_to(weights.coups, held, {left - degree: most for left, most in limits.items()})
    means = {}
    for left in limits:
        cases = perm(cards, degree) * comb(cards - degree, left - degree)
        means[left] = Fraction(sums[left - degree], cases * weights.scale)
    return means
