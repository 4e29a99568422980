"""How a long job reports on itself. Its length is forecast from the time of its first pieces."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from exact.common.errors import warn

NOTICEABLE = 5  # seconds
_LONG_ENOUGH_TO_TIME = 0.5  # seconds

Piece = TypeVar("Piece")


@dataclass(frozen=True)
class Progress:
    """What a long job passes to its `progress` function.

    So many units are `done` of the `total`, which is None if it is not known, as for a file that
    is piped in. `unit` is what is counted, such as "shoes". If the job will be slow, one report
    has the `seconds` that it expects to take.
    """

    done: int
    total: int | None
    unit: str
    seconds: float | None = None


OnProgress = Callable[[Progress], None] | None


def forecast_text(progress: Progress) -> str:
    """
    >>> forecast_text(Progress(10, 5000, "shoes", 4000))
    '5,000 shoes will take about 67 minutes.'
    """
    seconds = progress.seconds or 0
    units = [("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1)]
    unit, length = next((each for each in units if seconds >= 2 * each[1]), units[-1])
    job = "This file" if progress.unit == "bytes" else f"{progress.total:,} {progress.unit}"
    return f"{job} will take about {seconds / length:,.0f} {unit}."


def _warn_of_forecast(progress: Progress) -> None:
    if progress.seconds is not None:
        warn(forecast_text(progress))


# Who hears of a job that was given no `progress` function. The command line puts its bar here.
listener: ContextVar[Callable[[Progress], None]] = ContextVar("listener", default=_warn_of_forecast)


class Pace:
    """Reports a job's progress, and forecasts its length once, as soon as it is seen to be slow."""

    def __init__(self, total: int | None, unit: str, progress: OnProgress = None) -> None:
        self.total = total
        self._unit = unit
        self._report = progress or listener.get()
        self._done = 0
        self._started = monotonic()
        self._timed_from = (0, self._started)
        self._has_forecast = False

    def advance(self, units: int = 1) -> None:
        self._done += units
        seconds = None if self._has_forecast else self._forecast(is_first=self._done == units)
        self._has_forecast |= seconds is not None
        self._report(Progress(self._done, self.total, self._unit, seconds))

    def _forecast(self, is_first: bool) -> float | None:
        now = monotonic()
        done_before, since = self._timed_from
        if is_first and now - since < NOTICEABLE:  # it pays for what later pieces find in a cache
            self._timed_from = (self._done, now)
            return None
        if not self.total or now - since < _LONG_ENOUGH_TO_TIME or self._done == done_before:
            return None
        to_come = (self.total - self._done) * (now - since) / (self._done - done_before)
        return now - self._started + to_come if to_come > NOTICEABLE else None


def paced(
    pieces: Iterable[Piece], total: int, unit: str, progress: OnProgress = None
) -> Iterator[Piece]:
    """The pieces of a job, each of one unit. A piece is done when the next is asked for."""
    pace = Pace(total, unit, progress)
    for piece in pieces:
        yield piece
        pace.advance()
