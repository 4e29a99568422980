"""The commands about advantage play: protect, count, simulate and foresight."""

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
    command,
    flag,
    option,
    pick,
    plot_option,
    refuse,
    shoe_of,
    together,
)
from exact.cli.output import show

STRATEGY = together(
    option("--tags", "TAGS", 'What each card seen adds to the count: "4=-1 8=2", "red=1".'),
    option("--trigger", "T", "Bet at this true count or more."),
    flag("--running-count", "The trigger is a running count, as for unbalanced tags."),
    flag("--either-way", "Also bet when the count is as far below zero."),
    flag("--perfect", "Bet whenever the unseen cards favour it."),
)
DEALING = together(
    option("--seed", "N", "Fixes the shuffles.  [default: 0]"),
    option("--burn", "N|value", "Burn N cards, or show one and burn its value.  [default: value]"),
    option("--extra-coups", "N", "Coups dealt after the cut card's.  [default: 1]"),
)
WORKERS = together(
    option("--workers", "N", "Threads to use.  [default: one for each core]"),
    option("--scheduler", "ADDRESS", "Run on this Dask cluster."),
)

DRAGON_EXAMPLE = 'dragon-7 --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2" --trigger 4'


def counting_arguments(bet: str, options: Options, *own: str) -> Options:
    """The arguments that `count` and `simulate` share, and the command's own options."""
    shoe_options = options
    if options["tags"] is not None and options["counts"] is None:
        shoe_options = options | {"order": None}  # it is the order of bare tags, not of counts
    strategy = pick(options, "tags", "trigger", "running_count", "either_way", "perfect", "order")
    others = pick(options, "tableau", "workers", "scheduler", *own)
    return {"bet": bets_of(options, bet)[0], "shoe": shoe_of(shoe_options), **strategy, **others}


def comma_list(text: str | None) -> Any:
    """The parts of an option such as 14,26,52. The function that gets them reads the numbers."""
    if text is None:
        return None
    return text.split(",")


@command(
    examples=["protect dragon-7 panda-8 tie", "protect lucky-6 --cut 14,52,104 --plot cut.png"],
)
@click.argument("bets", metavar="BET...", nargs=-1, required=True)
@option("--cut", "N,N,...", "Cards behind the cut card.  [default: 14,26,52]")
@option("--shoes", "N", "Shoes to deal.  [default: 20,000 to 200,000, as needed]")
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
    result = exact.protect(layout, shoe, cut=cuts, **given)
    show(result, options)


@command(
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
    flags = (options[name] for name in ("perfect", "running_count", "either_way"))
    if any(flags) or pick(options, "tags", "trigger"):
        result = exact.count(**arguments, left=comma_list(options["left"]))
        show(result, options)
        return
    refuse(options, "workers scheduler", "needs --tags with --trigger, or --perfect.")
    best = exact.best_tags(arguments["bet"], arguments["shoe"], **pick(options, "left", "tableau"))
    show(best, options)


@command(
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
    result = exact.simulate(**arguments)
    show(result, options)


@command(examples=["foresight 1", 'foresight 1 2 3 4 --group "6 7 8 9"'])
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
