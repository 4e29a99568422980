"""What a format gives: the parts of a file, each of which yields rows of cells."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Row = tuple[int, list[str]]  # its line, and its cells
IsHeading = Callable[[str], object]

HEAD = 1000  # the rows from which a layout is recognised
MAX_HEAD_TEXT = 5_000_000  # the characters that they may hold
MAX_COLUMNS = 1000

Item = TypeVar("Item")


class Head(NamedTuple, Generic[Item]):
    items: list[Item]
    is_all: bool


def head_of(items: Iterator[Item], cells_of: Callable[[Item], Iterable[str]]) -> Head[Item]:
    """The first rows or records. The rest stay in `items`."""
    head, held = [], 0
    for item in items:
        head.append(item)
        held += sum(map(len, cells_of(item)))
        if len(head) == HEAD or held > MAX_HEAD_TEXT:
            return Head(head, is_all=False)
    return Head(head, is_all=True)


@dataclass(frozen=True)
class Request:
    """What a format is told by whoever wants its rows.

    `is_heading` knows the names that the wanted columns may have, and `is_also_needed` those
    of columns that must not be dropped either. `sheet` names one part.
    """

    is_heading: IsHeading
    encoding: str | None = None
    sheet: str | None = None
    is_also_needed: IsHeading | None = None

    def may_need(self, field: str) -> bool:
        return bool(self.is_heading(field) or (self.is_also_needed and self.is_also_needed(field)))


class Part(ABC):
    """One table of a file: all of a CSV, or a sheet, a database's table or a list in JSON."""

    title = ""  # by which it is chosen
    kind = "part"  # what its format calls it
    unit = "line"  # what the number of a row counts
    separator = ""  # for text alone
    has_fields = False  # its first row, numbered 0, is the names of its fields
    group: str | None = None  # the column that says which of several lists a row is from

    @property
    @abstractmethod
    def format(self) -> str:
        """The format in words. It may be asked for only once the first rows are read."""

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """The same rows each time."""

    def is_inside(self, other: "Part") -> bool:
        """Whether this part's rows lie within the rows of another."""
        return False
