"""The joint distribution of some terms over every coup: where the language meets the engine.

A tally pays only for what its terms read: values unless a rank is read, suits only where one is
read, and no tableau at all if nothing depends on the third cards.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError
from exact.common.progress import expect
from exact.engine.arithmetic import Array
from exact.engine.deals import (
    BANKER,
    BY_RANK,
    BY_VALUE,
    PLAYER,
    SHAPES,
    SPARE,
    Classes,
    Column,
    Deals,
    Grouping,
    Terms,
    any_cards,
    card_parts,
    classes_of,
    coups,
    equal_rows,
    index_type,
    packed,
)
from exact.engine.polynomial import Polynomial
from exact.engine.suits import SuitedTerms, suit_sequences
from exact.engine.winners import require_playable
from exact.game.cards import KINDS, SUITS, Card, Detail
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.circuit import Node, needed, run
from exact.language.questions import (
    FEWER_CASES,
    Columns,
    Key,
    Questions,
    Term,
    compile_terms,
    detail_read,
    differ_by_shape,
    require_readable,
    roots_of,
    seats_read,
    too_many_cases,
)

MAX_KEYS = 4_000_000
MAX_SECONDS = 60
MAX_PAIRS = 150_000_000  # of a face class and a suit class

_WORKING_BYTES = 16_000_000
_SECONDS_A_BYTE = 2e-10
_SECONDS_A_PAIR = 3e-8
_SIMPLIFY = "Read the suits of fewer cards, use values for ranks, or use fewer conditions."


class Keys:
    """Numbers the keys as they are found. Label 0 is for coups that are left out."""

    def __init__(self) -> None:
        self._labels: dict[Key | None, int] = {None: 0}

    def labels(self, keys: Sequence[Key | None]) -> Array:
        labels = [self._labels.setdefault(key, len(self._labels)) for key in keys]
        if len(self._labels) > MAX_KEYS:
            raise InputError(
                f"This takes over {MAX_KEYS:,} different values. Ask for a narrower range."
            )
        return np.array(labels, index_type(len(self._labels)))

    def found(self) -> tuple[Key, ...]:
        """The keys of labels 1 and up."""
        return tuple(key for key in self._labels if key is not None)


@dataclass(frozen=True, eq=False)
class Labelled:
    """Deals whose label is `labels[face_class[deal], suit_class[suit sequence]]`.

    Where no suit is read apart from the faces, there is one suit class.
    """

    deals: Deals
    face_class: Array
    suit_class: Array
    labels: Array


def _bytes_written(nodes: Sequence[Node]) -> int:
    """By evaluating these nodes once."""
    return sum(node.dtype.itemsize * max(1, len(node.inputs) - 1) for node in nodes) + 1


def _slices(length: int, bytes_each: int) -> Iterator[slice]:
    step = _WORKING_BYTES // bytes_each + 1
    return (slice(start, start + step) for start in range(0, length, step))


def _classes(questions: Sequence[Node], values: dict[Node, Array], things: int) -> Classes:
    return classes_of(_packed(questions, values, things))


def _packed(questions: Sequence[Node], values: dict[Node, Array], things: int) -> list[Column]:
    varying = [node for node in questions if not node.constant]
    return packed((Column(values[node], node.low, node.high) for node in varying), things)


def _leaf_of(deals: Deals) -> Callable[[Node], Array]:
    def leaf(node: Node) -> Array:
        if node.operation == "total":
            return deals.total(node.seats)
        return deals.part(node.operation, node.seats[0])

    return leaf


class _Answers(NamedTuple):
    """For some face classes: `of_cell[face class, suit class]` is a place in the columns."""

    of_cell: Array
    columns: Columns


class _Sorted(NamedTuple):
    """Deals in classes whose cards give the same answers. Chance has not been looked at yet."""

    face_class: Array
    suit_class: Array
    answers: list[_Answers]
    seconds_of_chance: float
    seconds_of_readings: float


class Labelling:
    """The work of labelling one set of deals."""

    def __init__(self, questions: Questions, deals: Deals) -> None:
        self._questions = questions
        self._deals = deals
        faces_have_suits = deals.cards[0].suit is not None
        self._on_faces: list[Node] = []
        self._on_suits: list[Node] = []
        self._on_both: list[Node] = []
        for node in needed(*questions.roots):
            if faces_have_suits or not node.suits:
                self._on_faces.append(node)
            elif node.faces:
                self._on_both.append(node)
            else:
                self._on_suits.append(node)
        self._asked = {*questions.roots, *(each for node in self._on_both for each in node.inputs)}

    @property
    def seconds(self) -> float:
        """Roughly what the faces will cost. What suits add is known only after that."""
        return _SECONDS_A_BYTE * _bytes_written(self._on_faces) * len(self._deals)

    def sort(self) -> _Sorted:
        if not len(self._deals):
            return _Sorted(np.zeros(0, np.uint8), np.zeros(1, np.uint8), [], 0, 0)
        by_faces = self._face_classes()
        suit_class, suit_answers = self._suit_classes()
        suit_classes = int(suit_class.max()) + 1
        self._check_size(len(by_faces.examples) * suit_classes)

        cell_bytes = _bytes_written(self._on_both) + 24  # with the classes that are made of them
        row_bytes = _bytes_written(self._on_faces) + suit_classes * cell_bytes
        answers = []
        seconds = 0.0
        for rows in _slices(len(by_faces.examples), row_bytes):
            examples = self._deals[by_faces.examples[rows]]
            answers.append(self._answers(examples, suit_answers, suit_classes))
            seconds += self._questions.seconds_of_chance(answers[-1].columns)
            if seconds > MAX_SECONDS:  # the rest could only add to it
                raise too_many_cases()
        of_readings = sum(self._questions.seconds_of_readings(each.columns) for each in answers)
        return _Sorted(by_faces.of_each, suit_class, answers, seconds, of_readings)

    def label(self, found: _Sorted, keys: Keys) -> Labelled:
        tables = []
        for of_cell, columns in found.answers:
            tables.append(keys.labels(self._questions.keys(columns))[of_cell])
        labels = np.vstack(tables) if tables else np.zeros((0, 1), np.uint8)
        return Labelled(self._deals, found.face_class, found.suit_class, labels)

    def _check_size(self, pairs: int) -> None:
        if pairs > MAX_PAIRS:
            raise InputError(
                "This is too costly to count: it reads too many combinations of ranks and suits. "
                + _SIMPLIFY
            )
        seconds = pairs * (_SECONDS_A_PAIR + _SECONDS_A_BYTE * _bytes_written(self._on_both))
        expect(seconds, "Sorting the coups by their suits", limit=MAX_SECONDS, advice=_SIMPLIFY)

    def _face_classes(self) -> Classes:
        asked = [node for node in self._on_faces if node in self._asked]
        pieces = []
        for rows in _slices(len(self._deals), _bytes_written(self._on_faces)):
            some = self._deals[rows]
            pieces.append(_packed(asked, run(self._on_faces, {}, _leaf_of(some)), len(some)))
        words = [
            parts[0]._replace(values=np.concatenate([part.values for part in parts]))
            for parts in zip(*pieces, strict=True)
        ]
        return classes_of(words)

    def _suit_classes(self) -> tuple[Array, dict[Node, Array]]:
        """The class of each suit sequence, and each class's answers."""
        if not self._on_suits:
            return np.zeros(1, np.uint8), {}
        seats = self._deals.seats
        suits = suit_sequences(len(seats))
        nodes = needed(*self._on_suits)
        values = run(nodes, {}, lambda leaf: suits[seats.index(leaf.seats[0])])
        asked = [node for node in self._on_suits if node in self._asked]
        of_each, examples = _classes(asked, values, suits.shape[1])
        return of_each, {node: values[node][examples] for node in asked}

    def _answers(
        self, examples: Deals, suit_answers: dict[Node, Array], suit_classes: int
    ) -> _Answers:
        face_values = run(self._on_faces, {}, _leaf_of(examples))
        shape = (len(examples), suit_classes)
        known = {node: face_values[node][:, None] for node in self._on_faces} | suit_answers
        for node in self._asked & known.keys():
            known[node] = np.broadcast_to(known[node], shape).ravel()
        values = run(self._on_both, known, _leaf_of(examples))

        roots = self._questions.roots
        of_cell, cells = _classes(roots, values, shape[0] * shape[1])
        return _Answers(of_cell.reshape(shape), {root: values[root][cells] for root in roots})


