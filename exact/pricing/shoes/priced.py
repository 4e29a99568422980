"""A run of a file's rows, each with the odds of its shoe."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, starmap
from struct import Struct
from typing import NamedTuple, TypeVar

import numpy as np

from exact.bets.bet import Bet
from exact.bets.outcomes import outcomes, rules_for, shared_rules
from exact.common.errors import InputError, InputWarning, how_many, located
from exact.common.progress import NOTICEABLE, Progress, duration, expect
from exact.engine.arithmetic import Array
from exact.engine.winners import require_playable
from exact.game.coup import MOST_CARDS, WINNERS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.many_odds import ManyOdds, Quotients
from exact.pricing.odds import Odds
from exact.pricing.price import price

CHUNK = 4000  # rows at a time
_COSTLY = 1e-4  # seconds a row, from which pricing takes far longer than reading and writing

Counts = tuple[int, ...]
Item = TypeVar("Item")


class Ratios(NamedTuple):
    """A fraction for each row, not in lowest terms. It is 0/0 where there is no figure."""

    tops: list[int]
    bottoms: list[int]


def _keep_freed_memory() -> None:
    """glibc would hand each chunk's arrays back to the system, and then fault them in again.

    Once a block this large is freed it keeps smaller ones (see M_MMAP_THRESHOLD in mallopt(3)).
    """
    np.empty(16_000_000, np.uint8)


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
    def rules(self) -> Tableau:
        """Those by which the coups are dealt. The bets may bring Player's first card."""
        return shared_rules(self.bets, self.tableau)

    def in_chunks(
        self, rows: Iterable[Item], cards_in: Callable[[Item], int], read: Callable[[], Progress]
    ) -> Iterator[list[Item]]:
        """The rows, some thousands at a time. If they are costly, the wait is first foretold.

        `cards_in` gives the size of a row's shoe, and `read` how much of the file has been read.
        """
        rest = iter(rows)
        chunk = list(islice(rest, CHUNK))
        if chunk:
            self._forecast(list(map(cards_in, chunk)), read())
        if len(chunk) == CHUNK:
            _keep_freed_memory()
        while chunk:
            yield chunk
            chunk = list(islice(rest, CHUNK))

    def _forecast(self, sizes: list[int], read: Progress) -> None:
        first_rows = len(sizes)
        polynomials = [outcomes(bet, self.tableau).polynomial for bet in self.bets]
        seconds = sum(each.seconds_for(sizes) for each in polynomials) / first_rows
        if seconds < _COSTLY:
            return
        if first_rows < CHUNK:
            expect(seconds * first_rows, f"Pricing {how_many(first_rows, 'row')}")
        elif read.total and 0 < read.done < read.total:
            rows = int(round(first_rows * read.total / read.done, -3))
            expect(seconds * rows, f"Pricing some {rows:,} rows")
        else:
            rows = 10_000 if seconds * 10_000 > NOTICEABLE else 100_000
            message = f"Pricing will take about {duration(seconds * rows)} for each {rows:,} rows."
            warnings.warn(message, InputWarning, stacklevel=1)


class Group(NamedTuple):
    """The places of some rows whose shoes are known in the same detail, and their odds."""

    rows: Array
    odds: ManyOdds


class Priced:
    """The odds of some shoes. `place` names a row in errors, and is used only at the start.

    A shoe from which a coup may not finish is refused, or if `lenient` is in none of the `groups`.
    """

    def __init__(
        self,
        game: PricingOptions,
        shoes: Sequence[Counts],
        place: Callable[[int], str],
        lenient: bool,
    ) -> None:
        self.game = game
        self.shoes = shoes
        self.cards = list(map(sum, shoes))

        by_detail = defaultdict(list)
        for row, (shoe, cards) in enumerate(zip(shoes, self.cards, strict=True)):
            if cards >= MOST_CARDS or self._is_playable(row, place, lenient):
                by_detail[len(shoe)].append(row)
        self.groups = [self._group(rows, place) for rows in by_detail.values()]

    def _is_playable(self, row: int, place: Callable[[int], str], lenient: bool) -> bool:
        game = self.game
        own_rules = [rules_for(bet, game.tableau) for bet in game.bets]
        try:
            with located(place(row)):
                for rules in {game.rules, *own_rules}:
                    require_playable(Shoe(self.shoes[row], game.replacement), rules)
        except InputError:
            if not lenient:
                raise
            return False
        return True

    def _group(self, rows: list[int], place: Callable[[int], str]) -> Group:
        game = self.game
        width = len(self.shoes[rows[0]])
        # Packing is several times quicker than numpy's own reading of Python's integers.
        packed = starmap(Struct(f"{width}q").pack, map(self.shoes.__getitem__, rows))
        counts = np.frombuffer(b"".join(packed), np.int64).reshape(-1, width)
        try:
            odds = ManyOdds(game.bets, counts, game.replacement, game.tableau)
        except InputError:
            self._refuse_first_unknown(rows, place)
            raise
        return Group(np.array(rows), odds)

    def _refuse_first_unknown(self, rows: list[int], place: Callable[[int], str]) -> None:
        """Name the first shoe that a bet needs to know better."""
        for row in rows:
            with located(place(row)):
                for bet in self.game.bets:
                    price(bet, Shoe(self.shoes[row], self.game.replacement), self.game.tableau)

    def odds(self, row: int) -> Odds | None:
        for rows, many in self.groups:
            place = int(rows.searchsorted(row))
            if place < len(rows) and rows[place] == row:
                return many.odds(place)
        return None

    def quotients(self) -> list[Quotients]:
        """The game's `figures`, for every row."""
        by_group = [group.odds.figures() for group in self.groups]
        figures = []
        for place in range(len(self.game.figures)):
            tops = [of_group[place].tops for of_group in by_group]
            bottoms = [of_group[place].bottoms for of_group in by_group]
            figures.append(Quotients(self._by_row(tops), self._by_row(bottoms)))
        return figures

    def _by_row(self, arrays: list[Array]) -> Array:
        whole = np.zeros(len(self.shoes), np.result_type(np.int64, *arrays))
        for group, array in zip(self.groups, arrays, strict=True):
            whole[group.rows] = array
        return whole

    def ratios(self) -> list[Ratios]:
        """The same, as lists."""
        return [Ratios(tops.tolist(), bottoms.tolist()) for tops, bottoms in self.quotients()]
