"""What a bet compiles to: exclusive events, each with its pay, which may be random."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet, in_catalogue
from exact.bets.holding import LinesThatHold
from exact.bets.own_game import rules_for
from exact.bets.payouts import Outcome
from exact.bets.shadows import shadowed_lines
from exact.common.cache import cached
from exact.common.errors import InputError, InputWarning, located
from exact.common.patience import expect
from exact.engine.arithmetic import Array
from exact.engine.many_shoes import weighted_sum
from exact.engine.polynomial import Counted, Polynomial
from exact.game.cards import KINDS, Detail
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.tally import Tally, tally


class Ratios(NamedTuple):
    """Exact house edges of many shoes, not in lowest terms.

    An edge is `lost / staked`, and the chance that the bet is offered `staked / dealt`.
    Where it cannot be offered, `lost` and `staked` are 0.
    """

    lost: Array
    staked: Array
    dealt: Array


class MeanReturn(NamedTuple):
    """Over `scale` times all deals, `won` is the mean net for each coup dealt.

    Likewise `offered` is the chance that the bet exists. Each has one output.
    """

    won: Polynomial
    offered: Polynomial
    scale: int


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The polynomial of the tally has an output for `each` outcome."""

    bet: Bet
    tally: Tally
    each: tuple[Outcome, ...]

    @property
    def tableau(self) -> Tableau:
        """The rules of the bet's own game."""
        return self.tally.tableau

    @property
    def polynomial(self) -> Polynomial:
        return self.tally.polynomial

    @property
    def needs(self) -> Detail:
        """The detail in which a shoe must be known."""
        return self.polynomial.needs

    @property
    def seconds_a_shoe(self) -> float:
        return self.polynomial.seconds_a_shoe

    @property
    def always_offered(self) -> bool:
        return all(outcome.offered == 1 for outcome in self.each)

    @property
    def scale(self) -> int:
        """The least stake on which every outcome's mean net, and its chance of a bet, is whole."""
        means = (outcome.mean.denominator for outcome in self.each)
        return lcm(*means, *(outcome.offered.denominator for outcome in self.each))

    def deals(self, shoe: Shoe) -> list[int]:
        """The number of ordered deals that end in each outcome."""
        with located(self.bet.name):
            return self.tally.deals(shoe)

    @property
    def mean_return(self) -> MeanReturn:
        scale = self.scale
        won = [int(outcome.mean * scale) for outcome in self.each]
        offered = [int(outcome.offered * scale) for outcome in self.each]
        return MeanReturn(
            self.polynomial.combined([won]), self.polynomial.combined([offered]), scale
        )

    def edges(self, counts: Array, replacement: bool, workers: int = 1) -> Ratios:
        """For `counts[shoe, kind]`. Every shoe must be able to finish its coup."""
        plan = _edge_plan(self)
        with located(self.bet.name):
            counted = plan.polynomial.at_many(counts, replacement, workers)
        return _ratios(counted, plan.scale, plan.handed_back, plan.withheld)

    def edges_from(self, counted: Counted) -> Ratios:
        """The same, from the deals that end in each outcome."""
        amounts = _amounts(self)
        return _ratios(counted, amounts.scale, amounts.handed_back, amounts.withheld)

    def house_edges(self, shoes: Sequence[Shoe]) -> list[Fraction | None]:
        """For a few shoes, in one batch where they are alike. None if the bet is not offered."""
        seconds = self.polynomial.seconds_for(shoe.size for shoe in shoes)
        expect(seconds, f"Pricing {len(shoes)} shoes")
        edges: dict[Shoe, Fraction | None] = {}
        for replacement in {shoe.replacement for shoe in shoes}:
            alike = [shoe for shoe in shoes if shoe.replacement == replacement]
            with located(self.bet.name):
                counts = np.array([shoe.counts_by(self.needs) for shoe in alike], np.int64)
            lost, staked, _ = self.edges(counts, replacement)
            for shoe, top, bottom in zip(alike, lost.tolist(), staked.tolist(), strict=True):
                edges[shoe] = Fraction(top, bottom) if bottom else None
        return [edges[shoe] for shoe in shoes]

    def effects_of_removal(self, shoe: Shoe, detail: Detail) -> dict[str, Fraction]:
        """The change in the bettor's expected return as one card of each kind held leaves.

        There are none where cards go back, or a coup may need them all.
        """
        with located(self.bet.name):
            smaller = less_one_card(shoe, detail)
        if not smaller:
            return {}
        edge, *after = self.house_edges([shoe, *smaller.values()])
        if edge is None:
            raise never_offered(self.bet)
        pairs = zip(smaller, after, strict=True)
        return {card: edge - other for card, other in pairs if other is not None}


