"""Test cases for a program that deals baccarat, as a hand log."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.outcomes import one_game, outcomes
from exact.bets.pays import scope_of
from exact.bets.settling import Luck, LuckSettler, nets_of_stake
from exact.common.errors import InputError, argument, how_many, located, some_of
from exact.common.numbers import Number, whole
from exact.display.report import Report
from exact.display.shown import Shown
from exact.engine.winners import require_playable
from exact.game.cards import Card
from exact.game.coup import Coup
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.scope import Scope
from exact.logs.checks.coup_arrays import CoupArrays
from exact.logs.checks.logged_outcomes import UNSETTLED, logged_outcomes
from exact.logs.logged_coup import LoggedCoup
from exact.logs.vectors.made_coups import Case, CoupMaker
from exact.logs.vectors.made_luck import LuckMaker
from exact.pricing.shoes.priced import CHUNK

MOST_SHOES = 1_000_000
MOST_CARDS_TO_SHUFFLE = 1_000_000
_MOST_NAMED = 5


@dataclass(frozen=True)
class Vector:
    """One test case.

    Attributes
    ----------
    shoe, number : int
        Its shoe, and its place in that shoe, both from 1. A made case has a shoe to itself.
    case : str
        What it is meant to show. Empty in whole shoes.
    coup : Coup
        Its hands and its winner.
    nets : dict of str to Fraction
        For each bet, by key, what a stake of 1 nets.
    draws : dict of str to dict
        For each bet that has draws, by key, the value of each by its name.
    lucky_cards : dict of str to dict
        For each bet that has lucky cards, by key, the multiplier of each by its card.
    """

    shoe: int
    number: int
    case: str
    coup: Coup
    nets: dict[str, Fraction]
    draws: dict[str, dict[str, Fraction]]
    lucky_cards: dict[str, dict[Card, int]]


class _Unsettled(NamedTuple):
    shoe: int
    number: int
    case: str
    coup: Coup
    luck: Luck


@dataclass(frozen=True)
class Vectors(Shown):
    """A `Vector` for each test case, made as it is asked for. `vectors` makes one.

    Attributes
    ----------
    shoe, tableau, seed
        What the coups are dealt from, by which rules, and what fixes the cards.
    bets : dict of str to Bet
        The bets that are settled, by key.
    shoes : int or None
        The number of whole shoes, or None for made cases.
    """

    shoe: Shoe
    tableau: Tableau
    bets: dict[str, Bet] = field(repr=False)
    shoes: int | None
    seed: int

    def __iter__(self) -> Iterator[Vector]:
        return chain.from_iterable(runs_of(self))

    @cached_property
    def _cases(self) -> list[Case]:
        if self.shoes is not None:
            return []
        maker = CoupMaker(self.shoe, self.tableau, self.seed)
        return [*maker.cells(), *maker.naturals(), *chain(*map(maker.lines, self.bets.values()))]

    @cached_property
    def _lucks(self) -> list[Luck | None]:
        """For each case. None if it has no coup, or no luck was found that shows its line."""
        maker = LuckMaker(self.bets.values(), self.seed)
        return [maker.showing(coup, aim) if coup else None for _, coup, aim in self._cases]

    @property
    def warnings(self) -> tuple[str, ...]:
        """The cases for which this shoe and these rules have no coup, or no draw was found."""
        pairs = zip(self._cases, self._lucks, strict=True)
        left_out = {
            "cannot happen here": [case for case in self._cases if not case.coup],
            "got no draws or lucky cards that fit": [x for x, luck in pairs if x.coup and not luck],
        }
        return tuple(
            f"{how_many(len(cases), 'case')} {why}: {_names(cases)}."
            for why, cases in left_out.items()
            if cases
        )

    def _coups(self) -> Iterator[_Unsettled]:
        pairs = zip(self._cases, self._lucks, strict=True)
        made = [(case.name, case.coup, luck) for case, luck in pairs if case.coup and luck]
        for shoe, (name, coup, luck) in enumerate(made, 1):
            yield _Unsettled(shoe, 1, name, coup, luck)
        maker = CoupMaker(self.shoe, self.tableau, self.seed)
        luck_maker = LuckMaker(self.bets.values(), self.seed)
        for shoe in range(1, (self.shoes or 0) + 1):
            for number, coup in enumerate(maker.whole_shoe(), 1):
                yield _Unsettled(shoe, number, "", coup, luck_maker.at_random())

    def _report(self) -> Report:
        from exact.logs.vectors.vectors_view import vectors_report

        return vectors_report(self)


def _names(cases: list[Case]) -> str:
    return some_of([f'"{case.name}"' for case in cases], _MOST_NAMED)


def runs_of(cases: Vectors) -> Iterator[list[Vector]]:
    """The vectors, some thousands at a time."""
    rest = cases._coups()
    scopes = {key: scope_of(bet) for key, bet in cases.bets.items()}
    while run := list(islice(rest, CHUNK)):
        logged = [LoggedCoup(0, "", {}, x.coup.player.cards, x.coup.banker.cards) for x in run]
        arrays = CoupArrays(logged, cases.tableau, [0] * len(run), [False] * len(run))
        by_bet = {key: _nets(bet, run, arrays) for key, bet in cases.bets.items()}
        yield [
            _vector(each, {key: nets[row] for key, nets in by_bet.items()}, scopes)
            for row, each in enumerate(run)
        ]


def _vector(case: _Unsettled, nets: dict[str, Fraction], scopes: dict[str, Scope]) -> Vector:
    draws, lucky_cards = {}, {}
    for key, scope in scopes.items():
        if scope.draws:
            draws[key] = {draw.name: case.luck.draws[draw] for draw in scope.draws}
        if scope.lucky_cards:
            lucky_cards[key] = case.luck.lucky_cards[scope.lucky_cards]
    return Vector(case.shoe, case.number, case.case, case.coup, nets, draws, lucky_cards)


def _nets(bet: Bet, run: list[_Unsettled], coups: CoupArrays) -> list[Fraction]:
    """Only where the cards leave the net open is a coup settled by itself, with its luck."""
    endings, of_coup = logged_outcomes(bet, coups)
    if UNSETTLED in of_coup:
        raise InputError(f"{bet.name} reads ranks or suits that the shoe lacks. Give it those.")
    possible = [nets_of_stake(ending).nets for ending in endings]
    settler = LuckSettler(bet)

    def with_its_luck(case: _Unsettled) -> Fraction:
        (outcome,) = settler.outcomes(case.coup, [case.luck])
        return nets_of_stake(outcome).nets[0]

    return [
        possible[place][0] if len(possible[place]) == 1 else with_its_luck(case)
        for case, place in zip(run, of_coup.tolist(), strict=True)
    ]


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
    natural, and each line of the bets. `track` reads them back, saved as CSV or JSON.

    Parameters
    ----------
    shoe : Shoe, optional
        What each case is dealt from. By default, 8 decks.
    bets : str, Bet or list of them, optional
        The bets to settle. By default Banker, Player and Tie.
    shoes : int, optional
        In place of those cases, so many shuffled shoes, each dealt until 14 cards or fewer are
        left. With replacement, a shoe is 80 coups.
    seed : int, default 0
        Fixes the shuffles, the cards that a case leaves open, and any draws and lucky cards.
    commission : number or str, optional
        The commission on Banker, such as "4%".
    tie_pays : number or str, optional
        What Tie pays, to one.
    tableau : Tableau or path, optional
        The drawing rules. By default, punto banco.

    Returns
    -------
    Vectors
        The cases. Its `to_dict()` makes a data frame.

    Examples
    --------
    >>> cases = {each.case: each for each in vectors(bets="dragon-7")}
    >>> len(cases), cases["Natural: Player 8, Banker 9"].coup.winner
    (126, 'banker')
    """
    shoe = as_shoe(shoe)
    chosen = choose_bets(bets, commission, tie_pays)
    rules = one_game(chosen, as_tableau(tableau))
    require_playable(shoe, rules)
    for bet in chosen:
        needs = "card" if scope_of(bet).lucky_cards else outcomes(bet, rules).needs
        with located(bet.name):
            shoe.counts_by(needs)
    if shoes is not None:
        shoes = whole(shoes, f"The number of shoes ({argument('shoes')})", 1, MOST_SHOES)
        _require_shuffleable(shoe)
    seed = whole(seed, f"The seed ({argument('seed')})", 0, 2**64 - 1)
    return Vectors(shoe, rules, {bet.key: bet for bet in chosen}, shoes, seed)


def _require_shuffleable(shoe: Shoe) -> None:
    if shoe.size > MOST_CARDS_TO_SHUFFLE and not shoe.replacement:
        raise InputError(
            f"A shoe of {shoe.size:,} cards is too large to shuffle. Use at most "
            f"{MOST_CARDS_TO_SHUFFLE:,}, or deal with replacement."
        )
