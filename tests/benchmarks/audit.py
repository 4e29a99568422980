"""What the audit of a whole log costs, and the rows of a file as JSON."""

from functools import partial
from unittest.mock import patch

import exact
from exact.logs.fairness import FairnessCheck
from tests import reference
from tests.benchmarks.files import COUPS, _converting, _file_of, _write_log, _write_shoes
from tests.benchmarks.measure import fastest, fastest_runs, show
from tests.made_logs import as_csv, dealt

ROWS = 20_000
BET_COLUMNS = {"bet": "on", "stake": "amount", "net": "won"}


def _to_csv(log, **reading):
    exact.render(exact.track(exact.read_log(log, **reading)), "csv")


def _without_checks(log):
    with patch.object(FairnessCheck, "add", lambda *_: None):
        _to_csv(log)


def _write_bets(path, rows):
    """A bet on Banker in every coup, at one of 20 stakes."""
    lines = [["shoe", "player", "banker", *BET_COLUMNS.values()]]
    for shoe in range(rows // COUPS):
        for number, (player, banker) in enumerate(dealt(COUPS, shoe)):
            stake = 20 * (1 + number % 20)
            nets = {"banker": stake * 19 // 20, "player": -stake, "tie": 0}
            net = nets[reference.winner(player, banker)]
            lines.append([shoe, " ".join(player), " ".join(banker), "Banker", stake, net])
    path.write_text(as_csv(lines), "utf-8")


def checks():
    with _file_of(_write_log, ROWS) as log:
        checked, plain = fastest(partial(_to_csv, log), partial(_without_checks, log), rounds=5)
    show("track to CSV, with fairness and coverage", checked, ("without", plain), 4 / 3)
    with _file_of(_write_bets, ROWS) as log:
        with_pays = partial(_to_csv, log, columns=BET_COLUMNS)
        checked, plain = fastest(with_pays, partial(_to_csv, log, columns={"stake": ""}), rounds=5)
    show("track to CSV, with a pay to check in every coup", checked, ("unchecked", plain), 4 / 3)


def batch_to_json():
    with _file_of(_write_shoes, 50_000) as shoes:
        jobs = (_converting("batch", shoes, suffix) for suffix in ("json", "csv"))
        json, csv = fastest_runs(*jobs, rounds=3)
    label = "exact batch, 50,000 shoes to JSON"
    show(label, json.seconds, ("CSV", csv.seconds), 4, json.megabytes)
