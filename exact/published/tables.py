"""Regenerating published tables, and checking them against print."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from exact.common.errors import InputError, file_keys, located, quote
from exact.common.progress import OnProgress, Progress
from exact.common.sequences import one_or_many
from exact.common.toml_file import FilePath, named_file, names_in
from exact.display.report import Report
from exact.display.shown import Shown
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.published.figures import Value, computed
from exact.published.printed import Printed, Verdict, judged
from exact.published.redeck import for_decks
from exact.published.request import Request
from exact.published.table_file import read_layout
from exact.published.table_parts import Layout, PartLayout, Place, Source

_DATA = Path(__file__).with_name("data")

TablesLike = FilePath | Iterable[FilePath] | None
Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Cell:
    """One computed figure of a table, beside the one that was printed.

    Attributes
    ----------
    row, column : str
        Its labels.
    figure : str
        What the value is, such as "house_edge".
    value : Fraction, Root, Estimate or None
        None where there is no such figure.
    printed : Printed or None
        None if nothing was printed here, and then there is no verdict.
    verdict : {"agrees", "fifteen_digits", "recorded", "unexplained"} or None
        How the printed figure stands.
    why : str
        The cause of any difference.
    """

    row: str
    column: str
    figure: str
    value: Value
    printed: Printed | None = None
    verdict: Verdict | None = None
    why: str = ""

    @property
    def differs(self) -> bool:
        """Whether a figure was printed, and is not the computed one."""
        return self.verdict not in (None, "agrees")


@dataclass(frozen=True)
class Part:
    """One grid of a table.

    Attributes
    ----------
    title : str
        May be empty.
    shoe : Shoe or None
        The shoe before any row or column removes cards. None if they change it otherwise.
    rows, columns : str
        What varies along each, if one thing does.
    cells : dict
        Each `Cell`, by the labels of its row and column.
    """

    title: str
    shoe: Shoe | None
    rows: str
    columns: str
    cells: dict[tuple[str, str], Cell]


@dataclass(frozen=True)
class PublishedTable(Shown):
    """A table computed afresh.

    Attributes
    ----------
    name, title, about : str
        The name of its file, its heading and its set-up.
    source : Source
        Who printed it.
    tableau : Tableau or None
        None if its cells use several.
    parts : tuple of Part
        Its grids.
    """

    name: str
    title: str
    about: str
    source: Source
    tableau: Tableau | None
    parts: tuple[Part, ...]

    @property
    def cells(self) -> list[Cell]:
        """The cells of all the parts, row by row."""
        return [cell for part in self.parts for cell in part.cells.values()]

    def _report(self) -> Report:
        from exact.published.tables_view import table_report

        return table_report(self)


@dataclass(frozen=True)
class TableCheck(Shown):
    """How the printed figures of some tables stand. The check passes if none is `unexplained`."""

    tables: dict[str, PublishedTable]

    def _count(self, *verdicts: Verdict) -> int:
        cells = (cell for table in self.tables.values() for cell in table.cells)
        return sum(cell.verdict in verdicts for cell in cells)

    @property
    def figures(self) -> int:
        """How many printed figures were compared."""
        return self.agree + self.known_differences + self.unexplained

    @property
    def agree(self) -> int:
        """How many are right to their last place."""
        return self._count("agrees")

    @property
    def known_differences(self) -> int:
        """How many differ for a known cause."""
        return self._count("fifteen_digits", "recorded")

    @property
    def unexplained(self) -> int:
        """How many differ with no known cause."""
        return self._count("unexplained")

    def _report(self) -> Report:
        from exact.published.tables_view import check_report

        return check_report(self)


@dataclass(frozen=True)
class Listing:
    """One table in a list. `figures` is how many printed figures it holds."""

    title: str
    source: Source
    figures: int


@dataclass(frozen=True)
class TableList(Shown):
    """The published tables, by name."""

    tables: dict[str, Listing]

    def _report(self) -> Report:
        from exact.published.tables_view import table_list_report

        return table_list_report(self)


def tables() -> TableList:
    """The published tables, by name. Nothing is computed.

    Returns
    -------
    TableList

    Examples
    --------
    >>> tables().tables["headline"].title
    'The figures that everyone quotes'
    """
    listings = {}
    for name in names_in(_DATA):
        layout = _layout(name)
        figures = sum(len(part.printed) for part in layout.parts)
        listings[name] = Listing(layout.title, layout.source, figures)
    return TableList(listings)


def table(
    name: FilePath, *, decks: int | str | None = None, tableau: TableauLike = None
) -> PublishedTable:
    """Compute a table afresh, and compare it with print.

    Parameters
    ----------
    name : str or path
        The name of a published table, or a table file of your own.
    decks : int or "inf", optional
        Make the table for this many decks. Only cells whose shoe is unchanged are compared.
    tableau : Tableau or path, optional
        Drawing rules for every cell, in place of the table's own.

    Returns
    -------
    PublishedTable

    Examples
    --------
    >>> [cell.printed.text for cell in table("headline").cells if cell.differs]
    ['50.69%']
    """
    layout = _layout(name, decks)
    return _table(layout, _imposed(tableau))


def check_tables(
    names: TablesLike = None,
    *,
    decks: int | str | None = None,
    tableau: TableauLike = None,
    progress: OnProgress = None,
) -> TableCheck:
    """Compute several tables as `table` does, and count how their printed figures stand.

    Parameters
    ----------
    names : str, path or iterable of them, optional
        Published tables by name, or table files. By default, all the published ones.
    decks : int or "inf", optional
        Make the tables for this many decks. Only cells whose shoe is unchanged are compared.
    tableau : Tableau or path, optional
        Drawing rules for every cell, in place of the tables' own.
    progress : callable, optional
        Called with a `Progress` before each table.

    Returns
    -------
    TableCheck

    Examples
    --------
    >>> check = check_tables("headline")
    >>> check.agree, check.known_differences, check.unexplained
    (5, 1, 0)
    """
    if names is None:
        names = names_in(_DATA)
    layouts = [_layout(name, decks) for name in dict.fromkeys(one_or_many(names))]
    imposed = _imposed(tableau)
    found: dict[str, PublishedTable] = {}
    for layout in layouts:
        if layout.name in found:
            raise InputError(f"Two tables are named {quote(layout.name)}. Rename one file.")
        if progress:
            progress(Progress(len(found), len(layouts), "tables"))
        found[layout.name] = _table(layout, imposed)
    return TableCheck(found)


def _layout(name: FilePath, decks: int | str | None = None) -> Layout:
    """Read a published table by its name, or else a user's file."""
    published = None
    if isinstance(name, str):
        published = named_file(name, _DATA, "a published table", "'exact tables' lists them.")
    layout = read_layout(published or name)
    if decks is None:
        return layout
    with located(layout.name):
        return for_decks(layout, decks)


