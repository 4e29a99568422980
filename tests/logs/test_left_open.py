"""What headings leave open is settled by the rules, or the log is refused with the way out."""

import json
import random
import re
import shlex
from datetime import date

import pytest

from exact import InputError
from tests import reference
from tests.helpers import refused, run_json
from tests.logs.helpers import as_tuples, hands_of, tracked, workbook
from tests.made_logs import as_csv, dealt, in_deal_order, numbered, seats, total, winner

COUPS = as_tuples(dealt(40, seed=5))
SEATS = ["P1", "P2", "P3", "B1", "B2", "B3"]


def slow(case):
    return pytest.param(case, marks=pytest.mark.slow)


def blurred(coups, face=lambda card: card[0]):
    return [tuple(tuple(map(face, hand)) for hand in coup) for coup in coups]


def by_value(coups):
    return blurred(coups, reference.value)


def suit(card):
    return "hcsd".index(card[1])


def from_deuce(card):
    return (numbered(card) - 2) % 13


NUMBERINGS = {
    "ace=1,suit=13": lambda card: numbered(card) + 13 * suit(card),
    "ace=0,suit=13": lambda card: numbered(card) - 1 + 13 * suit(card),
    "deuce=0,suit=13": lambda card: from_deuce(card) + 13 * suit(card),
    "deuce=1,suit=13": lambda card: from_deuce(card) + 1 + 13 * suit(card),
    "ace=1,suit=16": lambda card: numbered(card) + 16 * suit(card),
    "ace=17,suit=16": lambda card: numbered(card) + 16 * (suit(card) + 1),
    "deuce=2,suit=16": lambda card: from_deuce(card) + 2 + 16 * suit(card),
    "ace=0,suit=20": lambda card: numbered(card) - 1 + 20 * suit(card),
    "ace=101,suit=100": lambda card: numbered(card) + 100 * (suit(card) + 1),
    "ace=0,rank=4": lambda card: 4 * (numbered(card) - 1) + suit(card),
    "ace=1,rank=4": lambda card: 4 * (numbered(card) - 1) + suit(card) + 1,
    "deuce=0,rank=4": lambda card: 4 * from_deuce(card) + suit(card),
    "deuce=1,rank=4": lambda card: 4 * from_deuce(card) + suit(card) + 1,
    "ace=0": lambda card: numbered(card) - 1,
    "deuce=0": from_deuce,
}


def numbered_logs(face, coups):
    none = 0 if min(face(card) for card in ("Ah", "2h")) else -1
    yield as_csv([SEATS, *([*seats(p, none, face), *seats(b, none, face)] for p, b in coups)])
    yield json.dumps([{"player": [*map(face, p)], "banker": [*map(face, b)]} for p, b in coups])
    listed = ([" ".join(str(face(x)) for x in in_deal_order(*c)), winner(*c)] for c in coups)
    yield as_csv([["cards", "winner"], *listed])


@pytest.mark.parametrize("numbering", [*NUMBERINGS][:3] + [slow(x) for x in NUMBERINGS][3:])
def test_cards_by_number_are_known_by_rank(numbering):
    for text in numbered_logs(NUMBERINGS[numbering], COUPS):
        result = tracked(text)
        assert hands_of(result) == blurred(COUPS) and "numbered" in result.layout
    assert hands_of(tracked(text, numbering=numbering)) == blurred(COUPS)


@pytest.mark.slow
@pytest.mark.parametrize("numbering", NUMBERINGS)
@pytest.mark.parametrize("coups", [2, 5, 12])
def test_a_short_log_of_numbers_is_read_right_or_refused(numbering, coups):
    for seed in range(4):
        hands = as_tuples(dealt(coups, seed))
        for text in numbered_logs(NUMBERINGS[numbering], hands):
            try:
                found = [(x.logged.player, x.logged.banker) for x in tracked(text)]
            except InputError as error:
                assert "does not say" in str(error)
            else:
                # With no number over 13, so few cards cannot outweigh the usual meaning.
                is_usual = "suit" not in numbering and "rank" not in numbering
                assert is_usual or blurred(found, str) == blurred(hands)


def test_a_dirty_log_of_numbers_is_read_and_accused():
    wrong = (("Ks", "2s"), ("Kh", "3h"))
    coups = [wrong if at % 5 == 0 else coup for at, coup in enumerate(COUPS)]
    result = tracked(next(numbered_logs(NUMBERINGS["ace=0,rank=4"], coups)))
    assert [coup.coup for coup in result if coup.problems] == list(range(1, 41, 5))


