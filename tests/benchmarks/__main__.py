import os
import sys

# One thread each, unless a benchmark asks for more. This must come before numpy loads.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# An installed package has its bytecode. Without it, start-up would flatter every ratio.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

from tests.benchmarks import audit, commands, counting, engine, files, formats, protect, risk
from tests.benchmarks.measure import RunError, machine

BENCHMARKS = {
    "batch-baseline": engine.beside_others,
    "batch-peak": engine.beside_blas,
    "batch-decks": engine.large_shoes,
    "batch-scale": engine.at_scale,
    "one-core": engine.idle_threads,
    "known-in-part": engine.known_in_part,
    "commands": commands.whole_runs,
    "first-evaluations": commands.first_evaluations,
    "suits-sheet": commands.sheets_on_suits,
    "floor-sheets": commands.sheets_with_draws_and_meters,
    "suits-given": commands.given_a_pattern,
    "suits-decks": commands.suits_in_large_shoes,
    "files-long": files.long_files,
    "files-release": files.track_beside_release,
    "files-suits": files.track_with_suits,
    "files-json": files.track_to_json,
    "files-batch-json": audit.batch_to_json,
    "files-audit": audit.checks,
    "files-formats": formats.beside_csv,
    "count-perfect": counting.perfect_play,
    "simulate-tags": counting.simulation_by_tags,
    "simulate-perfect": counting.simulation_of_perfect_play,
    "protect": protect.layout,
    "risk": risk.flat_betting,
    "pays": risk.pay_search,
    "roads": risk.earlier_results,
}


def chosen(words):
    """The benchmarks whose names hold any of these words, or all of them."""
    for word in words:
        if not any(word in name for name in BENCHMARKS):
            sys.exit(f"No benchmark's name holds {word!r}. They are {', '.join(BENCHMARKS)}.")
    return [name for name in BENCHMARKS if not words or any(word in name for word in words)]


def main(words):
    names = chosen(words)
    print(machine())
    failed = []
    for name in names:
        print(f"\n{name}", flush=True)
        try:
            BENCHMARKS[name]()
        except RunError as error:
            print(f"  not measured: {error}")
            failed.append(name)
    if failed:
        sys.exit(f"\nNot measured: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
