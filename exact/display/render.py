"""Choosing the view for a result and the writer for a format. Each is loaded only when used."""

from collections.abc import Iterator
from importlib import import_module

from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import MAX_DIGITS, whole
from exact.display.report import Report

FORMATS = {"table": ".txt", "json": ".json", "csv": ".csv", "markdown": ".md", "html": ".html"}

# The module of exact.display.views, and the function there, for each class of result.
_VIEWS = {
    "Tableau": "game.tableau",
    "Coup": "game.coup",
    "Odds": "odds.odds",
    "BatchOdds": "odds.batch_odds",
    "BatchEdges": "odds.batch_edges",
    "Bet": "bets.bet",
    "Price": "bets.price",
    "Sheet": "bets.sheet",
    "Catalogue": "bets.catalogue",
    "Grid": "analyses.grid",
    "Formula": "analyses.formula",
    "Foresight": "analyses.foresight",
    "Chemin": "chemin.chemin",
    "BestTags": "counting.best_tags",
    "Count": "counting.count",
    "Simulation": "counting.simulation",
    "TableList": "published.table_list",
    "PublishedTable": "published.table",
    "TableCheck": "published.check",
    "Batch": "rows.preview",
    "Track": "rows.preview",
}


def report_of(result: object) -> Report:
    kinds = [kind for kind in type(result).__mro__ if kind.__module__.startswith("exact.")]
    if not kinds or kinds[0].__name__ not in _VIEWS:
        raise InputError(f"{quote(result)} is not a result. Pass one such as exact.odds() returns.")
    module, function = _VIEWS[kinds[0].__name__].split(".")
    report: Report = getattr(import_module(f"exact.display.views.{module}"), function)(result)
    return report


def checked_digits(digits: int | None) -> int | None:
    return None if digits is None else whole(digits, "The number of digits", 0, MAX_DIGITS)


def written(
    report: Report, format: str, digits: int | None, width: int = 80, color: bool = False
) -> str:
    if format == "table":
        from exact.display.terminal import to_terminal

        return to_terminal(report, digits, width, color)
    if format in ("json", "csv"):
        from exact.display.data import to_csv, to_json

        return (to_json if format == "json" else to_csv)(report, digits)
    from exact.display.markup import to_html, to_markdown, to_notebook

    writers = {"markdown": to_markdown, "html": to_html, "notebook": to_notebook}
    if format not in writers:
        raise InputError(f"The format {quote(format)} is unknown. {suggest(str(format), FORMATS)}")
    return writers[format](report, digits)


def pieces(
    result: object, format: str, digits: int | None = None, width: int = 80, color: bool = False
) -> Iterator[str]:
    """A result's text. That of a file's rows comes a piece at a time, as they are read."""
    digits = checked_digits(digits)
    if _VIEWS.get(type(result).__name__) == "rows.preview" and format in FORMATS:
        from exact.display.stream import streamed

        return streamed(result, format, digits)  # type: ignore[arg-type]
    if format == "latex" and type(result).__name__ == "Formula":
        from exact.display.views.analyses import latex

        return iter([latex(result)])  # type: ignore[arg-type]
    return iter([written(report_of(result), format, digits, width, color)])


def render(result: object, format: str = "table", *, digits: int | None = None) -> str:
    """Any result as "table", "json", "csv", "markdown" or "html", as the command line gives it.

    `digits` is the number of decimal places. A `Formula` also comes as "latex".
    """
    return "".join(pieces(result, format, digits))
