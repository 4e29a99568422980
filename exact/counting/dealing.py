"""Dealing shuffled shoes as a casino does: the burn, the coups, and the cut card."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from exact.common.cache import cached
from exact.counting.procedure import Procedure
from exact.counting.tags import Tags
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, Detail
from exact.game.coup import FEWEST_CARDS, MOST_CARDS, WINNERS, outside_cards
from exact.game.shoe import Shoe
from exact.game.tableau import NATURAL, VALUES, Tableau
from exact.language.tally import UNDRAWN

_SUMS = 19  # two values add up to 0 to 18
_PLAYER_DRAWS, _BANKER_DRAWS = 1, 2  # the bits of a coup's draws


@dataclass(frozen=True, eq=False)
class Shuffled:
    """Shuffles of one shoe. `kinds[shoe, place]` is each card's place in `KINDS[detail]`."""

    detail: Detail
    counts: tuple[int, ...]
    kinds: Array

    @classmethod
    def of(cls, shoe: Shoe, detail: Detail, shoes: int, random: np.random.Generator) -> Shuffled:
        counts = shoe.counts_by(detail)
        in_order = np.repeat(np.arange(len(counts)), counts)
        kinds = np.tile(in_order, (shoes, 1))
        random.permuted(kinds, axis=1, out=kinds)
        return cls(detail, counts, kinds)

    @property
    def most_coups(self) -> int:
        """More coups than these shoes can deal. Every coup takes three of their cards or more."""
        return self.kinds.size // (FEWEST_CARDS - 1)

    @cached_property
    def values(self) -> Array:
        values: Array = _values_of(self.detail).take(self.kinds)
        return values


class Dealt:
    """The coups of some shuffled shoes. Each array has an entry for each coup, shoe after shoe."""

    def __init__(self, shuffled: Shuffled, procedure: Procedure, tableau: Tableau) -> None:
        self.detail = shuffled.detail
        self.shoes, self.cards = shuffled.kinds.shape
        self._shuffled = shuffled
        self._procedure = procedure
        self._outside = _outside(tableau, self.detail)
        self._burned = procedure.burned(shuffled.values)
        self._draws = _draws_from_each_place(shuffled.values, tableau)

        starts = self._coup_starts()
        # A coup is dealt unless the cut card was out before the extra coups that precede it.
        earlier = np.maximum(0, np.arange(starts.shape[1]) - procedure.extra_coups)
        cut_limits = self.cards - starts[:, earlier]
        is_dealt = cut_limits > procedure.cut
        self.shoe = np.repeat(np.arange(self.shoes), np.count_nonzero(is_dealt, axis=1))
        self._start = starts[is_dealt]
        self._cut_limits = cut_limits  # [shoe, coup]: a coup is dealt if the cut is less than this
        self._place = self.shoe * self.cards + self._start

    def __len__(self) -> int:
        return len(self.shoe)

    def _coup_starts(self) -> Array:
        """[shoe, coup]: where each coup starts, until every shoe is past its last."""
        third_cards = (self._draws & _PLAYER_DRAWS) + (self._draws >> 1)
        lengths = FEWEST_CARDS - len(self._outside) + third_cards
        shoe_starts = np.arange(self.shoes) * self.cards
        start = (self._procedure.shown + self._burned).astype(np.int32)
        starts = []
        extra_coups_left = self._procedure.extra_coups
        while extra_coups_left >= 0:
            starts.append(start)
            start = start + lengths.take(shoe_starts + start, mode="clip")
            if self.cards - start.min() <= self._procedure.cut:
                extra_coups_left -= 1
        return np.array(starts).T.copy()

    def before_cut(self, cut: int) -> Array:
        """Which coups would still be dealt with the cut card further forward."""
        dealt: Array = self._cut_limits[self._cut_limits > self._procedure.cut] > cut
        return dealt

    def coups_by_shoe(self, cut: int) -> Array:
        """How many coups each shoe deals with the cut card at this place."""
        coups: Array = np.count_nonzero(self._cut_limits > cut, axis=1)
        return coups

    def by_shoe(self, coups: Array, amounts: Array) -> Array:
        """For each shoe, the sum of the amounts of those of these coups that it dealt."""
        return np.bincount(self.shoe[coups], amounts, minlength=self.shoes)

    @cached_property
    def cards_unseen(self) -> Array:
        """How many cards are unseen before each coup. The burned ones are among them."""
        unseen: Array = self.cards - self._start + self._burned[self.shoe]
        return unseen

    @cached_property
    def unseen(self) -> Array:
        """[coup, kind]: the cards unseen before each coup, in the smallest type that holds them."""
        first_burned = self._procedure.shown
        places = np.arange(first_burned + self._burned.max())
        is_burned = (places >= first_burned) & (places < first_burned + self._burned[:, None])
        counts = self._shuffled.counts
        by_kind = np.empty((len(counts), len(self)), np.min_scalar_type(max(counts)))
        for kind, seen in enumerate(_counts_before(self._shuffled, is_burned, self._place)):
            np.subtract(counts[kind], seen, out=by_kind[kind])
        return by_kind.T

    def running_counts(self, tags: Tags) -> Array:
        """The running count before each coup, in the tags' `unit`."""
        whole_tags = tags.by(self.detail).whole()
        # The largest tag times the longest shoe fits in 32 bits.
        counts = np.full(len(self), np.dot(whole_tags, self._shuffled.counts), np.int32)
        for tag, unseen in zip(whole_tags, self.unseen.T, strict=True):
            if tag:
                counts -= np.multiply(unseen, tag, dtype=np.int32)
        return counts

    def seated(self, coups: Array) -> Array:
        """[coup, seat]: the kind of card in each of the six seats of these coups, or UNDRAWN."""
        place = self._place[coups]
        draws = self._draws[place]
        player_draws = (draws & _PLAYER_DRAWS) > 0
        banker_draws = (draws & _BANKER_DRAWS) > 0
        outside = len(self._outside)
        kinds: Array = self._shuffled.kinds.take(place[:, None] + np.arange(MOST_CARDS) - outside)
        kinds[:, :outside] = self._outside
        bankers_third = np.where(player_draws, kinds[:, 5], kinds[:, 4])
        kinds[:, 4] = np.where(player_draws, kinds[:, 4], UNDRAWN)
        kinds[:, 5] = np.where(banker_draws, bankers_third, UNDRAWN)
        return kinds

    def following(self, results: Sequence[str]) -> Array:
        """The coups that come straight after these results, in this order and in one shoe."""
        late = np.arange(len(results), len(self))
        coups: Array = late[self.shoe[late] == self.shoe[late - len(results)]]
        for back, winner in enumerate(reversed(results), 1):
            coups = coups[self._winners[coups - back] == WINNERS.index(winner)]
        return coups

    @cached_property
    def _winners(self) -> Array:
        """Each coup's winner, as a place in WINNERS."""
        value_of = np.append(_values_of(self.detail), 0)  # UNDRAWN takes the last
        values = value_of[self.seated(np.arange(len(self)))]
        player = (values[:, 0] + values[:, 2] + values[:, 4]) % 10
        banker = (values[:, 1] + values[:, 3] + values[:, 5]) % 10
        winners = np.full(len(self), WINNERS.index("tie"))
        winners[player > banker] = WINNERS.index("player")
        winners[banker > player] = WINNERS.index("banker")
        return winners


