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

from exact.analyses.counting.dealing import Dealt
from exact.analyses.counting.guess import FEWEST_CARDS, Guess
from exact.analyses.counting.returns import Returns
from exact.analyses.counting.strategies import After, ByCount
from exact.common.cache import cached
from exact.engine.arithmetic import Array
from exact.game.cards import Detail
from exact.game.shoe import Shoe

FEWEST_SHOES_TO_GUESS = 1000  # a shorter run is quick anyway, and one correction could swamp it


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
    guesses: Array
    returns: Array
    weights: Array

    def betting(self, chosen: Array | slice = slice(None)) -> Played:
        """One unit on each of the chosen ones among these coups."""
        gains = _corrected(self.guesses[chosen], self.returns[chosen], self.weights[chosen])
        return Played(self.coups[chosen], np.ones(len(gains)), gains)

    def perfect_play(self) -> Played:
        """One unit wherever the return is positive."""
        chosen = np.flatnonzero((self.guesses > 0) | (self.returns > 0))
        guesses = self.guesses[chosen].clip(min=0)
        returns = self.returns[chosen].clip(min=0)
        weights = self.weights[chosen]
        bets = _corrected(np.sign(guesses), np.sign(returns), weights)
        return Played(self.coups[chosen], bets, _corrected(guesses, returns, weights))


def _corrected(guessed: Array, checked: Array, weights: Array) -> Array:
    amounts: Array = guessed + weights * (checked - guessed)
    return amounts


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores one bet. With no guess, every coup gets its exact return."""

    returns: Returns
    guess: Guess | None = None

    @classmethod
    def guessing(cls, returns: Returns, shoe: Shoe, detail: Detail, shoes: int) -> Scorer:
        """A scorer for so many shoes, which guesses if that pays."""
        if shoes < FEWEST_SHOES_TO_GUESS or shoe.size < FEWEST_CARDS:
            return cls(returns)
        return cls(returns, Guess.fitted(returns.counts(shoe, detail), returns.expected))

    def scores(self, dealt: Dealt, coups: Array, luck: Array) -> Scores:
        """`luck` has a uniform random number for each coup, or more, to pick those to check."""
        if self.guess is None:
            returns = self.returns.expected(dealt.unseen[coups])
            return Scores(coups, np.zeros(len(coups)), returns, np.ones(len(coups)))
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
        return Scores(coups, guesses, returns, weights)

    def squares(self, dealt: Dealt, coups: Array) -> Array:
        """The mean square of the result on each of these coups."""
        return self.returns.mean_squares(dealt.unseen[coups])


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
