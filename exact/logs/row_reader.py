"""Reading the cells of one row of a log: its cards, its labels and what it claims."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter

from exact.common.errors import InputError, argument, quote
from exact.game.cards import Card
from exact.game.counts import labelled_detail
from exact.logs.card_spellings import require_known_numbering, spelling_of
from exact.logs.card_words import cards_by_side, read_cards, suit_sign
from exact.logs.log_layout import LogLayout
from exact.logs.log_words import is_blank, read_side, read_total, read_winner
from exact.logs.logged_coup import Held, LoggedCoup
from exact.logs.roles import ROLES, SIDES, WAGER_ROLES
from exact.logs.wagers.wager_reader import WagerReader
from exact.reading.columns import column_advice, plain

_TEN, _ANY_TEN = Card(0, "T"), Card(0)
_FEWEST_TO_REFUSE = 3  # fewer cells that cannot be read may each be a slip

_LABELS = {"table": "table", "shoe": "shoe", "coup": "number"}  # a role, and the attribute it fills

# What a log may claim of a coup: the column's role, then the attribute that it fills, and how.
CLAIMS: dict[str, tuple[str, Callable[[str], object]]] = {
    "player_total": ("player_total", read_total),
    "banker_total": ("banker_total", read_total),
    "result": ("winner", read_winner),
}


def _joined_cells(columns: list[int], cells: list[str]) -> str:
    return " ".join([cells[place] for place in columns]).strip()


def _label_reader(columns: list[int]) -> Callable[[list[str]], str]:
    return itemgetter(columns[0]) if len(columns) == 1 else partial(_joined_cells, columns)


class RowReader:
    """`any_ten` says that 10 stands for every ten-valued card. `notes` say what was assumed."""

    def __init__(self, layout: LogLayout, no_card: str | None, tens: str | None) -> None:
        self.layout, self._body = layout, layout.body
        self.no_card = None if no_card is None else plain(str(no_card))
        self.carried = layout.carried()
        self._labels = [
            (attribute, _label_reader(layout.columns(role)))
            for role, attribute in _LABELS.items()
            if layout.columns(role)
        ]
        self._burn = layout.columns("burn")
        self._claims = [
            (place, *CLAIMS[role]) for role in CLAIMS for place in layout.columns(role)[:1]
        ]
        self.wagers = WagerReader(layout)
        self._has_wagers = bool(layout.columns(*WAGER_ROLES))
        self._require_readable_columns()
        card_cells = self._sampled_cells(layout.columns("cards", *SIDES))
        if no_card is None:
            self._require_zero_is_a_card()
            require_known_numbering(card_cells, self._body.file.name)
        self.notes: list[str] = []
        are_hands = len(layout.columns(*SIDES)) == len(SIDES)
        self._spelling = None if self.no_card == "14" else spelling_of(card_cells, are_hands)
        if self._spelling:
            self.notes.append(self._spelling.note)
        self.any_ten = tens == "value"
        if tens is None and self._has_no_pictures():
            self.any_ten = True
            self.notes.append(
                "10 is any ten-valued card, as no J, Q or K is logged "
                f"({argument('tens', 'rank')} says otherwise)"
            )

    def _sampled_cells(self, columns: Sequence[int]) -> list[str]:
        """A cell that marks each side's cards counts as a cell for each side."""
        texts: list[str] = []
        for place in columns:
            for cell in self._body.column(place):
                by_side = cards_by_side(cell)
                texts += filter(None, by_side.values()) if by_side else [cell]
        return texts

    def _sampled(self, columns: Sequence[int]) -> list[Card]:
        cells = self._sampled_cells(columns)
        return [card for cell in cells for card in read_cards(cell, self.no_card) or ()]

    def _has_no_pictures(self) -> bool:
        cards = self._sampled(self.layout.columns("cards", *SIDES))
        by_value = _TEN in cards and labelled_detail(cards) == "value"
        return by_value and not self.layout.columns("suit")

    def _require_readable_columns(self) -> None:
        """A column of which no cell can be read is not what it was taken for."""
        readers: dict[str, Callable[[str], object]] = {"side": read_side, "suit": suit_sign}
        readers |= {role: read for role, (_, read) in CLAIMS.items()}
        if not self.layout.to_the_end:
            readers |= dict.fromkeys((*SIDES, "cards", "burn"), self._cards_or_none)
        for role, read in readers.items():
            for place in self.layout.columns(role):
                cells = [cell for cell in self._body.column(place) if not is_blank(cell)]
                if len(cells) >= _FEWEST_TO_REFUSE and all(read(cell) is None for cell in cells):
                    raise InputError(
                        f"{self._body.file.name}: no cell of {quote(self._body.name(place))} can "
                        f"be read as {ROLES[role]}; the first is {quote(cells[0])}. Name the "
                        f"right column, or none, with {column_advice(**{role: '...'})}."
                    )

    def _cards_or_none(self, cell: str) -> Held | None:
        return () if cards_by_side(cell) else read_cards(cell, self.no_card)

    def _require_zero_is_a_card(self) -> None:
        player, banker, listed = map(self.layout.columns, (*SIDES, "cards"))
        first_cards = self._sampled([*player[:2], *banker[:2], *listed[:4]])
        third_cards = self._sampled([*player[2:], *banker[2:], *listed[4:]])
        tens = {card.rank for card in first_cards if card.value == 0}
        if tens and None not in tens and _ANY_TEN in third_cards:
            raise InputError(
                f"{self._body.file.name}: 0 stands only for third cards, and tens are written "
                f"otherwise. Give {argument('no_card', '0')} if it means no card, or "
                f"{argument('no_card', 'x')} if it is a ten."
            )

    def lose(self, coup: LoggedCoup, place: int, text: str) -> None:
        """Tell a coup that one of its cards cannot be read."""
        coup.unreadable[self._body.name(place)] = text
        coup.cards_lost = True

    def cards_in(self, text: str, place: int, coup: LoggedCoup) -> Held:
        """The cards of one cell. If it cannot be read there are none, and the coup is told."""
        spelled = self._spelling.respelled(text) if self._spelling else text
        cards = read_cards(spelled, self.no_card)
        if cards is None:
            self.lose(coup, place, text)
            return ()
        if self.any_ten:
            return tuple([card if card.value else _ANY_TEN for card in cards])
        return cards

    def cards(self, cells: list[str], columns: Sequence[int], coup: LoggedCoup) -> Held:
        """The cards of several cells, in order."""
        if len(columns) == 1:
            return self.cards_in(cells[columns[0]], columns[0], coup)
        one_each = len(columns) > 2 and not self.layout.to_the_end
        cards: Held = ()
        for seat, place in enumerate(columns):
            found = self.cards_in(cells[place], place, coup)
            if not found:
                continue
            if one_each and len(found) > 1:
                self.lose(coup, place, cells[place])
                continue
            # Only a third card can be left out, so an earlier gap means that a card is lost.
            if len(cards) < seat and len(cards) < 2 and not coup.cards_lost:
                self.lose(coup, columns[seat - 1], cells[columns[seat - 1]])
            cards += found
        return cards

    def labels(self, cells: list[str]) -> tuple[str, str, str]:
        """The row's table, shoe and coup."""
        labels = {attribute: read(cells) for attribute, read in self._labels}
        return labels.get("table", ""), labels.get("shoe", ""), labels.get("number", "")

    def coup(self, line: int, cells: list[str]) -> LoggedCoup:
        """All that a row says, but for the hands."""
        coup = LoggedCoup(line, "", {name: cells[at] for name, at in self.carried.items()})
        for attribute, read in self._labels:
            setattr(coup, attribute, read(cells))
        self.add_claims(line, cells, coup)
        return coup

    def add_claims(self, line: int, cells: list[str], coup: LoggedCoup) -> None:
        """Add a row's totals, result, burned cards and bets to a coup."""
        for place, attribute, read in self._claims:
            claimed = read(cells[place])
            if claimed is not None:
                setattr(coup, attribute, claimed)
            elif not is_blank(cells[place]):
                coup.unreadable[self._body.name(place)] = cells[place]
        for place in self._burn:
            coup.burned += self.cards_in(cells[place], place, coup)
        if self._has_wagers:
            self.wagers.add(line, cells, coup)
