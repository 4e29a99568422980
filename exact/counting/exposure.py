"""What perfect play and a chosen count win on each bet, at each place of the cut card."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import ceil, sqrt

import numpy as np

from exact.common.numbers import Estimate
from exact.counting.scoring import Played
from exact.counting.shoe_runs import Piece, ShoeSupply
from exact.counting.systems import System
from exact.counting.totals import Totals
from exact.counting.trial import Candidate, Game, Pit, Plans, true_counts
from exact.engine.arithmetic import Array

MATTERS = 0.05  # a gain of so many units in 100 coups matters
WANTED_ERROR = 0.02  # the standard error of such a gain, as a share of it
FIRST_SHOES = 20_000
MOST_SHOES = 200_000
_MARGIN = 1.1  # on the shoes that seem to be needed, so that one more round is usually the last


@dataclass(frozen=True)
class Exposure:
    """What can be won on one bet with the cut card at one place. One unit is bet, or none.

    Attributes
    ----------
    bet : str
        The bet's key.
    cut : int
        The number of cards behind the cut card.
    perfect_gain_per_100_coups : Estimate or None
        What perfect play wins. None where the exact return of each coup costs too much.
    gain_per_100_coups, gain_per_shoe : Estimate
        What the count wins. Coups are counted whether or not they are bet on.
    system : System or None
        The count's tags. None if no count was found to win, so that no bet is made.
    trigger : Fraction or None
        The least true count that is bet on.
    bet_frequency : Estimate
        The share of coups that the count bets on.
    advantage : Estimate or None
        The units won for each unit bet.
    standard_deviation : Estimate
        Of the counter's result, for each coup dealt.
    desirability : Estimate or None
        1,000 x mean / standard deviation, for each coup dealt.

    Examples
    --------
    >>> import exact
    >>> row = exact.protect("dragon-7", cut=14, shoes=2000).rows[0]
    >>> row.bet, row.cut, row.gain_per_100_coups.value > 0.5
    ('dragon-7', 14, True)
    """

    bet: str
    cut: int
    perfect_gain_per_100_coups: Estimate | None
    gain_per_100_coups: Estimate
    gain_per_shoe: Estimate
    system: System | None
    trigger: Fraction | None
    bet_frequency: Estimate
    advantage: Estimate | None
    standard_deviation: Estimate
    desirability: Estimate | None


@dataclass(frozen=True)
class Judging:
    """Totals of "coups", "perfect", "bets", "gain" and "squares", for each bet at each cut."""

    pit: Pit
    plans: tuple[Plans, ...]

    def __call__(self, piece: Piece) -> list[Totals]:
        totals: list[Totals] = []
        games = self.pit.games(piece)
        for candidate, plans, game in zip(self.pit.candidates, self.plans, games, strict=True):
            totals += self._at_each_cut(candidate, plans, game)
        return totals

    def _at_each_cut(self, candidate: Candidate, plans: Plans, game: Game) -> Iterator[Totals]:
        dealt, luck = game
        # One set of tags serves every cut, so the bets at the lowest trigger include all others.
        counts = np.zeros(len(dealt))
        if tags := next((plan.tags for plan in plans if plan), None):
            counts = true_counts(dealt, tags)
        triggers = [float(plan.trigger) if plan else np.inf for plan in plans]
        counted, perfect = _played(candidate, game, np.flatnonzero(counts >= min(triggers)))
        squares = candidate.scorer.squares(dealt, counted.coups, luck)
        for cut, trigger in zip(self.pit.cuts, triggers, strict=True):
            within = dealt.before_cut(cut)
            made = within[counted.coups] & (counts[counted.coups] >= trigger)
            yield Totals.of(
                coups=dealt.coups_by_shoe(cut),
                perfect=dealt.by_shoe(perfect.coups, perfect.gains * within[perfect.coups]),
                bets=dealt.by_shoe(counted.coups, made * counted.bets),
                gain=dealt.by_shoe(counted.coups, made * counted.gains),
                squares=dealt.by_shoe(counted.coups, made * squares),
            )

    def totals(self, supply: ShoeSupply, shoes: int | None) -> list[Totals]:
        """Over so many shoes, or else as many as it takes to know each gain that matters."""
        if shoes is not None:
            return self._over(supply, shoes)
        shoes = FIRST_SHOES
        totals = self._over(supply, shoes)
        while shoes < MOST_SHOES and (needed := self._shoes_needed(totals)) > shoes:
            more = min(MOST_SHOES, ceil(needed * _MARGIN)) - shoes
            totals = _added(totals, self._over(supply, more))
            shoes += more
        return totals

    def by_bet(self, totals: list[Totals]) -> list[list[Totals]]:
        """For each bet, its totals at each cut."""
        cuts = len(self.pit.cuts)
        return [totals[start : start + cuts] for start in range(0, len(totals), cuts)]

    def _shoes_needed(self, totals: list[Totals]) -> int:
        """A bet that scores results could need millions, so it does not prolong the run."""
        bets = zip(self.pit.candidates, self.by_bet(totals), strict=True)
        priced = [each for bet, by_cut in bets if not bet.scores_results for each in by_cut]
        return max(map(shoes_needed, priced), default=0)

    def _over(self, supply: ShoeSupply, shoes: int) -> list[Totals]:
        return reduce(_added, supply.results(self, shoes))


def _played(candidate: Candidate, game: Game, counted: Array) -> tuple[Played, Played]:
    """Betting on the counted coups, and perfect play. Results cannot show the second."""
    dealt, luck = game
    if candidate.scores_results:
        scores = candidate.scorer.scores(dealt, counted, luck)
        return scores.betting(), scores.betting(slice(0))
    scores = candidate.scorer.scores(dealt, np.arange(len(dealt)), luck)
    return scores.betting(counted), scores.perfect_play()


def _added(totals: list[Totals], more: list[Totals]) -> list[Totals]:
    return [one + other for one, other in zip(totals, more, strict=True)]


def shoes_needed(totals: Totals) -> int:
    """How many shoes would bring the gains that matter to the error that is wanted."""
    gains = [totals.ratio(name, "coups", 100) for name in ("perfect", "gain")]
    errors = [gain.error / gain.value for gain in gains if gain.value >= MATTERS]
    return ceil(totals["shoes"] * (max(errors, default=0) / WANTED_ERROR) ** 2)


def spread(totals: Totals) -> tuple[Estimate, Estimate | None]:
    """The standard deviation of the result for each coup dealt, and the desirability index."""
    coups = totals["coups"]
    mean = totals["gain"] / coups
    mean_square = totals["squares"] / coups
    deviation = sqrt(max(0.0, mean_square - mean**2))
    if deviation == 0:
        return totals.estimate(0.0, {}), None
    names = ("gain", "squares", "coups")
    mean_slopes = np.array([1, 0, -mean]) / coups
    square_slopes = np.array([0, 1, -mean_square]) / coups
    deviation_slopes = (square_slopes - 2 * mean * mean_slopes) / (2 * deviation)
    index = 1000 * mean / deviation
    index_slopes = (1000 * mean_slopes - index * deviation_slopes) / deviation
    return (
        totals.estimate(deviation, dict(zip(names, deviation_slopes, strict=True))),
        totals.estimate(index, dict(zip(names, index_slopes, strict=True))),
    )
