"""The one owner of large results that are kept for reuse.

They share a bound in bytes, and the least recently used go first. Their arrays are made read-only,
since every caller gets the same ones.
"""

import sys
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, ParamSpec, TypeVar

import cachetools
import numpy as np
from cachetools.keys import hashkey

MAX_BYTES = 200_000_000

_COLLECTIONS = (tuple, list, frozenset)
_ATOMS = {int, str, bool, type(None)}

# Of the results that are still alive, by identity, so that one inside another is not walked again.
_sizes: dict[int, int] = {}

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def _parts(value: object) -> Iterable[object]:
    """What a container, or an object of this package, holds."""
    if isinstance(value, _COLLECTIONS):
        return value
    if isinstance(value, dict):
        return [*value, *value.values()]
    if type(value).__module__.startswith("exact."):
        return getattr(value, "__dict__", {}).values()
    return ()


def _freeze(value: object) -> int:
    """Make every array in a value read-only, and give the value's size in bytes."""
    size = 0
    seen = set()
    waiting = [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        if id(part) in _sizes:
            size += _sizes[id(part)]
        elif isinstance(part, np.ndarray):
            part.setflags(write=False)
            size += part.nbytes
            if part.dtype.hasobject:
                waiting.extend(part.flat)
        else:
            size += sys.getsizeof(part)
            if type(part) not in _ATOMS:
                waiting.extend(_parts(part))
    if hasattr(value, "__weakref__"):
        _sizes[id(value)] = size
        weakref.finalize(value, _sizes.pop, id(value), None)
    return size


_lock = threading.Lock()
_entries: cachetools.LRUCache[Hashable, Any] = cachetools.LRUCache(MAX_BYTES, _freeze)


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Keep a function's results while there is room. Its arguments must be hashable.

    A result must not grow after it is returned, or the bound would not hold.
    """
    return cachetools.cached(_entries, partial(hashkey, function), _lock)(function)


def clear() -> None:
    """Forget everything that is kept."""
    with _lock:
        _entries.clear()
