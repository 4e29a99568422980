"""The command `exact page`."""

from pathlib import Path
from typing import Any

from exact.cli.options import PAYS, SHOE, bet_option, bets_of, command, option, shoe_of
from exact.cli.output import write
from exact.common.errors import InputError, quote


@command(
    examples=[
        "page --out calculator.html",
        "page --decks 6 --bet ez-banker --bet dragon-7 --bet my-bet.toml --out ez.html",
    ],
)
@SHOE
@bet_option(default="the catalogue, with the usual bets shown")
@PAYS
@option("--out", "FILE.html", "Write the page here; - for standard output.", required=True)
def page(**options: Any) -> None:
    """Write a calculator that runs in a browser.

    The page is one file, and needs no server or network. It starts with the shoe given here.
    """
    from exact.calculator.page import page_of, whole_catalogue

    out = options["out"]
    if out != "-" and Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A browser would not open {quote(out, 200)} as a page. End it in .html.")
    bets = bets_of(options, *(options["bets"] or whole_catalogue()))
    write(
        [page_of(shoe_of(options), bets, options["tableau"], is_catalogue=not options["bets"])], out
    )
