"""Expressions: checked, and compiled to their value in a circuit for coups of one shape."""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from exact.common.errors import InputError, quote, suggest
from exact.common.toml_file import Section
from exact.engine.deals import BANKER, PLAYER, SHAPES
from exact.game.cards import RANKS
from exact.language import values
from exact.language.circuit import Circuit, Node, never_holds
from exact.language.scope import EMPTY, MAX_NAMES, Scope, declared_scope
from exact.language.syntax import GRAMMAR, Loop, Source, error_at, names_read, parse_source
from exact.language.values import Entry, Items, Scalar, Text, Value, condition, constant, truth
from exact.language.vocabulary import (
    COUP_WORDS,
    FUNCTIONS,
    OF_A_LIST,
    Claims,
    Vocabulary,
    as_list,
    count,
    lucky,
)

_BLIND_TO_REPEATS = ("any", "all", "min", "max", "same")

_NEVER_HOLDS = "can never hold"
_ALWAYS_HOLDS = "always holds"
_NEVER_MATCHES = "looks for a match that can never happen"
_TENS = range(10, 14)  # what a ten or a picture may be thought to be worth

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Mod: "%"}
_SIGNS = {ast.UAdd: "+", ast.USub: "-"}


@dataclass(frozen=True)
class Expression:
    """Text that stands for one number, truth, rank, suit, colour or pattern in each coup."""

    text: str
    scope: Scope = EMPTY
    in_words = True

    @property
    def warnings(self) -> tuple[str, ...]:
        """What it probably does not mean, in its own text or in the defines that it reads."""
        return _reviewed(self).warnings

    @property
    def reads_result(self) -> bool:
        """Whether it reads who won: `.wins`, `tie`, `margin` or both final totals."""
        return _reviewed(self).reads_result

    @property
    def bounds(self) -> tuple[Fraction, Fraction]:
        """A number is never outside these, though it may not reach them."""
        return _bounds(_reviewed(self).by_shape)

    def compile(self, words: Vocabulary) -> Scalar:
        """Its value in the coups of one shape."""
        if id(self.scope) not in words.scopes:  # so that expressions share their defines
            words.scopes[id(self.scope)] = _Names(words, self.scope)
        value = words.scopes[id(self.scope)].compile(parse_source(self.text))
        if isinstance(value, Scalar):
            return value
        example = "player.total == 7"
        if value.kind == "hand" and self.text.isidentifier():
            example = f"{self.text}.wins"
        raise InputError(
            f"{quote(self.text)} is {values.described(value)}. "
            f"Ask something about it, such as {example}."
        )


def parse_expression(text: str, scope: Scope = EMPTY) -> Expression:
    """An expression of any kind that has one value in a coup."""
    return _checked(text, scope, require=lambda value: value)


def parse_condition(text: str, scope: Scope = EMPTY) -> Expression:
    """An expression that is true or false."""
    return _checked(text, scope, require=truth)


def parse_amount(text: str, scope: Scope = EMPTY) -> Expression:
    """An expression that is a number. A condition counts as 0 or 1."""
    return _checked(text, scope, require=values.as_number)


def _checked(text: str, scope: Scope, require: Callable[[Value], object]) -> Expression:
    """`require` raises an error if the value is of the wrong kind."""
    expression = Expression(parse_source(text).text, scope)
    value = _reviewed(expression).by_shape[0]
    try:
        require(value)
    except InputError as error:
        raise error_at(expression.text, 1, str(error)) from None
    return expression


class _Reviewed(NamedTuple):
    by_shape: list[Scalar]
    warnings: tuple[str, ...]
    reads_result: bool


@lru_cache(maxsize=1024)
def _reviewed(expression: Expression) -> _Reviewed:
    """Compile for every shape, to find faults now. Only what is proved of them all is warned of."""
    circuit, claims = Circuit(), Claims()
    by_shape = [Vocabulary(circuit, shape, claims=claims) for shape in reversed(SHAPES)]
    compiled = [expression.compile(words) for words in by_shape]
    warnings: dict[str, str] = {}
    for (text, fault, _), made in () if by_shape[0].slips else claims.items():  # a slip is refused
        tests, pairs = zip(*made, strict=True)
        if text not in warnings and never_holds(tests):
            warnings[text] = f"{quote(text, 100)} {fault}. {_advice(pairs)}"
    reads_result = {PLAYER, BANKER} <= by_shape[0].totals_read
    return _Reviewed(compiled, tuple(warnings.values()), reads_result)


