"""Each way through the engine's counting of suits, against the enumerator."""

import random
from bisect import bisect_left
from fractions import Fraction
from math import perm

import numpy as np
import pytest

import exact
from exact import Shoe
from exact.common import cache
from exact.engine.arithmetic import exactly
from exact.language.expression import parse_condition
from exact.language.tally import tally
from tests import reference
from tests.helpers import bet_on
from tests.random_bets import seeds

CONDITIONS = ["same(player.cards.suits) and player.total == 8", "banker.third.suit == 's'"]
LOPSIDED = {"2h": 3, "2d": 1, "3h": 2, "3s": 2, "Kc": 1, "Kh": 2}
BOTH_WAYS = pytest.mark.parametrize(
    "replacement", [False, pytest.param(True, marks=pytest.mark.slow)]
)


def check(conditions, cards, replacement=False):
    shoe = Shoe(Shoe.from_counts(cards).counts, replacement)
    lines = exact.odds(shoe, bets=bet_on(*conditions)).bets["Bet"].lines
    expected = reference.line_chances(conditions, reference.coups(cards, replacement))
    assert [line.probability for line in lines] == expected
    assert sum(line.combinations for line in lines) == exact.odds(shoe).combinations.total


@BOTH_WAYS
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


def test_the_pieces_of_a_pattern_join_up(monkeypatch):
    monkeypatch.setattr("exact.engine.suits._CELLS_IN_A_BLOCK", 100)
    cache.clear()
    check(["same(first_four.suits) and player.initial > banker.initial"], LOPSIDED)


def test_six_of_one_card():
    check(["same(cards.suits)"], {"Ah": 7, "As": 2})


@pytest.mark.parametrize("copies", [60, 90, 280, 310])
def test_both_sides_of_the_arithmetic_limits(copies):
    check(CONDITIONS, {"2h": 3 * copies + 1, "3h": copies + 2, "3s": copies, "Kh": 5})


def test_a_billion_of_each_card():
    check(["same(first_four.suits)"], {"2h": 3 * 10**9 + 1, "3h": 10**9, "3s": 10**9, "Kh": 5})


@seeds(1, 12)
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


def first_size_past(limit, replacement):
    return bisect_left(range(10**8), limit, key=lambda n: n**6 if replacement else perm(n, 6))


# Floats hold 2^53, int64 2^63 and residues 2^64. Floats with residues give out near 2^100, and
# the ways to deal three cards leave floats at 2^106 deals of six.
LIMITS = [53, 63, 64, 99, *(pytest.param(x, marks=pytest.mark.slow) for x in (96, 102, 106, 128))]


@BOTH_WAYS
@pytest.mark.parametrize("bits", LIMITS)
def test_one_shoe_and_batches_around_each_limit(bits, replacement):
    """Nearly all the cards are one card, so that one count is nearly the whole total."""
    conditions = ["same(cards.suits)", "same(banker.cards.suits) and tie"]
    bet = bet_on(*conditions).with_pays([10**9, "19:20"])
    size = first_size_past(2**bits, replacement)
    shoes = [{"Kh": size + step - 3, "Ks": 1, "2h": 2} for step in (-1, 0, size // 3)]
    shoes.append({"Kh": size // 2, "Ks": size // 3 + 1, "2h": size // 5})
    rows, edges = [], []
    for cards in shoes:
        shoe = Shoe(Shoe.from_counts(cards).counts, replacement)
        expected = reference.line_chances(conditions, reference.coups(cards, replacement))
        price = exact.odds(shoe, bets=bet).bets["Bet"]
        assert [line.probability for line in price.lines] == expected
        rows.append(shoe.counts)
        edges.append(expected[2] - 10**9 * expected[0] - Fraction(19, 20) * expected[1])
    for chosen in (slice(1), slice(None)):
        many = exact.batch_edges(bet, rows[chosen], replacement=replacement)
        found = map(Fraction, many.numerator.tolist(), many.denominator.tolist())
        assert list(found) == edges[chosen]


@pytest.mark.parametrize(
    ("copies", "passes"),
    [(8, {np.float64}), (1000, {np.float64, np.uint64}), (10**6, {np.float64, object})],
)
def test_each_size_of_shoe_takes_the_cheapest_exact_way(copies, passes, monkeypatch):
    used = set()

    def watched(work, roundings):
        return exactly(lambda dtype: used.add(dtype) or work(dtype), roundings)

    monkeypatch.setattr("exact.engine.suits.exactly", watched)
    check(CONDITIONS, {"2h": 3 * copies + 1, "3h": copies, "3s": copies, "Kh": copies})
    assert used == passes


def test_shoes_that_differ_by_a_renaming_of_suits_share_work_only_if_the_bet_allows():
    shoes = [{"2h": 4, "2" + suit: 1, "K" + suit: 2} for suit in "sdc"]
    for condition in ["same(cards.suits)", "same(cards.colors)"]:
        bet = bet_on(f"{condition} or player.first.suit == 's' and same(player.cards.suits)")
        many = exact.batch_edges(bet, [Shoe.from_counts(cards).counts for cards in shoes])
        edges = map(Fraction, many.numerator.tolist(), many.denominator.tolist())
        assert list(edges) == [reference.house_edge(bet, cards) for cards in shoes]


def test_a_batch_of_no_shoes():
    polynomial = tally(
        (parse_condition("player.first == banker.first"),), exact.Tableau()
    ).polynomial
    deals, total = polynomial.at_many(np.zeros((0, 52), np.int64), False)
    assert (deals.shape, total.shape) == ((2, 0), (0,))
    assert polynomial.suited[0].at_many(np.zeros((0, 13, 4), np.int64), False).shape == (2, 0)
