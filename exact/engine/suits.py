"""Counting deals whose outcome depends on suits. Nothing is subtracted.

Cards of different faces never compete for the same card. So deals are sorted by which of their
cards share a face: 203 patterns, for six cards. Within a pattern the cards are split into two
halves that share no face, and each half's suits fall into a few classes that the outcome cannot
tell apart. The ways to deal the whole are then the ways to deal one half times the other's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import combinations, permutations

import numpy as np

from exact.common.cache import cached
from exact.engine import multisets
from exact.engine.arithmetic import FLOAT_LIMIT, Array, as_type, exactly, integer_type, weighted_sum
from exact.engine.deals import (
    Deals,
    Grouping,
    Terms,
    Weights,
    counts_by,
    equal_rows,
    index_type,
    run_starts,
)
from exact.game.cards import KINDS, RANKS, SUITS, Detail
from exact.game.counts import Counts

_TEN_RANKS = 4
_CELLS_IN_A_BLOCK = 1_000_000  # keeps the arrays of one shoe small
_CELLS_KEPT = 10_000_000
_CELLS_AT_ONCE = 400_000  # shoes are taken a few at a time, so that a block stays near the cache
# Shoes that differ only by a renaming of suits are looked for among few shoes that cost much.
_FEW_SHOES = 1500
_MANY_CELLS = 20_000

Group = tuple[int, ...]  # the indices, among a deal's cards, of those that share a face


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
    stands_for: int = 1  # as in `Deals`. It is a power of two, so that it adds no rounding

    @property
    def cells(self) -> int:
        """The numbers that counting one shoe has to write."""
        first_classes, second_classes, _ = self.labels.shape
        of_rows = len(self.second_faces) * second_classes
        return int(first_classes * (len(self.first_faces) + of_rows))


def suit_sequences(cards: int) -> Array:
    """[card, sequence]: every way to give so many cards suits, the last changing fastest."""
    return np.indices((len(SUITS),) * cards, np.int8).reshape(cards, len(SUITS) ** cards)


def _patterns(deals: Deals) -> Iterator[tuple[tuple[Group, ...], Array]]:
    """Each way in which cards share faces, with the numbers of the deals in which they do so."""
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
        yield tuple(groups.values()), members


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


@cached
def _half(sizes: tuple[int, ...], suit_classes: bytes) -> Half:
    """Equal halves are one object, so that their ways are worked out once for a shoe."""
    classes = np.frombuffer(suit_classes, np.intp)
    numbers = np.zeros(1, np.intp)  # for each suit sequence, its groups' multisets as digits
    for size in sizes:
        held = (suit_sequences(size) == np.arange(len(SUITS))[:, None, None]).sum(axis=1)
        base = multisets.count(len(SUITS), size)
        numbers = np.add.outer(numbers * base, multisets.numbers(held)).ravel()
    sequences = np.zeros((classes.max() + 1, numbers.max() + 1), np.int64)
    np.add.at(sequences, (classes, numbers), 1)
    return Half(sizes, sequences)


def _face_numbers(deals: Deals, groups: list[Group], members: Array) -> Array:
    numbers = np.zeros(len(members), np.intp)
    for group in groups:
        numbers *= deals.kinds
        numbers += deals.faces[group[0]].take(members)
    return numbers


def _halves(
    by_card: Array, labels: Array, first: list[Group], second: list[Group]
) -> tuple[list[Half], Array]:
    """Tell each half's suits apart only as far as `labels[face class, suit class]` do.

    With the halves comes the suit class of the whole, as `[first's class, second's class]`.
    """
    cards = [card for group in first + second for card in group]
    by_half = by_card.transpose(cards).reshape(len(SUITS) ** sum(map(len, first)), -1)
    alike = equal_rows(labels.T)[0].astype(by_card.dtype)  # short rows compare faster
    merged = alike.take(by_half)
    (of_first, rows), (of_second, columns) = equal_rows(merged), equal_rows(merged.T)
    both = (first, of_first), (second, of_second)
    halves = [_half(tuple(map(len, groups)), classes.tobytes()) for groups, classes in both]
    return halves, by_half[rows][:, columns]


def _blocks(deals: Deals, face_class: Array, suit_class: Array, labels: Array) -> Iterator[Block]:
    stands_for = deals.stands_for
    by_card = suit_class.reshape((len(SUITS),) * len(deals.seats))
    for groups, members in _patterns(deals):
        first, second = _split(groups, deals.seats)
        face_classes = face_class.take(members)
        present = np.bincount(face_classes).nonzero()[0]
        halves, whole = _halves(by_card, labels[present], first, second)

        second_size = deals.kinds ** len(second)
        rows = face_classes.astype(np.intp) * second_size
        rows += _face_numbers(deals, second, members)
        rows = rows.astype(index_type(len(labels) * second_size))  # short numbers sort faster
        order = rows.argsort(kind="stable")
        first_faces = _face_numbers(deals, first, members.take(order))
        rows = rows.take(order)

        for chosen, row_starts in _in_pieces(rows, whole.size):
            classes, second_faces = np.divmod(rows[chosen][row_starts].astype(np.intp), second_size)
            class_starts = run_starts(classes)
            yield Block(
                first=halves[0],
                second=halves[1],
                first_faces=first_faces[chosen],
                row_starts=row_starts,
                second_faces=second_faces,
                class_starts=class_starts,
                labels=labels[classes[class_starts]].T[whole],
                stands_for=int(stands_for[members[0]]),
            )


def _in_pieces(rows: Array, cells_in_a_row: int) -> Iterator[tuple[slice, Array]]:
    """Slices of sorted deals that each hold few enough rows, and where in each its rows begin."""
    starts = run_starts(rows)
    most_rows = max(1, _CELLS_IN_A_BLOCK // cells_in_a_row)
    for row in range(0, len(starts), most_rows):
        next_row = row + most_rows
        end = starts[next_row] if next_row < len(starts) else len(rows)
        yield slice(starts[row], end), starts[row:next_row] - starts[row]


@dataclass(frozen=True, eq=False)
class SuitedTerms:
    """Counts of deals of `degree` cards, by label. Label 0 is for deals that are left out.

    The outputs are the other labels, or else `weights[output, label - 1]` times them.
    """

    degree: int
    blocks: tuple[Block, ...]
    label_count: int
    suit_class: Array  # of each sequence of suits
    weights: Array | None = None

    @classmethod
    def counting(
        cls, deals: Deals, face_class: Array, suit_class: Array, labels: Array, outputs: int
    ) -> SuitedTerms:
        """Count the deals whose label is `labels[face_class[deal], suit_class[suits]]`."""
        blocks = tuple(_blocks(deals, face_class, suit_class, labels))
        return cls(len(deals.seats), blocks, outputs + 1, suit_class)

    @cached_property
    def roundings(self) -> int:
        """At least the number of roundings that any one term goes through."""
        in_halves: int = 2 * (len(SUITS) ** self.degree + 3 * len(SUITS) * self.degree)
        # Deals are summed by row, and rows by class. Neither sum is longer than the block.
        in_a_block = 2 * max(len(block.first_faces) for block in self.blocks)
        return in_halves + in_a_block + sum(block.labels.size for block in self.blocks)

    @cached_property
    def cells(self) -> int:
        return sum(block.cells for block in self.blocks)

    def combined(self, weights: Weights) -> SuitedTerms:
        """New outputs, each a weighted sum of the old."""
        matrix = np.array(weights, object)
        if self.weights is not None:
            matrix = matrix @ self.weights
        return replace(self, weights=matrix)

    def at_many(self, counts: Array, replacement: bool) -> Array:
        """`[output, shoe]`, from `counts[shoe, face, suit]`."""
        indices: slice | Array = slice(None)
        if 1 < len(counts) <= _FEW_SHOES and self.cells > _MANY_CELLS:
            indices, different = equal_rows(self._renamed_alike(counts))
            counts = counts[different]
        step = max(1, _CELLS_AT_ONCE // max(block.cells for block in self.blocks))
        pieces = [np.zeros((self.label_count, 0), np.int64)]
        for start in range(0, len(counts), step):
            counting = _Counting(self, counts[start : start + step], replacement)
            pieces.append(exactly(counting.totals, self.roundings))
        by_label = np.hstack(pieces)[1:, indices]
        if self.weights is None:
            return by_label
        return np.array([weighted_sum(row, list(by_label)) for row in self.weights.tolist()])

    def deals_by(self, grouping: Grouping, start: Counts, detail: Detail) -> Terms:
        """The deals from a shoe known by card, by output and by multiset of ranks or of values."""
        tally = _ByMultiset(grouping, start, detail, self.degree, self.label_count)
        for block in self.blocks:
            tally.add(block)
        terms = Terms.of_table(len(KINDS[detail]), self.degree, tally.table[1:, :-1])
        return terms if self.weights is None else terms.combined(self.weights.tolist())

    def _renamed_alike(self, counts: Array) -> Array:
        """A row for each shoe, the same for shoes that differ only by a renaming of suits."""
        by_card = self.suit_class.reshape((len(SUITS),) * self.degree)
        renamings = [
            suits
            for suits in permutations(range(len(SUITS)))
            if np.array_equal(by_card[np.ix_(*[suits] * self.degree)], by_card)
        ]
        renamed = counts[:, :, renamings].transpose(0, 2, 1, 3)
        flat = renamed.reshape(len(counts), len(renamings), -1)
        return np.array([min(forms) for forms in flat.tolist()])


class _Counting:
    """Counting the labels of some shoes, in whichever arithmetics that takes."""

    def __init__(self, terms: SuitedTerms, counts: Array, replacement: bool) -> None:
        self._terms = terms
        self._shoes = len(counts)
        self._most_cards = int(counts.sum(axis=(1, 2)).max())
        self._ways = cache(lambda dtype: _Ways(partial(_of_one_face, counts, replacement, dtype)))
        self._kept: dict[Block, tuple[Array, Array]] = {}
        # A large shoe takes a second pass, which need not repeat what floats held in the first.
        is_large = self._most_cards**terms.degree >= FLOAT_LIMIT
        self._keeps = is_large and terms.cells * len(counts) <= _CELLS_KEPT

    def totals(self, dtype: type) -> Array:
        """`[label, shoe]`"""
        totals: Array = np.zeros(self._terms.label_count * self._shoes, dtype)
        offsets = np.arange(self._shoes)[:, None]
        for block in self._terms.blocks:
            first, second = (as_type(ways, dtype) for ways in self._by_row(block, dtype))
            of_classes = np.add.reduceat(first[:, None] * second, block.class_starts, axis=3)
            indices = block.labels[:, :, None].astype(np.intp) * self._shoes + offsets
            np.add.at(totals, indices.ravel(), of_classes.ravel() * block.stands_for)
        return totals.reshape(-1, self._shoes)

    def _by_row(self, block: Block, dtype: type) -> tuple[Array, Array]:
        """`[suit class, shoe, row]`: the ways to deal any of a row's first halves; its second."""
        if block in self._kept:
            return self._kept[block]
        # Only floats run on BLAS, so they are used wherever they hold all of a half's deals.
        halves = block.first, block.second
        floats_hold = [self._most_cards ** sum(half.sizes) < FLOAT_LIMIT for half in halves]
        first, second = (
            self._ways(np.float64 if in_floats else dtype).of_half(half)
            for half, in_floats in zip(halves, floats_hold, strict=True)
        )
        first = np.add.reduceat(first.take(block.first_faces, axis=2), block.row_starts, axis=2)
        second = second.take(block.second_faces, axis=2)
        if self._keeps and all(floats_hold):
            self._kept[block] = (first, second)
        return first, second


