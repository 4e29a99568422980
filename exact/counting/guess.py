"""A quick guess at a bet's return, which says where the exact one is worth working out.

A return is a polynomial of degree 6 in the unseen cards. The guess is the polynomial of degree 2
that agrees with it whenever two cards or fewer are gone. Those are the first two orders of its
Hoeffding expansion, so the guess is close at any depth, and the third order tells how close.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from exact.engine.arithmetic import Array

SMALLEST_SHOE = 48  # a smaller shoe has too few coups for a guess to pay

_TRIAL_SHOES = 400
_BLOCK = 4000  # coups at a time, which stay in cache
_BITS = 34  # of the amounts; their sums are then exact, in whatever order BLAS takes them
_DOUBT = 2  # a guess within this many usual misses of zero is always checked
_LEAST_CHANCE = 1 / 100
_ROUNDING = 1e-9  # the doubt that is left where the bet is of degree 2, and the guess is right

ExactReturns = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Guess:
    """The guess is the mean of `pairs[kind, kind]` over all pairs of unseen cards.

    `miss_scale` sets how far it usually misses, and `usual_size` is how large a return usually is.
    """

    cards: int
    pairs: Array
    miss_scale: float = 0.0
    usual_size: float = 0.0

    @classmethod
    def fitted(cls, counts: Sequence[int], exact: ExactReturns) -> Guess:
        """The guess for a shoe, from its exact returns with one and with two cards gone."""
        guess = cls(sum(counts), _pair_amounts(np.array(counts), exact))
        left = guess.cards // 4
        random = np.random.default_rng(0)  # it moves only the cost of a simulation, not its mean
        trials = random.multivariate_hypergeometric(counts, left, _TRIAL_SHOES)
        returns = exact(trials)
        misses = returns - guess.returns(trials, trials.sum(axis=1))
        miss_scale = misses.std() / guess._third_order(np.array(left))
        usual_size = np.sqrt(np.square(returns).mean())
        return replace(guess, miss_scale=float(miss_scale), usual_size=float(usual_size))

    def returns(self, unseen: Array, cards_unseen: Array) -> Array:
        """The guess for each row of counts."""
        total = np.empty(len(unseen))
        for start in range(0, len(unseen), _BLOCK):
            rows = slice(start, start + _BLOCK)
            by_kind = unseen[rows].T.astype(np.float64)
            with_the_others = self.pairs @ by_kind - self.pairs.diagonal()[:, None]
            np.einsum("ks,ks->s", with_the_others, by_kind, out=total[rows])
        guesses: Array = total / (cards_unseen * (cards_unseen - 1))
        return guesses

    def chances_to_check(self, guesses: Array, cards_unseen: Array) -> Array:
        """How likely each coup should be to get its exact return.

        A check made with chance p adds miss^2 / p to the variance. These chances hold that to a
        quarter of the return's square, and make a check certain where the sign is in doubt.
        """
        by_depth = _DOUBT * self.miss_scale * self._third_order(np.arange(1, self.cards + 1))
        doubt = by_depth.take(cards_unseen - 1) + _ROUNDING
        # A guess far from the usual comes from a freak shoe, where the miss is large too.
        size = np.minimum(np.abs(guesses), self.usual_size)
        chances: Array = np.square(doubt / np.maximum(size, doubt))
        return chances.clip(min=_LEAST_CHANCE)

    def _third_order(self, cards_unseen: Array) -> Array:
        """How the usual miss grows as the shoe is dealt."""
        growth: Array = (1 / cards_unseen - 1 / self.cards) ** 1.5
        return growth


def _pair_amounts(counts: Array, exact: ExactReturns) -> Array:
    """The amounts whose mean over pairs of cards is the return, with two cards gone or fewer."""
    cards, kinds = int(counts.sum()), len(counts)
    one_card = np.eye(kinds, dtype=counts.dtype)
    first, second = np.triu_indices(kinds)
    (full,) = exact(counts[None])
    one_gone = _effects(counts - one_card, exact, full)
    two_gone = np.empty((kinds, kinds))
    two_gone[first, second] = _effects(counts - one_card[first] - one_card[second], exact, full)
    two_gone[second, first] = two_gone[first, second]

    of_a_card = -(cards - 1) * one_gone
    of_both_cards = of_a_card[:, None] + of_a_card
    of_the_pair = (two_gone + of_both_cards / (cards - 2)) * (cards - 2) * (cards - 3) / 2
    return _rounded(full + of_both_cards / 2 + of_the_pair)


def _rounded(amounts: Array) -> Array:
    _, exponent = np.frexp(np.abs(amounts).max())
    step = 2.0 ** (int(exponent) - _BITS)
    rounded: Array = np.round(amounts / step) * step
    return rounded


def _effects(shoes: Array, exact: ExactReturns, full: float) -> Array:
    """Each shoe's return less the full shoe's, or 0 where it lacks the cards that are gone."""
    possible = (shoes >= 0).all(axis=1)
    effects = np.zeros(len(shoes))
    effects[possible] = exact(shoes[possible]) - full
    return effects
