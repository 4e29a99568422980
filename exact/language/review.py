"""Noticing what an expression probably does not mean.

The compiler reports each comparison once for every shape of coup and every turn of a loop. A
warning is given only for what is proved of them all.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import prod

import numpy as np

from exact.common.errors import quote
from exact.game.cards import RANKS
from exact.language.circuit import Node, needed, run
from exact.language.scope import Draw
from exact.language.values import Scalar, Value

# Beyond these, a proof is not tried.
_MOST_TESTS = 40
_MOST_NODES = 200
_MOST_CASES = 3_000

_LOGICAL = ("==", "<", "not", "and", "or")
_TENS = range(10, 14)  # what a ten or a picture may be thought to be worth


@dataclass
class _Claim:
    """Tests of which some should hold in some coup, and the pairs of values that they compare."""

    tests: set[Node] = field(default_factory=set)
    pairs: list[Sequence[Value]] = field(default_factory=list)


class Review:
    """What is noticed while one expression is compiled for every shape."""

    def __init__(self) -> None:
        self._claims: dict[tuple[str, str, Hashable], _Claim] = {}

    def claim(self, text: str, fault: str, key: Hashable, test: Node, *pair: Value) -> None:
        """The text has this fault if no test with this key can hold."""
        claim = self._claims.setdefault((text, fault, key), _Claim())
        claim.tests.add(test)
        claim.pairs += [pair] if pair else []

    def warnings(self) -> tuple[str, ...]:
        """One for each part of the text that looks like a mistake."""
        found: dict[str, str] = {}
        for (text, fault, _), claim in self._claims.items():
            if text not in found and _never_holds(claim.tests):
                found[text] = f"{quote(text, 100)} {fault}. {_advice(claim.pairs)}"
        return tuple(found.values())


def _advice(pairs: Sequence[Sequence[Value]]) -> str:
    spans = list(filter(None, map(_span, zip(*pairs, strict=True))))
    if len(spans) == 2:
        return f"It compares {spans[0]} with {spans[1]}. Check the numbers."
    return "Check what it compares."


def _span(values: Sequence[Value]) -> str | None:
    """The range of some numbers, in words. None if they are not numbers."""
    ends = set()
    for value in values:
        if not isinstance(value, Scalar) or value.kind != "number":
            return None
        ends |= {Fraction(end, value.denominator) for end in (value.node.low, value.node.high)}
    return str(min(ends)) if len(ends) == 1 else f"a number from {min(ends)} to {max(ends)}"


def _never_holds(tests: set[Node]) -> bool:
    undecided = [test for test in tests if test.high]
    if len(undecided) > _MOST_TESTS or any(test.constant for test in undecided):
        return False
    return all(map(_refuted, undecided))


def _refuted(test: Node) -> bool:
    def is_inner_test(node: Node) -> bool:
        return node is not test and node.operation in _LOGICAL

    # Freeing only the leaves proves more. Freeing the tests inside too often leaves fewer cases.
    return _always_fails(test, lambda node: False) or _always_fails(test, is_inner_test)


def _always_fails(test: Node, also_free: Callable[[Node], bool]) -> bool:
    """Set nodes free to take any value, whatever the others take: every real coup, and more."""
    nodes = needed(test, stop=also_free)
    free = {
        node: node.source.numerators if isinstance(node.source, Draw) else _values(node)
        for node in nodes
        if also_free(node) or not (node.inputs or node.constant)
    }
    if len(nodes) > _MOST_NODES or prod(map(len, free.values())) > _MOST_CASES:
        return False
    axes = np.ix_(*(np.array(cases, node.dtype) for node, cases in free.items()))
    known = dict(zip(free, axes, strict=True))
    return not run([node for node in nodes if node not in free], known, known.__getitem__)[
        test
    ].any()


def _values(node: Node) -> range:
    """Cut short just past the limit, since len() of a huge range overflows."""
    return range(node.low, node.high + 1)[: _MOST_CASES + 1]


def ten_beside_a_value(a: Value, b: Value) -> int | None:
    """The number from 10 to 13 that is compared with a card's value, if one is."""
    for number, value in ((a, b), (b, a)):
        if not (isinstance(number, Scalar) and number.literal and number.denominator == 1):
            continue
        if number.node.low in _TENS and _is_value(value):
            return number.node.low
    return None


def about_tens(text: str, ten: int) -> str:
    rewritten, changes = re.subn(rf"(?<![\w.]){ten}(?![\w.])", "0", text)
    if not changes or "<" in text or ">" in text:
        rewritten = ".value == 0"
    return (
        f"{quote(text, 100)} compares a card's value with {ten}, but values run from 0 to 9: tens "
        f"and pictures are worth 0. For any of them, write {rewritten}. For one rank, use .rank or "
        f".ranks, as in .rank == '{RANKS[ten - 1]}'."
    )


def _is_value(value: Value) -> bool:
    """Whether a number is from 0 to 9, and comes from the values of single cards."""
    if not isinstance(value, Scalar) or (value.node.low, value.node.high) != (0, 9):
        return False
    nodes = needed(value.node)
    if value.denominator > 1 or any(node.operation == "%" for node in nodes):  # a total, by hand
        return False
    return any(node.operation == "total" and len(node.seats) == 1 for node in nodes)
