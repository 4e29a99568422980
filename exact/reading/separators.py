"""Splitting lines of text into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from exact.common.errors import InputError
from exact.reading.parts import IsHeading, Row

PUNCTUATION = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", "，": "commas"}
SPACES = {"  ": "runs of spaces", " ": "spaces"}
NAMES = PUNCTUATION | SPACES

_SAMPLE = 60
_SPACED = {"  ": re.compile(r'"[^"]*"|\S+(?: \S+)*'), " ": re.compile(r'"[^"]*"|\S+')}


def _unpadded(lines: Iterable[str], separator: str) -> Iterator[str]:
    """The lines without the spaces after a closing quote, which a strict reader refuses."""
    mark = re.escape(separator)
    quoted_cell = re.compile(rf'((?:^|(?<={mark})) *"(?:[^"]|"")*+)(?:(") *|$)')
    in_quotes = False  # a cell has run on from the line above
    for line in lines:
        if '"' not in line:
            yield line
            continue
        reopened = f'"{line}' if in_quotes else line
        if '" ' in line or reopened.count('"') % 2:
            cells = quoted_cell.findall(reopened)
            tidy = quoted_cell.sub(r"\1\2", reopened)
            yield tidy[1:] if in_quotes else tidy
            in_quotes = bool(cells) and not cells[-1][1]
        else:
            yield line
            in_quotes = False


def split(lines: Iterable[str], separator: str, name: str, strict: bool = True) -> Iterator[Row]:
    """A strict split keeps a stray quote from swallowing rows."""
    if separator in SPACES:
        for number, line in enumerate(lines, 1):
            yield number, [cell.strip('"') for cell in _SPACED[separator].findall(line)]
        return
    tidy = _unpadded(lines, separator)
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 1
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


class _Merit(NamedTuple):
    headings: int  # the most that one row has
    even_rows: int  # the rows of the commonest width


def _merit(lines: Sequence[str], separator: str, is_heading: IsHeading) -> _Merit:
    rows = [cells for _, cells in split(lines, separator, "", strict=False) if len(cells) > 1]
    headings = max((len(set(filter(is_heading, cells))) for cells in rows), default=0)
    if headings == 1 or 5 * len(rows) < len(lines):  # chance, or the words of a title
        headings = 0
    widths = Counter(map(len, rows))
    return _Merit(headings, max(widths.values(), default=0))


def chosen(lines: Sequence[str], is_heading: IsHeading) -> str:
    """The separator that finds a header, or failing that gives the most rows of one width."""
    sample = list(islice((line for line in lines if line.strip()), _SAMPLE))
    merits = {separator: _merit(sample, separator, is_heading) for separator in PUNCTUATION}
    # Spaces also stand inside cells, so they get a turn only if nothing else finds a header.
    if not any(merit.headings and merit.even_rows > 1 for merit in merits.values()):
        merits |= {separator: _merit(sample, separator, is_heading) for separator in SPACES}
    best = max(merits, key=merits.__getitem__)
    if best == " " and not merits[best].headings and sample and is_heading(sample[0]):
        return "\t"  # one column, whose cells have spaces in them
    return best if any(merits[best]) else ","
