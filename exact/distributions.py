"""The exact chances of a number's values, such as a bet's net result, and arithmetic on them."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from heapq import heappop, heappush, nlargest
from itertools import accumulate, groupby, pairwise, product
from math import comb, floor, gcd, lcm, log10
from numbers import Real
from typing import Any

from exact.common.errors import InputError, quote
from exact.common.numbers import Number, Root, rational, whole
from exact.display.cells import Cell, decimal, money, percent, unrounded
from exact.display.pictures import Picture, stacked_panels
from exact.display.report import Report, Table, figures_table
from exact.display.shown import Shown

MAX_PAIRS = 20_000_000  # of results, that one operation may visit
MAX_BITS = 10**9  # that its answer may take
_BITS_A_RESULT = 1000  # beside those of its weight
_BIT_PRODUCTS_A_PAIR = 10**6  # multiplying two weights of 1,000 bits costs one more pair

_MOST_ROWS = 30
_SHOWN_ALONE = 10
_NET = "the net result"
_VALUE = "the value"


@dataclass(frozen=True)
class Distribution(Shown):
    """The exact chance of each result that can happen. Build one with `of`.

    `nets` are the results in rising order, and `weights` are in proportion to their chances.
    `+`, `-`, `*` and `/` take a number or an independent result. So `2 * d` doubles one result,
    while `d + d` and `2 @ d` add two.

    >>> coin = Distribution.of({-1: 1, 1: 1})
    >>> (2 * coin).variance, (2 @ coin).variance, (coin + coin).at_least(0)
    (Fraction(4, 1), Fraction(2, 1), Fraction(3, 4))
    """

    nets: tuple[Fraction, ...]
    weights: tuple[int, ...]
    # What a report says that it is the distribution of, and the facts that head the report.
    _measure: str = field(default=_NET, compare=False, repr=False)
    _facts: dict[str, str] = field(default_factory=dict, compare=False, repr=False)

    _json = ("mean", "variance", "standard_deviation=_deviation", "distribution=rows")
    __array_ufunc__ = None  # so that numpy's numbers leave the operators to this class

    def __post_init__(self) -> None:
        in_order = all(low < high for low, high in pairwise(self.nets))
        if len(self.nets) != len(self.weights) or not in_order or min(self.weights, default=0) <= 0:
            raise InputError(
                "A distribution needs rising nets, each with a positive weight. "
                "Build one with Distribution.of({-1: 3, 2: 1})."
            )

    @classmethod
    def of(cls, weights: Mapping[Any, Number]) -> Distribution:
        """From each result's chance, or any number in proportion to it, as in {-1: 3, 2: 1}."""
        chances = []
        for net, written in weights.items():
            chance = rational(written, f"The weight of {quote(net)}")
            if chance < 0:
                raise InputError(f"The weight of {quote(net)} is negative. Use 0 or more.")
            if chance:
                chances.append((rational(net, "A result"), chance))
        if not chances:
            raise InputError("No result has a chance. Give at least one a positive weight.")
        scale = lcm(*(chance.denominator for _, chance in chances))
        return _gathered(((net, int(chance * scale)) for net, chance in chances), _NET)

    @cached_property
    def _total(self) -> int:
        return sum(self.weights)

    @property
    def _scale(self) -> int:
        """The least factor that makes every result whole."""
        return lcm(*(net.denominator for net in self.nets))

    def _pairs(self) -> Iterable[tuple[Fraction, int]]:
        return zip(self.nets, self.weights, strict=True)

    def _whole(self, scale: int) -> list[tuple[int, int]]:
        """Each result times the scale, with its weight. Integers are far quicker than fractions."""
        return [(net.numerator * scale // net.denominator, weight) for net, weight in self._pairs()]

    @property
    def chances(self) -> dict[Fraction, Fraction]:
        """The chance of each result, in rising order of result."""
        return {net: Fraction(weight, self._total) for net, weight in self._pairs()}

    @property
    def rows(self) -> list[dict[str, Fraction]]:
        """The same, as JSON lists them."""
        key = "net" if self._measure == _NET else "result"
        return [{key: net, "probability": chance} for net, chance in self.chances.items()]

    def _moment(self, power: int) -> Fraction:
        scale = self._scale
        total = sum(net**power * weight for net, weight in self._whole(scale))
        return Fraction(total, self._total * scale**power)

    @cached_property
    def mean(self) -> Fraction:
        return self._moment(1)

    @cached_property
    def variance(self) -> Fraction:
        return self._moment(2) - self.mean**2

    @property
    def _deviation(self) -> Root:
        return Root(self.variance)

    @property
    def standard_deviation(self) -> float:
        return float(self._deviation)

    def at_least(self, result: Number) -> Fraction:
        """The chance of this result or a higher one."""
        lowest = rational(result, "The result")
        return Fraction(sum(weight for net, weight in self._pairs() if net >= lowest), self._total)

    def at_most(self, result: Number) -> Fraction:
        """The chance of this result or a lower one."""
        highest = rational(result, "The result")
        return Fraction(sum(weight for net, weight in self._pairs() if net <= highest), self._total)

    def quantile(self, share: Number) -> Fraction:
        """The lowest result at or below which this share of all results falls, such as "95%"."""
        wanted = rational(share, "The share")
        if not 0 <= wanted <= 1:
            raise InputError(
                f"The share {quote(share)} is out of range. Use 0 to 1, or 0% to 100%."
            )
        needed = wanted * self._total
        so_far = zip(self.nets, accumulate(self.weights), strict=True)
        return next(net for net, weight in so_far if weight >= needed)

    def map(self, function: Callable[[Fraction], Number]) -> Distribution:
        """The distribution of a function of the result. True counts as 1.

        >>> Distribution.of({-1: 3, 2: 1}).map(lambda net: max(net, 0)).mean
        Fraction(1, 2)
        """
        return _gathered(((_exact(function(net)), weight) for net, weight in self._pairs()), _VALUE)

    def scaled(self, stake: Number) -> Distribution:
        """Every result multiplied by a number, which may be text such as "5%"."""
        return self * rational(stake, "The stake")

    def __add__(self, other: Distribution | Number) -> Distribution:
        return _combined(operator.add, self, other)

    def __sub__(self, other: Distribution | Number) -> Distribution:
        return _combined(operator.sub, self, other)

    def __mul__(self, other: Distribution | Number) -> Distribution:
        return _combined(operator.mul, self, other)

    def __truediv__(self, other: Distribution | Number) -> Distribution:
        return _combined(operator.truediv, self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Number) -> Distribution:
        return _combined(operator.sub, other, self)

    def __rtruediv__(self, other: Number) -> Distribution:
        return _combined(operator.truediv, other, self)

    def __neg__(self) -> Distribution:
        return self * -1

    def __rmatmul__(self, times: int) -> Distribution:
        """The sum of so many independent results."""
        times, scale = whole(times, "The number of results to add", 0, 10**18), self._scale
        lowest = int(self.nets[0] * scale)
        rises = [(net - lowest, weight) for net, weight in self._whole(scale)]
        on_lattice = times * rises[-1][0] // (gcd(*(rise for rise, _ in rises)) or 1) + 1
        # Up to 64 results of one kind or 64 kinds, the ways to choose them may be fewer.
        fewer = min(times, len(rises) - 1)
        results = min(on_lattice, comb(times + len(rises) - 1, fewer)) if fewer < 64 else on_lattice
        _require_room(results * len(rises), results, times * (self._total - 1).bit_length())
        sums = (
            (times * lowest + rise, weight)
            for rise, weight in polynomial_power(rises, times).items()
        )
        return _gathered(sums, _derived(self), scale)

    def _report(self) -> Report:
        figures = {"Mean": decimal(self.mean), "Standard deviation": decimal(self._deviation)}
        chances = distribution_table(self)
        tables = [figures_table("", figures), chances]
        title = f"Distribution of {self._measure}"
        return Report(title, self._facts, tables, flat=chances.in_full or chances)

    def _picture(self) -> Picture:
        peak = max(self.weights)
        drawn = list(self._pairs())
        if len(drawn) > _MOST_ROWS:  # tails too low to see would squeeze the rest into a sliver
            drawn = [(net, weight) for net, weight in drawn if 10_000 * weight > peak]
        nets = [float(net) for net, _ in drawn]
        across = "Net result" if self._measure == _NET else "Value"
        figure, (panel,) = stacked_panels(f"Distribution of {self._measure}", [""], across)
        gap = min((high - low for low, high in pairwise(nets)), default=1)
        points = min(30, max(1, 300 * gap / (nets[-1] - nets[0] or 1)))
        panel.vlines(nets, 0, [100 * weight / self._total for _, weight in drawn], lw=points)
        panel.set(ylabel="Probability, %", ylim=0, xmargin=0.08, axisbelow=True)
        figure.set_figheight(4)
        return figure


def _exact(value: object) -> Fraction:
    """A float counts as the decimal that it prints as, unless that has plainly been rounded."""
    if isinstance(value, float) and float(f"{value:.14g}") != value:
        raise InputError(
            f"The float {value} has been rounded, and a distribution is exact. "
            "Use whole numbers and fractions, such as Fraction(1, 3) or Fraction('0.95')."
        )
    return rational(int(value) if isinstance(value, bool) else value, "A result")


def _gathered(pairs: Iterable[tuple[Any, int]], measure: str, scale: int = 1) -> Distribution:
    """From results times a scale. Weights go into lowest terms, so that equals compare equal."""
    weights: Counter[Any] = Counter()
    for net, weight in pairs:
        weights[net] += weight
    nets = sorted(weights)
    common = gcd(*weights.values())
    reduced = tuple(weights[net] // common for net in nets)
    return Distribution(tuple(Fraction(net, scale) for net in nets), reduced, measure)


def _derived(*operands: Distribution) -> str:
    """Arithmetic on net results gives a net result."""
    return _NET if all(each._measure == _NET for each in operands) else _VALUE


def _require_room(pairs: int, results: int, bits_a_weight: int) -> None:
    if pairs > MAX_PAIRS or results * (_BITS_A_RESULT + bits_a_weight) > MAX_BITS:
        raise InputError(
            f"This is too large to hold exactly: it could have {results:,} results, with chances "
            f"of {bits_a_weight * 3 // 10 + 1:,} digits. For many coups use exact.risk, as in "
            "exact.risk({'banker': 100}, coups=5000), whose figures have error bounds."
        )


def _combined(operation: Callable[[Any, Any], Any], *operands: object) -> Distribution:
    """An operation on two independent results. A number is a result that is certain."""
    if not all(isinstance(each, Distribution | Real | Decimal) for each in operands):
        return NotImplemented  # type: ignore[no-any-return]
    left, right = (
        each if isinstance(each, Distribution) else Distribution((_exact(each),), (1,))
        for each in operands
    )
    if operation is operator.truediv and 0 in right.nets:
        raise InputError("This can divide by 0. Divide by a number or result that is never 0.")
    results = pairs = len(left.nets) * len(right.nets)
    scale = 1
    both: list[Iterable[tuple[Any, int]]] = [left._pairs(), right._pairs()]
    if operation in (operator.add, operator.sub):
        scale = lcm(left._scale, right._scale)
        both = [left._whole(scale), right._whole(scale)]
        rises = [[int((net - each.nets[0]) * scale) for net in each.nets] for each in (left, right)]
        step = gcd(*rises[0], *rises[1]) or 1
        results = min(pairs, (rises[0][-1] + rises[1][-1]) // step + 1)
    bits, other_bits = left._total.bit_length(), right._total.bit_length()
    _require_room(
        pairs * (1 + bits * other_bits // _BIT_PRODUCTS_A_PAIR), results, bits + other_bits
    )
    found = ((operation(a, b), weight * other) for (a, weight), (b, other) in product(*both))
    return _gathered(found, _derived(left, right), scale)


def polynomial_power(terms: list[tuple[int, int]], n: int) -> dict[int, int]:
    """The nth power Q of a polynomial P, given as (exponent, coefficient) from exponent 0 up.

    P Q' = n P' Q gives each coefficient of Q from lower ones, so no two large numbers multiply.
    """
    (_, constant), *others = terms
    sums = {0: 0}  # for each exponent still to come, its coefficient times exponent times constant
    waiting, power = [0], {}
    while waiting:
        low = heappop(waiting)
        coefficient = sums.pop(low) // (low * constant) if low else constant**n
        if coefficient:
            power[low] = coefficient
            for rise, weight in others:
                if low + rise not in sums:
                    heappush(waiting, low + rise)
                sums[low + rise] = sums.get(low + rise, 0) + (n * rise - low) * weight * coefficient
    return power


@dataclass(frozen=True)
class _Rows(Sequence[list[Cell]]):
    """Rows that are made only if read, since thousands of long fractions are slow to reduce."""

    row: Callable[[int], list[Cell]]
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        return self.row(range(self.size)[index])


def _run_of(distribution: Distribution) -> Callable[[int], object]:
    """What the indices of the results that share a row of a long table have in common."""
    nets, weights = distribution.nets, distribution.weights
    alone = set(nlargest(_SHOWN_ALONE, range(len(nets)), key=weights.__getitem__))
    if 2 * sum(weights[index] for index in alone) > distribution._total:
        # The likeliest stand alone, and rarer ones with their neighbours of as many digits.
        return lambda i: i if i in alone else (nets[i] < 0, len(str(abs(int(nets[i])))))
    # A sum of many results is spread thin, and goes in bands of a round width.
    low, high = distribution.quantile("0.1%"), distribution.quantile("99.9%")
    power = Fraction(10) ** floor(log10((high - low) / _MOST_ROWS))
    width = next(n * power for n in (2, 5, 10, 20) if n * power * _MOST_ROWS > 1.2 * (high - low))
    return lambda i: min(max(nets[i], low), high) // width


def distribution_table(distribution: Distribution, title: str = "") -> Table:
    """Each result, with the chance of it or a higher one. A long table is cut short."""
    nets, weights, total = distribution.nets, distribution.weights, distribution._total
    below = [0, *accumulate(weights)]
    is_money = distribution._measure == _NET
    order = range(len(nets))[:: -1 if is_money else 1]  # the best net comes first
    name, or_higher = ("Net", "This or better") if is_money else ("Result", "This or more")

    def result(index: int) -> Cell:
        if is_money:
            return money(nets[index])
        return int(nets[index]) if nets[index].denominator == 1 else unrounded(nets[index])

    def chances(low: int, high: int) -> list[Cell]:
        return [percent(Fraction(below[stop] - below[low], total)) for stop in (high + 1, -1)]

    rows = _Rows(lambda row: [result(order[row]), *chances(order[row], order[row])], len(nets))
    columns = [name, "Probability", or_higher]
    if len(nets) <= _MOST_ROWS:
        return Table(title, columns, list(rows))

    shared = []
    for _, run in groupby(order, _run_of(distribution)):
        low, *higher = sorted(run)
        high = max(higher, default=low)
        shared.append([result(low), result(high) if higher else "", *chances(low, high)])
    note = f"Neighbouring results share a row. CSV and JSON list all {len(nets):,}."
    in_full = Table(title, columns, rows)
    return Table(title, [name, "Up to", *columns[1:]], shared, note, in_full=in_full)
