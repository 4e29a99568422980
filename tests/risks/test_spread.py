"""The quantiles and bands of results that are all equally likely."""

from fractions import Fraction

import pytest

from exact.risks.lattice import ExactEnding, Grid
from exact.risks.session import _band_width, bands_of, quantiles_of


def evenly(first, results, step=1):
    grid = Grid(Fraction(first), Fraction(step))
    return ExactEnding(grid, dict.fromkeys(range(results), 1))


def test_the_quantiles_of_one_to_a_thousand():
    found = quantiles_of(evenly(1, 1000))
    assert list(found.values()) == [1, 10, 50, 250, 500, 750, 950, 990, 999]


def test_bands_run_from_the_lowest_quantile_to_the_highest():
    """Those are 91 and 2,059. Forty bands would each be just under 50 wide."""
    bands = bands_of(evenly(90, 1971))
    assert [band.low for band in bands] == [None, *range(100, 2100, 50)]
    assert [band.high for band in bands] == [*range(100, 2100, 50), None]


@pytest.mark.parametrize(
    ("span", "step", "width"),
    [
        (10, 3, 3),
        (130, 3, 6),
        (40 * 57, 3, 57),
        (40 * 60, 3, 100),
        (40 * 100, 3, 100),
        (40 * 100 + 1, 3, 200),
        (40 * 201, 3, 500),
        (40 * 501, 3, 1000),
    ],
)
def test_a_band_is_a_few_whole_steps_or_a_round_number(span, step, width):
    assert _band_width(Fraction(span), Fraction(step)) == width
