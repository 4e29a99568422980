"""Proving, from its text, that what each line of a bet wins is a straight line in a parameter."""

import ast

from exact.bets.bet import Bet
from exact.bets.pays import scope_of
from exact.language.syntax import names_read, parse_source

# How an expression depends on the parameter. Those of two factors add up, as degrees do.
UNREAD, STRAIGHT, OTHERWISE = 0, 1, 2


def dependence(bet: Bet, parameter: str) -> int:
    """STRAIGHT only if no condition reads it, and every `wins` is a + b x the parameter."""
    degrees = {parameter: STRAIGHT}
    for name, text in scope_of(bet).defines:
        degrees[name] = _degree(parse_source(text).tree, degrees)

    conditions = [bet.offered_when, *(line.when for line in bet.lines)]
    if any(_degree(parse_source(text).tree, degrees) for text in conditions if text):
        return OTHERWISE
    amounts = [parse_source(line.wins).tree for line in bet.lines if line.wins]
    return max((_degree(tree, degrees) for tree in amounts), default=UNREAD)


def _degree(tree: ast.expr, degrees: dict[str, int]) -> int:
    """`degrees` has those of the names that may depend on the parameter."""
    if not any(degrees.get(name) for name in names_read(tree)):
        return UNREAD
    match tree:
        case ast.Name(id=name):
            return degrees[name]
        case ast.UnaryOp(op=ast.UAdd() | ast.USub(), operand=term):
            return _degree(term, degrees)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub(), right=right):
            return max(_degree(left, degrees), _degree(right, degrees))
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            return min(_degree(left, degrees) + _degree(right, degrees), OTHERWISE)
        case ast.BinOp(left=left, op=ast.Div(), right=right) if not _degree(right, degrees):
            return _degree(left, degrees)
        case ast.IfExp(test=test, body=then, orelse=otherwise) if not _degree(test, degrees):
            return max(_degree(then, degrees), _degree(otherwise, degrees))
    return OTHERWISE
