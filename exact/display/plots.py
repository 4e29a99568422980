"""Pictures of results. They need the 'plot' extra."""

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


def picture_format(path: FilePath) -> str:
    """Refuses early a picture that could not be made."""
    if (suffix := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise InputError(
            f"Cannot draw {quote(str(path), 200)}. End its name in .png, .svg or .pdf."
        )
    with needs_extra("plot", "matplotlib"):
        import matplotlib  # noqa: F401
    return suffix[1:]


def _png(figure: "Figure") -> bytes:
    figure.savefig(picture := BytesIO(), format="png")
    return picture.getvalue()


def plot(result: object, path: FilePath | None = None) -> "Figure":
    """Draw what `track` or `count` returns, and save it if a PNG, SVG or PDF path is given."""
    draw = view_of(result).plot
    if draw is None:
        drawn = sorted(kind.__name__ for kind, view in all_views().items() if view.plot)
        raise InputError(f"Cannot plot {type(result).__name__}. Pass a {listed(drawn, 'or')}.")
    format = None if path is None else picture_format(path)
    figure = draw(result)
    # Jupyter learns to show figures only once pyplot is loaded, and this does without pyplot.
    figure._repr_png_ = partial(_png, figure)  # type: ignore[attr-defined]
    if path is not None:
        with atomic_write(path) as file:
            figure.savefig(file, format=format, dpi=120)
    return figure
