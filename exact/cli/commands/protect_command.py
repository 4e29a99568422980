"""The command `exact protect`."""

from typing import Any

import click

import exact
from exact.cli.counting_options import DEALING, WORKERS, comma_list
from exact.cli.jobs import Job, command
from exact.cli.options import OUTPUT, PAYS, SHOE, bets_of, option, pick, plot_option, shoe_of
from exact.cli.output import progress_bar, show


@command(
    Job.PROTECT,
    place=5,
    examples=["protect dragon-7 panda-8 tie", "protect lucky-6 --cut 14,52,104 --plot cut.png"],
)
@click.argument("bets", metavar="BET...", nargs=-1, required=True)
@option("--cut", "N,N,...", "Cards behind the cut card.  [default: 14,26,52]")
@option("--shoes", "N", "Shoes to deal.  [default: enough to know the gains to 2%]")
@DEALING
@plot_option("each bet's gain against the cut card")
@WORKERS
@SHOE
@PAYS
@OUTPUT
def protect(bets: tuple[str, ...], **options: Any) -> None:
    """Which bets can be counted, and what the cut card does."""
    layout = bets_of(options, *bets)
    shoe = shoe_of(options)
    cuts = comma_list(options["cut"])
    given = pick(options, "shoes", "seed", "burn", "extra_coups", "tableau", "workers", "scheduler")
    with progress_bar() as progress:
        result = exact.protect(layout, shoe, cut=cuts, **given, progress=progress)
    show(result, options)
