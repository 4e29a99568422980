"""Amounts of money, as logs write them and as messages do."""

import re
import unicodedata
from fractions import Fraction

from exact.common.numbers import decimal_text, fraction_text

_LONGEST = 60
_MOST_PLACES = 12

_CURRENCY = re.compile(
    r"\b(?:[a-z]{1,2}(?=\$)|usd|eur|gbp|hkd|mop|sgd|aud|cad|cny|rmb|jpy|krw|php|chf)"
    r"|(?<=[0-9 ])(?:usd|eur|gbp|hkd|mop|sgd|aud|cad|cny|rmb|jpy|krw|php|chf|units?)\b"
    r"|[$€£¥₩₱₹元]"
)
_PLAIN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?|[0-9]+/[1-9][0-9]*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+(?:\.[0-9]*)?")
_DECIMAL_COMMA = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+),[0-9]+")


def read_money(cell: str) -> Fraction | None:
    """None if it is no amount. A comma before three digits parts thousands.

    >>> [str(read_money(cell)) for cell in ("$1,000", "(25)", "9,50 €", "-HK$ 1.5", "won")]
    ['1000', '-25', '19/2', '-3/2', 'None']
    """
    if len(cell) > _LONGEST:
        return None
    text = unicodedata.normalize("NFKC", cell).lower().replace("−", "-").replace("–", "-")
    text = _CURRENCY.sub("", text).strip()
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    sign = -1 if text.startswith("-") else 1
    size = _size(text[1:].strip() if text.startswith(("-", "+")) else text)
    return None if size is None else sign * size


def _size(text: str) -> Fraction | None:
    if _PLAIN.fullmatch(text):
        return Fraction(text)
    if _GROUPED.fullmatch(text):
        return Fraction(re.sub("[,' ]", "", text))
    if _DECIMAL_COMMA.fullmatch(text):
        return Fraction(re.sub("[.' ]", "", text).replace(",", "."))
    return None


def money_text(amount: Fraction) -> str:
    """Every digit of an amount, or its fraction if those do not end.

    >>> money_text(Fraction(95, 8)), money_text(Fraction(-100)), money_text(Fraction(1, 3))
    ('11.875', '-100', '1/3')
    """
    for places in range(_MOST_PLACES):
        if (amount * 10**places).denominator == 1:
            return decimal_text(amount, places)
    return fraction_text(amount)
