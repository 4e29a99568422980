"""Writing the rows of a file as they are computed, so that memory does not grow with the file.

Nothing is written before two chunks are ready, so a short file that is refused prints nothing.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import IO

from exact.common.numbers import ratio_text
from exact.common.shown import PREVIEW
from exact.display import markup
from exact.display.data import json_text, text_fields
from exact.display.report import Report
from exact.display.views import rows
from exact.display.views.rows import Column
from exact.files.logs.track import Track
from exact.files.streams import Chunk, Stream


def _spool() -> "SpooledTemporaryFile[str]":
    """Problems are found along the way but listed at the end, and there can be millions."""
    return SpooledTemporaryFile(4_000_000, "w+", encoding="utf-8", errors="replace", newline="\n")


def _replayed(spool: IO[str]) -> Iterator[str]:
    spool.seek(0)
    return iter(lambda: spool.read(1 << 20), "")


def _csv(chunks: Iterable[Chunk], digits: int | None) -> Iterator[str]:
    """Fields are joined here, since the csv module would scan every digit for things to quote."""
    for number, chunk in enumerate(chunks):
        columns, figures = chunk.columns(), chunk.priced.game.figures
        fractions = [f"{name}_exact" for name in figures]
        if digits is not None:
            for name, ratios in zip(figures, chunk.priced.ratios(), strict=True):
                pairs = zip(*ratios, strict=True)
                columns[name] = [ratio_text(n, d, digits) if d else None for n, d in pairs]
        for name, cells in columns.items():
            if name in fractions:  # a spreadsheet would take 3/10 for a date
                columns[name] = ["'" + cell if cell else "" for cell in cells]
            elif name not in figures and isinstance(cells[0], str):
                columns[name] = text_fields(cells)
            else:
                columns[name] = ["" if cell is None else str(cell) for cell in cells]
        header = [text_fields(list(columns))] * (number == 0)
        yield "\n".join(map(",".join, chain(header, zip(*columns.values(), strict=True)))) + "\n"


def _json(stream: Stream, chunks: Iterable[Chunk], digits: int | None) -> Iterator[str]:
    key = "coups" if isinstance(stream, Track) else "shoes"
    yield f'{json_text(rows.opening(stream).data, digits)[:-1]},\n"{key}": ['
    comma = ""
    with _spool() as problems:
        for chunk in chunks:
            for data in rows.rows_data(chunk):
                yield f"{comma}\n{json_text(data, digits)}"
                comma = ","
            for problem in chunk.problems:
                problems.write(f"{',' * bool(problems.tell())}\n{json_text(asdict(problem), None)}")
        if isinstance(stream, Track):
            yield f'],\n"next": {json_text(rows.optional_odds_data(stream.next), digits)},\n'
            yield f'"warnings": {json_text(stream.warnings, None)},\n'
            yield f'"causes": {json_text(stream.causes, None)},\n"problems": ['
            yield from _replayed(problems)
    yield "]}\n"


class _Terminal:
    """Rich measures a whole table before it draws it, so these rows are padded here."""

    def __init__(self, width: int, color: bool) -> None:
        self._screen, self._widths = (width, color), list[int]()

    def opening(self, report: Report) -> str:
        from exact.display.terminal import to_terminal

        return to_terminal(report, None, *self._screen)

    def rows(self, columns: list[Column]) -> str:
        from rich.cells import cell_len

        def padded(cells: Iterable[str], numeric: bool, width: int) -> list[str]:
            if numeric:
                return [cell.rjust(width) for cell in cells]
            return [cell + " " * (width - cell_len(cell)) for cell in cells]

        widths = [
            max(*map(cell_len, heading), *map(len if numeric else cell_len, cells))
            for heading, numeric, cells in columns
        ]
        widths = list(map(max, widths, self._widths or widths))
        lines: Iterable[Iterable[str]] = zip(
            *(padded(x[2], x[1], width) for x, width in zip(columns, widths, strict=True)),
            strict=True,
        )
        if widths != self._widths:  # the heading comes again when a column has had to widen
            heads = (padded(x[0], x[1], width) for x, width in zip(columns, widths, strict=True))
            rule = "─" * (sum(widths) + 2 * len(widths) - 2)
            lines, self._widths = chain([[]], zip(*heads, strict=True), [[rule]], lines), widths
        return "".join(["  ".join(line) + "\n" for line in lines])

    def after_rows(self) -> str:
        return ""

    def paragraph(self, text: str) -> str:
        return "\n" + self.item(text, "")

    def item(self, text: str, indent: str = "  ") -> str:
        from textwrap import fill

        if len(text) + len(indent) <= self._screen[0]:
            return f"{indent}{text}\n"
        return (
            fill(text, self._screen[0], initial_indent=indent, subsequent_indent=2 * indent) + "\n"
        )

    def closing(self) -> str:
        return ""


def _heading(columns: list[Column]) -> tuple[list[str], list[bool]]:
    return [" ".join(lines).strip() for lines, _, _ in columns], [x[1] for x in columns]


class _Markdown:
    _started = False

    def opening(self, report: Report) -> str:
        return markup.to_markdown(report, None) + "\n"

    def rows(self, columns: list[Column]) -> str:
        head, self._started = (
            "" if self._started else markup.markdown_head(*_heading(columns)),
            True,
        )
        return head + "".join(map(markup.markdown_row, zip(*(x[2] for x in columns), strict=True)))

    def after_rows(self) -> str:
        return ""

    def paragraph(self, text: str) -> str:
        return f"\n{markup.markdown_text(text)}\n"

    def item(self, text: str) -> str:
        return f"- {markup.markdown_text(text)}\n"

    def closing(self) -> str:
        return ""


class _Html:
    def __init__(self, notebook: bool) -> None:
        self._notebook, self._started, self._after = notebook, False, ""

    def opening(self, report: Report) -> str:
        before, self._after = markup.html_frame(report.title, self._notebook)
        return before + markup.html_body(report, None, self._notebook)

    def rows(self, columns: list[Column]) -> str:
        names, numeric = _heading(columns)
        head = f"<table>\n<thead>{markup.html_row('th', names, numeric)}</thead>\n<tbody>\n"
        head, self._started = "" if self._started else head, True
        cells = zip(*(x[2] for x in columns), strict=True)
        return head + "".join(markup.html_row("td", row, numeric) for row in cells)

    def after_rows(self) -> str:
        return "</tbody></table>\n"

    def paragraph(self, text: str) -> str:
        return markup.element("p", text) + "\n"

    def item(self, text: str) -> str:
        return markup.element("p", text, "note") + "\n"

    def closing(self) -> str:
        return self._after


def _for_reading(
    stream: Stream,
    chunks: Iterable[Chunk],
    writer: _Terminal | _Markdown | _Html,
    digits: int | None,
    most: int,
) -> Iterator[str]:
    """At most so many rows, and so many problems."""
    yield writer.opening(rows.opening(stream))
    seen = listed = 0
    with _spool() as problems:
        for chunk in chunks:
            if seen < most:
                columns = rows.columns(stream, chunk, digits)
                yield writer.rows([(*x[:2], x[2][: most - seen]) for x in columns])
            seen += len(chunk)
            for line in rows.problem_lines(chunk):
                if (listed := listed + 1) <= most:
                    problems.write(writer.item(line))
        yield writer.after_rows()
        if seen > most:
            yield writer.paragraph(f"{seen - most:,} more rows are not shown.")
        yield writer.paragraph(rows.NOTE)
        if listed:
            yield writer.paragraph(
                "Problems, in the coups marked !" + f" (the first {most})" * (listed > most) + ":"
            )
            yield from _replayed(problems)
    if isinstance(stream, Track):
        verdict, *causes = rows.summary_lines(stream)
        yield writer.paragraph(verdict) + "".join(map(writer.item, causes))
        yield from (writer.paragraph(f"Warning: {warning}") for warning in stream.warnings)
    yield writer.closing()


def streamed(
    stream: Stream, format: str, digits: int | None, width: int, color: bool
) -> Iterator[str]:
    """The formats "preview" and "notebook" show only the first rows."""
    chunks = stream._chunks()
    chunks = chain(list(islice(chunks, 2)), chunks)
    if format == "csv":
        return _csv(chunks, digits)
    if format == "json":
        return _json(stream, chunks, digits)
    writers: dict[str, _Terminal | _Markdown | _Html] = {
        "markdown": _Markdown(),
        "html": _Html(notebook=False),
        "notebook": _Html(notebook=True),
    }
    most = PREVIEW if format in ("preview", "notebook") else 10**18
    return _for_reading(stream, chunks, writers.get(format, _Terminal(width, color)), digits, most)
