"""Reading a file of shoes, one a row: its header, and counts as people write them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest
from operator import eq
from typing import Any, NamedTuple

import numpy as np

from exact.common.errors import InputError, argument, listed, located, quote
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, MAX_COUNT, Card, find_card
from exact.game.counts import bare_labels, labelled_detail, ordered
from exact.game.shoe import Shoe
from exact.reading.part import Part, cell_text, distinct, label, plain, squashed, unpacked
from exact.reading.tables import (
    TITLE_ROWS,
    Body,
    Chunk,
    Columns,
    Source,
    asked_for,
    column_advice,
    column_indices,
    naming_row,
    only_one,
    open_parts,
    recognised,
)

_NUMBER = re.compile(r"[+-]?[0-9][0-9.,' ]*(e[+-]?[0-9]{1,3})?")
_POINT_OR_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([, '])[0-9]{3}(\1[0-9]{3})*(\.0*)?")
_DECIMAL = re.compile(r"[0-9]{1,30}([.,][0-9]{0,30})?(e[+-]?[0-9]{1,2})?")

_FEWEST_HEADINGS = 7  # a row that names so many cards is meant as a header
_OTHER_NAMES = {"11": "j", "12": "q", "13": "k", "one": "a", "ones": "a"}
_ALL_TENS = re.compile(
    r"(10|t)(\W*j\W*q\W*k|-k|\W*(and )?(face|picture|court)s?( cards)?)|ten.?valued?|zeros?"
)
_PICTURES = re.compile(r"jqk|(face|picture|court|paint|monkey)s?(cards)?")
_AFFIX = r"(?:n|no|num|number|cnt|count|cards?|v|val|value|r|rank|left|remaining|of|c)"
_AFFIXED = re.compile(rf"(?:{_AFFIX}[\W_]*|#\s*)*(\w+?)(?:'?s)?(?:[\W_]+{_AFFIX})*\W*")
_OF_CARDS_GONE = re.compile(r"(?<!un)(?<!not_)(removed|dealt|seen|used|played|drawn|burn|discard)")
_SUMS = {"total", "totals", "total:", "sum", "grand total", "合计", "合計", "总计", "總計"}


def _is_number(cell: Any) -> bool:
    return bool(_NUMBER.fullmatch(plain(cell)))


def _count(cell: Any, has_decimal_point: bool) -> int:
    """A whole number.

    >>> _count("32.0", False), _count("3.2e+01", False), _count("1,024", True)
    (32, 32, 1024)
    """
    text, shown = plain(cell).removeprefix("+"), quote(cell_text(cell))
    if type(cell) is str and not has_decimal_point and _POINT_OR_THOUSANDS.fullmatch(text):
        raise InputError(
            f"{shown} could have a decimal mark or a thousands mark. Write it with neither."
        )
    if _IN_THOUSANDS.fullmatch(text):
        text = re.sub(r"[, ']", "", text)
    if _DECIMAL.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if number > 10**6 and int(number.as_tuple().exponent) > 0:
            raise InputError(f"{shown} may have lost digits. Write the count in full.")
        if number == int(number) <= MAX_COUNT:
            return int(number)
    if not text:
        raise InputError("the count is missing. Write 0 if the shoe has no such card.")
    raise InputError(f"{shown} is not a count. Use a whole number from 0 to {MAX_COUNT:,}.")


def _items(cell: Any) -> list[Any]:
    """The counts in a cell that lists them."""
    items = unpacked(cell)
    return items if isinstance(items, list) else re.findall(r"[^\s,\[\]]+", cell_text(cell))


def _last_field(cell: Any) -> str:
    """The last part of a nested name, such as counts.A."""
    return label(re.sub(r"^(?:[^\W\d]\w*\.)+(?=\w+$)", "", cell_text(cell)[:200]))


def _bare_card(name: str) -> Card | None:
    return Card(0) if _ALL_TENS.fullmatch(name) else find_card(_OTHER_NAMES.get(name, name))


def _heading_card(cell: Any) -> Card | None:
    """As in count_A, n0 or 2s."""
    name = _last_field(cell)
    match = _AFFIXED.fullmatch(name) if len(name) < 30 and name[-1:] not in ",]" else None
    card = match and _bare_card(match[1])
    return card if card and not card.suit else _bare_card(name)


def _header_cards(cells: Sequence[Any]) -> dict[int, Card]:
    """The kind of card that each column counts, for the columns that name one."""
    names = list(map(_last_field, cells))
    if any({f"{x}1", f"{x}10"} <= set(names) and f"{x}13" not in names for x in "vc"):
        return {}  # V1 to V10 says nothing of where the tens are
    suits = {card.suit for card in map(_bare_card, names) if card and card.suit}
    read = _bare_card if len(suits) > 2 else _heading_card  # with no other suits, 2s is a plural
    cards = {index: card for index, name in enumerate(names) if (card := read(name))}
    detail = labelled_detail(cards.values())
    return {index: card.blurred(detail) for index, card in cards.items()}


def _header_fault(cards: dict[int, Card]) -> str:
    """Why these columns are not one for each value, rank or card. Empty if they are."""
    held = Counter(cards.values())
    kinds = min(KINDS.values(), key=lambda kinds: len(held.keys() ^ set(kinds)))
    if twice := [card for card, copies in held.items() if copies > 1]:
        return f"more than one column counts {listed(twice[:9])}. Keep one"
    if missing := [card for card in kinds if card not in held]:
        return f"no column counts {listed(missing[:9], 'or')}. Add one, with zeros if need be"
    return ""


def _is_numbering(cells: Sequence[Any]) -> bool:
    """Whether a row only numbers its columns, as programs do: 0, 1, 2 or V1, V2, V3."""
    numbers = [re.sub(r"^[a-z]", "", name) for name in map(label, cells) if name]
    runs = (list(map(str, range(start, start + len(numbers)))) for start in (0, 1))
    return len(numbers) >= 10 and numbers in runs


def _is_header(cells: list[Any]) -> bool:
    cards = _header_cards(cells)
    if not _header_fault(cards) or _is_numbering(cells):
        return True
    return len(cards) >= _FEWEST_HEADINGS and not all(_is_number(cells[at]) for at in cards)


def _body_of(part: Part, named_at: int | None, order: str | None) -> Body:
    """Where the shoes start, and whether a header stands above them."""
    if part.has_fields or named_at is not None:
        return Body(part, (named_at or 0) + 1, True)
    rows = [list(filter(None, map(cell_text, cells))) for _, cells in part.head]
    for at, (_, cells) in enumerate(part.head):
        if _is_header(cells):
            return Body(part, at + 1, True)
        if sum(map(_is_number, cells)) >= min(5, len(rows[at])):
            while at and len(part.head[at - 1][1]) >= 10 and sum(map(_is_number, rows[at - 1])) > 1:
                at -= 1  # a faulty shoe is no title
            return Body(part, at, bool(at and order and len(rows[at - 1]) >= 10))
    raise InputError(
        f"{part.name} has no rows of counts. Give one shoe a row, under a header such as "
        "A,2,3,4,5,6,7,8,9,T. For a log of coups, use 'exact track'."
    )


def _name_them() -> str:
    return f"name the columns, as in {column_advice(counts='2-11')} {argument('order', '0-9')}"


def _required(order: str | None, part: Part) -> str:
    if order is None:
        raise InputError(
            "no header names the cards. Add one, such as A,2,3,4,5,6,7,8,9,T; or give "
            f"{argument('order', '0-9')} if tens come first, A-T if they come last, or A-K for "
            f"ranks. {part.encoding_note}".strip()
        )
    return order


def _require_cards_left(name: str, holder: str, columns: str) -> None:
    """The field that holds the counts may say that they are of the cards which have gone."""
    if _OF_CARDS_GONE.search(holder.rpartition(".")[2].lower()):
        raise InputError(
            f"{quote(name)} seems to count cards that have left the shoe. Give those that are "
            f"still in it; or, if these are they, {column_advice(counts=columns)}."
        )


def _require_all_tens(body: Body, named: dict[int, Card]) -> None:
    """A column headed 10 must not be taken for all tens while pictures stand in another."""
    if len(named) != len(KINDS["value"]):
        return
    texts = {at: map(cell_text, body.column(at)) for at in named}
    sums = {at: sum(int(x) for x in texts[at] if x.isdecimal() and len(x) < 19) for at in named}
    (tens,) = (at for at, card in named.items() if card.value == 0)
    like_one_rank = 9 * sums.pop(tens) < 2 * sum(sums.values())
    for name, at in body.carried(named).items():
        follows = at == tens + 1 and like_one_rank and all(map(_is_number, body.column(at)))
        if follows or _PICTURES.fullmatch(squashed(name)):
            raise InputError(
                f"the column {quote(name)} may count pictures. If so, add them to the tens, or "
                f"head three columns J, Q and K. If not, give {column_advice(counts='...')}"
            )


def _columns_of_numbers(body: Body, order: str) -> list[int]:
    """Where the counts are, when no header says."""
    rows = body.sample[:20]
    numbers = Counter(at for row in rows for at, cell in enumerate(row) if _is_number(cell))
    columns = [at for at in range(body.width) if 2 * numbers[at] >= len(rows)]
    if len(columns) != len(ordered(order)):
        raise InputError(
            f"from {body.part.unit} {body.part.head[body.start][0]}, {len(columns)} columns hold "
            f"numbers, which does not fit {argument('order', order)}. Mend the rows, or "
            f"{_name_them()}."
        )
    return columns


def _column_cards(body: Body, chosen: list[int] | None, order: str | None) -> dict[int, Card]:
    """The kind of card that each column of counts holds. `chosen` are those the user named."""
    header = [cell if chosen is None or at in chosen else "" for at, cell in enumerate(body.header)]
    named = _header_cards(header)
    fault = _header_fault(named)
    if len(named) < _FEWEST_HEADINGS or (fault and _is_numbering(header)) or (chosen and order):
        chosen = chosen or _columns_of_numbers(body, _required(order, body.part))
        return dict(zip(chosen, bare_labels(len(chosen), order), strict=True))
    if chosen is None and not fault:
        name = body.name(min(named))
        _require_cards_left(name, name.rpartition(".")[0], f"{min(named) + 1}-{max(named) + 1}")
    if order is not None:
        labels = bare_labels(len(named), order)
        if tuple(card.blurred(labelled_detail(labels)) for card in named.values()) != labels:
            raise InputError(
                f"the header does not agree with {argument('order', order)}. If the header is "
                f"right, leave the order out; if not, {_name_them()}."
            )
    elif fault:
        raise InputError(f"in the header, {fault}; or {_name_them()}.")
    elif chosen is None:
        _require_all_tens(body, named)
    return named


def _column_of_lists(body: Body, chosen: list[int] | None) -> int | None:
    """The one column whose cells each hold all the counts, if the file is of that kind."""
    if not chosen and not (body.part.has_fields and _header_fault(_header_cards(body.header))):
        return None
    found = []
    for at in chosen or range(body.width):
        items = _items(next(iter(body.column(at)), ""))
        if len(items) in map(len, KINDS.values()) and all(map(_is_number, items)):
            found.append(at)
    if len(found) > 1:
        which = listed((quote(body.name(at)) for at in found[:9]), "or")
        advice = column_advice(counts="...")
        raise InputError(f"the counts could be in {which}. Choose with {advice}.")
    if found and not chosen:
        _require_cards_left(*[body.name(found[0])] * 3)
    return found[0] if found else None


@dataclass(frozen=True)
class ShoeRow:
    """One shoe of a file, with its line, row or record, and the row's other cells by name."""

    line: int
    shoe: Shoe
    carried: dict[str, str]


