"""The bets that a caller chose, at the pays they chose."""

from collections.abc import Iterable
from dataclasses import replace

from exact.bets.bet import Bet, BetLike, Pays, as_bet
from exact.bets.pays import parse_commission
from exact.common.errors import InputError
from exact.common.lists import one_or_many
from exact.common.names import unique
from exact.common.numbers import Number

MAIN_BETS = ("banker", "player", "tie")

BetsLike = BetLike | Iterable[BetLike] | None


def choose_bets(
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    pays: Pays | None = None,
) -> tuple[Bet, ...]:
    """The main bets unless others are named. No two of those returned share a key."""
    chosen = list(dict.fromkeys(map(as_bet, MAIN_BETS if bets is None else one_or_many(bets))))
    if pays is not None:
        if len(chosen) != 1 or commission is not None or tie_pays is not None:
            raise InputError(
                "--pays sets the pays of one bet. Name one, with no --commission or --tie-pays."
            )
        return (chosen[0].with_pays(pays),)
    banker_pays = None if commission is None else 1 - parse_commission(commission)
    for key, option, pay in (
        ("banker", "--commission", banker_pays),
        ("tie", "--tie-pays", tie_pays),
    ):
        if pay is not None:
            if not any(bet.key == key for bet in chosen):
                raise InputError(
                    f"{option} applies to the bet '{key}', which is not chosen. "
                    "Choose it too, or use --pays for another bet."
                )
            chosen = [bet.with_pays([pay]) if bet.key == key else bet for bet in chosen]
    keys = unique(bet.key for bet in chosen)
    return tuple(
        x if x.key == key else replace(x, key=key) for x, key in zip(chosen, keys, strict=True)
    )
