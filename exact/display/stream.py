"""Writing the rows of a file as they are computed, so that memory does not grow with the file.

Nothing is written before two runs of rows are ready, so a short file that is refused prints
nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import IO

from exact.common.shown import PREVIEW
from exact.display.csv_format import text_fields
from exact.display.data import json_text
from exact.display.long_report import Ending, Field, LongReport, Rows
from exact.display.row_writers import HtmlWriter, MarkdownWriter, RowWriter, TerminalWriter

_ALL_ROWS = 10**18
_SPOOL_IN_MEMORY = 4_000_000  # bytes


def _spool() -> SpooledTemporaryFile[str]:
    """Problems are found along the way but listed at the end, and there can be millions."""
    return SpooledTemporaryFile(
        _SPOOL_IN_MEMORY, "w+", encoding="utf-8", errors="replace", newline="\n"
    )


def _replayed(spool: IO[str]) -> Iterator[str]:
    spool.seek(0)
    while text := spool.read(1 << 20):
        yield text


def _csv_cells(field: Field) -> list[str]:
    if field.kind == "text":
        return text_fields(field.values)
    if field.kind == "fraction":  # a spreadsheet would take 3/10 for a date
        return ["'" + value if value else "" for value in field.values]
    return ["" if value is None else str(value) for value in field.values]


def _csv(runs: Iterable[Rows], digits: int | None) -> Iterator[str]:
    """Fields are joined here, since the csv module would scan every digit for things to quote."""
    for number, rows in enumerate(runs):
        fields = rows.fields(digits)
        if number == 0:
            yield ",".join(text_fields([field.name for field in fields])) + "\n"
        lines = map(",".join, zip(*map(_csv_cells, fields), strict=True))
        yield "\n".join(lines) + "\n"


def _json(report: LongReport, runs: Iterable[Rows], digits: int | None) -> Iterator[str]:
    yield "{"
    for key, value in report.opening.data.items():
        yield f'"{key}": {json_text(value, digits)},\n'
    yield f'"{report.key}": ['
    before_row = before_problem = "\n"
    with _spool() as problems:
        for rows in runs:
            if objects := rows.json_objects(digits):
                yield before_row + ",\n".join(objects)
                before_row = ",\n"
            for problem in rows.problem_objects():
                problems.write(before_problem + json_text(problem, digits))
                before_problem = ",\n"
        yield "]"
        for key, value in report.ending().data.items():
            yield f',\n"{key}": {json_text(value, digits)}'
        if report.problems_heading:
            yield ',\n"problems": ['
            yield from _replayed(problems)
            yield "]"
    yield "}\n"


def _ending(ending: Ending, writer: RowWriter, digits: int | None) -> Iterator[str]:
    if ending.verdict:
        yield writer.paragraph(ending.verdict)
    for detail in ending.details:
        yield writer.item(detail)
    for table in ending.tables:
        yield writer.table(table, digits)
    for note in ending.notes:
        yield writer.paragraph(note)
    for warning in ending.warnings:
        yield writer.paragraph(f"Warning: {warning}")


def _for_reading(
    report: LongReport, runs: Iterable[Rows], writer: RowWriter, digits: int | None, most: int
) -> Iterator[str]:
    """At most so many rows, and so many problems."""
    yield writer.opening(report.opening, digits)
    rows_seen = problems_seen = 0
    with _spool() as problems:
        for rows in runs:
            room = most - rows_seen
            if room > 0:
                columns = rows.columns(digits)
                yield writer.rows([each._replace(cells=each.cells[:room]) for each in columns])
            rows_seen += len(rows)
            for line in rows.problem_lines():
                problems_seen += 1
                if problems_seen <= most:
                    problems.write(writer.item(line))
        yield writer.after_rows()
        if rows_seen > most:
            yield writer.paragraph(f"{rows_seen - most:,} more rows are not shown.")
        yield writer.paragraph(report.note)
        if problems_seen > most:
            yield writer.paragraph(f"{report.problems_heading} (the first {most}):")
        elif problems_seen:
            yield writer.paragraph(f"{report.problems_heading}:")
        yield from _replayed(problems)
    yield from _ending(report.ending(), writer, digits)
    yield writer.closing()


def _writer(format: str, width: int, color: bool) -> RowWriter:
    if format == "markdown":
        return MarkdownWriter()
    if format in ("html", "notebook"):
        return HtmlWriter(notebook=format == "notebook")
    return TerminalWriter(width, color)


def streamed(
    report: LongReport, format: str, digits: int | None, width: int, color: bool
) -> Iterator[str]:
    """The formats "preview" and "notebook" show only the first rows."""
    later = iter(report.rows())
    first = list(islice(later, 2))
    runs = chain(first, later)
    if format == "csv":
        return _csv(runs, digits)
    if format == "json":
        return _json(report, runs, digits)
    most = PREVIEW if format in ("preview", "notebook") else _ALL_ROWS
    return _for_reading(report, runs, _writer(format, width, color), digits, most)
