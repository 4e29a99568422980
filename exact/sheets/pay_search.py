"""The pay tables that give a bet a house edge within a range."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, groupby
from math import ceil, floor, lcm
from typing import Any, NamedTuple

import numpy as np

from exact.bets.bet import Bet, BetLike, as_bet, share_text
from exact.bets.outcomes import outcomes
from exact.bets.pays import ForOne, parse_pay, pay_text
from exact.common.errors import InputError, argument, how_many, located, quote
from exact.common.numbers import Number, Root, rational
from exact.common.sequences import one_or_many
from exact.display.cells import Cell, decimal, percent
from exact.display.report import Prose, Report, Table
from exact.display.shown import Shown
from exact.engine.arithmetic import INT64_LIMIT, Array
from exact.game import inputs
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.sheets.repricing import FAR, CountedDeals

ROUND_NUMBERS = (
    "0.5,1,1.5,2,3,4,5,6,7,8,9,10,11,12,15,20,25,30,35,40,45,50,60,70,75,80,90,100,120,125,150,200,"
    "250,300,400,500,600,750,800,1000,1500,2000,2500,5000,10000"
)
MOST_KEPT = 100  # tables
MOST_PRINTED = 25
MOST_CHOICES = 1000
MOST_HALVES = 4_000_000  # ways to pay the commoner half of the lines, or the rarer

_USUAL_DECKS = ("6", "8")
_MOST_RANKED = 20_000  # of the roundest tables, before the nearest to the range's middle are kept
_RANGE = re.compile(r"([+-]?[0-9./]+)\s*(%?)\s*(?:-|–|\.\.|to|,)\s*([+-]?[0-9./]+\s*(%?))")


@dataclass(frozen=True)
class PayTable:
    """A pay for each winning line, in the file's order, and what the bet is then worth.

    `house_edge_by_decks` is for 6 and 8 fresh decks. `Bet.with_pays` takes `pays` as they are.
    """

    pays: tuple[Fraction, ...]
    house_edge: Fraction
    house_edge_by_decks: dict[str, Fraction]
    variance: Fraction
    top_award: Fraction

    _json = (
        "pays",
        "house_edge",
        "house_edge_by_decks",
        "variance",
        "standard_deviation=_deviation",
        "top_award",
    )

    @property
    def standard_deviation(self) -> float:
        return float(self._deviation)

    @property
    def _deviation(self) -> Root:
        return Root(self.variance)

    def _row(self) -> list[Cell]:
        written = ",".join(pay_text(pay).removesuffix(" to 1") for pay in self.pays)
        edges = [self.house_edge, *self.house_edge_by_decks.values()]
        top = decimal(self.top_award, 0 if self.top_award.denominator == 1 else 2)
        return [written, *map(percent, edges), decimal(self._deviation, 4), top]


@dataclass(frozen=True)
class PayTables(Shown):
    """So many pay tables, `count`, have an edge in the range. `lines` names their pays.

    `tables` holds them in order of edge, or the hundred roundest if there are more. If there are
    none, `nearest` holds the nearest on each side.
    """

    bet: Bet = field(repr=False)
    shoe: Shoe = field(repr=False)
    tableau: Tableau = field(repr=False)
    edge: tuple[Fraction, Fraction]
    lines: tuple[str, ...]
    count: int
    tables: tuple[PayTable, ...]
    nearest: tuple[PayTable, ...]
    _roundest: tuple[PayTable, ...] = field(repr=False, compare=False)

    _json = (
        "shoe",
        "tableau?=tableau._variant",
        "name=bet.name",
        "edge",
        "lines",
        "count",
        "tables",
        "nearest",
    )

    def _report(self) -> Report:
        needs = outcomes(self.bet, self.tableau).needs
        facts = inputs.facts(self.shoe, self.tableau, needs=needs)
        facts["Lines"] = "; ".join(self.lines)
        columns = ["Pays", "House edge", "6 decks", "8 decks", "Std dev", "Top award"]
        every = Table("", columns, [table._row() for table in self.tables or self.nearest])
        printed = [table._row() for table in self.tables if table in self._roundest]
        found = f"{how_many(self.count, 'pay table')} in the range."
        if not self.count:
            found = "No pay table is in the range. These are the nearest."
        elif len(printed) < self.count:
            found += f" These are the {len(printed)} roundest."
        low, high = map(share_text, self.edge)
        note = "A rarer line never pays less. The first column is in the form that --pays takes."
        table = Table("", columns, printed or every.rows, note, in_full=every)
        title = f"Pays for {self.bet.name}, with a house edge of {low} to {high}"
        return Report(title, facts, [Prose(found), table])


def pays(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    edge: str | Sequence[Number],
    from_: str | Iterable[Number] | None = None,
    tableau: TableauLike = None,
) -> PayTables:
    """The pay tables that give a bet a house edge in a range, such as "6%-8%", ends included.

    Each winning line with a fixed pay takes one of the pays in `from_`, which by default are the
    round numbers that casinos use. A rarer line never pays less.

    >>> found = pays("lucky-6", edge="5%-10%", from_="8,10,12,15,20,25,30")
    >>> [tuple(map(int, table.pays)) for table in found.tables]
    [(15, 20), (10, 30), (12, 25)]
    """
    bet, shoe = as_bet(bet), as_shoe(shoe)
    low, high = _edge_range(edge)
    lines = [index for index, line in enumerate(bet.lines) if line.pays and line.pays > 0]
    if not lines:
        raise InputError(
            f"{bet.name} has no fixed pays to choose: no line has a winning 'pays'. Change the "
            "wins in its file, or its parameters."
        )
    choices = _choices(bet, from_)
    compiled = outcomes(bet, as_tableau(tableau))
    deals = CountedDeals.of(compiled, shoe)
    by_decks = {decks: CountedDeals.of(compiled, Shoe.decks(decks)) for decks in _USUAL_DECKS}

    def priced(picks: Sequence[int]) -> PayTable:
        chosen = {line: choices[pick] for line, pick in zip(lines, picks, strict=True)}
        nets = deals.nets(bet, chosen)
        edges = {decks: -each.nets(bet, chosen).mean for decks, each in by_decks.items()}
        top_award = nets.nets[-1] * (1 + bet.fee) + bet.fee
        return PayTable(tuple(chosen.values()), -nets.mean, edges, nets.variance, top_award)

    found = _Search(_linear_mean(bet, deals, lines, choices[0]), choices, -high, -low).run()
    roundest = list(map(priced, found.roundest))
    return PayTables(
        bet=bet,
        shoe=shoe,
        tableau=compiled.tableau,
        edge=(low, high),
        lines=tuple(bet.lines[line].name for line in lines),
        count=found.in_range,
        tables=tuple(sorted(roundest, key=lambda table: (table.house_edge, table.pays))),
        nearest=tuple(map(priced, found.nearest)),
        _roundest=tuple(roundest[:MOST_PRINTED]),
    )


def _edge_range(edge: str | Sequence[Number]) -> tuple[Fraction, Fraction]:
    given = f"{argument('edge')} is {quote(edge)}"
    ends: list[Number] = list(one_or_many(edge))
    if isinstance(edge, str) and (match := _RANGE.fullmatch(edge.strip().replace("−", "-"))):
        ends = [match[1] + (match[2] or match[4]), match[3]]  # 6-8% has one sign for both
    if len(ends) != 2:
        raise InputError(f"{given}. Give a range, as in {argument('edge', '6%-8%')}.")
    low, high = (rational(end, argument("edge")) for end in ends)
    bare = [end for end in ends if "%" not in str(end) and not isinstance(end, Fraction)]
    if any(abs(rational(end, "")) > 1 for end in bare):
        raise InputError(f"{given}. For percentages, write the sign, as in 6%-8%.")
    if low > high:
        raise InputError(f"{given}, which is an empty range. Put the lower edge first.")
    return low, high


def _choices(bet: Bet, given: str | Iterable[Number] | None) -> list[Fraction]:
    """In rising order, and written as the bet's own pays are: to one, or for one."""
    for_one = bet.pays_for_one
    if given is None:
        numbers = [Fraction(text) - for_one for text in ROUND_NUMBERS.split(",")]
        found = {number for number in numbers if number > 0}
    else:
        if isinstance(given, str) and re.search(r"[0-9],0[0-9]{2}", given):
            raise InputError(f"In {quote(given)}, commas part the pays. Write 1000, not 1,000.")
        listed = given.split(",") if isinstance(given, str) else one_or_many(given)
        with located(argument("from_")):
            found = set(map(parse_pay, listed))
    if not 0 < len(found) <= MOST_CHOICES or min(found) <= 0:
        raise InputError(
            f"{argument('from_')} takes 1 to {MOST_CHOICES:,} winning pays, as in "
            f"{argument('from_', '5,10,25')}. Lines that push or lose stay as they are."
        )
    return [ForOne(pay) if for_one else Fraction(pay) for pay in sorted(found)]


