"""Return bands, against the binomial distribution and plain convolution."""

import math
from fractions import Fraction

import numpy as np
import pytest

import exact
from tests.helpers import refused
from tests.sheets.bets import bet_of


def binomial_quantile(games, chance, share):
    """The fewest hits such that so many or fewer have this share of the chance."""
    mean, reach = games * chance, 12 * math.sqrt(games * chance) + 12
    below = 0
    for hits in range(max(0, int(mean - reach)), games + 1):
        ways = math.lgamma(games + 1) - math.lgamma(hits + 1) - math.lgamma(games - hits + 1)
        below += math.exp(ways + hits * math.log(chance) + (games - hits) * math.log1p(-chance))
        if below >= share:
            return hits
    return games


@pytest.mark.parametrize(("confidence", "multiple"), [(0.95, 1.96), (0.9, 1.645), (0.999, 3.291)])
def test_a_pair_is_binomial(confidence, multiple):
    sheet = exact.sheet("player-pair", confidence=confidence)
    chance = 31 / 415
    index = multiple * 12 * math.sqrt(chance * (1 - chance))
    assert sheet.volatility_index == pytest.approx(index)
    assert [band.games for band in sheet.return_bands] == [10**power for power in range(3, 8)]
    for band in sheet.return_bands:
        tail = (1 - confidence) / 2
        assert band.method == "exact"
        for end, share in ((band.low, tail), (band.high, 1 - tail)):
            wanted = Fraction(12 * binomial_quantile(band.games, chance, share), band.games)
            if isinstance(end, exact.Estimate):
                assert abs(end.value - wanted) <= end.error < 1e-5
            else:
                assert end == wanted
        assert band.normal_high == pytest.approx(12 * chance + index / math.sqrt(band.games))


def test_several_pays_and_a_fee_against_convolution():
    sheet = exact.sheet(bet_of(("tie", 4), ("player.pair", 1), head='fee = "25%"'))
    tie, pair, neither = (float(line.probability) for line in sheet.lines)
    handed_back = np.ones(1)
    for _ in range(1000):
        handed_back = np.convolve(handed_back, [neither, 0, pair, 0, 0, tie])
    low, high = np.searchsorted(handed_back.cumsum(), [0.025, 0.975]).tolist()
    band = sheet.return_bands[0]
    assert (band.low, band.high) == (Fraction(low, 1250), Fraction(high, 1250))


def test_a_rare_award_makes_the_normal_band_unsound():
    sheet = exact.sheet(bet_of(("pattern(cards.ranks) == '6'", 800_000)))
    first = sheet.return_bands[0]
    assert (first.low, first.high, first.method) == (0, 0, "exact")
    assert first.normal_high > 50
    assert not any(band.normal_is_sound for band in sheet.return_bands)


def test_a_sum_in_fine_steps_gets_the_normal_band():
    sheet = exact.sheet(exact.Bet.load("banker").with_pays("0.9500001"))
    for band in sheet.return_bands:
        assert (band.method, band.normal_is_sound) == ("normal", True)
        assert (band.low, band.high) == (band.normal_low, band.normal_high)


def test_no_band_is_given_where_only_an_unsound_one_could_be():
    sheet = exact.sheet(bet_of(("player.pair and banker.pair and tie", 900), ("tie", "0.9500001")))
    first = sheet.return_bands[0]
    assert (first.low, first.high, first.method, first.normal_is_sound) == (
        None,
        None,
        "none",
        False,
    )
    assert "No band is given" in exact.render(sheet, "html")


def test_a_return_can_be_negative_where_more_than_the_stake_is_lost():
    (first, *_) = exact.sheet(bet_of(("player.wins", 1), ("banker.wins", -9))).return_bands
    assert first.low < first.high < 0 and first.normal_low == pytest.approx(first.low, abs=0.02)


def test_a_certain_result():
    bands = exact.sheet(bet_of(("True", "push"))).return_bands
    assert {(band.low, band.high, band.method) for band in bands} == {(1, 1, "exact")}


@pytest.mark.parametrize("confidence", ["95", "100%", "10%", "high"])
def test_a_bad_confidence(confidence):
    assert f"--confidence is '{confidence}'" in refused("sheet", "tie", "--confidence", confidence)
