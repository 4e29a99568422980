"""Running a job as independent pieces, on threads or on a Dask cluster."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from exact.common.errors import InputError, needs_extra, quote
from exact.work.threads import threads, worker_count

PATIENCE = 4  # seconds to wait for a scheduler, and then for its first worker
_AHEAD = 256  # pieces submitted before their results are wanted

Piece = TypeVar("Piece")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Pool:
    executor: Executor
    workers: int

    def results(self, job: Callable[[Piece], Result], pieces: Sequence[Piece]) -> Iterator[Result]:
        """In the order of the pieces, so that the answer never depends on who ran what."""
        pending: list[Future[Result]] = []
        submitted = 0
        try:
            while pending or submitted < len(pieces):
                while submitted < len(pieces) and len(pending) < _AHEAD + self.workers:
                    pending.append(self.executor.submit(job, pieces[submitted]))
                    submitted += 1
                # Windows delivers Ctrl-C only between waits.
                if wait(pending[:1], timeout=0.2).done:
                    yield pending.pop(0).result()
        finally:
            for future in pending:
                future.cancel()


def _greet(address: str) -> None:
    """Dask's own timeout ends when the port opens, so a server that stays silent would hang it."""
    import asyncio

    from distributed import Security, rpc

    async def ask() -> None:
        async with rpc(address, connection_args=Security().get_connection_args("client")) as peer:
            if (await asyncio.wait_for(peer.identity(), PATIENCE))["type"] != "Scheduler":
                raise OSError

    with threads(1) as thread:  # in a notebook, this thread already runs an event loop
        thread.submit(asyncio.run, ask()).result()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    with needs_extra("dask", "distributed"):
        import distributed
    try:
        _greet(address)
        client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except Exception:  # a stranger on that port can fail in any way
        raise InputError(
            f"No Dask scheduler answers at {quote(address)}. Start one with 'dask scheduler', and "
            "give its address, as in tcp://127.0.0.1:8786."
        ) from None
    log = logging.getLogger("distributed")
    level = log.level
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise InputError(
                f"The scheduler at {quote(address)} has no workers. Start some with 'dask worker'."
            ) from None
        try:
            yield Pool(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (CancelledError, distributed.KilledWorker, OSError, ImportError) as error:
            raise InputError(
                f"The cluster at {quote(address)} did not finish the job ({quote(error, 200)}). "
                "Check that it is running and has this release of exact installed."
            ) from None
        finally:
            log.setLevel(logging.CRITICAL)  # closing with pieces pending is not worth a report
    log.setLevel(level)


@contextmanager
def pool(workers: int | None, executor: Executor | None, scheduler: str | None) -> Iterator[Pool]:
    """The caller's executor, a Dask cluster, or else a thread for each core."""
    if sum(option is not None for option in (workers, executor, scheduler)) > 1:
        raise InputError("Workers, an executor and a scheduler each say where to run. Give one.")
    if executor is not None:
        yield Pool(executor, 1)
    elif scheduler is not None:
        with _cluster(scheduler) as cluster:
            yield cluster
    else:
        with threads(count := worker_count(workers)) as local:
            yield Pool(local, count)
