"""Running the independent pieces of a job, inline or on an executor."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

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
