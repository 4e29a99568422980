"""Reading a table file into parts, rows and columns. Nothing is computed here.

A cell's settings are those of the file, then its part, its row and its column.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from exact.analyses.price import line_names
from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import whole
from exact.common.toml_file import FilePath, Section, read_toml
from exact.language.expression import parse_expression
from exact.published.figures import FIGURES, TOTAL
from exact.published.printed import Printed, Record, read_printed
from exact.published.request import KEYS, Request, as_text, setting

MAX_CELLS = 10_000

Place = tuple[str, str]  # the labels of a row and a column
Changes = dict[str, Any]

_RETURN_TABLE = ["pays", "combinations", "probability", "return"]


@dataclass(frozen=True)
class Axis:
    """`name` is what varies along it, if one thing does."""

    name: str
    entries: dict[str, Changes]


@dataclass(frozen=True)
class PartLayout:
    title: str
    place: str  # in the file
    shared: Request
    rows: Axis
    columns: Axis
    printed: dict[Place, Printed]
    records: dict[Place, Record]

    def request(self, row: str, column: str) -> Request:
        down, across = self.rows.entries[row], self.columns.entries[column]
        where = down.get("where", ()) + across.get("where", ())
        return replace(self.shared, **(down | across | {"where": where}))

    def requests(self) -> dict[Place, Request]:
        return {(r, c): self.request(r, c) for r in self.rows.entries for c in self.columns.entries}


@dataclass(frozen=True)
class Source:
    """Who printed a table. `via` names the copy or quotation that the figures came from."""

    publisher: str = ""
    url: str = ""
    dated: str = ""
    via: str = ""

    def __str__(self) -> str:
        said = (self.publisher, self.url, self.dated, self.via and f"via {self.via}")
        return ", ".join(filter(None, said))


@dataclass(frozen=True)
class Layout:
    name: str
    title: str
    about: str
    source: Source
    parts: tuple[PartLayout, ...]


def _setting(key: str, value: object, folder: Path) -> object:
    if key == "show" and (name := as_text(value, key)) not in FIGURES:
        raise InputError(f"{quote(name)} is not a figure. {suggest(name, FIGURES)}")
    return setting(key, value, folder)


def _settings(section: Section, own: list[str], folder: Path) -> Changes:
    section.allow([*own, *KEYS])
    changes = {}
    for key in (key for key in section.data if key not in own):
        with section.at(key):
            changes[key] = _setting(key, section.data[key], folder)
    return changes


def _varied(axis: Section, folder: Path) -> list[tuple[str, Changes]]:
    axis.allow(["vary", "over"])
    name, values = axis.text("vary"), axis.need("over")
    with axis.at("over"):
        if not isinstance(values, list):
            raise InputError(f"over is {quote(values)}. Write a list, such as [6, 8].")
        labels = [as_text(value, "over") for value in values]
        if name in KEYS:
            return [(label, {name: _setting(name, label, folder)}) for label in labels]
    with axis.at("vary"):
        parse_expression(name)
    return [(label, {"where": ((name, label),)}) for label in labels]


def _entry(part: Section, key: str, entry: object, folder: Path) -> tuple[str, Changes]:
    if isinstance(entry, dict):
        section = Section(entry, part.source, (*part.path, key))
        return section.text("label"), _settings(section, ["label"], folder)
    with part.at(key):
        show = str(_setting("show", entry, folder))
    return show.replace("_", " ").capitalize(), {"show": show}


def _axis(part: Section, key: str, given: object, shared: Request, folder: Path) -> Axis:
    name = ""
    if given == "lines":
        with part.at(key):
            lines = [*line_names(shared.chosen_bet()), TOTAL]
        name, entries = "line", [(line, {"line": line}) for line in dict.fromkeys(lines)]
    elif isinstance(given, dict):
        entries, name = _varied(part.section(key), folder), given["vary"]
    elif isinstance(given, list):
        entries = [_entry(part, key, entry, folder) for entry in given]
    else:
        raise part.error(
            key,
            f'{key} is {quote(given)}. Write "lines", a list, or {{ vary = ..., over = [...] }}.',
        )
    if not 0 < len(entries) == len(dict(entries)):
        raise part.error(key, f"{key} is empty or repeats a label. Give each its own.")
    return Axis(name, dict(entries))


def _label(label: object, axis: Axis, what: str) -> str:
    if (text := as_text(label, what)) not in axis.entries:
        raise InputError(f"there is no {what} {quote(text)}. {suggest(text, axis.entries)}")
    return text


def _fill_printed(printed: Section, part: PartLayout) -> None:
    columns = list(part.columns.entries)
    for row, given in printed.data.items():
        texts = given if isinstance(given, list) else [given]
        with printed.at(row):
            _label(row, part.rows, "row")
            if len(texts) != len(columns):
                raise InputError(
                    f"this row has {len(texts)} figures for {len(columns)} columns. "
                    'Give one for each, with "" where none was printed.'
                )
            for column, text in zip(columns, texts, strict=True):
                if text != "":
                    places = whole(part.request(row, column).places or 0, "places", 0, 90)
                    part.printed[row, column] = read_printed(text, places)


def _fill_difference(difference: Section, part: PartLayout) -> None:
    difference.allow(["why", "cells"])
    why, cells = " ".join(difference.text("why").split()), difference.need("cells")
    with difference.at("cells"):
        for cell in cells if isinstance(cells, list) else [cells]:
            if not isinstance(cell, list) or len(cell) != 3:
                raise InputError(
                    f'{quote(cell)} is no cell. Write ["row", "column", "right value"].'
                )
            place = _label(cell[0], part.rows, "row"), _label(cell[1], part.columns, "column")
            if place not in part.printed or place in part.records:
                raise InputError(f"{quote(cell)} has no printed figure, or is recorded twice.")
            part.records[place] = Record(read_printed(cell[2]), why)


def _part(section: Section, file: Request, folder: Path, room: int) -> PartLayout:
    own = ["title", "rows", "columns", "printed", "difference"]
    shared, down = replace(file, **_settings(section, own, folder)), section.need("rows")
    across = (
        section.data.get("columns", _RETURN_TABLE) if down == "lines" else section.need("columns")
    )
    rows = _axis(section, "rows", down, shared, folder)
    columns = _axis(section, "columns", across, shared, folder)
    if len(rows.entries) * len(columns.entries) > room:
        raise section.error("rows", f"the file has over {MAX_CELLS:,} cells. Split it.")
    part = PartLayout(section.text("title", ""), section.place(), shared, rows, columns, {}, {})
    _fill_printed(section.section("printed"), part)
    for difference in section.sections("difference"):
        _fill_difference(difference, part)
    return part


def read_layout(path: FilePath) -> Layout:
    file, name, folder = read_toml(path), Path(path).stem, Path(path).parent
    shared = Request(**_settings(file, ["title", "about", "source", "part"], folder))
    source = file.section("source")
    source.allow(vars(Source()))
    parts, room = [], MAX_CELLS
    for section in file.sections("part"):
        parts.append(part := _part(section, shared, folder, room))
        room -= len(part.rows.entries) * len(part.columns.entries)
    if not parts:
        raise file.error(None, "a table needs at least one part. Start it with a line: [[part]]")
    cited = Source(**{key: source.text(key) for key in source.data})
    about = " ".join(file.text("about", "").split())
    return Layout(name, file.text("title", name), about, cited, tuple(parts))
