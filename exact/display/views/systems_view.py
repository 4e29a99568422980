"""The best counting tags."""

from typing import Any

from exact.analyses.counting.systems import BestTags, System
from exact.display.registry import view
from exact.display.report import Report, Table, decimal, percent
from exact.display.views import inputs
from exact.display.views.bet_view import pays_text
from exact.display.views.removal import draw_removal, removal_table


def tags_text(system: System) -> str:
    return " ".join(f"{card}={tag}" for card, tag in system.tags.items() if tag) or "all 0"


def system_data(system: System) -> dict[str, Any]:
    return {
        "tags": system.tags,
        "betting_correlation": system._correlation,
        "turning_count": system.turning_count,
    }


@view(BestTags, plot=draw_removal)
def best_tags_report(shown: BestTags) -> Report:
    systems = Table(
        "The best balanced tags",
        ["Level", "Tags", "Betting correlation", "Turning count"],
        [
            [str(x.level), tags_text(x), decimal(x._correlation, 4), decimal(x.turning_count, 2)]
            for x in shown.systems
        ],
        "The turning count is the true count at which the bet is fair if effects simply add up. "
        "Give --tags and --trigger for the exact worth of a count.",
    )
    edge = Table(
        "",
        ["Bet", "Pays", "House edge"],
        [[shown.bet.name, pays_text(shown.bet), percent(shown.house_edge)]],
    )
    data = inputs.data(shown.shoe, shown.tableau) | {
        "name": shown.bet.name,
        "house_edge": shown.house_edge,
        "effects_of_removal": shown.effects_of_removal,
        "systems": list(map(system_data, shown.systems)),
    }
    tables = [edge, removal_table(shown.effects_of_removal), systems]
    return Report(
        f"Counting {shown.bet.name}", inputs.facts(shown.shoe, shown.tableau), tables, data
    )
