"""What a log's bets won, beside what was expected, and whether stakes followed the edge."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from sys import float_info
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.common.errors import InputError
from exact.common.numbers import Estimate
from exact.engine.arithmetic import Array
from exact.logs.checks import evidence
from exact.logs.checks.coup_arrays import CoupArrays
from exact.pricing.many_odds import ManyOdds, Quotients
from exact.pricing.shoes.priced import Priced

_ROUNDINGS_IN_A_TERM = 1000  # stakes on one coup are added up, and then multiplied

# A system that stakes by the last result follows the edge a little, since results show cards.
_BY_RESULTS = 0.05


@dataclass(frozen=True)
class Winnings:
    """All the stakes of a log on one bet. Amounts are in the log's money, for the bettor.

    Attributes
    ----------
    bet : Bet
        The bet, at the pays by which it was judged.
    bets : int
        The stakes that are counted: those whose net and whose edge are known.
    staked : Fraction
        Their sum, without any fee.
    actual : Fraction
        What they netted, as logged, or by the rules where no pay is logged.
    expected, standard_deviation : Estimate
        Those of that net, from each coup's exact odds.
    edge_as_staked : Estimate
        The mean house edge, weighted by the stakes.
    edge_of_coups : Estimate
        The mean house edge of all the coups from the first stake on.
    stake_changes : int
        The times that both the stake and the edge changed from one coup of a shoe to the next.
        No bet is a stake of 0.
    changes_with_edge : int
        Those in which the stake rose as the bet grew better, or fell as it grew worse.
    follows_edge : bool
        Whether that was so more often than chance explains, which is how a counter shows.
    """

    bet: Bet
    bets: int
    staked: Fraction
    actual: Fraction
    expected: Estimate
    standard_deviation: Estimate
    edge_as_staked: Estimate
    edge_of_coups: Estimate
    stake_changes: int
    changes_with_edge: int
    follows_edge: bool


class Moments(NamedTuple):
    """A bet's edge and mean square net before each coup. NaN where they are not known."""

    edges: Array
    mean_squares: Array

    @classmethod
    def of(cls, bet: Bet, priced: Priced) -> Moments:
        game = priced.game
        edges, mean_squares = np.full((2, len(priced.shoes)), np.nan)
        for rows, odds in priced.groups:
            if bet in game.bets:
                prices = odds.prices[game.bets.index(bet)]
            else:
                try:
                    (prices,) = ManyOdds((bet,), odds.counts, game.replacement, game.rules).prices
                except InputError:  # these shoes are not known well enough
                    continue
            lost, staked, _ = prices.edges()
            edges[rows] = _floats(Quotients(lost, staked))
            mean_squares[rows] = _floats(prices.mean_squares())
        return cls(edges, mean_squares)


def _floats(quotients: Quotients) -> Array:
    tops, bottoms = quotients
    known = bottoms != 0
    values = np.full(len(tops), np.nan)
    values[known] = tops[known] / bottoms[known]
    return values


class _Sum:
    """A sum of floats, with what is needed to bound its rounding."""

    def __init__(self) -> None:
        self.value = 0.0
        self.terms = 0
        self._size = 0.0

    def add(self, terms: Array) -> None:
        self.value += float(terms.sum())
        self.terms += len(terms)
        self._size += float(abs(terms).sum())

    @property
    def error(self) -> float:
        return self._size * (self.terms + _ROUNDINGS_IN_A_TERM) * float_info.epsilon

    def over(self, divisor: float) -> Estimate:
        return Estimate(self.value / divisor, self.error / abs(divisor), "enumerated")


class _Following:
    """Counts the moves of the edge within shoes, and the moves of the stake that went with them."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[float, float]] = {}  # the stake and the edge, by table
        self._better = self._worse = self._raised = self._cut = 0
        self.with_edge = 0

    @property
    def changes(self) -> int:
        return self._raised + self._cut

    def add(self, stakes: Array, edges: Array, tables: Array, starts_shoe: Array) -> None:
        order = np.argsort(tables, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(tables[order])) + 1):
            table = int(tables[rows[0]])
            last_stake, last_edge = self._last.get(table, (0.0, np.nan))
            self._last[table] = stakes[rows[-1]], edges[rows[-1]]
            raises = np.diff(stakes[rows], prepend=last_stake)
            gains = -np.diff(edges[rows], prepend=last_edge)
            within_shoe = ~starts_shoe[rows]
            self._add_moves(raises[within_shoe], gains[within_shoe])

    def _add_moves(self, raises: Array, gains: Array) -> None:
        better, worse = gains > 0, gains < 0
        raised, cut = (raises > 0) & (better | worse), (raises < 0) & (better | worse)
        self._better += int(better.sum())
        self._worse += int(worse.sum())
        self._raised += int(raised.sum())
        self._cut += int(cut.sum())
        self.with_edge += int((raised & better).sum() + (cut & worse).sum())

    def is_beyond_chance(self, tests: int) -> bool:
        if not self.changes:
            return False
        by_chance = self._raised * self._better + self._cut * self._worse
        expected = by_chance / (self._better + self._worse) + _BY_RESULTS * self.changes
        weight = evidence.evidence(self.with_edge, expected, self.changes)
        return self.with_edge > expected and weight >= evidence.weight_needed(tests)


class Account:
    """Gathers the `Winnings` of one bet."""

    def __init__(self, bet: Bet) -> None:
        self._bet = bet
        self._outlay = float(1 + bet.fee)  # for each unit staked
        self.bets = 0
        self._staked = Fraction(0)
        self._actual = Fraction(0)
        self._loss, self._squares, self._squared_means, self._edges = (_Sum() for _ in range(4))
        self._following = _Following()

    def add_bets(self, times: int, stake: Fraction, net: Fraction) -> None:
        self.bets += times
        self._staked += times * stake
        self._actual += times * net

    def add_coups(self, stakes: Array, moments: Moments, coups: CoupArrays) -> None:
        """`stakes` has the sum of those that were added as bets, for each coup."""
        edges = moments.edges.copy()
        if not self._edges.terms:
            edges[np.cumsum(stakes) == 0] = np.nan  # before the first stake
        made = stakes > 0
        outlays = stakes[made] * self._outlay
        self._loss.add(outlays * edges[made])
        self._squares.add(outlays**2 * moments.mean_squares[made])
        self._squared_means.add((outlays * edges[made]) ** 2)
        self._edges.add(edges[~np.isnan(edges)])
        self._following.add(stakes, edges, coups.table, coups.starts_shoe)

    def _standard_deviation(self) -> Estimate:
        spread = sqrt(max(0.0, self._squares.value - self._squared_means.value))
        error = self._squares.error + self._squared_means.error
        return Estimate(spread, error / max(spread, sqrt(error)) if error else 0.0, "enumerated")

    def winnings(self, accounts: int) -> Winnings:
        """`accounts` is the number of bets that are tested for following the edge."""
        as_staked = self._loss.over(float(self._staked) * self._outlay)
        of_coups = self._edges.over(self._edges.terms)
        gains = as_staked.value < of_coups.value
        return Winnings(
            bet=self._bet,
            bets=self.bets,
            staked=self._staked,
            actual=self._actual,
            expected=self._loss.over(-1),
            standard_deviation=self._standard_deviation(),
            edge_as_staked=as_staked,
            edge_of_coups=of_coups,
            stake_changes=self._following.changes,
            changes_with_edge=self._following.with_edge,
            follows_edge=gains and self._following.is_beyond_chance(accounts),
        )
