"""The command `exact vectors`."""

from typing import Any

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import BETS, OUTPUT, SHOE, bets_of, option, pick, shoe_of
from exact.cli.output import show


@command(
    Job.BUILD,
    place=10,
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
