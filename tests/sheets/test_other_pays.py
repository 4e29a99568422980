"""Break-even pays and other pay tables, against settling every coup."""

import random
from fractions import Fraction

import pytest

import exact
from tests.sheets.bets import OVERLAPPING, SHOE, bet_of, plain_mean, plain_nets


def written(pay, paid):
    return f"{float(pay + 1)} for 1" if paid == "all for one" else pay


@pytest.mark.parametrize("paid", ["first", "highest", "all", "all for one"])
@pytest.mark.parametrize("fee", [pytest.param(0, marks=pytest.mark.slow), Fraction(1, 5)])
@pytest.mark.parametrize("offered", ["True", "player.initial < 8"])
def test_a_break_even_pay_makes_the_bet_fair(paid, fee, offered):
    chooser = random.Random(f"{paid} {fee} {offered}")
    head = f'paid = "{paid.split()[0]}"\nfee = "{fee}"\noffered_when = "{offered}"'
    rules = {"paid": paid, "fee": fee, "offered": offered}
    fair_ones = 0
    for _ in range(8):
        pays = [Fraction(chooser.randint(-2, 9), 2) for _ in OVERLAPPING]
        lines = zip(OVERLAPPING, [written(pay, paid) for pay in pays], strict=True)
        sheet = exact.sheet(bet_of(*lines, head=head), SHOE)
        assert sheet.distribution.chances == plain_nets(OVERLAPPING, pays, **rules)
        for place, fair in enumerate(sheet.break_even_pays[:3]):
            changed = [*pays[:place], -1 if fair is None else fair, *pays[place + 1 :]]
            mean = plain_mean(OVERLAPPING, changed, **rules)
            if fair is not None:
                fair_ones += 1
                assert mean == 0
            elif pays[place] > 0:
                assert mean > 0
        assert not any(sheet.break_even_pays[3:])
    assert fair_ones > 5


def test_a_line_with_wins_has_no_break_even_pay():
    sheet = exact.sheet(bet_of(("tie", "wins size"), ("player.pair", 2)), SHOE)
    assert [
        line.name for line, pay in zip(sheet.lines, sheet.break_even_pays, strict=True) if pay
    ] == ["player.pair"]


@pytest.mark.parametrize("paid", ["first", "highest", "all"])
def test_every_pay_table_is_priced(paid):
    tables = {"rising": [1, 2, 3], "falling": [5, 2, 1]}
    head = f'paid = "{paid}"\n[pay_tables]\n' + "".join(f"{k} = {v}\n" for k, v in tables.items())
    sheet = exact.sheet(bet_of(*((when, 1) for when in OVERLAPPING), head=head), SHOE)
    for name, pays in tables.items():
        assert sheet.by_pay_table[name].distribution.chances == plain_nets(OVERLAPPING, pays, paid)
