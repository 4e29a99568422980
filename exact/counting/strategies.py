"""The rules that say when to bet, and a count's tags: what each card adds to the running count."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, gcd, lcm
from operator import mul
from typing import Any, TypeAlias

from exact.bets.bet import number_text
from exact.common.errors import InputError, argument, listed, quote, worded
from exact.common.numbers import Estimate, Number, rational, yes_or_no
from exact.common.sequences import labels_of, values_of
from exact.display.cells import Cell, decimal, percent
from exact.game.cards import KINDS, SUIT_SIGNS, SUIT_WORDS, Card, Detail, parse_card, tokens
from exact.game.counts import bare_labels, check_positions, ordered, some_are_lost
from exact.game.coup import Results, Winner, parse_results
from exact.game.shoe import Shoe

DECK = 52
MAX_TAG = 10_000
WORTH_COLUMNS = ("Bet frequency", "Advantage when betting", "Units per coup dealt")

TagsLike: TypeAlias = str | Mapping[Any, Number] | Iterable[Number]

_DASHES = re.compile("[\u2212\u2013]")
_EXAMPLE = "'4=-1 5=-1 8=2'"
# The suits that each way of writing a colour or a suit stands for.
_SUIT_LABELS = {"red": "hd", "black": "sc", **SUIT_SIGNS} | {
    word: SUIT_SIGNS[sign] for name, sign in SUIT_WORDS.items() for word in (name, name[:-1])
}


@dataclass(frozen=True)
class Tags:
    """One tag for each value, for each rank, or for each card."""

    detail: Detail
    values: tuple[Fraction, ...]

    @classmethod
    def parse(cls, tags: TagsLike, order: str | None = None) -> Tags:
        """Read labelled tags, or bare ones in the given order. Unnamed cards count 0."""
        entries = [(_label(label), tag) for label, tag in _entries(tags, order)]
        cards = [label for label, _ in entries if isinstance(label, Card)]
        # T stands for all ten-valued cards, unless a picture or a ten of one suit is named.
        by_rank = any(x.value == 0 and (x.suit or x.rank in ("J", "Q", "K")) for x in cards)
        if by_rank and Card(0) in cards:
            raise InputError(
                "The tags mix 0 with T, J, Q or K. Tag either values (0 for all tens) or ranks."
            )
        unsuited: Detail = "rank" if by_rank else "value"
        detail = "card" if len(cards) < len(entries) or any(x.suit for x in cards) else unsuited
        by_kind: dict[Card, Fraction] = {}
        for label, tag in entries:
            for kind in (kind for kind in KINDS[detail] if _is_named(kind, label, unsuited)):
                if kind in by_kind:
                    raise InputError(f"The card {kind} has two tags. Give it one.")
                by_kind[kind] = rational(tag, f"The tag of {label}")
        parsed = cls(detail, tuple(by_kind.get(kind, Fraction(0)) for kind in KINDS[detail]))
        if max(map(abs, parsed.whole)) > MAX_TAG:
            raise InputError(f"The tags {quote(tags)} are too fine. Use small whole numbers.")
        return parsed

    def by(self, detail: Detail) -> Tags:
        """The same tags in the same detail or finer."""
        own = dict(zip(KINDS[self.detail], self.values, strict=True))
        return Tags(detail, tuple(own[kind.blurred(self.detail)] for kind in KINDS[detail]))

    def __neg__(self) -> Tags:
        return Tags(self.detail, tuple(-tag for tag in self.values))

    @cached_property
    def unit(self) -> Fraction:
        """The largest number of which every tag is a whole multiple."""
        numerators, denominators = zip(*map(Fraction.as_integer_ratio, self.values), strict=True)
        return Fraction(gcd(*numerators) or 1, lcm(*denominators))

    @cached_property
    def whole(self) -> tuple[int, ...]:
        """The tags as multiples of `unit`."""
        return tuple(int(tag / self.unit) for tag in self.values)

    def total(self, shoe: Shoe) -> int:
        """The sum of the tags of a shoe's cards, in `unit`."""
        return sum(map(mul, self.whole, shoe.counts_by(self.detail)))

    def final_count(self, shoe: Shoe) -> int:
        """The running count once every card is seen, in `unit`.

        For balanced tags, the cards missing from whole decks count as seen, so it is 0 in any shoe.
        Other tags start from 0.
        """
        return self.total(shoe) if self.total(Shoe.decks(1)) else 0

    def starting_count(self, shoe: Shoe) -> Fraction:
        return (self.final_count(shoe) - self.total(shoe)) * self.unit

    def labelled(self) -> dict[str, Fraction]:
        return dict(zip(map(str, KINDS[self.detail]), self.values, strict=True))


def tags_text(tags: Mapping[str, Fraction]) -> str:
    """The tags that are not 0, by colour, suit or rank wherever those cards share one.

    >>> tags_text(Tags.parse("hearts=1 diamonds=1").labelled())
    'red=1'
    """
    if len(tags) == DECK:
        tags = _merged(tags)
    return " ".join(f"{card}={number_text(tag)}" for card, tag in tags.items() if tag) or "all 0"


def _merged(tags: Mapping[str, Fraction]) -> dict[str, Fraction]:
    def tags_of(label: Card | str) -> dict[str, Fraction]:
        return {str(x): tags[str(x)] for x in KINDS["card"] if _is_named(x, label, "rank")}

    def shared(label: Card | str) -> dict[str, Fraction]:
        tag, *others = set(tags_of(label).values())
        return {} if others else {str(label): tag}

    for labels in (("red", "black"), SUIT_WORDS):
        if all(map(shared, labels)):
            return {label: shared(label)[label] for label in labels}
    return {k: tag for rank in KINDS["rank"] for k, tag in (shared(rank) or tags_of(rank)).items()}


