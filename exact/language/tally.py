"""The joint distribution of some terms over every coup: where the language meets the engine.

A tally pays only for what its terms read: values unless a rank is read, suits only where one is
read, and no tableau at all if nothing depends on the third cards. Most bets read only how a coup
ends, and are sums of one count of the endings.

What is asked of the faces alone is evaluated for every deal, and what is asked of the suits alone
for every sequence of suits. Each falls into classes, and the rest is evaluated once for each pair.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError
from exact.common.progress import paced
from exact.engine.arithmetic import Array
from exact.engine.deals import (
    BANKER,
    BY_RANK,
    BY_VALUE,
    FIRST_TWO,
    PLAYER,
    SHAPES,
    SPARE,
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
from exact.engine.winners import by_ending, endings, require_playable
from exact.game.cards import KINDS, SUITS, Card, Detail, coarsest
from exact.game.counts import INDICES, Counts, detail_of
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.circuit import Node, narrows, needed, run
from exact.language.questions import (
    Columns,
    Key,
    Questions,
    Term,
    compile_terms,
    differ_by_shape,
    require_readable,
    roots_of,
    seats_read,
)
from exact.language.vocabulary import is_natural

MAX_KEYS = 4_000_000
MAX_PAIRS = 150_000_000  # of a face class and a suit class
MAX_BYTES = 300 * 10**9  # written while the nodes are evaluated for the coups of one shape
MAX_GROUPS = 15  # of cards that look alike; more are quicker to count as ranks and suits

UNDRAWN = -1

_WORKING_BYTES = 16_000_000
_FEW_CLASSES = 250  # of faces, which cost no more than fewer would
_FEW_CLASSES_WITH_SUITS = 32
_FEW_SLICES = 30  # too quick to report on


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


def _require_cheap(work: int, limit: int) -> None:
    if work > limit:
        raise InputError(
            "This is too costly to count: it reads too many combinations of ranks and suits. "
            "Read the suits of fewer cards, use values for ranks, or use fewer conditions."
        )


def _slices(length: int, bytes_each: int) -> Iterable[slice]:
    _require_cheap(length * bytes_each, MAX_BYTES)
    step = _WORKING_BYTES // bytes_each + 1
    slices = [slice(start, start + step) for start in range(0, length, step)]
    return slices if len(slices) <= _FEW_SLICES else paced(slices, len(slices), "batches of coups")


def _packed(questions: Iterable[Node], values: Columns, things: int) -> list[Column]:
    varying = [node for node in questions if not node.constant]
    return packed(((values[node], node.low, node.high) for node in varying), things)


def _leaf(deals: Deals, node: Node) -> Array:
    if node.operation == "total":
        return deals.total(node.seats)
    return deals.part(node.operation, node.seats[0])


class _Labelling:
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

    def labelled(self, labels: dict[Key | None, int]) -> Labelled:
        """Keys that are new are added to `labels`."""
        deals = self._deals
        if not len(deals):
            none = np.zeros((0, 1), np.uint8)
            return Labelled(deals, none[:, 0], np.zeros(1, np.uint8), none)
        face_class, examples = self._face_classes()
        suit_class, suit_answers = self._suit_classes()
        suit_classes = int(suit_class.max()) + 1
        _require_cheap(len(examples) * suit_classes, MAX_PAIRS)

        cell_bytes = _bytes_written(self._on_both) + 24  # with the classes that are made of them
        row_bytes = _bytes_written(self._on_faces) + suit_classes * cell_bytes
        pieces = [
            self._answers(deals[examples[rows]], suit_answers, suit_classes)
            for rows in _slices(len(examples), row_bytes)
        ]
        roots = self._questions.roots
        columns = {root: np.concatenate([each[root] for _, each in pieces]) for root in roots}
        found = _labels_of(self._questions.keys(columns), labels)
        starts = accumulate((len(each[roots[0]]) for _, each in pieces), initial=0)
        tables = [
            found[start:][of_cell] for (of_cell, _), start in zip(pieces, starts, strict=False)
        ]
        return Labelled(deals, face_class, suit_class, np.vstack(tables))

    def _face_classes(self) -> tuple[Array, Array]:
        few = _FEW_CLASSES_WITH_SUITS if self._on_suits else _FEW_CLASSES
        asked = narrows((node for node in self._on_faces if node in self._asked), few)
        nodes = needed(*asked)
        pieces = []
        for rows in _slices(len(self._deals), _bytes_written(nodes)):
            some = self._deals[rows]
            pieces.append(_packed(asked, run(nodes, {}, partial(_leaf, some)), len(some)))
        return classes_of(
            (np.concatenate([piece[index][0] for piece in pieces]), low, high)
            for index, (_, low, high) in enumerate(pieces[0])
        )

    def _suit_classes(self) -> tuple[Array, dict[Node, Array]]:
        """The class of each suit sequence, and each class's answers."""
        if not self._on_suits:
            return np.zeros(1, np.uint8), {}
        seats = self._deals.seats
        suits = suit_sequences(len(seats))
        values = run(needed(*self._on_suits), {}, lambda leaf: suits[seats.index(leaf.seats[0])])
        asked = [node for node in self._on_suits if node in self._asked]
        of_each, examples = classes_of(_packed(asked, values, suits.shape[1]))
        return of_each, {node: values[node][examples] for node in asked}

    def _answers(
        self, examples: Deals, suit_answers: dict[Node, Array], suit_classes: int
    ) -> tuple[Array, Columns]:
        """For some face classes, `[face class, suit class]` as an index in the roots' columns."""
        face_values = run(self._on_faces, {}, partial(_leaf, examples))
        shape = (len(examples), suit_classes)
        known = {node: face_values[node][:, None] for node in self._on_faces} | suit_answers
        for node in self._asked & known.keys():
            known[node] = np.broadcast_to(known[node], shape).ravel()
        values = run(self._on_both, known, partial(_leaf, examples))

        roots = self._questions.roots
        of_cell, cells = classes_of(_packed(roots, values, shape[0] * shape[1]))
        return of_cell.reshape(shape), {root: values[root][cells] for root in roots}


