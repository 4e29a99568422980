"""Several bets at their stakes on one coup."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import lcm
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.choice import StakesLike, read_stakes
from exact.bets.outcomes import never_offered, one_game
from exact.bets.pays import scope_of
from exact.bets.settling import Hits, LinesThatHold, Together, payout
from exact.common.errors import InputError, located, quote
from exact.common.numbers import Number, Root
from exact.display.report import Report
from exact.display.shown import Shown
from exact.distributions import Distribution
from exact.engine.arithmetic import Array
from exact.game.coup import Coup, deal
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.expression import parse_expression
from exact.language.questions import Key
from exact.language.tally import cards_that_give, labelled_coups, tally_of


@dataclass(frozen=True)
class WorstCoup:
    """The coup on which the house pays most, and what each bet then nets.

    `needs_luck` says that the cards do not settle it: the draws or lucky cards must fall so too.
    """

    coup: Coup
    nets: dict[str, Fraction]
    needs_luck: bool


@dataclass(frozen=True, eq=False)
class Layout(Shown):
    """The bettor's result on one coup, in money. Fees come on top of the stakes.

    `bets`, `stakes` and `distributions` go by each bet's key. A bet nets 0 where it is not offered.
    """

    shoe: Shoe
    tableau: Tableau
    bets: dict[str, Bet]
    stakes: dict[str, Fraction]
    worst_coup: WorstCoup
    _joint: _Joint = field(repr=False)

    @cached_property
    def distribution(self) -> Distribution:
        """Of the total."""
        return self._joint.distribution(self._joint.nets.sum(axis=1))

    @cached_property
    def distributions(self) -> dict[str, Distribution]:
        """Of each bet's own net."""
        columns = zip(self.bets, self._joint.nets.T, strict=True)
        return {key: self._joint.distribution(nets) for key, nets in columns}

    @property
    def mean(self) -> Fraction:
        return self.distribution.mean

    @property
    def variance(self) -> Fraction:
        return self.distribution.variance

    @property
    def standard_deviation(self) -> float:
        return self.distribution.standard_deviation

    @property
    def laid_out(self) -> Fraction:
        """The stakes and their fees."""
        outlays = (self.stakes[key] * (1 + bet.fee) for key, bet in self.bets.items())
        return sum(outlays, Fraction(0))

    @property
    def expected_stakes_lost(self) -> Fraction:
        """The stakes that the house takes in a coup, on average. Rolling commission is on these."""
        joint = self._joint
        lost = joint.stakes_lost.sum(axis=1) @ joint.weights
        return Fraction(lost, joint.scale * joint.weights.sum())

    @cached_property
    def correlations(self) -> dict[tuple[str, str], Root | None]:
        """For each pair of bets. None if one of them always nets the same."""
        nets, weights = self._joint.nets, self._joint.weights
        sums = weights @ nets
        covariances = weights.sum() * ((nets.T * weights) @ nets) - np.outer(sums, sums)
        found: dict[tuple[str, str], Root | None] = {}
        for (i, first), (j, second) in combinations(enumerate(self.bets), 2):
            spread = covariances[i, i] * covariances[j, j]
            signed_square = covariances[i, j] * abs(covariances[i, j])
            found[first, second] = Root(Fraction(signed_square, spread)) if spread else None
        return found

    def _report(self) -> Report:
        from exact.pricing.layout_view import layout_report

        return layout_report(self)


