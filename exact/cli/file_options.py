"""What the commands that read a file of shoes or of coups share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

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
from exact.display.report import one_line

READING = together(
    option("--sheet", "NAME", "The sheet of a workbook."),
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


@contextmanager
def writing_rows(layout: str, options: Options) -> Iterator[OnProgress]:
    """CSV has no place for the layout, and a bar would break up rows on the same screen."""
    if format_of(options) == "csv" or options["out"]:
        click.echo(f"Read as: {one_line(layout)}", err=True)
    with progress_bar(bool(options["out"]) or not sys.stdout.isatty()) as progress:
        yield progress
