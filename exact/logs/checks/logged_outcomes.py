"""How a bet ended on logged coups, as far as the log shows."""

import numpy as np

from exact.bets.bet import Bet, in_catalogue
from exact.bets.choice import MAIN_BETS
from exact.bets.outcomes import rules_for
from exact.bets.settling import Settled, detail_to_settle, settle_many
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, SUITS, Card, Detail, parse_cards
from exact.game.coup import MOST_CARDS
from exact.game.tableau import Tableau
from exact.logs.checks.coup_arrays import (
    NO_CARD,
    NO_WINNER,
    UNKNOWN,
    CoupArrays,
    are_legal,
    code_of,
    every_order,
    kinds,
)

UNSETTLED = -1

# A coup for each of the WINNERS, in deal order. It stands in where only the result is logged.
_STAND_INS = np.array(
    [
        [*map(code_of, parse_cards(cards, 4, "A coup")), NO_CARD, NO_CARD]
        for cards in ("8 9 0 0", "9 8 0 0", "9 9 0 0")
    ]
)


def is_main(bet: Bet) -> bool:
    """Whether it is Banker, Player or Tie, at any pay."""
    return bet.key in MAIN_BETS and in_catalogue(bet)


def is_of_game(bet: Bet, tableau: Tableau) -> bool:
    """Whether the bet can be made on coups that are dealt by these rules."""
    start = bet.player_starts_with
    if start and tableau.player_starts_with not in (None, start):
        return False
    return rules_for(bet, tableau) == tableau


def logged_outcomes(bet: Bet, coups: CoupArrays) -> Settled:
    """A coup is UNSETTLED if it is not legal, or if the log lacks something that the bet reads."""
    if is_main(bet):
        outcomes, of_winner = settle_many(bet, kinds(_STAND_INS, "value"), "value")
        is_known = (coups.legal | ~coups.whole) & (coups.winner != NO_WINNER)
        return Settled(outcomes, np.where(is_known, of_winner[coups.winner], UNSETTLED))

    detail = detail_to_settle(bet)
    rows, cards = _readings(coups)
    places = kinds(cards, detail)
    if start := coups.tableau.player_starts_with:
        places[:, 0] = _place_of_start(start, detail)
    readable = (places != UNKNOWN).all(axis=1)
    rows = rows[readable]
    if not len(rows):
        return Settled([], np.full(len(coups), UNSETTLED))

    outcomes, of_reading = settle_many(bet, places[readable], detail)
    of_coup = np.full(len(coups), UNSETTLED)
    of_coup[rows] = of_reading
    of_coup[rows[of_coup[rows] != of_reading]] = UNSETTLED  # its readings disagree
    return Settled(outcomes, of_coup)


def _readings(coups: CoupArrays) -> tuple[Array, Array]:
    """Rows, and legal cards for them. A row whose order was lost comes once for each order."""
    known = np.flatnonzero(coups.legal & coups.ordered)
    lost = np.flatnonzero(coups.legal & ~coups.ordered)
    orders = every_order(coups.cards[lost])
    of_order = np.repeat(lost, orders.shape[1])
    orders = orders.reshape(-1, MOST_CARDS)
    legal = are_legal(orders, coups.tableau)
    return np.concatenate([known, of_order[legal]]), np.vstack([coups.cards[known], orders[legal]])


def _place_of_start(start: Card, detail: Detail) -> int:
    """No bet reads more of the card from outside the shoe than it has, so any like it will do."""
    stand_in = Card(start.value, start.rank or "T", SUITS[0])
    return KINDS[detail].index(stand_in.blurred(detail))
