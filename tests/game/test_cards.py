"""The ways to write cards."""

import pytest

from exact import InputError, Shoe
from exact.game.cards import parse_cards


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("a 1 Ace ACE", "A A A A"),
        ("10,t,Ten,0", "T T T 0"),
        ("TTT444", "T T T 4 4 4"),
        ("14", "A 4"),
        ("14 25", "A 4 2 5"),
        ("TT4 14", "T T 4 A 4"),
        ("5 1 10,4", "5 A T 4"),
        ("AsKh", "As Kh"),
        ("sAhK", "As Kh"),
        ("10s9H", "Ts 9h"),
        ("♠10 K♥️ queen of clubs", "Ts Kh Qc"),
        ("K=3 2 = 1", "K K K 2"),
        ("kings=1 sixes=1", "K 6"),
        ("Ｋ，５", "K 5"),
    ],
)
def test_card_notation(text, cards):
    assert " ".join(map(str, parse_cards(text, 6, "A coup"))) == cards


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Z", "not a card"),
        ("0s", "not a card"),
        ("1010", "more than one way"),
        ("AsK", "more than one way"),
        ("5 14 K", "'14' is not a card.*write '1 4'"),
        ("14,5", "'14' is not a card"),
        ("K=3 05 99", "'05' is not a card"),
        ("5 12 K", "picture card as J, Q or K"),
        ("12", "picture card"),
        ("K=-1", "whole number"),
        ("K=1.5", "whole number"),
        ("K=" + "9" * 5000, "whole number"),
        ("KQ=2", "not a card"),
        ("", "empty"),
        ("K=0", "empty"),
        ("K" * 200_000, "characters"),
        (None, "not a list of cards"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_bad_cards(text, cause):
    with pytest.raises(InputError, match=cause):
        Shoe.parse(text)
