"""The one way to price bets for an array of shoes, `counts[shoe, kind]`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import lcm
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.outcomes import Outcomes, outcomes
from exact.bets.settling import Outcome, whole_scale
from exact.common.cache import cached
from exact.common.errors import InputError, located
from exact.common.progress import OnProgress, Pace
from exact.engine.arithmetic import FLOAT_LIMIT, Array, weighted_sum
from exact.engine.polynomial import Counted, Polynomial, stacked
from exact.engine.winners import winners
from exact.game.cards import KINDS, Detail
from exact.game.counts import detail_of
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.known import Known
from exact.pricing.odds import Combinations, Odds
from exact.pricing.price import price_if_offered

USUAL_DECKS = ("1", "2", "4", "6", "8", "inf")
_EFFORT_AT_ONCE = 3_000_000_000  # progress is reported after so much work on suits

Start = Shoe | Sequence[Array] | None


class Ratios(NamedTuple):
    """An exact fraction for each shoe, not in lowest terms. It is 0/0 where there is no figure."""

    numerator: Array
    denominator: Array

    def floats(self) -> Array:
        """Each within 2 units in the last place, and with the right sign. NaN for no figure."""
        is_absent = self.denominator == 0
        values = np.asarray(self.numerator / np.where(is_absent, 1, self.denominator), np.float64)
        values[is_absent] = np.nan
        return values

    def nearest_floats(self) -> list[float | None]:
        """Each rounded once. Floats hold small integers, and Python divides the large ones."""
        values: list[float | None] = list(self.floats().tolist())
        is_large = np.maximum(abs(self.numerator), self.denominator) >= FLOAT_LIMIT
        for row in np.flatnonzero(is_large | (self.denominator == 0)).tolist():
            denominator = int(self.denominator[row])
            values[row] = int(self.numerator[row]) / denominator if denominator else None
        return values

    def reduced(self) -> Ratios:
        common = np.maximum(np.gcd(self.numerator, self.denominator), 1)
        return Ratios(self.numerator // common, self.denominator // common)

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.numerator.tolist(), self.denominator.tolist(), strict=True))

    def fractions(self) -> list[Fraction | None]:
        return [Fraction(*pair) if pair[1] else None for pair in self.pairs()]


class ManyPrices:
    """One bet's figures in shoes that can all finish their coup. Each is found when asked for.

    A bet that reads more than the counts say is averaged from their `start`: the one shoe that all
    are left from, or else an array for each level of `Shoe.finer`, with a row for each shoe.
    A unit is one laid out, stake and fee together.
    """

    def __init__(
        self,
        bet: Bet,
        counts: Array,
        tableau: Tableau,
        replacement: bool = False,
        start: Start = None,
        workers: int = 1,
        progress: OnProgress = None,
    ) -> None:
        self.bet, self.counts, self.replacement = bet, np.asarray(counts, np.int64), replacement
        self.compiled = outcomes(bet, tableau)
        self._workers, self._progress = workers, progress
        self.polynomial = self.compiled.polynomial  # with an output for each outcome
        self._finer = _finer(start, self.counts)
        with located(bet.name):
            self.polynomial.require_known([*self._finer, self.counts][0])

    @property
    def is_averaged(self) -> bool:
        return bool(self._finer) and self.counts.shape[1] < len(KINDS[self.polynomial.needs])

    def _count(self, polynomial: Polynomial) -> Counted:
        shoes, pace = len(self.counts), Pace(len(self.counts), "shoes", self._progress)
        is_slow = polynomial.suited and not (self.is_averaged and len(self._finer[0]) == 1)
        size = max(1, _EFFORT_AT_ONCE // polynomial.effort if is_slow else shoes)
        found = []
        for first in range(0, shoes or 1, size):
            piece = self.counts[first : first + size]
            finer = [x if len(x) == 1 else x[first : first + size] for x in self._finer]
            found.append(polynomial.at_many(piece, self.replacement, self._workers, finer=finer))
            if size < shoes or self._progress:
                pace.advance(len(piece))
        return found[0] if len(found) == 1 else Counted(*map(np.hstack, zip(*found, strict=True)))

    @cached_property
    def counted(self) -> Counted:
        """The deals that end in each of the outcomes, `compiled.each`."""
        return self._count(self.polynomial)

    @cached_property
    def _outlays(self) -> tuple[Array, Array, Array]:
        """On one scale: what is lost, what is laid out, and that if the bet were always offered."""
        scale, handed_back, withheld = _amounts(self.compiled)
        if "counted" in vars(self):
            counted = self.counted
        else:
            polynomial, handed_back, withheld = _with_few_outputs(self.compiled)
            counted = self._count(polynomial)
        dealt = weighted_sum([scale], [counted.total])
        staked = _less(dealt, withheld, counted)
        return _less(staked, handed_back, counted), staked, dealt

    @property
    def house_edge(self) -> Ratios:
        lost, staked, _ = self._outlays
        return Ratios(lost, staked)

    @property
    def offered(self) -> Ratios:
        _, staked, dealt = self._outlays
        return Ratios(staked, dealt)

    @property
    def mean(self) -> Ratios:
        """The net for each coup dealt, which is 0 in those where the bet is not offered."""
        lost, _, dealt = self._outlays
        return Ratios(-lost, dealt)

    @property
    def mean_square(self) -> Ratios:
        """The same, for the square of the net."""
        return self.ratio(lambda outcome: outcome.mean_square, lambda outcome: Fraction(1))

    @property
    def house_edge_resolved(self) -> Ratios:
        return self.ratio(lambda outcome: -outcome.mean, lambda outcome: _chance(outcome, bool))

    @property
    def hit_frequency(self) -> Ratios:
        return self.ratio(lambda outcome: _chance(outcome, lambda pays: pays > 0))

    def ratio(
        self,
        above: Callable[[Outcome], Fraction],
        below: Callable[[Outcome], Fraction] = lambda outcome: outcome.offered,
    ) -> Ratios:
        """The mean of one amount over that of another. By default, the mean for each bet made."""
        amounts = [list(map(amount, self.compiled.each)) for amount in (above, below)]
        scale = lcm(*(amount.denominator for row in amounts for amount in row))
        deals = list(self.counted.deals)
        return Ratios(*(weighted_sum([int(x * scale) for x in row], deals) for row in amounts))


def _finer(start: Start, counts: Array) -> Sequence[Array]:
    if isinstance(start, Shoe):
        levels = () if start.replacement else start.levels
        return [np.array([level]) for level in levels if len(level) > counts.shape[1]]
    return start or ()


def _chance(outcome: Outcome, counts: Callable[[Fraction], bool]) -> Fraction:
    """That the bet is made, and has a pay that counts."""
    cases = sum(weight for payout, weight in outcome.weights.items() if counts(payout.pays))
    return Fraction(cases, outcome.cases)


def _less(outlay: Array, amounts: Sequence[int], counted: Counted) -> Array:
    """An outlay, less each output's amount for each of its deals."""
    outputs = [output for output, amount in enumerate(amounts) if amount]
    if not outputs:
        return outlay
    weights = [1, *(-amounts[output] for output in outputs)]
    return weighted_sum(weights, [outlay, *(counted.deals[output] for output in outputs)])


