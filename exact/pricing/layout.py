"""Several bets at their stakes on one coup."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from exact.bets.bet import Bet, bet_names, pays_text
from exact.bets.choice import StakesLike, read_stakes
from exact.bets.outcomes import never_offered
from exact.bets.settling import Hits, LinesThatHold, Together, payout
from exact.common.errors import InputError, located, quote
from exact.common.numbers import Number, Root
from exact.display.cells import Cell, decimal, money, percent, unrounded
from exact.display.report import Report, Table, figures_table
from exact.distributions import Distribution, distribution_table
from exact.engine.arithmetic import Array
from exact.game.cards import Cards
from exact.game.coup import Coup, Results, deal
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau, TableauLike
from exact.language.expression import parse_expression
from exact.language.questions import Key
from exact.language.tally import cards_that_give, labelled_coups, tally_of
from exact.pricing.known import AboutCoup, Known


@dataclass(frozen=True)
class WorstCoup:
    """The coup on which the house pays most, and what each bet then nets.

    `needs_luck` says that the cards do not settle it: the draws or lucky cards must fall so too.
    """

    coup: Coup
    nets: dict[str, Fraction]
    needs_luck: bool

    _json = ("net", "player=coup.player", "banker=coup.banker", "needs_luck", "bets=_by_bet")

    @property
    def net(self) -> Fraction:
        return sum(self.nets.values(), Fraction(0))

    @property
    def _by_bet(self) -> dict[str, dict[str, Fraction]]:
        return {key: {"net": net} for key, net in self.nets.items()}


@dataclass(frozen=True)
class Layout(AboutCoup):
    """The bettor's result on one coup, in money. Fees come on top of the stakes.

    `bets`, `stakes` and `distributions` go by each bet's key. A bet nets 0 where it is not offered.
    """

    bets: dict[str, Bet]
    stakes: dict[str, Fraction]
    worst_coup: WorstCoup
    _joint: _Joint = field(repr=False, compare=False)

    _json = (
        "*_known",
        "bets=_bet_figures",
        "laid_out",
        "mean",
        "variance",
        "standard_deviation=_deviation",
        "distribution=distribution.rows",
        "worst_coup",
        "correlations=_correlation_rows",
    )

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
        return self._joint.mean(np.maximum(-self._joint.pays, 0))

    @property
    def _mean_outlay(self) -> Fraction:
        """The stakes and fees of one coup. Nothing is laid out on a bet that is not offered."""
        return self._joint.mean(self._joint.outlays)

    @property
    def _before_fees(self) -> Distribution:
        return self._joint.distribution(self._joint.pays.sum(axis=1))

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

    @property
    def _deviation(self) -> Root:
        return Root(self.variance)

    @property
    def _staked(self) -> dict[str, dict[str, Any]]:
        return {
            key: {"name": bet.name, "stake": self.stakes[key]} for key, bet in self.bets.items()
        }

    @property
    def _bet_figures(self) -> dict[str, dict[str, Any]]:
        return {
            key: self._staked[key]
            | {"mean": own.mean, "variance": own.variance, "standard_deviation": Root(own.variance)}
            for key, own in self.distributions.items()
        }

    @property
    def _correlation_rows(self) -> list[dict[str, Any]]:
        pairs = self.correlations.items()
        return [{"bet": first, "with": second, "correlation": x} for (first, second), x in pairs]

    def _facts(self) -> dict[str, str]:
        return self._known.facts(*self.bets.values())

    def _report(self) -> Report:
        tables = [_summary(self), _bets(self)]
        if self.correlations:
            tables.append(_correlations(self))
        tables.append(distribution_table(self.distribution, "The total"))
        notes = ["Results are exact, in money, and the bettor's."]
        if any(bet.fee for bet in self.bets.values()):
            notes.append("Fees come on top of the stakes.")
        if any(bet.offered_when for bet in self.bets.values()):
            notes.append("A bet nets nothing in a coup where it is not offered.")
        return Report("A layout, on one coup", self._facts(), tables, notes)


def layout(
    bets: StakesLike,
    shoe: Shoe | None = None,
    *,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Layout:
    """Several bets on one coup: their total, the house's worst coup, and how they move together.

    `bets` gives the stake on each, as in {"banker": 100}, or names bets of one unit each. Draws of
    one name, and lucky cards, are shared by the bets that have them.

    >>> layout({"banker": 100, "tie": 10}).distribution.nets
    (Fraction(-110, 1), Fraction(80, 1), Fraction(85, 1))
    """
    staked = read_stakes(bets, commission, tie_pays)
    known = Known.of(shoe, tableau, player, banker, given, after).for_bets(staked)
    _check_shared_chance(staked)
    # Asking for the size has whole coups dealt, so that the worst can be shown.
    terms = (Together(tuple(map(LinesThatHold.of, staked))), parse_expression("size"))
    with located("The layout"):
        labelled = labelled_coups(terms, known.tableau, known.conditions(terms))
        deals = known.count(terms, tally_of(labelled))

    cases = _cases(deals)
    joint = _joint(staked, cases)
    worst = int(joint.nets.sum(axis=1).argmax())
    worst_key = list(cases.values())[worst].key
    keys = [bet.key for bet in staked]
    nets = (Fraction(net, joint.scale) for net in joint.nets[worst])
    worst_coup = WorstCoup(
        coup=deal(cards_that_give(labelled, worst_key, known.shoe), tableau=known.tableau),
        nets=dict(zip(keys, nets, strict=True)),
        needs_luck=len(worst_key[0]) > 1,
    )
    return Layout(
        _known=known,
        bets=dict(zip(keys, staked, strict=True)),
        stakes=dict(zip(keys, staked.values(), strict=True)),
        worst_coup=worst_coup,
        _joint=joint,
    )


def joint_chances(
    bets: Iterable[Bet], shoe: Shoe, tableau: Tableau
) -> dict[tuple[Fraction | None, ...], Fraction]:
    """The chance of each row of nets for a unit on each bet, with None where one is not offered."""
    bets = list(bets)
    _check_shared_chance(bets)
    together = Together(tuple(map(LinesThatHold.of, bets)))
    deals = Known(shoe, tableau).for_bets(bets).count((together,))
    cases = _cases(deals)
    total = sum(case.weight for case in cases.values())
    unit_net = cache(lambda index, hits: _money(bets[index], Fraction(1), hits).net)
    chances: dict[tuple[Fraction | None, ...], Fraction] = defaultdict(Fraction)
    for by_bet, case in cases.items():
        nets = (
            None if hits is None else unit_net(index, hits) for index, hits in enumerate(by_bet)
        )
        chances[tuple(nets)] += Fraction(case.weight, total)
    return chances


def _check_shared_chance(bets: Iterable[Bet]) -> None:
    """What has one name must be one thing, or it could be neither shared nor kept apart."""
    seen: dict[str, tuple[object, Bet]] = {}
    for bet in bets:
        scope = bet.scope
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
    pays: Array  # before any fee
    outlays: Array
    weights: Array
    scale: int

    def mean(self, amounts: Array) -> Fraction:
        """That of the total over the bets."""
        return Fraction(amounts.sum(axis=1) @ self.weights, self.scale * self.weights.sum())

    def distribution(self, nets: Array) -> Distribution:
        weights: Counter[int] = Counter()
        for net, weight in zip(nets.tolist(), self.weights.tolist(), strict=True):
            weights[net] += weight
        return Distribution.of({Fraction(net, self.scale): each for net, each in weights.items()})


class _Money(NamedTuple):
    net: Fraction
    pays: Fraction
    outlay: Fraction


def _money(bet: Bet, stake: Fraction, hits: Hits) -> _Money:
    if hits is None:
        return _Money(Fraction(0), Fraction(0), Fraction(0))
    pays = payout(bet, hits).pays
    return _Money(stake * (pays - bet.fee), stake * pays, stake * (1 + bet.fee))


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
    nets, pays, outlays = np.array(table, object).T
    weights = np.array([case.weight for case in cases.values()], object)
    return _Joint(nets, pays, outlays, weights, scale)


def _summary(layout: Layout) -> Table:
    total = layout.distribution
    figures = {
        "Laid out": money(layout.laid_out),
        "Mean result": money(total.mean),
        "Standard deviation": money(Root(total.variance)),
        "Most won": money(total.nets[-1]),
        "Most lost": money(-total.nets[0]),
        "Chance of being ahead": percent(1 - total.at_most(0)),
    }
    return figures_table("Summary", figures)


def _bets(layout: Layout) -> Table:
    names = bet_names(layout.bets)
    rows: list[list[Cell]] = []
    for key, bet in layout.bets.items():
        own = layout.distributions[key]
        rows.append(
            [
                names[key],
                pays_text(bet),
                unrounded(layout.stakes[key]),
                money(own.mean),
                money(Root(own.variance)),
                money(layout.worst_coup.nets[key]),
            ]
        )
    columns = ["Bet", "Pays", "Stake", "Mean", "Std dev", "In the worst coup"]
    return Table("Bets", columns, rows, _worst_coup_text(layout))


def _worst_coup_text(layout: Layout) -> str:
    coup = layout.worst_coup.coup
    text = (
        f"The house's worst coup: Player {coup.player} ({coup.player.total}), "
        f"Banker {coup.banker} ({coup.banker.total})"
    )
    if layout.worst_coup.needs_luck:
        text += ", with the draws or lucky cards at their best"
    return text + "."


def _correlations(layout: Layout) -> Table:
    names = bet_names(layout.bets)
    rows: list[list[Cell]] = [
        [names[first], names[second], decimal(correlation, 4)]
        for (first, second), correlation in layout.correlations.items()
    ]
    return Table("Correlations", ["Bet", "With", "Correlation"], rows, naming_columns=2)