def _labels_of(keys: Sequence[Key | None], labels: dict[Key | None, int]) -> Array:
    """Keys are numbered as they are found. Label 0 is for coups that are left out."""
    found = [labels.setdefault(key, len(labels)) for key in keys]
    if len(labels) > MAX_KEYS:
        raise InputError(
            f"This takes over {MAX_KEYS:,} different values. Ask for a narrower range."
        )
    return np.array(found, index_type(len(labels)))


def _label_all(
    by_shape: Sequence[Questions], deals: Iterable[Deals]
) -> tuple[tuple[Key, ...], tuple[Labelled, ...]]:
    """The keys that occur, and the deals labelled with 1 + their index among those."""
    # glibc gives memory back to the system once it holds twice the largest block that was freed,
    # and fresh pages would take a fifth of the time. So free a large one, untouched.
    np.empty(30_000_000, np.uint8)
    labels: dict[Key | None, int] = {None: 0}
    parts = tuple(labelling.labelled(labels) for labelling in map(_Labelling, by_shape, deals))
    return tuple(key for key in labels if key is not None), parts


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
        return self.polynomial.at(shoe)

    def count(self, shoe: Shoe) -> Counter[Key]:
        """The same, for the keys that this shoe can give."""
        pairs = zip(self.keys, self.deals(shoe), strict=True)
        return Counter({key: deals for key, deals in pairs if deals})


class LabelledCoups(NamedTuple):
    """Every deal, labelled with 1 + the index of its key."""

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
    by_shape = compile_terms(terms, given)
    if by_rank or not (differ_by_shape(by_shape) and all(map(_reads_the_ending, by_shape))):
        return tally_of(_labelled_coups(by_shape, tableau, by_rank))

    # Ask the questions of one coup with each ending, and add up the endings that agree.
    labels: dict[Key | None, int] = {None: 0}
    of_endings = []
    for questions, (examples, _) in zip(by_shape, endings(tableau), strict=True):
        values = run(needed(*questions.roots), {}, partial(_leaf, examples))
        columns = {root: np.broadcast_to(values[root], len(examples)) for root in questions.roots}
        of_endings.append(_labels_of(questions.keys(columns), labels))
    keys = tuple(key for key in labels if key is not None)
    return Tally(tableau, keys, by_ending(tableau, of_endings, len(keys)))


