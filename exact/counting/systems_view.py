"""The best counting tags."""

from typing import Any

from exact.bets.bet import pays_text
from exact.counting.strategy import (
    WORTH_COLUMNS,
    depth_data,
    system_data,
    tags_text,
    worth_cells,
)
from exact.counting.systems import TURNING_PLACES, BestTags, System, correlation
from exact.display.cells import Cell, decimal, percent
from exact.display.report import Report, Table
from exact.game import inputs
from exact.pricing.price import removal_table

_MANY_COUPS = 100_000


def best_tags_report(shown: BestTags) -> Report:
    edge: list[Cell] = [shown.bet.name, pays_text(shown.bet), percent(shown.house_edge)]
    tables = [
        Table("", ["Bet", "Pays", "House edge"], [edge]),
        removal_table(shown.effects_of_removal),
    ]
    if shown.systems:
        tables.append(_systems_table(shown.systems))
    if any(system.worth for system in shown.systems):
        tables.append(_worth_table(shown.systems))
    data = inputs.data(shown.shoe, shown.tableau) | {
        "name": shown.bet.name,
        "house_edge": shown.house_edge,
        "effects_of_removal": shown.effects_of_removal,
        "systems": list(map(_suggestion_data, shown.systems)),
    }
    facts = inputs.facts(shown.shoe, shown.tableau)
    return Report(f"Counting {shown.bet.name}", facts, tables, _notes(shown), data=data)


def _suggestion_data(system: System) -> dict[str, Any]:
    return system_data(system) | {"worth": system.worth and depth_data(system.worth)}


def _systems_table(systems: tuple[System, ...]) -> Table:
    rows = [
        [
            str(system.level),
            tags_text(system),
            decimal(correlation(system), 4),
            decimal(system.turning_count, TURNING_PLACES),
        ]
        for system in systems
    ]
    return Table(
        "The best balanced tags",
        ["Level", "Tags", "Betting correlation", "Turning count"],
        rows,
        "The turning count is the true count at which the bet is fair if effects simply add up.",
    )


def _worth_table(systems: tuple[System, ...]) -> Table:
    worths = {str(system.level): system.worth for system in systems if system.worth}
    rows = [[level, *worth_cells(worth)] for level, worth in worths.items()]
    (left,) = {worth.left for worth in worths.values()}
    title = f"Betting from the turning count up, with {left:,} cards left"
    return Table(title, ["Level", *WORTH_COLUMNS], rows)


def _notes(shown: BestTags) -> list[str]:
    if not shown.systems:
        return [_why_no_tags(shown)]
    notes = []
    worths = [system.worth for system in shown.systems if system.worth]
    if worths and all(float(worth.gain) < 1 / _MANY_COUPS for worth in worths):
        notes.append(
            f"No count wins here: with {worths[0].left:,} cards left, each of these loses from its "
            f"turning count up, or gains under one unit in {_MANY_COUPS:,} coups."
        )
    if len(worths) < len(shown.systems):
        notes.append(
            "A count has no worth shown if it has no turning count in this shoe, or if working it "
            "out would take too long."
        )
    notes.append("'exact protect' finds the best trigger, and what it wins over whole shoes.")
    return notes


def _why_no_tags(shown: BestTags) -> str:
    reason = "no balanced tags rise with this bet's effects of removal"
    if len(set(shown.effects_of_removal.values())) == 1:
        reason = "every card has the same effect of removal, so no tags can follow this bet"
    return (
        f"No count wins: {reason}. A bettor who knows all the unseen cards may still gain, and "
        "'exact simulate --perfect' says how much."
    )
