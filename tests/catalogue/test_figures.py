"""The figures of catalogue bets that no published table holds."""

import warnings
from fractions import Fraction

import pytest

import exact
from tests.helpers import bet_on, refused


def percent(share, places):
    return round(float(100 * share), places)


@pytest.mark.parametrize(("decks", "edge"), [(8, 2.5926), (6, 2.6049)])
def test_seven_up_brings_its_own_game(decks, edge):
    assert percent(exact.house_edge("seven-up-player", exact.Shoe.decks(decks)), 4) == edge


@pytest.mark.parametrize(
    ("name", "pays", "edge"),
    [
        ("seven-up-banker", None, 2.5793),
        ("seven-up-tie", None, 4.0929),
        ("Super 6", None, 29.9772),
        ("Super 6", "fifteen", 13.8181),
        ("super-lucky-7", None, 14.8343),
        ("tiger-tie", "liberal", 11.4952),
    ],
)
def test_house_edges(name, pays, edge):
    bet = exact.Bet.load(name)
    assert percent(exact.house_edge(bet.with_pays(pays) if pays else bet), 4) == edge


def test_the_power_hand_is_a_3_on_the_die():
    assert "die == 3" in exact.Bet.load("power-98-player").lines[0].when


def test_the_commission_of_the_multiplier_game_is_on_the_stake():
    lines = exact.odds(bets="multiplier-banker").bets["multiplier-banker"].lines
    pays = {line.pays for line in lines if line.pays > 0}
    assert {(pay + Fraction(1, 20)).denominator for pay in pays} == {1}
    assert min(pays) == Fraction(19, 20)


@pytest.mark.parametrize(
    ("name", "edge", "deviation"),
    [("multiplier-player", 9.63711404, 1.08149444), ("multiplier-tie", 31.19622232, 6.30739783)],
)
def test_the_multiplier_game_with_no_cap(name, edge, deviation):
    bet = exact.Bet.parse(exact.Bet.load(name).source.replace("5000", "1e9"))
    price = exact.odds(bets=bet).bets[bet.key]
    assert percent(price.house_edge, 8) == edge
    assert round(price.standard_deviation, 8) == deviation


def test_the_multiplier_bets_share_weights_that_are_marked_as_made_up():
    bets = [exact.Bet.load(f"multiplier-{side}") for side in ("player", "banker", "tie")]
    assert all("made-up" in bet.name and "made-up" in bet.rule for bet in bets)
    assert len({bet.source.split("[lucky_cards]")[1].split("[[line]]")[0] for bet in bets}) == 1


@pytest.mark.parametrize("rank", range(1, 14))
def test_matching_dragon_counts_the_rank_that_is_set(rank):
    letter = "A23456789TJQK"[rank - 1]
    shoe = exact.Shoe.decks(1).without("T J J Q Q Q")  # so that no two pictures are alike
    with warnings.catch_warnings(action="error"):
        bet = exact.Bet.load("matching-dragon").with_parameters({"rank": rank})
        found = exact.odds(shoe, bets=bet).bets[bet.key].hit_frequency
    plain = bet_on(f"'{letter}' in cards.ranks")
    assert found == exact.odds(shoe, bets=plain).bets["Bet"].hit_frequency


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("matching-dragon", "rank=0"),
        ("matching-dragon", "rank=14"),
        ("matching-dragon", "rank=1.5"),
        ("player-wins-on", "total=10"),
        ("banker-wins-on", "total=6"),
    ],
)
def test_a_parameter_with_no_meaning_is_refused(name, setting):
    assert "never offered" in refused("odds", "--bet", name, "--set", setting)
