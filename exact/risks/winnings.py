"""The chance of winning at least so much, when the stakes change from coup to coup.

The result S is a sum of independent coups, so its moment generating function M is a product. For
any tilt c > 0 and period L, the trapezoid rule on the inversion integral gives

    sum over t in steps of 2 pi / L of  M(c + it) exp(-(c + it) w) / ((c + it) L)
        = sum over whole k of  exp(ckL) P(S >= w + kL).

The term k = 0 is the answer, and Chernoff's bound makes the others negligible. Where the results
lie on a coarse enough lattice, the first sum is finite. Otherwise S is blurred with a narrow bell
curve, which cuts that sum short, and the answer is caught between two such tails.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.common.errors import InputError, listed
from exact.distributions import Distribution
from exact.engine.arithmetic import Array
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.layout import joint_chances
from exact.risks.amounts import ROUNDING, WIDE, Figure, bounded, clipped, figure
from exact.risks.lattice import Lattice, common_step
from exact.risks.sums import is_short, possible_results, short_sum

Stakes = Mapping[tuple[Fraction, ...], int]
Nets = tuple[Fraction, ...]

MOST_EXACT_RESULTS = 20_000
MOST_EXACT_COUPS = 150
MOST_FREQUENCIES = 2**21
FEWEST_FREQUENCIES = 2**12

_NEGLIGIBLE = 1e-15  # beside Chernoff's bound on the answer
_RARITY = -math.log(_NEGLIGIBLE)
_ALIASED = 20 * _NEGLIGIBLE  # all the terms k != 0, with room for a blur
_TERMS = 30_000_000  # of the coups that are met while most frequencies still count
_COUPS_TO_FADE = 60  # after so many, few do
_BLOCK = 2**19  # terms that are held at once
_BLUR_REACH = 7  # a bell curve passes so many deviations with a chance of under _BLUR_TAIL
_BLUR_TAIL = 1.3e-12
_BLUR_CUTOFF = 8  # its transform is cut off at so many times 1 / deviation


@dataclass(frozen=True)
class _Coups:
    """The coups with one set of bets: the chance of each row of nets, and the stakes."""

    chances: dict[Nets, Fraction]
    stakes: Stakes

    def distribution(self, stakes: Nets) -> Distribution:
        weights: dict[Fraction, Fraction] = defaultdict(Fraction)
        for nets, chance in self.chances.items():
            weights[sum(map(Fraction.__mul__, stakes, nets), Fraction(0))] += chance
        return Distribution.of(weights)

    @property
    def step(self) -> Fraction:
        """One of which every result is a multiple."""
        by_bet = zip(zip(*self.stakes, strict=True), zip(*self.chances, strict=True), strict=True)
        return common_step(common_step(stakes) * common_step(nets) for stakes, nets in by_bet)


def chance_of_winning(
    bets: Sequence[Bet], stakes: Stakes, won: Fraction, shoe: Shoe, tableau: Tableau
) -> Figure:
    """The chance of `won` or more, with each coup independent and dealt from the shoe as given.

    `stakes` has the number of coups with each row of stakes, in the order of the bets. A bet that
    has a stake is taken to have been offered.
    """
    played = _by_bets_made(bets, stakes, shoe, tableau)
    if not played:
        return Fraction(won <= 0)
    if sum(stakes.values()) <= MOST_EXACT_COUPS and (total := _exact_sum(played)) is not None:
        return total.at_least(won)
    step = common_step(each.step for each in played)
    return _Sum(played).at_least(math.ceil(won / step) * step, step)


def _by_bets_made(
    bets: Sequence[Bet], stakes: Stakes, shoe: Shoe, tableau: Tableau
) -> list[_Coups]:
    """Bets are dealt together only if they were ever made together, as that costs more."""
    rows: dict[tuple[int, ...], dict[Nets, int]] = defaultdict(dict)
    for row, count in stakes.items():
        if count and (made := tuple(index for index, stake in enumerate(row) if stake)):
            rows[made][tuple(Fraction(row[index]) for index in made)] = count
    together = sorted({index for made in rows if len(made) > 1 for index in made})
    joint = joint_chances([bets[index] for index in together], shoe, tableau) if together else {}
    played = []
    for made, its_stakes in rows.items():
        dealt, chances = together, joint
        if made[0] not in together:
            dealt, chances = [made[0]], joint_chances([bets[made[0]]], shoe, tableau)
        offered: dict[Nets, Fraction] = defaultdict(Fraction)
        for case, chance in chances.items():
            nets = tuple(net for index in made if (net := case[dealt.index(index)]) is not None)
            if len(nets) == len(made):
                offered[nets] += chance
        if not (total := sum(offered.values())):
            names = listed(bets[index].name for index in made)
            raise InputError(f"No coup from this shoe offers {names}. Check the bets and the shoe.")
        played.append(_Coups({nets: each / total for nets, each in offered.items()}, its_stakes))
    return played


def _exact_sum(played: list[_Coups]) -> Distribution | None:
    """None if it would have too many results."""
    sums, results = [], 1
    for each in played:
        for row, count in each.stakes.items():
            coup = Lattice.from_lowest(each.distribution(row).chances)
            results *= possible_results(coup, count)
            if results > MOST_EXACT_RESULTS or not is_short(coup, count):
                return None
            sums.append(short_sum(coup, count).distribution())
    return reduce(add, sums)


class _Rows(NamedTuple):
    """Some rows of stakes, in floats."""

    results: Array  # [row, case]
    log_chances: Array  # [case]
    counts: Array  # [row], falling
    sizes: Array  # [row]: no result's terms add up to more, which bounds its rounding

    @classmethod
    def of(cls, coups: _Coups) -> _Rows:
        counts = np.array(list(coups.stakes.values()), float)
        order = np.argsort(-counts, kind="stable")
        stakes = np.array(list(coups.stakes), float)[order]
        nets = np.array(list(coups.chances), float)
        logs = [math.log(x.numerator) - math.log(x.denominator) for x in coups.chances.values()]
        # A dot product rounds once for each of its terms.
        sizes = (len(nets[0]) + 2) * (stakes @ abs(nets).max(axis=0))
        return cls(stakes @ nets.T, np.array(logs), counts[order], sizes)

    def tilted(self, tilt: float) -> tuple[Array, Array]:
        """Each row's log M(tilt), and its chances when weighted by exp(tilt x result)."""
        logs = self.log_chances + tilt * self.results
        largest = logs.max(axis=1, keepdims=True)
        weights = np.exp(logs - largest)
        totals = weights.sum(axis=1, keepdims=True)
        return (largest + np.log(totals))[:, 0], weights / totals


