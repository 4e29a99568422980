"""A progressive's figures, against settling every coup and against following a meter."""

import random
from fractions import Fraction

import pytest

import exact
from exact import InputError
from tests.helpers import fraction, refused, run_json
from tests.sheets.bets import OVERLAPPING, SHOE, bet_of, plain_mean, plain_nets

# At a low meter, these bets' first lines pay less than their last.
pytestmark = pytest.mark.filterwarnings("ignore:.*takes coups from")


def metered(top="meter - 1", paid="first", fee=0, meter=3, more=""):
    head = f'paid = "{paid}"\nfee = "{fee}"\n[parameters]\nmeter = {meter}\nstake = 5\n{more}'
    pays = [f"wins {top}", "wins meter / 10 - 1", 1]
    return bet_of(*zip(OVERLAPPING, pays, strict=True), head=head)


def plain_return(meter, paid="first", fee=0):
    return 1 + plain_mean(OVERLAPPING, [meter - 1, Fraction(meter, 10) - 1, 1], paid, fee)


@pytest.mark.parametrize("paid", ["first", "highest", "all"])
@pytest.mark.parametrize("fee", [0, Fraction(1, 4)])
@pytest.mark.parametrize("meter", [0, 3, 500])
def test_the_meter_against_every_coup(paid, fee, meter):
    sheet = exact.sheet(metered(paid=paid, fee=fee, meter=meter), SHOE)
    figures = sheet.progressive
    assert sheet.return_to_player == plain_return(meter, paid, fee)
    assert figures.return_per_unit == plain_return(meter + 1, paid, fee) - sheet.return_to_player
    assert plain_return(figures.break_even, paid, fee) == 1


@pytest.mark.parametrize("top_ups", [True, False])
def test_the_long_run_against_following_the_meter(top_ups):
    """The meter is in money, at a stake of 5 with a fee of 1."""
    head = 'fee = "20%"\n[parameters]\nmeter = 7\nstake = 5'
    pays = ["wins meter / stake - 1", "wins meter / stake / 4 - 1", 1]
    bet = bet_of(*zip(OVERLAPPING, pays, strict=True), head=head)
    figures = exact.sheet(bet, SHOE, reseed=10, contribution="30%").progressive

    chances = plain_nets(OVERLAPPING, [0, 1, 2])  # here a net is the place of its line
    games = 300_000
    meter, paid, meters = 10, 0, 0
    for line in random.Random(1).choices(
        list(chances), list(map(float, chances.values())), k=games
    ):
        meter += 0.3 * 5
        meters += meter
        if line == 0:
            paid, meter = paid + meter, 10
        elif line == 1:
            paid, meter = paid + meter / 4, meter * 3 / 4 + (10 / 4 if top_ups else 0)
        elif line == 2:
            paid += 10
    if top_ups:
        assert paid / games / 6 == pytest.approx(figures.long_run_return, abs=0.004)
        assert meters / games == pytest.approx(figures.mean_meter, rel=0.01)
    else:
        assert paid / games / 6 == pytest.approx(figures.long_run_return_without_top_ups, abs=0.004)
    assert figures.long_run_return - figures.long_run_return_without_top_ups > 0.02


@pytest.mark.parametrize(
    ("top", "more"),
    [
        ("2 * (meter + size) / stake", ""),
        ("-(1 - meter) if size == 4 else 0", ""),
        ("prize * die", '[random]\ndie = { 1 = 1, 2 = 3 }\n[define]\nprize = "meter / 2"'),
    ],
)
def test_awards_in_proportion(top, more):
    bet = metered(top, more=more)
    fair = exact.sheet(bet, SHOE).progressive.break_even
    assert exact.house_edge(bet.with_parameters({"meter": fair}), SHOE) == 0


@pytest.mark.parametrize(
    ("top", "more"),
    [
        ("min(meter, 1000000)", ""),
        ("meter * meter", ""),
        ("12 / meter", ""),
        ("meter % 1000", ""),
        ("10 - meter", ""),
        ("meter if meter < 900000 else 5", ""),
        ("capped", '[define]\ncapped = "min(meter, 1000000)"'),
    ],
)
def test_awards_that_are_not(top, more):
    bet = metered(top, more=more)
    sheet = exact.sheet(bet, SHOE)
    assert (sheet.progressive.proportional, sheet.progressive.break_even) == (False, None)
    one_more = exact.house_edge(bet.with_parameters({"meter": 4}), SHOE)
    assert sheet.progressive.return_per_unit == sheet.house_edge - one_more
    assert "no break-even meter" in exact.render(sheet, "html")
    with pytest.raises(InputError, match="do not rise in proportion to meter"):
        exact.sheet(bet, SHOE, reseed=1, contribution="1%")


def test_a_condition_that_reads_the_meter():
    bet = bet_of(("tie and meter < 9000", "wins meter"), head="[parameters]\nmeter = 3")
    assert not exact.sheet(bet, SHOE).progressive.proportional


def test_a_meter_at_the_limit_of_a_pay():
    figures = exact.sheet(metered("meter", meter=10**9), SHOE).progressive
    assert (figures.return_per_unit, figures.break_even) == (None, None)


def test_a_reseed_that_another_line_outranks():
    with pytest.raises(InputError, match="reseed= is too low"):
        exact.sheet(metered(paid="highest"), SHOE, reseed=1, contribution="1%")


def test_which_parameter_is_the_meter():
    bet = bet_of(("tie", "wins pot"), head="[parameters]\npot = 3\nmeter = 1")
    assert exact.sheet(bet, SHOE).progressive is None
    assert exact.sheet(bet, SHOE, meter="pot").progressive.value == 3
    with pytest.raises(InputError, match="reads meter"):
        exact.sheet(bet, SHOE, meter="meter")


def test_the_command():
    options = ["--set", "meter=20000", "--reseed", "20000", "--contribution", "25%"]
    data = run_json("sheet", "dragon-dragon", *options)
    long_run = fraction(data["progressive"]["long_run_return"])
    assert long_run == fraction(data["return_to_player"]) + Fraction(1, 4)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("tie --contribution 5% --reseed 1", "are for a progressive"),
        ("dragon-dragon --contribution 5%", "needs both --contribution"),
        ("dragon-dragon --contribution 5 --reseed 1", "write 5%"),
        ("dragon-dragon --contribution 5% --reseed -1", "--reseed is '-1'"),
        ("dragon-dragon --meter 5000", "--set meter=5000"),
        ("dragon-dragon --meter metre", "Did you mean 'meter'?"),
    ],
)
def test_bad_options(arguments, said):
    assert said in refused("sheet", *arguments.split())


def test_a_break_even_meter_at_which_an_award_loses_more_than_the_stake():
    bet = bet_of(("tie", "wins meter - 50"), ("True", 1), head="[parameters]\nmeter = 60")
    fair = exact.sheet(bet, SHOE).progressive.break_even
    assert fair < 49 and plain_mean(["tie", "True"], [fair - 50, 1]) == 0
