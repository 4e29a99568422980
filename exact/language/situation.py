"""What is known of a coup under way: cards on the table, and a condition."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from exact.common.errors import InputError, located
from exact.game.cards import DETAILS, KINDS, Card, Cards, Detail, coarsest, parse_cards
from exact.game.coup import Hand
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.expression import Expression, parse_condition
from exact.language.questions import Key, Term
from exact.language.tally import tally

_PLACES = ("first", "second", "third")


@dataclass(frozen=True)
class Situation:
    player: tuple[Card, ...] = ()
    banker: tuple[Card, ...] = ()
    given: Expression | None = None

    @classmethod
    def of(cls, player: Cards | None, banker: Cards | None, given: str | None) -> Situation:
        """From the arguments of a public function."""
        return cls(
            _hand(player, "Player's hand"),
            _hand(banker, "Banker's hand"),
            None if given is None else parse_condition(given),
        )

    def __str__(self) -> str:
        hands = {"Player": self.player, "Banker": self.banker}
        parts = [f"{side} holds {Hand(cards)}" for side, cards in hands.items() if cards]
        if self.given:
            parts.append(self.given.text)
        return "; ".join(parts)

    def count(self, terms: tuple[Term, ...], shoe: Shoe, tableau: Tableau) -> Counter[Key]:
        """The ordered deals that fit what is known, by the values of the terms."""
        given: tuple[Term, ...] = (self.given,) if self.given else ()
        if self.player or self.banker:
            counts = self._count_with_cards(terms, given, shoe, tableau)
        else:
            counts = tally(terms, tableau, given).count(shoe)
        if not counts:
            raise InputError(
                f"This cannot happen with this shoe and tableau: {self}. "
                "Check the cards and the condition."
            )
        return counts

    def _count_with_cards(
        self, terms: tuple[Term, ...], given: tuple[Term, ...], shoe: Shoe, tableau: Tableau
    ) -> Counter[Key]:
        self.check_start(tableau.player_starts_with)
        self._check_draws(tableau)
        from_shoe = self._from_shoe(tableau)

        # Detail that nothing reads changes no odds. It only scales the counts.
        needs = tally(terms, tableau, given).needs
        detail = coarsest([needs, shoe.known_by])
        ways_as_known = _ways(list(from_shoe.values()), shoe, shoe.known_by)
        ways_as_read = _ways(list(from_shoe.values()), shoe, detail)
        shoe.counts_by(needs)  # refuses a shoe that is not known well enough

        tests = [_test(place, card.blurred(detail)) for place, card in from_shoe.items()]
        on_table = parse_condition(" and ".join(tests) or "True")
        fitting = tally(terms, tableau, (*given, on_table)).count(shoe)
        return Counter({key: n * ways_as_known // ways_as_read for key, n in fitting.items()})

    def _from_shoe(self, tableau: Tableau) -> dict[str, Card]:
        """The cards on the table that left the shoe, by their names in the bet language."""
        cards = {}
        for side, hand in (("player", self.player), ("banker", self.banker)):
            for place, card in zip(_PLACES, hand, strict=False):
                cards[f"{side}.{place}"] = card
        if tableau.player_starts_with:
            cards.pop("player.first", None)
        return cards

    def check_start(self, start: Card | None) -> None:
        """Refuse a first card for Player other than the one that the game gives."""
        if start and self.player:
            detail = coarsest([start.detail, self.player[0].detail])
            if self.player[0].blurred(detail) != start.blurred(detail):
                raise InputError(
                    f"In this game Player's first card is always {start}, not {self.player[0]}. "
                    f"Start Player's cards with {start}."
                )

    def _check_draws(self, tableau: Tableau) -> None:
        player, banker = Hand(self.player), Hand(self.banker)
        if len(player.cards) < 3 and len(banker.cards) < 3:
            return
        with located(f"The tableau cannot deal these cards ({self})"):
            for side, hand in (("Player", player), ("Banker", banker)):
                if len(hand.cards) >= 2 and hand.natural:
                    raise InputError(f"{side}'s natural ends the coup. Leave out the third card.")
            if len(player.cards) < 2:
                return
            player_draws = tableau.player_draws(player.initial)
            if len(player.cards) == 3 and not player_draws:
                raise InputError(f"Player stands on {player.initial}. Leave out the third card.")
            if len(player.cards) == 2 and player_draws:
                raise InputError(f"Player draws on {player.initial} first. Give that card too.")
            third = player.cards[2].value if player_draws else None
            if len(banker.cards) == 3 and not tableau.banker_draws(banker.initial, third):
                raise InputError(
                    f"Banker stands on {banker.initial} here. Leave out the third card."
                )


BEFORE_THE_DEAL = Situation()


def _hand(cards: Cards | None, name: str) -> tuple[Card, ...]:
    return () if cards is None else parse_cards(cards, len(_PLACES), name)


def _test(place: str, card: Card) -> str:
    """The condition that this card is in this place."""
    if card.detail == "card":
        return f"{place} == '{card}'"
    if card.detail == "rank":
        return f"{place}.rank == '{card}'"
    return f"{place}.value == {card.value}"


def _ways(cards: list[Card], shoe: Shoe, detail: Detail) -> int:
    """The ways to draw these cards, when they are seen in this much detail."""
    best_known_first = sorted(
        (card.blurred(detail) for card in cards), key=lambda card: -DETAILS.index(card.detail)
    )
    ways = 1
    for place, card in enumerate(best_known_first):
        level = coarsest([card.detail, detail])
        held = shoe.counts_by(level)[KINDS[level].index(card)]
        taken = 0
        if not shoe.replacement:
            taken = [earlier.blurred(level) for earlier in best_known_first[:place]].count(card)
        if held <= taken:
            raise InputError(
                f"The table needs {taken + 1} of the card {card}, but the shoe holds {held}. "
                "Cards on the table are drawn from the shoe, so do not remove them as well."
            )
        ways *= held - taken
    return ways
