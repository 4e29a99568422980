"""The engine beside plain C and icepool."""

import os
from fractions import Fraction

import numpy as np
from icepool import Deck

import exact
from exact.engine.bilinear import CHUNK
from exact.engine.winners import winner_forms
from tests import reference
from tests.benchmarks.measure import baseline, depleted_shoes, fastest, python, show


def _orderings():
    """For each sorted hand of six values, how many of its orders each side wins."""
    from collections import Counter
    from itertools import product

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


def beside_others():
    counts, orderings = depleted_shoes(100_000), _orderings()
    some, rows = counts[:10_000], counts[:1000].tolist()
    shoes = [exact.Shoe(tuple(row)) for row in rows]
    many = exact.batch_odds(counts)
    assert (baseline(counts).astype(int) == np.array([many.banker, many.player, many.tie]).T).all()
    assert [with_icepool(row, orderings) for row in rows[:3]] == list(map(_chances, shoes[:3]))
    unseen = iter(rows[3:])  # icepool remembers the decks that it has dealt
    jobs = {
        "C baseline": (len(some), lambda: baseline(some)),
        "batch_odds": (len(counts), lambda: exact.batch_odds(counts, workers=1)),
        "batch_edges, Dragon 7": (len(counts), lambda: exact.batch_edges("dragon-7", counts)),
        "batch_edges, Dragon Bonus": (
            len(counts),
            lambda: exact.batch_edges("dragon-bonus-player", counts),
        ),
        "odds, Fractions included": (len(shoes), lambda: list(map(_chances, shoes))),
        "icepool": (1, lambda: with_icepool(next(unseen), orderings)),
    }
    times = fastest(*(job for _, job in jobs.values()), rounds=11)
    each = [time / size for time, (size, _) in zip(times, jobs.values(), strict=True)]
    for label, time in zip(jobs, each, strict=True):
        ratio = (
            f"{each[0] / time:.1f} x as fast"
            if time < each[0]
            else f"{time / each[0]:,.1f} x the time"
        )
        show(label, f"{time * 1e6:10,.2f} us a shoe", ratio)


def where_the_time_goes():
    counts, forms = depleted_shoes(CHUNK), winner_forms(exact.Tableau())
    halves, square = forms.halves(CHUNK, np.float64), np.ones((1000, 1000))
    out = np.empty((2, CHUNK))

    def fill():
        for half, part in zip(halves, np.hsplit(counts, 2), strict=True):
            half.fill(part, False)

    def products():
        for half in halves:
            for matrix, source, into in half._folds:
                np.matmul(matrix, source, into)

    filling, folding = fastest(fill, products, rounds=200)
    (peak,) = fastest(lambda: square @ square)
    (whole,) = fastest(lambda: forms.evaluate(np.tile(counts, (20, 1)), False, np.tile(out, 20)))
    show("monomials", f"{(filling - folding) / CHUNK * 1e6:.2f} us a shoe")
    show("matrix products", f"{folding / CHUNK * 1e6:.2f} us")
    show("the rest", f"{(whole / 20 - filling) / CHUNK * 1e6:.2f} us")
    show("10,010 multiply-adds at BLAS's peak", f"{peak / 1e9 * 10_010 * 1e6:.2f} us")


def at_scale():
    counts, cores = depleted_shoes(1_000_000), os.cpu_count()
    tenth, one, every = fastest(
        lambda: exact.batch_odds(counts[:100_000], workers=1),
        lambda: exact.batch_odds(counts, workers=1),
        lambda: exact.batch_odds(counts, workers=cores),
        rounds=5,
    )
    show("a million shoes, beside 100,000", f"{one / tenth:.1f} x the time")
    show(f"{cores} cores, beside one", f"{one / every:.2f} x as fast")
    setup = "import exact; from tests.benchmarks.measure import depleted_shoes"
    run = python("-c", f"{setup}; exact.batch_odds(depleted_shoes(1_000_000))")
    show("a million shoes, whole process", f"{run.megabytes:.0f} MB")
    for decks, rows in ((9, 50_000), (12, 20_000), (1000, 2_000)):
        large = np.tile([16 * decks] + [4 * decks] * 9, (rows, 1))
        (time,) = fastest(lambda large=large: exact.batch_odds(large, workers=1), rounds=3)
        show(f"{decks} decks, beside 8", f"{time / rows / (one / len(counts)):.1f} x the time")
