"""Trying one mutant against the tests that reach it, the likeliest for their time first."""

import os
from collections import Counter
from itertools import groupby
from typing import NamedTuple

import pytest

from tests.mutants.forks import PASSING, in_child, limit_cpu, run_pytest
from tests.mutants.parts import ROOT
from tests.mutants.reach import record, runs_at_import
from tests.mutants.store import digest

OVERHEAD = 0.01  # seconds that pytest spends on any test
SPARE_SECONDS = 8  # for caches that were warm when a test was timed
SLOWDOWN = 3  # a test may take this many times as long as it did


class Test(NamedTuple):
    name: str
    seconds: float
    reached: set[str]

    @property
    def file(self):
        return self.name.partition("::")[0]

    @property
    def function(self):
        return self.name.partition("[")[0]


class Verdict(NamedTuple):
    outcome: str  # "failed", "stopped" by a limit, or "survived"
    begun: int  # how many tests. Unless the mutant survived, the last of them caught it


class Finding(NamedTuple):
    """What all the runs so far have found of one mutant."""

    outcome: str = "survived"
    caught_by: str = ""  # a test function
    passed: frozenset[str] = frozenset()


def tests_of(part, store):
    tests = []
    for file in part.test_files():
        key = f"{file} {digest(file)}"
        if store.get(key) is None:
            store.put(key, record(file))
        tests += [Test(name, *found) for name, found in store.get(key).items()]
    return tests


def reaching(mutant, tests, whole_files):
    """The tests that reach a mutant.

    With `whole_files`, also the others in their files, which may meet it through a cache.
    """
    if runs_at_import(mutant):
        prefix = f"{mutant.file}:"
        found = [test for test in tests if any(line.startswith(prefix) for line in test.reached)]
    else:
        statement = f"{mutant.file}:{mutant.statement}"
        found = [test for test in tests if statement in test.reached]
    if not whole_files:
        return found
    files = {test.file for test in found}
    return [test for test in tests if test.file in files]


def likeliest(tests, catches, seconds):
    """The tests that fit in the time. `catches` counts what each function has caught nearby."""
    cases = Counter()
    costs = {}
    for test in tests:
        cases[test.function] += 1  # a further case of one function is less likely to help
        promise = (1 + 3 * catches[test.function]) / cases[test.function]
        costs[test.name] = (test.seconds + OVERHEAD) / promise

    chosen = []
    for test in sorted(tests, key=lambda test: costs[test.name]):
        if test.seconds + OVERHEAD <= seconds or not chosen:
            chosen.append(test)
            seconds -= test.seconds + OVERHEAD
    return chosen


class _Runner:
    """A pytest plugin that runs only some tests, in order, each under a limit of time.

    Before each step it tells what the verdict is if the process goes no further.
    """

    def __init__(self, tests):
        self.tests = {test.name: test for test in tests}
        self.begun = 0

    def run(self, tell):
        self.tell = tell
        tell(Verdict("stopped", len(self.tests)))
        limit_cpu(2 * SPARE_SECONDS)
        if run_pytest(sorted({test.file for test in self.tests.values()}), self) not in PASSING:
            self.fail(len(self.tests))  # as they were imported
        tell(Verdict("survived", len(self.tests)))

    def fail(self, begun):
        self.tell(Verdict("failed", begun))
        os._exit(0)  # before pytest spends time on a report

    def pytest_collection_modifyitems(self, items):
        collected = {item.nodeid: item for item in items}
        items[:] = [collected[name] for name in self.tests if name in collected]

    def pytest_runtest_logstart(self, nodeid):
        self.begun += 1
        self.tell(Verdict("stopped", self.begun))
        limit_cpu(SPARE_SECONDS + SLOWDOWN * self.tests[nodeid].seconds)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            self.fail(self.begun)
        return (yield)


def verdict_of(tests, codes):
    """How the tests end, in this order, when these files have this code."""
    # Most mutants fall to the first file, and then the others need not be imported.
    first = next((list(run) for _, run in groupby(tests, lambda test: test.file)), [])
    begun = 0
    for batch in filter(None, [first, tests[len(first) :]]):
        # Each needs a process: pytest can name a test otherwise when it collects it again.
        verdict = in_child(codes, _Runner(batch).run)
        begun += verdict.begun
        if verdict.outcome != "survived":
            return Verdict(verdict.outcome, begun)
    return Verdict("survived", begun)


def try_mutant(mutant, tests, store):
    """A catch counts only if the same tests pass, in the same order, with nothing changed."""
    code = compile(mutant.source(), ROOT / mutant.file, "exec")
    verdict = verdict_of(tests, {mutant.file: code})
    if verdict.outcome != "survived":
        _require_passing(tests[: verdict.begun], store)
    return verdict


def _require_passing(tests, store):
    files = digest(*sorted({test.file for test in tests}))
    key = " ".join([files, *(test.name for test in tests)])
    if store.get(key):
        return
    verdict = verdict_of(tests, {})
    if verdict.outcome != "survived":
        begun = " ".join(repr(test.name) for test in tests[: verdict.begun])
        raise SystemExit(f"With nothing changed, the last of these {verdict.outcome}: {begun}")
    store.put(key, True)
