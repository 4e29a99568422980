"""A pay table: pays as exact numbers, its lines, and the rules by which they are paid."""

import re
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import partial
from typing import Literal, get_args

from exact.common.errors import InputError, how_many, quote
from exact.common.numbers import Number, decimal_text, exact_places, rational
from exact.game.cards import Card
from exact.game.tableau import starting_card
from exact.language.expression import Expression
from exact.language.scope import EMPTY, Scope

MAX_PAY = 10**9
MAX_LINES = 200
_MOST_PLACES = 6  # a pay with more decimals is shown as a ratio

LOSE = Fraction(-1)
PUSH = Fraction(0)

PAY_WORDS = {"push": PUSH, "lose": LOSE, "evens": Fraction(1)}
_ODDS = re.compile(r"([0-9.]+)\s*(:|-?to-?|-?for-?)\s*([0-9.]+)")
_LOSS = re.compile(r"lose\s+([0-9./]+)")


class ForOne(Fraction):
    """The net units won by a pay that was written "for one", which counts the stake in."""

    __slots__ = ()

    def __repr__(self) -> str:
        return repr(Fraction(self))


def parse_pay(pay: Number, may_lose_more: bool = False) -> Fraction:
    """The units won for each unit bet. Only a bet's own line `may_lose_more` than the stake.

    >>> [str(parse_pay(each)) for each in ("8:1", "9 for 1", "19 to 20", 0.95, "push")]
    ['8', '8', '19/20', '19/20', '0']
    """
    try:
        won = _units_won(pay)
    except (InputError, ZeroDivisionError):
        raise InputError(
            f"{quote(pay)} is not a pay. Write it as 8, 8:1, 8 to 1, 9 for 1, 0.95, push or lose."
        ) from None
    lowest = -MAX_PAY if may_lose_more else LOSE
    if not lowest <= won <= MAX_PAY:
        least = f"{-MAX_PAY:,}" if may_lose_more else "-1 (the stake is lost)"
        raise InputError(f"The pay {quote(pay)} is out of range. Use {least} up to {MAX_PAY:,}.")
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
    if loss := _LOSS.fullmatch(text[:100]):
        return -rational(loss[1], "The loss")
    odds = _ODDS.fullmatch(text[:100])
    if not odds:
        return rational(text, "The pay")
    ratio = rational(odds[1], "The pay") / rational(odds[3], "The stake")
    return ForOne(ratio - 1) if "for" in odds[2] else ratio


def parse_share(share: Number, name: str, whole: str) -> Fraction:
    """A share from 0 to 1, such as a "commission" on the "win".

    A bare 5 is refused, since it may mean 5%.

    >>> [str(parse_share(each, "commission", "win")) for each in ("5%", "1/20", 0.05)]
    ['1/20', '1/20', '1/20']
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


@dataclass(frozen=True)
class Line:
    """One line of a pay table: its name, a condition in the bet language, and what it pays.

    `pays` is the units won for each unit bet, in any notation of a pay. It is None if the line has
    `wins`, an expression for the net units won.

    >>> Line("Tie", "tie", "9 for 1").pays
    Fraction(8, 1)
    """

    name: str
    when: str
    pays: Fraction | None
    _: KW_ONLY
    wins: str | None = None

    def __post_init__(self) -> None:
        if self.wins is None:
            pay = parse_pay(self.pays, may_lose_more=True)  # type: ignore[arg-type]  # None too
            object.__setattr__(self, "pays", pay)
        elif self.pays is not None:
            raise InputError("A line has pays or wins, not both. Leave one out.")


Paid = Literal["first", "highest", "all"]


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
    scope: Scope = field(default=EMPTY, repr=False)
    _adds_for_one: bool = field(default=False, init=False, repr=False)  # equal pays, unlike sums

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        settle("lines", tuple(self.lines))
        if not 0 < len(self.lines) <= MAX_LINES or not all(isinstance(x, Line) for x in self.lines):
            raise InputError(f"A bet needs 1 to {MAX_LINES} lines. Start each with [[line]].")
        if not isinstance(self.fee, Fraction) or not 0 <= self.fee <= 1:
            settle("fee", parse_share(self.fee, "fee", "stake"))
        if self.player_starts_with is not None:
            settle("player_starts_with", starting_card(self.player_starts_with))
        if self.paid not in get_args(Paid):
            raise InputError(f"paid is {quote(self.paid)}. Use 'first', 'highest' or 'all'.")
        settle("_adds_for_one", self.paid == "all" and self.pays_for_one)
        for line in self.lines if self._adds_for_one else ():
            if not isinstance(line.pays, ForOne) and line.pays not in (PUSH, LOSE):
                raise InputError(
                    f"With paid = 'all', pays 'for one' cannot be mixed with pays 'to one' or with "
                    f"wins, as in the line {quote(line.name)}: they differ on whether the stake "
                    "comes back. Write all the pays one way."
                )

    @property
    def parameters(self) -> dict[str, Fraction]:
        """The named numbers that its lines may read."""
        return dict(self.scope.parameters)

    @property
    def fixed_pays(self) -> dict[int, Fraction]:
        """The pay of each line that has a fixed one, by its index."""
        return {index: line.pays for index, line in enumerate(self.lines) if line.pays is not None}

    @property
    def pays_for_one(self) -> bool:
        """Whether any line keeps the stake. Where all lines are paid, they must agree on that."""
        return any(isinstance(line.pays, ForOne) for line in self.lines)

    @property
    def pay_bounds(self) -> list[tuple[Fraction, Fraction]]:
        """For each line, amounts between which its pay always lies."""
        return [
            Expression(line.wins or "", self.scope).bounds
            if line.pays is None
            else (line.pays,) * 2
            for line in self.lines
        ]

    def lines_for(self, pays: int) -> list[int]:
        """The lines that so many pays stand for: those that win, or all that have a fixed pay."""
        fixed = self.fixed_pays
        winning = [index for index, pay in fixed.items() if pay > 0]
        if not fixed:
            raise InputError(f"{self.name} has no fixed pays to change. Edit the wins in its file.")
        if pays in (len(winning), len(fixed)):
            return winning if pays == len(winning) else list(fixed)
        names = [self.lines[index].name for index in winning or fixed]
        raise InputError(
            f"{self.name} takes {how_many(len(names), 'pay')}, not {pays}. "
            f"Give one for each of these, with commas between: {'; '.join(names)}."
        )
