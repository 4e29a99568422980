"""A result stays as it was when its source changes, or says why it cannot. It can be pickled."""

import json
import os
import pickle
import random
import threading

import pytest

import exact
from exact import InputError
from tests.made_logs import as_csv
from tests.reading.helpers import SHOE_RECORDS, SHOE_ROWS, database, opened, workbook

ROWS = SHOE_ROWS + SHOE_ROWS[1:] * 340  # longer than the head
CARDS = [416, 208, 25] * 341

WRITERS = {
    "csv": lambda rows: as_csv(rows).encode(),
    "utf-16": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "xlsx": workbook,
    "json": lambda rows: json.dumps({"shoes": SHOE_RECORDS * (len(rows) // 3)}).encode(),
    "lines": lambda rows: "\n".join(map(json.dumps, SHOE_RECORDS * (len(rows) // 3))).encode(),
    "sqlite": database,
}


def cards(result):
    return result.to_dict()["cards_left"]


@pytest.mark.parametrize("format", WRITERS)
def test_a_small_file_may_change_and_a_large_one_may_not(format, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "shoes").write_bytes(WRITERS[format](ROWS))
    small = exact.batch("shoes", progress=lambda progress: None)
    monkeypatch.setattr("exact.reading.contents.MAX_HELD", 100)
    large = exact.batch("shoes")
    monkeypatch.chdir(tmp_path.parent)
    assert cards(pickle.loads(pickle.dumps(large))) == CARDS
    path.write_text("changed")
    assert cards(pickle.loads(pickle.dumps(small))) == CARDS
    with pytest.raises(InputError, match="shoes has changed since it was first read"):
        cards(large)


def test_an_open_file_may_be_closed(tmp_path):
    (path := tmp_path / "shoes.csv").write_text(as_csv(ROWS))
    with open(path) as file:
        result = exact.batch(file)
    assert cards(result) == CARDS


def test_a_pipe_can_be_gone_through_twice():
    reading, writing = os.pipe()

    def write():
        with open(writing, "w") as pipe:
            pipe.write(as_csv(ROWS * 9))

    threading.Thread(target=write).start()
    with open(reading, "rb") as pipe:
        result = exact.batch(pipe)
        assert cards(result) == cards(result) == CARDS * 9


@pytest.mark.parametrize("format", WRITERS)
def test_damaged_files_are_read_or_explained(format):
    rng, sound, outcomes = random.Random(0), WRITERS[format](SHOE_ROWS), set()
    for _ in range(40 if format == "xlsx" else 150):
        data = bytearray(sound)
        for _ in range(rng.randint(1, 3)):
            at = rng.choice([index for index, byte in enumerate(data) if byte])
            junk = rng.choices(b'",;:[]{}\\ \t\r\n01.-xT\xe9\x00', k=2)
            data[at : at + rng.choice([0, 1, 2, 2, 2, 9])] = junk
        try:
            outcomes.add(bool(exact.render(exact.batch(opened(bytes(data))))))
        except InputError:
            outcomes.add(False)
    assert False in outcomes
