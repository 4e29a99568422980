"""Rows that carry labels: dicts, pandas rows, named tuples, numpy records and database rows.

Many of these also pass for plain sequences, and reading them by position would be silently wrong.
"""

from typing import Any


def labels_of(row: Any) -> tuple[str, ...] | None:
    """The labels of a row's entries, in order, or None if it has none.

    >>> labels_of({"A": 4, 2: 4}), labels_of([4, 4])
    (('A', '2'), None)
    """
    if hasattr(row, "keys"):
        labels = row.keys()
    elif hasattr(row, "_fields"):
        labels = row._fields
    else:
        labels = getattr(getattr(row, "dtype", None), "names", None)
    if labels is None:
        return None
    return tuple(map(str, labels))


def values_of(row: Any) -> list[Any]:
    """A row's entries, in the order of its labels."""
    if hasattr(row, "items"):
        return [value for _, value in row.items()]
    return list(row)
