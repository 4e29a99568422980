"""Counting tags: what each card adds to the running count."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any, NamedTuple, TypeAlias

from exact.common.errors import InputError, argument, quote
from exact.common.numbers import Number, rational
from exact.common.sequences import labels_of, values_of
from exact.game.cards import (
    COLORS,
    KINDS,
    SUIT_SIGNS,
    SUIT_WORDS,
    SUITS,
    Card,
    Detail,
    parse_card,
    tokens,
)
from exact.game.counts import bare_labels, check_positions, ordered, some_are_lost

MAX_TAG = 10_000

TagsLike: TypeAlias = str | Mapping[Any, Number] | Iterable[Number]

_DECK = KINDS["card"]
_BRACKETED = re.compile(r"\s*(?:\((.*)\)|\[(.*)\]|\{(.*)\})\s*", re.DOTALL)
_DASHES = re.compile("[\u2212\u2013]")  # as articles print a minus sign
_EXAMPLE = "'4=-1 5=-1 8=2'"


def _of_suits(*suits: str) -> tuple[Card, ...]:
    return tuple(card for card in _DECK if card.suit in suits)


def _of_color(color: str) -> tuple[Card, ...]:
    return _of_suits(*(suit for suit, own in zip(SUITS, COLORS, strict=True) if own == color))


def _suit_labels() -> dict[str, tuple[Card, ...]]:
    """The cards that each way of writing a colour or a suit stands for."""
    labels = {color: _of_color(color) for color in COLORS}
    for sign, suit in SUIT_SIGNS.items():
        labels[sign] = _of_suits(suit)
    for name, sign in SUIT_WORDS.items():
        labels[name] = labels[name.removesuffix("s")] = labels[sign]
    return labels


_SUIT_LABELS = _suit_labels()


@dataclass(frozen=True)
class Tags:
    """One tag for each value, for each rank, or for each card."""

    detail: Detail
    values: tuple[Fraction, ...]

    @classmethod
    def parse(cls, tags: TagsLike, order: str | None = None) -> Tags:
        """Read labelled tags, or bare ones in the given order. Unnamed cards count 0."""
        entries = _entries(tags, order)
        detail = _detail_of(entries)
        by_kind: dict[Card, Fraction] = {}
        for entry in entries:
            tag = rational(entry.tag, f"The tag of {entry.label}")
            for kind in _kinds_named(entry, entries, detail):
                if kind in by_kind:
                    raise InputError(f"The card {kind} has two tags. Give it one.")
                by_kind[kind] = tag
        parsed = cls(detail, tuple(by_kind.get(kind, Fraction(0)) for kind in KINDS[detail]))
        if max(map(abs, parsed.whole())) > MAX_TAG:
            raise InputError(f"The tags {quote(tags)} are too fine. Use small whole numbers.")
        return parsed

    def by(self, detail: Detail) -> Tags:
        """The same tags in the same detail or finer."""
        own = dict(zip(KINDS[self.detail], self.values, strict=True))
        return Tags(detail, tuple(own[kind.blurred(self.detail)] for kind in KINDS[detail]))

    @cached_property
    def unit(self) -> Fraction:
        """The largest number of which every tag is a whole multiple."""
        numerator = gcd(*(tag.numerator for tag in self.values))
        denominator = lcm(*(tag.denominator for tag in self.values))
        return Fraction(numerator or 1, denominator)

    def whole(self) -> list[int]:
        """The tags as multiples of `unit`."""
        return [int(tag / self.unit) for tag in self.values]

    def total(self, counts: Sequence[int]) -> Fraction:
        """The running count of these cards, which are counted in the tags' own detail."""
        return sum((n * tag for n, tag in zip(counts, self.values, strict=True)), Fraction(0))

    def labelled(self) -> dict[str, Fraction]:
        return dict(zip(map(str, KINDS[self.detail]), self.values, strict=True))


