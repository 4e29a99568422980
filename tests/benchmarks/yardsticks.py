"""What jobs are measured beside, the C baseline and release 1.1.0, and the shoes they count."""

import ctypes
import os
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np

from tests.benchmarks.measure import ROOT, RunError, fastest

LAST_RELEASE = "634fdf4"  # the commit of 1.1.0


def fresh(decks=8):
    return [16 * decks] + [4 * decks] * 9


def depleted_shoes(shoes, decks=8):
    """Counts by value, of shoes dealt to a random depth."""
    random = np.random.default_rng(0)
    return random.binomial(fresh(decks), random.uniform(0.15, 1, (shoes, 1)))


@cache
def _library():
    source = Path(__file__).with_name("baseline.c")
    flags = ["-O3", "-march=native", "-shared", "-fPIC"]
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/baseline.so"
        subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", built], check=True)
        library = ctypes.CDLL(built)
    library.prepare()
    return library


def baseline(counts):
    """Banker's and Player's wins [shoe, side], from plain C."""
    out = np.empty((len(counts), 2), np.uint64)
    _library().count(counts.ctypes, ctypes.c_int64(len(counts)), out.ctypes)
    return out


def baseline_seconds():
    """The baseline's time for one shoe."""
    counts = depleted_shoes(5000)
    (seconds,) = fastest(lambda: baseline(counts))
    return seconds / len(counts)


@contextmanager
def last_release():
    """A folder that holds the package as it was released, from the repository's history."""
    archive = ["git", "archive", LAST_RELEASE, "exact"]
    packed = subprocess.run(archive, capture_output=True, cwd=ROOT)
    if packed.returncode:
        raise RunError(f"commit {LAST_RELEASE} is not here. Use a clone with its full history.")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=packed.stdout, check=True)
        yield Path(folder)
