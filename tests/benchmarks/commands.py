"""Whole commands, as multiples of a whole `exact odds` run."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.measure import beside_odds, command, depleted_shoes, python, show
from tests.logs import as_csv, dealt, log_rows

_FIRST = """
import time, exact
shoe = exact.Shoe.decks(8).without("Kh 9s 9s 2d")
exact.house_edge
start = time.perf_counter()
exact.house_edge({!r}, shoe)
print(time.perf_counter() - start)
"""


def _show(label, run, rounds=5):
    best, odds = beside_odds(run, rounds)
    ratio = f"{best.seconds / odds:6.2f} x odds"
    show(label, f"{best.seconds:6.2f} s", ratio, f"{best.megabytes:4.0f} MB")


def whole_runs():
    numpy, odds = beside_odds(partial(python, "-c", "import numpy"), 15)
    show("exact odds", f"{odds:6.2f} s", f"{odds / numpy.seconds:6.2f} x import numpy")
    for line in (
        "chemin",
        "sheet dragon-bonus-player",
        "sheet lucky-8-player",
        "bets",
        "tables --check",
    ):
        _show(f"exact {line}", partial(command, *line.split()))


def _first_evaluation(bet):
    run = python("-c", _FIRST.format(bet))
    return run._replace(seconds=float(run.output))


def first_evaluations():
    for bet, reads in (
        ("dragon-bonus-player", "values"),
        ("tiger-pair", "four ranks"),
        ("lucky-match", "six ranks"),
        ("lucky-8-player", "six suits"),
        ("contrast-bonus", "six colours"),
    ):
        _show(f"{bet} ({reads})", partial(_first_evaluation, bet))


def _write_log(path, rows):
    header, *coups = (
        row for seed in range(1600) for row in log_rows("suit signs", dealt(64, seed))[bool(seed) :]
    )
    lines = ([row // 64, *coups[row % len(coups)]] for row in range(rows))
    path.write_text(as_csv([["shoe", *header]]) + as_csv(lines), "utf-8")


def _write_shoes(path, rows):
    numbered = np.column_stack([np.arange(rows), depleted_shoes(rows)])
    np.savetxt(path, numbered, "%d", ",", header="id,0,1,2,3,4,5,6,7,8,9", comments="")


def long_files():
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.csv"), Path(folder, "out.csv")
        for name, write in (("batch", _write_shoes), ("track", _write_log)):
            for rows, rounds in ((100_000, 7), (1_000_000, 1)):
                write(source, rows)
                run = partial(command, name, source, "--out", out)
                _show(f"exact {name}, {rows:,} rows to CSV", run, rounds)
