"""The command `exact deal`."""

from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    TABLEAU,
)
from exact.cli.output import show


@command(Job.ODDS, place=20, examples=["deal A 2 5 3 3", "deal T6TT64 --format json"])
@click.argument("cards", nargs=-1, required=True)
@TABLEAU
@OUTPUT
def deal(cards: tuple[str, ...], **options: Any) -> None:
    """Play one coup and explain each draw.

    CARDS are in deal order: Player, Banker, Player, Banker, then any third cards.
    """
    show(exact.deal(" ".join(cards), tableau=options["tableau"]), options)
