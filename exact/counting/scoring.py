"""What a bettor scores on dealt shoes, and the standard errors of the totals.

A bet scores its expected return given the cards seen, in place of its result. That has the same
mean and far less variance. Where exact returns would take too long, each coup gets a quick guess,
and a random few get the exact return too. Their corrections, divided by the chance of being picked,
leave the total unbiased however poor the guess is.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError, argument
from exact.common.numbers import Estimate
from exact.counting.dealing import Dealt, seated
from exact.counting.strategies import DECK, After, ByCount, Perfect, Strategy, Tags
from exact.counting.wager import COSTLY, Moment, Wager
from exact.engine.arithmetic import Array
from exact.game.cards import SUITS, Detail
from exact.language.tally import UNDRAWN

FEWEST_BETS, FEWEST_SHOES = 1000, 100  # standard errors from less cannot be trusted
MAX_WORK = 2 * 10**13  # for perfect play of a costly bet: its effort times the coups dealt

TRIGGERS = range(-100, 201)  # the whole true counts that a trial tries, less that off the top
NEARLY_AS_GOOD = 0.9  # a simpler count is preferred if it wins this share of what the best does
_FEWEST_TRIAL_BETS = 50  # a trigger that is reached less often in the trial is not chosen

# A seed's result depends on all of these.
FEWEST_SHOES_TO_GUESS = 1000  # a shorter run is quick anyway, and one correction could swamp it
_FEWEST_COSTLY_SHOES_TO_GUESS = 30  # fitting the guess costs as much as pricing about so many
_SMALLEST_SHOE = 48  # a smaller shoe has too few coups for a guess to pay
_MOST_EFFORT_TO_FIT = 200 * COSTLY  # a guess takes up to 1,431 exact returns
_FEWEST_CHECKS = 400  # of a costly bet, in a whole run
_TRIAL_SHOES = 400
_DOUBT = 2  # a guess within this many usual misses of zero is always checked
_LEAST_CHANCE = 1 / 100
_CHANCE_FOR_SQUARES = 1 / 8
_ROUNDING = 1e-9  # the doubt that is left where the bet is of degree 2, and the guess is right
_BITS = 34  # of a guess's amounts; their sums are then exact, in whatever order BLAS takes them

_BLOCK = 4000  # coups at a time, which stay in cache
_CARDS_A_COUP = 5
_AMOUNTS = ("shoes", "coups", "bets", "gain", "squares")  # of one shoe
_GAIN = _AMOUNTS.index("gain")


@dataclass(frozen=True, eq=False)
class Guess:
    """The polynomial of degree 2 that gives a bet's return whenever two cards or fewer are gone.

    It is the mean of `pairs[kind, kind]` over all pairs of unseen cards. Those are the first two
    orders of the return's Hoeffding expansion, and the third order tells how close the guess is:
    `miss_scale` sets how far it usually misses, and `usual_size` is how large a return usually is.
    """

    counts: Array
    pairs: Array
    miss_scale: float = 0.0
    usual_size: float = 0.0

    @classmethod
    def fitted(cls, wager: Wager, detail: Detail) -> Guess:
        counts = np.array(wager.counts(detail))
        return cls(counts, _pair_amounts(counts, wager.before_the_coup))

    def measured(self, wager: Wager) -> Guess:
        """The same guess, with its misses where a quarter of the shoe is left."""
        left = self.counts.sum() // 4
        random = np.random.default_rng(0)  # it moves only the cost of a simulation, not its mean
        trials = random.multivariate_hypergeometric(self.counts, left, _TRIAL_SHOES)
        returns = wager.before_the_coup(trials)
        misses = returns - self.returns(trials, trials.sum(axis=1))
        miss_scale = misses.std() / self.third_order(left)
        return replace(self, miss_scale=miss_scale, usual_size=np.sqrt(np.square(returns).mean()))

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
        doubt = _DOUBT * self.miss_scale * self.third_order(cards_unseen) + _ROUNDING
        # A guess far from the usual comes from a freak shoe, where the miss is large too.
        size = np.minimum(np.abs(guesses), self.usual_size)
        chances: Array = np.square(doubt / np.maximum(size, doubt))
        return chances.clip(min=_LEAST_CHANCE)

    def third_order(self, cards_unseen: Array) -> Array:
        """How the usual miss grows as the shoe is dealt."""
        cards = self.counts.sum()
        growth: Array = ((1 / np.arange(1, cards + 1) - 1 / cards) ** 1.5).take(cards_unseen - 1)
        return growth


def _pair_amounts(counts: Array, exact: Callable[[Array], Array]) -> Array:
    """The amounts whose mean over pairs of cards is the return, with two cards gone or fewer."""
    cards, kinds = int(counts.sum()), len(counts)
    one_card = np.eye(kinds, dtype=counts.dtype)
    # The engine counts once for neighbours that differ only in their suits, so go rank by rank.
    pairs = np.array(np.triu_indices(kinds))
    first, second = pairs[:, np.lexsort(pairs // len(SUITS))]
    shoes = counts - np.vstack([0 * counts, one_card, one_card[first] + one_card[second]])
    possible = (shoes >= 0).all(axis=1)
    returns = exact(shoes[possible])
    effects = np.zeros(len(shoes))
    effects[possible] = returns - returns[0]
    two_gone = np.empty((kinds, kinds))
    two_gone[first, second] = two_gone[second, first] = effects[1 + kinds :]

    of_a_card = -(cards - 1) * effects[1 : 1 + kinds]
    of_both_cards = of_a_card[:, None] + of_a_card
    of_the_pair = (two_gone + of_both_cards / (cards - 2)) * (cards - 2) * (cards - 3) / 2
    amounts = returns[0] + of_both_cards / 2 + of_the_pair
    step = 2.0 ** (int(np.frexp(np.abs(amounts).max())[1]) - _BITS)
    rounded: Array = np.round(amounts / step) * step
    return rounded


class Scores(NamedTuple):
    """For each of some coups: a guess at the return, the return if checked, and a weight.

    The weight is 1 over the chance of the check. A coup that was not checked has a weight of 0.
    """

    guesses: Array
    returns: Array
    weights: Array

    def corrected(self, index: Array, figure: Callable[[Array], Array] = np.asarray) -> Array:
        """An unbiased estimate of some figure of the exact return, for these of the coups."""
        guessed = figure(self.guesses[index])
        amounts: Array = guessed + self.weights[index] * (figure(self.returns[index]) - guessed)
        return amounts


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores coups by their exact returns, by a guess with checks, or else `by_result`.

    A costly bet's guess gets only `checks_a_shoe`, which are too few to show perfect play.
    """

    wager: Wager
    guess: Guess | None = None
    checks_a_shoe: float = 0
    by_result: bool = False

    @classmethod
    def of(cls, wager: Wager, detail: Detail, shoes: int, few_coups: bool = False) -> Scorer:
        """`few_coups` are those that a count bets on."""
        if not wager.is_costly:
            if few_coups or shoes < FEWEST_SHOES_TO_GUESS or not _can_guess(wager):
                return cls(wager)
            return cls(wager, Guess.fitted(wager, detail).measured(wager))
        if not _can_guess(wager) or wager.effort > _MOST_EFFORT_TO_FIT:
            return cls(wager, by_result=True)
        checks = max(COSTLY / wager.effort, _FEWEST_CHECKS / shoes)
        return cls(wager, Guess.fitted(wager, detail), checks)

    @classmethod
    def for_perfect_play(cls, wager: Wager, detail: Detail, shoes: int) -> Scorer:
        """Only exact returns can say when to bet, so a costly bet is allowed few shoes."""
        name = wager.bet.name
        if wager.shows_draw:
            raise InputError(
                f"The offer of {name} gives away a draw that its pay depends on, which perfect "
                "play cannot follow. Write a bet for each value of that draw."
            )
        if not wager.is_costly:
            return cls.of(wager, detail, shoes)
        if shoes > (most := most_perfect_shoes(wager)):
            fewer = f"use {argument('shoes', most)} or fewer, or " if most else ""
            raise InputError(
                f"Perfect play of {name} is too costly for {shoes:,} shoes: {fewer}count with "
                f"{argument('tags')}."
            )
        if shoes < _FEWEST_COSTLY_SHOES_TO_GUESS or not _can_guess(wager):
            return cls(wager)
        return cls(wager, Guess.fitted(wager, detail).measured(wager))

    def _exact(self, dealt: Dealt, coups: Array, moment: Moment) -> Array:
        wager = self.wager
        if self.by_result:
            return wager.results(dealt.next_cards(coups), dealt.detail, moment)
        if not wager.shown:  # the dealer reports the progress
            return wager.before_the_coup(dealt.unseen[coups], moment, progress=lambda _: None)
        as_needed = wager.as_needed(dealt.detail)
        unseen = dealt.unseen[coups] @ np.eye(as_needed.max() + 1)[as_needed]
        return wager.after_the_offer(as_needed[dealt.next_cards(coups)], unseen, moment).floats()

    def scores(self, dealt: Dealt, coups: Array, luck: Array) -> Scores:
        """`luck` has a uniform random number for each coup, to pick those to check."""
        if self.guess is None:
            returns = self._exact(dealt, coups, "mean")
            return Scores(np.zeros(len(coups)), returns, np.ones(len(coups)))
        guesses = self.guess.returns(dealt.unseen, dealt.cards_unseen)[coups]
        if self.checks_a_shoe:  # shared out by the usual miss, which gives the least variance
            misses = self.guess.third_order(dealt.cards_unseen[coups]) + _ROUNDING
            chances = (misses * self.checks_a_shoe * dealt.shoes / (misses.sum() or 1)).clip(max=1)
        else:
            chances = self.guess.chances_to_check(guesses, dealt.cards_unseen[coups])
        checked = np.flatnonzero(luck[: len(coups)] < chances)
        returns = guesses.copy()
        returns[checked] = self._exact(dealt, coups[checked], "mean")
        weights = np.zeros(len(coups))
        weights[checked] = 1 / chances[checked]
        return Scores(guesses, returns, weights)

    def squares(self, dealt: Dealt, coups: Array, luck: Array) -> Array:
        """The mean square of the result on each of these coups."""
        if self.guess is None or not len(coups):
            return self._exact(dealt, coups, "mean_square")
        chance = _CHANCE_FOR_SQUARES
        if self.checks_a_shoe:
            chance *= min(1, self.checks_a_shoe * dealt.shoes / len(coups))
        checked = np.flatnonzero(luck[coups] < chance)
        usual = self.wager.deviation**2 + float(self.wager.house_edge) ** 2
        squares = np.full(len(coups), usual)
        squares[checked] += (self._exact(dealt, coups[checked], "mean_square") - usual) / chance
        return squares

    def totals(self, products: Array) -> Totals:
        """Results hide the spread of a pay too rare to have come up, so that is added to them."""
        totals = Totals(products.copy())
        if self.by_result:
            unmet = totals["bets"] * self.wager.deviation**2 - totals["squares"]
            totals.products[_GAIN, _GAIN] += max(0.0, unmet)
        return totals


