"""The worth of a count, by the number of cards left."""

from exact.counting.depth import Count
from exact.counting.strategy import (
    WORTH_COLUMNS,
    depth_data,
    strategy_data,
    strategy_facts,
    when_text,
    worth_cells,
)
from exact.display.pictures import Picture, stacked_panels
from exact.display.report import Report, Table

_SUBSET_NOTE = (
    "The cards left are a random subset of the shoe. That is not quite where real coups start, "
    "since the cards dealt decide each coup's length. 'exact simulate' deals real shoes."
)


def draw_count(count: Count) -> Picture:
    depths = sorted(count.depths, key=lambda depth: depth.left)
    curves = {
        "Bet frequency, %": [100 * float(depth.bet_frequency) for depth in depths],
        "Units won in 100 coups dealt": [100 * float(depth.gain) for depth in depths],
    }
    title = f"Betting on {count.bet.name} {when_text(count)}"
    figure, panels = stacked_panels(title, list(curves), "Cards left")
    for panel, values in zip(panels, curves.values(), strict=True):
        panel.plot([depth.left for depth in depths], values, marker="o")
        panel.set_ylim(bottom=min(0, *values) * 1.1)
    panels[-1].invert_xaxis()
    return figure


def count_report(shown: Count) -> Report:
    rows = [[depth.left, *worth_cells(depth)] for depth in shown.depths]
    data = strategy_data(shown)
    if len(shown.depths) == 1:
        data |= depth_data(shown.depths[0])
    data["depths"] = list(map(depth_data, shown.depths))
    return Report(
        f"Counting {shown.bet.name}",
        strategy_facts(shown),
        [Table("", ["Cards left", *WORTH_COLUMNS], rows)],
        [_SUBSET_NOTE],
        shown.warnings,
        data=data,
    )
