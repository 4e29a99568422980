"""The quantiles and bands of one coup whose results are all equally likely."""

from fractions import Fraction

import pytest

from exact import Distribution
from exact.risks.session import play


def evenly(results):
    return play(Distribution.of(dict.fromkeys(results, 1)), 1)


def test_the_quantiles_of_one_to_a_thousand():
    found = evenly(range(1, 1001)).quantiles()
    assert list(found.values()) == [1, 10, 50, 250, 500, 750, 950, 990, 999]


def test_bands_run_from_the_lowest_quantile_to_the_highest():
    """Those are 91 and 2,059. Forty bands would each be just under 50 wide."""
    bands = evenly(range(90, 2061)).bands()
    assert [band.low for band in bands] == [None, *range(100, 2100, 50)]
    assert [band.high for band in bands] == [*range(100, 2100, 50), None]


@pytest.mark.parametrize(
    ("span", "width"),
    [
        (12, 3),
        (132, 6),
        (40 * 57, 57),
        (2400, 100),
        (3999, 100),
        (4002, 200),
        (8040, 500),
        (20040, 1000),
    ],
)
def test_a_band_is_a_few_whole_steps_or_a_round_number(span, width):
    _, band, *_ = evenly([0, 3, span]).bands()
    assert band.high - band.low == Fraction(width)
