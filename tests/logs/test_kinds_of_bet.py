"""Every kind of bet in the rows of a file, and the rows' JSON beside that of one shoe."""

import io
import json

import pytest

import exact
from tests.helpers import refused
from tests.logs.audit.made import fair_shoes, log_of, played, shuffled
from tests.logs.helpers import opened

DIE = exact.Bet.parse("""
name = 'Die 100% "fair" é'
[random]
die = { 1 = 5, 6 = 1 }
[[line]]
when = "banker.wins and die == 6"
wins = "banker.total / 3"
""")
BETS = ["banker", "insurance-player", "multiplier-player", "perfect-pair", "player-pair", DIE]
SHOES = (
    "n%s,A,2,3,4,5,6,7,8,9,T\né,0,0,0,3,0,0,0,0,0,3\nb,0,0,0,0,0,0,0,0,0,9\nc,2,0,3,1,4,0,2,3,1,9\n"
)
ODDS_KEYS = {"probability", "without_ties", "combinations", "bets"}
HUGE = SHOES + ",".join(["d", *(str(10**15 - n) for n in range(10))])


def row_lines(result, digits):
    return [x for x in exact.render(result, "json", digits=digits).splitlines() if '"line"' in x]


def assert_same_odds(line, odds, digits):
    row, _ = json.JSONDecoder().raw_decode(line.strip())
    alone = json.loads(exact.render(odds, "json", digits=digits)) if odds else {"bets": None}
    assert {key: row[key] for key in ODDS_KEYS & alone.keys()} == {
        key: alone[key] for key in ODDS_KEYS & alone.keys()
    }


@pytest.mark.parametrize("digits", [None, 0, 30])
@pytest.mark.parametrize("bets", [None, [], ["insurance-player", DIE], "seven-up-player"])
@pytest.mark.parametrize("replacement", [False, True])
def test_batch_has_the_json_of_each_shoe(bets, digits, replacement):
    result = exact.batch(io.StringIO(HUGE), bets=bets, replacement=replacement)
    for line, row in zip(row_lines(result, digits), result, strict=True):
        assert_same_odds(line, row.odds, digits)


def test_track_has_the_json_and_the_odds_of_each_shoe():
    result = exact.track(opened(log_of([fair_shoes(1)[0][:3]])), bets=BETS)
    edges = result.to_dict()
    for row, (line, coup) in enumerate(zip(row_lines(result, None), result, strict=True)):
        alone = exact.odds(coup.odds.shoe, bets=BETS)
        assert_same_odds(line, alone, None)
        for key, price in alone.bets.items():
            assert edges[f"{key}_house_edge"][row] == float(price.house_edge)


def test_rows_in_other_detail_or_with_no_odds():
    coups = [("9s Kh", "2d 3c"), ("9 Q", "2 4"), ("8 0", "3 3"), ("8 0", "2 4")]
    shoe = exact.Shoe.parse("9s Kh 2d 3c 9h Qs 2s 4s 8s Js 3s 3d 8d Td 2h 4h")
    result = exact.track(coups, shoe)
    assert [coup.odds and coup.odds.shoe.known_by for coup in result] == [
        "card",
        "card",
        "rank",
        None,
    ]
    for line, coup in zip(row_lines(result, None), result, strict=True):
        assert_same_odds(line, coup.odds, None)


def test_a_bet_that_cannot_be_offered_is_blank():
    result = exact.batch(io.StringIO(SHOES), bets="insurance-player")
    assert [edge is None for edge in result.to_dict()["insurance-player_house_edge"]] == [
        True,
        True,
        False,
    ]
    assert exact.render(result).splitlines()[-5].endswith(" -")


def test_a_plot_ends_where_the_bet_is_no_longer_offered(tmp_path):
    shoe = exact.Shoe.parse("2 K 6 7 K K K K K K K")
    result = exact.track([("2 K 6", "7 K")], shoe, bets="insurance-player")
    exact.plot(result, tmp_path / "edges.svg")
    assert result.next.bets == {}


SEVEN_UP = [{"bets": "seven-up-player"}, {"tableau": exact.Tableau(player_starts_with="7")}]


@pytest.mark.parametrize("game", SEVEN_UP)
def test_in_seven_up_the_first_card_stays_out_of_the_shoe(game):
    cards = shuffled(0)
    coups = played(cards, first="7")
    result = exact.track(opened(log_of([coups])), **game)
    dealt = sum(len(player + banker) - 1 for player, banker in coups)
    assert (result.causes, result.warnings, result.fairness.suspect) == ({}, (), False)
    assert result.next.shoe == exact.Shoe.parse(cards[dealt:])
    assert result.next.banker == exact.odds(result.next.shoe, **game).banker


@pytest.mark.parametrize("game", SEVEN_UP)
def test_a_wrong_first_card(game):
    result = exact.track([("7h 2", "K 3"), ("2 7", "K 3"), ("7 A", "Q 4")], **game)
    assert result.causes == {"Player's first card is wrong": 1}
    assert result.next.shoe.size == 416 - 10


def test_seven_up_with_the_order_lost():
    coups = [(sorted(p), sorted(b)) for p, b in played(shuffled(0), first="7")]
    log = exact.read_log(opened(log_of([coups])), card_order="lost")
    result = exact.track(log, bets="seven-up-player")
    assert result.causes == {}
    assert result.next.shoe.size == 416 - sum(len(p + b) - 1 for p, b in coups)


def test_bets_of_two_games_are_refused():
    with pytest.raises(exact.InputError, match="7 Up"):
        exact.track([("7 2", "K 3")], bets=["seven-up-player", "tie"])


def test_a_record_is_not_called_a_line():
    shoes = json.dumps([dict.fromkeys("A23456789T", 4), dict.fromkeys("A23456789T", 0) | {"A": 2}])
    assert "record 2" in refused("batch", "-", stdin=shoes)
