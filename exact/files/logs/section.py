"""One table of a log, such as a sheet, with the coups that it gives under some reading."""

from collections.abc import Iterator
from functools import cached_property

from exact.common.errors import quote
from exact.files.logs.card_orders import Dealing
from exact.files.logs.card_words import count_cards
from exact.files.logs.headings import heading_role
from exact.files.logs.log_layout import LogLayout
from exact.files.logs.logged_coup import Doubts, LoggedCoup
from exact.files.logs.markers import Markers, is_marker_text
from exact.files.logs.roles import SIDES, WAGER_ROLES
from exact.files.logs.row_reader import RowReader
from exact.files.logs.shapes import shape_of
from exact.files.logs.shoe_order import ShoeOrder, with_wagers_joined


def _is_remark(cells: list[str]) -> bool:
    return is_marker_text(" ".join(cells)) and sum(map(count_cards, cells)) < 4


class Section:
    def __init__(self, layout: LogLayout, no_card: str | None, tens: str | None) -> None:
        self.layout, self.file = layout, layout.body.file
        self.reader = RowReader(layout, no_card, tens)
        self.shape = shape_of(self.reader)

    @cached_property
    def _markers(self) -> Markers:
        layout, numbered = self.layout, bool(self.layout.columns("coup"))
        events = [name for name in layout.unused() if heading_role(name) == "event"]
        if not events or events[0] not in self.reader.carried:
            return Markers(numbered)
        place, cards = self.reader.carried[events[0]], layout.columns("cards", *SIDES)
        coup_events = frozenset(
            cells[place]
            for _, cells in layout.body.rows(layout.to_the_end, head_only=True)
            if any(count_cards(cells[at]) for at in cards)
        )
        return Markers(numbered, events[0], coup_events)

    def _rows(self, dealing: Dealing, doubts: Doubts, head_only: bool) -> Iterator[LoggedCoup]:
        rows = self.layout.body.rows(self.layout.to_the_end, head_only, _is_remark)
        return self.shape.coups(rows, dealing, doubts)

    def sample(self, dealing: Dealing) -> list[LoggedCoup]:
        """The first coups that have cards, by which a reading is judged."""
        coups = self._markers.without_markers(self._rows(dealing, {}, head_only=True))
        return [coup for coup in coups if coup.player or coup.banker or coup.cards_lost]

    def coups(self, dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        coups = self._markers.without_markers(self._rows(dealing, doubts, head_only=False))
        if self.layout.columns(*WAGER_ROLES):
            coups = with_wagers_joined(coups)
        return ShoeOrder(self.file.part.unit, self.layout.names("coup"), doubts).followed(coups)

    def described(self, dealing: Dealing, evidence: str) -> list[str]:
        """How the columns and the rows were understood, a phrase at a time."""
        phrases = [self.shape.described(dealing.order) + evidence]
        phrases += self.layout.described(but=("cards", *SIDES))
        if self.file.part.group and self.layout.names("shoe") == self.file.part.group:
            phrases.append("each list of coups is taken as a shoe")
        return phrases + self.reader.notes

    def first_marker(self, dealing: Dealing) -> str | None:
        """The first row that is not a coup, in words."""
        rows = self._rows(dealing, {}, head_only=True)
        marker = next(filter(self._markers.is_marker, rows), None)
        if marker is None:
            return None
        cells = next(cells for line, cells in self.file.head if line == marker.line)
        return f"{self.file.part.unit} {marker.line}, {quote(' '.join(filter(None, cells)), 30)}"
