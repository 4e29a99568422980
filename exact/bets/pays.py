"""Reading pays, commissions and fees as exact numbers."""

import re
from fractions import Fraction

from exact.common.errors import InputError, quote
from exact.common.numbers import Number, decimal_text, exact_places, rational

MAX_PAY = 10**9
_MOST_PLACES = 6  # a pay with more decimals is shown as a ratio

LOSE = Fraction(-1)
PUSH = Fraction(0)

PAY_WORDS = {"push": PUSH, "lose": LOSE, "evens": Fraction(1)}
_ODDS = re.compile(r"([0-9.]+)\s*(:|-?to-?|-?for-?)\s*([0-9.]+)")


class ForOne(Fraction):
    """The net units won by a pay that was written "for one", which counts the stake in."""

    __slots__ = ()

    def __repr__(self) -> str:
        return repr(Fraction(self))


def parse_pay(pay: Number) -> Fraction:
    """The units won for each unit bet.

    >>> [str(parse_pay(each)) for each in ("8:1", "9 for 1", "19 to 20", 0.95, "push")]
    ['8', '8', '19/20', '19/20', '0']
    """
    try:
        won = _units_won(pay)
    except (InputError, ZeroDivisionError):
        raise InputError(
            f"{quote(pay)} is not a pay. Write it as 8, 8:1, 8 to 1, 9 for 1, 0.95, push or lose."
        ) from None
    if not LOSE <= won <= MAX_PAY:
        raise InputError(
            f"The pay {quote(pay)} is out of range. Use -1 (the stake is lost) up to {MAX_PAY:,}."
        )
    return won


def _units_won(pay: Number) -> Fraction:
    if isinstance(pay, ForOne):
        return pay
    if not isinstance(pay, str):
        return rational(pay, "The pay")
    text = pay.strip().lower()
    if text in PAY_WORDS:
        return PAY_WORDS[text]
    if "%" in text:
        raise InputError("9% is more likely a slip than a pay.")
    odds = _ODDS.fullmatch(text[:100])
    if not odds:
        return rational(text, "The pay")
    ratio = rational(odds[1], "The pay") / rational(odds[3], "The stake")
    return ForOne(ratio - 1) if "for" in odds[2] else ratio


def parse_share(share: Number, name: str, whole: str) -> Fraction:
    """A share from 0 to 1, such as a "commission" on the "win".

    A bare 5 is refused, since it may mean 5%.
    """
    number = rational(share, f"The {name}")
    text = str(share).strip()
    if number >= 1 and not text.endswith("%"):
        example = f"{text}%" if number <= 100 and "/" not in text else "5%"
        raise InputError(
            f"A {name} of {quote(share)} would take the whole {whole}. "
            f"For a percentage, write {example}."
        )
    if not 0 <= number <= 1:
        raise InputError(f"The {name} {quote(share)} is out of range. Use 0% to 100%.")
    return number


def parse_commission(commission: Number) -> Fraction:
    """
    >>> parse_commission("5%") == parse_commission("1/20") == parse_commission(0.05)
    True
    """
    return parse_share(commission, "commission", "win")


def pay_text(pay: Fraction) -> str:
    """
    >>> [pay_text(parse_pay(each)) for each in ("8", "19/20", "2/3", "0", "-1", "-1/2", "9 for 1")]
    ['8 to 1', '0.95 to 1', '2 to 3', 'push', 'lose', 'lose 1/2', '9 for 1']
    """
    if isinstance(pay, ForOne):
        return _odds_text(pay + 1, "for")
    if pay > 0:
        return _odds_text(pay, "to")
    return {PUSH: "push", LOSE: "lose"}.get(pay, f"lose {-pay}")


def _odds_text(ratio: Fraction, word: str) -> str:
    places = exact_places(ratio, _MOST_PLACES)
    if places is not None:
        return f"{decimal_text(ratio, places)} {word} 1"
    return f"{ratio.numerator} {word} {ratio.denominator}"
