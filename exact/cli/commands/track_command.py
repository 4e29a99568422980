"""The command `exact track`."""

from typing import Any

import click

import exact
from exact.cli.file_options import (
    READING,
    column_option,
    note_beside_rows,
    note_layout,
    reading_arguments,
    rows_progress,
)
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
from exact.cli.output import DIFFERENCES, show
from exact.display.report import one_line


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
    "Where to find player, banker, cards (both hands), player_total, banker_total, result, "
    "table, shoe, coup, burn, bet, stake, net or returned; with one card a row, also suit, side "
    "and position. By name or number; repeat for more."
)
@option(
    "--card-order",
    "ORDER",
    "How a coup's cards are listed: deal; hands (Player's, then Banker's); banker-first; pairs "
    "(two each, then third cards); or lost (in no order within a hand).  "
    "[default: what the rules bear out]",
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

    LOG is CSV, text, xlsx, JSON, SQLite or Parquet, or - for standard input, with the cards of
    each coup. The exit status is 1 if any coup has a problem. --remove applies to the first shoe
    only.
    """
    from exact.display.views.track_view import summary_lines
    from exact.files.logs.track import replay_of

    shoe = shoe_of(options)
    later = shoe_of(options | {"remove": ()}) or exact.Shoe.decks(8)
    how = {"bets": bets_of(options), "later_shoes": later, **pick(options, "tableau")}
    spelling = pick(options, "card_order", "no_card", "tens")
    coups = exact.read_log(log, **spelling, **reading_arguments(options))
    with rows_progress(options) as progress:
        result = exact.track(coups, shoe, **how, progress=progress)
        misread = replay_of(result).log.misread
        if misread:
            note_beside_rows(f"Warning: {one_line(misread)}", options)
        note_layout(result.layout, options)
        show(result, options)
    note_beside_rows("\n  ".join(summary_lines(result)), options)
    for warning in result.warnings:
        if warning != misread:
            note_beside_rows(f"Warning: {one_line(warning)}", options)
    click.get_current_context().exit(DIFFERENCES if result.causes else 0)
