"""Commands about advantage play."""

from typing import Any

import click

import exact
from exact.cli.options import (
    BETS,
    OUTPUT,
    PAYS,
    SHOE,
    Options,
    bets_of,
    examples,
    flag,
    option,
    pick,
    refuse,
    shoe_of,
    together,
)
from exact.cli.output import check, progress_bar, show

_STRATEGY = together(
    option("--tags", "TAGS", 'What each card seen adds to the count: "4=-1 8=2".'),
    option("--trigger", "T", "Bet at this true count or more."),
    flag("--perfect", "Bet whenever the unseen cards favour it."),
)
_WHERE = together(
    option("--workers", "N", "Threads to use.  [default: one for each core]"),
    option("--scheduler", "ADDRESS", "Run on this Dask cluster."),
)
_DRAGON = 'dragon-7 --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2" --trigger 4'


def _arguments(bet: str, options: Options, *own: str) -> Options:
    """--order serves bare tags as well as bare counts."""
    check(options)
    only_tags = options["tags"] is not None and options["counts"] is None
    shoe = shoe_of(options | {"order": None} if only_tags else options)
    shared = ("tags", "trigger", "perfect", "order", "tableau", "workers", "scheduler")
    return {"bet": bets_of(options, bet)[0], "shoe": shoe, **pick(options, *shared, *own)}


@click.command(
    epilog=examples("count dragon-7", f"count {_DRAGON}", "count tie --perfect --left 10")
)
@click.argument("bet")
@_STRATEGY
@option("--left", "N", "Cards unseen; several with commas.  [default: a range]")
@option("--plot", "FILE", "Draw the figures by depth, as PNG, SVG or PDF.")
@_WHERE
@SHOE
@PAYS
@OUTPUT
def count(bet: str, left: str | None, **options: Any) -> None:
    """What counting is worth with so many cards left.

    With no strategy: the bet's effects of removal and its best tags.
    """
    arguments = _arguments(bet, options)
    if not (options["perfect"] or pick(options, "tags", "trigger")):
        idle = options | {"left": left}
        refuse(idle, "left plot workers scheduler", "needs --tags with --trigger, or --perfect.")
        show(
            exact.best_tags(arguments["bet"], arguments["shoe"], **pick(options, "tableau")),
            options,
        )
        return
    depths: Any = None if left is None else left.split(",")
    with progress_bar() as progress:
        result = exact.count(**arguments, left=depths, progress=progress)
    if options["plot"]:
        exact.plot(result, options["plot"])
    show(result, options)


@click.command(
    epilog=examples(f"simulate {_DRAGON}", "simulate player-pair --perfect --shoes 5000")
)
@click.argument("bet")
@_STRATEGY
@option("--shoes", "N", "Shoes to deal.  [default: 100000]")
@option("--seed", "N", "Fixes the shuffles.  [default: 0]")
@option("--burn", "N|value", "Burn N cards, or show one and burn its value.  [default: value]")
@option("--cut", "N", "Cards behind the cut card.  [default: 14]")
@option("--extra-coups", "N", "Coups dealt after the cut card's.  [default: 1]")
@_WHERE
@SHOE
@PAYS
@OUTPUT
def simulate(bet: str, **options: Any) -> None:
    """What counting is worth over whole shoes."""
    arguments = _arguments(bet, options, "shoes", "seed", "burn", "cut", "extra_coups")
    with progress_bar() as progress:
        result = exact.simulate(**arguments, progress=progress)
    show(result, options)


@click.command(epilog=examples("foresight 1", 'foresight 1 2 3 4 --group "6 7 8 9"'))
@click.argument("positions", nargs=-1, required=True)
@click.option(
    "--group",
    "groups",
    metavar="VALUES",
    multiple=True,
    help="Only whether a card is among these values is known; repeat for more groups.",
)
@SHOE
@BETS
@OUTPUT
def foresight(positions: tuple[str, ...], groups: tuple[str, ...], **options: Any) -> None:
    """What a flashed card or edge sorting is worth.

    POSITIONS are the places in the shoe, 1 to 6, of the cards that are known.
    """
    places: Any = " ".join(positions).replace(",", " ").split()
    known = {"groups": groups or None, "bets": bets_of(options), "tableau": options["tableau"]}
    show(exact.foresight(places, shoe_of(options), **known), options)
