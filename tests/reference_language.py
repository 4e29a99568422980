"""The bet language in one coup, as the manual tells it. Nothing here imports the package.

An undrawn card is None, and so is whatever has no value because of it.
"""

import ast
import operator
from fractions import Fraction
from functools import cache
from math import prod

from tests import reference

ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: operator.mod,
    ast.Div: lambda above, below: Fraction(above) / below,
}
COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


def _count(items, *wanted):
    drawn = [item for item in items if item is not None]
    if wanted:
        return drawn.count(*wanted)
    return sum(item is not False for item in drawn)


def _call(name, arguments, pass_over):
    if name == "count":
        return _count(*arguments)
    if name == "abs":
        return None if None in arguments else abs(*arguments)
    items = arguments[0] if len(arguments) == 1 else arguments
    if pass_over:
        items = [item for item in items if item is not None]
    if name in ("same", "straight"):
        return None not in items and reference.FUNCTIONS[name](items)
    if None in items or (name in ("min", "max") and not items):
        return None
    if name == "pattern":
        return reference.FUNCTIONS[name](items)
    return {"min": min, "max": max, "sum": sum, "any": any, "all": all}[name](items)


def _part(thing, word):
    if thing is None:
        return None
    if isinstance(thing, list):
        return [_part(card, word[:-1]) for card in thing]
    if word == "third" and thing.size == 2:
        return None
    return getattr(thing, word)


@cache
def _tree(text):
    return ast.parse(" ".join(text.split()), mode="eval").body


@cache
def _decimal(number):
    return Fraction(repr(number))


class Reader:
    """Works expressions out. `luck` gives the draws and each card's multiplier.

    An undrawn card voids `max` and its like, unless they `pass_over` it.
    """

    def __init__(self, names, defines, luck, pass_over=False):
        self.names, self.defines, self.luck, self.pass_over = names, defines, luck, pass_over

    def read(self, text):
        return self.visit(_tree(text))

    def visit(self, node):
        return getattr(self, type(node).__name__)(node)

    def Constant(self, node):
        return _decimal(node.value) if isinstance(node.value, float) else node.value

    def Name(self, node):
        if node.id in self.names:
            return self.names[node.id]
        if node.id in self.defines:
            return self.read(self.defines[node.id])
        return self.luck.draw(node.id)

    def Attribute(self, node):
        return _part(self.visit(node.value), node.attr)

    def BoolOp(self, node):
        join = all if isinstance(node.op, ast.And) else any
        return join(map(self.visit, node.values))

    def UnaryOp(self, node):
        operand = self.visit(node.operand)
        if isinstance(node.op, ast.Not):
            return not operand
        return None if operand is None else -operand

    def BinOp(self, node):
        left, right = self.visit(node.left), self.visit(node.right)
        if left is None or right is None:
            return None
        return ARITHMETIC[type(node.op)](left, right)

    def Compare(self, node):
        sides = [self.visit(side) for side in [node.left, *node.comparators]]
        if any(side is None for side in sides):
            return False
        steps = zip(node.ops, sides, sides[1:], strict=False)
        return all(COMPARISONS[type(sign)](left, right) for sign, left, right in steps)

    def IfExp(self, node):
        return self.visit(node.body if self.visit(node.test) else node.orelse)

    def List(self, node):
        return [self.visit(item) for item in node.elts]

    def Set(self, node):
        return list(set(self.List(node)))

    def ListComp(self, node):
        (loop,) = node.generators
        items = []
        for item in self.visit(loop.iter):
            names = self.names | {loop.target.id: item}
            inner = Reader(names, self.defines, self.luck, self.pass_over)
            if all(map(inner.visit, loop.ifs)):
                items.append(inner.visit(node.elt))
        return items

    def SetComp(self, node):
        return list(set(self.ListComp(node)))

    def Call(self, node):
        arguments = [self.visit(argument) for argument in node.args]
        if node.func.id == "lucky":
            return prod(self.luck.multiplier(card) for card in arguments[0] if card is not None)
        return _call(node.func.id, arguments, self.pass_over)

    Tuple = List
    GeneratorExp = ListComp
