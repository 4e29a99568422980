"""Regenerating published tables, and checking them against print."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from exact.common.errors import InputError, located, quote, suggest
from exact.common.lists import one_or_many
from exact.common.progress import OnProgress, Progress
from exact.common.shown import Shown
from exact.common.toml_file import FilePath
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.published.figures import Value, computed
from exact.published.printed import Printed, Verdict, judged
from exact.published.redeck import for_decks
from exact.published.table_file import Layout, PartLayout, Source, read_layout

_DATA = Path(__file__).with_name("data")

TablesLike = FilePath | Iterable[FilePath] | None


@dataclass(frozen=True)
class Cell:
    """`figure` says what `value` is. A cell with nothing `printed` has no `verdict`."""

    row: str
    column: str
    figure: str
    value: Value
    printed: Printed | None = None
    verdict: Verdict | None = None
    why: str = ""

    @property
    def differs(self) -> bool:
        return self.verdict not in (None, "agrees")


@dataclass(frozen=True)
class Part:
    """One grid. `rows` and `columns` name what varies.

    `shoe` is the shoe before any row or column removes cards, or None if they change it otherwise.
    """

    title: str
    shoe: Shoe | None
    rows: str
    columns: str
    cells: dict[tuple[str, str], Cell]


@dataclass(frozen=True)
class PublishedTable(Shown):
    """A table computed afresh. `tableau` is None if its parts use several."""

    name: str
    title: str
    about: str
    source: Source
    tableau: Tableau | None
    parts: tuple[Part, ...]

    @property
    def cells(self) -> list[Cell]:
        return [cell for part in self.parts for cell in part.cells.values()]


@dataclass(frozen=True)
class TableCheck(Shown):
    """How the printed figures of some tables stand. The check passes if none is `unexplained`."""

    tables: dict[str, PublishedTable]

    def _count(self, *verdicts: Verdict) -> int:
        return sum(c.verdict in verdicts for table in self.tables.values() for c in table.cells)

    @property
    def figures(self) -> int:
        return self.agree + self.known_differences + self.unexplained

    @property
    def agree(self) -> int:
        return self._count("agrees")

    @property
    def known_differences(self) -> int:
        return self._count("fifteen_digits", "recorded")

    @property
    def unexplained(self) -> int:
        return self._count("unexplained")


@dataclass(frozen=True)
class Listing:
    title: str
    source: Source
    figures: int


@dataclass(frozen=True)
class TableList(Shown):
    tables: dict[str, Listing]


def _names() -> list[str]:
    return sorted(path.stem for path in _DATA.glob("*.toml"))


def _layout(name: FilePath, decks: int | str | None = None) -> Layout:
    if isinstance(name, str) and re.fullmatch(r"[^./\\]*", name):
        if (key := re.sub(r"[ _]", "-", name.lower())) in _names():
            name = _DATA / f"{key}.toml"
        elif not os.path.isfile(name):
            hint = suggest(name, _names()) or "'exact tables' lists them."
            raise InputError(f"{quote(name)} is neither a published table nor a file. {hint}")
    layout = read_layout(name)
    if decks is None:
        return layout
    with located(layout.name):
        return for_decks(layout, decks)


def _cells(part: PartLayout, tableau: TableauLike) -> Iterator[tuple[Cell, Shoe, Tableau]]:
    for place, request in part.requests().items():
        with located(f"{part.place}, row {quote(place[0])}, column {quote(place[1])}"):
            rules = as_tableau(tableau or request.tableau)
            value = computed(request, rules)
        printed = part.printed.get(place)
        verdict, why = judged(printed, part.records.get(place), value) if printed else (None, "")
        cell = Cell(*place, request.needs("show"), value, printed, verdict, why)
        yield cell, replace(request, remove=part.shared.remove).chosen_shoe(), rules


def _table(layout: Layout, tableau: TableauLike) -> PublishedTable:
    parts, tableaux = [], set[Tableau]()
    for part in layout.parts:
        cells, shoes, rules = zip(*_cells(part, tableau and as_tableau(tableau)), strict=True)
        shoe = shoes[0] if len(set(shoes)) == 1 else None
        by_place = {(cell.row, cell.column): cell for cell in cells}
        parts.append(Part(part.title, shoe, part.rows.name, part.columns.name, by_place))
        tableaux.update(rules)
    common = tableaux.pop() if len(tableaux) == 1 else None
    return PublishedTable(
        layout.name, layout.title, layout.about, layout.source, common, tuple(parts)
    )


def tables() -> TableList:
    """The published tables, by name. Nothing is computed."""
    layouts = map(_layout, _names())
    return TableList(
        {x.name: Listing(x.title, x.source, sum(len(p.printed) for p in x.parts)) for x in layouts}
    )


def table(
    name: FilePath, *, decks: int | str | None = None, tableau: TableauLike = None
) -> PublishedTable:
    """Compute a published table, by name, or a table file of your own, and compare it with print.

    With `decks`, the table is made for that many decks.

    >>> [cell.printed.text for cell in table("headline").cells if cell.differs]
    ['50.69%']
    """
    return _table(_layout(name, decks), tableau)


def check_tables(
    names: TablesLike = None,
    *,
    decks: int | str | None = None,
    tableau: TableauLike = None,
    progress: OnProgress = None,
) -> TableCheck:
    """Compute several tables as `table` does: by default, all the published ones."""
    wanted = _names() if names is None else one_or_many(names)
    layouts = [_layout(name, decks) for name in dict.fromkeys(wanted)]
    found: dict[str, PublishedTable] = {}
    for layout in layouts:
        if layout.name in found:
            raise InputError(f"Two tables are named {quote(layout.name)}. Rename one file.")
        if progress:
            progress(Progress(len(found), len(layouts), "tables"))
        found[layout.name] = _table(layout, tableau)
    return TableCheck(found)
