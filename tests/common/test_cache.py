"""The one owner of large results."""

import numpy as np
import pytest
from cachetools import LRUCache

from exact.common import cache


@pytest.fixture
def made(monkeypatch):
    """The sizes that had to be worked out, under a bound of 2,500 bytes."""
    monkeypatch.setattr(cache, "_entries", LRUCache(2500, cache._entries.getsizeof))
    return []


def test_the_least_recently_used_go_first_and_the_too_large_are_not_kept(made):
    @cache.cached
    def block(size):
        made.append(size)
        return np.zeros(size, np.uint8)

    for size in (1000, 1001, 1000, 1002, 1000, 1001, 3000, 3000, 1001):
        block(size)
    assert made == [1000, 1001, 1002, 1001, 3000, 3000]


def test_arrays_are_read_only_however_deep_they_lie(made):
    nested = cache.cached(lambda: {"key": (1, [np.zeros(3)])})()
    with pytest.raises(ValueError, match="read-only"):
        nested["key"][1][0][0] = 1
