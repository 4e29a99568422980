"""Arithmetic on estimates, beside the same arithmetic on the ends of their ranges."""

import operator
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest

from exact.risks import amounts
from tests.risks.plain import assert_bounded


def estimate(value, error=0.0):
    return amounts.Bounded(Decimal(value), Decimal(error))


def ends(amount):
    if isinstance(amount, Fraction):
        return [amount]
    return [Fraction(amount.value) + side * Fraction(amount.error) for side in (-1, 1)]


@pytest.mark.parametrize("second", [estimate(-7.0, 0.5), estimate(0.3, 0.25), Fraction(5, 3)])
@pytest.mark.parametrize("first", [estimate(3.0, 2.0), estimate(-0.1, 0.01), Fraction(-2, 7)])
@pytest.mark.parametrize("plain", [operator.mul, operator.truediv, operator.add, operator.sub])
def test_a_bound_just_covers_the_worst_case(plain, first, second):
    found = amounts.figure(plain(first, second))
    cases = [plain(*pair) for pair in product(ends(first), ends(second))]
    for case in cases:
        assert_bounded(found, case)
    if not isinstance(found, Fraction):
        assert found.error == pytest.approx(max(abs(case - found.value) for case in cases))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_sum_that_cancels_in_every_digit_kept(sign):
    found = sign * (1 + Fraction(4, 10**60)) + estimate(-sign * 1.0)
    assert_bounded(found, sign * Fraction(4, 10**60))


@pytest.mark.parametrize("text", ["1.1", "-0.3", "1e-305", "1e-400"])
def test_an_estimate_covers_its_own_rounding(text):
    assert_bounded(amounts.bounded(Decimal(text), 0), Fraction(text), 1e-15)
    assert sys.float_info.epsilon / 2 <= amounts.ROUNDING


def test_rounding_past_a_limit_is_taken_back():
    assert amounts.clipped(estimate(1.0001, 0.01), 1) == estimate(1.0, 0.01)
    assert amounts.clipped(estimate(-0.0001, 0.01)) == estimate(0.0, 0.01)
    within = estimate(0.5, 0.01)
    assert amounts.clipped(within, 1) == within


def test_a_fraction_may_have_two_thousand_digits():
    assert [amounts.fits_a_fraction(10**10, power) for power in (199, 201)] == [True, False]
