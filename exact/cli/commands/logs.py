"""The command `exact track`."""

import warnings
from typing import Any

import click

import exact
from exact.cli.options import (
    BETS,
    OUTPUT,
    READING,
    SHOE,
    Options,
    bets_of,
    column_option,
    command,
    flag,
    note_beside_rows,
    note_layout,
    option,
    pick,
    plot_option,
    reading_arguments,
    shoe_of,
)
from exact.cli.output import DIFFERENCES, draw, format_of, show
from exact.common.errors import InputWarning
from exact.display.cells import one_line


def _show_summary(result: "exact.Track", options: Options) -> None:
    findings = result.summary
    draw(result, options)
    show(findings, options | {"plot": None})


@command(
    examples=[
        "track log.csv --bet dragon-7 --plot edges.png",
        "track log.xlsx --column player=C1,C2,C3 --column banker=5-7",
        "track log.csv --summary --column bet=on --column stake=amount --column net=won",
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
@option("--chip", "AMOUNT", "The smallest chip, to which commission may be rounded: 0.25.")
@flag("--summary", "Give the findings without the rows.")
@READING
@plot_option("the edges through the shoe")
@SHOE
@BETS
@OUTPUT
def track(log: str, **options: Any) -> None:
    """Odds before each coup of a hand log, and its audit.

    LOG is CSV, text, xlsx, JSON, SQLite or Parquet, or - for standard input, with the cards of
    each coup. The exit status is 1 if any coup has a problem or a wrong pay; a shoe that
    looks unfair does not change it. --remove applies to the first shoe
    only.
    """
    from exact.logs.findings_view import summary_lines
    from exact.logs.track import replay_of

    shoe = shoe_of(options)
    later = shoe_of(options | {"remove": ()}) or exact.Shoe.decks(8)
    how = {"bets": bets_of(options), "later_shoes": later, **pick(options, "chip", "tableau")}
    spelling = pick(options, "card_order", "no_card", "tens")
    coups = exact.read_log(log, **spelling, **reading_arguments(options))
    result = exact.track(coups, shoe, **how)
    misread = replay_of(result).log.misread
    if misread and (options["out"] or format_of(options) == "csv"):  # it must come first
        warnings.warn(misread, InputWarning, stacklevel=1)
    note_layout(result.layout, options)
    if options["summary"]:
        _show_summary(result, options)
    else:
        show(result, options | {"plot": None})
        draw(result, options)  # after the rows, whose pass over the log it draws on
    note_beside_rows("\n  ".join(map(one_line, summary_lines(result.summary))), options)
    click.get_current_context().exit(DIFFERENCES if result.causes else 0)
