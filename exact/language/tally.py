"""The joint distribution of some expressions over every coup: where the language meets the engine.

A tally pays only for what its expressions read: values unless a rank is read, suits only where
one is read, and no tableau at all if nothing depends on the third cards.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Protocol

import numpy as np

from exact.common.errors import InputError
from exact.engine.arithmetic import Array
from exact.engine.deals import FIRST_FOUR, SHAPES, SPARE, Deals, any_cards, coups
from exact.engine.polynomial import Polynomial, Terms
from exact.engine.suits import SuitedDeals, suit_sequences
from exact.engine.winners import require_playable
from exact.game.cards import KINDS, RANK_VALUES, SUITS, Detail
from exact.game.shoe import Shoe
from exact.game.tableau import VALUES, Tableau
from exact.language.circuit import Circuit, Node, needed, run
from exact.language.lookalikes import lookalikes
from exact.language.values import NAMED, Scalar, truth
from exact.language.vocabulary import Vocabulary

MAX_OUTCOMES = 4_000_000
MAX_LABEL_BYTES = 350_000_000
MAX_WORK = 30_000_000_000  # bytes that the operations write
_WORKING_BYTES = 32_000_000

Key = tuple[Any, ...]


class Term(Hashable, Protocol):
    """Anything that has one value in each coup."""

    def compile(self, words: Vocabulary) -> Scalar: ...


@dataclass(frozen=True)
class _Digit:
    """One term's part in a label: 0 where it is undefined, else 1 + its value - low."""

    kind: str
    low: int
    base: int

    def value(self, digit: int) -> object:
        if digit == 0:
            return None
        value = digit - 1 + self.low
        return NAMED[self.kind][value] if self.kind in NAMED else value


@dataclass(frozen=True, eq=False)
class Tally:
    """Compiled terms. Label 0 marks the coups in which the condition given does not hold."""

    tableau: Tableau
    digits: tuple[_Digit, ...]
    polynomial: Polynomial
    suited: tuple[SuitedDeals, ...]
    groups: tuple[int, ...]  # the face of each of the 52 cards, where faces are `lookalikes`

    @property
    def faces(self) -> Detail:
        return "value" if self.polynomial.kinds == len(VALUES) else "rank"

    @property
    def needs(self) -> Detail:
        """The detail in which a shoe must be known."""
        return "card" if self.suited or self.groups else self.faces

    def require_known(self, shoe: Shoe) -> None:
        """Refuse a shoe that is known in less detail than the terms read."""
        shoe.counts_by(self.needs)

    def coefficients(self, weights: Mapping[Key, int]) -> Array:
        """A weighted sum of outcomes as one polynomial. Only for terms that read no suits."""
        assert self.needs != "card"
        labels = {int(label) for part in self.polynomial.parts for label in np.unique(part.label)}
        by_label = {label: weights.get(self.key(label), 0) for label in labels - {0}}
        return self.polynomial.coefficients({x: weight for x, weight in by_label.items() if weight})

    def key(self, label: int) -> Key:
        values = []
        for digit in reversed(self.digits):
            label, place = divmod(label, digit.base)
            values.append(digit.value(place))
        return tuple(reversed(values))

    def _by_face(self, shoe: Shoe) -> Sequence[int]:
        if not self.groups:
            return shoe.counts_by(self.faces)
        counts = [0] * self.polynomial.kinds
        for face, count in zip(self.groups, shoe.counts_by("card"), strict=True):
            counts[face] += count
        return counts

    def count(self, shoe: Shoe) -> Counter[Key]:
        """The number of ordered deals for each combination of the terms' values."""
        require_playable(shoe.counts_by("value"), shoe.replacement, self.tableau)
        labels: Counter[int] = Counter()
        if self.suited:
            table = [[0] * len(SUITS) for _ in KINDS[self.faces]]
            for place, count in enumerate(shoe.counts_by("card")):
                rank, suit = divmod(place, len(SUITS))
                table[rank if self.faces == "rank" else RANK_VALUES[rank]][suit] += count
            for deals in self.suited:
                labels.update(deals.count(table, shoe.replacement))
        labels.update(self.polynomial.count(self._by_face(shoe), shoe.replacement))
        return Counter({self.key(label): labels[label] for label in sorted(labels) if label})


