"""The kinds of thing that an expression can stand for.

Each has a node `defined`, which is false in the coups where it reads a card that was not drawn.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from exact.common.errors import InputError, quote
from exact.game.cards import COLORS, RANKS, SUITS
from exact.language.circuit import Circuit, Node

MAX_ITEMS = 2_000

# Sets of equal items, largest first, with single items left out.
PATTERNS = ("none", "2", "2+2", "2+2+2", "3", "3+2", "3+3", "4", "4+2", "5", "6")

# A value of one of these kinds is its place in the list.
NAMED: dict[str, Sequence[object]] = {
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


@dataclass(frozen=True)
class Scalar:
    """A "number", which is `node / denominator`, or one of the NAMED kinds.

    An expression has the same kind and denominator in coups of every shape.
    """

    kind: str
    node: Node
    defined: Node
    denominator: int = 1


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
