"""How a long job reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """What a long job passes to its `progress` function.

    Attributes
    ----------
    done : int
        The units of work that are finished.
    total : int or None
        The units in the whole job. None if that is not known, as for a file that is piped in.
    unit : str
        What is being counted, such as "shoes".
    seconds : float or None
        The time that the job expects to take. Only a report made before it starts has this.
    """

    done: int
    total: int | None
    unit: str
    seconds: float | None = None


OnProgress = Callable[[Progress], None] | None
