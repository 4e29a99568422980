"""What is shown of a bet is true of the pays in use."""

import json
import pickle
import sys
from fractions import Fraction

import pytest

import exact
from exact import Bet
from tests.helpers import run

JACKPOT = """
rule = "A tie pays 20000 for 1."
paid = "all"
[parameters]
meter = 5
[[line]]
when = "tie"
pays = "20000 for 1"
[[line]]
when = "size == 4"
pays = "2 for 1"
[pay_tables]
mean = ["9 for 1", "3 for 1"]
"""
NATURAL_TIE = exact.deal("9 9 T T")


@pytest.mark.parametrize("command", [["sheet"], ["odds", "--bet"], ["formula"]])
def test_a_pay_for_one_is_shown_as_it_was_written(tmp_path, command):
    (file := tmp_path / "mine.toml").write_text('[[line]]\nwhen = "tie"\npays = "20000 for 1"')
    assert "20000 for 1" in run(*command, file).stdout.replace(",", "")


def test_equal_bets_each_keep_their_own_notation():
    pays = ["8 to 1", "9 for 1"]
    to_one, for_one = bets = [Bet.load("tie").with_pays(pay) for pay in pays]
    assert to_one == for_one
    for bet, pay in zip(bets, pays, strict=True):
        assert pay in str(exact.odds(bets=bet))
        assert pay in str(exact.odds(bets=bet).bets["tie"])


def test_pays_for_one_stay_so_in_pay_tables_and_pickles():
    bet = Bet.parse(JACKPOT)
    for same in (bet, pickle.loads(pickle.dumps(bet)), bet.with_parameters({"meter": 1})):
        assert same.settle(NATURAL_TIE) == 20000 + 2 - 1
        assert same.with_pays("mean").settle(NATURAL_TIE) == 9 + 3 - 1
    assert bet.with_pays("mean").pay_table == "mean"


def test_equal_pays_of_different_styles_are_not_confused():
    for_one, to_one = (Bet.parse(JACKPOT).with_pays(x) for x in ("9 for 1, 3 for 1", "8, 2"))
    assert (for_one.settle(NATURAL_TIE), to_one.settle(NATURAL_TIE)) == (11, 10)
    both = exact.odds(given="tie and size == 4").combinations.total
    difference = exact.house_edge(to_one) - exact.house_edge(for_one)
    assert difference == Fraction(both, exact.odds().combinations.total)
    assert (for_one.pay_table, to_one.pay_table) == ("mean", None)


def test_a_rule_goes_when_the_pays_change():
    bet = Bet.parse(JACKPOT)
    assert bet.with_pays("20000 for 1, 2 for 1").rule == bet.rule != ""
    assert bet.with_pays("mean").rule == bet.with_parameters({"meter": 6}).rule == ""
    assert "5%" not in run("sheet", "banker", "--commission", "4%").stdout.split("Summary")[0]


def test_an_edge_of_thousands_of_digits():
    pays = [Fraction(1, 10**29 + place) for place in range(200)]
    cells = [(player, banker) for player in range(10) for banker in range(10)]
    conditions = [
        f"player.total == {player} and banker.total == {banker} and size % 2 == {odd}"
        for player, banker in cells
        for odd in (0, 1)
    ]
    bet = Bet("Many", map(exact.Line, conditions, conditions, pays))
    odds = exact.odds(bets=bet)
    price = odds.bets["Many"]
    edge = -sum(line.probability * pay for line, pay in zip(price.lines, pays, strict=False))
    assert price.house_edge == edge
    assert edge.denominator > 10**sys.int_info.default_max_str_digits

    many = exact.batch_edges(bet, [[128] + [32] * 9])
    assert Fraction(many.numerator[0], many.denominator[0]) == edge
    assert many.value.tolist() == [float(edge)]
    assert json.loads(exact.render(odds, "json"))["bets"]["Many"]["house_edge"]["value"] == float(
        edge
    )
    assert "Many" in exact.render(odds, "csv")
