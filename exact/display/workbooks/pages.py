"""How a report's sheet is printed: one page wide, with each table whole on a page if it fits."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

# What a landscape page holds at full size, be it A4 or Letter.
_PAGE_LETTERS = 145
_PAGE_ROWS = 33

_FEWEST_ROWS = 6  # of a table that is longer than a page, before its first break


def page_breaks(edges: Sequence[int], page_rows: int) -> list[int]:
    """The rows that start pages, for blocks of rows that lie between these edges.

    >>> page_breaks([5, 20, 35, 100, 110], 30)
    [20, 50, 80]
    """
    tops = [0]
    for start, end in pairwise(edges):
        room = tops[-1] + page_rows - start
        rows = end - start
        if room < (rows if rows <= page_rows else _FEWEST_ROWS):
            tops.append(start)
        while end - tops[-1] > page_rows:
            tops.append(tops[-1] + page_rows)
    return tops[1:]


def set_up_pages(sheet: Any, letters: float, edges: Sequence[int]) -> None:
    """A sheet that is wider than the page is shrunk, and so has more rows on each."""
    sheet.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.6)
    sheet.set_footer("&RPage &P of &N", {"margin": 0.3})
    sheet.fit_to_pages(1, 0)
    sheet.set_h_pagebreaks(page_breaks(edges, int(_PAGE_ROWS * max(1, letters / _PAGE_LETTERS))))
