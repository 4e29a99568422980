"""Where the independent pieces of a job run: inline, on every core, or on a caller's executor.

numpy frees the interpreter while it works, so threads are enough, and unlike processes they need
no start-up guard on Windows or macOS. BLAS's own threads would only compete with them.
"""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from exact.common.errors import InputError, argument, listed, quote
from exact.common.numbers import whole

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Piece = TypeVar("Piece")
Result = TypeVar("Result")

MAX_WORKERS = 1024
WAIT_SECONDS = 0.25  # Windows delivers Ctrl-C only between waits
_AHEAD = 256  # pieces submitted before their results are wanted


class Runner:
    """Runs so many pieces at once on an executor, or with none, each when its result is wanted."""

    def __init__(self, executor: Executor | None = None, workers: int = 1) -> None:
        self._executor, self.workers = executor, workers

    def results(self, job: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        """`job(piece)` for each piece, in order, so that no answer depends on who ran what."""
        if self._executor is None:
            yield from map(job, pieces)
            return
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

        while not pending[0].done():  # `wait` misses a future that its executor has cancelled
            if wait([pending[0]], WAIT_SECONDS).not_done:
                self._after_wait()
        return pending.popleft().result()

    def _after_wait(self) -> None:
        """Raise if a result can no longer come."""


def runner(
    workers: int | None = None, executor: Executor | None = None, scheduler: str | None = None
) -> AbstractContextManager[Runner]:
    """A runner on the caller's executor, on a Dask cluster, or else on this machine's cores.

    >>> with runner(workers=1) as running:
    ...     list(running.results(abs, [-1, -2]))
    [1, 2]
    """
    places = {"workers": workers, "executor": executor, "scheduler": scheduler}
    given = [argument(keyword) for keyword, place in places.items() if place is not None]
    if len(given) > 1:
        raise InputError(f"{listed(given)} each say where to run. Give one.")
    if scheduler is not None or hasattr(executor, "get_executor"):  # as a Dask client has
        from exact.common.cluster import ClusterRunner, on_cluster

        return nullcontext(ClusterRunner(executor)) if scheduler is None else on_cluster(scheduler)
    if executor is None:
        return _on_cores(worker_count(workers))
    if not hasattr(executor, "submit"):
        raise InputError(
            f"executor= is {quote(executor)}. Use an executor from concurrent.futures or a Dask "
            "Client, or give a number of threads with workers=."
        )
    return nullcontext(Runner(executor))  # an executor does not tell its size


def worker_count(workers: int | None) -> int:
    """How many threads to use: as many as were asked for, or as OMP_NUM_THREADS says.

    There is never more than one for each core. More would be no faster, and each holds the arrays
    of its piece in memory.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if workers is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")
        wanted = max(1, int(limit)) if limit.isdecimal() else MAX_WORKERS
    else:
        wanted = whole(workers, f"The number of workers ({argument('workers')})", 1, MAX_WORKERS)
    return min(cores or 1, wanted)


@contextmanager
def _on_cores(workers: int) -> Iterator[Runner]:
    """If the caller is interrupted, the work is dropped and none of it is waited for."""
    with one_blas_thread, ExitStack() as stack:
        running = Runner()
        if workers > 1:
            from concurrent.futures import ThreadPoolExecutor

            threads = ThreadPoolExecutor(workers)
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            with suppress(RuntimeError):  # no thread starts under Pyodide, or past a limit
                threads.submit(int)
                running = Runner(threads, workers)
        yield running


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
