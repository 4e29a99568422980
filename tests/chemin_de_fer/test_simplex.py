"""The exact linear-programme solver."""

import random
from fractions import Fraction
from operator import mul

import pytest

from exact.chemin_de_fer.simplex import maximise


def dot(left, right):
    return sum(map(mul, left, right))


@pytest.mark.parametrize("seed", range(40))
def test_the_values_and_the_prices_prove_each_other_optimal(seed):
    draw = random.Random(seed).randint
    gains = [Fraction(draw(-2, 5)) for _ in range(4)]
    rows = [[Fraction(draw(-3, 3)) for _ in gains] for _ in range(5)]
    limits = [Fraction(draw(0, 2)) for _ in rows]  # zeros make ties, where a solver can cycle
    rows.append([Fraction(1)] * len(gains))  # so that there is a maximum
    limits.append(Fraction(10))

    values, prices = maximise(gains, [dict(enumerate(row)) for row in rows], limits)

    assert min(values + prices) >= 0
    for row, limit in zip(rows, limits, strict=True):
        assert dot(row, values) <= limit
    for column, gain in zip(zip(*rows, strict=True), gains, strict=True):
        assert dot(column, prices) >= gain
    assert dot(gains, values) == dot(limits, prices)
