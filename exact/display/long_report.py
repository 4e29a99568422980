"""A result with a row for each row of a file, laid out so that it can be written as it is read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from exact.display.report import Report, Table


class Column(NamedTuple):
    """A column for people to read. Its heading has two lines."""

    heading: tuple[str, str]
    numeric: bool
    cells: list[str]


class Field(NamedTuple):
    """A column for programs and spreadsheets. Any value but a "text" may be None.

    A "number" is an int or a float. A "share" of 1 is a float, or the text of a decimal when a
    number of digits was asked for. A "fraction" is text such as "3/10".
    """

    name: str
    kind: Literal["text", "number", "share", "fraction"]
    values: list[Any]


class Rows(Protocol):
    """Some thousands of rows. A format asks only for the form that it needs."""

    def __len__(self) -> int: ...

    def columns(self, digits: int | None) -> list[Column]:
        """For the terminal, Markdown and HTML."""

    def fields(self, digits: int | None) -> list[Field]:
        """For CSV, workbooks and data frames."""

    def json_objects(self, digits: int | None) -> list[str]:
        """For JSON: the text of an object for each row."""

    def problem_lines(self) -> Iterable[str]:
        """A sentence on each problem in these rows."""

    def problem_objects(self) -> Iterable[dict[str, Any]]:
        """The same problems, for JSON."""


@dataclass(frozen=True)
class Ending:
    """What is known once every row is read. `data` joins the JSON form."""

    verdict: str = ""
    details: Sequence[str] = ()
    tables: Sequence[Table] = ()
    warnings: Sequence[str] = ()
    data: dict[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class LongReport:
    """An opening, the rows, a note on them, any problems, and an ending.

    JSON has the rows under `key`, and has "problems" if the report gives them a heading.
    `rows` starts a pass over the file, and `ending` is called after it.
    """

    opening: Report
    key: str
    rows: Callable[[], Iterable[Rows]]
    note: str
    problems_heading: str = ""
    ending: Callable[[], Ending] = Ending
