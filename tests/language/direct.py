"""An expression's value in single coups, two ways: by its circuit, and by plain Python."""

import ast
import random
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import prod

import numpy as np

from exact.common.toml_file import parse_toml
from exact.engine.deals import SHAPES
from exact.language.circuit import Circuit, needed, run
from exact.language.expression import parse_expression, read_scope
from exact.language.vocabulary import Vocabulary
from tests import reference


def scope_of(toml):
    return read_scope(parse_toml(toml, "mine.toml"))


SCOPE_TEXT = """
[parameters]
meter = 12.5
[random]
die = { 1 = 1, 2 = 1, 3 = 1, 6 = 1 }
coin = { "-0.5" = 1, "1/3" = 2 }
[lucky_cards]
how_many = 5
multiplier = { 0 = 1, 2 = 5, 8 = 1 }
[define]
share = "meter / 100"
winner = "player if player.wins else banker"
lows = "[c for c in cards if c.value < 5]"
bonus = "share * die + winner.total"
"""
SCOPE = scope_of(SCOPE_TEXT)

CARDS = ["As", "Ah", "2s", "3d", "4c", "5h", "6d", "7s", "8c", "9d", "9s", "Kh", "Ks", "Qh"]


@dataclass
class Coup:
    seats: dict  # the card in each seat that is filled
    draws: dict
    multipliers: dict  # of each lucky card

    def hand(self, first_seat):
        return tuple(card for seat, card in self.seats.items() if seat % 2 == first_seat)


def _random_coup(rng, shape):
    seats = {seat: rng.choice(CARDS) for seat in shape}
    draws = {draw.name: rng.choice(draw.values) for draw in SCOPE.draws}
    multipliers = {card: rng.choice([0, 2, 2, 8]) for card in rng.sample(CARDS, 5)}
    return Coup(seats, draws, multipliers)


# Cards are laid out freely: an expression's value does not depend on the tableau.
_rng = random.Random(0)
COUPS = {shape: [_random_coup(_rng, shape) for _ in range(25)] for shape in SHAPES}


def _leaf_value(leaf, coup):
    cards = [coup.seats[seat] for seat in leaf.seats]
    match leaf.operation:
        case "total":
            return reference.total(cards)
        case "rank":
            return reference.RANKS.index(cards[0][0])
        case "suit":
            return "shdc".index(cards[0][1])
        case "draw":
            return int(coup.draws[leaf.source.name] * leaf.source.denominator)
        case "lucky":
            return prod(coup.multipliers.get(card, 1) for card in cards)


def _node_values(root, coups):
    def leaf(node):
        return np.array([_leaf_value(node, coup) for coup in coups], node.dtype)

    values = run(needed(root), {}, leaf)
    for node, array in values.items():
        assert node.low <= array.min() and array.max() <= node.high
    return np.broadcast_to(values[root], len(coups)).tolist()


def by_circuit(text, scope=SCOPE):
    """The value in each of the COUPS, or None where it is undefined."""
    expression = parse_expression(text, scope)
    circuit = Circuit()
    scalars = [expression.compile(Vocabulary(circuit, shape)) for shape in COUPS]
    assert len({(scalar.kind, scalar.denominator) for scalar in scalars}) == 1
    values = []
    for scalar, coups in zip(scalars, COUPS.values(), strict=True):
        numerators = _node_values(scalar.node, coups)
        for numerator, defined in zip(numerators, _node_values(scalar.defined, coups), strict=True):
            values.append(Fraction(numerator, scalar.denominator) if defined else None)
    return values


class _UndrawnCard:
    def __getattr__(self, word):
        raise reference.Undrawn

    def __eq__(self, other):
        raise reference.Undrawn


class _Exactly(ast.NodeTransformer):
    """Makes Python use fractions, and makes a comparison false if it reads an undrawn card."""

    def visit_Constant(self, node):
        if isinstance(node.value, float):
            return _tree(f"Fraction('{node.value}')")
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        node.left = _tree(f"Fraction({ast.unparse(node.left)})")
        return node

    def visit_Attribute(self, node):
        self.generic_visit(node)
        return _tree(f"third({ast.unparse(node.value)})") if node.attr == "third" else node

    def visit_Compare(self, node):
        self.generic_visit(node)
        searched = node.comparators[0]
        if isinstance(node.ops[0], ast.In | ast.NotIn) and isinstance(searched, ast.List):
            searched.elts = [
                _tree(f"guarded(lambda: {ast.unparse(x)}, None)") for x in searched.elts
            ]
        return _tree(f"guarded(lambda: {ast.unparse(node)})")


def _tree(text):
    return ast.parse(text, mode="eval").body


@cache
def _code(text):
    return compile(ast.unparse(_Exactly().visit(_tree(text))), "expression", "eval")


def _guarded(comparison, otherwise=False):
    try:
        return comparison()
    except reference.Undrawn:
        return otherwise


def _in_python(text, coup):
    def lucky(cards):
        return prod(coup.multipliers.get(card, 1) for card in cards if isinstance(card, str))

    words = reference.words(coup.hand(0), coup.hand(1)) | coup.draws | dict(SCOPE.parameters)
    words["third"] = lambda hand: hand.cards[2] if hand.size == 3 else _UndrawnCard()
    words |= {"Fraction": Fraction, "guarded": _guarded, "lucky": lucky}
    for name, define in SCOPE.defines:
        words[name] = eval(_code(define), words)
    try:
        return eval(_code(text), words)
    except reference.Undrawn:
        return None


def by_python(text):
    """As `by_circuit`. The tests write these expressions themselves, so Python may run them."""
    return [_in_python(text, coup) for coups in COUPS.values() for coup in coups]
