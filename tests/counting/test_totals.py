"""Standard errors, beside the textbook's, and the number of shoes that they call for."""

from statistics import mean, stdev
from types import SimpleNamespace

import numpy as np
import pytest
from exact.counting.exposure import Judging, shoes_needed, spread
from exact.counting.totals import advantage, share

from exact.counting import exposure
from exact.counting.scoring import Totals

COUPS = np.array([80.0, 78, 83, 81, 79])
GAIN = np.array([30.0, -4, 55, 0, 12])
SQUARES = np.array([900.0, 40, 1700, 0, 350])


def error_of_mean(sample):
    return stdev(sample) / len(sample) ** 0.5


def test_a_ratio():
    found = Totals.of(coups=COUPS, gain=GAIN).ratio("gain", "coups", 100)
    ratio = GAIN.sum() / COUPS.sum()
    assert found.value == pytest.approx(100 * ratio)
    assert found.error == pytest.approx(100 * error_of_mean(GAIN - ratio * COUPS) / mean(COUPS))


def test_a_share():
    found = share(3, 10)
    assert (found.value, found.error) == pytest.approx((0.3, error_of_mean([1] * 3 + [0] * 7)))


def test_the_spread_against_the_influence_of_each_shoe():
    def figures(weights):
        gain = weights @ GAIN / (weights @ COUPS)
        deviation = (weights @ SQUARES / (weights @ COUPS) - gain**2) ** 0.5
        return np.array([deviation, 1000 * gain / deviation])

    step = 1e-5
    influences = [
        (figures(1 + step * one) - figures(1 - step * one)) / (2 * step) for one in np.eye(5)
    ]
    found = spread(Totals.of(coups=COUPS, gain=GAIN, squares=SQUARES))
    assert [each.value for each in found] == pytest.approx(figures(np.ones(5)))
    errors = [5 * error_of_mean(of_shoes) for of_shoes in np.transpose(influences)]
    assert [each.error for each in found] == pytest.approx(errors)


def two_shoes(*gains):
    return Totals.of(coups=np.full(2, 10_000), gain=np.array(gains), perfect=np.zeros(2))


def test_only_a_gain_that_matters_calls_for_more_shoes():
    """A mean of 5 with an error of 1 is known to 20%. For 2% it takes 100 times the shoes."""
    assert shoes_needed(two_shoes(4, 6)) == pytest.approx(200, abs=1)
    assert shoes_needed(two_shoes(4, 5.99)) == 0
    both = Totals.of(coups=np.full(2, 10_000), gain=np.array([4, 6]), perfect=np.array([9, 9]))
    assert shoes_needed(both) == pytest.approx(200, abs=1)


@pytest.mark.parametrize(
    ("needed", "rounds"),
    [(20_000, [20_000]), (40_000, [20_000, 60_000]), (10**6, [20_000, 180_000])],
)
def test_a_further_round_makes_up_the_shoes_that_are_needed(monkeypatch, needed, rounds):
    dealt = []
    monkeypatch.setattr(exposure, "_MARGIN", 2)
    monkeypatch.setattr(Judging, "_shoes_needed", lambda *_: needed)
    monkeypatch.setattr(Judging, "_over", lambda _, supply, shoes: dealt.append(shoes) or [])
    Judging(None, ()).totals(None, None)
    assert dealt == rounds


def test_the_least_certain_gain_sets_the_shoes_that_are_needed():
    pit = SimpleNamespace(candidates=[SimpleNamespace(scores_results=False)], cuts=(14, 26))
    needed = Judging(pit, ())._shoes_needed([two_shoes(5, 5), two_shoes(4, 6)])
    assert needed == pytest.approx(200, abs=1)


def test_a_count_that_never_bets_has_no_spread():
    deviation, desirability = spread(Totals.of(coups=COUPS, gain=0 * GAIN, squares=0 * SQUARES))
    assert (deviation.value, deviation.error, desirability) == (0, 0, None)


def test_one_bet_has_an_advantage():
    assert advantage(Totals.of(bets=np.array([1, 0]), gain=np.array([0.25, 0]))).value == 0.25
