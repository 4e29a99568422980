"""Reading pays and commissions as exact numbers."""

import re
from fractions import Fraction

from exact.common.errors import InputError, quote
from exact.common.numbers import Number, decimal_text, rational

MAX_PAY = 10**9

LOSE = Fraction(-1)
PUSH = Fraction(0)

PAY_WORDS = {"push": PUSH, "lose": LOSE, "evens": Fraction(1)}


def parse_pay(pay: Number) -> Fraction:
    """The units won for each unit bet.

    >>> [str(parse_pay(each)) for each in ("8:1", "9 for 1", "19 to 20", 0.95, "push")]
    ['8', '8', '19/20', '19/20', '0']
    """
    text = pay.strip().lower() if isinstance(pay, str) else ""
    if text in PAY_WORDS:
        return PAY_WORDS[text]
    try:
        if odds := re.fullmatch(r"([0-9.]+)\s*(:|-?to-?|-?for-?)\s*([0-9.]+)", text[:100]):
            won = rational(odds[1], "") / rational(odds[3], "") - ("for" in odds[2])
        else:
            won = rational(text.replace("%", "?") or pay, "")  # 9% is more likely a slip than a pay
    except (InputError, ZeroDivisionError):
        raise InputError(
            f"{quote(pay)} is not a pay. Write it as 8, 8:1, 8 to 1, 9 for 1, 0.95, push or lose."
        ) from None
    if not LOSE <= won <= MAX_PAY:
        raise InputError(
            f"The pay {quote(pay)} is out of range. Use -1 (the stake is lost) up to {MAX_PAY:,}."
        )
    return won


def parse_commission(commission: Number) -> Fraction:
    """
    >>> parse_commission("5%") == parse_commission("1/20") == parse_commission(0.05)
    True
    """
    share = rational(commission, "The commission")
    text = str(commission).strip()
    if share >= 1 and not text.endswith("%"):
        example = f"{text}%" if share <= 100 and "/" not in text else "5%"
        raise InputError(
            f"A commission of {quote(commission)} would take the whole win. "
            f"For a percentage, write {example}."
        )
    if not 0 <= share <= 1:
        raise InputError(f"The commission {quote(commission)} is out of range. Use 0% to 100%.")
    return share


def pay_text(pay: Fraction) -> str:
    """
    >>> [pay_text(Fraction(each)) for each in ("8", "19/20", "2/3", "0", "-1", "-1/2")]
    ['8 to 1', '0.95 to 1', '2 to 3', 'push', 'lose', 'lose 1/2']
    """
    if pay <= 0:
        return {PUSH: "push", LOSE: "lose"}.get(pay, f"lose {-pay}")
    for places in range(7):
        if (pay * 10**places).denominator == 1:
            return f"{decimal_text(pay, places)} to 1"
    return f"{pay.numerator} to {pay.denominator}"
