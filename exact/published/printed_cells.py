"""The cells of a published table, shown in the manner of their print, and where they differ."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from exact.bets.pays import pay_text
from exact.common.numbers import Estimate
from exact.display import cells as shown
from exact.display.cells import Figure
from exact.display.report import Table
from exact.published.figures import SHARES
from exact.published.printed import STANDARD_ERRORS
from exact.published.request import PARAMETER
from exact.published.tables import Cell, Part, PublishedTable

_DIFFERS = "* "
_PERCENT_PLACES = 4
_DECIMAL_PLACES = 6
_PLACES_PAST_PRINT = 3  # enough to show how a figure was rounded


def figure(cell: Cell, like: Iterable[Cell], more_places: int = 0, mark: str = "") -> shown.Cell:
    """A cell in the manner of the printed figures that are like it, with no fewer places."""
    if cell.value is None:
        return None
    if cell.figure == "combinations":
        return Figure(cell.value, "integer", mark=mark)
    printed = [each.printed for each in like if each.printed]
    places = [each.places + more_places for each in printed]
    as_percent = printed[0].percent if printed else cell.figure in SHARES
    if as_percent:
        return Figure(cell.value, "percent", max([_PERCENT_PLACES, *places]), mark)
    return Figure(cell.value, "decimal", max([_DECIMAL_PLACES, *places]), mark)


def part_title(part: Part) -> str:
    phrases = []
    if part.title:
        phrases.append(part.title)
    if part.shoe:
        phrases.append(str(part.shoe))
    if part.columns:
        phrases.append(f"across: {part.columns.removeprefix(PARAMETER)}")
    return "; ".join(phrases)


def _marked(cell: Cell, like: list[Cell]) -> shown.Cell:
    mark = _DIFFERS if cell.differs else ""
    if cell.figure == "pays" and isinstance(cell.value, Fraction):
        return mark + pay_text(cell.value)
    return figure(cell, like, mark=mark)


def part_table(part: Part) -> Table:
    """One part, laid out as it was printed."""
    alike: dict[str, list[Cell]] = {}
    for cell in part.cells.values():
        alike.setdefault(cell.figure, []).append(cell)
    rows: dict[str, list[shown.Cell]] = {}
    for cell in part.cells.values():
        row = rows.setdefault(cell.row, [cell.row])
        row.append(_marked(cell, alike[cell.figure]))
    columns = dict.fromkeys(column for _, column in part.cells)
    heading = part.rows.removeprefix(PARAMETER)
    if "." not in heading:  # a setting's name, and not an expression
        heading = heading.replace("_", " ").capitalize()
    return Table(part_title(part), [heading, *columns], list(rows.values()))


def _place(table: PublishedTable, part: Part, cell: Cell) -> str:
    """Where a cell is, in as few words as tell it from the others."""
    within = part.title
    if not within and len(table.parts) > 1:
        within = part_title(part).split(",")[0]
    return " / ".join(name for name in (within, cell.row, cell.column) if name)


def difference_tables(table: PublishedTable, *verdicts: str, name: str = "") -> list[Table]:
    """The cells with these verdicts: one table for each cause."""
    by_cause: dict[tuple[str, str], list[list[shown.Cell]]] = {}
    for part in table.parts:
        for cell in part.cells.values():
            if not cell.printed or cell.verdict not in verdicts:
                continue
            kind = "UNEXPLAINED" if cell.verdict == "unexplained" else "Known"
            computed = figure(cell, [cell], more_places=_PLACES_PAST_PRINT)
            rows = by_cause.setdefault((kind, cell.why), [])
            rows.append([_place(table, part, cell), cell.printed.text, computed])
    return [
        Table(name or f"{kind} differences from print", ["Cell", "Printed", "Computed"], rows, why)
        for (kind, why), rows in by_cause.items()
    ]


def cell_data(cell: Cell) -> dict[str, Any]:
    data = dict(vars(cell))
    if cell.figure == "combinations" and cell.value is not None:
        data["value"] = str(cell.value)
    if cell.printed:
        data["printed"] = cell.printed.text
    return data


def sampling_notes(cells: Iterable[Cell]) -> list[str]:
    """What agreement means, if any printed figure was compared with a simulated one."""
    if not any(isinstance(cell.value, Estimate) and cell.printed for cell in cells):
        return []
    return [
        f"A simulated figure agrees if print is within {STANDARD_ERRORS} standard errors of it."
    ]
