"""A small exact linear-programme solver that also returns the dual.

sympy's `linprog` returns no dual, and takes longer to import than this takes to run.
"""

from collections.abc import Sequence
from fractions import Fraction


def maximise(
    gains: Sequence[Fraction], rows: Sequence[dict[int, Fraction]], limits: Sequence[Fraction]
) -> tuple[list[Fraction], list[Fraction]]:
    """Maximise gains . x with row . x <= limit and x >= 0. No limit may be negative.

    Rows are sparse, by variable. Returns x and the price of each limit. Bland's rule of taking
    the lowest-numbered variable keeps the method from cycling.
    """
    size, zero = len(gains), Fraction(0)
    table = [row | {size + place: Fraction(1)} for place, row in enumerate(rows)]
    values, basis = list(limits), list(range(size, size + len(rows)))
    costs = {place: -gain for place, gain in enumerate(gains)}
    while (entering := min((x for x, cost in costs.items() if cost < 0), default=None)) is not None:
        _, _, place = min(
            (values[place] / row[entering], basis[place], place)
            for place, row in enumerate(table)
            if row.get(entering, 0) > 0
        )
        step = table[place][entering]
        pivot = table[place] = {x: amount / step for x, amount in table[place].items() if amount}
        values[place] /= step
        basis[place] = entering
        for other, row in enumerate([*table, costs]):
            if other != place and (factor := row.get(entering)):
                for x, amount in pivot.items():
                    row[x] = row.get(x, zero) - factor * amount
                if row is not costs:
                    values[other] -= factor * values[place]
    solution = dict(zip(basis, values, strict=True))
    prices = [costs.get(size + place, zero) for place in range(len(rows))]
    return [solution.get(x, zero) for x in range(size)], prices
