"""Dealing shuffled shoes as a casino does: the burn, the coups, and the cut card."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError, argument, how_many
from exact.common.numbers import whole
from exact.common.progress import OnProgress, Pace
from exact.common.workers import Runner
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, Detail
from exact.game.coup import FEWEST_CARDS, MOST_CARDS, WINNERS, outside_cards
from exact.game.shoe import Shoe
from exact.game.tableau import NATURAL, VALUES, Tableau
from exact.language.tally import UNDRAWN

MAX_CARDS = 52_000
MAX_EXTRA_COUPS = 100
MAX_SHOES = 10**10

# Cards in a piece of work. A seed's result depends on these. Counts of 52 kinds take more memory.
PIECE_CARDS = {"value": 800_000, "rank": 800_000, "card": 200_000}

_TEN = 10  # a ten-valued card burns this many
_SUMS = 19  # two values add up to 0 to 18
_PLAYER_DRAWS, _BANKER_DRAWS = 1, 2  # the bits of a coup's draws


@dataclass(frozen=True)
class Procedure:
    """`burn` is a number of cards burned unseen; "value" shows one card and burns its value.

    Once a coup leaves `cut` cards or fewer, `extra_coups` more are dealt. The shoe's own `unseen`
    cards are burned as well.
    """

    burn: int | str
    cut: int
    extra_coups: int
    unseen: int

    @classmethod
    def checked(cls, shoe: Shoe, burn: int | str, cut: int, extra_coups: int) -> Procedure:
        """The procedure that the arguments describe, if it can deal this shoe."""
        if shoe.size > MAX_CARDS:
            raise InputError(
                f"A shoe of {shoe.size:,} cards is too long to deal. Use {MAX_CARDS:,} or fewer."
            )
        if burn != "value":
            burn = whole(burn, f"The burn ({argument('burn')}), if not 'value',", 0, MAX_CARDS)
        cut = whole(cut, f"The cut card's place ({argument('cut')})", 0, MAX_CARDS)
        if cut < (least := deepest_cut(extra_coups)):
            fewer = f", or fewer {argument('extra_coups')}" if int(extra_coups) else ""
            raise InputError(
                f"A cut card at {cut} is too deep: the last coup could run out of cards. "
                f"Use {argument('cut', least)} or more{fewer}."
            )
        left = max(0, shoe.size - shoe.unseen - (burn if isinstance(burn, int) else 1 + _TEN))
        if left <= cut:
            raise InputError(
                f"A cut card at {cut} can come before the first coup, with as few as {left} "
                f"cards left after the burn. Use a smaller {argument('cut')} or a larger shoe."
            )
        return cls(burn, cut, least // MOST_CARDS, shoe.unseen)

    @property
    def shown(self) -> int:
        """How many cards are turned up before the burn."""
        return int(self.burn == "value")

    def burned(self, first_values: Array) -> Array:
        """The number of cards burned unseen, from the value of each shoe's first card."""
        burned = np.where(first_values, first_values, _TEN) if self.shown else self.burn
        return np.full(len(first_values), burned, np.intp) + self.unseen


def deepest_cut(extra_coups: int) -> int:
    """The fewest cards behind the cut card with which the last coup is sure to finish."""
    what = f"The number of extra coups ({argument('extra_coups')})"
    return MOST_CARDS * (whole(extra_coups, what, 0, MAX_EXTRA_COUPS) + 1) - 1


def checked_shoes(shoes: object, fewest: int) -> int:
    return whole(shoes, f"The number of shoes ({argument('shoes')})", fewest, MAX_SHOES)


def dealing_text(burn: int | str, extra_coups: int) -> str:
    burned = how_many(burn, "card") if isinstance(burn, int) else "one card shown and its value"
    return f"{burned} burned; {how_many(extra_coups, 'more coup')} once the cut card is out"


