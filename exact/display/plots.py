"""Pictures of results. They need the 'plot' extra."""

from __future__ import annotations

import warnings
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from exact.common.errors import InputError, listed, needs_extra, quote
from exact.common.toml_file import FilePath
from exact.display.atomic_write import atomic_write
from exact.display.registry import all_views, view_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")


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


def _picture_bytes(figure: Figure, format: str) -> bytes:
    picture = BytesIO()
    with warnings.catch_warnings():
        # One warning has been given already, and matplotlib would add one for each character.
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")
        figure.savefig(picture, format=format, dpi=120)
    return picture.getvalue()


def drawn(result: object) -> Figure:
    """The picture that a result's view draws, with fonts for all its characters."""
    draw = view_of(result).plot
    if draw is None:
        kinds = sorted(kind.__name__ for kind, view in all_views().items() if view.plot)
        raise InputError(f"Cannot plot {type(result).__name__}. Pass a {listed(kinds, 'or')}.")
    figure = draw(result)

    from exact.display.fonts import add_fallback_fonts

    add_fallback_fonts(figure)
    return figure


def plot(result: object, path: FilePath | None = None) -> Figure:
    """Draw a result. This needs matplotlib, from the 'plot' extra.

    Parameters
    ----------
    result : object
        A result that has a picture. A `Track` shows its edges through the shoe, a `Count` its
        worth by depth, a `Grid` its cells, and a `Sheet` or `BestTags` its effects of removal.
    path : str or path, optional
        Where to save the picture. The name ends in .png, .svg or .pdf.

    Returns
    -------
    matplotlib.figure.Figure
        The picture, which Jupyter shows and which can be changed further.

    Examples
    --------
    >>> import exact
    >>> exact.plot(exact.grid("player.total")).get_suptitle()
    'Chances of player.total'
    """
    if path is not None:
        picture_format(path)
    figure = drawn(result)
    # Jupyter learns to show figures only once pyplot is loaded, and this does without pyplot.
    figure._repr_png_ = partial(_picture_bytes, figure, "png")  # type: ignore[attr-defined]
    if path is not None:
        picture = _picture_bytes(figure, picture_format(path))
        with atomic_write(path) as file:
            file.write(picture)
    return figure
