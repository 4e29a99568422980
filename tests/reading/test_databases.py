"""SQLite."""

import json
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from exact import InputError
from exact.common.errors import InputWarning
from exact.reading.formats import database
from tests.helpers import refused, run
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
ROWS = [(" ".join(player), " ".join(banker)) for player, banker in COUPS]


@pytest.fixture(params=["copied", "in place"])
def path(request, tmp_path, monkeypatch):
    if request.param == "in place":
        monkeypatch.setattr("exact.reading.content.MAX_HELD", 100)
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


def test_the_write_ahead_log_is_found_from_a_link_and_from_an_open_file(path):
    link = path.with_name("latest.db")
    link.symlink_to(path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = wal")
        fill(connection, rows=ROWS[:10])
        connection.execute("PRAGMA wal_checkpoint")
        connection.executemany("INSERT INTO rounds VALUES (?, ?)", ROWS[10:])
        connection.commit()
        assert hands_of(tracked(link)) == COUPS
        with path.open("rb") as file:
            assert hands_of(tracked(file)) == COUPS


def test_rows_that_were_never_committed_are_not_read(path):
    """A writer that died leaves them in the file, and a journal from which to undo them."""
    live = path.with_name("live.db")
    with closing(sqlite3.connect(live)) as connection:
        fill(connection, rows=ROWS * 200)
        connection.execute("PRAGMA cache_size = 1")
        connection.execute("UPDATE rounds SET player_cards = '9 K'")
        shutil.copy(live, path)
        shutil.copy(f"{live}-journal", f"{path}-journal")
    assert "in use" in refused("track", path)


@pytest.mark.parametrize("storage", ["", "WITHOUT ROWID"])
def test_an_index_does_not_change_the_order(path, storage):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"CREATE TABLE rounds (id INT PRIMARY KEY, player, banker) {storage}")
        numbered = [(number, *row) for number, row in enumerate(ROWS)]
        connection.executemany("INSERT INTO rounds VALUES (?, ?, ?)", numbered)
        connection.executescript("CREATE INDEX sorted ON rounds (banker, player)")
    assert hands_of(tracked(path)) == COUPS


@pytest.mark.filterwarnings("error")
def test_a_view_that_an_index_may_reorder_is_warned_of(path):
    with closing(sqlite3.connect(path)) as connection:
        fill(connection)
        connection.executescript(
            "CREATE INDEX sorted ON rounds (banker_cards);"
            "CREATE VIEW loose AS SELECT * FROM rounds WHERE banker_cards BETWEEN '0' AND 'z';"
            "CREATE VIEW ordered AS SELECT * FROM rounds WHERE banker_cards > '' ORDER BY rowid"
        )
    with pytest.warns(InputWarning, match="Give it an ORDER BY"):
        logged(path, sheet="loose")
    assert hands_of(tracked(path, sheet="ordered")) == COUPS


def test_an_sqlite_that_cannot_hold_a_copy_reads_in_place(path, monkeypatch):
    monkeypatch.setattr(database, "_CAN_COPY", False)
    with closing(sqlite3.connect(path)) as connection:
        fill(connection)
    assert hands_of(tracked(path)) == COUPS
    with pytest.raises(InputError, match="Give its path"):
        tracked(path.read_bytes())


def test_windows_paths_as_uris():
    assert database._without_host("file:///C:/logs/a.db") == "file:///C:/logs/a.db"
    assert database._without_host("file://pit/logs/a.db") == "file:////pit/logs/a.db"
