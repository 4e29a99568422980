"""The part of a polynomial that counts deals by their faces and suits. Nothing is subtracted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np

from exact.engine import multisets
from exact.engine.arithmetic import FLOAT_LIMIT, Array
from exact.engine.classes import equal_rows
from exact.engine.deals import Deals
from exact.engine.many_shoes import weighted_sum
from exact.engine.recovery import WORD, exactly, modulus_needed
from exact.engine.suit_blocks import Block, Half, blocks
from exact.engine.terms import Weights
from exact.game.cards import SUITS

_CELLS_AT_ONCE = 400_000  # shoes are taken a few at a time, so that a block stays near the cache
_CELLS_KEPT = 10_000_000
_FEW_SHOES = 100  # a sheet's shoes are worth a search for twins; a log's are not
_SECONDS_A_CELL = 1e-8
_SECONDS_A_CELL_OF_PYTHON_INTEGERS = 3e-7
_USUAL_SHARE = 1000  # the largest label has about one deal in so many


@dataclass(frozen=True, eq=False)
class SuitedTerms:
    """Counts of deals of `degree` cards, by label. Label 0 is for deals that are left out.

    The outputs are the other labels, or else `weights[output, label - 1]` times them.
    """

    degree: int
    blocks: tuple[Block, ...]
    label_count: int
    renamings: tuple[tuple[int, ...], ...]  # of the suits, which change no label
    roundings: int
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
        return cls(degree, arranged, outputs + 1, renamings, _roundings(degree, arranged))

    @cached_property
    def cells(self) -> int:
        return sum(block.cells for block in self.blocks)

    @property
    def seconds_in_python_integers(self) -> float:
        return _SECONDS_A_CELL_OF_PYTHON_INTEGERS * self.cells

    def seconds_a_shoe(self, cards: int) -> float:
        """Roughly what a shoe of this size costs. A huge one is past floats and residues."""
        if modulus_needed(cards**self.degree // _USUAL_SHARE, self.roundings) > WORD:
            return self.seconds_in_python_integers
        return _SECONDS_A_CELL * self.cells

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
        pieces = []
        for start in range(0, len(counts), step):
            counting = _Counting(self, counts[start : start + step], replacement)
            pieces.append(exactly(counting.totals, self.roundings))
        by_label = np.hstack(pieces)[1:, places]
        if self.weights is None:
            return by_label
        return np.array([weighted_sum(row, list(by_label)) for row in self.weights.tolist()])

    def at_scaled(self, counts: Array, factors: Array) -> Array:
        """Each output for `counts[face, suit]`, without replacement and in Python integers.

        Each deal counts as many times as `factors` says for its multiset of faces.
        """
        ways = _Ways(counts[None], False, object)
        totals = np.zeros(self.label_count, object)
        for block in self.blocks:
            of_deals = ways.of_half(block.first)[:, 0].take(block.first_faces, axis=1)
            of_deals *= factors[block.face_multisets(len(counts))]
            first = np.add.reduceat(of_deals, block.row_starts, axis=1)
            second = ways.of_half(block.second)[:, 0].take(block.second_faces, axis=1)
            of_classes = np.add.reduceat(first[:, None] * second, block.class_starts, axis=2)
            np.add.at(totals, block.labels.ravel(), of_classes.ravel())
        if self.weights is None:
            return totals[1:]
        outputs: Array = self.weights @ totals[1:]
        return outputs

    def _renamed_alike(self, counts: Array) -> Array:
        """A row for each shoe, the same for shoes that differ only by a renaming of suits."""
        renamed = counts[:, :, self.renamings].transpose(0, 2, 1, 3)
        flat = renamed.reshape(len(counts), len(self.renamings), -1)
        return np.array([min(forms) for forms in flat.tolist()])


def _roundings(degree: int, arranged: tuple[Block, ...]) -> int:
    """At least the number of roundings that any one term goes through."""
    in_halves: int = 2 * (len(SUITS) ** degree + 3 * len(SUITS) * degree)
    in_a_block = max(block.longest_sums for block in arranged)
    return in_halves + in_a_block + sum(block.labels.size for block in arranged)


class _Counting:
    """Counting the labels of some shoes, in whichever arithmetics that takes."""

    def __init__(self, terms: SuitedTerms, counts: Array, replacement: bool) -> None:
        self._terms = terms
        self._counts = counts
        self._replacement = replacement
        self._most_cards = int(counts.sum(axis=(1, 2)).max())
        self._ways: dict[type, _Ways] = {}
        self._kept: dict[Block, tuple[Array, Array]] = {}
        # A large shoe takes a second pass, which need not repeat what floats held in the first.
        is_large = self._most_cards**terms.degree >= FLOAT_LIMIT
        self._keeps = is_large and terms.cells * len(counts) <= _CELLS_KEPT

    def totals(self, dtype: type) -> Array:
        """`[label, shoe]`"""
        shoes = len(self._counts)
        totals: Array = np.zeros(self._terms.label_count * shoes, dtype)
        offsets = np.arange(shoes)[:, None]
        for block in self._terms.blocks:
            first, second = (_widened(ways, dtype) for ways in self._by_row(block, dtype))
            of_classes = np.add.reduceat(first[:, None] * second, block.class_starts, axis=3)
            places = block.labels[:, :, None].astype(np.intp) * shoes + offsets
            np.add.at(totals, places.ravel(), of_classes.ravel())
        return totals.reshape(-1, shoes)

    def _by_row(self, block: Block, dtype: type) -> tuple[Array, Array]:
        """`[suit class, shoe, row]`: the ways to deal any of a row's first halves; its second."""
        if block in self._kept:
            return self._kept[block]
        of_deals = self._of_half(block.first, dtype).take(block.first_faces, axis=2)
        first = np.add.reduceat(of_deals, block.row_starts, axis=2)
        second = self._of_half(block.second, dtype).take(block.second_faces, axis=2)
        if self._keeps and self._floats_hold(block.first) and self._floats_hold(block.second):
            self._kept[block] = (first, second)
        return first, second

    def _floats_hold(self, half: Half) -> bool:
        return bool(self._most_cards ** sum(half.sizes) < FLOAT_LIMIT)

    def _of_half(self, half: Half, dtype: type) -> Array:
        """In floats wherever they hold all the half's deals, since only they run on BLAS."""
        if self._floats_hold(half):
            dtype = np.float64
        if dtype not in self._ways:
            self._ways[dtype] = _Ways(self._counts, self._replacement, dtype)
        return self._ways[dtype].of_half(half)


