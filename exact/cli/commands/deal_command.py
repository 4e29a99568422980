"""The command `exact deal`."""

from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    PAYS,
    TABLEAU,
    bet_option,
    bets_of,
)
from exact.cli.output import show


@command(
    Job.ODDS,
    place=20,
    examples=[
        "deal A 2 5 3 3",
        "deal T 3 4 3 T --bet banker --bet lucky-6",
        "deal T6TT64 --format json",
    ],
)
@click.argument("cards", nargs=-1, required=True)
@TABLEAU
@bet_option(default="none")
@PAYS
@OUTPUT
def deal(cards: tuple[str, ...], **options: Any) -> None:
    """Play one coup, explain each draw and settle bets.

    CARDS are in deal order: Player, Banker, Player, Banker, then any third cards.
    """
    bets = None
    if any(options[name] for name in ("bets", "commission", "tie_pays", "pays", "set")):
        bets = bets_of(options)
    show(exact.deal(" ".join(cards), tableau=options["tableau"], bets=bets), options)
