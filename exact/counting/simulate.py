"""What a way of betting is worth over whole shoes."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from exact.bets.bet import Bet, BetLike, as_bet
from exact.common.numbers import Estimate, Number
from exact.common.progress import OnProgress
from exact.common.runner import runner
from exact.counting.dealing import Dealt
from exact.counting.procedure import Procedure
from exact.counting.returns import Returns
from exact.counting.scoring import (
    ResultScorer,
    Scorer,
    coups_bet_on,
    rare_pay_warnings,
    scorer_for_few_coups,
    scorer_for_many_coups,
    scorer_for_perfect_play,
)
from exact.counting.shoe_runs import Piece, ShoeSupply, checked_seed, checked_shoes
from exact.counting.strategies import (
    After,
    ByCount,
    Perfect,
    Strategy,
    chosen_strategy,
    require_countable,
)
from exact.counting.systems import System, rated
from exact.counting.tags import TagsLike
from exact.counting.totals import FEWEST_BETS, FEWEST_SHOES, Totals, advantage, share
from exact.display.report import Report
from exact.display.shown import Shown
from exact.game.cards import Detail, finest
from exact.game.coup import Results
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class Simulation(Shown):
    """What a way of betting won over whole shoes, as `simulate` returns it.

    Attributes
    ----------
    bet : Bet
        The bet that was made.
    shoe : Shoe
        The shoe that was shuffled.
    tableau : Tableau
        The drawing rules.
    system : System or None
        The tags, if the bets followed a count.
    trigger : Fraction or None
        The least count that was bet on.
    shoes, seed, burn, cut, extra_coups
        As they were given to `simulate`.
    coups_per_shoe : Estimate
        The mean number of coups dealt.
    bet_frequency : Estimate
        The share of coups that were bet on.
    advantage : Estimate or None
        The units won for each unit bet. None if no bet was made.
    gain_per_shoe, gain_per_100_coups : Estimate
        The units won, with coups counted whether or not they were bet on.
    shoe_lengths : dict of int to Estimate
        The chance of each number of coups in a shoe.
    running_count : bool
        Whether the trigger is a running count, and not a true count.
    perfect : bool
        Whether a bet was made whenever the unseen cards favoured it.
    after : tuple of str
        The results that each bet followed, if any.
    scores_results : bool
        Whether each bet scored its result, since its exact expected return costs too much.
    warnings : tuple of str
        Reasons to doubt the figures, or that this is the question that was meant.

    Examples
    --------
    >>> lengths = simulate("banker", shoes=500).shoe_lengths
    >>> 70 < min(lengths) < max(lengths) < 92
    True
    """

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    system: System | None
    trigger: Fraction | None
    shoes: int
    seed: int
    burn: int | str
    cut: int
    extra_coups: int
    coups_per_shoe: Estimate
    bet_frequency: Estimate
    advantage: Estimate | None
    gain_per_shoe: Estimate
    gain_per_100_coups: Estimate
    shoe_lengths: dict[int, Estimate] = field(default_factory=dict, hash=False)
    running_count: bool = False
    perfect: bool = False
    after: tuple[str, ...] = ()
    scores_results: bool = False
    warnings: tuple[str, ...] = ()

    def _report(self) -> Report:
        from exact.counting.simulate_view import simulation_report

        return simulation_report(self)


@dataclass(frozen=True)
class _Sample:
    """Totals of "coups", "bets" and "gain", and how many shoes had each number of coups."""

    totals: Totals
    lengths: Counter[int]

    def __add__(self, other: _Sample) -> _Sample:
        return _Sample(self.totals + other.totals, self.lengths + other.lengths)


@dataclass(frozen=True)
class _Play:
    """Plays one strategy through a piece's shoes."""

    scorer: Scorer
    plan: Strategy
    procedure: Procedure

    def __call__(self, piece: Piece) -> _Sample:
        shuffled, random = piece.shuffle()
        dealt = Dealt(shuffled, self.procedure, self.scorer.returns.tableau)
        luck = random.random(len(dealt))
        every_coup = np.arange(len(dealt))
        if isinstance(self.plan, Perfect):
            played = self.scorer.scores(dealt, every_coup, luck).perfect_play()
        else:
            played = self.scorer.scores(dealt, coups_bet_on(dealt, self.plan), luck).betting()
        lengths = dealt.coups_by_shoe(self.procedure.cut)
        totals = Totals.of(
            coups=lengths,
            bets=dealt.by_shoe(played.coups, played.bets),
            gain=dealt.by_shoe(played.coups, played.gains),
        )
        return _Sample(totals, Counter(lengths.tolist()))


