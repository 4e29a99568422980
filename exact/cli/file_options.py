"""What the commands that read a file of shoes or of coups share."""

import sys
from contextlib import AbstractContextManager

import click

from exact.cli.messages import say
from exact.cli.options import (
    Decorator,
    Options,
    option,
    pick,
    together,
)
from exact.cli.output import format_of, progress_bar
from exact.common.errors import InputError, quote
from exact.common.progress import OnProgress
from exact.display.safe_text import one_line

READING = together(
    option("--sheet", "NAME", "The sheet of a workbook, table of a database or list in JSON."),
    option("--encoding", "NAME", "The file's encoding.  [default: detected]"),
)


def column_option(help: str) -> Decorator:
    return click.option("--column", metavar="ROLE=COLUMNS", multiple=True, help=help)


def reading_arguments(options: Options) -> Options:
    columns: dict[str, str] = {}
    for given in options["column"]:
        role, equals, which = given.partition("=")
        if not equals or role in columns:
            raise InputError(f"--column {quote(given)}: write ROLE=COLUMNS, once for each role.")
        columns[role] = which
    return {"columns": columns, **pick(options, "sheet", "encoding")}


def note_beside_rows(text: str, options: Options) -> None:
    """Say on standard error what CSV has no place for, or what would go unseen in a file."""
    if format_of(options) == "csv" or options["out"]:
        say(text)


def note_layout(layout: str, options: Options) -> None:
    note_beside_rows(f"Read as: {one_line(layout)}", options)


def rows_progress(options: Options) -> AbstractContextManager[OnProgress]:
    """A bar would break up rows on the same screen."""
    return progress_bar(bool(options["out"]) or not sys.stdout.isatty())
