"""Bets that can lose more than the stake."""

from fractions import Fraction

import pytest

import exact
from exact import Bet, InputError, Line, Shoe
from tests import reference_bets
from tests.helpers import refused, run
from tests.surface import SAVED

COW_COW = """
[[line]]
when = "banker.wins"
wins = "8.45 if banker.total == 9 else banker.total"
[[line]]
when = "player.wins"
wins = "-player.total"
[[line]]
when = "tie"
pays = "push"
"""
KNOCKOUT = Bet(
    "Knockout",
    [
        Line("Beats 6 to 8", "banker.wins and player.total >= 6", 5),
        Line("Beats 4 or 5", "banker.wins and player.total >= 4", 3),
        Line("Beats less", "banker.wins", 2),
        Line("Tie", "tie", "push"),
        Line("Loses", "True", -3),
    ],
)


def test_the_published_edges():
    cow_cow = Bet.parse(COW_COW)
    assert round(exact.house_edge(cow_cow), 4) == Fraction("0.0769")
    assert round(exact.house_edge(KNOCKOUT), 4) == Fraction("0.0472")
    assert (cow_cow.stakes_at_risk, KNOCKOUT.stakes_at_risk) == (9, 3)
    assert cow_cow.settle(exact.deal("7 6 T T")) == -7
    assert KNOCKOUT.settle(exact.deal("7 6 T T")) == -3


def test_a_saved_bet_that_loses_more_than_the_stake():
    path = SAVED / "bet-1.2.toml"
    cards = ["Kh", "Kh", "4d", "4d", "9s", "3h", "2s"]
    plain = reference_bets.PlainBet(path.read_text("utf-8"))
    _, nets = reference_bets.price(plain, plain.coups(cards))
    assert exact.sheet(path, Shoe.parse(cards)).distribution.chances == nets
    bet = Bet.load(path)
    assert (bet.stakes_at_risk, bet.with_pays("gentle").stakes_at_risk) == (Fraction(21, 2), 9)
    many = exact.batch_edges(bet, [Shoe.parse(cards).counts])
    assert Fraction(int(many.numerator[0]), int(many.denominator[0])) == -reference_bets.mean(nets)


def test_the_worst_loss_is_one_that_can_happen_and_is_shown(tmp_path):
    assert Bet.parse('[[line]]\nwhen = "player.wins"\nwins = "margin - 2"').stakes_at_risk == 1
    assert Bet.load("tie").stakes_at_risk == 1
    (file := tmp_path / "cow.toml").write_text(COW_COW)
    assert "can lose 9 stakes" in exact.render(exact.odds(bets=file), "markdown")
    assert "9 times the stake" in run("sheet", file).stdout


@pytest.mark.parametrize("pay", ["pays = -8", 'pays = "lose 8"', 'wins = "-margin"'])
def test_a_stray_minus_that_leaves_nothing_to_win(pay):
    with pytest.raises(InputError, match=r"never win\. Check the signs"):
        Bet.parse(f'[[line]]\nwhen = "player.wins"\n{pay}')


def test_options_cannot_bring_in_a_larger_loss():
    assert "out of range" in refused("odds", "--tie-pays", "-8")
    assert "out of range" in refused("odds", "--bet", "lucky-6", "--pays", "12,-20")
    assert "would lose 6 stakes" in refused("sheet", "dragon-dragon", "--set", "meter=-5")
    with pytest.raises(InputError, match="out of range"):
        KNOCKOUT.with_pays("5, -3, 2")
    assert KNOCKOUT.with_pays("5, 3, 2, push, lose 4").stakes_at_risk == 4


def test_both_sides_of_the_limit():
    def losing(amount):
        return Bet("Lay", [Line("Win", "not tie", 1), Line("Tie", "tie", -amount)])

    assert losing(10**9).stakes_at_risk == 10**9
    with pytest.raises(InputError, match="out of range"):
        losing(10**9 + 1)


def test_where_all_lines_are_paid():
    def net(*pays):
        lines = [Line("Line", "True", pay) for pay in pays]
        return Bet("All", lines, paid="all").settle(exact.deal("7 6 T T"))

    assert (net(-3, 1), net(-3, "push", 0.5), net(-1, -1, 0.5)) == (-2, Fraction(-5, 2), -1)
    with pytest.raises(InputError, match="whole loss in one line"):
        net(-2, -1, 1)