def label_all(labellings: Sequence[Labelling]) -> tuple[tuple[Key, ...], tuple[Labelled, ...]]:
    """The keys that occur, and the deals labelled with 1 + their place among those."""
    seconds = sum(labelling.seconds for labelling in labellings)
    expect(seconds, "Sorting the coups", limit=MAX_SECONDS, advice=_SIMPLIFY)
    in_classes = {labelling: labelling.sort() for labelling in labellings}

    seconds = sum(found.seconds_of_chance for found in in_classes.values())
    expect(seconds, "Visiting the draws and lucky cards", limit=MAX_SECONDS, advice=FEWER_CASES)
    if not seconds:  # otherwise that covers it
        seconds = sum(found.seconds_of_readings for found in in_classes.values())
        expect(seconds, "Working out so many different results")
    keys = Keys()
    labelled = tuple(labelling.label(found, keys) for labelling, found in in_classes.items())
    return keys.found(), labelled


MAX_GROUPS = 15


def _seats_read(node: Node) -> int:
    return len(node.faces | node.suits)


def lookalikes(roots: Sequence[Node], plays_the_coup: bool) -> Grouping | None:
    """The coarsest grouping that answers these nodes. None if it has too many groups."""
    nodes = needed(*roots)
    of_one_card = [node for node in nodes if _seats_read(node) <= 1]
    of_several = [node for node in nodes if _seats_read(node) > 1]
    parts = card_parts(KINDS["card"])
    values = run(of_one_card, {}, lambda leaf: parts[leaf.operation])

    # All that the bet learns of a card passes through these.
    passed_on = {*roots, *(each for node in of_several for each in node.inputs)}
    seen = [values[node] for node in of_one_card if node in passed_on and _seats_read(node)]
    if plays_the_coup or any(node.operation == "total" for node in of_several):
        seen.append(parts["total"])

    groups, examples = equal_rows(np.array(seen).T)
    if len(examples) > MAX_GROUPS:
        return None
    faces = tuple(KINDS["card"][each] for each in examples)
    return Grouping(faces, tuple(groups.tolist()), "card")


