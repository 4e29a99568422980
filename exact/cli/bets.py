"""Commands that price a bet."""

from typing import Any

import click

import exact
from exact.cli.options import (
    OUTPUT,
    PAYS,
    SHOE,
    TABLEAU,
    UNDER_WAY,
    bets_of,
    examples,
    flag,
    option,
    pick,
    refuse,
    shoe_of,
)
from exact.cli.output import format_of, progress_bar, show, write


@click.command(epilog=examples("bets --decks 6", "bets lucky-6 --out my-bet.toml"))
@click.argument("name", required=False)
@SHOE
@OUTPUT
def bets(name: str | None, **options: Any) -> None:
    """The catalogue with its edges, or the file of one bet.

    With NAME, print that bet's TOML file, as a start for your own.
    """
    if name is None:
        show(exact.catalogue(shoe_of(options), tableau=options["tableau"]), options)
        return
    shoe_options = "decks shoe counts order remove replace tableau"
    refuse(options, shoe_options, "has no effect on a bet's file. Use 'exact sheet' to price it.")
    if options["format"] or format_of(options) != "table":
        show(exact.Bet.load(name), options)
    else:
        write([exact.Bet.load(name).source], options["out"])


@click.command(epilog=examples("sheet dragon-7", "sheet lucky-6 --pays 12,23 --out sheet.html"))
@click.argument("bet")
@SHOE
@PAYS
@OUTPUT
def sheet(bet: str, **options: Any) -> None:
    """The maths sheet of a bet.

    BET is a name from 'exact bets', or a TOML file.
    """
    chosen = bets_of(options, bet)[0]
    with progress_bar() as bar:
        result = exact.sheet(chosen, shoe_of(options), tableau=options["tableau"], progress=bar)
    show(result, options)


@click.command(
    epilog=examples(
        "grid --rows player.total --columns banker.total",
        "grid --rows player.initial --columns banker.initial --of banker.wins",
        "grid --rows decks=1-8,inf --bet dragon-7",
    )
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
def grid(rows: str, columns: str | None, bet: str | None, **options: Any) -> None:
    """A chance or an edge, over one or two expressions.

    With neither --of nor --bet, each cell is its own chance.
    """
    if bet is None:
        refuse(options, "commission tie_pays pays", "needs a bet. Add --bet.")
    chosen = None if bet is None else bets_of(options, bet)[0]
    more = pick(options, "of", "joint", "player", "banker", "given", "tableau")
    show(exact.grid(rows, columns, shoe=shoe_of(options), bet=chosen, **more), options)


@click.command(epilog=examples("formula player-pair", "formula banker --latex"))
@click.argument("bet")
@flag("--latex", "Write the formulas as LaTeX.")
@TABLEAU
@PAYS
@OUTPUT
def formula(bet: str, latex: bool, **options: Any) -> None:
    """A bet's edge as a function of the number of decks, d."""
    result = exact.formula(bets_of(options, bet)[0], tableau=options["tableau"])
    if latex:
        refuse(options, "format digits", "has no effect on LaTeX. Use one or the other.")
        write([exact.render(result, "latex")], options["out"])
    else:
        show(result, options)
