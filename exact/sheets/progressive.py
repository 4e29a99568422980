"""The figures of a bet that pays from a meter."""

from __future__ import annotations

import ast
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import starmap

from exact.bets.bet import Bet
from exact.bets.pays import LOSE, parse_share
from exact.bets.settling import Hit, LinesThatHold, Together
from exact.common.errors import InputError, argument, quote, suggest, worded
from exact.common.numbers import Number, rational, require_likely_share, ungrouped
from exact.display.cells import Cell, percent
from exact.display.report import Table, figures_table
from exact.language.syntax import names_read, parse_source
from exact.pricing.known import Known
from exact.pricing.price import Price, by_hits, large, mean_net
from exact.sheets.pay_search import FAR, fair_point

USUAL_METERS = ("meter", "jackpot")
USUAL_CONTRIBUTION = Fraction(1, 2)  # a larger one needs its % sign

# How an expression depends on the parameter. Those of two factors add up, as degrees do.
UNREAD, STRAIGHT, OTHERWISE = 0, 1, 2

# Lines that hold together, each with what one more unit on the meter adds to its win.
Rising = tuple[tuple[Hit, Fraction], ...]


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


@dataclass(frozen=True)
class Meter:
    """The combinations of each case, for a bet whose wins are straight lines in the meter."""

    bet: Bet
    value: Fraction
    cases: dict[Rising, int]

    @property
    def rises(self) -> set[Fraction]:
        """Each amount other than 0 that a unit on the meter can add to a line's win."""
        return {rise for case in self.cases for _, rise in case if rise}

    @property
    def lowest(self) -> Fraction:
        """The lowest meter that is tried. Lines that add up must not lose more than the stake."""
        adding = self.cases if self.bet.paid == "all" else ()
        lines = {(hit.wins or 0, rise) for case in adding for hit, rise in case if rise}
        return max([Fraction(0), *(self.value - (wins - LOSE) / rise for wins, rise in lines)])

    def mean_at(self, value: Fraction) -> Fraction:
        """The expected net for each unit laid out."""

        def moved(hit: Hit, rise: Fraction) -> Hit:
            return (
                hit if hit.wins is None else Hit(hit.line, hit.wins + (value - self.value) * rise)
            )

        held = ((tuple(starmap(moved, case)), count) for case, count in self.cases.items())
        return mean_net(self.bet, held)

    def gain_from(self, value: Fraction) -> Fraction:
        """What the next unit on the meter adds to the return."""
        return self.mean_at(value + 1) - self.mean_at(value)

    def is_straight_from(self, value: Fraction) -> bool:
        """Where the highest line is paid, a low meter may be outranked by a fixed pay.

        The return only ever steepens, so it is straight if it starts as steep as it ends.
        """
        return value >= self.lowest and self.gain_from(value) == self.gain_from(FAR)

    def gain_from_whole_awards(self) -> Fraction:
        """The part of a unit's gain that comes from the awards that take the most of the meter."""
        whole = max(self.rises)
        count = sum(n for case, n in self.cases.items() if any(x == whole for _, x in case))
        return whole * count / sum(self.cases.values()) / (1 + self.bet.fee)


def _meter(bet: Bet, name: str, known: Known) -> Meter:
    """Settle every coup at the meter and one unit above it. Two points fix each line."""
    value = bet.parameters[name]
    both = Together(tuple(map(LinesThatHold.of, (bet, bet.with_parameters({name: value + 1})))))
    counts, _ = by_hits(known.count((both,)).items())
    cases = {
        tuple(
            (at, Fraction((up.wins or 0) - (at.wins or 0))) for at, up in zip(*pair, strict=True)
        ): n
        for pair, n in counts.items()
        if pair[0] is not None
    }
    return Meter(bet, value, cases)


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


def _meter_name(bet: Bet, meter: str | None) -> str | None:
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


