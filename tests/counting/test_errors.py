"""Standard errors, beside the textbook's."""

from statistics import mean, stdev

import numpy as np
import pytest

from exact.counting.scoring import Totals

COUPS = np.array([80.0, 78, 83, 81, 79])
GAIN = np.array([30.0, -4, 55, 0, 12])
SQUARES = np.array([900.0, 40, 1700, 0, 350])


ROWS = np.array([np.ones(5), COUPS, COUPS / 10, GAIN, SQUARES])
TOTALS = Totals(ROWS @ ROWS.T)


def error_of_mean(sample):
    return stdev(sample) / len(sample) ** 0.5


def test_a_ratio():
    found = TOTALS.ratio("gain", "coups", 100)
    ratio = GAIN.sum() / COUPS.sum()
    assert found.value == pytest.approx(100 * ratio)
    assert found.error == pytest.approx(100 * error_of_mean(GAIN - ratio * COUPS) / mean(COUPS))


def test_the_spread_against_the_influence_of_each_shoe():
    def figures(weights):
        gain = weights @ GAIN / (weights @ COUPS)
        deviation = (weights @ SQUARES / (weights @ COUPS) - gain**2) ** 0.5
        return np.array([deviation, 1000 * gain / deviation])

    step = 1e-5
    influences = [
        (figures(1 + step * one) - figures(1 - step * one)) / (2 * step) for one in np.eye(5)
    ]
    found = TOTALS.spread()
    assert [each.value for each in found] == pytest.approx(figures(np.ones(5)))
    errors = [5 * error_of_mean(of_shoes) for of_shoes in np.transpose(influences)]
    assert [each.error for each in found] == pytest.approx(errors)
