"""Reading pays, commissions and fees as exact numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, get_args

from exact.common.errors import InputError, listed, quote
from exact.common.numbers import Number, decimal_text, exact_places, rational
from exact.game.cards import Card
from exact.language.expression import parse_amount, parse_condition
from exact.language.scope import EMPTY, Scope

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


MAX_LINES = 200

Paid = Literal["first", "highest", "all"]


@dataclass(frozen=True)
class Line:
    """One line of a pay table.

    Parameters
    ----------
    name : str
        The line's name in return tables.
    when : str
        Its condition, in the bet language.
    pays : number, str or None
        The units won for each unit bet, in any notation of a pay. None if it has `wins`.
    wins : str, optional
        In place of `pays`: an expression for the net units won.

    Examples
    --------
    >>> Line("Tie", "tie", "9 for 1").pays
    Fraction(8, 1)
    """

    name: str
    when: str
    pays: Fraction | None
    _: KW_ONLY
    wins: str | None = None
    _scope: Scope = field(default=EMPTY, repr=False)  # what its bet file declares

    def __post_init__(self) -> None:
        parse_condition(self.when, self._scope)
        if self.wins is None:
            pay = parse_pay(self.pays)  # type: ignore[arg-type]  # None gets its message there
            object.__setattr__(self, "pays", pay)
        elif self.pays is None:
            parse_amount(self.wins, self._scope)
        else:
            raise InputError("A line has pays or wins, not both. Leave one out.")


@dataclass(frozen=True)
class BetRules:
    """All that decides what a bet pays. `Bet` adds its other names, its file and its report."""

    name: str
    lines: tuple[Line, ...]
    _: KW_ONLY
    paid: Paid = "first"
    fee: Fraction = Fraction(0)
    offered_when: str | None = None
    player_starts_with: Card | None = None


def scope_of(bet: BetRules) -> Scope:
    """The defines, parameters, draws and lucky cards of its file."""
    return shared_scope(bet.lines)


def fixed_pays(bet: BetRules) -> tuple[Fraction, ...]:
    """The pays of the lines that have one."""
    return tuple(pays_by_place(bet.lines).values())


def shared_scope(lines: Sequence[Line]) -> Scope:
    """The scope of lines that have passed `check_lines`."""
    return lines[0]._scope


def in_scope(lines: Iterable[Line], scope: Scope) -> list[Line]:
    return [replace(line, _scope=scope) for line in lines]


def pays_by_place(lines: Iterable[Line]) -> dict[int, Fraction]:
    """The pay of each line that has a fixed one."""
    return {place: line.pays for place, line in enumerate(lines) if line.pays is not None}


def check_paid(paid: Any) -> Paid:
    if paid not in get_args(Paid):
        choices = listed(map(quote, get_args(Paid)), "or")
        raise InputError(f"paid is {quote(paid)}. Use {choices}.")
    return paid  # type: ignore[no-any-return]


def pays_for_one(lines: Iterable[Line]) -> bool:
    """Whether these lines keep the stake. Where all lines are paid, they must agree on that."""
    return any(isinstance(line.pays, ForOne) for line in lines)


def check_lines(lines: tuple[Line, ...], paid: Paid) -> None:
    """Refuse lines that cannot make one bet."""
    if not 0 < len(lines) <= MAX_LINES or not all(isinstance(line, Line) for line in lines):
        raise InputError(f"A bet needs 1 to {MAX_LINES} lines. Start each with [[line]].")
    if len({line._scope for line in lines}) > 1:
        raise InputError("These lines come from files with different names in them. Use one file.")
    if paid == "all" and pays_for_one(lines):
        for line in lines:
            if not isinstance(line.pays, ForOne) and line.pays not in (PUSH, LOSE):
                raise InputError(
                    f"With paid = 'all', pays 'for one' cannot be mixed with pays 'to one' or with "
                    f"wins, as in the line {quote(line.name)}: they differ on whether the stake "
                    "comes back. Write all the pays one way."
                )
