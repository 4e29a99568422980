"""Run: python -m tests.mutants [PART]... It needs Linux."""

import argparse
import hashlib
import math
from collections import Counter, defaultdict

from tests.mutants.changes import mutants_of
from tests.mutants.forks import prepare
from tests.mutants.parts import PARTS
from tests.mutants.store import Store
from tests.mutants.trial import likeliest, reaching, tests_of, try_mutant


def read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants")
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    add("--sample", type=int, help="try only this many mutants of each part, the same each time")
    add("--only", nargs="+", default=[""], metavar="TEXT", help="those with this in their names")
    add("--seconds", type=float, default=math.inf, help="of tests for each mutant")
    add("--again", action="store_true", help="try survivors on tests that they have not yet met")
    add("--whole-files", action="store_true", help="run every test of a file that reaches a mutant")
    options = parser.parse_args()
    for name in options.parts:
        if name not in PARTS:
            parser.error(f"{name} is not a part. Choose from {', '.join(PARTS)}.")
    return options


def shuffled(mutants):
    """In an order that looks random but never changes, so a larger sample holds a smaller one."""
    return sorted(mutants, key=lambda mutant: hashlib.sha256(mutant.name.encode()).digest())


def verdict_on(mutant, tests, catches, store, options):
    known = store.get(mutant.name)
    if known and not (options.again and known.outcome == "survived"):
        return known
    passed = known.passed if known else frozenset()
    tests = reaching(mutant, tests, options.whole_files)
    untried = [test for test in tests if test.name not in passed]
    verdict = try_mutant(mutant, likeliest(untried, catches, options.seconds))
    verdict = verdict._replace(passed=verdict.passed | passed)
    store.put(mutant.name, verdict)
    return verdict


def try_part(name, store, options):
    part = PARTS[name]
    tests = tests_of(part, store)
    mutants = shuffled(mutant for file in part.source_files() for mutant in mutants_of(file))
    outcomes = Counter()
    catches = defaultdict(Counter)  # for each source file, by test function
    for mutant in mutants[: options.sample]:
        if not any(text in mutant.name for text in options.only):
            continue
        verdict = verdict_on(mutant, tests, catches[mutant.file], store, options)
        outcomes[verdict.outcome] += 1
        catches[mutant.file][verdict.failed] += 1
        if verdict.outcome != "failed":
            print(f"  {verdict.outcome}: {mutant.name}", flush=True)
    print(
        f"{name}: {outcomes.total()} of {len(mutants)} mutants run; "
        f"{outcomes['failed']} failed a test, {outcomes['stopped']} were stopped by a limit, "
        f"{outcomes['survived']} survived",
        flush=True,
    )


if __name__ == "__main__":
    options = read_options()
    prepare()
    store = Store()
    for name in options.parts or PARTS:
        try_part(name, store, options)