def simulate(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    tags: TagsLike | None = None,
    trigger: Number | None = None,
    running_count: bool = False,
    perfect: bool = False,
    after: Results | None = None,
    shoes: int = 100_000,
    seed: int = 0,
    burn: int | str = "value",
    cut: int = 14,
    extra_coups: int = 1,
    order: str | None = None,
    tableau: TableauLike = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: OnProgress = None,
) -> Simulation:
    """Deal whole shoes, and bet one unit by a count, by perfect play, or after some results.

    With none of those, every coup is bet on.

    Parameters
    ----------
    bet : str, path or Bet
        A catalogue name, a bet file or a bet.
    shoe : Shoe, optional
        The cards to shuffle. Eight decks by default.
    tags : str, mapping or list, optional
        What each card seen adds to the running count, as in `count`.
    trigger : number, optional
        Bet when the true count, 52 x running count / cards unseen, is at least this.
    running_count : bool, default False
        Compare the running count itself with the trigger, as suits unbalanced tags.
    perfect : bool, default False
        Bet whenever the unseen cards favour it.
    after : str or list of str, optional
        Bet whenever the shoe's latest results are these, oldest first: ``"BBB"``,
        ``"banker tie"``. A tie is a result like any other.
    shoes : int, default 100000
        How many shoes to deal.
    seed : int, default 0
        Fixes the result, wherever the work runs.
    burn : int or "value", default "value"
        Burn so many cards unseen; or show one card, and burn its value.
    cut : int, default 14
        The cut card comes out when a coup leaves this many cards or fewer.
    extra_coups : int, default 1
        The coups that are dealt after that.
    order : {"0-9", "A-T", "A-K"}, optional
        The order of tags that have no labels.
    tableau : Tableau or path, optional
        The drawing rules. Punto banco by default.
    workers : int, optional
        Threads to use. One for each core by default.
    executor : concurrent.futures.Executor, optional
        Run the work here, in place of threads.
    scheduler : str, optional
        Run the work on the Dask cluster at this address.
    progress : callable, optional
        Called with a `Progress` as the work goes on.

    Returns
    -------
    Simulation
        Each figure comes with one standard error.

    Examples
    --------
    >>> streaks = simulate("banker", after="BBB", shoes=2000)
    >>> round(streaks.advantage.value, 3)
    -0.011
    """
    bet, shoe, rules = as_bet(bet), as_shoe(shoe), as_tableau(tableau)
    plan = chosen_strategy(
        tags=tags,
        trigger=trigger,
        running_count=running_count,
        order=order,
        perfect=perfect,
        after=after,
    )
    require_countable(shoe)
    procedure = Procedure.checked(shoe.size, burn, cut, extra_coups)
    shoes = checked_shoes(shoes, fewest=2)
    seed = checked_seed(seed)

    returns = Returns.of(bet, rules)
    detail = returns.needs
    system = None
    if isinstance(plan, ByCount):
        detail = finest([detail, plan.tags.detail])
        system = rated(plan.tags, bet, shoe, rules)
    scorer = _scorer(plan, returns, shoe, detail, shoes)
    with runner(workers, executor, scheduler) as running:
        supply = ShoeSupply(shoe, detail, seed, running, progress)
        samples = supply.results(_Play(scorer, plan, procedure), shoes)
        sample = sum(samples, start=next(samples))

    totals = sample.totals
    return Simulation(
        bet,
        shoe,
        returns.tableau,
        system=system,
        trigger=plan.trigger if isinstance(plan, ByCount) else None,
        shoes=shoes,
        seed=seed,
        burn=procedure.burn_as_given,
        cut=procedure.cut,
        extra_coups=procedure.extra_coups,
        coups_per_shoe=totals.ratio("coups", "shoes"),
        bet_frequency=totals.ratio("bets", "coups"),
        advantage=advantage(totals),
        gain_per_shoe=totals.ratio("gain", "shoes"),
        gain_per_100_coups=totals.ratio("gain", "coups", 100),
        shoe_lengths={coups: share(n, shoes) for coups, n in sorted(sample.lengths.items())},
        running_count=bool(running_count),
        perfect=isinstance(plan, Perfect),
        after=plan.results if isinstance(plan, After) else (),
        scores_results=isinstance(scorer, ResultScorer),
        warnings=_warnings(plan, scorer, shoe, totals),
    )


def _scorer(plan: Strategy, returns: Returns, shoe: Shoe, detail: Detail, shoes: int) -> Scorer:
    returns.counts(shoe, detail)
    returns.house_edge(shoe)  # refuses a bet that this shoe can never offer
    if isinstance(plan, ByCount):
        return scorer_for_few_coups(returns)
    if isinstance(plan, Perfect):
        return scorer_for_perfect_play(returns, shoe, detail, shoes)
    return scorer_for_many_coups(returns, shoe, detail, shoes)


def _warnings(plan: Strategy, scorer: Scorer, shoe: Shoe, totals: Totals) -> tuple[str, ...]:
    warnings = [*scorer.returns.warnings, *rare_pay_warnings(scorer, shoe, totals["bets"])]
    if isinstance(plan, ByCount):
        warnings += plan.warnings(shoe)
    if totals["bets"] < FEWEST_BETS or totals["shoes"] < FEWEST_SHOES:
        warnings.append(
            "Too few bets were made for the standard errors to be trusted. Use more shoes."
        )
    return tuple(warnings)
