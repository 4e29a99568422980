"""Counting tags, and the rule that turns a count into a bet."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, gcd, lcm
from typing import Any

from exact.common.errors import InputError, quote
from exact.common.numbers import Number, rational
from exact.game.cards import (
    KINDS,
    Card,
    Detail,
    bare_labels,
    labelled_detail,
    ordered,
    parse_card,
    tokens,
)
from exact.game.shoe import Shoe

DECK = 52
MAX_TAG = 10_000

TagsLike = str | Mapping[Any, Number] | Iterable[Number]


def _entries(tags: TagsLike, order: str | None) -> list[tuple[Card, object]]:
    if order is not None:
        ordered(order)
    if hasattr(tags, "items"):
        if order is not None:
            raise InputError("These tags have labels, so they take no order. Leave it out.")
        return [(parse_card(label), tag) for label, tag in tags.items()]
    if not isinstance(tags, Iterable):
        raise InputError(f"{quote(tags)} holds no tags. Write them as '4=-1 5=-1 8=2'.")
    parts: list[Any] = tokens(tags.replace("\u2212", "-")) if isinstance(tags, str) else list(tags)
    if not any("=" in str(part) for part in parts):
        if order is None and len(parts) != 10:
            raise InputError(
                f"The tags {quote(tags)} have no labels. Write them as '4=-1 5=-1 8=2', "
                "or give all of them with --order 0-9, A-T or A-K."
            )
        return list(zip(bare_labels(len(parts), order, "tags"), parts, strict=True))
    for part in parts:
        if "=" not in str(part):
            raise InputError(f"The tag {quote(part)} has no label. Write it as in 8=2.")
    return [(parse_card(part.split("=")[0].upper()), part.split("=", 1)[1]) for part in parts]


@dataclass(frozen=True)
class Tags:
    """What each card adds to the running count: one tag for each value, or for each rank."""

    detail: Detail
    values: tuple[Fraction, ...]

    @classmethod
    def parse(cls, tags: TagsLike, order: str | None = None) -> "Tags":
        entries = _entries(tags, order)
        detail = labelled_detail(card for card, _ in entries)
        pictures = any(card.rank in ("J", "Q", "K") for card, _ in entries)
        if any(card.suit for card, _ in entries) or (pictures and detail == "value"):
            raise InputError(
                f"The tags {quote(tags)} name a suit, or mix 0 with J, Q or K. "
                "Tag either values (0 for all tens) or ranks."
            )
        values: dict[Card, Fraction] = {}
        for card, tag in entries:
            if (kind := card.blurred(detail)) in values:
                raise InputError(f"The card {card} has two tags. Give it one.")
            values[kind] = rational(tag, f"The tag of {card}")
        parsed = cls(detail, tuple(values.get(kind, Fraction(0)) for kind in KINDS[detail]))
        if max(map(abs, parsed.whole())) > MAX_TAG:
            raise InputError(f"The tags {quote(tags)} are too fine. Use small whole numbers.")
        return parsed

    def by(self, detail: Detail) -> "Tags":
        """The same tags in the same detail or finer."""
        own = dict(zip(KINDS[self.detail], self.values, strict=True))
        return Tags(detail, tuple(own[kind.blurred(self.detail)] for kind in KINDS[detail]))

    @cached_property
    def unit(self) -> Fraction:
        """The largest number of which every tag is a whole multiple."""
        numerators, denominators = zip(
            *(tag.as_integer_ratio() for tag in self.values), strict=True
        )
        return Fraction(gcd(*numerators) or 1, lcm(*denominators))

    def whole(self) -> list[int]:
        """The tags as multiples of `unit`."""
        return [int(tag / self.unit) for tag in self.values]

    def least_count(self, trigger: Fraction, unseen: int) -> int:
        """The smallest running count, in `unit`s, whose true count reaches the trigger."""
        return ceil(trigger * unseen / DECK / self.unit)

    def labelled(self) -> dict[str, Fraction]:
        return dict(zip(map(str, KINDS[self.detail]), self.values, strict=True))


@dataclass(frozen=True)
class Strategy:
    """Bet when the true count by these tags is at least the trigger."""

    tags: Tags
    trigger: Fraction


def strategy(
    tags: TagsLike | None, trigger: Number | None, perfect: bool, order: str | None
) -> Strategy | None:
    """The strategy that the options describe. None is perfect play."""
    if perfect and tags is None and trigger is None:
        return None
    if perfect:
        raise InputError("--perfect needs no count. Use it, or --tags with --trigger, not both.")
    parsed = None if tags is None else Tags.parse(tags, order)
    if parsed is None or trigger is None:
        raise InputError(
            "Say when to bet: give --tags with --trigger, or --perfect. "
            "'exact count BET' alone suggests tags and a trigger."
        )
    return Strategy(parsed, rational(trigger, "The trigger"))


def require_countable(shoe: Shoe) -> None:
    if shoe.replacement:
        raise InputError(
            "A shoe that is infinite or dealt with replacement never changes, so there is nothing "
            "to count. Use a finite shoe."
        )
