"""Noticing a log that is not in order of time, as a page of past results is not."""

import re
from collections.abc import Iterator
from datetime import datetime

from exact.common.errors import quote
from exact.logs.headings import words_of
from exact.logs.logged_coup import LoggedCoup

_OF_TIME = re.compile(r"(date)?time(stamp)?|date|ts|at|created|[时時][间間]")
_SINCE_1970 = re.compile(r"[0-9]{10,19}(\.[0-9]{1,9})?")
_CLOCK = re.compile(r"[0-9]{2}:[0-9]{2}(:[0-9]{2})?")
_FEWEST_FALLS = 3


def _moment(cell: str) -> float | None:
    """A number that rises with the time in a cell, if that can be read."""
    if _SINCE_1970.fullmatch(cell):
        return float(cell)
    if _CLOCK.fullmatch(cell):
        cell = f"2000-01-01 {cell}"
    try:
        written = datetime.fromisoformat(cell).replace(tzinfo=None)
    except ValueError:
        return None
    return (written - datetime.min).total_seconds()


def _steps(name: str, sample: list[LoggedCoup]) -> Iterator[float]:
    """The time from each coup to the next at its table."""
    latest: dict[str, float] = {}
    for coup in sample:
        moment = _moment(coup.carried.get(name, ""))
        if moment is None:
            continue
        if coup.table in latest:
            yield moment - latest[coup.table]
        latest[coup.table] = moment


def _is_out_of_order(name: str, sample: list[LoggedCoup]) -> bool:
    """A clock may go back now and then, as at midnight."""
    steps = [step for step in _steps(name, sample) if step]
    falls = sum(step < 0 for step in steps)
    return falls >= _FEWEST_FALLS and 4 * falls > len(steps)


def times_out_of_order(sample: list[LoggedCoup]) -> list[str]:
    """A warning if some column of times often falls from coup to coup, or none."""
    names = sample[0].carried if sample else {}
    for name in names:
        is_of_time = any(map(_OF_TIME.fullmatch, words_of(name)))
        if is_of_time and _is_out_of_order(name, sample):
            return [
                f"The times in {quote(name)} do not run forwards, but coups are taken in file "
                "order, so the odds before each are not those at the table. Sort the rows, "
                "oldest first."
            ]
    return []
