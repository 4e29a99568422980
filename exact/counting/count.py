"""What one way of betting is worth: exactly with so many cards left, or over whole shoes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from math import sqrt
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from exact.bets.bet import Bet, BetLike, number_text, pays_text
from exact.bets.choice import choose_bets
from exact.common.errors import InputError, argument
from exact.common.numbers import MAX_DIGITS, Estimate, Number, whole
from exact.common.progress import OnProgress
from exact.common.sequences import one_or_many
from exact.common.workers import runner
from exact.counting.by_tags import CountedShoe, short_enough, within_reach
from exact.counting.dealing import Dealer, Dealt, Procedure, Watcher, checked_shoes, dealing_text
from exact.counting.perfect import perfect_play
from exact.counting.scoring import FEWEST_BETS, FEWEST_SHOES, Bettor, Scorer
from exact.counting.strategies import (
    WORTH_COLUMNS,
    After,
    ByCount,
    Depth,
    Perfect,
    Strategy,
    TagsLike,
    call,
    chosen_strategy,
    no_strategy,
    tags_text,
)
from exact.counting.systems import Effects, System
from exact.counting.wager import Wager
from exact.display.cells import Cell, decimal, percent
from exact.display.pictures import Picture, stacked_panels
from exact.display.report import Report, Table, figures_table
from exact.display.shown import Shown
from exact.engine.arithmetic import Array
from exact.game import inputs
from exact.game.cards import finest
from exact.game.coup import MOST_CARDS, Results, results_text
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau

if TYPE_CHECKING:
    from concurrent.futures import Executor

USUAL_PERFECT_DEPTHS = (26, 20, 16, 13, 10, 8, 6)
_COSTLY_PIECE_CARDS = 5000  # for perfect play of a costly bet, so that progress shows

_BY_RETURN = "Each bet is scored by its expected return, given the cards seen."
_BY_RESULT = "Each bet is scored by its result, since its exact return costs too much to work out."
_SUBSET_NOTE = (
    "The cards left are a random subset of the shoe. That is not quite where real coups start, "
    "since the cards dealt decide each coup's length. 'exact simulate' deals real shoes."
)


@dataclass(frozen=True, kw_only=True)
class Betting(Shown):
    """A bet and the strategy that it was played by, as `Count` and `Simulation` both state them.

    A count has a `system` of tags, a `starting_count` and a `trigger`. `offer_shows` names the
    cards that the bettor sees before deciding, for a bet offered in mid-coup.
    """

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    offer_shows: str
    perfect: bool
    after: tuple[str, ...]
    system: System | None = None
    starting_count: Fraction | None = None
    trigger: Fraction | None = None
    running_count: bool = False
    either_way: bool = False
    warnings: tuple[str, ...] = ()

    _json: ClassVar[tuple[str, ...]] = (
        *("shoe", "tableau?=tableau._variant", "name=bet.name", "perfect", "*_count"),
        *("offer_shows?", "warnings", "after?"),
    )

    @property
    def _count(self) -> dict[str, Any]:
        names = ("trigger", "running_count", "either_way", "starting_count")
        return {} if not self.system else {n: getattr(self, n) for n in names} | self.system._rating

    @property
    def _when(self) -> str:
        """When the bet is made, as the end of a sentence."""
        if self.perfect:
            return "whenever the unseen cards favour it (perfect play)"
        if self.trigger is not None:
            count = "running" if self.running_count else "true"
            below = f", or {number_text(-self.trigger)} or less" if self.either_way else ""
            return f"at a {count} count of {number_text(self.trigger)} or more{below}"
        if self.after:
            return f"whenever the latest results are {results_text(self.after)}"
        return "on every coup"

    def _facts(self) -> dict[str, str]:
        facts = inputs.facts(self.shoe, self.tableau) | {"Pays": pays_text(self.bet)}
        if self.system:
            facts["Tags"] = tags_text(self.system.tags)
        if self.starting_count:
            start = number_text(self.starting_count)
            facts["Count"] = f"starts at {start}, with the cards missing from whole decks as seen"
        facts["Bet"] = f"one unit {self._when}"
        if self.offer_shows:
            facts["Offer"] = f"the bettor decides after seeing {self.offer_shows}"
        return facts


def _betting(wager: Wager, strategy: Strategy) -> dict[str, Any]:
    """The fields of `Betting`."""
    fields = {
        "bet": wager.bet,
        "shoe": wager.shoe,
        "tableau": wager.tableau,
        "offer_shows": wager.shown_text,
        "perfect": isinstance(strategy, Perfect),
        "after": strategy.results if isinstance(strategy, After) else (),
        "warnings": wager.bet.warnings,
    }
    if not isinstance(strategy, ByCount):
        return fields
    return fields | {
        "system": Effects.of(wager, strategy.tags.detail).rate(strategy.tags),
        "starting_count": strategy.tags.starting_count(wager.shoe),
        "trigger": strategy.trigger,
        "running_count": strategy.running_count,
        "either_way": strategy.either_way,
        "warnings": wager.bet.warnings + strategy.warnings(wager.shoe),
    }


@dataclass(frozen=True, kw_only=True)
class Count(Betting):
    """What a count or perfect play is worth at each of its `depths`."""

    depths: tuple[Depth, ...]

    _json = (*Betting._json, "*_only_depth", "depths")

    @property
    def _only_depth(self) -> object:
        return self.depths[0] if len(self.depths) == 1 else {}

    def _report(self) -> Report:
        rows = [[depth.left, *depth._cells] for depth in self.depths]
        table = Table("", ["Cards left", *WORTH_COLUMNS], rows)
        title = f"Counting {self.bet.name}"
        return Report(title, self._facts(), [table], [_SUBSET_NOTE], self.warnings)

    def _picture(self) -> Picture:
        depths = sorted(self.depths, key=lambda depth: depth.left)
        curves = {
            "Bet frequency, %": [100 * float(depth.bet_frequency) for depth in depths],
            "Units won in 100 coups dealt": [100 * float(depth.gain) for depth in depths],
        }
        title = f"Betting on {self.bet.name} {self._when}"
        figure, panels = stacked_panels(title, list(curves), "Cards left")
        for panel, values in zip(panels, curves.values(), strict=True):
            panel.plot([depth.left for depth in depths], values, marker="o")
            panel.set_ylim(bottom=min(0, *values) * 1.1)
        panels[-1].invert_xaxis()
        return figure


def count(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    tags: TagsLike | None = None,
    trigger: Number | None = None,
    running_count: bool = False,
    either_way: bool = False,
    perfect: bool = False,
    left: int | Iterable[int] | None = None,
    order: str | None = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: OnProgress = None,
) -> Count:
    """How often a counter bets one unit, and what they gain, with `left` cards unseen.

    `tags` say what each card seen adds to the running count, as in "4=-1 8=2" or {"red": 1}; bare
    ones need an `order`. The bet is made when the true count, or the `running_count`, reaches the
    `trigger`, and with `either_way` also when it is as far below zero. `perfect` play bets whenever
    the unseen cards favour it. `left` is one number or several; by default, a range.

    >>> depth = count("tie", perfect=True, left=6).depths[0]
    >>> round(float(depth.gain), 7)
    0.2469095
    """
    (bet,), shoe = choose_bets([bet], commission, tie_pays), as_shoe(shoe)
    strategy = chosen_strategy(tags, order, trigger, running_count, either_way, perfect)
    if isinstance(strategy, After):
        raise no_strategy()
    wager = Wager.of(bet, shoe, as_tableau(tableau))
    fields = _betting(wager, strategy)
    lefts = _checked_depths(_usual_depths(shoe, strategy) if left is None else left, shoe)
    with runner(workers, executor, scheduler) as running:
        if isinstance(strategy, Perfect):
            depths = perfect_play(wager, lefts, left is None, running, progress)
        else:
            counted = CountedShoe(wager, strategy.tags, max(lefts))
            depths = tuple(counted.worth(strategy, each) for each in lefts)
    return Count(**fields, depths=depths)


def _usual_depths(shoe: Shoe, strategy: Strategy) -> list[int]:
    """For a count: each sixteenth of the shoe and the last half of one, as far as within reach."""
    marks = [shoe.size * part // 16 for part in range(15, 0, -1)] + [shoe.size // 32]
    if isinstance(strategy, Perfect):
        marks = [left + shoe.unseen for left in USUAL_PERFECT_DEPTHS]
    playable = [n for n in marks if MOST_CARDS + shoe.unseen <= n <= shoe.size] or [shoe.size]
    if not isinstance(strategy, ByCount):
        return playable
    return [left for left in playable if within_reach(shoe, strategy.tags, left)] or playable[-1:]


def _checked_depths(left: int | Iterable[int], shoe: Shoe) -> list[int]:
    what = f"The number of cards left ({argument('left')})"
    depths = [whole(each, what, 0, 10**18) for each in one_or_many(left)]
    if not depths or min(depths) < MOST_CARDS + shoe.unseen or max(depths) > shoe.size:
        asked = ", ".join(map(str, depths[:9])) or "no"
        burned = f" besides the {shoe.unseen:,} burned unseen" if shoe.unseen else ""
        raise InputError(
            f"Cannot have {asked} cards left: a coup can need {MOST_CARDS}{burned}, and the shoe "
            f"holds {shoe.size:,}. Give {argument('left')} a number between those."
        )
    for depth in depths:
        if not short_enough(shoe, depth):
            raise InputError(
                f"With {depth:,} of {shoe.size:,} cards left, the fractions would have over "
                f"{MAX_DIGITS:,} digits. Use fewer cards, or {call('simulate')}."
            )
    return list(dict.fromkeys(depths))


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
        facts["Cut"] = f"{self.cut} cards behind the cut card"
        facts["Dealing"] = dealing_text(self.burn, self.extra_coups)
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
    shoes = checked_shoes(shoes, fewest=2)
    fields = _betting(wager, strategy)

    detail = wager.needs
    if isinstance(strategy, ByCount):
        detail = finest([detail, strategy.tags.detail])
    dealer = Dealer(shoe, detail, procedure, wager.tableau, seed)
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

    totals = scorer.totals(products)
    if totals["bets"] < FEWEST_BETS or shoes < FEWEST_SHOES:
        fields["warnings"] += (
            "Too few bets were made for the standard errors to be trusted. Use more shoes.",
        )
    return Simulation(
        **fields,
        **totals.figures(),
        shoes=shoes,
        seed=dealer.seed,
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
