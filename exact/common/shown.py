"""The hook through which results show as tables without importing the display layer."""

from collections.abc import Callable
from typing import Any, ClassVar

PREVIEW = 100  # the rows that a long result shows


class Shown:
    """A value that prints as a table, and shows as one in Jupyter."""

    # The package root fills this in.
    _render: ClassVar[Callable[["Shown", str], str]]

    def _preview(self) -> tuple["Shown", int]:
        """The part to show, and the number of rows that it leaves out."""
        return self, 0

    def _shown(self, format: str, more: str) -> str:
        part, hidden = self._preview()
        return Shown._render(part, format) + (more.format(hidden) if hidden else "")

    def __str__(self) -> str:
        return self._shown("preview", "{:,} more rows are not shown.").rstrip("\n")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return self._shown("notebook", "<p>{:,} more rows are not shown.</p>")
