"""Batches beside plain C, icepool and BLAS's peak, and in large numbers and large shoes."""

import cProfile
import os
import pstats
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import product
from time import perf_counter, process_time

import numpy as np
from icepool import Deck

import exact
from tests import reference
from tests.benchmarks.measure import beside_odds, command, fastest, peak_megabytes, python, show
from tests.benchmarks.yardsticks import baseline, depleted_shoes, fresh

SHOES = 100_000
MULTIPLY_ADDS = 2 * 5005  # Banker's and Player's, for each multiset


def _orderings():
    """For each sorted hand of six values, how many of its orders each side wins."""
    found = {}
    for cards in product(reference.VALUES, repeat=6):
        hand = tuple(sorted(map(reference.value, cards)))
        found.setdefault(hand, Counter())[reference.winner(*reference.play(cards))] += 1
    return found


def with_icepool(counts, orderings):
    """icepool deals the six cards. Who wins each order of them is worked out beforehand."""
    hands = Deck(dict(enumerate(counts))).deal(6).expand()
    return tuple(
        sum(
            Fraction(ways * orderings[hand][side], orderings[hand].total())
            for hand, ways in hands.items()
        )
        / hands.denominator()
        for side in ("banker", "player", "tie")
    )


def _chances(shoe):
    odds = exact.odds(shoe)
    return odds.banker, odds.player, odds.tie


def _on_one_core(counts):
    return partial(exact.batch_odds, counts, workers=1)


def beside_others():
    counts = depleted_shoes(SHOES)
    some = counts[:10_000]
    rows = counts[:1000].tolist()
    shoes = [exact.Shoe(tuple(row)) for row in rows]
    orderings = _orderings()

    many = exact.batch_odds(counts)
    assert (baseline(counts).astype(int) == np.array([many.banker, many.player]).T).all()
    assert [with_icepool(row, orderings) for row in rows[:3]] == list(map(_chances, shoes[:3]))

    unseen = iter(rows[3:])  # icepool remembers the decks that it has dealt
    edges = partial(exact.batch_edges, counts=counts, workers=1)
    jobs = {
        "C baseline, a shoe": (len(some), lambda: baseline(some)),
        "batch_odds": (SHOES, _on_one_core(counts)),
        "batch_edges, Dragon 7": (SHOES, lambda: edges("dragon-7")),
        "batch_edges, Dragon Bonus": (SHOES, lambda: edges("dragon-bonus-player")),
        "odds, Fractions included": (len(shoes), lambda: list(map(_chances, shoes))),
        "icepool": (1, lambda: with_icepool(next(unseen), orderings)),
    }
    times = fastest(*(job for _, job in jobs.values()), rounds=11)
    each = [time / size for time, (size, _) in zip(times, jobs.values(), strict=True)]
    for label, time in zip(jobs, each, strict=True):
        show(label, time, ("baseline", each[0]))


def _shares_of_the_time(job, functions):
    """The share of the job's time that is spent within each of these functions."""
    profile = cProfile.Profile(process_time)
    for _ in range(5):
        profile.runcall(job)
    statistics = pstats.Stats(profile)
    within = {name: row[3] for (_, _, name), row in statistics.stats.items()}
    return [within[name] / statistics.total_tt for name in functions]


def beside_blas():
    job = _on_one_core(depleted_shoes(SHOES))
    square = np.ones((1000, 1000))
    batch, square_product = fastest(job, lambda: square @ square, rounds=25)
    each = batch / SHOES
    peak = square_product / len(square) ** 3 * MULTIPLY_ADDS
    megabytes = peak_megabytes(f"exact.batch_odds(depleted_shoes({SHOES}))")
    show(f"{MULTIPLY_ADDS:,} multiply-adds at BLAS's peak", peak)
    show("batch_odds, a shoe", each, ("peak", peak), 2.6, megabytes)

    products, monomials = _shares_of_the_time(job, ["_fill_folds", "_fill_monomials"])
    show("  matrix products", products * each, ("peak", peak))
    show("  monomials", monomials * each, ("peak", peak))
    show("  the rest", (1 - products - monomials) * each, ("peak", peak))


def large_shoes():
    """Whole shoes, since a depleted one may be small enough for floats."""
    usual = _on_one_core(depleted_shoes(SHOES))
    for decks, target in ((10, None), (12, None), (100, 15), (1000, None), (10**6, None)):
        less_a_few = f"{fresh(decks)} - depleted_shoes({SHOES}, 1) // 8"
        counts = fresh(decks) - depleted_shoes(SHOES, 1) // 8
        large, small = fastest(_on_one_core(counts), usual, rounds=5)
        megabytes = peak_megabytes(f"exact.batch_odds({less_a_few})")
        label = f"batch_odds at {decks:,} decks, a shoe"
        show(label, large / SHOES, ("8 decks", small / SHOES), target, megabytes)


def at_scale():
    """By the wall clock, since CPU time would hide what a second core saves."""
    counts = depleted_shoes(10 * SHOES)
    cores = os.cpu_count()
    tenth, one, every = fastest(
        _on_one_core(counts[:SHOES]),
        _on_one_core(counts),
        lambda: exact.batch_odds(counts, workers=cores),
        rounds=5,
        clock=perf_counter,
    )
    megabytes = peak_megabytes(f"exact.batch_odds(depleted_shoes({len(counts)}))")
    show(f"{len(counts):,} shoes", one, (f"{SHOES:,} shoes", tenth), megabytes=megabytes)
    show(f"the same on {cores} cores", every, ("one core", one))


# The benchmarks hold BLAS to one thread, so this needs a process that leaves it free.
_WITH_THREADS_FREE = """
import os, time
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.pop(name, None)
import exact, numpy
pieces = numpy.random.default_rng(0).binomial([128] + [32] * 9, 0.6, (100, 3000, 10))
exact.batch_odds(pieces[0], workers=1)
time.sleep(0.5)  # BLAS's threads spin once as they start
processor, wall = time.process_time(), time.perf_counter()
for counts in pieces:
    exact.batch_odds(counts, workers=1)
print(time.process_time() - processor, time.perf_counter() - wall)
"""


def idle_threads():
    processor, wall = map(float, python("-c", _WITH_THREADS_FREE).output.split())
    show("Processor time of batches on one core", processor, ("wall time", wall), 1.2)


def known_in_part():
    for bet in ("perfect-pair", "lucky-8-player"):
        run = partial(command, "odds", "--remove", "K K 5 0", "--bet", bet)
        beside_odds(f"exact odds, {bet}, less K K 5 0", run, rounds=3)
