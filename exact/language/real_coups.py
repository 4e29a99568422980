"""Between keys and real coups: the key of cards that were dealt, and cards that give a key."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.engine.arithmetic import Array
from exact.engine.deals import BANKER, PLAYER, SHAPES, Deals, card_parts
from exact.engine.suit_blocks import suit_sequences
from exact.game.cards import KINDS, SUITS, Card, Detail
from exact.game.shoe import Shoe
from exact.language.labelling import Labelled, Labelling, label_all
from exact.language.questions import Key, Questions, Term, compile_terms, detail_read, roots_of
from exact.language.tally import LabelledCoups

UNDRAWN = -1


class KeyedCoups(NamedTuple):
    """The keys that occur, and for each coup the place of its own."""

    keys: tuple[Key, ...]
    of_coup: Array


@cached
def questions_of(terms: tuple[Term, ...]) -> list[Questions]:
    return compile_terms(terms)


def detail_needed(terms: tuple[Term, ...]) -> Detail:
    """How much the terms read of a card."""
    return detail_read(roots_of(questions_of(terms)))


def keys_of_coups(terms: tuple[Term, ...], cards: Array, detail: Detail) -> KeyedCoups:
    """The terms' values in finished coups.

    `cards[coup, seat]` are places in `KINDS[detail]`, or UNDRAWN. The detail must be enough.
    """
    values = card_parts(KINDS[detail])["total"]
    drew = cards[:, [PLAYER[2], BANKER[2]]] != UNDRAWN
    shape_of_coup = drew[:, 0] + 2 * drew[:, 1]
    members, labellings = [], []
    for place, (shape, questions) in enumerate(zip(SHAPES, questions_of(terms), strict=True)):
        coups = np.flatnonzero(shape_of_coup == place)
        faces = np.ascontiguousarray(cards[coups][:, shape].T, np.int8)
        deals = Deals(KINDS[detail], shape, faces, values[faces], multiset=coups)
        members.append(coups)
        labellings.append(Labelling(questions, deals))

    keys, labelled = label_all(labellings)
    of_coup = np.empty(len(cards), np.intp)
    for coups, part in zip(members, labelled, strict=True):
        of_coup[coups] = part.labels[part.face_class, 0]
    return KeyedCoups(keys, of_coup - 1)


def cards_that_give(labelled: LabelledCoups, key: Key, shoe: Shoe) -> list[Card]:
    """The cards, in deal order, of one coup from this shoe that has this key."""
    label = labelled.keys.index(key) + 1
    held = np.array(labelled.grouping.of_shoe(shoe), object)
    for part in labelled.parts:
        can_give = (part.labels == label).any(axis=1)
        deals = np.flatnonzero(can_give[part.face_class])
        faces = part.deals.faces[:, deals]
        fit = _copies(faces, shoe) <= np.minimum(held, len(faces)).astype(np.int8)[faces]
        for deal in deals[fit.all(axis=0)].tolist():
            if cards := _real_cards(labelled, part, deal, label, shoe):
                return cards
    raise AssertionError("the key was counted in this shoe")


def _copies(sequences: Array, shoe: Shoe) -> Array:
    """How many cards like each one its sequence, a column, takes from the shoe."""
    if shoe.replacement:
        return np.ones_like(sequences)
    return np.array([(sequences == card).sum(axis=0) for card in sequences])


def _real_cards(
    labelled: LabelledCoups, part: Labelled, deal: int, label: int, shoe: Shoe
) -> list[Card] | None:
    """Cards of the shoe with the faces of this deal, in suits that give it this label."""
    faces = part.deals.faces[:, deal].astype(np.intp)
    labels = part.labels[part.face_class[deal]]
    if (labels == label).all():
        if labelled.grouping.needs != "card":
            return [part.deals.cards[face] for face in faces]
        return _taken(labelled, [(face, None) for face in faces], shoe)
    if shoe.known_by != "card":
        return None

    suits = suit_sequences(len(faces))[:, labels[part.suit_class] == label]
    held = labelled.grouping.of_shoe_with_suits(shoe).ravel()
    wanted = faces[:, None] * len(SUITS) + suits
    fitting = np.flatnonzero((_copies(wanted, shoe) <= held[wanted]).all(axis=0))
    if not len(fitting):
        return None
    return _taken(labelled, list(zip(faces, suits[:, fitting[0]], strict=True)), shoe)


def _taken(labelled: LabelledCoups, wanted: list[tuple[int, int | None]], shoe: Shoe) -> list[Card]:
    """A card of the shoe for each face and suit. A suit of None is any."""
    left = Counter(dict(enumerate(shoe.counts)))
    cards = []
    for face, suit in wanted:
        place = next(
            place
            for place, its_face in enumerate(labelled.grouping.face_of_card)
            if its_face == face and suit in (None, place % len(SUITS)) and left[place]
        )
        if not shoe.replacement:
            left[place] -= 1
        cards.append(KINDS["card"][place])
    return cards