class _Job:
    """Labelling one set of deals: once for each class of suits that the root tells apart."""

    def __init__(self, root: Node, deals: Deals) -> None:
        self.root, self.deals = root, deals
        self._on_faces, nodes = needed(root), list[Node]()
        if deals.cards[0].suit is None:  # otherwise the faces settle the suits too
            self._on_faces, nodes = [x for x in self._on_faces if not x.suits], self._on_faces
        self._on_both = [node for node in nodes if node.suits and node.faces]
        asked = {each for node in self._on_both for each in node.inputs} | {root}
        self._answers: list[dict[Node, Array]] = [{}]
        if questions := [node for node in nodes if node in asked and node.suits and not node.faces]:
            suits = suit_sequences(len(deals.seats))
            on_suits = (node for node in nodes if not node.faces)
            values = run(on_suits, {}, lambda leaf: suits[deals.seats.index(leaf.seats[0])])
            _, examples, self.classes = np.unique(
                [values[node] for node in questions], axis=1, return_index=True, return_inverse=True
            )
            self._answers = [{q: values[q][i : i + 1] for q in questions} for i in examples]
        self._label_type = np.min_scalar_type(root.high)
        face_bytes, both_bytes = (
            sum(node.dtype.itemsize * max(1, len(node.inputs) - 1) for node in group)
            for group in (self._on_faces, self._on_both)
        )
        self._chunk = _WORKING_BYTES // (face_bytes + both_bytes + 1) + 1
        self.work = (face_bytes + both_bytes * len(self._answers)) * len(deals)
        self.label_bytes = len(self._answers) * len(deals) * self._label_type.itemsize

    def _leaf(self, rows: slice, leaf: Node) -> Array:
        if leaf.operation == "total":
            return self.deals.total(leaf.seats)[rows]
        return self.deals.part(leaf.operation, leaf.seats[0], rows)

    def labels(self) -> Array:
        labels = np.empty((len(self._answers), len(self.deals)), self._label_type)
        for start in range(0, len(self.deals), self._chunk):
            rows = slice(start, start + self._chunk)
            leaf = partial(self._leaf, rows)
            known = run(self._on_faces, {}, leaf)
            for suit_class, answers in enumerate(self._answers):
                labels[suit_class, rows] = run(self._on_both, known | answers, leaf)[self.root]
        return labels


def _label_nodes(
    terms: Sequence[Term], given: Sequence[Term]
) -> tuple[list[Node], tuple[_Digit, ...]]:
    """For each shape of coup, one node that packs the values of all the terms."""
    circuit = Circuit()
    shapes = [Vocabulary(circuit, shape) for shape in SHAPES]
    labels, digits, outcomes = [circuit.false] * len(shapes), [], 1
    for term in terms:
        values = [term.compile(words) for words in shapes]
        low, high = min(v.node.low for v in values), max(v.node.high for v in values)
        digits.append(digit := _Digit(values[0].kind, low, high - low + 2))
        if (outcomes := outcomes * digit.base) > MAX_OUTCOMES:
            raise InputError(
                f"This can take over {MAX_OUTCOMES:,} different values. Ask for a narrower range."
            )
        for shape, value in enumerate(values):
            place = circuit.choice(value.defined, circuit.arithmetic("-", value.node, low - 1), 0)
            shifted = circuit.arithmetic("*", labels[shape], digit.base)
            labels[shape] = circuit.arithmetic("+", shifted, place)
    holds = [circuit.all([truth(each.compile(words)) for each in given]) for words in shapes]
    # A first digit of 1 keeps label 0 free even when every term is undefined.
    kept = [circuit.arithmetic("+", label, outcomes) for label in labels]
    return [circuit.choice(*pair, 0) for pair in zip(holds, kept, strict=True)], tuple(digits)


_cached_bytes = 0


def _make_room(size: int) -> None:
    """Tallies that read suits can be large, so the cache is bounded in bytes as well."""
    global _cached_bytes
    if _cached_bytes + size > MAX_LABEL_BYTES:
        _tally.cache_clear()
        _cached_bytes = 0
    _cached_bytes += size


@lru_cache(maxsize=128)
def _tally(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...], by_rank: bool
) -> Tally:
    roots, digits = _label_nodes(terms, given)
    by_rank |= any(node.operation == "rank" for root in roots for node in needed(root))
    grouped = lookalikes(roots) if any(root.suits for root in roots) else None
    faces, groups = grouped or (KINDS["rank" if by_rank else "value"], ())
    if len(set(roots)) == 1:  # the same for every shape, so only the first four cards matter
        seats = tuple(sorted(roots[0].faces | roots[0].suits)) or FIRST_FOUR[:1]
        jobs = [_Job(roots[0], any_cards(faces, seats))]
    else:
        jobs = [
            _Job(root, deals.dealing(*(seat for seat in SPARE if seat in root.faces)))
            for root, deals in zip(roots, coups(tableau, faces).values(), strict=True)
        ]
    if sum(j.work for j in jobs) > MAX_WORK or sum(j.label_bytes for j in jobs) > MAX_LABEL_BYTES:
        raise InputError(
            "This is too costly to count: it reads too many combinations of ranks and suits. "
            "Read the suits of fewer cards, use values for ranks, or use fewer conditions."
        )
    _make_room(sum(job.label_bytes for job in jobs))
    plain, suited = [], []
    for job in jobs:
        labels = job.labels()
        if all(np.array_equal(row, labels[0]) for row in labels[1:]):
            plain.append(Terms.tally(job.deals, labels[0]))
        else:
            suited.append(SuitedDeals(job.deals, job.classes, labels))
    return Tally(tableau, digits, Polynomial(len(faces), tuple(plain)), tuple(suited), groups)


def tally(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...] = (), by_rank: bool = False
) -> Tally:
    """Compile the terms, over the coups in which all the given conditions hold.

    `by_rank` asks for a polynomial in the 13 ranks even where values would do.
    """
    return _tally(terms, tableau, given, by_rank)
