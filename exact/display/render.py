"""Giving a result in a format: as text, in a file or as columns. Writers load only when used."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from exact.common.errors import InputError
from exact.common.toml_file import FilePath
from exact.display.formats import checked_digits, checked_format, format_for
from exact.display.long_report import LongReport
from exact.display.registry import view_of
from exact.display.report import Report

# Results show themselves in these: the first is for `print`. Both cut a long result short.
_PREVIEWS = ("preview", "notebook")


class Screen(NamedTuple):
    """The width that a terminal table fills, and whether it has colour."""

    width: int = 80
    color: bool = False


NO_SCREEN = Screen()


def _whole_text(report: Report, format: str, digits: int | None, screen: Screen) -> str:
    if format in ("table", "preview"):
        from exact.display.terminal import to_terminal

        return to_terminal(report, digits, screen.width, screen.color)
    if format == "json":
        from exact.display.data import to_json

        return to_json(report, digits)
    if format == "csv":
        from exact.display.csv_format import to_csv

        return to_csv(report, digits)
    from exact.display.markup import to_html, to_markdown

    if format == "markdown":
        return to_markdown(report, digits)
    return to_html(report, digits, notebook=format == "notebook")


def pieces(
    report: Report | LongReport, format: str, digits: int | None, screen: Screen = NO_SCREEN
) -> Iterator[str]:
    """A report's text. That of a file's rows comes a piece at a time, as they are read."""
    if isinstance(report, LongReport):
        from exact.display.stream import streamed

        return streamed(report, format, digits, screen.width, screen.color)
    return iter([_whole_text(report, format, digits, screen)])


def write_report(
    report: Report | LongReport, file: BinaryIO, format: str, digits: int | None
) -> None:
    """Write a report to an open file, in any format. Text is in UTF-8."""
    if format == "xlsx":
        from exact.display.workbooks.writer import write_workbook

        write_workbook(report, file, digits)
        return
    for text in pieces(report, format, digits):
        file.write(text.encode(errors="replace"))


def columns_of(result: object, table: str | None) -> dict[str, list[Any]]:
    """What a result's `to_dict` returns."""
    from exact.display.frames import frame_columns

    return frame_columns(view_of(result).report(result), table)


def render(result: object, format: str = "table", *, digits: int | None = None) -> str:
    """Any result as text, as the command line gives it.

    Parameters
    ----------
    result : object
        What `odds`, `sheet`, `track` or another such function returns.
    format : str, default "table"
        "table", "json", "csv", "markdown" or "html". A `Formula` also comes as "latex".
    digits : int, optional
        The number of decimal places, up to 1,000. By default each figure has its own.

    Returns
    -------
    str
        The whole text. `save` writes a long result without holding it in memory.

    Examples
    --------
    >>> import exact
    >>> print(exact.render(exact.grid("tie"), "csv", digits=3).splitlines()[2])
    True,0.095,'619306544887/6508331087895
    """
    view = view_of(result)
    digits = checked_digits(digits)
    if format == "latex" and view.latex is not None:
        return view.latex(result)
    if checked_format(format, _PREVIEWS) == "xlsx":
        raise InputError("A workbook is not text. Use exact.save(result, 'NAME.xlsx').")
    return "".join(pieces(view.report(result), format, digits))


def save(
    result: object, path: FilePath, format: str | None = None, *, digits: int | None = None
) -> None:
    """Write any result to a file, which is either whole or absent.

    Parameters
    ----------
    result : object
        What `odds`, `sheet`, `track` or another such function returns.
    path : str or path
        The file to write. One that exists is replaced, unless it is read-only.
    format : str, optional
        "table", "json", "csv", "markdown", "html" or "xlsx". By default, that of the file's
        extension, or else "table".
    digits : int, optional
        The number of decimal places, up to 1,000. By default each figure has its own.

    Returns
    -------
    None

    Examples
    --------
    >>> import exact, pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "odds.xlsx")
    ...     exact.save(exact.odds(), path)
    ...     path.exists()
    True
    """
    from exact.display.atomic_write import atomic_write

    view = view_of(result)
    digits = checked_digits(digits)
    format = checked_format(format_for(path, format))
    with atomic_write(path) as file:
        write_report(view.report(result), file, format, digits)
