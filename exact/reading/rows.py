"""A user's file, frame or list as tables of stripped cells, whatever its format."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import IO, Any, TypeAlias, TypeVar

from exact.common.errors import InputError, argument, listed, quote, suggest
from exact.common.progress import Progress
from exact.common.toml_file import FilePath
from exact.reading.content import Content, content_of
from exact.reading.formats import in_memory, parts_of
from exact.reading.parts import Part, Request, Row, head_of

# A path, an open file, "-" for standard input, a data frame, or any iterable of rows.
Source: TypeAlias = FilePath | IO[bytes] | IO[str] | Iterable[Any]

Layout = TypeVar("Layout")


class NoSuchColumnError(InputError):
    """A part that lacks a column which the user named is unlikely to be the part meant."""


def _is_rule(cells: list[str]) -> bool:
    """A line drawn under a header, or a Markdown fence."""
    return all(re.fullmatch(r"[-=+:]{3,}|```\w*", cell) for cell in cells if cell)


class RowFile:
    """The rows of one part of a file that are not empty. Each pass over them gives the same."""

    def __init__(self, part: Part, content: Content | None) -> None:
        self.part, self._content = part, content
        self.name = content.name if content else "the input"
        self._is_short = False  # the head is all of it

    @property
    def separator(self) -> str:
        return self.part.separator

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, from which the layout is recognised."""
        head, self._is_short = head_of(self._rows(), lambda row: row[1])
        return head

    def _rows(self) -> Iterator[Row]:
        if self._content:
            self._content.require_unchanged()
        for line, cells in self.part.rows():
            cells = list(map(str.strip, cells))
            text = "".join(cells)
            if text and not (text[0] in "-=+:`" and _is_rule(cells)):
                yield line, cells

    def __iter__(self) -> Iterator[Row]:
        return iter(self.head) if self._is_short else self._rows()

    def place(self, line: int) -> str:
        """Where a row is, for a message."""
        return f"{self.name}, {self.part.unit} {line}"

    def progress(self) -> Progress:
        if self._content is None:
            return Progress(0, None, "bytes")
        return Progress(self._content.done, self._content.size, "bytes")


def _empty(name: str) -> InputError:
    return InputError(f"{name} is empty. Give a file with one shoe or coup a row.")


def _named(parts: list[Part], title: str, name: str) -> list[Part]:
    titles = [part.title for part in parts if part.title]
    if not titles:
        raise InputError(
            f"{name} is not a workbook, so it has no sheets. Drop {argument('sheet')}."
        )
    if title not in titles:
        hint = suggest(str(title), dict.fromkeys(titles))
        raise InputError(f"{name} has no {parts[0].kind} {quote(title)}. {hint}")
    return [part for part in parts if part.title == title]


def open_rows(source: Source, request: Request, as_record: in_memory.AsRecord) -> list[RowFile]:
    """Each part of a source that is not empty, or the part that was asked for."""
    content = content_of(source)
    if content is None:
        name, parts = "the input", [in_memory.part_of(source, request, as_record)]
    else:
        name, parts = content.name, parts_of(content, request)
    if request.sheet is not None:
        parts = _named(parts, request.sheet, name)
    files = [RowFile(part, content) for part in parts]
    # A list within a record may be no table at all, so JSON's lists are read only when tried.
    files = [file for file in files if file.part.kind == "list" or file.head]
    if not files:
        raise _empty(name)
    return files


def _likeliest_fault(faults: dict[RowFile, InputError]) -> InputError:
    meant = [file for file, fault in faults.items() if not isinstance(fault, NoSuchColumnError)]
    largest = max(meant or faults, key=lambda file: sum(len(cells) for _, cells in file.head))
    if len(faults) == 1 or not largest.part.title:
        return faults[largest]
    kind = largest.part.kind
    return InputError(
        f"{faults[largest]} That is of the {kind} {quote(largest.part.title)}; no other {kind} "
        f"can be read either. {argument('sheet')} chooses one."
    )


def recognised(
    files: Sequence[RowFile],
    layout_of: Callable[[RowFile], Layout],
    is_sure: Callable[[Layout], bool] | None = None,
) -> dict[RowFile, Layout]:
    """The layout of each part that has one. If none has, the largest part's fault is raised.

    A layout that `is_sure` rules out the parts inside it, and every layout that is not.
    """
    sure: dict[RowFile, Layout] = {}
    unsure: dict[RowFile, Layout] = {}
    faults: dict[RowFile, InputError] = {}
    for file in files:
        if any(file.part.is_inside(outer.part) for outer in sure) or not file.head:
            continue
        try:
            layout = layout_of(file)
            if len(files) == 1 or is_sure is None or is_sure(layout):
                sure[file] = layout
            elif not any(file.part.is_inside(outer.part) for outer in unsure):
                unsure[file] = layout
        except InputError as error:
            faults[file] = error
    if sure or unsure:
        return sure or unsure
    raise _likeliest_fault(faults) if faults else _empty(files[0].name)


def only_one(files: Iterable[RowFile], holding: str) -> RowFile:
    """The one part that holds what is wanted. There is no guessing among several."""
    first, *others = files
    if others:
        titles = listed(quote(file.part.title) for file in (first, *others[:8]))
        raise InputError(
            f"{first.name} has {len(others) + 1} {first.part.kind}s with {holding}: {titles}. "
            f"Choose one with {argument('sheet')}."
        )
    return first
