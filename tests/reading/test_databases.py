"""SQLite."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from exact import InputError
from tests.reading.helpers import (
    SHOE_RECORDS,
    SHOE_ROWS,
    SHOES,
    database,
    fill,
    part_of,
    rows_in,
    rows_of,
    shoes,
)


@pytest.fixture(params=["copied", "in place"])
def path(request, tmp_path, monkeypatch):
    if request.param == "in place":
        monkeypatch.setattr("exact.reading.contents.MAX_HELD", 100)
    return tmp_path / "a ?#% log.db"


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_the_table_of_shoes_is_read_in_order_and_nothing_is_written(path, journal):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE unused (a, b)")
        fill(connection, "users", [["name"], ["x"]])
        fill(connection, '"odd ""name"""', SHOE_ROWS)
    before = path.read_bytes()
    assert shoes(path) == shoes(before) == SHOES
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_the_write_ahead_log_is_found_from_a_path_a_link_and_an_open_file(path):
    link = path.with_name("latest.db")
    link.symlink_to(path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = wal")
        fill(connection, "shoes", SHOE_ROWS)
        with path.open("rb") as file:
            assert shoes(path) == shoes(link) == shoes(file) == SHOES
        part = part_of(path)
        assert part.head
        connection.execute("DELETE FROM shoes")
        connection.commit()
        assert rows_in(part) == SHOE_ROWS


def test_several_likely_tables_are_refused(path):
    with closing(sqlite3.connect(path)) as connection:
        fill(connection, "monday", SHOE_ROWS)
        fill(connection, "tuesday", SHOE_ROWS[:2])
        connection.execute("CREATE VIEW few AS SELECT * FROM monday LIMIT 2")
    with pytest.raises(InputError, match="2 tables with shoes: 'monday' and 'tuesday'"):
        shoes(path)
    assert (shoes(path, sheet="tuesday"), shoes(path, sheet="few")) == (SHOES[:1], SHOES[:2])
    with pytest.raises(InputError, match="Did you mean 'monday'"):
        shoes(path, sheet="mondy")


def test_cells_of_json_and_blobs():
    assert shoes(database([["payload"], *([json.dumps(x)] for x in SHOE_RECORDS)])) == SHOES
    assert rows_of(database([["a", "b"], [b"K\xff", "{no"]]))[1] == ["K\ufffd", "{no"]


def test_a_database_that_is_cut_off(path):
    path.write_bytes(database(SHOE_ROWS + SHOE_ROWS[1:] * 1000)[:50_000])
    with pytest.raises(InputError, match="cut off"):
        shoes(path)


def test_rows_that_were_never_committed_are_not_read(path):
    """A writer that died leaves them in the file, and a journal from which to undo them."""
    live = path.with_name("live.db")
    with closing(sqlite3.connect(live)) as connection:
        fill(connection, "shoes", SHOE_ROWS + SHOE_ROWS[1:] * 2000)
        connection.execute("PRAGMA cache_size = 1")
        connection.execute("UPDATE shoes SET A = 77")
        shutil.copy(live, path)
        shutil.copy(f"{live}-journal", f"{path}-journal")
    with pytest.raises(InputError, match="in use"):
        shoes(path)


@pytest.mark.parametrize("storage", ["", "WITHOUT ROWID"])
def test_an_index_does_not_change_the_order(path, storage):
    rows = [[number, -number] for number in range(30)]
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"CREATE TABLE log (id INT PRIMARY KEY, a) {storage}")
        connection.executemany("INSERT INTO log VALUES (?, ?)", rows)
        connection.executescript("CREATE INDEX sorted ON log (a, id)")
    assert rows_of(path)[1:] == rows


def test_a_view_that_an_index_reorders_is_refused(path):
    with closing(sqlite3.connect(path)) as connection:
        fill(connection, "shoes", SHOE_ROWS)
        connection.executescript(
            "CREATE INDEX sorted ON shoes (T);"
            "CREATE VIEW loose AS SELECT * FROM shoes WHERE T BETWEEN 0 AND 999;"
            "CREATE VIEW ordered AS SELECT * FROM shoes WHERE T > 0 ORDER BY rowid"
        )
    with pytest.raises(InputError, match="Give it an ORDER BY"):
        shoes(path, sheet="loose")
    assert shoes(path, sheet="ordered") == SHOES


def test_the_limit_on_a_piped_database(monkeypatch):
    data = database(SHOE_ROWS)
    monkeypatch.setattr("exact.reading.stores.MAX_PIPED", len(data))
    assert shoes(data) == SHOES
    monkeypatch.setattr("exact.reading.stores.MAX_PIPED", len(data) - 1)
    with pytest.raises(InputError, match="Give its path"):
        shoes(data)
