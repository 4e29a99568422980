"""How the reports on counting state the strategy that was played, and the dealing."""

from typing import Any

from exact.bets.bet import number_text, pays_text
from exact.counting.depth import Count
from exact.counting.simulate import Simulation
from exact.counting.systems import System, correlation
from exact.counting.tags import shortest_labels
from exact.counting.worth import Depth
from exact.display.cells import Cell, decimal, percent
from exact.game import inputs
from exact.game.coup import results_text

WORTH_COLUMNS = ("Bet frequency", "Advantage when betting", "Units per coup dealt")


def tags_text(system: System) -> str:
    tags = shortest_labels(system.tags)
    return " ".join(f"{label}={number_text(tag)}" for label, tag in tags.items()) or "all 0"


def system_data(system: System) -> dict[str, Any]:
    return {
        "tags": system.tags,
        "betting_correlation": correlation(system),
        "turning_count": system.turning_count,
    }


def worth_cells(depth: Depth) -> list[Cell]:
    """The figures under WORTH_COLUMNS."""
    return [percent(depth.bet_frequency), percent(depth.advantage), decimal(depth.gain, 10)]


def depth_data(depth: Depth) -> dict[str, Any]:
    return {
        "left": depth.left,
        "bet_frequency": depth.bet_frequency,
        "gain": depth.gain,
        "advantage": depth.advantage,
    }


def _is_perfect(shown: Count | Simulation) -> bool:
    if isinstance(shown, Simulation):
        return shown.perfect
    return shown.system is None


def when_text(shown: Count | Simulation) -> str:
    """When the bet is made, as the end of a sentence."""
    if _is_perfect(shown):
        return "whenever the unseen cards favour it (perfect play)"
    if shown.trigger is not None:
        count = "running" if shown.running_count else "true"
        return f"at a {count} count of {number_text(shown.trigger)} or more"
    if isinstance(shown, Simulation) and shown.after:
        return f"whenever the latest results are {results_text(shown.after)}"
    return "on every coup"


def strategy_facts(shown: Count | Simulation) -> dict[str, str]:
    facts = inputs.facts(shown.shoe, shown.tableau)
    facts["Pays"] = pays_text(shown.bet)
    if shown.system is not None:
        facts["Tags"] = tags_text(shown.system)
    facts["Bet"] = f"one unit {when_text(shown)}"
    return facts


def strategy_data(shown: Count | Simulation) -> dict[str, Any]:
    data = inputs.data(shown.shoe, shown.tableau)
    data["name"] = shown.bet.name
    data["perfect"] = _is_perfect(shown)
    if shown.system is not None:
        data["trigger"] = shown.trigger
        data["running_count"] = shown.running_count
        data |= system_data(shown.system)
    data["warnings"] = shown.warnings
    return data


def dealing_text(burn: int | str, cut: str, extra_coups: int) -> str:
    """`cut` names the number of cards behind the cut card."""
    burning = f"{burn} burned"
    if burn == "value":
        burning = "one card is shown and its value burned"
    verb = "is" if extra_coups == 1 else "are"
    return f"{burning}; once a coup leaves {cut} or fewer, {extra_coups} more {verb} dealt"
