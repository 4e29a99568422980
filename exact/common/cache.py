"""The one owner of large results that are kept for reuse.

They share a bound in bytes, and the least recently used go first. Their arrays are made read-only,
since every caller gets the same ones.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, ParamSpec, TypeVar

import cachetools
import numpy as np
from cachetools.keys import hashkey

MAX_BYTES = 200_000_000

_ATOMS = {int, str, bool, type(None)}

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def _freeze(value: object) -> int:
    """Make every array in a value read-only, and give the value's size in bytes."""
    size, seen, waiting = 0, set[int](), [value]
    for part in waiting:  # which grows
        if type(part) in _ATOMS:
            size += sys.getsizeof(part)
        elif id(part) not in seen:
            seen.add(id(part))
            size += part.nbytes if isinstance(part, np.ndarray) else sys.getsizeof(part)
            if isinstance(part, (tuple, list, frozenset)):
                waiting += part
            elif isinstance(part, np.ndarray):
                part.setflags(write=False)
                waiting.extend(part.flat if part.dtype.hasobject else ())
            elif isinstance(part, dict):
                waiting += [*part, *part.values()]
            elif type(part).__module__.startswith("exact."):
                waiting += getattr(part, "__dict__", {}).values()
    return size


# cachetools has no lock of its own, and passes over a result that is larger than the whole cache.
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
