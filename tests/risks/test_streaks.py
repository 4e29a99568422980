from fractions import Fraction
from itertools import product
from math import prod

import pytest

from exact.risks import amounts
from exact.risks.session import streak_chance
from tests.risks.plain import assert_bounded

pytestmark = pytest.mark.filterwarnings("error::exact.common.errors.InputWarning")


@pytest.mark.parametrize("most_digits", [2000, -1])
@pytest.mark.parametrize("length", [1, 2, 3, 7, 8])
@pytest.mark.parametrize("weights", [(4, 3, 1), (1, 2, 0), (1, 0, 1), (0, 1, 1), (1, 0, 0)])
def test_against_every_sequence(monkeypatch, most_digits, length, weights):
    monkeypatch.setattr(amounts, "MOST_DIGITS", most_digits)
    weight = dict(zip(["W", "L", ""], weights, strict=True))
    runs = [run for run in product(weight, repeat=7) if "W" * length in "".join(run)]
    total = sum(weights)
    right = Fraction(sum(prod(map(weight.get, run)) for run in runs), total**7)
    found = streak_chance(length, 7, Fraction(weight["W"], total), Fraction(weight[""], total))
    assert_bounded(found, right, 1e-14)
    assert right or isinstance(found, Fraction)


def test_a_run_too_rare_for_a_float():
    # There is room for one run only: at the start, or after a miss at any of 1,000 places.
    right = Fraction(1, 3) ** 4000 * (1 + 1000 * Fraction(2, 3))
    assert_bounded(streak_chance(4000, 5000, Fraction(1, 3), Fraction(0)), right, 1e-14)