def test_numbers_that_fit_no_numbering_are_refused_with_advice_that_works():
    codes = random.Random(0).sample(range(1, 53), 52)
    face = NUMBERINGS["ace=0,suit=13"]
    text = next(numbered_logs(lambda card: codes[face(card)], COUPS))
    message = " ".join(refused("track", "-", stdin=text).split())
    assert "how its cards are numbered" in message
    advice = shlex.split(re.search(r"best is (.*) \(under", message)[1])
    assert run_json("track", "-", "--summary", *advice, stdin=text, status=1)["coups_read"] == 40


@pytest.mark.parametrize("numbering", ["king=1", "ace=1,suit=12", "ace=1,rank=3", ""])
def test_a_numbering_that_cannot_be(numbering):
    assert "as in ace=1" in refused("track", "-", "--numbering", numbering, stdin="K 9 4 3")


def test_a_column_that_only_a_title_has():
    text = "a,title,of,four words\nplayer,banker\nK 9,4 3\n"
    assert "no column past 2" in refused("track", "-", "--column", "coup=4", stdin=text)


def by_seat(player, banker, none="", face=str):
    return [*seats(player, none, face), *seats(banker, none, face)]


PLACES = {
    "deal": (0, 3, 1, 4, 2, 5),
    "hands": (0, 1, 2, 3, 4, 5),
    "banker first": (3, 4, 5, 0, 1, 2),
    "pairs": (0, 1, 3, 4, 2, 5),
    "banker first, in turn": (3, 0, 4, 1, 5, 2),
}


@pytest.mark.parametrize("order", PLACES)
@pytest.mark.parametrize("header", [[], ["nr", "qty", *"uvwxyz", "zz"]], ids=["bare", "unknown"])
@pytest.mark.parametrize("face", [str, slow(numbered), slow(reference.value)])
def test_which_columns_hold_whose_cards(order, header, face):
    rows = [
        [n, n * n % 7, *(by_seat(*coup, "-", face)[at] for at in PLACES[order]), winner(*coup)]
        for n, coup in enumerate(COUPS, 1)
    ]
    found = hands_of(tracked(as_csv([header] * bool(header) + rows)))
    assert by_value(found) == by_value(COUPS)


@pytest.mark.parametrize("step", [1, -1])
def test_whose_hand_is_whose(step):
    rows = [[f"x{n}", *map(" ".join, coup[::step])] for n, coup in enumerate(COUPS)]
    assert hands_of(tracked(as_csv([["ref", "u", "v"], *rows]))) == COUPS


def test_hands_with_their_totals_between_them():
    rows = [[*seats(b, "x"), total(b), *seats(p, "x"), total(p)] for p, b in COUPS]
    assert by_value(hands_of(tracked(as_csv(rows)))) == by_value(COUPS)


@pytest.mark.parametrize("step", [1, -1])
def test_bare_hands_that_were_sorted_with_their_gaps(step):
    rows = [
        [*sorted(seats(p, -1))[::step], *sorted(seats(b, -1))[::step], winner(p, b)]
        for p, b in COUPS
    ]
    found = by_value(hands_of(tracked(as_csv(rows))))
    assert [[*map(sorted, x)] for x in found] == [[*map(sorted, x)] for x in by_value(COUPS)]


def test_numbered_cards_under_headings_that_could_mean_something_else():
    face = NUMBERINGS["ace=0,suit=13"]
    sided = [
        [n, side, face(x)]
        for n, coup in enumerate(COUPS)
        for side, hand in zip("PB", coup, strict=True)
        for x in hand
    ]
    listed = [
        [f"G{n}", ",".join(str(face(x)) for x in in_deal_order(*c))] for n, c in enumerate(COUPS)
    ]
    for rows in ([["round", "side", "card_id"], *sided], [["game", "data"], *listed]):
        assert hands_of(tracked(as_csv(rows))) == blurred(COUPS)


def test_cards_that_no_reading_makes_legal_are_refused():
    choose = random.Random(1).choices
    rows = [
        [f"x{n}", " ".join(choose("A2345", k=2)), " ".join(choose("KQ23", k=2))] for n in range(30)
    ]
    message = " ".join(refused("track", "-", stdin=as_csv([["ref", "u", "v"], *rows])).split())
    assert "which columns hold whose cards" in message and "--column player=" in message


