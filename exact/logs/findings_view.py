"""What the audit of a log found: alone, or at the end of its rows."""

from collections import defaultdict
from dataclasses import asdict, fields
from typing import Any

from exact.common.errors import how_many, some_of
from exact.display.cells import Cell, decimal, percent
from exact.display.report import Prose, Report, Table
from exact.game import inputs
from exact.game.tableau import spans
from exact.logs.checks.coverage import CELLS, TableauCell
from exact.logs.checks.evidence import ONE_IN
from exact.logs.checks.fairness import Fairness, FairnessTest
from exact.logs.checks.winnings import Winnings
from exact.logs.findings import Findings, Setting, setting_of
from exact.logs.problems import NO_CARDS, Problem
from exact.pricing.price import large
from exact.pricing.shoes.row_figures import optional_odds_data, pays_facts

_MOST_NAMED = 4  # suspect tests, in the verdict
_MOST_IN_TABLE = 1000  # problems
_FEWEST_CHANGES = 20  # of a stake, in which a counter is likely to show
_IN_FULL = 10**7  # odds from here on are given as a power of ten
_ROUNDED = "Figures with ~ are sums of exact figures, taken in floats. JSON gives the error bounds."


def problem_place(problem: Problem, unit: str) -> str:
    """Where a problem is, in the log's own terms. Our own count follows if it differs."""
    labels = {"table": problem.table, "shoe": problem.shoe}
    parts = [f"{name} {label}" for name, label in labels.items() if label]
    if problem.number in ("", str(problem.coup)):
        parts.append(f"coup {problem.coup}")
    else:
        parts.append(f"coup {problem.number} (no. {problem.coup} in the log)")
    text = ", ".join([*parts, f"{unit} {problem.line}"])
    return text[0].upper() + text[1:]


def opening(title: str, setting: Setting) -> Report:
    """What heads any report on a log. A warning that it may be misread comes first."""
    rules = setting.game.rules
    facts = {}
    if setting.misread:
        facts["Warning"] = setting.misread
    facts |= {"File": setting.name, "Read as": setting.layout}
    facts |= inputs.facts(setting.shoe, rules)
    if setting.later_shoes != setting.shoe:
        facts["Later shoes"] = str(setting.later_shoes)
    data = {"layout": setting.layout} | inputs.data(setting.shoe, rules)
    return Report(title, facts | pays_facts(setting.game), [], data=data)


def summary_lines(findings: Findings) -> list[str]:
    """A verdict; the causes, with the coups that have no cards last; then any suspicion."""
    coups = how_many(findings.coups, "coup")
    lines = [f"No problems in {coups}."]
    if findings.warnings:  # which may say that the pays, or the winners, went unchecked
        which = "warning" if len(findings.warnings) == 1 else "warnings"
        lines = [f"No problems in {coups}, but see the {which}."]
    if findings.faulty:
        lines = [f"Problems in {findings.faulty:,} of {coups}, by cause:"]
    for cause, count in findings.causes.items():
        if cause != NO_CARDS:
            lines.append(f"{cause}: {how_many(count, 'coup')}")
    if count := findings.causes.get(NO_CARDS, 0):
        lines.append(f"{NO_CARDS}: {how_many(count, 'coup')}, whose cards stay in the shoe, unseen")
    if findings.fairness.suspect:
        lines.append(f"The shoe is SUSPECT: {_suspect_names(findings.fairness)}.")
    for winnings in findings.winnings.values():
        if winnings.follows_edge:
            lines.append(f"Stakes on {winnings.bet.name} rose with the edge, as a counter's do.")
    return lines


def _suspect_names(fairness: Fairness) -> str:
    tests = sorted(fairness.tests, key=lambda test: test.chance_at_most)
    return some_of([_departure(test) for test in tests if test.suspect], _MOST_NAMED)


def _departure(test: FairnessTest) -> str:
    if test.expected is None:
        return "runs of cards repeat"
    if test.observed > test.expected.value:
        return f"{test.name} (too often)"
    return f"{test.name} (too seldom)"


def _finding(test: FairnessTest) -> str:
    if not test.suspect:
        return "passes"
    one_in = test.chance_at_most.denominator
    if one_in >= _IN_FULL:
        return f"SUSPECT, 1 in 10^{len(str(one_in)) - 1}"
    return f"SUSPECT, 1 in {one_in:,}"


def _fairness_table(fairness: Fairness) -> Table:
    rows: list[list[Cell]] = [
        [test.name, test.trials, test.observed, decimal(test.expected, 1), _finding(test)]
        for test in fairness.tests
    ]
    verdict = "Nothing is suspect."
    if fairness.suspect:
        verdict = 'The shoe is suspect: at most "1 in" so many fair logs have a test that far out.'
    level = f"At most 1 fair log in {ONE_IN:,} is called suspect, by all these tests together."
    note = " ".join([verdict, level, *fairness.limits])
    return Table("Fairness", ["Test", "Trials", "Observed", "Expected", "Finding"], rows, note)


def _repeats_table(fairness: Fairness) -> Table:
    rows = [[repeat.coup, repeat.earlier_coup, repeat.cards] for repeat in fairness.repeats]
    return Table("Repeated runs of cards", ["From coup", "As from coup", "Cards"], rows)


