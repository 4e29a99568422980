"""Tables that are kept column by column, as pandas keeps one."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from exact.reading.parts import HEAD
from exact.reading.records import cell_text


def holds_columns(table: Mapping[Any, Any]) -> bool:
    """Whether a mapping is a table kept column by column, as pandas keeps one, and no record.

    >>> holds_columns({"player": ["K 9"], "banker": ["4 3"]}), holds_columns({"player": ["K", "9"]})
    (True, False)
    """
    columns = list(table.values())
    if len(columns) < 2:
        return False
    if all(isinstance(column, dict) and column for column in columns):
        return all(_is_numbered(column) for column in columns) and not _is_numbered(table)
    if not all(isinstance(column, list) for column in columns):
        return False
    cells = [cell for column in columns for cell in column[:HEAD]]
    if len(set(map(len, columns))) > 1 or any(isinstance(cell, dict) for cell in cells):
        return False
    is_one_coup = len(columns) == 2 and len(columns[0]) <= 3
    return not is_one_coup or any(len(cell_text(cell).split()) > 1 for cell in cells)


def _is_numbered(mapping: Mapping[Any, Any]) -> bool:
    keys = [str(key) for key in islice(mapping, HEAD)]
    return all(map(str.isdecimal, keys)) and all(len(key) < 20 for key in keys)


def column_records(table: Mapping[Any, Any]) -> Iterator[dict[Any, Any]]:
    """The records of a table that `holds_columns`."""
    first = next(iter(table.values()))
    if isinstance(first, dict):
        for key in dict.fromkeys(chain.from_iterable(table.values())):
            yield {name: column.get(key) for name, column in table.items()}
    else:
        for cells in zip(*table.values(), strict=True):
            yield dict(zip(table, cells, strict=True))
