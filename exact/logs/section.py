"""One table of a log, such as a sheet, with the coups that it gives under some reading."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from exact.common.errors import quote
from exact.game.tableau import PUNTO_BANCO
from exact.logs.card_orders import Dealing
from exact.logs.card_words import count_cards
from exact.logs.headings import heading_role
from exact.logs.log_layout import LogLayout
from exact.logs.logged_coup import Doubts, LoggedCoup
from exact.logs.markers import Markers, flags_a_new_shoe, is_marker_text
from exact.logs.roles import SIDES, WAGER_ROLES
from exact.logs.row_reader import RowReader
from exact.logs.shapes import shape_of
from exact.logs.shapes.run_of_cards import RunOfCards
from exact.logs.shoe_order import ShoeOrder, with_wagers_joined
from exact.reading.parts import Row


def _is_remark(cells: list[str]) -> bool:
    return is_marker_text(" ".join(cells)) and sum(map(count_cards, cells)) < 4


def _with_remarks_whole(rows: Iterator[Row]) -> Iterator[Row]:
    """Where spaces separate the cells, a marker such as "Shoe 2" has been taken apart."""
    for line, cells in rows:
        if max(map(len, cells)) > 3 and _is_remark(cells):
            cells = [" ".join(cells).strip()] + [""] * (len(cells) - 1)
        yield line, cells


class Section:
    def __init__(self, layout: LogLayout, no_card: str | None, tens: str | None) -> None:
        self.layout, self.file = layout, layout.body.file
        self.reader = RowReader(layout, no_card, tens)
        self.shape = shape_of(self.reader)

    @cached_property
    def _markers(self) -> Markers:
        layout, carried = self.layout, self.reader.carried
        columns = layout.columns("cards", *SIDES)
        rows = [cells for _, cells in layout.body.rows(layout.to_the_end, head_only=True)]
        with_cards = [cells for cells in rows if any(count_cards(cells[at]) for at in columns)]
        texts = Counter(cells[at][:100] for cells in with_cards for at in carried.values())
        said_by_coups = frozenset(
            text
            for text, count in texts.items()
            if 4 * count > len(with_cards) and is_marker_text(text)
        )
        flag = next(filter(flags_a_new_shoe, layout.unused()), None)
        markers = Markers(bool(layout.columns("coup")), said_by_coups, flag=flag)
        for name, place in carried.items():
            if heading_role(name) == "event" and place in layout.unused().values():
                events = frozenset(cells[place] for cells in with_cards)
                return replace(markers, event=name, coup_events=events)
        return markers

    def _rows(self, dealing: Dealing, doubts: Doubts, head_only: bool) -> Iterator[LoggedCoup]:
        rows = self.layout.body.rows(self.layout.to_the_end, head_only, _is_remark)
        if self.file.separator == " ":
            rows = _with_remarks_whole(rows)
        return self.shape.coups(rows, dealing, doubts)

    def sample(self, dealing: Dealing) -> list[LoggedCoup]:
        """The first coups that have cards, by which a reading is judged."""
        coups = self._markers.without_markers(self._rows(dealing, {}, head_only=True))
        return [coup for coup in coups if coup.player or coup.banker or coup.cards_lost]

    def shows_coups(self) -> bool:
        """Whether it plainly holds coups, where a list of cards could be a deck or a burn."""
        if isinstance(self.shape, RunOfCards):
            return False
        sample = self.sample(Dealing(PUNTO_BANCO, "deal"))
        return any(len(coup.player) > 1 and len(coup.banker) > 1 for coup in sample)

    def _noting_guesses(self, coups: Iterator[LoggedCoup], doubts: Doubts) -> Iterator[LoggedCoup]:
        for coup in coups:
            if not coup.ordered:
                doubts.setdefault(
                    "cut",
                    f"At {self.file.part.unit} {coup.line}, and perhaps later, five cards make two "
                    "hands in two ways, and one was taken. The odds are the same either way.",
                )
            yield coup

    def coups(self, dealing: Dealing, doubts: Doubts) -> Iterator[LoggedCoup]:
        coups = self._markers.without_markers(self._rows(dealing, doubts, head_only=False))
        if dealing.order == "banker-first":
            coups = self._noting_guesses(coups, doubts)
        if self.layout.columns(*WAGER_ROLES):
            coups = with_wagers_joined(coups)
        return ShoeOrder(self.file.part.unit, self.layout.names("coup"), doubts).followed(coups)

    def described(self, dealing: Dealing, evidence: str) -> list[str]:
        """How the columns and the rows were understood, a phrase at a time."""
        phrases = [self.shape.described(dealing.order) + evidence]
        phrases += self.layout.described(but=("cards", *SIDES))
        if self.file.part.group and self.layout.names("shoe") == self.file.part.group:
            phrases.append("each list of coups is taken as a shoe")
        if self._markers.flag:
            phrases.append(f"a shoe starts where {self._markers.flag} is true")
        return phrases + self.reader.notes

    def first_marker(self, dealing: Dealing) -> str | None:
        """The first row that is not a coup, in words."""
        rows = self._rows(dealing, {}, head_only=True)
        marker = next(filter(self._markers.is_marker, rows), None)
        if marker is None:
            return None
        cells = next(cells for line, cells in self.file.head if line == marker.line)
        return f"{self.file.part.unit} {marker.line}, {quote(' '.join(filter(None, cells)), 30)}"
