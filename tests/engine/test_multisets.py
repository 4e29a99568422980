from itertools import combinations_with_replacement

import numpy as np
import pytest

from exact.engine import multisets


@pytest.mark.parametrize(("kinds", "size"), [(1, 3), (3, 0), (10, 8), (4, 15), (52, 2)])
def test_every_multiset_has_its_own_number(kinds, size):
    listed = combinations_with_replacement(range(kinds), size)
    expected = {tuple(cards.count(kind) for kind in range(kinds)) for cards in listed}
    held = multisets.exponents(kinds, size)
    assert held.shape[1] == multisets.count(kinds, size) == len(expected)
    assert set(map(tuple, held.T.tolist())) == expected
    assert multisets.numbers(held).tolist() == list(range(len(expected)))


def test_growing_adds_one_card():
    after = multisets.exponents(5, 9)[:, multisets.grown(5, 8)]
    added = after - multisets.exponents(5, 8)[:, :, None]
    assert (added == np.eye(5)[:, None, :]).all()
