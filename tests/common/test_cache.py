"""The one owner of large results."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cachetools import LRUCache

from exact import Bet, Tableau
from exact.bets.outcomes import outcomes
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


def test_threads_get_right_answers_and_keep_the_bound(made):
    block = cache.cached(lambda size: np.full(size, size % 256, np.uint8))
    sizes = [300 + 7 * number % 40 for number in range(4000)]
    with ThreadPoolExecutor(8) as pool:
        blocks = list(pool.map(block, sizes))
    assert [(len(each), each[0]) for each in blocks] == [(size, size % 256) for size in sizes]
    assert cache._entries.currsize == sum(entry.size for entry in cache._entries.values()) <= 2500


def test_a_compiled_bet_is_read_only_and_is_counted_in_full():
    compiled = outcomes(Bet.load("majestic-match-player"), Tableau())
    arrays = [terms.coefficient for terms in compiled.polynomial.plain]
    arrays += [block.labels for part in compiled.polynomial.suited for block in part.blocks]
    assert not any(array.flags.writeable for array in arrays)
    assert cache._freeze(compiled) > sum(array.nbytes for array in arrays) > 0
