"""Clocks, child processes and the C baseline. They need Linux or macOS, and a C compiler."""

import ctypes
import os
import platform
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

FRESH = [128] + [32] * 9


def machine():
    cpu = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", cpu.read_text() if cpu.exists() else "")
    return (
        f"{name[1] if name else platform.machine()}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}, numpy {np.__version__}"
    )


def show(label, *figures):
    print(f"  {label:44}", "  ".join(figures), flush=True)


def fastest(*functions, rounds=7):
    """The least time of each. They take turns, so that all meet the same load."""
    times = [[] for _ in functions]
    for _ in range(rounds):
        for function, taken in zip(functions, times, strict=True):
            start = perf_counter()
            function()
            taken.append(perf_counter() - start)
    return list(map(min, times))


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


# A child starts with its parent's peak memory, so a small process in between does the measuring.
_MEASURING = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call([sys.executable, *sys.argv[1:]])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def python(*arguments):
    command = [sys.executable, "-c", _MEASURING, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    *output, last = done.stdout.splitlines()
    seconds, peak = map(float, last.split())
    return Run(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), "\n".join(output))


def command(*arguments):
    return python("-m", "exact", *arguments)


def beside_odds(run, rounds):
    """The fastest of some runs, and the time of `exact odds`. They take turns."""
    pairs = [(run(), command("odds").seconds) for _ in range(rounds)]
    return min(run for run, _ in pairs), min(seconds for _, seconds in pairs)


def depleted_shoes(shoes, seed=0):
    """Eight decks, dealt to a random depth."""
    random = np.random.default_rng(seed)
    return random.binomial(FRESH, random.uniform(0.15, 1, (shoes, 1)))


@cache
def _library():
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("baseline.c"), f"{folder}/baseline.so"
        flags = ["-O3", "-march=native", "-shared", "-fPIC"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", built], check=True)
        library = ctypes.CDLL(built)
    library.prepare()
    return library


def baseline(counts):
    out = np.empty((len(counts), 3), np.uint64)
    _library().count(counts.ctypes, ctypes.c_int64(len(counts)), out.ctypes)
    return out
