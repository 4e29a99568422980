"""The functions of the bet language."""

from collections.abc import Callable, Sequence
from itertools import combinations

from exact.common.errors import InputError
from exact.game.cards import RANKS
from exact.game.coup import MOST_CARDS
from exact.language.circuit import Circuit, Node
from exact.language.values import PATTERNS, Items, Scalar, Value, described, equal, number, truth

Arguments = Sequence[Value]


def condition(circuit: Circuit, holds: Node, *read: Value) -> Scalar:
    """A condition, which is false wherever something that it reads is undefined."""
    return Scalar("truth", circuit.all([holds, *(each.defined for each in read)]), circuit.true)


def listing(circuit: Circuit, values: Arguments) -> Items:
    entries = tuple((circuit.true, value) for value in values)
    return Items(entries, circuit.all(value.defined for value in values))


def _items(circuit: Circuit, arguments: Arguments) -> Items:
    """One list, or several values that stand for a list of them."""
    if len(arguments) > 1:
        return listing(circuit, arguments)
    if not arguments or not isinstance(arguments[0], Items):
        found = described(arguments[0]) if arguments else "nothing"
        raise InputError(f"This function takes a list, such as cards.values, not {found}.")
    return arguments[0]


def matches(circuit: Circuit, items: Items, wanted: Value) -> list[Node]:
    return [circuit.all([there, equal(circuit, item, wanted)]) for there, item in items.entries]


def _abs(circuit: Circuit, arguments: Arguments) -> Scalar:
    if len(arguments) != 1:
        raise InputError("abs takes one number, as in abs(player.total - 5).")
    node = number(arguments[0])
    size = circuit.arithmetic("max", node, circuit.arithmetic("-", 0, node))
    return Scalar("number", circuit.arithmetic("max", size, 0), arguments[0].defined)


def _extreme(circuit: Circuit, which: str, entries: Sequence[tuple[Node, Node]]) -> Node:
    ends = [node.low if which == "max" else node.high for _, node in entries]
    result = neutral = circuit.constant((min if which == "max" else max)(ends, default=0))
    for there, node in entries:
        result = circuit.arithmetic(which, result, circuit.choice(there, node, neutral))
    return result


def _min_or_max(which: str) -> Callable[[Circuit, Arguments], Scalar]:
    def function(circuit: Circuit, arguments: Arguments) -> Scalar:
        items = _items(circuit, arguments)
        entries = [(there, number(item)) for there, item in items.entries]
        defined = circuit.all([items.defined, circuit.any(there for there, _ in entries)])
        return Scalar("number", _extreme(circuit, which, entries), defined)

    return function


def _sum(circuit: Circuit, arguments: Arguments) -> Scalar:
    items = _items(circuit, arguments)
    terms = (circuit.arithmetic("*", there, number(item)) for there, item in items.entries)
    return Scalar("number", circuit.total(terms), items.defined)


def _count(circuit: Circuit, arguments: Arguments) -> Scalar:
    if len(arguments) > 2:
        raise InputError("count takes a list and one thing to look for: count(cards.values, 9).")
    items = _items(circuit, arguments[:1])
    if arguments[1:]:
        counted = matches(circuit, items, arguments[1])
    else:
        counted = [
            circuit.all([there, truth(item)]) if item.kind == "truth" else there
            for there, item in items.entries
        ]
    return Scalar("number", circuit.total(counted), circuit.all(a.defined for a in arguments))


def _any(circuit: Circuit, arguments: Arguments) -> Scalar:
    items = _items(circuit, arguments)
    holds = circuit.any(circuit.all([there, truth(item)]) for there, item in items.entries)
    return condition(circuit, holds, items)


def _all(circuit: Circuit, arguments: Arguments) -> Scalar:
    items = _items(circuit, arguments)
    each = (circuit.any([circuit.negation(there), truth(item)]) for there, item in items.entries)
    return condition(circuit, circuit.all(each), items)


def _same(circuit: Circuit, arguments: Arguments) -> Scalar:
    items = _items(circuit, arguments)
    agree = (
        circuit.any([circuit.negation(circuit.all([a_there, b_there])), equal(circuit, a, b)])
        for (a_there, a), (b_there, b) in combinations(items.entries, 2)
    )
    return condition(circuit, circuit.all(agree), items)


def _equal_to_earlier(circuit: Circuit, items: Items) -> list[list[Node]]:
    """For each entry, whether it equals each one before it."""
    return [
        [
            circuit.all([there, match])
            for match in matches(circuit, Items(items.entries[:place], items.defined), item)
        ]
        for place, (there, item) in enumerate(items.entries)
    ]


def _pattern(circuit: Circuit, arguments: Arguments) -> Scalar:
    items = _items(circuit, arguments)
    if len(items.entries) > MOST_CARDS:
        raise InputError(f"pattern takes at most {MOST_CARDS} items, as in pattern(cards.ranks).")
    # The number of equal pairs, with the number of repeats, tells every pattern from the rest.
    earlier = _equal_to_earlier(circuit, items)
    pairs = circuit.total(match for row in earlier for match in row)
    repeats = circuit.total(circuit.any(row) for row in earlier)
    result = circuit.false
    for place, name in enumerate(PATTERNS[1:], 1):
        sets = [int(size) for size in name.split("+")]
        same_pairs = circuit.equal(pairs, sum(size * (size - 1) // 2 for size in sets))
        same_repeats = circuit.equal(repeats, sum(sets) - len(sets))
        result = circuit.choice(circuit.all([same_pairs, same_repeats]), place, result)
    return Scalar("pattern", result, items.defined)


def _straight(circuit: Circuit, arguments: Arguments) -> Scalar:
    items = _items(circuit, arguments)
    ace_low = []
    for there, item in items.entries:
        if not isinstance(item, Scalar) or item.kind != "rank":
            raise InputError("straight takes ranks, as in straight(first_four.ranks).")
        ace_low.append((there, item.node))
    ace_high = [(t, circuit.choice(circuit.equal(r, 0), len(RANKS), r)) for t, r in ace_low]
    span = circuit.arithmetic("-", circuit.total(there for there, _ in ace_low), 1)
    in_a_row = circuit.any(
        circuit.equal(
            circuit.arithmetic("-", _extreme(circuit, "max", run), _extreme(circuit, "min", run)),
            span,
        )
        for run in (ace_low, ace_high)
    )
    repeat = circuit.any(match for row in _equal_to_earlier(circuit, items) for match in row)
    return condition(circuit, circuit.all([in_a_row, circuit.negation(repeat)]), items)


FUNCTIONS: dict[str, Callable[[Circuit, Arguments], Scalar]] = {
    "abs": _abs,
    "min": _min_or_max("min"),
    "max": _min_or_max("max"),
    "sum": _sum,
    "count": _count,
    "any": _any,
    "all": _all,
    "same": _same,
    "pattern": _pattern,
    "straight": _straight,
}
