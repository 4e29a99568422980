"""Using every core.

numpy frees the interpreter while it works, so threads are enough, and unlike processes they need
no start-up guard on Windows or macOS. BLAS's own threads would only compete with them.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from exact.common.numbers import whole

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_WORKERS = 1024


def worker_count(workers: int | None) -> int:
    """By default, the cores that this process may use, or OMP_NUM_THREADS if that is less."""
    if workers is not None:
        return whole(workers, "The number of workers", 1, MAX_WORKERS)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(usable or 1, int(limit))) if limit.isdecimal() else usable or 1


class _OneBlasThread:
    """The limit is on the whole process: the first caller in sets it, the last out lifts it."""

    def __init__(self) -> None:
        self._lock, self._callers, self._limit = threading.Lock(), 0, ExitStack()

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
def threads(workers: int) -> Iterator["Executor"]:
    """An executor that drops its work, and waits for none, if the caller is interrupted."""
    from concurrent.futures import ThreadPoolExecutor

    with one_blas_thread:
        executor = ThreadPoolExecutor(workers)
        try:
            yield executor
        finally:
            executor.shutdown(wait=False, cancel_futures=True)
