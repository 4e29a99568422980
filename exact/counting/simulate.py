"""What a way of betting is worth over whole shoes: one bettor, at one cut."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from math import sqrt
from typing import TYPE_CHECKING

import numpy as np

from exact.bets.bet import BetLike
from exact.bets.choice import choose_bets
from exact.common.numbers import Estimate, Number
from exact.common.progress import OnProgress
from exact.common.workers import runner
from exact.counting.count import Betting, betting_fields
from exact.counting.dealing import (
    PIECE_CARDS,
    Dealer,
    Dealt,
    Procedure,
    Watcher,
    checked_seed,
    checked_shoes,
    dealing_text,
)
from exact.counting.scoring import FEWEST_BETS, FEWEST_SHOES, Bettor, Scorer, Totals
from exact.counting.strategies import ByCount, Perfect, TagsLike, chosen_strategy
from exact.counting.wager import Wager
from exact.display.cells import Cell, decimal, percent
from exact.display.report import Report, Table, figures_table
from exact.engine.arithmetic import Array
from exact.game.cards import finest
from exact.game.coup import Results
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import TableauLike, as_tableau

if TYPE_CHECKING:
    from concurrent.futures import Executor

_COSTLY_PIECE_CARDS = 5000  # for perfect play of a costly bet, so that progress shows

_BY_RETURN = "Each bet is scored by its expected return, given the cards seen."
_BY_RESULT = (
    "Each bet is scored by its result, since this bet's exact return costs too much to work out. "
    "The figures are unbiased, but a large pay must come up often for their errors to hold."
)


@dataclass(frozen=True, kw_only=True)
class Simulation(Betting):
    """What a way of betting won over whole shoes, with the arguments that dealt them.

    `bet_frequency` is the share of coups bet on. `advantage` is the units won for each unit bet,
    or None if no bet was made. The gains count every coup, bet on or not. `shoe_lengths` has the
    chance of each number of coups in a shoe. With `scores_results`, each bet scored its result, and
    not its expected return.
    """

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
    scores_results: bool
    shoe_lengths: dict[int, Estimate] = field(hash=False)

    _json = (
        *Betting._json,
        *("shoes", "seed", "burn", "cut", "extra_coups", "coups_per_shoe", "bet_frequency"),
        *("advantage", "gain_per_shoe", "gain_per_100_coups", "scores_results"),
        "shoe_lengths=_lengths",
    )

    @property
    def _lengths(self) -> list[dict[str, object]]:
        return [{"coups": coups, "probability": p} for coups, p in self.shoe_lengths.items()]

    def _report(self) -> Report:
        facts = self._facts()
        facts["Dealing"] = dealing_text(self.burn, f"{self.cut} cards", self.extra_coups)
        facts["Sample"] = f"{self.shoes:,} shoes, seed {self.seed}"
        figures = {
            "Coups per shoe": decimal(self.coups_per_shoe),
            "Bet frequency": percent(self.bet_frequency),
            "Advantage when betting": percent(self.advantage),
            "Units per shoe": decimal(self.gain_per_shoe),
            "Units per 100 coups": decimal(self.gain_per_100_coups),
        }
        tables = [figures_table("", figures)]
        counting = self.perfect or self.system is not None
        if not counting and not self.after:
            rows: list[list[Cell]] = [[n, percent(p)] for n, p in self.shoe_lengths.items()]
            tables.append(Table("Coups in a shoe", ["Coups", "Probability"], rows))
        title = f"{'Counting' if counting else 'Betting on'} {self.bet.name} over whole shoes"
        note = _BY_RESULT if self.scores_results else _BY_RETURN
        return Report(title, facts, tables, [note], self.warnings)


def simulate(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    tags: TagsLike | None = None,
    trigger: Number | None = None,
    running_count: bool = False,
    either_way: bool = False,
    perfect: bool = False,
    after: Results | None = None,
    shoes: int = 100_000,
    seed: int = 0,
    burn: int | str = "value",
    cut: int = 14,
    extra_coups: int = 1,
    order: str | None = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: OnProgress = None,
) -> Simulation:
    """Deal so many `shoes`, and bet one unit by a count or `perfect` play, as in `count`.

    With `after`, such as "BBB", the bet is made whenever those are the shoe's latest results. With
    no strategy, every coup is bet on. `burn` is a number of cards, or "value" to show one card and
    burn its value. Once a coup leaves `cut` cards or fewer, `extra_coups` more are dealt. The
    `seed` fixes the result, wherever the work runs.

    >>> streaks = simulate("banker", after="BBB", shoes=2000)
    >>> round(streaks.advantage.value, 3)
    -0.011
    """
    (bet,), shoe = choose_bets([bet], commission, tie_pays), as_shoe(shoe)
    strategy = chosen_strategy(tags, order, trigger, running_count, either_way, perfect, after)
    wager = Wager.of(bet, shoe, as_tableau(tableau))
    procedure = Procedure.checked(shoe, burn, cut, extra_coups)
    shoes, seed = checked_shoes(shoes, fewest=2), checked_seed(seed)
    fields = betting_fields(wager, strategy)

    detail = wager.needs
    if isinstance(strategy, ByCount):
        detail = finest([detail, strategy.tags.detail])
    dealer = Dealer(shoe, detail, procedure, wager.tableau, seed, PIECE_CARDS[detail])
    if isinstance(strategy, Perfect):
        scorer = Scorer.for_perfect_play(wager, detail, shoes)
        if wager.is_costly:
            dealer.piece_cards = _COSTLY_PIECE_CARDS
    else:
        scorer = Scorer.of(wager, detail, shoes, few_coups=isinstance(strategy, ByCount))
    watchers: list[Watcher] = [
        Bettor(scorer, ((procedure.cut, strategy),)),
        partial(_shoes_by_length, procedure.cut),
    ]
    with runner(workers, executor, scheduler) as running:
        (products,), by_length = dealer.deal(shoes, watchers, running, progress)

    totals = Totals(products)
    if totals["bets"] < FEWEST_BETS or shoes < FEWEST_SHOES:
        fields["warnings"] += (
            "Too few bets were made for the standard errors to be trusted. Use more shoes.",
        )
    return Simulation(
        **fields,
        **totals.figures(),
        shoes=shoes,
        seed=seed,
        burn=procedure.burn,
        cut=procedure.cut,
        extra_coups=procedure.extra_coups,
        coups_per_shoe=totals.ratio("coups", "shoes"),
        scores_results=scorer.by_result,
        shoe_lengths={
            coups: Estimate(share, sqrt(share * (1 - share) / (shoes - 1)), "simulated")
            for coups, share in enumerate((by_length / shoes).tolist())
            if share
        },
    )


def _shoes_by_length(cut: int, dealt: Dealt, luck: Array) -> Array:
    return np.bincount(dealt.coups_by_shoe(cut), minlength=dealt.cards)
