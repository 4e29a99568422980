from contextlib import nullcontext

import numpy as np
import pytest

import exact
from exact import InputError, Shoe, Tableau
from exact.counting.dealing import Dealt, Procedure, seated
from tests import reference
from tests.counting.plain import plain_coups
from tests.helpers import DECK

NAMES = {"value": reference.VALUES, "rank": reference.RANKS, "card": DECK}


@pytest.mark.parametrize(
    ("detail", "decks", "burn", "extra", "outside"),
    [
        ("value", 17, "value", 1, ""),
        ("rank", 2, 3, 0, "7"),
        ("rank", 1, 0, 0, "K"),
        ("card", 1, 0, 2, ""),
    ],
)
def test_every_coup_against_dealing_card_by_card(detail, decks, burn, extra, outside):
    names, shoe = NAMES[detail], Shoe.decks(decks)
    in_order = np.repeat(np.arange(len(names)), shoe.counts_by(detail))
    kinds = np.random.default_rng(1).permuted(np.tile(in_order, (12, 1)), axis=1)
    tableau = Tableau(player_starts_with=outside or None)
    dealt = Dealt(kinds, detail, Procedure.checked(shoe, burn, 17, extra), tableau)
    shoes = [[names[kind] for kind in row] for row in kinds]
    plain = [list(plain_coups(cards, burn, 17, extra, outside)) for cards in shoes]
    coups = [coup for of_shoe in plain for coup in of_shoe]

    assert dealt.unseen.tolist() == [[left.count(x) for x in names] for _, left, _, _ in coups]
    assert dealt.cards_unseen.tolist() == [len(left) for _, left, _, _ in coups]
    on_table = seated(dealt.next_cards(np.arange(len(dealt))), detail, tableau)
    for seats, (_, _, *hands) in zip(on_table, coups, strict=True):
        assert [tuple(names[k] for k in seats[side::2] if k >= 0) for side in (0, 1)] == hands

    shorter = [len(list(plain_coups(cards, burn, 30, extra, outside))) for cards in shoes]
    assert dealt.coups_by_shoe(30).tolist() == shorter
    assert (dealt.cut_limit > 30).tolist() == [
        number < most
        for each, most in zip(plain, shorter, strict=True)
        for number in range(len(each))
    ]

    winners = [[reference.winner(*coup[2:]) for coup in each] for each in plain]
    for pattern in ([], ["tie"], ["banker", "banker", "player"]):
        before = [each[:number] for each in winners for number in range(len(each))]
        wanted = [
            at for at, past in enumerate(before) if past[::-1][: len(pattern)] == pattern[::-1]
        ]
        assert np.flatnonzero(dealt.following(pattern)).tolist() == wanted


@pytest.mark.parametrize(
    ("burn", "cut", "message"),
    [
        (2, 49, None),
        (2, 50, "as few as 50 cards"),
        ("value", 40, None),
        ("value", 41, "as few as 41 cards"),
        (60, 5, "as few as 0 cards"),
        (2, 5, None),
        (2, 4, "at 4 is too deep.*cut=5"),
    ],
)
def test_the_cut_card_must_lie_between_the_first_coup_and_the_last(burn, cut, message):
    with pytest.raises(InputError, match=message) if message else nullcontext():
        found = exact.simulate("tie", Shoe.decks(1), burn=burn, cut=cut, extra_coups=0, shoes=9)
        assert min(found.shoe_lengths) >= 1


def test_cards_that_nobody_saw_are_burned():
    count = {"tags": "4=1 5=-1", "trigger": 1, "shoes": 50}
    found = exact.simulate("tie", Shoe.decks(1).without("?=7"), **count, burn=2)
    burned = exact.simulate("tie", Shoe.decks(1), **count, burn=9)
    assert (found.gain_per_shoe, found.shoe_lengths) == (burned.gain_per_shoe, burned.shoe_lengths)
    with pytest.raises(InputError, match="as few as 11 cards"):
        exact.simulate("tie", Shoe.decks(1).without("?=30"))
