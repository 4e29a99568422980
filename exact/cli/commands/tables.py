"""The command `exact tables`."""

import os
from pathlib import Path
from typing import Any

import click

import exact
from exact.cli.options import FORMAT, READING, TABLEAU, command, flag, option, pick, refuse
from exact.cli.output import DIFFERENCES, check, say, show
from exact.common.errors import InputError, listed
from exact.display.files import FORMATS, checked_digits


def _is_folder(out: str | None, tables: int) -> bool:
    """A name with no extension is a folder's. So is any but a format's, for several tables."""
    if out is None or out == "-":
        return False
    suffix = Path(out).suffix.lower()
    if not suffix or not os.path.basename(out) or os.path.isdir(out):
        return not out.startswith("/dev/")
    return tables != 1 and suffix not in FORMATS.values()


@command(
    examples=[
        "tables dragon-bonus --decks 6 --out dragon.tex",
        "tables --check",
        "tables copied.txt --check --bet lucky-6",
        "tables --out tables --format html",
    ],
)
@click.argument("names", metavar="[NAME]...", nargs=-1)
@flag("--check", "Compare every printed figure; exit with 1 if a difference is unexplained.")
@option("--bet", "BET", "The bet of a copied table.  [default: looked for in the catalogue]")
@click.option("--set", metavar="NAME=VALUE", multiple=True, help="A parameter of that bet.")
@option("--decks", "N", "Make the tables for this many decks, or inf.")
@TABLEAU
@READING
@FORMAT
@option("--out", "FILE|DIR", "Write to this file, or each table to this folder, with an index.")
def tables(names: tuple[str, ...], **options: Any) -> None:
    """List, regenerate or check tables.

    NAME is a published table, a table file of your own, or a file with a return table as copied
    from a page or a spreadsheet. '-' is standard input.
    """
    folder = options["out"] if _is_folder(options["out"], len(names)) else None
    printing = options | {"out": None} if folder else options
    if not folder:
        check(options)
    elif options["format"] == "xlsx":  # the folder gets workbooks, and the screen a table
        printing["format"] = None
    checked_digits(options["digits"])
    settings = pick(options, "decks", "tableau", "sheet", "encoding")
    if options["bet"] is None:
        refuse(options, "set", "is for the bet of a copied table. Name it with --bet.")
    else:
        from exact.bets.choice import choose_bets

        (settings["bet"],) = choose_bets(options["bet"], settings=options["set"])

    if not options["check"] and not folder:
        if len(names) > 1:
            raise InputError(
                "Several tables need --check or --out DIR. Add one, or name one table."
            )
        if not names:
            refuse(options, "decks tableau bet sheet", "has no effect on the list. Name a table.")
        show(exact.table(names[0], **settings) if names else exact.tables(), options)
        return

    result = exact.check_tables(names or None, **settings)
    if options["check"]:
        if not all(table.bets for table in result.tables.values()):
            refuse(options, "decks", "changes what was printed, so it cannot go with --check.")
        if not result.figures:
            raise InputError(
                f"{listed(names)} has no printed figure that can be compared. In a table file, "
                "add them under [part.printed]; for a copied table, give its bet with --bet."
            )
    if folder:
        paths = exact.write_tables(result, folder, **pick(options, "format", "digits", "title"))
        say(f"Wrote {len(paths)} files. Start with {paths[-1]}")
    if options["check"]:
        show(result, printing)
        if result.unexplained:
            click.get_current_context().exit(DIFFERENCES)