def layout(
    bets: StakesLike,
    shoe: Shoe | None = None,
    *,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
) -> Layout:
    """Several bets on one coup: their total, the house's worst coup, and how they move together.

    Draws of one name, and lucky cards, are shared by the bets that have them.

    Parameters
    ----------
    bets : mapping or iterable
        The stake on each bet, as in {"banker": 100}; or bets, at one unit each.
    shoe : Shoe, optional
        Eight fresh decks by default.
    commission : number or str, optional
        On the bet "banker", as in "4%".
    tie_pays : number or str, optional
        The pay of the bet "tie", as in 9.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Layout

    Examples
    --------
    >>> layout({"banker": 100, "tie": 10}).distribution.nets
    (Fraction(-110, 1), Fraction(80, 1), Fraction(85, 1))
    """
    staked, shoe = read_stakes(bets, commission, tie_pays), as_shoe(shoe)
    rules = one_game(staked, as_tableau(tableau))
    _check_shared_chance(staked)
    # Asking for the size has whole coups dealt, so that the worst can be shown.
    terms = (Together(tuple(map(LinesThatHold.of, staked))), parse_expression("size"))
    with located("The layout"):
        labelled = labelled_coups(terms, rules)
        deals = tally_of(labelled).count(shoe)

    cases = _cases(deals)
    joint = _joint(staked, cases)
    worst = int(joint.nets.sum(axis=1).argmax())
    worst_key = list(cases.values())[worst].key
    keys = [bet.key for bet in staked]
    nets = (Fraction(net, joint.scale) for net in joint.nets[worst])
    worst_coup = WorstCoup(
        coup=deal(cards_that_give(labelled, worst_key, shoe), tableau=rules),
        nets=dict(zip(keys, nets, strict=True)),
        needs_luck=len(worst_key[0]) > 1,
    )
    return Layout(
        shoe=shoe,
        tableau=rules,
        bets=dict(zip(keys, staked, strict=True)),
        stakes=dict(zip(keys, staked.values(), strict=True)),
        worst_coup=worst_coup,
        _joint=joint,
    )


def _check_shared_chance(bets: Iterable[Bet]) -> None:
    """What has one name must be one thing, or it could be neither shared nor kept apart."""
    seen: dict[str, tuple[object, Bet]] = {}
    for bet in bets:
        scope = scope_of(bet)
        named: dict[str, object] = {f"the draw {quote(draw.name)}": draw for draw in scope.draws}
        if scope.lucky_cards:
            named["[lucky_cards]"] = scope.lucky_cards
        for name, definition in named.items():
            earlier, owner = seen.setdefault(name, (definition, bet))
            if earlier != definition:
                raise InputError(
                    f"{owner.name} and {bet.name} define {name} differently, but on one coup they "
                    "share it. Write it alike in both, or give different draws different names."
                )


class _Case(NamedTuple):
    """How likely a set of hits is, and the key of some coups that can give it."""

    weight: int
    key: Key


def _cases(deals: Counter[Key]) -> dict[tuple[Hits, ...], _Case]:
    scale = lcm(*{chance.denominator for key in deals for _, chance in key[0]})
    cases: dict[tuple[Hits, ...], _Case] = {}
    for key, count in deals.items():
        for hits, chance in key[0]:
            weight = count * chance.numerator * (scale // chance.denominator)
            earlier = cases.get(hits, _Case(0, key))
            cases[hits] = _Case(earlier.weight + weight, earlier.key)
    return cases


class _Joint(NamedTuple):
    """`[case, bet]`, in Python integers that are `scale` times the money."""

    nets: Array
    stakes_lost: Array
    weights: Array
    scale: int

    def distribution(self, nets: Array) -> Distribution:
        weights: Counter[int] = Counter()
        for net, weight in zip(nets.tolist(), self.weights.tolist(), strict=True):
            weights[net] += weight
        return Distribution.of({Fraction(net, self.scale): each for net, each in weights.items()})


class _Money(NamedTuple):
    net: Fraction
    stake_lost: Fraction


def _money(bet: Bet, stake: Fraction, hits: Hits) -> _Money:
    if hits is None:
        return _Money(Fraction(0), Fraction(0))
    pays = payout(bet, hits).pays
    return _Money(net=stake * (pays - bet.fee), stake_lost=stake * max(-pays, Fraction(0)))


def _joint(staked: dict[Bet, Fraction], cases: dict[tuple[Hits, ...], _Case]) -> _Joint:
    hits_by_bet = list(zip(*cases, strict=True))
    money_by_bet = []
    for (bet, stake), column in zip(staked.items(), hits_by_bet, strict=True):
        if set(column) == {None}:
            raise never_offered(bet)
        money_by_bet.append({hits: _money(bet, stake, hits) for hits in set(column)})

    amounts = [each for by_hits in money_by_bet for money in by_hits.values() for each in money]
    scale = lcm(*(amount.denominator for amount in amounts))
    table = []
    for by_hits, column in zip(money_by_bet, hits_by_bet, strict=True):
        whole = {hits: [int(each * scale) for each in money] for hits, money in by_hits.items()}
        table.append([whole[hits] for hits in column])
    nets, stakes_lost = np.array(table, object).T
    weights = np.array([case.weight for case in cases.values()], object)
    return _Joint(nets, stakes_lost, weights, scale)
