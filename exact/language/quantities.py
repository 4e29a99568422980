"""Exact arithmetic on numbers that are a whole node over a fixed denominator."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from exact.common.errors import InputError
from exact.language.circuit import Circuit, Node, require_in_range
from exact.language.values import Scalar, Value, as_number


def constant(circuit: Circuit, value: Fraction | int) -> Scalar:
    """A number that is the same in every coup."""
    require_in_range(value.denominator)
    return Scalar("number", circuit.constant(value.numerator), circuit.true, value.denominator)


def in_lowest_terms(circuit: Circuit, number: Scalar) -> Scalar:
    """A constant with its denominator as small as can be."""
    lowest = Fraction(number.node.low, number.denominator)
    return Scalar("number", circuit.constant(lowest.numerator), number.defined, lowest.denominator)


def over_one_denominator(circuit: Circuit, values: Sequence[Value]) -> tuple[list[Node], int]:
    """The numerators of some numbers over their least common denominator, and that."""
    numbers = [as_number(value) for value in values]
    denominator = lcm(*(number.denominator for number in numbers))
    require_in_range(denominator)
    numerators = []
    for number in numbers:
        node = number.node
        if number.denominator != denominator:
            node = circuit.arithmetic("*", node, denominator // number.denominator)
        numerators.append(node)
    return numerators, denominator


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
    return Scalar("number", node, circuit.all([left.defined, right.defined]), denominator)


def reciprocal(circuit: Circuit, divisor: Scalar) -> Scalar:
    """One over a constant."""
    if divisor.node.low == 0 or divisor.defined is not circuit.true:
        raise InputError("This divides by zero. Divide by another number.")
    return constant(circuit, Fraction(divisor.denominator, divisor.node.low))


def less(circuit: Circuit, left: Value, right: Value) -> Node:
    """Whether one number is below another, supposing that both are defined."""
    numerators, _ = over_one_denominator(circuit, [left, right])
    return circuit.less(*numerators)


def absolute(circuit: Circuit, node: Node) -> Node:
    size = circuit.arithmetic("max", node, circuit.arithmetic("-", 0, node))
    # This changes no value. It tells the range that nothing is below 0.
    return circuit.arithmetic("max", size, 0)
