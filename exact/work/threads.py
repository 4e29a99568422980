"""Using every core.

numpy frees the interpreter while it works, so threads are enough, and unlike processes they need
no start-up guard on Windows or macOS. BLAS's own threads would only compete with them.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from exact.common.arguments import argument
from exact.common.numbers import whole
from exact.work.pieces import ExecutorRunner, Runner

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


class _OneBlasThread:
    """The limit is on the whole process: the first caller in sets it, the last out lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        from threadpoolctl import threadpool_limits

        with self._lock:
            if not self._callers:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.close()


one_blas_thread = _OneBlasThread()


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
