"""The play of one coup."""

import random

import pytest

import exact
from exact import InputError
from tests import reference
from tests.helpers import random_rules, tableau_of


@pytest.mark.parametrize(
    ("cards", "winner", "player", "banker"),
    [
        ("A 2 5 3 3", "banker", 6, 8),
        ("4 2 3 4", "player", 7, 6),
        ("2 2 2 3 5 2", "player", 9, 7),
        ("5 2 3 3", "player", 8, 5),
        ("T 6 T T 6 4", "player", 6, 0),
        ("T T T T 8 9", "banker", 8, 9),
        ("9 T 3 7 6", "player", 8, 7),
    ],
)
def test_known_coups(cards, winner, player, banker):
    coup = exact.deal(cards)
    assert (coup.winner, coup.player.total, coup.banker.total) == (winner, player, banker)
    assert coup.unused == ()


def test_random_coups_under_random_rules():
    rng = random.Random(1)
    for turn in range(600):
        rules = random_rules(rng) if turn % 2 else reference.PUNTO_BANCO
        cards = rng.choices(reference.RANKS, k=6)
        coup = exact.deal(cards, tableau=tableau_of(rules))
        hands = (str(coup.player), str(coup.banker))
        assert hands == tuple(map(" ".join, reference.play(cards, rules)))


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ("A 2 3", "at least 4"),
        ("T T T T", "Player draws"),
        ("T T T T 2", "Banker draws"),
        ("K=7", "at most 6"),
    ],
)
def test_coups_that_cannot_be_played(cards, cause):
    with pytest.raises(InputError, match=cause):
        exact.deal(cards)
