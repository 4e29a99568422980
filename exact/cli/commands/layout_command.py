"""The command `exact layout`."""

from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import OUTPUT, PAYS, SHOE, shoe_of, stakes_of
from exact.cli.output import show


@command(Job.PRICE, place=25, examples=["layout banker=100 tie=10 dragon-7=5 panda-8=5"])
@click.argument("stakes", metavar="BET=STAKE...", nargs=-1, required=True)
@SHOE
@PAYS
@OUTPUT
def layout(stakes: tuple[str, ...], **options: Any) -> None:
    """Several bets at their stakes on one coup.

    BET is a name from 'exact bets', or a TOML file. With no STAKE it has one unit.
    """
    staked = stakes_of(options, stakes)
    show(exact.layout(staked, shoe_of(options), tableau=options["tableau"]), options)
