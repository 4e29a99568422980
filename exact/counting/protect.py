"""Which bets of a layout can be counted, and what the cut card does about it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from exact.bets.bet import Bet
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.outcomes import shared_rules
from exact.common.errors import InputError, argument
from exact.common.progress import OnProgress
from exact.common.runner import runner
from exact.common.sequences import one_or_many
from exact.counting.exposure import Exposure, Judging
from exact.counting.procedure import Procedure
from exact.counting.returns import Returns
from exact.counting.scoring import scorer_for_many_coups
from exact.counting.shoe_runs import ShoeSupply, checked_seed, checked_shoes
from exact.counting.strategies import require_countable
from exact.counting.systems import Effects
from exact.counting.totals import FEWEST_SHOES
from exact.counting.trial import Candidate, Pit, chosen_plans, tags_to_try
from exact.counting.verdicts import ranked_findings, sample_warnings
from exact.display.pictures import Picture
from exact.display.report import Report
from exact.display.shown import Shown
from exact.game.cards import finest
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau

if TYPE_CHECKING:
    from concurrent.futures import Executor

USUAL_CUTS = (14, 26, 52)
MAX_BETS = 100
MAX_CUTS = 30
TRIAL_SHOES = 8000


@dataclass(frozen=True)
class Protection(Shown):
    """How open each bet of a layout is to counting, as `protect` returns it.

    Attributes
    ----------
    bets : dict of str to Bet
        The bets by key, from the one on which a count wins most.
    shoe : Shoe
        The shoe that was shuffled.
    tableau : Tableau
        The drawing rules.
    rows : tuple of Exposure
        For each bet in that order, a row for each cut, from the deepest.
    needs_protection : tuple of str
        The keys of the bets on which a count wins 0.25 units in 100 coups at the deepest cut,
        and of any that favour the bettor from the start.
    advice : dict of str to str
        For each bet, a verdict in words.
    shoes : int
        The shoes that the figures come from.
    trial_shoes : int
        The other shoes, on which the tags and triggers were chosen.
    seed, burn, extra_coups
        As they were given to `protect`.
    warnings : tuple of str
        Reasons to doubt the figures.

    Examples
    --------
    >>> list(protect(["banker", "dragon-7"], shoes=2000).bets)
    ['dragon-7', 'banker']
    """

    bets: dict[str, Bet]
    shoe: Shoe
    tableau: Tableau
    rows: tuple[Exposure, ...]
    needs_protection: tuple[str, ...]
    advice: dict[str, str]
    shoes: int
    trial_shoes: int
    seed: int
    burn: int | str
    extra_coups: int
    warnings: tuple[str, ...]

    def _report(self) -> Report:
        from exact.counting.protect_view import protection_report

        return protection_report(self)

    def _picture(self) -> Picture:
        from exact.counting.protect_view import draw_protection

        return draw_protection(self)


def protect(
    bets: BetsLike,
    shoe: Shoe | None = None,
    *,
    cut: int | Iterable[int] | None = None,
    shoes: int | None = None,
    seed: int = 0,
    burn: int | str = "value",
    extra_coups: int = 1,
    tableau: TableauLike = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: OnProgress = None,
) -> Protection:
    """What perfect play and the best practical count win on each bet, at each cut.

    The count is the simplest of those from `best_tags` that wins nine tenths of what the best of
    them wins, at the best whole trigger. Both are chosen on a trial of other shoes.

    Parameters
    ----------
    bets : str, path, Bet or list of them
        The bets of the layout.
    shoe : Shoe, optional
        The cards to shuffle. Eight decks by default.
    cut : int or list of int, optional
        The numbers of cards behind the cut card. By default 14, 26 and 52.
    shoes : int, optional
        How many shoes to deal after the trial. By default, enough to bring the standard error of
        each gain over 0.05 units in 100 coups to 2% of it, and at most 200,000.
    seed : int, default 0
        Fixes the result, wherever the work runs.
    burn : int or "value", default "value"
        Burn so many cards unseen; or show one card, and burn its value.
    extra_coups : int, default 1
        The coups that are dealt after the one in which the cut card comes out.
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
    Protection
        The bets in order of risk, with a row for each cut and a verdict in words.

    Examples
    --------
    >>> protect(["banker", "dragon-7"], cut=[14, 52], shoes=2000).needs_protection
    ('dragon-7',)
    """
    layout, shoe, rules = _checked_bets(bets), as_shoe(shoe), as_tableau(tableau)
    require_countable(shoe)
    procedures = _procedures(shoe, cut, burn, extra_coups)
    seed = checked_seed(seed)
    trial_shoes = TRIAL_SHOES
    if shoes is not None:
        shoes = checked_shoes(shoes, fewest=FEWEST_SHOES)
        trial_shoes = min(TRIAL_SHOES, shoes)

    returns = [Returns.of(bet, rules) for bet in layout]
    detail = finest(each.needs for each in returns)
    effects = [Effects.of(each, shoe, each.needs) for each in returns]
    candidates = tuple(
        Candidate(
            scorer=scorer_for_many_coups(each, shoe, detail, trial_shoes),
            effects=its_effects,
            tags=tags_to_try(each, its_effects),
        )
        for each, its_effects in zip(returns, effects, strict=True)
    )
    pit = Pit(candidates, procedures[0], tuple(procedure.cut for procedure in procedures))
    with runner(workers, executor, scheduler) as running:
        supply = ShoeSupply(shoe, detail, seed, running, progress)
        judging = Judging(pit, chosen_plans(pit, supply, trial_shoes))
        totals = judging.totals(supply, shoes)

    findings = ranked_findings(judging, totals)
    shoes = supply.shoes_dealt - trial_shoes
    return Protection(
        bets={found.bet.key: found.bet for found in findings},
        shoe=shoe,
        tableau=shared_rules(layout, rules),
        rows=tuple(row for found in findings for row in found.rows),
        needs_protection=tuple(found.bet.key for found in findings if found.needs_protection),
        advice={found.bet.key: found.advice() for found in findings},
        shoes=shoes,
        trial_shoes=trial_shoes,
        seed=seed,
        burn=pit.procedure.burn_as_given,
        extra_coups=pit.procedure.extra_coups,
        warnings=sample_warnings(findings, shoes),
    )


def _checked_bets(bets: BetsLike) -> tuple[Bet, ...]:
    layout = choose_bets(bets)
    if not 0 < len(layout) <= MAX_BETS:
        raise InputError(f"A layout has 1 to {MAX_BETS} bets, not {len(layout)}. Name that many.")
    return layout


def _procedures(
    shoe: Shoe, cuts: int | Iterable[int] | None, burn: int | str, extra_coups: int
) -> list[Procedure]:
    """One for each cut, from the deepest. Of the usual cuts, those that this shoe allows."""
    if cuts is None:
        allowed = []
        for cut in USUAL_CUTS:
            with suppress(InputError):
                allowed.append(Procedure.checked(shoe.size, burn, cut, extra_coups).cut)
        cuts = allowed or USUAL_CUTS
    given = list(one_or_many(cuts))
    if not 0 < len(given) <= MAX_CUTS:
        raise InputError(
            f"{argument('cut')} has {len(given)} places for the cut card. Give 1 to {MAX_CUTS}."
        )
    procedures = {Procedure.checked(shoe.size, burn, cut, extra_coups) for cut in given}
    return sorted(procedures, key=lambda procedure: procedure.cut)