class _LinearMean(NamedTuple):
    """The mean net is `base` plus each line's pay times its slope, while no rarer one pays less."""

    base: Fraction
    slopes: list[Fraction]
    chances: list[Fraction]


def _linear_mean(bet: Bet, deals: CountedDeals, lines: list[int], least: Fraction) -> _LinearMean:
    """The mean is convex in the pays, so it is linear if it is so from the highest to the least."""
    chances = [deals.chance_of(line) for line in lines]
    far = {
        line: FAR * (1 + sum(other > chance for other in chances))
        for line, chance in zip(lines, chances, strict=True)
    }
    mean = deals.nets(bet, far).mean
    slopes = [deals.nets(bet, far | {line: far[line] + 1}).mean - mean for line in lines]
    base = mean - sum(slope * far[line] for line, slope in zip(lines, slopes, strict=True))
    if deals.nets(bet, dict.fromkeys(lines, least)).mean != base + least * sum(slopes):
        raise InputError(
            f"Which line of {bet.name} is paid would change with the pays, so they cannot be "
            "searched. Make its lines exclusive, or try each table with 'exact sheet --pays'."
        )
    return _LinearMean(base, slopes, chances)


def _unroundness(pay: Fraction) -> int:
    """
    >>> [_unroundness(Fraction(pay)) for pay in (1, 50, 30, 25, 12, 75, 11, "1/2")]
    [0, 0, 1, 1, 2, 2, 3, 3]
    """
    written = pay + isinstance(pay, ForOne)
    digits = str(written).rstrip("0")
    if written.denominator > 1:
        return 3
    if digits in ("1", "2", "5"):
        return 0
    if len(digits) == 1 or digits in ("15", "25"):
        return 1
    return 2 if digits == "12" or digits.endswith("5") else 3


