"""The command `exact batch`."""

from typing import Any

import click

import exact
from exact.cli.file_options import (
    READING,
    column_option,
    note_layout,
    reading_arguments,
    rows_progress,
)
from exact.cli.jobs import Job, command
from exact.cli.options import (
    BETS,
    ORDER,
    OUTPUT,
    REPLACE,
    TABLEAU,
    bets_of,
    pick,
)
from exact.cli.output import show


@command(
    Job.FILES,
    place=10,
    examples=["batch shoes.csv", "batch counts.txt --order 0-9 --bet dragon-7 --out odds.csv"],
)
@click.argument("file")
@ORDER
@column_option("Where the counts are, by name or number: counts=2-11.")
@READING
@REPLACE
@TABLEAU
@BETS
@OUTPUT
def batch(file: str, **options: Any) -> None:
    """Odds for each shoe in a file.

    FILE is CSV, text, xlsx, JSON, SQLite or Parquet, or - for standard input. It has one shoe a
    row, under a header that names values, ranks or cards. Other columns are carried through.
    """
    shoes = exact.read_shoes(file, order=options["order"], **reading_arguments(options))
    how = {"bets": bets_of(options), "replacement": options["replace"], **pick(options, "tableau")}
    note_layout(shoes.layout, options)
    with rows_progress(options) as progress:
        show(exact.batch(shoes, **how, progress=progress), options)