def _imposed(tableau: TableauLike) -> Tableau | None:
    """The caller's tableau. With none, each cell keeps its own."""
    if not tableau:
        return None
    return as_tableau(tableau)


def _table(layout: Layout, imposed: Tableau | None) -> PublishedTable:
    parts = []
    tableaux = set()
    for part in layout.parts:
        cells = {}
        shoes = set()
        for place, request in part.requests().items():
            row, column = place
            with located(f"{part.place}, row {quote(row)}, column {quote(column)}"), file_keys():
                tableau = imposed or request.chosen_tableau()
                cells[place] = _cell(part, place, request, tableau)
                before_removal = replace(request, remove=part.shared.remove)
                shoes.add(before_removal.chosen_shoe())
            tableaux.add(tableau)
        parts.append(Part(part.title, _only(shoes), part.rows.name, part.columns.name, cells))
    return PublishedTable(
        name=layout.name,
        title=layout.title,
        about=layout.about,
        source=layout.source,
        tableau=_only(tableaux),
        parts=tuple(parts),
    )


def _cell(part: PartLayout, place: Place, request: Request, tableau: Tableau) -> Cell:
    """Compute one cell, and judge the figure printed there."""
    row, column = place
    value = computed(request, tableau)
    cell = Cell(row, column, request.needs("show"), value)
    if place not in part.printed:
        return cell
    printed = part.printed[place]
    verdict, why = judged(printed, part.records.get(place), value)
    return replace(cell, printed=printed, verdict=verdict, why=why)


def _only(things: set[Thing]) -> Thing | None:
    """The one thing in a set, or None if it holds several."""
    if len(things) != 1:
        return None
    return next(iter(things))
