"""A small exact linear-programme solver that also returns the dual.

sympy's `linprog` returns no dual, and takes longer to import than this takes to run.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

Row = dict[int, Fraction]  # coefficients by the number of their variable; any left out is zero

_ZERO = Fraction(0)


class Optimum(NamedTuple):
    values: list[Fraction]  # of each variable
    prices: list[Fraction]  # what one more unit of each limit would gain


def maximise(gains: Sequence[Fraction], rows: Sequence[Row], limits: Sequence[Fraction]) -> Optimum:
    """Maximise gains . x with row . x <= limit and x >= 0. No limit may be negative.

    Bland's rule, of always taking the lowest-numbered variable, keeps the method from cycling.

    >>> one = Fraction(1)
    >>> maximise([3 * one], [{0: 2 * one}], [one])
    Optimum(values=[Fraction(1, 2)], prices=[Fraction(3, 2)])
    """
    table = _Table(gains, rows, limits)
    while improving := table.improving_variables():
        entering = min(improving)
        table.pivot(table.tightest_row(entering), entering)
    return table.optimum()


class _Table:
    """The equations, each solved for one basic variable. At first that is its slack variable."""

    def __init__(
        self, gains: Sequence[Fraction], rows: Sequence[Row], limits: Sequence[Fraction]
    ) -> None:
        self._variables = range(len(gains))
        self._slacks = range(len(gains), len(gains) + len(rows))
        self._rows = [
            row | {slack: Fraction(1)} for row, slack in zip(rows, self._slacks, strict=True)
        ]
        self._basic = list(self._slacks)  # by row
        self._values = list(limits)  # of each row's basic variable
        self._costs = {variable: -gain for variable, gain in enumerate(gains)}

    def improving_variables(self) -> list[int]:
        return [variable for variable, cost in self._costs.items() if cost < 0]

    def tightest_row(self, entering: int) -> int:
        """The row whose basic variable first falls to zero as the entering one grows."""

        def room_then_variable(place: int) -> tuple[Fraction, int]:
            return self._values[place] / self._rows[place][entering], self._basic[place]

        limiting = [place for place, row in enumerate(self._rows) if row.get(entering, 0) > 0]
        return min(limiting, key=room_then_variable)

    def pivot(self, place: int, entering: int) -> None:
        """Solve one row for the entering variable, and take that variable out of the others."""
        step = self._rows[place][entering]
        solved = {
            variable: amount / step for variable, amount in self._rows[place].items() if amount
        }
        self._rows[place] = solved
        self._values[place] /= step
        self._basic[place] = entering
        for other, row in enumerate(self._rows):
            factor = row.get(entering)
            if factor and other != place:
                _subtract(row, factor, solved)
                self._values[other] -= factor * self._values[place]
        _subtract(self._costs, self._costs[entering], solved)

    def optimum(self) -> Optimum:
        basic_values = dict(zip(self._basic, self._values, strict=True))
        values = [basic_values.get(variable, _ZERO) for variable in self._variables]
        prices = [self._costs.get(slack, _ZERO) for slack in self._slacks]
        return Optimum(values, prices)


def _subtract(row: Row, factor: Fraction, other: Row) -> None:
    """Take a multiple of another row from this one."""
    for variable, amount in other.items():
        row[variable] = row.get(variable, _ZERO) - factor * amount
