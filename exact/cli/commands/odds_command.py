"""The command `exact odds`."""

from typing import Any

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    BETS,
    OUTPUT,
    SHOE,
    UNDER_WAY,
    bets_of,
    option,
    pick,
    shoe_of,
)
from exact.cli.output import show


@command(
    Job.ODDS,
    place=10,
    examples=[
        "odds --decks 6 --commission 4%",
        'odds --remove "5 5 Kh" --bet dragon-7 --bet player-pair',
        'odds --player "K 6" --banker 4',
        "odds --after BB",
    ],
)
@SHOE
@BETS
@UNDER_WAY
@option("--after", "RESULTS", 'Earlier results from this shoe: B, BP, "banker tie".')
@OUTPUT
def odds(**options: Any) -> None:
    """Chances and house edges of the next coup, or one under way."""
    known = pick(options, "player", "banker", "given", "after", "tableau")
    show(exact.odds(shoe_of(options), bets=bets_of(options), **known), options)
