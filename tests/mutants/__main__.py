"""Run: python -m tests.mutants [PART]... It needs Linux."""

import argparse
import hashlib
import math
from collections import Counter, defaultdict

from tests.mutants.changes import mutants_of
from tests.mutants.forks import prepare
from tests.mutants.parts import PARTS, harmless
from tests.mutants.store import Store
from tests.mutants.trial import Finding, likeliest, reaching, tests_of, try_mutant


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


def full_name(mutant):
    return f"{mutant.file} {mutant.name}"


def shuffled(mutants):
    """In an order that looks random but never changes, so a larger sample holds a smaller one."""
    return sorted(mutants, key=lambda mutant: hashlib.sha256(full_name(mutant).encode()).digest())


def finding_on(mutant, tests, catches, store, options):
    known = store.get(full_name(mutant))
    if known and not (options.again and known.outcome == "survived"):
        return known
    passed = known.passed if known else frozenset()
    tests = reaching(mutant, tests, options.whole_files)
    untried = [test for test in tests if test.name not in passed]
    chosen = likeliest(untried, catches, options.seconds)
    verdict = try_mutant(mutant, chosen, store)
    if verdict.outcome == "survived":
        finding = Finding(passed=passed | {test.name for test in chosen})
    else:
        finding = Finding(verdict.outcome, chosen[verdict.begun - 1].function)
    store.put(full_name(mutant), finding)
    return finding


def try_part(name, store, options):
    """Print each unexplained survivor and then the counts. Give the number of those survivors."""
    part = PARTS[name]
    tests = tests_of(part, store)
    mutants = shuffled(mutant for file in part.source_files() for mutant in mutants_of(file))
    explained = harmless(part)
    for file, gone in sorted(explained - {(mutant.file, mutant.name) for mutant in mutants}):
        print(f"harmless.toml lists a mutant that {file} no longer has: {gone}")
    outcomes = Counter()
    catches = defaultdict(Counter)  # for each source file, by test function
    for mutant in mutants[: options.sample]:
        if not any(text in full_name(mutant) for text in options.only):
            continue
        if (mutant.file, mutant.name) in explained:
            outcomes["harmless"] += 1
            continue
        finding = finding_on(mutant, tests, catches[mutant.file], store, options)
        outcomes[finding.outcome] += 1
        catches[mutant.file][finding.caught_by] += 1
        if finding.outcome == "survived":
            print(f"{mutant.file}:{mutant.line} {mutant.name}", flush=True)
    print(
        f"{name}: {outcomes.total()} of {len(mutants)} mutants. {outcomes['failed']} fail a test, "
        f"{outcomes['stopped']} pass a limit of time or crash, {outcomes['harmless']} are listed "
        f"as harmless, and {outcomes['survived']} survive.",
        flush=True,
    )
    return outcomes["survived"]


if __name__ == "__main__":
    options = read_options()
    prepare()
    store = Store()
    survivors = sum(try_part(name, store, options) for name in options.parts or PARTS)
    raise SystemExit(1 if survivors else 0)
