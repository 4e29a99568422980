"""What lets a result show itself.

This is the one module that imports against the order of the layers, and pyproject.toml declares
that to the import check. The imports wait until a result is shown.
"""

from __future__ import annotations

from typing import Any

PREVIEW = 100  # the rows that a long result shows


class Shown:
    """A value that prints as a table, and shows as one in Jupyter."""

    def _preview(self) -> tuple[Shown, int]:
        """The part to show, and the number of rows that it leaves out."""
        return self, 0

    def _shown(self, format: str, hidden_rows_note: str) -> str:
        from exact.display.render import render

        part, hidden_rows = self._preview()
        text = render(part, format)
        if hidden_rows:
            text += hidden_rows_note.format(hidden_rows)
        return text

    def __str__(self) -> str:
        return self._shown("preview", "{:,} more rows are not shown.").rstrip("\n")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return self._shown("notebook", "<p>{:,} more rows are not shown.</p>")
