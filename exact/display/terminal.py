"""Reports as terminal tables. A table that is too wide is split; a number is never cut."""

import io
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from exact.display.report import Report, Table
from exact.display.safe_text import one_line

_GAP = 2
_NARROWEST_TEXT = 22


def _longest_word(text: str) -> int:
    return max(map(cell_len, text.split()), default=0)


@dataclass(frozen=True)
class _Column:
    """`least` is the width that cuts no number and no word, and `most` the one that wraps none."""

    heading: str
    texts: list[str]
    numeric: bool
    least: int
    most: int


def _measured(heading: str, texts: list[str], numeric: bool) -> _Column:
    widest = max(map(cell_len, texts), default=0)
    unwrapped = widest if numeric else min(widest, _NARROWEST_TEXT)
    least = max(unwrapped, *map(_longest_word, [heading, *texts]), 1)
    most = max(widest, cell_len(heading), 1)
    return _Column(heading, texts, numeric, least, most)


def _columns(table: Table, digits: int | None) -> list[_Column]:
    rows = table.texts(digits)
    return [
        _measured(one_line(heading), [row[place] for row in rows], table.numeric(place))
        for place, heading in enumerate(table.columns)
    ]


def _least_width(columns: list[_Column]) -> int:
    return sum(column.least for column in columns) + _GAP * (len(columns) - 1)


def _parts(columns: list[_Column], naming: int, width: int) -> list[list[_Column]]:
    """The columns of each part of a table. Every part repeats those that name the rows."""
    parts = [columns[:naming]]
    for column in columns[naming:]:
        if len(parts[-1]) > naming and _least_width([*parts[-1], column]) > width:
            parts.append(columns[:naming])
        parts[-1].append(column)
    return parts


def _widths(columns: list[_Column], width: int) -> list[int]:
    """Share out the spare room. Text gets it before the headings of numbers do."""
    widths = [column.least for column in columns]
    spare = max(0, width - _least_width(columns))
    for place in sorted(range(len(columns)), key=lambda place: columns[place].numeric):
        more = max(0, min(spare, columns[place].most - widths[place]))
        widths[place] += more
        spare -= more
    return widths


def _print_part(console: Console, columns: list[_Column]) -> None:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for column, width in zip(columns, _widths(columns, console.width), strict=True):
        heading = Text(column.heading)
        shown.add_column(heading, justify="right" if column.numeric else "left", width=width)
    for row in zip(*(column.texts for column in columns), strict=True):
        shown.add_row(*map(Text, row))
    # A number that is wider than the screen runs over its edge, since rich would cut it.
    screen_width = console.width
    console.width = max(screen_width, _least_width(columns))
    console.print(shown)
    console.width = screen_width


def _print_table(console: Console, table: Table, digits: int | None) -> None:
    console.print()
    if table.title:
        console.print(Text(one_line(table.title), style="bold"))
    parts = _parts(_columns(table, digits), table.naming_columns, console.width)
    for number, part in enumerate(parts):
        if number > 0:
            console.print()
        _print_part(console, part)
    if table.note:
        console.print(Text(one_line(table.note), style="dim"))


def _print_facts(console: Console, facts: dict[str, str]) -> None:
    """Each fact beside its label, wrapped under its own first line."""
    indent = max(map(cell_len, facts), default=0) + _GAP
    for label, fact in facts.items():
        room = max(console.width - indent, _longest_word(fact), 1)
        start = f"{one_line(label)}:"
        for line in Text(one_line(fact)).wrap(console, room):
            console.print(Text(start.ljust(indent)) + line, soft_wrap=True)
            start = ""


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
    _print_facts(console, report.facts)
    for warning in report.warnings:
        console.print(Text(f"\nWarning: {one_line(warning)}", style="bold yellow"))
    for table in report.tables:
        _print_table(console, table, digits)
    if footnotes := report.footnotes():
        console.print()
        for note in footnotes:
            console.print(Text(one_line(note), style="dim"))
    return _printed(out)
