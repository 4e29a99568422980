"""Some thousands of logged coups as arrays: their hands, the referee, and how bets ended."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.choice import MAIN_BETS
from exact.bets.settling import Settled, detail_to_settle, nets_of_stake, settle_many
from exact.common.cache import cached
from exact.common.errors import how_many, quote
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, SUITS, Card, Detail
from exact.game.coup import FEWEST_CARDS, MOST_CARDS, WINNERS, banker_rule, player_rule, winner_of
from exact.game.tableau import NATURAL, VALUES, Tableau
from exact.logs.cells import BLANK, CARDS, NO_CARD, is_date

Fault = tuple[str, str]  # a cause, under which faults are counted, and the rule or the particulars

NO_CARDS = "No cards are logged"
UNREADABLE_CELL = "A cell cannot be read"

SIDES = ("Player", "Banker")
CLAIMS = ("player_total", "banker_total", "result")
STOOD = len(VALUES)  # in place of a third card's value. Adding it leaves a total as it is.
ABSENT, UNKNOWN = -1, -2  # in place of a kind: no card, or one that is logged in less detail
UNSETTLED = -1  # in place of a bet's outcome
ANY_TEN = CARDS.index(Card(0))

# For each order of a list of cards, whose its six places are.
ORDERS = {"deal": "PBPBPB", "hands": "PPPBBB", "banker-first": "BBBPPP", "pairs": "PPBBPB"}

VALUE = np.array([*(card.value for card in CARDS), STOOD], np.int8)
TEXT = np.array([*map(str, CARDS), ""], object)
_FURTHER = np.array([f" {text}".rstrip() for text in TEXT], object)
_TWO_CARDS = TEXT[:, None] + _FURTHER
_WINNER = np.array([[WINNERS.index(winner_of(p, b)) for b in VALUES] for p in VALUES], np.int8)


@cache
def kinds(detail: Detail) -> Array:
    """By token, a card's index in `KINDS[detail]`."""
    indices = {kind: index for index, kind in enumerate(KINDS[detail])}
    return np.array([*(indices.get(card.blurred(detail), UNKNOWN) for card in CARDS), ABSENT])


def occurrence(keys: Array) -> Array:
    """For each key, how many times it came before."""
    order = np.argsort(keys, kind="stable")
    index = np.arange(len(keys))
    is_first = np.diff(keys[order], prepend=-1) != 0
    found = np.empty_like(index)
    found[order] = index - np.maximum.accumulate(np.where(is_first, index, 0))
    return found


def earlier(values: Array, tables: Array, latest: dict[int, Any], default: Any) -> Array:
    """For each value, the one before it at its table. `latest` carries those between chunks."""
    order = np.argsort(tables, kind="stable")
    before = np.empty_like(values)
    before[order[1:]] = values[order[:-1]]
    starts = np.flatnonzero(np.diff(tables[order], prepend=-1))
    for first, last in zip(order[starts], np.roll(order[starts - 1], -1), strict=True):
        table = int(tables[first])
        before[first], latest[table] = latest.get(table, default), values[last]
    return before


@cache
def _draws(tableau: Tableau) -> tuple[Array, Array]:
    """Whether Player draws, by total, and whether Banker does, by total and Player's third."""
    player = [tableau.player_draws(total) for total in VALUES]
    banker = [[tableau.banker_draws(total, x) for x in (*VALUES, None)] for total in VALUES]
    return np.array(player), np.array(banker)


def is_start(tokens: Array, tableau: Tableau) -> Array:
    """Whether each is the first card that the game gives Player from outside the shoe."""
    start = tableau.player_starts_with
    if start is None:
        return np.zeros(tokens.shape, bool)
    found: Array = kinds(start.detail)[tokens] == KINDS[start.detail].index(start)
    return found


