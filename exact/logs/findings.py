"""What the audit of a whole log found, and its report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from exact.common.errors import how_many, listed, some_of
from exact.display.cells import Cell, decimal, money, percent
from exact.display.report import Part, Prose, Report, Table
from exact.display.shown import Shown
from exact.game import inputs
from exact.game.shoe import Shoe
from exact.game.tableau import TOTALS, VALUES, spans
from exact.logs.coups import NO_CARDS
from exact.logs.fairness import ONE_IN, Fairness, FairnessTest
from exact.logs.pays import TotalWinnings, Winnings
from exact.pricing.many import ODDS_KEYS, Game
from exact.pricing.odds import Odds

_MOST_IN_TABLE = 1000  # problems
_FEWEST_CHANGES = 20  # of a stake, in which a counter is likely to show


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong with a `coup`, which is numbered from 1 through the whole log.

    `line` is its line, row or record, or that of a wrong pay. The `message` is the `cause`, by
    which problems are summed up, with the particulars. The rest are the log's own labels.
    """

    coup: int
    line: int
    cause: str
    message: str
    table: str = ""
    shoe: str = ""
    number: str = ""
    _hands: str = field(default="", repr=False, compare=False)

    def _place(self, unit: str) -> str:
        """Where it is, in the log's own terms. Our own count follows if it differs."""
        coup = f"coup {self.coup}"
        if self.number not in ("", str(self.coup)):
            coup = f"coup {self.number} (no. {self.coup} from the start)"
        labels = [self.table and f"table {self.table}", self.shoe and f"shoe {self.shoe}"]
        text = ", ".join([*filter(None, labels), coup, f"{unit} {self.line}"])
        return text[0].upper() + text[1:]


@dataclass(frozen=True)
class TableauCell:
    """Banker's two-card total, and the value of Player's third card or None if Player stood."""

    banker_total: int
    player_third: int | None


CELLS = tuple(TableauCell(total, third) for total in TOTALS for third in (*VALUES, None))


@dataclass(frozen=True)
class Setting:
    """The log, how it was read, and the game that it is held to."""

    name: str
    unit: str
    layout: str
    shoe: Shoe
    later_shoes: Shoe
    game: Game

    _json = ("layout", "shoe", "tableau?=game.rules._variant")

    def facts(self) -> dict[str, str]:
        facts = {"File": self.name, "Read as": self.layout}
        facts |= inputs.facts(self.shoe, self.game.rules)
        if self.later_shoes != self.shoe:
            facts["Later shoes"] = str(self.later_shoes)
        return facts | self.game.pays_facts()


@dataclass(frozen=True, repr=False)
class Findings(Shown):
    """The audit of a whole log, without its rows. It is a `Track`'s `summary`.

    Of its `coups`, so many are `faulty`, and `causes` counts those with each kind of problem.
    `problems` has the first 10,000, and as many again for coups with no cards. `winnings` is by the
    bet's key. `warnings` say what went unchecked, and `notes` what else bears on the figures.
    `next` has the odds of the coup after the last one logged, at its table.
    """

    coups: int
    faulty: int
    causes: dict[str, int]
    problems: tuple[Problem, ...]
    problems_not_listed: int
    fairness: Fairness
    winnings: dict[str, Winnings]
    total_winnings: TotalWinnings | None
    cells_not_reached: tuple[TableauCell, ...]
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    next: Odds | None
    _setting: Setting = field(compare=False)

    _json = ("*_setting", "*_found", "problems", "problems_not_listed")

    @property
    def _found(self) -> dict[str, object]:
        """What its JSON shares with that of the rows."""
        keys = ("warnings", "notes", "causes", "fairness", "winnings", "cells_not_reached")
        total = {"total_winnings": self.total_winnings} if self.total_winnings else {}
        first = {"next": self.next or dict.fromkeys(ODDS_KEYS), "coups_read": self.coups}
        return {**total, **first, **{key: getattr(self, key) for key in keys}}

    def __repr__(self) -> str:
        suspect = self.fairness.suspect
        return f"Findings(coups={self.coups}, faulty={self.faulty}, suspect={suspect})"

    def _lines(self) -> list[str]:
        """A verdict; the causes, with the coups that have no cards last; then any suspicion."""
        coups = how_many(self.coups, "coup")
        lines = [f"No problems in {coups}."]
        if self.faulty:
            lines = [f"Problems in {self.faulty:,} of {coups}, by cause:"]
        elif self.warnings:
            which = "warning" if len(self.warnings) == 1 else "warnings"
            lines = [f"No problems in {coups}, but not all could be checked: see the {which}."]
        for cause, count in sorted(self.causes.items(), key=lambda each: each[0] == NO_CARDS):
            more = ", whose cards stay in the shoe, unseen" if cause == NO_CARDS else ""
            lines.append(f"{cause}: {how_many(count, 'coup')}{more}")
        tests = sorted(self.fairness.tests, key=lambda test: test.chance_at_most)
        if suspect := [_departure(test) for test in tests if test.suspect]:
            lines.append(f"The shoe is SUSPECT: {some_of(suspect, 4)}.")
        following = (each.bet.name for each in self.winnings.values() if each.follows_edge)
        return lines + [f"Stakes on {x} rose with the edge, as a counter's do." for x in following]

    def _total(self) -> Iterator[Table]:
        if total := self.total_winnings:
            amounts = money(total.staked), money(total.actual), money(total.expected)
            yield Table(
                "Total winnings",
                ["Bets", "Staked", "Won", "Expected", "Chance of winning as much"],
                [["All", *amounts, percent(total.chance_at_least)]],
                "That is the chance that the same stakes win at least as much with no advantage, "
                "each coup being independent and off the top.",
            )

    def _details(self) -> Iterator[Part]:
        tables = [*_winnings_tables(list(self.winnings.values())), *_fairness_tables(self.fairness)]
        missed = _coverage_table(self.cells_not_reached)
        if len(self.cells_not_reached) < len(CELLS):  # or else there were no draws to check
            tables.append(missed)
        yield from (table for table in tables if table.rows)
        yield from map(Prose, () if self.fairness.tests else self.fairness.limits)
        if not missed.rows:
            yield Prose(f"All {len(CELLS)} cells of the tableau were reached.")
        yield from map(Prose, self.notes)

    def _report(self) -> Report:
        # Coups with no cards are only counted, so that they do not bury real faults.
        problems = [problem for problem in self.problems if problem.cause != NO_CARDS]
        rows = [[x._place(self._setting.unit), x.message] for x in problems[:_MOST_IN_TABLE]]
        note = f"These are the first {_MOST_IN_TABLE:,}. The report with rows has them all."
        parts: list[Part] = [*self._total(), Table("", ["Findings"], [[x] for x in self._lines()])]
        if rows:
            note *= len(problems) > len(rows)
            parts.append(Table("Problems", ["Where", "Problem"], rows, note))
        parts += self._details()
        return Report("Audit of a log", self._setting.facts(), parts, (), self.warnings)


