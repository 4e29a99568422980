"""What is asked of each coup, compiled: the nodes to evaluate, and how their values make a key."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, Protocol

from exact.common.errors import InputError
from exact.engine.arithmetic import Array
from exact.engine.deals import PLAYER, SHAPES
from exact.game.cards import Card, Detail
from exact.language.chance import RandomNodes, Values
from exact.language.circuit import Circuit, Node, needed
from exact.language.values import NAMED, Scalar, truth
from exact.language.vocabulary import Vocabulary

Key = tuple[Any, ...]  # a value for each term
Columns = Mapping[Node, Array]  # each node's value in each class of coups

_SECONDS_A_READING = 1e-4  # for one class of coups, with the exact arithmetic that it leads to


class Reading(NamedTuple):
    """Several nodes, which may depend on chance, and what their values mean together.

    In a key it stands as a frozenset of (meaning, chance). `meaning` is the same for every shape.
    """

    nodes: tuple[Node, ...]
    meaning: Callable[[Values], Hashable]


class Term(Hashable, Protocol):
    """Anything that has one value, or one set of chances, in each coup."""

    def compile(self, words: Vocabulary) -> Scalar | Reading: ...


class _ScalarReader:
    """None stands for a value that reads an undrawn card."""

    def __init__(self, circuit: Circuit, scalar: Scalar) -> None:
        self._scalar = scalar
        self._value = circuit.choice(scalar.defined, scalar.node, scalar.node.low)
        self.nodes = self.card_nodes = [self._value, scalar.defined]

    def _meaning(self, value: int) -> object:
        if self._scalar.kind in NAMED:
            return NAMED[self._scalar.kind][value]
        whole, remainder = divmod(value, self._scalar.denominator)
        return Fraction(value, self._scalar.denominator) if remainder else whole

    def read(self, columns: Columns) -> list[object]:
        values, defined = (columns[node].tolist() for node in self.nodes)
        pairs = zip(values, defined, strict=True)
        return [self._meaning(value) if there else None for value, there in pairs]


class _ChanceReader:
    def __init__(self, circuit: Circuit, reading: Reading) -> None:
        self._meaning = reading.meaning
        self._random = RandomNodes(circuit, reading.nodes)
        self.nodes = list(reading.nodes)
        self.card_nodes = self._random.card_nodes

    def seconds(self, columns: Columns) -> float:
        return self._random.seconds(columns)

    def read(self, columns: Columns) -> list[object]:
        meaning = cache(self._meaning)
        made: dict[int, object] = {}  # equal classes share their chances
        by_class = self._random.chances(columns)
        for chances in by_class:
            if id(chances) not in made:
                merged: dict[Hashable, Fraction] = {}
                for values, chance in chances.items():
                    meant = meaning(values)
                    merged[meant] = merged[meant] + chance if meant in merged else chance
                made[id(chances)] = frozenset(merged.items())
        return [made[id(chances)] for chances in by_class]


class Questions:
    """Terms, and conditions given, compiled for the coups of one shape.

    `roots` are the nodes to evaluate on the cards.
    """

    def __init__(self, words: Vocabulary, terms: Sequence[Term], given: Sequence[Term]) -> None:
        circuit = words.circuit
        self._readers: list[_ScalarReader | _ChanceReader] = []
        for term in terms:
            compiled = term.compile(words)
            if isinstance(compiled, Reading):
                self._readers.append(_ChanceReader(circuit, compiled))
            else:
                self._readers.append(_ScalarReader(circuit, compiled))
        self._holds = circuit.all([_condition(each.compile(words)) for each in given])
        card_nodes = [node for reader in self._readers for node in reader.card_nodes]
        self.roots = list(dict.fromkeys([self._holds, *card_nodes]))

    def same_as(self, other: "Questions") -> bool:
        """Whether another shape's questions are these very ones."""
        pairs = zip(self._readers, other._readers, strict=True)
        return self._holds is other._holds and all(a.nodes == b.nodes for a, b in pairs)

    def seconds_of_chance(self, columns: Columns) -> float:
        """Roughly what draws and lucky cards add to the cost of `keys`."""
        readers = (reader for reader in self._readers if isinstance(reader, _ChanceReader))
        return sum(reader.seconds(columns) for reader in readers)

    def seconds_of_readings(self, columns: Columns) -> float:
        """Roughly what they cost even with no chance in them, since each is read by itself."""
        readings = sum(isinstance(reader, _ChanceReader) for reader in self._readers)
        return _SECONDS_A_READING * readings * len(columns[self._holds])

    def keys(self, columns: Columns) -> list[Key | None]:
        """The key of each class of coups. None where what is given does not hold."""
        values = [reader.read(columns) for reader in self._readers]
        rows = zip(columns[self._holds].tolist(), *values, strict=True)
        return [row[1:] if row[0] else None for row in rows]


def _condition(compiled: Scalar | Reading) -> Node:
    assert isinstance(compiled, Scalar)
    return truth(compiled)


def compile_terms(terms: Sequence[Term], given: Sequence[Term] = ()) -> list[Questions]:
    """The questions for each of the SHAPES."""
    circuit = Circuit()
    return [Questions(Vocabulary(circuit, shape), terms, given) for shape in SHAPES]


def roots_of(by_shape: Iterable[Questions]) -> list[Node]:
    return [root for questions in by_shape for root in questions.roots]


def differ_by_shape(by_shape: Sequence[Questions]) -> bool:
    """Whether it matters who draws, so that the coup has to be played."""
    return not all(questions.same_as(by_shape[0]) for questions in by_shape)


def seats_read(roots: Iterable[Node]) -> list[int]:
    return sorted({seat for root in roots for seat in root.faces | root.suits})


def detail_read(roots: Iterable[Node]) -> Detail:
    """How much these nodes read of a card."""
    operations = {node.operation for node in needed(*roots)}
    if "suit" in operations:
        return "card"
    return "rank" if "rank" in operations else "value"


def require_readable(roots: Iterable[Node], outside: Card | None) -> None:
    """Refuse to read more of a card from outside the shoe than it has."""
    if outside is None:
        return
    lacking = ("suit",) if outside.rank else ("suit", "rank")
    for node in needed(*roots):
        if node.operation in lacking and node.seats == PLAYER[:1]:
            raise InputError(
                f"This reads the {node.operation} of Player's first card, but here that is a "
                f"{outside} from outside the shoe, which has none. Leave that card out of it."
            )