class Play:
    """The referee's view of `hands[coup, side, seat]`. Its arrays are by coup and then by side."""

    def __init__(self, hands: Array, tableau: Tableau) -> None:
        values = VALUE[hands[:, :, :3]]
        self.initial = (values[:, :, 0] + values[:, :, 1]) % 10
        self.third = values[:, :, 2]
        self.totals = (self.initial + self.third) % 10
        self.winner = _WINNER[self.totals[:, 0], self.totals[:, 1]]
        player, banker = self.initial.T
        self.natural = np.maximum(player, banker) >= NATURAL
        # Banker answers what Player really did, so that one slip is not counted twice.
        by_player, by_banker = _draws(tableau)
        draws = [by_player[player], by_banker[banker, self.third[:, 0]]]
        self.should_draw = np.stack(draws, axis=1) & ~self.natural[:, None]
        self.wrong_draw = self.should_draw != (self.third != STOOD)
        fits = (hands[:, :, 1] != NO_CARD) & (hands[:, :, 3] == NO_CARD)
        self.whole = fits[:, 0] & fits[:, 1]
        self.legal = self.whole & ~self.wrong_draw[:, 0] & ~self.wrong_draw[:, 1]
        if tableau.player_starts_with:
            self.legal &= is_start(hands[:, 0, 0], tableau)


def size_of_coup(tokens: bytes, tableau: Tableau) -> int:
    """How many of these cards, in deal order, the first coup takes. 0 if there are too few."""
    values = [CARDS[token].value for token in tokens] + [0] * MOST_CARDS
    player, banker = (values[0] + values[2]) % 10, (values[1] + values[3]) % 10
    size = FEWEST_CARDS
    if max(player, banker) < NATURAL:
        draws = tableau.player_draws(player)
        size += draws + tableau.banker_draws(banker, values[4] if draws else None)
    return size if size <= len(tokens) else 0


def _dealt(listed: Array, pattern: str, thirds: str) -> Array:
    """The hands of `listed[coup, place]`, if just the sides in `thirds` have a third card."""
    owners = list(pattern)
    for side in {"P", "B"} - set(thirds):
        owners[pattern.rindex(side)] = ""
    owners = [owner for owner in owners if owner]
    hands = np.full((len(listed), 2, listed.shape[1]), NO_CARD, np.uint8)
    for index, side in enumerate("PB"):
        places = [place for place, owner in enumerate(owners) if owner == side]
        if side in thirds:  # with any cards too many
            places += range(MOST_CARDS + index, listed.shape[1], 2)
        hands[:, index, : len(places)] = listed[:, places]
    return hands


def split(
    listed: Array, pattern: str, gap: Array, claims: Array, tableau: Tableau
) -> tuple[Array, Array]:
    """The hands of cards that are in one list, and whether they could as well be otherwise.

    A lone fifth card goes where an empty place sends it, or the totals, or else the rules.
    """
    sizes = (listed != NO_CARD).sum(axis=1)
    hands = _dealt(listed, pattern, "")
    hands[sizes > 5] = _dealt(listed[sizes > 5], pattern, "PB")
    five = np.flatnonzero(sizes == 5)
    ways, merits = [], []
    for side, other in ("PB", "BP"):
        ways.append(_dealt(listed[five], pattern, side))
        play = Play(ways[-1], tableau)
        merits.append(
            16 * (gap[five] == pattern.rindex(other))
            + 8 * (play.totals == claims[five, :2]).all(axis=1)
            + 4 * play.legal
            + 2 * ~play.wrong_draw[:, 0]
            + (play.winner == claims[five, 2])
        )
    hands[five] = np.where((merits[0] >= merits[1])[:, None, None], *ways)
    is_guess = np.zeros(len(hands), bool)
    is_guess[five] = merits[0] == merits[1]
    return hands, is_guess


def drop_undrawn_zeros(hands: Array, tableau: Tableau) -> None:
    """Where 0 is both a ten and no card, a third 0 is a card if the rules draw one."""
    for side in (0, 1):
        is_none = (hands[:, side, 2] == ANY_TEN) & ~Play(hands, tableau).should_draw[:, side]
        hands[is_none, side, 2] = NO_CARD


def legal_orders(hands: Array, tableau: Tableau) -> tuple[Array, Array]:
    """These hands in each order, as `[coup, order, side, seat]`, and whether the rules allow it."""
    seats = [(*order, 3) for order in permutations(range(3))]
    orders = hands[:, [[0], [1]], list(product(seats, seats))]
    flat = orders.reshape(-1, *orders.shape[2:])
    legal = Play(flat, tableau).legal & (flat[:, :, 0] != NO_CARD).all(axis=1)
    return orders, legal.reshape(orders.shape[:2])