def _label(written: object) -> Card | str:
    """A card, or else the name of a colour or a suit."""
    word = str(written).strip().lower()
    return word if word in _SUIT_LABELS else parse_card(written)


def _is_named(kind: Card, label: Card | str, unsuited: Detail) -> bool:
    """`unsuited` is the detail in which a label with no suit is read."""
    if isinstance(label, str):
        return str(kind.suit) in _SUIT_LABELS[label]
    return kind == label if label.suit else kind.blurred(unsuited) == label.blurred(unsuited)


def _entries(tags: TagsLike, order: str | None) -> Iterable[tuple[object, object]]:
    """Each label with its tag, as they were written."""
    if order is not None:
        ordered(order)
    labels = labels_of(tags)
    if labels is not None and not some_are_lost(labels):
        if order is not None:
            raise InputError(
                f"These tags have labels, so they take no {argument('order')}. Leave it out."
            )
        return zip(labels, values_of(tags), strict=True)
    if not isinstance(tags, Iterable):
        raise InputError(f"{quote(tags)} holds no tags. Write them as {_EXAMPLE}.")
    parts = _words(tags) if isinstance(tags, str) else list(tags)
    if any("=" in str(part) for part in parts):
        if bare := [part for part in parts if "=" not in str(part)]:
            raise InputError(f"The tag {quote(str(bare[0]))} has no label. Write it as in 8=2.")
        return [str(part).partition("=")[::2] for part in parts]
    if order is None and len(parts) != len(KINDS["value"]):
        raise InputError(
            f"The tags {quote(tags)} have no labels. Write them as {_EXAMPLE}, or give all of "
            f"them with {argument('order', '0-9')}, A-T or A-K."
        )
    kinds = bare_labels(len(parts), order, "tags")
    if labels is not None:
        check_positions(labels, kinds, order)
    return zip(kinds, parts, strict=True)


def _words(text: str) -> list[Any]:
    """Articles print tags in brackets, with dashes for minus signs."""
    text = _DASHES.sub("-", unicodedata.normalize("NFKC", text))
    return list(tokens(text.strip().strip("()[]{}")))


@dataclass(frozen=True)
class ByCount:
    """Bet when the true count, or else the running count, reaches the trigger.

    With `either_way`, a count as far below zero is bet on too.
    """

    tags: Tags
    trigger: Fraction
    running_count: bool = False
    either_way: bool = False

    def least_count(self, unseen: int) -> int:
        """The smallest running count that is bet on, in the tags' `unit`."""
        decks = 1 if self.running_count else Fraction(unseen, DECK)
        return ceil(self.trigger * decks / self.tags.unit)

    def warnings(self, shoe: Shoe) -> tuple[str, ...]:
        """Dividing by the cards left makes sense only for a count that does not drift."""
        if self.running_count or not self.tags.final_count(shoe):
            return ()
        in_deck = self.tags.total(Shoe.decks(1)) * self.tags.unit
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


def chosen_strategy(
    tags: TagsLike | None,
    order: str | None,
    trigger: Number | None,
    running_count: bool,
    either_way: bool,
    perfect: bool,
    after: Results | None = None,
) -> Strategy:
    """The one strategy that the arguments describe."""
    running_count = yes_or_no(running_count, argument("running_count"))
    either_way = yes_or_no(either_way, argument("either_way"))
    counting = tags is not None or trigger is not None or running_count or either_way
    asked = {
        f"a count ({argument('tags')} with {argument('trigger')})": counting,
        argument("perfect", True): yes_or_no(perfect, argument("perfect")),
        argument("after"): after is not None,
    }
    given = [name for name, is_given in asked.items() if is_given]
    if len(given) > 1:
        raise InputError(f"Say when to bet in one way: {listed(given[:2], 'or')}, not both.")
    if perfect:
        return Perfect()
    if not counting:
        return After(() if after is None else parse_results(after))
    parsed = None if tags is None else Tags.parse(tags, order)
    if parsed is None or trigger is None:
        raise no_strategy()
    least = rational(trigger, f"The trigger ({argument('trigger')})")
    return ByCount(parsed, abs(least) if either_way else least, running_count, either_way)


def no_strategy() -> InputError:
    return InputError(
        f"Say when to bet: give {argument('tags')} with {argument('trigger')}, or "
        f"{argument('perfect', True)}. {call('best_tags', 'count BET')} suggests a count."
    )


def call(function: str, command: str | None = None) -> str:
    """Another part of the product, as the caller would reach it."""
    return worded(python=f"exact.{function}()", command=f"'exact {command or function}'")


@dataclass(frozen=True)
class Depth:
    """What a strategy is worth with so many cards `left` unseen.

    `bet_frequency` is the chance of a bet, and `gain` the units won for each coup, bet on or not.
    """

    left: int
    bet_frequency: Fraction | Estimate
    gain: Fraction | Estimate

    _json = ("left", "bet_frequency", "gain", "advantage")

    @property
    def advantage(self) -> Fraction | Estimate | None:
        """The units won for each unit bet. None if no bet is made."""
        gain, frequency = self.gain, self.bet_frequency
        if isinstance(gain, Fraction) and isinstance(frequency, Fraction):
            return gain / frequency if frequency else None
        assert isinstance(gain, Estimate) and isinstance(frequency, Estimate)
        if not frequency.value:
            return None
        value = gain.value / frequency.value
        # The errors of both, and the second again for the rounding of the quotient.
        error = (gain.error + 2 * value * frequency.error) / frequency.value
        return Estimate(value, error, "enumerated")

    @property
    def _cells(self) -> list[Cell]:
        """The figures under WORTH_COLUMNS."""
        return [percent(self.bet_frequency), percent(self.advantage), decimal(self.gain, 10)]
