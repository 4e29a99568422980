"""Several bets at their stakes on one coup."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, combinations, repeat, starmap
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
from exact.language.tally import cards_that_give, labelled_coups, tally_of
from exact.pricing.known import AboutCoup, Known
from exact.pricing.price import by_hits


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
        *(*AboutCoup._json, "bets=_bet_figures", "laid_out", "mean", "variance"),
        *("standard_deviation=distribution._deviation", "distribution=distribution.rows"),
        *("worst_coup", "correlations=_correlation_rows"),
    )

    @property
    def _asked(self) -> Iterable[Bet]:
        return self.bets.values()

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

    def _report(self) -> Report:
        total, names = self.distribution, bet_names(self.bets)
        figures = {
            "Laid out": money(self.laid_out),
            "Mean result": money(total.mean),
            "Standard deviation": money(Root(total.variance)),
            "Most won": money(max(total.nets[-1], Fraction(0))),
            "Most lost": money(max(-total.nets[0], Fraction(0))),
            "Chance of being ahead": percent(1 - total.at_most(0)),
        }
        tables = [figures_table("Summary", figures), self._bets_table()]
        if pairs := self.correlations.items():
            rows = [[names[first], names[second], decimal(x, 4)] for (first, second), x in pairs]
            tables.append(
                Table("Correlations", ["Bet", "With", "Correlation"], rows, naming_columns=2)
            )
        tables.append(distribution_table(total, "The total"))
        notes = ["Results are the bettor's, in money."]
        if any(bet.fee for bet in self.bets.values()):
            notes.append("Fees come on top of the stakes.")
        if any(bet.offered_when for bet in self.bets.values()):
            notes.append("A bet nets nothing in a coup where it is not offered.")
        return Report("A layout, on one coup", self._facts(), tables, notes, self.warnings)

    def _bets_table(self) -> Table:
        names, worst, coup = bet_names(self.bets), self.worst_coup, self.worst_coup.coup
        rows: list[list[Cell]] = []
        for key, own in self.distributions.items():
            figures = [money(own.mean), money(Root(own.variance)), money(worst.nets[key])]
            rows.append(
                [names[key], pays_text(self.bets[key]), unrounded(self.stakes[key]), *figures]
            )
        luck = ", with the draws or lucky cards at their best" if worst.needs_luck else ""
        note = (
            f"The house's worst coup: Player {coup.player} ({coup.player.total}), "
            f"Banker {coup.banker} ({coup.banker.total}){luck}."
        )
        return Table(
            "Bets", ["Bet", "Pays", "Stake", "Mean", "Std dev", "In the worst coup"], rows, note
        )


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
    # Asking for the size has whole coups dealt, so that the worst can be shown.
    terms = (parse_expression("size"), _together(staked))
    with located("The layout"):
        labelled = labelled_coups(terms, known.tableau, known.conditions(terms))
        deals = known.count(terms, tally_of(labelled))
    cases, _ = by_hits(deals.items())
    joint = _Joint.of(staked, cases)

    worst = int(joint.nets.sum(axis=1).argmax())
    hits = list(cases)[worst]
    key = next(key for key in deals if any(each == hits for each, _ in key[-1]))
    coup = deal(cards_that_give(labelled, key, known.shoe), tableau=known.tableau)
    nets = {
        bet.key: Fraction(x, joint.scale) for bet, x in zip(staked, joint.nets[worst], strict=True)
    }
    stakes = {bet.key: stake for bet, stake in staked.items()}
    worst_coup = WorstCoup(coup, nets, needs_luck=len(key[-1]) > 1)
    return Layout(known, {bet.key: bet for bet in staked}, stakes, worst_coup, joint)


def joint_chances(
    bets: Iterable[Bet], shoe: Shoe, tableau: Tableau
) -> dict[tuple[Fraction | None, ...], Fraction]:
    """The chance of each row of nets for a unit on each bet, with None where one is not offered."""
    bets = list(bets)
    cases, _ = by_hits(Known(shoe, tableau).for_bets(bets).count((_together(bets),)).items())
    net = cache(
        lambda at, hits: None if hits is None else payout(bets[at], hits).pays - bets[at].fee
    )
    counts: Counter[tuple[Fraction | None, ...]] = Counter()
    for by_bet, count in cases.items():
        counts[tuple(starmap(net, enumerate(by_bet)))] += count
    total = counts.total()
    return {nets: Fraction(count, total) for nets, count in counts.items()}


def _together(bets: Collection[Bet]) -> Together:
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
    return Together(tuple(map(LinesThatHold.of, bets)))


class _Joint(NamedTuple):
    """`[case, bet]`, in Python integers that are `scale` times the money."""

    nets: Array
    pays: Array  # before any fee
    outlays: Array
    weights: Array
    scale: int

    @classmethod
    def of(cls, staked: dict[Bet, Fraction], cases: Counter[tuple[Hits, ...]]) -> _Joint:
        paid = []
        for (bet, stake), column in zip(staked.items(), zip(*cases, strict=True), strict=True):
            paid.append({x: stake * payout(bet, x).pays for x in set(column) if x is not None})
            if not paid[-1]:
                raise never_offered(bet)
        stakes, fees = list(staked.values()), [stake * bet.fee for bet, stake in staked.items()]
        scale = lcm(*(x.denominator for x in chain(stakes, fees, *map(dict.values, paid))))
        whole = [{hits: int(pay * scale) for hits, pay in each.items()} for each in paid]
        pays = np.array([list(map(dict.get, whole, case, repeat(0))) for case in cases], object)
        is_made = np.array([[hits is not None for hits in case] for case in cases])
        at_stake, in_fees = (is_made * (np.array(x, object) * scale // 1) for x in (stakes, fees))
        return cls(
            pays - in_fees, pays, at_stake + in_fees, np.array([*cases.values()], object), scale
        )

    def mean(self, amounts: Array) -> Fraction:
        """That of the total over the bets."""
        return Fraction(amounts.sum(axis=1) @ self.weights, self.scale * self.weights.sum())

    def distribution(self, nets: Array) -> Distribution:
        weights: Counter[int] = Counter()
        for net, weight in zip(nets.tolist(), self.weights.tolist(), strict=True):
            weights[net] += weight
        return Distribution.of({Fraction(net, self.scale): each for net, each in weights.items()})