class ShoeChunk(NamedTuple):
    lines: list[int]
    counts: Array
    carried: dict[str, list[str]]

    def carried_by(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self.carried.items()}


class ShoeFile:
    """The `ShoeRow`s of a file, read as they are asked for. `layout` says how it was understood."""

    def __init__(self, body: Body, chosen: list[int] | None, order: str | None) -> None:
        self._body, self.part = body, body.part
        self._listed_at = _column_of_lists(body, chosen)
        if self._listed_at is None:
            cards = _column_cards(body, chosen, order)
        else:
            size = len(_items(body.column(self._listed_at)[0]))
            cards = dict(enumerate(bare_labels(size, _required(order, body.part))))
        detail = labelled_detail(cards.values())
        by_card = {card.blurred(detail): index for index, card in cards.items()}
        self._indices = [by_card[kind] for kind in KINDS[detail]]  # of columns, or in the list
        self._carried = body.carried(cards if self._listed_at is None else [self._listed_at])
        self.layout = f"{body.described()}; counts by {detail}"
        if self._listed_at is not None:
            self.layout += f" in {body.name(self._listed_at)}"
        if detail != "card":
            self.layout += f", in the order {' '.join(map(str, by_card))}"
        if self._carried:
            self.layout += f"; carried through: {', '.join(self._carried)}"

    def __iter__(self) -> Iterator[ShoeRow]:
        for chunk in self.chunks():
            for row, line in enumerate(chunk.lines):
                with located(self.part.place(line)):
                    shoe = Shoe(tuple(chunk.counts[row].tolist()))
                yield ShoeRow(line, shoe, chunk.carried_by(row))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ShoeFile) and all(eq(*rows) for rows in zip_longest(self, other))

    def chunks(self) -> Iterator[ShoeChunk]:
        for chunk in self._body.chunks():
            carried = {
                x: list(map(cell_text, chunk.columns[at])) for x, at in self._carried.items()
            }
            yield ShoeChunk(chunk.lines, self._counts(chunk), carried)

    def _counts(self, chunk: Chunk) -> Array:
        """Each different cell of a column is read once. The first bad one is refused."""
        body, columns, size = self._body, chunk.columns, len(self._indices)
        faults: list[tuple[int, int, str]] = []  # by row and column
        for row, cell in enumerate(columns[0]):
            if type(cell) is str and cell.lower() in _SUMS:
                advice = "Delete the row, or if it is a shoe give it another name."
                faults.append(
                    (row, -1, f"{quote(cell)} looks like the sum of other rows. {advice}")
                )
        if self._listed_at is not None:
            lists = list(map(_items, columns[self._listed_at]))
            for row, items in enumerate(lists):
                if len(items) != size:
                    fault = f"the list has {len(items)} counts. Give {size}, as the first shoe has."
                    faults.append((row, -1, fault))
                    lists[row] = [0] * size
            columns = list(zip(*lists, strict=True))
        has_decimal_point = body.part.separator == "," or self._listed_at is not None
        counts = np.empty((len(chunk.lines), size), np.int64)
        for kind, at in enumerate(self._indices):
            cells, of_row = distinct(columns[at])
            numbers = np.zeros(len(cells), np.int64)
            for index, cell in enumerate(cells):
                try:
                    is_plain = type(cell) is str and len(cell) < 10 and cell.isdecimal()
                    numbers[index] = int(cell) if is_plain else _count(cell, has_decimal_point)
                except InputError as error:
                    faults.append((int(np.argmax(of_row == index)), at, str(error)))
                    break
            counts[:, kind] = numbers[of_row]
        if faults:
            row, at, fault = min(faults)
            at = max(at, 0) if self._listed_at is None else self._listed_at
            name = f" ({quote(body.name(at))})" if body.has_header else ""
            raise InputError(f"{body.part.place(chunk.lines[row])}, column {at + 1}{name}: {fault}")
        return counts