def _can_guess(wager: Wager) -> bool:
    return not wager.shown and wager.shoe.size >= _SMALLEST_SHOE


def most_perfect_shoes(wager: Wager) -> int:
    """The most shoes over which a costly bet can be played perfectly. Under 2 is none."""
    share_priced = 1 / 5 if _can_guess(wager) or wager.shown else 1
    coups = wager.shoe.size / _CARDS_A_COUP
    most = int(MAX_WORK / (wager.effort * coups * share_priced))
    return most if most >= 2 and wager.effort <= MAX_WORK // 20_000 else 0


def _counts_at_the_offer(wager: Wager, dealt: Dealt, tags: Tags) -> tuple[Array, Array]:
    """For each coup, when the bettor decides: the running count in `unit`, and the cards unseen."""
    whole = tags.by(dealt.detail).whole
    # The largest tag times the longest shoe fits in 32 bits, and so does twice that.
    running = np.full(len(dealt), tags.final_count(wager.shoe), np.int32)
    for tag, unseen in zip(whole, dealt.unseen.T, strict=True):
        if tag:
            running -= np.multiply(unseen, tag, dtype=np.int32)
    if not wager.shown:
        return running, dealt.cards_unseen
    cards = seated(dealt.next_cards(np.arange(len(dealt))), dealt.detail, wager.tableau)
    shown = cards[:, wager.shown]
    tags_shown = np.append(whole, 0)[shown].sum(axis=1)  # UNDRAWN takes the last
    return running + tags_shown, dealt.cards_unseen - (shown != UNDRAWN).sum(axis=1)


