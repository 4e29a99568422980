"""What an expression compiles to: a list of small operations on arrays of deals.

Equal operations are built once, constants are folded, and every node knows its range, which
picks an integer type that cannot overflow.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from math import inf, prod
from typing import Any

import numpy as np

from exact.common.errors import InputError
from exact.engine.arithmetic import Array
from exact.language.scope import MAX_MAGNITUDE, Draw, LuckyCards
from exact.language.syntax import MAX_DIGITS

MAX_STEPS = 100_000
_WIDEST_FRONT = 40  # nodes, past which the search for `narrows` gives up

# Beyond these, `never_holds` tries no proof.
_MOST_TESTS = 40
_MOST_NODES = 200
_MOST_CASES = 3_000

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "%": np.mod,
    "min": np.minimum,
    "max": np.maximum,
}
_COMPARISONS: dict[str, Callable[..., Any]] = {"==": np.equal, "<": np.less}
_JOINS: dict[str, Callable[..., Any]] = {"and": np.logical_and, "or": np.logical_or}

# These are largest and smallest where each input is at one end of its range.
_EXTREME_AT_ENDS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "min": min,
    "max": max,
}
_HIGHEST = {"total": 9, "rank": 12, "suit": 3}


@dataclass(eq=False)  # never changed once built, though freezing it would make compiling slower
class Node:
    """One operation on whole numbers. Truth values are 0 and 1."""

    number: int  # its inputs have lower numbers
    operation: str
    inputs: tuple[Node, ...]
    low: int
    high: int
    faces: frozenset[int] = frozenset()  # the seats whose value or rank it reads
    suits: frozenset[int] = frozenset()  # the seats whose suit it reads
    seats: tuple[int, ...] = ()  # a leaf's own seats
    source: Draw | LuckyCards | None = None  # what a "draw" or "lucky" leaf is drawn from
    chance: bool = False  # whether it depends on such a leaf

    def __repr__(self) -> str:
        # Inputs are shared, so writing them out could take exponential time.
        return f"<Node {self.number}: {self.operation}, {self.low} to {self.high}>"

    @property
    def constant(self) -> bool:
        return self.operation == "constant"

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """A signed type that holds this node's values and its inputs'. numpy wraps in silence."""
        size = max(max(-node.low, node.high) for node in (self, *self.inputs))
        return np.min_scalar_type(-size - 1)

    def compute(self, inputs: Sequence[Array]) -> Array:
        """This node's values, from those of its inputs."""
        if self.operation in _ARITHMETIC:
            numbers: Array = _ARITHMETIC[self.operation](*inputs, dtype=self.dtype)
            return numbers
        result: Array
        if self.operation in _COMPARISONS:
            result = _COMPARISONS[self.operation](*inputs)
        elif self.operation == "not":
            result = np.logical_not(_as_bool(inputs[0]))
        else:
            result = reduce(_JOINS[self.operation], map(_as_bool, inputs))
        return result.view(np.int8)


def _as_bool(truths: Array) -> Array:
    """Logic on bool is many times faster than on int8, and the bytes are the same."""
    return truths.view(bool) if truths.itemsize == 1 else truths


def require_in_range(size: int) -> None:
    """Refuse a number that 64 bits cannot hold."""
    if size > MAX_MAGNITUDE:
        raise InputError(
            f"A number here can be larger than {MAX_DIGITS} digits can hold, counting its "
            "decimals. Use smaller numbers or fewer decimals."
        )


