"""Reading counts of cards, and the headings above them, as people write them."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from exact.common.errors import InputError, listed, quote
from exact.game.cards import KINDS, MAX_COUNT, Card, find_card
from exact.game.counts import labelled_detail
from exact.reading.columns import label, plain, squashed

NUMBERED_PICTURES = {"11": "j", "12": "q", "13": "k"}

_ALL_TENS = re.compile(
    r"(10|t)(\W*j\W*q\W*k|-k|\W*(and )?(face|picture|court)s?( cards)?)|ten.?valued?|zeros?"
)
_AFFIX = r"(?:n|no|num|number|cnt|count|cards?|v|val|value|r|rank|left|remaining|of|c)"
_AFFIXED = re.compile(rf"(?:{_AFFIX}[\W_]*|#\s*)*(\w+?)(?:'?s)?(?:[\W_]+{_AFFIX})*\W*")
_NUMBER = re.compile(r"[+-]?[0-9][0-9.,' ]*(e[+-]?[0-9]{1,3})?")
_POINT_OR_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_IN_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([, '])[0-9]{3}(\1[0-9]{3})*(\.0*)?")
_DECIMAL = re.compile(r"[0-9]{1,30}([.,][0-9]{0,30})?(e[+-]?[0-9]{1,2})?")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(plain(cell)))


@lru_cache(maxsize=8192)
def read_count(cell: str, commas_separate: bool = False) -> int:
    """A whole number. Where commas separate the cells, a point is the decimal mark.

    >>> read_count("32.0"), read_count("3.2e+01"), read_count("1,024", True)
    (32, 32, 1024)
    """
    text = plain(cell).removeprefix("+")
    if not commas_separate and _POINT_OR_THOUSANDS.fullmatch(text):
        raise InputError(
            f"{quote(cell)} could have a decimal mark or a thousands mark. Write it with neither."
        )
    if _IN_THOUSANDS.fullmatch(text):
        text = re.sub(r"[, ']", "", text)
    if _DECIMAL.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if number > 10**6 and int(number.as_tuple().exponent) > 0:
            raise InputError(f"{quote(cell)} may have lost digits. Write the count in full.")
        if number == int(number) <= MAX_COUNT:
            return int(number)
    if not text:
        raise InputError("the count is missing. Write 0 if the shoe has no such card.")
    raise InputError(f"{quote(cell)} is not a count. Use a whole number from 0 to {MAX_COUNT:,}.")


def _card(name: str) -> Card | None:
    if _ALL_TENS.fullmatch(name):
        return Card(0)
    if name in ("one", "ones"):
        return find_card("a")
    return find_card(NUMBERED_PICTURES.get(name, name))


def _affixed_card(name: str) -> Card | None:
    """As in count_A, n0 or 2s."""
    match = _AFFIXED.fullmatch(name) if len(name) < 30 else None
    card = match and _card(match[1])
    return card if card and not card.suit else _card(name)


def _last_field(cell: str) -> str:
    """The last part of a nested name, such as counts.A."""
    return re.sub(r"^(?:[^\W\d]\w*\.)+(?=\w+$)", "", cell) if len(cell) < 200 else cell


def heading_card(cell: str) -> Card | None:
    return _affixed_card(label(_last_field(cell)))


def names_pictures(cell: str) -> bool:
    """Whether a heading stands for J, Q and K together."""
    return bool(re.fullmatch(r"jqk|(face|picture|court|paint|monkey)s?(cards)?", squashed(cell)))


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether a row only numbers its columns, as programs do: 0, 1, 2 or V1, V2, V3."""
    numbers = [re.sub(r"^[a-z]", "", label(cell)) for cell in cells if cell]
    runs = (list(map(str, range(start, start + len(numbers)))) for start in (0, 1))
    return len(numbers) >= 10 and numbers in runs


def header_cards(cells: Sequence[str]) -> dict[int, Card]:
    """The kind of card that each column counts, for the columns that name one."""
    names = [label(_last_field(cell)) for cell in cells]
    if any({f"{x}1", f"{x}10"} <= set(names) and f"{x}13" not in names for x in "vc"):
        return {}  # V1 to V10 says nothing of where the tens are
    suits = {card.suit for card in map(_card, names) if card and card.suit}
    read = _card if len(suits) > 2 else _affixed_card  # with no other suits, 2s is a plural
    cards = {place: card for place, name in enumerate(names) if (card := read(name))}
    detail = labelled_detail(cards.values())
    return {place: card.blurred(detail) for place, card in cards.items()}


def header_fault(cards: dict[int, Card]) -> str:
    """Why these columns are not one for each value, rank or card. Empty if they are."""
    held = Counter(cards.values())
    kinds = min(KINDS.values(), key=lambda kinds: len(held.keys() ^ set(kinds)))
    if twice := [card for card, copies in held.items() if copies > 1]:
        return f"more than one column counts {listed(twice[:9])}. Keep one"
    if missing := [card for card in kinds if card not in held]:
        return f"no column counts {listed(missing[:9], 'or')}. Add one, with zeros if need be"
    return ""
