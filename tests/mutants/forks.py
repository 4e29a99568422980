"""Running tests in a forked process, with some modules replaced in memory.

The parent imports the heavy libraries but never `exact`, so each child starts with cold caches.
"""

import gc
import importlib
import multiprocessing
import os
import resource
import signal
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader

import pytest
from hypothesis import Phase, settings

from tests.mutants.parts import ROOT

LIBRARIES = ["numpy", "numpy.random", "sympy", "click.testing", "rich.table", "rich.console"]
OPTIONS = ["-x", "--tb=no", "--assert=plain", "--capture=no", "-o", "addopts=", "-m", "not slow"]
PASSING = (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
MAX_BYTES = 4 * 2**30
MAX_WAIT = 900  # seconds on the clock, for a child that hangs without computing


def prepare():
    """Do once what every child would otherwise repeat."""
    os.chdir(ROOT)
    sys.dont_write_bytecode = False  # or each child would compile every module
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for library in LIBRARIES:
        importlib.import_module(library)
    phases = [Phase.explicit, Phase.generate]
    settings.register_profile("mutants", derandomize=True, deadline=None, phases=phases)
    settings.load_profile("mutants")


def run_pytest(files, plugin):
    return pytest.main([*OPTIONS, "-p", "no:cacheprovider", *files], [plugin])


def in_child(codes, job):
    """The last thing that `job(tell)` tells when these files have this code, even if it dies."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    gc.freeze()  # or the child's collector would copy all of the parent's memory
    child = os.fork()
    if child == 0:
        try:
            _confine()
            _replace_modules(codes)
            job(sender.send)
        finally:
            os._exit(0)
    sender.close()
    told = None
    with receiver, suppress(EOFError):
        while True:
            told = receiver.recv()
    os.waitpid(child, 0)
    return told


def limit_cpu(seconds):
    """End this process after so much more computing. A busy machine does not bring that nearer."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def _confine():
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    signal.alarm(MAX_WAIT)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)


def _replace_modules(codes):
    by_path = {str(ROOT / file): code for file, code in codes.items()}
    from_disk = SourceFileLoader.get_code

    def get_code(loader, name):
        return by_path.get(loader.path) or from_disk(loader, name)

    SourceFileLoader.get_code = get_code
