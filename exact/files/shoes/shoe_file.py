"""Reading a file of shoes, one a row."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter

from exact.common.errors import InputError, located, quote
from exact.files.cells.columns import Body, Columns, asked_for, naming_row, places
from exact.files.cells.rows import RowFile, Source
from exact.files.shoes.count_words import (
    header_cards,
    header_fault,
    heading_card,
    is_number,
    is_numbering,
    names_pictures,
    read_count,
)
from exact.game.cards import KINDS, Card, bare_labels, labelled_detail, ordered
from exact.game.shoe import Shoe

_NAME_THEM = "name the columns, as in --column counts=2-11 --order 0-9"
_SUMS = {"total", "totals", "total:", "sum", "grand total", "合计", "合計", "总计", "總計"}


@dataclass(frozen=True)
class ShoeRow:
    """`carried` holds the row's other cells, by the names of their columns."""

    line: int
    shoe: Shoe
    carried: dict[str, str]


class ShoeFile:
    """The `ShoeRow`s of a file, read as they are asked for. `layout` says how it was understood."""

    def __init__(self, body: Body, cards: dict[int, Card]) -> None:
        detail = labelled_detail(cards.values())
        by_card = {card.blurred(detail): place for place, card in cards.items()}
        self._body, self._places = body, [by_card[kind] for kind in KINDS[detail]]
        self._carried = body.carried(cards)
        order = "" if detail == "card" else f", in the order {' '.join(map(str, by_card))}"
        carried = f"; carried through: {', '.join(self._carried)}" * bool(self._carried)
        self.layout = f"{body.described()}; counts by {detail}{order}{carried}"

    def _rows(self) -> Iterator[tuple[int, tuple[int, ...], list[str]]]:
        """Each row's line, counts and cells."""
        pick, commas = itemgetter(*self._places), self._body.file.separator == ","
        for line, cells in self._body.rows():
            if cells[0].lower() in _SUMS:
                raise InputError(
                    f"{self._cell_place(line, 0)}: {quote(cells[0])} looks like the sum of other "
                    "rows. Delete the row, or if it is a shoe give it another name."
                )
            try:
                counts = tuple(map(read_count, pick(cells), repeat(commas)))
            except InputError:
                for place in sorted(self._places):
                    with located(self._cell_place(line, place)):
                        read_count(cells[place], commas)
                raise
            yield line, counts, cells

    def _cell_place(self, line: int, place: int) -> str:
        named = f" ({quote(self._body.name(place))})" * self._body.has_header
        return f"{self._body.file.name}, line {line}, column {place + 1}{named}"

    def __iter__(self) -> Iterator[ShoeRow]:
        for line, counts, cells in self._rows():
            with located(f"{self._body.file.name}, line {line}"):
                shoe = Shoe(counts)
            yield ShoeRow(line, shoe, {name: cells[at] for name, at in self._carried.items()})


def _is_title(cells: list[str]) -> bool:
    numbers = sum(map(is_number, cells))
    return numbers < min(5, sum(map(bool, cells)))


def _is_faulty_shoe(cells: list[str]) -> bool:
    return len(cells) >= 10 and sum(map(is_number, cells)) >= 2


def _body(file: RowFile, named_at: int | None, order: str | None) -> Body:
    if named_at is not None:
        return Body(file, named_at + 1, True)
    for at, (_, cells) in enumerate(file.head):
        cards = header_cards(cells)
        lettered = sum(not is_number(cells[place]) for place in cards)
        if not header_fault(cards) or (len(cards) >= 7 and lettered) or is_numbering(cells):
            return Body(file, at + 1, True)
        if not _is_title(cells):
            while at and _is_faulty_shoe(file.head[at - 1][1]):
                at -= 1
            above = file.head[at - 1][1] if at else []
            return Body(file, at, order is not None and sum(map(bool, above)) >= 10)
    raise InputError(
        f"{file.name} has no rows of counts. Give one shoe a row, under a header such as "
        "A,2,3,4,5,6,7,8,9,T. For a log of coups, use 'exact track'."
    )


def _require_all_tens(body: Body, named: dict[int, Card]) -> None:
    """A column headed 10 must not be taken for all tens while pictures stand in another."""
    if len(named) != len(KINDS["value"]):
        return
    sums = {
        at: sum(int(x) for x in body.column(at) if x.isdecimal() and len(x) < 19) for at in named
    }
    (tens,) = (at for at, card in named.items() if card.value == 0)
    like_one_rank = 9 * sums.pop(tens) < 2 * sum(sums.values())
    for at in body.carried(named).values():
        follows = at == tens + 1 and like_one_rank and all(map(is_number, body.column(at)))
        if follows or names_pictures(body.name(at)):
            raise InputError(
                f"the column {quote(body.name(at))} may count pictures. If so, add them to the "
                "tens, or head three columns J, Q and K. If not, give --column counts=..."
            )


def _cards(body: Body, chosen: list[int] | None, order: str | None) -> dict[int, Card]:
    """The kind of card that each column of counts holds."""
    header = [cell if chosen is None or at in chosen else "" for at, cell in enumerate(body.header)]
    named = header_cards(header)
    if is_numbering(header) and header_fault(named):
        named = {}
    if order is None and len(named) >= 7:
        if fault := header_fault(named):
            raise InputError(f"in the header, {fault}; or {_NAME_THEM}.")
        if chosen is None:
            _require_all_tens(body, named)
        return named
    if chosen is None and len(named) >= 7:
        labels = bare_labels(len(named), order)
        detail = labelled_detail(labels)
        if [card.blurred(detail) for card in named.values()] != list(labels):
            raise InputError(
                f"the header does not agree with --order {order}. If the header is right, leave "
                f"the order out; if not, {_NAME_THEM}."
            )
        return named
    if chosen is None:
        rows = body.sample[:20]
        chosen = [
            place
            for place in range(body.width)
            if 2 * sum(any(map(is_number, row[place : place + 1])) for row in rows) >= len(rows)
        ]
        if order is None:
            raise InputError(
                "no header names the cards. Add one, such as A,2,3,4,5,6,7,8,9,T; or give "
                "--order 0-9 if tens come first, A-T if they come last, or A-K for ranks."
            )
        if len(chosen) != len(ordered(order)):
            first = body.file.head[body.start][0]
            raise InputError(
                f"from line {first}, {len(chosen)} columns hold numbers, which does not fit "
                f"--order {order}. Mend the rows, or {_NAME_THEM}."
            )
    return dict(zip(chosen, bare_labels(len(chosen), order), strict=True))


def read_shoes(
    source: Source,
    *,
    order: str | None = None,
    columns: Columns | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> ShoeFile:
    """Read shoes, one a row, from CSV, TSV, text or xlsx: a path, an open file or "-".

    The header names the values, ranks or cards. Without one, give the `order` of the counts;
    `columns={"counts": "2-11"}` says where they are.

    >>> from io import StringIO
    >>> [row.shoe.size for row in read_shoes(StringIO("3 0 0 0 3 0 0 0 0 0"), order="0-9")]
    [6]
    """
    asked = asked_for(columns, ["counts"])
    file = RowFile(source, heading_card, encoding, sheet)
    body = _body(file, naming_row(file, asked), order)
    if not body.sample:
        raise InputError(f"{file.name} has a header but no shoes. Add a row of counts.")
    chosen = places(asked["counts"], body.header, file) if asked else None
    with located(file.name):
        return ShoeFile(body, _cards(body, chosen, order))
