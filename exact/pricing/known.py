"""What is known of a coup. Every question about one coup is asked of this."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from typing import ClassVar

from exact.bets.bet import Bet
from exact.bets.outcomes import one_game, outcomes
from exact.bets.settling import LinesThatHold, Outcome, OutcomeDeals
from exact.common.errors import InputError, argument, located, warn
from exact.display.shown import Shown
from exact.game import inputs
from exact.game.cards import DETAILS, KINDS, Card, Cards, Detail, coarsest, parse_cards
from exact.game.coup import MOST_CARDS, Hand, Results, Winner, parse_results, results_text
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.expression import Expression, parse_condition
from exact.language.questions import Key, Term
from exact.language.tally import Tally, tally
from exact.pricing.price import Price, deals_note, price, price_if_offered, price_of

PLACES_AFTER = 10  # of a percentage, since earlier results move a chance by about a millionth
_SEATS = ("first", "second", "third")


@dataclass(frozen=True)
class Known:
    """A shoe and its rules, who won the earlier coups, the cards on the table, and a condition.

    The shoe is as it was before all those cards left it. With `any_decks`, a result is for several
    numbers of decks, and so its report names no shoe.
    """

    shoe: Shoe
    tableau: Tableau
    player: tuple[Card, ...] = ()
    banker: tuple[Card, ...] = ()
    condition: Expression | None = None
    after: tuple[Winner, ...] = ()
    any_decks: bool = False

    _json = ("shoe?=_one_shoe", "tableau?=tableau._variant", "given?", "after?")

    @classmethod
    def of(
        cls,
        shoe: Shoe | None = None,
        tableau: TableauLike = None,
        player: Cards | None = None,
        banker: Cards | None = None,
        given: str | None = None,
        after: Results | None = None,
    ) -> Known:
        """From the arguments of a public function."""
        results: tuple[Winner, ...] = ()
        if after is not None:
            with located(argument("after")):
                results = parse_results(after)
        hands = _hand(player, "Player's hand"), _hand(banker, "Banker's hand")
        condition = None if given is None else parse_condition(given)
        known = cls(as_shoe(shoe), as_tableau(tableau), *hands, condition, results)
        warn(*known.warnings)
        return known

    def for_bets(self, bets: Iterable[Bet]) -> Known:
        """The same, in the game of these bets. Bets of different games are refused."""
        return replace(self, tableau=one_game(bets, self.tableau))

    @property
    def off_the_top(self) -> bool:
        """Whether nothing is known but the shoe and the rules."""
        return not (self.player or self.banker or self.condition or self.after)

    @property
    def given(self) -> str:
        """The cards on the table and the condition, in words. Empty before the deal."""
        hands = {"Player": self.player, "Banker": self.banker}
        parts = [f"{side} holds {Hand(cards)}" for side, cards in hands.items() if cards]
        if self.condition:
            parts.append(self.condition.text)
        return "; ".join(parts)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.condition.warnings if self.condition else ()

    @property
    def from_shoe(self) -> dict[str, Card]:
        """The cards on the table that left the shoe, by their names in the bet language."""
        cards = {
            f"{side}.{seat}": card
            for side, hand in (("player", self.player), ("banker", self.banker))
            for seat, card in zip(_SEATS, hand, strict=False)
        }
        if self.tableau.player_starts_with:
            cards.pop("player.first", None)
        return cards

    def count(self, terms: tuple[Term, ...], compiled: Tally | None = None) -> Counter[Key]:
        """The ordered deals that fit what is known, by the values of the terms.

        Where that averages over cards that were not noted, all the counts are scaled alike.
        A caller that has `compiled` the terms already can save doing so again.
        """
        compiled = compiled or self.tally(terms)
        share = self._share_of_unread_detail(terms)
        if self.after:
            from exact.pricing.roads import deals_after  # which most runs need not load

            deals = deals_after(self.after, compiled.polynomial, self.shoe, self.tableau)
        else:
            deals = compiled.deals(self.shoe)
        counts: Counter[Key] = Counter()
        for key, each in zip(compiled.keys, deals, strict=True):
            if each:
                counts[key] = each * share.numerator // share.denominator
        if not counts:
            earlier = f", after {results_text(self.after)}" if self.after else ""
            raise InputError(
                f"This cannot happen with this shoe and tableau{earlier}: {self.given}. "
                "Check the cards and the condition."
            )
        return counts

    def price(self, bet: Bet) -> Price:
        """A bet's figures in the coups that fit what is known, in the bet's own game."""
        if self.off_the_top:
            return price(bet, self.shoe, self.tableau)
        game, terms = self.for_bets([bet]), (LinesThatHold.of(bet),)
        return price_of(
            bet, self._deals_by((), bet)[()], game.tally(terms).polynomial.cases(self.shoe)
        )

    def _deals_by(self, terms: tuple[Term, ...], bet: Bet) -> dict[Key, list[tuple[Key, int]]]:
        """For each set of values of the terms, its deals by keys that end with `LinesThatHold`."""
        found = defaultdict(list)
        with located(bet.name):
            for key, deals in self.for_bets([bet]).count((*terms, LinesThatHold.of(bet))).items():
                found[key[:-1]].append((key, deals))
        return found

    def outcomes_by(self, terms: tuple[Term, ...], bet: Bet) -> dict[Key, OutcomeDeals]:
        """For each set of values of the terms, the deals that end in each of the bet's outcomes."""
        outcome = cache(partial(Outcome.of, bet))
        by_values = self._deals_by(terms, bet).items()
        return {values: [(outcome(key[-1]), n) for key, n in deals] for values, deals in by_values}

    def prices_by(self, terms: tuple[Term, ...], bet: Bet) -> dict[Key, Price]:
        """The bet's price, given each set of values of the terms with which it is offered."""
        by_values = self._deals_by(terms, bet).items()
        return {values: x for values, deals in by_values if (x := price_if_offered(bet, deals))}

    def tally(self, terms: tuple[Term, ...]) -> Tally:
        """The terms, compiled for any shoe, over the coups that fit the cards and the condition."""
        return tally(terms, self.tableau, self.conditions(terms))

    def conditions(self, terms: tuple[Term, ...]) -> tuple[Term, ...]:
        """The condition, and one for the cards on the table in no more detail than is read."""
        given = (self.condition,) if self.condition else ()
        if not (self.player or self.banker):
            return given
        self._check_start()
        self._check_draws()
        detail = self._detail_read(terms)
        tests = [_test(seat, card.blurred(detail)) for seat, card in self.from_shoe.items()]
        return (*given, parse_condition(" and ".join(tests) or "True"))

    def _detail_read(self, terms: tuple[Term, ...]) -> Detail:
        return tally(terms, self.tableau, (self.condition,) if self.condition else ()).needs

    def _share_of_unread_detail(self, terms: tuple[Term, ...]) -> Fraction:
        """Detail of the cards on the table that nothing reads changes no odds, but only counts."""
        cards = list(self.from_shoe.values())
        if not cards:
            return Fraction(1)
        for counts in self.shoe.finer:  # a card that is known to have gone cannot be on the table
            _ways(cards, Shoe(counts, self.shoe.replacement), "card")
        read = self._detail_read(terms)
        return Fraction(_ways(cards, self.shoe, "card"), _ways(cards, self.shoe, read))

    def _check_start(self) -> None:
        """Refuse a first card for Player other than the one that the game gives."""
        start = self.tableau.player_starts_with
        if start and self.player:
            detail = coarsest([start.detail, self.player[0].detail])
            if self.player[0].blurred(detail) != start.blurred(detail):
                raise InputError(
                    f"In this game Player's first card is always {start}, not {self.player[0]}. "
                    f"Start Player's cards with {start}."
                )

    def _check_draws(self) -> None:
        player, banker = Hand(self.player), Hand(self.banker)
        if len(player.cards) < 3 and len(banker.cards) < 3:
            return
        with located(f"The tableau cannot deal these cards ({self.given})"):
            for side, hand in (("Player", player), ("Banker", banker)):
                if len(hand.cards) >= 2 and hand.natural:
                    raise InputError(f"{side}'s natural ends the coup. Leave out the third card.")
            if len(player.cards) < 2:
                return
            player_draws = self.tableau.player_draws(player.initial)
            if len(player.cards) == 3 and not player_draws:
                raise InputError(f"Player stands on {player.initial}. Leave out the third card.")
            if len(player.cards) == 2 and player_draws:
                raise InputError(f"Player draws on {player.initial} first. Give that card too.")
            third = player.cards[2].value if player_draws else None
            if len(banker.cards) == 3 and not self.tableau.banker_draws(banker.initial, third):
                raise InputError(
                    f"Banker stands on {banker.initial} here. Leave out the third card."
                )

    @property
    def _one_shoe(self) -> Shoe | None:
        return None if self.any_decks else self.shoe

    def _needs(self, asked: Iterable[Bet | Term]) -> Detail:
        """The finest detail that is read of the cards, where that can matter to a report."""
        if not self.shoe.finer:
            return "value"
        needs = [
            outcomes(each, self.tableau).needs
            if isinstance(each, Bet)
            else self._detail_read((each,))
            for each in asked
        ]
        return max(self._detail_read(()), *needs, "value", key=DETAILS.index)

    def averaged_over(self, *asked: Bet | Term) -> str:
        """In words, what these read of the cards that have gone but was not noted. Often empty."""
        return inputs.averaged_over(self.shoe, self._needs(asked))

    def facts(self, *asked: Bet | Term) -> dict[str, str]:
        """What heads a report on these bets and terms."""
        facts = inputs.facts(self._one_shoe, self.tableau, self.given, self._needs(asked))
        return facts | ({"After": results_text(self.after)} if self.after else {})

    def notes(self, *counted: Term) -> list[str]:
        """What the combinations of these terms count. A report shows none of an average."""
        if self.averaged_over(*counted):
            return []
        if not self.after:
            return [deals_note(self.shoe)]
        if self.shoe.replacement:
            return ["Cards go back, so earlier results tell nothing.", deals_note(self.shoe)]
        cards = min(MOST_CARDS * (len(self.after) + 1), self.shoe.size - self.shoe.unseen)
        return [
            "The shoe is as it was before the earlier coups. Their order makes no difference.",
            f"Combinations are ordered {cards}-card deals that start with those coups.",
        ]


