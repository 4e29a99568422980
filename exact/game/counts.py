"""A shoe's counts by value, rank or card: adding them up, changing them and describing them."""

import re
import warnings
from collections.abc import Iterable, Sequence

from exact.common.errors import InputError, InputWarning, how_many, quote
from exact.game.cards import DETAILS, KINDS, Card, Detail, coarsest, find_card

Counts = tuple[int, ...]  # in the order of KINDS, for the detail of that length
Entry = tuple[Card, int]  # a card and how many of it

DETAIL_BY_LENGTH = {len(kinds): detail for detail, kinds in KINDS.items()}


def _places(detail: Detail) -> dict[Card, int]:
    """Where each card that is known well enough is counted, in counts of this detail."""
    place_of_kind = {kind: place for place, kind in enumerate(KINDS[detail])}
    places = {}
    for kinds in KINDS.values():
        for card in kinds:
            kind = card.blurred(detail)
            if kind in place_of_kind:
                places[card] = place_of_kind[kind]
    return places


_PLACES = {detail: _places(detail) for detail in DETAILS}


def detail_of(counts: Counts) -> Detail:
    return DETAIL_BY_LENGTH[len(counts)]


def entries_of(counts: Counts) -> list[Entry]:
    return list(zip(KINDS[detail_of(counts)], counts, strict=True))


def tallied(entries: Iterable[Entry], detail: Detail) -> Counts:
    """Add up cards, each of which must be known in this detail at least."""
    counts = [0] * len(KINDS[detail])
    for card, count in entries:
        counts[_PLACES[detail][card]] += count
    return tuple(counts)


def changed(counts: Counts, changes: list[Entry]) -> Counts:
    """The counts after cards are added or taken, in the detail of the vaguest card."""
    # The best known cards go first, so that each is checked in as much detail as it has.
    for level in reversed(DETAILS):
        at_level = [(card, change) for card, change in changes if card.detail == level]
        if not at_level:
            continue
        detail = coarsest([detail_of(counts), level])
        before = entries_of(tallied(entries_of(counts), detail))
        counts = tallied(before + at_level, detail)
        for (card, held), left in zip(before, counts, strict=True):
            if left < 0:
                raise _too_many(card, held - left, held)
    return counts


def _too_many(card: Card, taken: int, held: int) -> InputError:
    message = (
        f"Cannot take {taken:,} of the card {card} from a shoe that holds {held:,}. "
        "Take fewer, or start from a larger shoe."
    )
    if card == Card(0, "T"):
        message += " Write 0 for ten-valued cards of any rank."
    return InputError(message)


def described(counts: Counts, replacement: bool) -> str:
    """A shoe in words."""
    detail = detail_of(counts)
    size = how_many(sum(counts), "card")
    if detail == "card" and len(set(counts)) == 1:
        if replacement:
            return "the infinite shoe (full decks, dealt with replacement)"
        return f"{how_many(counts[0], 'deck')}, {size}"
    if replacement:
        size += " dealt with replacement"
    return f"{size}, known by {detail}: {_contents(counts)}"


def _contents(counts: Counts) -> str:
    """The cards held, or the cards missing from whole decks if that is shorter."""
    decks = max(counts)
    mostly_whole = counts.count(decks) > len(counts) // 2
    if detail_of(counts) == "card" and mostly_whole:
        missing = tuple(decks - count for count in counts)
        return f"{how_many(decks, 'deck')} less {_listing(missing)}"
    return _listing(counts)


def _listing(counts: Counts) -> str:
    return " ".join(f"{card}={count}" for card, count in entries_of(counts) if count)


_LOST_LABEL = re.compile(r"_[0-9]+")  # what a named tuple makes of a label such as "2"


def some_are_lost(labels: Sequence[str]) -> bool:
    """Whether these are a named tuple's fields, some of which only give their own place."""
    return any(map(_LOST_LABEL.fullmatch, labels))


def check_positions(labels: Sequence[str], kinds: Sequence[Card]) -> None:
    """Before a labelled row is read by position, make sure that no label says otherwise."""
    advice = "Give the counts as a dict keyed by card, such as a data frame's to_dict() makes."
    for label, kind in zip(labels, kinds, strict=True):
        card = find_card(label)
        if card is not None and card.blurred(kind.detail) != kind:
            raise InputError(
                f"The count labelled {quote(label)} is in the place of the card {kind}. {advice}"
            )
    if some_are_lost(labels):
        order = " ".join(map(str, kinds))
        message = f"A named tuple has lost its labels, so it is read in the order {order}. {advice}"
        warnings.warn(message, InputWarning, stacklevel=2)
