"""Reports as terminal tables. A table that is too wide is split; a number is never cut."""

import io

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from exact.display.report import Report, Table, cell_text, one_line

_GAP = 2
_NARROWEST_TEXT = 22


def _longest_word(text: str) -> int:
    return max(map(cell_len, text.split()), default=0)


def _parts(least: list[int], width: int) -> list[list[int]]:
    """The columns of each part of a table. Every part repeats the first."""
    parts = [[0]]
    for column in range(1, len(least)):
        if parts[-1][1:] and sum(least[c] + _GAP for c in parts[-1]) + least[column] > width:
            parts.append([0])
        parts[-1].append(column)
    return parts


def _print_table(console: Console, table: Table, digits: int | None) -> None:
    cells = [[cell_text(cell, digits) for cell in row] for row in table.rows]
    headers = [one_line(header) for header in table.columns]
    least, most = [], []
    for column, header in enumerate(headers):
        texts = [row[column] for row in cells]
        widest = max(map(cell_len, texts), default=0)
        wraps = 0 if table.numeric(column) else widest - min(widest, _NARROWEST_TEXT)
        least.append(max(widest - wraps, *map(_longest_word, [header, *texts]), 1))
        most.append(max(widest, cell_len(header), 1))

    console.print()
    if table.title:
        console.print(Text(one_line(table.title), style="bold"))
    for number, part in enumerate(_parts(least, console.width)):
        widths = {column: least[column] for column in part}
        spare = console.width - sum(widths.values()) - _GAP * (len(part) - 1)
        for column in sorted(part, key=table.numeric):  # text gets room before headers do
            widths[column] += (more := max(0, min(spare, most[column] - least[column])))
            spare -= more
        shown = RichTable(
            box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False
        )
        for column, width in widths.items():
            side = "right" if table.numeric(column) else "left"
            shown.add_column(Text(headers[column]), justify=side, width=width)  # type: ignore[arg-type]
        for row in cells:
            shown.add_row(*(Text(row[column]) for column in part))
        if number:
            console.print()
        usual, console.width = console.width, console.width + max(0, -spare)
        console.print(shown)
        console.width = usual
    if table.note:
        console.print(Text(one_line(table.note), style="dim"))


def _console(out: io.StringIO, width: int, color: bool) -> Console:
    return Console(
        file=out,
        width=width,
        height=25,
        force_terminal=color,
        force_jupyter=False,
        legacy_windows=False,
        color_system="standard" if color else None,
    )


def _printed(out: io.StringIO) -> str:
    return "".join(line.rstrip(" ") + "\n" for line in out.getvalue().splitlines())


def terminal_table(table: Table, digits: int | None, width: int, color: bool) -> str:
    out = io.StringIO()
    _print_table(_console(out, width, color), table, digits)
    return _printed(out)


def to_terminal(report: Report, digits: int | None, width: int = 80, color: bool = False) -> str:
    out = io.StringIO()
    console = _console(out, width, color)
    console.print(Text(one_line(report.title), style="bold"))
    indent = max(map(cell_len, report.facts), default=0) + _GAP
    for label, fact in report.facts.items():
        room = max(width - indent, _longest_word(fact), 1)
        for number, line in enumerate(Text(one_line(fact)).wrap(console, room)):
            start = "" if number else f"{label}:"
            console.print(Text(start.ljust(indent)) + line, soft_wrap=True)
    for warning in report.warnings:
        console.print(Text(f"\nWarning: {one_line(warning)}", style="bold yellow"))
    for table in report.tables:
        _print_table(console, table, digits)
    if footnotes := report.footnotes():
        console.print()
        for note in footnotes:
            console.print(Text(one_line(note), style="dim"))
    return _printed(out)
