"""The one place that chooses where work runs."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from exact.common.errors import InputError, argument, listed, quote
from exact.common.workers import (
    ExecutorRunner,
    Runner,
    can_start_threads,
    inline,
    on_threads,
    worker_count,
)

if TYPE_CHECKING:
    from concurrent.futures import Executor


def runner(
    workers: int | None = None, executor: Executor | None = None, scheduler: str | None = None
) -> AbstractContextManager[Runner]:
    """A runner on the caller's executor, on a Dask cluster, or else on this machine's cores.

    With one worker, or where threads cannot start, the work runs inline.

    >>> with runner(workers=1) as running:
    ...     list(running.results(abs, [-1, -2]))
    [1, 2]
    """
    _require_one_place(workers=workers, executor=executor, scheduler=scheduler)
    if executor is not None and hasattr(executor, "get_executor"):  # a Dask client
        from exact.common.cluster import on_client

        return on_client(executor)
    if executor is not None:
        return nullcontext(_on_executor(executor))
    if scheduler is not None:
        from exact.common.cluster import on_cluster

        return on_cluster(scheduler)
    threads = worker_count(workers)
    if threads > 1 and can_start_threads():
        return on_threads(threads)
    return inline()


def _require_one_place(**places: object) -> None:
    given = [argument(keyword) for keyword, place in places.items() if place is not None]
    if len(given) > 1:
        raise InputError(f"{listed(given)} each say where to run. Give one.")


def _on_executor(executor: Executor) -> Runner:
    if not hasattr(executor, "submit"):
        raise InputError(
            f"{argument('executor')} is {quote(executor)}. Use an executor from "
            f"concurrent.futures or a Dask Client, or give a number of threads with "
            f"{argument('workers')}."
        )
    return ExecutorRunner(executor, workers=1)  # an executor does not tell its size
