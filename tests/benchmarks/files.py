"""Long files of shoes, and long logs."""

import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.measure import beside_odds, command, fastest_runs, show
from tests.benchmarks.yardsticks import depleted_shoes, last_release
from tests.made_logs import as_csv, dealt, log_rows

COUPS = 64  # in each shoe of a log
DIFFERENT_SHOES = 1600  # a longer log repeats them


def _write_log(path, rows, layout="suit signs"):
    header = log_rows(layout, [])[0]
    coups = []
    for seed in range(min(DIFFERENT_SHOES, rows // COUPS + 1)):
        coups += log_rows(layout, dealt(COUPS, seed))[1:]
    lines = ([row // COUPS, *coups[row % len(coups)]] for row in range(rows))
    path.write_text(as_csv([["shoe", *header]]) + as_csv(lines), "utf-8")


def _write_shoes(path, rows):
    numbered = np.column_stack([np.arange(rows), depleted_shoes(rows)])
    np.savetxt(path, numbered, "%d", ",", header="id,0,1,2,3,4,5,6,7,8,9", comments="")


@contextmanager
def _file_of(write, rows):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.csv")
        write(path, rows)
        yield path


def _converting(name, source, suffix, *options):
    return partial(command, name, source, *options, "--out", source.with_name(f"out.{suffix}"))


def long_files():
    for name, write in (("batch", _write_shoes), ("track", _write_log)):
        for rows, rounds in ((100_000, 5), (1_000_000, 1)):
            with _file_of(write, rows) as source:
                label = f"exact {name}, {rows:,} rows to CSV"
                beside_odds(label, _converting(name, source, "csv"), rounds=rounds)


def track_beside_release():
    with _file_of(_write_log, 1_000_000) as log, last_release() as folder:
        for label, suffix, options, target in (
            ("with --summary", "txt", ["--summary"], 0.4),
            ("to CSV", "csv", [], 0.5),
        ):
            job = _converting("track", log, suffix, *options)
            now, released = fastest_runs(job, partial(job, folder=folder), rounds=2)
            label = f"exact track, a million coups {label}"
            show(label, now.seconds, ("1.1.0", released.seconds), target, now.megabytes)


def track_with_suits():
    for detail, layout in (("suits", "suit signs"), ("ranks", "JSON lists")):
        with _file_of(partial(_write_log, layout=layout), 10_000) as log:
            with_pair = _converting("track", log, "csv", "--bet", "perfect-pair")
            pair, main = fastest_runs(with_pair, _converting("track", log, "csv"), rounds=3)
        label = f"exact track, 10,000 coups by {detail}, Perfect Pair"
        show(label, pair.seconds, ("main bets", main.seconds), 2, pair.megabytes)


def track_to_json():
    with _file_of(_write_log, 100_000) as log:
        jobs = (_converting("track", log, suffix) for suffix in ("json", "csv"))
        json, csv = fastest_runs(*jobs, rounds=3)
    show(
        "exact track, 100,000 coups to JSON", json.seconds, ("CSV", csv.seconds), 4, json.megabytes
    )
