"""Whether a log's shoes look fair: how often things came up, and runs of cards that come again.

Let S be the number of times that something happened in n trials, and p the mean of its chances,
each of which was fixed before its trial. For any tilt t, the ratio

    exp(t S) / (1 - p + p exp(t)) ** n

is at most a martingale that starts at 1, and so is its mean over a fixed set of tilts. By Ville's
inequality, the chance that such a mean ever reaches x is at most 1/x. That holds however short the
log is, wherever it stops, and however the chances depend on the earlier coups.

A card's surprise is minus the logarithm of its value's chance, given the cards before it. From any
two places, a fair shoe gives the same values for as long as it takes to gather a surprise of s with
a chance of at most exp(-s). Place j has fewer than j places before it, and the sum of 1 / j**2 from
j = 2 is under 1. So s - 3 log(j) is a weight of evidence for the whole log.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import exp, floor, log, log10
from sys import float_info

import numpy as np

from exact.bets.bet import Bet
from exact.bets.settling import Outcome
from exact.common.errors import how_many
from exact.common.numbers import Estimate
from exact.engine.arithmetic import Array
from exact.engine.polynomial import Counted
from exact.game.cards import RANKS, SUIT_WORDS, SUITS
from exact.game.coup import FEWEST_CARDS, MOST_CARDS, WINNERS
from exact.logs.cells import BLANK
from exact.logs.coups import STOOD, UNSETTLED, VALUE, Coups, is_main, kinds, settled
from exact.logs.shoes import Left, Tables
from exact.pricing.many import Game, Priced

ONE_IN = 1000  # the fair logs of which at most one is called suspect
SHORTEST = 16  # cards in a repeat. At four bits each, their values fill one 64-bit key.
MOST_COUPS = 1_200_000  # that are compared with one another; later ones start afresh
MOST_REPEATS = 20

_SIZES = 2.0 ** (np.arange(-18, 7) / 2)
_TILTS = np.concatenate([-_SIZES, _SIZES])
_MOST_EVIDENCE = log(1e30)
_ROUNDING_MARGIN = 0.01  # far more than floats can add to the logarithm of a ratio
_ROUNDINGS_IN_A_CHANCE = 100_000  # a bet's chance is a sum over its outcomes, which are fewer
_STEPS = 16  # a surprise is kept in a byte, as so many steps to a unit, rounded down
_LOST_ORDER = log(6) / 3  # for each card: a hand in no order stands for up to six that have one
_SLICE = 1 << 16  # keys that are made at a time
_TENS = RANKS.index("T")


def evidence(observed: int, expected: float, trials: int) -> float:
    """The logarithm of the mean ratio. A count that is too low weighs as one that is too high."""
    chance = min(expected / max(trials, 1), 1.0)
    ratios = _TILTS * observed - trials * np.log1p(chance * np.expm1(_TILTS))
    return float(np.logaddexp.reduce(ratios)) - log(len(_TILTS))


def weight_needed(tests: int) -> float:
    """The evidence from which one of so many tests is suspect."""
    return log(ONE_IN * tests) + _ROUNDING_MARGIN


def chance_at_most(weight: float, tests: int) -> Fraction:
    """A bound on the chance that a fair log gives this weight of evidence in any of its tests.

    >>> chance_at_most(log(4_567_000), tests=10), chance_at_most(1.0, tests=10)
    (Fraction(1, 450000), Fraction(1, 1))
    """
    for_all_tests = min(weight - log(tests), _MOST_EVIDENCE + 2 * _ROUNDING_MARGIN)
    one_in = exp(max(0.0, for_all_tests - _ROUNDING_MARGIN))
    unit = 10 ** max(0, floor(log10(one_in)) - 1)  # of its second digit
    return Fraction(1, floor(one_in / unit) * unit)


@dataclass(frozen=True)
class FairnessTest:
    """How often one thing was `observed` in so many `trials`, which are coups or cards.

    Its `kind` is "result", "bet", "card" or "repeat". `expected` is the sum of its exact chances;
    for a card, the sum of its shares of the fresh shoes; for repeats it is None.
    `chance_at_most` bounds the chance that a fair log has any test as far out as this one.
    """

    kind: str
    name: str
    trials: int
    observed: int
    expected: Estimate | None
    chance_at_most: Fraction
    _is_high: bool = field(default=True, repr=False)  # beside the sum of its exact chances

    _json = ("kind", "name", "trials", "observed", "expected", "chance_at_most", "suspect")

    @property
    def suspect(self) -> bool:
        """Whether that chance is 1 in 1,000 or less."""
        return self.chance_at_most <= Fraction(1, ONE_IN)


@dataclass(frozen=True)
class Repeat:
    """A run of so many `cards`, from a `coup` on, whose values came before in the same order."""

    coup: int
    earlier_coup: int
    cards: int


@dataclass(frozen=True)
class Fairness:
    """The `tests` that had any trials, the first 20 `repeats`, and what this log cannot tell."""

    tests: tuple[FairnessTest, ...]
    repeats: tuple[Repeat, ...]
    limits: tuple[str, ...]

    _json = ("suspect", "tests", "repeats", "limits")

    @property
    def suspect(self) -> bool:
        """Whether any test is. That is so of at most 1 fair log in 1,000."""
        return any(test.suspect for test in self.tests)


class _Counts:
    """Some things that share their trials: how often each came, and the sum of its chances."""

    def __init__(self, kind: str, names: Sequence[str]) -> None:
        self.kind, self.names, self.trials = kind, names, 0
        self.observed, self.chances = np.zeros(len(names), np.int64), np.zeros(len(names))

    def add(self, trials: int, observed: Array, chances: Array) -> None:
        self.trials += trials
        self.observed += observed
        self.chances += chances

    def expected(self) -> Array:
        return self.chances

    def tests(self, tests: int) -> Iterator[FairnessTest]:
        error = (self.trials + _ROUNDINGS_IN_A_CHANCE) * float_info.epsilon
        figures = (each.tolist() for each in (self.observed, self.chances, self.expected()))
        for name, observed, chances, expected in zip(self.names, *figures, strict=True):
            bound = chance_at_most(evidence(observed, chances, self.trials), tests)
            shown = Estimate(expected, expected * error, "enumerated")
            yield FairnessTest(
                self.kind, name, self.trials, observed, shown, bound, observed > chances
            )


class _CardCounts(_Counts):
    """A card that never comes grows ever likelier, so its chances may add up to more than the
    shoes held. It is tested by them, but what is expected is its share of the fresh shoes."""

    def __init__(self, names: Sequence[str], fresh: Array) -> None:
        super().__init__("card", names)
        self._shares, self._in_first = fresh / np.maximum(fresh.sum(axis=1, keepdims=True), 1), 0

    def add_cards(self, drawn: Array, is_first: Array, chances: Array) -> None:
        """`is_first` marks the cards that were drawn from the log's first shoe."""
        self.add(len(drawn), np.bincount(drawn, minlength=len(self.names)), chances)
        self._in_first += int(is_first.sum())

    def expected(self) -> Array:
        expected: Array = [self._in_first, self.trials - self._in_first] @ self._shares
        return expected


