"""Reading a log of coups, one a row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from exact.common.errors import InputError, quote
from exact.files.cells.columns import Columns, plain
from exact.files.cells.rows import RowFile, Source
from exact.files.logs.log_layout import SIDES, LogLayout, log_layout
from exact.files.logs.log_words import heading_role, is_blank, read_cards, read_total, read_winner
from exact.game.cards import Card, labelled_detail
from exact.game.coup import Winner, total_of
from exact.game.tableau import PUNTO_BANCO, Tableau

Held = tuple[Card, ...]

_TEN, _ANY_TEN = Card(0, "T"), Card(0)

# What a log may claim of a coup: the column's role, then the attribute that it fills, and how.
_CLAIMS: dict[str, tuple[str, Callable[[str], object]]] = {
    "player_total": ("player_total", read_total),
    "banker_total": ("banker_total", read_total),
    "result": ("winner", read_winner),
}


@dataclass(slots=True)
class LoggedCoup:
    """One row, as logged. `unreadable` names the cells that are not what their column holds.

    `shoe` is the label in the shoe column; an empty cell there keeps the one above.
    """

    line: int
    shoe: str
    carried: dict[str, str]
    player: Held = ()
    banker: Held = ()
    burned: Held = ()
    player_total: int | None = None
    banker_total: int | None = None
    winner: Winner | None = None
    unreadable: dict[str, str] = field(default_factory=dict)
    _lost_cards: bool = field(default=False, repr=False)


class HandLog:
    """A log's `LoggedCoup`s, read as they are asked for. `layout` says how it was understood."""

    def __init__(self, layout: LogLayout, no_card: str | None, tens: str | None) -> None:
        self._layout, self._body, self._roles = layout, layout.body, layout.roles
        self._no_card = None if no_card is None else plain(str(no_card))
        used = {at for role, columns in self._roles.items() for at in columns if role != "shoe"}
        self._carried = self._body.carried(used)
        self._remembered = lru_cache(maxsize=8192)(self._cards_in)
        if no_card is None:
            self._require_zero_is_a_card()
        cards = self._sampled(*self._roles.get("cards", []), *self._hand_columns())
        by_value = _TEN in cards and labelled_detail(cards) == "value"
        self._any_ten = by_value if tens is None else tens == "value"
        notes = [
            "10 is any ten-valued card, as no J, Q or K is logged (--tens rank says otherwise)"
        ]
        notes = notes * (by_value and tens is None)
        self.layout = "; ".join([layout.described(), *notes])

    def _hand_columns(self) -> list[int]:
        return [place for side in SIDES for place in self._roles.get(side, [])]

    def _sampled(self, *columns: int) -> list[Card]:
        cells = (cell for place in columns for cell in self._body.column(place))
        return [card for cell in cells for card in read_cards(cell, self._no_card) or ()]

    def _require_zero_is_a_card(self) -> None:
        columns = [self._roles.get(side, []) for side in (*SIDES, "cards")]
        thirds = [*columns[0][2:], *columns[1][2:], *columns[2][4:]]
        others = self._sampled(
            *(place for each in columns for place in each if place not in thirds)
        )
        tens = {card.rank for card in others if card.value == 0}
        if tens and None not in tens and _ANY_TEN in self._sampled(*thirds):
            raise InputError(
                f"{self._body.file.name}: 0 stands only for third cards, and tens are written "
                "otherwise. Give --no-card 0 if it means no card, or --no-card x if it is a ten."
            )

    def _cards_in(self, cells: Sequence[str]) -> tuple[Held, list[int]]:
        """The cards in some cells, and the places among those cells that cannot be read."""
        cards: Held = ()
        faulty, one_each = [], len(cells) > 2 and not self._layout.to_the_end
        for at, cell in enumerate(cells):
            found = read_cards(cell, self._no_card)
            if found is None or (one_each and found[1:]):
                faulty.append(at)
                continue
            # Only a third card can be left out, so an earlier gap means that a card is lost.
            if found and len(cards) < at and len(cards) < 2 and not faulty:
                faulty.append(at - 1)
            cards += found
        if self._any_ten:
            cards = tuple([card if card.value else _ANY_TEN for card in cards])
        return cards, faulty

    def _cards(self, cells: list[str], columns: Sequence[int], coup: LoggedCoup) -> Held:
        simple = len(columns) == 1 and not self._any_ten  # the commonest case, kept short
        if simple and (cards := read_cards(cells[columns[0]], self._no_card)):
            return cards
        cards, faulty = self._remembered(tuple(map(cells.__getitem__, columns)))
        for place in map(columns.__getitem__, faulty):
            coup.unreadable[self._body.name(place)], coup._lost_cards = cells[place], True
        return cards

    def _deal(self, cells: list[str], coup: LoggedCoup, tableau: Tableau) -> None:
        """Cards in deal order, as two hands. A lone fifth card goes where the tableau sends it."""
        columns: Sequence[int] = self._roles["cards"]
        if self._layout.to_the_end:
            columns = range(columns[0], len(cells))
        cards = self._cards(cells, columns, coup)
        coup.player, coup.banker = cards[::2], cards[1::2]
        if len(cards) == 5:
            in_last_seat = len(columns) > 5 and read_cards(cells[columns[5]], self._no_card)
            if in_last_seat or not tableau.player_draws(total_of(coup.player[:2])):
                coup.player, coup.banker = coup.player[:2], (*coup.banker, cards[4])

    def _coups(self, tableau: Tableau) -> Iterator[LoggedCoup]:
        roles, shoe = self._roles, ""
        claims = [(roles[role][0], *claim) for role, claim in _CLAIMS.items() if roles.get(role)]
        shoe_columns, in_deal_order = roles.get("shoe", []), bool(roles.get("cards"))
        carried, burn_columns = list(self._carried.items()), roles.get("burn", [])
        for line, cells in self._body.rows(ragged=self._layout.to_the_end):
            shoe = " ".join(map(cells.__getitem__, shoe_columns)).strip() or shoe
            coup = LoggedCoup(line, shoe, {name: cells[at] for name, at in carried})
            if in_deal_order:
                self._deal(cells, coup, tableau)
            else:
                coup.player = self._cards(cells, roles["player"], coup)
                coup.banker = self._cards(cells, roles["banker"], coup)
            for place in burn_columns:
                coup.burned += self._cards(cells, [place], coup)
            for place, attribute, read in claims:
                setattr(coup, attribute, claimed := read(cells[place]))
                if claimed is None and not is_blank(cells[place]):
                    coup.unreadable[self._body.name(place)] = cells[place]
            yield coup

    def __iter__(self) -> Iterator[LoggedCoup]:
        return self._coups(PUNTO_BANCO)


def read_log(
    source: Source,
    *,
    columns: Columns | None = None,
    no_card: str | None = None,
    tens: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> HandLog:
    """Read coups, one a row, from CSV, TSV, text or xlsx: a path, an open file or "-".

    `columns` names any that are not recognised, by role: "player", "banker", "cards" (in deal
    order), "player_total", "banker_total", "result", "shoe" and "burn". `no_card` is the log's
    mark for an undrawn card. `tens` says whether 10 is a "rank" or the "value" of pictures too.

    >>> from io import StringIO
    >>> [str(card) for coup in read_log(StringIO("A 2 5 3 3")) for card in coup.banker]
    ['2', '3', '3']
    """
    if tens not in (None, "rank", "value"):
        raise InputError(f"tens is {quote(tens)}. Use 'rank' or 'value'.")
    layout = log_layout(RowFile(source, heading_role, encoding, sheet), columns)
    if not layout.body.sample:
        raise InputError(f"{layout.body.file.name} has a header but no coups. Add a row for each.")
    return HandLog(layout, no_card, tens)
