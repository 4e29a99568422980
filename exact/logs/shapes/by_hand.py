"""One coup a row, with Player's cards and Banker's in columns of their own."""

from collections.abc import Iterable, Iterator

from exact.logs.card_orders import CARD_ORDERS, Dealing
from exact.logs.log_layout import LogLayout
from exact.logs.logged_coup import Doubts, LoggedCoup
from exact.logs.shapes.shape import Shape
from exact.reading.parts import Row


class ByHand(Shape):
    orders = ("deal", "lost")

    @staticmethod
    def fits(layout: LogLayout) -> bool:
        return not layout.columns("cards")

    def described(self, order: str) -> str:
        names = self.layout.names
        hands = f"Player's cards in {names('player')}; Banker's cards in {names('banker')}"
        return f"{hands}; cards {CARD_ORDERS[order]}" if order == "lost" else hands

    def coups(self, rows: Iterable[Row], dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        reader = self.reader
        player, banker = self.layout.columns("player"), self.layout.columns("banker")
        for line, cells in rows:
            coup = reader.coup(line, cells)
            coup.player = reader.cards(cells, player, coup)
            coup.banker = reader.cards(cells, banker, coup)
            dealing.arrange(coup)
            yield coup
