"""What is known of a coup under way: cards on the table, and a condition."""

from collections import Counter
from dataclasses import dataclass

from exact.common.errors import InputError, located
from exact.game.cards import DETAILS, KINDS, Card, Cards, Detail, coarsest, parse_cards
from exact.game.coup import Hand
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.expression import Expression, parse_condition
from exact.language.tally import Key, Term, tally

_PLACES = ("first", "second", "third")


@dataclass(frozen=True)
class Situation:
    player: tuple[Card, ...] = ()
    banker: tuple[Card, ...] = ()
    given: Expression | None = None

    @classmethod
    def of(cls, player: Cards | None, banker: Cards | None, given: str | None) -> "Situation":
        return cls(
            parse_cards("" if player is None else player, 3, "Player's hand"),
            parse_cards("" if banker is None else banker, 3, "Banker's hand"),
            None if given is None else parse_condition(given),
        )

    def __str__(self) -> str:
        hands = {"Player": self.player, "Banker": self.banker}
        parts = [f"{side} holds {Hand(cards)}" for side, cards in hands.items() if cards]
        return "; ".join(parts + ([self.given.text] if self.given else []))

    def count(self, terms: tuple[Term, ...], shoe: Shoe, tableau: Tableau) -> Counter[Key]:
        """The ordered deals that fit what is known, by the values of the terms."""
        given: tuple[Term, ...] = (self.given,) if self.given else ()
        unconditioned = tally(terms, tableau, given)
        if self.player or self.banker:
            self._check_draws(tableau)
            # Detail that nothing reads changes no odds. It only scales the counts.
            detail = coarsest([unconditioned.needs, shoe.known_by])
            known, read = self._ways(shoe, shoe.known_by), self._ways(shoe, detail)
            unconditioned.require_known(shoe)
            fitting = tally(terms, tableau, (*given, self._on_table(detail))).count(shoe)
            counts = Counter({key: count * known // read for key, count in fitting.items()})
        else:
            counts = unconditioned.count(shoe)
        if not counts:
            raise InputError(
                f"This cannot happen with this shoe and tableau: {self}. "
                "Check the cards and the condition."
            )
        return counts

    def _on_table(self, detail: Detail) -> Expression:
        tests = []
        for side, cards in (("player", self.player), ("banker", self.banker)):
            for place, card in zip(_PLACES, (each.blurred(detail) for each in cards), strict=False):
                test = {
                    "value": ".value == 0",
                    "rank": f".rank == '{card}'",
                    "card": f" == '{card}'",
                }
                tests.append(f"{side}.{place}{test[card.detail]}")
        return parse_condition(" and ".join(tests))

    def _ways(self, shoe: Shoe, detail: Detail) -> int:
        """The ways to draw the cards on the table, when they are seen in this much detail."""
        cards = [card.blurred(detail) for card in self.player + self.banker]
        cards.sort(key=lambda card: -DETAILS.index(card.detail))
        ways = 1
        for place, card in enumerate(cards):
            level = coarsest([card.detail, detail])
            held = shoe.counts_by(level)[KINDS[level].index(card)]
            taken = 0 if shoe.replacement else [c.blurred(level) for c in cards[:place]].count(card)
            if held <= taken:
                raise InputError(
                    f"The table needs {taken + 1} of the card {card}, but the shoe holds {held}. "
                    "Cards on the table are drawn from the shoe, so do not remove them as well."
                )
            ways *= held - taken
        return ways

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
