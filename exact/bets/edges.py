"""A bet's exact house edge in each of many shoes."""

from typing import NamedTuple

from exact.bets.outcomes import Outcomes
from exact.bets.settling import whole_scale
from exact.common.cache import cached
from exact.common.errors import located
from exact.engine.arithmetic import Array, weighted_sum
from exact.engine.polynomial import Counted, Polynomial


class Edges(NamedTuple):
    """An entry for each shoe, not in lowest terms.

    An edge is `lost / staked`, and the chance that the bet is offered `staked / dealt`.
    Where it cannot be offered, `lost` and `staked` are 0.
    """

    lost: Array
    staked: Array
    dealt: Array


def edges(compiled: Outcomes, counts: Array, replacement: bool, workers: int = 1) -> Edges:
    """For `counts[shoe, kind]`. Every shoe must be able to finish its coup."""
    polynomial, amounts = _with_few_outputs(compiled)
    with located(compiled.bet.name):
        return amounts.edges(polynomial.at_many(counts, replacement, workers))


def edges_from(compiled: Outcomes, counted: Counted) -> Edges:
    """The same, from the deals that end in each outcome."""
    return _amounts(compiled).edges(counted)


class _Amounts(NamedTuple):
    """For each output, what comes back of an outlay of `scale`, and what is not laid out."""

    scale: int
    handed_back: list[int]
    withheld: list[int]

    def edges(self, counted: Counted) -> Edges:
        dealt = weighted_sum([self.scale], [counted.total])
        staked = _less(dealt, self.withheld, counted)
        lost = _less(staked, self.handed_back, counted)
        return Edges(lost, staked, dealt)


def _less(outlay: Array, amounts: list[int], counted: Counted) -> Array:
    """An outlay, less each output's amount for each of its deals."""
    if not any(amounts):
        return outlay
    weights = [1]
    rows = [outlay]
    for amount, deals in zip(amounts, counted.deals, strict=True):
        if amount:
            weights.append(-amount)
            rows.append(deals)
    return weighted_sum(weights, rows)


@cached
def _amounts(compiled: Outcomes) -> _Amounts:
    scale = whole_scale(compiled.each)
    handed_back = [int((each.mean + each.offered) * scale) for each in compiled.each]
    withheld = [int((1 - each.offered) * scale) for each in compiled.each]
    return _Amounts(scale, handed_back, withheld)


@cached
def _with_few_outputs(compiled: Outcomes) -> tuple[Polynomial, _Amounts]:
    """Outcomes with whole amounts share one output.

    The others are scaled afterwards, since scaling first would push the sums past what floats hold.
    """
    scale, handed_back, withheld = _amounts(compiled)
    back_rows = _rows_by_factor(handed_back, scale)
    withheld_rows = _rows_by_factor(withheld, scale)
    if not back_rows:  # a polynomial needs some output
        back_rows = {0: [0] * len(handed_back)}
    polynomial = compiled.polynomial.combined([*back_rows.values(), *withheld_rows.values()])
    amounts = _Amounts(
        scale,
        handed_back=[*back_rows, *(0 for _ in withheld_rows)],
        withheld=[*(0 for _ in back_rows), *withheld_rows],
    )
    return polynomial, amounts


def _rows_by_factor(amounts: list[int], scale: int) -> dict[int, list[int]]:
    """Rows of small weights that, each times its factor, add up to the amounts."""
    rows: dict[int, list[int]] = {}
    for place, amount in enumerate(amounts):
        if amount:
            factor = amount if amount % scale else scale
            rows.setdefault(factor, [0] * len(amounts))[place] = amount // factor
    return rows
