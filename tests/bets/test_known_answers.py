"""Multiplier games, insurance and 7 Up, on real shoes and in cases that can be worked by hand."""

from fractions import Fraction
from itertools import combinations

import pytest

import exact
from exact import Bet, Shoe
from tests import reference_bets
from tests.helpers import fraction, refused, run_json
from tests.random_bets import QUIET

LUCKY = """
fee = "20%"
[lucky_cards]
how_many = { 1 = 40, 2 = 30, 3 = 15, 4 = 10, 5 = 5 }
multiplier = { 2 = 50, 3 = 25, 4 = 12, 5 = 8, 8 = 5 }
"""
TIE_PUSHES = '[[line]]\nwhen = "tie"\npays = "push"\n'
PLAYER = LUCKY + '[[line]]\nwhen = "player.wins"\nwins = "min(lucky(player.cards), 5000)"\n'
TIE = LUCKY + '[[line]]\nwhen = "tie"\nwins = "5 * lucky(cards)"\n'
INSURANCE = """
offered_when = "player.initial == 5 and banker.initial == 6"
[[line]]
when = "player.wins"
pays = 3
"""


def price(text, shoe=None):
    return exact.odds(shoe, bets=Bet.parse(text)).bets["Bet"]


def percent(number, places):
    return round(float(100 * number), places)


def test_multiplier_player():
    found = price(PLAYER + TIE_PUSHES)
    assert percent(found.house_edge, 8) == 9.63711404
    assert round(found.standard_deviation, 8) == 1.08149444
    assert max(line.pays for line in found.lines) == 512


def test_multiplier_tie():
    found = price(TIE)
    assert percent(found.house_edge, 8) == 31.19622232
    assert round(found.standard_deviation, 8) == 6.30739783


def test_insurance(tmp_path):
    (file := tmp_path / "insurance.toml").write_text(INSURANCE + TIE_PUSHES)
    sheet = run_json("sheet", file)
    assert round(fraction(sheet["offered"]), 8) == Fraction("0.00897424")
    rows = [(fraction(row["net"]), fraction(row["probability"])) for row in sheet["distribution"]]
    assert percent(reference_bets.mean(dict(rows)), 6) == 8.439668


@pytest.mark.parametrize(("decks", "edge"), [(8, 2.5926), (6, 2.6049)])
def test_seven_up_off_the_top(decks, edge):
    found = exact.house_edge("seven-up-player", Shoe.decks(decks))
    assert percent(found, 4) == edge
    assert exact.house_edge("seven-up-player", Shoe.decks(decks), player="7") == found


def test_the_printed_seven_never_comes_from_the_shoe():
    for shoe in (Shoe.decks(8).with_cards("7"), Shoe.parse("TT44669"), Shoe.decks(8).without("K")):
        found = exact.house_edge("seven-up-player", shoe, player="7")
        assert found == exact.house_edge("seven-up-player", shoe)
    assert percent(found, 4) == 2.6430


@pytest.mark.parametrize(
    "command",
    [
        "odds --bet seven-up-player --bet banker",
        "odds --bet seven-up-player --bet tie --after B",
        "odds --bet seven-up-player --bet tie --player 7",
        "deal 9 9 T T --bet seven-up-player --bet tie",
        "layout seven-up-player tie",
        "risk seven-up-player tie --coups 2",
        "batch - --bet seven-up-player --bet tie",
        "protect seven-up-player dragon-7",
        "foresight 1 --bet seven-up-player --bet tie",
        "page --out - --bet seven-up-player --bet tie",
        "vectors --bet seven-up-player --bet tie",
    ],
)
def test_bets_of_different_games_are_refused_together(command):
    assert "different games" in refused(
        *command.split(), stdin="A,2,3,4,5,6,7,8,9,T\n" + "9," * 9 + "9"
    )


@pytest.mark.parametrize(
    ("paid", "pays", "net"),
    [
        ("first", ["2", "5"], 2),
        ("highest", ["2", "5", "push"], 5),
        ("all", ["2", "5"], 7),
        ("all", ["2", "push"], 2),
        ("all", ["2", "lose"], 1),
        ("all", ["lose", "-0.5"], -1),
        ("all", ["2 for 1", "5 for 1"], 6),
        ("all", ["2 for 1", "push"], 2),
        ("all", ["2 for 1", "lose"], 1),
    ],
)
@QUIET
def test_lines_that_hold_together(paid, pays, net):
    text = f'paid = "{paid}"\n' + "".join(f'[[line]]\nwhen = "True"\npays = "{x}"\n' for x in pays)
    assert price(text).distribution.chances == {net: 1}


def test_a_fee_is_lost_on_a_push():
    text = 'fee = "20%"\n' + TIE_PUSHES
    assert price(text, Shoe.parse("T33333")).house_edge == Fraction(1, 6)
    assert Bet.parse(text).settle(exact.deal("7 7 T T")) == Fraction(-1, 5)


def test_the_enumerator_draws_lucky_cards_as_a_dealer_would():
    """Of every pair of a deck, those that hold card 0 and neither 1 nor 2."""
    pairs = list(combinations(range(52), 2))
    fitting = [pair for pair in pairs if set(pair) & {0, 1, 2} == {0}]
    chance = reference_bets.chance_of_lucky_set(((2, 1),), lucky=1, plain=2)
    assert chance == Fraction(len(fitting), len(pairs))
