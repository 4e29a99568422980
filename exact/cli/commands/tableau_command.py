"""The command `exact tableau`."""

from typing import Any

from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    TABLEAU,
)
from exact.cli.output import show
from exact.game.tableau import as_tableau


@command(Job.ODDS, place=30, examples=["tableau", "tableau --format markdown"])
@TABLEAU
@OUTPUT
def tableau(**options: Any) -> None:
    """The drawing chart."""
    show(as_tableau(options["tableau"]), options)
