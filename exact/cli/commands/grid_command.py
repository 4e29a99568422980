"""The command `exact grid`."""

from typing import Any

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    PAYS,
    SHOE,
    UNDER_WAY,
    bets_of,
    flag,
    option,
    pick,
    plot_option,
    refuse,
    shoe_of,
)
from exact.cli.output import show


@command(
    Job.PRICE,
    place=30,
    examples=[
        "grid --rows player.total --columns banker.total",
        "grid --rows player.initial --columns banker.initial --of banker.wins",
        "grid --rows decks=1-8,inf --bet dragon-7",
    ],
)
@option("--rows", "EXPR", "An expression, or decks=1-8,inf.", required=True)
@option("--columns", "EXPR", "A second expression.")
@option("--of", "COND", "Show this condition's chance, given the row and column.")
@option("--bet", "BET", "Show this bet's house edge, given the row and column.")
@flag("--joint", "Weight each cell by its own chance, so that the cells add up to the whole.")
@SHOE
@PAYS
@UNDER_WAY
@OUTPUT
@plot_option("the cells")
def grid(rows: str, columns: str | None, bet: str | None, **options: Any) -> None:
    """A chance or an edge, over one or two expressions.

    With neither --of nor --bet, each cell is its own chance.
    """
    if bet is None:
        refuse(options, "commission tie_pays pays", "needs a bet. Add --bet.")
    chosen = None if bet is None else bets_of(options, bet)[0]
    more = pick(options, "of", "joint", "player", "banker", "given", "tableau")
    show(exact.grid(rows, columns, shoe=shoe_of(options), bet=chosen, **more), options)
