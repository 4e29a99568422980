"""Running on a Dask cluster, and noticing when it can no longer finish."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

from exact.common.errors import InputError, argument, needs_extra, quote
from exact.common.workers import WAIT_SECONDS, Piece, Result, Runner

PATIENCE = 4  # seconds to wait for a scheduler, and then for its first worker
GRACE = 20  # seconds in mid-job for a busy scheduler to answer, or a dead worker to be replaced


class ClusterRunner(Runner):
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
        self._seconds_deserted = self._seconds_deserted + WAIT_SECONDS if is_deserted else 0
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
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as peer:
        identity = await asyncio.wait_for(peer.identity(), PATIENCE)
    if identity["type"] != "Scheduler":
        raise OSError


@contextmanager
def on_cluster(address: str) -> Iterator[Runner]:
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
        yield ClusterRunner(client)
