"""Parsing and checking an expression. Python's parser reads the text; nothing ever runs it."""

import ast
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from exact.common.errors import InputError, InputWarning, quote, suggest
from exact.engine.deals import SHAPES
from exact.language.circuit import Circuit, Node
from exact.language.functions import FUNCTIONS, condition, listing, matches
from exact.language.values import Items, Scalar, Text, Value, described, equal, number, truth
from exact.language.vocabulary import Vocabulary

MAX_LENGTH = 2_000
MAX_DEPTH = 60

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Mod: "%"}
_GRAMMAR = "and, or, not, comparisons, in, + - * %, whole numbers and strings"


class _Placed(InputError):
    """An error whose column is known."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset  # in bytes of UTF-8, as the parser gives it


@dataclass(frozen=True)
class _Compiler:
    words: Vocabulary
    variables: Mapping[str, Value] = field(default_factory=dict)

    def value(self, tree: ast.expr) -> Value:
        self.words.circuit.step()
        try:
            return self._value(tree)
        except _Placed:
            raise
        except InputError as error:
            offset = tree.col_offset
            if isinstance(tree, ast.Attribute):
                offset = (tree.end_col_offset or 0) - len(tree.attr.encode())
            raise _Placed(str(error), offset) from None

    def _value(self, tree: ast.expr) -> Value:
        words, circuit = self.words, self.words.circuit
        match tree:
            case ast.Constant(value=bool(constant)):
                return words.scalar("truth", circuit.constant(int(constant)))
            case ast.Constant(value=int(constant)):
                return words.scalar("number", circuit.constant(constant))
            case ast.Constant(value=str(text)):
                return Text(text, circuit.true)
            case ast.Name(id=name):
                return self.variables[name] if name in self.variables else words.name(name)
            case ast.Attribute(value=owner, attr=word):
                return words.attribute(self.value(owner), word)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return listing(circuit, [self.value(item) for item in items])
            case ast.BoolOp(op=operator, values=terms):
                join = circuit.all if isinstance(operator, ast.And) else circuit.any
                return words.scalar("truth", join([self._truth(term) for term in terms]))
            case ast.UnaryOp(op=ast.Not(), operand=term):
                return words.scalar("truth", circuit.negation(self._truth(term)))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=term):
                zero = words.scalar("number", circuit.false)
                return self._arithmetic("-" if isinstance(sign, ast.USub) else "+", zero, term)
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _ARITHMETIC:
                return self._arithmetic(_ARITHMETIC[type(operator)], self.value(left), right)
            case ast.Compare(left=left, ops=operators, comparators=others):
                sides = [self.value(side) for side in (left, *others)]
                holds = circuit.all(list(map(self._comparison, operators, sides, sides[1:])))
                return condition(circuit, holds, *sides)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                if name not in FUNCTIONS:
                    raise InputError(f"Unknown function {quote(name)}. {suggest(name, FUNCTIONS)}")
                return FUNCTIONS[name](circuit, [self.value(each) for each in arguments])
            case ast.GeneratorExp(elt=item, generators=[loop]) | ast.ListComp(item, [loop]):
                return self._loop(item, loop)
        raise InputError(f"This is not part of the bet language, which has {_GRAMMAR}.")

    def _truth(self, tree: ast.expr) -> Node:
        value = self.value(tree)
        try:
            return truth(value)
        except InputError as error:
            raise _Placed(str(error), tree.col_offset) from None

    def _arithmetic(self, operation: str, left: Value, right_tree: ast.expr) -> Scalar:
        circuit, right = self.words.circuit, self.value(right_tree)
        node = circuit.arithmetic(operation, number(left), number(right))
        return Scalar("number", node, circuit.all([left.defined, right.defined]))

    def _comparison(self, operator: ast.cmpop, a: Value, b: Value) -> Node:
        circuit = self.words.circuit
        match operator:
            case ast.Eq() | ast.NotEq():
                holds = equal(circuit, a, b)
            case ast.Lt() | ast.GtE():
                holds = circuit.less(number(a), number(b))
            case ast.Gt() | ast.LtE():
                lower = number(a)  # read first, so that an error is about the left side
                holds = circuit.less(number(b), lower)
            case ast.In() | ast.NotIn():
                if isinstance(b, Text) and a.kind in ("rank", "suit"):  # rank in 'JQK'
                    signs = b.text.replace("10", "T")
                    b = listing(circuit, [Text(sign, circuit.true) for sign in signs])
                if not isinstance(b, Items):
                    raise InputError(f"'in' needs a list, such as [8, 9], not {described(b)}.")
                holds = circuit.any(matches(circuit, b, a))
            case _:
                raise InputError("'is' is not part of the bet language. Use == or !=.")
        negated = isinstance(operator, ast.NotEq | ast.GtE | ast.LtE | ast.NotIn)
        return circuit.negation(holds) if negated else holds

    def _loop(self, item: ast.expr, loop: ast.comprehension) -> Items:
        circuit, source = self.words.circuit, self.value(loop.iter)
        if not isinstance(loop.target, ast.Name) or not isinstance(source, Items) or loop.is_async:
            raise InputError("Loop with one name over one list: c.value for c in cards.")
        entries, defined = [], [source.defined]
        for there, element in source.entries:
            inner = _Compiler(self.words, {**self.variables, loop.target.id: element})
            kept = circuit.all([there, *map(inner._truth, loop.ifs)])
            entries.append((kept, value := inner.value(item)))
            defined.append(circuit.any([circuit.negation(kept), value.defined]))
        return Items(tuple(entries), circuit.all(defined))


@dataclass(frozen=True)
class Expression:
    """A checked expression that stands for one number, truth, rank, suit, colour or pattern."""

    text: str
    tree: ast.expr = field(compare=False, repr=False)

    @cached_property
    def warning(self) -> str | None:
        """Set if a card's value is tested against 10 to 13, which it never is."""
        for node in ast.walk(self.tree):
            counted = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "count"
            if counted or isinstance(node, ast.Compare):
                sides = list(ast.iter_child_nodes(node))
                items = [item for side in sides for item in getattr(side, "elts", [side])]
                reads = any(getattr(item, "attr", "") in ("value", "values") for item in items)
                if reads and any(getattr(item, "value", None) in range(10, 14) for item in items):
                    return (
                        f"{quote(self.text, 100)} compares a card's value with 10 or more. Values "
                        "run from 0 to 9: tens and pictures are worth 0; .rank tells them apart."
                    )
        return None

    def compile(self, words: Vocabulary) -> Scalar:
        try:
            value = _Compiler(words).value(self.tree)
        except _Placed as error:
            column = len(self.text.encode()[: error.offset].decode(errors="ignore")) + 1
            raise _at(self.text, column, str(error)) from None
        if not isinstance(value, Scalar):
            hint = f"{self.text}.wins" if value.kind == "hand" else "player.total == 7"
            raise InputError(
                f"{quote(self.text)} is {described(value)}. Ask something about it, such as {hint}."
            )
        return value