class Dealt:
    """The coups of some shuffled shoes. Each array has an entry for each coup, shoe after shoe.

    `kinds[shoe, position]` is each card's index in `KINDS[detail]`.
    """

    def __init__(self, kinds: Array, detail: Detail, procedure: Procedure, rules: Tableau) -> None:
        self.detail = detail
        self.shoes, self.cards = kinds.shape
        self._kinds = kinds
        self._procedure = procedure
        self._tableau = rules
        self._counts: list[int] = np.bincount(kinds[0], minlength=len(KINDS[detail])).tolist()
        values = values_of(detail).take(kinds)
        self._burned = procedure.burned(values[:, 0])

        starts = self._coup_starts(values)
        # A coup is dealt unless the cut card was out before the extra coups that precede it.
        earlier = np.maximum(0, np.arange(starts.shape[1]) - procedure.extra_coups)
        cut_limits = self.cards - starts[:, earlier]
        is_dealt = cut_limits > procedure.cut
        self.shoe = np.repeat(np.arange(self.shoes), np.count_nonzero(is_dealt, axis=1))
        self.cut_limit = cut_limits[is_dealt]  # a coup is dealt if the cut is less than this
        self._cut_limits = cut_limits
        start = starts[is_dealt]
        self._position = self.shoe * self.cards + start  # in `kinds.ravel()`
        self.cards_unseen = self.cards - start + self._burned[self.shoe]  # with the burned ones

    def __len__(self) -> int:
        return len(self.shoe)

    def _coup_starts(self, values: Array) -> Array:
        """[shoe, coup]: where each coup starts, until every shoe is past its last."""
        outside = [np.array([card.value], values.dtype) for card in outside_cards(self._tableau)]
        cards = np.concatenate([values.ravel(), np.zeros(FEWEST_CARDS, values.dtype)])
        from_each_position = [cards[ahead:][: values.size] for ahead in range(FEWEST_CARDS + 1)]
        draws = _who_draws([*outside, *from_each_position], self._tableau)
        lengths = FEWEST_CARDS - len(outside) + (draws & _PLAYER_DRAWS) + (draws >> 1)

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

    def coups_by_shoe(self, cut: int) -> Array:
        """How many coups each shoe deals with so many cards behind the cut card."""
        coups: Array = np.count_nonzero(self._cut_limits > cut, axis=1)
        return coups

    @cached_property
    def unseen(self) -> Array:
        """[coup, kind]: the cards unseen before each coup, in the smallest type that holds them."""
        count_type = np.min_scalar_type(max(self._counts))
        by_kind = np.empty((len(self._counts), len(self)), count_type)
        for kind, seen in enumerate(self._seen(count_type)):
            np.subtract(self._counts[kind], seen, out=by_kind[kind])
        return by_kind.T

    def _seen(self, count_type: np.dtype[np.generic]) -> Iterator[Array]:
        """For each kind, how many were seen before each coup. Several share each 64-bit sum."""
        top = np.arange(self._procedure.shown + self._burned.max()) - self._procedure.shown
        is_burned = (top >= 0) & (top < self._burned[:, None])
        kinds = len(self._counts)
        to_a_sum = 8 // count_type.itemsize
        sums = np.empty(self._kinds.shape, np.uint64)
        for first in range(0, kinds, to_a_sum):
            amounts = np.eye(kinds, to_a_sum, -first, count_type).view(np.uint64).ravel()
            amounts.take(self._kinds, out=sums, mode="clip")  # any other mode buffers its output
            sums[:, : len(top)][is_burned] = 0
            own = sums.take(self._position)
            np.cumsum(sums, axis=1, out=sums)
            before = sums.take(self._position) - own
            yield from before.view(count_type).reshape(-1, to_a_sum).T[: kinds - first]

    def next_cards(self, coups: Array) -> Array:
        """[coup, 6]: the kinds of card that these coups are dealt from, in order."""
        outside = outside_kinds(self._tableau, self.detail)
        positions = self._position[coups, None] + np.arange(MOST_CARDS) - len(outside)
        kinds: Array = self._kinds.take(positions)
        kinds[:, : len(outside)] = outside
        return kinds

    def following(self, results: Sequence[str]) -> Array:
        """Which coups come straight after these results, in this order and in one shoe."""
        follows = np.ones(len(self), bool)
        for back, winner in enumerate(reversed(results), 1):
            in_same_shoe = self.shoe[back:] == self.shoe[:-back]
            follows[back:] &= in_same_shoe & (self._winners[:-back] == WINNERS.index(winner))
            follows[:back] = False
        return follows

    @cached_property
    def _winners(self) -> Array:
        """Each coup's winner, as an index in WINNERS."""
        cards = seated(self.next_cards(np.arange(len(self))), self.detail, self._tableau)
        player, banker = totals(cards, self.detail)
        wins = {"banker": banker > player, "player": player > banker, "tie": player == banker}
        return np.select([wins[winner] for winner in WINNERS], list(range(len(WINNERS))))


