"""Coups that are made to order from a shoe: for a cell, a natural or a bet's line, or at random."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.settling import LinesThatHold, Outcome
from exact.common.errors import located
from exact.game.cards import KINDS, Card
from exact.game.coup import MOST_CARDS, Coup, deal, outside_cards
from exact.game.shoe import Shoe
from exact.game.tableau import NATURAL, TOTALS, VALUES, Tableau
from exact.language.expression import parse_expression
from exact.language.questions import Key
from exact.language.tally import cards_that_give, labelled_coups, tally_of
from exact.logs.checks.coverage import CELLS, TableauCell
from exact.pricing.price import ANYTHING_ELSE

CUT = 14  # no coup starts with so few cards left
COUPS_WITH_REPLACEMENT = 80  # in a shoe that never runs down

_BY_VALUE = KINDS["value"]
_NOT_OFFERED = "Not offered"


class Aim(NamedTuple):
    """The place of a bet's line that is to be paid, or what is to happen in place of any."""

    bet: Bet
    shown: int | str


class Case(NamedTuple):
    """What a coup is to show. It is None if this shoe and these rules have no such coup."""

    name: str
    coup: Coup | None
    aim: Aim | None = None


class CoupMaker:
    """Whatever a case leaves open is drawn from the shoe, by the seed."""

    def __init__(self, shoe: Shoe, rules: Tableau, seed: int) -> None:
        self._shoe, self._rules = shoe, rules
        self._random = Random(seed)
        self._kinds = KINDS[shoe.known_by]
        self._outside = outside_cards(rules)

    def _drawn(self, left: list[int], like: Card | None) -> Card | None:
        """Take from `left` a card that agrees with all that is known of another, or any card."""
        weights = left
        if like is not None:
            detail = like.detail if like.value == 0 or like.suit else "value"
            fits = [kind.blurred(detail) == like for kind in self._kinds]
            weights = [count if fit else 0 for count, fit in zip(left, fits, strict=True)]
        if not any(weights):
            return None
        (place,) = self._random.choices(range(len(left)), weights)
        if not self._shoe.replacement:
            left[place] -= 1
        return self._kinds[place]

    def _coup_from(self, wanted: Sequence[Card]) -> Coup | None:
        """One whose first cards from the shoe are like these. None if the shoe lacks them."""
        left = list(self._shoe.counts)
        cards = [self._drawn(left, like) for like in wanted]
        if None in cards:
            return None
        while len(self._outside) + len(cards) < MOST_CARDS:
            cards.append(self._drawn(left, None))
        return deal([card for card in cards if card], tableau=self._rules)

    def _first_twos(self, total: int, first: Sequence[Card]) -> list[tuple[Card, Card]]:
        """The two values that make a total, in a random order that favours the likelier."""
        held = self._shoe.counts_by("value")
        keyed = []
        for card in first or _BY_VALUE:
            second = _BY_VALUE[(total - card.value) % 10]
            weight = held[second.value] if first else held[card.value] * held[second.value]
            if weight:
                keyed.append((self._random.expovariate(weight), (card, second)))
        return [hand for _, hand in sorted(keyed, key=lambda pair: pair[0])]

    def _with_totals(self, player: int, banker: int, third: int | None = None) -> Coup | None:
        """From the two-card totals, and the value of any third card of Player's."""
        hands = product(self._first_twos(player, self._outside), self._first_twos(banker, ()))
        for player_two, banker_two in hands:
            wanted = [player_two[0], banker_two[0], player_two[1], banker_two[1]]
            if third is not None:
                wanted.append(_BY_VALUE[third])
            if coup := self._coup_from(wanted[len(self._outside) :]):
                return coup
        return None

    def cells(self) -> Iterator[Case]:
        """Player's totals take turns, so that Player's rule is tested on each of them too."""
        uses = dict.fromkeys(TOTALS, 0)
        for cell in CELLS:
            draws = cell.player_third is not None
            totals = [total for total in TOTALS if self._rules.player_draws(total) == draws]
            coup = None
            for total in sorted(totals, key=uses.__getitem__):
                if coup := self._with_totals(total, cell.banker_total, cell.player_third):
                    uses[total] += 1
                    break
            yield Case(_cell_name(cell), coup)

    def naturals(self) -> Iterator[Case]:
        """Each pair of two-card totals that ends the coup."""
        for player, banker in product(VALUES, VALUES):
            if max(player, banker) >= NATURAL:
                name = f"Natural: Player {player}, Banker {banker}"
                yield Case(name, self._with_totals(player, banker))

    def lines(self, bet: Bet) -> Iterator[Case]:
        """One for each line, and one in which none holds or the bet is not offered, if any."""
        with located(bet.name):
            # Reading the size makes every coup be played out.
            labelled = labelled_coups(
                (LinesThatHold.of(bet), parse_expression("size")), self._rules
            )
            possible = tally_of(labelled).count(self._shoe)
        best: dict[int | str, Key] = {}
        outcomes = {key: Outcome.of(bet, key[0]) for key in possible}
        for key in sorted(possible, key=lambda key: (-_most_lines(outcomes[key]), possible[key])):
            best |= dict.fromkeys(shown_by(outcomes[key]), key)

        names: dict[int | str, str] = {place: line.name for place, line in enumerate(bet.lines)}
        names |= {other: other for other in (ANYTHING_ELSE, _NOT_OFFERED) if other in best}
        for shown, name in names.items():
            coup = None
            if shown in best:
                coup = self._coup_from(cards_that_give(labelled, best[shown], self._shoe))
            yield Case(f"{bet.name}: {name}", coup, Aim(bet, shown))

    def whole_shoe(self) -> Iterator[Coup]:
        """The coups of one shuffle, down to the cut card. There is at least one."""
        cards = self._shuffled()
        most = MOST_CARDS - len(self._outside)
        dealt = coups = 0
        while not coups or self._goes_on(coups, len(cards) - dealt):
            coup = deal(cards[dealt : dealt + most], tableau=self._rules)
            dealt += len(coup.from_shoe)
            coups += 1
            yield coup

    def _goes_on(self, coups: int, cards_left: int) -> bool:
        if self._shoe.replacement:
            return coups < COUPS_WITH_REPLACEMENT
        return cards_left > CUT

    def _shuffled(self) -> list[Card]:
        counts = self._shoe.counts
        if self._shoe.replacement:
            return self._random.choices(self._kinds, counts, k=MOST_CARDS * COUPS_WITH_REPLACEMENT)
        return self._random.sample(self._kinds, counts=counts, k=self._shoe.size)


def _cell_name(cell: TableauCell) -> str:
    if cell.player_third is None:
        return f"Banker on {cell.banker_total}, Player stood"
    return f"Banker on {cell.banker_total} against {cell.player_third}"


def _most_lines(outcome: Outcome) -> int:
    """A case is clearest where its line is paid alone."""
    return max((len(paid.lines) for paid in outcome.weights), default=0)


def shown_by(outcome: Outcome) -> Iterator[int | str]:
    """The places of the lines that can be paid, or what happens when none is."""
    if not outcome.offered:
        yield _NOT_OFFERED
    for paid in outcome.weights:
        yield from paid.lines or [ANYTHING_ELSE]
