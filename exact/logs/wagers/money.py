"""Amounts of money, as logs write them and as messages do."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from exact.common.numbers import exact_text

_LONGEST = 60
_MOST_PLACES = 11

_CURRENCY = re.compile(
    r"\b(?:[a-z]{1,2}(?=\$)|usd|eur|gbp|hkd|mop|sgd|aud|cad|cny|rmb|jpy|krw|php|chf)"
    r"|(?<=[0-9 ])(?:usd|eur|gbp|hkd|mop|sgd|aud|cad|cny|rmb|jpy|krw|php|chf|units?)\b"
    r"|[$€£¥₩₱₹元]"
)
_PLAIN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?|[0-9]+/[1-9][0-9]*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+(?:\.[0-9]*)?")
_MARKS_SWAPPED = str.maketrans(".,", ",.")


def has_decimal_commas(cells: Iterable[str]) -> bool:
    """Whether these amounts show that 1.250 is over a thousand, and 1,250 is under two.

    >>> has_decimal_commas(["1.250", "9,5"]), has_decimal_commas(["1.250", "1,250"])
    (True, False)
    """
    texts = [_sign_and_size(cell)[1] for cell in cells]
    with_point = {text for text in texts if _size(text) is not None}
    with_comma = {text for text in texts if _size(text.translate(_MARKS_SWAPPED)) is not None}
    return with_comma > with_point


def read_money(cell: str, decimal_comma: bool = False) -> Fraction | None:
    """None if it is no amount. `decimal_comma` decides only where both readings are possible.

    >>> [str(read_money(cell)) for cell in ("$1,000", "(25)", "9,50 €", "-HK$ 1.5", "won")]
    ['1000', '-25', '19/2', '-3/2', 'None']
    """
    sign, text = _sign_and_size(cell)
    readings = [text, text.translate(_MARKS_SWAPPED)]
    if decimal_comma:
        readings.reverse()
    for size in map(_size, readings):
        if size is not None:
            return sign * size
    return None


def _sign_and_size(cell: str) -> tuple[int, str]:
    """1 or -1, and the text without its sign or its currency."""
    if len(cell) > _LONGEST:
        return 1, ""
    text = unicodedata.normalize("NFKC", cell).lower().replace("−", "-").replace("–", "-")
    text = _CURRENCY.sub("", text).strip()
    if text.startswith("(") and text.endswith(")"):
        return -1, text[1:-1].strip()
    if text.startswith("-"):
        return -1, text[1:].strip()
    if text.endswith("-"):
        return -1, text[:-1].strip()
    return 1, text.removeprefix("+").strip()


def _size(text: str) -> Fraction | None:
    """For text with a decimal point, if it has any decimals."""
    if _PLAIN.fullmatch(text):
        return Fraction(text)
    if _GROUPED.fullmatch(text):
        return Fraction(re.sub("[,' ]", "", text))
    return None


def money_text(amount: Fraction) -> str:
    """Every digit of an amount, or its fraction if those do not end.

    >>> money_text(Fraction(95, 8)), money_text(Fraction(-100)), money_text(Fraction(1, 3))
    ('11.875', '-100', '1/3')
    """
    return exact_text(amount, _MOST_PLACES)