def _chances(counted: Counted) -> Array:
    """`[output, shoe]`."""
    return np.asarray(counted.deals / counted.total, np.float64)


class _BetCounts(_Counts):
    """How often the cards let a bet win: on any line, and on each if it has several."""

    def __init__(self, bet: Bet) -> None:
        lines = [at for at, line in enumerate(bet.lines) if line.pays is None or line.pays > 0]
        singly = lines if len(lines) > 1 else []
        super().__init__("bet", [bet.name, *(f"{bet.name}: {bet.lines[at].name}" for at in singly)])
        self.bet, self._lines = bet, [set(lines), *({at} for at in singly)]

    def can_win(self, outcomes: Sequence[Outcome]) -> Array:
        """`[outcome, thing]`."""
        won = [{at for paid in x.weights if paid.pays > 0 for at in paid.lines} for x in outcomes]
        table = [[bool(each & lines) for lines in self._lines] for each in won]
        return np.array(table, bool).reshape(-1, len(self.names))


def _keys(values: Array) -> Array:
    """For each place, the values of the SHORTEST cards from there on, as one number."""
    keys = values.astype(np.uint64)
    for cards in (1, 2, 4, 8):
        keys = (keys[:-cards] << np.uint64(4 * cards)) | keys[cards:]
    return keys


