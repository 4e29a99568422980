"""One coup a row, with all its cards in one list: a cell, or a cell for each card."""

from collections.abc import Iterable, Iterator, Sequence

from exact.files.cells.parts import Row
from exact.files.logs.card_orders import CARD_ORDERS, LIST_ORDERS, NO_SPACING, Dealing, Spacing
from exact.files.logs.card_words import read_cards, seats_in, size_of_first_hand
from exact.files.logs.log_layout import LogLayout
from exact.files.logs.logged_coup import Doubts, LoggedCoup
from exact.files.logs.shapes.shape import Shape
from exact.game.coup import MOST_CARDS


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

    def coups(self, rows: Iterable[Row], dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        columns: Sequence[int] = self.layout.columns("cards")
        for line, cells in rows:
            if self.layout.to_the_end:
                columns = range(columns[0], len(cells))
            coup = self.reader.coup(line, cells)
            cards = self.reader.cards(cells, columns, coup)
            spacing = self._spacing(cells, columns) if len(cards) == 5 else NO_SPACING
            dealing.split(cards, coup, spacing)
            yield coup
