import math
import random
from fractions import Fraction
from types import MappingProxyType

import numpy as np
import pytest

import exact
from exact import InputError, Shoe, Tableau
from exact.bets.pays import parse_commission, parse_pay
from exact.common.numbers import Root, decimal_text
from exact.game.cards import parse_cards
from tests import reference
from tests.helpers import random_rules, tableau_of


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("a 1 Ace ACE", "A A A A"),
        ("10,t,Ten,0", "T T T 0"),
        ("TTT444", "T T T 4 4 4"),
        ("AsKh", "As Kh"),
        ("sAhK", "As Kh"),
        ("10s9H", "Ts 9h"),
        ("♠10 K♥️ queen of clubs", "Ts Kh Qc"),
        ("K=3 2 = 1", "K K K 2"),
        ("kings=1 sixes=1", "K 6"),
        ("Ｋ，５", "K 5"),
    ],
)
def test_card_notation(text, cards):
    assert " ".join(map(str, parse_cards(text, 6, "A coup"))) == cards


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Z", "not a card"),
        ("0s", "not a card"),
        ("1010", "more than one way"),
        ("AsK", "more than one way"),
        ("12", "picture card"),
        ("K=-1", "whole number"),
        ("K=1.5", "whole number"),
        ("K=" + "9" * 5000, "whole number"),
        ("KQ=2", "not a card"),
        ("", "empty"),
        ("K=0", "empty"),
        ("K" * 200_000, "characters"),
        (None, "not a list of cards"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_bad_cards(text, cause):
    with pytest.raises(InputError, match=cause):
        Shoe.parse(text)


def test_a_shoe_is_known_as_well_as_its_vaguest_card():
    fresh = Shoe.decks(8)
    assert [fresh.without(x).known_by for x in ("Kh", "K", "5", "0", "Kh K 0", "")] == [
        *("card", "rank", "rank", "value", "value", "card")
    ]
    assert [Shoe.parse(x).known_by for x in ("T 10 4", "T J", "Th 4s", "Th 4", "K 0")] == [
        *("value", "rank", "card", "rank", "value")
    ]
    assert fresh.without("5 5 Kh").counts_by("value") == (127, 32, 32, 32, 32, 30, 32, 32, 32, 32)


@pytest.mark.parametrize("cards", ["Kh=2", "K=4 Kh", "0=14 K=3", "T=5"])
def test_removing_too_many(cards):
    with pytest.raises(InputError, match="Cannot take"):
        Shoe.decks(1).without(cards)


def test_ways_to_build_one_shoe_agree():
    shoe = Shoe.parse("TTT A 2=2")
    assert Shoe.from_counts({0: 3, 1: 1, 2: np.int32(2)}) == shoe
    assert Shoe.from_counts({"10": 3.0, "ace": 1, "2": 2}) == shoe
    assert Shoe.from_counts([3, 1, 2] + [0] * 7, order="0-9") == shoe
    assert Shoe.from_counts([1, 2] + [0] * 7 + [3], order="A-T") == shoe
    assert Shoe.from_counts([4] * 13).counts == Shoe.decks(1).counts_by("rank")
    assert Shoe.decks("inf") == Shoe.decks(math.inf) == Shoe.decks(1).with_replacement()
    assert Shoe.parse("TT A 2=2").with_cards("K") == shoe
    assert len({shoe, Shoe.parse("22ATTT")}) == 1
    assert all(type(count) is int for count in Shoe(tuple(np.arange(10))).counts)
    with pytest.raises(AttributeError):
        shoe.replacement = True


@pytest.mark.parametrize(
    "build",
    [
        lambda: Shoe.decks(0),
        lambda: Shoe.decks(1.5),
        lambda: Shoe.decks(True),
        lambda: Shoe.decks(10**5000),
        lambda: Shoe.decks("inf").without("K"),
        lambda: Shoe.from_counts([32] * 10),
        lambda: Shoe.from_counts([32] * 10, order="A-K"),
        lambda: Shoe.from_counts({0: -1, "T": 5}),
        lambda: Shoe.from_counts({11: 4}),
        lambda: Shoe.from_counts({1: float("nan")}),
        lambda: Shoe((1, 2, 3)),
        lambda: exact.odds(8),
    ],
)
def test_bad_shoes(build):
    with pytest.raises(InputError):
        build()


@pytest.mark.parametrize("total", range(8))
@pytest.mark.parametrize("third", [*range(10), None])
def test_every_cell_of_the_tableau(total, third):
    draws = reference.PUNTO_BANCO[1 + total][10 if third is None else third] == "D"
    assert Tableau().banker_draws(total, third) == draws
    cards = [0, 0, 6, total, 1] if third is None else [0, 0, 0, total, third, 1]
    assert len(exact.deal(cards).banker.cards) == 2 + draws


@pytest.mark.parametrize(
    ("cards", "winner", "player", "banker"),
    [
        ("A 2 5 3 3", "banker", 6, 8),
        ("4 2 3 4", "player", 7, 6),
        ("2 2 2 3 5 2", "player", 9, 7),
        ("5 2 3 3", "player", 8, 5),
        ("T 6 T T 6 4", "player", 6, 0),
        ("T T T T 8 9", "banker", 8, 9),
        ("9 T 3 7 6", "player", 8, 7),
    ],
)
def test_known_coups(cards, winner, player, banker):
    coup = exact.deal(cards)
    assert (coup.winner, coup.player.total, coup.banker.total) == (winner, player, banker)
    assert coup.unused == ()


def test_random_coups_under_random_rules():
    rng = random.Random(1)
    for turn in range(600):
        rules = random_rules(rng) if turn % 2 else reference.PUNTO_BANCO
        cards = rng.choices(reference.RANKS, k=6)
        coup = exact.deal(cards, tableau=tableau_of(rules))
        hands = (str(coup.player), str(coup.banker))
        assert hands == tuple(map(" ".join, reference.play(cards, rules)))


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ("A 2 3", "at least 4"),
        ("T T T T", "Player draws"),
        ("T T T T 2", "Banker draws"),
        ("K=7", "at most 6"),
    ],
)
def test_coups_that_cannot_be_played(cards, cause):
    with pytest.raises(InputError, match=cause):
        exact.deal(cards)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_tableau_file_changes_only_what_it_names(tmp_path, encoding):
    file = tmp_path / "rules.toml"
    file.write_bytes(
        "player_draws_on = [0, 1]\r\n[banker_draws_against]\r\n3 = [8]\r\n".encode(encoding)
    )
    rules = ["DDSSSSSS", *reference.PUNTO_BANCO[1:]]
    rules[4] = "SSSSSSSSDSD"
    assert Tableau.load(file) == tableau_of(rules)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nplayer_draw_on = [1]", "line 2.*'player_draws_on'"),
        ("player_draws_on = [8]", "line 1.*0 to 7"),
        ("player_draws_on = [true]", "whole number"),
        ("player_draws_on = 5", "a list"),
        ("player_draws_on = [1", "not valid TOML"),
        ("[banker_draws_against]\n3 = [1]\n9 = [1]", "line 3.*0 to 7"),
        ("[banker_draws_against]\n3 = [10]", "0 to 9"),
        ("[banker_draws_against]\nplayer_draws_on = [1]", "above the line"),
        ("banker_draws_against = 3", "not a table"),
        ("format = 2", "Upgrade"),
        ("a = " + "[" * 1500 + "]" * 1500, "nested"),
        ("#\n" * 200_000, "limit"),
    ],
    ids=lambda each: each[:20],
)
def test_broken_tableau_files(tmp_path, text, message):
    (file := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Tableau.load(file)


def test_pays_and_commissions_are_exact():
    assert {
        parse_pay(x) for x in (8, "8", "8:1", "8 to 1", "9 for 1", " 16 TO 2 ", np.int64(8))
    } == {8}
    assert {parse_pay(x) for x in ("19:20", "0.95", 0.95, "19/20")} == {Fraction(19, 20)}
    assert (parse_pay("push"), parse_pay("1 for 1"), parse_pay("lose")) == (0, 0, -1)
    assert parse_commission("2.75%") == Fraction(11, 400)
    assert parse_commission(1e-05) == Fraction(1, 100_000)


@pytest.mark.parametrize(
    "pay", ["x", "1:0", "1/0", "-2", "1e999999999", "nan", True, "8:1:1", None]
)
def test_bad_pays(pay):
    with pytest.raises(InputError, match="pay"):
        parse_pay(pay)


def test_decimals_are_rounded_once():
    assert decimal_text(Fraction(1449, 10_000), 2) == "0.14"
    assert decimal_text(Fraction(-5, 2), 0) == "-3"
    assert decimal_text(Fraction(2, 3), 40) == "0." + "6" * 39 + "7"
    assert [Root(Fraction(x)).text(1) for x in ("1/400", "99/40000", "-4")] == [
        "0.1",
        "0.0",
        "-2.0",
    ]


def test_labelled_counts_are_not_taken_for_cards():
    with pytest.raises(InputError, match="not a list of cards"):
        Shoe.decks(8).without(MappingProxyType({"K": 3}))
    with pytest.raises(InputError, match="True or False"):
        Shoe((4,) * 10, "False")


@pytest.mark.parametrize("total", range(8))
def test_every_total_of_player(total):
    coup = exact.deal([total, 7, 0, 0, 0])
    assert len(coup.player.cards) == (3 if reference.PUNTO_BANCO[0][total] == "D" else 2)
