"""Where deals are counted: `coups` walks the tableau, and `Terms.counting` tallies what it deals.

A seat is a place on the table: 0, 2 and 4 are Player's cards, and 1, 3 and 5 are Banker's.
A card's face is the kind that it counts as: one of 10 values, of 13 ranks, or of any groups.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise
from math import comb, perm

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError
from exact.engine import multisets
from exact.engine.arithmetic import Array, integer_type, ways
from exact.game.cards import KINDS, RANK_VALUES, RANKS, SUITS, Card, Detail
from exact.game.counts import INDICES, Counts, entries_of
from exact.game.shoe import Shoe
from exact.game.tableau import NATURAL, VALUES, Tableau

Faces = tuple[Card, ...]  # a card to stand for each face


@dataclass(frozen=True)
class Grouping:
    """Cards that nothing tells apart, but perhaps for their suits, count as one face."""

    faces: Faces
    face_of_card: tuple[int, ...]  # for each of the 52
    needs: Detail  # how well a shoe must be known for its faces to be counted

    def of_shoe(self, shoe: Shoe) -> tuple[int, ...]:
        """The number of cards with each face."""
        counts = shoe.counts_by(self.needs)
        if self.needs != "card":
            return counts
        by_face = [0] * len(self.faces)
        for face, count in zip(self.face_of_card, counts, strict=True):
            by_face[face] += count
        return tuple(by_face)

    def faces_by(self, start: Counts, detail: Detail) -> Array:
        """`[face, kind]`: the cards of each face that are of each rank, or of each value."""
        table = np.zeros((len(self.faces), len(KINDS[detail])), np.int64)
        faces = self.face_of_card[:: len(self.face_of_card) // len(start)]
        for face, (card, count) in zip(faces, entries_of(start), strict=True):
            table[face, INDICES[detail][card]] += count
        return table

    def of_shoes(self, counts: Array) -> Array:
        """`[shoe, face]`, from counts by value, rank or card."""
        counts = counts_by(counts, self.needs)
        if self.needs != "card":
            return counts
        by_face: Array = self.with_suits(counts).sum(axis=2)
        return by_face

    def with_suits(self, counts: Array) -> Array:
        """`[shoe, face, suit]`, from counts by card."""
        table = np.zeros((len(self.faces), len(SUITS), len(counts)), np.int64)
        for card, held in enumerate(counts_by(counts, "card").T):
            table[self.face_of_card[card], card % len(SUITS)] += held
        return table.transpose(2, 0, 1)


BY_VALUE = Grouping(KINDS["value"], tuple(value for value in RANK_VALUES for _ in SUITS), "value")
BY_RANK = Grouping(KINDS["rank"], tuple(rank for rank in range(len(RANKS)) for _ in SUITS), "rank")


def counts_by(counts: Array, detail: Detail) -> Array:
    """Rows of counts in the detail that is needed, by the rule of `Shoe.counts_by`."""
    width = counts.shape[1]
    if width == len(KINDS[detail]):
        return counts
    if width == len(KINDS["card"]):
        by_suit = counts.reshape(len(counts), len(RANKS), len(SUITS))
        by_rank = np.einsum("srk->sr", by_suit)  # as in `shoe_sizes`
        return counts_by(by_rank, detail)
    if detail == "value":
        tens = counts[:, 9:].sum(axis=1)
        return np.column_stack([tens, counts[:, :9]])
    if detail == "rank" and not counts[:, 0].any():  # there are no tens to tell apart
        return np.pad(counts[:, 1:], ((0, 0), (0, 4)))
    raise InputError(
        f"This needs counts by {detail}, and these are less detailed. "
        f"Give {len(KINDS[detail])} counts for each shoe, or choose another bet."
    )


def shoe_sizes(counts: Array) -> Array:
    sizes: Array = np.einsum("sk->s", counts)  # several times faster than sum on short rows
    return sizes


Seats = tuple[int, ...]

PLAYER: Seats = (0, 2, 4)
BANKER: Seats = (1, 3, 5)
FIRST_FOUR: Seats = (0, 1, 2, 3)
FIRST_TWO = (PLAYER[:2], BANKER[:2])
SPARE: Seats = (6, 7, 8)  # the cards that come next in the shoe, when the coup does not take them

# The seats that a coup can fill, in deal order.
SHAPES: tuple[Seats, ...] = (FIRST_FOUR, (*FIRST_FOUR, 4), (*FIRST_FOUR, 5), (*FIRST_FOUR, 4, 5))


def card_parts(cards: Faces) -> dict[str, Array]:
    """Each card's "total" (its value), "rank" and "suit", as numbers. What is unknown is 0."""
    return {
        "total": np.array([card.value for card in cards], np.int8),
        "rank": np.array([RANKS.index(card.rank or RANKS[0]) for card in cards], np.int8),
        "suit": np.array([SUITS.index(card.suit or SUITS[0]) for card in cards], np.int8),
    }


