"""The part of a polynomial that counts deals by their faces and suits. Nothing is subtracted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations

import numpy as np

from exact.engine import multisets
from exact.engine.arithmetic import FLOAT_LIMIT, Array
from exact.engine.classes import equal_rows
from exact.engine.deals import Deals
from exact.engine.many_shoes import weighted_sum
from exact.engine.recovery import exactly
from exact.engine.suit_blocks import Block, Half, blocks
from exact.engine.terms import Weights
from exact.game.cards import SUITS

_CELLS_AT_ONCE = 400_000  # shoes are taken a few at a time, so that a block stays near the cache
_FEW_SHOES = 100  # a sheet's shoes are worth a search for twins; a log's are not
_SECONDS_A_CELL = 4e-9


@dataclass(frozen=True, eq=False)
class SuitedTerms:
    """Counts of deals of `degree` cards, by label. Label 0 is for deals that are left out.

    The outputs are the other labels, or else `weights[output, label - 1]` times them.
    """

    degree: int
    blocks: tuple[Block, ...]
    label_count: int
    renamings: tuple[tuple[int, ...], ...]  # of the suits, which change no label
    weights: Array | None = None

    @classmethod
    def counting(
        cls, deals: Deals, face_class: Array, suit_class: Array, labels: Array, outputs: int
    ) -> SuitedTerms:
        """Count the deals whose label is `labels[face_class[deal], suit_class[suits]]`."""
        degree = len(deals.seats)
        by_card = suit_class.reshape((len(SUITS),) * degree)
        renamings = tuple(
            suits
            for suits in permutations(range(len(SUITS)))
            if np.array_equal(by_card[np.ix_(*[suits] * degree)], by_card)
        )
        arranged = tuple(blocks(deals, face_class, suit_class, labels))
        return cls(degree, arranged, outputs + 1, renamings)

    @property
    def seconds_a_shoe(self) -> float:
        """Roughly what one more shoe costs."""
        return _SECONDS_A_CELL * sum(block.cells for block in self.blocks)

    def combined(self, weights: Weights) -> SuitedTerms:
        """New outputs, each a weighted sum of the old."""
        matrix = np.array(weights, object)
        if self.weights is not None:
            matrix = matrix @ self.weights
        return replace(self, weights=matrix)

    def at_many(self, counts: Array, replacement: bool) -> Array:
        """`[output, shoe]`, from `counts[shoe, face, suit]`."""
        if not len(counts):
            outputs = self.label_count - 1 if self.weights is None else len(self.weights)
            return np.zeros((outputs, 0), np.int64)
        places: slice | Array = slice(None)
        if 1 < len(counts) <= _FEW_SHOES:
            places, different = equal_rows(self._renamed_alike(counts))
            counts = counts[different]
        step = max(1, _CELLS_AT_ONCE // max(block.cells for block in self.blocks))
        pieces = [
            exactly(
                partial(self._count, counts[start : start + step], replacement), self._roundings
            )
            for start in range(0, len(counts), step)
        ]
        by_label = np.hstack(pieces)[1:, places]
        if self.weights is None:
            return by_label
        return np.array([weighted_sum(row, list(by_label)) for row in self.weights.tolist()])

    def _renamed_alike(self, counts: Array) -> Array:
        """A row for each shoe, the same for shoes that differ only by a renaming of suits."""
        renamed = counts[:, :, self.renamings].transpose(0, 2, 1, 3)
        flat = renamed.reshape(len(counts), len(self.renamings), -1)
        return np.array([min(forms) for forms in flat.tolist()])

    @property
    def _roundings(self) -> int:
        """At least the number of roundings that any one term goes through."""
        in_halves = 2 * (len(SUITS) ** self.degree + 3 * len(SUITS) * self.degree)
        in_a_block = max(_longest_run(block) for block in self.blocks)
        return in_halves + in_a_block + sum(block.labels.size for block in self.blocks)

    def _count(self, counts: Array, replacement: bool, dtype: type) -> Array:
        """`[label, shoe]`, in this arithmetic."""
        shoes = len(counts)
        ways = _Ways(counts, replacement, dtype)
        totals: Array = np.zeros(self.label_count * shoes, dtype)
        for block in self.blocks:
            of_deals = ways.of_half(block.first).take(block.first_faces, axis=2)
            first = ways.widened(np.add.reduceat(of_deals, block.row_starts, axis=2))
            second = ways.widened(ways.of_half(block.second).take(block.second_faces, axis=2))
            of_classes = np.add.reduceat(first[:, None] * second, block.class_starts, axis=3)
            places = block.labels[:, :, None].astype(np.intp) * shoes + np.arange(shoes)[:, None]
            np.add.at(totals, places.ravel(), of_classes.ravel())
        return totals.reshape(self.label_count, shoes)


def _longest_run(block: Block) -> int:
    """The most numbers in a sum over one row, and in one over the rows of a class."""
    in_a_row = np.diff(block.row_starts, append=len(block.first_faces)).max()
    in_a_class = np.diff(block.class_starts, append=len(block.row_starts)).max()
    return int(in_a_row + in_a_class) + 1


class _Ways:
    """The ways to deal halves from some shoes, in one arithmetic."""

    def __init__(self, counts: Array, replacement: bool, dtype: type) -> None:
        self._counts = counts.transpose(2, 0, 1)  # [suit, shoe, face]
        self._replacement = replacement
        self._dtype = dtype
        self._most_cards = int(counts.sum(axis=(1, 2)).max())
        self._by_multisets: dict[tuple[int, ...], Array] = {}
        self._by_class: dict[Half, Array] = {}

    def _type_for(self, sizes: tuple[int, ...]) -> type:
        """Floats wherever they hold all the deals of a half, since only they run on BLAS."""
        if self._most_cards ** sum(sizes) < FLOAT_LIMIT:
            return np.float64
        return self._dtype

    def widened(self, ways: Array) -> Array:
        """Ways to deal a half, in the arithmetic of the whole."""
        if ways.dtype == self._dtype:
            return ways
        return ways.astype(np.int64).astype(self._dtype)

    def of_half(self, half: Half) -> Array:
        """`[suit class, shoe, faces]`"""
        if half not in self._by_class:
            if half.sizes not in self._by_multisets:
                self._by_multisets[half.sizes] = self._of_groups(half.sizes)
            ways = self._by_multisets[half.sizes]
            by_class = half.sequences.astype(ways.dtype) @ ways.reshape(len(ways), -1)
            self._by_class[half] = by_class.reshape(-1, *ways.shape[1:])
        return self._by_class[half]

    def _of_groups(self, sizes: tuple[int, ...]) -> Array:
        """`[suit multisets, shoe, faces]`: the ways to deal one ordering of them."""
        dtype = self._type_for(sizes)
        shoes = self._counts.shape[1]
        ways: Array = np.ones((1, shoes, 1), dtype)
        for size in sizes:
            group = self._of_one_face(size, dtype)
            both = ways[:, None, :, :, None] * group[None, :, :, None, :]
            ways = both.reshape(len(ways) * len(group), shoes, -1)
        return ways

    def _of_one_face(self, size: int, dtype: type) -> Array:
        """`[suit multiset, shoe, face]`, for so many cards of that face."""
        of_one_card = [np.ones(self._counts.shape, dtype)]
        for dealt in range(size):
            gone = 0 if self._replacement else dealt
            left = np.maximum(self._counts - gone, 0)
            of_one_card.append(of_one_card[-1] * left.astype(dtype))
        table = np.array(of_one_card)  # [cards, suit, shoe, face]
        held = multisets.exponents(len(SUITS), size)
        ways: Array = table[held[0], 0]
        for suit in range(1, len(SUITS)):
            ways *= table[held[suit], suit]
        return ways
