"""One long log in each format that streams, beside the same log as CSV."""

import json
import sqlite3
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path

from tests.benchmarks.measure import command, show
from tests.made_logs import as_csv, dealt, total, winner

ROWS = 1_000_000
COUPS = 64  # in each shoe
DIFFERENT_SHOES = 500  # the log repeats them
HEADER = ["shoe", "round", "player", "banker", "player_total", "banker_total", "winner"]


def _records():
    shoes = [dealt(COUPS, seed) for seed in range(DIFFERENT_SHOES)]
    for row in range(ROWS):
        shoe, number = divmod(row, COUPS)
        player, banker = shoes[shoe % DIFFERENT_SHOES][number]
        yield {
            "shoe": shoe,
            "round": number + 1,
            "cards": {"player": player, "banker": banker},
            "scores": {"player": total(player), "banker": total(banker)},
            "winner": winner(player, banker),
        }


def _rows():
    for each in _records():
        hands = map(" ".join, each["cards"].values())
        yield [each["shoe"], each["round"], *hands, *each["scores"].values(), each["winner"]]


def _write_csv(path):
    path.write_text(as_csv([HEADER]) + as_csv(_rows()))


def _write_json(path):
    path.write_text(f'{{"coups": [{",".join(map(json.dumps, _records()))}]}}')


def _write_lines(path):
    path.write_text("\n".join(map(json.dumps, _records())))


def _write_sqlite(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"CREATE TABLE log ({', '.join(HEADER)})")
        connection.executemany("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)", _rows())


def _write_parquet(path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    records, tables = _records(), []
    while some := list(islice(records, 50_000)):
        tables.append(pa.Table.from_pylist(some))
    pq.write_table(pa.concat_tables(tables), path)


def _tracked(write):
    with tempfile.TemporaryDirectory() as folder:
        write(log := Path(folder, "log"))
        return command("track", log, "--out", Path(folder, "out.csv"))


def beside_csv():
    csv = _tracked(_write_csv)
    writers = {
        "JSON": _write_json,
        "JSON Lines": _write_lines,
        "SQLite": _write_sqlite,
        "Parquet": _write_parquet,
    }
    for name, write in writers.items():
        run = _tracked(write)
        label = f"exact track, {ROWS:,} coups from {name}"
        show(label, run.seconds, ("from CSV", csv.seconds), 3, run.megabytes)
