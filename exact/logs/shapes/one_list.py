"""One coup a row, with all its cards in one list: a cell, or a cell for each card."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from exact.game.coup import MOST_CARDS
from exact.logs.card_orders import (
    CARD_ORDERS,
    LAST_PLACE,
    LIST_ORDERS,
    NO_SPACING,
    Dealing,
    Spacing,
)
from exact.logs.card_words import read_cards, seats_in, size_of_first_hand
from exact.logs.log_layout import LogLayout
from exact.logs.logged_coup import Doubts, Held, LoggedCoup
from exact.logs.shapes.shape import Shape
from exact.reading.parts import Row


class OneList(Shape):
    orders = LIST_ORDERS

    @staticmethod
    def fits(layout: LogLayout) -> bool:
        return bool(layout.columns("cards"))

    def described(self, order: str) -> str:
        if not self.layout.to_the_end:
            return f"cards {CARD_ORDERS[order]} in {self.layout.names('cards')}"
        each_row = f"each row is one coup's cards {CARD_ORDERS[order]}"
        is_numbered = self.layout.columns("cards")[0] > 0
        return f"{each_row}, after its number" if is_numbered else each_row

    def _spacing(self, cells: list[str], columns: Sequence[int]) -> Spacing:
        """What the cells of five cards show of who had the third."""
        seats = [cells[place] for place in columns]
        if len(seats) == 1:
            if size := size_of_first_hand(seats[0]):
                return Spacing(first_hand=size)
            seats = seats_in(seats[0])
        if len(seats) < MOST_CARDS:
            return NO_SPACING
        held = [read_cards(seat.strip(), self.reader.no_card) for seat in seats]
        return Spacing(gap=held.index(())) if () in held else NO_SPACING

    def _columns_in(self, cells: list[str]) -> Sequence[int]:
        columns = self.layout.columns("cards")
        return range(columns[0], len(cells)) if self.layout.to_the_end else columns

    def _read(self, rows: Iterable[Row]) -> Iterator[tuple[LoggedCoup, Held, Spacing]]:
        for line, cells in rows:
            columns = self._columns_in(cells)
            coup = self.reader.coup(line, cells)
            cards = self.reader.cards(cells, columns, coup)
            yield coup, cards, self._spacing(cells, columns) if len(cards) == 5 else NO_SPACING

    @cached_property
    def _keeps_places(self) -> bool:
        """Whether each card has its own place, where other logs close up and pad the end.

        About two in five coups of five cards then leave an earlier place empty.
        """
        rows = self.layout.body.rows(self.layout.to_the_end, head_only=True)
        gaps = [spacing.gap for _, _, spacing in self._read(rows) if spacing.gap is not None]
        return 10 * sum(gap != LAST_PLACE for gap in gaps) > len(gaps)

    def coups(self, rows: Iterable[Row], dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        for coup, cards, spacing in self._read(rows):
            is_padding = spacing.gap == LAST_PLACE and not self._keeps_places
            dealing.split(cards, coup, NO_SPACING if is_padding else spacing)
            yield coup
