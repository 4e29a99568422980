"""The kinds of thing that an expression can stand for, and how they compare."""

from collections.abc import Sequence
from dataclasses import dataclass

from exact.common.errors import InputError, listed, quote, suggest
from exact.game.cards import COLORS, RANKS, SUITS, find_card
from exact.language.circuit import Circuit, Node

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


@dataclass(frozen=True)
class Scalar:
    """A "number", or one of the NAMED kinds. It is undefined where it reads an undrawn card."""

    kind: str
    node: Node
    defined: Node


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
    name: str
    defined: Node
    kind = "hand"


@dataclass(frozen=True)
class Items:
    """A list. Each entry has the condition under which it belongs to the list."""

    entries: tuple[tuple[Node, "Value"], ...]
    defined: Node
    kind = "list"


Value = Scalar | Seat | Text | Side | Items


def described(value: Value) -> str:
    if isinstance(value, Text):
        return f"the string {quote(value.text)}"
    return "a condition" if value.kind == "truth" else f"a {value.kind}"


def number(value: Value) -> Node:
    """As in Python, a condition counts as 0 or 1."""
    if isinstance(value, Scalar) and value.kind in ("number", "truth"):
        return value.node
    hint = {
        "hand": "Use its .total.",
        "card": "Use its .value.",
        "rank": "Ranks have no order: list them, as in ['J', 'Q', 'K'], or use .value.",
        "list": "Use count, sum, min or max on it.",
    }.get(value.kind, "Compare it with == or in.")
    raise InputError(f"A number is needed here, not {described(value)}. {hint}")


def truth(value: Value) -> Node:
    if isinstance(value, Scalar) and value.kind == "truth":
        return value.node
    raise InputError(
        f"A condition is needed here, not {described(value)}. "
        "Write a comparison, such as player.total == 7."
    )


def _has_rank(circuit: Circuit, rank: Node, name: str) -> Node:
    if rank.operation == "rank" and RANKS.index(name) < 9:
        # Ace to nine are told by value, which more shoes know and which is quicker to count.
        return circuit.equal(circuit.leaf("total", rank.seats), RANKS.index(name) + 1)
    return circuit.equal(rank, RANKS.index(name))


def _is_named(circuit: Circuit, value: Value, text: str) -> Node:
    card = find_card(text)
    if isinstance(value, Seat):
        if not (card and card.rank and card.suit):
            raise InputError(
                f"{quote(text)} is not a whole card, such as 'Kh'. For a rank, compare its .rank."
            )
        rank, suit = circuit.leaf("rank", (value.seat,)), circuit.leaf("suit", (value.seat,))
        has_suit = circuit.equal(suit, SUITS.index(card.suit))
        return circuit.all([_has_rank(circuit, rank, card.rank), has_suit])
    if not isinstance(value, Scalar) or value.kind in ("number", "truth"):
        raise InputError(
            f"Cannot compare {described(value)} with the string {quote(text)}. "
            "Strings go with .rank, .suit, .color and cards; numbers take no quotes."
        )
    if value.kind == "rank" and card and card.rank and not card.suit:
        return _has_rank(circuit, value.node, card.rank)
    names = [str(name) for name in NAMED[value.kind]]
    word = dict(zip("♠♥♦♣", SUITS, strict=True)).get(text, text.lower())
    if word not in names:
        choices = listed(map(quote, names), "or")
        hint = suggest(text, names) if value.kind == "color" else f"Use {choices}."
        raise InputError(f"{quote(text)} is not a {value.kind}. {hint}")
    return circuit.equal(value.node, names.index(word))


def equal(circuit: Circuit, a: Value, b: Value) -> Node:
    """Whether two values are equal, supposing that both are defined."""
    if isinstance(b, Text):
        return _is_named(circuit, a, b.text)
    if isinstance(a, Text):
        return _is_named(circuit, b, a.text)
    if isinstance(a, Seat) and isinstance(b, Seat):
        return circuit.all(
            circuit.equal(circuit.leaf(part, (a.seat,)), circuit.leaf(part, (b.seat,)))
            for part in ("rank", "suit")
        )
    kinds = {a.kind, b.kind}
    alike = len(kinds) == 1 or kinds == {"number", "truth"}
    if isinstance(a, Scalar) and isinstance(b, Scalar) and alike:
        return circuit.equal(a.node, b.node)
    hints = {
        "hand": "Compare its .total.",
        "list": "Use in, same or count on a list.",
        "card": "Compare its .value, .rank, .suit or .color.",
        "rank": "Put a rank in quotes, as in '9', or use .value.",
    }
    hint = next((hints[kind] for kind in hints if kind in kinds), "Compare like with like.")
    raise InputError(f"Cannot compare {described(a)} with {described(b)}. {hint}")
