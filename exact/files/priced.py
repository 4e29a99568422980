"""A run of rows, each with the odds of its shoe."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import gcd
from typing import Any, TypeVar

import numpy as np

from exact.analyses.batch import batch_lines, batch_odds, counts_by, scale_of
from exact.analyses.odds import Combinations, Odds
from exact.analyses.price import Price
from exact.bets.bet import Bet, line_counts, payoffs
from exact.common.errors import InputError, located
from exact.engine.arithmetic import Array
from exact.engine.outcomes import winner_counts
from exact.game.coup import MOST_CARDS, WINNERS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau

CHUNK = 4000  # rows at a time

Counts = tuple[int, ...]
Ratios = tuple[list[int], list[int]]  # numerators and denominators; 0/0 where there are no odds
Item = TypeVar("Item")


def in_chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    while chunk := list(islice(rest, CHUNK)):
        yield chunk


@dataclass(frozen=True)
class Game:
    """What all the rows of a file share."""

    bets: tuple[Bet, ...]
    replacement: bool
    tableau: Tableau

    @property
    def figures(self) -> list[str]:
        return [*WINNERS, *(f"{bet.key}_house_edge" for bet in self.bets)]

    @property
    def column_names(self) -> list[str]:
        exact = (f"{name}_exact" for name in self.figures)
        return ["cards_left", *self.figures, "favours_bettor", *exact]


class Priced:
    """Counts of deals for some shoes, as Python integers: `[outcome, shoe]`.

    A shoe from which a coup may not finish is refused, or if `lenient` left without odds.
    """

    def __init__(
        self, game: Game, shoes: Sequence[Counts], name: str, lines: Sequence[int], lenient: bool
    ) -> None:
        self.game, self.shoes, self.cards = game, shoes, list(map(sum, shoes))
        self._wins: Array = np.zeros((len(WINNERS), len(shoes)), object)
        self._lines = [np.zeros((len(payoffs(bet)), len(shoes)), object) for bet in game.bets]
        one_by_one: dict[int, list[int]] = {}  # for each row, the bets that the batch left out
        by_width: dict[int, list[int]] = {}
        for row, (shoe, cards) in enumerate(zip(shoes, self.cards, strict=True)):
            if cards >= MOST_CARDS:
                by_width.setdefault(len(shoe), []).append(row)
            elif self._short(row, f"{name}, line {lines[row]}", lenient):
                one_by_one[row] = list(range(len(game.bets)))
        for rows in by_width.values():
            if left_out := self._batch(rows):
                one_by_one |= dict.fromkeys(rows, left_out)
        for row in sorted(one_by_one):
            shoe_of_row = Shoe(shoes[row], game.replacement)
            with located(f"{name}, line {lines[row]}"):
                for at in one_by_one[row]:
                    self._lines[at][:, row] = line_counts(game.bets[at], shoe_of_row, game.tableau)

    def _short(self, row: int, place: str, lenient: bool) -> bool:
        """Whether a shoe of under six cards has odds."""
        game = self.game
        try:
            with located(place):
                values = Shoe(self.shoes[row]).counts_by("value")
                self._wins[:, row] = winner_counts(values, game.replacement, game.tableau)[:-1]
        except InputError:
            if not lenient:
                raise
            return False
        return True

    def _batch(self, rows: list[int]) -> list[int]:
        """Fill in these rows. Gives back the bets that read suits, or more than is known."""
        game, counts = self.game, np.array([self.shoes[row] for row in rows], np.int64)
        values = counts_by(counts, "value")
        many = batch_odds(values, replacement=game.replacement, tableau=game.tableau, workers=1)
        self._wins[:, rows] = many.banker, many.player, many.tie
        left_out = []
        for at, bet in enumerate(game.bets):
            try:
                self._lines[at][:, rows] = batch_lines(bet, counts, game.replacement, game.tableau)
            except InputError:
                left_out.append(at)
        return left_out

    def odds(self, row: int) -> Odds | None:
        banker, player, tie = self._wins[:, row].tolist()
        if not (total := banker + player + tie):
            return None
        prices = []
        for bet, lines in zip(self.game.bets, self._lines, strict=True):
            counts = lines[:, row].tolist()
            spare = total // sum(counts)  # a batch counts only the cards that the bet reads
            prices.append(Price(bet, tuple(count * spare for count in counts)))
        shoe = Shoe(self.shoes[row], self.game.replacement)
        return Odds(
            shoe, self.game.tableau, Combinations(banker, player, tie, total), _prices=tuple(prices)
        )

    def ratios(self) -> list[Ratios]:
        """The game's `figures`, not in lowest terms."""
        total = self._wins.sum(axis=0).tolist()
        found = [(wins, total) for wins in self._wins.tolist()]
        for bet, lines in zip(self.game.bets, self._lines, strict=True):
            scale = scale_of(bet)
            lost = np.array([int(-pay * scale) for pay in payoffs(bet)], object) @ lines
            found.append((lost.tolist(), (lines.sum(axis=0) * scale).tolist()))
        return found

    def columns(self) -> dict[str, list[Any]]:
        """Each figure as a float, rounded once, and as the text of its fraction."""
        ratios = self.ratios()
        floats = [[n / d if d else None for n, d in zip(*x, strict=True)] for x in ratios]
        favoured = [""] * len(self.shoes)
        for bet, (lost, _) in zip(self.game.bets, ratios[len(WINNERS) :], strict=True):
            for row in (row for row, amount in enumerate(lost) if amount < 0):
                favoured[row] += "; " * bool(favoured[row]) + bet.key
        fractions = [
            [f"{n // g}/{d // g}" if g else None for n, d, g in zip(*x, map(gcd, *x), strict=True)]
            for x in ratios
        ]
        columns: list[Any] = [self.cards, *floats, favoured, *fractions]
        return dict(zip(self.game.column_names, columns, strict=True))
