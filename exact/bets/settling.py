"""What a bet pays on coups that have been dealt."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.holding import LinesThatHold
from exact.bets.payouts import Outcome
from exact.common.errors import InputError, located, quote
from exact.distributions import Distribution
from exact.engine.arithmetic import Array
from exact.engine.deals import BANKER, PLAYER
from exact.game.cards import KINDS, Card, Detail, coarsest
from exact.game.coup import MOST_CARDS, Coup
from exact.language.questions import require_readable, roots_of
from exact.language.real_coups import UNDRAWN, detail_needed, keys_of_coups, questions_of

MAX_READINGS = 300_000  # of cards that are known only in part


class Settled(NamedTuple):
    """The outcomes that occur, and for each coup the place of its own."""

    outcomes: list[Outcome]
    of_coup: Array


def detail_to_settle(bet: Bet) -> Detail:
    """How much the bet reads of a card."""
    return detail_needed((LinesThatHold.of(bet),))


def settle_many(bet: Bet, cards: Array, detail: Detail) -> Settled:
    """`cards[coup, seat]` are places in `KINDS[detail]`, with -1 for a third card not drawn.

    The detail must be at least `detail_to_settle`. A card from outside the shoe has its seat too.
    """
    with located(bet.name):
        keys, of_coup = keys_of_coups((LinesThatHold.of(bet),), cards, detail)
    return Settled([Outcome.of(bet, chances) for (chances,) in keys], of_coup)


def possible_outcomes(bet: Bet, coup: Coup) -> list[Outcome]:
    """Cards known only in part will do, if the bet nets the same whatever they are.

    They may still leave open which line is paid.
    """
    _check_coup(bet, coup)
    detail = detail_to_settle(bet)
    readings = [[UNDRAWN]] * MOST_CARDS
    for seats, hand in ((PLAYER, coup.player), (BANKER, coup.banker)):
        for seat, card in zip(seats, hand.cards, strict=False):
            readings[seat] = _could_be(card, detail)
    if prod(map(len, readings)) <= MAX_READINGS:
        first, *others = settle_many(bet, np.array(list(product(*readings))), detail).outcomes
        if all(_nets(first) == _nets(other) for other in others):
            return [first, *others]
    needed, example = ("suits", "Kh") if detail == "card" else ("ranks", "K")
    raise InputError(
        f"What {bet.name} pays on this coup depends on the {needed} of its cards. "
        f"Give each card as in {example}."
    )


def _check_coup(bet: Bet, coup: Coup) -> None:
    if not isinstance(coup, Coup):
        raise InputError(f"{quote(coup)} is not a coup. Deal one, as in exact.deal('T 3 4 3 T').")
    start, first = bet.player_starts_with, coup.player.cards[0]
    if start and first.blurred(start.detail) != start:
        raise InputError(
            f"In {bet.name}, Player's first card is always {start}, but here it is {first}. "
            "Deal the coup with the bet, or with a tableau that has player_starts_with."
        )
    by_shape = questions_of((LinesThatHold.of(bet),))
    with located(bet.name):
        require_readable(roots_of(by_shape), start or coup.player_starts_with)


def _could_be(card: Card, detail: Detail) -> list[int]:
    known = coarsest([card.detail, detail])
    kinds = enumerate(KINDS[detail])
    return [place for place, kind in kinds if kind.blurred(known) == card.blurred(known)]


def _nets(outcome: Outcome) -> tuple[Fraction, Distribution]:
    return outcome.offered, nets_of_stake(outcome)


def nets_of_stake(outcome: Outcome) -> Distribution:
    """For a stake of 1, with any fee on top. A bet that is not offered nets 0."""
    weights: Counter[Fraction] = Counter()
    for paid, weight in outcome.weights.items():
        weights[paid.pays - outcome.fee] += weight
    weights[Fraction(0)] += outcome.cases - weights.total()
    return Distribution.of(weights)


def certain_net(bet: Bet, coup: Coup) -> Fraction:
    nets = nets_of_stake(possible_outcomes(bet, coup)[0]).nets
    if len(nets) > 1:
        raise InputError(
            f"What {bet.name} pays on this coup depends on its draws or lucky cards: from "
            f"{nets[0]} to {nets[-1]}. For the chances, use exact.deal(cards, bets=...)."
        )
    return nets[0]
