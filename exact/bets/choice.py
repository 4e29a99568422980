"""The bets that a caller chose, at the pays and for the stakes that they chose."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exact.bets.bet import Bet, BetLike, Pays
from exact.bets.pays import parse_share
from exact.common.errors import InputError, argument, quote, suggest, warn, worded
from exact.common.numbers import Number, rational, ungrouped
from exact.common.sequences import one_or_many, unique

MAIN_BETS = ("banker", "player", "tie")
MAX_BETS = 40  # with stakes
MAX_STAKE = 10**12

BetsLike = BetLike | Iterable[BetLike] | None
StakesLike = Mapping[Any, Number] | BetLike | Iterable[BetLike]


def choose_bets(
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    pays: Pays | None = None,
    settings: Iterable[str] = (),
) -> tuple[Bet, ...]:
    """The bets as `at_pays` gives them, with their warnings raised."""
    chosen = at_pays(bets, commission, tie_pays, pays, settings)
    warn(*dict.fromkeys(warning for bet in chosen for warning in bet.warnings))
    return chosen


def at_pays(
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    pays: Pays | None = None,
    settings: Iterable[str] = (),
) -> tuple[Bet, ...]:
    """The main bets unless others are named. No two share a key."""
    named = MAIN_BETS if bets is None else one_or_many(bets)
    chosen = list(dict.fromkeys(map(Bet.load, named)))
    if pays is not None:
        if len(chosen) != 1 or commission is not None or tie_pays is not None:
            raise InputError(
                f"{argument('pays')} sets the pays of one bet. Name one, with no "
                f"{argument('commission')} or {argument('tie_pays')}; or put the pays in its file."
            )
        chosen = [chosen[0].with_pays(pays)]
    if commission is not None:
        pay = 1 - parse_share(commission, "commission", "win")
        chosen = _repriced(chosen, "banker", "commission", pay)
    if tie_pays is not None:
        chosen = _repriced(chosen, "tie", "tie_pays", tie_pays)
    chosen = _with_settings(chosen, settings)
    keyed = zip(chosen, unique(bet.key for bet in chosen), strict=True)
    return tuple(bet if bet.key == key else replace(bet, key=key) for bet, key in keyed)


def _with_settings(bets: list[Bet], settings: Iterable[str]) -> list[Bet]:
    """Each setting, NAME=VALUE, changes that parameter in all the bets that have it."""
    values: dict[str, Number] = {}
    known = dict.fromkeys(name for bet in bets for name in bet.parameters)
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or name in values:
            raise InputError(
                f"Cannot --set {quote(setting)}. Give each name once, as in meter=8000."
            )
        if name not in known:
            hint = suggest(name, known) or "Declare it under [parameters] in the bet's file."
            raise InputError(f"--set: no bet chosen has a parameter {quote(name)}. {hint}")
        values[name] = ungrouped(value)

    def changed(bet: Bet) -> Bet:
        its_own = {name: value for name, value in values.items() if name in bet.parameters}
        return bet.with_parameters(its_own) if its_own else bet

    return list(map(changed, bets))


def _repriced(bets: list[Bet], key: str, keyword: str, pay: Number) -> list[Bet]:
    if not any(bet.key == key for bet in bets):
        otherwise = worded(python="Bet.with_pays", command="--pays")
        raise InputError(
            f"{argument(keyword)} applies to the bet '{key}', which is not chosen. "
            f"Choose it too, or use {otherwise} for another bet."
        )
    return [bet.with_pays([pay]) if bet.key == key else bet for bet in bets]


def read_stakes(
    stakes: StakesLike, commission: Number | None = None, tie_pays: Number | None = None
) -> dict[Bet, Fraction]:
    """From a mapping of bet to stake, or from bets, which may be written as BET=STAKE."""
    pairs = stakes.items() if isinstance(stakes, Mapping) else map(_split, one_or_many(stakes))
    amounts: dict[Bet, Fraction] = {}
    for name, stake in pairs:
        bet = Bet.load(name)
        if bet in amounts:
            raise InputError(f"{bet.name} is given twice. Give it once, with its whole stake.")
        amounts[bet] = rational(ungrouped(stake), f"The stake on {bet.name}")
        if not 0 < amounts[bet] <= MAX_STAKE or (isinstance(stake, str) and "%" in stake):
            raise InputError(
                f"The stake on {bet.name} is {quote(stake)}. "
                f"Use an amount above 0, up to {MAX_STAKE:,}, or leave the bet out."
            )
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
