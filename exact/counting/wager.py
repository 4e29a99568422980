"""A bet as it is really offered, and its return from the cards that the bettor has not seen.

A unit is one laid out, stake and fee together. A bet that is not offered nets 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import lcm, perm
from typing import Literal, NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.outcomes import Outcomes, outcomes, rules_for
from exact.bets.settling import LinesThatHold, detail_to_settle, settle_many
from exact.common.errors import InputError, located, some_of
from exact.common.numbers import decimal_text
from exact.common.progress import OnProgress
from exact.counting.dealing import outside_kinds, seated, totals
from exact.engine.arithmetic import Array, integer_type
from exact.engine.deals import BANKER, FIRST_FOUR, PLAYER, SHAPES, Seats
from exact.game.cards import KINDS, Detail, finest
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.circuit import Circuit, needed
from exact.language.questions import differ_by_shape, roots_of, seats_read
from exact.language.tally import UNDRAWN, questions_of
from exact.language.values import truth
from exact.language.vocabulary import Vocabulary
from exact.pricing.many import ManyPrices, Ratios
from exact.pricing.price import price

COSTLY = 1_000_000  # the effort of one exact return, past which few coups can get one

_MOST_DEALS = 13**6  # that are all settled, for a bet offered in mid-coup
_EFFORT_TO_SETTLE = 2000  # one deal
_CELLS_AT_ONCE = 500_000

# What is face up once a seat's card is. Player's hand may be turned before any of Banker's.
_FACE_UP_WITH = {0: (0,), 1: (0, 1), 2: (0, 2), 3: FIRST_FOUR, 4: (*FIRST_FOUR, 4)}
_FACE_UP_TEXT = {
    (0,): "Player's first card",
    (0, 1): "each side's first card",
    (0, 2): "Player's first two cards",
    (0, 1, 2): "the first three cards",
    FIRST_FOUR: "the first four cards",
    (*FIRST_FOUR, 4): "the first four cards and any third of Player's",
}

Moment = Literal["offered", "mean", "mean_square"]


class GoodOffers(NamedTuple):
    """The offers that favour the bettor off the top, and what they win for each coup dealt.

    `table` marks them by the kinds of card shown, and `totals` are Player's and Banker's in them.
    """

    table: Array
    gain: Fraction
    totals: list[list[int]]


@dataclass(frozen=True)
class Wager:
    """A bet in its own game, from one shoe. It holds nothing compiled, so it can be pickled.

    `face_up` are the seats whose cards are on the table when the bet is offered. `shows_draw` says
    whether the offer also gives away something of a draw that the pay depends on.
    """

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    face_up: Seats
    shows_draw: bool
    house_edge: Fraction
    deviation: float  # of the result of a bet, off the top

    @classmethod
    def of(cls, bet: Bet, shoe: Shoe, tableau: Tableau) -> Wager:
        if shoe.replacement:
            raise InputError(
                "A shoe that is infinite or dealt with replacement never changes, so there is "
                "nothing to count. Use a finite shoe."
            )
        rules = rules_for(bet, tableau)
        priced = price(bet, shoe, rules)
        wager = cls(
            bet,
            shoe,
            rules,
            *what_the_offer_shows(bet),
            priced.house_edge,
            priced.standard_deviation,
        )
        wager.counts(wager.needs)
        return wager

    @property
    def outcomes(self) -> Outcomes:
        return outcomes(self.bet, self.tableau)

    @cached_property
    def needs(self) -> Detail:
        """The detail in which cards must be told apart."""
        return finest([self.outcomes.needs, detail_to_settle(self.bet)])

    def counts(self, detail: Detail) -> tuple[int, ...]:
        """The shoe's counts. Refused, with the bet's name, if they are not known so well."""
        with located(self.bet.name):
            return self.shoe.counts_by(detail)

    @property
    def shown(self) -> Seats:
        """The seats of the shoe's cards that the bettor sees before deciding."""
        return from_the_shoe(self.face_up, self.tableau)

    @property
    def shown_text(self) -> str:
        return _FACE_UP_TEXT[self.face_up] if self.shown else ""

    @cached_property
    def seats(self) -> Seats:
        """The seats of the shoe's cards that are shown, or that the bet can depend on."""
        by_shape = questions_of((LinesThatHold.of(self.bet),))
        read = SHAPES[-1] if differ_by_shape(by_shape) else seats_read(roots_of(by_shape))
        return from_the_shoe(tuple(sorted({*read, *self.shown})), self.tableau)

    @property
    def effort(self) -> int:
        """The work of one coup's exact return. Coups that show the same cards share theirs."""
        kinds = len(KINDS[self.needs])
        if not self.shown:
            return self.outcomes.polynomial.effort
        if kinds ** len(self.seats) <= _MOST_DEALS:
            return 1
        hidden = set(self.seats) - set(self.shown).intersection(FIRST_FOUR)
        return max(COSTLY + 1, _EFFORT_TO_SETTLE * int(kinds ** len(hidden)))

    @property
    def is_costly(self) -> bool:
        return self.effort > COSTLY

    def before_the_coup(
        self, unseen: Array, moment: Moment = "mean", progress: OnProgress = None
    ) -> Array:
        """For each row of counts, the exact mean net, or its mean square, as a float."""
        if not len(unseen):
            return np.zeros(0)
        prices = ManyPrices(self.bet, unseen, self.tableau, progress=progress)
        means: Array = getattr(prices, moment).floats()
        return means

    def _settled(self, cards: Array, detail: Detail, moment: Moment) -> tuple[Array, Array]:
        """The amount of each outcome, as a Fraction, and the outcome of each six cards."""
        settled = settle_many(self.bet, seated(cards, detail, self.tableau), detail)
        return np.array([getattr(each, moment) for each in settled.outcomes]), settled.of_coup

    def results(self, cards: Array, detail: Detail, moment: Moment) -> Array:
        """What the bet comes to when it is dealt from each six cards, as a mean over any draws."""
        if not len(cards):
            return np.zeros(0)
        amounts, of_coup = self._settled(cards, detail, moment)
        results: Array = amounts.astype(np.float64)[of_coup]
        return results

    def as_needed(self, detail: Detail) -> Array:
        """For each kind in this detail, its index among the kinds that the bet tells apart."""
        kinds = KINDS[self.needs]
        return np.array([kinds.index(kind.blurred(self.needs)) for kind in KINDS[detail]], np.int8)

    def after_the_offer(self, cards: Array, unseen: Array, moment: Moment = "mean") -> Ratios:
        """The exact mean net, or its mean square, once the offer has shown its cards.

        Each coup has six `cards`, of which only those shown are read, and the counts that were
        `unseen` before it. Both are in the detail that the bet needs.
        """
        means = Ratios(np.zeros(len(cards), object), np.ones(len(cards), object))
        offered = self.results(cards, self.needs, "offered") > 0
        player_stands = seated(cards, self.needs, self.tableau)[:, PLAYER[2]] == UNDRAWN
        fewer = player_stands & (PLAYER[2] in self.shown)  # these coups show one card less
        for shown, among in ((self.shown, ~fewer), (self.shown[:-1], fewer)):
            if not len(coups := np.flatnonzero(offered & among)):
                continue
            for chosen, sums, deals in self._finished(cards[coups], unseen[coups], shown, moment):
                means.numerator[coups[chosen]] = sums
                means.denominator[coups[chosen]] = deals
        return means

    def _finished(
        self, cards: Array, unseen: Array, shown: Seats, moment: Moment
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Some coups at a time, with their amount summed over every way to finish, and its scale.

        Each different set of cards shown is finished once, with every sequence of kinds. That gives
        a polynomial in the unseen counts, with a term for each multiset of the cards to come.
        """
        kinds = len(KINDS[self.needs])
        hidden = [seat for seat in self.seats if seat not in shown] or [BANKER[2]]
        endings = _sequences(kinds, len(hidden))
        multisets, of_ending, orderings = np.unique(
            np.sort(endings), axis=0, return_inverse=True, return_counts=True
        )
        endings = endings[of_ending.ravel().argsort()]
        starts = orderings.cumsum() - orderings
        codes = np.ravel_multi_index(tuple(cards.T[list(shown)]), (kinds,) * len(shown))
        _, examples, of_coup = np.unique(codes, return_index=True, return_inverse=True)

        for views in _blocks(np.arange(len(examples)), len(endings)):
            deals = np.repeat(cards[examples[views], None], len(endings), axis=1)
            deals[:, :, hidden] = endings
            amounts, of_deal = self._settled(deals.reshape(-1, MOST_CARDS), self.needs, moment)
            scale = lcm(*(amount.denominator for amount in amounts))
            whole = [int(amount * scale) for amount in amounts]
            dtype = integer_type(max(scale, *map(abs, whole)) * self.shoe.size ** len(hidden))
            by_ending: Array = np.array(whole, dtype)[of_deal].reshape(len(views), -1)
            coefficients = np.add.reduceat(by_ending, starts, axis=1)
            for coups in _blocks(np.flatnonzero(np.isin(of_coup, views)), len(multisets)):
                left = unseen[coups].astype(np.int64)
                for seat in shown:
                    left[np.arange(len(coups)), cards[coups, seat]] -= 1
                terms = coefficients[of_coup[coups] - views[0]]
                ways: Array = np.full(len(coups), scale, dtype)
                for dealt, kind in enumerate(multisets.T):
                    terms *= left[:, kind] - (multisets.T[:dealt] == kind).sum(axis=0)
                    ways *= left.sum(axis=1) - dealt
                yield coups, terms.sum(axis=1), ways

    @cached_property
    def good_offers(self) -> GoodOffers | None:
        """None if no offer favours the bettor off the top, or if finding out costs too much."""
        if not self.shown or self.is_costly:
            return None
        counts = np.array(self.counts(self.needs))
        views = _sequences(len(counts), len(self.shown))
        ways = np.ones(len(views), object)
        for dealt, kind in enumerate(views.T):
            ways *= counts[kind] - (views.T[:dealt] == kind).sum(axis=0)
        possible = np.flatnonzero(ways)
        cards = np.zeros((len(possible), MOST_CARDS), np.int8)
        outside = outside_kinds(self.tableau, self.needs)
        cards[:, : len(outside)] = outside
        cards[:, self.shown] = views[possible]
        means = self.after_the_offer(cards, np.broadcast_to(counts, (len(cards), len(counts))))
        good = np.flatnonzero(means.numerator > 0)
        if not len(good):
            return None

        won = map(Fraction, ways[possible[good]] * means.numerator[good], means.denominator[good])
        gain = sum(won, Fraction(0)) / perm(self.shoe.size, len(self.shown))
        table = np.isin(np.arange(len(views)), possible[good])
        on_table = seated(cards[good], self.needs, self.tableau)
        on_table[:, [seat for seat in range(MOST_CARDS) if seat not in self.face_up]] = UNDRAWN
        shown = np.unique(np.transpose(totals(on_table, self.needs)), axis=0).tolist()
        return GoodOffers(table.reshape((len(counts),) * len(self.shown)), gain, shown)

    @property
    def with_four_cards_up(self) -> Wager | None:
        """An offer on Player's hand alone, at a table where Banker's is dealt face up with it."""
        is_narrower = PLAYER[1] in self.face_up and BANKER[1] not in self.face_up
        return replace(self, face_up=FIRST_FOUR) if is_narrower else None

    def good_offers_text(self) -> str:
        if not self.good_offers:
            return ""
        against = " against Banker {1}" if set(self.face_up) & set(BANKER) else ""
        offers = [f"Player {{0}}{against}".format(*each) for each in self.good_offers.totals]
        return (
            f"With no counting, a bettor who sees {self.shown_text} wins "
            f"{decimal_text(100 * self.good_offers.gain, 4)} units in 100 coups off the top, by "
            f"taking only the offers that favour them. Those come with {some_of(offers, 8)}."
        )


def _sequences(kinds: int, cards: int) -> Array:
    """[sequence, card]: every sequence of so many kinds, the last card changing fastest."""
    return np.indices((kinds,) * cards, np.int8).reshape(cards, -1).T


def _blocks(things: Array, cells_each: int) -> Iterator[Array]:
    step = max(1, _CELLS_AT_ONCE // cells_each)
    return (things[start : start + step] for start in range(0, len(things), step))


def from_the_shoe(seats: Seats, tableau: Tableau) -> Seats:
    outside = tableau.player_starts_with is not None
    return tuple(seat for seat in seats if not (outside and seat == PLAYER[0]))


def what_the_offer_shows(bet: Bet) -> tuple[Seats, bool]:
    """The seats that must be face up to tell whether the bet is offered; and `shows_draw`."""
    lines = LinesThatHold.of(bet)
    if lines.offered_when is None:
        return (), False
    circuit = Circuit()
    shapes = [Vocabulary(circuit, shape) for shape in SHAPES]
    offers = [truth(lines.offered_when.compile(words)) for words in shapes]
    read = set(seats_read(offers))
    if BANKER[2] in read:
        raise InputError(
            f"{bet.name}: offered_when reads Banker's third card, so the bettor would see the "
            "result before betting. If the bet is made earlier, and is void in those coups, give "
            "it a line that pays 'push' instead."
        )
    _, player_draws, _, both_draw = offers
    if len(set(offers)) > 1:  # the first four cards say who draws next
        read.update(FIRST_FOUR)
    if player_draws is not both_draw:  # and Player's third says whether Banker follows
        read.add(PLAYER[2])

    pays = [n for words in shapes for n in replace(lines, offered_when=None).compile(words).nodes]
    draws_shown, draws_paid = ({n.source for n in needed(*nodes)} for nodes in (offers, pays))
    face_up = {seat for each in read for seat in _FACE_UP_WITH[each]}
    return tuple(sorted(face_up)), bool(draws_shown & draws_paid - {None})
