"""Noticing what an expression probably does not mean, such as a comparison that never holds.

The compiler reports each comparison once for every shape of coup and every turn of a loop.
A warning is given only for what is proved of them all.
"""

import ast
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from exact.common.errors import quote
from exact.language.circuit import Circuit, Node, needed
from exact.language.comparisons import searched_list
from exact.language.equality import equal
from exact.language.impossible import never_holds
from exact.language.values import Items, Scalar, Side, Value, options_of

_HANDS = frozenset({"player", "banker"})
_TENS = range(10, 14)  # what a ten or a picture may be thought to be worth

_NEVER_HOLDS = "can never hold"
_ALWAYS_HOLDS = "always holds"
_NEVER_MATCHES = "looks for a match that can never happen"
_ABOUT_TENS = (
    "compares a card's value with 10 or more. "
    "Values run from 0 to 9: tens and pictures are worth 0; .rank tells them apart."
)


@dataclass
class _Claim:
    """Something that should hold in some coup. If it cannot, `text` has this `fault`."""

    text: str
    fault: str
    tests: set[Node] = field(default_factory=set)
    pairs: list[tuple[Value, Value]] = field(default_factory=list)  # what the tests compare


class Review:
    """What is noticed while one expression is compiled for every shape."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._claims: dict[Hashable, _Claim] = {}
        self._totals_read: set[str] = set()
        self._voided: str | None = None

    @property
    def reads_result(self) -> bool:
        return self._totals_read == _HANDS

    def note_word(self, word: str) -> None:
        """A word about the coup was read, or about either hand."""
        if word in ("tie", "margin", "wins"):
            self._totals_read |= _HANDS

    def note_attribute(self, owner: Value, word: str) -> None:
        self.note_word(word)
        for _, option in options_of(self._circuit, owner):
            if word == "total" and isinstance(option, Side):
                self._totals_read.add(option.name)

    def note_comparison(
        self, text: str, operator: ast.cmpop, place: Hashable, sides: Sequence[Value], holds: Node
    ) -> None:
        """One operator and its two sides. `place` tells it from every other in the text."""
        left, right = sides
        if isinstance(operator, ast.In | ast.NotIn):
            items = searched_list(self._circuit, left, right)
            self.note_search(text, place, items, left)
            self._note_undrawn(text, items, left)
        elif isinstance(operator, ast.NotEq) or _compares_value_with_ten(left, right):
            fails = self._circuit.negation(holds)
            self._claim(place, text, _ALWAYS_HOLDS, fails).pairs.append((left, right))
        self._claim(place, text, _NEVER_HOLDS, holds).pairs.append((left, right))

    def note_chain(self, text: str, place: Hashable, holds: Node) -> None:
        """A chain such as 5 < x < 3 can fail though each link could hold."""
        self._claim(place, text, _NEVER_HOLDS, holds)

    def note_search(self, text: str, place: Hashable, items: Items, wanted: Value) -> None:
        """Each item that `in` or `count` looks at should be able to match."""
        for position, (_, item) in enumerate(items.entries):
            match = equal(self._circuit, item, wanted)
            claim = self._claim((place, position), text, _NEVER_MATCHES, match)
            claim.pairs.append((wanted, item))

    def _note_undrawn(self, text: str, items: Items, wanted: Value) -> None:
        """Whether one undrawn card makes `in` false while other items could match."""
        false = self._circuit.false
        some_drawn = any(item.defined is not false for _, item in items.entries)
        if items.defined is false and wanted.defined is not false and some_drawn:
            self._voided = text

    def _claim(self, place: Hashable, text: str, fault: str, test: Node) -> _Claim:
        claim = self._claims.setdefault((place, fault), _Claim(text, fault))
        claim.tests.add(test)
        return claim

    def warning(self) -> str | None:
        """The first thing that looks like a mistake."""
        for claim in self._claims.values():
            if never_holds(claim.tests):
                return f"{quote(claim.text, 100)} {_complaint(claim)}"
        if self._voided:
            return (
                f"{quote(self._voided, 100)} is false unless every card in its list is drawn. "
                "To test each card by itself, use count(list, x) or a loop in any(...)."
            )
        return None


def _compares_value_with_ten(a: Value, b: Value) -> bool:
    return (_is_ten(a) and _is_card_value(b)) or (_is_ten(b) and _is_card_value(a))


def _is_ten(value: Value) -> bool:
    if not isinstance(value, Scalar) or value.kind != "number":
        return False
    return value.node.constant and value.denominator == 1 and value.node.low in _TENS


def _is_card_value(value: Value) -> bool:
    """Whether a number is from 0 to 9, and comes from the values of single cards."""
    if not isinstance(value, Scalar) or (value.node.low, value.node.high) != (0, 9):
        return False
    nodes = needed(value.node)
    if any(node.operation == "%" for node in nodes):  # a total, worked out by hand
        return False
    return any(node.operation == "total" and len(node.seats) == 1 for node in nodes)


def _complaint(claim: _Claim) -> str:
    """What is wrong, and why, as far as the ranges of the two sides show."""
    if any(_compares_value_with_ten(*pair) for pair in claim.pairs):
        return _ABOUT_TENS
    left = _span([pair[0] for pair in claim.pairs])
    right = _span([pair[1] for pair in claim.pairs])
    if left and right:
        return f"{claim.fault}. It compares {left} with {right}. Check the numbers."
    return f"{claim.fault}. Check what it compares."


def _span(values: Sequence[Value]) -> str | None:
    """The range of some numbers, in words. None if they are not numbers."""
    ends = []
    for value in values:
        if not isinstance(value, Scalar) or value.kind != "number":
            return None
        ends.append(Fraction(value.node.low, value.denominator))
        ends.append(Fraction(value.node.high, value.denominator))
    if not ends:
        return None
    if min(ends) == max(ends):
        return str(ends[0])
    return f"a number from {min(ends)} to {max(ends)}"
