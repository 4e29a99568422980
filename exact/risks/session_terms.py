"""Reading and checking what a user asks of a session."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from exact.common.errors import InputError, argument, quote
from exact.common.numbers import Number, rational, require_likely_share, ungrouped, whole
from exact.distributions import Distribution
from exact.risks.session import Limits

MOST_COUPS = 10_000_000
MOST_MONEY = 10**30

# A larger share than these needs its % sign.
USUAL_REBATE = Fraction(1, 2)
USUAL_ROLLING = Fraction(1, 20)


@dataclass(frozen=True, kw_only=True)
class SessionTerms:
    """The arguments of `risk`, as exact numbers. Those left out are None."""

    coups: int | None
    bankroll: Fraction | None
    goal: Fraction | None
    result: Fraction | None
    rebate: Fraction | None
    rolling: Fraction | None
    streak: int | None

    def __post_init__(self) -> None:
        if self.coups is None and None in (self.bankroll, self.goal):
            raise InputError(
                f"Nothing is sure to end play. Give the number of coups, as in "
                f"{argument('coups', 100)}, or both {argument('bankroll')} and {argument('goal')}."
            )
        if self.streak is not None and self.can_stop:
            raise InputError(
                f"{argument('streak')} is for play that lasts every coup. "
                f"Ask for it without {argument('bankroll')} and {argument('goal')}."
            )

    @property
    def can_stop(self) -> bool:
        """Whether play can end at ruin or at a goal."""
        return self.bankroll is not None or self.goal is not None


def limits_of(terms: SessionTerms, coup: Distribution, laid_out: Fraction) -> Limits:
    """When play stops, for a coup that needs so much money. Pointless limits are refused."""
    if terms.goal is not None:
        _require_reachable(terms.goal, coup, terms.coups)
    if terms.bankroll is None:
        return Limits(terms.coups, None, terms.goal)
    if terms.bankroll < laid_out:
        raise InputError(
            f"A bankroll of {money_text(terms.bankroll)} cannot cover one coup, which needs "
            f"{money_text(laid_out)}. Raise {argument('bankroll')}, or lower the stakes."
        )
    return Limits(terms.coups, laid_out - terms.bankroll, terms.goal)


def _require_reachable(goal: Fraction, coup: Distribution, coups: int | None) -> None:
    best = coup.nets[-1]
    cause = f"The goal of {money_text(goal)} cannot be reached:"
    if best <= 0:
        raise InputError(
            f"{cause} no coup wins anything with these bets and this shoe. "
            f"Change the bets, or leave out {argument('goal')}."
        )
    if coups is not None and coups * best < goal:
        raise InputError(
            f"{cause} the most that {coups:,} coups can win is "
            f"{money_text(coups * best)}. Lower {argument('goal')}, "
            f"or raise {argument('coups')}."
        )


def money_text(amount: Fraction) -> str:
    """
    >>> money_text(Fraction(25001, 20))
    '1,250.05'
    """
    return f"{float(amount):,.15g}"


def read_count(value: int | str | None, keyword: str) -> int | None:
    if value is None:
        return None
    return whole(ungrouped(value), argument(keyword), 1, MOST_COUPS)


def read_money(value: Number | None, keyword: str) -> Fraction | None:
    if value is None:
        return None
    amount = rational(ungrouped(value), argument(keyword))
    if abs(amount) > MOST_MONEY or str(value).strip().endswith("%"):
        raise InputError(
            f"{argument(keyword)} is {quote(value)}. Give an amount of money, "
            "in the units of the stakes and of at most 30 digits."
        )
    return amount


def read_positive_money(value: Number | None, keyword: str) -> Fraction | None:
    amount = read_money(value, keyword)
    if amount is not None and amount <= 0:
        raise InputError(
            f"{argument(keyword)} is {quote(value)}. Give a positive amount, "
            "in the units of the stakes."
        )
    return amount


def read_share(value: Number | None, keyword: str, usual_most: Fraction) -> Fraction | None:
    """A bare 1 is refused, since 1% is likelier to be meant than all."""
    if value is None:
        return None
    share = rational(value, argument(keyword))
    is_percentage = str(value).strip().endswith("%")
    if not (0 <= share < 1 or (share == 1 and is_percentage)):
        raise InputError(
            f"{argument(keyword)} is {quote(value)}. Give a share from 0% to 100%: "
            "with its % sign, as in 1.25%, or below 1, as in 0.0125."
        )
    require_likely_share(value, argument(keyword), usual_most)
    return share
