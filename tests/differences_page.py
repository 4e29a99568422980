"""Writes docs/differences.md. Run: python -m tests.differences_page"""

from dataclasses import replace
from pathlib import Path

import exact
from exact.display.markup import Markdown

PAGE = Path(__file__).parents[1] / "docs" / "differences.md"

OPENING = """\
# Where print and the exact value differ

Of the {figures:,} figures in the [published tables](tables.md), {known} differ from ours.
{cut} of those are counts of 16 digits or more that kept only 15, as a spreadsheet does; they are
recognised by rule and are not listed. The other {listed} are below. Each cause is the likeliest
that we found, not one that the publisher has confirmed.

`python -m tests.differences_page` writes this page, and a test fails if it is out of date.
"""


def page_text(check):
    verdicts = [cell.verdict for table in check.tables.values() for cell in table.cells]
    counts = {"cut": verdicts.count("fifteen_digits"), "listed": verdicts.count("recorded")}
    blocks = [OPENING.format(figures=check.figures, known=check.known_differences, **counts)]
    for name, table in check.tables.items():
        if causes := table._differences("recorded"):
            blocks.append(f"## {table.title}\n")
            blocks.append(f"`exact tables {name}`. Source: {table.source}.\n")
            for cause in causes:
                blocks.append(Markdown().table(replace(cause, title=""), None).lstrip())
    return "\n".join(blocks)


if __name__ == "__main__":
    PAGE.write_text(page_text(exact.check_tables()), "utf-8")
