"""Which statements each test reaches, and how long it takes."""

import ast
import builtins
import time
from functools import cache

import pytest

from tests.mutants.forks import PASSING, in_child, run_pytest
from tests.mutants.parts import PARTS, ROOT


class _Probes(ast.NodeTransformer):
    """Makes each statement of a function note that it ran. This costs far less than tracing."""

    def __init__(self, file):
        self.file = file
        self.depth = 0
        self.lines = set()

    def visit(self, node):
        is_function = isinstance(node, ast.FunctionDef)
        if is_function:
            self.depth += 1
        self.generic_visit(node)
        if is_function:
            self.depth -= 1
        if not self.depth or not isinstance(node, ast.stmt) or _is_docstring(node):
            return node
        self.lines.add(node.lineno)
        probe = ast.parse(f"_reached('{self.file}:{node.lineno}')").body[0]
        return [probe, node]


def _is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cache
def _probed(file):
    probes = _Probes(file)
    tree = probes.visit(ast.parse((ROOT / file).read_bytes()))
    return compile(tree, ROOT / file, "exec"), probes.lines


def runs_at_import(mutant):
    _, lines = _probed(mutant.file)
    return mutant.statement not in lines


class _Recorder:
    """A pytest plugin. What runs as a test file is imported counts for each of its tests."""

    def __init__(self):
        self.reached = set()
        self.tests = {}
        builtins._reached = self.reached.add

    def pytest_collection_finish(self):
        self.at_import = set(self.reached)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.reached.clear()
        start = time.process_time()
        result = yield
        seconds = time.process_time() - start
        self.tests[item.nodeid] = (seconds, self.reached | self.at_import)
        return result


def record(test_file):
    """The seconds that each test of a file takes, and the statements that it reaches."""

    def job(tell):
        recorder = _Recorder()
        if run_pytest([test_file], recorder) in PASSING:
            tell(recorder.tests)

    files = [file for part in PARTS.values() for file in part.source_files()]
    tests = in_child({file: _probed(file)[0] for file in files}, job)
    if tests is None:
        raise SystemExit(f"{test_file} fails with nothing changed.")
    return tests
