"""What a bet pays on a coup, once its draws and its lucky cards are known."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.holding import LinesThatHold
from exact.bets.payouts import Outcome
from exact.engine.arithmetic import Array
from exact.engine.deals import BANKER, PLAYER, SHAPES, card_parts
from exact.game.cards import Card
from exact.game.coup import Coup
from exact.language.circuit import Circuit, Node, needed, run
from exact.language.scope import Draw, LuckyCards
from exact.language.vocabulary import Vocabulary


class Luck(NamedTuple):
    """The value of each draw in one coup, and each lucky card's multiplier."""

    draws: dict[Draw, Fraction]
    lucky_cards: dict[LuckyCards, dict[Card, int]]


def _leaf_value(leaf: Node, cards: dict[int, Card], luck: Luck) -> int:
    if isinstance(leaf.source, Draw):
        return int(luck.draws[leaf.source] * leaf.source.denominator)
    assert leaf.source is not None
    multipliers = luck.lucky_cards[leaf.source]
    return prod(multipliers.get(cards[seat], 1) for seat in leaf.seats)


class LuckSettler:
    """The cards must be known in the detail that the bet reads, and in full to be lucky."""

    def __init__(self, bet: Bet) -> None:
        self._bet = bet
        lines, circuit = LinesThatHold.of(bet), Circuit()
        self._readings = {shape: lines.compile(Vocabulary(circuit, shape)) for shape in SHAPES}

    def outcomes(self, coup: Coup, lucks: Sequence[Luck]) -> list[Outcome]:
        """One for each luck. None of them leaves anything to chance."""
        cards = dict(zip(PLAYER, coup.player.cards, strict=False))
        cards |= zip(BANKER, coup.banker.cards, strict=False)
        reading = self._readings[tuple(sorted(cards))]

        def leaf_values(leaf: Node) -> Array:
            if leaf.chance:
                return np.array([_leaf_value(leaf, cards, luck) for luck in lucks], leaf.dtype)
            parts = card_parts(tuple(cards[seat] for seat in leaf.seats))[leaf.operation]
            return np.array([parts.sum() % 10] if leaf.operation == "total" else parts, leaf.dtype)

        values = run(needed(*reading.nodes), {}, leaf_values)
        columns = [np.broadcast_to(values[node], len(lucks)).tolist() for node in reading.nodes]
        rows = list(zip(*columns, strict=True))
        by_row = {row: self._certain(reading.meaning(row)) for row in set(rows)}
        return [by_row[row] for row in rows]

    def _certain(self, hits: Any) -> Outcome:
        return Outcome.of(self._bet, [(hits, Fraction(1))])
