"""SQLite and Parquet."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pandas as pd
import polars as pl
import pytest

from exact import InputError
from tests.files.helpers import (
    SHOE_RECORDS,
    SHOES,
    as_tuples,
    hands_of,
    logged,
    records,
    shoes,
    tracked,
)
from tests.helpers import refused, run
from tests.logs import dealt

COUPS = as_tuples(dealt(30))
ROWS = [(" ".join(player), " ".join(banker)) for player, banker in COUPS]


@pytest.fixture(params=["copied", "in place"])
def path(request, tmp_path, monkeypatch):
    if request.param == "in place":
        monkeypatch.setattr("exact.files.cells.content.MAX_HELD", 100)
    return tmp_path / "a ?#% log.db"


def fill(connection, table="rounds", rows=ROWS):
    connection.execute(f"CREATE TABLE {table} (player_cards, banker_cards)")
    connection.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)
    connection.commit()


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_the_table_with_coups_is_read_in_order_and_nothing_is_written(path, journal):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            f"PRAGMA journal_mode = {journal}; CREATE TABLE users (name);"
            "INSERT INTO users VALUES ('x'); CREATE TABLE unused (player, banker)"
        )
        fill(connection, '"odd ""name"""')
        connection.execute('CREATE INDEX sorted ON "odd ""name""" (banker_cards, player_cards)')
    before = path.read_bytes()
    assert hands_of(tracked(path)) == hands_of(tracked(before)) == COUPS
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_rows_still_in_the_write_ahead_log_are_read(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = wal")
        fill(connection)
        result = tracked(path)
        assert hands_of(result) == COUPS
        connection.execute("DELETE FROM rounds")
        connection.commit()
        assert hands_of(result) == COUPS


def test_several_likely_tables_are_refused(path):
    with closing(sqlite3.connect(path)) as connection:
        fill(connection, "monday")
        fill(connection, "tuesday", ROWS[:5])
        connection.execute("CREATE VIEW few AS SELECT * FROM monday LIMIT 2")
    message = refused("track", path)
    assert "2 tables with coups: 'monday' and 'tuesday'. Choose one with --sheet" in message
    assert "No problems in 5 coups" in run("track", path, "--sheet", "tuesday").stdout
    assert hands_of(tracked(path, sheet="few")) == COUPS[:2]
    assert "Did you mean 'monday'" in refused("track", path, "--sheet", "mondy")


def test_cells_of_json_and_tables_of_shoes(path):
    with closing(sqlite3.connect(path)) as connection:
        payloads = pd.DataFrame({"payload": map(json.dumps, records(COUPS))})
        payloads.to_sql("events", connection, index=False)
        pd.DataFrame(SHOE_RECORDS).to_sql("shoes", connection, index=False)
    assert (hands_of(tracked(path)), shoes(path)) == (COUPS, SHOES)


def test_a_database_that_is_cut_off(path):
    with closing(sqlite3.connect(path)) as connection:
        fill(connection, rows=ROWS * 200)
    path.write_bytes(path.read_bytes()[:50_000])
    assert "cut off" in refused("track", path)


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
