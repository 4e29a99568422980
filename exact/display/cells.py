"""What a table's cell may hold, and a maker for each kind of figure."""

from dataclasses import replace
from fractions import Fraction

from exact.common.numbers import exact_places, integer_text
from exact.display.cell_formulas import At, CellFormula, Span
from exact.display.figures import Figure, Quantity, nearest_float
from exact.display.safe_text import one_line

_MOST_UNROUNDED = 6  # places


class Link(str):
    """The name of a file beside the one being written."""


Cell = str | int | Figure | None


def percent(value: Quantity | None, places: int = 4) -> Cell:
    return None if value is None else Figure(value, "percent", places)


def decimal(value: Quantity | None, places: int = 6) -> Cell:
    return None if value is None else Figure(value, "decimal", places)


def money(value: Quantity | None) -> Cell:
    """To the cent, but for an amount below 1, of which that would leave too little.

    >>> [cell_text(money(Fraction(each)), None) for each in ("-12345.678", "0.95", "0.01058")]
    ['-12,345.68', '0.95', '0.0106']
    """
    if value is None:
        return None
    in_cents = isinstance(value, Fraction) and exact_places(value, 2) is not None
    places = 2 if in_cents or abs(nearest_float(value) or 1) >= 1 else 4
    return Figure(value, "decimal", places, grouped=True)


def unrounded(amount: Fraction) -> Figure:
    """A stake or a pay, with two places or as many more as it has, within reason.

    >>> [unrounded(Fraction(each)).text(None) for each in ("1250", "0.125", "1/3")]
    ['1,250.00', '0.125', '0.333333']
    """
    places = exact_places(amount, _MOST_UNROUNDED)
    places = _MOST_UNROUNDED if places is None else max(2, places)
    return Figure(Fraction(amount), "decimal", places, grouped=True)


def fraction(value: Fraction) -> Figure:
    return Figure(value, "fraction")


def combinations(count: int) -> Figure:
    return Figure(Fraction(count), "integer")


def live(cell: Cell, formula: str, **references: At | Span) -> Cell:
    """A figure that a workbook holds as a formula, with the figure as its saved value.

    The formula is in Excel's English notation, with a name in braces for each reference.

    >>> part = live(decimal(Fraction(1, 2)), "{pay} * {p}", pay=At("Pays"), p=At("Probability"))
    >>> cell_text(part, 2)
    '0.50'
    """
    if isinstance(cell, int):
        cell = combinations(cell)
    if not isinstance(cell, Figure):
        return cell
    return replace(cell, formula=CellFormula(formula, tuple(references.items())))


def cell_text(cell: Cell, digits: int | None) -> str:
    if isinstance(cell, Figure):
        return cell.text(digits)
    if isinstance(cell, Link):
        return Link(one_line(cell))
    if isinstance(cell, int):
        return integer_text(cell)
    return "-" if cell is None else one_line(cell)
