"""Checked expressions: the way into the language for the rest of the package."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from exact.common.errors import InputError, InputWarning, quote
from exact.engine.deals import SHAPES
from exact.language.circuit import Circuit
from exact.language.compiler import Compiler
from exact.language.review import Review
from exact.language.scope import EMPTY, Scope
from exact.language.syntax import Source, error_at, parse_source
from exact.language.values import Scalar, Value, as_number, described, truth
from exact.language.vocabulary import Vocabulary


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
