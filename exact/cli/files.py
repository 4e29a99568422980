"""Commands that read a file of shoes or of coups."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

import exact
from exact.cli.options import (
    BETS,
    ORDER,
    OUTPUT,
    REPLACE,
    SHOE,
    TABLEAU,
    Decorator,
    Options,
    bets_of,
    examples,
    option,
    pick,
    shoe_of,
    together,
)
from exact.cli.output import DIFFERENCES, check, format_of, progress_bar, show
from exact.common.errors import InputError, quote
from exact.common.progress import OnProgress
from exact.display.report import one_line

_READING = together(
    option("--sheet", "NAME", "The sheet of a workbook."),
    option("--encoding", "NAME", "The file's encoding.  [default: detected]"),
)


def _column_option(help: str) -> Decorator:
    return click.option("--column", metavar="ROLE=COLUMNS", multiple=True, help=help)


def _reading(options: Options) -> Options:
    check(options)
    columns: dict[str, str] = {}
    for given in options["column"]:
        role, equals, which = given.partition("=")
        if not equals or role in columns:
            raise InputError(f"--column {quote(given)}: write ROLE=COLUMNS, once for each role.")
        columns[role] = which
    return {"columns": columns, **pick(options, "sheet", "encoding")}


@contextmanager
def _writing(layout: str, options: Options) -> Iterator[OnProgress]:
    """CSV has no place for the layout, and a bar would break up rows on the same screen."""
    if format_of(options) == "csv" or options["out"]:
        click.echo(f"Read as: {one_line(layout)}", err=True)
    with progress_bar(bool(options["out"]) or not sys.stdout.isatty()) as progress:
        yield progress


@click.command(
    epilog=examples("batch shoes.csv", "batch counts.txt --order 0-9 --bet dragon-7 --out odds.csv")
)
@click.argument("file")
@ORDER
@_column_option("Where the counts are, by name or number: counts=2-11.")
@_READING
@REPLACE
@TABLEAU
@BETS
@OUTPUT
def batch(file: str, **options: Any) -> None:
    """Odds for each shoe in a file.

    FILE is CSV, TSV, text or xlsx, or - for standard input. It has one shoe a row, under a header
    that names values, ranks or cards. Other columns are carried through.
    """
    shoes = exact.read_shoes(file, order=options["order"], **_reading(options))
    how = {"bets": bets_of(options), "replacement": options["replace"], **pick(options, "tableau")}
    with _writing(shoes.layout, options) as progress:
        show(exact.batch(shoes, **how, progress=progress), options)


@click.command(
    epilog=examples(
        "track log.csv --bet dragon-7 --plot edges.png",
        "track log.xlsx --column player=C1,C2,C3 --column banker=5-7",
    )
)
@click.argument("log")
@_column_option(
    "Where to find player, banker, cards (in deal order), player_total, banker_total, result, "
    "shoe or burn, by name or number; repeat for more."
)
@option("--no-card", "TEXT", "The log's mark for an undrawn card, if it is unusual: 0.")
@option("--tens", "rank|value", "Whether 10 is one rank, or stands for J, Q and K too.")
@_READING
@option("--plot", "FILE", "Draw the edges through the shoe, as PNG, SVG or PDF.")
@SHOE
@BETS
@OUTPUT
def track(log: str, **options: Any) -> None:
    """Odds before each coup of a hand log, and its audit.

    LOG is CSV, TSV, text or xlsx, or - for standard input, with the cards of one coup a row. The
    exit status is 1 if any coup has a problem. --remove applies to the first shoe only.
    """
    from exact.display.views.rows import summary_lines

    shoe, later = shoe_of(options), shoe_of(options | {"remove": ()}) or exact.Shoe.decks(8)
    how = {"bets": bets_of(options), "later_shoes": later, **pick(options, "tableau")}
    coups = exact.read_log(log, **pick(options, "no_card", "tens"), **_reading(options))
    with _writing(coups.layout, options) as progress:
        show(result := exact.track(coups, shoe, **how, progress=progress), options)
    if options["plot"]:
        exact.plot(result, options["plot"])
    if format_of(options) == "csv" or options["out"]:
        click.echo("\n  ".join(summary_lines(result)), err=True)
    click.get_current_context().exit(DIFFERENCES if result.causes else 0)
