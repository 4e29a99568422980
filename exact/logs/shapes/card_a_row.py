"""One card, or one hand, a row. A coup's rows share its label, or positions start again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from exact.common.errors import InputError
from exact.logs.card_orders import CARD_ORDERS, LIST_ORDERS, Dealing
from exact.logs.card_words import suit_sign, with_suit
from exact.logs.log_layout import LogLayout
from exact.logs.log_words import is_blank, read_side
from exact.logs.logged_coup import Doubts, Held, LoggedCoup
from exact.logs.roles import is_part_of_a_coup
from exact.logs.row_reader import RowReader
from exact.logs.shapes.shape import Shape
from exact.reading.columns import column_advice, label
from exact.reading.parts import Row

_MOST_ROWS = 1000  # of one coup


@dataclass(frozen=True)
class _Dealt:
    position: int
    side: str | None
    cards: Held


@dataclass
class _Open:
    """A coup whose rows are still coming."""

    coup: LoggedCoup
    dealt: list[_Dealt] = field(default_factory=list)


def card_text(cells: list[str], place: int, suit: list[int]) -> str:
    """The text of a card whose suit may have a column of its own."""
    return with_suit(cells[place], cells[suit[0]]) if suit else cells[place]


class CardARow(Shape):
    def __init__(self, reader: RowReader) -> None:
        super().__init__(reader)
        columns = self.layout.columns
        self._card, self._suit = columns("cards")[0], columns("suit")
        self._side, self._position = columns("side"), columns("position")
        self._has_labels = bool(columns("coup"))
        self.orders = ("deal", "lost") if self._side else LIST_ORDERS

    @staticmethod
    def fits(layout: LogLayout) -> bool:
        cards, side = layout.columns("cards"), layout.columns("side")
        if len(cards) != 1 or not layout.columns("side", "coup"):
            return False
        return is_part_of_a_coup(layout.body, cards[0], side)

    def described(self, order: str) -> str:
        where = f"each coup takes several rows, with its cards in {self.layout.names('cards')}"
        return where if self._side and order == "deal" else f"{where}, {CARD_ORDERS[order]}"

    def _position_in(self, cells: list[str]) -> int:
        text = label(cells[self._position[0]]) if self._position else ""
        return int(text) if text.isdecimal() and len(text) < 20 else 0

    def _side_in(self, cells: list[str]) -> str | None:
        return read_side(cells[self._side[0]]) if self._side else None

    def _continues(self, current: _Open, cells: list[str]) -> bool:
        _, shoe, number = self.reader.labels(cells)
        if shoe not in ("", current.coup.shoe):
            return False
        if self._has_labels:  # a label may be written on its coup's first row alone
            return number == current.coup.number or bool(cells[self._card] and not number)
        if not current.dealt or not cells[self._card]:
            return False
        place = (self._position_in(cells), self._side_in(cells))
        return place != (current.dealt[0].position, current.dealt[0].side)

    def _add(self, current: _Open, cells: list[str]) -> None:
        coup = current.coup
        cards = self.reader.cards_in(card_text(cells, self._card, self._suit), self._card, coup)
        suit = cells[self._suit[0]] if self._suit else ""
        if cards and not is_blank(suit) and not suit_sign(suit):
            coup.unreadable[self.layout.names("suit")] = suit
        side = self._side_in(cells)
        if side == "burn":
            coup.burned += cards
        elif cards and self._side and side is None:
            coup.unreadable[self.layout.names("side")] = cells[self._side[0]]
            coup.cards_lost = True
        elif cards:
            current.dealt.append(_Dealt(self._position_in(cells), side, cards))
        if len(current.dealt) > _MOST_ROWS:
            raise self._coups_unknown()

    def _coups_unknown(self) -> InputError:
        return InputError(
            f"{self.layout.body.file.name} spreads a coup over rows, but which they are is not "
            f"known. Name the column that says so: {column_advice(coup='...')}."
        )

    def _closed(self, current: _Open, dealing: Dealing) -> LoggedCoup:
        coup = current.coup
        dealt = sorted(current.dealt, key=lambda each: each.position)
        held: dict[str | None, Held] = {"player": (), "banker": (), None: ()}
        for each in dealt:
            held[each.side] += each.cards
        if self._side:
            coup.player, coup.banker = held["player"], held["banker"]
            dealing.arrange(coup)
        else:
            dealing.split(held[None], coup)
        return coup

    def coups(self, rows: Iterable[Row], dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        if not (self._has_labels or self._position):
            raise self._coups_unknown()
        by_table: dict[str, _Open] = {}
        table = ""
        for line, cells in rows:
            table = self.reader.labels(cells)[0] or table
            current = by_table.get(table)
            if current and self._continues(current, cells):
                self.reader.add_claims(line, cells, current.coup)
            else:
                if current:
                    yield self._closed(by_table.pop(table), dealing)
                current = by_table[table] = _Open(self.reader.coup(line, cells))
                current.coup.table = table
            self._add(current, cells)
        for current in by_table.values():
            yield self._closed(current, dealing)
