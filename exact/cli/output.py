"""Sending a result to standard output or to a file, and never over a file that is being read."""

from __future__ import annotations

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from typing import IO, Any, TextIO

import click

from exact.cli.messages import clear_progress
from exact.cli.process import DIFFERENCES as DIFFERENCES
from exact.common.errors import InputError, quote, warn
from exact.display.files import atomic_write, checked_digits, format_for, require_writable
from exact.display.shown import Shown, pieces, plot, save, write_to
from exact.display.terminal import Terminal, printable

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


def _require_not_read(path: str | None) -> None:
    """Refuse to write to a file that this command was given. None is standard output."""
    if _identity(sys.stdout if path is None else path) in _files_read():
        name = "Standard output" if path is None else quote(path, 200)
        raise InputError(f"{name} is a file being read. Write to another.")


def _folded(path: str) -> str:
    """Some disks take a.png and A.png for one file, even before it exists."""
    return os.path.realpath(path).casefold()


def _require_apart(report: str | None, picture: str) -> None:
    """Refuse one file for both the report and the picture. None is standard output."""
    identity = _identity(sys.stdout if report is None else report)
    same_file = identity is not None and identity == _identity(picture)
    same_name = report is not None and _folded(report) == _folded(picture)
    if same_file or same_name:
        raise InputError(
            f"{quote(picture, 200)} would hold both the report and --plot. Give them two names."
        )


Options = dict[str, Any]

_NARROWEST_SCREEN = 40


def _file_of(out: str | None) -> str | None:
    """None stands for standard output."""
    return None if out == "-" else out


def _standard_output() -> TextIO:
    if sys.stdout is None:
        raise InputError("Standard output is closed. Open it, or give --out FILE.")
    return sys.stdout


def format_of(options: Options) -> str:
    return format_for(options["out"], options["format"])


def _check_file(path: str) -> None:
    _require_not_read(path)
    require_writable(path)


def check(options: Options) -> None:
    """Refuse bad output options before any long work starts."""
    path = _file_of(options["out"])
    picture = options.get("plot")
    if picture is not None:
        from exact.display.pictures import picture_format

        _require_apart(path, picture)
        _check_file(picture)
        picture_format(picture)
    checked_digits(options["digits"])
    format = format_of(options)
    if path is not None:
        _check_file(path)
        return
    _require_not_read(None)
    if _standard_output().isatty() and format == "xlsx":
        raise InputError("A workbook cannot be shown on a terminal. Give --out FILE.xlsx.")


def _for_screen(texts: Iterable[str], screen: TextIO) -> Iterator[str]:
    for text in texts:
        clear_progress()  # a bar would break up rows on the same screen
        yield printable(text, screen.encoding)


def write(texts: Iterable[str], out: str | None) -> None:
    """Write text that is not a report, such as a bet's file, to `--out` or standard output."""
    path = _file_of(out)
    _require_not_read(path)
    if path is None:
        stream = _standard_output()
        stream.writelines(_for_screen(texts, stream) if stream.isatty() else texts)
        stream.flush()
        return
    if format_for(path, None) == "xlsx":
        raise InputError("This output is plain text, and cannot be a workbook. Change its name.")
    with atomic_write(path) as file:
        file.writelines(text.encode(errors="replace") for text in texts)


def _terminal() -> Terminal:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or os.name == "nt"
    width = max(_NARROWEST_SCREEN, shutil.get_terminal_size().columns)
    return Terminal(width, color=_standard_output().isatty() and not plain)


def draw(result: Shown, options: Options) -> None:
    if options.get("plot") is not None:
        plot(result, options["plot"], title=options["title"])


def show(result: Shown, options: Options) -> None:
    """Give a result as the output options ask, with its picture if there is a `--plot`."""
    draw(result, options)  # first, so that a picture that is refused leaves nothing printed
    path, format, title = _file_of(options["out"]), format_of(options), options["title"]
    digits = checked_digits(options["digits"])
    if path is not None:
        save(result, path, format, digits=digits, title=title)
    elif format == "xlsx":
        write_to(_standard_output().buffer, result, format, digits, title)
        _standard_output().flush()
    else:
        write(pieces(result, format, digits, title, _terminal()), None)
    if path is not None or format in ("json", "csv", "xlsx"):  # nobody sees them there
        warn(*getattr(result, "warnings", ()))
