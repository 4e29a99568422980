"""The command `exact formula`."""

from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    PAYS,
    TABLEAU,
    bets_of,
    flag,
    refuse,
)
from exact.cli.output import show, write


@command(Job.PRICE, place=40, examples=["formula player-pair", "formula banker --latex"])
@click.argument("bet")
@flag("--latex", "Write the formulas as LaTeX.")
@TABLEAU
@PAYS
@OUTPUT
def formula(bet: str, latex: bool, **options: Any) -> None:
    """A bet's edge as a function of the number of decks, d."""
    result = exact.formula(bets_of(options, bet)[0], tableau=options["tableau"])
    if latex:
        refuse(options, "format digits", "has no effect on LaTeX. Use one or the other.")
        write([exact.render(result, "latex")], options["out"])
    else:
        show(result, options)
