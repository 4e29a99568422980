"""A whole layout's report on counting, beside a whole `exact odds` run and beside 1.1.0."""

import json
from functools import partial

from tests.benchmarks.measure import ROOT, command, fastest_runs, show
from tests.benchmarks.yardsticks import last_release

LAYOUT = "dragon-7 panda-8 lucky-6 big-tiger small-tiger dragon-bonus-player tie banker"


def _protect(folder):
    done = command("protect", *LAYOUT.split(), "--workers", 1, "--format", "json", folder=folder)
    gains = [row["gain_per_100_coups"] for row in json.loads(done.output)["rows"]]
    assert all(gain["error"] <= 0.02 * gain["value"] for gain in gains if gain["value"] >= 0.05)
    return done


def layout():
    with last_release() as folder:
        jobs = (partial(_protect, ROOT), partial(_protect, folder), partial(command, "odds"))
        now, released, odds = fastest_runs(*jobs, rounds=2)
    label = "exact protect, 8 bets at 3 cuts, to 2%"
    show(label, now.seconds, ("odds", odds.seconds), 60, now.megabytes)
    show("the same", now.seconds, ("1.1.0", released.seconds), 1)
