"""From text to a tree. Python's parser reads the text; nothing ever runs it."""

import ast
import warnings
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from exact.common.errors import InputError, quote

MAX_DIGITS = 18  # a number of this many digits always fits in 64 bits
MAX_LENGTH = 2_000
MAX_DEPTH = 60

GRAMMAR = "and, or, not, comparisons, in, + - * / %, 'a if c else b', numbers and strings"

Loop = ast.GeneratorExp | ast.ListComp | ast.SetComp


class PlacedError(InputError):
    """An error that already says where in an expression it is."""


@dataclass(frozen=True)
class Source:
    """The text of an expression, its tree, and the names that it reads."""

    text: str
    tree: ast.expr = field(compare=False, repr=False)
    names: frozenset[str] = field(compare=False, repr=False)

    def part(self, tree: ast.expr) -> str:
        """The text of one part of the tree. The parser counts in bytes of UTF-8."""
        return self.text.encode()[tree.col_offset : tree.end_col_offset].decode()

    def decimal(self, tree: ast.expr) -> Fraction:
        """A number with a point, read from its text: the parser's float is rounded."""
        try:
            number = Decimal(self.part(tree))
            if abs(number.adjusted()) <= MAX_DIGITS:
                return Fraction(number)
        except ArithmeticError:  # an exponent too large even for Decimal
            pass
        raise InputError(f"This number is too long. Use at most {MAX_DIGITS} digits.")

    def placed(self, error: InputError, tree: ast.expr, whole: bool = False) -> PlacedError:
        """An error with its column, unless it has one. A fault of `a.b` itself lies at the `b`."""
        if isinstance(error, PlacedError):
            return error
        offset = tree.col_offset
        if isinstance(tree, ast.Attribute) and not whole:
            offset = (tree.end_col_offset or 0) - len(tree.attr.encode())
        before = self.text.encode()[:offset].decode(errors="ignore")
        return error_at(self.text, len(before) + 1, str(error))


def error_at(text: str, column: int, message: str) -> PlacedError:
    return PlacedError(f"in {quote(text, 100)}, column {column}: {message}")


@lru_cache(maxsize=4096)
def names_read(tree: ast.AST) -> frozenset[str]:
    """The names in a tree, but for functions called and the variables of its own loops."""
    if isinstance(tree, ast.Name):
        return frozenset([tree.id])
    if isinstance(tree, Loop):
        loop = tree.generators[0]
        inside = frozenset[str]().union(*map(names_read, [tree.elt, *loop.ifs]))
        return names_read(loop.iter) | (inside - names_read(loop.target))
    parts = tree.args if isinstance(tree, ast.Call) else ast.iter_child_nodes(tree)
    return frozenset[str]().union(*map(names_read, parts))


def parse_source(text: object) -> Source:
    """Read the text of an expression, which may run over several lines."""
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"{quote(text)} is no expression. Write text such as 'player.total == 7'.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quote(text)} is over {MAX_LENGTH:,} characters long. Shorten it.")
    return _source(text)


@lru_cache(maxsize=1024)
def _source(text: str) -> Source:
    one_line = "".join(" " if sign.isspace() else sign for sign in text).strip()
    tree = _tree(one_line)
    return Source(one_line, tree, names_read(tree))


def _tree(text: str) -> ast.expr:
    if "#" in text:  # the parser would drop the rest in silence
        raise error_at(text, text.index("#") + 1, "Put comments outside the condition.")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's own, as about `1if`
            tree = ast.parse(text, mode="eval").body
    except (RecursionError, MemoryError):
        raise _too_deep(text) from None
    except (SyntaxError, ValueError) as error:
        raise _unreadable(text, error) from None

    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return tree
    raise _too_deep(text)


def _too_deep(text: str) -> InputError:
    return InputError(f"{quote(text)} is nested over {MAX_DEPTH} deep. Write it more flatly.")


def _unreadable(text: str, error: SyntaxError | ValueError) -> InputError:
    """The parser's complaint, in the terms of the bet language."""
    if "too many nested" in str(error):
        return _too_deep(text)
    column = getattr(error, "offset", None) or len(text) + 1
    cause = str(getattr(error, "msg", error)).split(".")[0]
    hint = f"Use {GRAMMAR}."
    if text[column - 1 : column] == "=":
        hint = "Compare with ==."
    elif text.endswith("%"):
        hint = "% is the remainder. Write a share as a decimal, such as 0.05."
    return error_at(text, column, f"This cannot be read ({cause}). {hint}")
