"""What lets a result show itself.

This is the one module that imports against the order of the layers, and pyproject.toml declares
that to the import check. The imports wait until a result is shown.
"""

from __future__ import annotations

import sys
from typing import Any

PREVIEW = 100  # the rows that a long result shows

_IN_ASCII = {"≈": "~", "─": "-", "±": "+/-", "♠": "s", "♥": "h", "♦": "d", "♣": "c"}


def printable(text: str, encoding: str | None) -> str:
    """The text, with a stand-in for each character that an encoding lacks.

    On Windows, Python writes to a pipe in a code page that has no rule for a table's heading.
    """
    if not encoding:
        return text
    for character, stand_in in _IN_ASCII.items():
        if not character.encode(encoding, "ignore"):
            text = text.replace(character, stand_in)
    return text.encode(encoding, "replace").decode(encoding)


class Shown:
    """A value that prints as a table, shows as one in Jupyter, and goes into a data frame."""

    def to_dict(self, table: str | None = None) -> dict[str, list[Any]]:
        """The result as columns, ready for `pandas.DataFrame` or `polars.DataFrame`.

        Parameters
        ----------
        table : str, optional
            One of the tables that the result prints, by its title or, if it has none, by its
            first heading. By default, the result's only table; or, if it has several, a row for
            each of their cells, as in CSV.

        Returns
        -------
        dict of str to list
            Figures are floats and shares of 1. Further columns give their exact fractions as
            text, or their errors.

        Examples
        --------
        >>> import exact
        >>> columns = exact.odds(exact.Shoe.parse("TTT444")).to_dict("Result")
        >>> columns["Probability"], columns["Probability exact"]
        ([0.3, 0.5, 0.2, 1.0], ['3/10', '1/2', '1/5', '1'])
        """
        from exact.display.render import columns_of

        return columns_of(self, table)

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
        text = self._shown("preview", "{:,} more rows are not shown.").rstrip("\n")
        return printable(text, getattr(sys.stdout, "encoding", None))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return self._shown("notebook", "<p>{:,} more rows are not shown.</p>")
