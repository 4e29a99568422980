"""Lists, names and rows, in the forms in which callers give them."""

from collections.abc import Iterable
from typing import Any


def one_or_many(given: object) -> Iterable[Any]:
    """The things given, in either case. Text is one thing.

    >>> one_or_many("tie"), one_or_many(6), one_or_many([0, 1])
    (['tie'], [6], [0, 1])
    """
    if isinstance(given, Iterable) and not isinstance(given, str):
        return given
    return [given]


def unique(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with a number after each that is taken or has come before.

    >>> unique(["a", "b", "a"], ["b"])
    ['a', 'b (2)', 'a (2)']
    """
    used = set(taken)
    result = []
    for name in names:
        candidate = name
        copy = 1
        while candidate in used:
            copy += 1
            candidate = f"{name} ({copy})"
        used.add(candidate)
        result.append(candidate)
    return result


def labels_of(row: Any) -> tuple[str, ...] | None:
    """The labels of a row's entries, in order, or None if it has none.

    Dicts, pandas rows, named tuples, numpy records and database rows have them. Many of these also
    pass for plain sequences, and reading them by position would be silently wrong.

    >>> labels_of({"A": 4, 2: 4}), labels_of([4, 4])
    (('A', '2'), None)
    """
    if hasattr(row, "keys"):
        labels = row.keys()
    elif hasattr(row, "_fields"):
        labels = row._fields
    else:
        labels = getattr(getattr(row, "dtype", None), "names", None)
    return None if labels is None else tuple(map(str, labels))


def values_of(row: Any) -> list[Any]:
    """A row's entries, in the order of its labels."""
    if hasattr(row, "items"):
        return [value for _, value in row.items()]
    return list(row)
