import os
import sys

# One thread each, unless a benchmark asks for more. This must come before numpy loads.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# An installed package has its bytecode. Without it, start-up would flatter every ratio.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

from tests.benchmarks import commands, counting, engine
from tests.benchmarks.measure import machine

BENCHMARKS = {
    "engine": engine.beside_others,
    "profile": engine.where_the_time_goes,
    "scale": engine.at_scale,
    "commands": commands.whole_runs,
    "bets": commands.first_evaluations,
    "files": commands.long_files,
    "perfect": counting.perfect_play,
    "simulate": counting.simulation,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    print(machine())
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}")
        BENCHMARKS[name]()
