"""The command `exact track`."""

from typing import Any

import click

import exact
from exact.cli.options import (
    BETS,
    OUTPUT,
    READING,
    SHOE,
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
from exact.cli.output import DIFFERENCES, draw, show
from exact.display.cells import one_line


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
    "table, shoe, coup, time, burn, bet, stake, net or returned; with one card a row, also suit, "
    "side and position. By name or number; repeat for more."
)
@option(
    "--card-order",
    "ORDER",
    "How a coup's cards are listed: deal; hands (Player's, then Banker's); banker-first; pairs "
    "(two each, then third cards); six letters, as in BPBPBP; or lost (in no order in a hand).  "
    "[default: what the rules bear out]",
)
@option(
    "--numbering",
    "HOW",
    "How cards are numbered: the lowest card's number, and any step to the next suit or rank, as "
    "in ace=1,suit=13 or deuce=0,rank=4.  [default: what the rules bear out]",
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

    LOG is CSV, text, xlsx, JSON, SQLite or Parquet, or - for standard input, with the cards or the
    result of each coup. The exit status is 1 if any coup has a problem or a wrong pay; a shoe that
    looks unfair does not change it. --remove applies to the first shoe only.
    """
    later = shoe_of(options | {"remove": ()}) or exact.Shoe.decks(8)
    how = {"bets": bets_of(options), "later_shoes": later, **pick(options, "chip", "tableau")}
    shoe, spelling = shoe_of(options), pick(options, "card_order", "numbering", "no_card", "tens")
    result = exact.track(exact.read_log(log, **spelling, **reading_arguments(options)), shoe, **how)
    note_layout(result.layout, options)
    if options["summary"]:
        draw(result, options)
        show(result.summary, options | {"plot": None})
    else:
        show(result, options | {"plot": None})
        draw(result, options)  # after the rows, whose pass over the log it draws on
    lines = [*result.summary._lines(), *result.summary.notes]
    note_beside_rows("\n  ".join(map(one_line, lines)), options)
    click.get_current_context().exit(DIFFERENCES if result.causes else 0)
