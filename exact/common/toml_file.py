"""Reading a user's TOML file, with errors that point at the line."""

import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from exact.common.errors import InputError, located, quote, suggest

FilePath = str | os.PathLike[str]

KeyPath = tuple[str | int, ...]  # from the top of a file; a number picks one table of a list

FORMAT = 1
MAX_BYTES = 256_000
MAX_LINE = 4_000

# How tomllib's messages begin when a name is used twice.
_DEFINED_TWICE = ("Cannot overwrite", "Duplicate", "Cannot declare", "Cannot mutate")

_HEADER = re.compile(r"\s*(?P<opening>\[\[?)\s*(?P<name>[\w.\- ]+?)\s*\]\]?\s*(#.*)?$")
_KEY = re.compile(
    r"""\s*(?:"(?P<double_quoted>[^"]*)"|'(?P<single_quoted>[^']*)'|(?P<bare>[\w-]+))\s*="""
)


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
    try:
        return raw.decode(json.detect_encoding(raw))  # UTF-8, unless the bytes say 16 or 32
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None


def named_file(name: str, folder: Path, what: str, lister: str) -> Path | None:
    """The file in one of the package's folders that a name stands for, or None for a user's path.

    A plain word that is neither is refused. `what` says what the folder holds, and `lister` how
    to list it.
    """
    if not is_plain_name(name):
        return None
    names, key = names_in(folder), name_key(name)
    if key in names:
        return folder / f"{key}.toml"
    if os.path.isfile(name):
        return None
    hint = suggest(name, names) or lister
    raise InputError(f"{quote(name)} is neither {what} nor a file. {hint}")


def name_key(name: str) -> str:
    """A name as the package's files spell it."""
    return re.sub(r"[ _]", "-", name.lower())


def is_plain_name(text: str) -> bool:
    """Whether text has none of the marks of a path."""
    return not set(text) & set("./\\")


@cache
def names_in(folder: Path) -> tuple[str, ...]:
    """The names of the TOML files in one of the package's folders, in order."""
    return tuple(sorted(path.stem for path in folder.glob("*.toml")))


@dataclass(frozen=True)
class _Source:
    name: str
    text: str

    @cached_property
    def lines(self) -> dict[KeyPath, int]:
        """The line on which each table and key stands, which tomllib does not keep."""
        lines: dict[KeyPath, int] = {}
        latest: dict[KeyPath, int] = {}  # for each list of tables, the place of its last so far
        table: KeyPath = ()
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := _HEADER.match(line):
                table = _header_path(header["name"], latest)
                lines.setdefault(table, number)
                if header["opening"] == "[[":
                    latest[table] = latest.get(table, -1) + 1
                    table += (latest[table],)
                    lines[table] = number
            elif key := _KEY.match(line):
                name = key["double_quoted"] or key["single_quoted"] or key["bare"]
                lines.setdefault((*table, name), number)
        return lines


def _header_path(dotted_name: str, latest: dict[KeyPath, int]) -> KeyPath:
    """Where a header such as [part.printed] points: into the latest table of any list it names."""
    *parents, last = (part.strip() for part in dotted_name.split("."))
    path: KeyPath = ()
    for parent in parents:
        path += (parent,)
        if path in latest:
            path += (latest[path],)
    return (*path, last)


@dataclass(frozen=True)
class Section:
    """One table of a TOML file."""

    data: dict[str, Any]
    source: _Source
    path: KeyPath = ()

    def place(self, key: str | None = None) -> str:
        """The file, with the line of this key or else of the nearest table around it."""
        path = self.path if key is None else (*self.path, key)
        while path:
            if path in self.source.lines:
                return f"{self.source.name}, line {self.source.lines[path]}"
            path = path[:-1]
        return self.source.name

    @contextmanager
    def at(self, key: str | None = None) -> Iterator[None]:
        """Give the input errors raised inside the place of this key."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from None

    def error(self, key: str | None, message: str) -> InputError:
        """An error that points at this key."""
        return InputError(f"{self.place(key)}: {message}")

    def allow(self, keys: Iterable[str]) -> None:
        """Refuse any key but these."""
        keys = list(keys)
        for key in self.data:
            if key not in keys:
                raise self.error(key, f"unknown key {quote(key)}. {suggest(key, keys)}")

    def need(self, key: str) -> Any:
        """The value of a key that must be there."""
        if key not in self.data:
            raise self.error(None, f"{quote(key)} is missing. Add a line: {key} = ...")
        return self.data[key]

    def text(self, key: str, default: str | None = None) -> str:
        """The value of a key that holds text. With no default, it must be there."""
        if default is not None and key not in self.data:
            return default
        value = self.need(key)
        if not isinstance(value, str):
            raise self.error(key, f"{quote(key)} is {quote(value)}. Write it as text, in quotes.")
        return value

    def section(self, key: str) -> "Section":
        """The table under a key, which is empty if the key is missing."""
        value = self.data.get(key, {})
        if not isinstance(value, dict):
            raise self.error(key, f"{quote(key)} is not a table. Start it with a line: [{key}]")
        return Section(value, self.source, (*self.path, key))

    def sections(self, key: str) -> list["Section"]:
        """The tables that each start with [[key]]."""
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
        data = _parsed(text)
    top = Section(data, _Source(name, text))
    version = data.pop("format", FORMAT)
    if version != FORMAT:
        is_later = isinstance(version, int) and version > FORMAT
        fix = "Upgrade." if is_later else f"Write format = {FORMAT}, without quotes."
        raise top.error(
            "format", f"format {quote(version)} is unknown; this release reads {FORMAT}. {fix}"
        )
    return top


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text + "\n", parse_float=Decimal)  # so a last line has its number
    except RecursionError:
        raise InputError("lists or tables are nested too deeply. Flatten them.") from None
    except (ValueError, ArithmeticError) as error:
        fix = "Check the brackets, and put text in straight quotes."
        if at := re.search(r"line (\d+), column (\d+)", str(error)):
            sign = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :][:1]
            if not sign.isascii() or sign == "`":  # as in text copied from a page
                name = unicodedata.name(sign, "character").lower()
                fix = f"The {name} there, {sign!r}, means nothing in TOML. Retype or remove it."
        if str(error).startswith(_DEFINED_TWICE):
            fix = (
                "A key or table is defined twice. Remove or rename one, and put a key with a "
                'point in quotes, as in "1.5".'
            )
        raise InputError(f"not valid TOML: {error}. {fix}") from None


def read_toml(path: FilePath) -> Section:
    """The top table of a file."""
    return parse_toml(read_text(path), str(path))