@dataclass(frozen=True, eq=False)
class Deals:
    """Sequences of cards from the shoe that fill the same seats, one a column.

    `outside` is Player's first card if that does not come from the shoe. For each pair of seats in
    `either_order`, only deals whose faces do not fall are listed. Each stands for its mirror too.
    """

    cards: Faces
    seats: Seats
    faces: Array  # [index in `seats`, deal]
    values: Array  # likewise
    multiset: Array  # the number of each deal's multiset of faces
    outside: Card | None = None
    either_order: tuple[Seats, ...] = ()

    def __len__(self) -> int:
        return len(self.multiset)

    @property
    def kinds(self) -> int:
        return len(self.cards)

    @property
    def hands(self) -> list[Seats]:
        """The seats that Player and Banker fill."""
        return [hand if hand[2] in self.seats else hand[:2] for hand in (PLAYER, BANKER)]

    def part(self, name: str, seat: int) -> Array:
        """One of the `card_parts` of the card in a seat."""
        if self.outside and seat == PLAYER[0]:
            return np.repeat(card_parts((self.outside,))[name], len(self))
        index = self.seats.index(seat)
        if name == "total":
            return np.asarray(self.values[index])
        by_face = card_parts(self.cards)[name]
        if by_face.tolist() == list(range(self.kinds)):
            return np.asarray(self.faces[index])
        return np.asarray(by_face.take(self.faces[index]))

    def total(self, seats: Seats) -> Array:
        """The baccarat total of the cards in these seats; for one seat, the card's value."""
        total: Array = self.part("total", seats[0])
        for seat in seats[1:]:
            # Unsigned, a total under 10 wraps when 10 is taken away. This is quicker than %.
            both = (total + self.part("total", seat)).view(np.uint8)
            total = np.minimum(both, both - np.uint8(10)).view(np.int8)
        return total

    def __getitem__(self, chosen: slice | Array) -> Deals:
        """Some of the deals, by a slice, by their numbers, or by a truth for each."""
        if isinstance(chosen, slice):
            faces, values = self.faces[:, chosen], self.values[:, chosen]
        else:
            chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
            faces, values = self.faces.take(chosen, axis=1), self.values.take(chosen, axis=1)
        return replace(self, faces=faces, values=values, multiset=self.multiset[chosen])

    @property
    def stands_for(self) -> Array:
        """For each deal, the number of deals that it is counted as: 1, 2 or 4."""
        counted = np.ones(len(self), np.int8)
        for pair in self.either_order:
            first, second = (self.faces[self.seats.index(seat)] for seat in pair)
            counted <<= first != second
        return counted

    def in_either_order(self, pairs: tuple[Seats, ...]) -> Deals:
        """Up to four times fewer deals, for questions that cannot tell each pair's cards apart."""
        deals = self
        for pair in pairs:
            if pair[0] in self.seats:  # not a card from outside the shoe
                first, second = (deals.faces[self.seats.index(seat)] for seat in pair)
                deals = replace(deals[first <= second], either_order=(*deals.either_order, pair))
        return deals

    def dealing(self, seat: int) -> Deals:
        """Each of these sequences, followed by every possible card in a further seat."""
        if self.outside and seat == PLAYER[0]:
            return self
        grown = multisets.grown(self.kinds, len(self.seats))
        grown = grown.astype(index_type(multisets.count(self.kinds, len(self.seats) + 1)))
        return replace(
            self,
            seats=(*self.seats, seat),
            faces=_followed_by(self.faces, np.arange(self.kinds)),
            values=_followed_by(self.values, card_parts(self.cards)["total"]),
            multiset=grown.take(self.multiset, axis=0).ravel(),
        )


