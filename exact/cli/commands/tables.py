"""The command `exact tables`."""

from pathlib import Path
from typing import Any

import click

import exact
from exact.cli.messages import say
from exact.cli.options import FORMAT, TABLEAU, Options, command, flag, option, pick, refuse
from exact.cli.output import DIFFERENCES, check, show
from exact.common.errors import InputError, listed
from exact.display.files import FORMATS, checked_digits


def _show_list_or_table(names: tuple[str, ...], options: Options) -> None:
    if len(names) > 1:
        raise InputError("Several tables need --check or --out DIR. Add one, or name one table.")
    if names:
        show(exact.table(names[0], **pick(options, "decks", "tableau")), options)
    else:
        refuse(options, "decks tableau", "has no effect on the list. Name a table.")
        show(exact.tables(), options)


def _require_folder(folder: str) -> None:
    if Path(folder).suffix in FORMATS.values() and not Path(folder).is_dir():
        raise InputError(f"--out takes a folder here. For one table, use --format and > {folder}")


@command(
    examples=[
        "tables dragon-bonus --decks 6",
        "tables --check",
        "tables my-table.toml --check",
        "tables --out tables --format html",
    ],
)
@click.argument("names", metavar="[NAME]...", nargs=-1)
@flag("--check", "Compare every printed figure; exit with 1 if a difference is unexplained.")
@option("--out", "DIR", "Write each table to this folder, with an index.")
@option("--decks", "N", "Make the tables for this many decks, or inf.")
@TABLEAU
@FORMAT
def tables(names: tuple[str, ...], **options: Any) -> None:
    """List, regenerate or check the published tables.

    NAME is one from the list, or a TOML file of your own.
    """
    folder = options["out"]
    printing = options | {"out": None}
    if folder is None:
        check(printing)
    else:
        _require_folder(folder)
        checked_digits(options["digits"])
        if options["format"] == "xlsx":  # the folder gets workbooks, and the screen a table
            printing["format"] = None
    if not options["check"] and folder is None:
        _show_list_or_table(names, printing)
        return

    if options["check"]:
        refuse(options, "decks", "changes what was printed, so it cannot go with --check.")
    settings = pick(options, "decks", "tableau")
    result = exact.check_tables(names or None, **settings)
    if options["check"] and not result.figures:
        raise InputError(f"{listed(names)} has no printed figure. Add them under [part.printed].")
    if folder is not None:
        paths = exact.write_tables(result, folder, **pick(options, "format", "digits"))
        say(f"Wrote {len(paths)} files. Start with {paths[-1]}")
    if options["check"]:
        show(result, printing)
        if result.unexplained:
            click.get_current_context().exit(DIFFERENCES)
