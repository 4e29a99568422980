"""Ways of writing cards that one cell cannot show, but a whole log can."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from exact.common.errors import InputError
from exact.logs.card_words import read_cards
from exact.logs.log_words import mostly

_NUMBER = re.compile(r"[0-9]+")
_FLOAT_ENDING = re.compile(r"\.0+\b")
_FOURTEEN = re.compile(r"(?<![0-9])14(?![0-9])")
_ONLY_NUMBERS = re.compile(r"[\W0-9]*")
_RUN_OF_VALUES = re.compile(r"[0-9]{2,3}")
_TEN_AS_ZERO = re.compile(r"(?<!1)0")
_RANK = re.compile(r"10|[2-9AJQK]")
_RUN_OF_RANKS = re.compile(f"({_RANK.pattern}){{2,3}}")


@dataclass(frozen=True)
class Spelling:
    """`respelled` turns a cell into what `read_cards` reads right, and `note` tells the user."""

    respelled: Callable[[str], str]
    note: str


def _numbers_in(cells: Sequence[str]) -> list[str]:
    return _NUMBER.findall(_FLOAT_ENDING.sub("", " ".join(cells)))


def _with_aces_low(cell: str) -> str:
    return _FOURTEEN.sub("1", cell)


def _has_aces_high(cells: Sequence[str]) -> bool:
    """Whether 14 is the ace, as in programs for poker, and not an ace and a four.

    >>> _has_aces_high(["14, 9", "13, 2, 5"]), _has_aces_high(["14", "A 13"])
    (True, False)
    """
    long_numbers = {number for number in _numbers_in(cells) if len(number.lstrip("0")) > 1}
    if "14" not in long_numbers or not long_numbers <= {"10", "11", "12", "13", "14"}:
        return False
    others = (read_cards(_FOURTEEN.sub("2", cell)) or () for cell in cells)
    has_other_aces = any(card.value == 1 for cards in others for card in cards)
    return not has_other_aces and bool(long_numbers & {"11", "12", "13"})


def _values_apart(cell: str) -> str:
    return " ".join(cell) if _RUN_OF_VALUES.fullmatch(cell) else cell


def _ranks_apart(cell: str) -> str:
    return " ".join(_RANK.findall(cell)) if _RUN_OF_RANKS.fullmatch(cell) else cell


def spelling_of(cells: Sequence[str], are_hands: bool) -> Spelling | None:
    """The log's own way with cards, if it has one. `are_hands` if each cell is a whole hand."""
    if _has_aces_high(cells):
        return Spelling(_with_aces_low, "14 is the ace, as no other ace is logged")
    if not are_hands:
        return None
    text = " ".join(cells)
    is_by_value = all(map(_RUN_OF_VALUES.fullmatch, cells)) and _TEN_AS_ZERO.search(text)
    if is_by_value:
        return Spelling(_values_apart, "each digit is a card, as tens are logged as 0")
    is_by_rank = mostly(_RUN_OF_RANKS.fullmatch, cells) and "A" in text and "10" in text
    if is_by_rank:
        return Spelling(_ranks_apart, "10 is one card, as aces are logged as A")
    return None


def require_known_numbering(cells: Sequence[str], name: str) -> None:
    """Refuse cards that are numbered through the deck, since programs differ on the order."""
    if not all(map(_ONLY_NUMBERS.fullmatch, cells)):
        return
    written = _numbers_in(cells)
    if any(len(number) > 2 for number in written):
        return
    numbers = set(map(int, written))
    if len(numbers) > 20 and max(numbers) <= 52:
        raise InputError(
            f"{name} numbers its cards from {min(numbers)} to {max(numbers)}, which does not say "
            "which card is which. Write them as A to K, or as 1 to 13 with 1 for the ace."
        )