def progressive(
    priced: Price,
    known: Known,
    name: str | None,
    reseed: Number | None,
    contribution: Number | None,
) -> Progressive | None:
    """The figures of a bet's meter, if it has one. The arguments are those of `sheet`."""
    bet, name = priced.bet, _meter_name(priced.bet, name)
    funded = f"{argument('contribution')} and {argument('reseed')}"
    is_funded = reseed is not None or contribution is not None
    if name is None:
        if is_funded:
            raise InputError(
                f"{funded} are for a progressive, and {bet.name} reads no parameter called meter. "
                f"Declare one under [parameters], or name another with {argument('meter')}."
            )
        return None

    value, meter, gain = bet.parameters[name], None, None
    with suppress(InputError):  # one more unit may take a win out of range
        if dependence(bet, name) == STRAIGHT:
            meter = _meter(bet, name, known)
            gain = meter.gain_from(value)
        else:
            gain = (
                priced.house_edge - known.price(bet.with_parameters({name: value + 1})).house_edge
            )
    if meter and min(meter.rises, default=0) > 0:
        fair = fair_point(meter.mean_at, least=meter.lowest)
        figures = Progressive(name, value, gain, True, fair, _cases=meter)
        return _with_long_run(figures, meter, reseed, contribution) if is_funded else figures
    if is_funded:
        raise InputError(
            f"{bet.name} has no long-run return that a contribution fixes: from this shoe, its "
            f"awards do not rise in proportion to {name}. Write each as a share of it plus a fixed "
            f"amount, with no cap, or leave out {funded}."
        )
    return Progressive(name, value, gain, proportional=False)


def _with_long_run(
    figures: Progressive, meter: Meter, reseed: Number | None, contribution: Number | None
) -> Progressive:
    """All that is fed to the meter is paid out in the end, whatever the size of a stake."""
    if reseed is None or contribution is None:
        raise InputError(
            f"The long-run return needs both {argument('contribution')}, the share of each stake "
            f"that feeds the meter, and {argument('reseed')}, the value that it is reset to."
        )
    start = rational(ungrouped(reseed), argument("reseed"))
    if start < 0 or "%" in str(reseed):
        raise InputError(f"{argument('reseed')} is {quote(reseed)}. Use an amount of 0 or more.")
    share = parse_share(contribution, "contribution", "stake")
    require_likely_share(contribution, argument("contribution"), USUAL_CONTRIBUTION)
    if not meter.is_straight_from(start):
        raise InputError(
            f"{argument('reseed')} is too low: with {figures.meter} at {start}, a line that pays "
            "from it would be outranked by another, or lose more than the stake. Use a higher one."
        )
    fed = share / (1 + meter.bet.fee)
    gain = meter.gain_from(start)
    at_reseed = 1 + meter.mean_at(start)

    without_top_ups = None
    if len(meter.rises) > 1 and meter.is_straight_from(Fraction(0)):
        top_ups = start * (gain - meter.gain_from_whole_awards())
        without_top_ups = at_reseed + fed - top_ups
    return replace(
        figures,
        reseed=start,
        contribution=share,
        return_at_reseed=at_reseed,
        long_run_return=at_reseed + fed,
        mean_meter=start + fed / gain,
        long_run_return_without_top_ups=without_top_ups,
    )


def progressive_table(meter: Progressive, priced: Price) -> Table:
    figures: dict[str, Cell] = {
        "Meter": large(meter.value),
        "Return at this meter": percent(priced.return_to_player),
        "Return from one more unit": percent(meter.return_per_unit, 10),
        "Break-even meter": large(meter.break_even),
        "Reseed value": large(meter.reseed),
        "Contribution": percent(meter.contribution),
        "Return at the reseed value": percent(meter.return_at_reseed),
        "Mean meter": large(meter.mean_meter),
        "Long-run return": percent(meter.long_run_return),
        "The same, without top-ups": percent(meter.long_run_return_without_top_ups),
    }
    notes = [f"The meter is the parameter '{meter.meter}'. Each award goes to one bettor."]
    if not meter.proportional:
        notes.append(_NOT_PROPORTIONAL)
    elif meter.break_even is None:
        notes.append("The bet favours the bettor at every meter.")
    if meter.long_run_return is not None:
        notes.append(_LONG_RUN)
    if meter.long_run_return_without_top_ups is not None:
        notes.append(_WITHOUT_TOP_UPS)
    found: dict[str, Cell] = {name: x for name, x in figures.items() if x is not None}
    return figures_table("Progressive", found, " ".join(notes))
