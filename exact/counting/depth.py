"""What counting is worth with a given number of cards left."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from exact.bets.bet import Bet, BetLike, as_bet
from exact.common.errors import InputError, argument
from exact.common.numbers import MAX_DIGITS, Number, whole
from exact.common.progress import OnProgress
from exact.common.runner import runner
from exact.common.sequences import one_or_many
from exact.counting import by_composition, by_tags
from exact.counting.returns import Returns
from exact.counting.strategies import (
    After,
    ByCount,
    call,
    chosen_strategy,
    no_strategy,
    require_countable,
)
from exact.counting.systems import System, rated
from exact.counting.tags import Tags, TagsLike
from exact.counting.worth import Depth
from exact.display.pictures import Picture
from exact.display.report import Report
from exact.display.shown import Shown
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class Count(Shown):
    """What counting is worth at each depth, as `count` returns it.

    Attributes
    ----------
    bet : Bet
        The bet that is counted.
    shoe : Shoe
        The shoe before any card is seen.
    tableau : Tableau
        The drawing rules.
    system : System or None
        The tags. None for perfect play.
    trigger : Fraction or None
        The least count that is bet on. None for perfect play.
    depths : tuple of Depth
        The figures for each number of cards left.
    running_count : bool
        Whether the trigger is a running count, and not a true count.
    warnings : tuple of str
        Reasons to doubt that this is the question that was meant.

    Examples
    --------
    >>> [depth.left for depth in count("tie", perfect=True, left=[6, 8]).depths]
    [6, 8]
    """

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    system: System | None
    trigger: Fraction | None
    depths: tuple[Depth, ...]
    running_count: bool = False
    warnings: tuple[str, ...] = ()

    def _report(self) -> Report:
        from exact.counting.depth_view import count_report

        return count_report(self)

    def _picture(self) -> Picture:
        from exact.counting.depth_view import draw_count

        return draw_count(self)


def count(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    tags: TagsLike | None = None,
    trigger: Number | None = None,
    running_count: bool = False,
    perfect: bool = False,
    left: int | Iterable[int] | None = None,
    order: str | None = None,
    tableau: TableauLike = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: OnProgress = None,
) -> Count:
    """How often a counter bets one unit, and what they gain, with so many cards unseen.

    The unseen cards are a random subset of the shoe. `simulate` deals real shoes.

    Parameters
    ----------
    bet : str, path or Bet
        A catalogue name, a bet file or a bet.
    shoe : Shoe, optional
        The shoe before any card is seen. Eight decks by default.
    tags : str, mapping or list, optional
        What each card seen adds to the running count, by value, rank, colour, suit or card:
        ``"4=-1 8=2"``, ``{"red": 1, "black": -1}``. Unnamed cards count 0.
    trigger : number, optional
        Bet when the true count, 52 x running count / cards unseen, is at least this.
    running_count : bool, default False
        Compare the running count itself with the trigger, as suits unbalanced tags.
    perfect : bool, default False
        In place of a count, bet whenever the unseen cards favour it.
    left : int or list of int, optional
        The numbers of cards unseen. By default, a range of those that are quick to work out.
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
    Count
        Its figures are exact, or enumerated for perfect play with many cards left.

    Examples
    --------
    >>> depth = count("tie", perfect=True, left=6).depths[0]
    >>> round(float(depth.gain), 7)
    0.2469095
    """
    bet, shoe, rules = as_bet(bet), as_shoe(shoe), as_tableau(tableau)
    plan = chosen_strategy(
        tags=tags, trigger=trigger, running_count=running_count, order=order, perfect=perfect
    )
    if isinstance(plan, After):
        raise no_strategy()
    require_countable(shoe)
    returns = Returns.of(bet, rules)
    rules = returns.tableau
    wanted = None
    if left is not None:
        wanted = _checked_depths(left, shoe)

    if not isinstance(plan, ByCount):
        with runner(workers, executor, scheduler) as running:
            depths = by_composition.worth(returns, shoe, wanted, running, progress)
        return Count(bet, shoe, rules, system=None, trigger=None, depths=depths)

    system = rated(plan.tags, bet, shoe, rules)
    job = partial(by_tags.worth, returns, shoe, plan)
    with runner(workers, executor, scheduler) as running:
        (depths,) = running.results(job, [wanted or _usual_depths(shoe, plan.tags)])
    return Count(
        bet,
        shoe,
        rules,
        system=system,
        trigger=plan.trigger,
        depths=depths,
        running_count=plan.running_count,
        warnings=plan.warnings(shoe) + returns.warnings,
    )


def _usual_depths(shoe: Shoe, tags: Tags) -> list[int]:
    """Each sixteenth of the shoe and the last half of one, as far as they are within reach."""
    marks = [shoe.size * part // 16 for part in range(15, 0, -1)] + [shoe.size // 32]
    playable = [left for left in marks if left >= MOST_CARDS] or [shoe.size]
    reachable = [left for left in playable if by_tags.within_reach(shoe, tags, left)]
    return _checked_depths(reachable or playable[-1:], shoe)


def _checked_depths(left: int | Iterable[int], shoe: Shoe) -> list[int]:
    what = f"The number of cards left ({argument('left')})"
    depths = [whole(each, what, 0, 10**18) for each in one_or_many(left)]
    if not depths or min(depths) < MOST_CARDS or max(depths) > shoe.size:
        asked = ", ".join(map(str, depths[:9])) or "no"
        raise InputError(
            f"Cannot have {asked} cards left: a coup can need {MOST_CARDS}, and the shoe holds "
            f"{shoe.size:,}. Give {argument('left')} a number between those."
        )
    for depth in depths:
        if not by_tags.short_enough(shoe, depth):
            raise InputError(
                f"With {depth:,} of {shoe.size:,} cards left, the fractions would have over "
                f"{MAX_DIGITS:,} digits. Use fewer cards, or {call('simulate')}."
            )
    return list(dict.fromkeys(depths))
