"""The commands batch, which reads a file of shoes, and vectors, which writes one of coups."""

from typing import Any

import click

import exact
from exact.cli.options import (
    BETS,
    ORDER,
    OUTPUT,
    READING,
    REPLACE,
    SHOE,
    TABLEAU,
    bets_of,
    column_option,
    command,
    note_layout,
    option,
    pick,
    reading_arguments,
    shoe_of,
)
from exact.cli.output import show


@command(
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
    show(exact.batch(shoes, **how), options)


@command(
    examples=[
        "vectors --bet dragon-7 --out cases.csv",
        "vectors --shoes 100 --seed 7 --out log.csv",
    ],
)
@option("--shoes", "N", "Whole shuffled shoes, in place of the made cases.")
@option("--seed", "N", "Fixes the cards.  [default: 0]")
@SHOE
@BETS
@OUTPUT
def vectors(**options: Any) -> None:
    """Test cases for a program that deals baccarat.

    A coup for each cell of the tableau, each natural and each line of the bets, with its result
    and its pays. 'exact track' reads the file back, given the same shoe options.
    """
    how = pick(options, "shoes", "seed", "tableau")
    show(exact.vectors(shoe_of(options), bets=bets_of(options), **how), options)