def _followed_by(sequences: Array, endings: Array) -> Array:
    """Each column, once with each ending."""
    longer = np.empty((len(sequences) + 1, sequences.shape[1], len(endings)), np.int8)
    longer[:-1] = sequences[:, :, None]
    longer[-1] = endings
    return longer.reshape(len(longer), -1)


def any_cards(cards: Faces, seats: Iterable[int], outside: Card | None = None) -> Deals:
    """Every way to fill the seats, whatever the tableau says."""
    nothing = np.empty((0, 1), np.int8)
    no_cards = Deals(cards, (), nothing, nothing, np.zeros(1, np.intp), outside)
    return reduce(Deals.dealing, seats, no_cards)


@cached
def coups(tableau: Tableau, cards: Faces, either_order: tuple[Seats, ...]) -> tuple[Deals, ...]:
    """Every coup that the tableau can deal, for each of the SHAPES."""
    player_rule = np.array([tableau.player_draws(total) for total in VALUES])
    thirds = [*VALUES, None]
    banker_rule = np.array([[tableau.banker_draws(t, third) for third in thirds] for t in VALUES])

    opened = any_cards(cards, FIRST_FOUR, tableau.player_starts_with).in_either_order(either_order)
    player = opened.total(PLAYER[:2])
    banker = opened.total(BANKER[:2])
    no_natural = (player < NATURAL) & (banker < NATURAL)
    player_draws = no_natural & player_rule[player]
    only_banker_draws = no_natural & ~player_draws & banker_rule[banker, -1]

    player_drew = opened[player_draws].dealing(PLAYER[2])
    both_draw = banker_rule[player_drew.total(BANKER[:2]), player_drew.total(PLAYER[2:])]
    return (
        opened[~player_draws & ~only_banker_draws],
        player_drew[~both_draw],
        opened[only_banker_draws].dealing(BANKER[2]),
        player_drew[both_draw].dealing(BANKER[2]),
    )


_FEW_NUMBERS = 32  # up to so many, a quick pass for each beats one slow pass for all
_SMALL_TABLE = 100_000  # a look-up table of this size costs next to nothing

Classes = tuple[Array, Array]  # the class of each thing, and the index of one thing in each class
Column = tuple[Array, int, int]  # a number for each thing, and the lowest and highest it can be


def index_type(count: int) -> np.dtype[np.generic]:
    """The smallest type that numbers so many things."""
    return np.min_scalar_type(max(count - 1, 0))


def packed(columns: Iterable[Column], things: int) -> list[Column]:
    """The same information, as the digits of as few columns as 64 bits allow."""
    words = []
    word = np.zeros(things, np.uint8)
    size = 1
    for values, low, high in columns:
        base = high - low + 1
        if size * base >= 2**64:
            words.append((word, 0, size - 1))
            word = np.zeros(things, np.uint8)
            size = 1
        size *= base
        dtype = np.min_scalar_type(size)
        # Unsigned arithmetic wraps, and the true result fits, so every step comes out right.
        word = word.astype(dtype, copy=False)
        word *= dtype.type(base)
        word += values.astype(dtype)
        if low:
            word -= dtype.type(low % 256**dtype.itemsize)
    return [*words, (word, 0, size - 1)]


