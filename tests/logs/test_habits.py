"""Habits of real logs that must bring neither a false accusation nor a false all-clear."""

import pytest

from exact import InputError
from tests.logs.helpers import as_tuples, hands_of, shoe_starts, tracked
from tests.made_logs import as_csv, dealt, numbered, seats, total, winner

COUPS = as_tuples(dealt(60, seed=8))
BY_RANK = [tuple(tuple(card[0] for card in hand) for hand in coup) for coup in COUPS]


def hands_as(written, coups=COUPS):
    return as_csv([["player", "banker"], *([written(hand) for hand in coup] for coup in coups)])


def test_a_total_in_brackets_is_no_card():
    text = hands_as(lambda hand: f"{' '.join(hand)} ({total(hand)})")
    assert hands_of(tracked(text)) == COUPS
    wrong = text + "K 9 (8),4 3 (7)\n"
    assert [problem.coup for problem in tracked(wrong).problems] == [61]


def test_a_third_card_in_brackets_is_a_card():
    both_draw = [x for x in as_tuples(dealt(70, seed=1)) if len(x[0]) == len(x[1]) == 3]
    coups = [tuple(tuple(card[0] for card in hand) for hand in coup) for coup in both_draw]
    coups = [coup for coup in coups if all(hand[2].isdigit() for hand in coup)]
    assert hands_of(tracked(hands_as(lambda x: f"{x[0]} {x[1]} ({x[2]})", coups))) == coups


@pytest.mark.parametrize("pictures", ["BDK", "VDR", "ВДК"])
def test_the_letters_of_other_languages_are_refused(pictures):
    letters = str.maketrans("JQK", pictures)
    with pytest.raises(InputError, match=r"coups cannot be read, as in .* Write ranks as"):
        tracked(hands_as(lambda hand: " ".join(hand).translate(letters), BY_RANK))


def test_numbers_that_run_through_eight_decks():
    def number(card):
        suit = "shdc".index(card[1])
        return numbered(card) + 13 * suit + 52 * ((numbered(card) + suit) % 8)

    rows = [[*seats(p, "", number), *seats(b, "", number), winner(p, b)] for p, b in COUPS]
    text = as_csv([["P1", "P2", "P3", "B1", "B2", "B3", "winner"], *rows])
    assert hands_of(tracked(text)) == BY_RANK and "ace=1,suit=13,decks=8" in tracked(text).layout
    assert hands_of(tracked(text, numbering="ace=1,suit=13,decks=8")) == BY_RANK


def test_a_row_for_each_hand_with_a_column_for_each_card():
    rows = [
        [number, side, *seats(hand, "", str)]
        for number, coup in enumerate(COUPS, 1)
        for side, hand in zip(("Banker", "Player"), coup[::-1], strict=True)
    ]
    text = as_csv([["round", "side", "card1", "card2", "card3"], *rows])
    assert hands_of(tracked(text)) == COUPS


def test_one_sides_seats_beside_a_result_are_half_a_log():
    rows = [[*seats(banker, "", str), winner(player, banker)] for player, banker in COUPS]
    with pytest.raises(InputError, match="only one side's cards"):
        tracked(as_csv([["B1", "B2", "B3", "result"], *rows]))


@pytest.mark.parametrize("heading", ["Game", "Dealer"])
def test_tables_that_are_mixed_under_another_heading(heading):
    tables = {"MB01": COUPS, "MB02": dealt(60, seed=9)}
    rows = [[x, 1, n + 1, *map(" ".join, tables[x][n])] for n in range(60) for x in tables]
    text = as_csv([[heading, "Shoe", "Round", "Player", "Banker"], *rows])
    with pytest.raises(InputError, match=f"several tables, which '{heading}' tells apart"):
        tracked(text)
    result = tracked(text, columns={"table": heading})
    assert result.causes == {} and shoe_starts(result) == [1, 2]


def test_shoes_that_fall_with_nothing_to_show_the_order_of_their_coups():
    rows = [[3 - n // 20, *map(" ".join, coup)] for n, coup in enumerate(COUPS)]
    with pytest.raises(InputError, match="newest first, and does not say which way"):
        tracked(as_csv([["shoe", "player", "banker"], *rows]))


def with_label(label, row):
    rows = [[label if n == row else 1, n + 1, *map(" ".join, x)] for n, x in enumerate(COUPS)]
    return as_csv([["shoe", "coup", "player", "banker"], *rows])


@pytest.mark.parametrize(
    ("label", "row"), [("NaN", 0), ("#REF!", 20), ("about 1", 20), ("n/a", 59), ("7", 20)]
)
def test_a_stray_shoe_label_is_refused(label, row):
    with pytest.raises(InputError, match=f"line {row + 2}: only this coup has the shoe"):
        list(tracked(with_label(label, row)))


def test_a_log_may_end_one_coup_into_a_shoe():
    assert shoe_starts(tracked(with_label(2, 59))) == [1, 60]
    assert shoe_starts(tracked(with_label("", 20))) == [1]


def test_another_tables_only_coup_is_no_stray():
    places = [("B", 7) if n == 20 else ("A", 1) for n in range(60)]
    rows = [[*places[n], n + 1, *map(" ".join, coup)] for n, coup in enumerate(COUPS)]
    result = tracked(as_csv([["table", "shoe", "coup", "player", "banker"], *rows]))
    assert result.causes == {} and shoe_starts(result) == [1, 21]


def on_banker(headings, pays, name="Banker"):
    """A hundred on Banker in each coup. The last coup, which Banker wins, is paid 1 too much."""
    coups = [*COUPS, (("K", "2"), ("4", "5"))]
    rows = [[*map(" ".join, coup), name, 100, *pays[winner(*coup)]] for coup in coups]
    rows[-1][4] += 1
    return tracked(as_csv([["player", "banker", *headings], *rows]))


@pytest.mark.parametrize(
    "headings",
    [
        "Apuesta Importe Ganancia",
        "Wette Einsatz Gewinn",
        "Pari Mise Gain",
        "Ставка Сумма Выигрыш",
        "베팅 금액 손익",
        "下注类型 下注金额 输赢",
    ],
)
def test_bets_under_headings_in_other_languages(headings):
    result = on_banker(headings.split(), {"banker": [95], "player": [-100], "tie": [0]})
    assert [problem.coup for problem in result.problems] == [61] and not result.warnings


@pytest.mark.parametrize(
    ("heading", "won", "lost"),
    [
        ("returned", 200, 0),
        ("returned", 195, 0),
        ("net", 100, -100),
        ("net after commission", 95, -100),
        ("payout", 200, 0),
        ("win", 100, -100),
    ],
)
def test_a_commission_that_is_logged_apart(heading, won, lost):
    pays = {"banker": [won, 5], "player": [lost, 0], "tie": [lost + 100, 0]}
    result = on_banker(["bet", "stake", heading, "commission"], pays)
    nets = [{"banker": 95, "player": -100, "tie": 0}[winner(*coup)] for coup in COUPS]
    assert [problem.coup for problem in result.problems] == [61] and not result.warnings
    assert result.summary.total_winnings.actual == sum(nets) + 96