@cached
def _least_counts(strategy: ByCount, cards: int) -> Array:
    """The smallest running count that is bet on, by the number of cards unseen."""
    beyond_any_count = 2**62
    least = np.array([strategy.least_count(unseen) for unseen in range(cards + 1)], object)
    return least.clip(-beyond_any_count, beyond_any_count).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Bettor:
    """Plays one bet by each of some plans: a cut, and a strategy or none.

    The counter of `protect` also takes every offer that favours them off the top, and the squares
    of their results are kept.
    """

    scorer: Scorer
    plans: tuple[tuple[int, Strategy | None], ...]
    is_counter: bool = False

    def __call__(self, dealt: Dealt, luck: Array) -> Array:
        """The products of `Totals`, for each plan."""
        scorer, wager = self.scorer, self.scorer.wager
        chosen = self._chosen(dealt)
        coups = np.flatnonzero(np.any(list(chosen.values()), axis=0))
        scores = scorer.scores(dealt, coups, luck)
        offered = np.ones(len(coups))
        if not wager.outcomes.always_offered:
            offered = wager.results(dealt.next_cards(coups), dealt.detail, "offered")
        squares = np.zeros(len(coups))
        if self.is_counter or scorer.by_result:
            counted = [marks for strategy, marks in chosen.items() if strategy != Perfect()]
            index = np.flatnonzero(np.any(counted, axis=0)[coups])
            squares[index] = scorer.squares(dealt, coups[index], luck)

        played = {}
        for strategy, marks in chosen.items():
            if strategy == Perfect() and not scorer.checks_a_shoe:
                index = np.flatnonzero((scores.guesses > 0) | (scores.returns > 0))
                bets = offered[index] * scores.corrected(index, lambda x: 1.0 * (x > 0))
                gains = scores.corrected(index, lambda x: x.clip(min=0))
            else:
                index = np.flatnonzero(marks[coups])
                bets, gains = offered[index], scores.corrected(index)
            played[strategy] = coups[index], (bets, gains, squares[index])
        return np.array([_products(dealt, cut, *played[strategy]) for cut, strategy in self.plans])

    def _chosen(self, dealt: Dealt) -> dict[Strategy | None, Array]:
        """For each strategy, the coups that it may bet on."""
        wager, guess = self.scorer.wager, self.scorer.guess
        strategies = dict.fromkeys(strategy for _, strategy in self.plans)
        all_tags = {each.tags for each in strategies if isinstance(each, ByCount)}
        counts = {tags: _counts_at_the_offer(wager, dealt, tags) for tags in all_tags}
        good = _good_offers_dealt(wager, dealt) if self.is_counter else np.zeros(len(dealt), bool)

        def chosen(strategy: Strategy | None) -> Array:
            if isinstance(strategy, ByCount):
                running, unseen = counts[strategy.tags]
                count = np.abs(running) if strategy.either_way else running
                return np.asarray(good | (count >= _least_counts(strategy, dealt.cards)[unseen]))
            if isinstance(strategy, After):
                return dealt.following(strategy.results)
            if strategy is None:
                return good
            if guess and self.scorer.checks_a_shoe:  # the guess stands in for perfect play
                return guess.returns(dealt.unseen, dealt.cards_unseen) > 0
            return np.ones(len(dealt), bool)

        return {strategy: chosen(strategy) for strategy in strategies}