class _Moments(NamedTuple):
    log_growth: float
    mean: float
    deviation: float


class _Sum:
    def __init__(self, played: list[_Coups]) -> None:
        self._rows = sorted(map(_Rows.of, played), key=lambda rows: -rows.counts[0])

    def _moments(self, tilt: float) -> _Moments:
        growth = mean = variance = 0.0
        for rows in self._rows:
            logs, chances = rows.tilted(tilt)
            means = (chances * rows.results).sum(axis=1, keepdims=True)
            growth += math.fsum(rows.counts * logs)
            mean += rows.counts @ means[:, 0]
            variance += rows.counts @ (chances * (rows.results - means) ** 2).sum(axis=1)
        return _Moments(growth, mean, math.sqrt(variance))

    def at_least(self, result: Fraction, step: Fraction) -> Figure:
        """For a result that is a multiple of the step."""
        worst = math.fsum(rows.counts @ rows.results.min(axis=1) for rows in self._rows)
        best = math.fsum(rows.counts @ rows.results.max(axis=1) for rows in self._rows)
        doubt = 1e-9 * sum(rows.counts @ rows.sizes for rows in self._rows)
        if result > best + doubt or result < worst - doubt or not doubt:
            return Fraction(result <= worst)
        tilt = self._tilt(min(float(result), best) - float(step) / 2, max(best - worst, doubt))
        period = self._period(tilt, float(result))
        steps = 2 * math.ceil(period / step / 2)
        frequencies = self._affordable_frequencies()
        if steps // 2 < frequencies:
            low, high = self._on_lattice(tilt, float(result), float(step), steps)
        else:
            low, high = self._blurred(tilt, float(result), float(step), period, frequencies)
        low, high = max(low - _ALIASED, 0.0), max(high, 0.0)
        growth = self._moments(tilt).log_growth
        with localcontext(WIDE):
            scale = (Decimal(growth) - Decimal(tilt) * Decimal(float(result))).exp()
            least, most = (min(Decimal(end) * scale, Decimal(1)) for end in (low, high))
            return figure(clipped(bounded((least + most) / 2, (most - least) / 2), 1))

    def _tilt(self, result: float, span: float) -> float:
        """A little past the tilt that makes the result the mean: that shortens the period."""
        low, high = 1e-3 / span, 1e12 / span
        for _ in range(24):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if self._moments(middle).mean < result else (low, middle)
        best = self._moments(low)
        more = 3 / max(best.deviation, 1e-6 * span)
        while self._moments(low + more).log_growth - best.log_growth - more * result > 3:
            more /= 2
        return low + more

    def _period(self, tilt: float, result: float) -> float:
        """One that makes the terms k = -1 and k = 1 negligible, and so all those beyond."""
        here = self._moments(tilt)
        below = (_RARITY + max(tilt * result - here.log_growth, 0)) / tilt
        above = math.inf
        for more in (tilt * 4.0**power for power in range(-6, 2)):
            growth = self._moments(tilt + more).log_growth - here.log_growth
            above = min(above, (growth + _RARITY) / more - result)
        return max(below, above, _RARITY / tilt)

    def _affordable_frequencies(self) -> int:
        terms = coups = 0
        for rows in self._rows:
            for count in rows.counts[:_COUPS_TO_FADE].tolist():
                terms += len(rows.log_chances) * (coups < _COUPS_TO_FADE)
                coups += count
        return min(max(_TERMS // terms, FEWEST_FREQUENCIES), MOST_FREQUENCIES)

    def _on_lattice(
        self, tilt: float, result: float, step: float, steps: int
    ) -> tuple[float, float]:
        """The transform of a tail on a lattice is periodic, so half a period of it is all."""
        turns = 2 * np.pi * np.arange(steps // 2 + 1) / (steps * step)
        weights = -2 / (steps * np.expm1(-(tilt + 1j * turns) * step))
        weights[[0, -1]] /= 2
        value, error = self._transform(tilt, turns, result).inverted(weights)
        return value - error, value + error

    def _blurred(
        self, tilt: float, result: float, step: float, period: float, frequencies: int
    ) -> tuple[float, float]:
        """The blur all but stays within its reach, so results that far off bracket the answer."""
        period *= 1.1  # room for the reach
        blur = _BLUR_CUTOFF * period / (2 * np.pi * frequencies)
        reach = _BLUR_REACH * blur
        if tilt * reach > 1:  # so far out that the blur would swamp it: Chernoff's bound stands
            return 0.0, 1.0
        turns = 2 * np.pi * np.arange(frequencies + 1) / period
        exponents = tilt + 1j * turns
        transform = self._transform(tilt, turns, result)
        ends = []
        for shift, side in ((reach - min(step, reach), -1), (-reach, 1)):
            weights = (
                2 * np.exp((blur * exponents) ** 2 / 2 - exponents * shift) / (exponents * period)
            )
            weights[0] /= 2
            value, error = transform.inverted(weights)
            ends.append(value + side * (error + 10 * _BLUR_TAIL))
        return ends[0], ends[1]

    def _transform(self, tilt: float, turns: Array, result: float) -> _Transform:
        """M(tilt + i turns) / M(tilt), moved to the result. No factor's size is over 1.

        So a frequency that has faded is dropped, and most coups meet only a few.
        """
        alive = np.arange(len(turns))
        values = np.exp(-1j * turns * result)
        bounds = 1 + 8 * ROUNDING * (abs(result) * (turns + tilt) + 4)  # on the true sizes
        for rows in self._rows:
            growths, chances = rows.tilted(tilt)
            # The roundings of a factor's chances and of their sum, and then of its power.
            roundings = rows.sizes * tilt + abs(rows.log_chances).max() + abs(growths)
            roundings += len(rows.log_chances) + 8
            start = 0
            while start < len(rows.counts):
                block = slice(start, start + max(1, _BLOCK // (len(alive) * len(rows.log_chances))))
                start, counts = block.stop, rows.counts[block, None]
                factors = np.zeros((len(counts), len(alive)), complex)
                for chance, results in zip(chances[block].T, rows.results[block].T, strict=True):
                    factors += chance[:, None] * np.exp(1j * np.outer(results, turns[alive]))
                phases = np.outer(rows.sizes[block], turns[alive])
                sizes = abs(factors) + 8 * ROUNDING * (phases + roundings[block, None])
                if counts[0] > 1:
                    factors, sizes = factors**counts, sizes**counts
                values[alive] *= factors.prod(axis=0)
                bounds[alive] *= sizes.prod(axis=0)
                has_faded = bounds[alive] < _NEGLIGIBLE
                values[alive[has_faded]] = 0
                alive = alive[~has_faded]
        return _Transform(values, bounds - abs(values))


class _Transform(NamedTuple):
    values: Array
    errors: Array

    def inverted(self, weights: Array) -> tuple[float, float]:
        """The weighted sum, and a bound on its error. That covers each weight's own rounding."""
        terms = self.values * weights
        error = self.errors @ abs(weights) + 200 * ROUNDING * abs(terms).sum()
        return math.fsum(terms.real[terms.real != 0]), 1.01 * error
