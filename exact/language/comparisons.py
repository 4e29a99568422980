"""What each comparison operator means."""

import ast

from exact.common.errors import InputError
from exact.language.circuit import Circuit, Node
from exact.language.equality import equal, matches
from exact.language.quantities import less
from exact.language.values import Items, Text, Value, as_number, described, listing

_NEGATED = ast.NotEq | ast.GtE | ast.LtE | ast.NotIn


def compare(circuit: Circuit, operator: ast.cmpop, left: Value, right: Value) -> Node:
    """Whether a comparison holds, supposing that both its sides are defined."""
    match operator:
        case ast.Eq() | ast.NotEq():
            holds = equal(circuit, left, right)
        case ast.Lt() | ast.GtE():
            holds = less(circuit, left, right)
        case ast.Gt() | ast.LtE():
            left = as_number(left)  # first, so that an error is about the left side
            holds = less(circuit, right, left)
        case ast.In() | ast.NotIn():
            items = searched_list(circuit, left, right)
            holds = circuit.any(matches(circuit, items.entries, left))
        case _:
            raise InputError("'is' is not part of the bet language. Use == or !=.")
    if isinstance(operator, _NEGATED):
        return circuit.negation(holds)
    return holds


def searched_list(circuit: Circuit, wanted: Value, place: Value) -> Items:
    """The right side of `in`. Ranks and suits may be listed in one string, as in 'JQK'."""
    if isinstance(place, Text) and wanted.kind in ("rank", "suit"):
        signs = place.text.replace("10", "T")
        return listing(circuit, [Text(sign, circuit.true) for sign in signs])
    if not isinstance(place, Items):
        raise InputError(f"'in' needs a list, such as [8, 9], not {described(place)}.")
    return place
