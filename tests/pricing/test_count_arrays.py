"""Counts that carry labels go by them, in whatever kind of row or table they come."""

import sqlite3
from collections import namedtuple
from contextlib import closing

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import exact
from exact import InputError, Shoe
from exact.pricing.batch_pricing import checked_counts

BY_VALUE = [[100, *range(21, 30)], [90, *range(11, 20)]]
WORDS = ["aces", "twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines", "tens"]
TENS_LAST = [[*row[1:], row[0]] for row in BY_VALUE]
FRAME = pd.DataFrame(TENS_LAST, columns=list("A23456789T"))
NAMED = pd.DataFrame(TENS_LAST, columns=WORDS)


def database_rows():
    with closing(sqlite3.connect(":memory:")) as database:
        NAMED.to_sql("shoes", database, index=False)
        database.row_factory = sqlite3.Row
        return database.execute("select * from shoes").fetchall()


ROWS = {
    "pandas rows": [FRAME.iloc[0], FRAME.iloc[1]],
    "rows in different orders": (FRAME.iloc[0], FRAME.iloc[1][::-1]),
    "dicts": FRAME.to_dict("records"),
    "polars rows": pl.DataFrame(FRAME.to_dict("list")).rows(named=True),
    "named tuples": list(NAMED.itertuples(index=False)),
    "records": list(FRAME.to_records(index=False)),
    "database rows": database_rows(),
}
TABLES = {
    "pandas": FRAME,
    "polars": pl.DataFrame(FRAME.to_dict("list")),
    "arrow": pa.table(FRAME.to_dict("list")),
    "record array": FRAME.to_records(index=False),
    "labelled and bare rows": [FRAME.iloc[0], BY_VALUE[1]],
    "numbered rows": [pd.Series(row) for row in BY_VALUE],
}


@pytest.mark.parametrize("kind", ROWS | TABLES)
def test_a_batch_goes_by_its_labels(kind):
    assert checked_counts((ROWS | TABLES)[kind], ("value", "rank")).tolist() == BY_VALUE


@pytest.mark.parametrize("kind", ROWS)
def test_a_shoe_goes_by_its_labels(kind):
    assert [list(Shoe.from_counts(row).counts) for row in ROWS[kind]] == BY_VALUE


def test_a_row_of_a_frame_has_the_frames_edge():
    frame = pd.DataFrame([[32] * 9 + [128]], columns=list("A23456789T"))
    assert round(exact.batch_edges("dragon-7", [frame.iloc[0]]).value[0], 4) == 0.0761


def test_ranks_go_by_their_labels():
    row = dict(zip("KQJT98765432A", range(13, 0, -1), strict=True))
    assert checked_counts([row], ("value", "rank")).tolist() == [list(range(1, 14))]


def test_labels_that_name_no_card_are_refused_with_their_row():
    row = FRAME.iloc[1].rename({"A": "id"})
    with pytest.raises(InputError, match=r"counts\[1\]: The columns 'id, 2"):
        checked_counts([FRAME.iloc[0], row], ("value",))


def test_a_label_in_the_wrong_place_is_never_read_by_position():
    partly_named = next(FRAME.itertuples(index=False))  # A, _1, _2 and so on
    named = ROWS["named tuples"][0]
    for read in (
        lambda: checked_counts([partly_named], ("value",)),
        lambda: Shoe.from_counts(partly_named, order="0-9"),
        lambda: Shoe.from_counts(named, order="0-9"),
        lambda: Shoe(named),
    ):
        with pytest.raises(InputError, match="is in the place of the card 0"):
            read()
    assert list(Shoe.from_counts(named, order="A-T").counts) == BY_VALUE[0]


def test_labels_that_were_lost_are_warned_of():
    rows = list(pd.DataFrame(BY_VALUE).itertuples(index=False))
    with pytest.warns(UserWarning, match="read in the order 0 A 2"):
        assert checked_counts(rows, ("value",)).tolist() == BY_VALUE


def test_counts_are_not_taken_for_cards_or_from_a_set():
    with pytest.raises(InputError, match="not a list of cards"):
        Shoe.decks(8).without(namedtuple("Seen", "kings aces")(3, 2))
    with pytest.raises(InputError, match="holds no counts"):
        Shoe.from_counts(set(range(1, 14)))


@pytest.mark.parametrize("table", [np.array(BY_VALUE), FRAME.to_records(index=False)])
def test_masked_counts_are_refused(table):
    masked = np.ma.array(table)
    assert checked_counts(masked, ("value",)).tolist() == BY_VALUE
    masked[1] = np.ma.masked
    with pytest.raises(InputError, match="masked"):
        checked_counts(masked, ("value",))
