"""Bets priced for an array of shoes, and the text of their figures."""

import json
import pickle
import random
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import exact
from exact import Bet, Shoe
from exact.common.numbers import ratio_text
from exact.game.tableau import PUNTO_BANCO
from exact.pricing.many import Game, ManyPrices, Priced, Ratios, Shoes
from tests import reference
from tests.helpers import DECK


@pytest.mark.parametrize(
    "name", ["banker", "dragon-bonus-banker", "insurance-player", "tiger-pair", "cow-cow-banker"]
)
def test_every_figure_is_that_of_one_shoe(name):
    bet, counts = Bet.load(name), np.random.default_rng(0).integers(1, 30, (4, 13))
    alone = [exact.odds(Shoe(tuple(row)), bets=bet).bets[name] for row in counts.tolist()]
    many = ManyPrices(bet, counts, PUNTO_BANCO)
    assert many.house_edge.fractions() == [price.house_edge for price in alone]
    rows = json.loads(
        exact.render(exact.batch([list(reference.RANKS), *counts.tolist()], bets=bet), "json")
    )
    for row, each in zip(rows["shoes"], counts.tolist(), strict=True):
        odds = exact.odds(Shoe(tuple(each)), bets=bet)
        assert row["bets"] == json.loads(exact.render(odds, "json"))["bets"]
    assert many.mean_square.fractions() == [
        x.offered * (x.variance + x.house_edge**2) for x in alone
    ]
    assert many.mean.fractions() == [-price.offered * price.house_edge for price in alone]


CARDS = ["Ks", "Ks", "Kh", "Qs", "Qs", "5d", "5d", "5c", "9h"]


@pytest.mark.parametrize("name", ["perfect-pair", "either-pair"])
def test_shoes_known_in_part_are_averages_of_the_plain_enumeration(name):
    """One king and one five have gone, or two ten-valued cards."""
    bet, start = Bet.load(name), Shoe.parse(CARDS)
    for gone, ways in [("K 5", product(range(3), range(5, 8))), ("0 0", combinations(range(5), 2))]:
        lefts = [[card for at, card in enumerate(CARDS) if at not in way] for way in ways]
        expected = sum(reference.house_edge(bet, left) for left in lefts) / len(lefts)
        shoe = start.without(gone)
        rows = np.array([shoe.counts] * 2)
        for known in ([np.array([start.counts] * copies)] for copies in (1, 2)):
            groups = [Shoes(np.arange(2), rows, known)]
            priced = Priced(Game((bet,), False, PUNTO_BANCO), 2, groups, str)
            assert priced.figures[-1].fractions() == [expected] * 2
            assert priced.odds(1) == exact.odds(shoe, bets=bet)


def test_rows_in_several_details_and_rows_with_no_odds():
    by_value, by_rank = np.array([[16, *[4] * 9], [0] * 10]), np.array([[4] * 13])
    groups = [Shoes(np.array([0, 2]), by_value), Shoes(np.array([1]), by_rank)]
    priced = Priced(Game((), False, PUNTO_BANCO), 3, groups, str, lenient=True)
    assert priced.figures[2].fractions() == [exact.odds(Shoe.decks(1)).tie] * 2 + [None]
    assert (priced.odds(1).shoe.known_by, priced.odds(2)) == ("rank", None)
    assert priced.columns(None)[1].cells[2] == "-"
    assert priced.json_members(None)["bets"] == ["{}", "{}", "null"]


def test_slow_bets_are_priced_in_pieces(monkeypatch):
    counts, reports = np.random.default_rng(0).integers(0, 9, (3, len(DECK))), []
    whole = exact.batch_edges("perfect-pair", counts)
    monkeypatch.setattr("exact.pricing.many._EFFORT_AT_ONCE", 1)
    many = ManyPrices(Bet.load("perfect-pair"), counts, PUNTO_BANCO, progress=reports.append)
    assert many.house_edge.fractions() == Ratios(whole.numerator, whole.denominator).fractions()
    assert [report.done for report in reports] == [1, 2, 3]


@pytest.mark.parametrize(("bits", "dtype"), [(12, np.int64), (62, np.int64), (300, object)])
def test_the_text_of_a_column_is_that_of_each_fraction(bits, dtype):
    rng = random.Random(bits)
    pairs = [(rng.getrandbits(rng.randint(1, bits)), rng.getrandbits(bits) + 1) for _ in range(500)]
    halves = [(2 * rng.randrange(10**6) + 1, 2 * 10**places) for places in (2, 4, 6) * 50]
    near = [(n * 10**11 + rng.choice([-1, 1]), d * 10**11) for n, d in halves]
    pairs = [(n * rng.choice([1, -1]), d) for n, d in [*pairs, *halves, *near, (0, 5)]]
    ratios = Ratios(*np.array(pairs, dtype).T)
    for places in (0, 2, 4, 13, 30):
        assert ratios.percents(places) == [f"{ratio_text(100 * n, d, places)}%" for n, d in pairs]
    shares, texts = ratios.fields("x", "", None)
    assert shares.values == [n / d for n, d in pairs]
    assert texts.values == ["{}/{}".format(*Fraction(*pair).as_integer_ratio()) for pair in pairs]


def test_arrays_of_odds_and_edges_as_results():
    counts = [[128, *[32] * 9]] * 4101
    many, edges = exact.batch_odds(counts), exact.batch_edges("tie", counts, tie_pays=9)
    assert "4,001 more rows" in str(many) and "4.8440%" in str(edges)
    assert many.to_dict()["Total"] == [4998398275503360] * 4101
    assert exact.render(many, "csv").splitlines()[-1].startswith("4100,0.458597422632763,")
    assert ",'4998398275503360," in exact.render(many, "csv")
    last = json.loads(exact.render(edges, "json"))["shoes"][4100]
    assert Fraction(last["house_edge"]["exact"]) == exact.house_edge("tie", tie_pays=9)
    assert pickle.loads(pickle.dumps(many)) == exact.batch_odds(counts) != edges
    assert edges != exact.batch_edges("tie", counts)
