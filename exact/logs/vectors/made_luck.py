"""Draws and lucky cards for a test case: at their own chances, or made to show a line."""

from bisect import bisect_right
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from random import Random

from exact.bets.bet import Bet
from exact.bets.pays import scope_of
from exact.bets.settling import Luck, LuckSettler
from exact.game.cards import KINDS, Card
from exact.game.coup import Coup
from exact.language.scope import Draw, LuckyCards
from exact.logs.vectors.made_coups import Aim, shown_by

_DECK = KINDS["card"]
_TRIES = (1, 30, 1000, *[20_000] * 25)  # in all, ten times the most cases that draws may have


def has_luck(bet: Bet) -> bool:
    return bool(scope_of(bet).draws or scope_of(bet).lucky_cards)


class LuckMaker:
    """Bets that declare the same draw, or the same lucky cards, share them."""

    def __init__(self, bets: Iterable[Bet], seed: int) -> None:
        scopes = list(map(scope_of, bets))
        self._draws = list(dict.fromkeys(draw for scope in scopes for draw in scope.draws))
        self._lucky = list(dict.fromkeys(x.lucky_cards for x in scopes if x.lucky_cards))
        self._random = Random(f"luck {seed}")  # apart, so that the cards do not depend on it

    def _weighted(self, draw: Draw) -> Fraction:
        ends = list(accumulate(draw.weights))
        return draw.values[bisect_right(ends, self._random.randrange(ends[-1]))]

    def at_random(self) -> Luck:
        """As the game would give it."""
        lucky_cards = {}
        for lucky in self._lucky:
            cards = self._random.sample(_DECK, int(self._weighted(lucky.how_many)))
            lucky_cards[lucky] = {card: int(self._weighted(lucky.multiplier)) for card in cards}
        return Luck({draw: self._weighted(draw) for draw in self._draws}, lucky_cards)

    def _lucky_in(self, coup: Coup, lucky: LuckyCards) -> dict[Card, int]:
        random = self._random
        dealt = list(dict.fromkeys(coup.from_shoe))
        how_many = int(random.choice(lucky.how_many.values))
        hits = random.randint(max(0, how_many - len(_DECK) + len(dealt)), min(how_many, len(dealt)))
        others = [card for card in _DECK if card not in dealt]
        cards = random.sample(dealt, hits) + random.sample(others, how_many - hits)
        return {card: int(random.choice(lucky.multiplier.values)) for card in cards}

    def telling(self, coup: Coup) -> Luck:
        """Rare values come as often as any, and the coup's own cards are often lucky."""
        draws = {draw: self._random.choice(draw.values) for draw in self._draws}
        return Luck(draws, {lucky: self._lucky_in(coup, lucky) for lucky in self._lucky})

    def showing(self, coup: Coup, aim: Aim | None) -> Luck | None:
        """A luck with which the coup does what it was made for. None if none is found."""
        if aim is None or not has_luck(aim.bet):
            return self.telling(coup)
        settler = LuckSettler(aim.bet)
        for tries in _TRIES:
            lucks = [self.telling(coup) for _ in range(tries)]
            for luck, outcome in zip(lucks, settler.outcomes(coup, lucks), strict=True):
                if aim.shown in shown_by(outcome):
                    return luck
        return None
