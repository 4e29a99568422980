"""The command `exact simulate`."""

from typing import Any

import click

import exact
from exact.cli.counting_options import (
    DEALING,
    DRAGON_EXAMPLE,
    STRATEGY,
    WORKERS,
    counting_arguments,
)
from exact.cli.jobs import Job, command
from exact.cli.options import OUTPUT, PAYS, SHOE, option
from exact.cli.output import progress_bar, show


@command(
    Job.PROTECT,
    place=20,
    examples=[
        f"simulate {DRAGON_EXAMPLE}",
        "simulate player-pair --perfect --shoes 5000",
        "simulate banker --after BBBB",
    ],
)
@click.argument("bet")
@STRATEGY
@option("--after", "RESULTS", 'Bet whenever the latest results are these: BBP, "banker tie".')
@option("--shoes", "N", "Shoes to deal.  [default: 100000]")
@option("--cut", "N", "Cards behind the cut card.  [default: 14]")
@DEALING
@WORKERS
@SHOE
@PAYS
@OUTPUT
def simulate(bet: str, **options: Any) -> None:
    """What a count, or a pattern of results, is worth over whole shoes.

    With no strategy, every coup is bet on.
    """
    own = ("after", "shoes", "seed", "burn", "cut", "extra_coups")
    arguments = counting_arguments(bet, options, *own)
    with progress_bar() as progress:
        result = exact.simulate(**arguments, progress=progress)
    show(result, options)
