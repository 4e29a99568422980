"""`a if condition else b`, for values of every kind."""

from collections.abc import Callable, Iterable

from exact.common.errors import InputError
from exact.language.circuit import Circuit, Node
from exact.language.quantities import over_one_denominator
from exact.language.values import (
    NUMERIC,
    Entry,
    Items,
    OneOf,
    Scalar,
    Value,
    described,
    list_of,
    options_of,
)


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
        return Scalar("number", circuit.choice(holds, *numerators), defined, denominator)
    if isinstance(then, Scalar) and isinstance(otherwise, Scalar):
        return Scalar(then.kind, circuit.choice(holds, then.node, otherwise.node), defined)

    options = _only_where(circuit, holds, options_of(circuit, then))
    options += _only_where(circuit, fails, options_of(circuit, otherwise))
    return OneOf(then.kind, _merged(circuit, options), defined)


def of_each_option(circuit: Circuit, value: OneOf, ask: Callable[[Value], Value]) -> Value:
    """The answer for whichever option is present."""
    *others, last = value.options
    answer = ask(last.item)
    for present, option in others:
        answer = chosen(circuit, present, ask(option), answer)
    return answer


def _only_where(circuit: Circuit, holds: Node, entries: Iterable[Entry]) -> list[Entry]:
    return [Entry(circuit.all([holds, present]), item) for present, item in entries]


def _merged(circuit: Circuit, options: Iterable[Entry]) -> tuple[Entry, ...]:
    """Each option once, so that choices among choices stay small."""
    when: dict[Value, Node] = {}
    for present, option in options:
        when[option] = circuit.any([when.get(option, circuit.false), present])
    return tuple(Entry(present, option) for option, present in when.items())
