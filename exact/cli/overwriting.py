"""Making sure that a command writes over neither its input nor its own other output."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from typing import IO, Any

import click

from exact.common.errors import InputError, quote

_OUTPUTS = ("out", "plot")
_FILE_METAVARS = ("FILE", "BET")

Identity = tuple[int, int]  # a device, and a file's number on it


def _identity(file: str | IO[Any] | None) -> Identity | None:
    """What a file is under any name. None unless it is an ordinary file, which can be harmed."""
    if file is None:
        return None
    try:
        status = os.stat(file if isinstance(file, str) else file.fileno())
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode) or not status.st_ino:
        return None
    return status.st_dev, status.st_ino


def _names_given() -> Iterator[str]:
    """Every value on the command line that could name a file to read."""
    context = click.get_current_context()
    for parameter in context.command.params:
        may_be_file = isinstance(parameter, click.Argument) or parameter.metavar in _FILE_METAVARS
        if not may_be_file or parameter.name in _OUTPUTS:
            continue
        given = context.params.get(parameter.name or "")
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(value, str):
                yield value
                yield value.rpartition("=")[0]  # the bet of BET=STAKE


def _standard_input() -> IO[str]:
    if sys.stdin is None:
        raise InputError("Standard input is closed. Open it, or name a file in place of '-'.")
    return sys.stdin


def _files_read() -> set[Identity | None]:
    found = {_identity(_standard_input() if name == "-" else name) for name in _names_given()}
    return found - {None}


def require_not_read(path: str | None) -> None:
    """Refuse to write to a file that this command was given. None is standard output."""
    if _identity(sys.stdout if path is None else path) in _files_read():
        name = "Standard output" if path is None else quote(path, 200)
        raise InputError(f"{name} is a file being read. Write to another.")


def _folded(path: str) -> str:
    """Some disks take a.png and A.png for one file, even before it exists."""
    return os.path.realpath(path).casefold()


def require_apart(report: str | None, picture: str) -> None:
    """Refuse one file for both the report and the picture. None is standard output."""
    identity = _identity(sys.stdout if report is None else report)
    same_file = identity is not None and identity == _identity(picture)
    same_name = report is not None and _folded(report) == _folded(picture)
    if same_file or same_name:
        raise InputError(
            f"{quote(picture, 200)} would hold both the report and --plot. Give them two names."
        )
