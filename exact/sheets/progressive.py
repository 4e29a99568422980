"""The figures of a bet that pays from a meter."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.pays import LOSE, parse_share
from exact.bets.settling import Hit, LinesThatHold, Together
from exact.common.errors import InputError, argument, located, quote, suggest, worded
from exact.common.numbers import Number, rational, require_likely_share, ungrouped
from exact.display.cells import Cell, percent
from exact.display.report import Table, figures_table
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.syntax import names_read, parse_source
from exact.language.tally import tally
from exact.pricing.price import Price, large, price
from exact.sheets.repricing import FAR, Held, expected_net, fair_point

# How an expression depends on the parameter. Those of two factors add up, as degrees do.
UNREAD, STRAIGHT, OTHERWISE = 0, 1, 2


def dependence(bet: Bet, parameter: str) -> int:
    """STRAIGHT only if no condition reads it, and every `wins` is a + b x the parameter."""
    degrees = {parameter: STRAIGHT}
    for name, text in bet.scope.defines:
        degrees[name] = _degree(parse_source(text).tree, degrees)

    conditions = [bet.offered_when, *(line.when for line in bet.lines)]
    if any(_degree(parse_source(text).tree, degrees) for text in conditions if text):
        return OTHERWISE
    amounts = [parse_source(line.wins).tree for line in bet.lines if line.wins]
    return max((_degree(tree, degrees) for tree in amounts), default=UNREAD)


def _degree(tree: ast.expr, degrees: dict[str, int]) -> int:
    """`degrees` has those of the names that may depend on the parameter."""
    if not any(degrees.get(name) for name in names_read(tree)):
        return UNREAD
    match tree:
        case ast.Name(id=name):
            return degrees[name]
        case ast.UnaryOp(op=ast.UAdd() | ast.USub(), operand=term):
            return _degree(term, degrees)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub(), right=right):
            return max(_degree(left, degrees), _degree(right, degrees))
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            return min(_degree(left, degrees) + _degree(right, degrees), OTHERWISE)
        case ast.BinOp(left=left, op=ast.Div(), right=right) if not _degree(right, degrees):
            return _degree(left, degrees)
        case ast.IfExp(test=test, body=then, orelse=otherwise) if not _degree(test, degrees):
            return max(_degree(then, degrees), _degree(otherwise, degrees))
    return OTHERWISE


class MeterCase(NamedTuple):
    """Lines that hold together, and what one more unit on the meter adds to each one's win."""

    hits: Held
    rises: tuple[Fraction, ...]


@dataclass(frozen=True)
class Meter:
    """The chance of each case, for a bet whose wins are straight lines in the meter."""

    bet: Bet
    value: Fraction
    shares: dict[MeterCase, Fraction]

    @classmethod
    def of(cls, bet: Bet, name: str, shoe: Shoe, tableau: Tableau) -> Meter:
        """Settle every coup at the meter and one unit above it. Two points fix each line."""
        value = bet.parameters[name]
        above = bet.with_parameters({name: value + 1})
        both = Together((LinesThatHold.of(bet), LinesThatHold.of(above)))
        with located(bet.name):
            counts = tally((both,), tableau).count(shoe)
        weights: Counter[MeterCase] = Counter()
        for (chances,), deals in counts.items():
            for (hits, hits_above), chance in chances:
                if hits is not None:
                    rises = tuple(map(_rise, hits, hits_above))
                    weights[MeterCase(hits, rises)] += chance * deals
        total = weights.total()
        return cls(bet, value, {case: Fraction(each, total) for case, each in weights.items()})

    @property
    def rises(self) -> set[Fraction]:
        """Each amount other than 0 that a unit on the meter can add to a line's win."""
        return {rise for case in self.shares for rise in case.rises if rise}

    @property
    def lowest(self) -> Fraction:
        """The lowest meter at which no line loses more than the stake."""
        floors = [Fraction(0)]
        for case in self.shares:
            for hit, rise in zip(case.hits, case.rises, strict=True):
                if rise and hit.wins is not None:
                    floors.append(self.value - (hit.wins - LOSE) / rise)
        return max(floors)

    def mean_at(self, value: Fraction) -> Fraction:
        """The expected net for each unit laid out."""
        more = value - self.value
        moved = [(_moved(case, more), share) for case, share in self.shares.items()]
        return expected_net(self.bet, moved)

    def gain_from(self, value: Fraction) -> Fraction:
        """What the next unit on the meter adds to the return."""
        return self.mean_at(value + 1) - self.mean_at(value)

    def is_straight_from(self, value: Fraction) -> bool:
        """Where the highest line is paid, a low meter may be outranked by a fixed pay.

        The return only ever steepens, so it is straight if it starts as steep as it ends.
        """
        return self.gain_from(value) == self.gain_from(FAR)

    def break_even(self) -> Fraction | None:
        return fair_point(self.mean_at, least=self.lowest)

    def gain_from_whole_awards(self) -> Fraction:
        """The part of a unit's gain that comes from the awards that take the most of the meter."""
        whole = max(self.rises)
        chance = sum(share for case, share in self.shares.items() if whole in case.rises)
        return whole * chance / (1 + self.bet.fee)