class _Halves(NamedTuple):
    """Ways to pay some of the lines."""

    picks: Array  # [way, line]: the index of each line's pay among the choices
    totals: Array  # [way]: what they add to the mean, in whole units


class _Found(NamedTuple):
    in_range: int
    roundest: list[list[int]]
    nearest: list[list[int]]


class _Run(NamedTuple):
    """Ways for the commoner lines, each with a run of those for the rarer that complete it."""

    cost: Array
    ways: Array
    starts: Array
    stops: Array
    others: Array  # the ways for the rarer lines, by their totals


class _Search:
    """Meets in the middle: the commoner lines' pays are matched with a sorted list of the rest."""

    def __init__(
        self, mean: _LinearMean, choices: list[Fraction], low: Fraction, high: Fraction
    ) -> None:
        amounts = [[slope * pay for pay in choices] for slope in mean.slopes]
        scale = lcm(*(amount.denominator for row in amounts for amount in row))
        self._low, self._high = ceil((low - mean.base) * scale), floor((high - mean.base) * scale)
        self._order = sorted(range(len(amounts)), key=lambda line: -mean.chances[line])
        self._groups = [list(x) for _, x in groupby(self._order, mean.chances.__getitem__)]
        self._costs = np.array(list(map(_unroundness, choices)))

        whole = [[int(amount * scale) for amount in row] for row in amounts]
        # No table past the first simple one above the range can be in it, or be the nearest.
        simple = (
            sum(
                whole[line][pick if index >= first else 0] for index, line in enumerate(self._order)
            )
            for first in range(len(whole))
            for pick in range(len(choices))
        )
        self._ceiling = min((x for x in simple if x > self._high), default=max(self._high, 0))
        fits = (len(whole) + 2) * (self._ceiling + abs(self._low) + abs(self._high)) < INT64_LIMIT
        capped = [[min(amount, self._ceiling + 1) for amount in row] for row in whole]
        self._amounts = np.array(capped, np.int64 if fits else object)

    def _halves(self, groups: list[list[int]], later: list[int]) -> _Halves:
        """Lines that are equally rare may pay in any order. `later` lines pay no less than any."""
        picks = np.zeros((1, 0), np.int16)
        totals = np.zeros(1, self._amounts.dtype)
        choices = np.arange(len(self._costs), dtype=np.int16)
        for number, group in enumerate(groups):
            commoner = picks.shape[1]
            rarer = [line for rest in groups[number + 1 :] for line in rest] + later
            for line in group:
                if len(totals) * len(choices) > 10 * MOST_HALVES:
                    raise _too_many()
                least = self._amounts[[line, *rarer]].sum(axis=0)
                allowed = choices >= picks[:, :commoner].max(axis=1, initial=0)[:, None]
                ways, pick = np.nonzero(allowed & (least <= self._ceiling - totals[:, None]))
                if len(ways) > MOST_HALVES:
                    raise _too_many()
                picks = np.column_stack([picks[ways], choices[pick]])
                totals = totals[ways] + self._amounts[line, pick]
        return _Halves(picks, totals)

    def run(self) -> _Found:
        sizes = list(accumulate(map(len, self._groups)))
        split = 1 + min(range(len(sizes)), key=lambda x: abs(sizes[x] - 0.55 * sizes[-1]))
        common = self._halves(self._groups[:split], self._order[sizes[split - 1] :])
        rare = self._halves(self._groups[split:], [])
        runs = self._runs(common, rare)

        def table(way: int, other: int) -> list[int]:
            by_line = dict(zip(self._order, [*common.picks[way], *rare.picks[other]], strict=True))
            return [int(by_line[line]) for line in sorted(by_line)]

        def total(pair: tuple[int, int]) -> int:
            return int(common.totals[pair[0]] + rare.totals[pair[1]])

        count = sum(int((run.stops - run.starts).sum()) for run in runs)
        if count:
            ranked = sorted(
                _roundest(runs), key=lambda x: (x[0], abs(2 * total(x[1]) - self._low - self._high))
            )
            return _Found(count, [table(*pair) for _, pair in ranked[:MOST_KEPT]], [])
        above = [_next_to(run, run.stops, common, rare, np.argmin) for run in runs]
        below = [_next_to(run, run.starts - 1, common, rare, np.argmax) for run in runs]
        nearest = [
            min(filter(None, above), key=total, default=None),
            max(filter(None, below), key=total, default=None),
        ]
        return _Found(0, [], [table(*pair) for pair in nearest if pair])

    def _runs(self, common: _Halves, rare: _Halves) -> list[_Run]:
        by_total = np.argsort(rare.totals, kind="stable")
        lowest = rare.picks.min(axis=1, initial=len(self._costs))[by_total]
        rare_costs = self._costs[rare.picks].sum(axis=1)[by_total]
        highest = common.picks.max(axis=1)
        runs = []
        for pick in np.unique(highest):
            ways = np.flatnonzero(highest == pick)
            totals, costs = common.totals[ways], self._costs[common.picks[ways]].sum(axis=1)
            for cost in np.unique(rare_costs):
                others = by_total[(lowest >= pick) & (rare_costs == cost)]
                starts = np.searchsorted(rare.totals[others], self._low - totals, "left")
                stops = np.searchsorted(rare.totals[others], self._high - totals, "right")
                runs.append(_Run(costs + cost, ways, starts, np.maximum(starts, stops), others))
        return runs


