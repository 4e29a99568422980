"""A result stays as it was when its source changes, or says why it cannot. It can be pickled."""

import os
import pickle
import sqlite3
import threading
from contextlib import closing

import pandas as pd
import pytest

import exact
from exact import InputError
from tests.reading.helpers import SHOE_ROWS, workbook
from tests.made_logs import as_csv

LOG = [["player", "banker"], *[["K 9", "4 3"]] * 1200, ["10 6", "K 5"]]  # longer than the head
FRAME = pd.DataFrame(LOG[1:], columns=LOG[0])
ENDLESS = exact.Shoe.decks("inf")


def to_sqlite(path):
    with closing(sqlite3.connect(path)) as connection:
        FRAME.to_sql("log", connection, index=False)


WRITERS = {
    "csv": lambda path: path.write_text(as_csv(LOG)),
    "xlsx": lambda path: path.write_bytes(workbook(LOG)),
    "json": lambda path: FRAME.to_json(path, orient="records"),
    "parquet": FRAME.to_parquet,
    "sqlite": to_sqlite,
}


def faulty_coups(result):
    return [problem.coup for problem in result.problems]


@pytest.mark.parametrize("format", WRITERS)
def test_a_result_outlives_its_file(format, tmp_path):
    WRITERS[format](path := tmp_path / "log")
    result = exact.track(path, ENDLESS, progress=lambda progress: None)
    path.write_text("player,banker\nK 9,4 3")
    assert faulty_coups(pickle.loads(pickle.dumps(result))) == faulty_coups(result) == [1201]


@pytest.mark.parametrize("format", WRITERS)
def test_a_large_file_that_changes_is_refused(format, tmp_path, monkeypatch):
    monkeypatch.setattr("exact.reading.content.MAX_HELD", 100)
    monkeypatch.chdir(tmp_path)
    WRITERS[format](path := tmp_path / "log")
    result = exact.track("log", ENDLESS)
    monkeypatch.chdir(tmp_path.parent)
    assert faulty_coups(pickle.loads(pickle.dumps(result))) == [1201]
    path.write_bytes(path.read_bytes() + b"\n")
    with pytest.raises(InputError, match="log has changed since it was first read"):
        faulty_coups(result)


def test_an_open_file_may_be_closed_and_a_frame_changed(tmp_path):
    (path := tmp_path / "log.csv").write_text(as_csv(LOG))
    with open(path) as file:
        from_file = exact.track(file, ENDLESS)
    frame = FRAME.copy()
    from_frame = exact.track(frame, ENDLESS)
    frame.loc[1100, "player"] = "2 2"
    assert faulty_coups(from_file) == faulty_coups(pickle.loads(pickle.dumps(from_frame))) == [1201]


def test_a_pipe_can_be_gone_through_twice():
    reading, writing = os.pipe()

    def write():
        with open(writing, "w") as pipe:
            pipe.write(as_csv(LOG + LOG[1:] * 9))

    threading.Thread(target=write).start()
    with open(reading, "rb") as pipe:
        log = exact.read_log(pipe)
        assert len(list(log)) == len(list(log)) == 12_010


def test_readers_and_their_rows_are_pickled(tmp_path):
    (shoes := tmp_path / "shoes.csv").write_text(as_csv(SHOE_ROWS))
    (log := tmp_path / "log.csv").write_text(as_csv(LOG[:3]))
    results = [exact.read_shoes(shoes), exact.batch(shoes), exact.read_log(log), exact.track(log)]
    for result in results:
        rows = list(result)
        assert list(pickle.loads(pickle.dumps(result))) == pickle.loads(pickle.dumps(rows)) == rows
