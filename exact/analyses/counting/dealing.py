"""Dealing shuffled shoes as a casino does: the burn, the coups, and the cut card."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from exact.common.errors import InputError, quote
from exact.common.numbers import whole
from exact.engine.arithmetic import Array
from exact.engine.deals import BANKER, PLAYER, coups
from exact.game.cards import KINDS
from exact.game.coup import MOST_CARDS
from exact.game.tableau import VALUES, Tableau

MAX_CARDS = 52_000
_TEN = 10  # a ten-valued card burns this many


@dataclass(frozen=True)
class Procedure:
    """`burn` is a number of cards burned unseen; None shows one card and burns its value.

    Once a coup leaves `cut` cards or fewer, `extra_coups` more are dealt.
    """

    burn: int | None
    cut: int
    extra_coups: int

    @classmethod
    def checked(cls, cards: int, burn: int | str, cut: int, extra_coups: int) -> "Procedure":
        if cards > MAX_CARDS:
            raise InputError(
                f"A shoe of {cards:,} cards is too long to deal. Use {MAX_CARDS:,} or fewer."
            )
        burned = None if burn == "value" else whole(burn, "The burn (or 'value')", 0, MAX_CARDS)
        cut = whole(cut, "The cut card's place", 0, MAX_CARDS)
        extra = whole(extra_coups, "The number of extra coups", 0, 100)
        if cut < (least := MOST_CARDS * (extra + 1) - 1):
            raise InputError(
                f"A cut card at {quote(cut)} is too deep: the last coup could run out of cards. "
                f"Use --cut {least} or more" + (", or fewer --extra-coups." if extra else ".")
            )
        if (dealt := cards - (1 + _TEN if burned is None else burned)) <= cut:
            raise InputError(
                f"A cut card at {cut} can come before the first coup, with as few as "
                f"{max(dealt, 0)} cards left after the burn. Use a smaller --cut or a larger shoe."
            )
        return cls(burned, cut, extra)

    def burned(self, values: Array) -> tuple[int, Array]:
        """The number of cards shown, and for each shoe the number burned unseen after them."""
        if self.burn is None:
            return 1, np.where(values[:, 0], values[:, 0], _TEN).astype(np.int64)
        return 0, np.full(len(values), self.burn)

    def coup_starts(self, values: Array, first: Array, tableau: Tableau) -> tuple[Array, Array]:
        """For every coup dealt from these shoes: its shoe, and the place of its first card."""
        shoes, cards = values.shape
        flat = np.concatenate([values.ravel(), np.zeros(4, values.dtype)]).astype(np.int16)
        sums = flat[:-2] + flat[2:]
        lengths = _lengths(tableau).take((sums[:-2] * 19 + sums[1:-1]) * 10 + flat[4:])
        shoe, at, to_come = np.arange(shoes), first, np.full(shoes, self.extra_coups + 1)
        dealt = []
        while len(shoe):
            dealt.append((shoe, at))
            at = at + lengths.take(shoe * cards + at)
            if at.max() >= cards - self.cut:
                to_come = to_come - (at >= cards - self.cut)
                shoe, at, to_come = (each[to_come > 0] for each in (shoe, at, to_come))
        return np.concatenate([s for s, _ in dealt]), np.concatenate([a for _, a in dealt])


@lru_cache(maxsize=4)
def _lengths(tableau: Tableau) -> Array:
    """A coup's number of cards, by each hand's sum of two values (0-18) and the fifth card."""
    lengths = np.zeros((len(VALUES),) * 3, np.int8)
    for seats, deals in coups(tableau, KINDS["value"]).items():
        fifth = deals.total(PLAYER[2:]) if PLAYER[2] in seats else slice(None)
        lengths[deals.total(PLAYER[:2]), deals.total(BANKER[:2]), fifth] = len(seats)
    totals = np.arange(19) % 10
    return lengths[totals][:, totals].ravel()


def seen_before(faces: Array, kinds: int, most: int, places: Array) -> Array:
    """How many cards of each kind precede each place (an index into `faces.ravel()`) in its shoe.

    A face of `kinds` is a card that nobody saw. Several counts share each 64-bit running sum.
    """
    bits = most.bit_length()
    seen = np.empty((kinds, len(places)), np.int64)
    for first in range(0, kinds, 63 // bits):
        group = range(first, min(kinds, first + 63 // bits))
        adds = np.zeros(kinds + 1, np.int64)
        adds[group] = [1 << bits * (kind - first) for kind in group]
        packed = running_sum(adds, faces, places)
        for kind in group:
            seen[kind] = packed >> bits * (kind - first) & (1 << bits) - 1
    return seen.T


def running_sum(amounts: Array, faces: Array, places: Array) -> Array:
    """The sum of the amounts for the cards that precede each place in its shoe."""
    each = amounts.take(faces)
    own = each.take(places)
    before: Array = np.cumsum(each, axis=1, out=each).take(places) - own
    return before