def classes_of(words: Iterable[Column]) -> Classes:
    """Things are in one class if they agree in all these `packed` columns."""
    (classes, examples), *others = (_equal_numbers(word, high + 1) for word, _, high in words)
    for further, its_examples in others:
        pairs = classes.astype(np.int64) * len(its_examples) + further
        classes, examples = _equal_numbers(pairs, len(examples) * len(its_examples))
    return classes, examples


def _equal_numbers(numbers: Array, size: int) -> Classes:
    """For numbers under `size`."""
    if size > max(_SMALL_TABLE, 4 * len(numbers)):
        _, examples, indices = np.unique(numbers, return_index=True, return_inverse=True)
        return indices.astype(index_type(len(examples))), examples
    if size <= _FEW_NUMBERS:
        examples_of = np.array([(numbers == number).argmax() for number in range(size)])
        occurs = numbers[examples_of] == np.arange(size)
    else:
        examples_of = np.full(size, -1, np.int32)
        examples_of[numbers] = np.arange(len(numbers), dtype=np.int32)
        occurs = examples_of >= 0
    examples = examples_of[occurs]
    if occurs[: len(examples)].all():  # there are no gaps to close
        return numbers, examples
    new_numbers = (occurs.cumsum() - 1).astype(index_type(len(examples)))
    return new_numbers.take(numbers), examples


def equal_rows(table: Array) -> Classes:
    """The rows of a table of machine integers, in classes."""
    table = np.ascontiguousarray(table)
    as_bytes = table.view(f"V{table.shape[1] * table.itemsize}").ravel().tolist()
    examples = dict(zip(as_bytes, range(len(table)), strict=True))
    number = dict(zip(examples, range(len(examples)), strict=True))
    classes = np.fromiter(map(number.get, as_bytes), np.intp, len(table))
    return classes, np.fromiter(examples.values(), np.intp, len(examples))


def run_starts(sorted_numbers: Array) -> Array:
    """Where each run of equal numbers begins. No run is empty, as `reduceat` requires."""
    begins = np.empty(len(sorted_numbers), bool)
    begins[:1] = True
    begins[1:] = sorted_numbers[1:] != sorted_numbers[:-1]
    return begins.nonzero()[0]


Weights = Sequence[Sequence[int]]  # [new output, old output]