def shortest_labels(tags: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """The tags that are not 0, by colour, suit or rank wherever those cards share one.

    >>> shortest_labels(Tags.parse("hearts=1 diamonds=1").labelled())
    {'red': Fraction(1, 1)}
    """
    if len(tags) == len(_DECK):
        tags = _merged(tags)
    return {label: tag for label, tag in tags.items() if tag}


def _merged(tags: Mapping[str, Fraction]) -> dict[str, Fraction]:
    for labels in (("red", "black"), SUIT_WORDS):
        found = {label: {tags[str(card)] for card in _SUIT_LABELS[label]} for label in labels}
        if all(len(shared) == 1 for shared in found.values()):
            return {label: shared.pop() for label, shared in found.items()}
    merged = {}
    for rank in KINDS["rank"]:
        of_rank = {f"{rank}{suit}": tags[f"{rank}{suit}"] for suit in SUITS}
        shared = set(of_rank.values())
        if len(shared) == 1:
            merged[str(rank)] = shared.pop()
        else:
            merged.update(of_rank)
    return merged


class _Entry(NamedTuple):
    """One tag as it was written. `card` is None where the label is a colour or a suit."""

    label: str
    card: Card | None
    tag: object


def _entry(label: object, tag: object) -> _Entry:
    if isinstance(label, str) and label.strip().lower() in _SUIT_LABELS:
        return _Entry(label.strip().lower(), None, tag)
    card = parse_card(label)
    return _Entry(str(card), card, tag)


def _entries(tags: TagsLike, order: str | None) -> list[_Entry]:
    if order is not None:
        ordered(order)
    labels = labels_of(tags)
    if labels is not None and not some_are_lost(labels):
        if order is not None:
            raise InputError(
                f"These tags have labels, so they take no {argument('order')}. Leave it out."
            )
        return list(map(_entry, labels, values_of(tags)))
    parts = _parts(tags)
    if any("=" in str(part) for part in parts):
        return [_labelled_entry(str(part)) for part in parts]
    if order is None and len(parts) != len(KINDS["value"]):
        raise InputError(
            f"The tags {quote(tags)} have no labels. Write them as {_EXAMPLE}, or give all of "
            f"them with {argument('order', '0-9')}, A-T or A-K."
        )
    kinds = bare_labels(len(parts), order, "tags")
    if labels is not None:
        check_positions(labels, kinds)
    return list(map(_entry, kinds, parts))


def _parts(tags: object) -> list[object]:
    if isinstance(tags, str):
        text = _DASHES.sub("-", unicodedata.normalize("NFKC", tags))
        if bracketed := _BRACKETED.fullmatch(text):
            text = "".join(bracketed.groups(""))
        return list(tokens(text))
    if not isinstance(tags, Iterable):
        raise InputError(f"{quote(tags)} holds no tags. Write them as {_EXAMPLE}.")
    return list(tags)


def _labelled_entry(part: str) -> _Entry:
    label, equals, tag = part.partition("=")
    if not equals:
        raise InputError(f"The tag {quote(part)} has no label. Write it as in 8=2.")
    return _entry(label.upper(), tag)


def _tell_tens_apart(entries: list[_Entry]) -> bool:
    """Whether T means the ten alone. It does once a picture, or a ten of one suit, is named."""
    tens = [entry.card for entry in entries if entry.card and entry.card.value == 0]
    return any(ten.suit or ten.rank in ("J", "Q", "K") for ten in tens)


def _detail_of(entries: list[_Entry]) -> Detail:
    apart = _tell_tens_apart(entries)
    if apart and any(entry.card == Card(0) for entry in entries):
        raise InputError(
            "The tags mix 0 with T, J, Q or K. Tag either values (0 for all tens) or ranks."
        )
    if any(entry.card is None or entry.card.suit for entry in entries):
        return "card"
    if apart:
        return "rank"
    return "value"


def _kinds_named(entry: _Entry, entries: list[_Entry], detail: Detail) -> Iterable[Card]:
    """The kinds of card, in the tags' detail, that one label stands for."""
    card = entry.card
    if card is None:
        return _SUIT_LABELS[entry.label]
    if card.suit:
        return [card]
    if _tell_tens_apart(entries):
        return [kind for kind in KINDS[detail] if kind.rank == card.rank]
    return [kind for kind in KINDS[detail] if kind.value == card.value]
