"""The error bounds of a session, each beside the worst case that it must cover.

Real errors stay far below their bounds, so a bound that is too low seldom shows in a result.
"""

import math
from fractions import Fraction

import numpy as np
import pytest

from exact import InputError
from exact.risks import stops as solvers
from exact.risks import sums
from exact.risks.amounts import ROUNDING
from exact.risks.lattice import BLOCK, Grid, Lattice, RoundedEnding
from exact.risks.stops import Stops, _Walk, unlimited_play
from exact.risks.sums import is_short, possible_results
from tests.risks.plain import assert_bounded, played, quantile


def lattice(weights):
    return Lattice(Grid(Fraction(0), Fraction(1)), weights)


WEIGHTS = {-2: 5, 1: 3, 3: 2}
COUP = lattice(WEIGHTS)


def ending(chances, first=0, step=1, **bounds):
    return RoundedEnding(Grid(Fraction(first), Fraction(step)), np.array(chances), **bounds)


@pytest.mark.parametrize(
    ("bounds", "worst"),
    [
        ({}, 2 * BLOCK * ROUNDING * 3.5),
        ({"relative": 0.1}, 0.1 * 3.5),
        ({"noise": 0.1}, 0.1 * math.hypot(3, 4)),
        ({"stray": 0.1}, 0.1 * 9),
    ],
)
def test_each_kind_of_error_in_a_weighted_sum(bounds, worst):
    found = ending([0.5, 0.5], **bounds).weighted(0, np.array([3.0, 4.0]), heaviest=9)
    assert found.value == 3.5
    assert worst <= found.error <= 1.1 * worst


def test_a_chance_from_below_the_first_place():
    assert ending([0.25, 0.75]).between(Fraction(-5), None).value == 1


def test_a_stray_chance_may_lie_a_whole_span_away():
    """The array is right, but for a chance of 1 in 1,000 that lies at -50."""
    chances = {-2: Fraction(9, 1000), 0: Fraction(99, 100), -50: Fraction(1, 1000)}
    found = ending([0.009, 0, 0.99], first=-2, stray=0.001, span=50)
    mean = sum(result * chance for result, chance in chances.items())
    assert_bounded(found.mean_loss(), -mean)
    assert_bounded(found.variance(mean), sum(p * (x - mean) ** 2 for x, p in chances.items()))


@pytest.mark.parametrize("share", [Fraction(45, 100), Fraction(55, 100)])
@pytest.mark.parametrize("lower", [Fraction(4, 10), Fraction(6, 10)])
def test_a_quantile_that_rounding_leaves_in_doubt(share, lower):
    found = ending([0, 0.5, 0, 0, 0.5], step=10, stray=0.1).quantile(share)
    assert_bounded(found, quantile({10: lower, 40: 1 - lower}, share))
    assert found.error < 31


def test_the_mean_and_variance_of_a_rough_coup():
    rough = COUP.in_floats()
    assert (rough.mean, rough.variance) == pytest.approx((-0.1, 4.1 - 0.1**2))


def test_a_sum_reaches_past_chernoffs_bound_with_less_than_its_chance():
    chances, _ = played(WEIGHTS, 60)
    reach = COUP.in_floats().reach(60, 1e-6)
    assert 1e-10 < sum(chance for result, chance in chances.items() if result > reach) < 1e-6


def test_every_frequency_of_a_certain_coup_carries_its_error_whole():
    """The five frequencies stand for ten, and each is out by 1,000 slips."""
    _, noise = sums._convolution_power(np.eye(8)[1], 1000)
    transform = 3 * sums.ERROR_PER_LEVEL
    least = 1000 * (transform + 6 * ROUNDING) * math.sqrt(10 / 8) + transform
    assert least <= noise * (1 + 1e-12) and noise < 1.1 * least


def test_one_coup_keeps_the_error_of_every_frequency():
    chances = np.array([0.5, 0.5, 0, 0])
    _, noise = sums._convolution_power(chances, 1)
    transform = 2 * sums.ERROR_PER_LEVEL
    least = (transform + 6 * ROUNDING) * math.sqrt(6 / 4) + transform * math.hypot(*chances)
    assert least <= noise * (1 + 1e-12)


