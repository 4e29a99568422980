"""Logs that number their cards otherwise than 1 to 13, which would read as other cards."""

import re
from collections.abc import Sequence

from exact.common.errors import InputError
from exact.files.logs.card_words import read_cards

_NUMBER = re.compile(r"[0-9]+")
_FLOAT_ENDING = re.compile(r"\.0+\b")
_FOURTEEN = re.compile(r"(?<![0-9])14(?![0-9])")
_ONLY_NUMBERS = re.compile(r"[\W0-9]*")


def _numbers_in(cells: Sequence[str]) -> list[str]:
    return _NUMBER.findall(_FLOAT_ENDING.sub("", " ".join(cells)))


def with_aces_low(cell: str) -> str:
    return _FOURTEEN.sub("1", cell)


def has_aces_high(cells: Sequence[str]) -> bool:
    """Whether 14 is the ace, as in programs for poker, and not an ace and a four.

    >>> has_aces_high(["14, 9", "13, 2, 5"]), has_aces_high(["14", "A 13"])
    (True, False)
    """
    long_numbers = {number for number in _numbers_in(cells) if len(number.lstrip("0")) > 1}
    if "14" not in long_numbers or not long_numbers <= {"10", "11", "12", "13", "14"}:
        return False
    others = (read_cards(_FOURTEEN.sub("2", cell)) or () for cell in cells)
    has_other_aces = any(card.value == 1 for cards in others for card in cards)
    return not has_other_aces and bool(long_numbers & {"11", "12", "13"})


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
