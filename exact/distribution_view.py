"""The chances of net results."""

from collections.abc import Mapping
from fractions import Fraction
from heapq import nlargest
from itertools import accumulate, groupby
from typing import Any

from exact.common.numbers import Root
from exact.display.cells import Cell, decimal, money, percent
from exact.display.report import Report, Table, figures_table
from exact.distributions import Distribution

_MOST_ROWS = 30
_SHOWN_ALONE = 10


def distribution_data(distribution: Distribution) -> list[dict[str, Any]]:
    return [{"net": net, "probability": chance} for net, chance in distribution.chances.items()]


def _run_row(run: list[Fraction], chances: Mapping[Fraction, Fraction]) -> list[Cell]:
    highest = money(run[0]) if len(run) > 1 else ""
    return [money(run[-1]), highest, percent(sum((chances[net] for net in run), Fraction(0)))]


def _runs(distribution: Distribution) -> list[list[Fraction]]:
    """From the best result down: the likeliest alone, and others with neighbours of their size."""
    chances = distribution.chances
    likeliest = set(nlargest(_SHOWN_ALONE, chances, key=chances.__getitem__))

    def run_of(net: Fraction) -> object:
        return net if net in likeliest else (net < 0, len(str(abs(int(net)))))

    return [list(run) for _, run in groupby(reversed(chances), run_of)]


def distribution_table(distribution: Distribution, title: str = "") -> Table:
    """The best result first, with the chance of it or better. A long table is cut short."""
    chances = distribution.chances
    best_first = list(reversed(chances))
    or_better = dict(zip(best_first, accumulate(chances[net] for net in best_first), strict=True))
    rows = [[money(net), percent(chances[net]), percent(or_better[net])] for net in best_first]
    full = Table(title, ["Net", "Probability", "This or better"], rows)
    if len(rows) <= _MOST_ROWS:
        return full
    rows = [[*_run_row(run, chances), percent(or_better[run[-1]])] for run in _runs(distribution)]
    note = f"Rarer results share a row. CSV and JSON list all {len(chances):,}."
    return Table(title, ["Net", "Up to", *full.columns[1:]], rows, note, in_full=full)


def distribution_report(shown: Distribution) -> Report:
    figures = {
        "Mean": decimal(shown.mean),
        "Standard deviation": decimal(Root(shown.variance)),
    }
    chances = distribution_table(shown)
    data = {
        "mean": shown.mean,
        "variance": shown.variance,
        "standard_deviation": Root(shown.variance),
        "distribution": distribution_data(shown),
    }
    tables = [figures_table("", figures), chances]
    flat = chances.in_full or chances
    return Report("Distribution of the net result", {}, tables, flat=flat, data=data)
