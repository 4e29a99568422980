"""Parquet, and the types that it shares with data frames."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from exact import InputError
from tests.reading.helpers import (
    SHOE_RECORDS,
    SHOES,
    as_tuples,
    hands_of,
    logged,
    records,
    shoes,
    tracked,
)
from tests.made_logs import dealt

COUPS = as_tuples(dealt(30))
HANDS = {"player": ["9 K", "8 K"], "banker": ["4 3", "4 3"]}


@pytest.fixture(params=["copied", "in place"])
def path(request, tmp_path, monkeypatch):
    if request.param == "in place":
        monkeypatch.setattr("exact.reading.content.MAX_HELD", 100)
    return tmp_path / "log.parquet"


def saved(table, **options):
    pq.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


def carried(values, kind, field="extra"):
    table = pa.table(HANDS | {"extra": pa.array(values, kind)})
    return [coup.carried.get(field, "") for coup in logged(saved(table))]


def test_parquet_with_lists_structs_and_times(path):
    items = [{"when": pd.Timestamp(1), "coup": each} for each in records(COUPS)]
    pd.DataFrame(items).to_parquet(path, row_group_size=7)
    assert hands_of(tracked(path)) == hands_of(tracked(path.read_bytes())) == COUPS
    assert logged(path)[0].carried["when"].endswith("00:00:00.000000001")
    pl.DataFrame(SHOE_RECORDS).write_parquet(path)
    assert shoes(path) == SHOES
    with pytest.raises(InputError, match="cut off"):
        shoes(path.read_bytes()[:-20])


def test_parquet_without_its_extra(tmp_path):
    pl.DataFrame(SHOE_RECORDS).write_parquet(path := tmp_path / "shoes.parquet")
    script = "import sys; sys.modules['pyarrow'] = None; from exact.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "batch", path], capture_output=True)
    assert (done.returncode, b"'parquet' extra" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "holder", [pd.DataFrame, pl.DataFrame, pa.table, lambda x: saved(pa.table(x))]
)
def test_a_32_bit_float_is_the_decimal_that_was_stored(holder):
    source = holder(HANDS | {"extra": np.array([0.95, np.nan], np.float32)})
    assert [coup.carried.get("extra", "") for coup in logged(source)] == ["0.95", ""]


def test_types_are_converted_at_every_depth():
    item = pa.struct([("share", pa.float32()), ("at", pa.time64("ns"))])
    filled, empty = carried([[{"share": 0.95, "at": 1}, None], None], pa.list_(item))
    assert json.loads(filled) == [{"share": 0.95, "at": "00:00:00.000000001"}, None]
    assert empty == ""
    assert carried([None, {"share": 0.1}], item, "extra.share") == ["", "0.1"]
    assert carried([1_000_000_001, None], pa.duration("ns")) == ["0:00:01", ""]


def test_a_time_zone_that_arrow_lacks_gives_utc():
    times = carried([1, None], pa.timestamp("ms", "Nowhere/Known"))
    assert times == ["1970-01-01 00:00:00.001Z", ""]


def test_a_column_is_not_lost_to_another_of_its_name():
    table = pa.table([*HANDS.values(), ["x", "x"], ["y", "y"]], names=[*HANDS, "note", "note"])
    assert logged(saved(table))[0].carried == {"note": "x", "note (2)": "y"}


def test_a_changed_byte_is_found_by_the_checksum():
    options = {"compression": "none", "write_statistics": False, "write_page_checksum": True}
    data = saved(pa.table(HANDS), **options)
    with pytest.raises(InputError, match="damaged"):
        logged(data.replace(b"9 K", b"8 Q"))
