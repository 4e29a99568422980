"""The command `exact sheet`."""

from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    PAYS,
    SHOE,
    bets_of,
    plot_option,
    shoe_of,
)
from exact.cli.output import progress_bar, show


@command(
    Job.PRICE, place=20, examples=["sheet dragon-7", "sheet lucky-6 --pays 12,23 --out sheet.html"]
)
@click.argument("bet")
@SHOE
@PAYS
@OUTPUT
@plot_option("the effects of removal")
def sheet(bet: str, **options: Any) -> None:
    """The maths sheet of a bet.

    BET is a name from 'exact bets', or a TOML file.
    """
    chosen = bets_of(options, bet)[0]
    with progress_bar() as bar:
        result = exact.sheet(chosen, shoe_of(options), tableau=options["tableau"], progress=bar)
    show(result, options)