def _winnings_table(all_winnings: list[Winnings]) -> Table:
    rows: list[list[Cell]] = []
    for each in all_winnings:
        amounts = (each.staked, each.actual, each.expected, each.standard_deviation)
        rows.append([each.bet.name, each.bets, *(large(amount) for amount in amounts)])
    note = "No stake is seen to follow the edge, as a counter's would."
    if any(each.follows_edge for each in all_winnings):
        note = ""
    elif max((each.stake_changes for each in all_winnings), default=0) < _FEWEST_CHANGES:
        note = "The stakes change too seldom to tell whether they follow the edge."
    return Table("Winnings", ["Bet", "Bets", "Staked", "Won", "Expected", "Std dev"], rows, note)


def _stakes_table(all_winnings: list[Winnings]) -> Table:
    rows: list[list[Cell]] = []
    for each in all_winnings:
        if each.follows_edge:
            edges = [percent(each.edge_as_staked), percent(each.edge_of_coups)]
            rows.append([each.bet.name, *edges, each.stake_changes, each.changes_with_edge])
    columns = ["Bet", "Edge as staked", "Edge of all coups", "Changes of stake", "With the edge"]
    note = "A counter's stake rises as the bet grows better, and falls as it grows worse."
    return Table("Stakes that follow the edge", columns, rows, note)


def _coverage_table(missed: tuple[TableauCell, ...]) -> Table:
    thirds = defaultdict(list)
    for cell in missed:
        thirds[cell.banker_total].append(cell.player_third)
    rows = []
    for total, against in thirds.items():
        values = [third for third in against if third is not None]
        parts = [spans(values)] if values else []
        if None in against:
            parts.append("none")
        rows.append([str(total), ", ".join(parts)])
    title = f"Cells of the tableau never reached: {len(missed)} of {len(CELLS)}"
    return Table(title, ["Banker's total", "Player's third card"], rows)


def _tables(findings: Findings) -> list[Table]:
    winnings = list(findings.winnings.values())
    tables = [
        _fairness_table(findings.fairness),
        _repeats_table(findings.fairness),
        _winnings_table(winnings),
        _stakes_table(winnings),
        _coverage_table(findings.cells_not_reached),
    ]
    return [table for table in tables if table.rows]


def _members(record: FairnessTest | Winnings) -> dict[str, Any]:
    """Unlike `asdict`, this leaves a number whole."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


def findings_data(findings: Findings) -> dict[str, Any]:
    fairness = findings.fairness
    winnings = {}
    for key, each in findings.winnings.items():
        winnings[key] = {"name": each.bet.name} | _members(each)
        del winnings[key]["bet"]
    return {
        "next": optional_odds_data(findings.next),
        "warnings": findings.warnings,
        "causes": findings.causes,
        "coups_read": findings.coups,
        "fairness": {
            "suspect": fairness.suspect,
            "tests": [_members(test) | {"suspect": test.suspect} for test in fairness.tests],
            "repeats": list(map(asdict, fairness.repeats)),
            "limits": fairness.limits,
        },
        "winnings": winnings,
        "cells_not_reached": list(map(asdict, findings.cells_not_reached)),
    }


def _notes(findings: Findings) -> list[str]:
    """What is said in place of a table that has no rows."""
    notes = [] if findings.fairness.tests else list(findings.fairness.limits)
    if not findings.cells_not_reached:
        notes.append(f"All {len(CELLS)} cells of the tableau were reached.")
    return notes


def ending(findings: Findings) -> list[Prose | Table]:
    verdict, *details = summary_lines(findings)
    notes = _notes(findings)
    if findings.fairness.tests or findings.winnings:
        notes.append(_ROUNDED)
    warnings = [f"Warning: {warning}" for warning in findings.warnings]
    return [Prose(verdict, details), *_tables(findings), *map(Prose, [*notes, *warnings])]


def _problems_table(findings: Findings, unit: str) -> Table:
    """Coups with no cards are only counted, so that they do not bury real faults."""
    problems = [problem for problem in findings.problems if problem.cause != NO_CARDS]
    rows = [[problem_place(each, unit), each.message] for each in problems[:_MOST_IN_TABLE]]
    note = ""
    if len(problems) > _MOST_IN_TABLE:
        note = f"These are the first {_MOST_IN_TABLE:,}. The report with rows has them all."
    return Table("Problems", ["Where", "Problem"], rows, note)


def findings_report(findings: Findings) -> Report:
    setting = setting_of(findings)
    head = opening("Audit of a log", setting)
    tables = [Table("", ["Findings"], [[line] for line in summary_lines(findings)])]
    problems = _problems_table(findings, setting.unit)
    if problems.rows:
        tables.append(problems)
    data = head.data | findings_data(findings)
    data["problems"] = list(map(asdict, findings.problems))
    data["problems_not_listed"] = findings.problems_not_listed
    tables += _tables(findings)
    warnings = [warning for warning in findings.warnings if warning != setting.misread]
    return Report(head.title, head.facts, tables, _notes(findings), warnings, data=data)
