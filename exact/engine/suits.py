"""The part of a polynomial that counts deals by their faces and suits. Nothing is subtracted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from exact.common.progress import expect
from exact.engine import multisets
from exact.engine.arithmetic import FLOAT_LIMIT, WORD, Array, exactly, modulus_needed
from exact.engine.deals import Deals, Weights, equal_rows, index_type, run_starts
from exact.engine.many_shoes import weighted_sum
from exact.game.cards import SUITS

_CELLS_IN_A_BLOCK = 1_000_000  # keeps the arrays of one shoe small
_SECONDS_A_LABEL = 2e-8  # of each pattern's face classes

Group = tuple[int, ...]  # the places, among a deal's cards, of those that share a face


@dataclass(frozen=True, eq=False)
class Half:
    """Groups of cards of these sizes, with their suits in classes.

    `sequences[class, suit multisets]` is the number of suit sequences in the class that give the
    groups those multisets of suits.
    """

    sizes: tuple[int, ...]
    sequences: Array


@dataclass(frozen=True, eq=False)
class Block:
    """Deals of one pattern. Those of one face class and one second half are a row.

    A half's faces are one number, with a digit for each group.
    """

    first: Half
    second: Half
    first_faces: Array  # for each deal
    row_starts: Array  # where each row's deals begin
    second_faces: Array  # for each row
    class_starts: Array  # where each face class's rows begin
    labels: Array  # [first half's suit class, second half's suit class, face class]

    @property
    def cells(self) -> int:
        """The numbers that counting one shoe has to write."""
        first_classes, second_classes, _ = self.labels.shape
        of_rows = len(self.second_faces) * second_classes
        return int(first_classes * (len(self.first_faces) + of_rows))

    @property
    def longest_sums(self) -> int:
        """The most deals in one row, plus the most rows in one class."""
        in_a_row = _longest_run(self.row_starts, len(self.first_faces))
        return in_a_row + _longest_run(self.class_starts, len(self.row_starts))

    def face_multisets(self, kinds: int) -> Array:
        """The number of each deal's multiset of faces."""
        deals = np.arange(len(self.first_faces))
        rows = np.searchsorted(self.row_starts, deals, side="right") - 1
        held = np.zeros((kinds, len(deals)), np.int8)
        for half, faces in ((self.first, self.first_faces), (self.second, self.second_faces[rows])):
            for size in reversed(half.sizes):
                faces, face = np.divmod(faces, kinds)
                held[face, deals] += size
        return multisets.numbers(held)


def _longest_run(starts: Array, end: int) -> int:
    last = end - starts[-1]
    return int((starts[1:] - starts[:-1]).max(initial=last))


def suit_sequences(cards: int) -> Array:
    """[card, sequence]: every way to give so many cards suits, the last changing fastest."""
    return np.indices((len(SUITS),) * cards, np.int8).reshape(cards, len(SUITS) ** cards)


class _Pattern(NamedTuple):
    """The deals in which the same cards share a face."""

    groups: list[Group]
    members: Array  # the numbers of the deals
    face_classes: Array  # of each member
    present: Array  # the different ones among those


def _patterns(deals: Deals, face_class: Array) -> Iterator[_Pattern]:
    cards = len(deals.seats)
    leaders = np.zeros((cards, len(deals)), np.uint8)  # the first card with the same face
    code = np.zeros(len(deals), np.uint16)
    for card in range(1, cards):
        unmatched = np.ones(len(deals), bool)
        for earlier in range(card):
            unmatched &= deals.faces[earlier] != deals.faces[card]
            leaders[card] += unmatched
        code = code * np.uint16(card + 1) + leaders[card]
    order = np.argsort(code, kind="stable")
    for members in np.split(order, run_starts(code[order])[1:]):
        groups: dict[int, Group] = {}
        for card, leader in enumerate(leaders[:, members[0]].tolist()):
            groups[leader] = (*groups.get(leader, ()), card)
        face_classes = face_class.take(members)
        present = np.bincount(face_classes).nonzero()[0]
        yield _Pattern(list(groups.values()), members, face_classes, present)


