"""Perfect play beside the C baseline, and simulation beside plainer ways to the same error."""

from functools import partial
from math import comb

import numpy as np

import exact
from tests import reference
from tests.benchmarks.measure import ROOT, command, fastest, fastest_runs, python, show
from tests.benchmarks.yardsticks import baseline_seconds, fresh, last_release
from tests.helpers import DRAGON_TAGS

LEFT = 40
# Only the nine values with 32 cards can run short, and at most one at a time.
COMPOSITIONS = comb(LEFT + 9, 9) - 9 * comb(LEFT - 33 + 9, 9)
WANTED_ERROR = 0.002  # units a shoe


def perfect_play():
    job = partial(command, "count", "tie", "--perfect", "--left", LEFT, "--workers", 1)
    before = baseline_seconds()
    with last_release() as folder:
        now, released = fastest_runs(job, partial(job, folder=folder), rounds=2)
    shoe = ("a baseline shoe", min(before, baseline_seconds()))
    label = f"count tie --perfect --left {LEFT}, a composition"
    show(label, now.seconds / COMPOSITIONS, shoe, 1 / 1500, now.megabytes)
    show("the same in 1.1.0", released.seconds / COMPOSITIONS, shoe, None, released.megabytes)


def plain_simulation(shoes, seed=0):
    """Units won in each shoe on Dragon 7 at +4. All shoes are dealt together, a coup at a time."""
    draws = np.array(
        [[x == "D" for x in row] for row in reference.PUNTO_BANCO[1:]] + [[False] * 11] * 2
    )
    deck = np.repeat(np.arange(10), fresh())
    cards = np.random.default_rng(seed).permuted(np.tile(deck, (shoes, 1)), axis=1)
    tags = np.array([0, 0, 0, 0, -1, -1, -1, -1, 2, 2])[cards]
    burned = np.where(cards[:, 0], cards[:, 0], 10)
    tags[:, 1:11] *= np.arange(10) >= burned[:, None]
    running, won = tags.cumsum(axis=1), np.zeros(shoes)
    shoe, at, to_come = np.arange(shoes), 1 + burned, np.full(shoes, 2)
    while len(shoe):
        six = cards[shoe[:, None], at[:, None] + np.arange(6)].T
        player, banker = (six[0] + six[2]) % 10, (six[1] + six[3]) % 10
        playing = (player < 8) & (banker < 8)
        hits = playing & (player < 6)
        answers = playing & draws[banker, np.where(hits, six[4], 10)]
        player = (player + hits * six[4]) % 10
        banker = (banker + answers * np.where(hits, six[5], six[4])) % 10
        bets = 52 * running[shoe, at - 1] >= 4 * (len(deck) - at + burned[shoe])
        won[shoe] += bets * np.where(answers & (banker == 7) & (player < 7), 40, -1)
        at = at + 4 + hits + answers
        to_come = to_come - (len(deck) - at <= 14)
        shoe, at, to_come = (each[to_come > 0] for each in (shoe, at, to_come))
    return won


def simulation_by_tags():
    def ours(shoes):
        job = {"tags": DRAGON_TAGS, "trigger": 4, "workers": 1}
        return exact.simulate("dragon-7", **job, shoes=shoes).gain_per_shoe

    won = np.concatenate([plain_simulation(2000, seed) for seed in range(100)])
    (plain,) = fastest(lambda: [plain_simulation(2000, seed) for seed in range(10)], rounds=3)
    plain *= won.var() / WANTED_ERROR**2 / 20_000
    shoes = int(20_000 * (ours(20_000).error / WANTED_ERROR) ** 2) + 1
    results = []
    (time,) = fastest(lambda: results.append(ours(shoes)), rounds=1)
    assert abs(results[0].value - won.mean()) < 4 * won.std() / len(won) ** 0.5
    show(f"scoring results to +- {WANTED_ERROR}, extrapolated", plain)
    show(f"simulate, {shoes:,} shoes, +- {results[0].error:.4f}", time, ("scoring", plain))


_PERFECT_PLAY = """
import time, exact
exact.simulate("dragon-7", perfect=True, shoes=100, workers=1)
start = time.process_time()
gain = exact.simulate("dragon-7", perfect=True, shoes=60_000, workers=1).gain_per_shoe
print(time.process_time() - start, gain.error)
"""


def _time_to_the_error(folder):
    """The variance falls in step with the time spent, so one run gives the time to any error."""
    run = python("-c", _PERFECT_PLAY, folder=folder)
    seconds, error = map(float, run.output.split())
    return run._replace(seconds=seconds * (error / WANTED_ERROR) ** 2)


def simulation_of_perfect_play():
    with last_release() as folder:
        jobs = (partial(_time_to_the_error, each) for each in (ROOT, folder))
        now, released = fastest_runs(*jobs, rounds=2)
    label = f"simulate dragon-7 --perfect, to +- {WANTED_ERROR}"
    show(label, now.seconds, ("1.1.0", released.seconds), 1, now.megabytes)
