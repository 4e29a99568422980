"""The ways in which logs lay out their coups, and the rows among them that are not coups."""

import json
import random
from itertools import chain

import pytest

import exact
from exact import InputError, Shoe
from tests import reference
from tests.helpers import DECK, chances, run, run_json
from tests.logs.helpers import as_tuples, hands_of, logged, records, shoe_starts, tracked
from tests.made_logs import SUIT_NAMES, as_csv, dealt, in_deal_order, log_text

COUPS = as_tuples(dealt(40))
CARDS = [card for coup in COUPS for card in in_deal_order(*coup)]


def sided(player, banker):
    return in_deal_order([("player", x) for x in player], [("banker", x) for x in banker])


def card_rows(header, row):
    """`row` is given the coup's number, the card's position, its side and the card."""
    rows = [
        row(number, position, *dealt_card)
        for number, coup in enumerate(COUPS, 1)
        for position, dealt_card in enumerate(sided(*coup), 1)
    ]
    return as_csv([header.split(), *rows])


SPREAD = {
    "rank and suit": card_rows(
        "round_id shoe_id position dealt_to suit rank",
        lambda n, at, side, card: [f"r{n}", "s1", at, side, SUIT_NAMES[card[1]], card[0]],
    ),
    "no side": card_rows("game card", lambda n, at, side, card: [n, card]),
    "no label": card_rows("seq hand card", lambda n, at, side, card: [at, side[0].upper(), card]),
    "labelled once": card_rows(
        "coup side card", lambda n, at, side, card: [n if at == 1 else "", side, card]
    ),
    "rows in reverse": as_csv(
        [["id", "hand_id", "card_no", "owner", "card"]]
        + [
            [f"{n}-{at}", n, at, *each]
            for n, coup in enumerate(COUPS)
            for at, each in reversed(list(enumerate(sided(*coup))))
        ]
    ),
    "a hand a row": as_csv(
        [["round", "side", "cards"]]
        + [
            [n, side, " ".join(hand)]
            for n, (p, b) in enumerate(COUPS)
            for side, hand in (("Banker", b), ("Player", p))
        ]
    ),
    "sides named in a cell": as_csv(
        [["id", "cards"]] + [["x", f"B:{' '.join(b)} P:{' '.join(p)}"] for p, b in COUPS]
    ),
}


@pytest.mark.parametrize("shape", SPREAD)
def test_cards_that_are_not_in_a_column_for_each_hand(shape):
    result = tracked(SPREAD[shape])
    assert (hands_of(result), result.warnings) == (COUPS, ())


def test_one_card_a_row_keeps_a_wrong_draw_and_a_burned_card():
    rows = "1,burn,7\n1,P,K\n1,B,K\n1,P,6\n1,B,7\n1,P,2\n2,P,K\n2,B,4\n2,P,9\n2,B,3\n"
    result = tracked("round,side,card\n" + rows)
    assert [(x.coup, x.line, x.cause) for x in result.problems] == [(1, 3, "Player drew on 6")]
    assert result.to_dict()["cards_left"] == [415, 410, 406]


RUNS = {
    "a card a line": "\n".join(CARDS),
    "one line": " ".join(CARDS),
    "commas": ",".join(CARDS),
    "wrapped": "\n".join(" ".join(CARDS[at : at + 13]) for at in range(0, len(CARDS), 13)),
    "under a heading": as_csv([["n", "card"], *enumerate(CARDS)]),
    "in one cell": as_csv([["seed", "cards"], [7, " ".join(CARDS)]]),
}


@pytest.mark.parametrize("form", RUNS)
def test_a_run_of_cards_is_dealt_by_the_tableau(form):
    result = tracked(RUNS[form])
    assert (hands_of(result), shoe_starts(result)) == (COUPS, [1])
    assert (
        "dealt by the tableau" in result.layout and "Draws were not checked" in result.warnings[0]
    )


def test_a_card_from_outside_the_shoe_is_in_no_run_and_stays_first():
    rules = exact.Tableau(player_starts_with="7")
    cards = iter(CARDS)
    coups = as_tuples(reference.play(chain(["7"], cards)) for _ in range(20))
    from_shoe = [card for coup in coups for card in in_deal_order(*coup)[1:]]
    assert hands_of(exact.track(from_shoe, tableau=rules)) == coups
    shuffled = exact.read_log([(p[::-1], b) for p, b in coups], card_order="lost")
    assert {str(x.logged.player[0])[0] for x in exact.track(shuffled, tableau=rules)} == {"7"}


def test_a_column_of_nets_is_no_total():
    text = "player_cards,banker_cards,player,banker\nK 9,4 3,1,-1\nK 8,4 4,0,0\n4 3,K 9,-1,0.95"
    assert tracked(text).causes == {}


def test_runs_of_several_shoes_with_cards_left_over():
    a_shoe_a_line = f"{' '.join(CARDS)} As 2s\n{' '.join(CARDS)}"
    marked = "\n".join([*CARDS, "As", "2s", "shuffle", *CARDS])
    for text in (a_shoe_a_line, marked):
        result = tracked(text)
        assert (hands_of(result), shoe_starts(result)) == (COUPS * 2, [1, 41])
        assert "ends with As 2s, which is no whole coup" in result.warnings[1]
    with pytest.raises(InputError, match="line 31: 'Zz' is not a card"):
        logged("\n".join([*CARDS[:30], "Zz", *CARDS[30:]]))


