"""Saying how long slow work will take, before it starts."""

import warnings

from exact.common.errors import InputError, InputWarning

NOTICEABLE = 5  # seconds


def duration(seconds: float) -> str:
    """
    >>> duration(7.4), duration(4000)
    ('7 seconds', '67 minutes')
    """
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"


def expect(seconds: float, work: str, *, limit: float | None = None, advice: str = "") -> None:
    """Warn of work that is estimated to be slow, and refuse it if it is past the limit."""
    if limit is not None and seconds > limit:
        raise InputError(f"{work} is too costly: it would take about {duration(seconds)}. {advice}")
    if seconds > NOTICEABLE:
        warnings.warn(f"{work} will take about {duration(seconds)}.", InputWarning, stacklevel=1)
