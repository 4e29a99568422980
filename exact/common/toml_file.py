"""Reading a user's TOML file, with errors that point at the line."""

import codecs
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from exact.common.errors import InputError, located, quote, suggest

FilePath = str | os.PathLike[str]

FORMAT = 1
MAX_BYTES = 256_000
MAX_LINE = 4_000

_HEADER = re.compile(r"\s*(\[\[?)\s*([\w.\- ]+?)\s*\]\]?\s*(#.*)?$")
_KEY = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([\w-]+))\s*=""")


def read_text(path: FilePath) -> str:
    """A small text file, however an editor saved it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{quote(path)} is not the path of a file.")
    try:
        with open(path, "rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {quote(str(path), 200)}: {cause}. Check the path.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES:,} bytes. Shorten or split it.")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None


@dataclass(frozen=True)
class _Source:
    name: str
    text: str

    @cached_property
    def lines(self) -> dict[tuple[str | int, ...], int]:
        """The line on which each table and key stands, which tomllib does not keep."""
        lines: dict[tuple[str | int, ...], int] = {}
        latest: dict[tuple[str | int, ...], int] = {}
        table: tuple[str | int, ...] = ()
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := _HEADER.match(line):
                *parents, last = (part.strip() for part in header[2].split("."))
                table = ()
                for parent in parents:
                    table += (parent,)
                    table += (latest[table],) if table in latest else ()
                table += (last,)
                lines.setdefault(table, number)
                if header[1] == "[[":
                    latest[table] = latest.get(table, -1) + 1
                    table += (latest[table],)
                    lines[table] = number
            elif key := _KEY.match(line):
                lines.setdefault((*table, key[1] or key[2] or key[3]), number)
        return lines


@dataclass(frozen=True)
class Section:
    """One table of a TOML file."""

    data: dict[str, Any]
    source: _Source
    path: tuple[str | int, ...] = ()

    def place(self, key: str | None = None) -> str:
        path = self.path if key is None else (*self.path, key)
        while path and path not in self.source.lines:
            path = path[:-1]
        return self.source.name + (f", line {self.source.lines[path]}" if path else "")

    @contextmanager
    def at(self, key: str | None = None) -> Iterator[None]:
        """Give the input errors raised inside the place of this key."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from None

    def error(self, key: str | None, message: str) -> InputError:
        return InputError(f"{self.place(key)}: {message}")

    def allow(self, keys: Iterable[str]) -> None:
        keys = list(keys)
        for key in self.data:
            if key not in keys:
                raise self.error(key, f"unknown key {quote(key)}. {suggest(key, keys)}")

    def need(self, key: str) -> Any:
        if key not in self.data:
            raise self.error(None, f"{quote(key)} is missing. Add a line: {key} = ...")
        return self.data[key]

    def text(self, key: str, default: str | None = None) -> str:
        value = self.need(key) if default is None else self.data.get(key, default)
        if not isinstance(value, str):
            raise self.error(key, f"{quote(key)} is {quote(value)}. Write it as text, in quotes.")
        return value

    def section(self, key: str) -> "Section":
        value = self.data.get(key, {})
        if not isinstance(value, dict):
            raise self.error(key, f"{quote(key)} is not a table. Start it with a line: [{key}]")
        return Section(value, self.source, (*self.path, key))

    def sections(self, key: str) -> list["Section"]:
        values = self.data.get(key, [])
        if not isinstance(values, list) or not all(isinstance(each, dict) for each in values):
            raise self.error(
                key, f"{quote(key)} is not a list of tables. Start each with [[{key}]]"
            )
        return [Section(each, self.source, (*self.path, key, i)) for i, each in enumerate(values)]


def parse_toml(text: str, name: str) -> Section:
    """The top table of a document, less its optional `format` key. Decimals stay exact."""
    if not isinstance(text, str) or len(text) > MAX_BYTES:
        raise InputError(f"{name} must be TOML text of at most {MAX_BYTES:,} characters.")
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE:
            raise InputError(f"{name}, line {number}: over {MAX_LINE:,} characters. Shorten it.")
        if re.search(r"0x[0-9A-Fa-f_]{1000}", line):  # Python could not even print such a number
            raise InputError(f"{name}, line {number}: a number has over 1,000 digits. Shorten it.")
    with located(name):
        try:
            data = tomllib.loads(text, parse_float=Decimal)
        except RecursionError:
            raise InputError("lists or tables are nested too deeply. Flatten them.") from None
        except (ValueError, ArithmeticError) as error:
            raise InputError(
                f"not valid TOML: {error}. Check the brackets, and put text in straight quotes."
            ) from None
    top = Section(data, _Source(name, text))
    if (version := data.pop("format", FORMAT)) != FORMAT:
        raise top.error(
            "format", f"format {quote(version)} is unknown; this release reads {FORMAT}. Upgrade."
        )
    return top


def read_toml(path: FilePath) -> Section:
    return parse_toml(read_text(path), str(path))
