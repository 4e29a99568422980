"""Test cases for a program that deals baccarat, laid out as a hand log that `track` reads."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain, count, islice, product
from random import Random
from typing import Any, NamedTuple

import numpy as np

from exact.bets.bet import Bet, bet_names
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.outcomes import one_game, outcomes
from exact.bets.settling import (
    LinesThatHold,
    Luck,
    LuckSettler,
    Outcome,
    detail_to_settle,
    nets_of_stake,
)
from exact.common.errors import InputError, argument, how_many, located, some_of
from exact.common.numbers import Number, decimal_text, exact_text, whole
from exact.common.sequences import unique
from exact.display.cells import one_line
from exact.display.json_format import JsonRows, json_text
from exact.display.report import Column, Field, Listing, Report
from exact.display.shown import Shown
from exact.engine.winners import require_playable
from exact.game import inputs
from exact.game.cards import KINDS, Card, cards_text, finest
from exact.game.coup import MOST_CARDS, Coup, deal, outside_cards
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import NATURAL, TOTALS, VALUES, Tableau, TableauLike, as_tableau
from exact.language.expression import parse_expression
from exact.language.questions import Key
from exact.language.scope import Draw, LuckyCards
from exact.language.tally import cards_that_give, labelled_coups, tally_of
from exact.logs.cells import CARDS, NO_CARD
from exact.logs.coups import settle_hands
from exact.pricing.many import Game
from exact.pricing.price import ANYTHING_ELSE

MOST_SHOES = 1_000_000
MOST_CARDS_TO_SHUFFLE = 1_000_000
CUT = 14  # no coup starts with so few cards left
ENDLESS_COUPS = 80  # in a shoe that never runs down

_BY_VALUE = KINDS["value"]
_DECK = KINDS["card"]
_NOT_OFFERED = "Not offered"
_TRIES = (1, 30, 1000, *[20_000] * 25)  # in all, ten times the most cases that draws may have
_TOKENS = {card: token for token, card in enumerate(CARDS)}
_CHUNK = 4000  # coups
_MOST_PLACES = 11
_NOTE = (
    "Each bet's column has its exact net for a stake of 1, with any fee on top. "
    "A bet that is not offered nets 0."
)


class Case(NamedTuple):
    """What a coup is to show. It is None if this shoe and these rules have no such coup.

    For a `bet`, `shown` is the index of the line to be paid, or what is to happen in place of any.
    """

    name: str
    coup: Coup | None
    bet: Bet | None = None
    shown: int | str = ""


class _CoupMaker:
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
            against = f" against {third}" if draws else ", Player stood"
            yield Case(f"Banker on {banker}{against}", coup)

    def naturals(self) -> Iterator[Case]:
        """Each pair of two-card totals that ends the coup."""
        for player, banker in product(VALUES, VALUES):
            if max(player, banker) >= NATURAL:
                name = f"Natural: Player {player}, Banker {banker}"
                yield Case(name, self._with_totals(player, banker))

    def lines(self, bet: Bet) -> Iterator[Case]:
        """One for each line, and one in which none holds or the bet is not offered, if any."""
        with located(bet.name):
            size = parse_expression("size")  # reading it makes every coup be played out
            labelled = labelled_coups((LinesThatHold.of(bet), size), self._rules)
            possible = tally_of(labelled).count(self._shoe)
        best: dict[int | str, Key] = {}
        outcomes = {key: Outcome.of(bet, key[0]) for key in possible}
        # A case is clearest where its line is paid alone, so those come last.
        paid = {key: [len(payout.lines) for payout in x.weights] for key, x in outcomes.items()}
        for key in sorted(possible, key=lambda key: (-max(paid[key], default=0), possible[key])):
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
        shoe, most, dealt = self._shoe, MOST_CARDS - len(self._outside), 0
        if shoe.replacement:
            cards = self._random.choices(self._kinds, shoe.counts, k=MOST_CARDS * ENDLESS_COUPS)
        else:
            cards = self._random.sample(self._kinds, shoe.size - shoe.unseen, counts=shoe.counts)
        for number in count(1):
            yield (coup := deal(cards[dealt : dealt + most], tableau=self._rules))
            dealt += len(coup.from_shoe)
            if number == ENDLESS_COUPS if shoe.replacement else len(cards) - dealt <= CUT:
                return


def _shown_by(outcome: Outcome) -> Iterator[int | str]:
    """The indices of the lines that can be paid, or what happens when none is."""
    if not outcome.offered:
        yield _NOT_OFFERED
    for paid in outcome.weights:
        yield from paid.lines or [ANYTHING_ELSE]


class _LuckMaker:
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


@dataclass(frozen=True)
class Vector:
    """One test case: coup `number` of a `shoe`, both from 1. A made case has a shoe to itself.

    `case` is what it is meant to show, and is empty in whole shoes. By each bet's key, `nets` has
    what a stake of 1 nets, `draws` the value of each draw, and `lucky_cards` their multipliers.
    """

    shoe: int
    number: int
    case: str
    coup: Coup
    nets: dict[str, Fraction]
    draws: dict[str, dict[str, Fraction]]
    lucky_cards: dict[str, dict[Card, int]]

    def _logged(self) -> dict[str, Any]:
        coup = self.coup
        return {
            "shoe": self.shoe,
            "coup": self.number,
            "case": self.case,
            "player_cards": list(map(str, coup.player.cards)),
            "banker_cards": list(map(str, coup.banker.cards)),
            "player_total": coup.player.total,
            "banker_total": coup.banker.total,
            "winner": coup.winner,
            "shoe_order": cards_text(coup.from_shoe),
        }

    def _json_text(self, digits: int | None) -> str:
        bets: dict[str, dict[str, Any]] = {key: {"net": net} for key, net in self.nets.items()}
        for key, draws in self.draws.items():
            bets[key]["draws"] = draws
        for key, cards in self.lucky_cards.items():
            bets[key]["lucky_cards"] = [{"card": str(x), "multiplier": cards[x]} for x in cards]
        return json_text(self._logged() | {"bets": bets}, digits)


@dataclass(frozen=True)
class _Rows:
    names: dict[str, str]  # of the bets, by key
    vectors: list[Vector]

    def __len__(self) -> int:
        return len(self.vectors)

    def _luck(self) -> Iterator[tuple[str, str, list[str]]]:
        """A bet's key, a kind of luck, and for each row text such as "die=6" or "Ks=5 3h=2"."""
        for kind in ("draws", "lucky_cards"):
            for key in getattr(self.vectors[0], kind):
                rows = (getattr(each, kind)[key].items() for each in self.vectors)
                yield key, kind, [" ".join(f"{x}={_text(n)}" for x, n in row) for row in rows]

    def columns(self, digits: int | None) -> list[Column]:
        vectors, is_made = self.vectors, bool(self.vectors[0].case)
        labels = [one_line(each.case) or str(each.number) for each in vectors]
        found = [
            Column(("", "Shoe"), True, [str(each.shoe) for each in vectors]),
            Column(("", "Case" if is_made else "Coup"), not is_made, labels),
            Column(("Player", "cards"), False, [str(each.coup.player) for each in vectors]),
            Column(("Banker", "cards"), False, [str(each.coup.banker) for each in vectors]),
            Column(("Won", "by"), False, [each.coup.winner[0].upper() for each in vectors]),
        ]
        for key, name in self.names.items():
            nets = [_text(each.nets[key], digits) for each in vectors]
            found.append(Column((one_line(name), "net"), True, nets))
        for key, kind, texts in self._luck():
            found.append(Column((one_line(self.names[key]), kind.replace("_", " ")), False, texts))
        return found

    def fields(self, digits: int | None) -> list[Field]:
        rows = [each._logged() for each in self.vectors]
        found, exact = [], []
        for name, first in rows[0].items():
            cells = [" ".join(row[name]) if type(first) is list else row[name] for row in rows]
            heading = "result" if name == "winner" else name
            found.append(Field(heading, "number" if type(first) is int else "text", cells))
        for key, name in zip(self.names, unique(self.names, [x.name for x in found]), strict=True):
            nets = [each.nets[key] for each in self.vectors]
            values = [float(net) if digits is None else _text(net, digits) for net in nets]
            texts = [f"{net.numerator}/{net.denominator}" for net in nets]
            found.append(Field(name, "number", values))
            exact.append(Field(f"{name}_exact", "fraction", texts))
        luck = [Field(f"{key}_{kind}", "text", texts) for key, kind, texts in self._luck()]
        return found + exact + luck


