"""The base of every result, and giving one as text, in a file or as a picture.

A format's writer is loaded only when it is used.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar

from exact.common.errors import InputError, quote
from exact.common.toml_file import FilePath
from exact.display.files import atomic_write, checked_digits, checked_format, format_for
from exact.display.report import Report
from exact.display.terminal import Terminal, printable
from exact.display.writer import Writer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PREVIEW = 100  # the rows of a listing that `print` and Jupyter show
_HELD_BACK = 1_000_000  # characters


class Shown:
    """A result. It prints as tables, shows as tables in Jupyter, and comes in every format.

    A subclass writes `_report`, and lists its JSON keys in `_json`: see `json_format.members`.
    """

    _json: ClassVar[tuple[str, ...]]

    def _report(self) -> Report:
        raise NotImplementedError

    def _picture(self) -> Figure:
        raise InputError(f"Cannot plot {type(self).__name__}: it has no picture. Print it instead.")

    def _mathematics(self) -> str | None:
        """LaTeX to give in place of the report, for a result that is a formula."""
        return None

    def to_dict(self, table: str | None = None) -> dict[str, list[Any]]:
        """The result as columns, ready for `pandas.DataFrame` or `polars.DataFrame`.

        `table` picks one of the printed tables, by its title or, if it has none, by its first
        heading. By default it is the result's only table; several give a row for each of their
        cells, as in CSV. Figures are floats, with their fractions or errors in further columns.

        >>> import exact
        >>> columns = exact.odds(exact.Shoe.parse("TTT444")).to_dict("Result")
        >>> columns["Probability"], columns["Probability exact"]
        ([0.3, 0.5, 0.2, 1.0], ['3/10', '1/2', '1/5', '1'])
        """
        from exact.display.flat import frame_columns

        return frame_columns(self._report(), table)

    def __str__(self) -> str:
        text = "".join(Terminal().write(self._report(), None, PREVIEW)).rstrip("\n")
        return printable(text, getattr(sys.stdout, "encoding", None))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """IPython would otherwise give a dataclass's long repr as the plain text."""
        return {"text/plain": str(self)}

    def _repr_html_(self) -> str | None:
        from exact.display.markup import Html

        return "".join(Html(notebook=True).write(self._report(), None, PREVIEW))


def _checked(result: object) -> Shown:
    if not isinstance(result, Shown):
        raise InputError(f"{quote(result)} is not a result. Pass what a function of exact returns.")
    return result


def _titled(report: Report, title: str | None) -> Report:
    return report if title is None else replace(report, title=str(title))


def _written(
    result: Shown, format: str, digits: int | None, title: str | None, terminal: Terminal
) -> Iterator[str]:
    writer: Writer = terminal
    if format == "json":
        from exact.display.json_format import json_pieces

        return json_pieces(result, digits, title)
    if format == "csv":
        from exact.display.flat import csv_pieces

        return csv_pieces(result._report(), digits)
    if format in ("markdown", "html"):
        from exact.display.markup import Html, Markdown

        writer = Markdown() if format == "markdown" else Html()
    if format == "latex":
        from exact.display.cells import one_line
        from exact.display.latex import Latex

        writer = Latex()
        if mathematics := result._mathematics():
            return iter([writer.opening(one_line(str(title)), {}) if title else "", mathematics])
    return writer.write(_titled(result._report(), title), digits)


def pieces(
    result: Shown,
    format: str,
    digits: int | None = None,
    title: str | None = None,
    terminal: Terminal | None = None,
) -> Iterator[str]:
    """A result's text. That of a listing comes a piece at a time, as its rows are computed.

    The start is held back, so that a short file that is refused part of the way prints nothing.
    """
    texts = _written(result, format, digits, title, terminal or Terminal())
    start, size = [], 0
    for text in texts:
        start.append(text)
        size += len(text)
        if size > _HELD_BACK:
            break
    yield "".join(start)
    yield from texts


def write_to(
    file: BinaryIO, result: Shown, format: str, digits: int | None, title: str | None = None
) -> None:
    """Write a result to an open file, in any format. Text is in UTF-8."""
    if format == "xlsx":
        from exact.display.workbook import write_workbook

        report = result._report()
        write_workbook(
            _titled(report.workbook() if report.workbook else report, title), file, digits
        )
    else:
        file.writelines(
            text.encode(errors="replace") for text in pieces(result, format, digits, title)
        )


def render(
    result: object, format: str = "table", *, digits: int | None = None, title: str | None = None
) -> str:
    """Any result as text, as the command line gives it.

    `format` is "table", "json", "csv", "markdown", "html" or "latex". `digits` is the number of
    decimal places, up to 1,000; by default each figure has its own. `title` replaces the report's.

    >>> import exact
    >>> print(exact.render(exact.grid("tie"), "csv", digits=3).splitlines()[2])
    True,0.095,'619306544887/6508331087895
    """
    if checked_format(format) == "xlsx":
        raise InputError("A workbook is not text. Use exact.save(result, 'NAME.xlsx').")
    return "".join(pieces(_checked(result), format, checked_digits(digits), title))


def save(
    result: object,
    path: FilePath,
    format: str | None = None,
    *,
    digits: int | None = None,
    title: str | None = None,
) -> None:
    """Write any result to a file, which is either whole or absent. A long one is never held whole.

    The arguments are those of `render`. The format may also be "xlsx"; by default it is that of
    the file's extension, or else "table". A file that exists is replaced, unless it is read-only.
    """
    shown, digits = _checked(result), checked_digits(digits)
    format = checked_format(format_for(path, format))
    with atomic_write(path) as file:
        write_to(file, shown, format, digits, title)


def plot(result: object, path: FilePath | None = None, *, title: str | None = None) -> Figure:
    """Draw a result that has a picture. This needs matplotlib, from the 'plot' extra.

    It gives a matplotlib figure, which Jupyter shows and which can be changed further. With a
    `path` that ends in .png, .svg or .pdf, it also saves it. `title` replaces the picture's own.

    >>> import exact
    >>> exact.plot(exact.grid("player.total"), title="Player's total").get_suptitle()
    "Player's total"
    """
    from exact.display.pictures import finish, picture_format

    if path is not None:
        picture_format(path)
    figure = _checked(result)._picture()
    finish(figure, title, path)
    return figure
