"""The worth of a count, by the number of cards left."""

from typing import Any

from exact.analyses.counting.depth import Count, Depth
from exact.display.drawing import Picture, stacked_panels
from exact.display.registry import view
from exact.display.report import Report, Table, decimal, percent
from exact.display.views.strategy import strategy_setup


def draw_count(count: Count) -> Picture:
    how = "perfect play" if count.system is None else f"true count {count.trigger} or more"
    labels = ["Bet frequency, %", "Units won in 100 coups dealt"]
    figure, panels = stacked_panels(f"Counting {count.bet.name}: {how}", labels, "Cards left")
    depths = sorted(count.depths, key=lambda depth: depth.left)
    for panel, name in zip(panels, ("bet_frequency", "gain"), strict=True):
        values = [100 * float(getattr(depth, name)) for depth in depths]
        panel.plot([depth.left for depth in depths], values, marker="o")
        panel.set_ylim(bottom=min(0, *values) * 1.1)
    panels[-1].invert_xaxis()
    return figure


def _depth_data(depth: Depth) -> dict[str, Any]:
    return vars(depth) | {"advantage": depth.advantage}


@view(Count, plot=draw_count)
def count_report(shown: Count) -> Report:
    facts, data = strategy_setup(shown)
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
