"""A user's file as a stream of rows, whether CSV, TSV, plain text or xlsx."""

import io
import os
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

from exact.common.errors import InputError, quote
from exact.common.progress import Progress
from exact.common.toml_file import FilePath
from exact.files.cells import separators
from exact.files.cells.separators import PUNCTUATION, SPACES, IsHeading, Row
from exact.files.cells.text import Lines

Source = FilePath | IO[bytes] | IO[str]

HEAD = 1000  # the rows from which a layout is recognised
MAX_PIPED_WORKBOOK = 200_000_000

_BLOCK = 65_536
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class RowFile:
    """The rows that are not empty, with their cells stripped. "-" is standard input.

    A file can be gone through again and again; a pipe only once.
    """

    def __init__(
        self, source: Source, is_heading: IsHeading, encoding: str | None, sheet: str | None
    ) -> None:
        self._source: Any = source
        self._is_heading, self._encoding, self._sheet = is_heading, encoding, sheet
        self.name, self.format, self.separator = "the input", "", ""
        self._size: int | None = None  # None for a pipe
        self._start: int | None = None
        self._done = 0
        if isinstance(source, str) and source == "-" and sys.stdin is not None:
            self._source, self.name = getattr(sys.stdin, "buffer", sys.stdin), "standard input"
        elif isinstance(source, str | os.PathLike):
            self.name = str(source)
        elif not hasattr(source, "read"):
            raise InputError(
                f"A {type(source).__name__} is no file. Give a path or an open file; for a data "
                "frame, io.StringIO(frame.to_csv())."
            )
        rows = self._rows()
        self.head = list(islice(rows, HEAD))
        self._rest: Iterator[Row] | None = rows
        if self._size is not None:
            rows.close()
        if not self.head:
            raise InputError(f"{self.name} is empty. Give a file with one shoe or coup a row.")

    def __iter__(self) -> Iterator[Row]:
        if self._size is not None:
            return self._rows()
        if len(self.head) < HEAD:
            return iter(self.head)
        rest, self._rest = self._rest, None
        if rest is None:
            raise InputError(f"{self.name} is a stream that was read already. Use a file.")
        return chain(self.head, rest)

    def progress(self) -> Progress:
        return Progress(self._done, self._size, "bytes")

    @contextmanager
    def _opened(self) -> Iterator[IO[Any]]:
        try:
            if hasattr(self._source, "read"):
                yield self._source
            else:
                with open(self._source, "rb") as file:
                    yield file
        except InputError:
            raise
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"Cannot read {quote(self.name, 200)}: {cause}. Check the path."
            ) from None

    def _blocks(self, file: IO[Any]) -> Iterator[bytes]:
        if not isinstance(file, io.TextIOWrapper) and file.seekable():
            self._start = file.tell() if self._start is None else self._start
            self._size = file.seek(0, os.SEEK_END) - self._start
        done = 0
        while True:
            if self._start is not None:  # two passes may share one open file
                file.seek(self._start + done)
            if not (block := file.read(_BLOCK)):
                return
            self._done = done = done + len(block)
            yield block.encode(errors="replace") if isinstance(block, str) else block

    def _text_rows(self, blocks: Iterator[bytes], encoding: str | None) -> Iterator[Row]:
        if self._sheet is not None:
            raise InputError(f"{self.name} is not a workbook, so it has no sheets. Drop --sheet.")
        lines = Lines(blocks, self.name, encoding)
        head = list(islice(rest := iter(lines), HEAD))
        if head and (told := re.fullmatch(r'"?sep=([,;|\t])"?\s*', head[0], re.IGNORECASE)):
            head[0], self.separator = "", told[1]
        if re.match(r'[\s\[]*\{\s*"[^"]*"\s*:', "".join(head[:5])):
            raise InputError(f"{self.name} is JSON. Save it as CSV, with one shoe or coup a row.")
        self.separator = self.separator or separators.chosen(head, self._is_heading)
        kind = f"{lines.encoding} text" if lines.encoding else "text"
        self.format = f"{kind}, split at {(PUNCTUATION | SPACES)[self.separator]}"
        return separators.split(chain(head, rest), self.separator, self.name)

    def _workbook_rows(self, file: IO[bytes], blocks: Iterator[bytes]) -> Iterator[Row]:
        from exact.files.cells.workbook import workbook_rows

        if self._size is None:
            file = io.BytesIO(b"".join(islice(blocks, MAX_PIPED_WORKBOOK // _BLOCK)))
            if next(blocks, None):
                raise InputError(
                    f"A piped workbook is limited to {MAX_PIPED_WORKBOOK:,} bytes. Give its path."
                )
        describe = lambda text: setattr(self, "format", text)  # noqa: E731
        for row in workbook_rows(file, self.name, self._sheet, describe):
            self._done = file.tell()
            yield row

    def _rows(self) -> Generator[Row, None, None]:
        with self._opened() as file:
            blocks = self._blocks(file)
            first = next(blocks, b"")
            blocks = chain([first], blocks)
            if first.startswith(_OLD_EXCEL):
                raise InputError(f"{self.name} is an old xls workbook. Save it as xlsx or CSV.")
            if first.startswith(_ZIP):
                rows = self._workbook_rows(file, blocks)
            else:
                decoded = isinstance(file, io.TextIOBase)
                rows = self._text_rows(blocks, "utf-8" if decoded else self._encoding)
            for line, cells in rows:
                cells = list(map(str.strip, cells))
                if (text := "".join(cells)) and not (text[0] in "-=+:`" and _is_rule(cells)):
                    yield line, cells


def _is_rule(cells: list[str]) -> bool:
    """A line drawn under a header, or a Markdown fence."""
    return all(re.fullmatch(r"[-=+:]{3,}|```\w*", cell) for cell in cells if cell)
