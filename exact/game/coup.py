"""The play of one coup, with the reason for each draw or stand; and runs of results."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal

from exact.common.errors import InputError, quote
from exact.display.cells import Cell
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.game.cards import Card, Cards, cards_text, parse_cards
from exact.game.tableau import NATURAL, VALUES, Tableau, TableauLike, as_tableau, spans

Winner = Literal["banker", "player", "tie"]
WINNERS: tuple[Winner, ...] = ("banker", "player", "tie")

FEWEST_CARDS = 4
MOST_CARDS = 6


def winner_of(player_total: int, banker_total: int) -> Winner:
    if player_total > banker_total:
        return "player"
    if banker_total > player_total:
        return "banker"
    return "tie"


def outside_cards(tableau: Tableau) -> tuple[Card, ...]:
    """The cards that begin the deal order and do not come from the shoe: one, or none."""
    return (tableau.player_starts_with,) if tableau.player_starts_with else ()


@dataclass(frozen=True)
class Hand:
    """The cards of one side, in the order in which they were dealt.

    >>> hand = deal("A 2 5 3 3").banker
    >>> str(hand), hand.initial, hand.total, hand.natural
    ('2 3 3', 5, 8, False)
    """

    cards: tuple[Card, ...]

    _json = ("cards=_names", "initial", "total", "natural")

    @property
    def _names(self) -> list[str]:
        return list(map(str, self.cards))

    @property
    def total(self) -> int:
        """The total of all the cards, 0 to 9."""
        return sum(card.value for card in self.cards) % 10

    @property
    def initial(self) -> int:
        """The total of the first two cards."""
        return Hand(self.cards[:2]).total

    @property
    def natural(self) -> bool:
        """Whether the first two cards make 8 or 9."""
        return self.initial >= NATURAL

    def __str__(self) -> str:
        return cards_text(self.cards)


@dataclass(frozen=True)
class Coup(Shown):
    """A finished coup, as `deal` returns it.

    `steps` say what happened and why, and `unused` are the cards that were given and not needed.
    `player_starts_with` is Player's first card, if that came from outside the shoe.

    >>> deal("9 2 K 3").steps[-1]
    'Player has a natural 9, so neither side draws.'
    """

    player: Hand
    banker: Hand
    steps: tuple[str, ...]
    unused: tuple[Card, ...]
    player_starts_with: Card | None = None

    _json: ClassVar[tuple[str, ...]] = (
        "winner",
        "player",
        "banker",
        "steps",
        "unused=_unused_names",
    )

    @property
    def winner(self) -> Winner:
        """The result: "banker", "player" or "tie"."""
        return winner_of(self.player.total, self.banker.total)

    @property
    def from_shoe(self) -> tuple[Card, ...]:
        """The cards that the coup took from the shoe, in deal order."""
        player, banker = self.player.cards, self.banker.cards
        dealt = (player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:])
        return dealt[1:] if self.player_starts_with else dealt

    @property
    def _unused_names(self) -> list[str]:
        return list(map(str, self.unused))

    def _report(self) -> Report:
        hands = {"player": self.player, "banker": self.banker}
        rows: list[list[Cell]] = []
        for side, hand in hands.items():
            result = "tie" if self.winner == "tie" else "wins" if self.winner == side else "loses"
            rows.append([side.title(), str(hand), hand.total, result])
        totals = Table("", ["Hand", "Cards", "Total", "Result"], rows)
        steps = Table("", ["Step", "What happens"], list(enumerate(self.steps, 1)))
        low, high = sorted([self.player.total, self.banker.total])
        headline = "Tie" if self.winner == "tie" else f"{self.winner.title()} wins"
        notes = [f"Not dealt in this coup: {cards_text(self.unused)}."] if self.unused else []
        return Report(f"{headline} {high}-{low}", {}, [steps, totals], notes, flat=totals)


def player_rule(tableau: Tableau) -> str:
    """The part of the tableau that decides Player's move, in words."""
    return f"Player draws on {spans(tableau.player_draws_on)}"


def banker_rule(total: int, player_third: int | None, tableau: Tableau) -> str:
    """The part of the tableau that decides Banker's move, in words."""
    if player_third is None:
        return f"Banker then draws on {spans(tableau.banker_draws_when_player_stands)}"
    against = tableau.banker_draws_against[total]
    if not against:
        return f"on {total} Banker never draws"
    if len(against) == len(VALUES):
        return f"on {total} Banker always draws"
    return f"on {total} Banker draws against {spans(against)}"


