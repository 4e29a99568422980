"""What a table file holds: parts, each with rows, columns and the figures that were printed."""

from dataclasses import dataclass, field

from exact.published.printed import Printed, Record
from exact.published.request import Changes, Request

Place = tuple[str, str]  # the labels of a row and a column


@dataclass(frozen=True)
class Axis:
    """Rows or columns, by label. `name` is what varies along them, if one thing does."""

    name: str
    entries: dict[str, Changes]


@dataclass(frozen=True)
class PartLayout:
    """One grid. `shared` holds the settings of the file and of the part."""

    title: str
    place: str  # in the file
    shared: Request
    rows: Axis
    columns: Axis
    printed: dict[Place, Printed] = field(default_factory=dict)
    records: dict[Place, Record] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """The number of cells."""
        return len(self.rows.entries) * len(self.columns.entries)

    def request(self, row: str, column: str) -> Request:
        """A cell's settings. The column's win over the row's."""
        return self.shared.changed(self.rows.entries[row]).changed(self.columns.entries[column])

    def requests(self) -> dict[Place, Request]:
        """The settings of every cell, row by row."""
        return {
            (row, column): self.request(row, column)
            for row in self.rows.entries
            for column in self.columns.entries
        }


@dataclass(frozen=True)
class Source:
    """Who printed a table. Whatever is not known is empty.

    Attributes
    ----------
    publisher, url, dated : str
        Who printed it, where and when.
    via : str
        The copy or quotation that the figures came from.
    """

    publisher: str = ""
    url: str = ""
    dated: str = ""
    via: str = ""

    def __str__(self) -> str:
        parts = [part for part in (self.publisher, self.url, self.dated) if part]
        if self.via:
            parts.append(f"via {self.via}")
        return ", ".join(parts)


@dataclass(frozen=True)
class Layout:
    """A whole table file. `name` is the file's, without its extension."""

    name: str
    title: str
    about: str
    source: Source
    parts: tuple[PartLayout, ...]
