"""Perfect play beside the C baseline, and simulation beside one that scores results."""

from math import comb

import numpy as np

import exact
from tests import reference
from tests.benchmarks.measure import FRESH, baseline, command, depleted_shoes, fastest, show
from tests.helpers import DRAGON_TAGS

WANTED_ERROR = 0.002


def perfect_play(left=40):
    # Only the nine values with 32 cards can run short, and at most one at a time.
    compositions = comb(left + 9, 9) - 9 * comb(left - 33 + 9, 9)
    run = command("count", "tie", "--perfect", "--left", left, "--workers", 1)
    counts = depleted_shoes(10_000)
    (shoe,) = (time / len(counts) for time in fastest(lambda: baseline(counts)))
    each = run.seconds / compositions
    ratio = f"1/{shoe / each:,.0f} of the baseline's time a shoe"
    show(
        f"{compositions:,} compositions",
        f"{each * 1e9:.1f} ns each",
        ratio,
        f"{run.megabytes:.0f} MB",
    )


def plain_simulation(shoes, seed=0):
    """Units won in each shoe on Dragon 7 at +4. All shoes are dealt together, a coup at a time."""
    draws = np.array(
        [[x == "D" for x in row] for row in reference.PUNTO_BANCO[1:]] + [[False] * 11] * 2
    )
    deck = np.repeat(np.arange(10), FRESH)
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


def simulation():
    def ours(shoes):
        job = {"tags": DRAGON_TAGS, "trigger": 4, "workers": 1}
        return exact.simulate("dragon-7", **job, shoes=shoes).gain_per_shoe

    won = np.concatenate([plain_simulation(2000, seed) for seed in range(100)])
    (plain,) = fastest(lambda: [plain_simulation(2000, seed) for seed in range(10)], rounds=3)
    plain *= won.var() / WANTED_ERROR**2 / 20_000
    shoes = int(20_000 * (ours(20_000).error / WANTED_ERROR) ** 2) + 1
    results = []
    (time,) = fastest(lambda: results.append(ours(shoes)), rounds=1)
    error = won.std() / len(won) ** 0.5
    assert abs(results[0].value - won.mean()) < 4 * error
    show(
        "scoring results, extrapolated",
        f"{plain:7.0f} s",
        f"{won.mean():.3f} +- {error:.3f} so far",
    )
    found = f"{results[0].value:.4f} +- {results[0].error:.4f}"
    show(f"exact simulate, {shoes:,} shoes", f"{time:7.1f} s", found, f"{plain / time:.0f} x less")
