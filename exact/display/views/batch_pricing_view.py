"""The odds or edges of an array of shoes."""

from fractions import Fraction
from typing import Any

from exact.analyses.batch_pricing import BatchEdges, BatchOdds
from exact.display.registry import view
from exact.display.report import Report, Table, combinations, percent
from exact.game.coup import WINNERS


def _batch(title: str, columns: list[str], rows: list[list[Any]], data: dict[str, Any]) -> Report:
    table = Table("", ["Shoe", *columns], [[place, *row] for place, row in enumerate(rows)])
    return Report(title, {}, [table], data)


@view(BatchOdds)
def batch_odds_report(many: BatchOdds) -> Report:
    sides = [*WINNERS, "total"]
    shoes = list(zip(*(getattr(many, side).tolist() for side in sides), strict=True))
    rows = [
        [*(percent(Fraction(n, shoe[-1])) for n in shoe[:-1]), combinations(shoe[-1])]
        for shoe in shoes
    ]
    data = [{"combinations": dict(zip(sides, map(str, shoe), strict=True))} for shoe in shoes]
    return _batch("Odds of each shoe", [side.title() for side in sides], rows, {"shoes": data})


@view(BatchEdges)
def batch_edges_report(many: BatchEdges) -> Report:
    edges = list(map(Fraction, many.numerator.tolist(), many.denominator.tolist()))
    data = {"shoes": [{"house_edge": edge} for edge in edges]}
    return _batch("House edge in each shoe", ["House edge"], [[percent(e)] for e in edges], data)