def _next_to(
    run: _Run, ends: Array, common: _Halves, rare: _Halves, best: Callable[[Array], Any]
) -> tuple[int, int] | None:
    """The best by its total of the tables that lie just past one end of the range."""
    held = (ends >= 0) & (ends < len(run.others))
    if not held.any():
        return None
    ways, others = run.ways[held], run.others[ends[held]]
    index = best(common.totals[ways] + rare.totals[others])
    return ways[index], others[index]


def _roundest(runs: list[_Run]) -> list[tuple[int, tuple[int, int]]]:
    """Tables with their costs, by rising cost, until there are enough."""
    found: list[tuple[int, tuple[int, int]]] = []
    for cost in np.unique(np.concatenate([run.cost[run.starts < run.stops] for run in runs])):
        for run in runs:
            for index in np.flatnonzero((run.cost == cost) & (run.starts < run.stops)):
                others = run.others[run.starts[index] : run.stops[index]][:MOST_KEPT]
                found += [(cost, (run.ways[index], other)) for other in others]
                if len(found) >= _MOST_RANKED:
                    return found
        if len(found) >= MOST_KEPT:
            break
    return found


def _too_many() -> InputError:
    return InputError(
        "There are too many pay tables to search for so many lines. Give fewer pays to choose "
        f"from, as in {argument('from_', '2,5,10,25,50,100')}."
    )
