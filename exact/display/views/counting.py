"""Counting tags, the worth of a count by depth, and simulated shoes."""

from typing import Any

from exact.analyses.counting.depth import Count, Depth
from exact.analyses.counting.simulate import Simulation
from exact.analyses.counting.systems import BestTags, System
from exact.display.report import Cell, Report, Table, decimal, percent
from exact.display.views import inputs
from exact.display.views.bets import removal_table
from exact.display.views.odds import pays_text


def _tags_text(system: System) -> str:
    return " ".join(f"{card}={tag}" for card, tag in system.tags.items() if tag) or "all 0"


def _system_data(system: System) -> dict[str, Any]:
    return {
        "tags": system.tags,
        "betting_correlation": system._correlation,
        "turning_count": system.turning_count,
    }


def best_tags(shown: BestTags) -> Report:
    systems = Table(
        "The best balanced tags",
        ["Level", "Tags", "Betting correlation", "Turning count"],
        [
            [str(x.level), _tags_text(x), decimal(x._correlation, 4), decimal(x.turning_count, 2)]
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
        "systems": list(map(_system_data, shown.systems)),
    }
    tables = [edge, removal_table(shown.effects_of_removal), systems]
    return Report(
        f"Counting {shown.bet.name}", inputs.facts(shown.shoe, shown.tableau), tables, data
    )


def _setup(shown: Count | Simulation) -> tuple[dict[str, str], dict[str, Any]]:
    facts = inputs.facts(shown.shoe, shown.tableau) | {"Pays": pays_text(shown.bet)}
    data = inputs.data(shown.shoe, shown.tableau) | {"name": shown.bet.name}
    if shown.system is None:
        facts["Bet"] = "one unit whenever the unseen cards favour it (perfect play)"
        return facts, data | {"perfect": True}
    facts["Tags"] = _tags_text(shown.system)
    facts["Bet"] = f"one unit at a true count of {shown.trigger} or more"
    return facts, data | {"perfect": False, "trigger": shown.trigger} | _system_data(shown.system)


def _depth_data(depth: Depth) -> dict[str, Any]:
    return vars(depth) | {"advantage": depth.advantage}


def count(shown: Count) -> Report:
    facts, data = _setup(shown)
    table = Table(
        "",
        ["Cards left", "Bet frequency", "Advantage when betting", "Units per coup dealt"],
        [
            [x.left, percent(x.bet_frequency), percent(x.advantage), decimal(x.gain, 10)]
            for x in shown.depths
        ],
    )
    data |= _depth_data(shown.depths[0]) if len(shown.depths) == 1 else {}
    return Report(
        f"Counting {shown.bet.name}",
        facts,
        [table],
        data | {"depths": list(map(_depth_data, shown.depths))},
        [
            "The cards left are a random subset of the shoe. That is not quite where real coups "
            "start, since the cards dealt decide each coup's length. "
            "'exact simulate' deals real shoes."
        ],
    )


def simulation(shown: Simulation) -> Report:
    facts, data = _setup(shown)
    burn = (
        "one card is shown and its value burned"
        if shown.burn == "value"
        else f"{shown.burn} burned"
    )
    facts["Dealing"] = (
        f"{burn}; once a coup leaves {shown.cut} cards or fewer, {shown.extra_coups} more "
        f"{'is' if shown.extra_coups == 1 else 'are'} dealt"
    )
    facts["Sample"] = f"{shown.shoes:,} shoes, seed {shown.seed}"
    rows: list[list[Cell]] = [
        ["Coups per shoe", decimal(shown.coups_per_shoe)],
        ["Bet frequency", percent(shown.bet_frequency)],
        ["Advantage when betting", percent(shown.advantage)],
        ["Units per shoe", decimal(shown.gain_per_shoe)],
        ["Units per 100 coups", decimal(shown.gain_per_100_coups)],
    ]
    own = ("bet", "shoe", "tableau", "system", "trigger")
    data |= {key: value for key, value in vars(shown).items() if key not in own}
    data["warnings"] = shown.warnings
    return Report(
        f"Counting {shown.bet.name} over whole shoes",
        facts,
        [Table("", ["Figure", "Value"], rows)],
        data,
        ["Each bet is scored by its exact expected return, given the cards seen."],
        shown.warnings,
    )
