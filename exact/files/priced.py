"""A run of rows, each with the odds of its shoe."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np

from exact.analyses.batch_pricing import batch_lines, scale_of
from exact.analyses.odds import Combinations, Odds
from exact.analyses.price import Price
from exact.bets.bet import Bet, Line, compiled, line_counts, payoffs
from exact.common.errors import InputError, located
from exact.engine.arithmetic import Array, integer_type
from exact.engine.many_shoes import weighted_sum
from exact.engine.winners import winner_counts
from exact.game.cards import KINDS
from exact.game.coup import MOST_CARDS, WINNERS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau

CHUNK = 4000  # rows at a time

Counts = tuple[int, ...]
Ratios = tuple[list[int], list[int]]  # numerators and denominators; 0/0 where there are no odds
Item = TypeVar("Item")

# Its payoffs are the WINNERS. As a bet, it shares its lines with the main bets.
_WHO_WINS = Bet("Winner", tuple(Line(x, f"{x}.wins", Fraction(1)) for x in WINNERS[:2]))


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

    @property
    def column_names(self) -> list[str]:
        exact = (f"{name}_exact" for name in self.figures)
        return ["cards_left", *self.figures, "favourable_bets", *exact]


class Priced:
    """Counts of deals for some shoes: `[outcome, shoe]`.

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
        self.game, self.shoes, self.cards = game, shoes, list(map(sum, shoes))
        dtype = integer_type(max(self.cards) ** MOST_CARDS)
        self._wins: Array = np.zeros((len(WINNERS), len(shoes)), dtype)
        self._lines: list[Array] = [
            np.zeros((len(payoffs(x)), len(shoes)), dtype) for x in game.bets
        ]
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
        game, width = self.game, len(self.shoes[rows[0]])
        cells = chain.from_iterable(map(self.shoes.__getitem__, rows))
        counts = np.fromiter(cells, np.int64, len(rows) * width).reshape(-1, width)
        needs = [compiled(bet, game.tableau).needs for bet in game.bets]
        taken = [at for at, x in enumerate(needs) if x != "card" and len(KINDS[x]) <= width]
        bets = (_WHO_WINS, *(game.bets[at] for at in taken))
        targets = (self._wins, *(self._lines[at] for at in taken))
        found = batch_lines(bets, counts, game.replacement, game.tableau)
        for target, lines in zip(targets, found, strict=True):
            target[:, rows] = lines
        return [at for at in range(len(needs)) if at not in taken]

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

    def _ratios(self) -> Iterator[tuple[Array, Array]]:
        total = self._wins.sum(axis=0)
        yield from ((wins, total) for wins in self._wins)
        for bet, lines in zip(self.game.bets, self._lines, strict=True):
            scale = scale_of(bet)
            lost = weighted_sum([int(-pay * scale) for pay in payoffs(bet)], list(lines))
            yield lost, weighted_sum([scale], [lines.sum(axis=0)])

    def ratios(self) -> list[Ratios]:
        """The game's `figures`, not in lowest terms."""
        return [(top.tolist(), bottom.tolist()) for top, bottom in self._ratios()]

    def columns(self) -> dict[str, list[Any]]:
        """Each figure as a float, rounded once, and as the text of its fraction."""
        floats, fractions, favoured = [], [], [""] * len(self.shoes)
        names = [*WINNERS, *(bet.key for bet in self.game.bets)]
        for name, (top, bottom) in zip(names, self._ratios(), strict=True):
            common = np.maximum(np.gcd(top, bottom), 1)
            lowest = (top // common).tolist(), (bottom // common).tolist()
            floats.append([n / d if d else None for n, d in zip(*lowest, strict=True)])
            fractions.append([f"{n}/{d}" if d else None for n, d in zip(*lowest, strict=True)])
            for row in np.flatnonzero(top < 0).tolist():  # only an edge can be negative
                favoured[row] += "; " * bool(favoured[row]) + name
        columns: list[Any] = [self.cards, *floats, favoured, *fractions]
        return dict(zip(self.game.column_names, columns, strict=True))
