"""Working back from an edge to the pays: the one that is fair, and the tables in a range."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, groupby, islice, pairwise
from math import ceil, floor, lcm
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet, BetLike, share_text
from exact.bets.choice import choose_bets
from exact.bets.pays import LOSE, ForOne, parse_pay, pay_text
from exact.common.errors import InputError, argument, how_many, located, quote
from exact.common.numbers import Number, Root, rational
from exact.common.sequences import one_or_many
from exact.display.cells import Cell, cell_text, decimal, percent
from exact.display.report import Prose, Report, Table
from exact.engine.arithmetic import INT64_LIMIT, Array
from exact.game.shoe import Shoe
from exact.game.tableau import TableauLike
from exact.pricing.known import AboutCoup, Known
from exact.pricing.price import Price, price

FAR = Fraction(10**40)  # a pay or a meter past which no other pay can be the higher
ROUND_NUMBERS = (
    "0.5,1,1.5,2,3,4,5,6,7,8,9,10,11,12,15,20,25,30,35,40,45,50,60,70,75,80,90,100,120,125,150,200,"
    "250,300,400,500,600,750,800,1000,1500,2000,2500,5000,10000"
)
MOST_KEPT = 100  # tables
MOST_PRINTED = 25
MOST_CHOICES = 1000
MOST_HALVES = 4_000_000  # ways to pay the commoner half of the lines, or the rarer

_USUAL_DECKS = ("6", "8")
_RANGE = re.compile(r"([+-]?[0-9./]+)\s*(%?)\s*(?:-|–|\.\.|to|,)\s*([+-]?[0-9./]+\s*(%?))")


def fair_point(mean_at: Callable[[Fraction], Fraction], least: Fraction) -> Fraction | None:
    """Where a mean net reaches zero, or None if it does not from `least` up.

    The mean must be made of straight pieces, each steeper than the last, as sums and maxima of pays
    are. Secants from the right then never overshoot, and end on the answer itself.
    """
    right, left = 2 * FAR, FAR
    at_right, at_left = mean_at(right), mean_at(left)
    while at_left != at_right:
        slope = (at_right - at_left) / (right - left)
        right, at_right = left, at_left
        left -= at_left / slope
        if left < least:
            return None
        at_left = mean_at(left)
        if at_left == 0:
            return left
    return None


def break_even_pay(priced: Price, line: int) -> Fraction | None:
    """The pay of a line that makes the bet fair, though it may outrank or add to others."""
    holding, share = priced._where_holds(line)
    if share:
        others = share * holding.house_edge - priced.house_edge
        with suppress(InputError):  # as a loss, it could not be added to another
            return fair_point(
                lambda x: others - share * holding._paying({line: x}).house_edge, LOSE
            )
    return None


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
        *("pays", "house_edge", "house_edge_by_decks", "variance"),
        *("standard_deviation=_deviation", "top_award"),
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
class PayTables(AboutCoup):
    """So many pay tables, `count`, have an edge in the range. `lines` names their pays.

    `tables` holds them in order of edge, or the hundred roundest if there are more. If there are
    none, `nearest` holds the nearest on each side.
    """

    bet: Bet = field(repr=False)
    edge: tuple[Fraction, Fraction]
    lines: tuple[str, ...]
    count: int
    tables: tuple[PayTable, ...]
    nearest: tuple[PayTable, ...]
    _roundest: tuple[PayTable, ...] = field(repr=False, compare=False)
    _chances: tuple[Fraction, ...] = field(repr=False, compare=False)  # of the lines

    _json = (*AboutCoup._json, "name=bet.name", "edge", "lines", "count", "tables", "nearest")

    @property
    def _asked(self) -> list[Bet]:
        return [self.bet]

    def _report(self) -> Report:
        chances = (cell_text(percent(chance), None) for chance in self._chances)
        facts = self._facts() | {"Lines": "; ".join(map("{} ({})".format, self.lines, chances))}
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
        return Report(title, facts, [Prose(found), table], warnings=self.warnings)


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
    (bet,) = choose_bets([bet])
    known = Known.of(shoe, tableau).for_bets([bet])
    low, high = _edge_range(edge)
    lines = [index for index, pay in bet.fixed_pays.items() if pay > 0]
    if not lines:
        raise InputError(
            f"{bet.name} has no fixed pays to choose: no line has a winning 'pays'. Change the "
            "wins in its file, or its parameters."
        )
    choices = _choices(bet, from_)
    here = known.price(bet)
    if idle := sorted({*lines} - {hit.line for hits in here._held for hit in hits}):
        raise InputError(
            f"The line {quote(bet.lines[idle[0]].name)} can never be paid from this shoe, so no "
            "edge fixes its pay. Move it above the line that takes its coups, or leave it out."
        )
    by_decks = {decks: price(bet, Shoe.decks(decks), known.tableau) for decks in _USUAL_DECKS}

    def priced(picks: Sequence[int]) -> PayTable:
        chosen = {line: choices[pick] for line, pick in zip(lines, picks, strict=True)}
        nets = here._paying(chosen).distribution
        edges = {decks: each._paying(chosen).house_edge for decks, each in by_decks.items()}
        top_award = nets.nets[-1] * (1 + bet.fee) + bet.fee
        return PayTable(tuple(chosen.values()), -nets.mean, edges, nets.variance, top_award)

    count, picked = _Search(here, lines, choices, low, high).run()
    found = tuple(map(priced, picked))
    in_order = tuple(sorted(found, key=lambda table: (table.house_edge, table.pays)))
    tables, nearest = (in_order, ()) if count else ((), in_order)
    names = tuple(bet.lines[line].name for line in lines)
    chances = tuple(here._where_holds(line)[1] for line in lines)
    roundest = found[:MOST_PRINTED]
    return PayTables(known, bet, (low, high), names, count, tables, nearest, roundest, chances)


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


def _linear_mean(
    priced: Price, chances: dict[int, Fraction], least: Fraction
) -> tuple[Fraction, dict[int, Fraction]]:
    """The mean net is a base plus each line's pay times its slope, while no rarer one pays less.

    It is convex in the pays, so it is linear if it is so from the highest pays to the least.
    """

    def mean_at(pays: dict[int, Fraction]) -> Fraction:
        return -priced._paying(pays).house_edge

    far = {
        line: FAR * sum(x >= chance for x in chances.values()) for line, chance in chances.items()
    }
    mean = mean_at(far)
    slopes = {line: mean_at(far | {line: far[line] + 1}) - mean for line in far}
    base = mean - sum(slopes[line] * far[line] for line in far)
    if mean_at(dict.fromkeys(far, least)) != base + least * sum(slopes.values()):
        raise InputError(
            f"Which line of {priced.bet.name} is paid would change with the pays, so they cannot "
            "be searched. Make its lines exclusive, or try each table with 'exact sheet --pays'."
        )
    return base, slopes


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


class _Ways(NamedTuple):
    """Ways to pay some of the lines."""

    picks: Array  # [way, line]: the index of each line's pay among the choices
    totals: Array  # what they add to the mean, in whole units
    costs: Array  # their unroundness


class _Search:
    """Meets in the middle: the commoner lines' pays are matched with a sorted list of the rest."""

    def __init__(
        self,
        priced: Price,
        lines: list[int],
        choices: list[Fraction],
        low: Fraction,
        high: Fraction,
    ) -> None:
        chances = {line: priced._where_holds(line)[1] for line in lines}
        base, slopes = _linear_mean(priced, chances, choices[0])
        self._order = sorted(lines, key=lambda line: -chances[line])
        self._groups = [len(list(x)) for _, x in groupby(self._order, chances.__getitem__)]
        self._costs = np.array(list(map(_unroundness, choices)))

        amounts = np.array([[slopes[line] * pay for pay in choices] for line in self._order])
        scale = lcm(*(amount.denominator for amount in amounts.flat))
        whole = amounts * scale // 1
        self._low, self._high = ceil((-high - base) * scale), floor((-low - base) * scale)
        # No table past the first simple one above the range can be in it, or be the nearest.
        simple = np.array([whole[:n, 0].sum() + whole[n:].sum(axis=0) for n in range(len(lines))])
        self._ceiling = min(simple[simple > self._high], default=max(self._high, 0))
        fits = (len(lines) + 2) * (self._ceiling + abs(self._low) + abs(self._high)) < INT64_LIMIT
        self._amounts = np.minimum(whole, self._ceiling + 1).astype(np.int64 if fits else object)

    def _ways(self, first: int, groups: list[int]) -> _Ways:
        """For groups of so many lines, from the first. Equally rare lines may pay in any order."""
        picks, totals = np.zeros((1, 0), np.int16), np.zeros(1, self._amounts.dtype)
        choices = np.arange(len(self._costs), dtype=np.int16)
        for start, stop in pairwise(accumulate(groups, initial=first)):
            for line in range(start, stop):
                if len(totals) * len(choices) > 10 * MOST_HALVES:
                    raise _too_many()
                least = self._amounts[line] + self._amounts[stop:].sum(axis=0)
                allowed = choices >= picks[:, : start - first].max(axis=1, initial=0)[:, None]
                ways, pick = np.nonzero(allowed & (least <= self._ceiling - totals[:, None]))
                if len(ways) > MOST_HALVES:
                    raise _too_many()
                picks = np.column_stack([picks[ways], choices[pick]])
                totals = totals[ways] + self._amounts[line, pick]
        return _Ways(picks, totals, self._costs[picks].sum(axis=1))

    def _matches(self, common: _Ways, rare: _Ways) -> Iterator[tuple[Array, Array]]:
        """Ways for the commoner lines by cost, with equally round ones for the rest by total."""
        by_cost, by_total = (np.argsort(x, kind="stable") for x in (common.costs, rare.totals))
        highest = common.picks.max(axis=1)[by_cost]
        lowest = rare.picks.min(axis=1, initial=len(self._costs))[by_total]
        for cost in np.unique(rare.costs):
            alike = rare.costs[by_total] == cost
            others, their_lowest = by_total[alike], lowest[alike]
            for pick in np.unique(highest):
                yield by_cost[highest == pick], others[their_lowest >= pick]

    def run(self) -> tuple[int, list[list[int]]]:
        """How many tables are in the range; and the roundest of them, or else the nearest."""
        sizes = list(accumulate(self._groups))
        split = min(range(len(sizes)), key=lambda x: abs(sizes[x] - 0.55 * sizes[-1]))
        common = self._ways(0, self._groups[: split + 1])
        rare = self._ways(sizes[split], self._groups[split + 1 :])
        count, beside = 0, []
        within: list[tuple[int, int]] = []
        for ways, others in self._matches(common, rare):
            totals, rest = common.totals[ways], rare.totals[others]
            starts = np.searchsorted(rest, self._low - totals, "left")
            stops = np.maximum(starts, np.searchsorted(rest, self._high - totals, "right"))
            count += int((stops - starts).sum())
            runs = np.flatnonzero(starts < stops)
            pairs = ((ways[x], other) for x in runs for other in others[starts[x] : stops[x]])
            within += islice(pairs, MOST_KEPT)
            for ends, best in () if count else ((stops, np.argmin), (starts - 1, np.argmax)):
                if len(held := np.flatnonzero((ends >= 0) & (ends < len(others)))):
                    index = held[best(totals[held] + rest[ends[held]])]
                    beside.append((ways[index], others[ends[index]]))

        ways, others = np.array(within or beside, np.intp).T
        past_middle = 2 * (common.totals[ways] + rare.totals[others]) - self._low - self._high
        kept = np.argsort(abs(past_middle), kind="stable")
        if count:
            costs = common.costs[ways] + rare.costs[others]
            kept = kept[np.argsort(costs[kept], kind="stable")[:MOST_KEPT]]
        else:
            kept = kept[np.unique(past_middle[kept] > 0, return_index=True)[1]]  # one a side
        picks = np.hstack([common.picks[ways[kept]], rare.picks[others[kept]]])
        return count, picks[:, np.argsort(self._order)].tolist()


def _too_many() -> InputError:
    return InputError(
        "There are too many pay tables to search for so many lines. Give fewer pays to choose "
        f"from, as in {argument('from_', '2,5,10,25,50,100')}."
    )
