"""The odds of one coup: who wins, and what bets are worth."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exact.bets.bet import Bet, BetLike, bet_names, pays_text
from exact.bets.choice import BetsLike, choose_bets
from exact.common.numbers import Number, Root
from exact.display.cells import Cell, Figure, combinations, decimal, fraction, percent
from exact.display.report import Report, Table
from exact.engine.winners import winner_counts
from exact.game.cards import Cards
from exact.game.coup import WINNERS, Results
from exact.game.shoe import Shoe
from exact.game.tableau import TableauLike
from exact.language.expression import parse_condition
from exact.pricing.known import PLACES_AFTER, AboutCoup, Known
from exact.pricing.price import Price, offered_note

_COMPARED = ["Off the top", "Change"]
_COMPARED_NOTE = "Off the top is the shoe's first coup, and a change is in percentage points."


class Combinations(NamedTuple):
    """Counts of ordered six-card deals (of the whole shoe, if it has fewer cards).

    After earlier results, deals have six cards for each of those coups too. If what is given reads
    more of the cards that have gone than was noted, the counts are only in proportion.
    """

    banker: int
    player: int
    tie: int
    total: int


@dataclass(frozen=True, eq=False)
class Odds(AboutCoup):
    """Who wins the coup, and what each bet is worth."""

    combinations: Combinations
    _prices: tuple[Price, ...] | None = field(default=None, repr=False)

    _json = (
        *AboutCoup._json,
        *("probability=_chances", "without_ties", "combinations=_counts", "bets=_bets"),
    )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Odds) and (self._known, self.bets) == (other._known, other.bets)

    def __hash__(self) -> int:
        return hash(self._known)

    @property
    def banker(self) -> Fraction:
        return Fraction(self.combinations.banker, self.combinations.total)

    @property
    def player(self) -> Fraction:
        return Fraction(self.combinations.player, self.combinations.total)

    @property
    def tie(self) -> Fraction:
        return Fraction(self.combinations.tie, self.combinations.total)

    @property
    def without_ties(self) -> dict[str, Fraction]:
        """Banker's and Player's chances with ties left out. Empty if a tie is certain."""
        banker, player, _, _ = self.combinations
        decided = banker + player
        if not decided:
            return {}
        return {"banker": Fraction(banker, decided), "player": Fraction(player, decided)}

    @cached_property
    def bets(self) -> dict[str, Price]:
        """The bets chosen, by key: "banker", "player" and "tie" by default."""
        prices = self._prices
        if prices is None:  # left until now, so that callers who want only chances do not pay
            prices = tuple(map(self._known.price, choose_bets()))
        return {each.bet.key: each for each in prices}

    @property
    def _asked(self) -> tuple[Bet, ...]:
        return tuple(price.bet for price in self.bets.values())

    @property
    def _chances(self) -> dict[str, Fraction]:
        return {side: getattr(self, side) for side in WINNERS}

    @property
    def _counts(self) -> dict[str, str]:
        return {side: str(count) for side, count in self.combinations._asdict().items()}

    @property
    def _bets(self) -> dict[str, dict[str, Any]]:
        return {
            key: each.summary | {"pay_table": each.bet.pay_table, "offered": each.offered}
            for key, each in self.bets.items()
        }

    def _report(self) -> Report:
        bets, facts = self._asked, self._facts()
        first = _odds(replace(self._known, after=()), bets) if self.after else None
        if named := [f"{bet.pay_table}, for {bet.name}" for bet in bets if bet.pay_table]:
            facts["Pay table"] = "; ".join(named)
        notes = [*self._known.notes(), *filter(None, map(offered_note, self.bets.values()))]
        return Report(
            "Odds of the coup under way" if self.given else "Odds of the next coup",
            facts,
            [self._chances_table(first), self._bets_table(first)],
            [*notes, _COMPARED_NOTE] if first else notes,
            self.warnings,
        )

    def _chances_table(self, first: Odds | None) -> Table:
        places = PLACES_AFTER if first else 4
        rows = []
        for side, count in self.combinations._asdict().items():
            chance = Fraction(count, self.combinations.total)
            row = [side.title(), percent(chance, places)]
            if first and side in WINNERS:
                row += _compared(chance, getattr(first, side), places)
            elif first:
                row += ["", ""]
            without_ties = percent(self.without_ties.get(side), places)
            rows.append([*row, without_ties, combinations(count), fraction(chance)])
        compared = _COMPARED if first else []
        columns = ["Result", "Probability", *compared, "Without ties", "Combinations", "Fraction"]
        table = Table("", columns, rows)
        return table.without("Combinations") if self._known.averaged_over() else table

    def _bets_table(self, first: Odds | None) -> Table:
        places = 6 if first else 4
        rows = []
        names = bet_names({key: price.bet for key, price in self.bets.items()})
        for key, price in self.bets.items():
            row = [names[key], pays_text(price.bet), percent(price.house_edge, places)]
            if first:
                row += _compared(price.house_edge, first.bets[key].house_edge, places)
            resolved = percent(price.house_edge_resolved, places)
            rows.append([*row, resolved, decimal(Root(price.variance), 4), _favours(price)])
        compared = _COMPARED if first else []
        columns = ["Bet", "Pays", "House edge", *compared, "Per resolved bet", "Std dev", "Favours"]
        return Table("", columns, rows)


def _compared(figure: Fraction, first: Fraction, places: int) -> list[Cell]:
    """The cells under `_COMPARED`, for a figure that is `first` on the shoe's first coup."""
    change = Figure(figure - first, "percent", places, mark="+" if figure > first else "")
    return [percent(first, places), change]


def _favours(price: Price) -> str:
    if price.favours_bettor:
        return "** BETTOR **"
    return "house" if price.house_edge else "neither"


def odds(
    shoe: Shoe | None = None,
    *,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Odds:
    """Who wins the next coup from a shoe, or a coup under way, and what bets on it are worth.

    `bets` are catalogue names, files or `Bet` objects: Banker, Player and Tie by default.

    >>> odds(Shoe.parse("TTT444")).banker
    Fraction(3, 10)
    """
    known = Known.of(shoe, tableau, player, banker, given, after)
    if bets is None and commission is None and tie_pays is None:
        return Odds(known, _combinations(known))
    return _odds(known, choose_bets(bets, commission, tie_pays))


def _odds(known: Known, bets: tuple[Bet, ...]) -> Odds:
    game = known.for_bets(bets)
    return Odds(game, _combinations(game), tuple(map(game.price, bets)))


def _combinations(known: Known) -> Combinations:
    if known.off_the_top:
        return Combinations(*winner_counts(known.shoe, known.tableau))
    deals = known.count((parse_condition("banker.wins"), parse_condition("player.wins")))
    return Combinations(deals[True, False], deals[False, True], deals[False, False], deals.total())


def house_edge(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Fraction:
    """A bet's expected loss for each unit staked, pushes included. Negative favours the bettor.

    >>> house_edge("player-pair", Shoe.decks(8))
    Fraction(43, 415)
    """
    (chosen,) = choose_bets([bet], commission, tie_pays)
    return Known.of(shoe, tableau, player, banker, given, after).price(chosen).house_edge
