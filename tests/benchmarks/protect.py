"""A whole layout's report on counting, beside a whole `exact odds` run."""

import json

from tests.benchmarks.measure import beside_odds, command

LAYOUT = "dragon-7 panda-8 lucky-6 big-tiger small-tiger dragon-bonus-player tie banker"


def layout():
    def run():
        done = command("protect", *LAYOUT.split(), "--workers", 1, "--format", "json")
        assert json.loads(done.output)["warnings"] == []  # each gain that matters is known to 2%
        return done

    beside_odds("exact protect, 8 bets at 3 cuts, to 2%", run, 60, rounds=2)
