"""Arranging deals whose outcome depends on suits, so that they are quick to count.

Cards of different faces never compete for the same card. So deals are sorted by which of their
cards share a face: 203 patterns, for six cards. Within a pattern the cards are split into two
halves that share no face, and each half's suits fall into a few classes that the outcome cannot
tell apart. The ways to deal the whole are then the ways to deal one half times the other's.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from exact.common.progress import expect
from exact.engine import multisets
from exact.engine.arithmetic import Array
from exact.engine.classes import equal_rows, index_type, run_starts
from exact.engine.deals import Deals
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
