"""What a bet's lines win at any value of its meter."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.pays import LOSE
from exact.bets.settling import Hit, LinesThatHold, Together
from exact.common.errors import located
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.tally import tally
from exact.sheets.repricing import FAR, Held, expected_net, fair_point


class MeterCase(NamedTuple):
    """Lines that hold together, and what one more unit on the meter adds to each one's win."""

    hits: Held
    rises: tuple[Fraction, ...]


@dataclass(frozen=True)
class Meter:
    """The chance of each case, for a bet whose wins are straight lines in the meter."""

    bet: Bet
    value: Fraction
    shares: dict[MeterCase, Fraction]

    @classmethod
    def of(cls, bet: Bet, name: str, shoe: Shoe, tableau: Tableau) -> Meter:
        """Settle every coup at the meter and one unit above it. Two points fix each line."""
        value = bet.parameters[name]
        above = bet.with_parameters({name: value + 1})
        both = Together((LinesThatHold.of(bet), LinesThatHold.of(above)))
        with located(bet.name):
            counts = tally((both,), tableau).count(shoe)
        weights: Counter[MeterCase] = Counter()
        for (chances,), deals in counts.items():
            for (hits, hits_above), chance in chances:
                if hits is not None:
                    rises = tuple(map(_rise, hits, hits_above))
                    weights[MeterCase(hits, rises)] += chance * deals
        total = weights.total()
        return cls(bet, value, {case: Fraction(each, total) for case, each in weights.items()})

    @property
    def rises(self) -> set[Fraction]:
        """Each amount other than 0 that a unit on the meter can add to a line's win."""
        return {rise for case in self.shares for rise in case.rises if rise}

    @property
    def lowest(self) -> Fraction:
        """The lowest meter at which no line loses more than the stake."""
        floors = [Fraction(0)]
        for case in self.shares:
            for hit, rise in zip(case.hits, case.rises, strict=True):
                if rise and hit.wins is not None:
                    floors.append(self.value - (hit.wins - LOSE) / rise)
        return max(floors)

    def mean_at(self, value: Fraction) -> Fraction:
        """The expected net for each unit laid out."""
        more = value - self.value
        moved = [(_moved(case, more), share) for case, share in self.shares.items()]
        return expected_net(self.bet, moved)

    def gain_from(self, value: Fraction) -> Fraction:
        """What the next unit on the meter adds to the return."""
        return self.mean_at(value + 1) - self.mean_at(value)

    def is_straight_from(self, value: Fraction) -> bool:
        """Where the highest line is paid, a low meter may be outranked by a fixed pay.

        The return only ever steepens, so it is straight if it starts as steep as it ends.
        """
        return self.gain_from(value) == self.gain_from(FAR)

    def break_even(self) -> Fraction | None:
        return fair_point(self.mean_at, least=self.lowest)

    def gain_from_whole_awards(self) -> Fraction:
        """The part of a unit's gain that comes from the awards that take the most of the meter."""
        whole = max(self.rises)
        chance = sum(share for case, share in self.shares.items() if whole in case.rises)
        return whole * chance / (1 + self.bet.fee)


def _rise(hit: Hit, above: Hit) -> Fraction:
    if hit.wins is None or above.wins is None:
        return Fraction(0)
    return above.wins - hit.wins


def _moved(case: MeterCase, more: Fraction) -> Held:
    """The same lines with so much more on the meter."""
    hits = []
    for hit, rise in zip(case.hits, case.rises, strict=True):
        wins = None if hit.wins is None else hit.wins + more * rise
        hits.append(Hit(hit.line, wins))
    return tuple(hits)
