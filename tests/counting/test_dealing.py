import numpy as np
import pytest

from exact import InputError, Shoe, Tableau
from exact.counting.dealing import Dealt, Procedure, Shuffled
from exact.counting.strategies import Tags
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
    shuffled = Shuffled.of(shoe, detail, 12, np.random.default_rng(1))
    tableau = Tableau(player_starts_with=outside or None)
    dealt = Dealt(shuffled, Procedure.checked(shoe.size, burn, 17, extra), tableau)
    shoes = [[names[kind] for kind in row] for row in shuffled.kinds]
    plain = [list(plain_coups(cards, burn, 17, extra, outside)) for cards in shoes]
    coups = [coup for of_shoe in plain for coup in of_shoe]

    assert dealt.unseen.tolist() == [[left.count(x) for x in names] for _, left, _, _ in coups]
    assert dealt.cards_unseen.tolist() == [len(left) for _, left, _, _ in coups]
    counts = [sum({"4": 1, "9": -3}.get(x[0], 0) for x in seen) for seen, *_ in coups]
    assert dealt.running_counts(Tags.parse("4=1 9=-3")).tolist() == counts
    for seats, (_, _, *hands) in zip(dealt.seated(np.arange(len(dealt))), coups, strict=True):
        assert [tuple(names[k] for k in seats[side::2] if k >= 0) for side in (0, 1)] == hands

    shorter = [len(list(plain_coups(cards, burn, 30, extra, outside))) for cards in shoes]
    assert dealt.coups_by_shoe(30).tolist() == shorter
    assert dealt.before_cut(30).tolist() == [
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
        assert dealt.following(pattern).tolist() == wanted


def test_no_shoe_deals_more_than_its_most_coups():
    """A starting 7 and an ace make a natural, so every coup takes just three cards."""
    shoe = Shoe.parse("A=300")
    shuffled = Shuffled.of(shoe, "value", 2, np.random.default_rng(1))
    dealt = Dealt(shuffled, Procedure.checked(300, 0, 5, 0), Tableau(player_starts_with="7"))
    assert 2 * 99 == len(dealt) <= shuffled.most_coups


def test_the_cut_card_must_lie_between_the_first_coup_and_the_last():
    assert Procedure.checked(52, 2, 49, 0).cut == 49
    assert Procedure.checked(52, "value", 40, 0).cut == 40
    with pytest.raises(InputError, match="as few as 50 cards"):
        Procedure.checked(52, 2, 50, 0)
    with pytest.raises(InputError, match="as few as 0 cards"):
        Procedure.checked(52, 60, 5, 0)
    with pytest.raises(InputError, match=r"at 0 is too deep.*cut=5"):
        Procedure.checked(52, 2, 0, 0)
