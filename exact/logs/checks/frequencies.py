"""How often each result, bet and card came up, beside the sum of its exact chances."""

from dataclasses import dataclass

import numpy as np

from exact.bets.bet import Bet
from exact.bets.settling import Outcome
from exact.engine.arithmetic import Array
from exact.engine.deals import BANKER, FIRST_FOUR, PLAYER, counts_by, shoe_sizes
from exact.engine.polynomial import Counted
from exact.game.cards import KINDS, RANKS, SUIT_WORDS, SUITS
from exact.game.coup import WINNERS
from exact.logs.checks.coup_arrays import NO_WINNER, CoupArrays
from exact.logs.checks.logged_outcomes import UNSETTLED, logged_outcomes
from exact.pricing.many_odds import ManyPrices
from exact.pricing.shoes.priced import Group

_TENS = slice(RANKS.index("T"), None)


@dataclass
class Frequency:
    """One thing that either happens or does not at each of some trials."""

    name: str
    trials: int = 0
    observed: int = 0
    expected: float = 0.0

    def add(self, trials: int, observed: int, expected: float) -> None:
        self.trials += int(trials)
        self.observed += int(observed)
        self.expected += float(expected)

    def add_each(self, happened: Array, chances: Array) -> None:
        self.add(len(happened), happened.sum(), chances.sum())


def _add_draws(frequencies: list[Frequency], drawn: Array, expected: Array) -> None:
    """Draws that each gave one of some kinds, with the sum of each kind's chances."""
    observed = np.bincount(drawn, minlength=len(frequencies))
    for frequency, count, chances in zip(frequencies, observed, expected, strict=True):
        frequency.add(len(drawn), count, chances)


def _chances(counted: Counted) -> Array:
    """`[shoe, output]`."""
    chances: Array = (counted.deals / counted.total).astype(np.float64).T
    return chances


def _expected(counts: Array, draws: Array) -> Array:
    """For each kind, its chances summed over so many `draws` from each row of `counts`."""
    expected: Array = (draws / np.maximum(shoe_sizes(counts), 1)) @ counts
    return expected


class ResultFrequencies:
    """The winners, and how often one is the same as in the row above."""

    def __init__(self) -> None:
        self.winners = [Frequency(side.title()) for side in WINNERS]
        self._again = Frequency("Same as the last")
        self.each = [*self.winners, self._again]
        self._last = NO_WINNER

    def add(self, coups: CoupArrays, groups: list[Group]) -> None:
        before = np.concatenate([[self._last], coups.winner[:-1]])
        self._last = coups.winner[-1]
        for rows, odds in groups:
            counts = (coups.winner[rows] != NO_WINNER) & ~coups.ran_over[rows]
            chances = _chances(odds.winners)[counts]
            winner, last = coups.winner[rows][counts], before[rows][counts]
            _add_draws(self.winners, winner, chances.sum(axis=0))
            follows = np.flatnonzero(last != NO_WINNER)
            self._again.add_each(winner[follows] == last[follows], chances[follows, last[follows]])


class CardFrequencies:
    """The values, the ranks of the ten-valued cards, and the suits.

    Cards that are drawn together without replacement vary less than independent ones do, so each
    may be given its chance from before the first of them. Their order then does not matter.
    """

    def __init__(self) -> None:
        self._values = [Frequency(f"Cards worth {card.value}") for card in KINDS["value"]]
        self._tens = [Frequency(f"{rank} among tens") for rank in RANKS[_TENS]]
        self._suits = [Frequency(suit.title()) for suit in SUIT_WORDS]
        self.each = [*self._values, *self._tens, *self._suits]

    def add(self, coups: CoupArrays, groups: list[Group]) -> None:
        for rows, odds in groups:
            counts = coups.whole[rows] & ~coups.ran_over[rows]
            shoes, rows = odds.counts[counts], rows[counts]
            if shoes.shape[1] == len(KINDS["card"]):
                self._add_suits(coups.from_shoe("card")[rows], shoes)
                shoes = counts_by(shoes, "rank")
            if shoes.shape[1] == len(KINDS["rank"]):
                self._add_tens(coups.from_shoe("rank")[rows], shoes)
            self._add_values(coups.from_shoe("value")[rows], shoes, odds.replacement)

    def _add_values(self, values: Array, shoes: Array, replacement: bool) -> None:
        """Whether a third card comes depends on the cards before it, so those first leave."""
        left = counts_by(shoes, "value").copy()
        for seats in (FIRST_FOUR, PLAYER[2:], BANKER[2:]):
            coup, seat = np.nonzero(values[:, seats] >= 0)
            drawn = values[:, seats][coup, seat]
            _add_draws(self._values, drawn, _expected(left, np.bincount(coup, minlength=len(left))))
            if not replacement:
                np.subtract.at(left, (coup, drawn), 1)

    def _add_tens(self, ranks: Array, shoes: Array) -> None:
        """Given which cards are worth 0, their ranks are a draw from the shoe's tens."""
        is_ten = ranks >= _TENS.start
        expected = _expected(shoes[:, _TENS], is_ten.sum(axis=1))
        _add_draws(self._tens, ranks[is_ten] - _TENS.start, expected)

    def _add_suits(self, cards: Array, shoes: Array) -> None:
        """Given a card's rank, its suit is a draw from the shoe's cards of that rank."""
        coup, seat = np.nonzero(cards >= 0)
        rank, suit = np.divmod(cards[coup, seat], len(SUITS))
        by_suit = shoes.reshape(len(shoes), len(RANKS), len(SUITS))
        _add_draws(self._suits, suit, _expected(by_suit[coup, rank], np.ones(len(coup))))


class BetFrequencies:
    """How often the cards let a bet win: on any line, and on each if it has several.

    It is `incomplete` once a legal coup cannot be settled. The coups that can may then be no fair
    sample, as when only those with no tens show their ranks.
    """

    def __init__(self, bet: Bet, place: int) -> None:
        self.bet, self._place = bet, place
        winning = [at for at, line in enumerate(bet.lines) if line.pays is None or line.pays > 0]
        self._lines = [set(winning)]
        self.each = [Frequency(bet.name)]
        if len(winning) > 1:
            self._lines += [{at} for at in winning]
            self.each += [Frequency(f"{bet.name}: {bet.lines[at].name}") for at in winning]
        self.incomplete = False

    def _can_win(self, outcomes: list[Outcome] | tuple[Outcome, ...]) -> Array:
        """`[outcome, frequency]`."""
        table = np.zeros((len(outcomes), len(self.each)), bool)
        for row, outcome in zip(table, outcomes, strict=True):
            won = {line for paid in outcome.weights if paid.pays > 0 for line in paid.lines}
            row[:] = [bool(won & lines) for lines in self._lines]
        return table

    def add(self, coups: CoupArrays, groups: list[Group]) -> None:
        outcomes, of_coup = logged_outcomes(self.bet, coups)
        self.incomplete |= bool((coups.legal & (of_coup == UNSETTLED)).any())
        can_win = self._can_win(outcomes)
        for rows, odds in groups:
            counts = (of_coup[rows] != UNSETTLED) & ~coups.ran_over[rows]
            happened = can_win[of_coup[rows][counts]]
            chances = self._chances(odds.prices[self._place])[counts]
            for column, frequency in enumerate(self.each):
                frequency.add_each(happened[:, column], chances[:, column])

    def _chances(self, prices: ManyPrices) -> Array:
        chances: Array = _chances(prices.counted) @ self._can_win(prices.compiled.each)
        return chances