def _of_one_face(counts: Array, replacement: bool, dtype: type, size: int) -> Array:
    """`[suit multiset, shoe, face]`: the ways to deal one ordering of so many cards of a face."""
    by_suit = counts.transpose(2, 0, 1)
    of_one_card: list[Array] = [np.ones(by_suit.shape, dtype)]
    for dealt in range(size):
        left = by_suit if replacement else np.maximum(by_suit - dealt, 0)
        of_one_card.append(of_one_card[-1] * left.astype(dtype))
    table = np.array(of_one_card)  # [cards, suit, shoe, face]
    held = multisets.exponents(len(SUITS), size)
    ways: Array = table[held[0], 0]
    for suit in range(1, len(SUITS)):
        ways *= table[held[suit], suit]
    return ways


class _Ways:
    """The ways to deal halves from some shoes, from the ways to deal a group of each size."""

    def __init__(self, of_one_face: Callable[[int], Array]) -> None:
        self._of_one_face = cache(of_one_face)
        self._by_multisets: dict[tuple[int, ...], Array] = {}
        self._by_class: dict[Half, Array] = {}

    def of_half(self, half: Half) -> Array:
        """`[suit class, shoe, faces]`"""
        if half not in self._by_class:
            ways = self._of_groups(half.sizes)
            by_class = half.sequences.astype(ways.dtype) @ ways.reshape(len(ways), -1)
            self._by_class[half] = by_class.reshape(-1, *ways.shape[1:])
        return self._by_class[half]

    def _of_groups(self, sizes: tuple[int, ...]) -> Array:
        """`[suit multisets, shoe, faces]`: the ways to deal one ordering of them."""
        if sizes not in self._by_multisets:
            ways = np.ones_like(self._of_one_face(1)[:1, :, :1])
            for group in map(self._of_one_face, sizes):
                both = ways[:, None, :, :, None] * group[None, :, :, None, :]
                ways = both.reshape(len(ways) * len(group), group.shape[1], -1)
            self._by_multisets[sizes] = ways
        return self._by_multisets[sizes]


