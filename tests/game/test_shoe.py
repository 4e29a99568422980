"""Building and changing shoes."""

import math
import pickle
from collections import namedtuple
from types import MappingProxyType

import numpy as np
import pytest

import exact
from exact import InputError, Shoe


def test_a_shoe_is_known_as_well_as_its_vaguest_card():
    fresh = Shoe.decks(8)
    assert [fresh.without(x).known_by for x in ("Kh", "K", "5", "0", "Kh K 0", "")] == [
        *("card", "rank", "rank", "value", "value", "card")
    ]
    assert [Shoe.parse(x).known_by for x in ("T 10 4", "T J", "Th 4s", "Th 4", "K 0")] == [
        *("value", "rank", "card", "rank", "value")
    ]
    assert fresh.without("5 5 Kh").counts_by("value") == (127, 32, 32, 32, 32, 30, 32, 32, 32, 32)


@pytest.mark.parametrize("cards", ["Kh=2", "K=4 Kh", "0=14 K=3", "T=5"])
def test_removing_too_many(cards):
    with pytest.raises(InputError, match="Cannot take"):
        Shoe.decks(1).without(cards)


def test_ways_to_build_one_shoe_agree():
    shoe = Shoe.parse("TTT A 2=2")
    assert Shoe.from_counts({0: 3, 1: 1, 2: np.int32(2)}) == shoe
    assert Shoe.from_counts({"10": 3.0, "ace": 1, "2": 2}) == shoe
    assert Shoe.from_counts([3, 1, 2] + [0] * 7, order="0-9") == shoe
    assert Shoe.from_counts([1, 2] + [0] * 7 + [3], order="A-T") == shoe
    assert Shoe.from_counts([4] * 13).counts == Shoe.decks(1).counts_by("rank")
    assert Shoe.decks("inf") == Shoe.decks(math.inf) == Shoe.decks(1).with_replacement()
    assert Shoe.parse("TT A 2=2").with_cards("K") == shoe
    assert len({shoe, Shoe.parse("22ATTT")}) == 1
    assert all(type(count) is int for count in Shoe(tuple(np.arange(10))).counts)
    with pytest.raises(AttributeError):
        shoe.replacement = True


@pytest.mark.parametrize(
    "build",
    [
        lambda: Shoe.decks(0),
        lambda: Shoe.decks(1.5),
        lambda: Shoe.decks(True),
        lambda: Shoe.decks(10**5000),
        lambda: Shoe.decks("inf").without("K"),
        lambda: Shoe.from_counts([32] * 10),
        lambda: Shoe.from_counts([32] * 10, order="A-K"),
        lambda: Shoe.from_counts({0: -1, "T": 5}),
        lambda: Shoe.from_counts({11: 4}),
        lambda: Shoe.from_counts({1: float("nan")}),
        lambda: Shoe((1, 2, 3)),
        lambda: Shoe((5,) * 13, finer=((1,) * 52,)),
        lambda: Shoe((1,) * 13, finer=((1,) * 13,)),
        lambda: Shoe((1,) * 13, True, finer=((1,) * 52,)),
        lambda: Shoe((1,) * 13, unseen=-1),
        lambda: exact.odds(8),
    ],
)
def test_bad_shoes(build):
    with pytest.raises(InputError):
        build()


def test_labelled_counts_are_not_taken_for_cards():
    with pytest.raises(InputError, match="not a list of cards"):
        Shoe.decks(8).without(MappingProxyType({"K": 3}))
    with pytest.raises(InputError, match="True or False"):
        Shoe((4,) * 10, "False")


def test_a_row_that_has_lost_its_labels_is_read_only_in_a_stated_order():
    """As from pandas' itertuples. The columns 2 to 9 could be in any order."""
    row = namedtuple("Row", "A 9 8 7 6 5 4 3 2 T J Q K", rename=True)(*range(1, 14))
    for build in (Shoe, Shoe.from_counts):
        with pytest.raises(InputError, match="has lost labels"):
            build(row)
    assert Shoe.from_counts(row, order="A-K").counts == tuple(range(1, 14))


def test_a_shoe_known_in_part_can_be_pickled():
    shoe = Shoe.decks(8).without("Kh 5 0 ?")
    assert pickle.loads(pickle.dumps(shoe)) == shoe
