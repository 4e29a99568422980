"""Keeping names apart."""

from collections.abc import Iterable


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
