"""What the counting methods ask of a bet."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exact.analyses.batch_pricing import batch_edges, batch_lines, face_tally, scale_of
from exact.analyses.price import price
from exact.analyses.sheet import effects_of_removal
from exact.bets.bet import Bet, payoffs
from exact.common.errors import located
from exact.engine.arithmetic import Array
from exact.game.cards import Detail
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau


class Scaled(NamedTuple):
    """A bet's net result times `scale`, as a polynomial."""

    coefficients: Array
    degree: int
    scale: int


@dataclass(frozen=True)
class Returns:
    bet: Bet
    tableau: Tableau

    @property
    def needs(self) -> Detail:
        return face_tally(self.bet, self.tableau).faces

    def counts(self, shoe: Shoe, detail: Detail) -> tuple[int, ...]:
        with located(self.bet.name):
            return shoe.counts_by(detail)

    def house_edge(self, shoe: Shoe) -> Fraction:
        return price(self.bet, shoe, self.tableau).house_edge

    def effects_of_removal(self, shoe: Shoe, detail: Detail) -> dict[str, Fraction]:
        return effects_of_removal(self.bet, shoe, self.tableau, detail)

    def expected(self, counts: Array) -> Array:
        """The exact expected return for each row of counts, as a float."""
        whole = counts.astype(np.int64)
        return -batch_edges(self.bet, whole, tableau=self.tableau, workers=1).value

    def mean_squares(self, counts: Array) -> Array:
        (lines,) = batch_lines((self.bet,), counts.astype(np.int64), False, self.tableau)
        pays = np.array([float(pay) for pay in payoffs(self.bet)])
        squares: Array = pays**2 @ lines / lines.sum(axis=0)
        return squares

    def polynomial(self, detail: Detail) -> Scaled:
        lines = face_tally(self.bet, self.tableau, by_rank=detail == "rank")
        scale = scale_of(self.bet)
        won = {(place,): int(pay * scale) for place, pay in enumerate(payoffs(self.bet))}
        return Scaled(lines.coefficients(won), lines.polynomial.degree, scale)
