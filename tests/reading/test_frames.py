"""Data frames, Parquet and iterables."""

import io
import json
import pickle
import random
import subprocess
import sys
from collections import namedtuple
from contextlib import suppress
from dataclasses import make_dataclass
from datetime import timedelta
from types import SimpleNamespace

import numpy as np
import pytest

import exact
from exact import InputError, Shoe
from tests.reading.helpers import (
    SHOE_RECORDS,
    SHOE_ROWS,
    SHOES,
    part_of,
    records_in,
    records_of,
    shoes,
)

RECORDS = [{"id": n, "cards": ["K", str(n)], "note": "x" if n else None} for n in range(3)]
Row = make_dataclass("Row", list(RECORDS[0]))


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


@pytest.fixture
def pl():
    return pytest.importorskip("polars")


@pytest.fixture
def pa():
    pytest.importorskip("pyarrow.parquet")
    return pytest.importorskip("pyarrow")


@pytest.mark.parametrize("make", [dict, Row, SimpleNamespace, namedtuple("Row", RECORDS[0])])
def test_records_of_any_class(make):
    assert records_of(make(**record) for record in RECORDS) == RECORDS


def test_nested_objects_and_numpy_values():
    inner = SimpleNamespace(card=exact.deal("K 9 9 4").player.cards[0], share=np.float32(0.95))
    (record,) = records_of([{"a": inner, "b": np.arange(2), "c": float("nan"), "d": (1, b"x")}])
    assert record == {"a.card": "K", "a.share": 0.95, "b": [0, 1], "c": None, "d": [1, "x"]}


def test_a_huge_number_is_no_count():
    with pytest.raises(InputError, match="'a huge number' is not a count"):
        shoes([SHOE_RECORDS[0] | {"A": 10**5000}])


def test_shoes_from_python():
    by_column = dict(zip(SHOE_ROWS[0], map(list, zip(*SHOE_ROWS[1:], strict=True)), strict=True))
    for source in (SHOE_RECORDS, SHOE_ROWS, by_column, map(Shoe, SHOES)):
        assert shoes(source) == SHOES
    assert shoes(np.array(SHOES), order="0-9") == shoes(exact.read_shoes(SHOE_ROWS)) == SHOES


def test_a_list_may_be_changed_afterwards():
    records = json.loads(json.dumps(RECORDS))
    part = part_of(records)
    records[0]["cards"].append("9")
    assert records_in(part) == RECORDS


@pytest.mark.parametrize(
    ("source", "message"),
    [(3, "is no file"), ({1, 2}, "is no file"), ([], "is empty"), ([{"a": 1}, "K"], "them alike")],
)
def test_bad_sources(source, message):
    with pytest.raises(InputError, match=message):
        records_of(source)


def test_a_record_that_holds_itself():
    record = {"a": 1}
    for inner in (record, [record]):
        record["again"] = inner
        with pytest.raises(InputError, match="nested over 50"):
            records_of([record])


def parquet(table, **options):
    import pyarrow.parquet

    pyarrow.parquet.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.slow
def test_every_kind_of_frame(pd, pl, pa):
    frame, table = pd.DataFrame(RECORDS), pa.Table.from_pylist(RECORDS)
    of_pandas = [frame, frame.convert_dtypes(), frame.set_index("id"), frame.to_dict("list")]
    by_row = [frame.iterrows(), frame.itertuples(index=False), frame.to_records(index=False)]
    others = [pl.DataFrame(RECORDS), pl.LazyFrame(RECORDS), table, *table.to_batches()]
    for source in [*of_pandas, *by_row, *others, parquet(table, row_group_size=2)]:
        part = part_of(source)
        assert records_in(pickle.loads(pickle.dumps(part))) == records_in(part) == RECORDS


@pytest.mark.slow
def test_a_long_frame_may_be_changed_afterwards(pd):
    frame = pd.DataFrame(SHOE_RECORDS * 700)
    read = exact.read_shoes(frame)
    frame.loc[1500, "A"] = 0
    assert [row.shoe.counts for row in read] == SHOES * 700


@pytest.mark.slow
def test_the_names_of_columns(pd, pa):
    with pytest.raises(InputError, match="no header names the cards"):
        shoes(pd.DataFrame(SHOES))
    assert shoes(pd.DataFrame(SHOES), order="0-9") == SHOES
    levels = pd.MultiIndex.from_tuples([("a", "b"), ("c", "")])
    assert records_of(pd.DataFrame([[1, 2]], columns=levels)) == [{"a.b": 1, "c": 2}]
    for twice in (pd.DataFrame([[1, 2]], columns=[*"aa"]), pa.table([[1], [2]], names=[*"aa"])):
        assert records_of(twice) == [{"a": 1, "a (2)": 2}]


@pytest.mark.slow
def test_a_32_bit_float_is_the_decimal_that_was_stored(pd, pl, pa):
    columns = {"n": [1, 2], "x": np.array([0.95, np.nan], np.float32)}
    for make in (pd.DataFrame, pl.DataFrame, pa.table, lambda x: parquet(pa.table(x))):
        assert [record["x"] for record in records_of(make(columns))] == [0.95, None]


@pytest.mark.slow
def test_the_types_of_parquet_at_every_depth(pa):
    def read(value, kind):
        filled, empty = records_of(
            parquet(pa.table({"n": [1, 2], "x": pa.array([value, None], kind)}))
        )
        assert set(empty.values()) == {2, None}
        return filled.get("x", filled)

    item = pa.struct([("share", pa.float32()), ("at", pa.time64("ns"))])
    stored = {"share": 0.95, "at": "00:00:00.000000001"}
    assert read([{"share": 0.95, "at": 1}, None], pa.list_(item)) == [stored, None]
    assert read({"share": 0.1}, item) == {"n": 1, "x.share": 0.1, "x.at": None}
    assert read([("k", 1)], pa.map_(pa.string(), pa.int8())) == {"n": 1, "x.k": 1}
    assert read(1_000_000_001, pa.duration("ns")) == timedelta(seconds=1)
    assert read(1, pa.timestamp("ms", "Nowhere/Known")) == "1970-01-01 00:00:00.001Z"


@pytest.mark.slow
def test_damaged_parquet(pa):
    options = {"compression": "none", "write_statistics": False, "write_page_checksum": True}
    data = parquet(pa.table({"cards": ["9 K", "8 K"]}), **options)
    for damaged in (data[:-20], data.replace(b"9 K", b"8 Q")):
        with pytest.raises(InputError, match="cut off or damaged"):
            records_of(damaged)
    rng, sound = random.Random(0), parquet(pa.Table.from_pylist(SHOE_RECORDS), **options)
    for _ in range(200):
        at = rng.randrange(5, len(sound))
        with suppress(InputError):
            assert len(shoes(sound[:at] + rng.randbytes(1) + sound[at + 1 :])) <= len(SHOES)


@pytest.mark.slow
def test_parquet_without_its_extra(tmp_path):
    (path := tmp_path / "shoes.parquet").write_bytes(b"PAR1\x15")
    script = "import sys; sys.modules['pyarrow'] = None; from exact.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "batch", path], capture_output=True)
    assert (done.returncode, b"'parquet' extra" in done.stderr) == (2, True)


@pytest.mark.slow
def test_a_dask_frame_is_refused(pd):
    frame = pytest.importorskip("dask.dataframe").from_pandas(pd.DataFrame(SHOE_RECORDS), 1)
    with pytest.raises(InputError, match=r"compute\(\)"):
        exact.batch(frame)
