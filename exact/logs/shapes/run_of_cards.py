"""A shoe as one run of cards, which the tableau divides into coups."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import median

from exact.common.errors import InputError, quote
from exact.game.cards import Card, cards_text
from exact.game.coup import MOST_CARDS, outside_cards, total_of
from exact.game.tableau import NATURAL, Tableau
from exact.logs.card_orders import Dealing
from exact.logs.card_words import count_cards
from exact.logs.log_layout import LogLayout
from exact.logs.logged_coup import Doubts, Held, LoggedCoup
from exact.logs.markers import is_marker_text, means_a_new_shoe
from exact.logs.row_reader import RowReader
from exact.logs.shapes.card_a_row import card_text
from exact.logs.shapes.shape import Shape
from exact.reading.parts import Row

_DECK = 52  # a row with more cards than this is a shoe of its own


def _cards_a_row(layout: LogLayout) -> float:
    columns = layout.columns("cards")
    sizes = [
        sum(count_cards(cells[place]) for place in columns if place < len(cells))
        for cells in layout.body.sample
    ]
    filled = [size for size in sizes if size]
    if len(filled) > 1 and filled[-1] < filled[0]:  # the last line of a run may be short
        filled.pop()
    return median(filled) if filled else 0


def _size_of_coup(cards: Held, tableau: Tableau) -> int:
    """How many cards the first coup takes, which may be more than there are."""
    player, banker = total_of(cards[0:4:2]), total_of(cards[1:4:2])
    if len(cards) < 4 or max(player, banker) >= NATURAL:
        return 4
    if not tableau.player_draws(player):
        return 5 if tableau.banker_draws(banker, None) else 4
    if len(cards) < 5:
        return 5
    return 6 if tableau.banker_draws(banker, cards[4].value) else 5


@dataclass
class _Run:
    """The cards of a shoe that are in no coup yet, and the row in which the first of them is."""

    row: LoggedCoup
    cards: Held = ()
    is_fresh: bool = True


class RunOfCards(Shape):
    def __init__(self, reader: RowReader) -> None:
        super().__init__(reader)
        # Under a heading, a long cell is a record of its own. Bare text may only be wrapped.
        longest_wrapped = _DECK if self.layout.to_the_end else 1
        is_long = _cards_a_row(self.layout) > longest_wrapped
        self._row_is_a_shoe = is_long and not self.layout.columns("shoe")
        self._columns, self._suit = self.layout.columns("cards"), self.layout.columns("suit")

    @staticmethod
    def fits(layout: LogLayout) -> bool:
        size = _cards_a_row(layout)
        claims = layout.columns("result", "player_total", "banker_total")
        return (size == 1 or size >= 10) and not claims

    def described(self, order: str) -> str:
        run = "each row is a shoe's cards" if self._row_is_a_shoe else "one run of cards"
        where = "" if self.layout.to_the_end else f" in {self.layout.names('cards')}"
        return f"{run}{where}, dealt by the tableau from the first card, with none burned"

    def _cards(self, cells: list[str], row: LoggedCoup) -> Held:
        columns: Iterable[int] = self._columns
        if self.layout.to_the_end:
            columns = range(self._columns[0], len(cells))
        cards: list[Card] = []
        for place in columns:
            cards += self.reader.cards_in(card_text(cells, place, self._suit), place, row)
        if row.cards_lost and not is_marker_text(" ".join(cells)):
            raise InputError(
                f"{self.layout.body.file.place(row.line)}: "
                f"{quote(next(iter(row.unreadable.values())))} is not a card, so no later coup of "
                "the run can be dealt. Mend it."
            )
        return () if row.cards_lost else tuple(cards)

    def _note_leftover(self, run: _Run, doubts: Doubts) -> None:
        if run.cards:
            doubts.setdefault(
                "leftover",
                f"At {self.layout.body.file.part.unit} {run.row.line}, a run ends with "
                f"{cards_text(run.cards)}, which is no whole coup. Those cards stay in the shoe.",
            )

    def _dealt(self, run: _Run, row: LoggedCoup, dealing: Dealing) -> Iterator[LoggedCoup]:
        """The coups that the run can finish, now that this row's cards are in it."""
        start, outside = 0, outside_cards(dealing.tableau)
        while True:
            cards = outside + run.cards[start : start + MOST_CARDS]
            size = _size_of_coup(cards, dealing.tableau)
            if size > len(cards):
                break
            coup = replace(run.row, number="", starts_shoe=run.is_fresh)
            dealing.split(cards[:size], coup)
            yield coup
            start += size - len(outside)
            run.row, run.is_fresh = row, False
        run.cards = run.cards[start:]

    def coups(self, rows: Iterable[Row], dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        doubts["run"] = "Draws were not checked: a run of cards does not show who drew."
        by_table: dict[str, _Run] = {}
        for line, cells in rows:
            row = self.reader.coup(line, cells)
            cards = self._cards(cells, row)
            run = by_table.setdefault(row.table, _Run(row))
            shuffled = not cards and means_a_new_shoe(" ".join(cells))
            row.shoe = row.shoe or run.row.shoe
            if self._row_is_a_shoe or shuffled or row.shoe != run.row.shoe:
                self._note_leftover(run, doubts)
                run = by_table[row.table] = _Run(row)
            if not run.cards:
                run.row = row
            run.cards += cards
            yield from self._dealt(run, row, dealing)
        for run in by_table.values():
            self._note_leftover(run, doubts)