@dataclass(frozen=True, eq=False)
class Terms:
    """A coefficient for each output and multiset of `degree` cards that has one, in that order.

    A coefficient adds up the weights of the multiset's orderings, which are 1 for plain counts.
    """

    kinds: int
    degree: int
    output: Array
    multiset: Array
    coefficient: Array

    @classmethod
    def counting(cls, deals: Deals, classes: Array, labels: Array) -> Terms:
        """Count each deal in output `labels[its class] - 1`. Label 0 leaves a class out."""
        weights = deals.stands_for if deals.either_order else None
        return cls.summing(deals.kinds, len(deals.seats), labels, classes, deals.multiset, weights)

    @classmethod
    def summing(
        cls,
        kinds: int,
        degree: int,
        labels: Array,
        classes: Array,
        multiset: Array,
        weights: Array | None,
    ) -> Terms:
        """The same, for things that each stand for so many orderings of a multiset, or for one."""
        size = multisets.count(kinds, degree)
        pairs = (labels.astype(np.int64) * size)[classes]  # `take` would first widen the classes
        pairs += multiset
        # bincount adds weights in floats, which is exact: nine cards have under 2^53 orderings.
        if int(labels.max(initial=0)) * size <= 16 * len(pairs):
            orderings = np.bincount(pairs, weights)
            pairs = np.flatnonzero(orderings > 0)  # quicker on truths than on numbers
            orderings = orderings[pairs]
        else:
            pairs, index = np.unique(pairs, return_inverse=True)
            orderings = np.bincount(index, weights)
        kept = slice(pairs.searchsorted(size), None)
        output, multiset = np.divmod(pairs[kept] - size, size)
        return cls(kinds, degree, output, multiset, orderings[kept].astype(np.int64))

    @classmethod
    def of_table(cls, kinds: int, degree: int, table: Array) -> Terms:
        """From `table[output, multiset]`."""
        output, multiset = np.nonzero(table)
        return cls(kinds, degree, output, multiset, table[output, multiset])

    @cached_property
    def largest_weight(self) -> int:
        """No coefficient is larger in size than this times the orderings of its multiset."""
        orderings = multisets.orderings(self.kinds, self.degree)[self.multiset]
        return -int((-abs(self.coefficient) // orderings).min(initial=-1))

    def at(self, counts: Sequence[int], replacement: bool, outputs: int) -> Array:
        """Each output's value for one shoe, as Python integers."""
        bound = ways(sum(counts), self.degree, replacement) * self.largest_weight
        if not bound or not len(self.output):
            return np.zeros(outputs, object)
        monomials = multisets.monomials(counts, self.degree, replacement, integer_type(bound))
        return self.summed(monomials, outputs)

    def summed(self, monomials: Array, outputs: int) -> Array:
        """Each output's value, from the ways to deal one ordering of each multiset."""
        values = np.zeros(outputs, object)
        terms = monomials[self.multiset] * self.coefficient
        starts = run_starts(self.output)
        values[self.output[starts]] = np.add.reduceat(terms, starts)
        return values

    def combined(self, weights: Weights) -> Terms:
        """New outputs, each a weighted sum of the old."""
        heaviest = max((sum(map(abs, row)) for row in weights), default=0)
        dtype = integer_type(int(abs(self.coefficient).max(initial=1)) * max(heaviest, 1))
        rows: Array = np.zeros((len(weights), multisets.count(self.kinds, self.degree)), dtype)
        for start, end in pairwise([*run_starts(self.output).tolist(), len(self.output)]):
            coefficients: Array = self.coefficient[start:end].astype(dtype)
            for row, of_row in zip(rows, weights, strict=True):
                if weight := of_row[self.output[start]]:
                    row[self.multiset[start:end]] += coefficients * weight
        return Terms.of_table(self.kinds, self.degree, rows)

    def deals_by(self, cards: Array) -> Terms:
        """The deals from the shoe `cards[face, kind]`, by output and by multiset of kinds.

        Each face's cards are shared out among its kinds in turn. If j of m are of a kind that has n
        cards, the ways are comb(m, j) * falling(n, j).
        """
        base, kinds = self.degree + 1, cards.shape[1]
        dtype = integer_type(max(int(cards.sum()), base) ** self.degree * self.largest_weight)
        deals: Array = self.coefficient.astype(dtype)
        faces = multisets.codes(self.kinds, self.degree)[self.multiset]
        keys = np.array([self.output, np.zeros_like(faces), faces])  # the kinds grow as faces go
        for face, kind in np.argwhere(cards).tolist():
            held = taken = keys[2] // base**face % base
            branches = cards[face, kind + 1 :].any()
            if branches:
                source, taken = np.nonzero(np.arange(base) <= held[:, None])
                keys, deals, held = keys[:, source], deals[source], held[source]
            n = int(cards[face, kind])
            table = [[comb(m, j) * perm(n, j) for j in range(base)] for m in range(base)]
            deals = deals * np.array(table, dtype)[held, taken]
            keys[1] += taken * base**kind
            keys[2] -= taken * base**face
            if branches:
                keys, deals = _added_up(keys, deals)
        dealt = keys[2] == 0  # the others need a face of which there is no card
        (output, codes), deals = _added_up(keys[:2, dealt], deals[dealt])
        multiset = multisets.codes(kinds, self.degree).searchsorted(codes)
        return Terms(kinds, self.degree, output, multiset, deals)


def _added_up(keys: Array, amounts: Array) -> tuple[Array, Array]:
    """The different columns of `keys`, in order, with the sum of each one's amounts if not 0."""
    order = np.lexsort(keys[::-1])
    keys = keys[:, order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
    sums = np.add.reduceat(amounts[order], starts)
    return keys[:, starts[sums != 0]], sums[sums != 0]