def _reads_the_ending(questions: Questions) -> bool:
    """Whether the shape and the two final totals give the answers. They tell the naturals too."""
    hands = [tuple(seat for seat in hand if seat in questions.shape) for hand in (PLAYER, BANKER)]
    leaves = [node for node in needed(*questions.roots, stop=is_natural) if node.seats]
    return all(leaf.operation == "total" and leaf.seats in hands for leaf in leaves)


def labelled_coups(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...] = ()
) -> LabelledCoups:
    return _labelled_coups(compile_terms(terms, given), tableau, by_rank=False)


def _labelled_coups(by_shape: list[Questions], tableau: Tableau, by_rank: bool) -> LabelledCoups:
    roots = roots_of(by_shape)
    require_readable(roots, tableau.player_starts_with)
    plays_the_coup = differ_by_shape(by_shape)
    reads_ranks = by_rank or any(node.operation == "rank" for node in needed(*roots))
    grouping = _lookalikes(roots, plays_the_coup) or (BY_RANK if reads_ranks else BY_VALUE)

    if plays_the_coup:
        named = {seat for questions in by_shape for seat in questions.seats_named}
        either_order = tuple(pair for pair in FIRST_TWO if named.isdisjoint(pair))
        every_coup = coups(tableau, grouping.faces, either_order)
        deals = [
            reduce(Deals.dealing, [seat for seat in seats_read(asked.roots) if seat in SPARE], each)
            for asked, each in zip(by_shape, every_coup, strict=True)
        ]
    else:
        read = any_cards(grouping.faces, seats_read(roots), tableau.player_starts_with)
        deals = [read if read.seats else read.dealing(BANKER[0])]  # a polynomial needs some card
    return LabelledCoups(tableau, grouping, *_label_all(by_shape, deals))


def _lookalikes(roots: Sequence[Node], plays_the_coup: bool) -> Grouping | None:
    """The 52 cards in the fewest groups that answer these nodes, if they read suits and that helps.

    `'Kh' in cards` reads six ranks and six suits, yet sees only 11 kinds of card. It is then a
    plain polynomial in 11 counts, which is far quicker to count than ranks and suits apart.
    """
    if not any(root.suits for root in roots):
        return None
    nodes = needed(*roots)
    of_one_card = [node for node in nodes if len(node.faces | node.suits) <= 1]
    of_several = [node for node in nodes if len(node.faces | node.suits) > 1]
    parts = card_parts(KINDS["card"])
    values = run(of_one_card, {}, lambda leaf: parts[leaf.operation])

    # All that the bet learns of a card passes through these.
    passed_on = {*roots, *(each for node in of_several for each in node.inputs)}
    seen = [values[node] for node in of_one_card if node in passed_on and node.faces | node.suits]
    if plays_the_coup or any(node.operation == "total" for node in of_several):
        seen.append(parts["total"])

    groups, examples = equal_rows(np.array(seen).T)
    if len(examples) > MAX_GROUPS:
        return None
    return Grouping(tuple(KINDS["card"][each] for each in examples), tuple(groups.tolist()), "card")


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


@cached
def questions_of(terms: tuple[Term, ...]) -> list[Questions]:
    return compile_terms(terms)


def detail_needed(terms: tuple[Term, ...]) -> Detail:
    """How much the terms read of a card."""
    read = {node.operation for node in needed(*roots_of(questions_of(terms)))}
    return "card" if "suit" in read else "rank" if "rank" in read else "value"