@dataclass(frozen=True)
class AboutCoup(Shown):
    """A result about one coup, which says what was known of it and what was averaged over."""

    _known: Known

    _json: ClassVar[tuple[str, ...]] = ("*_known", "averaged_over?=_averaged_over")

    @property
    def _asked(self) -> Iterable[Bet | Expression]:
        raise NotImplementedError

    @property
    def _averaged_over(self) -> str:
        return self._known.averaged_over(*self._asked)

    def _facts(self) -> dict[str, str]:
        return self._known.facts(*self._asked)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is probably a mistake in the bets and conditions."""
        return tuple(
            dict.fromkeys(x for each in (self._known, *self._asked) for x in each.warnings)
        )

    @property
    def shoe(self) -> Shoe:
        return self._known.shoe

    @property
    def tableau(self) -> Tableau:
        return self._known.tableau

    @property
    def given(self) -> str:
        """The cards on the table and the condition, in words. Empty before the deal."""
        return self._known.given

    @property
    def after(self) -> tuple[Winner, ...]:
        """Who won the earlier coups."""
        return self._known.after


def _hand(cards: Cards | None, name: str) -> tuple[Card, ...]:
    return () if cards is None else parse_cards(cards, len(_SEATS), name)


def _test(seat: str, card: Card) -> str:
    """The condition that this card is in this seat."""
    if card.detail == "card":
        return f"{seat} == '{card}'"
    if card.detail == "rank":
        return f"{seat}.rank == '{card}'"
    return f"{seat}.value == {card.value}"


def _ways(cards: list[Card], shoe: Shoe, detail: Detail) -> int:
    """The ways to draw these cards, seen in this much detail or as much as the shoe has."""
    detail = coarsest([detail, shoe.known_by])
    best_known_first = sorted(
        (card.blurred(detail) for card in cards), key=lambda card: -DETAILS.index(card.detail)
    )
    ways = 1
    for index, card in enumerate(best_known_first):
        level = coarsest([card.detail, detail])
        held = shoe.counts_by(level)[KINDS[level].index(card)]
        taken = 0
        if not shoe.replacement:
            taken = [earlier.blurred(level) for earlier in best_known_first[:index]].count(card)
        if held <= taken:
            raise InputError(
                f"The table needs {taken + 1} of the card {card}, but the shoe holds {held}. "
                "Cards on the table are drawn from the shoe, so do not remove them as well."
            )
        ways *= held - taken
    return ways
