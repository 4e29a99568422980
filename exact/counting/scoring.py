"""What a bet scores on each dealt coup.

A bet scores its expected return given the cards seen, in place of its result. That has the same
mean and far less variance. Where many coups are scored, each gets a quick guess, and a random few
get the exact return too. Their corrections, divided by the chance of being picked, leave the
total unbiased however poor the guess is.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.errors import argument
from exact.common.progress import expect
from exact.counting.dealing import Dealt
from exact.counting.guess import SMALLEST_SHOE, Guess
from exact.counting.returns import Returns
from exact.counting.strategies import After, ByCount
from exact.engine.arithmetic import Array
from exact.game.cards import Detail
from exact.game.shoe import Shoe

FEWEST_SHOES_TO_GUESS = 1000  # a shorter run is quick anyway, and one correction could swamp it
MAX_SECONDS = 3600  # on one core, for perfect play of a costly bet

_FEWEST_COSTLY_SHOES_TO_GUESS = 30  # fitting the guess costs as much as pricing about so many
_CARDS_A_COUP = 5
_SHARE_CHECKED = 0.15  # of coups, for a forecast
_CHANCE_FOR_SQUARES = 1 / 8
_FEWEST_HITS = 10
_RARE_SHARE = 0.25


class Played(NamedTuple):
    """The coups that a strategy may have bet on, with the units bet and won on each."""

    coups: Array
    bets: Array
    gains: Array


@dataclass(frozen=True, eq=False)
class Scores:
    """For each of some coups: a guess at the return, the return if checked, and a weight.

    The weight is 1 over the chance of the check. A coup that was not checked has a weight of 0.
    """

    coups: Array
    offered: Array
    guesses: Array
    returns: Array
    weights: Array

    def betting(self, chosen: Array | slice = slice(None)) -> Played:
        """One unit on each of the chosen ones among these coups."""
        gains = _corrected(self.guesses[chosen], self.returns[chosen], self.weights[chosen])
        return Played(self.coups[chosen], self.offered[chosen], gains)

    def perfect_play(self) -> Played:
        """One unit wherever the return is positive."""
        chosen = np.flatnonzero((self.guesses > 0) | (self.returns > 0))
        guesses = self.guesses[chosen].clip(min=0)
        returns = self.returns[chosen].clip(min=0)
        weights = self.weights[chosen]
        bets = self.offered[chosen] * _corrected(np.sign(guesses), np.sign(returns), weights)
        return Played(self.coups[chosen], bets, _corrected(guesses, returns, weights))


def _corrected(guessed: Array, checked: Array, weights: Array) -> Array:
    amounts: Array = guessed + weights * (checked - guessed)
    return amounts


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores each coup by its exact expected return."""

    returns: Returns

    def scores(self, dealt: Dealt, coups: Array, luck: Array) -> Scores:
        """`luck` has a uniform random number for each coup, or more, to pick those to check."""
        return self._all_checked(dealt, coups, self.returns.expected(dealt.unseen[coups]))

    def squares(self, dealt: Dealt, coups: Array, luck: Array) -> Array:
        """The mean square of the result on each of these coups."""
        return self.returns.mean_squares(dealt.unseen[coups])

    def _all_checked(self, dealt: Dealt, coups: Array, returns: Array) -> Scores:
        offered = self._offered(dealt, coups)
        return Scores(coups, offered, np.zeros(len(coups)), returns, np.ones(len(coups)))

    def _offered(self, dealt: Dealt, coups: Array) -> Array:
        if self.returns.outcomes.always_offered:
            return np.ones(len(coups))
        return self.returns.results(dealt.seated(coups), dealt.detail).offered


class ResultScorer(Scorer):
    """Scores each coup by what the bet came to, where its exact return costs too much."""

    def scores(self, dealt: Dealt, coups: Array, luck: Array) -> Scores:
        results = self.returns.results(dealt.seated(coups), dealt.detail)
        return self._all_checked(dealt, coups, results.nets)

    def squares(self, dealt: Dealt, coups: Array, luck: Array) -> Array:
        return self.returns.results(dealt.seated(coups), dealt.detail).squares