__all__ = ["Key", "LabelledCoups", "Tally", "Term", "labelled_coups", "tally", "tally_of"]


@dataclass(frozen=True, eq=False)
class Tally:
    """The polynomial has an output for each key: a set of values that the terms can take."""

    tableau: Tableau
    keys: tuple[Key, ...]
    polynomial: Polynomial

    @property
    def needs(self) -> Detail:
        """The detail in which a shoe must be known."""
        return self.polynomial.needs

    def deals(self, shoe: Shoe) -> list[int]:
        """The number of ordered deals for each key."""
        require_playable(shoe, self.tableau)
        expect(self.polynomial.seconds_for([shoe.size]), "Counting the deals")
        return self.polynomial.at(shoe)

    def count(self, shoe: Shoe) -> Counter[Key]:
        """The same, for the keys that this shoe can give."""
        pairs = zip(self.keys, self.deals(shoe), strict=True)
        return Counter({key: deals for key, deals in pairs if deals})


class LabelledCoups(NamedTuple):
    """Every deal, labelled with 1 + the place of its key."""

    tableau: Tableau
    grouping: Grouping
    keys: tuple[Key, ...]
    parts: tuple[Labelled, ...]


def tally(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...] = (), by_rank: bool = False
) -> Tally:
    """Compile the terms, over the coups in which all the given conditions hold.

    `by_rank` asks for a polynomial in the 13 ranks even where values would do.
    """
    return _tally(terms, tableau, given, by_rank)


@cached
def _tally(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...], by_rank: bool
) -> Tally:
    return tally_of(labelled_coups(terms, tableau, given, by_rank))


def labelled_coups(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...] = (), by_rank: bool = False
) -> LabelledCoups:
    by_shape = compile_terms(terms, given)
    roots = roots_of(by_shape)
    require_readable(roots, tableau.player_starts_with)
    plays_the_coup = differ_by_shape(by_shape)
    grouping = _grouping(roots, plays_the_coup, by_rank)

    if plays_the_coup:
        every_coup = coups(tableau, grouping.faces).values()
        labellings = [
            Labelling(questions, _with_spare_cards(deals, questions.roots))
            for questions, deals in zip(by_shape, every_coup, strict=True)
        ]
    else:
        deals = any_cards(grouping.faces, tuple(seats_read(roots)), tableau.player_starts_with)
        if not deals.seats:  # a polynomial needs some card to count
            deals = deals.dealing(BANKER[0])
        labellings = [Labelling(by_shape[0], deals)]
    return LabelledCoups(tableau, grouping, *label_all(labellings))


def _with_spare_cards(deals: Deals, roots: list[Node]) -> Deals:
    return deals.dealing(*(seat for seat in seats_read(roots) if seat in SPARE))


def _grouping(roots: list[Node], plays_the_coup: bool, by_rank: bool) -> Grouping:
    if any(root.suits for root in roots) and (alike := lookalikes(roots, plays_the_coup)):
        return alike
    reads_ranks = any(node.operation == "rank" for node in needed(*roots))
    return BY_RANK if by_rank or reads_ranks else BY_VALUE


def tally_of(labelled: LabelledCoups) -> Tally:
    """Count apart the deals whose label depends on their suits, since they cost far more."""
    outputs = len(labelled.keys)
    plain, suited = [], []
    for part in labelled.parts:
        on_suits = (part.labels != part.labels[:, :1]).any(axis=1)
        plain_labels = np.where(on_suits, 0, part.labels[:, 0])
        plain.append(Terms.counting(part.deals, part.face_class, plain_labels))
        if on_suits.any():
            chosen = np.flatnonzero(on_suits[part.face_class])
            merged, examples = equal_rows(part.labels)
            face_class = merged[part.face_class[chosen]]
            suited.append(
                SuitedTerms.counting(
                    part.deals[chosen], face_class, part.suit_class, part.labels[examples], outputs
                )
            )
    polynomial = Polynomial(labelled.grouping, outputs, tuple(plain), tuple(suited))
    return Tally(labelled.tableau, labelled.keys, polynomial)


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