@dataclass(frozen=True, eq=False)
class Trial:
    """Tries each of some counts, simplest first, at the whole triggers around its own."""

    scorer: Scorer
    counts: tuple[ByCount, ...]
    cuts: tuple[int, ...]

    def __call__(self, dealt: Dealt, luck: Array) -> Array:
        """[count, cut, 2, trigger]: the coups and the gain at each whole true count."""
        table = np.zeros((len(self.counts), len(self.cuts), 2, len(TRIGGERS)))
        if not self.counts:
            return table
        scorer, wager, coups = self.scorer, self.scorer.wager, np.arange(len(dealt))
        if scorer.guess and scorer.checks_a_shoe:  # a few large corrections would only mislead
            returns = scorer.guess.returns(dealt.unseen, dealt.cards_unseen)
        else:
            returns = scorer.scores(dealt, coups, luck).corrected(coups)
        returns[_good_offers_dealt(wager, dealt)] = 0  # they are taken whatever the count
        last_cut = np.searchsorted(self.cuts, dealt.cut_limit) - 1
        for by_cut, count in zip(table, self.counts, strict=True):
            running, unseen = _counts_at_the_offer(wager, dealt, count.tags)
            # Floats put a true count on the right side of any whole trigger.
            true = running * float(DECK * count.tags.unit) / unseen
            steps = np.floor(np.abs(true) if count.either_way else true) - int(count.trigger)
            cells = (steps.clip(TRIGGERS[0], TRIGGERS[-1]) - TRIGGERS[0]).astype(np.intp)
            cells += last_cut * len(TRIGGERS)
            for figure, weights in enumerate((None, returns)):
                sums = np.bincount(cells, weights, len(self.cuts) * len(TRIGGERS))
                by_cut[:, figure] = _from_each_up(sums.reshape(len(self.cuts), -1), axis=0)
        return table

    def chosen(self, table: Array) -> list[ByCount | None]:
        """One of the counts, with the trigger that won most at each cut; None where none won."""
        coups, gains = np.moveaxis(_from_each_up(table, axis=-1), 2, 0)
        gains = np.where(coups >= _FEWEST_TRIAL_BETS, gains, 0)
        good = self.scorer.wager.good_offers
        uncounted = float(good.gain) * coups[:1, :, 0].sum() if good else 0
        worths = np.append(0, gains.max(axis=2).sum(axis=1)) + uncounted
        simplest = int(np.argmax(worths >= NEARLY_AS_GOOD * worths.max())) - 1
        chosen: list[ByCount | None] = [None] * len(self.cuts)
        for cut, by_trigger in enumerate(gains[simplest] if simplest >= 0 else []):
            # Of triggers that won the same, the highest: the true count never fell between them.
            step = TRIGGERS[np.flatnonzero(by_trigger == by_trigger.max())[-1]]
            count = self.counts[simplest]
            if by_trigger.max() > 0:
                chosen[cut] = replace(count, trigger=count.trigger + step)
        return chosen


