"""Running on a Dask cluster, and noticing when it can no longer finish."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from exact.common.errors import InputError, argument, needs_extra, quote
from exact.common.workers import ExecutorRunner, Piece, Result, Runner

PATIENCE = 4  # seconds to wait for a scheduler, and then for its first worker
GRACE = 20  # seconds in mid-job for a busy scheduler to answer, or a dead worker to be replaced
_CHECK_EVERY = 1  # seconds


@contextmanager
def on_cluster(address: str) -> Iterator[Runner]:
    """A runner on the workers of the scheduler at this address."""
    with needs_extra("dask", "distributed"):
        import distributed  # noqa: F401
    with _quiet_client(), _connect(address) as client, on_client(client) as runner:
        yield runner


@contextmanager
def on_client(client: Any) -> Iterator[Runner]:
    """A runner on the workers of a Dask client, which stays open."""
    if client.status != "running":
        raise InputError(f"The Dask client is {client.status}. Pass one that is connected.")
    address = client.scheduler.address
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise InputError(
            f"The scheduler at {quote(address)} has no workers. Start some with 'dask worker'."
        ) from None
    yield _ClusterRunner(client, address)


class _ClusterRunner(ExecutorRunner):
    """Dask waits for ever for a worker, so this watches the cluster while it waits."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._last_checked = time.monotonic()
        self._deserted_since: float | None = None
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
            cause = quote(error, 200) or type(error).__name__
            raise InputError(
                f"The cluster at {quote(self._address)} did not finish the job ({cause}). "
                "Check that it is running and has this release of exact installed."
            ) from None

    def _check_alive(self) -> None:
        now = time.monotonic()
        if now - self._last_checked < _CHECK_EVERY:
            return
        self._last_checked = now
        if self._worker_threads():
            self._deserted_since = None
        elif self._deserted_since is None:
            self._deserted_since = now
        elif now - self._deserted_since > GRACE:
            raise InputError(
                f"The cluster at {quote(self._address)} lost its last worker, and had no workers "
                f"for {GRACE} seconds. Start some with 'dask worker', and run the job again."
            )

    def _worker_threads(self) -> int:
        """How many pieces the cluster can run at once. Raises if its scheduler is gone."""
        try:
            by_worker = self._client.sync(self._client.scheduler.ncores, callback_timeout=GRACE)
        except Exception:  # closed, refused or silent
            raise InputError(
                f"The scheduler at {quote(self._address)} stopped answering before the job was "
                "done. Start it again with 'dask scheduler', and run the job again."
            ) from None
        return sum(by_worker.values())


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        _greet(address)
        return Client(address, timeout=PATIENCE, set_as_default=False)
    except Exception:  # a stranger on that port can fail in any way
        raise InputError(
            f"No Dask scheduler answers at {quote(address)}. Start one with 'dask scheduler', and "
            f"give its address, as in {argument('scheduler', 'tcp://127.0.0.1:8786')}."
        ) from None


def _greet(address: str) -> None:
    """Dask's own timeout ends when the port opens, so a server that stays silent would hang it."""
    from distributed import Security, rpc

    async def ask() -> None:
        async with rpc(address, connection_args=Security().get_connection_args("client")) as peer:
            identity = await asyncio.wait_for(peer.identity(), PATIENCE)
        if identity["type"] != "Scheduler":
            raise OSError

    with ThreadPoolExecutor(1) as thread:  # in a notebook, this thread already runs an event loop
        thread.submit(asyncio.run, ask()).result()


@contextmanager
def _quiet_client() -> Iterator[None]:
    """Dask logs a traceback for each lost connection, which our own errors already explain."""
    logs = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    levels = {log: log.level for log in logs}
    for log in logs:
        log.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for log, level in levels.items():
            log.setLevel(level)
