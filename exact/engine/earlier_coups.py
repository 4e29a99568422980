"""Counting the deals of a coup that follows others from the same shoe.

The polynomial of a run of coups is the product of theirs. It is held as matrices: the kinds of card
are split into two halves, and entry [i, j] counts the orderings of the multiset that is made of
multiset i of the left half and multiset j of the right. Multisets that the shoe cannot supply are
never made, which is why small shoes allow long runs.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np

from exact.common.workers import one_blas_thread
from exact.engine import arithmetic, multisets
from exact.engine.arithmetic import Array, combined, coprime_moduli, integer_type
from exact.engine.deals import run_starts
from exact.game.coup import MOST_CARDS

BEYOND = -1  # in place of the number of a multiset that the shoe cannot supply

# The pairs of multisets that can be dealt together, by their sum; and where each sum's pairs begin.
Pairs = tuple[Array, Array, Array]


class ShoeHalf:
    """Multisets of up to `most` cards of the given kinds, numbered within each size."""

    def __init__(self, counts: Sequence[int], kinds: Sequence[int], most: int) -> None:
        self.kinds = list(kinds)
        self.counts = [counts[kind] for kind in kinds]
        self.most = min(most, sum(self.counts))
        self._limits = np.array([min(cards, self.most) for cards in self.counts])
        # A multiset's code has its counts as digits, with room to add a coup without a carry.
        self._bases = self._limits + MOST_CARDS + 1
        self._units = np.cumprod([1, *self._bases[:-1]])
        self._codes_by_size = [np.zeros(1, np.int64)]
        self._sums: dict[tuple[int, int], Array] = {}

    def sizes(self) -> Array:
        """How many multisets there are of each size, without making them."""
        sizes = np.ones(1)
        for limit in self._limits:
            sizes = np.convolve(sizes, np.ones(limit + 1))[: self.most + 1]
        return sizes

    def _codes(self, size: int) -> Array:
        while len(self._codes_by_size) <= size:
            grown = np.unique(self._codes_by_size[-1][:, None] + self._units)
            self._codes_by_size.append(grown[(self._decoded(grown) <= self._limits).all(axis=1)])
        return self._codes_by_size[size]

    def _decoded(self, codes: Array) -> Array:
        held: Array = codes[:, None] // self._units % self._bases
        return held

    def held(self, size: int) -> Array:
        """held[multiset, kind] is the number of cards of that kind in that multiset."""
        return self._decoded(self._codes(size))

    def sums(self, earlier_size: int, later_size: int) -> Array:
        """sums[i, j] is the number of the multiset made of those two, or BEYOND."""
        key = earlier_size, later_size
        if key not in self._sums:
            codes = self._codes(earlier_size)[:, None] + self._codes(later_size)
            possible = self._codes(earlier_size + later_size)
            found = np.searchsorted(possible, codes)
            self._sums[key] = np.where(np.append(possible, BEYOND)[found] == codes, found, BEYOND)
        return self._sums[key]

    def pairs(self, earlier_size: int, later_size: int) -> Pairs:
        sums = self.sums(earlier_size, later_size)
        earlier, later = np.nonzero(sums != BEYOND)
        order = np.argsort(sums[earlier, later])
        earlier, later = earlier[order], later[order]
        return earlier, later, run_starts(sums[earlier, later])

    def ways(self, earlier_sizes: Iterable[int], modulus: int) -> dict[tuple[int, int], Array]:
        """By two sizes, the ways [i, j] to deal one ordering of two multisets, as residues.

        The later multiset is of any size that one coup can use.
        """
        both_sizes = list(product(earlier_sizes, range(MOST_CARDS + 1)))
        falling = [
            np.array([math.perm(cards, dealt) % modulus for dealt in range(limit + 1)], np.int64)
            for cards, limit in zip(self.counts, self._limits, strict=True)
        ]
        of_sum = {}
        for size in {earlier + later for earlier, later in both_sizes}:
            ways = np.ones(len(self._codes(size)), np.int64)
            for powers, held in zip(falling, self.held(size).T, strict=True):
                ways = ways * powers[held] % modulus
            of_sum[size] = np.append(ways, 0.0)  # the last entry is BEYOND
        return {sizes: of_sum[sum(sizes)][self.sums(*sizes)] for sizes in both_sizes}


Event = Mapping[int, Array]  # by number of cards: the orderings of each multiset that count
Blocks = dict[tuple[int, int], Array]  # by the number of cards from each half

COUP_SIZES = range(MOST_CARDS + 1)

# Work is counted in products of 64-bit integers.
MOST_WORK = 10**9  # several seconds
ALWAYS = 2  # so many earlier coups are within reach from any shoe
LONG_PRODUCT = 10  # the cost of one in Python's integers
CALLS = 5000  # the cost of the calls of numpy for one pair of blocks
AT_ONCE = 2**20  # products that are held in memory together


class TooManyCoups(Exception):
    """The run would take too much work."""


class Run:
    """Some coups, and one more, from a shoe that is dealt without replacement."""

    def __init__(self, counts: Sequence[int], events: Sequence[Event], unseen: int = 0) -> None:
        self.kinds = len(counts)
        self.cards = sum(counts)
        self.events = events
        self.dealt = min(self.cards - unseen, MOST_CARDS * (len(events) + 1))
        by_count = sorted(range(self.kinds), key=counts.__getitem__)
        self.left = ShoeHalf(counts, by_count[0::2], self.dealt)
        self.right = ShoeHalf(counts, by_count[1::2], self.dealt)
        self.all_deals = math.perm(self.cards, self.dealt)
        self.dtype = integer_type(self._most_orderings(counts))
        self.next_splits = [split for size in COUP_SIZES for split in self._splits(size)]

    def _most_orderings(self, counts: Sequence[int]) -> int:
        """A bound on the orderings of any multiset that the earlier coups can use."""
        in_use = sum(cards > 0 for cards in counts)
        of_any_cards: int = in_use ** (MOST_CARDS * len(self.events))
        if self.cards > self.dealt + 100:
            return of_any_cards
        of_whole_shoe = math.factorial(self.cards) // math.prod(map(math.factorial, counts))
        return min(of_any_cards, of_whole_shoe)

    def next_coup(self) -> dict[int, Array]:
        """By size, for each multiset: the deals that hold the events and then one ordering of it.

        Deals are of six cards a coup, or of the whole shoe if that is fewer. Size 0 so counts all
        the deals that start with the events.
        """
        self._refuse_too_much_work()
        run: Blocks = {(0, 0): np.ones((1, 1), self.dtype)}
        for event in self.events:
            run = self._times(run, self._as_blocks(event))
        with one_blas_thread:
            deals = self._count_exactly(run)
        by_size = {size: np.zeros(multisets.count(self.kinds, size), object) for size in COUP_SIZES}
        for (left, right), block in deals.items():
            by_size[left + right][self._numbers(left, right)] = block
        return by_size

    def _splits(self, size: int) -> list[tuple[int, int]]:
        """The ways to take so many cards from the two halves."""
        lefts = range(max(size - self.right.most, 0), min(size, self.left.most) + 1)
        return [(left, size - left) for left in lefts]

    def _refuse_too_much_work(self) -> None:
        left, right = self.left.sizes(), self.right.sizes()
        by_size = np.convolve(left, right)
        cost = LONG_PRODUCT if self.dtype is object else 1
        work = 0.0
        sizes = {0}
        for event in self.events:
            later = [size for size in event if size < len(by_size)]
            for before, added in product(sizes, later):
                work += cost * by_size[before] * by_size[added]
                work += CALLS * len(self._splits(before)) * len(self._splits(added))
            if work > MOST_WORK:
                raise TooManyCoups
            sizes = {before + added for before in sizes for added in later}
            sizes = {size for size in sizes if size <= self.dealt}
        # Counting is done once for each modulus, of about 20 bits.
        tables = sum(half.sum() * half[: MOST_CARDS + 1].sum() for half in (left, right))
        blocks = sum(len(self._splits(size)) for size in sizes) * len(self.next_splits)
        work += (tables + 2 * CALLS * blocks) * self.all_deals.bit_length() / 20
        if work > MOST_WORK and len(self.events) > ALWAYS:
            raise TooManyCoups

    def _numbers(self, left: int, right: int) -> Array:
        """The engine's number for each multiset of a block."""
        lefts, rights = self.left.held(left), self.right.held(right)
        held = np.empty((self.kinds, len(lefts), len(rights)), np.intp)
        held[self.left.kinds] = lefts.T[:, :, None]
        held[self.right.kinds] = rights.T[:, None, :]
        return multisets.numbers(held)

    def _as_blocks(self, event: Event) -> Blocks:
        return {
            split: orderings[self._numbers(*split)].astype(self.dtype)
            for size, orderings in event.items()
            for split in self._splits(size)
        }

    def _times(self, run: Blocks, coup: Blocks) -> Blocks:
        longer: Blocks = {}
        for (left, right), (more_left, more_right) in product(run, coup):
            sizes = left + more_left, right + more_right
            if sizes[0] > self.left.most or sizes[1] > self.right.most:
                continue
            rows = self.left.pairs(left, more_left)
            columns = self.right.pairs(right, more_right)
            block = _product(run[left, right], coup[more_left, more_right], rows, columns)
            longer[sizes] = longer.get(sizes, 0) + block
        return longer

    def _count_exactly(self, run: Blocks) -> Blocks:
        """Count modulo enough small numbers to fix each count, so that floats can do the work."""
        terms = max((max(block.shape) for block in run.values()), default=1)
        lengths = range(self.dealt + MOST_CARDS + 1)
        fillings = [arithmetic.fillings(self.cards, used, self.dealt) for used in lengths]
        moduli = coprime_moduli(self.all_deals + 1, terms)
        residues = [self._count_modulo(run, fillings, modulus) for modulus in moduli]
        return {
            split: combined([each[split] for each in residues], moduli)[0] for split in residues[0]
        }

    def _count_modulo(self, run: Blocks, fillings: list[int], modulus: int) -> Blocks:
        """The deals for each multiset of the next coup. No sum here reaches 2^53."""
        left_ways = self.left.ways({left for left, _ in run}, modulus)
        right_ways = self.right.ways({right for _, right in run}, modulus)
        deals: Blocks = {}
        for (left, right), block in run.items():
            orderings = (block % modulus).astype(float)
            for split in self.next_splits:
                half_done = (orderings @ right_ways[right, split[1]]).astype(np.int64) % modulus
                on_left = left_ways[left, split[0]].T
                ways = (on_left @ half_done.astype(float)).astype(np.int64) % modulus
                filling = fillings[left + right + sum(split)] % modulus
                deals[split] = (deals.get(split, 0) + ways * filling) % modulus
        return deals


def _product(earlier: Array, later: Array, rows: Pairs, columns: Pairs) -> Array:
    """One block times another, a few of the product's rows at a time."""
    earlier_rows, later_rows, row_starts = rows
    earlier_columns, later_columns, column_starts = columns
    earlier, later = earlier[:, earlier_columns], later[:, later_columns]
    by_row_pair = []
    at_once = max(AT_ONCE // len(later_columns), 1)
    for start in range(0, len(later_rows), at_once):
        some = slice(start, start + at_once)
        terms = earlier[earlier_rows[some]] * later[later_rows[some]]
        by_row_pair.append(np.add.reduceat(terms, column_starts, axis=1))
    return np.add.reduceat(np.vstack(by_row_pair), row_starts, axis=0)
