"""Records that hold a shoe's counts as one list, as in {"id": 1, "counts": [128, 32, ...]}."""

import re

from exact.common.errors import InputError, listed, quote
from exact.game.cards import KINDS
from exact.pricing.shoes.count_words import header_cards, header_fault, is_number
from exact.pricing.shoes.shoe_layout import require_cards_left
from exact.reading.columns import Body, column_advice

_SIZES = {len(kinds) for kinds in KINDS.values()}


def items_of(cell: str) -> list[str]:
    """
    >>> items_of('[3, "0", 12]'), items_of("3 0 12")
    (['3', '0', '12'], ['3', '0', '12'])
    """
    return re.findall(r'[^\s,"\[\]]+', cell)


def _holds_lists(body: Body, place: int) -> bool:
    cells = body.column(place)
    items = items_of(cells[0]) if cells else []
    return len(items) in _SIZES and all(map(is_number, items))


def column_of_lists(body: Body, chosen: list[int] | None) -> int | None:
    """The one column whose cells each hold all the counts, if the file is of that kind."""
    if chosen is not None:
        is_one_list = len(chosen) == 1 and _holds_lists(body, chosen[0])
        return chosen[0] if is_one_list else None
    if not body.file.part.has_fields or not header_fault(header_cards(body.header)):
        return None
    found = [place for place in range(len(body.header)) if _holds_lists(body, place)]
    if len(found) > 1:
        which = listed((quote(body.name(place)) for place in found[:9]), "or")
        advice = column_advice(counts="...")
        raise InputError(f"the counts could be in {which}. Choose with {advice}.")
    if not found:
        return None
    name = body.name(found[0])
    require_cards_left(name, name.split(".")[-1], columns=name)
    return found[0]