def _bounds(numbers: Sequence[Scalar]) -> tuple[Fraction, Fraction]:
    ends = [Fraction(end, x.denominator) for x in numbers for end in (x.node.low, x.node.high)]
    return min(ends), max(ends)


def _advice(pairs: Sequence[tuple[Value, ...]]) -> str:
    sides = list(zip(*pairs, strict=True))
    if not sides or any(value.kind != "number" for side in sides for value in side):
        return "Check what it compares."
    spans = [str(a) if a == b else f"a number from {a} to {b}" for a, b in map(_bounds, sides)]
    return f"It compares {spans[0]} with {spans[1]}. Check the numbers."


def _about_tens(text: str, ten: int) -> str:
    rewritten, changes = re.subn(r"(?<![\w.])1[0-3](, *1[0-3])*(?![\w.])", "0", text)
    if changes != 1 or "<" in text or ">" in text:
        rewritten = ".value == 0"
    return (
        f"{quote(text, 100)} compares a card's value with {ten}, but values run from 0 to 9: tens "
        f"and pictures are worth 0. For any of them, write {rewritten}. For one rank, use .rank or "
        f".ranks, as in .rank == '{RANKS[ten - 1]}'."
    )


def read_scope(file: Section) -> Scope:
    """The scope that a bet file declares, checked whole."""
    places: dict[str, str] = {}
    for table in ("parameters", "random", "define"):
        section = file.section(table)
        for name in section.data:
            with section.at(name):
                _check_name(name, places)
            places[name] = f"[{table}] ({section.place(name)})"
    scope = declared_scope(file)

    # Find the faults in each define now, while its line is known, even if nothing uses it.
    circuit = Circuit()
    by_shape = [_Names(Vocabulary(circuit, shape), scope) for shape in reversed(SHAPES)]
    for name, _ in scope.defines:
        with file.section("define").at(name):
            for names in by_shape:
                names.define(name)
    return scope


def _check_name(name: str, places: Mapping[str, str]) -> None:
    """Every name must be one that an expression can use, and have one meaning."""
    # Python's parser normalises the names that it reads, so no others could be found again.
    if not name.isidentifier() or unicodedata.normalize("NFKC", name) != name:
        raise InputError(
            f"{quote(name)} cannot be a name. "
            "Use letters, digits and _, and start with a letter, as in top_prize."
        )
    if name in COUP_WORDS or name in FUNCTIONS or keyword.iskeyword(name):
        raise InputError(f"{quote(name)} is a word of the bet language. Choose another name.")
    if name in places:
        raise InputError(f"{quote(name)} is defined twice: also under {places[name]}. Rename one.")
    if len(places) == MAX_NAMES:
        raise InputError(f"A bet may define at most {MAX_NAMES} names. Use fewer.")


class _Names:
    """What the names of one scope stand for. Each define is compiled once."""

    def __init__(self, words: Vocabulary, scope: Scope) -> None:
        self.words = words
        self.scope = scope
        self._defines = {name: parse_source(text) for name, text in scope.defines}
        self._parameters = dict(scope.parameters)
        self._draws = {draw.name: draw for draw in scope.draws}
        self._compiled: dict[str, Value] = {}

        # The names that depend on neither the cards nor chance.
        self.constants = set(self._parameters)
        for name, source in self._defines.items():
            if source.names <= self.constants:
                self.constants.add(name)

    def compile(self, source: Source) -> Value:
        read = set(source.names)
        for name in reversed(self._defines):
            if name in read:
                read |= self._defines[name].names
        # Defines go first and in order, so that a long chain of them needs no deep recursion.
        for name in self._defines:
            if name in read:
                self.define(name)
        return _Walk(self, source).value(source.tree)

    def define(self, name: str) -> None:
        """Compile a define, once those that it reads are compiled."""
        if name not in self._compiled:
            source = self._defines[name]
            self._compiled[name] = _Walk(self, source).value(source.tree)

    def meaning(self, word: str) -> Value:
        """What a name stands for outside any loop."""
        circuit = self.words.circuit
        if word in COUP_WORDS:
            return self.words.name(word)
        if word in self._compiled:
            return self._compiled[word]
        if word in self._parameters:
            return constant(circuit, self._parameters[word])
        if word in self._draws:
            draw = self._draws[word]
            return Scalar("number", circuit.draw(draw), circuit.true, draw.denominator)
        if word in FUNCTIONS:
            raise InputError(f"{word} is a function. Give it something in brackets: {word}(...).")
        known = [*COUP_WORDS, *self._defines, *self._parameters, *self._draws]
        raise InputError(f"Unknown name {quote(word)}. {suggest(word, known)}")


