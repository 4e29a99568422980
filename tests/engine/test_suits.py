"""Each way through the engine's counting of suits, against the enumerator."""

import random

import pytest

import exact
from exact import Shoe
from tests import reference
from tests.helpers import bet_on

CONDITIONS = ["same(player.cards.suits) and player.total == 8", "banker.third.suit == 's'"]
LOPSIDED = {"2h": 3, "2d": 1, "3h": 2, "3s": 2, "Kc": 1, "Kh": 2}


def check(conditions, cards, replacement=False):
    shoe = Shoe(Shoe.from_counts(cards).counts, replacement)
    lines = exact.odds(shoe, bets=bet_on(*conditions)).bets["Bet"].lines
    expected = reference.line_chances(conditions, reference.coups(cards, replacement))
    assert [line.probability for line in lines] == expected
    assert sum(line.combinations for line in lines) == exact.odds(shoe).combinations.total


@pytest.mark.parametrize("replacement", [False, True])
@pytest.mark.parametrize(
    "conditions",
    [
        CONDITIONS,
        ["player.first == banker.second", "count(first_four.colors, 'red') == 3"],
        ["same(cards.colors) and tie"],
        ["'Kh' in cards and tie", "count(c.value == 2 and c.color == 'red' for c in cards) > 1"],
        ["player.pair and '3s' in banker.cards", "player.first == '2d'"],
        ["player.first == 'Kh'"],
    ],
)
def test_a_lopsided_shoe(conditions, replacement):
    check(conditions, LOPSIDED, replacement)


def test_a_shoe_too_short_for_six_cards():
    check(CONDITIONS, {"8h": 1, "Kh": 2, "Ks": 1})


def test_six_of_one_card():
    check(["same(cards.suits)"], {"Ah": 7, "As": 2})


@pytest.mark.parametrize("copies", [60, 90, 280, 310])
def test_both_sides_of_the_arithmetic_limits(copies):
    check(CONDITIONS, {"2h": 3 * copies + 1, "3h": copies + 2, "3s": copies, "Kh": 5})


def test_a_billion_of_each_card():
    check(["same(first_four.suits)"], {"2h": 3 * 10**9 + 1, "3h": 10**9, "3s": 10**9, "Kh": 5})


@pytest.mark.parametrize("seed", range(12))
def test_random_bets_on_lucky_cards(seed):
    rng = random.Random(seed)
    lucky, other = rng.sample(sorted(LOPSIDED), 2)
    group = rng.choice(["cards", "first_four", "player.cards", "banker.first_two"])
    conditions = [
        f"count({group}, '{lucky}') + size % 2 > 1",
        f"any(c.rank == '{other[0]}' and c.color == 'red' for c in {group}) and player.wins",
        f"banker.third != '{other}'",
        f"not '{lucky}' in banker.cards and player.third.value == 3",
    ]
    check(rng.sample(conditions, 2), LOPSIDED | {"Qh": 1}, replacement=seed % 3 == 0)