@cached
def _amounts(compiled: Outcomes) -> tuple[int, list[int], list[int]]:
    """An outlay; and for each outcome, how much of it comes back, and how much is not laid out."""
    each = compiled.each
    scale = whole_scale(each)
    handed_back = [int((outcome.mean + outcome.offered) * scale) for outcome in each]
    return scale, handed_back, [int((1 - outcome.offered) * scale) for outcome in each]


@cached
def _with_few_outputs(compiled: Outcomes) -> tuple[Polynomial, list[int], list[int]]:
    """Outcomes with whole amounts share one output, whose amounts are given as by `_amounts`.

    The others are scaled afterwards, since scaling first would push the sums past what floats hold.
    """
    scale, handed_back, withheld = _amounts(compiled)

    def rows_by_factor(amounts: list[int]) -> dict[int, list[int]]:
        rows: dict[int, list[int]] = defaultdict(lambda: [0] * len(amounts))
        for index, amount in enumerate(amounts):
            if amount:
                factor = amount if amount % scale else scale
                rows[factor][index] = amount // factor
        return rows

    back = rows_by_factor(handed_back) or {0: handed_back}  # a polynomial needs some output
    held = rows_by_factor(withheld)
    combined = compiled.polynomial.combined([*back.values(), *held.values()])
    return combined, [*back, *[0] * len(held)], [*[0] * len(back), *held]


