import random
from fractions import Fraction
from math import perm

import numpy as np
import pytest

import exact
from exact import InputError, Shoe
from tests import reference
from tests.helpers import chances, random_rules, tableau_of

FRESH = [128] + [32] * 9


def test_eight_decks():
    odds = exact.odds(Shoe.decks(8))
    assert odds.combinations == (
        2292252566437888,
        2230518282592256,
        475627426473216,
        4998398275503360,
    )
    edges = [round(100 * bet.house_edge, 2) for bet in odds.bets.values()]
    assert edges == [Fraction(x) for x in ("1.06", "1.24", "14.36")]
    assert round(odds.without_ties["banker"], 4) == Fraction("0.5068")
    assert round(exact.house_edge("banker", commission="2.75%"), 5) == Fraction("0.00026")
    assert exact.house_edge("tie", tie_pays="10 for 1") == 1 - 10 * odds.tie
    assert all(type(part) is int for x in chances(odds) for part in x.as_integer_ratio())


@pytest.mark.parametrize(
    ("shoe", "weights"),
    [
        (Shoe.decks("inf"), (2212744, 2153464, 460601)),
        (Shoe.parse("TTT444"), (3, 5, 2)),
        (Shoe.parse("T33333"), (0, 0, 1)),
        (Shoe.parse("10 10 10 J Q K"), (0, 0, 1)),
        (Shoe.parse("TTT9"), (1, 1, 0)),
        (Shoe.parse("7").with_replacement(), (0, 0, 1)),
    ],
)
def test_known_shoes(shoe, weights):
    assert chances(exact.odds(shoe)) == tuple(Fraction(w, sum(weights)) for w in weights)


def test_the_figures_of_a_bet():
    bets = exact.odds(Shoe.parse("TTT444")).bets
    banker = bets["banker"]
    assert banker.house_edge == Fraction(1, 2) - Fraction(3, 10) * Fraction(19, 20)
    assert banker.house_edge_resolved == banker.house_edge / Fraction(4, 5)
    assert banker.hit_frequency == Fraction(3, 10)
    assert (bets["tie"].variance, bets["tie"].standard_deviation) == (Fraction(324, 25), 3.6)
    assert [bet.favours_bettor for bet in bets.values()] == [False, True, True]
    certain_tie = exact.odds(Shoe.parse("T33333"))
    assert (certain_tie.bets["banker"].house_edge_resolved, certain_tie.without_ties) == (None, {})


@pytest.mark.parametrize("seed", range(40))
def test_random_shoes_and_tableaux_against_the_enumerator(seed):
    rng = random.Random(seed)
    rules = random_rules(rng) if seed % 2 else reference.PUNTO_BANCO
    cards, replacement = (
        rng.choices(rng.sample(reference.VALUES, 5), k=rng.randint(6, 14)),
        seed % 3 == 0,
    )
    shoe = Shoe.parse(cards).with_replacement() if replacement else Shoe.parse(cards)
    expected, tableau = reference.odds(cards, replacement, rules), tableau_of(rules)
    assert chances(exact.odds(shoe, tableau=tableau)) == expected
    assert exact.house_edge("player", shoe, tableau=tableau) == expected[0] - expected[1]
    many = exact.batch_odds([shoe.counts], replacement=replacement, tableau=tableau)
    assert tuple(Fraction(int(n[0]), int(many.total[0])) for n in chances(many)) == expected


def test_short_shoes_are_answered_or_refused_with_the_chance_of_running_out():
    rng, answered = random.Random(0), 0
    for _ in range(300):
        cards = rng.choices("TTTT9984A7", k=rng.randint(1, 5))
        shoe, expected = Shoe.parse(cards), reference.odds(cards)
        if sum(expected) == 1:
            answered += 1
            assert chances(exact.odds(shoe)) == expected
            many = exact.batch_odds([FRESH, shoe.counts])
            assert tuple(Fraction(int(n[1]), int(many.total[1])) for n in chances(many)) == expected
            edges = exact.batch_edges("tie", [shoe.counts])
            assert (
                Fraction(int(edges.numerator[0]), int(edges.denominator[0])) == 1 - 9 * expected[2]
            )
            continue
        for ask in (
            exact.odds,
            lambda s: exact.house_edge("natural-8", s),
            lambda s: exact.batch_odds([s.counts]),
        ):
            with pytest.raises(InputError, match=f"chance of that is {1 - sum(expected)}\\."):
                ask(shoe)
    assert answered > 10


def _first_size_past(limit, ways):
    return next(cards for cards in range(6, 10_000) if ways(cards) >= limit)


BOUNDARIES = [
    (_first_size_past(limit * factor, ways) + step, replacement)
    for replacement, ways in ((False, lambda n: perm(n, 6)), (True, lambda n: n**6))
    for limit in (2**53, 2**63, 2**64)
    for factor, step in ((1, -1), (1, 0), (3, 0))
]


