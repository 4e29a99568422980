"""Finding the header of a file of shoes, and the card that each column counts."""

import re

from exact.common.errors import InputError, argument, quote
from exact.game.cards import KINDS, Card, bare_labels, labelled_detail, ordered
from exact.pricing.shoes.count_words import (
    header_cards,
    header_fault,
    is_number,
    is_numbering,
    names_pictures,
)
from exact.reading.columns import Body, column_advice
from exact.reading.rows import RowFile

_FEWEST_HEADINGS = 7  # a row that names so many cards is meant as a header
_OF_CARDS_GONE = re.compile(r"(?<!un)(?<!not_)(removed|dealt|seen|used|played|drawn|burn|discard)")


def _name_them() -> str:
    return f"name the columns, as in {column_advice(counts='2-11')} {argument('order', '0-9')}"


def _is_title(cells: list[str]) -> bool:
    numbers = sum(map(is_number, cells))
    return numbers < min(5, sum(map(bool, cells)))


def _is_faulty_shoe(cells: list[str]) -> bool:
    return len(cells) >= 10 and sum(map(is_number, cells)) >= 2


def _is_header(cells: list[str]) -> bool:
    cards = header_cards(cells)
    if not header_fault(cards) or is_numbering(cells):
        return True
    return len(cards) >= _FEWEST_HEADINGS and not all(is_number(cells[place]) for place in cards)


def body_of(file: RowFile, named_at: int | None, order: str | None) -> Body:
    """Where the shoes start, and whether a header stands above them."""
    if file.part.has_fields:
        return Body(file, 1, True)
    if named_at is not None:
        return Body(file, named_at + 1, True)
    for at, (_, cells) in enumerate(file.head):
        if _is_header(cells):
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


def _sum_of(cells: list[str]) -> int:
    return sum(int(cell) for cell in cells if cell.isdecimal() and len(cell) < 19)


def _require_all_tens(body: Body, named: dict[int, Card]) -> None:
    """A column headed 10 must not be taken for all tens while pictures stand in another."""
    if len(named) != len(KINDS["value"]):
        return
    sums = {at: _sum_of(body.column(at)) for at in named}
    (tens,) = (at for at, card in named.items() if card.value == 0)
    like_one_rank = 9 * sums.pop(tens) < 2 * sum(sums.values())
    for at in body.carried(named).values():
        follows = at == tens + 1 and like_one_rank and all(map(is_number, body.column(at)))
        if follows or names_pictures(body.name(at)):
            advice = column_advice(counts="...")
            raise InputError(
                f"the column {quote(body.name(at))} may count pictures. If so, add them to the "
                f"tens, or head three columns J, Q and K. If not, give {advice}"
            )


def require_cards_left(name: str, holder: str, columns: str) -> None:
    """The field that holds the counts may say that they are of the cards which have gone."""
    if _OF_CARDS_GONE.search(holder.lower()):
        advice = column_advice(counts=columns)
        raise InputError(
            f"{quote(name)} seems to count cards that have left the shoe. Give those that are "
            f"still in it; or, if these are they, {advice}."
        )


def _agreeing_header(named: dict[int, Card], order: str) -> dict[int, Card]:
    labels = bare_labels(len(named), order)
    detail = labelled_detail(labels)
    if [card.blurred(detail) for card in named.values()] != list(labels):
        raise InputError(
            f"the header does not agree with {argument('order', order)}. If the header is right, "
            f"leave the order out; if not, {_name_them()}."
        )
    return named


def order_unknown() -> InputError:
    return InputError(
        "no header names the cards. Add one, such as A,2,3,4,5,6,7,8,9,T; or give "
        f"{argument('order', '0-9')} if tens come first, A-T if they come last, or A-K for "
        "ranks."
    )


def _columns_of_numbers(body: Body, order: str | None) -> list[int]:
    """Where the counts are, when no header says."""
    if order is None:
        raise order_unknown()
    rows = body.sample[:20]
    columns = []
    for place in range(body.width):
        numbers = sum(is_number(row[place]) for row in rows if place < len(row))
        if 2 * numbers >= len(rows):
            columns.append(place)
    if len(columns) != len(ordered(order)):
        first = f"{body.file.part.unit} {body.file.head[body.start][0]}"
        raise InputError(
            f"from {first}, {len(columns)} columns hold numbers, which does not fit "
            f"{argument('order', order)}. Mend the rows, or {_name_them()}."
        )
    return columns


def column_cards(body: Body, chosen: list[int] | None, order: str | None) -> dict[int, Card]:
    """The kind of card that each column of counts holds. `chosen` are those the user named."""
    header = [cell if chosen is None or at in chosen else "" for at, cell in enumerate(body.header)]
    named = header_cards(header)
    if is_numbering(header) and header_fault(named):
        named = {}
    if len(named) >= _FEWEST_HEADINGS:
        if chosen is None and not header_fault(named):
            name = body.name(min(named))
            holder = name.rpartition(".")[0].rpartition(".")[2]  # "removed" in shoe.removed.A
            require_cards_left(name, holder, columns=f"{min(named) + 1}-{max(named) + 1}")
        if order is None:
            if fault := header_fault(named):
                raise InputError(f"in the header, {fault}; or {_name_them()}.")
            if chosen is None:
                _require_all_tens(body, named)
            return named
        if chosen is None:
            return _agreeing_header(named, order)
    if chosen is None:
        chosen = _columns_of_numbers(body, order)
    return dict(zip(chosen, bare_labels(len(chosen), order), strict=True))