def test_the_bounds_of_a_transform():
    found = sums.tilted_sum(lattice({0: 2, 2: 1, 3: 1}), 2000, 0.0).ending
    assert found.span >= 2000 * 3
    assert found.stray >= 4 * sums.OUTSIDE
    assert 0 < found.grid.origin < 2500 < found.grid.result(len(found.chances)) < 6000


@pytest.mark.parametrize("coups", [20, 1000])
def test_the_bounds_of_a_walk(coups):
    """Each coup rounds a chance, a product and a sum for each move. Its weight is a sum too."""
    found = _Walk(COUP, Stops(-300, 300), coups).run()
    bounds = found.ending
    roundings = coups * (len(WEIGHTS) + 3) + coups + len(found.ending.chances)
    assert 1.005 < bounds.relative / (roundings * ROUNDING) < 1.1
    assert bounds.span >= coups * (3 + 2)
    assert found.mean_coups.error >= float(found.mean_coups) * bounds.relative


@pytest.mark.parametrize("slip", [1e-6, -1e-6])
def test_visits_that_were_solved_badly_are_still_within_their_bounds(monkeypatch, slip):
    stops = Stops(-6, 9)
    right = solvers._in_fractions(COUP, stops, Fraction(1))
    solve, factors = solvers._Equations.solve, iter([1 + slip, 1])
    monkeypatch.setattr(solvers._Equations, "solve", lambda *x: solve(*x) * next(factors))
    found = solvers._in_floats(COUP, stops, Fraction(1))
    assert_bounded(found.mean_coups, right.mean_coups, 1e-5)
    for result in map(Fraction, (-8, -7, 10, 12)):
        chances = (each.ending.between(result, result + 1) for each in (found, right))
        assert_bounded(*chances, 1e-5)


def test_a_bound_that_cannot_be_proved_is_not_given(monkeypatch):
    solve, factors = solvers._Equations.solve, iter([1, 0.4])
    monkeypatch.setattr(solvers._Equations, "solve", lambda *x: solve(*x) * next(factors))
    with pytest.raises(InputError, match="a smaller"):
        solvers._in_floats(COUP, Stops(-6, 9), Fraction(1))


def test_pushes_widen_the_span_of_a_walk_that_cannot_lose():
    assert _Walk(lattice({0: 1, 1: 1, 2: 1}), Stops(0, 100), 9).run().ending.span >= 18


def test_each_place_adds_a_rounding_to_a_running_total():
    _, error = ending([1e-4] * 10_000)._cumulative
    assert error >= 10_000 * ROUNDING


def test_each_place_adds_a_rounding_to_the_mean_length_of_play():
    found = solvers._in_floats(lattice({-1: 9, 1: 1}), Stops(0, 4999), Fraction(1))
    assert found.mean_coups.error >= float(found.mean_coups) * 5000 * ROUNDING


def test_a_variance_far_from_zero_loses_no_digits():
    found = ending([0.5] + [0] * 99 + [0.5], first=10**9, step=1000)
    assert_bounded(found.variance(Fraction(10**9 + 50_000)), 50_000**2, 1e-12)


@pytest.mark.parametrize("places", [(0, 1, 2), (3, 4, 5), (0, 1, 100)])
def test_the_number_of_different_sums(places):
    weights = dict.fromkeys(places, 1)
    assert possible_results(lattice(weights), 5) == len(played(weights, 5)[0])


def test_a_sum_with_very_many_results_is_not_short():
    coup = lattice(dict.fromkeys([0, 1, 10**3, 10**6, 10**9], 1))
    assert [is_short(coup, coups) for coups in (1, 20, 50)] == [True, True, False]


def test_a_long_walk_is_refused_unless_its_stops_soon_end_it():
    fair = lattice({-1: 1, 1: 1})
    assert _Walk(fair, Stops(-50, 50), 10**7).within == Stops(-50, 50)
    with pytest.raises(InputError, match="closer together"):
        _Walk(fair, Stops(-(10**5), 10**5), 10**7)


@pytest.mark.parametrize("limit", ["MOST_ENTRIES", "MOST_SOLVING"])
def test_either_memory_or_time_can_rule_out_play_without_a_limit(monkeypatch, limit):
    monkeypatch.setattr(solvers, limit, 10)
    with pytest.raises(InputError, match="a smaller"):
        unlimited_play(COUP, Stops(-6, 9))
