"""Reading a table file into parts, rows and columns, and computing its cells.

A cell's settings are those of the file, then its part, its row and its column.
"""

from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from exact.common.errors import InputError, located, quote, suggest, worded_for
from exact.common.numbers import whole
from exact.common.toml_file import Section, is_plain_name
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.expression import parse_expression
from exact.published.figures import FIGURES, KEYS, Request, Settings, computed
from exact.published.results import (
    Cell,
    Part,
    Place,
    Printed,
    PublishedTable,
    Record,
    Source,
    judged,
    read_printed,
)

MAX_CELLS = 10_000
MAX_PLACES = 90

_LISTS = ("counted_as", "streak_pays", "positions", "groups")
_RETURN_TABLE = ["pays", "combinations", "probability", "return"]


class _Axis(NamedTuple):
    """What each row or column sets, by label. `name` is what varies, if just one thing does."""

    name: str
    entries: dict[str, Settings]


@dataclass(frozen=True)
class _Grid:
    """One [[part]]. `shared` holds its settings and the file's."""

    title: str
    place: str  # in the file
    shared: Request
    rows: _Axis
    columns: _Axis
    printed: dict[Place, Printed] = field(default_factory=dict)
    records: dict[Place, Record] = field(default_factory=dict)

    @cached_property
    def requests(self) -> dict[Place, Request]:
        rows = {row: self.shared.changed(settings) for row, settings in self.rows.entries.items()}
        columns = self.columns.entries
        return {(row, each): rows[row].changed(columns[each]) for row in rows for each in columns}

    def for_decks(self, decks: str) -> "_Grid":
        """A printed figure is kept for comparison only where its shoe is still the same."""
        only = _Axis("decks", {decks: {"decks": decks}})
        rows, columns = (
            only if axis.name == "decks" else axis for axis in (self.rows, self.columns)
        )
        grid = replace(
            self, shared=self.shared.changed({"decks": decks}), rows=rows, columns=columns
        )
        same = [at for at in self.printed if at in grid.requests]
        same = [at for at in same if grid.requests[at].shoe == self.requests[at].shoe]
        return replace(grid, printed={at: self.printed[at] for at in same})

    def computed(self, imposed: Tableau | None) -> tuple[Part, set[Tableau]]:
        """The part, and the tableaux that its cells use."""
        cells, shoes, tableaux = {}, set(), set()
        for (row, column), request in self.requests.items():
            with (
                located(f"{self.place}, row {quote(row)}, column {quote(column)}"),
                worded_for("file"),
            ):
                if imposed:
                    request = request.changed({"tableau": imposed})
                value = computed(request)
                shoes.add(request.changed({"remove": self.shared.get("remove")}).shoe)
                tableaux.add(request.tableau)
            printed = self.printed.get((row, column))
            verdict = judged(printed, value, self.records.get((row, column))) if printed else ()
            cells[row, column] = Cell(row, column, request["show"], value, printed, *verdict)
        shoe = shoes.pop() if len(shoes) == 1 else None
        return Part(self.title, shoe, self.rows.name, self.columns.name, cells), tableaux


