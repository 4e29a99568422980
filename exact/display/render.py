"""Choosing the view for a result and the writer for a format. Each is loaded only when used."""

from collections.abc import Iterator
from typing import Any

from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import MAX_DIGITS, whole
from exact.display.long_report import LongReport
from exact.display.registry import view_of
from exact.display.report import Report

FORMATS = {"table": ".txt", "json": ".json", "csv": ".csv", "markdown": ".md", "html": ".html"}


def checked_digits(digits: int | None) -> int | None:
    return None if digits is None else whole(digits, "The number of digits", 0, MAX_DIGITS)


def checked_format(format: str, also: tuple[str, ...] = ()) -> str:
    if format not in (*FORMATS, *also):
        raise InputError(f"The format {quote(format)} is unknown. {suggest(str(format), FORMATS)}")
    return format


def written(
    report: Report, format: str, digits: int | None, width: int = 80, color: bool = False
) -> str:
    if format in ("table", "preview"):
        from exact.display.terminal import to_terminal

        return to_terminal(report, digits, width, color)
    if format in ("json", "csv"):
        from exact.display.data import to_csv, to_json

        return (to_json if format == "json" else to_csv)(report, digits)
    from exact.display.markup import to_html, to_markdown

    if format == "markdown":
        return to_markdown(report, digits)
    return to_html(report, digits, notebook=format == "notebook")


def pieces(
    result: Any, format: str, digits: int | None = None, width: int = 80, color: bool = False
) -> Iterator[str]:
    """A result's text. That of a file's rows comes a piece at a time, as they are read.

    Results show themselves in two more formats: "preview" for `print`, and "notebook".
    """
    view = view_of(result)
    digits = checked_digits(digits)
    if format == "latex" and view.latex is not None:
        return iter([view.latex(result)])
    checked_format(format, ("preview", "notebook"))
    report = view.report(result)
    if isinstance(report, LongReport):
        from exact.display.stream import streamed

        return streamed(report, format, digits, width, color)
    return iter([written(report, format, digits, width, color)])


def render(result: object, format: str = "table", *, digits: int | None = None) -> str:
    """Any result as "table", "json", "csv", "markdown" or "html", as the command line gives it.

    `digits` is the number of decimal places. A `Formula` also comes as "latex".
    """
    return "".join(pieces(result, format, digits))
