"""Running a job over many shuffled shoes, in pieces that each have their own random numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from time import perf_counter
from typing import NamedTuple, TypeVar

import numpy as np

from exact.common.errors import argument
from exact.common.numbers import whole
from exact.common.progress import OnProgress, Progress
from exact.common.workers import Runner
from exact.counting.dealing import Shuffled
from exact.game.cards import Detail
from exact.game.shoe import Shoe

MAX_SHOES = 10**10
FORECAST_SECONDS = 10  # a longer run says first how long it will take

# Cards in a piece. A seed's result depends on these. Counts of 52 kinds take more memory.
_PIECE_CARDS: dict[Detail, int] = {"value": 800_000, "rank": 800_000, "card": 200_000}

Result = TypeVar("Result")


class Piece(NamedTuple):
    """So many shuffles of a shoe. The seed and the piece's number fix them."""

    shoe: Shoe
    detail: Detail
    shoes: int
    seed: int
    number: int

    def shuffle(self) -> tuple[Shuffled, np.random.Generator]:
        """The shoes, and the piece's random numbers from there on."""
        _keep_freed_memory()
        seeds = np.random.SeedSequence([self.seed, self.number])
        random = np.random.Generator(np.random.PCG64(seeds))
        return Shuffled.of(self.shoe, self.detail, self.shoes, random), random


def _keep_freed_memory() -> None:
    """Save a quarter of a piece's time on Linux, which would go on getting fresh pages.

    glibc gives memory back to the system once it holds twice the largest block that was freed. So
    free one block, never touched, that is half as large as all of a piece's arrays.
    """
    np.empty(30_000_000, np.uint8)


def checked_shoes(shoes: object, fewest: int) -> int:
    return whole(shoes, f"The number of shoes ({argument('shoes')})", fewest, MAX_SHOES)


def checked_seed(seed: object) -> int:
    return whole(seed, f"The seed ({argument('seed')})", 0, 2**64 - 1)


@dataclass
class ShoeSupply:
    """Hands shuffles of one shoe to jobs, and never the same shuffle twice."""

    shoe: Shoe
    detail: Detail
    seed: int
    running: Runner
    progress: OnProgress
    shoes_dealt: int = 0
    _pieces_dealt: int = 0

    def results(self, job: Callable[[Piece], Result], shoes: int) -> Iterator[Result]:
        """The job's result for each piece of so many more shoes, in order."""
        total = self.shoes_dealt + shoes
        pieces = self._pieces(shoes)
        first = self._run_first(job, next(pieces), shoes)
        for result in chain([first], self.running.results(job, pieces)):
            self.shoes_dealt = min(total, self.shoes_dealt + self._piece_size)
            if self.progress:
                self.progress(Progress(self.shoes_dealt, total, "shoes"))
            yield result

    @property
    def _piece_size(self) -> int:
        return _PIECE_CARDS[self.detail] // self.shoe.size

    def _pieces(self, shoes: int) -> Iterator[Piece]:
        for start in range(0, shoes, self._piece_size):
            size = min(self._piece_size, shoes - start)
            yield Piece(self.shoe, self.detail, size, self.seed, self._pieces_dealt)
            self._pieces_dealt += 1

    def _run_first(self, job: Callable[[Piece], Result], piece: Piece, shoes: int) -> Result:
        """One piece runs here, to time the job, and so that threads find its bets compiled."""
        start = perf_counter()
        result = job(piece)
        seconds = (perf_counter() - start) * (shoes / piece.shoes - 1) / self.running.workers
        if self.progress and seconds > FORECAST_SECONDS:
            self.progress(Progress(self.shoes_dealt, self.shoes_dealt + shoes, "shoes", seconds))
        return result
