"""Chemin de fer as a game between two sides: what each pair of strategies is worth.

Player's expected return is linear in each side's chances of drawing. With p[hand] for each of
Player's decisions and q[seen] for each of Banker's, it is

    base + sum of p[hand] * draw[hand]
         + sum of q[seen] * (reply[seen] + sum of p[hand] * cross[seen][hand])

The terms come from enumerating the four tableaux in which each side always or never draws where it
has the choice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from exact.game.shoe import Shoe
from exact.game.tableau import TOTALS, VALUES, Tableau
from exact.language.expression import parse_expression
from exact.language.tally import tally

CHOICE = 5  # the total on which Player may draw or stand


class Decision(NamedTuple):
    """What Banker sees when choosing whether to draw at chemin de fer.

    That is the two-card `total`; the values of those `cards`, the lower first, but in model 1; and
    the value of Player's third card, or None if Player stood.
    """

    total: int
    cards: tuple[int, int] | None
    player_third: int | None


# A strategy is a chance of drawing in each decision.
PlayerStrategy = dict[str, Fraction]
BankerStrategy = dict[Decision, Fraction]


@dataclass(frozen=True)
class Game:
    """The terms of the module's formula, in units that Player wins over all deals."""

    base: int
    draw: dict[str, int]
    reply: dict[Decision, int]
    cross: dict[Decision, Counter[str]]

    def banker_gaps(self, player: PlayerStrategy) -> dict[Decision, Fraction]:
        """What Player gains when Banker draws in each decision instead of standing."""
        gaps = {}
        for seen, reply in self.reply.items():
            crossed = sum(player[hand] * gain for hand, gain in self.cross[seen].items())
            gaps[seen] = Fraction(reply) + crossed
        return gaps

    def player_gaps(self, banker: BankerStrategy) -> dict[str, Fraction]:
        """What Player gains by drawing to each hand instead of standing."""
        gaps = {}
        for hand, draw in self.draw.items():
            crossed = sum(chance * self.cross[seen][hand] for seen, chance in banker.items())
            gaps[hand] = Fraction(draw) + crossed
        return gaps

    def against_best_banker(self, player: PlayerStrategy) -> Fraction:
        """What Player wins with this strategy if Banker replies as well as possible."""
        from_drawing = sum(player[hand] * gain for hand, gain in self.draw.items())
        from_replies = sum(gap for gap in self.banker_gaps(player).values() if gap < 0)
        return Fraction(self.base) + from_drawing + from_replies

    def against_best_player(self, banker: BankerStrategy) -> Fraction:
        """What Player wins against this strategy by replying as well as possible."""
        from_replies = sum(chance * self.reply[seen] for seen, chance in banker.items())
        from_drawing = sum(gap for gap in self.player_gaps(banker).values() if gap > 0)
        return Fraction(self.base) + from_replies + from_drawing


class _Coups(NamedTuple):
    """The coups that are alike in all that matters here: the values of `_FACTS`, in order."""

    natural: bool
    choice: int  # 0 if Player has no choice, or else 1 more than the lower of Player's two cards
    banker_total: int
    banker_lower: int
    player_third: int | None
    result: int  # for Player


_FACTS = (
    "player.natural or banker.natural",
    f"(player.initial == {CHOICE}) * (1 + min(player.first_two.values))",
    "banker.initial",
    "min(banker.first_two.values)",
    "player.third.value",
    "player.wins - banker.wins",
)

_SIGN = {True: 1, False: -1}  # each term is a difference: drawing less standing


def game_of(shoe: Shoe, model: int) -> Game:
    """Enumerate the terms of the game, for what each side sees in this model."""
    base = 0
    draw: dict[str, int] = defaultdict(int)
    reply: dict[Decision, int] = {}
    cross: dict[Decision, Counter[str]] = defaultdict(Counter)
    # The longest coups go first, so that a short shoe is refused with its worst chance.
    for player_draws, banker_draws in product((True, False), repeat=2):
        for coups, deals in _counted(shoe, _pure_tableau(player_draws, banker_draws)):
            won = deals * coups.result
            if not player_draws and not banker_draws:
                base += won
            if coups.natural:
                continue
            seen = _banker_sees(coups, model)
            reply.setdefault(seen, 0)  # some decisions arise only if Player draws on 5
            if not player_draws:
                reply[seen] += _SIGN[banker_draws] * won
            if coups.choice:
                hand = _player_sees(coups, model)
                cross[seen][hand] += _SIGN[player_draws] * _SIGN[banker_draws] * won
                if not banker_draws:
                    draw[hand] += _SIGN[player_draws] * won
    reply_in_order = {seen: reply[seen] for seen in sorted(reply, key=_chart_order)}
    return Game(base, dict(sorted(draw.items())), reply_in_order, cross)


def _pure_tableau(player_draws: bool, banker_draws: bool) -> Tableau:
    """The rules by which each side always draws, or never does, where it has the choice."""
    player_totals = frozenset(range(CHOICE))
    if player_draws:
        player_totals |= {CHOICE}
    banker_totals = against = frozenset[int]()
    if banker_draws:
        banker_totals = frozenset(TOTALS)
        against = frozenset(VALUES)
    return Tableau(
        player_draws_on=player_totals,
        banker_draws_when_player_stands=banker_totals,
        banker_draws_against=(against,) * len(TOTALS),
    )


def _counted(shoe: Shoe, tableau: Tableau) -> Iterator[tuple[_Coups, int]]:
    """Each kind of coup that can happen, with its number of deals."""
    terms = tuple(map(parse_expression, _FACTS))
    for facts, deals in tally(terms, tableau).count(shoe).items():
        yield _Coups(*facts), deals


def _pair(total: int, lower: int) -> tuple[int, int]:
    """The values of two cards, from their total and the lower of them."""
    return lower, (total - lower) % 10


def _banker_sees(coups: _Coups, model: int) -> Decision:
    cards = None
    if model > 1:
        cards = _pair(coups.banker_total, coups.banker_lower)
    return Decision(coups.banker_total, cards, coups.player_third)


def _player_sees(coups: _Coups, model: int) -> str:
    if model < 3:
        return str(CHOICE)
    lower, higher = _pair(CHOICE, coups.choice - 1)
    return f"{lower}-{higher}"


def _chart_order(seen: Decision) -> tuple[object, ...]:
    """By Banker's hand, then by Player's third card, with "Player stood" last."""
    stood = seen.player_third is None
    return seen.total, seen.cards, stood, seen.player_third
