"""One coup a row, with all its cards in one cell that says whose each is."""

from collections.abc import Iterable, Iterator

from exact.logs.card_orders import CARD_ORDERS, Dealing
from exact.logs.card_words import cards_by_side
from exact.logs.log_layout import LogLayout
from exact.logs.log_words import is_blank, mostly
from exact.logs.logged_coup import Doubts, LoggedCoup
from exact.logs.shapes.shape import Shape
from exact.reading.parts import Row


class LabelledList(Shape):
    orders = ("deal", "lost")

    @staticmethod
    def fits(layout: LogLayout) -> bool:
        columns = layout.columns("cards")
        return len(columns) == 1 and mostly(cards_by_side, layout.body.column(columns[0]))

    def described(self, order: str) -> str:
        where = f"cards in {self.layout.names('cards')}, marked with their sides"
        return f"{where}, {CARD_ORDERS[order]}" if order == "lost" else where

    def coups(self, rows: Iterable[Row], dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        reader, place = self.reader, self.layout.columns("cards")[0]
        for line, cells in rows:
            coup = reader.coup(line, cells)
            by_side = cards_by_side(cells[place])
            if by_side:
                coup.player = reader.cards_in(by_side["player"], place, coup)
                coup.banker = reader.cards_in(by_side["banker"], place, coup)
                coup.burned += reader.cards_in(by_side["burn"], place, coup)
                dealing.arrange(coup)
            elif not is_blank(cells[place]):
                reader.lose(coup, place, cells[place])
            yield coup