def put_in_legal_order(hands: Array, tableau: Tableau) -> None:
    """For hands whose order was lost. Those that no order makes legal stay as they are."""
    orders, legal = legal_orders(hands, tableau)
    found = np.flatnonzero(legal.any(axis=1))
    hands[found, :, :4] = orders[found, legal[found].argmax(axis=1)]


def highest(claims: list[Array]) -> Array:
    """`[coup, claim]`: the highest that is logged for each of the CLAIMS, or else BLANK."""
    return np.stack([claim.max(axis=0, initial=BLANK) for claim in claims], axis=1)


@dataclass(frozen=True, eq=False)
class Ticket:
    """Some bets that share one pay. `texts` has each one's name, stake and pay, as logged."""

    texts: tuple[tuple[str, str, str], ...]
    stakes: tuple[tuple[str, Fraction], ...]
    paid: Fraction | None
    faults: tuple[Fault, ...]
    commission: Fraction = Fraction(0)  # that is logged apart


class BetRows(NamedTuple):
    """For each row of the log, the index of its coup, its line and its tickets."""

    coups: Array
    lines: Array
    tickets: Array
    pay_role: str


@dataclass
class Coups:
    """Each array has an entry for each coup. `late` and `unreadable` are by the coup's index."""

    tableau: Tableau
    lines: Array
    rows: Array  # the index of the row that has its cards
    hands: Array  # [coup, side, seat], as tokens
    burned: Array  # [coup, place]
    unseen: int  # how many more were burned face down, in all
    lost: Array  # whether one of its cards cannot be read
    is_guess: Array  # whether its five cards make two hands in two ways
    ordered: bool  # whether it is known which card of a hand came third
    has_cards: bool  # whether the log is meant to
    claims: list[Array]  # for each of the CLAIMS, [times that it is logged, coup]
    labels: dict[str, Array]  # the log's own, for the table, the shoe and the coup
    streams: Array  # a number for the table, or for the shoe where shoes are mixed
    starts_shoe: Array
    late: dict[int, int]  # the number of the coup before, where that is higher
    unreadable: dict[int, dict[str, str]]
    carried: dict[str, Array]  # the cells that go into the output as they are
    bets: BetRows

    def __len__(self) -> int:
        return len(self.hands)

    @cached_property
    def play(self) -> Play:
        return Play(self.hands, self.tableau)

    @cached_property
    def whole(self) -> Array:
        """Whether both hands are known."""
        whole: Array = self.play.whole & ~self.lost
        return whole

    @cached_property
    def legal(self) -> Array:
        legal: Array = self.play.legal & ~self.lost
        return legal

    @cached_property
    def logged(self) -> Array:
        """`[coup, claim]`: the totals and the result, or BLANK."""
        return highest(self.claims)

    @cached_property
    def right(self) -> Array:
        """The same by the cards. Where those are not known, logged totals give the result."""
        totals = self.logged[:, :2]
        by_totals = np.where((totals >= 0).all(axis=1), _WINNER[tuple(totals.T % 10)], BLANK)
        right = np.full(self.logged.shape, BLANK)
        right[:, 2] = np.where(self.whole, self.play.winner, by_totals)
        right[self.whole, :2] = self.play.totals[self.whole]
        return right

    @cached_property
    def wrong_claims(self) -> Array:
        """`[coup, claim]`: what is logged where it is wrong, and otherwise BLANK."""
        both = zip(self.claims, self.right.T, strict=True)
        return highest([np.where((x != right) & (right >= 0), x, BLANK) for x, right in both])

    @cached_property
    def winner(self) -> Array:
        """An index in WINNERS: by the cards, or else as logged, or BLANK."""
        by_cards = self.whole & ~self.is_guess
        by_totals = ~self.whole & (self.logged[:, 2] == BLANK)
        return np.where(by_cards | by_totals, self.right[:, 2], self.logged[:, 2])

    @cached_property
    def seats(self) -> Array:
        """`[coup, seat]` in deal order, for the cards of whole coups that come from the shoe."""
        seats = self.hands[:, :, :3].transpose(0, 2, 1).reshape(-1, MOST_CARDS).copy()
        seats[~self.whole] = NO_CARD
        if self.tableau.player_starts_with:
            seats[:, 0] = NO_CARD
        return seats

    @cached_property
    def rows_by_ticket(self) -> dict[Ticket, list[int]]:
        found = defaultdict(list)
        for row in np.flatnonzero(self.bets.tickets).tolist():
            for ticket in self.bets.tickets[row]:
                found[ticket].append(row)
        return found

    @cached_property
    def texts(self) -> list[list[str]]:
        """`[side][coup]`: the hands."""
        first, second, third = self.hands[:, :, :3].T
        texts: list[list[str]] = (_TWO_CARDS[first, second] + _FURTHER[third]).tolist()
        for index, side in np.argwhere(self.hands[:, :, 3] != NO_CARD).tolist():
            texts[side][index] = " ".join(TEXT[self.hands[index, side]]).rstrip()
        return texts

    def faulty(self) -> list[int]:
        """The indices of the coups that have `faults`."""
        failed = ~self.legal
        if not self.has_cards:
            failed &= (self.hands[:, :, 0] != NO_CARD).any(axis=1) | (self.winner == BLANK)
        failed |= self.wrong_claims.max(axis=1) >= 0
        failed[[*self.unreadable, *self.late]] = True
        indices: list[int] = np.flatnonzero(failed).tolist()
        return indices

    def faults(self, index: int) -> Iterator[Fault]:
        """Those that need no knowledge of the shoe."""
        for column, text in self.unreadable.get(index, {}).items():
            aside = "; a spreadsheet turns a hand such as 4-8 into a date" * is_date(text)
            yield UNREADABLE_CELL, f"{quote(text)} in {quote(column)}{aside}"
        if index in self.late:
            yield "The coup is out of order", f"it is logged after coup {self.late[index]}"
        if self.whole[index]:
            yield from self._wrong_draws(index)
        elif not self.lost[index]:
            yield from self._wrong_sizes(index)
        *logged, result = self.wrong_claims[index].tolist()
        *totals, winner = self.right[index].tolist()
        for side, claim, total in zip(SIDES, logged, totals, strict=True):
            if claim >= 0:
                rule = f"it is logged as {claim}, but the cards make {total}"
                yield f"{side}'s total is wrong", rule
        if result >= 0:
            player, banker = totals if self.whole[index] else self.logged[index, :2]
            said, right = WINNERS[result].title(), WINNERS[winner].title()
            cause = f"The result is logged as {said}, but is {right}"
            yield cause, f"Player has {player} and Banker {banker}"

    def _wrong_sizes(self, index: int) -> Iterator[Fault]:
        sizes = (self.hands[index] != NO_CARD).sum(axis=1).tolist()
        if any(sizes):
            for side, size in zip(SIDES, sizes, strict=True):
                if size not in (2, 3):
                    yield f"{side} has {how_many(size, 'card')}", "a hand has 2 or 3"
        elif self.has_cards:
            yield NO_CARDS, "they stay in the shoe, unseen"
        elif self.winner[index] == BLANK and index not in self.unreadable:
            yield "No result is logged", "the coup is left out of the tests"

    def _wrong_draws(self, index: int) -> Iterator[Fault]:
        play, tableau = self.play, self.tableau
        first = self.hands[index, 0, 0]
        if (start := tableau.player_starts_with) and not is_start(first, tableau):
            rule = f"it is {CARDS[first]}, but in this game it is always {start}"
            yield "Player's first card is wrong", rule
        thirds = [None if value == STOOD else value for value in play.third[index].tolist()]
        for side in np.flatnonzero(play.wrong_draw[index]).tolist():
            total = int(play.initial[index, side])
            move = f"{SIDES[side]} {'stood' if thirds[side] is None else 'drew'}"
            if play.natural[index]:
                yield f"{move} after a natural", "a two-card 8 or 9 on either side ends the coup"
            elif side == 0:
                yield f"{move} on {total}", player_rule(tableau)
            else:
                seen = f"against a third card worth {thirds[0]}"
                seen = "after Player stood" if thirds[0] is None else seen
                yield f"{move} on {total} {seen}", banker_rule(total, thirds[0], tableau)