def _departure(test: FairnessTest) -> str:
    if test.expected is None:
        return "runs of cards repeat"
    if test.kind == "card" and abs(test.observed - test.expected.value) < test.expected.value**0.5:
        return f"{test.name} (too {'early' if test._is_high else 'late'} in the shoe)"
    return f"{test.name} (too {'often' if test._is_high else 'seldom'})"


def _test_row(test: FairnessTest) -> list[Cell]:
    one_in = test.chance_at_most.denominator
    odds = f"{one_in:,}" if one_in < 10**7 else f"10^{len(str(one_in)) - 1}"
    finding = f"SUSPECT, 1 in {odds}" if test.suspect else "passes"
    return [test.name, test.trials, test.observed, decimal(test.expected, 1), finding]


def _fairness_tables(fairness: Fairness) -> Iterator[Table]:
    """The tests that pass are folded into one line, but for CSV and data frames."""
    columns = ["Test", "Trials", "Observed", "Expected", "Finding"]
    in_full = Table("Fairness", columns, list(map(_test_row, fairness.tests)))
    rows = [_test_row(test) for test in fairness.tests if test.suspect]
    passing = [test for test in fairness.tests if not test.suspect]
    notes = [f"At most 1 fair log in {ONE_IN:,} is called suspect, by all these tests together."]
    if passing:
        kinds = listed(dict.fromkeys(f"{test.kind}s" for test in passing))
        folded = f"{how_many(len(passing), 'other test' if rows else 'test')} of {kinds} passed."
        if rows:
            notes.insert(0, folded)
        else:
            columns, rows = ["Fairness"], [[f"Nothing is suspect: {folded}"]]
    notes += fairness.limits
    yield Table("Fairness" * (len(columns) > 1), columns, rows, " ".join(notes), in_full=in_full)
    repeats = [[repeat.coup, repeat.earlier_coup, repeat.cards] for repeat in fairness.repeats]
    yield Table("Repeated runs of cards", ["From coup", "As from coup", "Cards"], repeats)


def _winnings_tables(winnings: list[Winnings]) -> Iterator[Table]:
    rows, following = list[list[Cell]](), list[list[Cell]]()
    for each in winnings:
        amounts = money(each.staked), money(each.actual), money(each.expected)
        rows.append([each.bet.name, each.bets, *amounts, money(each.standard_deviation)])
        if each.follows_edge:
            edges = percent(each.edge_as_staked), percent(each.edge_of_coups)
            following.append([each.bet.name, *edges, each.stake_changes, each.changes_with_edge])
    note = "No stake is seen to follow the edge, as a counter's would."
    if all(each.stake_changes < _FEWEST_CHANGES for each in winnings):
        note = "Stakes and edges change too seldom to tell whether one follows the other."
    columns = ["Bet", "Bets", "Staked", "Won", "Expected", "Std dev"]
    yield Table("Winnings", columns, rows, "" if following else note)
    columns = ["Bet", "Edge as staked", "Edge of all coups", "Changes of stake", "With the edge"]
    note = "A counter's stake rises as the bet grows better, and falls as it grows worse."
    yield Table("Stakes that follow the edge", columns, following, note)


def _coverage_table(missed: tuple[TableauCell, ...]) -> Table:
    rows = []
    for total, cells in groupby(missed, lambda cell: cell.banker_total):
        thirds = [cell.player_third for cell in cells]
        values = spans([third for third in thirds if third is not None])
        rows.append([str(total), ", ".join(filter(None, [values, "none" * (None in thirds)]))])
    title = f"Cells of the tableau never reached: {len(missed)} of {len(CELLS)}"
    return Table(title, ["Banker's total", "Player's third card"], rows)