def _widened(ways: Array, dtype: type) -> Array:
    if ways.dtype == dtype:
        return ways
    return ways.astype(np.int64).astype(dtype)


class _Ways:
    """The ways to deal halves from some shoes, in one arithmetic."""

    def __init__(self, counts: Array, replacement: bool, dtype: type) -> None:
        self._counts = counts.transpose(2, 0, 1)  # [suit, shoe, face]
        self._replacement = replacement
        self._dtype = dtype
        self._by_multisets: dict[tuple[int, ...], Array] = {}
        self._by_class: dict[Half, Array] = {}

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
        shoes = self._counts.shape[1]
        ways: Array = np.ones((1, shoes, 1), self._dtype)
        for size in sizes:
            group = self._of_one_face(size)
            both = ways[:, None, :, :, None] * group[None, :, :, None, :]
            ways = both.reshape(len(ways) * len(group), shoes, -1)
        return ways

    def _of_one_face(self, size: int) -> Array:
        """`[suit multiset, shoe, face]`, for so many cards of that face."""
        of_one_card: list[Array] = [np.ones(self._counts.shape, self._dtype)]
        for dealt in range(size):
            gone = 0 if self._replacement else dealt
            left = np.maximum(self._counts - gone, 0)
            of_one_card.append(of_one_card[-1] * left.astype(self._dtype))
        table = np.array(of_one_card)  # [cards, suit, shoe, face]
        held = multisets.exponents(len(SUITS), size)
        ways: Array = table[held[0], 0]
        for suit in range(1, len(SUITS)):
            ways *= table[held[suit], suit]
        return ways
