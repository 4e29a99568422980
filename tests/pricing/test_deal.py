"""Bets settled on one coup."""

import random
from fractions import Fraction

import pytest

import exact
from tests import reference
from tests.helpers import DECK, fraction, refused, run, run_json
from tests.sheets.bets import bet_of

BETS = ["banker", "tie", "dragon-bonus-player", "either-pair", "lucky-8-banker"]


def test_random_coups_against_the_reference():
    chooser = random.Random(3)
    for _ in range(40):
        cards = chooser.choices(DECK, k=6)
        coup = reference.words(*reference.play(cards))
        for name, settled in exact.deal(cards, bets=BETS).bets.items():
            lines = exact.Bet.load(name).lines
            paid = [line for line in lines if reference.evaluate(line.when, coup)][:1]
            assert settled.net == (paid[0].pays if paid else -1)
            assert settled.lines == tuple(line.name for line in paid)


def test_without_bets_it_is_a_coup():
    assert type(exact.deal("A2533")) is exact.Coup
    assert "bets" not in run_json("deal", "A2533")


def test_other_pays():
    nets = run_json("deal", "T343T", "--commission", "4%")["bets"]
    assert {name: fraction(bet["net"]) for name, bet in nets.items()} == {
        "banker": Fraction(24, 25),
        "player": -1,
        "tie": -1,
    }
    assert exact.deal("9 9 T T", bets="tie", tie_pays=9).bets["tie"].net == 9
    data = run_json("deal", "T TT 2 T 4", "--bet", "lucky-6", "--pays", "12,23")
    assert fraction(data["bets"]["lucky-6"]["net"]) == 23


def test_a_fee_comes_on_top_and_a_draw_gives_chances():
    head = 'fee = "20%"\n[random]\ndie = { 1 = 3, 4 = 1 }'
    bet = bet_of(("player.wins", "wins die"), ("tie", "push"), head=head)
    (won,) = exact.deal("9 2 T T", bets=bet).bets.values()
    assert won.net is None
    assert won.distribution.chances == {
        Fraction(4, 5): Fraction(3, 4),
        Fraction(19, 5): Fraction(1, 4),
    }
    assert exact.deal("9 9 T T", bets=bet).bets["Bet"].net == Fraction(-1, 5)
    assert exact.deal("2 9 T T", bets=bet).bets["Bet"].net == Fraction(-6, 5)


def test_a_lucky_card_counts_each_time():
    bet = bet_of(
        ("player.wins", "wins lucky(player.cards)"),
        head="[lucky_cards]\nhow_many = 1\nmultiplier = 3",
    )
    chances = exact.deal("4h 2s 4h Ks", bets=bet).bets["Bet"].distribution.chances
    assert chances == {1: Fraction(51, 52), 9: Fraction(1, 52)}


def test_a_bet_that_is_not_offered():
    bet = bet_of(("player.wins", 3), head='fee = "10%"\noffered_when = "player.initial == 5"')
    coup = exact.deal("9 2 T T", bets=bet)
    assert (coup.bets["Bet"].offered, coup.bets["Bet"].net) == (0, 0)
    assert "not offered" in str(coup)


def test_7_up_brings_its_first_card():
    coup = exact.deal("T K 6", bets="seven-up-player")
    assert (coup.player.total, coup.banker.total) == (7, 6)
    assert coup.bets["seven-up-player"].net == Fraction(1, 2)
    said = refused("deal", "TK6", "--bet", "seven-up-player", "--bet", "banker")
    assert "different games" in said


def test_suits_are_asked_for_only_when_they_matter():
    assert "loses" in run("deal", "9 2 T 3", "--bet", "perfect-pair").stdout
    with pytest.raises(exact.InputError, match="depends on the suits"):
        exact.deal("4 2 4 3", bets="perfect-pair")


def test_a_line_is_not_guessed_from_unstated_suits():
    bet = bet_of(("player.first.color == 'red'", 1), ("player.wins", 1))
    assert len(exact.deal("9 2 T T", bets=bet).bets["Bet"].lines) == 2
    assert exact.deal("9s 2 T T", bets=bet).bets["Bet"].lines == ("player.wins",)
