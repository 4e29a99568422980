"""The exact chances of net results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from heapq import nlargest
from itertools import accumulate, groupby
from math import gcd, lcm
from typing import Any

from exact.common.errors import InputError, quote
from exact.common.numbers import Number, Root, rational
from exact.display.cells import Cell, decimal, money, percent
from exact.display.report import Report, Table, figures_table
from exact.display.shown import Shown

MAX_PAIRS = 20_000_000  # pairs of results that one sum may visit


@dataclass(frozen=True)
class Distribution(Shown):
    """The exact chance of each net result that can happen. Build one with `of`.

    `nets` are in rising order, and `weights` are whole numbers in proportion to their chances.
    `a + b` is the distribution of the sum of two independent results.

    Examples
    --------
    >>> coin = Distribution.of({-1: 1, 1: 1})
    >>> (coin + coin).at_least(0), (coin + coin).variance
    (Fraction(3, 4), Fraction(2, 1))
    """

    nets: tuple[Fraction, ...]
    weights: tuple[int, ...]

    def __post_init__(self) -> None:
        in_order = all(low < high for low, high in zip(self.nets, self.nets[1:], strict=False))
        if len(self.nets) != len(self.weights) or not in_order or min(self.weights, default=0) <= 0:
            raise InputError(
                "A distribution needs rising nets, each with a positive weight. "
                "Build one with Distribution.of({-1: 3, 2: 1})."
            )

    @classmethod
    def of(cls, weights: Mapping[Any, Number]) -> Distribution:
        """The distribution with these results.

        Parameters
        ----------
        weights : mapping
            For each net result, its chance or any number in proportion to it.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> Distribution.of({-1: 3, 2: 1}).mean
        Fraction(-1, 4)
        """
        merged: dict[Fraction, Fraction] = {}
        for net, written in weights.items():
            weight = rational(written, f"The weight of {quote(net)}")
            if weight < 0:
                raise InputError(f"The weight of {quote(net)} is negative. Use 0 or more.")
            if weight:
                result = rational(net, "A net result")
                merged[result] = merged.get(result, 0) + weight
        if not merged:
            raise InputError("No result has a chance. Give at least one a positive weight.")
        nets = sorted(merged)
        scale = lcm(*(weight.denominator for weight in merged.values()))
        return cls._reduced(nets, [int(merged[net] * scale) for net in nets])

    @classmethod
    def _reduced(cls, nets: list[Fraction], weights: list[int]) -> Distribution:
        """With weights in lowest terms, so that equal distributions compare equal."""
        common = gcd(*weights)
        return cls(tuple(nets), tuple(weight // common for weight in weights))

    @cached_property
    def _total(self) -> int:
        return sum(self.weights)

    @property
    def chances(self) -> dict[Fraction, Fraction]:
        """The chance of each net result, in rising order of result."""
        pairs = zip(self.nets, self.weights, strict=True)
        return {net: Fraction(weight, self._total) for net, weight in pairs}

    def _moment(self, power: int) -> Fraction:
        scale = lcm(*(net.denominator for net in self.nets))
        pairs = zip(self._whole_nets(scale), self.weights, strict=True)
        total = sum(net**power * weight for net, weight in pairs)
        return Fraction(total, self._total * scale**power)

    def _whole_nets(self, scale: int) -> list[int]:
        return [net.numerator * (scale // net.denominator) for net in self.nets]

    @cached_property
    def mean(self) -> Fraction:
        """The expected result."""
        return self._moment(1)

    @cached_property
    def variance(self) -> Fraction:
        return self._moment(2) - self.mean**2

    @property
    def standard_deviation(self) -> float:
        return float(Root(self.variance))

    def at_least(self, result: Number) -> Fraction:
        """The chance of this result or a higher one.

        Parameters
        ----------
        result : number
            A net result.

        Returns
        -------
        Fraction

        Examples
        --------
        >>> Distribution.of({-1: 3, 2: 1}).at_least(0)
        Fraction(1, 4)
        """
        lowest = rational(result, "The result")
        pairs = zip(self.nets, self.weights, strict=True)
        return Fraction(sum(weight for net, weight in pairs if net >= lowest), self._total)

    def at_most(self, result: Number) -> Fraction:
        """The chance of this result or a lower one.

        Parameters
        ----------
        result : number
            A net result.

        Returns
        -------
        Fraction

        Examples
        --------
        >>> Distribution.of({-1: 3, 2: 1}).at_most(0)
        Fraction(3, 4)
        """
        highest = rational(result, "The result")
        pairs = zip(self.nets, self.weights, strict=True)
        return Fraction(sum(weight for net, weight in pairs if net <= highest), self._total)

    def quantile(self, share: Number) -> Fraction:
        """The lowest result at or below which this share of all results falls.

        Parameters
        ----------
        share : number
            From 0 to 1, or a percentage such as "95%".

        Returns
        -------
        Fraction

        Examples
        --------
        >>> Distribution.of({-1: 3, 2: 1}).quantile("80%")
        Fraction(2, 1)
        """
        wanted = rational(share, "The share")
        if not 0 <= wanted <= 1:
            raise InputError(
                f"The share {quote(share)} is out of range. Use 0 to 1, or 0% to 100%."
            )
        to_go = wanted * self._total
        for net, weight in zip(self.nets, self.weights, strict=True):
            to_go -= weight
            if to_go <= 0:
                return net
        raise AssertionError("the weights add up to the total")

    def scaled(self, stake: Number) -> Distribution:
        """Every result multiplied by a number.

        Parameters
        ----------
        stake : number
            The factor. -1 gives the house's side.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> Distribution.of({-1: 3, 2: 1}).scaled(100).mean
        Fraction(-25, 1)
        """
        factor = rational(stake, "The stake")
        weights: Counter[Fraction] = Counter()
        for net, weight in zip(self.nets, self.weights, strict=True):
            weights[net * factor] += weight
        return Distribution.of(weights)

    def __add__(self, other: Distribution) -> Distribution:
        if not isinstance(other, Distribution):
            return NotImplemented
        if len(self.nets) * len(other.nets) > MAX_PAIRS:
            raise InputError(
                f"This sum has over {MAX_PAIRS:,} pairs of results. For many coups, use exact.risk."
            )
        scale = lcm(*(net.denominator for net in self.nets + other.nets))
        theirs = list(zip(other._whole_nets(scale), other.weights, strict=True))
        sums: Counter[int] = Counter()
        for net, weight in zip(self._whole_nets(scale), self.weights, strict=True):
            for other_net, other_weight in theirs:
                sums[net + other_net] += weight * other_weight
        totals = sorted(sums)
        nets = [Fraction(total, scale) for total in totals]
        return self._reduced(nets, [sums[total] for total in totals])

    def _report(self) -> Report:
        return distribution_report(self)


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
