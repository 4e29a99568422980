"""Counting deals when suits matter.

The 4^k ways to give k cards suits fall into a few classes that a condition cannot tell apart.
For one class, the number of ways to deal a sequence of faces is the class's mask contracted with
one small matrix for each group of equal faces: cards of different faces never compete for the
same card. Sequences are therefore sorted by which of their faces are equal (203 patterns for six
cards), and each pattern is one chain of matrix products. Every term is non-negative.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations

import numpy as np

from exact.engine.arithmetic import Array, all_deals, completions, exact_type, ways_table
from exact.engine.deals import Deals
from exact.game.cards import SUITS


@cache
def suit_sequences(cards: int) -> Array:
    """[card, sequence]: every way to give so many cards suits, the last changing fastest."""
    return np.indices((len(SUITS),) * cards, np.int8).reshape(cards, -1)


@dataclass(frozen=True)
class _Pattern:
    """The sequences in which the cards of each group, and no others, share a face."""

    groups: list[list[int]]
    rows: slice
    places: Array  # where each sequence stands among all faces of the groups


def _by_pattern(deals: Deals) -> tuple[Array, list[_Pattern]]:
    cards = len(deals.seats)
    leaders = np.zeros((cards, len(deals)), np.int8)  # the first card with the same face
    code = np.zeros(len(deals), np.uint16)
    for card in range(1, cards):
        unmatched = np.ones(len(deals), bool)
        for earlier in range(card):
            unmatched &= deals.faces[earlier] != deals.faces[card]
            leaders[card] += unmatched
        code = code * np.uint16(card + 1) + leaders[card].astype(np.uint16)
    order = np.argsort(code, kind="stable")
    starts = np.flatnonzero(np.diff(code[order].astype(np.int32), prepend=-1)).tolist()
    patterns = []
    for start, end in zip(starts, [*starts[1:], len(deals)], strict=True):
        leader = leaders[:, order[start]].tolist()
        groups = [[c for c in range(cards) if leader[c] == first] for first in sorted(set(leader))]
        places = np.zeros(end - start, np.int32)
        for group in groups:
            places = places * np.int32(deals.kinds) + deals.faces[group[0]][order[start:end]]
        patterns.append(_Pattern(groups, slice(start, end), places))
    return order, patterns


class SuitedDeals:
    """Deals whose label depends on suits: `labels[class, deal]`, with `classes[suit sequence]`."""

    def __init__(self, deals: Deals, classes: Array, labels: Array) -> None:
        self._cards = len(deals.seats)
        self._classes = classes.reshape((len(SUITS),) * self._cards)
        order, self._patterns = _by_pattern(deals)
        for row in labels:
            row[:] = row[order]
        self._labels = labels
        self._label_count = int(labels.max()) + 1
        # Shoes that differ by a renaming of suits that no class notices are counted only once.
        self._renamings = [
            suits
            for suits in permutations(range(len(SUITS)))
            if np.array_equal(self._classes[np.ix_(*[suits] * self._cards)], self._classes)
        ]
        self._counted = lru_cache(maxsize=64)(self._count)

    def count(self, counts: Sequence[Sequence[int]], replacement: bool) -> Counter[int]:
        """The number of ordered deals with each label, from `counts[face][suit]`."""
        renamed = (
            tuple(tuple(face[s] for s in suits) for face in counts) for suits in self._renamings
        )
        return self._counted(min(renamed), replacement).copy()

    def _count(self, counts: Sequence[Sequence[int]], replacement: bool) -> Counter[int]:
        cards = sum(map(sum, counts))
        spare = completions(cards, self._cards, replacement)
        if not spare:
            return Counter()
        dtype = exact_type(all_deals(cards, replacement))
        table = np.array([ways_table(face, replacement, dtype) for face in counts])
        # of_one_face[k][face, sequence]: ways to deal k cards of one face in that suit sequence.
        of_one_face = {
            k: np.prod(
                [table[:, suit, (suit_sequences(k) == suit).sum(axis=0)] for suit in range(4)], 0
            )
            for k in range(1, self._cards + 1)
        }
        totals: Array = np.zeros(self._label_count, dtype)
        for suit_class, labels in enumerate(self._labels):
            mask = (self._classes == suit_class).astype(np.int8).astype(dtype)
            for pattern in self._patterns:
                ways = mask.transpose([card for group in pattern.groups for card in group])
                for group in pattern.groups:  # the group's suits go; its face joins at the end
                    matrix = of_one_face[len(group)]
                    ways = ways.reshape(matrix.shape[1], -1).T @ matrix.T
                np.add.at(totals, labels[pattern.rows], ways.take(pattern.places))
        return Counter({int(label): int(totals[label]) * spare for label in totals.nonzero()[0]})
