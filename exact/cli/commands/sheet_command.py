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
    option,
    pick,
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
@option("--confidence", "SHARE", "Of the volatility index and the bands.  [default: 95%]")
@option("--meter", "NAME", "The parameter that is a progressive's meter.  [default: meter]")
@option("--reseed", "AMOUNT", "The value that the meter is reset to.")
@option("--contribution", "SHARE", "The share of each stake that feeds the meter: 20%.")
@OUTPUT
@plot_option("the effects of removal")
def sheet(bet: str, **options: Any) -> None:
    """The maths sheet of a bet.

    BET is a name from 'exact bets', or a TOML file.
    """
    from exact.analyses.sheets.cautions import quietly

    with quietly():
        chosen = bets_of(options, bet)[0]
    given = pick(options, "tableau", "confidence", "meter", "reseed", "contribution")
    with progress_bar() as bar:
        result = exact.sheet(chosen, shoe_of(options), progress=bar, **given)
    show(result, options)
