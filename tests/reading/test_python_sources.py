"""Data frames and iterables, in place of a file."""

import io
from collections import namedtuple
from dataclasses import make_dataclass

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import exact
from exact import InputError, Shoe
from tests.reading.helpers import (
    SHOE_RECORDS,
    SHOE_ROWS,
    SHOES,
    as_tuples,
    hands_of,
    records,
    shoe_starts,
    shoes,
)
from tests.made_logs import dealt, in_deal_order, log_text

COUPS = as_tuples(dealt(30))
RECORDS = records(COUPS)
FRAME = pd.DataFrame(RECORDS)

LOGS = {
    "pandas": lambda: FRAME,
    "pandas, indexed": lambda: FRAME.set_index("id"),
    "pandas rows": lambda: [row for _, row in FRAME.iterrows()],
    "pandas tuples": FRAME.itertuples,
    "polars": lambda: pl.DataFrame(RECORDS),
    "lazy polars": lambda: pl.LazyFrame(RECORDS),
    "arrow": lambda: pa.Table.from_pylist(RECORDS),
    "columns": lambda: FRAME.to_dict("list"),
    "dicts": lambda: iter(RECORDS),
    "named tuples": lambda: [namedtuple("Row", "banker player")(b, p) for p, b in COUPS],
    "dataclasses": lambda: [make_dataclass("Row", ["banker", "player"])(b, p) for p, b in COUPS],
    "pairs": lambda: (pair for pair in COUPS),
    "pairs of text": lambda: [(" ".join(p), " ".join(b)) for p, b in COUPS],
    "rows under a header": lambda: [("banker", "player"), *((b, p) for p, b in COUPS)],
    "deal order": lambda: [in_deal_order(*coup) for coup in COUPS],
    "deal order as text": lambda: [" ".join(in_deal_order(*coup)) for coup in COUPS],
    "dealt coups": lambda: [exact.deal(in_deal_order(*coup)) for coup in COUPS],
    "logged coups": lambda: list(exact.read_log(RECORDS)),
    "tracked coups": lambda: exact.track(RECORDS),
}


@pytest.mark.parametrize("source", LOGS)
def test_logs(source):
    result = exact.track(LOGS[source]())
    assert hands_of(result) == hands_of(result) == COUPS


@pytest.mark.parametrize("layout", ["a column for each card", "floats from 1 to 13"])
def test_a_frame_with_missing_cells_gives_what_its_file_does(layout):
    text = log_text(layout, COUPS)
    expected = hands_of(exact.track(io.StringIO(text)))
    frame = pd.read_csv(io.StringIO(text))
    for each in (frame, frame.convert_dtypes(), pl.from_pandas(frame)):
        assert hands_of(exact.track(each)) == expected


def test_logged_coups_keep_their_shoes_and_burned_cards():
    text = "burn,player,banker\n5 Q,K 9,4 3\n,shuffle,\n2,K 9,4 3\n,K 9,4 3"
    again = exact.track(list(exact.read_log(io.StringIO(text), columns={"burn": "burn"})))
    assert (shoe_starts(again), again.to_dict()["cards_left"]) == ([1, 2], [414, 415, 411, 407])


def test_shoes():
    frame = pd.DataFrame(SHOE_RECORDS)
    labelled_rows = [row for _, row in frame.iterrows()]
    for source in (frame, pl.DataFrame(SHOE_RECORDS), SHOE_RECORDS, SHOE_ROWS, labelled_rows):
        assert shoes(source) == SHOES
    assert shoes(map(Shoe, SHOES)) == shoes(np.array(SHOES), order="0-9") == SHOES
    (row,) = exact.batch([Shoe.decks(1)], bets="perfect-pair")
    assert row.odds == exact.odds(Shoe.decks(1), bets="perfect-pair")


def test_columns_that_pandas_numbered_are_not_card_values():
    with pytest.raises(InputError, match="no header names the cards"):
        shoes(pd.DataFrame(SHOES))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (3, "is no file"),
        ([], "is empty"),
        ([RECORDS[0], "K 4 9 3"], "Make them alike"),
        ([Shoe.decks(1)], "no cards were found"),
    ],
)
def test_bad_sources(source, message):
    with pytest.raises(InputError, match=message):
        exact.track(source)


def test_a_record_that_holds_itself():
    record = {"player": "K 9", "banker": "4 3"}
    for inner in (record, [record]):
        record["again"] = inner
        with pytest.raises(InputError, match="nested over 50"):
            exact.track([record])
