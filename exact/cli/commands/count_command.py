"""The command `exact count`."""

from typing import Any

import click

import exact
from exact.cli.counting_options import (
    DRAGON_EXAMPLE,
    STRATEGY,
    WORKERS,
    comma_list,
    counting_arguments,
)
from exact.cli.jobs import Job, command
from exact.cli.options import OUTPUT, PAYS, SHOE, option, pick, plot_option, refuse
from exact.cli.output import progress_bar, show


@command(
    Job.PROTECT,
    place=10,
    examples=["count dragon-7", f"count {DRAGON_EXAMPLE}", "count tie --perfect --left 10"],
)
@click.argument("bet")
@STRATEGY
@option("--left", "N", "Cards unseen; with a strategy, several with commas.  [default: a range]")
@plot_option("the figures by depth, or the effects of removal")
@WORKERS
@SHOE
@PAYS
@OUTPUT
def count(bet: str, **options: Any) -> None:
    """What counting is worth with so many cards left.

    With no strategy: the bet's effects of removal and its best tags.
    """
    arguments = counting_arguments(bet, options)
    if options["perfect"] or options["running_count"] or pick(options, "tags", "trigger"):
        with progress_bar() as progress:
            result = exact.count(**arguments, left=comma_list(options["left"]), progress=progress)
        show(result, options)
        return
    refuse(options, "workers scheduler", "needs --tags with --trigger, or --perfect.")
    best = exact.best_tags(arguments["bet"], arguments["shoe"], **pick(options, "left", "tableau"))
    show(best, options)
