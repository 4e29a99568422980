"""Where the independent pieces of a job run: inline, on every core, on an executor or on Dask.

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

from exact.common.errors import InputError, argument, listed, needs_extra, quote
from exact.common.numbers import whole

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Piece = TypeVar("Piece")
Result = TypeVar("Result")

MAX_WORKERS = 1024
PATIENCE = 4  # seconds to wait for a scheduler, and then for its first worker
GRACE = 20  # seconds in mid-job for a busy scheduler to answer, or a dead worker to be replaced
_WAIT_SECONDS = 0.25  # Windows delivers Ctrl-C only between waits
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
            if wait([pending[0]], _WAIT_SECONDS).not_done:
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
        return (
            nullcontext(_ClusterRunner(executor)) if scheduler is None else _on_cluster(scheduler)
        )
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


class _ClusterRunner(Runner):
    """Dask waits for ever for a worker, so this watches the cluster. The client stays open."""

    def __init__(self, client: Any) -> None:
        if client.status != "running":
            raise InputError(f"The Dask client is {client.status}. Pass one that is connected.")
        self._client, self._name = client, f"The scheduler at {quote(client.scheduler.address)}"
        self._seconds_deserted = 0.0
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            advice = "Start some with 'dask worker'."
            raise InputError(f"{self._name} has no workers. {advice}") from None
        super().__init__(client.get_executor(pure=False), self._worker_threads())

    def results(self, job: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        try:
            yield from super().results(job, pieces)
        except InputError:
            raise
        except Exception as error:
            self._worker_threads()  # a lost scheduler shows as errors of many kinds, so ask it
            if not isinstance(error, CancelledError | KilledWorker | OSError | ImportError):
                raise
            raise InputError(
                f"{self._name} did not finish the job ({quote(repr(error), 200)}). Check that its "
                "workers are running, and have this release of exact installed."
            ) from None

    def _after_wait(self) -> None:
        is_deserted = not self._worker_threads()
        self._seconds_deserted = self._seconds_deserted + _WAIT_SECONDS if is_deserted else 0
        if self._seconds_deserted > GRACE:
            raise InputError(
                f"{self._name} lost its last worker, and had none for {GRACE} seconds. Start some "
                "with 'dask worker', and run the job again."
            )

    def _worker_threads(self) -> int:
        """How many pieces the cluster can run at once. Raises if its scheduler is gone."""
        try:
            by_worker = self._client.sync(self._client.scheduler.ncores, callback_timeout=GRACE)
        except Exception:  # closed, refused or silent
            raise InputError(
                f"{self._name} stopped answering before the job was done. Start it again with "
                "'dask scheduler', and run the job again."
            ) from None
        return sum(by_worker.values())


async def _greet(address: str) -> None:
    """Dask's own timeout ends when the port opens, so a server that stays silent would hang it."""
    import asyncio

    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as peer:
        identity = await asyncio.wait_for(peer.identity(), PATIENCE)
    if identity["type"] != "Scheduler":
        raise OSError


@contextmanager
def _on_cluster(address: str) -> Iterator[Runner]:
    import asyncio
    import logging
    from concurrent.futures import ThreadPoolExecutor

    with needs_extra("dask", "distributed"):
        from distributed import Client
    with ExitStack() as stack:
        # Dask logs a traceback for each lost connection, which our own errors already explain.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        try:
            with ThreadPoolExecutor(1) as thread:  # a notebook's own already runs an event loop
                thread.submit(asyncio.run, _greet(address)).result()
            client = stack.enter_context(Client(address, timeout=PATIENCE, set_as_default=False))
        except Exception:  # a stranger on that port can fail in any way
            raise InputError(
                f"No Dask scheduler answers at {quote(address)}. Start one with 'dask scheduler', "
                f"and give its address, as in {argument('scheduler', 'tcp://127.0.0.1:8786')}."
            ) from None
        yield _ClusterRunner(client)
