"""The command `exact foresight`."""

from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    BETS,
    OUTPUT,
    SHOE,
    bets_of,
    shoe_of,
)
from exact.cli.output import show


@command(Job.PROTECT, place=30, examples=["foresight 1", 'foresight 1 2 3 4 --group "6 7 8 9"'])
@click.argument("positions", nargs=-1, required=True)
@click.option(
    "--group",
    "groups",
    metavar="VALUES",
    multiple=True,
    help="Only whether a card is among these values is known; repeat for more groups.",
)
@SHOE
@BETS
@OUTPUT
def foresight(positions: tuple[str, ...], groups: tuple[str, ...], **options: Any) -> None:
    """What a flashed card or edge sorting is worth.

    POSITIONS are the places in the shoe, 1 to 6, of the cards that are known.
    """
    places: Any = " ".join(positions).replace(",", " ").split()
    known = {"groups": groups or None, "bets": bets_of(options), "tableau": options["tableau"]}
    show(exact.foresight(places, shoe_of(options), **known), options)