class TableFile:
    """A table file that has been read and checked. Nothing is computed until `table` is called."""

    def __init__(self, file: Section, path: Path) -> None:
        self.name, self._folder = path.stem, path.parent
        shared = Request(self._settings(file, "title", "about", "source", "part"))
        source = file.section("source")
        source.allow(each.name for each in fields(Source))
        self.source = Source(**{key: source.text(key) for key in source.data})
        self._room = MAX_CELLS
        self._grids = [self._grid(section, shared) for section in file.sections("part")]
        if not self._grids:
            raise file.error(
                None, "a table needs at least one part. Start it with a line: [[part]]"
            )
        self.title = file.text("title", self.name)
        self.about = " ".join(file.text("about", "").split())
        self.figures = sum(len(grid.printed) for grid in self._grids)

    def table(self, decks: int | str | None, tableau: Tableau | None) -> PublishedTable:
        """`decks` and `tableau`, if given, take the place of the file's own."""
        grids = self._grids
        if decks is not None:
            with located(self.name):
                grids = self._for_decks(Shoe.decks(decks))
        parts, used = zip(*(grid.computed(tableau) for grid in grids), strict=True)
        tableau, *others = set().union(*used)
        shared = None if others else tableau
        return PublishedTable(self.name, self.title, self.about, self.source, shared, parts)

    def _for_decks(self, shoe: Shoe) -> list[_Grid]:
        """Parts that differed only in their decks become one. Decks set under a label stay."""
        distinct: dict[object, _Grid] = {}
        for grid in self._grids:
            grid = grid.for_decks("inf" if shoe.replacement else str(shoe.counts[0]))
            cells = tuple((at, frozenset(x.settings.items())) for at, x in grid.requests.items())
            if cells not in distinct or grid.printed:  # of two alike, keep the one that was printed
                distinct[cells] = grid
        return list(distinct.values())

    def _grid(self, part: Section, of_file: Request) -> _Grid:
        own_keys = ("title", "rows", "columns", "printed", "difference")
        shared = of_file.changed(self._settings(part, *own_keys))
        rows = self._axis(part, "rows", part.need("rows"), shared)
        has_default = part.need("rows") == "lines" and "columns" not in part.data
        given = _RETURN_TABLE if has_default else part.need("columns")
        columns = self._axis(part, "columns", given, shared)
        self._room -= len(rows.entries) * len(columns.entries)
        if self._room < 0:
            raise part.error("rows", f"the file has over {MAX_CELLS:,} cells. Split it.")
        grid = _Grid(part.text("title", ""), part.place(), shared, rows, columns)
        _fill_printed(part.section("printed"), grid)
        for difference in part.sections("difference"):
            _fill_records(difference, grid)
        return grid

    def _settings(self, section: Section, *own_keys: str) -> Settings:
        """What a section sets for its cells: all its keys but its own."""
        section.allow([*own_keys, *KEYS])
        settings = {}
        for key, value in section.data.items():
            if key not in own_keys:
                with section.at(key):
                    settings[key] = self._setting(key, value)
        return settings

    def _setting(self, key: str, value: object) -> object:
        """A file's value as a `Request` holds it. Paths start from the file's own folder."""
        if key == "replace":
            if not isinstance(value, bool):
                raise InputError(f"replace is {quote(value)}. Write true or false.")
            return value
        if key == "set":
            if not isinstance(value, dict):
                raise InputError(
                    f"set is {quote(value)}. Name each parameter: set = {{ meter = 100 }}"
                )
            return tuple((name, _text(number, f"set.{name}")) for name, number in value.items())
        items = tuple(_text(each, key) for each in _list(value))
        if key == "chips_on":
            return tuple(self._setting("bet", name) for name in items)
        text = ",".join(items)
        if key == "show" and text not in FIGURES:
            raise InputError(f"{quote(text)} is not a figure. {suggest(text, FIGURES)}")
        if key == "tableau" or (key == "bet" and not is_plain_name(text)):
            return str(self._folder / text)
        return items if key in _LISTS else text

    def _axis(self, part: Section, key: str, given: object, shared: Request) -> _Axis:
        """The rows or the columns, in any of the ways to write them."""
        if given == "lines":
            with part.at(key):
                name, entries = "line", [(line, {"line": line}) for line in shared.row_names()]
        elif isinstance(given, dict):
            entries, name = self._varied(part.section(key)), given["vary"]
        elif isinstance(given, list):
            name, entries = "", [self._listed(part, key, entry) for entry in given]
        else:
            forms = '"lines", a list, or { vary = ..., over = [...] }'
            raise part.error(key, f"{key} is {quote(given)}. Write {forms}.")
        if not entries or len(dict(entries)) < len(entries):
            raise part.error(key, f"{key} is empty or repeats a label. Give each its own.")
        return _Axis(name, dict(entries))

    def _varied(self, axis: Section) -> list[tuple[str, Settings]]:
        """An entry for each value of a setting, a parameter or an expression."""
        axis.allow(["vary", "over"])
        name, values = axis.text("vary"), axis.need("over")
        with axis.at("over"):
            if not isinstance(values, list):
                raise InputError(f"over is {quote(values)}. Write a list, such as [6, 8].")
            labels = [_text(value, "over") for value in values]
            if name.startswith("set."):
                return [(label, {"set": ((name.removeprefix("set."), label),)}) for label in labels]
            if name in KEYS:
                return [(label, {name: self._setting(name, label)}) for label in labels]
        with axis.at("vary"):
            parse_expression(name)
        return [(label, {"where": ((name, label),)}) for label in labels]

    def _listed(self, part: Section, key: str, entry: object) -> tuple[str, Settings]:
        """Settings under a label, or just the name of a figure."""
        if isinstance(entry, dict):
            section = Section(entry, part.source, (*part.path, key))
            return section.text("label"), self._settings(section, "label")
        with part.at(key):
            figure = str(self._setting("show", _text(entry, "show")))
        return figure.replace("_", " ").capitalize(), {"show": figure}


def _text(value: object, key: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise InputError(f"{key} is {quote(value)}. Write it as text or as a number.")
    return str(value)


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _label(label: object, axis: _Axis, what: str) -> str:
    """The label of a row or a column that exists."""
    text = _text(label, what)
    if text not in axis.entries:
        raise InputError(f"there is no {what} {quote(text)}. {suggest(text, axis.entries)}")
    return text


def _fill_printed(printed: Section, grid: _Grid) -> None:
    columns = grid.columns.entries
    for row, given in printed.data.items():
        texts = _list(given)
        with printed.at(row):
            _label(row, grid.rows, "row")
            if len(texts) != len(columns):
                raise InputError(
                    f"this row has {len(texts)} figures for {len(columns)} columns. "
                    'Give one for each, with "" where none was printed.'
                )
            for column, text in zip(columns, texts, strict=True):
                if text != "":
                    places = grid.requests[row, column].get("places", 0)
                    figure = read_printed(text, whole(places, "places", 0, MAX_PLACES))
                    grid.printed[row, column] = figure


def _fill_records(difference: Section, grid: _Grid) -> None:
    difference.allow(["why", "cells"])
    why, cells = " ".join(difference.text("why").split()), difference.need("cells")
    with difference.at("cells"):
        for cell in _list(cells):
            if not isinstance(cell, list) or len(cell) != 3:
                raise InputError(
                    f'{quote(cell)} is no cell. Write ["row", "column", "right value"].'
                )
            place = (_label(cell[0], grid.rows, "row"), _label(cell[1], grid.columns, "column"))
            if place not in grid.printed or place in grid.records:
                raise InputError(f"{quote(cell)} has no printed figure, or is recorded twice.")
            grid.records[place] = read_printed(cell[2]), why
