"""The bytes of a user's file, which are the same each time that they are read, and their text."""

import codecs
import io
import os
import re
import stat
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from exact.common.errors import InputError, quote

MAX_HELD = 16_000_000  # a file up to this size is copied into memory
BLOCK = 65_536

# Unicode, and the code pages of spreadsheets' plain CSV in the languages whose headings are known.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "big5hkscs", "cp932", "cp949"),
)
_FOREIGN_TEXT = re.compile(rb"\w{0,8}[\0\x80-\xff].*\n?")  # a word beyond ASCII, and what follows
_EVIDENCE = 20  # bytes of it. More would be likelier to hold a stray one
# Private characters are a tenth of what binary data gives, if it is taken for UTF-16.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e\ue000-\uf8ff]")
# Colours of a terminal, the end mark of DOS, and marks of byte order, as in joined files.
_NOT_CONTENT = re.compile("\x1b\\[[0-9;]*m|[\x1a\ufeff]")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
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


class Content:
    """A copy of a `stream`, taken as far as it is read. A long one spills to a temporary file.

    With no stream, it is the file at `path`, which is read in place and refused once it changes.
    `size` is None for a pipe whose end has not come, and `done` is how far the last read got.
    """

    def __init__(self, name: str, path: str | None, stream: IO[Any] | None) -> None:
        self.name, self.path, self._stream = name, path, stream
        self.in_place = stream is None
        self.encoding: str | None = None  # as given, or as found once some bytes are not ASCII
        self.done = self._copied = 0
        self._stamp = stamp_of(path) if path and self.in_place else ()
        self.size = self._stamp[0] if self._stamp else None
        self._copy = SpooledTemporaryFile(MAX_HELD)  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._copy.close)

    def __reduce__(self) -> tuple[Any, ...]:
        copy = None if self.in_place else io.BytesIO(self.read(0, self.length()))
        state = {"encoding": self.encoding, "_stamp": self._stamp, "size": self.size}
        return Content, (self.name, self.path, copy), state | ({"size": None} if copy else {})

    def changed(self) -> InputError:
        return InputError(
            f"{self.name} has changed since it was first read, and is too large to have been kept "
            "in memory. Read it again, or work on a copy."
        )

    def require_unchanged(self) -> None:
        if self.path and self.in_place and stamp_of(self.path) != self._stamp:
            raise self.changed()

    def _copy_up_to(self, end: int) -> None:
        while self._stream and self.size is None and self._copied < end:
            block = self._stream.read(BLOCK)
            if isinstance(block, str):
                block, self.encoding = block.encode(errors="replace"), "utf-8"
            self._copy.seek(self._copied)
            self._copied += self._copy.write(block)
            if not block:
                self.size = self._copied

    def read(self, start: int, length: int) -> bytes:
        try:
            with self._lock, _reading(self.name):
                if self.path and self.in_place:
                    with open(self.path, "rb") as file:
                        file.seek(start)
                        return file.read(length)
                self._copy_up_to(start + length)
                self._copy.seek(start)
                return self._copy.read(length)
        finally:
            self.done = start + length
            self.require_unchanged()

    def length(self) -> int:
        """The size, for which a pipe is read to its end."""
        with self._lock, _reading(self.name):
            self._copy_up_to(sys.maxsize)
        return self.size or 0

    def open(self) -> IO[bytes]:
        """A file for a library that jumps about in it."""
        return io.BufferedReader(_Window(self), BLOCK)

    def texts(self) -> Iterator[str]:
        """The text, a block at a time. A byte that fits no character becomes U+FFFD."""
        start, decoder = 0, None
        while True:
            block = self.read(start, BLOCK)
            if not self.encoding and (not block.isascii() or (not start and b"\0" in block)):
                self.encoding = _encoding_of(self.read(start, 4 * BLOCK))
            if self.encoding and not decoder:
                decoder = codecs.getincrementaldecoder(self.encoding)("replace")
            try:
                text = decoder.decode(block, final=not block) if decoder else block.decode()
            except UnicodeError as error:  # as when UTF-16 is named, and has no mark of byte order
                raise InputError(f"{self.name} is not {self.encoding} text: {error}.") from None
            if not start and len(_CONTROL.findall(text)) > 1 + len(text) // 100:
                raise InputError(
                    f"{self.name} holds binary data, not text. Give CSV, text, JSON, xlsx, SQLite "
                    "or Parquet; unpack a compressed file first."
                )
            if "\x1b" in text or "\x1a" in text or "\ufeff" in text:
                text = _NOT_CONTENT.sub("", text)
            yield text
            if not block:
                return
            start += len(block)


def _encoding_of(sample: bytes) -> str:
    import chardet

    # It judges by language, so figures and English headings would only mislead it.
    evidence = b"".join(_FOREIGN_TEXT.findall(sample))[:_EVIDENCE]
    found = chardet.detect(evidence, include_encodings=_ENCODINGS, compat_names=False)
    return (found["encoding"] or "utf-8").lower()


class _Window(io.RawIOBase):
    """Content as a file, with a position of its own."""

    def __init__(self, content: Content) -> None:
        self._content, self._position = content, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        offset += (0, self._position, self._content.length())[whence]
        if offset < 0:
            raise OSError("the file is too short")
        self._position = offset
        return offset

    def readinto(self, buffer: Any) -> int:
        data = self._content.read(self._position, len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def _content_at(name: str) -> Content:
    with _reading(name):
        status = os.stat(name)
        path = os.path.abspath(name) if stat.S_ISREG(status.st_mode) else None
        if path and status.st_size > MAX_HELD:
            return Content(name, path, None)
        file = open(name, "rb")  # noqa: SIM115
    content = Content(name, path, file)
    close = weakref.finalize(content, file.close)
    if path:
        content.length()
        close()
    return content


def content_of(source: Any) -> Content | None:
    """The content of a path, an open file or "-". Anything else has none."""
    if isinstance(source, Content):
        return source
    if isinstance(source, str) and source == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed. Open it, or name a file in place of '-'.")
        return Content("standard input", None, getattr(sys.stdin, "buffer", sys.stdin))
    if isinstance(source, str | os.PathLike):
        return _content_at(os.fsdecode(source))
    if not callable(getattr(source, "read", None)):
        return None
    content = Content("the input", None, source)
    with _reading(content.name):
        is_a_file = hasattr(source, "seekable") and source.seekable()
    if is_a_file:
        content.length()  # now, since its owner may close it
        with suppress(AttributeError, OSError, TypeError, ValueError):  # it may have no name
            if os.path.samestat(os.fstat(source.fileno()), os.stat(source.name)):
                # A database may have more of its rows beside it.
                content.path = os.path.abspath(os.fsdecode(source.name))
    return content
