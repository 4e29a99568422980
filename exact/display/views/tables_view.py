"""Published tables: the list, one table, and the check."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from exact.bets.pays import pay_text
from exact.common.numbers import Estimate
from exact.display import report
from exact.display.registry import view
from exact.display.report import Figure, Link, Report, Table
from exact.display.views import inputs
from exact.published.figures import SHARES
from exact.published.layout import Source
from exact.published.printed import STANDARD_ERRORS
from exact.published.tables import Cell, Part, PublishedTable, TableCheck, TableList

_COUNTS = ("figures", "agree", "known_differences", "unexplained")
_HEADINGS = [name.replace("_", " ").capitalize() for name in _COUNTS]


def _source_data(source: Source) -> dict[str, str | None]:
    return {key: value or None for key, value in vars(source).items()}


@view(TableList)
def table_list_report(shown: TableList) -> Report:
    rows: list[list[report.Cell]] = [[name, x.title, x.figures] for name, x in shown.tables.items()]
    data = {name: vars(x) | {"source": _source_data(x.source)} for name, x in shown.tables.items()}
    note = "'exact tables NAME' computes one and gives its source; --check compares them all."
    table = Table("", ["Name", "Title", "Figures"], rows)
    return Report("Published tables", {}, [table], {"tables": data}, [note])


def _figure(cell: Cell, like: Iterable[Cell], more_places: int = 0, mark: str = "") -> report.Cell:
    """A cell in the manner of the printed figures that are like it, with no fewer places."""
    if cell.value is None:
        return None
    if cell.figure == "combinations":
        return Figure(cell.value, "integer", mark=mark)
    printed = [each.printed for each in like if each.printed]
    percent = printed[0].percent if printed else cell.figure in SHARES
    places = max([4 if percent else 6, *(each.places + more_places for each in printed)])
    return Figure(cell.value, "percent" if percent else "decimal", places, mark)


def _part_title(part: Part) -> str:
    shoe = str(part.shoe or "")
    across = part.columns and f"across: {part.columns}"
    return "; ".join(filter(None, [part.title, shoe, across]))


def _grid(part: Part) -> Table:
    alike: dict[str, list[Cell]] = {}
    for cell in part.cells.values():
        alike.setdefault(cell.figure, []).append(cell)
    rows: dict[str, list[report.Cell]] = {}
    for cell in part.cells.values():
        shown = _figure(cell, alike[cell.figure], mark="* " * cell.differs)
        if cell.figure == "pays" and isinstance(cell.value, Fraction):
            shown = "* " * cell.differs + pay_text(cell.value)
        rows.setdefault(cell.row, [cell.row]).append(shown)
    columns = dict.fromkeys(column for _, column in part.cells)
    heading = part.rows if "." in part.rows else part.rows.replace("_", " ").capitalize()
    return Table(_part_title(part), [heading, *columns], list(rows.values()))


def difference_tables(shown: PublishedTable, *verdicts: str, name: str = "") -> list[Table]:
    """The cells with these verdicts: one table for each cause."""
    by_cause: dict[tuple[str, str], list[list[report.Cell]]] = {}
    for part in shown.parts:
        for cell in part.cells.values():
            if cell.printed and cell.verdict in verdicts:
                within = part.title or _part_title(part).split(",")[0] * bool(shown.parts[1:])
                place = " / ".join(filter(None, [within, cell.row, cell.column]))
                kind = "UNEXPLAINED" if cell.verdict == "unexplained" else "Known"
                row = [place, cell.printed.text, _figure(cell, [cell], more_places=3)]
                by_cause.setdefault((kind, cell.why), []).append(row)
    return [
        Table(name or f"{kind} differences from print", ["Cell", "Printed", "Computed"], rows, why)
        for (kind, why), rows in by_cause.items()
    ]


def _cell_data(cell: Cell) -> dict[str, Any]:
    counted = cell.figure == "combinations" and cell.value is not None
    value = str(cell.value) if counted else cell.value
    return vars(cell) | {"value": value, "printed": cell.printed and cell.printed.text}


def _counts(check: TableCheck) -> dict[str, int]:
    return {name: getattr(check, name) for name in _COUNTS}


def _own_counts(shown: PublishedTable) -> dict[str, int]:
    return _counts(TableCheck({shown.name: shown}))


def _sampling_note(cells: Iterable[Cell]) -> list[str]:
    note = f"A simulated figure agrees if print is within {STANDARD_ERRORS} standard errors of it."
    return [note] * any(isinstance(cell.value, Estimate) and bool(cell.printed) for cell in cells)


@view(PublishedTable)
def table_report(shown: PublishedTable) -> Report:
    counts = _own_counts(shown)
    differing = counts["figures"] - counts["agree"]
    summary = f"{counts['agree']} of {counts['figures']} figures agree"
    facts = {
        "Source": str(shown.source),
        "Set-up": shown.about,
        **(inputs.facts(None, shown.tableau) if shown.tableau else {"Tableau": "more than one"}),
        "Print": summary + "; * marks the others" * bool(differing) if counts["figures"] else "",
    }
    data = (inputs.data(None, shown.tableau) if shown.tableau else {}) | counts
    data |= {key: getattr(shown, key) for key in ("name", "title", "about")}
    data["source"] = _source_data(shown.source)
    data["parts"] = [
        vars(part)
        | {"shoe": part.shoe and inputs.shoe_data(part.shoe)}
        | {"cells": list(map(_cell_data, part.cells.values()))}
        for part in shown.parts
    ]
    flat: list[list[report.Cell]] = [
        [_part_title(part), x.row, x.column, _figure(x, []), *compared]
        for part in shown.parts
        for x in part.cells.values()
        for compared in [(x.printed.text, x.verdict, x.why) if x.printed else (None,) * 3]
    ]
    differences = difference_tables(shown, "fifteen_digits", "recorded", "unexplained")
    return Report(
        shown.title,
        {label: fact for label, fact in facts.items() if fact},
        [*map(_grid, shown.parts), *differences],
        data,
        _sampling_note(shown.cells),
        flat=Table("", ["part", "row", "column", "computed", "printed", "verdict", "why"], flat),
    )


@view(TableCheck)
def check_report(shown: TableCheck) -> Report:
    return index_report(shown, suffix="")


def index_report(shown: TableCheck, suffix: str) -> Report:
    """With a `suffix`, this is the index of a folder of tables."""
    each = {name: _own_counts(table) for name, table in shown.tables.items()}
    rows: list[list[report.Cell]] = [
        [Link(name + suffix) if suffix else name, *counts.values()] for name, counts in each.items()
    ]
    summary = Table("", ["Table", *_HEADINGS], [*rows, ["Total", *_counts(shown).values()]])
    unexplained = [
        table
        for name, checked in shown.tables.items()
        for table in difference_tables(checked, "unexplained", name=f"Unexplained in {name}")
    ]
    differences = [
        {"table": name, "part": _part_title(part)} | _cell_data(cell)
        for name, table in shown.tables.items()
        for part in table.parts
        for cell in part.cells.values()
        if cell.differs
    ]
    notes = ["'exact tables NAME' shows each known difference, with its cause."]
    return Report(
        "Printed figures beside computed ones",
        {},
        [summary, *unexplained],
        _counts(shown) | {"tables": each, "differences": differences},
        notes * bool(shown.known_differences)
        + _sampling_note(cell for table in shown.tables.values() for cell in table.cells),
        flat=summary,
    )
