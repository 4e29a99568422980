"""Sending a result to standard output or to a file."""

from __future__ import annotations

import os
import shutil
import sys
import warnings
from collections.abc import Iterable
from typing import Any, TextIO

from exact.cli.messages import progress_bar as progress_bar
from exact.cli.overwriting import require_apart, require_not_read
from exact.cli.process import DIFFERENCES as DIFFERENCES
from exact.common.errors import InputError, InputWarning
from exact.common.shown import printable
from exact.display.formats import checked_digits, format_for
from exact.display.long_report import LongReport
from exact.display.registry import view_of
from exact.display.render import Screen, pieces, write_report
from exact.display.report import Report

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
    from exact.display.atomic_write import require_writable

    require_not_read(path)
    require_writable(path)


def check(options: Options) -> None:
    """Refuse bad output options before any long work starts."""
    path = _file_of(options["out"])
    picture = options.get("plot")
    if picture is not None:
        from exact.display.plots import picture_format

        require_apart(path, picture)
        _check_file(picture)
        picture_format(picture)
    checked_digits(options["digits"])
    format = format_of(options)
    if path is not None:
        _check_file(path)
        return
    require_not_read(None)
    if _standard_output().isatty() and format == "xlsx":
        raise InputError("A workbook cannot be shown on a terminal. Give --out FILE.xlsx.")


def write(texts: Iterable[str], out: str | None) -> None:
    """Write text that is not a report, such as a bet's file, to `--out` or standard output."""
    path = _file_of(out)
    require_not_read(path)
    if path is None:
        stream = _standard_output()
        if stream.isatty():
            texts = (printable(text, stream.encoding) for text in texts)
        stream.writelines(texts)
        stream.flush()
        return
    from exact.display.atomic_write import atomic_write

    if format_for(path, None) == "xlsx":
        raise InputError("This output is plain text, and cannot be a workbook. Change its name.")
    with atomic_write(path) as file:
        file.writelines(text.encode(errors="replace") for text in texts)


def _screen() -> Screen:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or os.name == "nt"
    width = max(_NARROWEST_SCREEN, shutil.get_terminal_size().columns)
    return Screen(width, color=_standard_output().isatty() and not plain)


def _send(report: Report | LongReport, options: Options) -> None:
    path = _file_of(options["out"])
    format = format_of(options)
    digits = checked_digits(options["digits"])
    if path is not None:
        from exact.display.atomic_write import atomic_write

        with atomic_write(path) as file:
            write_report(report, file, format, digits)
    elif format == "xlsx":
        write_report(report, _standard_output().buffer, format, digits)
        _standard_output().flush()
    else:
        write(pieces(report, format, digits, _screen()), None)


def _draw(result: object, options: Options) -> None:
    if options.get("plot") is not None:
        from exact.display.plots import plot

        plot(result, options["plot"])


def show(result: object, options: Options) -> None:
    """Give a result as the output options ask, with its picture if there is a `--plot`."""
    report = view_of(result).report(result)
    if isinstance(report, LongReport):  # its picture needs what the pass over its rows finds
        _send(report, options)
        _draw(result, options)
    else:  # a picture that is refused leaves nothing printed
        _draw(result, options)
        _send(report, options)
    if options["out"] or format_of(options) in ("json", "csv", "xlsx"):  # nobody sees them there
        for warning in getattr(result, "warnings", ()):
            warnings.warn(warning, InputWarning, stacklevel=1)