def is_main(bet: Bet) -> bool:
    """Whether it is Banker, Player or Tie, at any pay."""
    return bet.key in MAIN_BETS and bet.in_catalogue


def _agreed(cases: Array, outcomes: Array, size: int) -> Array:
    """For each of so many cases, the outcome that all its entries have, or else UNSETTLED."""
    agreed = np.full(size, UNSETTLED)
    agreed[cases] = outcomes
    agreed[cases[agreed[cases] != outcomes]] = UNSETTLED
    return agreed


def settle_hands(bet: Bet, hands: Array, tableau: Tableau) -> Settled:
    """For legal hands. A coup is UNSETTLED if the bet reads more of its cards than is logged."""
    detail = detail_to_settle(bet)
    cards = kinds(detail)[hands[:, :, :3].transpose(0, 2, 1).reshape(-1, MOST_CARDS)]
    if start := tableau.player_starts_with:  # no bet reads more of it than it has
        stand_in = Card(start.value, start.rank or "T", SUITS[0])
        cards[:, 0] = KINDS[detail].index(stand_in.blurred(detail))
    is_known, of_coup = (cards != UNKNOWN).all(axis=1), np.full(len(cards), UNSETTLED)
    if not is_known.any():
        return Settled([], of_coup)
    outcomes, of_coup[is_known] = settle_many(bet, cards[is_known], detail)
    return Settled(outcomes, of_coup)