def deal(cards: Cards, *, tableau: TableauLike = None) -> Coup:
    """Play one coup, and explain each draw or stand.

    The cards are as they leave the shoe: Player, Banker, Player, Banker, then third cards. If the
    tableau has `player_starts_with`, leave that card out and begin with Banker's first.

    >>> coup = deal("A 2 5 3 3")
    >>> coup.winner, coup.banker.total, coup.player.total
    ('banker', 8, 6)
    """
    rules = as_tableau(tableau)
    dealt = _in_deal_order(cards, rules)
    hands = {"Player": Hand(dealt[0:4:2]), "Banker": Hand(dealt[1:4:2])}
    undealt = list(dealt[FEWEST_CARDS:])
    start = rules.player_starts_with
    steps = [f"Player starts with {start}, which is not from the shoe."] if start else []
    steps += [f"{side} is dealt {hand}: {hand.total}." for side, hand in hands.items()]

    def act(side: str, draws: bool, situation: str, rule: str) -> int | None:
        """Gives the value of the side's third card, or None if it stands."""
        if not draws:
            steps.append(f"{side} stands {situation} ({rule}).")
            return None
        if not undealt:
            raise InputError(f"{side} draws {situation}, but no card is left. Add another card.")
        card = undealt.pop(0)
        hands[side] = Hand((*hands[side].cards, card))
        steps.append(f"{side} draws {situation} ({rule}) and gets {card}: {hands[side].total}.")
        return card.value

    naturals = [f"{side} has a natural {own.total}" for side, own in hands.items() if own.natural]
    if naturals:
        steps.append(f"{' and '.join(naturals)}, so neither side draws.")
    else:
        player, banker = hands["Player"].total, hands["Banker"].total
        third = act("Player", rules.player_draws(player), f"on {player}", player_rule(rules))
        seen = "after Player stands" if third is None else f"against a third card worth {third}"
        rule = banker_rule(banker, third, rules)
        act("Banker", rules.banker_draws(banker, third), f"on {banker} {seen}", rule)
    return Coup(hands["Player"], hands["Banker"], tuple(steps), tuple(undealt), start)


def _in_deal_order(cards: Cards, tableau: Tableau) -> tuple[Card, ...]:
    """The cards given, after any that the tableau supplies."""
    outside = outside_cards(tableau)
    what = "A coup"
    order = "Player, Banker, Player, Banker"
    if outside:
        what = f"Apart from the {outside[0]} that Player starts with, a coup"
        order = "Banker, Player, Banker"
    given = parse_cards(cards, MOST_CARDS - len(outside), what)
    fewest = FEWEST_CARDS - len(outside)
    if len(given) < fewest:
        raise InputError(
            f"{what} needs at least {fewest} cards, not {len(given)}. "
            f"Give them in deal order: {order}."
        )
    return outside + given


Results = str | Iterable[str]

MOST_RESULTS = 1000  # far more coups than any shoe at a table deals

_BY_LETTER = {winner[0]: winner for winner in WINNERS}
_ADVICE = "Use B, P and T, or banker, player and tie, such as BBP or 'banker tie'."


def parse_results(results: Results) -> tuple[Winner, ...]:
    """The winners of a run of coups, in the order given. There must be at least one.

    >>> parse_results("BP"), parse_results("banker tie"), parse_results(["T", "player"])
    (('banker', 'player'), ('banker', 'tie'), ('tie', 'player'))
    """
    if isinstance(results, str) or not isinstance(results, Iterable):
        results = [results]
    winners: list[Winner] = []
    for text in results:
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{quote(text)} is not a result. {_ADVICE}")
        for word in re.split(r"[\s,;-]+", text):
            letters = word.lower()[:1] if word.lower() in WINNERS else word.lower()
            if not set(letters) <= set(_BY_LETTER):
                raise InputError(f"{quote(word)} is not a result. {_ADVICE}")
            winners += map(_BY_LETTER.__getitem__, letters)
        if len(winners) > MOST_RESULTS:
            raise InputError(f"There are more than {MOST_RESULTS:,} results. Give fewer.")
    if not winners:
        raise InputError(f"No result is given. {_ADVICE}")
    return tuple(winners)


def results_text(winners: Iterable[str]) -> str:
    return ", ".join(winner.capitalize() for winner in winners)
