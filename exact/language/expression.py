"""Checked expressions: the way into the language for the rest of the package."""

from __future__ import annotations

import ast
import keyword
import unicodedata
import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from exact.common.errors import InputError, InputWarning, quote, suggest
from exact.common.toml_file import Section
from exact.engine.deals import SHAPES
from exact.language.circuit import Circuit, Node, needed, never_holds
from exact.language.scope import EMPTY, MAX_NAMES, Scope, declared_scope
from exact.language.syntax import (
    GRAMMAR,
    Loop,
    Source,
    error_at,
    names_read,
    own_offset,
    parse_source,
)
from exact.language.values import (
    Entry,
    Items,
    Scalar,
    Side,
    Text,
    Value,
    as_number,
    calculate,
    chosen,
    compare,
    condition,
    constant,
    described,
    equal,
    in_lowest_terms,
    list_of,
    listing,
    options_of,
    reciprocal,
    searched_list,
    truth,
    without_repeats,
)
from exact.language.vocabulary import COUP_WORDS, FUNCTIONS, Vocabulary, lucky

_HANDS = frozenset({"player", "banker"})
_TENS = range(10, 14)  # what a ten or a picture may be thought to be worth

_NEVER_HOLDS = "can never hold"
_ALWAYS_HOLDS = "always holds"
_NEVER_MATCHES = "looks for a match that can never happen"
_ABOUT_TENS = (
    "compares a card's value with 10 or more. "
    "Values run from 0 to 9: tens and pictures are worth 0; .rank tells them apart."
)


@dataclass
class _Claim:
    """Something that should hold in some coup. If it cannot, `text` has this `fault`."""

    text: str
    fault: str
    tests: set[Node] = field(default_factory=set)
    pairs: list[tuple[Value, Value]] = field(default_factory=list)  # what the tests compare


