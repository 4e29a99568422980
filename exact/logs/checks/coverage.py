"""Which cells of the tableau a log has reached."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from exact.game.tableau import NATURAL, TOTALS, VALUES
from exact.logs.checks.coup_arrays import STOOD, CoupArrays, Play


@dataclass(frozen=True)
class TableauCell:
    """One of the 88 situations in which Banker draws or stands.

    Attributes
    ----------
    banker_total : int
        Banker's two-card total, 0 to 7.
    player_third : int or None
        The value of Player's third card, or None if Player stood.
    """

    banker_total: int
    player_third: int | None


CELLS = tuple(TableauCell(total, third) for total in TOTALS for third in (*VALUES, None))


class Coverage:
    """A coup reaches its cell whether or not Banker then does right."""

    def __init__(self) -> None:
        self._reached = np.zeros((len(TOTALS), STOOD + 1), bool)

    def add(self, coups: CoupArrays) -> None:
        play = Play.of(coups.cards[coups.whole])
        played_on = np.maximum(play.player, play.banker) < NATURAL
        self._reached[play.banker[played_on], play.player_third[played_on]] = True

    def not_reached(self) -> tuple[TableauCell, ...]:
        pairs = zip(CELLS, self._reached.ravel(), strict=True)
        return tuple(cell for cell, reached in pairs if not reached)