def keys_of_coups(
    terms: tuple[Term, ...], cards: Array, detail: Detail
) -> tuple[tuple[Key, ...], Array]:
    """The keys that occur in some finished coups, and for each coup the index of its own.

    `cards[coup, seat]` are indices in `KINDS[detail]`, or UNDRAWN. The detail must be enough.
    """
    values = card_parts(KINDS[detail])["total"]
    drew = cards[:, [PLAYER[2], BANKER[2]]] != UNDRAWN
    shape_of_coup = drew[:, 0] + 2 * drew[:, 1]
    members = [np.flatnonzero(shape_of_coup == index) for index in range(len(SHAPES))]
    deals = []
    for shape, rows in zip(SHAPES, members, strict=True):
        faces = np.ascontiguousarray(cards[rows][:, shape].T, np.int8)
        deals.append(Deals(KINDS[detail], shape, faces, values[faces], multiset=rows))

    keys, labelled = _label_all(questions_of(terms), deals)
    of_coup = np.empty(len(cards), np.intp)
    for rows, part in zip(members, labelled, strict=True):
        of_coup[rows] = part.labels[part.face_class, 0]
    return keys, of_coup - 1


def cards_that_give(labelled: LabelledCoups, key: Key, shoe: Shoe) -> list[Card]:
    """The cards, in deal order, of one coup from this shoe that has this key."""
    label = labelled.keys.index(key) + 1
    for part in labelled.parts:
        deals = np.flatnonzero((part.labels == label).any(axis=1)[part.face_class])
        faces = part.deals.faces[:, deals]
        held = labelled.grouping.of_shoe(Shoe(shoe.require(labelled.grouping.needs)[0]))
        for deal in deals[_fit(faces, held, shoe)].tolist():
            for choices in _choices(labelled.grouping, part, deal, label, shoe):
                if cards := _dealt([], choices, shoe):
                    return cards
    raise AssertionError("the key was counted in this shoe")


def _fit(sequences: Array, held: Sequence[int], shoe: Shoe) -> Array:
    """Whether each sequence, a column, takes no more of any kind than is held."""
    copies = [1 if shoe.replacement else (sequences == card).sum(axis=0) for card in sequences]
    most = np.array([min(count, len(sequences)) for count in held], np.int8)
    return np.asarray((np.vstack(copies) <= most[sequences]).all(axis=0))


def _choices(
    grouping: Grouping, part: Labelled, deal: int, label: int, shoe: Shoe
) -> Iterator[list[list[Card]]]:
    """Each way to give a deal this label, as the cards that may stand in each seat."""
    faces = part.deals.faces[:, deal].astype(np.intp)
    fitting = part.labels[part.face_class[deal]] == label
    if fitting.all() and grouping.needs != "card":
        yield [[grouping.faces[face]] for face in faces]
        return
    pairs = list(zip(KINDS["card"], grouping.face_of_card, strict=True))
    of_face = [[card for card, its_face in pairs if its_face == face] for face in faces]
    suits = suit_sequences(len(faces))
    suits = suits if fitting.all() else suits[:, fitting[part.suit_class]]
    held = grouping.with_suits(np.array([shoe.require("card")[0]])).ravel().tolist()
    for wanted in suits.T[_fit(faces[:, None] * len(SUITS) + suits, held, shoe)]:
        seats = zip(of_face, wanted, strict=True)
        yield [[card for card in cards if card.suit == SUITS[suit]] for cards, suit in seats]


def _dealt(taken: list[Card], choices: list[list[Card]], shoe: Shoe) -> list[Card] | None:
    """One card for each further seat, such that the shoe can hold them all, as far as is known."""
    if len(taken) == len(choices):
        return taken

    def is_left(card: Card, level: Counts) -> bool:
        index = INDICES[detail_of(level)]
        gone = [] if shoe.replacement else list(map(index.get, taken))
        return level[index[card]] > gone.count(index[card])

    for card in choices[len(taken)]:
        levels = shoe.require(coarsest([card.detail, shoe.start_known_by]))
        can_come = all(is_left(card, level) for level in levels)
        if can_come and (found := _dealt([*taken, card], choices, shoe)):
            return found
    return None
