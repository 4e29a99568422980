"""Whether a log's shoes look fair."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from sys import float_info

from exact.common.errors import how_many
from exact.common.numbers import Estimate
from exact.game.shoe import Shoe
from exact.logs.checks import evidence
from exact.logs.checks.coup_arrays import CoupArrays
from exact.logs.checks.frequencies import (
    BetFrequencies,
    CardFrequencies,
    Frequency,
    ResultFrequencies,
)
from exact.logs.checks.logged_outcomes import is_main, is_of_game
from exact.logs.checks.repeats import MOST_COUPS, SHORTEST, Repeat, RepeatFinder
from exact.pricing.shoes.priced import Priced, PricingOptions

_ROUNDINGS_IN_A_CHANCE = 100_000  # a bet's chance is a sum over its outcomes, which are fewer


@dataclass(frozen=True)
class FairnessTest:
    """How often one thing happened in a log, and whether a fair shoe would explain that.

    Attributes
    ----------
    kind : {"result", "bet", "card", "repeat"}
        What is counted: coups with a result, coups whose cards let a bet win, cards, or runs of
        cards that repeat earlier ones.
    name : str
        The thing itself.
    trials : int
        The coups or cards in which it could happen.
    observed : int
        The times that it did.
    expected : Estimate or None
        The sum of its exact chances, taken in floats. None for repeats.
    chance_at_most : Fraction
        A bound on the chance that a fair log has any test as far out as this one.
    """

    kind: str
    name: str
    trials: int
    observed: int
    expected: Estimate | None
    chance_at_most: Fraction

    @property
    def suspect(self) -> bool:
        """Whether that chance is 1 in 1,000 or less."""
        return evidence.is_suspect(self.chance_at_most)


@dataclass(frozen=True)
class Fairness:
    """Whether a log's shoes look fair. At most 1 fair log in 1,000 is called suspect.

    Attributes
    ----------
    tests : tuple of FairnessTest
        Those for which the log has any trials.
    repeats : tuple of Repeat
        The first 20 runs of cards that repeat earlier ones beyond chance.
    limits : tuple of str
        What this log cannot tell, and what was left out of the tests.
    """

    tests: tuple[FairnessTest, ...]
    repeats: tuple[Repeat, ...]
    limits: tuple[str, ...]

    @property
    def suspect(self) -> bool:
        """Whether any test is."""
        return any(test.suspect for test in self.tests)


OF_MADE_CASES = Fairness(
    tests=(),
    repeats=(),
    limits=("Fairness is not tested: these are test cases, whose cards were chosen.",),
)


class FairnessCheck:
    """Gathers the tests in one pass. Their number is fixed before any coup is seen."""

    def __init__(self, game: PricingOptions, fresh: Shoe) -> None:
        self._results = ResultFrequencies()
        self._cards = CardFrequencies()
        self._bets = [
            BetFrequencies(bet, place)
            for place, bet in enumerate(game.bets)
            if not is_main(bet) and is_of_game(bet, game.rules)
        ]
        of_bets = sum(len(bet.each) for bet in self._bets)
        self._tests = len(self._results.each) + len(self._cards.each) + of_bets + 1  # for repeats
        self._repeats = RepeatFinder(fresh, evidence.weight_needed(self._tests))
        self._ran_over = 0
        self._without_cards = 0

    def add(self, coups: CoupArrays, priced: Priced) -> None:
        self._results.add(coups, priced.groups)
        self._cards.add(coups, priced.groups)
        self._repeats.add(coups, priced.groups)
        for bet in self._bets:
            bet.add(coups, priced.groups)
        self._ran_over += int(coups.ran_over.sum())
        self._without_cards += int((~coups.whole).sum())

    def fairness(self) -> Fairness:
        """The verdict, once every coup is added."""
        self._repeats.search()
        tests = [self._test("result", frequency) for frequency in self._results.each]
        for bet in self._bets:
            if not bet.incomplete:
                tests += [self._test("bet", frequency) for frequency in bet.each]
        tests += [self._test("card", frequency) for frequency in self._cards.each]
        tests.append(self._repeats_test())
        return Fairness(
            tests=tuple(test for test in tests if test.trials),
            repeats=tuple(self._repeats.listed),
            limits=(self._reach(), *self._left_out()),
        )

    def _test(self, kind: str, frequency: Frequency) -> FairnessTest:
        weight = evidence.evidence(frequency.observed, frequency.expected, frequency.trials)
        roundings = frequency.trials + _ROUNDINGS_IN_A_CHANCE
        error = frequency.expected * roundings * float_info.epsilon
        return FairnessTest(
            kind=kind,
            name=frequency.name,
            trials=frequency.trials,
            observed=frequency.observed,
            expected=Estimate(frequency.expected, error, "enumerated"),
            chance_at_most=evidence.chance_at_most(weight, self._tests),
        )

    def _repeats_test(self) -> FairnessTest:
        return FairnessTest(
            kind="repeat",
            name=f"Repeats of {SHORTEST}+ cards",
            trials=self._repeats.cards,
            observed=self._repeats.found,
            expected=None,
            chance_at_most=evidence.chance_at_most(self._repeats.weight, self._tests),
        )

    def _reach(self) -> str:
        """How large a bias a log of this length could hide."""
        banker = self._results.winners[0]
        coups = how_many(banker.trials, "coup")
        fewest = evidence.fewest_suspect(banker.expected, banker.trials, self._tests)
        if fewest is None:
            return f"This log is too short to tell: Banker could win all of {coups} and pass."
        return (
            f"Banker would have to win {fewest:,} of {coups} to be suspect, where about "
            f"{banker.expected:,.0f} are expected. A smaller bias can pass unseen."
        )

    def _left_out(self) -> Iterator[str]:
        if self._without_cards:
            yield (
                f"The cards of {how_many(self._without_cards, 'coup')} are not known. Any result "
                "that is logged without them is tested at the odds that the known cards leave."
            )
        if self._ran_over:
            yield (
                f"After cards run over, a shoe's odds are not known: "
                f"{how_many(self._ran_over, 'coup')} went only into the search for repeats."
            )
        for bet in self._bets:
            if bet.incomplete:
                yield f"{bet.bet.name} is not tested: it reads more of some coups than is logged."
        if self._repeats.coups_searched > MOST_COUPS:
            yield f"Repeats are sought within each {MOST_COUPS:,} coups, and not between them."