@dataclass
class _Walk:
    """A walk over one expression's tree. `variables` are those of the loops that it is inside."""

    names: _Names
    source: Source
    variables: Mapping[str, Value] = field(default_factory=dict)
    switched_off: bool = False  # on the side of an `if` that the parameters rule out

    @property
    def circuit(self) -> Circuit:
        return self.names.words.circuit

    def value(self, tree: ast.expr, repeats_matter: bool = True) -> Value:
        """The value of one part.

        Where repeats do not matter, a set keeps them. Finding them could read ranks and suits
        that nothing else does, and not every shoe is known in that detail.
        """
        try:
            self.circuit.step()
            if not isinstance(tree, ast.List | ast.Tuple | ast.Set | Loop):
                return self._value(tree)
            if isinstance(tree, Loop):
                items = self._loop(tree, repeats_matter)
            else:
                items = values.listing(self.circuit, map(self.value, tree.elts))
            if repeats_matter and isinstance(tree, ast.Set | ast.SetComp):
                if any(item.kind == "list" for _, item in items.entries):  # compared seat by seat
                    self.names.words.seats_named.update(self.names.words.shape)
                return values.without_repeats(self.circuit, items)
            return items
        except InputError as error:
            raise self.source.placed(error, tree) from None

    def _truth(self, tree: ast.expr) -> Node:
        try:
            return truth(self.value(tree))
        except InputError as error:
            raise self.source.placed(error, tree, whole=True) from None

    def _value(self, tree: ast.expr) -> Value:
        circuit = self.circuit
        match tree:
            case ast.Name(id=name):
                return self.variables.get(name) or self.names.meaning(name)
            case ast.Attribute(value=owner, attr=word):
                return self.names.words.attribute(self.value(owner), word)
            case ast.Constant(value=bool(holds)):
                return condition(circuit, circuit.constant(int(holds)))
            case ast.Constant(value=int(whole)):
                return constant(circuit, whole)
            case ast.Constant(value=float()):
                return constant(circuit, self.source.decimal(tree))
            case ast.Constant(value=str(text)):
                return Text(text, circuit.true)
            case ast.Compare():
                return self._comparison(tree)
            case ast.BoolOp(op=ast.And(), values=terms):
                return condition(circuit, circuit.all(map(self._truth, terms)))
            case ast.BoolOp(op=ast.Or(), values=terms):
                return condition(circuit, circuit.any(map(self._truth, terms)))
            case ast.UnaryOp(op=ast.Not(), operand=term):
                return condition(circuit, circuit.negation(self._truth(term)))
            case ast.UnaryOp(op=sign, operand=term) if type(sign) in _SIGNS:
                zero = constant(circuit, 0)
                return values.calculate(circuit, _SIGNS[type(sign)], zero, self.value(term))
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                return values.calculate(circuit, "*", self.value(left), self._reciprocal(right))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _ARITHMETIC:
                operation = _ARITHMETIC[type(sign)]
                return values.calculate(circuit, operation, self.value(left), self.value(right))
            case ast.IfExp():
                return self._choice(tree)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(name, tree)
        raise InputError(f"This is not part of the bet language, which has {GRAMMAR}.")

    def _is_constant(self, tree: ast.expr) -> bool:
        """Told by the names read: `size` is a constant node in each shape, yet it varies."""
        names = names_read(tree)
        return names <= self.names.constants and names.isdisjoint(self.variables)

    def _reciprocal(self, tree: ast.expr) -> Value:
        try:
            divisor = values.as_number(self.value(tree))
            if not self._is_constant(tree):
                raise InputError(
                    f"Cannot divide by {quote(self.source.part(tree))}, which is not a constant. "
                    "Divide by a number or a parameter, or list the cases with 'a if c else b'."
                )
            if divisor.node.low == 0 or divisor.defined is not self.circuit.true:
                raise InputError("This divides by zero. Divide by another number.")
            return constant(self.circuit, Fraction(divisor.denominator, divisor.node.low))
        except InputError as error:
            raise self.source.placed(error, tree, whole=True) from None

    def _choice(self, tree: ast.IfExp) -> Value:
        holds = self._truth(tree.test)
        walks = [self, self]  # for where it fails, and where it holds
        if self._is_constant(tree.test):
            walks[1 - holds.low] = replace(self, switched_off=True)
        then, otherwise = walks[1].value(tree.body), walks[0].value(tree.orelse)
        return values.chosen(self.circuit, holds, then, otherwise)

    def _comparison(self, tree: ast.Compare) -> Scalar:
        """A chain is its links joined by `and`."""
        circuit = self.circuit
        left = self.value(tree.left)
        links, needs = [], []
        for operator, side in zip(tree.ops, tree.comparators, strict=True):
            is_search = isinstance(operator, ast.In | ast.NotIn)
            right = self.value(side, repeats_matter=not is_search)
            if is_search and isinstance(right, Text) and left.kind in ("rank", "suit"):
                signs = right.text.replace("10", "T")  # as in 'JQK'
                right = values.listing(circuit, [Text(sign, circuit.true) for sign in signs])
            holds = values.compare(circuit, operator, left, right)
            if isinstance(right, Items):
                self._note_search(tree, side, right, left)
            elif isinstance(operator, ast.NotEq):
                self._note(tree, _ALWAYS_HOLDS, side, circuit.negation(holds), left, right)
            self._note(tree, _NEVER_HOLDS, side, holds, left, right)
            links.append(holds)
            needs += [left] if is_search else [left, right]
            left = right
        if len(links) > 1:  # 5 < x < 3 fails, though each link could hold
            self._note(tree, _NEVER_HOLDS, tree, circuit.all(links))
        return condition(circuit, circuit.all(links), *needs)

    def _note_search(self, tree: ast.expr, key: Hashable, items: Items, wanted: Value) -> None:
        """Each item that `in` or `count` looks at should be able to match."""
        for index, (_, item) in enumerate(items.entries):
            match = values.equal(self.circuit, item, wanted)
            self._note(tree, _NEVER_MATCHES, (key, index), match, wanted, item)

    def _note(self, tree: ast.expr, fault: str, key: Hashable, test: Node, *pair: Value) -> None:
        """A test that should hold in some coup. One of parameters alone is a mere switch."""
        if self.switched_off:
            return
        words = self.names.words
        numbers = [value for value in pair if isinstance(value, Scalar)]
        for ten, value in permutations(numbers, 2):
            is_whole = ten.literal and ten.denominator == 1
            if value.is_card_value and is_whole and ten.node.low in _TENS:
                words.slips.append(_about_tens(self.source.part(tree), ten.node.low))
        if words.claims is not None and not self._is_constant(tree):
            words.claims.setdefault((self.source.part(tree), fault, key), []).append((test, pair))

    def _call(self, name: str, tree: ast.Call) -> Scalar:
        if name not in FUNCTIONS:
            raise InputError(f"Unknown function {quote(name)}. {suggest(name, FUNCTIONS)}")
        circuit = self.circuit
        arguments = [self.value(each, name not in _BLIND_TO_REPEATS) for each in tree.args]
        match name, arguments:
            case "abs", [given]:
                number = values.as_number(given)
                return replace(number, kind="number", node=values.absolute(circuit, number.node))
            case "abs", _:
                raise InputError("abs takes one number, as in abs(player.total - 5).")
            case "count", [] | [_]:
                return count(circuit, as_list(circuit, arguments), None)
            case "count", [given, wanted]:
                items = as_list(circuit, [given])
                self._note_search(tree, tree, items, wanted)
                return count(circuit, items, wanted)
            case "count", _:
                raise InputError(
                    "count takes a list and one thing to look for: count(cards.values, 9)."
                )
            case "lucky", _:
                return lucky(circuit, arguments, self.names.scope.lucky_cards)

        items, words = as_list(circuit, arguments), self.names.words
        if words.pass_over:
            drawn = (Entry(circuit.all([present, x.defined]), x) for present, x in items.entries)
            items = Items(tuple(drawn), circuit.true)
        elif items.defined is not circuit.true:
            words.doubts[self.source.part(tree)] = self._passing_over(name, tree, items)
        return OF_A_LIST[name](circuit, items)

    def _passing_over(self, name: str, tree: ast.Call, items: Items) -> str:
        """A call, rewritten to leave out what has no value. Any comparison of that is false."""
        given = ", ".join(map(self.source.part, tree.args))
        if len(tree.args) > 1:
            given = f"[{given}]"
        numbers = [item for _, item in items.entries if isinstance(item, Scalar)]
        are_plain = numbers and all(x.kind == "number" and x.node.low >= 0 for x in numbers)
        return f"{name}(x for x in {given} if {'x >= 0' if are_plain else 'x == x'})"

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
        return values.list_of(self.circuit, entries)
