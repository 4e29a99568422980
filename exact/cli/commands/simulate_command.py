"""The command `exact simulate`."""

from typing import Any

import click

import exact
from exact.cli.counting_options import DRAGON_EXAMPLE, STRATEGY, WORKERS, counting_arguments
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    PAYS,
    SHOE,
    option,
)
from exact.cli.output import progress_bar, show


@command(
    Job.PROTECT,
    place=20,
    examples=[f"simulate {DRAGON_EXAMPLE}", "simulate player-pair --perfect --shoes 5000"],
)
@click.argument("bet")
@STRATEGY
@option("--shoes", "N", "Shoes to deal.  [default: 100000]")
@option("--seed", "N", "Fixes the shuffles.  [default: 0]")
@option("--burn", "N|value", "Burn N cards, or show one and burn its value.  [default: value]")
@option("--cut", "N", "Cards behind the cut card.  [default: 14]")
@option("--extra-coups", "N", "Coups dealt after the cut card's.  [default: 1]")
@WORKERS
@SHOE
@PAYS
@OUTPUT
def simulate(bet: str, **options: Any) -> None:
    """What counting is worth over whole shoes."""
    arguments = counting_arguments(bet, options, "shoes", "seed", "burn", "cut", "extra_coups")
    with progress_bar() as progress:
        result = exact.simulate(**arguments, progress=progress)
    show(result, options)