def _from_each_up(table: Array, axis: int) -> Array:
    return np.flip(np.flip(table, axis).cumsum(axis), axis)


def _good_offers_dealt(wager: Wager, dealt: Dealt) -> Array:
    """The coups whose offer would favour the bettor off the top."""
    if not wager.good_offers:
        return np.zeros(len(dealt), bool)
    shown = dealt.next_cards(np.arange(len(dealt)))[:, wager.shown]
    good: Array = wager.good_offers.table[tuple(wager.as_needed(dealt.detail)[shown.T])]
    return good


def _products(dealt: Dealt, cut: int, coups: Array, amounts: tuple[Array, ...]) -> Array:
    shoes = np.where(dealt.cut_limit[coups] > cut, dealt.shoe[coups], dealt.shoes)
    by_shoe = (np.bincount(shoes, each, dealt.shoes + 1)[:-1] for each in amounts)
    rows = np.array([np.ones(dealt.shoes), dealt.coups_by_shoe(cut), *by_shoe])
    products: Array = np.einsum("is,js->ij", rows, rows)
    return products


@dataclass(frozen=True, eq=False)
class Totals:
    """The sum over independent shoes of each product of two amounts. "shoes" is 1 for each."""

    products: Array

    def __getitem__(self, amount: str) -> float:
        return float(self.products[0, _AMOUNTS.index(amount)])

    def ratio(self, numerator: str, denominator: str, scale: int = 1) -> Estimate:
        value = scale * self[numerator] / self[denominator]
        slopes = {numerator: scale / self[denominator], denominator: -value / self[denominator]}
        return self._estimate(value, np.array([slopes.get(name, 0.0) for name in _AMOUNTS]))

    def _estimate(self, value: float, slopes: Array) -> Estimate:
        """A value with its standard error by the delta method, from its slope in each total.

        The value must stay the same when all the totals are doubled, as a ratio does.
        """
        squares = max(0.0, float(slopes @ self.products @ slopes))
        return Estimate(value, sqrt(squares * self["shoes"] / (self["shoes"] - 1)), "simulated")

    def figures(self) -> dict[str, Any]:
        """What every simulated result holds, by the names of its fields."""
        return {
            "bet_frequency": self.ratio("bets", "coups"),
            "advantage": self.ratio("gain", "bets") if self["bets"] > 0 else None,
            "gain_per_shoe": self.ratio("gain", "shoes"),
            "gain_per_100_coups": self.ratio("gain", "coups", 100),
        }

    def spread(self) -> tuple[Estimate, Estimate | None]:
        """The standard deviation of the result for each coup dealt, and the desirability index."""
        coups = self["coups"]
        mean, mean_square = self["gain"] / coups, self["squares"] / coups
        deviation = sqrt(max(0.0, mean_square - mean**2))
        if deviation == 0:
            return Estimate(0.0, 0.0, "simulated"), None
        mean_slopes = np.array([0, -mean, 0, 1, 0]) / coups
        square_slopes = np.array([0, -mean_square, 0, 0, 1]) / coups
        deviation_slopes = (square_slopes - 2 * mean * mean_slopes) / (2 * deviation)
        index = 1000 * mean / deviation
        index_slopes = (1000 * mean_slopes - index * deviation_slopes) / deviation
        return self._estimate(deviation, deviation_slopes), self._estimate(index, index_slopes)
