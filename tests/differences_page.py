"""Writes docs/differences.md. Run: python -m tests.differences_page"""

from pathlib import Path

import exact

PAGE = Path(__file__).parents[1] / "docs" / "differences.md"

OPENING = """\
# Where print and the exact value differ

Of the {figures:,} figures in the [published tables](tables.md), {known} differ from ours.
{cut} are counts that kept only 15 digits, as a spreadsheet does. The other {listed} are below, each
with its likeliest cause, which no publisher has confirmed. `exact tables NAME` gives the whole
table and its source; `python -m tests.differences_page` writes this page.
"""


def row_text(cells):
    return "| " + " | ".join(cells).replace(" / ", ", ").replace("$", r"\$") + " |"


def page_text(check):
    verdicts = [cell.verdict for table in check.tables.values() for cell in table.cells]
    counts = {"cut": verdicts.count("fifteen_digits"), "listed": verdicts.count("recorded")}
    blocks = [OPENING.format(figures=check.figures, known=check.known_differences, **counts)]
    for name, table in check.tables.items():
        if causes := table._differences("recorded"):
            blocks.append(f"## `{name}`: {table.source.publisher}\n")
            for cause in causes:
                rows = zip(*(column.cells for column in cause.as_text(None)), strict=True)
                lines = ["| Cell | Printed | Computed |", "|---|--:|--:|", *map(row_text, rows)]
                blocks += ["\n".join(lines) + "\n", cause.note + "\n"]
    return "\n".join(blocks)


if __name__ == "__main__":
    PAGE.write_text(page_text(exact.check_tables()), "utf-8")
