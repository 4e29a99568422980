"""The kinds of thing that an expression can stand for, and their arithmetic and comparisons.

Each has a node `defined`, which is false in the coups where it reads a card that was not drawn.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from exact.common.errors import InputError, listed, quote, suggest
from exact.game.cards import COLORS, RANKS, SUIT_SIGNS, SUITS, find_card
from exact.language.circuit import Circuit, Node, require_in_range

MAX_ITEMS = 2_000

# Sets of equal items, largest first, with single items left out.
PATTERNS = ("none", "2", "2+2", "2+2+2", "3", "3+2", "3+3", "4", "4+2", "5", "6")

# A value of one of these kinds is its index in the list.
NAMED: dict[str, Sequence[str | bool]] = {
    "truth": (False, True),
    "rank": RANKS,
    "suit": SUITS,
    "color": tuple(sorted(set(COLORS))),
    "pattern": PATTERNS,
}

# As in Python, a condition counts as 0 or 1.
NUMERIC = frozenset({"number", "truth"})

_TO_GET_A_NUMBER = {
    "hand": "Use its .total.",
    "card": "Use its .value.",
    "rank": "Ranks have no order: list them, as in ['J', 'Q', 'K'], or use .value.",
    "list": "Use count, sum, min or max on it.",
}


@dataclass(eq=False, slots=True)
class Scalar:
    """A "number", which is `node / denominator`, or one of the NAMED kinds.

    An expression has the same kind and denominator in coups of every shape.
    """

    kind: str
    node: Node
    defined: Node
    denominator: int = 1
    literal: bool = False  # worked out from written numbers and parameters alone
    is_card_value: bool = False


@dataclass(frozen=True)
class Seat:
    """A card on the table."""

    seat: int
    defined: Node
    kind = "card"


@dataclass(frozen=True)
class Text:
    """A string in quotes. What it is compared with decides what it means."""

    text: str
    defined: Node
    kind = "string"


@dataclass(frozen=True)
class Side:
    """Player's hand or Banker's."""

    name: str
    defined: Node
    kind = "hand"


class Entry(NamedTuple):
    """An item, and the condition under which it is there."""

    present: Node
    item: Value


@dataclass(frozen=True, eq=False)
class Items:
    """A list. It is defined where every item that is present is."""

    entries: tuple[Entry, ...]
    defined: Node
    kind = "list"


@dataclass(frozen=True, eq=False)
class OneOf:
    """A card, hand or string that a condition picks. One option is present in each coup."""

    kind: str
    options: tuple[Entry, ...]
    defined: Node


Value = Scalar | Seat | Text | Side | Items | OneOf


def described(value: Value) -> str:
    """A value's kind, as it reads in a message."""
    if isinstance(value, Text):
        return f"the string {quote(value.text)}"
    if value.kind == "truth":
        return "a condition"
    return f"a {value.kind}"


def are_card_values(numbers: Iterable[Value]) -> bool:
    """Whether any is a card's value, and the rest are too or else are written numbers under 10."""
    scalars = list(map(as_number, numbers))
    rest = [number for number in scalars if not number.is_card_value]
    under_ten = all(number.literal and number.node.low < 10 * number.denominator for number in rest)
    return under_ten and len(rest) < len(scalars)


def as_number(value: Value) -> Scalar:
    """The value, if it can be computed with."""
    if isinstance(value, Scalar) and value.kind in NUMERIC:
        return value
    hint = _TO_GET_A_NUMBER.get(value.kind, "Compare it with == or in.")
    raise InputError(f"A number is needed here, not {described(value)}. {hint}")


def truth(value: Value) -> Node:
    """The node of a value that must be a condition."""
    if isinstance(value, Scalar) and value.kind == "truth":
        return value.node
    raise InputError(
        f"A condition is needed here, not {described(value)}. "
        "Write a comparison, such as player.total == 7."
    )


def condition(circuit: Circuit, holds: Node, *read: Value) -> Scalar:
    """A condition, which is false wherever something that it reads is undefined."""
    defined = [value.defined for value in read]
    return Scalar("truth", circuit.all([holds, *defined]), circuit.true)


def list_of(circuit: Circuit, entries: Iterable[Entry]) -> Items:
    """A list whose items need not all be present."""
    entries = tuple(entries)
    if len(entries) > MAX_ITEMS:
        raise InputError(f"This list can have over {MAX_ITEMS:,} items. Use a shorter one.")
    defined = circuit.all(circuit.implies(present, item.defined) for present, item in entries)
    return Items(entries, defined)


def listing(circuit: Circuit, values: Iterable[Value]) -> Items:
    """A list whose items are all present."""
    return list_of(circuit, (Entry(circuit.true, value) for value in values))


def options_of(circuit: Circuit, value: Value) -> tuple[Entry, ...]:
    """Each thing that a value can be, and when."""
    if isinstance(value, OneOf):
        return value.options
    return (Entry(circuit.true, value),)


