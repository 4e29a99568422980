"""The balanced whole-number tags that best follow a bet's effects of removal."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

LEVELS = (1, 2, 3, 4)
_MOST_GROUPS = 26  # with more groups to tag, only the two lowest levels are quick to search


# By the sum of the tags so far and the sum of their squares, both over cards: the best score,
# which is the sum of tag times effect, and its tags. Named tuples here would triple the time.
_Best = dict[tuple[int, int], tuple[int, tuple[int, ...]]]


def best_at_each_level(sizes: Sequence[int], effects: Sequence[Fraction]) -> list[tuple[int, ...]]:
    """A tag for each group of cards, at each level that does better than the one below.

    `sizes` are the groups' numbers of cards in a deck, and `effects` those of one card of each.
    """
    common = gcd(*sizes)
    weights = [size // common for size in sizes]
    scale = lcm(*(effect.denominator for effect in effects))
    whole_effects = [int(effect * scale) for effect in effects]
    levels = LEVELS[:2] if len(sizes) > _MOST_GROUPS else LEVELS
    found = (_best_at(level, weights, whole_effects) for level in levels)
    return [tags for tags in dict.fromkeys(found) if tags]


def _best_at(level: int, weights: Sequence[int], effects: Sequence[int]) -> tuple[int, ...]:
    """The balanced tags within the level that have the highest correlation, if any is positive.

    Nothing is skipped: among tags with the same sums, only the best so far can lead to the best.
    """
    best: _Best = {(0, 0): (0, ())}
    for place, (weight, effect) in enumerate(zip(weights, effects, strict=True)):
        reach = level * sum(weights[place + 1 :])
        best = _with_one_more_group(best, level, weight, effect, reach)
    ranked = [
        (Fraction(score**2, squares), -squares, tags)
        for (_, squares), (score, tags) in best.items()
        if score > 0
    ]
    if not ranked:
        return ()
    return max(ranked)[-1]


def _with_one_more_group(best: _Best, level: int, weight: int, effect: int, reach: int) -> _Best:
    """The best tags after one more group. Later groups can balance a sum of up to `reach`."""
    steps = [
        (tag, weight * tag, weight * tag**2, weight * tag * effect)
        for tag in range(-level, level + 1)
    ]
    longer: _Best = {}
    for (total, squares), (score, tags) in best.items():
        for tag, more_total, more_squares, more_score in steps:
            if -reach <= total + more_total <= reach:
                sums = (total + more_total, squares + more_squares)
                rival = longer.get(sums)
                if rival is None or score + more_score > rival[0]:
                    longer[sums] = (score + more_score, (*tags, tag))
    return longer
