"""When two values are equal, and so what a set holds."""

from exact.common.errors import InputError, listed, quote, suggest
from exact.game.cards import RANKS, SUIT_SIGNS, SUITS, find_card
from exact.language.circuit import Circuit, Node
from exact.language.quantities import over_one_denominator
from exact.language.values import (
    NAMED,
    NUMERIC,
    Entry,
    Items,
    OneOf,
    Scalar,
    Seat,
    Side,
    Text,
    Value,
    described,
    list_of,
)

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
    """For each entry, whether it is present and equal to the value wanted."""
    return [circuit.all([present, equal(circuit, item, wanted)]) for present, item in entries]


def same_card(circuit: Circuit, seat: int, other: int) -> Node:
    """Whether the cards in two seats agree in rank and suit."""
    agree = []
    for part in ("rank", "suit"):
        agree.append(circuit.equal(circuit.leaf(part, (seat,)), circuit.leaf(part, (other,))))
    return circuit.all(agree)


def _is_named(circuit: Circuit, value: Value, text: str) -> Node:
    """Whether a value is the card, rank, suit, colour or pattern that a string names."""
    if isinstance(value, Seat):
        return _is_card(circuit, value, text)
    if not isinstance(value, Scalar) or value.kind in NUMERIC:
        raise InputError(
            f"Cannot compare {described(value)} with the string {quote(text)}. "
            "Strings go with .rank, .suit, .color and cards; numbers take no quotes."
        )
    card = find_card(text)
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


def _is_card(circuit: Circuit, seat: Seat, text: str) -> Node:
    card = find_card(text)
    if not (card and card.rank and card.suit):
        raise InputError(
            f"{quote(text)} is not a whole card, such as 'Kh'. For a rank, compare its .rank."
        )
    rank = circuit.leaf("rank", (seat.seat,))
    suit = circuit.leaf("suit", (seat.seat,))
    has_suit = circuit.equal(suit, SUITS.index(card.suit))
    return circuit.all([_has_rank(circuit, rank, card.rank), has_suit])


def _has_rank(circuit: Circuit, rank: Node, name: str) -> Node:
    place = RANKS.index(name)
    if rank.operation == "rank" and place < RANKS.index("T"):
        # Ace to nine are told by value, which more shoes know and which is quicker to count.
        return circuit.equal(circuit.leaf("total", rank.seats), place + 1)
    return circuit.equal(rank, place)


def without_repeats(circuit: Circuit, items: Items) -> Items:
    """A list as a set: an item is left out where it equals one before it."""
    entries = []
    for place, (present, item) in enumerate(items.entries):
        repeats = []
        for earlier in items.entries[:place]:
            repeats.append(circuit.all([earlier.present, _repeats(circuit, earlier.item, item)]))
        is_new = circuit.negation(circuit.any(repeats))
        entries.append(Entry(circuit.all([present, is_new]), item))
    return list_of(circuit, entries)


def _repeats(circuit: Circuit, a: Value, b: Value) -> Node:
    """As `equal`, also for what a set may hold but == refuses. An undrawn card repeats none."""
    circuit.step()
    if isinstance(a, Text | Side) and isinstance(b, Text | Side):
        return circuit.true if a == b else circuit.false
    if isinstance(a, Items) and isinstance(b, Items):
        return _same_lists(circuit, a, b)
    return circuit.all([a.defined, b.defined, equal(circuit, a, b)])


def _same_lists(circuit: Circuit, a: Items, b: Items) -> Node:
    for present, item in a.entries + b.entries:
        if present is not circuit.true or isinstance(item, Items):
            raise InputError("Braces cannot hold filtered or nested lists. Use square brackets.")
    if len(a.entries) != len(b.entries):
        return circuit.false
    pairs = zip(a.entries, b.entries, strict=True)
    return circuit.all(_repeats(circuit, x.item, y.item) for x, y in pairs)
