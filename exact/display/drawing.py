"""The frames in which views draw. They need the 'plot' extra, which is loaded only when used."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any, TypeAlias

from exact.common.errors import needs_extra
from exact.display.safe_text import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    Picture: TypeAlias = Figure
else:
    Picture = Any

WIDTH = 7.5  # inches
_TITLE_LETTERS = 75


def new_picture(title: str, height: float) -> Picture:
    """An empty matplotlib figure. Its title is shown as it is written."""
    with needs_extra("plot", "matplotlib"):
        from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    # matplotlib's own wrapping would read dollar signs as mathematics.
    figure.suptitle(textwrap.fill(one_line(title), _TITLE_LETTERS), parse_math=False)
    return figure


def stacked_panels(title: str, labels: list[str], across: str) -> tuple[Picture, list[Any]]:
    """A figure with a panel for each label, all over one axis of whole numbers."""
    figure = new_picture(title, height=1 + 1.9 * len(labels))
    panels = list(figure.subplots(len(labels), sharex=True, squeeze=False)[:, 0])
    for panel, label in zip(panels, labels, strict=True):
        panel.set_title(one_line(label), loc="left", fontsize="medium", parse_math=False)
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel(one_line(across), parse_math=False)
    panels[-1].xaxis.get_major_locator().set_params(integer=True)
    return figure, panels
