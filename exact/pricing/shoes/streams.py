"""What the results for a file share: they are computed a chunk of rows at a time, on demand."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from exact.common.progress import OnProgress
from exact.common.sequences import unique
from exact.display.shown import Shown
from exact.pricing.shoes.figure_columns import figure_columns
from exact.pricing.shoes.priced import Counts, Priced, PricingOptions


@dataclass(frozen=True)
class Chunk:
    """`labels` are the columns that say which row is which; `carried` are the user's own."""

    labels: dict[str, list[Any]]
    carried: dict[str, list[str]]
    priced: Priced
    notes: dict[str, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.priced.shoes)

    def carried_by(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self.carried.items()}

    def columns(self) -> dict[str, list[Any]]:
        """All of them. A carried column gives way to one of ours that has its name."""
        figures = figure_columns(self.priced) | self.notes
        names = unique(self.carried, [*self.labels, *figures])
        return self.labels | dict(zip(names, self.carried.values(), strict=True)) | figures


class FileJob(ABC):
    """The work behind a `Stream`, which is what views read.

    `name` is the file, `unit` what its lines are called, and `layout` how it was understood.
    """

    name: str
    unit: str
    layout: str
    game: PricingOptions
    progress: OnProgress

    @abstractmethod
    def chunks(self) -> Iterator[Chunk]:
        """One pass over the file."""

    def priced(self, shoes: Sequence[Counts], lines: Sequence[int], lenient: bool) -> Priced:
        """The odds of the shoes on these lines."""
        return Priced(
            self.game, shoes, lambda row: f"{self.name}, {self.unit} {lines[row]}", lenient
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"progress": None}  # a callback belongs to its own process


class Stream(Shown):
    """The result for a file. `layout` says how the file was understood."""

    def __init__(self, job: FileJob) -> None:
        self._job = job
        self.layout = job.layout


def job_of(stream: Stream) -> FileJob:
    return stream._job
