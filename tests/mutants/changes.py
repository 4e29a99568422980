"""The mutants of a source file: each cell of the tableau, and each operator and constant.

Left alone are text, annotations, decorators, what a `raise` says, and `zip`'s `strict`.
"""

import ast
import copy
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from tests.mutants.parts import ROOT, TABLEAU

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}
FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any"}
FIELDS_LEFT_ALONE = {"annotation", "returns", "decorator_list"}


class Mutant(NamedTuple):
    file: str
    line: int
    statement: int  # the line on which its statement starts
    start: int  # the bytes of the file that it replaces
    end: int
    text: str
    name: str  # its line as changed, so that it outlasts edits to the rest of the file

    def source(self):
        original = (ROOT / self.file).read_bytes()
        return original[: self.start] + self.text.encode() + original[self.end :]


def mutants_of(file):
    source = (ROOT / file).read_bytes()
    seen = Counter()
    for mutant in _changed_nodes(file, source):
        seen[mutant.name] += 1
        if seen[mutant.name] == 1:
            yield mutant
        else:
            yield mutant._replace(name=f"{mutant.name} #{seen[mutant.name]}")
    if file == TABLEAU:
        yield from _flipped_cells(source)


def _changed_nodes(file, source):
    lines = source.splitlines(keepends=True)
    line_starts = [0, *accumulate(map(len, lines))]
    for node, statement in _nodes(ast.parse(source), 0):
        for changed in _changes(node):
            start = line_starts[node.lineno - 1] + node.col_offset
            end = line_starts[node.end_lineno - 1] + node.end_col_offset
            text = ast.unparse(changed)
            before = lines[node.lineno - 1][: node.col_offset].decode()
            after = lines[node.end_lineno - 1][node.end_col_offset :].decode().partition("  #")[0]
            name = f"{before}«{text}»{after}".strip()
            if isinstance(node, ast.expr):
                text = f"({text})"
            yield Mutant(file, node.lineno, statement, start, end, text, name)


def _nodes(node, statement):
    """Each node that may be changed, with the first line of its statement."""
    if isinstance(node, ast.Raise | ast.JoinedStr):
        return
    if isinstance(node, ast.keyword) and node.arg == "strict":
        return
    if isinstance(node, ast.stmt):
        statement = node.lineno
    yield node, statement
    for field, value in ast.iter_fields(node):
        if field in FIELDS_LEFT_ALONE:
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from _nodes(child, statement)


def _changes(node):
    """Each node that could stand in this one's place."""
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(node.op) in OPERATORS:
            yield _replaced(node, op=OPERATORS[type(node.op)]())
        case ast.Compare():
            for place, operator in enumerate(node.ops):
                if type(operator) in OPERATORS:
                    operators = list(node.ops)
                    operators[place] = OPERATORS[type(operator)]()
                    yield _replaced(node, ops=operators)
        case ast.UnaryOp(op=ast.Not() | ast.USub() | ast.Invert()):
            yield node.operand
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int() | float()):
            yield ast.Constant(node.value + 1)
        case ast.Call(func=ast.Name(id=name)) if name in FUNCTIONS:
            yield _replaced(node, func=ast.Name(FUNCTIONS[name]))


def _replaced(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _flipped_cells(source):
    def appended(line, text, cell):
        assert source.count(line.encode()) == 1, f"{TABLEAU} no longer has: {line}"
        end = source.index(line.encode()) + len(line)
        return Mutant(TABLEAU, source.count(b"\n", 0, end) + 1, 0, end, end, text, f"flip {cell}")

    for total in range(8):
        for name in ("player_draws_on", "banker_draws_when_player_stands"):
            line = f"{name}: frozenset[int] = frozenset(range(6))"
            yield appended(line, f" ^ {{{total}}}", f"{name} {total}")
        for third in range(10):
            rows = "_BANKER_DRAWS_AGAINST"
            text = f"[:{total}] + ({rows}[{total}] ^ {{{third}}},) + {rows}[{total + 1}:]"
            yield appended(f"...] = {rows}", text, f"Banker's {total} against {third}")
