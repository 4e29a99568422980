"""The exact worth of a count at any depth.

The unseen cards are a random subset of the shoe, and the coup comes from them. It is the same
thing to deal the coup first and choose the other unseen cards from what is left. So all that
matters of a coup is its result, and how many cards it takes with each tag.

To count the subsets, give each card a factor (1 + x y^tag). In the product, the coefficient of
x^size y^sum is the number of subsets of that size and sum of tags.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import comb, perm

import numpy as np

from exact.bets.settling import LinesThatHold, Outcome, whole_scale
from exact.common.errors import InputError, argument
from exact.common.numbers import MAX_DIGITS
from exact.counting.strategies import ByCount, Depth, Tags, call
from exact.counting.wager import Wager
from exact.engine import multisets
from exact.engine.arithmetic import Array, fillings
from exact.engine.deals import Seats
from exact.game.cards import RANK_VALUES, RANKS, SUITS, finest
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.language.circuit import Circuit, Node
from exact.language.questions import Key, Term
from exact.language.tally import tally
from exact.language.values import Scalar
from exact.language.vocabulary import Vocabulary

MAX_LEFT = 5_200
MAX_ADDITIONS = 1_000_000_000  # in a table of subsets
MAX_CELLS = 3_000_000  # of such a table
# Where suits matter:
MAX_PATTERNS = 3_000_000  # of ranks with suits, in a coup; six cards can have 12 each
MAX_TAGGED_COUPS = 5_005  # six cards with ten different tags
MAX_EFFORT = 200_000_000_000

Held = Mapping[int, int]  # the number of cards with each tag; the commonest tag comes last
# A weight, by a coup's number of cards with each tag and the sum of the tags that its offer shows.
Coups = Counter[tuple[tuple[int, ...], int]]


class TooCostlyError(InputError):
    """The question has an exact answer, which is out of reach."""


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


def _held(shoe: Shoe, tags: Tags) -> Held:
    copies: Counter[int] = Counter()
    for tag, cards in zip(tags.whole, shoe.counts_by(tags.detail), strict=True):
        copies[tag] += cards
    commonest = max(copies, key=copies.__getitem__)
    in_order = sorted(copies, key=lambda tag: (tag == commonest, -abs(tag)))
    return {tag: copies[tag] for tag in in_order}


class CountedShoe:
    """What any trigger is worth with these tags, at depths of up to `most_left` cards."""

    def __init__(self, wager: Wager, tags: Tags, most_left: int) -> None:
        wager.counts(tags.detail)
        if not within_reach(wager.shoe, tags, most_left):
            raise TooCostlyError(
                f"With {most_left:,} cards left these tags have too many running counts to list. "
                f"Use smaller tags or a smaller {argument('left')}, or use {call('simulate')}."
            )
        held = _held(wager.shoe, tags)
        self._final_count = tags.final_count(wager.shoe)
        deals = _tagged_deals(wager, tags, held)
        outcome_of = {hits: Outcome.of(wager.bet, hits) for hits in {key[1] for key in deals}}
        self._scale = whole_scale(outcome_of.values())

        def by_cards_shown(amounts: Mapping[object, Fraction]) -> dict[int, _Sums]:
            whole = {hits: int(amount * self._scale) for hits, amount in amounts.items()}
            weights: dict[int, Coups] = defaultdict(Counter)
            for (taken, hits, *offer), number in deals.items():
                shown, shown_sum = offer or (0, 0)
                if whole[hits]:
                    weights[shown][taken, shown_sum] += number * whole[hits]
            return {shown: _Sums(coups, held, most_left) for shown, coups in weights.items()}

        self._won = by_cards_shown({hits: each.mean for hits, each in outcome_of.items()})
        if wager.shown or not wager.outcomes.always_offered:
            self._made = by_cards_shown({hits: each.offered for hits, each in outcome_of.items()})
        else:  # far less work, since no card need be set aside
            no_cards = Counter({((0,) * len(held), 0): self._scale})
            self._made = {0: _Sums(no_cards, held, most_left)}

    def worth(self, strategy: ByCount, left: int) -> Depth:
        frequency, gain = (self._mean(sums, strategy, left) for sums in (self._made, self._won))
        return Depth(left, frequency, gain)

    def _mean(self, by_cards_shown: dict[int, _Sums], strategy: ByCount, left: int) -> Fraction:
        """The running count is the final count less the sum of the unseen tags."""
        mean = Fraction(0)
        for shown, sums in by_cards_shown.items():
            least = strategy.least_count(left - shown)
            mean += sums.mean_up_to(self._final_count - least, left)
            if strategy.either_way:
                mean += sums.mean_up_to(None, left)
                mean -= sums.mean_up_to(self._final_count + max(least, 1) - 1, left)
        return mean / self._scale


def _tagged_deals(wager: Wager, tags: Tags, held: Held) -> Counter[Key]:
    """The number of ordered deals, by the cards taken with each tag and the lines that hold.

    If the offer shows cards, their number and the sum of their tags follow in the key.
    """
    of_card = tags.by("card").whole
    terms: tuple[Term, ...] = (LinesThatHold.of(wager.bet),)
    if wager.shown:
        terms += (_TagSum((1,) * len(of_card), wager.shown), _TagSum(of_card, wager.shown))
    detail = finest([tags.detail, wager.needs])
    if detail == "card":
        marks = [tuple(int(own == tag) for own in of_card) for tag in held]
        return _tallied_with_suits(wager, marks, terms)

    # Otherwise the polynomial is in the very kinds that are tagged.
    joint = tally(terms, wager.tableau, by_rank=detail == "rank")
    counts, degree = wager.counts(detail), joint.polynomial.degree
    has_tag = np.equal.outer(list(held), tags.by(detail).whole).astype(np.intp)
    taken = list(map(tuple, (has_tag @ multisets.exponents(len(counts), degree)).T.tolist()))
    ways = multisets.monomials(counts, degree, replacement=False, dtype=object)
    deals: Counter[Key] = Counter()
    for key, coefficients in zip(joint.keys, joint.polynomial.coefficients(), strict=True):
        by_multiset = (coefficients * ways).tolist()
        for multiset in np.flatnonzero(by_multiset).tolist():
            deals[taken[multiset], *key] += by_multiset[multiset]
    return deals


def _tallied_with_suits(
    wager: Wager, marks: list[tuple[int, ...]], terms: tuple[Term, ...]
) -> Counter[Key]:
    """Where suits matter, the cards with each tag are tallied together with the other terms."""
    too_costly = TooCostlyError(
        f"{wager.bet.name} and these tags tell too many ranks and suits apart for an exact "
        f"answer. Use fewer different tags, or {call('simulate')}."
    )
    table = np.argmax(marks, axis=0).reshape(len(RANKS), len(SUITS))
    blocks = len(np.unique(table, axis=0)) * len(np.unique(table.T, axis=0))
    cards = len(wager.seats)
    if blocks**cards > MAX_PATTERNS or multisets.count(len(marks), cards) > MAX_TAGGED_COUPS:
        raise too_costly
    try:
        joint = tally((*(_TagSum(each, wager.seats) for each in marks), *terms), wager.tableau)
    except InputError:
        raise too_costly from None
    if joint.polynomial.effort > MAX_EFFORT:
        raise too_costly
    deals: Counter[Key] = Counter()
    for key, number in joint.count(wager.shoe).items():
        taken = key[: len(marks)]
        unread = fillings(wager.shoe.size, sum(taken), MOST_CARDS)  # a tally counts six cards
        deals[taken, *key[len(marks) :]] = number // unread
    return deals


@dataclass(frozen=True)
class _TagSum:
    """A term: the sum of the tags of the cards in these seats. There is a tag for each of 52."""

    tags: tuple[int, ...]
    seats: Seats

    def compile(self, words: Vocabulary) -> Scalar:
        circuit = words.circuit
        amounts = [
            circuit.arithmetic("*", self._has_tag(circuit, seat, tag), tag)
            for seat in words.shape
            for tag in sorted(set(self.tags) - {0})
            if seat in self.seats
        ]
        return words.scalar("number", circuit.total(amounts))

    def _has_tag(self, circuit: Circuit, seat: int, tag: int) -> Node:
        """It reads no more of the card than it must, since each detail multiplies the work."""
        ranks_by_suits: dict[tuple[int, ...], list[int]] = {}
        for rank in range(len(RANKS)):
            suits = tuple(s for s in range(len(SUITS)) if self.tags[rank * len(SUITS) + s] == tag)
            ranks_by_suits.setdefault(suits, []).append(rank)
        return circuit.any(
            circuit.all([_has_rank(circuit, seat, ranks), _has_suit(circuit, seat, suits)])
            for suits, ranks in ranks_by_suits.items()
            if suits
        )


def _has_suit(circuit: Circuit, seat: int, suits: tuple[int, ...]) -> Node:
    if len(suits) == len(SUITS):
        return circuit.true
    return circuit.any(circuit.equal(circuit.leaf("suit", (seat,)), suit) for suit in suits)


def _has_rank(circuit: Circuit, seat: int, ranks: list[int]) -> Node:
    if len(ranks) == len(RANKS):
        return circuit.true
    values = sorted({RANK_VALUES[rank] for rank in ranks})
    if sum(value in values for value in RANK_VALUES) == len(ranks):
        return circuit.any(circuit.equal(circuit.leaf("total", (seat,)), x) for x in values)
    return circuit.any(circuit.equal(circuit.leaf("rank", (seat,)), rank) for rank in ranks)


class _Sums:
    """The weights of some coups, by the number of other cards unseen and the sum of unseen tags."""

    def __init__(self, coups: Coups, held: Held, most_left: int) -> None:
        self._cards = sum(held.values())
        self._degree = max(sum(taken) for taken, _ in coups)
        coups = _filled_out(coups, held, self._degree)
        most_taken = map(max, zip(*(taken for taken, _ in coups), strict=True))
        reserved = dict(zip(held, most_taken, strict=True))
        subsets = _of_reserved_cards(coups, reserved, sizes=most_left - self._degree + 1)
        *tags, self._commonest = held
        for tag in tags:
            subsets = subsets.with_cards(tag, held[tag] - reserved[tag])
        # The commonest tag is the costliest, so it is multiplied in only where an answer needs it.
        self._copies = held[self._commonest] - reserved[self._commonest]
        self._at_most = np.cumsum(subsets.ways, axis=1)
        self._low = subsets.low

    def mean_up_to(self, limit: int | None, left: int) -> Fraction:
        """The mean weight, with 0 wherever the unseen tags add up to more than the limit."""
        size = left - self._degree
        sizes, sums = self._at_most.shape
        total = 0
        for taken in range(max(0, size + 1 - sizes), min(size, self._copies) + 1):
            column = sums if limit is None else limit - taken * self._commonest - self._low
            if column >= 0:
                subsets = self._at_most[size - taken, min(column, sums - 1)]
                total += subsets * comb(self._copies, taken)
        cases = perm(self._cards, self._degree) * comb(self._cards - self._degree, size)
        return Fraction(total, cases)


def _filled_out(coups: Coups, held: Held, degree: int) -> Coups:
    """Bring deals of different lengths to the longest, with every card that could follow."""
    filled = Counter(coups)
    for length in range(degree):
        for taken, shown_sum in [coup for coup in filled if sum(coup[0]) == length]:
            weight = filled.pop((taken, shown_sum))
            for index, copies in enumerate(held.values()):
                if copies > taken[index]:
                    longer = (*taken[:index], taken[index] + 1, *taken[index + 1 :])
                    filled[longer, shown_sum] += weight * (copies - taken[index])
    return filled


def _of_reserved_cards(coups: Coups, reserved: Held, sizes: int) -> _Subsets:
    """Horner's rule on the cards that some coup takes. All the others are a common factor."""
    level: dict[tuple[int, ...], _Subsets] = {}
    for (taken, shown_sum), weight in coups.items():
        term = _Subsets(np.array([[weight]], object), -shown_sum, sizes)
        level[taken] = term + level[taken] if taken in level else term
    for tag, copies in reversed(list(reserved.items())):
        shorter: dict[tuple[int, ...], _Subsets] = {}
        for taken, subsets in level.items():
            rest = taken[:-1]
            term = subsets.shifted(taken[-1] * tag).with_cards(tag, copies - taken[-1])
            shorter[rest] = term + shorter[rest] if rest in shorter else term
        level = shorter
    return level[()]