@pytest.mark.parametrize("header", [SEATS, [f"card {n}" for n in range(1, 7)]], ids=str)
@pytest.mark.parametrize("face", [reference.value, numbered], ids=["a ten too", "no card alone"])
def test_a_third_zero(header, face):
    result = tracked(as_csv([header, *(by_seat(*coup, 0, face) for coup in COUPS)]))
    assert by_value(hands_of(result)) == by_value(COUPS)
    assert bool(result.warnings) == (face is reference.value)


def test_a_list_that_is_padded_with_zeros():
    rows = [[*map(reference.value, in_deal_order(*coup)), 0, 0][:6] for coup in COUPS]
    assert by_value(hands_of(tracked(as_csv(rows)))) == by_value(COUPS)


def test_totals_that_are_logged_twice_are_both_checked():
    def record(number, player, banker):
        hands = {"player": player, "banker": banker}
        again = {"playerScore": total(player), "bankerScore": (total(banker) + (number == 9)) % 10}
        return {x: {"cards": y, "score": total(y)} for x, y in hands.items()} | {"result": again}

    text = json.dumps([record(number, *coup) for number, coup in enumerate(COUPS, 1)])
    assert [(x.coup, x.cause) for x in tracked(text).problems] == [(9, "Banker's total is wrong")]


HALVES = {
    "one column": [
        ["round", "player_cards"],
        *([n, " ".join(p)] for n, (p, _) in enumerate(COUPS)),
    ],
    "by seat": [[*SEATS[3:], "result"], *([*seats(b, ""), winner(p, b)] for p, b in COUPS)],
    "the other empty": [["player cards", "banker cards"], *([" ".join(p), ""] for p, _ in COUPS)],
    "a card a row": [["game", "card"], *([n, x] for n, (p, _) in enumerate(COUPS) for x in p)],
    "with its side": [
        ["game", "side", "card"],
        *([n, "player", x] for n, (p, _) in enumerate(COUPS) for x in p),
    ],
    "unnamed": [["game", "cards"], *([n, " ".join(p)] for n, (p, _) in enumerate(COUPS))],
}


@pytest.mark.parametrize("half", HALVES)
def test_half_a_log_is_refused(half):
    assert "only one side's cards" in refused("track", "-", stdin=as_csv(HALVES[half]))


@pytest.mark.parametrize("cell", [date(2025, 4, 8), "8-Apr", "4/8/2025", "4月8日", 45755])
def test_a_hand_that_became_a_date(cell):
    rows = [["player", "banker"], *(["-".join(x) for x in coup] for coup in blurred(COUPS))]
    with pytest.raises(InputError, match="A spreadsheet turns a hand"):
        tracked(workbook([*rows[:5], [cell, "K-9"], *rows[5:]])).summary  # noqa: B018


def test_an_unrelated_sheet_does_not_refuse_a_workbook():
    figures = random.Random(2)
    sales = [[f"week {n}", *(figures.randrange(1, 14) for _ in range(8))] for n in range(30)]
    cards = [["player", "banker"], *([" ".join(x) for x in coup] for coup in COUPS)]
    results = [["hand", "result"], *([n, winner(*coup)] for n, coup in enumerate(COUPS, 1))]
    for log in (cards, results):
        result = tracked(workbook([["Notes"], ["See the next sheets"]], sales, log))
        assert (result.summary.coups, result.causes) == (40, {}) and "not read" in result.layout


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", "プレイヤー バンカー 勝者 タイ"),
        ("cp949", "플레이어 뱅커 결과 타이"),
        ("cp1251", "Игрок Банкир Результат Ничья"),
        ("gbk", "闲家 庄家 结果 和"),
        ("big5", "閒家 莊家 結果 和"),
    ],
)
def test_a_spreadsheets_plain_csv(encoding, words):
    player, banker, result, tie = words.split()
    said = {"player": player, "banker": banker, "tie": tie}
    rows = [[" ".join(p), " ".join(b), said[winner(p, b)]] for p, b in COUPS]
    data = as_csv([[player, banker, result], *rows]).encode(encoding)
    assert [coup.logged.winner for coup in tracked(data)] == [winner(*coup) for coup in COUPS]
    results = as_csv([[result], *(row[2:] for row in rows)]).encode(encoding)
    with pytest.raises(InputError, match="read as latin-1"):
        tracked(results, encoding="latin-1")
