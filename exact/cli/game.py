"""Commands about a coup."""

from typing import Any

import click

import exact
from exact.cli.options import (
    BETS,
    OUTPUT,
    SHOE,
    TABLEAU,
    UNDER_WAY,
    bets_of,
    examples,
    option,
    pick,
    shoe_of,
)
from exact.cli.output import show
from exact.game.tableau import as_tableau


@click.command(
    epilog=examples(
        "odds --decks 6 --commission 4%",
        'odds --remove "5 5 Kh" --bet dragon-7 --bet player-pair',
        'odds --player "K 6" --banker 4',
    )
)
@SHOE
@BETS
@UNDER_WAY
@OUTPUT
def odds(**options: Any) -> None:
    """Chances and house edges of the next coup, or one under way."""
    known = pick(options, "player", "banker", "given", "tableau")
    show(exact.odds(shoe_of(options), bets=bets_of(options), **known), options)


@click.command(epilog=examples("deal A 2 5 3 3", "deal T6TT64 --format json"))
@click.argument("cards", nargs=-1, required=True)
@TABLEAU
@OUTPUT
def deal(cards: tuple[str, ...], **options: Any) -> None:
    """Play one coup and explain each draw.

    CARDS are in deal order: Player, Banker, Player, Banker, then any third cards.
    """
    show(exact.deal(" ".join(cards), tableau=options["tableau"]), options)


@click.command(epilog=examples("tableau", "tableau --format markdown"))
@TABLEAU
@OUTPUT
def tableau(**options: Any) -> None:
    """The drawing chart."""
    show(as_tableau(options["tableau"]), options)


@click.command(
    epilog=examples("chemin --decks 6", "chemin --decks inf --model 1 --player-draws 1/2")
)
@option("--model", "1|2|3", "Who sees their two cards: nobody, Banker, both.  [default: 3]")
@option("--player-draws", "CHANCE", "Find the best reply to this chance of drawing on 5.")
@SHOE
@OUTPUT
def chemin(**options: Any) -> None:
    """Optimal play at chemin de fer.

    Banker's chart is compared with punto banco, or with --tableau.
    """
    show(
        exact.chemin(shoe_of(options), **pick(options, "model", "player_draws", "tableau")), options
    )
