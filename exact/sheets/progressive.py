"""The figures of a bet that pays from a meter."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.pays import parse_share
from exact.common.errors import InputError, argument, quote, suggest, worded
from exact.common.numbers import Number, rational, require_likely_share, ungrouped
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.price import Price, price
from exact.sheets.meter import Meter
from exact.sheets.proportion import STRAIGHT, UNREAD, dependence

USUAL_METERS = ("meter", "jackpot")
USUAL_CONTRIBUTION = Fraction(1, 2)  # a larger one needs its % sign


@dataclass(frozen=True)
class Progressive:
    """How a bet's return follows its meter. Returns are shares of what is laid out.

    Attributes
    ----------
    meter : str
        The parameter that holds the meter.
    value : Fraction
        The meter's value, at which the sheet is priced.
    return_per_unit : Fraction or None
        What the next unit on the meter adds. None if the bet cannot be priced there.
    proportional : bool
        Whether every award is proved to rise in a straight line with the meter. A cap, or a
        condition that reads the meter, makes this false and the figures below None.
    break_even : Fraction or None
        The meter at which the bet is fair. None if there is none.
    reseed, contribution : Fraction or None
        The value to which the house resets the meter, and the share of each stake that feeds it.
    return_at_reseed : Fraction or None
        The return just after a reset.
    long_run_return, mean_meter : Fraction or None
        The return over many resets, and the meter's mean, if the house tops the meter up after an
        award of part of it by that part of `reseed`.
    long_run_return_without_top_ups : Fraction or None
        The same if the house adds money only after the whole meter is won. None unless the bet
        has awards of part of the meter.
    """

    meter: str
    value: Fraction
    return_per_unit: Fraction | None
    proportional: bool
    break_even: Fraction | None = None
    reseed: Fraction | None = None
    contribution: Fraction | None = None
    return_at_reseed: Fraction | None = None
    long_run_return: Fraction | None = None
    mean_meter: Fraction | None = None
    long_run_return_without_top_ups: Fraction | None = None
    _cases: Meter | None = field(default=None, repr=False, compare=False)


def meter_of(progressive: Progressive | None) -> Meter | None:
    """What each line wins at any meter, if that is known."""
    return progressive._cases if progressive else None


class Funding(NamedTuple):
    reseed: Fraction
    contribution: Fraction


def meter_name(bet: Bet, meter: str | None) -> str | None:
    """The parameter that was named, or else one with a usual name that the bet reads."""
    if meter is None:
        usual = (name for name in USUAL_METERS if name in bet.parameters)
        return next((name for name in usual if dependence(bet, name) != UNREAD), None)
    if not isinstance(meter, str) or meter not in bet.parameters:
        hint = suggest(str(meter), bet.parameters) or "Declare it under [parameters]."
        if str(meter)[:1].isdigit():
            hint = "To give it a value, use " + worded(
                python="Bet.with_parameters.", command=f"--set meter={meter}."
            )
        raise InputError(
            f"{argument('meter')} takes the name of a parameter, and {bet.name} has none called "
            f"{quote(meter)}. {hint}"
        )
    if dependence(bet, meter) == UNREAD:
        raise InputError(f"No line of {bet.name} reads {meter}. Use it in a line's wins.")
    return meter


def funding_of(
    bet: Bet, meter: str | None, reseed: Number | None, contribution: Number | None
) -> Funding | None:
    """Check the arguments of the long-run return. None if it is not asked for."""
    if reseed is None and contribution is None:
        return None
    if meter is None:
        raise InputError(
            f"{argument('contribution')} and {argument('reseed')} are for a progressive, and "
            f"{bet.name} reads no parameter called meter. Declare one under [parameters], or name "
            f"another with {argument('meter')}."
        )
    if reseed is None or contribution is None:
        raise InputError(
            f"The long-run return needs both {argument('contribution')}, the share of each stake "
            f"that feeds the meter, and {argument('reseed')}, the value that it is reset to."
        )
    value = rational(ungrouped(reseed), argument("reseed"))
    if value < 0 or "%" in str(reseed):
        raise InputError(f"{argument('reseed')} is {quote(reseed)}. Use an amount of 0 or more.")
    share = parse_share(contribution, "contribution", "stake")
    require_likely_share(contribution, argument("contribution"), USUAL_CONTRIBUTION)
    return Funding(value, share)


def progressive(
    priced: Price, name: str, shoe: Shoe, tableau: Tableau, funding: Funding | None
) -> Progressive:
    """The figures for the meter that the parameter of this name holds."""
    bet = priced.bet
    meter = _proportional_meter(bet, name, shoe, tableau)
    if meter is None and funding:
        raise InputError(
            f"{bet.name} has no long-run return that a contribution fixes: from this shoe, its "
            f"awards do not rise in proportion to {name}. Write each as a share of it plus a fixed "
            f"amount, with no cap, or leave out {argument('contribution')} and "
            f"{argument('reseed')}."
        )
    if meter is None:
        gain = _gain_by_pricing(priced, name, shoe, tableau)
        return Progressive(name, bet.parameters[name], gain, proportional=False)

    figures = Progressive(
        meter=name,
        value=meter.value,
        return_per_unit=meter.gain_from(meter.value),
        proportional=True,
        break_even=meter.break_even(),
        _cases=meter,
    )
    return _with_long_run(figures, meter, funding) if funding else figures


def _proportional_meter(bet: Bet, name: str, shoe: Shoe, tableau: Tableau) -> Meter | None:
    if dependence(bet, name) != STRAIGHT:
        return None
    try:
        meter = Meter.of(bet, name, shoe, tableau)
    except InputError:  # one more unit takes a win out of range
        return None
    return meter if min(meter.rises, default=0) > 0 else None


def _gain_by_pricing(priced: Price, name: str, shoe: Shoe, tableau: Tableau) -> Fraction | None:
    try:
        above = priced.bet.with_parameters({name: priced.bet.parameters[name] + 1})
        return priced.house_edge - price(above, shoe, tableau).house_edge
    except InputError:
        return None


def _with_long_run(figures: Progressive, meter: Meter, funding: Funding) -> Progressive:
    """All that is fed to the meter is paid out in the end, whatever the size of a stake."""
    reseed, contribution = funding
    if reseed < meter.lowest or not meter.is_straight_from(reseed):
        raise InputError(
            f"{argument('reseed')} is too low: with {figures.meter} at {reseed}, a line that pays "
            "from it would lose more than the stake, or be outranked by another. Use a higher one."
        )
    fed = contribution / (1 + meter.bet.fee)
    gain = meter.gain_from(reseed)
    at_reseed = 1 + meter.mean_at(reseed)

    without_top_ups = None
    if len(meter.rises) > 1 and meter.lowest == 0 and meter.is_straight_from(Fraction(0)):
        top_ups = reseed * (gain - meter.gain_from_whole_awards())
        without_top_ups = at_reseed + fed - top_ups
    return replace(
        figures,
        reseed=reseed,
        contribution=contribution,
        return_at_reseed=at_reseed,
        long_run_return=at_reseed + fed,
        mean_meter=reseed + fed / gain,
        long_run_return_without_top_ups=without_top_ups,
    )
