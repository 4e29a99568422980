"""What the commands about counting share."""

from exact.cli.options import (
    Options,
    bets_of,
    flag,
    option,
    pick,
    shoe_of,
    together,
)

STRATEGY = together(
    option("--tags", "TAGS", 'What each card seen adds to the count: "4=-1 8=2".'),
    option("--trigger", "T", "Bet at this true count or more."),
    flag("--perfect", "Bet whenever the unseen cards favour it."),
)


WORKERS = together(
    option("--workers", "N", "Threads to use.  [default: one for each core]"),
    option("--scheduler", "ADDRESS", "Run on this Dask cluster."),
)


DRAGON_EXAMPLE = 'dragon-7 --tags "4=-1 5=-1 6=-1 7=-1 8=2 9=2" --trigger 4'


def counting_arguments(bet: str, options: Options, *own: str) -> Options:
    """--order serves bare tags as well as bare counts."""
    only_tags = options["tags"] is not None and options["counts"] is None
    shoe = shoe_of(options | {"order": None} if only_tags else options)
    shared = ("tags", "trigger", "perfect", "order", "tableau", "workers", "scheduler")
    return {"bet": bets_of(options, bet)[0], "shoe": shoe, **pick(options, *shared, *own)}
