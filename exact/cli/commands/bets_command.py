"""The command `exact bets`."""

from __future__ import annotations

import os
from typing import Any

import click

import exact
from exact.cli.jobs import Job, command
from exact.cli.options import (
    OUTPUT,
    SHOE,
    refuse,
    shoe_of,
)
from exact.cli.output import format_of, show, write
from exact.common.errors import InputError
from exact.common.toml_file import is_plain_name


@command(
    Job.PRICE, place=10, examples=["bets --decks 6", "bets pair", "bets lucky-6 --out my-bet.toml"]
)
@click.argument("name", metavar="[WORD|NAME]", required=False)
@SHOE
@OUTPUT
def bets(name: str | None, **options: Any) -> None:
    """The catalogue with its edges, or the file of one bet.

    With WORD, list only the bets that have it in their names, family or rule. With the whole NAME
    of a bet, print its TOML file, as a start for your own.
    """
    bet = _bet_named(name, options["out"])
    if bet is None:
        show(exact.catalogue(shoe_of(options), matching=name, tableau=options["tableau"]), options)
        return
    shoe_options = "decks shoe counts order remove add replace tableau"
    refuse(options, shoe_options, "has no effect on a bet's file. Use 'exact sheet' to price it.")
    if options["format"] or format_of(options) != "table":
        show(bet, options)
    else:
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