def less_one_card(shoe: Shoe, detail: Detail) -> dict[str, Shoe]:
    """The shoe without one card of each kind that it holds, if that has an effect of removal."""
    if shoe.replacement or shoe.size <= MOST_CARDS:
        return {}
    whole = Shoe(shoe.counts_by(detail))
    held = [card for card, count in zip(KINDS[detail], whole.counts, strict=True) if count]
    return {str(card): whole.without([card]) for card in held}


def never_offered(bet: Bet) -> InputError:
    return InputError(
        f"{bet.name} is never offered here: no coup fits offered_when = '{bet.offered_when}'. "
        "Check that condition, the shoe and any cards given."
    )


def outcomes(bet: Bet, tableau: Tableau, by_rank: bool = False) -> Outcomes:
    """Compile a bet. `by_rank` asks for a polynomial in the 13 ranks even where values would do."""
    notation = tuple(type(line.pays) for line in bet.lines)
    return _outcomes(bet, notation, rules_for(bet, tableau), by_rank)


@cached
def _outcomes(bet: Bet, notation: tuple[type, ...], tableau: Tableau, by_rank: bool) -> Outcomes:
    """`notation` keeps equal bets apart if one shows "9 for 1" and the other "8 to 1"."""
    with located(bet.name):
        held = tally((LinesThatHold.of(bet),), tableau, (), by_rank)
    each = tuple(Outcome.of(bet, chances) for (chances,) in held.keys)
    if not any(outcome.offered for outcome in each):
        raise never_offered(bet)
    if not in_catalogue(bet):
        for warning in shadowed_lines(bet, tableau):
            warnings.warn(warning, InputWarning, stacklevel=1)
    return Outcomes(bet, held, each)


class _Amounts(NamedTuple):
    """For each outcome, what comes back of an outlay of `scale`, and what is not laid out."""

    scale: int
    handed_back: list[int]
    withheld: list[int]


@cached
def _amounts(compiled: Outcomes) -> _Amounts:
    scale = compiled.scale
    handed_back = [int((each.mean + each.offered) * scale) for each in compiled.each]
    withheld = [int((1 - each.offered) * scale) for each in compiled.each]
    return _Amounts(scale, handed_back, withheld)


def _ratios(counted: Counted, scale: int, handed_back: list[int], withheld: list[int]) -> Ratios:
    """The one place where counts of deals become the edges of many shoes."""
    rows = [counted.total, *counted.deals]

    def outlay_less(amounts: list[int]) -> Array:
        used = [(-amount, row) for amount, row in zip(amounts, rows[1:], strict=True) if amount]
        return weighted_sum(*zip((scale, rows[0]), *used, strict=True))

    dealt = weighted_sum([scale], rows[:1])
    staked = outlay_less(withheld) if any(withheld) else dealt
    lost = outlay_less([back + kept for back, kept in zip(handed_back, withheld, strict=True)])
    return Ratios(lost, staked, dealt)


class _EdgePlan(NamedTuple):
    """The `_Amounts`, for as few outputs as will do."""

    polynomial: Polynomial
    scale: int
    handed_back: list[int]
    withheld: list[int]


@cached
def _edge_plan(compiled: Outcomes) -> _EdgePlan:
    """Outcomes with whole amounts share one output.

    The others are scaled afterwards, since scaling first would push the sums past what floats hold.
    """
    scale, handed_back, withheld = _amounts(compiled)
    back_rows = _rows_by_factor(handed_back, scale)
    withheld_rows = _rows_by_factor(withheld, scale)
    if not back_rows:
        back_rows = {0: [0] * len(handed_back)}
    return _EdgePlan(
        compiled.polynomial.combined([*back_rows.values(), *withheld_rows.values()]),
        scale,
        handed_back=[*back_rows, *(0 for _ in withheld_rows)],
        withheld=[*(0 for _ in back_rows), *withheld_rows],
    )


def _rows_by_factor(amounts: list[int], scale: int) -> dict[int, list[int]]:
    """Rows of small weights that, each times its factor, add up to the amounts."""
    rows: dict[int, list[int]] = {}
    for place, amount in enumerate(amounts):
        if amount:
            factor = amount if amount % scale else scale
            rows.setdefault(factor, [0] * len(amounts))[place] = amount // factor
    return rows