def _at(text: str, column: int, message: str) -> InputError:
    return InputError(f"in {quote(text, 100)}, column {column}: {message}")


def _tree(text: str) -> ast.expr:
    too_deep = InputError(f"{quote(text)} is nested over {MAX_DEPTH} deep. Write it more flatly.")
    if "#" in text:  # the parser would drop the rest in silence
        raise _at(text, text.index("#") + 1, "Put comments outside the condition.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, mode="eval").body
    except (RecursionError, MemoryError):
        raise too_deep from None
    except (SyntaxError, ValueError) as error:
        if "too many nested" in str(error):
            raise too_deep from None
        column = getattr(error, "offset", None) or len(text) + 1
        hint = "Compare with ==." if text[column - 1 : column] == "=" else f"Use {_GRAMMAR}."
        cause = str(getattr(error, "msg", error)).split(".")[0]
        raise _at(text, column, f"This cannot be read ({cause}). {hint}") from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    return tree


@lru_cache(maxsize=1024)
def _parse(text: str) -> tuple[Expression, Scalar]:
    expression = Expression(text, _tree(text))
    return expression, expression.compile(Vocabulary(Circuit(), SHAPES[-1]))


def _checked(text: object) -> tuple[Expression, Scalar]:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"{quote(text)} is no expression. Write text such as 'player.total == 7'.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quote(text)} is over {MAX_LENGTH:,} characters long. Shorten it.")
    expression, value = _parse("".join(" " if sign.isspace() else sign for sign in text).strip())
    if expression.warning:
        warnings.warn(expression.warning, InputWarning, stacklevel=1)
    return expression, value


def parse_expression(text: str) -> Expression:
    return _checked(text)[0]


def parse_condition(text: str) -> Expression:
    expression, value = _checked(text)
    try:
        truth(value)
    except InputError as error:
        raise _at(expression.text, 1, str(error)) from None
    return expression
