"""The risk of flat betting, and what a casino's deals with the bettor cost."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from exact.bets.choice import StakesLike
from exact.common.numbers import Number
from exact.display.pictures import Picture
from exact.display.report import Report
from exact.display.shown import Shown
from exact.distributions import Distribution
from exact.game.shoe import Shoe
from exact.game.tableau import TableauLike
from exact.pricing.layout import Layout, layout
from exact.pricing.price import price
from exact.risks import spread
from exact.risks.amounts import Amount, difference, product, quotient
from exact.risks.ending import ExactEnding
from exact.risks.lattice import Grid
from exact.risks.normal import BellCurve, NormalApproximation
from exact.risks.session import Limits, Session, play
from exact.risks.session_terms import (
    USUAL_REBATE,
    USUAL_ROLLING,
    SessionTerms,
    limits_of,
    read_count,
    read_money,
    read_positive_money,
    read_share,
)
from exact.risks.spread import Band
from exact.risks.streaks import streak_chance


@dataclass(frozen=True, kw_only=True)
class Risk(Shown):
    """The bettor's result after flat betting, in money.

    A figure is a `Fraction` while that is practical, and otherwise an `Estimate` with a proven
    bound. One that was not asked for is None. `mean`, `variance`, `ahead`, `at_least`, `quantiles`
    and `bands` are of the result when play ends, before any rebate or rolling commission.
    """

    layout: Layout = field(repr=False)
    terms: SessionTerms
    mean: Amount
    variance: Amount
    ahead: Amount
    at_least: Amount | None
    ruin: Amount | None
    reach_goal: Amount | None
    mean_coups: Amount
    winning_streak: Amount | None
    losing_streak: Amount | None
    rebate_cost: Amount | None
    rolling_cost: Amount | None
    quantiles: dict[Fraction, Amount] = field(repr=False)
    bands: tuple[Band, ...] = field(repr=False)
    _grid: Grid = field(repr=False, compare=False)
    _exact: ExactEnding | None = field(repr=False, compare=False)

    @property
    def standard_deviation(self) -> float:
        return math.sqrt(max(float(self.variance), 0))

    @cached_property
    def distribution(self) -> Distribution | None:
        """The chance of every final result, or None if fractions are not practical."""
        if self._exact is None:
            return None
        return self._exact.distribution()

    @property
    def theoretical_win(self) -> Amount:
        """What the house expects to win, before any deal."""
        return product(self.mean, Fraction(-1))

    @property
    def rebate_share(self) -> Amount | None:
        """The rebate's cost as a share of the theoretical win, if there is such a win."""
        if self.rebate_cost is None or self.layout.distribution.mean >= 0:
            return None
        return quotient(self.rebate_cost, self.theoretical_win)

    @property
    def rolling_share(self) -> Fraction | None:
        """The rolling commission's cost as a share of the theoretical win."""
        break_even = self.break_even_rolling
        if self.terms.rolling is None or break_even is None:
            return None
        return self.terms.rolling / break_even

    @property
    def house_edge(self) -> Fraction:
        """The theoretical win for each unit laid out."""
        return -self.layout.distribution.mean / self._mean_outlay

    @property
    def house_edge_after_deal(self) -> Amount:
        """The edge that is left once the rebate and the rolling commission are paid."""
        rolled = (self.terms.rolling or 0) * self.layout.expected_stakes_lost
        edge = self.house_edge - rolled / self._mean_outlay
        if self.rebate_cost is None:
            return edge
        turnover = product(self.mean_coups, self._mean_outlay)
        return difference(edge, quotient(self.rebate_cost, turnover))

    @cached_property
    def _mean_outlay(self) -> Fraction:
        """The stakes and fees of one coup. Nothing is laid out on a bet that is not offered."""
        outlay = Fraction(0)
        for key, bet in self.layout.bets.items():
            offered = Fraction(1)
            if bet.offered_when is not None:
                offered = price(bet, self.layout.shoe, self.layout.tableau).offered
            outlay += offered * self.layout.stakes[key] * (1 + bet.fee)
        return outlay

    @property
    def dead_chip_life(self) -> Fraction | None:
        """The mean number of coups until a chip that cannot be cashed is lost. None if never."""
        if not self.layout.expected_stakes_lost:
            return None
        return sum(self.layout.stakes.values()) / self.layout.expected_stakes_lost

    @property
    def break_even_rolling(self) -> Fraction | None:
        """What the house wins for each unit of stakes lost, if it wins at all."""
        coup = self.layout.distribution
        if coup.mean >= 0 or not self.layout.expected_stakes_lost:
            return None
        return -coup.mean / self.layout.expected_stakes_lost

    @property
    def normal(self) -> NormalApproximation | None:
        """The normal approximation. None if play can stop early, or the result is certain."""
        if self.terms.can_stop or not self.variance:
            return None
        curve = BellCurve(float(self.mean), self.standard_deviation)
        at_least = rebate_cost = None
        if self.terms.result is not None:
            at_least = curve.above(self.terms.result)
        if self.terms.rebate is not None:
            rebate_cost = self.terms.rebate * curve.mean_loss()
        quantiles = {share: curve.quantile(share) for share in self.quantiles}
        return NormalApproximation(curve.above(0), at_least, rebate_cost, quantiles)

    def _report(self) -> Report:
        from exact.risks.flat_betting_view import risk_report

        return risk_report(self)

    def _picture(self) -> Picture:
        from exact.risks.flat_betting_view import draw_risk

        return draw_risk(self)