@cached
def _by_ending(bet: Bet, tableau: Tableau) -> Settled:
    """Its outcome by the two totals, and then by the winner alone, where those settle it."""
    if detail_to_settle(bet) != "value":
        return Settled([], np.full(103, UNSETTLED))
    seats = [[*map(CARDS.index, KINDS["value"])]] * MOST_CARDS
    if is_main(bet):  # it reads only the totals, so the first cards need not vary
        seats[:2] = [[ANY_TEN]] * 2
    if start := tableau.player_starts_with:
        seats[0] = [CARDS.index(start)]
    seats[4:] = [[*seats[4], NO_CARD]] * 2
    tokens = (np.array(seat, np.uint8) for seat in (*seats, [NO_CARD], [NO_CARD]))
    deals = np.stack(np.meshgrid(*tokens), axis=-1)
    hands = deals.reshape(-1, 4, 2).transpose(0, 2, 1)
    hands = hands[Play(hands, tableau).legal]
    play, (outcomes, of_deal) = Play(hands, tableau), settle_hands(bet, hands, tableau)
    nets = [(outcome.offered, nets_of_stake(outcome)) for outcome in outcomes]
    of_deal = np.array([nets.index(each) for each in nets])[of_deal]
    by_totals = _agreed(play.totals @ [10, 1], of_deal, 100)
    return Settled(outcomes, np.append(by_totals, _agreed(play.winner, of_deal, len(WINNERS))))


def settled(bet: Bet, coups: Coups) -> Settled:
    """How a bet ended in each coup. It is UNSETTLED in an illegal one, or if the log lacks what
    the bet reads: a result or totals may be enough, and where the order was lost all must agree."""
    at = np.flatnonzero(coups.legal & ~coups.is_guess)
    hands = coups.hands[at]
    if not coups.ordered:
        orders, legal = legal_orders(hands, coups.tableau)
        at, hands = at[np.nonzero(legal)[0]], orders[legal]
    outcomes, of_hands = settle_hands(bet, hands, coups.tableau)
    of_coup = _agreed(at, of_hands, len(coups))
    is_told = (~coups.whole | coups.is_guess) & (coups.winner != BLANK)
    if is_told.any():
        totals, (more, by_ending) = coups.logged[is_told, :2], _by_ending(bet, coups.tableau)
        has_totals = (totals >= 0).all(axis=1) & (coups.wrong_claims[is_told, 2] == BLANK)
        told = by_ending[np.where(has_totals, totals % 10 @ [10, 1], 100 + coups.winner[is_told])]
        of_coup[is_told] = np.where(told == UNSETTLED, UNSETTLED, told + len(outcomes))
        outcomes = outcomes + more
    return Settled(outcomes, of_coup)
