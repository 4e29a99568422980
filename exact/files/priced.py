"""A run of a file's rows, each with the odds of its shoe."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from exact.analyses.many_odds import ManyOdds
from exact.analyses.odds import Odds
from exact.analyses.price import price
from exact.bets.bet import Bet
from exact.bets.game import rules_for, shared_rules
from exact.common.errors import InputError, located
from exact.engine.arithmetic import Array
from exact.engine.winners import require_playable
from exact.game.coup import MOST_CARDS, WINNERS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau

CHUNK = 4000  # rows at a time

Counts = tuple[int, ...]
Ratios = tuple[list[int], list[int]]  # numerators and denominators; 0/0 where there is no figure
Item = TypeVar("Item")


def in_chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    while chunk := list(islice(rest, CHUNK)):
        yield chunk


@dataclass(frozen=True)
class PricingOptions:
    """What all the rows of a file share."""

    bets: tuple[Bet, ...]
    replacement: bool
    tableau: Tableau

    @property
    def figures(self) -> list[str]:
        return [*WINNERS, *(f"{bet.key}_house_edge" for bet in self.bets)]


class Priced:
    """The odds of some shoes, which stand on these `lines` of the file `name`.

    A shoe from which a coup may not finish is refused, or if `lenient` left without odds.
    """

    def __init__(
        self,
        game: PricingOptions,
        shoes: Sequence[Counts],
        name: str,
        lines: Sequence[int],
        lenient: bool,
    ) -> None:
        self.game = game
        self.shoes = shoes
        self.cards = list(map(sum, shoes))
        self._name = name
        self._lines = lines

        by_detail = defaultdict(list)
        for row, (shoe, cards) in enumerate(zip(shoes, self.cards, strict=True)):
            if cards >= MOST_CARDS or self._is_playable(row, lenient):
                by_detail[len(shoe)].append(row)
        self._groups = [(np.array(rows), self._many_odds(rows)) for rows in by_detail.values()]

    def _place(self, row: int) -> str:
        return f"{self._name}, line {self._lines[row]}"

    def _is_playable(self, row: int, lenient: bool) -> bool:
        game = self.game
        own_rules = [rules_for(bet, game.tableau) for bet in game.bets]
        try:
            with located(self._place(row)):
                for rules in {shared_rules(game.bets, game.tableau), *own_rules}:
                    require_playable(Shoe(self.shoes[row], game.replacement), rules)
        except InputError:
            if not lenient:
                raise
            return False
        return True

    def _many_odds(self, rows: list[int]) -> ManyOdds:
        game = self.game
        width = len(self.shoes[rows[0]])
        cells = chain.from_iterable(map(self.shoes.__getitem__, rows))
        counts = np.fromiter(cells, np.int64, len(rows) * width).reshape(-1, width)
        try:
            return ManyOdds(game.bets, counts, game.replacement, game.tableau)
        except InputError:
            self._refuse_first_unknown(rows)
            raise

    def _refuse_first_unknown(self, rows: list[int]) -> None:
        """Name the line of the first shoe that a bet needs to know better."""
        for row in rows:
            with located(self._place(row)):
                for bet in self.game.bets:
                    price(bet, Shoe(self.shoes[row], self.game.replacement), self.game.tableau)

    def odds(self, row: int) -> Odds | None:
        for rows, many in self._groups:
            place = int(rows.searchsorted(row))
            if place < len(rows) and rows[place] == row:
                return many.odds(place)
        return None

    def ratio_arrays(self) -> list[tuple[Array, Array]]:
        """The game's `figures`, not in lowest terms."""
        by_group = [_figures(many) for _, many in self._groups]
        figures = []
        for place in range(len(self.game.figures)):
            tops = [of_group[place][0] for of_group in by_group]
            bottoms = [of_group[place][1] for of_group in by_group]
            figures.append((self._by_row(tops), self._by_row(bottoms)))
        return figures

    def _by_row(self, arrays: list[Array]) -> Array:
        whole = np.zeros(len(self.shoes), np.result_type(np.int64, *arrays))
        for (rows, _), array in zip(self._groups, arrays, strict=True):
            whole[rows] = array
        return whole

    def ratios(self) -> list[Ratios]:
        """The same, as lists."""
        return [(top.tolist(), bottom.tolist()) for top, bottom in self.ratio_arrays()]


def _figures(many: ManyOdds) -> list[tuple[Array, Array]]:
    chances = [(deals, many.winners.total) for deals in many.winners.deals]
    return [*chances, *((edge.lost, edge.staked) for edge in many.edges())]
