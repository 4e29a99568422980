"""Reading a table file into parts, rows and columns. Nothing is computed here.

A cell's settings are those of the file, then its part, its row and its column.
"""

from dataclasses import fields
from pathlib import Path

from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import whole
from exact.common.toml_file import FilePath, Section, read_toml
from exact.language.expression import parse_expression
from exact.published.figures import FIGURES
from exact.published.one_coup import row_names
from exact.published.printed import Record, read_printed
from exact.published.request import (
    KEYS,
    PARAMETER,
    Changes,
    Known,
    Request,
    as_list,
    as_text,
    setting,
)
from exact.published.table_parts import Axis, Layout, PartLayout, Source

MAX_CELLS = 10_000
MAX_PLACES = 90

Entry = tuple[str, Changes]  # a row or a column: its label, and what it sets

_FILE_KEYS = ["title", "about", "source", "part"]
_PART_KEYS = ["title", "rows", "columns", "printed", "difference"]
_RETURN_TABLE = ["pays", "combinations", "probability", "return"]


def read_layout(path: FilePath) -> Layout:
    """Read and check a table file."""
    file = read_toml(path)
    name = Path(path).stem
    folder = Path(path).parent
    shared = Request(**_settings(file, _FILE_KEYS, folder))
    source = _source(file.section("source"))
    parts = []
    room = MAX_CELLS
    for section in file.sections("part"):
        part = _part(section, shared, folder, room)
        parts.append(part)
        room -= part.size
    if not parts:
        raise file.error(None, "a table needs at least one part. Start it with a line: [[part]]")
    about = _on_one_line(file.text("about", ""))
    return Layout(name, file.text("title", name), about, source, tuple(parts))


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _source(section: Section) -> Source:
    section.allow(field.name for field in fields(Source))
    return Source(**{key: section.text(key) for key in section.data})


def _part(section: Section, of_file: Request, folder: Path, room: int) -> PartLayout:
    """One [[part]], which may have at most `room` cells."""
    shared = of_file.changed(_settings(section, _PART_KEYS, folder))
    given_rows = section.need("rows")
    if given_rows == "lines":
        given_columns = section.data.get("columns", _RETURN_TABLE)
    else:
        given_columns = section.need("columns")
    rows = _axis(section, "rows", given_rows, shared, folder)
    columns = _axis(section, "columns", given_columns, shared, folder)
    part = PartLayout(section.text("title", ""), section.place(), shared, rows, columns)
    if part.size > room:
        raise section.error("rows", f"the file has over {MAX_CELLS:,} cells. Split it.")
    _fill_printed(section.section("printed"), part)
    for difference in section.sections("difference"):
        _fill_difference(difference, part)
    return part


def _settings(section: Section, own_keys: list[str], folder: Path) -> Changes:
    """What a section sets for its cells: all its keys but its own."""
    section.allow([*own_keys, *KEYS])
    changes = {}
    for key, value in section.data.items():
        if key not in own_keys:
            with section.at(key):
                changes[key] = _setting(key, value, folder)
    return changes


def _setting(key: str, value: object, folder: Path) -> object:
    if key == "show":
        return _figure_name(value)
    return setting(key, value, folder)


def _figure_name(value: object) -> str:
    name = as_text(value, "show")
    if name not in FIGURES:
        raise InputError(f"{quote(name)} is not a figure. {suggest(name, FIGURES)}")
    return name


def _axis(part: Section, key: str, given: object, shared: Request, folder: Path) -> Axis:
    """The rows or the columns, in any of the ways to write them."""
    if given == "lines":
        name = "line"
        with part.at(key):
            entries = _line_entries(shared)
    elif isinstance(given, dict):
        entries = _varied_entries(part.section(key), folder)
        name = given["vary"]
    elif isinstance(given, list):
        name = ""
        entries = [_listed_entry(part, key, entry, folder) for entry in given]
    else:
        raise part.error(
            key,
            f'{key} is {quote(given)}. Write "lines", a list, or {{ vary = ..., over = [...] }}.',
        )
    by_label = dict(entries)
    if not entries or len(by_label) < len(entries):
        raise part.error(key, f"{key} is empty or repeats a label. Give each its own.")
    return Axis(name, by_label)


def _line_entries(shared: Request) -> list[Entry]:
    return [(name, {"line": name}) for name in row_names(shared)]


def _varied_entries(axis: Section, folder: Path) -> list[Entry]:
    """One for each value of a setting, a parameter or an expression."""
    axis.allow(["vary", "over"])
    name = axis.text("vary")
    values = axis.need("over")
    with axis.at("over"):
        if not isinstance(values, list):
            raise InputError(f"over is {quote(values)}. Write a list, such as [6, 8].")
        labels = [as_text(value, "over") for value in values]
        if name.startswith(PARAMETER):
            parameter = name.removeprefix(PARAMETER)
            return [(label, {"set": ((parameter, label),)}) for label in labels]
        if name in KEYS:
            return [(label, {name: _setting(name, label, folder)}) for label in labels]
    with axis.at("vary"):
        parse_expression(name)
    return [(label, {"where": (Known(name, label),)}) for label in labels]


def _listed_entry(part: Section, key: str, entry: object, folder: Path) -> Entry:
    """Settings under a label, or just the name of a figure."""
    if isinstance(entry, dict):
        section = Section(entry, part.source, (*part.path, key))
        return section.text("label"), _settings(section, ["label"], folder)
    with part.at(key):
        figure = _figure_name(entry)
    label = figure.replace("_", " ").capitalize()
    return label, {"show": figure}


def _label(label: object, axis: Axis, what: str) -> str:
    """The label of a row or a column that exists."""
    text = as_text(label, what)
    if text not in axis.entries:
        raise InputError(f"there is no {what} {quote(text)}. {suggest(text, axis.entries)}")
    return text


def _fill_printed(printed: Section, part: PartLayout) -> None:
    """Add the figures of [part.printed] to the part."""
    columns = list(part.columns.entries)
    for row, given in printed.data.items():
        texts = as_list(given)
        with printed.at(row):
            _label(row, part.rows, "row")
            if len(texts) != len(columns):
                raise InputError(
                    f"this row has {len(texts)} figures for {len(columns)} columns. "
                    'Give one for each, with "" where none was printed.'
                )
            for column, text in zip(columns, texts, strict=True):
                if text != "":
                    places = whole(part.request(row, column).places or 0, "places", 0, MAX_PLACES)
                    part.printed[row, column] = read_printed(text, places)


def _fill_difference(difference: Section, part: PartLayout) -> None:
    """Add the records of one [[part.difference]] to the part."""
    difference.allow(["why", "cells"])
    why = _on_one_line(difference.text("why"))
    cells = difference.need("cells")
    with difference.at("cells"):
        for cell in as_list(cells):
            if not isinstance(cell, list) or len(cell) != 3:
                raise InputError(
                    f'{quote(cell)} is no cell. Write ["row", "column", "right value"].'
                )
            row, column, right_value = cell
            place = (_label(row, part.rows, "row"), _label(column, part.columns, "column"))
            if place not in part.printed or place in part.records:
                raise InputError(f"{quote(cell)} has no printed figure, or is recorded twice.")
            part.records[place] = Record(read_printed(right_value), why)
