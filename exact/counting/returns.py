"""What the counting methods ask of a bet. A unit is one laid out, stake and fee together."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.edges import edges
from exact.bets.outcomes import Outcomes, outcomes, rules_for
from exact.bets.settling import settle_many
from exact.common.errors import located
from exact.engine.arithmetic import Array
from exact.game.cards import Detail
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.price import price

# The effort of one exact return, past which a dealt coup scores its result.
# A seed's result depends on this.
COSTLY = 1_000_000


class Results(NamedTuple):
    """For each dealt coup, as means over any draws: the bet is offered, its net, and the square."""

    offered: Array
    nets: Array
    squares: Array


@dataclass(frozen=True)
class Returns:
    """A bet in its own game. This is small, so that it can be sent to another process."""

    bet: Bet
    tableau: Tableau

    @classmethod
    def of(cls, bet: Bet, tableau: Tableau) -> Returns:
        return cls(bet, rules_for(bet, tableau))

    @property
    def outcomes(self) -> Outcomes:
        return outcomes(self.bet, self.tableau)

    @property
    def needs(self) -> Detail:
        return self.outcomes.needs

    @property
    def is_costly(self) -> bool:
        return self.outcomes.polynomial.effort > COSTLY

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.outcomes.always_offered:
            return ()
        return (
            f"{self.bet.name} is not always offered. Here the choice to take it is made before the "
            "coup; a bettor who first sees some of its cards may win more.",
        )

    def counts(self, shoe: Shoe, detail: Detail) -> tuple[int, ...]:
        """The shoe's counts. Refused, with the bet's name, if they are not known so well."""
        with located(self.bet.name):
            return shoe.counts_by(detail)

    def house_edge(self, shoe: Shoe) -> Fraction:
        return price(self.bet, shoe, self.tableau).house_edge

    def expected(self, counts: Array) -> Array:
        """For each row of counts, the exact mean net as a float. A bet not offered nets 0."""
        if not len(counts):
            return np.zeros(0)
        lost, _, dealt = edges(self.outcomes, counts.astype(np.int64), replacement=False)
        return np.asarray(-lost / dealt, np.float64)

    def mean_squares(self, counts: Array) -> Array:
        """The same for the square of the net."""
        if not len(counts):
            return np.zeros(0)
        compiled = self.outcomes
        counted = compiled.polynomial.at_many(counts.astype(np.int64), replacement=False)
        chances = np.asarray(counted.deals / counted.total, np.float64)
        squares = np.array([float(outcome.mean_square) for outcome in compiled.each])
        means: Array = (squares[:, None] * chances).sum(axis=0)
        return means

    def results(self, seated: Array, detail: Detail) -> Results:
        """What the bet came to on coups that were dealt."""
        if not len(seated):
            return Results(*np.zeros((3, 0)))
        settled = settle_many(self.bet, seated, detail)
        table = [(each.offered, each.mean, each.mean_square) for each in settled.outcomes]
        return Results(*np.array(table, np.float64)[settled.of_coup].T)
