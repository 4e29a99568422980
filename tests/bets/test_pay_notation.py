"""The ways to write a pay or a commission."""

from fractions import Fraction

import numpy as np
import pytest

from exact import InputError
from exact.bets.pays import parse_pay, parse_share


def test_pays_and_commissions_are_exact():
    assert {
        parse_pay(x) for x in (8, "8", "8:1", "8 to 1", "9 for 1", " 16 TO 2 ", np.int64(8))
    } == {8}
    assert {parse_pay(x) for x in ("19:20", "0.95", 0.95, "19/20")} == {Fraction(19, 20)}
    assert (parse_pay("push"), parse_pay("1 for 1"), parse_pay("lose")) == (0, 0, -1)
    assert parse_pay("lose 1/2") == parse_pay("lose 0.5") == Fraction(-1, 2)
    assert parse_share("2.75%", "commission", "win") == Fraction(11, 400)
    assert parse_share(1e-05, "commission", "win") == Fraction(1, 100_000)


@pytest.mark.parametrize(
    "pay", ["x", "1:0", "1/0", "-2", "1e999999999", "nan", True, "8:1:1", None]
)
def test_bad_pays(pay):
    with pytest.raises(InputError, match="pay"):
        parse_pay(pay)
