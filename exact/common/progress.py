"""How a long job reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """`done` of `total` units. A job may give its expected `seconds` before it starts."""

    done: int
    total: int | None
    unit: str
    seconds: float | None = None


OnProgress = Callable[[Progress], None] | None