def grid_of(found: Risk) -> Grid:
    """The evenly spaced results that play can end at."""
    return found._grid


def risk(
    bets: StakesLike,
    shoe: Shoe | None = None,
    *,
    coups: int | str | None = None,
    result: Number | None = None,
    streak: int | str | None = None,
    rebate: Number | None = None,
    rolling: Number | None = None,
    bankroll: Number | None = None,
    goal: Number | None = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
) -> Risk:
    """The bettor's result after making the same bets coup after coup.

    Coups are independent, and each is dealt from the shoe as given.

    Parameters
    ----------
    bets : bet or mapping
        One bet, for a stake of 1, or the stake on each of several, as in `layout`.
    shoe : Shoe, optional
        Eight decks by default.
    coups : int, optional
        How many coups are played, up to ten million. Needed unless `bankroll` and `goal` are given.
    result : number, optional
        Gives `at_least`, the chance of ending at this result or above.
    streak : int, optional
        Gives the chances of so many wins in a row, and of so many losses. Pushes are skipped.
    rebate : number, optional
        The share of a final loss that is repaid, such as "10%".
    rolling : number, optional
        The share of every stake lost that is repaid, such as "1.25%".
    bankroll : number, optional
        Play stops when what is left of this cannot cover the stakes and fees.
    goal : number, optional
        Play stops when the result is this or more.
    commission : number, optional
        On the bet "banker": 5% by default.
    tie_pays : number, optional
        For the bet "tie": 8 by default.
    tableau : Tableau or path, optional
        Other drawing rules.

    Returns
    -------
    Risk

    Examples
    --------
    >>> f"{float(risk('banker', coups=2000, result=180).at_least):.6e}"
    '5.973816e-07'
    >>> risk({"player": 10}, Shoe.parse("TTT444"), bankroll=10, goal=10).reach_goal
    Fraction(5, 8)
    """
    terms = SessionTerms(
        coups=read_count(coups, "coups"),
        bankroll=read_positive_money(bankroll, "bankroll"),
        goal=read_positive_money(goal, "goal"),
        result=read_money(result, "result"),
        rebate=read_share(rebate, "rebate", USUAL_REBATE),
        rolling=read_share(rolling, "rolling", USUAL_ROLLING),
        streak=read_count(streak, "streak"),
    )
    chosen = layout(bets, shoe, commission=commission, tie_pays=tie_pays, tableau=tableau)
    limits = limits_of(terms, chosen.distribution, chosen.laid_out)
    return _assess(chosen, terms, limits, play(chosen.distribution, limits))


def _assess(chosen: Layout, terms: SessionTerms, limits: Limits, session: Session) -> Risk:
    """Work out every figure now, so that no refusal waits until one is read."""
    quantiles = spread.quantiles(session.ending)
    at_least = rebate_cost = rolling_cost = exact_ending = None
    if terms.result is not None:
        at_least = session.at_least(terms.result)
    if terms.rebate is not None:
        rebate_cost = product(session.mean_loss(), terms.rebate)
    if terms.rolling is not None:
        rolling_cost = product(session.mean_coups, terms.rolling * chosen.expected_stakes_lost)
    if isinstance(session.ending, ExactEnding):
        exact_ending = session.ending
    ruin, reach_goal = _stop_chances(session, limits)
    winning_streak, losing_streak = _streak_chances(chosen.distribution, terms)
    return Risk(
        layout=chosen,
        terms=terms,
        mean=session.mean,
        variance=session.variance,
        ahead=session.ahead(),
        at_least=at_least,
        ruin=ruin,
        reach_goal=reach_goal,
        mean_coups=session.mean_coups,
        winning_streak=winning_streak,
        losing_streak=losing_streak,
        rebate_cost=rebate_cost,
        rolling_cost=rolling_cost,
        quantiles=quantiles,
        bands=spread.bands(session.ending),
        _grid=session.ending.grid,
        _exact=exact_ending,
    )


def _stop_chances(session: Session, limits: Limits) -> tuple[Amount | None, Amount | None]:
    """The chances of ruin and of the goal. With only one of the two, the other's chance is 0."""
    if limits.floor is None and limits.goal is None:
        return None, None
    ruin: Amount = Fraction(0)
    reach_goal: Amount = Fraction(0)
    if limits.floor is not None:
        ruin = session.below(limits.floor)
    if limits.goal is not None:
        reach_goal = session.at_least(limits.goal)
    return ruin, reach_goal


def _streak_chances(coup: Distribution, terms: SessionTerms) -> tuple[Amount | None, Amount | None]:
    if terms.streak is None or terms.coups is None:
        return None, None
    win = 1 - coup.at_most(0)
    loss = 1 - coup.at_least(0)
    push = 1 - win - loss
    winning = streak_chance(terms.streak, terms.coups, win, push)
    return winning, streak_chance(terms.streak, terms.coups, loss, push)
