"""The base of every result, and giving one as text, in a file or as a picture.

A format's writer is loaded only when it is used.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from exact.common.errors import InputError, quote
from exact.common.toml_file import FilePath
from exact.display.files import checked_digits, checked_format, format_for, write_whole
from exact.display.report import Report
from exact.display.writer import Terminal, Writer, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PREVIEW = 100  # the rows of a listing that `print` and Jupyter show
_HELD_BACK = 1_000_000  # bytes
_PLAIN = Terminal()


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
        text = "".join(_PLAIN.write(self._report(), None, PREVIEW)).rstrip("\n")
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


def _report_of(result: Shown, title: str | None, for_workbook: bool = False) -> Report:
    report = result._report()
    if for_workbook and report.workbook:
        report = report.workbook()
    return report if title is None else replace(report, title=str(title))


def _texts(
    result: Shown, format: str, digits: int | None, title: str | None, writer: Writer
) -> Iterator[str]:
    """A result's text. That of a listing comes a piece at a time, as its rows are computed."""
    if format == "json":
        from exact.display.json_format import json_pieces

        return json_pieces(result, digits, title)
    if format == "csv":
        from exact.display.flat import csv_pieces

        return csv_pieces(result._report(), digits)
    if format != "table":
        from exact.display.latex import Latex
        from exact.display.markup import Html, Markdown

        writer = {"markdown": Markdown(), "html": Html(), "latex": Latex()}[format]
    if format == "latex" and (mathematics := result._mathematics()):
        return iter([writer.said("title", str(title or "")), mathematics])
    return writer.write(_report_of(result, title), digits)


def pieces(
    result: Shown, format: str, digits: int | None, title: str | None, screen: Writer = _PLAIN
) -> Iterator[bytes]:
    """A result in any format, with text in UTF-8.

    The start is held back, so that a short file that is refused part of the way prints nothing.
    """
    if format == "xlsx":
        from exact.display.workbook import workbook_pieces

        yield from workbook_pieces(_report_of(result, title, for_workbook=True), digits)
        return
    texts = (x.encode(errors="replace") for x in _texts(result, format, digits, title, screen))
    start = bytearray()
    while len(start) < _HELD_BACK and (text := next(texts, None)) is not None:
        start += text
    yield bytes(start)
    yield from texts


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
    return "".join(_texts(_checked(result), format, checked_digits(digits), title, _PLAIN))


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
    if str(path).lower().endswith(".toml"):
        raise InputError(
            f"Cannot save a report as {quote(str(path), 200)}: it would not open as TOML. To start "
            "a file from another, write out its `source`, and edit that."
        )
    format = checked_format(format_for(path, format))
    write_whole(path, pieces(shown, format, digits, title))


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
