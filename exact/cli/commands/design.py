"""The commands for those who design and run a game: sheet, pays, layout, risk and chemin."""

from typing import Any

import click

import exact
from exact.bets.choice import at_pays
from exact.cli.options import (
    KNOWN,
    OUTPUT,
    PAYS,
    SHOE,
    bets_of,
    command,
    known_of,
    option,
    pick,
    plot_option,
    shoe_of,
    stakes_of,
)
from exact.cli.output import show


@command(examples=["sheet dragon-7", "sheet lucky-6 --pays 12,23 --out sheet.html"])
@click.argument("bet")
@SHOE
@PAYS
@option("--confidence", "SHARE", "Of the volatility index and the bands.  [default: 95%]")
@option("--meter", "NAME", "The parameter that is a progressive's meter.  [default: meter]")
@option("--reseed", "AMOUNT", "The value that the meter is reset to.")
@option("--contribution", "SHARE", "The share of each stake that feeds the meter: 20%.")
@OUTPUT
@plot_option("the effects of removal")
def sheet(bet: str, **options: Any) -> None:
    """The maths sheet of a bet.

    BET is a name from 'exact bets', or a TOML file.
    """
    (chosen,) = bets_of(options, bet)
    given = pick(options, "tableau", "confidence", "meter", "reseed", "contribution")
    result = exact.sheet(chosen, shoe_of(options), **given)
    show(result, options)


@command(examples=["pays lucky-6 --edge 5%-10%", "pays my-bet.toml --edge 6%-8% --from 5,10,25,50"])
@click.argument("bet")
@option("--edge", "LOW-HIGH", "The range of house edges, ends included: 6%-8%.", required=True)
@option("--from", "PAYS", "The pays to choose from: 5,10,25.  [default: round numbers]")
@SHOE
@click.option("--set", metavar="NAME=VALUE", multiple=True, help="A bet's parameter: meter=8000.")
@OUTPUT
def pays(bet: str, **options: Any) -> None:
    """The pay tables that give a house edge in a range.

    BET is a name from 'exact bets', or a TOML file. Each of its winning lines takes one of the
    pays, and a rarer line never pays less.
    """
    (chosen,) = at_pays(bet, settings=options["set"])
    wanted = pick(options, "edge", "tableau")
    show(exact.pays(chosen, shoe_of(options), from_=options["from"], **wanted), options)


@command(examples=["layout banker=100 tie=10 dragon-7=5 panda-8=5"])
@click.argument("stakes", metavar="BET=STAKE...", nargs=-1, required=True)
@SHOE
@PAYS
@KNOWN
@OUTPUT
def layout(stakes: tuple[str, ...], **options: Any) -> None:
    """Several bets at their stakes on one coup.

    BET is a name from 'exact bets', or a TOML file. With no STAKE it has one unit.
    """
    staked = stakes_of(options, stakes)
    show(exact.layout(staked, shoe_of(options), **known_of(options)), options)


TERMS = ("coups", "result", "streak", "rebate", "rolling", "bankroll", "goal")


@command(
    examples=[
        "risk banker --coups 2000 --result 180",
        "risk banker=1000 tie=100 --coups 100 --rebate 10% --rolling 1.25%",
        "risk banker --bankroll 20 --goal 10",
    ],
)
@click.argument("stakes", metavar="BET[=STAKE]...", nargs=-1, required=True)
@option("--coups", "N", "Coups to play. Needed unless --bankroll and --goal are both given.")
@option("--result", "AMOUNT", "Give the chance of ending at this or above.")
@option("--streak", "N", "Give the chances of N wins, and of N losses, in a row.")
@option("--rebate", "SHARE", "The share of a final loss that is repaid: 10%.")
@option("--rolling", "SHARE", "The share of every stake lost that is repaid: 1.25%.")
@option("--bankroll", "AMOUNT", "Stop when what is left of this cannot cover the stakes.")
@option("--goal", "AMOUNT", "Stop when the result reaches this.")
@plot_option("the distribution of the result")
@SHOE
@PAYS
@OUTPUT
def risk(stakes: tuple[str, ...], **options: Any) -> None:
    """The result of flat betting, ruin, and the cost of rebates.

    BET is a name from 'exact bets', or a TOML file. With no STAKE it has one unit. Coups are
    independent, and each is dealt from the shoe as given.
    """
    staked = stakes_of(options, stakes)
    terms = pick(options, *TERMS, "tableau")
    show(exact.risk(staked, shoe_of(options), **terms), options)


@command(
    examples=["chemin --decks 6", "chemin --decks inf --model 1 --player-draws 1/2"],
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
