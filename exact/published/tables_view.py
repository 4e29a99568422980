"""Published tables: the list, one table, and the check."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from exact.display.cells import Cell, Link
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.game import inputs
from exact.published.printed_cells import (
    cell_data,
    difference_tables,
    figure,
    part_table,
    part_title,
    sampling_notes,
)
from exact.published.table_parts import Source
from exact.published.tables import Part, PublishedTable, TableCheck, TableList


def _source_data(source: Source) -> dict[str, str | None]:
    return {key: value or None for key, value in vars(source).items()}


def table_list_report(listed: TableList) -> Report:
    rows: list[list[Cell]] = []
    data = {}
    for name, listing in listed.tables.items():
        rows.append([name, listing.title, listing.figures])
        data[name] = vars(listing) | {"source": _source_data(listing.source)}
    note = "'exact tables NAME' computes one and gives its source; --check compares them all."
    table = Table("", ["Name", "Title", "Figures"], rows)
    return Report("Published tables", {}, [table], [note], data={"tables": data})


def _counts(check: TableCheck) -> dict[str, int]:
    return {
        "figures": check.figures,
        "agree": check.agree,
        "known_differences": check.known_differences,
        "unexplained": check.unexplained,
    }


def _own_check(table: PublishedTable) -> TableCheck:
    return TableCheck({table.name: table})


def _table_facts(table: PublishedTable) -> dict[str, str]:
    facts = {"Source": str(table.source), "Set-up": table.about}
    if table.tableau:
        facts |= inputs.facts(None, table.tableau)
    else:
        facts["Tableau"] = "more than one"
    check = _own_check(table)
    if check.figures:
        facts["Print"] = f"{check.agree} of {check.figures} figures agree"
    if check.agree < check.figures:
        facts["Print"] += "; * marks the others"
    return {label: fact for label, fact in facts.items() if fact}


def _part_data(part: Part) -> dict[str, Any]:
    return vars(part) | {
        "shoe": part.shoe and inputs.shoe_data(part.shoe),
        "cells": [cell_data(cell) for cell in part.cells.values()],
    }


def _table_data(table: PublishedTable) -> dict[str, Any]:
    rules = inputs.data(None, table.tableau) if table.tableau else {}
    return {
        **rules,
        **_counts(_own_check(table)),
        "name": table.name,
        "title": table.title,
        "about": table.about,
        "source": _source_data(table.source),
        "parts": [_part_data(part) for part in table.parts],
    }


def _every_cell(table: PublishedTable) -> Table:
    """A row for each cell, beside its print."""
    rows: list[list[Cell]] = []
    for part in table.parts:
        for cell in part.cells.values():
            compared: list[Cell] = [None, None, None]
            if cell.printed:
                compared = [cell.printed.text, cell.verdict, cell.why]
            rows.append([part_title(part), cell.row, cell.column, figure(cell, []), *compared])
    return Table("", ["part", "row", "column", "computed", "printed", "verdict", "why"], rows)


def table_report(table: PublishedTable) -> Report:
    parts = [part_table(part) for part in table.parts]
    differences = difference_tables(table, "fifteen_digits", "recorded", "unexplained")
    return Report(
        title=table.title,
        facts=_table_facts(table),
        parts=[*parts, *differences],
        data=_table_data(table),
        notes=sampling_notes(table.cells),
        flat=_every_cell(table),
    )


def _summary(check: TableCheck, suffix: str) -> Table:
    rows: list[list[Cell]] = []
    for name, table in check.tables.items():
        label = Link(name + suffix) if suffix else name
        rows.append([label, *_counts(_own_check(table)).values()])
    rows.append(["Total", *_counts(check).values()])
    return Table("", ["Table", "Figures", "Agree", "Known differences", "Unexplained"], rows)


def _check_data(check: TableCheck) -> dict[str, Any]:
    counts, differences = {}, []
    for name, table in check.tables.items():
        counts[name] = _counts(_own_check(table))
        for part in table.parts:
            place = {"table": name, "part": part_title(part)}
            differences += [place | cell_data(cell) for cell in part.cells.values() if cell.differs]
    return _counts(check) | {"tables": counts, "differences": differences}


def index_report(check: TableCheck, suffix: str) -> Report:
    """With a `suffix`, this is the index of a folder of tables, and links to their files."""
    summary = _summary(check, suffix)
    tables = [summary]
    for name, table in check.tables.items():
        tables += difference_tables(table, "unexplained", name=f"Unexplained in {name}")
    notes = []
    if check.known_differences:
        notes.append("'exact tables NAME' shows each known difference, with its cause.")
    notes += sampling_notes(cell for table in check.tables.values() for cell in table.cells)
    title = "Printed figures beside computed ones"
    return Report(title, {}, tables, notes, flat=summary, data=_check_data(check))


@dataclass(frozen=True)
class TableIndex(Shown):
    """The first page of a folder of tables, whose files end in the suffix."""

    check: TableCheck
    suffix: str

    def _report(self) -> Report:
        return index_report(self.check, self.suffix)


def check_report(check: TableCheck) -> Report:
    return index_report(check, suffix="")
