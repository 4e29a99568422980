"""Clocks, child processes and the printing of rows. They need Linux or macOS."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).parents[2]
MOST_MEGABYTES = 500  # the target for every job
MOST_SECONDS = 120  # of CPU time, after which a child is stopped


class RunError(Exception):
    """A job failed or was stopped, so it has no figure."""


def machine():
    cpu = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", cpu.read_text() if cpu.exists() else "")
    return (
        f"{name[1] if name else platform.machine()}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}, numpy {np.__version__}"
    )


def _duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size / 10:
            return f"{seconds / size:,.2f} {unit}"
    return f"{seconds * 1e9:.2f} ns"


def _ratio(ratio):
    if ratio < 0.01:
        return f"1/{1 / ratio:,.0f}"
    if ratio < 0.2:
        return f"1/{1 / ratio:.1f}"
    return f"{ratio:,.2f}"


def _verdict(met):
    return "met" if met else "MISSED"


def show(label, seconds, yardstick=None, target=None, megabytes=None):
    """Print a row. `yardstick` is a name and its seconds; the ratio should not pass `target`."""
    figures = [f"{label:52}", f"{_duration(seconds):>11}"]
    if yardstick is not None:
        name, its_seconds = yardstick
        ratio = seconds / its_seconds
        figures.append(f"{_ratio(ratio):>8} x {name}")
        if target is not None:
            figures.append(f"(target {_ratio(target)}: {_verdict(ratio <= target)})")
    if megabytes is not None:
        figures.append(f"{megabytes:.0f} MB")
        if megabytes > MOST_MEGABYTES:
            figures.append(f"(target {MOST_MEGABYTES}: MISSED)")
    print(" ", "  ".join(figures), flush=True)


def fastest(*functions, rounds=7, clock=process_time):
    """The least time of each, by default in CPU seconds. They take turns, to meet the same load."""
    times = [[] for _ in functions]
    for _ in range(rounds):
        for function, taken in zip(functions, times, strict=True):
            start = clock()
            function()
            taken.append(clock() - start)
    return list(map(min, times))


class Run(NamedTuple):
    """A whole process: its CPU time, its peak memory and what it printed."""

    seconds: float
    megabytes: float
    output: str


# A child starts with its parent's peak memory, so a small process in between does the measuring.
_MEASURING = f"""
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_CPU, ({MOST_SECONDS}, {MOST_SECONDS}))
status = subprocess.call([sys.executable, *sys.argv[1:]])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(f"stopped by signal {{-status}}" if status < 0 else status)
"""


def python(*arguments, folder=ROOT):
    """Run Python on the copy of the package that is in this folder."""
    command = [sys.executable, "-c", _MEASURING, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment)
    if done.returncode:
        raise RunError(f"{' '.join(command[3:])[:100]!r}: {done.stderr.strip()[-300:]}")
    *output, last = done.stdout.splitlines()
    seconds, peak = map(float, last.split())
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Run(seconds, peak / megabyte, "\n".join(output))


def command(*arguments, folder=ROOT):
    return python("-m", "exact", *arguments, folder=folder)


def peak_megabytes(statement):
    """The memory of a process that runs one statement, with `exact` and `depleted_shoes`."""
    imports = "import exact; from tests.benchmarks.yardsticks import depleted_shoes"
    return python("-c", f"{imports}; {statement}").megabytes


def fastest_runs(*runs, rounds):
    """The fastest of each, where they take turns."""
    by_round = [[run() for run in runs] for _ in range(rounds)]
    return [min(of_one) for of_one in zip(*by_round, strict=True)]


def beside_odds(label, run, target=None, rounds=5):
    """Print a row for a process, beside a whole `exact odds` run."""
    best, odds = fastest_runs(run, lambda: command("odds"), rounds=rounds)
    show(label, best.seconds, ("odds", odds.seconds), target, best.megabytes)