def _distances(values: Array) -> Array:
    """For each place, how far back its key first occurred. 0 if this is the first time."""
    places = max(len(values) - SHORTEST + 1, 0)
    slices = [slice(at, at + _SLICE + SHORTEST - 1) for at in range(0, places, _SLICE)]
    keys = np.empty(places, np.uint64)
    for each in slices:
        keys[each.start : each.start + _SLICE] = _keys(values[each])
    keys.sort()
    is_again = keys[1:] == keys[:-1]
    is_again[1:] &= ~is_again[:-1]  # once is enough
    keys = keys[1:][is_again]
    first, distances = np.full(len(keys), places, np.int32), np.zeros(places, np.int32)
    # A table of the repeated keys' hashes rules out most places more quickly than a search.
    is_hash, prime = np.zeros(1 << 20, bool), np.uint64(1_048_573)
    is_hash[keys % prime] = True
    for each in slices if len(keys) else ():
        own = _keys(values[each])
        likely = np.flatnonzero(is_hash[own % prime])
        likely = likely[np.argsort(own[likely])]  # a search for keys in order stays in the cache
        found = np.minimum(keys.searchsorted(own[likely]), len(keys) - 1)
        is_match = keys[found] == own[likely]
        found, at = found[is_match], (each.start + likely[is_match]).astype(np.int32)
        np.minimum.at(first, found, at)
        distances[at] = at - first[found]
    return distances


class _Repeats:
    """Keeps 16 bytes a coup, and searches them when it is full and when it is told to."""

    def __init__(self, least_weight: float) -> None:
        self._least_weight = least_weight  # a run with less is put down to chance
        self._held: list[tuple[Array, Array, Array]] = []
        self.coups = self._searched = self.cards = self.found = 0
        self.weight = 0.0
        self.listed: list[Repeat] = []

    def add(self, values: Array, surprise: Array, streams: Array) -> None:
        """The first two are by coup and seat."""
        steps = np.clip(surprise * _STEPS, 0, 255).astype(np.uint8)
        self._held.append((values.astype(np.uint8), steps, streams.astype(np.int32)))
        self.coups += len(values)
        if self.coups - self._searched >= MOST_COUPS:
            self.search()

    def search(self) -> None:
        """Compare the coups that are held, table by table, and let them go."""
        if not self._held:
            return
        values, surprise, streams = map(np.concatenate, zip(*self._held, strict=True))
        self._held = []
        order = np.argsort(streams, kind="stable").astype(np.int32)
        values, surprise = values.take(order, axis=0), surprise.take(order, axis=0)
        is_dealt = values != STOOD
        values, surprise = values[is_dealt], surprise[is_dealt]
        distances = _distances(values)
        padded = np.pad(distances, 1)
        edges = np.flatnonzero(padded[1:] != padded[:-1])
        is_run = distances[edges[:-1]] > 0
        starts, ends = edges[:-1][is_run], edges[1:][is_run] + SHORTEST - 1
        gathered = np.zeros(len(surprise) + 1, np.int32)
        np.cumsum(surprise, out=gathered[1:])
        weights = (gathered[ends] - gathered[starts]) / _STEPS - 3 * np.log(self.cards + starts + 1)
        self.weight = float(weights.max(initial=self.weight))
        telling = np.flatnonzero(weights >= self._least_weight)
        self.found += len(telling)
        coup_ends = np.cumsum(is_dealt @ np.ones(MOST_CARDS, np.int8), dtype=np.int32)
        for run in telling[: MOST_REPEATS - len(self.listed)].tolist():
            cards = [starts[run] - distances[starts[run]], starts[run]]
            coups = self._searched + order[coup_ends.searchsorted(cards, "right")] + 1
            self.listed.append(
                Repeat(int(max(coups)), int(min(coups)), int(ends[run] - starts[run]))
            )
        self.cards += len(values)
        self._searched = self.coups


