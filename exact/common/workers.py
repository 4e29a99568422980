"""Running the independent pieces of a job: inline, on an executor, or on every core.

numpy frees the interpreter while it works, so threads are enough, and unlike processes they need
no start-up guard on Windows or macOS. BLAS's own threads would only compete with them.
"""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from exact.common.errors import argument
from exact.common.numbers import whole

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_AHEAD = 256  # pieces submitted before their results are wanted
_WAIT_SECONDS = 0.2  # Windows delivers Ctrl-C only between waits


class Runner:
    """Runs each piece in the caller's own thread, when its result is wanted."""

    workers = 1  # how many pieces run at once

    def results(self, job: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        """`job(piece)` for each piece, in order, so that no answer depends on who ran what."""
        for piece in pieces:
            yield job(piece)

    def run(self, job: Callable[[Piece], object], pieces: Iterable[Piece]) -> None:
        """Run every piece of a job that writes its results in place."""
        for _ in self.results(job, pieces):
            pass


class ExecutorRunner(Runner):
    """Runs pieces on an executor, a limited number ahead of the results that were taken."""

    def __init__(self, executor: Executor, workers: int) -> None:
        self._executor = executor
        self.workers = workers

    def results(self, job: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        try:
            for piece in pieces:
                pending.append(self._executor.submit(job, piece))
                if len(pending) >= _AHEAD + self.workers:
                    yield self._take_first(pending)
            while pending:
                yield self._take_first(pending)
        finally:
            for future in pending:
                future.cancel()

    def _take_first(self, pending: deque[Future[Result]]) -> Result:
        from concurrent.futures import wait

        while not pending[0].done():
            self._check_alive()
            wait([pending[0]], timeout=_WAIT_SECONDS)
        return pending.popleft().result()

    def _check_alive(self) -> None:
        """Raise if a result can no longer come. Called again and again during a wait."""


MAX_WORKERS = 1024


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def worker_count(workers: int | None) -> int:
    """How many threads to use: as many as were asked for, or as OMP_NUM_THREADS says.

    There is never more than one for each core. More would be no faster, and each holds the arrays
    of its piece in memory.
    """
    cores = usable_cores()
    if workers is not None:
        what = f"The number of workers ({argument('workers')})"
        return min(cores, whole(workers, what, 1, MAX_WORKERS))
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal():
        return max(1, min(cores, int(limit)))
    return cores


def can_start_threads() -> bool:
    """False in a browser (Pyodide), and in a process that has reached its limit of threads."""
    trial = threading.Thread()
    try:
        trial.start()
    except RuntimeError:
        return False
    trial.join()
    return True


@cache
def _libraries() -> Any:
    """Finding numpy's BLAS takes a millisecond, which is too long for every call."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _OneBlasThread:
    """The limit is on the whole process: the first caller in sets it, the last out lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.close()


one_blas_thread = _OneBlasThread()


@contextmanager
def inline() -> Iterator[Runner]:
    """A runner on one core. Threads of BLAS would spin on the others between its products."""
    with one_blas_thread:
        yield Runner()


@contextmanager
def on_threads(workers: int) -> Iterator[Runner]:
    """A runner that drops its work, and waits for none, if the caller is interrupted."""
    from concurrent.futures import ThreadPoolExecutor

    with one_blas_thread:
        executor = ThreadPoolExecutor(workers)
        try:
            yield ExecutorRunner(executor, workers)
        finally:
            executor.shutdown(wait=False, cancel_futures=True)
