"""Table files on bets with fees, wins, offers, draws, parameters and lines that are paid together.

The shoe TTT444 is small enough to work by hand: a tie has chance 1/5.
"""

from fractions import Fraction

import pytest

import exact
from exact import InputError
from tests.helpers import run

TIE = '[[line]]\nname = "Tie"\nwhen = "tie"\n'
METER = "[parameters]\nmeter = 2\nbonus = 0\n" + TIE + 'wins = "meter + bonus"'
DIE = "[random]\ndie = { 1 = 1, 2 = 1, 3 = 1 }\n"


@pytest.fixture
def table_of(tmp_path):
    def write(bet, part, top=""):
        (tmp_path / "mine.toml").write_text(bet)
        path = tmp_path / "card.toml"
        path.write_text(f'shoe = "TTT444"\nbet = "mine.toml"\n{top}\n[[part]]\n{part}')
        return path

    return write


def rows(path):
    found = {}
    for cell in exact.table(path).cells:
        found.setdefault(cell.row, []).append(cell.value)
    return found


def lines(*figures):
    return f'rows = "lines"\ncolumns = {list(figures)}'


def test_a_fee_is_part_of_the_outlay(table_of):
    found = rows(table_of(f'fee = "25%"\n{TIE}pays = 4', lines("pays", "return", "payback")))
    assert found["Tie"] == [4, Fraction(3, 5), Fraction(4, 5)]
    assert found["Anything else"] == [-1, Fraction(-4, 5), 0]
    assert found["Total"] == [None, Fraction(-1, 5), Fraction(4, 5)]


def test_a_line_with_wins_sums_its_amounts(table_of):
    path = table_of(
        f'{DIE}{TIE}wins = "die"', lines("pays", "combinations", "probability", "return")
    )
    assert rows(path)["Tie"] == [None, 3 * 144, Fraction(1, 5), Fraction(2, 5)]


def test_a_line_with_wins_that_this_shoe_cannot_pay(table_of):
    bet = '[[line]]\nname = "Nine"\nwhen = "player.first.value == 9"\nwins = "margin"'
    assert rows(table_of(bet, lines("pays", "probability", "return")))["Nine"] == [None, 0, 0]


def test_lines_that_are_paid_together_have_a_row(table_of):
    die_line = '[[line]]\nname = "Three"\nwhen = "die == 3"\npays = 1'
    bet = f'paid = "all"\n{DIE}{TIE}pays = 8\n{die_line}'
    assert rows(table_of(bet, lines("pays", "probability"))) == {
        "Tie": [8, Fraction(2, 15)],
        "Three": [1, Fraction(4, 15)],
        "Tie + Three": [9, Fraction(1, 15)],
        "Anything else": [-1, Fraction(8, 15)],
        "Total": [None, 1],
    }


def test_the_highest_line_is_paid(table_of):
    bet = f'paid = "highest"\n[[line]]\nname = "Any"\nwhen = "True"\npays = 1\n{TIE}pays = 8'
    found = rows(table_of(bet, lines("probability")))
    assert (found["Any"], found["Tie"]) == ([Fraction(4, 5)], [Fraction(1, 5)])


OFFERED = f'offered_when = "player.first.value == 4"\n{TIE}pays = 8'


def test_an_offered_bet_has_figures_for_each_bet_made(table_of):
    found = rows(table_of(OFFERED, lines("probability", "offered")))
    assert found["Total"] == [1, Fraction(1, 2)]
    part = 'rows = { vary = "player.first.value", over = [0, 4] }\ncolumns = ["offered"]'
    assert rows(table_of(OFFERED, part)) == {"0": [None], "4": [1]}


@pytest.mark.parametrize("bet", [OFFERED, f'{DIE}{TIE}wins = "die"'])
def test_counted_as_counts_what_combinations_do(table_of, bet):
    ordered = rows(table_of(bet, lines("combinations")))
    assert rows(table_of(bet, lines("combinations"), f"counted_as = {[1] * 6}")) == ordered


def test_parameters_add_up_from_file_to_column(table_of):
    part = (
        'show = "pays"\nrows = { vary = "set.meter", over = [5, 7.5] }\n'
        'columns = [{label = "a"}, {label = "b", set.bonus = 2}, {label = "c", set.meter = 3}]'
    )
    path = table_of(METER, part, "set = { meter = 100, bonus = 1 }")
    assert rows(path) == {"5": [6, 7, 4], "7.5": [8.5, 9.5, 4]}
    assert "\nMeter " in run("tables", path).stdout


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("set = { metre = 1 }", "no parameter 'metre'. Did you mean 'meter'"),
        ('set = "meter=1"', "line 3.*Name each parameter"),
        ("set = { meter = true }", "line 3.*set.meter is"),
        ('set = { meter = "lots" }', "'lots'"),
    ],
)
def test_a_bad_parameter_gets_its_place_and_cause(table_of, top, message):
    with pytest.raises(InputError, match=f"card.toml.*{message}"):
        exact.table(table_of(METER, lines("return"), top))


def test_a_pay_for_one_is_shown_as_written():
    assert "25 for 1" in run("tables", "lucky-99").stdout
