"""What the commands about counting share."""

from typing import Any

from exact.cli.options import Options, bets_of, flag, option, pick, shoe_of, together

STRATEGY = together(
    option("--tags", "TAGS", 'What each card seen adds to the count: "4=-1 8=2", "red=1".'),
    option("--trigger", "T", "Bet at this true count or more."),
    flag("--running-count", "The trigger is a running count, as for unbalanced tags."),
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
    strategy = pick(options, "tags", "trigger", "running_count", "perfect", "order")
    others = pick(options, "tableau", "workers", "scheduler", *own)
    return {"bet": bets_of(options, bet)[0], "shoe": shoe_of(shoe_options), **strategy, **others}


def comma_list(text: str | None) -> Any:
    """The parts of an option such as 14,26,52. The function that gets them reads the numbers."""
    if text is None:
        return None
    return text.split(",")
