"""The chances of net results."""

from fractions import Fraction
from typing import Any

from exact.common.distribution import Distribution
from exact.common.numbers import Root
from exact.display.registry import view
from exact.display.report import Cell, Report, Table, decimal, percent


def distribution_data(distribution: Distribution) -> list[dict[str, Any]]:
    return [{"net": net, "probability": chance} for net, chance in distribution.chances.items()]


def distribution_table(distribution: Distribution, title: str = "") -> Table:
    """The best result first, with the chance of it or better."""
    rows: list[list[Cell]] = []
    or_better = Fraction(0)
    for net, chance in reversed(distribution.chances.items()):
        or_better += chance
        rows.append([decimal(net, 2), percent(chance), percent(or_better)])
    return Table(title, ["Net", "Probability", "This or better"], rows)


@view(Distribution)
def distribution_report(shown: Distribution) -> Report:
    figures: list[list[Cell]] = [
        ["Mean", decimal(shown.mean)],
        ["Standard deviation", decimal(Root(shown.variance))],
    ]
    chances = distribution_table(shown)
    data = {
        "mean": shown.mean,
        "variance": shown.variance,
        "distribution": distribution_data(shown),
    }
    tables = [Table("", ["Figure", "Value"], figures), chances]
    return Report("Distribution of the net result", {}, tables, data, flat=chances)
