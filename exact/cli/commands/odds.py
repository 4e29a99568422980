"""The commands that price one coup: odds, deal, tableau, bets, grid and formula."""

from __future__ import annotations

import os
from typing import Any

import click

import exact
from exact.cli.options import (
    BETS,
    KNOWN,
    MAIN_PAYS,
    OUTPUT,
    PAYS,
    SHOE,
    TABLEAU,
    bet_option,
    bets_of,
    command,
    flag,
    known_of,
    option,
    pick,
    plot_option,
    refuse,
    shoe_of,
)
from exact.cli.output import format_of, show, write
from exact.common.errors import InputError, warn
from exact.common.toml_file import is_plain_name
from exact.game.tableau import as_tableau

_OF_BETS = "commission tie_pays pays set"


@command(
    examples=[
        "odds --decks 6 --commission 4%",
        'odds --remove "5 5 Kh" --bet dragon-7 --bet player-pair',
        'odds --player "K 6" --banker 4',
        "odds --after BB",
        'odds --of "tie and size == 6"',
    ],
)
@option("--of", "EXPR", "Give a condition's chance, or a number's distribution, in place of bets.")
@SHOE
@BETS
@KNOWN
@OUTPUT
@plot_option("the distribution that --of gives")
def odds(of: str | None, **options: Any) -> None:
    """Chances and house edges of the next coup, or one under way."""
    if of is None:
        refuse(options, "plot", "draws a distribution. Add --of, as in: --of margin.")
        show(exact.odds(shoe_of(options), bets=bets_of(options), **known_of(options)), options)
        return
    if options["bets"]:
        raise InputError("Give --of for a chance, or --bet for a house edge, but not both.")
    refuse(options, _OF_BETS, "has no effect on a chance. Leave it out, or leave out --of.")
    from exact.language.expression import parse_expression
    from exact.pricing.chances import Chances
    from exact.pricing.known import Known

    known = Known.of(shoe_of(options), **known_of(options))
    show(Chances.of(parse_expression(of), known), options)


@command(
    examples=[
        "deal A 2 5 3 3",
        "deal T 3 4 3 T --bet banker --bet lucky-6",
        "deal T6TT64 --format json",
    ],
)
@click.argument("cards", nargs=-1, required=True)
@TABLEAU
@bet_option(default="none")
@PAYS
@OUTPUT
def deal(cards: tuple[str, ...], **options: Any) -> None:
    """Play one coup, explain each draw and settle bets.

    CARDS are in deal order: Player, Banker, Player, Banker, then any third cards.
    """
    bets = bets_of(options) if any(options[name] for name in ["bets", *_OF_BETS.split()]) else None
    show(exact.deal(" ".join(cards), tableau=options["tableau"], bets=bets), options)


@command(examples=["tableau", "tableau --format markdown"])
@TABLEAU
@OUTPUT
def tableau(**options: Any) -> None:
    """The drawing chart."""
    show(as_tableau(options["tableau"]), options)


@command(examples=["bets --decks 6", "bets pair", "bets lucky-6 --out my-bet.toml"])
@click.argument("name", metavar="[WORD|NAME]", required=False)
@SHOE
@MAIN_PAYS
@KNOWN
@OUTPUT
def bets(name: str | None, **options: Any) -> None:
    """The catalogue with its edges, or the file of one bet.

    With WORD, list only the bets that have it in their names, family or rule. With the whole NAME
    of a bet, print its TOML file, as a start for your own.
    """
    bet = _bet_named(name, options["out"])
    if bet is None:
        more = pick(options, "commission", "tie_pays") | known_of(options)
        show(exact.catalogue(shoe_of(options), matching=name, **more), options)
        return
    shoe = "decks shoe counts order remove add replace tableau"
    pricing = f"{shoe} commission tie_pays player banker given after"
    refuse(options, pricing, "has no effect on a bet's file. Use 'exact sheet' to price it.")
    if options["format"] or format_of(options) != "table":
        show(bet, options)
    else:
        warn(*bet.warnings)
        write([bet.source], options["out"])


def _bet_named(name: str | None, out: str | None) -> exact.Bet | None:
    """None if the name is only a word to look for, and no bet's file can be meant."""
    if name is None:
        return None
    try:
        return exact.Bet.load(name)
    except InputError:
        reads_a_file = not is_plain_name(name) or os.path.isfile(name)
        writes_a_bet = str(out).lower().endswith(".toml")
        if reads_a_file or writes_a_bet:
            raise
        return None


@command(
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
@flag("--combinations", "Count the deals in each cell, as published tables do.")
@SHOE
@PAYS
@KNOWN
@OUTPUT
@plot_option("the cells")
def grid(rows: str, columns: str | None, bet: str | None, **options: Any) -> None:
    """A chance or an edge, over one or two expressions.

    With neither --of nor --bet, each cell is its own chance.
    """
    if bet is None:
        refuse(options, _OF_BETS, "needs a bet. Add --bet.")
    chosen = None if bet is None else bets_of(options, bet)[0]
    more = pick(options, "of", "joint", "combinations") | known_of(options)
    show(exact.grid(rows, columns, shoe=shoe_of(options), bet=chosen, **more), options)


@command(examples=["formula player-pair", "formula banker --latex", 'formula "tie and size == 6"'])
@click.argument("bet", metavar="BET|COND")
@flag("--latex", "The same as --format latex.")
@TABLEAU
@PAYS
@KNOWN
@OUTPUT
def formula(bet: str, latex: bool, **options: Any) -> None:
    """A bet's edge, or a condition's chance, in terms of the number of decks, d."""
    from exact.pricing.formula import bet_or_condition

    subject = bet_or_condition(bet)
    if isinstance(subject, exact.Bet):
        result = exact.formula(bets_of(options, subject)[0], **known_of(options))
    else:
        refuse(options, _OF_BETS, "has no effect on a condition. Leave it out.")
        result = exact.formula(bet, **known_of(options))
    if latex:
        refuse(options, "format digits", "has no effect on LaTeX. Use one or the other.")
        options["format"] = "latex"
    show(result, options)