class FairnessCheck:
    """Gathers the tests in one pass. Their number is fixed before any coup is seen."""

    def __init__(self, game: Game, tables: Tables) -> None:
        self._replacement, self._fresh = game.replacement, tables.fresh("value")[1]
        self._results = _Counts("result", [side.title() for side in WINNERS])
        self._again = _Counts("result", ["Same as the last"])
        self._bets = {at: _BetCounts(bet) for at, bet in enumerate(game.bets) if not is_main(bet)}
        suits = tables.fresh("card").reshape(2, -1, len(SUITS)).sum(axis=1)
        tens = [f"{rank} among tens" for rank in RANKS[_TENS:]]
        self._values = _CardCounts([f"Cards worth {x}" for x in range(10)], tables.fresh("value"))
        self._tens = _CardCounts(tens, tables.fresh("rank")[:, _TENS:])
        self._suits = _CardCounts([suit.title() for suit in SUIT_WORDS], suits)
        self._counts = [self._results, self._again, *self._bets.values()]
        self._counts += [self._values, self._tens, self._suits]
        self._tests = sum(len(each.names) for each in self._counts) + 1  # for repeats
        self._repeats = _Repeats(weight_needed(self._tests))
        # The coups that settle these may be no fair sample, as when only some show their ranks.
        self._incomplete: dict[_BetCounts, None] = {}
        self._last = BLANK
        self._ran_over = self._without_cards = 0

    def add(self, coups: Coups, left: Left, priced: Priced) -> None:
        self._add_coups(coups, ~left.ran_over, priced)
        self._add_values(coups, left)
        self._add_ranks_and_suits(coups, left)
        self._ran_over += int(left.ran_over.sum())
        self._without_cards += int((~coups.whole).sum())

    def _add_coups(self, coups: Coups, is_known: Array, priced: Priced) -> None:
        before = np.concatenate([[self._last], coups.winner[:-1]])
        self._last = coups.winner[-1]
        for rows, odds in priced.groups:
            chances, winner, last = _chances(odds.winners), coups.winner[rows], before[rows]
            counts = (winner != BLANK) & is_known[rows]
            observed = np.bincount(winner[counts], minlength=len(WINNERS))
            self._results.add(int(counts.sum()), observed, chances @ counts)
            at = np.flatnonzero(counts & (last != BLANK))
            self._again.add(len(at), (winner == last)[at].sum(), chances[last[at], at].sum())
        for index, bet in self._bets.items():
            outcomes, of_coup = settled(bet.bet, coups)
            if (coups.legal & (of_coup == UNSETTLED)).any():
                self._incomplete[bet] = None
            for rows, odds in priced.groups:
                counts = (of_coup[rows] != UNSETTLED) & is_known[rows] & coups.legal[rows]
                prices, won = odds.prices[index], bet.can_win(outcomes)[of_coup[rows][counts]]
                expected = _chances(prices.counted) @ counts @ bet.can_win(prices.compiled.each)
                bet.add(len(won), won.sum(axis=0), expected)

    def _add_values(self, coups: Coups, left: Left) -> None:
        """Cards that are drawn together vary less than independent ones do, so the first four
        may each have their chance from before the coup. Whether a third comes depends on those."""
        values, index = VALUE[coups.seats.T], np.arange(len(coups))
        shoes = np.zeros((STOOD + 1, len(coups)))
        shoes[:STOOD] = np.where(left.ran_over, self._fresh[:, None], left.by("value"))
        sizes, surprise = shoes.sum(axis=0), np.zeros(values.shape)
        for seat, drawn in enumerate(values):
            is_dealt = drawn != STOOD
            if seat == 0 or seat >= FEWEST_CARDS:
                together = values[seat : max(seat + 1, FEWEST_CARDS)]
                counts = (together != STOOD) & ~left.ran_over
                expected = shoes[:STOOD] @ (counts.sum(axis=0) / np.maximum(sizes, 1))
                self._values.add_cards(together[counts], counts & left.is_first, expected)
            held = shoes[drawn, index]
            is_dealt &= held > 0
            surprise[seat] = np.log(np.maximum(sizes, 1) / np.maximum(held, 1)) * is_dealt
            if not self._replacement and seat < MOST_CARDS - 1:
                shoes[drawn, index] = held - is_dealt
                sizes -= is_dealt
        surprise -= _LOST_ORDER * (coups.is_guess | (not coups.ordered))
        self._repeats.add(values.T, surprise.T, coups.streams)

    def _add_ranks_and_suits(self, coups: Coups, left: Left) -> None:
        """Given that a card is a ten, its rank is a draw from the shoe's tens. Likewise suits."""
        known = np.where(left.ran_over, 0, left.known)[:, None]
        ranks = kinds("rank")[coups.seats]
        is_ten, tens = (ranks >= _TENS) & (known > 0), left.by("rank")[_TENS:].astype(float)
        expected = tens @ (is_ten.sum(axis=1) / np.maximum(tens.sum(axis=0), 1))
        self._tens.add_cards(ranks[is_ten] - _TENS, is_ten[left.is_first], expected)
        cards = kinds("card")[coups.seats]
        at = np.flatnonzero((cards >= 0) & (known > 1))
        if not len(at):
            return
        coup, (rank, suit) = at // MOST_CARDS, np.divmod(cards.take(at), len(SUITS))
        by_suit = left.by("card").T.astype(float).reshape(-1, len(SUITS))
        weights = np.bincount(coup * len(RANKS) + rank, minlength=len(by_suit))
        expected = weights / np.maximum(by_suit @ np.ones(len(SUITS)), 1) @ by_suit
        self._suits.add_cards(suit, left.is_first[coup], expected)

    def fairness(self) -> Fairness:
        """The verdict, once every coup is added."""
        repeats, number = self._repeats, self._tests
        repeats.search()
        sound = (each for each in self._counts if each not in self._incomplete)
        tests = [test for each in sound for test in each.tests(number)]
        bound, name = chance_at_most(repeats.weight, number), f"Repeats of {SHORTEST}+ cards"
        tests.append(FairnessTest("repeat", name, repeats.cards, repeats.found, None, bound))
        tried = tuple(test for test in tests if test.trials)
        return Fairness(tried, tuple(repeats.listed), tuple(self._limits()))

    def _limits(self) -> Iterator[str]:
        trials, expected = self._results.trials, float(self._results.chances[0])
        counts, needed = range(floor(expected) + 1, trials + 1), weight_needed(self._tests)
        at = bisect_left(counts, True, key=lambda wins: evidence(wins, expected, trials) >= needed)
        coups = how_many(trials, "coup")
        if at == len(counts):
            yield f"This log is too short to tell: Banker could win all of {coups} and pass."
        else:
            yield (
                f"Banker would have to win {counts[at]:,} of {coups} to be suspect, where about "
                f"{expected:,.0f} are expected. A smaller bias can pass unseen."
            )
        if 0 < self._without_cards < self._repeats.coups:
            yield (
                f"The cards of {how_many(self._without_cards, 'coup')} are not known. Any result "
                "that is logged without them is tested at the odds that the known cards leave."
            )
        if self._ran_over:
            yield (
                "After cards run over, a shoe's odds are not known: "
                f"{how_many(self._ran_over, 'coup')} went only into the search for repeats."
            )
        for bet in self._incomplete:
            yield f"{bet.bet.name} is not tested: it reads more of some coups than is logged."
        if self._repeats.coups > MOST_COUPS:
            yield f"Repeats are sought within each {MOST_COUPS:,} coups, and not between them."