def _outside(tableau: Tableau, detail: Detail) -> list[int]:
    """Kinds to stand for the cards that do not come from the shoe. They have the right values."""
    kinds = [kind.blurred("rank") for kind in KINDS[detail]]
    values = [kind.value for kind in kinds]
    return [
        kinds.index(card) if card in kinds else values.index(card.value)
        for card in outside_cards(tableau)
    ]


def _values_of(detail: Detail) -> Array:
    return np.array([kind.value for kind in KINDS[detail]], np.int16)


def _draws_from_each_place(values: Array, tableau: Tableau) -> Array:
    """Who would draw in a coup that started at each place of `values.ravel()`."""
    cards = np.concatenate([values.ravel(), np.zeros(FEWEST_CARDS, values.dtype)])
    outside = [np.array([card.value], values.dtype) for card in outside_cards(tableau)]
    from_shoe = [cards[later : later + values.size] for later in range(FEWEST_CARDS + 1)]
    first, second, third, fourth, fifth = [*outside, *from_shoe][: FEWEST_CARDS + 1]
    case = first + third
    case *= _SUMS
    case += second
    case += fourth
    case *= len(VALUES)
    case += fifth
    draws: Array = _draws_table(tableau)[case]
    return draws


@cached
def _draws_table(tableau: Tableau) -> Array:
    """Who draws, by Player's sum of two values, Banker's, and the value of the next card."""
    cases = product(range(_SUMS), range(_SUMS), VALUES)
    draws = [_who_draws(player % 10, banker % 10, card, tableau) for player, banker, card in cases]
    return np.array(draws, np.int8)


def _who_draws(player: int, banker: int, next_card: int, tableau: Tableau) -> int:
    if max(player, banker) >= NATURAL:
        return 0
    draws = 0
    players_third = None
    if tableau.player_draws(player):
        draws = _PLAYER_DRAWS
        players_third = next_card
    if tableau.banker_draws(banker, players_third):
        draws |= _BANKER_DRAWS
    return draws


def _counts_before(shuffled: Shuffled, is_burned: Array, places: Array) -> Iterator[Array]:
    """For each kind: how many such cards were seen before each place of `kinds.ravel()`.

    `is_burned[shoe, place]` covers the top of each shoe. Several kinds share each 64-bit sum.
    """
    kinds = len(shuffled.counts)
    count_type = np.min_scalar_type(max(shuffled.counts))
    to_a_sum = 8 // count_type.itemsize
    sums = np.empty(shuffled.kinds.shape, np.uint64)
    for first in range(0, kinds, to_a_sum):
        amounts = np.eye(kinds, to_a_sum, -first, count_type).view(np.uint64).ravel()
        amounts.take(shuffled.kinds, out=sums, mode="clip")  # any other mode buffers its output
        sums[:, : is_burned.shape[1]][is_burned] = 0
        own = sums.take(places)
        np.cumsum(sums, axis=1, out=sums)
        before = sums.take(places) - own
        yield from before.view(count_type).reshape(-1, to_a_sum).T[: kinds - first]