def _shoe_record(item: Any) -> Any:
    """A `Shoe` or a `ShoeRow`, as the record that a file would have for it."""
    if isinstance(item, ShoeRow):
        return item.carried | _shoe_record(item.shoe)
    if not isinstance(item, Shoe):
        return item
    if item.replacement:
        raise InputError(
            "A row holds counts alone. Give shoes that are dealt without replacement, and ask "
            "batch for replacement=True."
        )
    return dict(zip(map(str, KINDS[item.known_by]), item.counts, strict=True))


def read_shoes(
    source: Source,
    *,
    order: str | None = None,
    columns: Columns | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> ShoeFile:
    """Read shoes, one a row, for `batch` or to go through.

    The source is a path, an open file, "-" for standard input, a data frame, or any iterable of
    dicts, lists of counts or `Shoe`s. Its header names the 10 values, the 13 ranks or the 52 cards.
    With no such header, `order` is "0-9", "A-T" or "A-K", and `columns` may say where the counts
    are, by name or by number from 1: `{"counts": "2-11"}`. `sheet` names a sheet, a table or a list
    in JSON, if several have shoes. The `encoding` of text is detected unless it is given.

    >>> from io import StringIO
    >>> [row.shoe.size for row in read_shoes(StringIO("3 0 0 0 3 0 0 0 0 0"), order="0-9")]
    [6]
    """
    asked = asked_for(columns, ["counts"])

    def shoes_in(part: Part) -> ShoeFile:
        body = _body_of(part, naming_row(part, asked), order)
        if not body.sample:
            raise InputError(f"{part.name} has a header but no shoes. Add a row of counts.")
        chosen = column_indices(asked["counts"], body.header, part) if asked else None
        with located(part.name):
            return ShoeFile(body, chosen or None, order)

    parts = open_parts(
        source, sheet=sheet, encoding=encoding, is_heading=_heading_card, as_record=_shoe_record
    )
    if len(parts) > 1 and parts[0].kind == "sheet":
        # A sheet of shoes must not be passed over for a fault in it, as an unrelated one is.
        headed = [x for x in parts if any(_is_header(cells) for _, cells in x.head[:TITLE_ROWS])]
        if len(headed) > 1:
            only_one(headed, "shoes")
    found = recognised(parts, shoes_in)
    return found[only_one(found, "shoes")]
