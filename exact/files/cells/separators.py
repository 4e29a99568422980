"""Splitting lines of text into cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from exact.common.errors import InputError

Row = tuple[int, list[str]]  # the line on which it starts, and its cells
IsHeading = Callable[[str], object]

PUNCTUATION = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", "，": "commas"}
SPACES = {"  ": "runs of spaces", " ": "spaces"}

_SAMPLE = 60
_SPACED = {"  ": re.compile(r'"[^"]*"|\S+(?: \S+)*'), " ": re.compile(r'"[^"]*"|\S+')}


def split(lines: Iterable[str], separator: str, name: str, strict: bool = True) -> Iterator[Row]:
    if separator in SPACES:
        for number, line in enumerate(lines, 1):
            yield number, [cell.strip('"') for cell in _SPACED[separator].findall(line)]
        return
    # A strict reader keeps a stray quote from swallowing rows, but allows no space after a quote.
    padding = re.compile(rf'(?<=") +(?={re.escape(separator)}|\s*$)')
    tidy = (padding.sub("", line) if '" ' in line else line for line in lines)
    reader, start = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        if strict:
            raise InputError(
                f"{name}, line {start}: a quote opens here and does not close at the end of a "
                "cell. Close it, or remove it."
            ) from None


def chosen(lines: Sequence[str], is_heading: IsHeading) -> str:
    """The separator that finds a header, or failing that gives the most rows of one width."""
    sample = list(islice((line for line in lines if line.strip()), _SAMPLE))

    def merit(separator: str) -> tuple[int, int]:
        rows = [cells for _, cells in split(sample, separator, "", strict=False) if cells[1:]]
        headings = max((len(set(filter(is_heading, cells))) for cells in rows), default=0)
        return headings * (headings > 1), max(Counter(map(len, rows)).values(), default=0)

    merits = {separator: merit(separator) for separator in PUNCTUATION}
    # Spaces also stand inside cells, so they get a turn only if nothing else finds a header.
    if not any(headings and rows > 1 for headings, rows in merits.values()):
        merits |= {separator: merit(separator) for separator in SPACES}
    return max(merits, key=merits.__getitem__) if any(map(any, merits.values())) else ","
