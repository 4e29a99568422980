"""Comparing a computed figure with a printed one."""

from fractions import Fraction

import pytest

from exact.common.numbers import Estimate, Root
from exact.published.results import agrees, read_printed


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("0.12", Fraction(1, 8), True),
        ("0.13", Fraction(1, 8), True),
        ("0.12", Fraction(12_500_001, 10**8), False),
        ("\u22120.5%", Fraction(-1, 200), True),
        ("-.5", Fraction(1, 2), False),
        ("1.41", Root(Fraction(2)), True),
        ("1.42", Root(Fraction(2)), False),
        ("1.00", Estimate(1.04, 0.01, "simulated"), True),
        ("1.00", Estimate(1.05, 0.01, "simulated"), False),
        ("0", None, False),
    ],
)
def test_agreement_is_at_the_printed_precision(text, value, expected):
    assert agrees(read_printed(text), value) is expected