@dataclass(frozen=True, eq=False)
class GuessingScorer(Scorer):
    """Guesses every coup's return, and checks a random few."""

    guess: Guess
    full_mean_square: float  # of the result, before any card is seen

    @classmethod
    def fitted(cls, returns: Returns, shoe: Shoe, detail: Detail) -> GuessingScorer:
        counts = returns.counts(shoe, detail)
        (mean_square,) = returns.mean_squares(np.array([counts]))
        return cls(returns, Guess.fitted(counts, returns.expected), mean_square)

    def scores(self, dealt: Dealt, coups: Array, luck: Array) -> Scores:
        guesses = self.guess.returns(dealt.unseen, dealt.cards_unseen)
        chances = self.guess.chances_to_check(guesses, dealt.cards_unseen)
        if len(coups) < len(dealt):
            guesses = guesses[coups]
            chances = chances[coups]
        checked = np.flatnonzero(luck[: len(coups)] < chances)
        returns = guesses.copy()
        returns[checked] = self.returns.expected(dealt.unseen[coups[checked]])
        weights = np.zeros(len(coups))
        weights[checked] = 1 / chances[checked]
        return Scores(coups, self._offered(dealt, coups), guesses, returns, weights)

    def squares(self, dealt: Dealt, coups: Array, luck: Array) -> Array:
        checked = np.flatnonzero(luck[coups] < _CHANCE_FOR_SQUARES)
        exact = super().squares(dealt, coups[checked], luck)
        squares = np.full(len(coups), self.full_mean_square)
        squares[checked] += (exact - self.full_mean_square) / _CHANCE_FOR_SQUARES
        return squares


def scorer_for_few_coups(returns: Returns) -> Scorer:
    if returns.is_costly:
        return ResultScorer(returns)
    return Scorer(returns)


def scorer_for_many_coups(returns: Returns, shoe: Shoe, detail: Detail, shoes: int) -> Scorer:
    if returns.is_costly or shoes < FEWEST_SHOES_TO_GUESS or shoe.size < SMALLEST_SHOE:
        return scorer_for_few_coups(returns)
    return GuessingScorer.fitted(returns, shoe, detail)


def scorer_for_perfect_play(returns: Returns, shoe: Shoe, detail: Detail, shoes: int) -> Scorer:
    """Only exact returns can say when to bet, so a costly bet is allowed few shoes."""
    if not returns.is_costly:
        return scorer_for_many_coups(returns, shoe, detail, shoes)
    seconds_a_coup = returns.outcomes.polynomial.seconds_for([shoe.size])
    seconds_a_shoe = seconds_a_coup * shoe.size / _CARDS_A_COUP
    guessing = shoe.size >= SMALLEST_SHOE and shoes >= _FEWEST_COSTLY_SHOES_TO_GUESS
    if guessing:
        seconds_a_shoe *= _SHARE_CHECKED
    most = max(2, int(MAX_SECONDS / seconds_a_shoe))
    advice = f"Use {argument('shoes', most)} or fewer, or count with {argument('tags')}."
    work = f"Perfect play of {returns.bet.name}"
    expect(seconds_a_shoe * shoes, work, limit=MAX_SECONDS, advice=advice)
    if guessing:
        return GuessingScorer.fitted(returns, shoe, detail)
    return Scorer(returns)


def rare_pay_warnings(scorer: Scorer, shoe: Shoe, bets: float) -> tuple[str, ...]:
    """Results say nothing of pays that hardly came up, and nor does their standard error."""
    if not isinstance(scorer, ResultScorer) or not bets:
        return ()
    compiled = scorer.returns.outcomes
    deals = np.array(compiled.deals(shoe), np.float64)
    chances = deals / deals.sum()
    squares = chances * [float(outcome.mean_square) for outcome in compiled.each]
    if squares[chances * bets < _FEWEST_HITS].sum() <= _RARE_SHARE * squares.sum():
        return ()
    return (
        f"Much of the variance of {compiled.bet.name} is in pays too rare for this sample, so its "
        f"figures may be further off than their standard errors say. Deal more shoes.",
    )


def coups_bet_on(dealt: Dealt, plan: ByCount | After) -> Array:
    """The coups on which a count or a pattern of results calls for a bet."""
    if isinstance(plan, After):
        return dealt.following(plan.results)
    needed = _least_counts(plan, dealt.cards).take(dealt.cards_unseen)
    return np.flatnonzero(dealt.running_counts(plan.tags) >= needed)


@cached
def _least_counts(plan: ByCount, cards: int) -> Array:
    """The smallest running count that is bet on, by the number of cards unseen."""
    beyond_any_count = 2**62
    least = np.array([plan.least_count(unseen) for unseen in range(cards + 1)], object)
    return least.clip(-beyond_any_count, beyond_any_count).astype(np.int64)
