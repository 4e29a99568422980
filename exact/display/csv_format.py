"""Reports as CSV that a spreadsheet neither runs nor misreads. It holds shares of 1."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import partial

from exact.common.numbers import Estimate, fraction_text, integer_text
from exact.display import flatten
from exact.display.cells import Cell
from exact.display.figures import Figure, kind_of, nearest_float, quantity_text
from exact.display.report import Report
from exact.display.safe_text import without_escapes

_EXTRAS = ("exact", "error", "kind")

_SIGNS = r"=+\-@＝＋－＠"
# What a spreadsheet would run as a formula, or cut to 15 digits.
_UNSAFE = re.compile(rf"[\s\"]*[{_SIGNS}]|\s*[0-9]{{16,}}\s*$")
_SHORT_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,15}([.,][0-9]+)?%?|-")
# A spreadsheet set to split at semicolons or tabs misses our quotes, and starts a cell after these.
_BETWEEN_BREAKS = re.compile(r"[^;\t\r\n]+")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_NEEDS_CARE = re.compile(rf'[",\x00-\x1f\x7f-\x9f{_SIGNS}]|[0-9]{{16}}')


def _guarded(match: re.Match[str]) -> str:
    piece = match[0]
    if _UNSAFE.match(piece) and not _SHORT_NUMBER.fullmatch(piece):
        return "'" + piece
    return piece


def text_field(text: str) -> str:
    """A user's text, with an apostrophe wherever a spreadsheet would not leave it alone."""
    text = _BETWEEN_BREAKS.sub(_guarded, without_escapes(text))
    if _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def text_fields(texts: list[str]) -> list[str]:
    """A column of users' text as CSV fields. Most columns need nothing done to them."""
    if not _NEEDS_CARE.search(" ".join(texts)):
        return texts
    return [text_field(text) for text in texts]


class _Ready(str):
    """A field of our own making, which needs no guard."""


def _parts(cell: Cell, digits: int | None) -> flatten.Parts:
    """A cell's value, and what says what kind of number it is."""
    if not isinstance(cell, Figure):
        return {"value": cell}
    value = cell.value
    parts: flatten.Parts = {"value": nearest_float(value), "kind": kind_of(value)}
    if digits is not None or parts["value"] is None:
        parts["value"] = _Ready(quantity_text(value, digits or 0))
    if isinstance(value, Estimate):
        parts["error"] = value.error
    elif isinstance(value, Fraction):
        # A spreadsheet would take 3/10 for a date, and would cut a count to 15 digits.
        place = "value" if cell.style == "integer" else "exact"
        parts[place] = _Ready("'" + fraction_text(value))
    return parts


def _field(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, _Ready):
        return value
    if isinstance(value, str):
        return text_field(value)
    if isinstance(value, int):
        return integer_text(value)
    return str(value)


def to_csv(report: Report, digits: int | None) -> str:
    split = partial(_parts, digits=digits)
    table = flatten.only_table(report)
    if table is None:
        columns = flatten.long(report.full_tables(), split, _EXTRAS)
    else:
        columns = flatten.wide(table, split, _EXTRAS)
    rows = zip(*([column.name, *column.values] for column in columns), strict=True)
    return "".join(",".join(map(_field, row)) + "\n" for row in rows)