@cache
def _split(groups: tuple[Group, ...], seats: tuple[int, ...]) -> tuple[list[Group], list[Group]]:
    """Two halves with equal numbers of cards, if that can be.

    Bets mostly ask about each hand's suits apart, so keeping a hand together gives fewer classes.
    The second half has the fewer groups, which makes the fewer rows.
    """

    def awkwardness(second: tuple[Group, ...]) -> tuple[int, int]:
        cards = [card for group in second for card in group]
        of_banker = sum(seats[card] % 2 for card in cards)
        return abs(len(seats) - 2 * len(cards)), min(of_banker, len(cards) - of_banker)

    sizes = range(len(groups) // 2 + 1)
    second = min((some for size in sizes for some in combinations(groups, size)), key=awkwardness)
    first = [group for group in groups if group not in second]
    return sorted(first, key=len), sorted(second, key=len)


@cache
def _suit_multisets(sizes: tuple[int, ...]) -> tuple[list[int], int]:
    """For each suit sequence of a half, its groups' multisets as one number; and how many exist."""
    numbers = np.zeros(1, np.intp)
    count = 1
    for size in sizes:
        held = [(suit_sequences(size) == suit).sum(axis=0) for suit in range(len(SUITS))]
        of_group = multisets.count(len(SUITS), size)
        numbers = np.add.outer(numbers * of_group, multisets.numbers(np.array(held))).ravel()
        count *= of_group
    return numbers.tolist(), count


class _Halves:
    """Makes each different half once, so that its ways are worked out once for a shoe."""

    def __init__(self) -> None:
        self._made: dict[tuple[tuple[int, ...], bytes], Half] = {}

    def get(self, groups: list[Group], suit_classes: Array) -> Half:
        sizes = tuple(map(len, groups))
        key = (sizes, suit_classes.tobytes())
        if key not in self._made:
            numbers, count = _suit_multisets(sizes)
            sequences = np.zeros((suit_classes.max() + 1, count), np.int64)
            np.add.at(sequences, (suit_classes, np.array(numbers)), 1)
            self._made[key] = Half(sizes, sequences)
        return self._made[key]


def _face_numbers(deals: Deals, groups: list[Group], members: Array) -> Array:
    numbers = np.zeros(len(members), np.intp)
    for group in groups:
        numbers *= deals.kinds
        numbers += deals.faces[group[0]].take(members)
    return numbers


class _SuitClasses(NamedTuple):
    """The class of each half's suit sequences, and `whole[first class, second class]`."""

    first: Array
    second: Array
    whole: Array


def _suit_classes(
    by_card: Array, labels: Array, first: list[Group], second: list[Group]
) -> _SuitClasses:
    """Tell each half's suits apart only as far as `labels[face class, suit class]` do."""
    cards = [card for group in first + second for card in group]
    first_sequences = len(SUITS) ** sum(map(len, first))
    by_half = by_card.transpose(cards).reshape(first_sequences, -1)
    alike = equal_rows(labels.T).of_each.astype(by_card.dtype)  # short rows compare faster
    merged = alike.take(by_half)
    of_first = equal_rows(merged)
    of_second = equal_rows(merged.T)
    whole = by_half[of_first.examples][:, of_second.examples]
    return _SuitClasses(of_first.of_each, of_second.of_each, whole)


def blocks(deals: Deals, face_class: Array, suit_class: Array, labels: Array) -> Iterator[Block]:
    """Arrange deals whose label is `labels[face_class[deal], suit_class[suit sequence]]`."""
    patterns = list(_patterns(deals, face_class))
    labels_read = sum(len(pattern.present) for pattern in patterns) * labels.shape[1]
    expect(_SECONDS_A_LABEL * labels_read, "Arranging the coups by their suits")

    halves = _Halves()
    by_card = suit_class.reshape((len(SUITS),) * len(deals.seats))
    for groups, members, face_classes, present in patterns:
        first, second = _split(tuple(groups), deals.seats)

        second_size = deals.kinds ** len(second)
        rows = face_classes.astype(np.intp) * second_size
        rows += _face_numbers(deals, second, members)
        rows = rows.astype(index_type(len(labels) * second_size))  # short numbers sort faster
        order = rows.argsort(kind="stable")
        first_faces = _face_numbers(deals, first, members.take(order))
        rows = rows.take(order)

        suits = _suit_classes(by_card, labels[present], first, second)
        for chosen, row_starts in _in_pieces(rows, suits.whole.size):
            classes, second_faces = np.divmod(rows[chosen][row_starts].astype(np.intp), second_size)
            class_starts = run_starts(classes)
            yield Block(
                first=halves.get(first, suits.first),
                second=halves.get(second, suits.second),
                first_faces=first_faces[chosen],
                row_starts=row_starts,
                second_faces=second_faces,
                class_starts=class_starts,
                labels=labels[classes[class_starts]].T[suits.whole],
            )


def _in_pieces(rows: Array, cells_in_a_row: int) -> Iterator[tuple[slice, Array]]:
    """Slices of sorted deals that each hold few enough rows, and where in each its rows begin."""
    starts = run_starts(rows)
    most_rows = max(1, _CELLS_IN_A_BLOCK // cells_in_a_row)
    for row in range(0, len(starts), most_rows):
        next_row = row + most_rows
        end = starts[next_row] if next_row < len(starts) else len(rows)
        yield slice(starts[row], end), starts[row:next_row] - starts[row]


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
