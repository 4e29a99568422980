"""Bets with their stakes."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from exact.bets.bet import Bet
from exact.bets.choice import choose_bets
from exact.bets.lookup import BetLike, as_bet
from exact.common.errors import InputError, quote
from exact.common.numbers import Number, rational, ungrouped
from exact.common.sequences import one_or_many

MAX_BETS = 40
MAX_STAKE = 10**12

StakesLike = Mapping[Any, Number] | BetLike | Iterable[BetLike]


def read_stakes(
    stakes: StakesLike, commission: Number | None = None, tie_pays: Number | None = None
) -> dict[Bet, Fraction]:
    """From a mapping of bet to stake, or from bets, which may be written as BET=STAKE."""
    pairs = stakes.items() if isinstance(stakes, Mapping) else map(_split, one_or_many(stakes))
    amounts: dict[Bet, Fraction] = {}
    for name, stake in pairs:
        bet = as_bet(name)
        if bet in amounts:
            raise InputError(f"{bet.name} is given twice. Give it once, with its whole stake.")
        amounts[bet] = _amount(stake, bet)
    if not 0 < len(amounts) <= MAX_BETS:
        raise InputError(f"Give 1 to {MAX_BETS} bets with their stakes, as in banker=100 tie=10.")
    return dict(zip(choose_bets(amounts, commission, tie_pays), amounts.values(), strict=True))


def _split(bet: BetLike) -> tuple[BetLike, Number]:
    """A bet with no stake has one unit."""
    if isinstance(bet, str):
        name, equals, stake = bet.rpartition("=")
        if equals and not stake.endswith(".toml"):
            return name, stake
    return bet, 1


def _amount(stake: Number, bet: Bet) -> Fraction:
    amount = rational(ungrouped(stake), f"The stake on {bet.name}")
    if not 0 < amount <= MAX_STAKE or (isinstance(stake, str) and "%" in stake):
        raise InputError(
            f"The stake on {bet.name} is {quote(stake)}. "
            f"Use an amount above 0, up to {MAX_STAKE:,}, or leave the bet out."
        )
    return amount
