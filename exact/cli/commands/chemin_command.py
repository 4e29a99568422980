"""The command `exact chemin`."""

from typing import Any

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    SHOE,
    option,
    pick,
    shoe_of,
)
from exact.cli.output import show


@command(
    Job.ODDS,
    place=40,
    examples=["chemin --decks 6", "chemin --decks inf --model 1 --player-draws 1/2"],
)
@option("--model", "1|2|3", "Who sees their two cards: nobody, Banker, both.  [default: 3]")
@option("--player-draws", "CHANCE", "Find the best reply to this chance of drawing on 5.")
@SHOE
@OUTPUT
def chemin(**options: Any) -> None:
    """Optimal play at chemin de fer.

    Banker's chart is compared with punto banco, or with --tableau.
    """
    show(
        exact.chemin(shoe_of(options), **pick(options, "model", "player_draws", "tableau")), options
    )