class Review:
    """What is noticed while one expression is compiled for every shape."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._claims: dict[Hashable, _Claim] = {}
        self._totals_read: set[str] = set()
        self._voided: str | None = None

    @property
    def reads_result(self) -> bool:
        return self._totals_read == _HANDS

    def note_word(self, word: str) -> None:
        """A word about the coup was read, or about either hand."""
        if word in ("tie", "margin", "wins"):
            self._totals_read |= _HANDS

    def note_attribute(self, owner: Value, word: str) -> None:
        self.note_word(word)
        for _, option in options_of(self._circuit, owner):
            if word == "total" and isinstance(option, Side):
                self._totals_read.add(option.name)

    def note_comparison(
        self, text: str, operator: ast.cmpop, place: Hashable, sides: Sequence[Value], holds: Node
    ) -> None:
        """One operator and its two sides. `place` tells it from every other in the text."""
        left, right = sides
        if isinstance(operator, ast.In | ast.NotIn):
            items = searched_list(self._circuit, left, right)
            self.note_search(text, place, items, left)
            self._note_undrawn(text, items, left)
        elif isinstance(operator, ast.NotEq) or _compares_value_with_ten(left, right):
            fails = self._circuit.negation(holds)
            self._claim(place, text, _ALWAYS_HOLDS, fails).pairs.append((left, right))
        self._claim(place, text, _NEVER_HOLDS, holds).pairs.append((left, right))

    def note_chain(self, text: str, place: Hashable, holds: Node) -> None:
        """A chain such as 5 < x < 3 can fail though each link could hold."""
        self._claim(place, text, _NEVER_HOLDS, holds)

    def note_search(self, text: str, place: Hashable, items: Items, wanted: Value) -> None:
        """Each item that `in` or `count` looks at should be able to match."""
        for position, (_, item) in enumerate(items.entries):
            match = equal(self._circuit, item, wanted)
            claim = self._claim((place, position), text, _NEVER_MATCHES, match)
            claim.pairs.append((wanted, item))

    def _note_undrawn(self, text: str, items: Items, wanted: Value) -> None:
        """Whether one undrawn card makes `in` false while other items could match."""
        false = self._circuit.false
        some_drawn = any(item.defined is not false for _, item in items.entries)
        if items.defined is false and wanted.defined is not false and some_drawn:
            self._voided = text

    def _claim(self, place: Hashable, text: str, fault: str, test: Node) -> _Claim:
        claim = self._claims.setdefault((place, fault), _Claim(text, fault))
        claim.tests.add(test)
        return claim

    def warning(self) -> str | None:
        """The first thing that looks like a mistake."""
        for claim in self._claims.values():
            if never_holds(claim.tests):
                return f"{quote(claim.text, 100)} {_complaint(claim)}"
        if self._voided:
            return (
                f"{quote(self._voided, 100)} is false unless every card in its list is drawn. "
                "To test each card by itself, use count(list, x) or a loop in any(...)."
            )
        return None


def _compares_value_with_ten(a: Value, b: Value) -> bool:
    return (_is_ten(a) and _is_card_value(b)) or (_is_ten(b) and _is_card_value(a))


def _is_ten(value: Value) -> bool:
    if not isinstance(value, Scalar) or value.kind != "number":
        return False
    return value.node.constant and value.denominator == 1 and value.node.low in _TENS


def _is_card_value(value: Value) -> bool:
    """Whether a number is from 0 to 9, and comes from the values of single cards."""
    if not isinstance(value, Scalar) or (value.node.low, value.node.high) != (0, 9):
        return False
    nodes = needed(value.node)
    if any(node.operation == "%" for node in nodes):  # a total, worked out by hand
        return False
    return any(node.operation == "total" and len(node.seats) == 1 for node in nodes)


def _complaint(claim: _Claim) -> str:
    """What is wrong, and why, as far as the ranges of the two sides show."""
    if any(_compares_value_with_ten(*pair) for pair in claim.pairs):
        return _ABOUT_TENS
    left = _span([pair[0] for pair in claim.pairs])
    right = _span([pair[1] for pair in claim.pairs])
    if left and right:
        return f"{claim.fault}. It compares {left} with {right}. Check the numbers."
    return f"{claim.fault}. Check what it compares."


def _span(values: Sequence[Value]) -> str | None:
    """The range of some numbers, in words. None if they are not numbers."""
    ends = []
    for value in values:
        if not isinstance(value, Scalar) or value.kind != "number":
            return None
        ends.append(Fraction(value.node.low, value.denominator))
        ends.append(Fraction(value.node.high, value.denominator))
    if not ends:
        return None
    if min(ends) == max(ends):
        return str(ends[0])
    return f"a number from {min(ends)} to {max(ends)}"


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
            return constant(circuit, self._parameters[word])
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
                return constant(circuit, whole)
            case ast.Constant(value=float()):
                return constant(circuit, self.source.decimal(tree))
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
                zero = constant(circuit, 0)
                return calculate(circuit, _SIGNS[type(sign)], zero, self.value(term))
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
        result = calculate(self.circuit, operation, left, right)
        if result.denominator > 1 and self._is_constant(tree):
            return in_lowest_terms(self.circuit, result)
        return result

    def _reciprocal(self, tree: ast.expr) -> Value:
        try:
            divisor = as_number(self.value(tree))
            if not self._is_constant(tree):
                raise InputError(
                    f"Cannot divide by {quote(self.source.part(tree))}, which is not a constant. "
                    "Divide by a number or a parameter, or list the cases with 'a if c else b'."
                )
            return reciprocal(self.circuit, divisor)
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


@dataclass(frozen=True)
class Expression:
    """A checked expression that stands for one number, truth, rank, suit, colour or pattern.

    `warning` is set if it probably does not mean what it says. `reads_result` tells whether it
    reads who won: `.wins`, `tie`, `margin` or both final totals. Both see through defines.
    """

    text: str
    scope: Scope = EMPTY
    warning: str | None = field(default=None, compare=False, repr=False)
    reads_result: bool = field(default=False, compare=False, repr=False)

    def compile(self, words: Vocabulary) -> Scalar:
        """Its value in the coups of one shape."""
        return _scalar(Compiler(words, self.scope), parse_source(self.text))


def parse_expression(text: str, scope: Scope = EMPTY) -> Expression:
    """An expression of any kind that has one value in a coup."""
    return _checked(text, scope, require=lambda value: value)


def parse_condition(text: str, scope: Scope = EMPTY) -> Expression:
    """An expression that is true or false."""
    return _checked(text, scope, require=truth)


def parse_amount(text: str, scope: Scope = EMPTY) -> Expression:
    """An expression that is a number. A condition counts as 0 or 1."""
    return _checked(text, scope, require=as_number)


def _checked(text: str, scope: Scope, require: Callable[[Value], object]) -> Expression:
    """Parse, and warn. `require` raises an error if the value is of the wrong kind."""
    expression, value = _reviewed(parse_source(text), scope)
    try:
        require(value)
    except InputError as error:
        raise error_at(expression.text, 1, str(error)) from None
    if expression.warning:
        warnings.warn(expression.warning, InputWarning, stacklevel=1)
    return expression


@lru_cache(maxsize=1024)
def _reviewed(source: Source, scope: Scope) -> tuple[Expression, Scalar]:
    """Compile for every shape, to find faults now. Also gives the value in six-card coups."""
    circuit = Circuit()
    review = Review(circuit)
    values = []
    for shape in reversed(SHAPES):
        compiler = Compiler(Vocabulary(circuit, shape), scope, review)
        values.append(_scalar(compiler, source))
    return Expression(source.text, scope, review.warning(), review.reads_result), values[0]


def _scalar(compiler: Compiler, source: Source) -> Scalar:
    value = compiler.compile(source)
    if isinstance(value, Scalar):
        return value
    example = "player.total == 7"
    if value.kind == "hand" and source.text.isidentifier():
        example = f"{source.text}.wins"
    raise InputError(
        f"{quote(source.text)} is {described(value)}. Ask something about it, such as {example}."
    )


def read_scope(file: Section) -> Scope:
    """The scope that a bet file declares, checked whole."""
    _check_names(file)
    scope = declared_scope(file)
    _compile_defines(file.section("define"), scope)
    return scope


def _check_names(file: Section) -> None:
    """Every name must be one that an expression can use, and have one meaning."""
    places: dict[str, str] = {}
    for table in ("parameters", "random", "define"):
        section = file.section(table)
        for name in section.data:
            with section.at(name):
                _check_name(name, places)
            places[name] = f"[{table}] ({section.place(name)})"


def _check_name(name: str, places: Mapping[str, str]) -> None:
    # Python's parser normalises the names that it reads, so no others could be found again.
    if not name.isidentifier() or unicodedata.normalize("NFKC", name) != name:
        raise InputError(
            f"{quote(name)} cannot be a name. "
            "Use letters, digits and _, and start with a letter, as in top_prize."
        )
    if name in COUP_WORDS or name in FUNCTION_NAMES or keyword.iskeyword(name):
        raise InputError(f"{quote(name)} is a word of the bet language. Choose another name.")
    if name in places:
        raise InputError(f"{quote(name)} is defined twice: also under {places[name]}. Rename one.")
    if len(places) == MAX_NAMES:
        raise InputError(f"A bet may define at most {MAX_NAMES} names. Use fewer.")


def _compile_defines(section: Section, scope: Scope) -> None:
    """Find the faults in each define now, while its line is known, even if nothing uses it."""
    circuit = Circuit()
    compilers = [Compiler(Vocabulary(circuit, shape), scope) for shape in reversed(SHAPES)]
    for name, _ in scope.defines:
        with section.at(name):
            for compiler in compilers:
                compiler.define(name)