def constant(circuit: Circuit, value: Fraction | int) -> Scalar:
    require_in_range(value.denominator)
    node = circuit.constant(value.numerator)
    return Scalar("number", node, circuit.true, value.denominator, literal=True)


def over_one_denominator(circuit: Circuit, values: Sequence[Value]) -> tuple[list[Node], int]:
    """The numerators of some numbers over their least common denominator, and that."""
    numbers = [as_number(value) for value in values]
    if all(number.denominator == 1 for number in numbers):
        return [number.node for number in numbers], 1
    common = lcm(*(number.denominator for number in numbers))
    require_in_range(common)
    return [circuit.arithmetic("*", x.node, common // x.denominator) for x in numbers], common


def calculate(circuit: Circuit, operation: str, left: Value, right: Value) -> Scalar:
    """One of + - * %."""
    left, right = as_number(left), as_number(right)
    if operation == "*":
        numerators = [left.node, right.node]
        denominator = left.denominator * right.denominator
        require_in_range(denominator)
    else:
        numerators, denominator = over_one_denominator(circuit, [left, right])
    node = circuit.arithmetic(operation, *numerators)
    if left.literal and right.literal:  # in lowest terms, so that denominators do not pile up
        return constant(circuit, Fraction(node.low, denominator))
    return Scalar("number", node, circuit.all([left.defined, right.defined]), denominator)


def absolute(circuit: Circuit, node: Node) -> Node:
    size = circuit.arithmetic("max", node, circuit.arithmetic("-", 0, node))
    # This changes no value. It tells the range that nothing is below 0.
    return circuit.arithmetic("max", size, 0)


def chosen(circuit: Circuit, holds: Node, then: Value, otherwise: Value) -> Value:
    """One value where a condition holds, and another elsewhere. Only that one is read."""
    kinds = {then.kind, otherwise.kind}
    if len(kinds) > 1 and kinds != NUMERIC:
        raise InputError(
            f"This gives {described(then)} or {described(otherwise)}. "
            "Put things of one kind before 'if' and after 'else'."
        )
    fails = circuit.negation(holds)
    if isinstance(then, Items) and isinstance(otherwise, Items):
        entries = _only_where(circuit, holds, then.entries)
        entries += _only_where(circuit, fails, otherwise.entries)
        return list_of(circuit, entries)

    defined = circuit.choice(holds, then.defined, otherwise.defined)
    if "number" in kinds:
        numerators, denominator = over_one_denominator(circuit, [then, otherwise])
        node, is_value = circuit.choice(holds, *numerators), are_card_values([then, otherwise])
        return Scalar("number", node, defined, denominator, is_card_value=is_value)
    if isinstance(then, Scalar) and isinstance(otherwise, Scalar):
        return Scalar(then.kind, circuit.choice(holds, then.node, otherwise.node), defined)

    when: dict[Value, Node] = {}  # each option once, so that choices among choices stay small
    for picked, value in ((holds, then), (fails, otherwise)):
        for present, option in _only_where(circuit, picked, options_of(circuit, value)):
            when[option] = circuit.any([when.get(option, circuit.false), present])
    return OneOf(then.kind, tuple(map(Entry, when.values(), when)), defined)


def _only_where(circuit: Circuit, holds: Node, entries: Iterable[Entry]) -> list[Entry]:
    return [Entry(circuit.all([holds, present]), item) for present, item in entries]


_TO_COMPARE = {
    "hand": "Compare its .total.",
    "list": "Use in, same or count on a list.",
    "card": "Compare its .value, .rank, .suit or .color.",
    "rank": "Put a rank in quotes, as in '9', or use .value.",
}


def equal(circuit: Circuit, a: Value, b: Value) -> Node:
    """Whether two values are equal, supposing that both are defined."""
    if isinstance(a, OneOf):
        return circuit.any(matches(circuit, a.options, b))
    if isinstance(b, OneOf):
        return circuit.any(matches(circuit, b.options, a))
    if isinstance(b, Text):
        return _is_named(circuit, a, b.text)
    if isinstance(a, Text):
        return _is_named(circuit, b, a.text)
    if isinstance(a, Seat) and isinstance(b, Seat):
        return same_card(circuit, a.seat, b.seat)

    kinds = {a.kind, b.kind}
    if kinds <= NUMERIC:
        numerators, _ = over_one_denominator(circuit, [a, b])
        return circuit.equal(*numerators)
    if isinstance(a, Scalar) and isinstance(b, Scalar) and a.kind == b.kind:
        return circuit.equal(a.node, b.node)
    hints = (hint for kind, hint in _TO_COMPARE.items() if kind in kinds)
    hint = next(hints, "Compare like with like.")
    raise InputError(f"Cannot compare {described(a)} with {described(b)}. {hint}")


def matches(circuit: Circuit, entries: tuple[Entry, ...], wanted: Value) -> list[Node]:
    """For each entry, whether it is present, was drawn, and equals the value wanted."""
    return [
        circuit.all([present, item.defined, equal(circuit, item, wanted)])
        for present, item in entries
    ]


def same_card(circuit: Circuit, seat: int, other: int) -> Node:
    """Whether the cards in two seats agree in rank and suit."""
    return circuit.all(
        circuit.equal(circuit.leaf(part, (seat,)), circuit.leaf(part, (other,)))
        for part in ("rank", "suit")
    )


def _is_named(circuit: Circuit, value: Value, text: str) -> Node:
    """Whether a value is the card, rank, suit, colour or pattern that a string names."""
    card = find_card(text)
    if isinstance(value, Seat):
        if not (card and card.rank and card.suit):
            raise InputError(
                f"{quote(text)} is not a whole card, such as 'Kh'. For a rank, compare its .rank."
            )
        rank, suit = (circuit.leaf(part, (value.seat,)) for part in ("rank", "suit"))
        has_suit = circuit.equal(suit, SUITS.index(card.suit))
        return circuit.all([_has_rank(circuit, rank, card.rank), has_suit])
    if not isinstance(value, Scalar) or value.kind in NUMERIC:
        raise InputError(
            f"Cannot compare {described(value)} with the string {quote(text)}. "
            "Strings go with .rank, .suit, .color and cards; numbers take no quotes."
        )
    if value.kind == "rank" and card and card.rank and not card.suit:
        return _has_rank(circuit, value.node, card.rank)

    names = [str(name) for name in NAMED[value.kind]]
    name = SUIT_SIGNS.get(text, text.lower())
    if name in names:
        return circuit.equal(value.node, names.index(name))
    hint = f"Use {listed(map(quote, names), 'or')}."
    if value.kind == "color":
        hint = suggest(text, names)
    raise InputError(f"{quote(text)} is not a {value.kind}. {hint}")


def _has_rank(circuit: Circuit, rank: Node, name: str) -> Node:
    index = RANKS.index(name)
    if rank.operation == "rank" and index < RANKS.index("T"):
        # Ace to nine are told by value, which more shoes know and which is quicker to count.
        return circuit.equal(circuit.leaf("total", rank.seats), index + 1)
    return circuit.equal(rank, index)


def without_repeats(circuit: Circuit, items: Items) -> Items:
    """A list as a set: an item is left out where it equals one before it."""
    entries = []
    for index, (present, item) in enumerate(items.entries):
        repeats = [
            circuit.all([earlier.present, _repeats(circuit, earlier.item, item)])
            for earlier in items.entries[:index]
        ]
        is_new = circuit.negation(circuit.any(repeats))
        entries.append(Entry(circuit.all([present, is_new]), item))
    return list_of(circuit, entries)


def _repeats(circuit: Circuit, a: Value, b: Value) -> Node:
    """As `equal`, also for what a set may hold but == refuses. An undrawn card repeats none."""
    circuit.step()
    if isinstance(a, Text | Side) and isinstance(b, Text | Side):
        return circuit.true if a == b else circuit.false
    if not (isinstance(a, Items) and isinstance(b, Items)):
        return circuit.all([a.defined, b.defined, equal(circuit, a, b)])
    for present, item in a.entries + b.entries:
        if present is not circuit.true or isinstance(item, Items):
            raise InputError("Braces cannot hold filtered or nested lists. Use square brackets.")
    if len(a.entries) != len(b.entries):
        return circuit.false
    pairs = zip(a.entries, b.entries, strict=True)
    return circuit.all(_repeats(circuit, x.item, y.item) for x, y in pairs)


def compare(circuit: Circuit, operator: ast.cmpop, left: Value, right: Value) -> Node:
    """Whether a comparison holds, supposing that its sides are defined.

    `in` tests each item by itself, so a list with an undrawn card may still hold a match.
    """
    match operator:
        case ast.Eq() | ast.NotEq():
            holds = equal(circuit, left, right)
        case ast.Lt() | ast.GtE():
            holds = circuit.less(*over_one_denominator(circuit, [left, right])[0])
        case ast.Gt() | ast.LtE():
            holds = circuit.less(*reversed(over_one_denominator(circuit, [left, right])[0]))
        case ast.In() | ast.NotIn() if isinstance(right, Items):
            holds = circuit.any(matches(circuit, right.entries, left))
        case ast.In() | ast.NotIn():
            raise InputError(f"'in' needs a list, such as [8, 9], not {described(right)}.")
        case _:
            raise InputError("'is' is not part of the bet language. Use == or !=.")
    if isinstance(operator, ast.NotEq | ast.GtE | ast.LtE | ast.NotIn):
        return circuit.negation(holds)
    return holds
