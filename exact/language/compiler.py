"""From the tree of an expression to its value in a circuit, for coups of one shape."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from exact.common.errors import InputError, quote, suggest
from exact.language import quantities
from exact.language.choosing import chosen
from exact.language.circuit import Circuit, Node
from exact.language.comparisons import compare
from exact.language.equality import without_repeats
from exact.language.functions import FUNCTIONS, lucky
from exact.language.review import Review
from exact.language.scope import Scope
from exact.language.syntax import GRAMMAR, Loop, Source, names_read, own_offset, parse_source
from exact.language.values import (
    Entry,
    Items,
    Scalar,
    Text,
    Value,
    as_number,
    condition,
    list_of,
    listing,
    truth,
)
from exact.language.vocabulary import COUP_WORDS, Vocabulary

FUNCTION_NAMES = (*FUNCTIONS, "lucky")

_BLIND_TO_REPEATS = ("any", "all", "min", "max", "same")

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Mod: "%"}
_SIGNS = {ast.UAdd: "+", ast.USub: "-"}


class Compiler:
    """Compiles expressions in one scope. Each define is compiled once, however often it is read."""

    def __init__(self, words: Vocabulary, scope: Scope, review: Review | None = None) -> None:
        self.words = words
        self.scope = scope
        self.review = review
        self._parameters = dict(scope.parameters)
        self._draws = {draw.name: draw for draw in scope.draws}
        self._defines = {name: parse_source(text) for name, text in scope.defines}
        self._compiled: dict[str, Value] = words.circuit.memo.setdefault((words.shape, scope), {})

        # The names that depend on neither the cards nor chance.
        self.constants = set(self._parameters)
        for name, source in self._defines.items():
            if source.names <= self.constants:
                self.constants.add(name)

    def compile(self, source: Source) -> Value:
        """The value of an expression."""
        # Defines go first and in order, so that a long chain of them needs no deep recursion.
        for name in self._defines_read(source):
            self.define(name)
        return _Walk(self, source).value(source.tree)

    def define(self, name: str) -> None:
        """Compile a define, once those that it reads are compiled."""
        if name not in self._compiled:
            source = self._defines[name]
            self._compiled[name] = _Walk(self, source).value(source.tree)

    def _defines_read(self, source: Source) -> list[str]:
        """The defines that an expression reads, directly or not, in the order of the file."""
        names = set(source.names)
        for name in reversed(self._defines):
            if name in names:
                names |= self._defines[name].names
        return [name for name in self._defines if name in names]

    def name(self, word: str) -> Value:
        """What a name stands for outside any loop."""
        circuit = self.words.circuit
        if word in COUP_WORDS:
            if self.review:
                self.review.note_word(word)
            return self.words.name(word)
        if word in self._compiled:
            return self._compiled[word]
        if word in self._parameters:
            return quantities.constant(circuit, self._parameters[word])
        if word in self._draws:
            draw = self._draws[word]
            return Scalar("number", circuit.draw(draw), circuit.true, draw.denominator)
        if word in FUNCTION_NAMES:
            raise InputError(f"{word} is a function. Give it something in brackets: {word}(...).")
        known = [*COUP_WORDS, *self._defines, *self._parameters, *self._draws]
        raise InputError(f"Unknown name {quote(word)}. {suggest(word, known)}")


@dataclass(frozen=True)
class _Walk:
    """A walk over one expression's tree. `variables` are those of the loops that it is inside."""

    compiler: Compiler
    source: Source
    variables: Mapping[str, Value] = field(default_factory=dict)

    @property
    def circuit(self) -> Circuit:
        return self.compiler.words.circuit

    def value(self, tree: ast.expr, repeats_matter: bool = True) -> Value:
        """The value of one part.

        Where repeats do not matter, a set keeps them. Finding them could read ranks and suits
        that nothing else does, and not every shoe is known in that detail.
        """
        try:
            self.circuit.step()
            if isinstance(tree, ast.List | ast.Tuple | ast.Set | Loop):
                return self._collection(tree, repeats_matter)
            return self._value(tree)
        except InputError as error:
            raise self.source.placed(error, own_offset(tree)) from None

    def _truth(self, tree: ast.expr) -> Node:
        try:
            return truth(self.value(tree))
        except InputError as error:
            raise self.source.placed(error, tree.col_offset) from None

    def _value(self, tree: ast.expr) -> Value:
        circuit = self.circuit
        match tree:
            case ast.Constant(value=bool(holds)):
                return condition(circuit, circuit.constant(int(holds)))
            case ast.Constant(value=int(whole)):
                return quantities.constant(circuit, whole)
            case ast.Constant(value=float()):
                return quantities.constant(circuit, self.source.decimal(tree))
            case ast.Constant(value=str(text)):
                return Text(text, circuit.true)
            case ast.Name(id=name) if name in self.variables:
                return self.variables[name]
            case ast.Name(id=name):
                return self.compiler.name(name)
            case ast.Attribute(value=owner, attr=word):
                return self._attribute(self.value(owner), word)
            case ast.BoolOp(op=ast.And(), values=terms):
                return condition(circuit, circuit.all(map(self._truth, terms)))
            case ast.BoolOp(op=ast.Or(), values=terms):
                return condition(circuit, circuit.any(map(self._truth, terms)))
            case ast.UnaryOp(op=ast.Not(), operand=term):
                return condition(circuit, circuit.negation(self._truth(term)))
            case ast.UnaryOp(op=sign, operand=term) if type(sign) in _SIGNS:
                zero = quantities.constant(circuit, 0)
                return quantities.calculate(circuit, _SIGNS[type(sign)], zero, self.value(term))
            case ast.BinOp(op=operator) if type(operator) in (*_ARITHMETIC, ast.Div):
                return self._arithmetic(tree)
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                return chosen(circuit, self._truth(test), self.value(then), self.value(otherwise))
            case ast.Compare():
                return self._comparison(tree)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(name, tree)
        raise InputError(f"This is not part of the bet language, which has {GRAMMAR}.")

    def _is_constant(self, tree: ast.expr) -> bool:
        """Told by the names read: `size` is a constant node in each shape, yet it varies."""
        names = names_read(tree)
        return names <= self.compiler.constants and names.isdisjoint(self.variables)

    def _review_of(self, tree: ast.expr) -> Review | None:
        """A test of parameters alone is a switch, and may well be off."""
        review = self.compiler.review
        if review is None or self._is_constant(tree):
            return None
        return review

    def _attribute(self, owner: Value, word: str) -> Value:
        if self.compiler.review:
            self.compiler.review.note_attribute(owner, word)
        return self.compiler.words.attribute(owner, word)

    def _collection(
        self, tree: ast.List | ast.Tuple | ast.Set | Loop, repeats_matter: bool
    ) -> Items:
        if isinstance(tree, Loop):
            items = self._loop(tree, repeats_matter)
        else:
            items = listing(self.circuit, map(self.value, tree.elts))
        if repeats_matter and isinstance(tree, ast.Set | ast.SetComp):
            return without_repeats(self.circuit, items)
        return items

    def _arithmetic(self, tree: ast.BinOp) -> Scalar:
        left = self.value(tree.left)
        if isinstance(tree.op, ast.Div):
            operation, right = "*", self._reciprocal(tree.right)
        else:
            operation, right = _ARITHMETIC[type(tree.op)], self.value(tree.right)
        result = quantities.calculate(self.circuit, operation, left, right)
        if result.denominator > 1 and self._is_constant(tree):
            return quantities.in_lowest_terms(self.circuit, result)
        return result

    def _reciprocal(self, tree: ast.expr) -> Value:
        try:
            divisor = as_number(self.value(tree))
            if not self._is_constant(tree):
                raise InputError(
                    f"Cannot divide by {quote(self.source.part(tree))}, which is not a constant. "
                    "Divide by a number or a parameter, or list the cases with 'a if c else b'."
                )
            return quantities.reciprocal(self.circuit, divisor)
        except InputError as error:
            raise self.source.placed(error, tree.col_offset) from None

    def _comparison(self, tree: ast.Compare) -> Scalar:
        sides = [self.value(tree.left)]
        for operator, side in zip(tree.ops, tree.comparators, strict=True):
            is_searched = isinstance(operator, ast.In | ast.NotIn)
            sides.append(self.value(side, repeats_matter=not is_searched))

        review = self._review_of(tree)
        text = self.source.part(tree)
        links: list[Node] = []
        for operator, pair in zip(tree.ops, pairwise(sides), strict=True):
            holds = compare(self.circuit, operator, *pair)
            if review:
                review.note_comparison(text, operator, (tree, len(links)), pair, holds)
            links.append(holds)
        all_hold = self.circuit.all(links)
        if review and len(links) > 1:
            review.note_chain(text, tree, all_hold)
        return condition(self.circuit, all_hold, *sides)

    def _call(self, name: str, tree: ast.Call) -> Scalar:
        if name not in FUNCTION_NAMES:
            raise InputError(f"Unknown function {quote(name)}. {suggest(name, FUNCTION_NAMES)}")
        repeats_matter = name not in _BLIND_TO_REPEATS
        arguments = [self.value(argument, repeats_matter) for argument in tree.args]
        if name == "lucky":
            return lucky(self.circuit, arguments, self.compiler.scope.lucky_cards)
        result = FUNCTIONS[name](self.circuit, arguments)
        match arguments:
            case [Items() as items, wanted] if name == "count":
                if review := self._review_of(tree):
                    review.note_search(self.source.part(tree), tree, items, wanted)
        return result

    def _loop(self, tree: Loop, repeats_matter: bool) -> Items:
        """The list that writing the loop out would give: one item for each of its source's."""
        loop = tree.generators[0]
        items = self.value(loop.iter, repeats_matter)
        is_simple = len(tree.generators) == 1 and not loop.is_async
        if not (is_simple and isinstance(loop.target, ast.Name) and isinstance(items, Items)):
            raise InputError("Loop with one name over one list: c.value for c in cards.")
        entries = []
        for present, item in items.entries:
            inside = replace(self, variables={**self.variables, loop.target.id: item})
            kept = self.circuit.all([present, *map(inside._truth, loop.ifs)])
            entries.append(Entry(kept, inside.value(tree.elt)))
        return list_of(self.circuit, entries)
