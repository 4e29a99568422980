"""Test cases for a program that deals baccarat, laid out as a hand log that `track` reads."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, islice
from typing import Any

import numpy as np

from exact.bets.bet import Bet, bet_names
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.outcomes import one_game, outcomes
from exact.bets.settling import Luck, LuckSettler, detail_to_settle, nets_of_stake, settle_many
from exact.common.errors import InputError, argument, how_many, located, some_of
from exact.common.numbers import Number, decimal_text, exact_text, whole
from exact.common.sequences import unique
from exact.display.cells import one_line
from exact.display.json_format import JsonRows, json_text
from exact.display.report import Column, Field, Listing, Report
from exact.display.shown import Shown
from exact.engine.deals import BANKER, PLAYER
from exact.engine.winners import require_playable
from exact.game import inputs
from exact.game.cards import KINDS, SUITS, Card, Detail, cards_text, finest
from exact.game.coup import MOST_CARDS, Coup
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.logs.vectors_maker import Case, CoupMaker, LuckMaker
from exact.pricing.many import Game

MOST_SHOES = 1_000_000
MOST_CARDS_TO_SHUFFLE = 1_000_000
_CHUNK = 4000  # coups
_MOST_PLACES = 11
_NOTE = (
    "Each bet's column has its exact net for a stake of 1, with any fee on top. "
    "A bet that is not offered nets 0."
)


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
        maker, bets = CoupMaker(self.shoe, self.tableau, self.seed), self.bets.values()
        cases = [*maker.cells(), *maker.naturals(), *chain(*map(maker.lines, bets))]
        return list(zip(cases, map(LuckMaker(bets, self.seed).showing, cases), strict=True))

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those of the bets; then the cases that have no coup here, or no draw that was found."""
        found = [warning for bet in self.bets.values() for warning in bet.warnings]
        causes = {False: "cannot happen here", True: "got no draws or lucky cards that fit"}
        for has_coup, cause in causes.items():
            names = [
                f'"{x.name}"' for x, luck in self._cases if not luck and bool(x.coup) == has_coup
            ]
            if names:
                found.append(f"{how_many(len(names), 'case')} {cause}: {some_of(names, 5)}.")
        return tuple(found)

    def _dealt(self) -> Iterator[tuple[int, int, str, Coup, Luck]]:
        made = [(case.name, case.coup, luck) for case, luck in self._cases if case.coup and luck]
        for shoe, (name, coup, luck) in enumerate(made, 1):
            yield shoe, 1, name, coup, luck
        maker = CoupMaker(self.shoe, self.tableau, self.seed)
        luck_maker = LuckMaker(self.bets.values(), self.seed)
        for shoe in range(1, (self.shoes or 0) + 1):
            for number, coup in enumerate(maker.whole_shoe(), 1):
                yield shoe, number, "", coup, luck_maker.at_random()

    def _chunks(self) -> Iterator[list[Vector]]:
        scopes, rest = {key: bet.scope for key, bet in self.bets.items()}, self._dealt()
        while dealt := list(islice(rest, _CHUNK)):
            *_, coups, lucks = zip(*dealt, strict=True)
            by_bet = {key: _nets(bet, coups, lucks) for key, bet in self.bets.items()}
            yield [
                Vector(
                    *dealt[row][:4],
                    {key: nets[row] for key, nets in by_bet.items()},
                    {
                        k: {d.name: luck.draws[d] for d in x.draws}
                        for k, x in scopes.items()
                        if x.draws
                    },
                    {
                        k: luck.lucky_cards[x.lucky_cards]
                        for k, x in scopes.items()
                        if x.lucky_cards
                    },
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


@cache
def _index_of(card: Card, detail: Detail) -> int:
    """No bet reads more of a card from outside the shoe than it has, so any like it will do."""
    like = Card(card.value, card.rank or "T", card.suit or SUITS[0])
    return KINDS[detail].index(like.blurred(detail))


def _nets(bet: Bet, coups: tuple[Coup, ...], lucks: tuple[Luck, ...]) -> list[Fraction]:
    """Only where the cards leave the net open is a coup settled by itself, with its luck."""
    detail, seated = detail_to_settle(bet), [[-1] * MOST_CARDS for _ in coups]
    for seats, coup in zip(seated, coups, strict=True):
        for hand, cards in ((PLAYER, coup.player.cards), (BANKER, coup.banker.cards)):
            for seat, card in zip(hand, cards, strict=False):
                seats[seat] = _index_of(card, detail)
    endings, of_coup = settle_many(bet, np.array(seated), detail)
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

    There is a coup for each of the tableau's 88 cells, each of the 36 pairs of totals with a
    natural, and each line of the bets. `shoes` gives so many shuffled shoes in their place, each
    dealt until 14 cards or fewer are left, or for 80 coups with replacement. `seed` fixes the
    cards and any draws. `track` reads the cases back, and `to_dict()` makes a data frame.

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
