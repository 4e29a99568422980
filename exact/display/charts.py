"""Bar charts and heat maps of shares of 1, which are drawn as percentages."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from exact.common.numbers import decimal_text
from exact.display.drawing import Picture, new_picture
from exact.display.safe_text import one_line

Shares = Sequence[Fraction | None]  # None where there is nothing to draw

_MOST_TICKS = 26
_LETTERS_ACROSS = 70  # labels with more than this between them are turned upright
_MOST_WRITTEN_COLUMNS = 13
_MOST_WRITTEN_ROWS = 20


def _percentages(shares: Shares) -> list[float]:
    return [math.nan if share is None else float(100 * share) for share in shares]


def _label_axis(axis: Any, name: str, labels: Sequence[str]) -> None:
    """Name an axis and its places, leaving some out when there are too many to read."""
    step = math.ceil(len(labels) / _MOST_TICKS)
    shown = [one_line(label) for label in labels[::step]]
    axis.set_ticks(range(0, len(labels), step), shown, parse_math=False)
    axis.set_label_text(one_line(name), parse_math=False)
    if axis.axis_name == "x" and len(shown) * max(map(len, shown)) > _LETTERS_ACROSS:
        axis.set_tick_params(labelrotation=90)


def bar_chart(
    title: str, *, across: str, labels: Sequence[str], measure: str, series: Mapping[str, Shares]
) -> Picture:
    """A group of bars for each label, with one bar for each series."""
    figure = new_picture(title, height=4)
    panel = figure.subplots()
    width = 0.8 / len(series)
    for number, (name, shares) in enumerate(series.items()):
        shift = (number - (len(series) - 1) / 2) * width
        places = [place + shift for place in range(len(labels))]
        panel.bar(places, _percentages(shares), width, label=name)
    if len(series) > 1:
        panel.legend(frameon=False)
    _label_axis(panel.xaxis, across, labels)
    panel.set_ylabel(f"{measure}, %")
    panel.axhline(0, color="black", linewidth=0.8)
    panel.grid(axis="y", alpha=0.3)
    panel.set_axisbelow(True)
    panel.spines[["top", "right"]].set_visible(False)
    return figure


def _colour_scale(percentages: list[list[float]]) -> dict[str, Any]:
    """One hue; or, where there are negative values, two that meet at zero."""
    values = [value for row in percentages for value in row if not math.isnan(value)]
    reach = max(map(abs, values), default=0) or 1
    if any(value < 0 for value in values):
        return {"cmap": "RdBu", "vmin": -reach, "vmax": reach}
    return {"cmap": "Blues", "vmin": 0, "vmax": reach}


def _write_cells(panel: Any, cells: Sequence[Shares], darkest: float) -> None:
    for row, shares in enumerate(cells):
        for column, share in enumerate(shares):
            if share is None:
                continue
            on_dark = abs(100 * share) > 0.6 * darkest
            colour = "white" if on_dark else "black"
            text = decimal_text(100 * share, 2)
            panel.text(column, row, text, color=colour, size="x-small", ha="center", va="center")


def heat_map(
    title: str,
    *,
    down: str,
    row_labels: Sequence[str],
    across: str,
    column_labels: Sequence[str],
    measure: str,
    cells: Sequence[Shares],
) -> Picture:
    """A coloured cell for each row and column, with its figure if there is room."""
    figure = new_picture(title, height=5.5)
    panel = figure.subplots()
    percentages = [_percentages(row) for row in cells]
    scale = _colour_scale(percentages)
    image = panel.imshow(percentages, aspect="auto", interpolation="nearest", **scale)
    figure.colorbar(image, label=f"{measure}, %")
    panel.set_facecolor("0.85")  # seen where a cell cannot happen
    _label_axis(panel.xaxis, across, column_labels)
    _label_axis(panel.yaxis, down, row_labels)
    if len(row_labels) <= _MOST_WRITTEN_ROWS and len(column_labels) <= _MOST_WRITTEN_COLUMNS:
        _write_cells(panel, cells, darkest=scale["vmax"])
    return figure
