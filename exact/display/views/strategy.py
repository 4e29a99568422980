"""How a count and a simulation state the strategy that was played."""

from typing import Any

from exact.analyses.counting.depth import Count
from exact.analyses.counting.simulate import Simulation
from exact.display.views import inputs
from exact.display.views.bet_view import pays_text
from exact.display.views.systems_view import system_data, tags_text


def strategy_setup(shown: Count | Simulation) -> tuple[dict[str, str], dict[str, Any]]:
    facts = inputs.facts(shown.shoe, shown.tableau) | {"Pays": pays_text(shown.bet)}
    data = inputs.data(shown.shoe, shown.tableau) | {"name": shown.bet.name}
    if shown.system is None:
        facts["Bet"] = "one unit whenever the unseen cards favour it (perfect play)"
        return facts, data | {"perfect": True}
    facts["Tags"] = tags_text(shown.system)
    facts["Bet"] = f"one unit at a true count of {shown.trigger} or more"
    return facts, data | {"perfect": False, "trigger": shown.trigger} | system_data(shown.system)