@pytest.mark.slow
def test_a_table_of_small_numbers_is_no_run():
    rng = random.Random(0)
    for width in (1, 10, 13):
        top = 3 if width == 1 else 10
        with pytest.raises(InputError):
            logged(as_csv([rng.randrange(top) for _ in range(width)] for _ in range(30)))


@pytest.mark.slow
def test_each_table_has_its_own_shoe():
    tables = {"A": dealt(8, 1, decks=1), "B": dealt(8, 2, decks=1)}
    rows = [
        [table, 1, n + 1, " ".join(coups[n][0]), " ".join(coups[n][1])]
        for n in range(8)
        for table, coups in tables.items()
    ]
    result = tracked(
        as_csv([["table_id", "shoe", "round", "player", "banker"], *rows]), Shoe.decks(1)
    )
    assert (result.causes, result.warnings, shoe_starts(result)) == ({}, (), [1, 2])
    left = set(DECK).difference(*(player + banker for player, banker in tables["B"]))
    assert chances(result.next) == reference.odds(left)


def with_markers(layout, *markers):
    """A log of two shoes, with these lines between them."""
    lines = log_text(layout, COUPS).splitlines()
    return "\n".join([*lines[:-15], *markers, *lines[-15:]])


@pytest.mark.parametrize("layout", ["suit signs", "run together", "deal order"])
@pytest.mark.parametrize("marker", ["--- SHUFFLE ---", "new shoe", "SHOE_END", "Shoe 2", "Table 7"])
def test_a_marker_starts_a_shoe_and_takes_no_number(layout, marker):
    result = tracked(with_markers(layout, marker))
    assert (hands_of(result), shoe_starts(result)) == (COUPS, [1, 26])
    assert marker in result.layout


def test_other_markers_leave_the_shoe_alone():
    result = tracked(with_markers("suit signs", "cut card", "dealer change"))
    assert (hands_of(result), shoe_starts(result)) == (COUPS, [1])


@pytest.mark.parametrize("name", ["current_shoe", "shoes", "tables", "rank", "side_points_p"])
def test_a_count_with_a_name_like_a_role_is_only_carried(name):
    rows = [[n, " ".join(p), " ".join(b)] for n, (p, b) in enumerate(COUPS)]
    result = tracked(as_csv([[name, "player", "banker"], *rows]))
    assert (hands_of(result), shoe_starts(result)) == (COUPS, [1])


@pytest.mark.parametrize("title", ["Cards", "Card log"])
def test_a_title_that_reads_as_a_heading(title):
    for layout in ("deal order", "deal order, numbered"):
        assert hands_of(tracked(f"{title}\n{log_text(layout, COUPS)}")) == COUPS


def test_a_row_of_dashes_is_no_coup():
    assert len(logged("coup,player,banker,stake\n-,,,-\n1,K 9,4 3,5")) == 1


def test_a_row_of_sums_is_no_coup():
    assert len(logged("table,stake,player,banker\nA,5,K 9,4 3\nTotal,5,,")) == 1


def test_a_suit_that_cannot_be_read_is_a_problem():
    text = SPREAD["rank and suit"].replace("hearts", "cups", 1)
    assert tracked(text).causes == {"A cell cannot be read": 1}


def test_events_that_are_not_coups():
    events = [{"type": "shoe_start", "machine": "auto shuffler"}]
    for record in records(COUPS):
        events.append({"type": "bet", "machine": "auto shuffler"})
        events.append({"type": "round", "machine": "auto shuffler", **record})
    result = tracked("\n".join(map(json.dumps, events)))
    assert (hands_of(result), shoe_starts(result)) == (COUPS, [1])


def test_coups_with_no_cards_are_summed_in_one_line():
    text = "player,banker,note\n10 6,K 5,和\n" + ",,莊\n" * 50
    output = run("track", "-", stdin=text, status=1).stdout
    assert output.count("No cards are logged") == 1 and "No cards are logged: 50 coups" in output
    assert "Coup 1, line 2, Player T 6" in output


def test_a_problem_is_named_by_the_logs_own_labels():
    text = "table,shoe,round,player,banker\nA1,s7,16,K 9,4 3\nA1,s7,17,10 6,K 5\n"
    output = run("track", "-", stdin=text, status=1).stdout
    assert "Table A1, shoe s7, coup 17 (no. 2 from the start), line 3" in output
    (problem,) = run_json("track", "-", stdin=text, status=1)["problems"]
    assert problem.items() >= {"coup": 2, "table": "A1", "shoe": "s7", "number": "17"}.items()


def test_independent_coups_are_pointed_to_an_infinite_shoe():
    coups = [dealt(1, seed)[0] for seed in range(150)]
    text = log_text("suit signs", coups)
    assert "--decks inf" in run("track", "-", "--format", "csv", stdin=text, status=1).stderr
    assert "No problems" in run("track", "-", "--decks", "inf", stdin=text).stdout


def test_bets_are_handed_over_as_text_and_their_rows_are_one_coup():
    text = "round,player,banker,on,amount,won\n1,K 9,4 3,Tie,$5,-5\n1,K 9,4 3,P,10,10\n2,K 9,4 3,,,"
    first, second = logged(text, columns={"bet": "on", "stake": "amount", "net": "won"})
    assert first.wagers == (
        {"bet": "Tie", "stake": "$5", "net": "-5"},
        {"bet": "P", "stake": "10", "net": "10"},
    )
    assert (second.number, second.wagers) == ("2", ())
