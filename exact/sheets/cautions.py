"""What a sheet warns of."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from exact.bets.bet import Bet, in_catalogue, offered_on_result
from exact.bets.pays import scope_of
from exact.bets.settling import shadowed_lines
from exact.common.errors import InputWarning
from exact.common.numbers import decimal_text
from exact.game.tableau import Tableau
from exact.language.expression import parse_expression
from exact.pricing.price import Price, lines_paid
from exact.sheets.progressive import Progressive

LONGEST_ODDS = 100_000_000  # of a top award, past which a sheet warns

_WHY_NEVER_PAID = {
    "first": ", or an earlier line always takes it",
    "highest": ", or a line that pays as much or more always takes it",
    "all": "",
}


def quietly() -> AbstractContextManager[None]:
    """For reading a bet, since its sheet holds every warning that reading it can give."""
    return warnings.catch_warnings(action="ignore", category=InputWarning)


@contextmanager
def not_repeating(held: Iterable[str]) -> Iterator[None]:
    """Keep back the warnings that a sheet holds, and let others through."""
    with warnings.catch_warnings():
        for text in held:
            warnings.filterwarnings("ignore", re.escape(text), InputWarning)
        yield


def about_the_file(bet: Bet, tableau: Tableau) -> list[str]:
    """The warnings that need no shoe."""
    texts = [bet.offered_when]
    for line in bet.lines:
        texts += [line.when, line.wins]
    with quietly():
        expressions = [parse_expression(text, scope_of(bet)) for text in texts if text]
        shadowed = shadowed_lines(bet, tableau) if _may_be_shadowed(bet) else []
    found = [each.warning for each in expressions if each.warning]
    if bet.offered_when and expressions[0].reads_result:
        found.append(offered_on_result(expressions[0]))
    return list(dict.fromkeys(found + shadowed))


def _may_be_shadowed(bet: Bet) -> bool:
    """A catalogue bet is in order at its own pays, and the search costs as much as pricing it."""
    return not in_catalogue(bet) or bet != Bet.load(bet.key)


def never_paid(priced: Price) -> list[str]:
    paid = lines_paid(priced)
    bet = priced.bet
    where = " where the bet is offered" if bet.offered_when else ""
    return [
        f"The line '{line.name}' can never be paid from this shoe: its condition cannot "
        f"hold{where}{_WHY_NEVER_PAID[bet.paid]}."
        for place, line in enumerate(bet.lines)
        if place not in paid
    ]


def favouring_the_bettor(priced: Price, meter: str | None) -> list[str]:
    if not priced.favours_bettor:
        return []
    whole = "the stake and fee" if priced.bet.fee else "the stake"
    advice = "Check that no pay meant 'for one' was entered as 'to one'."
    if meter:
        advice = f"That is with '{meter}' at the value given."
    share = decimal_text(-100 * priced.house_edge, 4)
    return [f"This bet favours the bettor, by {share}% of {whole}. {advice}"]


def losing_in_the_long_run(meter: Progressive | None) -> list[str]:
    if meter is None or meter.long_run_return is None or meter.long_run_return <= 1:
        return []
    share = decimal_text(100 * meter.long_run_return, 4)
    return [
        f"The long-run return is {share}%: at this reseed value and contribution, the house pays "
        "out more than it takes. Lower one of them, or the fixed pays."
    ]


def long_odds(one_in: int) -> list[str]:
    """`one_in` is for the top award, rounded up."""
    if one_in <= LONGEST_ODDS:
        return []
    return [
        f"The top award is rarer than 1 in 100 million: about 1 in {one_in:,}. Check whether the "
        "rules that apply allow that, or require the odds to be shown to players."
    ]
