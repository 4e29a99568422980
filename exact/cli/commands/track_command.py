"""The command `exact track`."""

from typing import Any

import click

import exact
from exact.cli.file_options import READING, column_option, reading_arguments, writing_rows
from exact.cli.jobs import Job, command
from exact.cli.options import (
    BETS,
    OUTPUT,
    SHOE,
    bets_of,
    option,
    pick,
    plot_option,
    shoe_of,
)
from exact.cli.output import DIFFERENCES, format_of, show


@command(
    Job.FILES,
    place=20,
    examples=[
        "track log.csv --bet dragon-7 --plot edges.png",
        "track log.xlsx --column player=C1,C2,C3 --column banker=5-7",
    ],
)
@click.argument("log")
@column_option(
    "Where to find player, banker, cards (in deal order), player_total, banker_total, result, "
    "shoe or burn, by name or number; repeat for more."
)
@option("--no-card", "TEXT", "The log's mark for an undrawn card, if it is unusual: 0.")
@option("--tens", "rank|value", "Whether 10 is one rank, or stands for J, Q and K too.")
@READING
@plot_option("the edges through the shoe")
@SHOE
@BETS
@OUTPUT
def track(log: str, **options: Any) -> None:
    """Odds before each coup of a hand log, and its audit.

    LOG is CSV, TSV, text or xlsx, or - for standard input, with the cards of one coup a row. The
    exit status is 1 if any coup has a problem. --remove applies to the first shoe only.
    """
    from exact.display.views.track_view import summary_lines

    shoe, later = shoe_of(options), shoe_of(options | {"remove": ()}) or exact.Shoe.decks(8)
    how = {"bets": bets_of(options), "later_shoes": later, **pick(options, "tableau")}
    coups = exact.read_log(log, **pick(options, "no_card", "tens"), **reading_arguments(options))
    with writing_rows(coups.layout, options) as progress:
        show(result := exact.track(coups, shoe, **how, progress=progress), options)
    if format_of(options) == "csv" or options["out"]:
        click.echo("\n  ".join(summary_lines(result)), err=True)
    click.get_current_context().exit(DIFFERENCES if result.causes else 0)