class _ByMultiset:
    """Counts one shoe's deals in `table[label, multiset of ranks or values]`.

    Where faces are values and ranks are wanted, a deal's tens are one group. Each multiset of ranks
    that they can have is a *split*, and takes the place of a shoe in `_Ways`.
    """

    def __init__(
        self, grouping: Grouping, start: Counts, detail: Detail, degree: int, labels: int
    ) -> None:
        self._kinds, self._degree = len(grouping.faces), degree
        self._dtype = integer_type(max(sum(start), degree) ** degree)
        self._splits_tens = self._kinds < len(KINDS[detail])
        self._tens = start[-_TEN_RANKS * len(SUITS) :]
        self._ways = cache(lambda splits: _Ways(partial(self._of_one_face, splits)))
        self._targets = _targets(self._kinds, len(KINDS[detail]), degree)
        # The last column takes the splits that a deal does not have.
        self.table: Array = np.zeros(
            (labels, multisets.count(len(KINDS[detail]), degree) + 1), self._dtype
        )
        # Faces with the same counts have the same ways, so one stands in for them all. In whole
        # decks, that saves most of the work.
        (counts,) = grouping.with_suits(np.array([start]))
        is_split = self._splits_tens & (np.arange(self._kinds) == 0)
        self._stand_ins, examples = equal_rows(np.column_stack([counts, is_split]))
        self._counts = counts[None, examples]
        self._read = cache(self._of_all_faces)

    def _of_one_face(self, splits: int, size: int) -> Array:
        ways = _of_one_face(self._counts, False, self._dtype, size).repeat(splits, axis=1)
        if self._splits_tens:
            tens = _tens_by_rank(self._tens, size)
            ways[:, :, 0] = 0
            ways[tens.output, tens.multiset, 0] = tens.coefficient
        return ways

    def _of_all_faces(self, sizes: tuple[int, ...]) -> Array:
        """Two rows, for any faces of a half: the code of its multiset, and its stand-ins."""
        codes = stand_ins = np.zeros(1, np.int64)
        for size in sizes:
            codes = np.add.outer(codes, size * (self._degree + 1) ** np.arange(self._kinds)).ravel()
            stand_ins = np.add.outer(stand_ins * self._counts.shape[1], self._stand_ins).ravel()
        return np.array([codes, stand_ins])

    def add(self, block: Block) -> None:
        longest = max(block.first.sizes + block.second.sizes)
        splits = multisets.count(_TEN_RANKS, longest) if self._splits_tens else 1
        ways = self._ways(splits)
        first_ways, second_ways = ways.of_half(block.first), ways.of_half(block.second)

        row = block.row_starts.searchsorted(np.arange(len(block.first_faces)), "right") - 1
        face_class = block.class_starts.searchsorted(row, "right") - 1
        first_codes, first = self._read(block.first.sizes)[:, block.first_faces]
        second_codes, second = self._read(block.second.sizes)[:, block.second_faces[row]]
        codes = multisets.codes(self._kinds, self._degree)
        shape = (len(block.class_starts), first_ways.shape[2], second_ways.shape[2], len(codes))
        deals = (face_class, first, second, codes.searchsorted(first_codes + second_codes))
        different, repeats = np.unique(np.ravel_multi_index(deals, shape), return_counts=True)
        repeats *= block.stands_for

        step = max(1, _CELLS_IN_A_BLOCK // (len(first_ways) * len(second_ways) * splits))
        for start in range(0, len(different), step):
            case, multiset = np.divmod(different[start : start + step], len(codes))
            cases, case = np.unique(case, return_inverse=True)
            face_class, first, second = np.unravel_index(cases, shape[:-1])
            products = first_ways[:, None, :, first] * second_ways[:, :, second]
            labels = block.labels[:, :, None, face_class]
            for label in np.unique(labels):
                of_cases = (products * (labels == label)).sum(axis=(0, 1))  # [split, case]
                counted = of_cases[:, case] * repeats[start : start + step]
                targets = self._targets[:splits, multiset]
                np.add.at(self.table[label], targets.ravel(), counted.ravel())


@cached
def _tens_by_rank(tens: Counts, size: int) -> Terms:
    """For one ordering of each multiset of suits, the ways to deal it by multiset of ranks."""
    each_alone = np.eye(multisets.count(len(SUITS), size), dtype=np.int64)
    cards = np.array(tens).reshape(_TEN_RANKS, len(SUITS)).T
    return Terms.of_table(len(SUITS), size, each_alone).deals_by(cards)


@cached
def _targets(faces: int, kinds: int, degree: int) -> Array:
    """`[split, multiset of faces]` is a multiset of kinds, or -1. Each is of ranks or of values."""
    if faces == kinds:
        return np.arange(multisets.count(kinds, degree))[None]
    of_ranks = multisets.exponents(len(RANKS), degree)
    values = multisets.numbers(counts_by(of_ranks.T, "value").T)
    if faces > kinds:
        return values[None]
    targets = np.full((multisets.count(_TEN_RANKS, degree), multisets.count(faces, degree)), -1)
    targets[multisets.numbers(of_ranks[-_TEN_RANKS:]), values] = np.arange(len(values))
    return targets
