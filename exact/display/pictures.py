"""Pictures of results. They need the 'plot' extra, which is loaded only when one is drawn."""

from __future__ import annotations

import math
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from exact.common.errors import InputError, needs_extra, quote, warn
from exact.common.numbers import decimal_text
from exact.common.toml_file import FilePath
from exact.display.cells import one_line
from exact.display.files import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    Picture: TypeAlias = Figure
else:
    Picture = Any

WIDTH = 7.5  # inches
_TITLE_LETTERS = 75
_FORMATS = ("png", "svg", "pdf")


def _set_title(figure: Picture, title: str) -> None:
    """matplotlib reads text between dollar signs as mathematics, even in its own wrapping."""
    figure.suptitle(textwrap.fill(one_line(title), _TITLE_LETTERS), parse_math=False)


def new_picture(title: str, height: float) -> Picture:
    """An empty matplotlib figure. Its title is shown as it is written."""
    with needs_extra("plot", "matplotlib"):
        from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    _set_title(figure, title)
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
    values = [value for row in percentages for value in row if not math.isnan(value)]
    reach = max(map(abs, values), default=0) or 1
    # One hue; or, where there are negative values, two that meet at zero.
    hues, least = ("RdBu", -reach) if min(values, default=0) < 0 else ("Blues", 0)
    image = panel.imshow(
        percentages, hues, vmin=least, vmax=reach, aspect="auto", interpolation="nearest"
    )
    figure.colorbar(image, label=f"{measure}, %")
    panel.set_facecolor("0.85")  # seen where a cell cannot happen
    _label_axis(panel.xaxis, across, column_labels)
    _label_axis(panel.yaxis, down, row_labels)
    if len(row_labels) > _MOST_WRITTEN_ROWS or len(column_labels) > _MOST_WRITTEN_COLUMNS:
        return figure
    for row, shares in enumerate(cells):
        for column, share in enumerate(shares):
            if share is not None:
                color = "white" if abs(100 * share) > 0.6 * reach else "black"
                text = decimal_text(100 * share, 2)
                panel.text(column, row, text, color=color, size="x-small", ha="center", va="center")
    return figure


def picture_format(path: FilePath) -> str:
    """The format that a file's name asks for. Refuses early a picture that could not be made."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in _FORMATS:
        raise InputError(
            f"Cannot draw {quote(str(path), 200)}. End its name in .png, .svg or .pdf."
        )
    with needs_extra("plot", "matplotlib"):
        import matplotlib  # noqa: F401
    return format


def _drawable(characters: set[str], font_file: str) -> set[str]:
    from matplotlib.font_manager import get_font

    with suppress(OSError, RuntimeError):
        font = get_font(font_file)
        return {each for each in characters if font.get_char_index(ord(each))}
    return set()


def _add_fallback_fonts(figure: Picture) -> None:
    """Find installed fonts for the characters that the usual one lacks, as in a Chinese name."""
    from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager
    from matplotlib.text import Text

    texts = figure.findobj(Text)
    missing = {each for text in texts for each in text.get_text() if not each.isascii()}
    missing -= _drawable(missing, findfont(FontProperties()))
    if not missing:
        return
    for file in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # matplotlib lists the fonts once, on its first run
            fontManager.addfont(file)
    # A font of last resort has a box for every character.
    fonts = [x for x in fontManager.ttflist if x.style == "normal" and "Resort" not in x.name]
    for font in sorted(fonts, key=lambda x: (x.weight != 400, "Sans" not in x.name, x.name)):
        if missing and (found := _drawable(missing, font.fname)):
            missing -= found
            for text in texts:
                text.set_fontfamily([*text.get_fontfamily(), font.name])
    if missing:
        boxed = quote("".join(sorted(missing)))
        warn(f"No font here has {boxed}, so the picture shows boxes. Install one, such as Noto.")


def _picture_bytes(figure: Picture, format: str) -> bytes:
    picture = BytesIO()
    with warnings.catch_warnings():
        # One warning has been given already, and matplotlib would add one for each character.
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")
        figure.savefig(picture, format=format, dpi=120)
    return picture.getvalue()


def finish(figure: Picture, title: str | None, path: FilePath | None) -> None:
    """Give a picture any title of the caller's, and fonts for all its characters; then save it."""
    if title is not None:
        _set_title(figure, str(title))
    _add_fallback_fonts(figure)
    # Jupyter learns to show figures only once pyplot is loaded, and this does without pyplot.
    figure._repr_png_ = partial(_picture_bytes, figure, "png")  # type: ignore[attr-defined]
    if path is not None:
        write_whole(path, [_picture_bytes(figure, picture_format(path))])
