"""Keeping names apart."""

from collections.abc import Iterable


def unique(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """
    >>> unique(["a", "b", "a"], ["b"])
    ['a', 'b (2)', 'a (2)']
    """
    used, result = set(taken), []
    for name in names:
        candidate, copy = name, 1
        while candidate in used:
            copy += 1
            candidate = f"{name} ({copy})"
        used.add(candidate)
        result.append(candidate)
    return result
