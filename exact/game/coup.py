"""The play of one coup, with the reason for each draw or stand."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from exact.common.errors import InputError
from exact.common.shown import Shown
from exact.game.cards import Card, Cards, cards_text, parse_cards
from exact.game.tableau import NATURAL, Tableau, TableauLike, as_tableau, spans

Winner = Literal["banker", "player", "tie"]
WINNERS: tuple[Winner, ...] = ("banker", "player", "tie")

MOST_CARDS = 6


def total_of(cards: Iterable[Card]) -> int:
    return sum(card.value for card in cards) % 10


def winner_of(player_total: int, banker_total: int) -> Winner:
    if player_total == banker_total:
        return "tie"
    return "player" if player_total > banker_total else "banker"


@dataclass(frozen=True)
class Hand:
    cards: tuple[Card, ...]

    @property
    def total(self) -> int:
        return total_of(self.cards)

    @property
    def initial(self) -> int:
        return total_of(self.cards[:2])

    @property
    def natural(self) -> bool:
        return self.initial >= NATURAL

    def __str__(self) -> str:
        return cards_text(self.cards)


@dataclass(frozen=True)
class Coup(Shown):
    """A finished coup. `steps` explains it; `unused` holds the cards it did not need."""

    player: Hand
    banker: Hand
    steps: tuple[str, ...]
    unused: tuple[Card, ...]

    @property
    def winner(self) -> Winner:
        return winner_of(self.player.total, self.banker.total)


def player_rule(tableau: Tableau) -> str:
    return f"Player draws on {spans(tableau.player_draws_on)}"


def banker_rule(total: int, player_third: int | None, tableau: Tableau) -> str:
    """The part of the tableau that decides Banker's move, in words."""
    if player_third is None:
        return f"Banker then draws on {spans(tableau.banker_draws_when_player_stands)}"
    against = tableau.banker_draws_against[total]
    plain = {0: "never draws", 10: "always draws"}
    return f"on {total} Banker {plain.get(len(against), f'draws against {spans(against)}')}"


def deal(cards: Cards, *, tableau: TableauLike = None) -> Coup:
    """Play one coup from cards in deal order: Player, Banker, Player, Banker, then third cards.

    >>> coup = deal("A 2 5 3 3")
    >>> coup.winner, coup.banker.total, coup.player.total
    ('banker', 8, 6)
    """
    rules = as_tableau(tableau)
    given = parse_cards(cards, MOST_CARDS, "A coup")
    if len(given) < 4:
        raise InputError(
            f"A coup needs at least 4 cards, not {len(given)}. "
            "Give them in deal order: Player, Banker, Player, Banker."
        )
    hands = {"Player": Hand(given[0:4:2]), "Banker": Hand(given[1:4:2])}
    rest = list(given[4:])
    steps = [f"{side} is dealt {hand}: {hand.total}." for side, hand in hands.items()]

    def act(side: str, draws: bool, situation: str, rule: str) -> Card | None:
        if not draws:
            steps.append(f"{side} stands {situation} ({rule}).")
            return None
        if not rest:
            raise InputError(f"{side} draws {situation}, but no card is left. Add another card.")
        card = rest.pop(0)
        hands[side] = Hand((*hands[side].cards, card))
        steps.append(f"{side} draws {situation} ({rule}) and gets {card}: {hands[side].total}.")
        return card

    naturals = [
        f"{side} has a natural {hand.total}" for side, hand in hands.items() if hand.natural
    ]
    if naturals:
        steps.append(f"{' and '.join(naturals)}, so neither side draws.")
    else:
        player, banker = hands["Player"].total, hands["Banker"].total
        card = act("Player", rules.player_draws(player), f"on {player}", player_rule(rules))
        third = None if card is None else card.value
        seen = "after Player stands" if third is None else f"against a third card worth {third}"
        rule = banker_rule(banker, third, rules)
        act("Banker", rules.banker_draws(banker, third), f"on {banker} {seen}", rule)
    return Coup(hands["Player"], hands["Banker"], tuple(steps), tuple(rest))
