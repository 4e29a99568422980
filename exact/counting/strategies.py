"""The rules that say on which coups to bet."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from exact.common.errors import InputError, argument, listed, worded
from exact.common.numbers import Number, rational, yes_or_no
from exact.counting.tags import Tags, TagsLike
from exact.game.cards import Detail
from exact.game.coup import Results, Winner, parse_results
from exact.game.shoe import Shoe

DECK = 52


@dataclass(frozen=True)
class ByCount:
    """Bet when the true count, or else the running count, is at least the trigger."""

    tags: Tags
    trigger: Fraction
    running_count: bool = False

    def by(self, detail: Detail) -> ByCount:
        """The same strategy, with its tags in the same detail or finer."""
        return replace(self, tags=self.tags.by(detail))

    def least_count(self, unseen: int) -> int:
        """The smallest running count that is bet on, in the tags' `unit`."""
        if self.running_count:
            return ceil(self.trigger / self.tags.unit)
        return ceil(self.trigger * unseen / DECK / self.tags.unit)

    def warnings(self, shoe: Shoe) -> tuple[str, ...]:
        """Dividing by the cards left makes sense only for a count that does not drift."""
        detail = self.tags.detail
        in_deck = self.tags.total(Shoe.decks(1).counts_by(detail))
        in_shoe = self.tags.total(shoe.counts_by(detail))
        if self.running_count or in_deck == 0 or in_shoe == 0:
            return ()
        return (
            f"These tags are unbalanced: a deck adds up to {in_deck}, not 0, so their true count "
            "drifts as the shoe is dealt. Check the tags, or bet by the running count with "
            f"{argument('running_count', True)}.",
        )


@dataclass(frozen=True)
class Perfect:
    """Bet whenever the unseen cards favour it."""


@dataclass(frozen=True)
class After:
    """Bet whenever the shoe's latest results are these. With none, bet on every coup."""

    results: tuple[Winner, ...]


Strategy = ByCount | Perfect | After

EVERY_COUP = After(())


def chosen_strategy(
    *,
    tags: TagsLike | None,
    trigger: Number | None,
    running_count: bool,
    order: str | None,
    perfect: bool,
    after: Results | None = None,
) -> Strategy:
    """The one strategy that the arguments describe."""
    running_count = yes_or_no(running_count, argument("running_count"))
    perfect = yes_or_no(perfect, argument("perfect"))
    counting = tags is not None or trigger is not None or running_count
    asked = {
        f"a count ({argument('tags')} with {argument('trigger')})": counting,
        argument("perfect", True): perfect,
        argument("after"): after is not None,
    }
    given = [name for name, is_given in asked.items() if is_given]
    if len(given) > 1:
        raise InputError(f"Say when to bet in one way: {listed(given[:2], 'or')}, not both.")
    if counting:
        return _by_count(tags, trigger, running_count, order)
    if perfect:
        return Perfect()
    if after is not None:
        return After(parse_results(after))
    return EVERY_COUP


def _by_count(
    tags: TagsLike | None, trigger: Number | None, running_count: bool, order: str | None
) -> ByCount:
    if tags is None:
        raise no_strategy()
    parsed = Tags.parse(tags, order)
    if trigger is None:
        raise no_strategy()
    return ByCount(parsed, rational(trigger, f"The trigger ({argument('trigger')})"), running_count)


def no_strategy() -> InputError:
    return InputError(
        f"Say when to bet: give {argument('tags')} with {argument('trigger')}, or "
        f"{argument('perfect', True)}. {call('best_tags', 'count BET')} suggests a count."
    )


def require_countable(shoe: Shoe) -> None:
    if shoe.replacement:
        raise InputError(
            "A shoe that is infinite or dealt with replacement never changes, so there is nothing "
            "to count. Use a finite shoe."
        )


def call(function: str, command: str | None = None) -> str:
    """Another part of the product, as the caller would reach it."""
    return worded(python=f"exact.{function}()", command=f"'exact {command or function}'")
