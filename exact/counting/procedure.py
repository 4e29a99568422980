"""A casino's procedure: the burn at the top of a shoe, and the cut card at its end."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from exact.common.errors import InputError, argument
from exact.common.numbers import whole
from exact.engine.arithmetic import Array
from exact.game.coup import MOST_CARDS

MAX_CARDS = 52_000
MAX_EXTRA_COUPS = 100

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
    def checked(cls, cards: int, burn: int | str, cut: int, extra_coups: int) -> Procedure:
        """The procedure that the arguments describe, if it can deal a shoe of so many cards."""
        if cards > MAX_CARDS:
            raise InputError(
                f"A shoe of {cards:,} cards is too long to deal. Use {MAX_CARDS:,} or fewer."
            )
        burned = None
        if burn != "value":
            burned = whole(burn, f"The burn ({argument('burn')}), if not 'value',", 0, MAX_CARDS)
        cut = whole(cut, f"The cut card's place ({argument('cut')})", 0, MAX_CARDS)
        what = f"The number of extra coups ({argument('extra_coups')})"
        procedure = cls(burned, cut, whole(extra_coups, what, 0, MAX_EXTRA_COUPS))
        procedure._require_last_coup()
        procedure._require_first_coup(cards)
        return procedure

    def _require_last_coup(self) -> None:
        least = MOST_CARDS * (self.extra_coups + 1) - 1
        if self.cut >= least:
            return
        fix = f"Use {argument('cut', least)} or more"
        if self.extra_coups:
            fix += f", or fewer {argument('extra_coups')}"
        raise InputError(
            f"A cut card at {self.cut} is too deep: the last coup could run out of cards. {fix}."
        )

    def _require_first_coup(self, cards: int) -> None:
        most_burned = self.burn
        if most_burned is None:
            most_burned = 1 + _TEN
        left = max(0, cards - most_burned)
        if left <= self.cut:
            raise InputError(
                f"A cut card at {self.cut} can come before the first coup, with as few as {left} "
                f"cards left after the burn. Use a smaller {argument('cut')} or a larger shoe."
            )

    @property
    def burn_as_given(self) -> int | str:
        if self.burn is None:
            return "value"
        return self.burn

    @property
    def shown(self) -> int:
        """How many cards are turned up before the burn."""
        return int(self.burn is None)

    def burned(self, values: Array) -> Array:
        """For each shoe, the number of cards burned unseen."""
        if self.burn is None:
            return np.where(values[:, 0], values[:, 0], _TEN).astype(np.intp)
        return np.full(len(values), self.burn)