def _rise(hit: Hit, above: Hit) -> Fraction:
    if hit.wins is None or above.wins is None:
        return Fraction(0)
    return above.wins - hit.wins


def _moved(case: MeterCase, more: Fraction) -> Held:
    """The same lines with so much more on the meter."""
    hits = []
    for hit, rise in zip(case.hits, case.rises, strict=True):
        wins = None if hit.wins is None else hit.wins + more * rise
        hits.append(Hit(hit.line, wins))
    return tuple(hits)


USUAL_METERS = ("meter", "jackpot")
USUAL_CONTRIBUTION = Fraction(1, 2)  # a larger one needs its % sign

_NOT_PROPORTIONAL = (
    "From this shoe the awards are not proved to rise in proportion to the meter, as with a cap or "
    "a condition that reads it. So no break-even meter is given: price other values instead."
)
_LONG_RUN = (
    "In the long run all that feeds the meter is paid out. The house resets it to the reseed "
    "value, and after an award of part of it, adds that part of the reseed value."
)
_WITHOUT_TOP_UPS = (
    "Without top-ups, the house adds money only after the largest share of the meter is won, "
    "which is taken to be all of it."
)


@dataclass(frozen=True)
class Progressive:
    """How a bet's return follows its meter. Returns are shares of what is laid out.

    `meter` is the parameter that holds it, and the sheet is priced at its `value`. `proportional`
    says whether every award is proved to rise in a straight line with it. If not, as with a cap,
    the only figure is `return_per_unit`: what the next unit on the meter adds.

    The `long_run_return` and the `mean_meter` take the house to top the meter up, after an award of
    part of it, by that part of `reseed`. `long_run_return_without_top_ups` takes it to add money
    only after the whole meter is won.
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


def _figures(meter: Progressive, priced: Price) -> dict[str, Cell]:
    figures = {
        "Meter": large(meter.value),
        "Return at this meter": percent(priced.return_to_player),
        "Return from one more unit": percent(meter.return_per_unit, 10),
    }
    if meter.proportional:
        figures["Break-even meter"] = large(meter.break_even)
    if meter.long_run_return is not None:
        figures["Reseed value"] = large(meter.reseed)
        figures["Contribution"] = percent(meter.contribution)
        figures["Return at the reseed value"] = percent(meter.return_at_reseed)
        figures["Mean meter"] = large(meter.mean_meter)
        figures["Long-run return"] = percent(meter.long_run_return)
    if meter.long_run_return_without_top_ups is not None:
        figures["The same, without top-ups"] = percent(meter.long_run_return_without_top_ups)
    return figures


def progressive_table(meter: Progressive, priced: Price) -> Table:
    notes = [f"The meter is the parameter '{meter.meter}'. Each award goes to one bettor."]
    if not meter.proportional:
        notes.append(_NOT_PROPORTIONAL)
    elif meter.break_even is None:
        notes.append("The bet favours the bettor at every meter.")
    if meter.long_run_return is not None:
        notes.append(_LONG_RUN)
    if meter.long_run_return_without_top_ups is not None:
        notes.append(_WITHOUT_TOP_UPS)
    return figures_table("Progressive", _figures(meter, priced), " ".join(notes))
