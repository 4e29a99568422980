"""The command `exact bets`."""

from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    SHOE,
    refuse,
    shoe_of,
)
from exact.cli.output import format_of, show, write


@command(Job.PRICE, place=10, examples=["bets --decks 6", "bets lucky-6 --out my-bet.toml"])
@click.argument("name", required=False)
@SHOE
@OUTPUT
def bets(name: str | None, **options: Any) -> None:
    """The catalogue with its edges, or the file of one bet.

    With NAME, print that bet's TOML file, as a start for your own.
    """
    if name is None:
        show(exact.catalogue(shoe_of(options), tableau=options["tableau"]), options)
        return
    shoe_options = "decks shoe counts order remove replace tableau"
    refuse(options, shoe_options, "has no effect on a bet's file. Use 'exact sheet' to price it.")
    if options["format"] or format_of(options) != "table":
        show(exact.Bet.load(name), options)
    else:
        write([exact.Bet.load(name).source], options["out"])
