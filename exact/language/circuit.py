"""What a condition compiles to: a list of small operations on arrays of deals.

Equal operations are built once, constants are folded, and every node knows its range, which
picks an integer type that cannot overflow.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from exact.common.errors import InputError
from exact.engine.arithmetic import Array

MAX_MAGNITUDE = 10**15
MAX_STEPS = 100_000

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "%": np.mod,
    "min": np.minimum,
    "max": np.maximum,
    "==": np.equal,
    "<": np.less,
    "not": np.logical_not,
    "and": np.logical_and,
    "or": np.logical_or,
}
_LOGICAL = ("==", "<", "not", "and", "or")


@dataclass(frozen=True, eq=False)
class Node:
    """One operation. Truth values are numbers from 0 to 1."""

    number: int  # its inputs have lower numbers
    operation: str
    inputs: tuple["Node", ...]
    low: int
    high: int
    faces: frozenset[int] = frozenset()  # the seats whose value or rank it reads
    suits: frozenset[int] = frozenset()  # the seats whose suit it reads
    seats: tuple[int, ...] = ()  # a leaf's own seats

    @property
    def constant(self) -> bool:
        return self.operation == "constant"

    @property
    def dtype(self) -> np.dtype[Any]:
        """A signed type that holds this node's values and those of its inputs."""
        size = max(max(-node.low, node.high) for node in (self, *self.inputs))
        return np.min_scalar_type(-size - 1)

    def compute(self, inputs: Sequence[Array]) -> Array:
        function = _OPERATIONS[self.operation]
        if self.operation in _LOGICAL:
            # Logic on bool is many times faster than on int8, and the bytes are the same.
            if self.operation not in ("==", "<"):
                inputs = [each.view(bool) if each.itemsize == 1 else each for each in inputs]
            truth: Array = function(*inputs) if len(inputs) == 1 else reduce(function, inputs)
            return truth.view(np.int8)
        result: Array = function(*inputs, dtype=self.dtype)
        return result


def _range(operation: str, a: Node, b: Node) -> tuple[int, int]:
    if operation == "%":
        if b.low <= 0 <= b.high:
            raise InputError("The right side of % can be zero. Use a number that cannot be.")
        return (0, b.high - 1) if b.low > 0 else (b.low + 1, 0)
    function = _OPERATIONS[operation]
    corners = np.array([[a.low, a.low, a.high, a.high], [b.low, b.high, b.low, b.high]], object)
    ends = function(*corners)
    return min(ends), max(ends)


class Circuit:
    """Builds nodes."""

    def __init__(self) -> None:
        self._nodes: dict[object, Node] = {}
        self._steps = 0
        self.false, self.true = self.constant(0), self.constant(1)

    def step(self) -> None:
        """Count one step of compiling, so that nested loops cannot run on and on."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise InputError(
                f"This takes over {MAX_STEPS:,} steps to compile. Use fewer or simpler conditions."
            )

    def _node(self, operation: str, inputs: tuple[Node, ...], low: int, high: int) -> Node:
        self.step()
        if max(-low, high) > MAX_MAGNITUDE:
            raise InputError("A number here can be larger than 10^15. Use smaller numbers.")
        if low == high:
            operation, inputs = "constant", ()
        faces = frozenset[int]().union(*(each.faces for each in inputs))
        suits = frozenset[int]().union(*(each.suits for each in inputs))
        node = Node(len(self._nodes), operation, inputs, low, high, faces, suits)
        return self._nodes.setdefault((operation, inputs, low), node)

    def constant(self, value: int) -> Node:
        return self._node("constant", (), value, value)

    def leaf(self, operation: str, seats: tuple[int, ...]) -> Node:
        """The "total" of some seats, or the "rank" or "suit" of one."""
        high = {"total": 9, "rank": 12, "suit": 3}[operation]
        read, unread = frozenset(seats), frozenset[int]()
        faces, suits = (unread, read) if operation == "suit" else (read, unread)
        node = Node(len(self._nodes), operation, (), 0, high, faces, suits, seats)
        return self._nodes.setdefault((operation, seats), node)

    def arithmetic(self, operation: str, a: Node | int, b: Node | int) -> Node:
        a, b = self._as_node(a), self._as_node(b)
        if a.constant and b.constant and b.low and operation == "%":
            return self.constant(a.low % b.low)
        neutral = {"+": self.false, "-": self.false, "*": self.true}.get(operation)
        if b is neutral or (a is neutral and operation != "-"):
            return a if b is neutral else b
        return self._node(operation, (a, b), *_range(operation, a, b))

    def total(self, terms: Iterable[Node]) -> Node:
        return reduce(lambda a, b: self.arithmetic("+", a, b), terms, self.false)

    def equal(self, a: Node | int, b: Node | int) -> Node:
        a, b = sorted((self._as_node(a), self._as_node(b)), key=lambda node: node.number)
        return self._node("==", (a, b), int(a is b), int(a.low <= b.high and b.low <= a.high))

    def less(self, a: Node | int, b: Node | int) -> Node:
        a, b = self._as_node(a), self._as_node(b)
        return self._node("<", (a, b), int(a.high < b.low), int(a.low < b.high))

    def negation(self, a: Node) -> Node:
        return self._node("not", (a,), 1 - a.high, 1 - a.low)

    def all(self, terms: Iterable[Node]) -> Node:
        return self._joined("and", terms, self.true, self.false)

    def any(self, terms: Iterable[Node]) -> Node:
        return self._joined("or", terms, self.false, self.true)

    def _joined(self, operation: str, terms: Iterable[Node], neutral: Node, final: Node) -> Node:
        inputs = sorted(set(terms) - {neutral}, key=lambda node: node.number)
        if final in inputs:
            return final
        # One question about suits makes fewer classes of suits than several do.
        on_suits = [node for node in inputs if not node.faces]
        if 1 < len(on_suits) < len(inputs):
            inputs = [node for node in inputs if node.faces]
            inputs.append(self._joined(operation, on_suits, neutral, final))
        if len(inputs) <= 1:
            return inputs[0] if inputs else neutral
        return self._node(operation, tuple(inputs), 0, 1)

    def choice(self, condition: Node, then: Node | int, otherwise: Node | int) -> Node:
        """`then` where the condition holds, and `otherwise` elsewhere."""
        then, otherwise = self._as_node(then), self._as_node(otherwise)
        if condition.constant:
            return then if condition.low else otherwise
        change = self.arithmetic("*", condition, self.arithmetic("-", then, otherwise))
        low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
        return self._node("+", (otherwise, change), low, high)

    def _as_node(self, value: Node | int) -> Node:
        return value if isinstance(value, Node) else self.constant(value)


def needed(root: Node) -> list[Node]:
    """The root and everything it depends on, inputs first."""
    found, waiting = {root}, [root]
    while waiting:
        fresh = set(waiting.pop().inputs) - found
        found |= fresh
        waiting += fresh
    return sorted(found, key=lambda node: node.number)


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
