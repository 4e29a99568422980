"""Arguments that take one thing or several."""

from collections.abc import Iterable
from typing import Any


def one_or_many(given: object) -> Iterable[Any]:
    """The things given, in either case. Text is one thing.

    >>> one_or_many("tie"), one_or_many(6), one_or_many([0, 1])
    (['tie'], [6], [0, 1])
    """
    if isinstance(given, Iterable) and not isinstance(given, str):
        return given
    return [given]
