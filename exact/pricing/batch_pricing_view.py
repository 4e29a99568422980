"""The odds or edges of an array of shoes."""

from fractions import Fraction

from exact.display.cells import Cell, combinations, percent
from exact.display.report import Report, Table
from exact.pricing.batch_pricing import BatchEdges, BatchOdds

_COUNTS = ("banker", "player", "tie", "total")


def batch_odds_report(many: BatchOdds) -> Report:
    columns = [getattr(many, name).tolist() for name in _COUNTS]
    rows: list[list[Cell]] = []
    shoes = []
    for place, counts in enumerate(zip(*columns, strict=True)):
        *wins, total = counts
        chances = [percent(Fraction(count, total)) for count in wins]
        rows.append([place, *chances, combinations(total)])
        shoes.append({"combinations": dict(zip(_COUNTS, map(str, counts), strict=True))})
    table = Table("", ["Shoe", *map(str.title, _COUNTS)], rows)
    return Report("Odds of each shoe", {}, [table], data={"shoes": shoes})


def batch_edges_report(many: BatchEdges) -> Report:
    edges = list(map(Fraction, many.numerator.tolist(), many.denominator.tolist()))
    rows = [[place, percent(edge)] for place, edge in enumerate(edges)]
    table = Table("", ["Shoe", "House edge"], rows)
    shoes = [{"house_edge": edge} for edge in edges]
    return Report("House edge in each shoe", {}, [table], data={"shoes": shoes})
