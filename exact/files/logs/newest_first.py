"""Noticing a log that runs backwards in time, as a page of past results does."""

import re
from datetime import datetime
from itertools import pairwise

from exact.common.errors import quote
from exact.files.logs.headings import words_of
from exact.files.logs.logged_coup import LoggedCoup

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


def _runs_backwards(cells: list[str]) -> bool:
    moments = [moment for moment in map(_moment, cells) if moment is not None]
    falls = sum(later < earlier for earlier, later in pairwise(moments))
    rises = sum(later > earlier for earlier, later in pairwise(moments))
    return falls >= _FEWEST_FALLS and falls > 2 * rises


def newest_first(sample: list[LoggedCoup]) -> list[str]:
    """A warning if some column of times falls from coup to coup, or none."""
    names = sample[0].carried if sample else {}
    for name in names:
        is_of_time = any(map(_OF_TIME.fullmatch, words_of(name)))
        if is_of_time and _runs_backwards([coup.carried.get(name, "") for coup in sample]):
            return [
                f"The times in {quote(name)} run backwards, but coups are taken in file order, "
                "so the odds before each are not those at the table. Sort the rows, oldest first."
            ]
    return []
