"""Coups and their luck, made to order: for a cell, a natural or a bet's line, or at random."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, count, product
from random import Random
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.settling import LinesThatHold, Luck, LuckSettler, Outcome
from exact.common.errors import located
from exact.game.cards import KINDS, Card
from exact.game.coup import MOST_CARDS, Coup, deal, outside_cards
from exact.game.shoe import Shoe
from exact.game.tableau import NATURAL, TOTALS, VALUES, Tableau
from exact.language.expression import parse_expression
from exact.language.questions import Key
from exact.language.scope import Draw, LuckyCards
from exact.language.tally import cards_that_give, labelled_coups, tally_of
from exact.pricing.price import ANYTHING_ELSE

CUT = 14  # no coup starts with so few cards left
COUPS_WITH_REPLACEMENT = 80  # in a shoe that never runs down

_BY_VALUE = KINDS["value"]
_DECK = KINDS["card"]
_NOT_OFFERED = "Not offered"
_TRIES = (1, 30, 1000, *[20_000] * 25)  # in all, ten times the most cases that draws may have


class Case(NamedTuple):
    """What a coup is to show. It is None if this shoe and these rules have no such coup.

    For a `bet`, `shown` is the index of the line to be paid, or what is to happen in place of any.
    """

    name: str
    coup: Coup | None
    bet: Bet | None = None
    shown: int | str = ""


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
            weights = [held if fit else 0 for held, fit in zip(left, fits, strict=True)]
        if not any(weights):
            return None
        (index,) = self._random.choices(range(len(left)), weights)
        if not self._shoe.replacement:
            left[index] -= 1
        return self._kinds[index]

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
        for banker, third in product(TOTALS, (*VALUES, None)):
            draws = third is not None
            totals = [total for total in TOTALS if self._rules.player_draws(total) == draws]
            coup = None
            for total in sorted(totals, key=uses.__getitem__):
                if coup := self._with_totals(total, banker, third):
                    uses[total] += 1
                    break
            yield Case(
                f"Banker on {banker}" + (f" against {third}" if draws else ", Player stood"), coup
            )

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
            best |= dict.fromkeys(_shown_by(outcomes[key]), key)

        names: dict[int | str, str] = {index: line.name for index, line in enumerate(bet.lines)}
        names |= {other: other for other in (ANYTHING_ELSE, _NOT_OFFERED) if other in best}
        for shown, name in names.items():
            coup = None
            if shown in best:
                coup = self._coup_from(cards_that_give(labelled, best[shown], self._shoe))
            yield Case(f"{bet.name}: {name}", coup, bet, shown)

    def whole_shoe(self) -> Iterator[Coup]:
        """The coups of one shuffle, down to the cut card. There is at least one."""
        cards = self._shuffled()
        most = MOST_CARDS - len(self._outside)
        dealt = 0
        for number in count(1):
            coup = deal(cards[dealt : dealt + most], tableau=self._rules)
            dealt += len(coup.from_shoe)
            yield coup
            if (
                number == COUPS_WITH_REPLACEMENT
                if self._shoe.replacement
                else len(cards) - dealt <= CUT
            ):
                return

    def _shuffled(self) -> list[Card]:
        counts = self._shoe.counts
        if self._shoe.replacement:
            return self._random.choices(self._kinds, counts, k=MOST_CARDS * COUPS_WITH_REPLACEMENT)
        return self._random.sample(
            self._kinds, counts=counts, k=self._shoe.size - self._shoe.unseen
        )


def _most_lines(outcome: Outcome) -> int:
    """A case is clearest where its line is paid alone."""
    return max((len(paid.lines) for paid in outcome.weights), default=0)


def _shown_by(outcome: Outcome) -> Iterator[int | str]:
    """The indices of the lines that can be paid, or what happens when none is."""
    if not outcome.offered:
        yield _NOT_OFFERED
    for paid in outcome.weights:
        yield from paid.lines or [ANYTHING_ELSE]


class LuckMaker:
    """Bets that declare the same draw, or the same lucky cards, share them."""

    def __init__(self, bets: Iterable[Bet], seed: int) -> None:
        scopes = [bet.scope for bet in bets]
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

    def _telling(self, coup: Coup) -> Luck:
        """Rare values come as often as any, and the coup's own cards are often lucky."""
        draws = {draw: self._random.choice(draw.values) for draw in self._draws}
        return Luck(draws, {lucky: self._lucky_in(coup, lucky) for lucky in self._lucky})

    def showing(self, case: Case) -> Luck | None:
        """A luck with which a case does what it was made for. None if none is found."""
        _, coup, bet, shown = case
        if coup is None:
            return None
        if bet is None or not (bet.scope.draws or bet.scope.lucky_cards):
            return self._telling(coup)
        settler = LuckSettler(bet)
        for tries in _TRIES:
            lucks = [self._telling(coup) for _ in range(tries)]
            for luck, outcome in zip(lucks, settler.outcomes(coup, lucks), strict=True):
                if shown in _shown_by(outcome):
                    return luck
        return None