@dataclass(frozen=True)
class _Subsets:
    """`ways[size, sum of tags - low]`, in Python integers, for sizes below `sizes`."""

    ways: Array
    low: int
    sizes: int

    @property
    def end(self) -> int:
        """One more than the highest sum."""
        return self.low + int(self.ways.shape[1])

    def with_cards(self, tag: int, copies: int) -> _Subsets:
        """Multiply by (1 + x y^tag) so many times."""
        rows, width = self.ways.shape
        most = min(copies, self.sizes - 1)
        ways = np.zeros((min(rows + copies, self.sizes), width + most * abs(tag)), object)
        lower_by = most * max(0, -tag)
        sizes, columns = self.ways.nonzero()
        before = self.ways[sizes, columns]
        for taken in range(most + 1):
            fitting = np.searchsorted(sizes, len(ways) - taken)
            new_sizes = sizes[:fitting] + taken
            new_columns = columns[:fitting] + lower_by + taken * tag
            ways[new_sizes, new_columns] += before[:fitting] * comb(copies, taken)
        return _Subsets(ways, self.low - lower_by, self.sizes)

    def shifted(self, amount: int) -> _Subsets:
        """Multiply by y^amount."""
        return _Subsets(self.ways, self.low + amount, self.sizes)

    def __add__(self, other: _Subsets) -> _Subsets:
        low = min(self.low, other.low)
        end = max(self.end, other.end)
        ways = np.zeros((max(len(self.ways), len(other.ways)), end - low), object)
        for each in (self, other):
            ways[: len(each.ways), each.low - low : each.end - low] += each.ways
        return _Subsets(ways, low, self.sizes)
