"""Counts by value, rank or card: their sums, their order, and reading them by their labels."""

import re
from collections.abc import Iterable, Sequence, Set
from typing import Any

from exact.common.errors import InputError, argument, quote
from exact.common.sequences import labels_of, values_of
from exact.game.cards import (
    KINDS,
    MAX_COUNT,
    Card,
    Detail,
    all_name_cards,
    checked_count,
    coarsest,
    find_card,
    parse_card,
)

Counts = tuple[int, ...]  # in the order of KINDS, for the detail of that length
Entry = tuple[Card, int]  # a card and how many of it

DETAIL_BY_LENGTH = {len(kinds): detail for detail, kinds in KINDS.items()}


def _indices(detail: Detail) -> dict[Card, int]:
    """Where each card that is known well enough is counted, in counts of this detail."""
    of_kind = {kind: index for index, kind in enumerate(KINDS[detail])}
    blurred = {card: card.blurred(detail) for kinds in KINDS.values() for card in kinds}
    return {card: of_kind[kind] for card, kind in blurred.items() if kind in of_kind}


INDICES = {detail: _indices(detail) for detail in KINDS}


def detail_of(counts: Counts) -> Detail:
    return DETAIL_BY_LENGTH[len(counts)]


def entries_of(counts: Counts) -> list[Entry]:
    return list(zip(KINDS[detail_of(counts)], counts, strict=True))


def tallied(entries: Iterable[Entry], detail: Detail) -> Counts:
    """Add up cards, each of which must be known in this detail at least."""
    counts = [0] * len(KINDS[detail])
    for card, count in entries:
        counts[INDICES[detail][card]] += count
    return tuple(counts)


def listing(entries: Iterable[Entry]) -> str:
    return " ".join(f"{card}={count}" for card, count in entries if count)


def labelled_detail(cards: Iterable[Card]) -> Detail:
    """The detail of counts under these labels. With no J, Q, K or suit, T means every ten."""
    cards = list(cards)
    if not any(card.suit or card.rank in ("J", "Q", "K") for card in cards):
        return "value"
    return coarsest(card.detail for card in cards)


ORDERS: dict[str, tuple[Card, ...]] = {
    "0-9": KINDS["value"],
    "A-T": (*KINDS["value"][1:], Card(0)),
    "A-K": KINDS["rank"],
}


def ordered(order: str) -> tuple[Card, ...]:
    """The cards of a named order."""
    if str(order).upper() not in ORDERS:
        raise InputError(f"The order {quote(order)} is unknown. Use 0-9, A-T or A-K.")
    return ORDERS[order.upper()]


def bare_labels(size: int, order: str | None, what: str = "counts") -> tuple[Card, ...]:
    """The cards that a list of unlabelled numbers stands for."""
    if order is None:
        if size == len(KINDS["rank"]):
            return ORDERS["A-K"]
        if size == 10:
            raise InputError(
                f"Ten bare {what} can be in either of two orders. "
                f"Add {argument('order', '0-9')} if tens come first, "
                f"or {argument('order', 'A-T')} if they come last."
            )
        raise InputError(f"Found {size} bare {what}. Give 10 (by value) or 13 (by rank, A to K).")
    labels = ordered(order)
    if size != len(labels):
        raise InputError(f"The order {order} needs {len(labels)} {what}, but there are {size}.")
    return labels


def some_are_lost(labels: Sequence[str]) -> bool:
    """Whether these are a named tuple's fields, which turns a label such as "2" into _1."""
    return any(re.fullmatch("_[0-9]+", label) for label in labels)


def check_positions(labels: Sequence[str], kinds: Sequence[Card], order: str | None = None) -> None:
    """Before a labelled row is read by position, make sure that no label says otherwise.

    Labels that are lost might have, so such a row is read only if the user has stated its `order`.
    """
    advice = "Give the counts as a dict keyed by card, such as a data frame's to_dict() makes."
    for label, kind in zip(labels, kinds, strict=True):
        card = find_card(label)
        if card is not None and card.blurred(kind.detail) != kind:
            raise InputError(
                f"The count labelled {quote(label)} is in the place of the card {kind}. {advice}"
            )
    if order is None and some_are_lost(labels):
        raise InputError(
            f"A named tuple has lost labels such as 2, so its order cannot be checked. {advice} "
            f"Or give tuple(row), if the order is {' '.join(map(str, kinds))}."
        )


def checked_counts(counts: object) -> Counts:
    """The counts given to `Shoe` itself, as a plain tuple of Python integers."""
    if not isinstance(counts, tuple) or len(counts) not in DETAIL_BY_LENGTH:
        raise InputError(
            f"{quote(counts)} is not a tuple of 10, 13 or 52 counts. "
            "Build a shoe with Shoe.decks, Shoe.parse or Shoe.from_counts."
        )
    if labels := labels_of(counts):
        check_positions(labels, KINDS[detail_of(counts)])
    if all(type(count) is int and 0 <= count <= MAX_COUNT for count in counts):
        return tuple(counts)
    return tuple(checked_count(card, count) for card, count in entries_of(counts))


def labelled_counts(counts: Any, order: str | None) -> list[Entry]:
    """Each count with its card: by its own label if it has one, or else by its position."""
    labels = labels_of(counts)
    in_order = isinstance(counts, Iterable) and not isinstance(counts, str | bytes | Set)
    if labels is None and not in_order:
        raise InputError(f"{quote(counts)} holds no counts. Use a dict such as {{0: 128}}.")
    values = values_of(counts)
    if hasattr(counts, "items"):
        if order is not None:
            raise InputError("These counts have labels, so they take no order. Leave it out.")
        cards = tuple(parse_card(label) for label, _ in counts.items())
    elif labels is not None and len(labels) != len(values):
        raise InputError(f"{quote(counts)} is a table of counts. Give one of its rows.")
    elif labels is not None and order is None and all_name_cards(labels):
        cards = tuple(map(parse_card, labels))
    else:
        cards = bare_labels(len(values), order)
        if labels is not None:
            check_positions(labels, cards, order)
    return [(card, checked_count(card, count)) for card, count in zip(cards, values, strict=True)]