def _text(amount: Fraction | int, digits: int | None = None) -> str:
    amount = Fraction(amount)
    return exact_text(amount, _MOST_PLACES) if digits is None else decimal_text(amount, digits)


@dataclass(frozen=True)
class Vectors(Shown):
    """A `Vector` for each test case, made as it is asked for. `vectors` makes one.

    `bets` are those that are settled, by key. `shoes` is None for made cases.
    """

    shoe: Shoe
    tableau: Tableau
    bets: dict[str, Bet] = field(repr=False)
    shoes: int | None
    seed: int

    _json = ("shoe", "tableau?=tableau._variant", "seed", "coups=_json_rows", "warnings")

    def __iter__(self) -> Iterator[Vector]:
        return chain.from_iterable(self._chunks())

    @cached_property
    def _cases(self) -> list[tuple[Case, Luck | None]]:
        if self.shoes is not None:
            return []
        maker, bets = _CoupMaker(self.shoe, self.tableau, self.seed), self.bets.values()
        cases = [*maker.cells(), *maker.naturals(), *chain(*map(maker.lines, bets))]
        return list(zip(cases, map(_LuckMaker(bets, self.seed).showing, cases), strict=True))

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those of the bets; then the cases that have no coup here, or no draw that was found."""
        found = [warning for bet in self.bets.values() for warning in bet.warnings]
        causes = {False: "cannot happen here", True: "got no draws or lucky cards that fit"}
        for has_coup, cause in causes.items():
            missed = (case for case, luck in self._cases if not luck)
            if names := [f'"{case.name}"' for case in missed if bool(case.coup) == has_coup]:
                found.append(f"{how_many(len(names), 'case')} {cause}: {some_of(names, 5)}.")
        return tuple(found)

    def _dealt(self) -> Iterator[tuple[int, int, str, Coup, Luck]]:
        made = [(case.name, case.coup, luck) for case, luck in self._cases if case.coup and luck]
        for shoe, (name, coup, luck) in enumerate(made, 1):
            yield shoe, 1, name, coup, luck
        maker = _CoupMaker(self.shoe, self.tableau, self.seed)
        luck_maker = _LuckMaker(self.bets.values(), self.seed)
        for shoe in range(1, (self.shoes or 0) + 1):
            for number, coup in enumerate(maker.whole_shoe(), 1):
                yield shoe, number, "", coup, luck_maker.at_random()

    def _chunks(self) -> Iterator[list[Vector]]:
        scopes, rest = [(key, bet.scope) for key, bet in self.bets.items()], self._dealt()
        draws = {key: scope.draws for key, scope in scopes if scope.draws}
        lucky = {key: scope.lucky_cards for key, scope in scopes if scope.lucky_cards}
        while dealt := list(islice(rest, _CHUNK)):
            *_, coups, lucks = zip(*dealt, strict=True)
            nets = {key: _nets(bet, coups, lucks, self.tableau) for key, bet in self.bets.items()}
            yield [
                Vector(
                    *dealt[row][:4],
                    {key: of_bet[row] for key, of_bet in nets.items()},
                    {key: {x.name: luck.draws[x] for x in each} for key, each in draws.items()},
                    {key: luck.lucky_cards[each] for key, each in lucky.items()},
                )
                for row, luck in enumerate(lucks)
            ]

    @property
    def _json_rows(self) -> JsonRows:
        return JsonRows(lambda n: ([x._json_text(n) for x in chunk] for chunk in self._chunks()))

    def _report(self) -> Report:
        game = Game(tuple(self.bets.values()), self.shoe.replacement, self.tableau)
        facts = inputs.facts(self.shoe, self.tableau) | game.pays_facts() | {"Seed": str(self.seed)}
        chunks = (_Rows(bet_names(self.bets), chunk) for chunk in self._chunks())
        return Report("Test cases", facts, [Listing("Coups", chunks, _NOTE)], (), self.warnings)


def _nets(
    bet: Bet, coups: Sequence[Coup], lucks: Sequence[Luck], tableau: Tableau
) -> list[Fraction]:
    """Only where the cards leave the net open is a coup settled by itself, with its luck."""
    hands = (hand.cards for coup in coups for hand in (coup.player, coup.banker))
    tokens = [[*map(_TOKENS.__getitem__, cards), NO_CARD][:3] for cards in hands]
    endings, of_coup = settle_hands(bet, np.array(tokens).reshape(-1, 2, 3), tableau)
    possible, settler = [nets_of_stake(ending).nets for ending in endings], LuckSettler(bet)
    found = []
    for coup, luck, ending in zip(coups, lucks, of_coup.tolist(), strict=True):
        nets = possible[ending]
        if len(nets) > 1:
            nets = nets_of_stake(*settler.outcomes(coup, [luck])).nets
        found.append(nets[0])
    return found


def vectors(
    shoe: Shoe | None = None,
    *,
    bets: BetsLike = None,
    shoes: int | None = None,
    seed: int = 0,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
) -> Vectors:
    """Test cases for a program that deals baccarat, with their results and pays.

    There is a coup for each cell of the tableau, each natural, and each line of the bets. `shoes`
    gives so many shuffled shoes instead. `seed` fixes the cards and any draws.

    >>> cases = {each.case: each for each in vectors(bets="dragon-7")}
    >>> len(cases), cases["Natural: Player 8, Banker 9"].coup.winner
    (126, 'banker')
    """
    shoe = as_shoe(shoe)
    chosen = choose_bets(bets, commission, tie_pays)
    rules = one_game(chosen, as_tableau(tableau))
    require_playable(shoe, rules)
    for bet in chosen:
        needs = finest([outcomes(bet, rules).needs, detail_to_settle(bet)])
        with located(bet.name):
            shoe.counts_by("card" if bet.scope.lucky_cards else needs)
    if shoes is not None:
        shoes = whole(shoes, f"The number of shoes ({argument('shoes')})", 1, MOST_SHOES)
        if shoe.size > MOST_CARDS_TO_SHUFFLE and not shoe.replacement:
            raise InputError(
                f"A shoe of {shoe.size:,} cards is too large to shuffle. Use at most "
                f"{MOST_CARDS_TO_SHUFFLE:,}, or deal with replacement."
            )
    seed = whole(seed, f"The seed ({argument('seed')})", 0, 2**64 - 1)
    return Vectors(shoe, rules, {bet.key: bet for bet in chosen}, shoes, seed)
