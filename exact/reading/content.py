"""The bytes of a user's file, which are the same each time that they are read."""

import io
import os
import stat
import sys
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from exact.common.errors import InputError, quote

MAX_HELD = 16_000_000  # a file up to this size is copied into memory
BLOCK = 65_536


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {quote(name, 200)}: {cause}. Check the path.") from None


def stamp_of(path: str) -> tuple[int, ...]:
    """Something that changes when a file does. It is empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def changed(name: str) -> InputError:
    return InputError(
        f"{name} has changed since it was first read, and is too large to have been kept in "
        "memory. Read it again, or work on a copy."
    )


class Content(ABC):
    """`size` is None for a pipe whose end has not come. `done` is how far the last read got."""

    name: str
    path: str | None = None
    size: int | None = None
    done = 0
    is_decoded = False  # it was given as text, and is kept as UTF-8

    @abstractmethod
    def read(self, start: int, length: int) -> bytes: ...

    @abstractmethod
    def length(self) -> int:
        """The size, for which a pipe is read to its end."""

    def require_unchanged(self) -> None:  # noqa: B027
        """A copy cannot change."""

    def blocks(self) -> Iterator[bytes]:
        start = 0
        while block := self.read(start, BLOCK):
            start += len(block)
            self.done = start
            yield block

    def open(self) -> IO[bytes]:
        """A file for a library that jumps about in it."""
        return io.BufferedReader(_Window(self), BLOCK)


class Copied(Content):
    """A copy of a small file, an open file or a pipe. A long one spills to a temporary file."""

    def __init__(self, stream: IO[Any], name: str, path: str | None = None) -> None:
        self.name, self.path = name, path
        self._stream = stream
        self._copy = SpooledTemporaryFile(MAX_HELD)  # noqa: SIM115
        self._copied = 0
        self._lock = threading.Lock()
        weakref.finalize(self, self._copy.close)

    def _copy_block(self) -> None:
        block = self._stream.read(BLOCK)
        if isinstance(block, str):
            self.is_decoded = True
            block = block.encode(errors="replace")
        if not block:
            self.size = self._copied
            return
        self._copy.seek(self._copied)
        self._copied += self._copy.write(block)

    def read(self, start: int, length: int) -> bytes:
        with self._lock, _reading(self.name):
            while self.size is None and self._copied < start + length:
                self._copy_block()
            self._copy.seek(start)
            return self._copy.read(length)

    def length(self) -> int:
        with self._lock, _reading(self.name):
            while self.size is None:
                self._copy_block()
        return self._copied

    def __reduce__(self) -> tuple[Any, ...]:
        data = io.BytesIO(self.read(0, self.length()))
        return Copied, (data, self.name), {"is_decoded": self.is_decoded}


class InPlace(Content):
    """A large file, which is read where it lies and refused once it changes."""

    path: str
    size: int

    def __init__(self, path: str, name: str) -> None:
        self.name, self.path = name, path
        self._stamp = stamp_of(path)
        self.size = os.path.getsize(path)

    def require_unchanged(self) -> None:
        if stamp_of(self.path) != self._stamp:
            raise changed(self.name)

    def read(self, start: int, length: int) -> bytes:
        try:
            with _reading(self.name), open(self.path, "rb") as file:
                file.seek(start)
                return file.read(length)
        finally:
            self.require_unchanged()

    def length(self) -> int:
        return self.size


class _Window(io.RawIOBase):
    """Content as a file, with a position of its own."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_CUR:
            offset += self._position
        elif whence == os.SEEK_END:
            offset += self._content.length()
        if offset < 0:
            raise OSError("the file is too short")
        self._position = offset
        return offset

    def readinto(self, buffer: Any) -> int:
        data = self._content.read(self._position, len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        self._content.done = self._position
        return len(data)


def _content_at(name: str) -> Content:
    with _reading(name):
        path = os.path.abspath(name)
        status = os.stat(name)
        if not stat.S_ISREG(status.st_mode):
            pipe = open(name, "rb")  # noqa: SIM115
            content = Copied(pipe, name)
            weakref.finalize(content, pipe.close)
            return content
        if status.st_size > MAX_HELD:
            return InPlace(path, name)
        with open(name, "rb") as file:
            content = Copied(file, name, path)
            content.length()
        return content


def _path_of(stream: Any) -> str | None:
    """Where an open file lies, since a database may have more of its rows beside it."""
    try:
        if os.path.samestat(os.fstat(stream.fileno()), os.stat(stream.name)):
            return os.path.abspath(os.fsdecode(stream.name))
    except (AttributeError, OSError, TypeError, ValueError):  # it is no file, or has no name
        pass
    return None


def content_of(source: object) -> Content | None:
    """The content of a path, an open file or "-". Anything else has none."""
    if isinstance(source, str) and source == "-" and sys.stdin is not None:
        return Copied(getattr(sys.stdin, "buffer", sys.stdin), "standard input")
    if isinstance(source, str | os.PathLike):
        return _content_at(os.fsdecode(source))
    if not callable(getattr(source, "read", None)):
        return None
    stream: Any = source
    content = Copied(stream, "the input")
    with _reading(content.name):
        is_a_file = hasattr(stream, "seekable") and stream.seekable()
    if is_a_file:
        content.path = _path_of(stream)
        content.length()  # now, since its owner may close it
    return content