def seated(cards: Array, detail: Detail, tableau: Tableau) -> Array:
    """[coup, seat]: the kind in each seat, or UNDRAWN, from six cards in the order of the deal."""
    draws = _who_draws(list(values_of(detail).take(cards.T[:-1])), tableau)
    player_draws = (draws & _PLAYER_DRAWS) > 0
    bankers_third = np.where(player_draws, cards[:, 5], cards[:, 4])
    seats = cards.copy()
    seats[:, 4] = np.where(player_draws, cards[:, 4], UNDRAWN)
    seats[:, 5] = np.where(draws & _BANKER_DRAWS, bankers_third, UNDRAWN)
    return seats


def totals(seats: Array, detail: Detail) -> tuple[Array, Array]:
    """Player's and Banker's totals in each coup, from its cards as `seated` gives them."""
    values = np.append(values_of(detail), 0)[seats]  # UNDRAWN takes the last
    return values[:, ::2].sum(axis=1) % 10, values[:, 1::2].sum(axis=1) % 10


def outside_kinds(tableau: Tableau, detail: Detail) -> list[int]:
    """Kinds to stand for the cards that do not come from the shoe. They have the right values."""
    kinds = [kind.blurred("rank") for kind in KINDS[detail]]
    values = [kind.value for kind in kinds]
    return [
        kinds.index(card) if card in kinds else values.index(card.value)
        for card in outside_cards(tableau)
    ]


def values_of(detail: Detail) -> Array:
    return np.array([kind.value for kind in KINDS[detail]], np.int16)


def _who_draws(values: list[Array], tableau: Tableau) -> Array:
    """The bits of each coup's draws, from the values of its first five cards."""
    first, second, third, fourth, fifth = values[: FEWEST_CARDS + 1]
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
    table = np.zeros((_SUMS, _SUMS, len(VALUES)), np.int8)
    for player, banker, card in product(range(_SUMS), range(_SUMS), VALUES):
        if max(player % 10, banker % 10) < NATURAL:
            player_draws = tableau.player_draws(player % 10)
            banker_draws = tableau.banker_draws(banker % 10, card if player_draws else None)
            table[player, banker, card] = player_draws + _BANKER_DRAWS * banker_draws
    return table.ravel()


# It gets some coups and a uniform random number for each, and gives an array that can be added to
# that of other shoes.
Watcher = Callable[[Dealt, Array], Array]


@dataclass
class Dealer:
    """Deals shuffles of one shoe, and never the same one twice.

    Each piece of the work has its own random numbers, fixed by the seed and the piece's number.
    """

    shoe: Shoe
    detail: Detail
    procedure: Procedure
    tableau: Tableau
    seed: int
    piece_cards: int = 0
    _pieces_dealt: int = 0

    def __post_init__(self) -> None:
        self.seed = whole(self.seed, f"The seed ({argument('seed')})", 0, 2**64 - 1)
        self.piece_cards = PIECE_CARDS[self.detail]

    def deal(
        self, shoes: int, watchers: Sequence[Watcher], running: Runner, progress: OnProgress
    ) -> list[Array]:
        """For each watcher, the sum of what it makes of so many more shoes."""
        step = max(1, self.piece_cards // self.shoe.size)
        starts = range(0, shoes, step)
        pieces = enumerate((min(step, shoes - start) for start in starts), self._pieces_dealt)
        self._pieces_dealt += len(starts)
        pace = Pace(shoes, "shoes", progress)
        sums = [np.zeros(())] * len(watchers)
        results = running.results(partial(self._piece, watchers), pieces)
        for start, found in zip(starts, results, strict=True):
            sums = list(map(np.add, sums, found))
            pace.advance(min(step, shoes - start))
        return sums

    def _piece(self, watchers: Sequence[Watcher], piece: tuple[int, int]) -> list[Array]:
        # glibc gives memory back to the system once it holds twice the largest block that was
        # freed, and fresh pages would take a quarter of the time. So free a large one, untouched.
        np.empty(30_000_000, np.uint8)
        number, shoes = piece
        # A seed repeats a run under one release of numpy, whose streams may change.
        random = np.random.Generator(np.random.PCG64(np.random.SeedSequence([self.seed, number])))
        counts = self.shoe.counts_by(self.detail)
        kinds = np.tile(np.repeat(np.arange(len(counts)), counts), (shoes, 1))
        random.permuted(kinds, axis=1, out=kinds)
        dealt = Dealt(kinds, self.detail, self.procedure, self.tableau)
        luck = random.random(len(dealt))
        return [watch(dealt, luck) for watch in watchers]
