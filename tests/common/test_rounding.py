"""Exact numbers as decimals."""

from decimal import Decimal
from fractions import Fraction

from exact.common.numbers import Estimate, Root, TinyEstimate, decimal_text


def test_decimals_are_rounded_once():
    assert decimal_text(Fraction(1449, 10_000), 2) == "0.14"
    assert decimal_text(Fraction(-5, 2), 0) == "-3"
    assert decimal_text(Fraction(2, 3), 40) == "0." + "6" * 39 + "7"
    assert [Root(Fraction(x)).text(1) for x in ("1/400", "99/40000", "-4")] == [
        "0.1",
        "0.050",
        "-2.0",
    ]


def test_an_estimate_takes_a_format():
    cost = Estimate(62938.4336, 1e-6, "enumerated")
    assert (f"{cost:,.0f}", f"{cost}") == ("62,938", str(cost))
    tiny = TinyEstimate(0.0, 1e-300, "enumerated", Decimal("1.234e-500"), Decimal("1e-510"))
    assert f"{tiny:.1e}" == "1.2e-500"
