"""Exact numbers as decimals."""

from fractions import Fraction

from exact.common.numbers import Root, decimal_text


def test_decimals_are_rounded_once():
    assert decimal_text(Fraction(1449, 10_000), 2) == "0.14"
    assert decimal_text(Fraction(-5, 2), 0) == "-3"
    assert decimal_text(Fraction(2, 3), 40) == "0." + "6" * 39 + "7"
    assert [Root(Fraction(x)).text(1) for x in ("1/400", "99/40000", "-4")] == [
        "0.1",
        "0.050",
        "-2.0",
    ]
