"""Pictures of a tracked shoe and of a count by depth. They need the 'plot' extra."""

from functools import partial
from io import BytesIO
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exact.analyses.counting.depth import Count
from exact.common.errors import InputError, needs_extra, quote
from exact.common.toml_file import FilePath
from exact.display.atomic_write import atomic_write
from exact.display.report import one_line
from exact.files.logs.track import Track
from exact.game.coup import WINNERS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_SHOES = 20
MAX_BETS = 12


def picture_format(path: FilePath) -> str:
    """Refuses early a picture that could not be made."""
    if (suffix := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise InputError(
            f"Cannot draw {quote(str(path), 200)}. End its name in .png, .svg or .pdf."
        )
    with needs_extra("plot", "matplotlib"):
        import matplotlib  # noqa: F401
    return suffix[1:]


def _panels(title: str, labels: list[str], across: str) -> tuple["Figure", list[Any]]:
    with needs_extra("plot", "matplotlib"):
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(7.5, 1 + 1.9 * len(labels)), layout="constrained")
    panels = list(figure.subplots(len(labels), sharex=True, squeeze=False)[:, 0])
    figure.suptitle(one_line(title), parse_math=False)
    for panel, label in zip(panels, labels, strict=True):
        panel.set_title(one_line(label), loc="left", fontsize="medium", parse_math=False)
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel(across)
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure, panels


def _track(track: Track) -> "Figure":
    first, bets = track._summary.first, track._game.bets
    if not 0 < len(bets) <= MAX_BETS:
        raise InputError(f"A plot shows 1 to {MAX_BETS} bets, not {len(bets)}. Choose that many.")
    by_shoe = groupby(range(len(first)), lambda row: first.coups[row].shoe)
    shoes = [list(rows) for _, rows in islice(by_shoe, MAX_SHOES)]
    drawn = shoes[-1][-1] + 1
    whole = drawn == track._summary.coups
    title = "House edge before each coup" + f" (the first {drawn:,} coups)" * (not whole)
    figure, panels = _panels(title, [f"{bet.name}, %" for bet in bets], "Coup of the shoe")
    for panel, bet, ratios in zip(panels, bets, first.priced.ratios()[len(WINNERS) :], strict=True):
        edges = [100 * n / d if d else float("nan") for n, d in zip(*ratios, strict=True)]
        for rows in shoes:
            line = [edges[row] for row in rows]
            if whole and rows is shoes[-1] and track.next:
                line.append(100 * float(track.next.bets[bet.key].house_edge))
            style = {"marker": ".", "linewidth": 1.5} if len(shoes) == 1 else {"linewidth": 0.8}
            panel.plot(range(1, len(line) + 1), line, **style)
        low, high = panel.get_ylim()
        if low < 0:
            panel.axhspan(low, 0, color="tab:green", alpha=0.12, label="favours the bettor")
            panel.set_ylim(low, high)
            panel.legend(loc="lower left", frameon=False)
    return figure


def _count(count: Count) -> "Figure":
    how = "perfect play" if count.system is None else f"true count {count.trigger} or more"
    labels = ["Bet frequency, %", "Units won in 100 coups dealt"]
    figure, panels = _panels(f"Counting {count.bet.name}: {how}", labels, "Cards left")
    depths = sorted(count.depths, key=lambda depth: depth.left)
    for panel, name in zip(panels, ("bet_frequency", "gain"), strict=True):
        values = [100 * float(getattr(depth, name)) for depth in depths]
        panel.plot([depth.left for depth in depths], values, marker="o")
        panel.set_ylim(bottom=min(0, *values) * 1.1)
    panels[-1].invert_xaxis()
    return figure


def _png(figure: "Figure") -> bytes:
    figure.savefig(picture := BytesIO(), format="png")
    return picture.getvalue()


def plot(result: Track | Count, path: FilePath | None = None) -> "Figure":
    """Draw what `track` or `count` returns, and save it if a PNG, SVG or PDF path is given."""
    if not isinstance(result, Track | Count):
        raise InputError(f"Cannot plot {type(result).__name__}. Pass what track or count returns.")
    format = None if path is None else picture_format(path)
    figure = _track(result) if isinstance(result, Track) else _count(result)
    # Jupyter learns to show figures only once pyplot is loaded, and this does without pyplot.
    figure._repr_png_ = partial(_png, figure)  # type: ignore[attr-defined]
    if path is not None:
        with atomic_write(path) as file:
            figure.savefig(file, format=format, dpi=120)
    return figure
