"""The command `exact risk`."""

from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import OUTPUT, PAYS, SHOE, option, pick, plot_option, shoe_of, stakes_of
from exact.cli.output import show

TERMS = ("coups", "result", "streak", "rebate", "rolling", "bankroll", "goal")


@command(
    Job.RISK,
    place=10,
    examples=[
        "risk banker --coups 2000 --result 180",
        "risk banker=1000 tie=100 --coups 100 --rebate 10% --rolling 1.25%",
        "risk banker --bankroll 20 --goal 10",
    ],
)
@click.argument("stakes", metavar="BET[=STAKE]...", nargs=-1, required=True)
@option("--coups", "N", "Coups to play. Needed unless --bankroll and --goal are both given.")
@option("--result", "AMOUNT", "Give the chance of ending at this or above.")
@option("--streak", "N", "Give the chances of N wins, and of N losses, in a row.")
@option("--rebate", "SHARE", "The share of a final loss that is repaid: 10%.")
@option("--rolling", "SHARE", "The share of every stake lost that is repaid: 1.25%.")
@option("--bankroll", "AMOUNT", "Stop when what is left of this cannot cover the stakes.")
@option("--goal", "AMOUNT", "Stop when the result reaches this.")
@plot_option("the distribution of the result")
@SHOE
@PAYS
@OUTPUT
def risk(stakes: tuple[str, ...], **options: Any) -> None:
    """The result of flat betting, ruin, and the cost of rebates.

    BET is a name from 'exact bets', or a TOML file. With no STAKE it has one unit. Coups are
    independent, and each is dealt from the shoe as given.
    """
    staked = stakes_of(options, stakes)
    terms = pick(options, *TERMS, "tableau")
    show(exact.risk(staked, shoe_of(options), **terms), options)