def _range(operation: str, a: Node, b: Node) -> tuple[int, int]:
    """The lowest and highest result of an arithmetic operation."""
    if operation != "%":
        function = _EXTREME_AT_ENDS[operation]
        ends = [function(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
        return min(ends), max(ends)
    if b.low <= 0 <= b.high:
        raise InputError("The right side of % can be zero. Use a number that cannot be.")
    if a.constant and b.constant:
        return a.low % b.low, a.low % b.low
    if b.low > 0:
        return 0, b.high - 1
    return b.low + 1, 0


def _in_order(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=operator.attrgetter("number"))


class Circuit:
    """Builds nodes."""

    def __init__(self) -> None:
        self._nodes: dict[Hashable, Node] = {}
        self._steps = 0
        self.false = self.constant(0)
        self.true = self.constant(1)

    def step(self) -> None:
        """Count one step of compiling, so that nested loops cannot run on and on."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise InputError(
                f"This takes over {MAX_STEPS:,} steps to compile. Use fewer or simpler conditions."
            )

    def _node(self, operation: str, inputs: tuple[Node, ...], low: int, high: int) -> Node:
        self.step()
        if low == high:
            operation, inputs = "constant", ()
        key = (operation, inputs, low)
        if key not in self._nodes:
            require_in_range(max(-low, high))
            self._nodes[key] = node = Node(len(self._nodes), operation, inputs, low, high)
            for each in inputs:
                node.faces |= each.faces
                node.suits |= each.suits
                node.chance |= each.chance
        return self._nodes[key]

    def constant(self, value: int) -> Node:
        return self._nodes.get(("constant", (), value)) or self._node("constant", (), value, value)

    def leaf(self, operation: str, seats: tuple[int, ...]) -> Node:
        """The "total" of some seats, or the "rank" or "suit" of one."""
        key = (operation, seats)
        if key not in self._nodes:
            faces, suits = frozenset(seats), frozenset[int]()
            if operation == "suit":
                faces, suits = suits, faces
            high = _HIGHEST[operation]
            self._nodes[key] = Node(len(self._nodes), operation, (), 0, high, faces, suits, seats)
        return self._nodes[key]

    def draw(self, draw: Draw) -> Node:
        """The value drawn, times the draw's denominator."""
        numerators = draw.numerators
        return self._chance_leaf("draw", draw, (), min(numerators), max(numerators))

    def lucky(self, lucky_cards: LuckyCards, seats: Iterable[int]) -> Node:
        """The product of the multipliers of the cards in these seats, which may repeat."""
        seats = tuple(sorted(seats))
        factors = [1]  # for a card that is not lucky
        if any(lucky_cards.how_many.values):
            factors += lucky_cards.multiplier.numerators
        low = min(factors) ** len(seats)
        high = max(factors) ** len(seats)
        return self._chance_leaf("lucky", lucky_cards, seats, low, high)

    def _chance_leaf(
        self, operation: str, source: Draw | LuckyCards, seats: tuple[int, ...], low: int, high: int
    ) -> Node:
        if low == high:
            return self.constant(low)
        require_in_range(max(-low, high))
        number = len(self._nodes)
        node = Node(number, operation, (), low, high, seats=seats, source=source, chance=True)
        return self._nodes.setdefault((source, seats), node)

    def arithmetic(self, operation: str, a: Node | int, b: Node | int) -> Node:
        """One of + - * % min max."""
        a, b = self._as_node(a), self._as_node(b)
        neutral = {"+": self.false, "-": self.false, "*": self.true}.get(operation)
        if b is neutral:
            return a
        if a is neutral and operation != "-":
            return b
        low, high = _range(operation, a, b)
        return self._node(operation, (a, b), low, high)

    def total(self, terms: Iterable[Node]) -> Node:
        return reduce(partial(self.arithmetic, "+"), terms, self.false)

    def equal(self, a: Node | int, b: Node | int) -> Node:
        a, b = _in_order([self._as_node(a), self._as_node(b)])
        overlap = a.low <= b.high and b.low <= a.high
        return self._node("==", (a, b), low=int(a is b), high=int(overlap))

    def less(self, a: Node | int, b: Node | int) -> Node:
        a, b = self._as_node(a), self._as_node(b)
        return self._node("<", (a, b), low=int(a.high < b.low), high=int(a.low < b.high))

    def negation(self, a: Node) -> Node:
        return self._node("not", (a,), 1 - a.high, 1 - a.low)

    def implies(self, premise: Node, conclusion: Node) -> Node:
        """False only where the premise holds and the conclusion does not."""
        if conclusion is self.true:
            return self.true
        return self.any([self.negation(premise), conclusion])

    def all(self, terms: Iterable[Node]) -> Node:
        return self._joined("and", terms, neutral=self.true, final=self.false)

    def any(self, terms: Iterable[Node]) -> Node:
        return self._joined("or", terms, neutral=self.false, final=self.true)

    def _joined(self, operation: str, terms: Iterable[Node], neutral: Node, final: Node) -> Node:
        """An "and" or an "or": `neutral` changes nothing, and `final` settles it."""
        different = set(terms) - {neutral}
        if final in different:
            return final
        if len(different) < 2:
            return different.pop() if different else neutral
        inputs = _in_order(different)

        # Coups are sorted into classes by what is asked of their cards, and of their suits.
        # One question makes fewer classes than several do.
        if any(node.chance for node in inputs):
            gathered = {node for node in inputs if not node.chance}
        else:
            gathered = {node for node in inputs if not node.faces}
        if 1 < len(gathered) < len(inputs):
            inputs = [node for node in inputs if node not in gathered]
            inputs.append(self._joined(operation, gathered, neutral, final))
        return self._node(operation, tuple(inputs), 0, 1)

    def choice(self, condition: Node, then: Node | int, otherwise: Node | int) -> Node:
        """`then` where the condition holds, and `otherwise` elsewhere."""
        then, otherwise = self._as_node(then), self._as_node(otherwise)
        if condition is self.true or then is otherwise:
            return then
        if condition is self.false:
            return otherwise
        difference = self.arithmetic("-", then, otherwise)
        change = self.arithmetic("*", condition, difference)
        low = min(then.low, otherwise.low)
        high = max(then.high, otherwise.high)
        return self._node("+", (otherwise, change), low, high)

    def _as_node(self, value: Node | int) -> Node:
        return value if isinstance(value, Node) else self.constant(value)


def needed(*roots: Node, stop: Callable[[Node], bool] | None = None) -> list[Node]:
    """The roots and everything they depend on, inputs first. Nothing is sought behind a `stop`."""
    found = set(roots)
    waiting = list(found)
    while waiting:
        node = waiting.pop()
        if stop and stop(node):
            continue
        fresh = set(node.inputs) - found
        found |= fresh
        waiting += fresh
    return _in_order(found)


def narrows(roots: Iterable[Node], few: int) -> list[Node]:
    """Nodes that decide the roots, and have few values together: as near the leaves as can be.

    Sorting deals by these, and evaluating the rest once for each class, saves most of the work.
    """
    front = {node for node in roots if not node.constant}
    best, least = front, inf
    while True:
        values = prod(node.high - node.low + 1 for node in front)
        if values <= max(least, few):
            best, least = front, values
        inner = [node for node in front if node.inputs]
        if not inner or len(front) > _WIDEST_FRONT:
            return _in_order(best)
        last = _in_order(inner)[-1]
        front = (front - {last}) | {node for node in last.inputs if not node.constant}


def run(
    nodes: Iterable[Node], known: Mapping[Node, Array], leaf: Callable[[Node], Array]
) -> dict[Node, Array]:
    """Evaluate the nodes in order. A constant is an array of one number."""
    values = dict(known)
    for node in nodes:
        if node.constant:
            values[node] = np.array([node.low], node.dtype)
        elif node.inputs:
            values[node] = node.compute([values[each] for each in node.inputs])
        else:
            values[node] = leaf(node)
    return values


def never_holds(tests: Iterable[Node]) -> bool:
    """Whether it can be proved that none of these is true in any coup."""
    undecided = {test for test in tests if test.high}
    if len(undecided) > _MOST_TESTS or any(test.constant for test in undecided):
        return False
    # Freeing only the leaves proves more. Freeing the tests inside too often leaves fewer cases.
    logic = (*_COMPARISONS, *_JOINS, "not")
    return all(_always_fails(test, ()) or _always_fails(test, logic) for test in undecided)


def _always_fails(test: Node, freed: Sequence[str]) -> bool:
    """Let leaves, and these operations, take any values together: every real coup, and more."""

    def is_free(node: Node) -> bool:
        is_leaf = not (node.inputs or node.constant)
        return is_leaf or (node is not test and node.operation in freed)

    def cases(node: Node) -> Sequence[int]:
        if isinstance(node.source, Draw):
            return node.source.numerators
        return range(node.low, node.high + 1)[: _MOST_CASES + 1]  # len() of a huge one overflows

    nodes = needed(test, stop=is_free)
    free = list(filter(is_free, nodes))
    if len(nodes) > _MOST_NODES or prod(len(cases(node)) for node in free) > _MOST_CASES:
        return False
    axes = np.ix_(*(np.array(cases(node), node.dtype) for node in free))
    known = dict(zip(free, axes, strict=True))
    values = run([node for node in nodes if node not in known], known, known.__getitem__)
    return not values[test].any()
