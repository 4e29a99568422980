"""Giving each deal the key of its answers.

What is asked of the faces alone is evaluated for every deal, and what is asked of the suits alone
for every sequence of suits. Each falls into classes, and the rest is evaluated once for each pair.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exact.common.errors import InputError
from exact.common.progress import expect
from exact.engine.arithmetic import Array
from exact.engine.classes import Classes, Column, classes_of, index_type, packed
from exact.engine.deals import Deals
from exact.engine.suit_blocks import suit_sequences
from exact.language.chance import FEWER_CASES, too_many_cases
from exact.language.circuit import Node, needed, run
from exact.language.questions import Columns, Key, Questions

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
