"""What the results for a file share: they are computed a chunk of rows at a time, on demand."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from exact.common.names import unique
from exact.common.shown import Shown
from exact.files.logs.audit import Problem
from exact.files.priced import Priced, PricingOptions


@dataclass(frozen=True)
class Chunk:
    """`labels` are the columns that say which row is which; `carried` are the user's own."""

    labels: dict[str, list[Any]]
    carried: dict[str, list[str]]
    priced: Priced
    problems: list[Problem] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.priced.shoes)

    def carried_by(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self.carried.items()}

    def columns(self) -> dict[str, list[Any]]:
        """All of them. A carried column gives way to one of ours that has its name."""
        figures = self.priced.columns() | self.notes
        names = unique(self.carried, [*self.labels, *figures])
        return self.labels | dict(zip(names, self.carried.values(), strict=True)) | figures


class Stream(Shown, ABC):
    """`layout` says how the file was understood."""

    layout: str
    _name: str
    _game: PricingOptions

    @abstractmethod
    def _chunks(self) -> Iterator[Chunk]: ...

    def to_dict(self) -> dict[str, list[Any]]:
        """The columns of the CSV output, ready for `pandas.DataFrame` or `polars.DataFrame`."""
        columns: dict[str, list[Any]] = {}
        for chunk in self._chunks():
            for name, cells in chunk.columns().items():
                columns.setdefault(name, []).extend(cells)
        return columns
