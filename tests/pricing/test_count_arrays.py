"""Counts that carry labels go by them, in whatever kind of row or table they come."""

import sqlite3
from collections import namedtuple
from contextlib import closing

import numpy as np
import pytest

import exact
from exact import InputError, Shoe

BY_VALUE = [[100, *range(21, 30)], [90, *range(11, 20)]]
WORDS = ["aces", "twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines", "tens"]
TENS_LAST = [(*row[1:], row[0]) for row in BY_VALUE]
DICTS = [dict(zip("A23456789T", row, strict=True)) for row in TENS_LAST]
NAMED = [namedtuple("Row", WORDS)(*row) for row in TENS_LAST]
RECORDS = np.array(TENS_LAST, [(card, int) for card in "A23456789T"])


def database_rows():
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        query = "SELECT " + ", ".join(f"? AS {word}" for word in WORDS)
        return [database.execute(query, row).fetchone() for row in TENS_LAST]


def assert_in_order(counts):
    assert exact.batch_odds(counts) == exact.batch_odds(BY_VALUE)


ROWS = {
    "dicts": lambda: DICTS,
    "rows in different orders": lambda: (DICTS[0], dict(reversed(DICTS[1].items()))),
    "named tuples": lambda: NAMED,
    "records": lambda: list(RECORDS),
    "database rows": database_rows,
}


@pytest.mark.parametrize("kind", ROWS)
def test_rows_go_by_their_labels(kind):
    assert_in_order(ROWS[kind]())
    assert [list(Shoe.from_counts(row).counts) for row in ROWS[kind]()] == BY_VALUE


def test_an_array_of_records_and_rows_of_both_kinds():
    assert_in_order(RECORDS)
    assert_in_order([DICTS[0], BY_VALUE[1]])


@pytest.mark.slow
def test_frames_and_their_rows_go_by_their_labels():
    pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
    frame = pd.DataFrame(DICTS)
    rows = [frame.iloc[0], frame.iloc[1][::-1]]
    numbered = [pd.Series(row) for row in BY_VALUE]
    for counts in (frame, pl.DataFrame(DICTS), pa.Table.from_pylist(DICTS), rows, numbered):
        assert_in_order(counts)
    assert [list(Shoe.from_counts(row).counts) for row in rows] == BY_VALUE
    assert frame.to_dict("records") == DICTS


def test_ranks_go_by_their_labels():
    row = dict(zip("KQJT98765432A", range(13, 0, -1), strict=True))
    assert exact.batch_edges("tiger-pair", [row]) == exact.batch_edges("tiger-pair", [range(1, 14)])


def test_labels_that_name_no_card_are_refused_with_their_row():
    row = dict(zip(["id", *"23456789T"], TENS_LAST[1], strict=True))
    with pytest.raises(InputError, match=r"counts\[1\]: The columns 'id, 2"):
        exact.batch_odds([DICTS[0], row])


def test_a_label_in_the_wrong_place_is_never_read_by_position():
    partly_named = namedtuple("Row", [*"A23456789T"], rename=True)(*TENS_LAST[0])  # A, _1, _2...
    for read in (
        lambda: exact.batch_odds([partly_named]),
        lambda: Shoe.from_counts(partly_named, order="0-9"),
        lambda: Shoe.from_counts(NAMED[0], order="0-9"),
        lambda: Shoe(NAMED[0]),
    ):
        with pytest.raises(InputError, match="is in the place of the card 0"):
            read()
    assert list(Shoe.from_counts(NAMED[0], order="A-T").counts) == BY_VALUE[0]


def test_labels_that_were_lost_are_refused():
    with pytest.raises(InputError, match=r"tuple\(row\), if the order is 0 A 2"):
        exact.batch_odds([namedtuple("Row", [*"0123456789"], rename=True)(*BY_VALUE[0])])


def test_counts_are_not_taken_for_cards_or_from_a_set():
    with pytest.raises(InputError, match="not a list of cards"):
        Shoe.decks(8).without(namedtuple("Seen", "kings aces")(3, 2))
    with pytest.raises(InputError, match="holds no counts"):
        Shoe.from_counts(set(range(1, 14)))


@pytest.mark.parametrize("table", [np.array(BY_VALUE), RECORDS])
def test_masked_counts_are_refused(table):
    masked = np.ma.array(table, copy=True)
    assert_in_order(masked)
    masked[1] = np.ma.masked
    with pytest.raises(InputError, match="masked"):
        exact.batch_odds(masked)