@pytest.mark.parametrize(
    ("cards", "replacement"), [*BOUNDARIES, (52_000_000, False), (10**15, False)]
)
def test_both_sides_of_every_arithmetic_limit(cards, replacement):
    rng, rows, expected = random.Random(cards), [], []
    for odd_cards in (1, 7, cards // 3):  # in a lopsided shoe one count is nearly the whole total
        main, *others = rng.sample(range(10), 4)
        row = [0] * 10
        for value in others:
            row[value] = rng.randint(1, odd_cards) // 2 * 2 + 1
        row[main] = cards - sum(row)
        shoe = Shoe(tuple(row), replacement)
        wanted = reference.odds(dict(zip(reference.VALUES, row, strict=True)), replacement)
        assert chances(exact.odds(shoe)) == wanted
        assert exact.house_edge("tie", shoe) == 1 - 9 * wanted[2]
        rows.append(row)
        expected.append(wanted)
    many = exact.batch_odds([*rows, [1] * 10], replacement=replacement)
    edges = exact.batch_edges("banker", rows, replacement=replacement)
    for place, (banker, player, tie) in enumerate(expected):
        total = int(many.total[place])
        assert total == (cards**6 if replacement else perm(cards, 6))
        assert [int(n[place]) for n in chances(many)] == [
            banker * total,
            player * total,
            tie * total,
        ]
        edge = Fraction(int(edges.numerator[place]), int(edges.denominator[place]))
        assert edge == player - banker * Fraction(19, 20)


@pytest.mark.parametrize("decks", [1, 8, 9, 10, 11, 25, 27, 28, 32, 33, 1_000_000])
def test_fresh_decks_match_the_closed_form(decks):
    d = decks
    player = 128 * d**2 * (68910848 * d**4 - 19750576 * d**3 + 2098716 * d**2 - 99294 * d + 1825)
    assert exact.odds(Shoe.decks(d)).combinations.player == player
    assert exact.batch_odds([[16 * d] + [4 * d] * 9]).player.tolist() == [player]


def test_a_large_batch_matches_single_shoes_on_any_number_of_workers():
    counts = np.random.default_rng(0).multivariate_hypergeometric(FRESH, 200, 9_001)
    one, three = (exact.batch_odds(counts, workers=workers) for workers in (1, 3))
    assert np.array_equal(chances(one), chances(three))
    assert one.banker.dtype == np.int64
    for row in [*range(0, 9_001, 97), 9_000]:
        assert exact.odds(Shoe(tuple(counts[row].tolist()))).combinations == (
            *(n[row] for n in chances(one)),
            one.total[row],
        )


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint64, np.float16, np.float32, object])
def test_any_type_of_array(dtype):
    assert exact.batch_odds(np.array([FRESH], dtype)).tie.tolist() == [475627426473216]


def test_an_empty_batch():
    assert len(exact.batch_odds(np.empty((0, 10), int))) == 0


def test_a_data_frame_is_read_by_its_labels():
    class Frame:
        def __init__(self, columns):
            self.columns = columns

        def __array__(self, *_, **__):
            return np.array([[32] * 9 + [128]])

    assert exact.batch_odds(Frame(list("A23456789T"))).tie.tolist() == [475627426473216]
    for labels in ("A23456789K", [f"count_{card}" for card in "A23456789T"]):
        with pytest.raises(InputError, match="each value once"):
            exact.batch_odds(Frame(list(labels)))


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        (FRESH, r"shape \(10,\)"),
        ([[32] * 13], "10 columns"),
        ([FRESH, [1, 2]], "differ in length"),
        ([FRESH, [-1] + [32] * 9], r"counts\[1, 0\].*-1"),
        ([[1.5] * 10], "whole number"),
        ([[np.nan] * 10], "whole number"),
        ([[np.inf] * 10], "whole number"),
        ([[2**70] * 10], "whole number"),
        (np.full((1, 10), 2**63, np.uint64), "whole number"),
        ([[True] * 10], "whole number"),
        ([["x"] * 10], "whole number"),
        ([[0] * 10], "empty"),
        (np.ma.masked_equal([FRESH], 128), "masked"),
    ],
)
def test_bad_arrays(counts, message):
    with pytest.raises(InputError, match=message):
        exact.batch_odds(counts)


@pytest.mark.parametrize(
    "name", ["dragon-bonus-player", "no-commission-banker", "tiger-pair", "lucky-match"]
)
def test_batch_edges_match_single_shoes(name):
    counts = (
        np.random.default_rng(1).integers(0, 40, (6, 13)) * np.array([[1, 1, 1, 2, 30, 10**6]]).T
    )
    edges = exact.batch_edges(name, counts)
    expected = [exact.house_edge(name, Shoe(tuple(row))) for row in counts.tolist()]
    assert list(map(Fraction, edges.numerator.tolist(), edges.denominator.tolist())) == expected
    assert edges.value.tolist() == pytest.approx(expected, rel=1e-15)


def test_batch_edges_at_extreme_pays():
    for pay in ("999999999.000000000000000000001", "lose"):
        bet = exact.Bet.load("tie").with_pays(pay)
        edges = exact.batch_edges(bet, [FRESH])
        assert Fraction(int(edges.numerator[0]), int(edges.denominator[0])) == exact.house_edge(bet)


def test_batch_edges_refuses_what_the_counts_do_not_say():
    with pytest.raises(InputError, match="by rank"):
        exact.batch_edges("player-pair", [FRESH])
    with pytest.raises(InputError, match=r"by card.*Give 52 counts"):
        exact.batch_edges("perfect-pair", [FRESH])
