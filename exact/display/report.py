"""A result laid out in tables for reading, before a format is chosen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from exact.display.cells import Cell, cell_text
from exact.display.figures import Figure, kind_of


@dataclass(frozen=True)
class Table:
    """The first column names the rows, with the second if there are two `naming_columns`.

    A table that is cut short for reading holds what CSV and data frames give, `in_full`.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    naming_columns: int = field(default=1, kw_only=True)
    in_full: "Table | None" = field(default=None, kw_only=True)

    @property
    def name(self) -> str:
        """What the table goes by in CSV, data frames and formulas."""
        return self.title or self.columns[0]

    def numeric(self, column: int) -> bool:
        """Whether a column holds any number, and so is aligned to the right."""
        return any(isinstance(row[column], Figure | int) for row in self.rows)

    def numeric_columns(self) -> list[bool]:
        return [self.numeric(column) for column in range(len(self.columns))]

    def without(self, heading: str) -> "Table":
        """The table with one column left out."""
        place = self.columns.index(heading)
        columns = [*self.columns[:place], *self.columns[place + 1 :]]
        rows = [[*row[:place], *row[place + 1 :]] for row in self.rows]
        return replace(self, columns=columns, rows=rows)

    def texts(self, digits: int | None) -> list[list[str]]:
        return [[cell_text(cell, digits) for cell in row] for row in self.rows]


def figures_table(title: str, figures: dict[str, Cell], note: str = "") -> Table:
    return Table(title, ["Figure", "Value"], list(figures.items()), note)


@dataclass(frozen=True)
class Report:
    """`data` is the JSON form; it may hold quantities, which become number objects."""

    title: str
    facts: dict[str, str]
    tables: Sequence[Table]
    data: dict[str, Any]
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    # The table that CSV and `to_dict` give, when that is not simply the report's only table.
    flat: Table | None = field(default=None, kw_only=True)
    # What makes the report for a workbook, when that has a layout of its own.
    workbook: Callable[[], "Report"] | None = field(default=None, kw_only=True)

    def full_tables(self) -> list[Table]:
        return [table.in_full or table for table in self.tables]

    def figures(self) -> Iterator[Figure]:
        cells = (cell for table in self.tables for row in table.rows for cell in row)
        return (cell for cell in cells if isinstance(cell, Figure))

    def footnotes(self) -> list[str]:
        """The notes, then what kind of number each figure is."""
        kinds = {kind_of(figure.value) for figure in self.figures()}
        others = "All figures" if kinds <= {"exact", "irrational"} else "Other figures"
        said = {
            "simulated": "Figures with ± are simulated, and show one standard error.",
            "enumerated": "Figures with ~ are enumerated: every case was visited and the sum taken "
            "in floats. JSON gives the error bounds.",
            "approximate": "Figures with ≈ are approximations, shown for comparison.",
            "exact": f"{others} are exact; decimals are rounded once.",
            "irrational": "Square roots are taken from exact values.",
        }
        legend = " ".join(sentence for kind, sentence in said.items() if kind in kinds)
        if not legend:
            return list(self.notes)
        return [*self.notes, legend]