class ManyOdds:
    """The winners and several bets of one game, counted together.

    `winners` has the deals that each of the WINNERS takes, and `prices` go with the bets.
    """

    def __init__(
        self,
        bets: Sequence[Bet],
        counts: Array,
        rules: Tableau,
        replacement: bool = False,
        start: Start = None,
    ) -> None:
        self.counts, self.rules, self.replacement = counts, rules, replacement
        self._finer = _finer(start, counts)
        self.prices = [ManyPrices(bet, counts, rules, replacement, start) for bet in bets]
        plain = [
            prices.polynomial
            for prices in self.prices
            if not (prices.polynomial.suited or prices.is_averaged)
        ]
        found: dict[Polynomial, Counted] = {}
        for together, members in _stacks((winners(rules), *plain)):
            deals, total = together.at_many(counts, replacement)
            for member in members:
                found[member], deals = (
                    Counted(deals[: member.outputs], total),
                    deals[member.outputs :],
                )
        self.winners = found[winners(rules)]
        for prices in self.prices:
            prices.counted = found.get(prices.polynomial) or prices.counted

    def odds(self, row: int) -> Odds:
        """Those of one shoe. A bet that cannot be offered from it is left out."""
        *finer, counts = (tuple(x[row % len(x)].tolist()) for x in (*self._finer, self.counts))
        if finer and (detail_of(finer[-1]), detail_of(counts)) == ("card", "value"):
            finer.append(Shoe(finer[-1]).counts_by("rank"))  # as `Shoe.without` leaves them
        shoe = Shoe(counts, self.replacement, finer=tuple(finer))

        def deals(counted: Counted, polynomial: Polynomial) -> list[int]:
            """As one shoe counts them. A batch counts only the cards that it reads."""
            total, of_batch = polynomial.all_deals(shoe), int(counted.total[row])
            return [count * total // of_batch for count in counted.deals[:, row].tolist()]

        prices = []
        for each in self.prices:
            by_outcome = zip(
                each.compiled.tally.keys, deals(each.counted, each.polynomial), strict=True
            )
            prices.append(price_if_offered(each.bet, by_outcome, each.polynomial.cases(shoe)))
        banker, player, tie = deals(self.winners, winners(self.rules))
        combinations = Combinations(banker, player, tie, banker + player + tie)
        return Odds(Known(shoe, self.rules), combinations, tuple(filter(None, prices)))


@cached
def _stacks(polynomials: tuple[Polynomial, ...]) -> list[tuple[Polynomial, list[Polynomial]]]:
    """Polynomials in the same monomials are evaluated as one, and equal outputs then only once."""
    alike = defaultdict(list)
    for polynomial in dict.fromkeys(polynomials):
        alike[polynomial.grouping, polynomial.degree].append(polynomial)
    return [(stacked(members), members) for members in alike.values()]


def edges_in(
    compiled: Outcomes, shoes: dict[str, Shoe], progress: OnProgress = None
) -> dict[str, Fraction]:
    """A bet's edge in shoes that are known alike. One in which it is never offered is left out."""
    edges: dict[str, Fraction | None] = {}
    for replacement, run in groupby(shoes, lambda label: shoes[label].replacement):
        labels = list(run)
        *finer, counts = map(np.array, zip(*(shoes[x].levels for x in labels), strict=True))
        prices = ManyPrices(compiled.bet, counts, compiled.tableau, replacement, finer, 1, progress)
        edges |= zip(labels, prices.house_edge.fractions(), strict=True)
    return {label: edge for label, edge in edges.items() if edge is not None}


def effects_of_removal(
    compiled: Outcomes, shoe: Shoe, edge: Fraction, detail: Detail, progress: OnProgress = None
) -> dict[str, Fraction]:
    """The change in the bettor's return, from the shoe's own `edge`, as one such card leaves."""
    if shoe.replacement or shoe.size <= MOST_CARDS:  # a coup may need every card
        return {}
    with located(compiled.bet.name):
        *finer, counts = shoe.require(detail)
    whole, smaller = Shoe(counts, finer=tuple(finer)), {}
    for card in KINDS[detail]:
        with suppress(InputError):  # the shoe has no such card
            smaller[str(card)] = whole.without([card])
    return {card: edge - after for card, after in edges_in(compiled, smaller, progress).items()}
