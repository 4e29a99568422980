"""Rows that repeat a coup, numbers that start again, and logs that run backwards."""

from datetime import datetime, timedelta

import pytest

from exact import InputError
from tests.logs.helpers import as_tuples, hands_of, shoe_starts, tracked, workbook
from tests.made_logs import as_csv, dealt, in_deal_order, total

FIRST, SECOND = as_tuples(dealt(55, seed=1)[:30]), as_tuples(dealt(55, seed=1)[30:])
NUMBERS = [*range(1, 31), *range(1, 26)]


def rows_of(labels, coups=FIRST + SECOND):
    return [[label, *map(" ".join, coup)] for label, coup in zip(labels, coups, strict=False)]


def read(heading, rows, **options):
    return tracked(as_csv([[*heading.split(), "player", "banker"], *rows]), **options)


@pytest.fixture(params=[4000, 7], ids=["one chunk", "many"])
def chunks(request, monkeypatch):
    monkeypatch.setattr("exact.reading.tables.CHUNK", request.param)


@pytest.mark.parametrize("label", ["{}", "{}.0", "#{}", "R{:03}", "Hand {}"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_number_that_starts_again_starts_a_shoe(label, step, chunks):
    result = read("round", rows_of(map(label.format, NUMBERS))[::step])
    assert (hands_of(result), shoe_starts(result)) == (FIRST + SECOND, [1, 31])
    assert ("read from the end" in result.layout) == (step < 0)


@pytest.mark.parametrize("numbers", [[*range(30), *range(25)], [*range(3, 33), *range(4, 29)]])
def test_numbers_from_nought_or_with_the_first_coups_missed(numbers):
    assert shoe_starts(read("hand", rows_of(numbers))) == [1, 31]


@pytest.mark.parametrize("step", [1, -1])
def test_rows_that_repeat_a_coup_are_one(step, chunks):
    rows = [[seat, *row] for row in rows_of(NUMBERS) for seat in range(1 + row[0] % 3)]
    result = read("seat coup", rows[::step])
    assert (hands_of(result), shoe_starts(result)) == (FIRST + SECOND, [1, 31])


def test_repeats_at_several_tables_at_once(chunks):
    pairs = zip(rows_of(NUMBERS, FIRST[:25]), rows_of(NUMBERS, SECOND), strict=True)
    rows = [
        [table, *row]
        for pair in pairs
        for _ in "123"
        for table, row in zip("AB", pair, strict=True)
    ]
    found = hands_of(read("table coup", rows))
    assert (found[::2], found[1::2]) == (FIRST[:25], SECOND)


def test_each_row_of_a_coup_is_checked():
    rows = [
        [total(FIRST[n - 1][0]) ^ ((n, seat) == (4, 1)), n, *hands]
        for n, *hands in rows_of(NUMBERS, FIRST)
        for seat in range(3)
    ]
    assert [problem.coup for problem in read("player_total coup", rows).problems] == [4]


def test_repeats_with_no_number(chunks):
    result = read(
        "frame", [[f"f{n}", *row[1:]] for n, row in enumerate(rows_of(NUMBERS)) for _ in "123"]
    )
    assert hands_of(result) == FIRST + SECOND


@pytest.mark.parametrize("heading", ["round", "frame"])
@pytest.mark.parametrize("sizes", [(1, 2, 3), (2, 3), (0, 2, 3, 3, 3)])
def test_coups_that_are_shown_as_they_are_dealt_are_refused(heading, sizes):
    rows = [
        [n, *(" ".join(x[:size]) for x in coup)] for n, coup in enumerate(FIRST) for size in sizes
    ]
    with pytest.raises(InputError, match="Keep the last row of each coup"):
        read(heading, rows)


def test_the_same_cards_under_another_number_are_another_coup():
    assert len(hands_of(read("coup", rows_of(NUMBERS, FIRST[:1] * 2)))) == 2


TIMES = [
    "%Y-%m-%dT%H:%M:%SZ",
    "%m/%d/%Y %H:%M",
    "%d/%m/%Y %H:%M",
    "%d.%m.%Y %H:%M:%S",
    "%m/%d/%y %I:%M %p",
    "%Y/%m/%d %H:%M",
    "%Y年%m月%d日 %H:%M",
    "%d-%b-%Y %H:%M",
    "%b %d, %Y %I:%M:%S %p",
    "%d.%m.%Y %H.%M",
    "%H:%M:%S",
]


def minutes(count=30):
    """They pass midnight, and the end of a month."""
    return [datetime(2024, 2, 29, 23, 45) + timedelta(minutes=n) for n in range(count)]


@pytest.mark.parametrize("form", TIMES)
@pytest.mark.parametrize("step", [1, -1])
def test_times_in_regional_forms(form, step):
    times = [time.strftime(form) for time in minutes()]
    assert hands_of(read("when", rows_of(times)[::step])) == FIRST


@pytest.mark.parametrize(
    "number", [lambda n: 1714557600_000 + 40_000 * n, lambda n: 45000 + n / 999]
)
def test_times_as_numbers(number):
    assert hands_of(read("timestamp", rows_of(map(number, range(30)))[::-1])) == FIRST


def test_times_in_a_workbook_or_in_two_columns():
    rows = rows_of(minutes())[::-1]
    assert hands_of(tracked(workbook([["time", "player", "banker"], *rows]))) == FIRST
    assert hands_of(read("date time", [[x.date(), x.time(), *y] for x, *y in rows])) == FIRST


def test_times_outweigh_a_count_of_the_rows():
    rows = [[number, *row] for number, row in enumerate(rows_of(minutes())[::-1], 1)]
    assert hands_of(read("no time", rows)) == FIRST


def test_numbers_outweigh_days_that_are_listed_newest_first():
    days = ["2024-03-03"] * 30 + ["2024-03-02"] * 15 + ["2024-03-01"] * 10
    rows = [[day, *row] for day, row in zip(days, rows_of(NUMBERS), strict=True)]
    assert hands_of(read("date hand", rows)) == FIRST + SECOND


def test_a_card_a_row_newest_first():
    rows = [[n, card] for n, coup in enumerate(FIRST, 1) for card in in_deal_order(*coup)]
    for listed in (rows[::-1], sorted(rows, key=lambda row: -row[0])):
        assert hands_of(tracked(as_csv([["game", "card"], *listed]))) == FIRST


@pytest.mark.parametrize(("heading", "labels"), [("time", minutes()), ("coup", range(1, 31))])
def test_rows_in_no_order_are_refused(heading, labels):
    rows = sorted(rows_of(labels), key=lambda row: row[1])
    with pytest.raises(InputError, match=f"in no order of '{heading}'.*Sort them"):
        read(heading, rows)
    assert len(hands_of(read(heading, rows, columns={heading: ""}))) == 30


def test_one_coup_out_of_order_is_a_problem():
    rows = rows_of(range(1, 56))
    rows[20:22] = rows[21], rows[20]
    assert read("coup", rows).causes == {"The coup is out of order": 1}


def test_a_shoe_that_comes_again_goes_on():
    rows = [["a", *row[1:]] for row in rows_of(NUMBERS, FIRST)]
    rows[10:10] = [["b", *row[1:]] for row in rows_of(NUMBERS, SECOND)]
    result = read("shoe", rows)
    assert shoe_starts(result) == [1, 11]
    assert result.next.shoe.size == 416 - sum(len(player + banker) for player, banker in FIRST)


def test_a_label_that_is_used_again_after_a_whole_shoe_is_a_fresh_one():
    shoes = [rows_of([label] * 60, dealt(60, seed)) for seed, label in enumerate("aba")]
    assert shoe_starts(read("shoe", [row for shoe in shoes for row in shoe])) == [1, 61, 121]
