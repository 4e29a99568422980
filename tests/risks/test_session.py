"""Every method of playing a session, against the plain one."""

from fractions import Fraction
from math import comb
from unittest import mock

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from exact import Distribution, InputError
from exact.risks import amounts
from exact.risks.session import play
from tests.risks.plain import COUPS, NETS, assert_bounded, at_least, played, quantile

pytestmark = pytest.mark.filterwarnings("error::exact.common.errors.InputWarning")
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
both_ways = pytest.mark.parametrize("in_floats", [False, True])

LOPSIDED = {-1: 55, 1: 45}


def limits_of(coups, floor=None, goal=None):
    return coups, floor, goal


def session_of(weights, limits, in_floats=False):
    with mock.patch.object(amounts, "MOST_DIGITS", -1 if in_floats else amounts.MOST_DIGITS):
        return play(Distribution.of(weights), *limits)


def check(session, chances, result):
    mean = sum(net * chance for net, chance in chances.items())
    assert_bounded(session.mean, mean, 1e-9)
    assert_bounded(session.variance, sum((x - mean) ** 2 * p for x, p in chances.items()))
    assert_bounded(session.at_least(result), at_least(chances, result), 1e-7)
    assert_bounded(session.ahead(), sum(p for x, p in chances.items() if x > 0), 1e-7)
    assert_bounded(session.mean_loss(), sum(-x * p for x, p in chances.items() if x < 0), 1e-6)
    for share, found in session.quantiles().items():
        assert_bounded(found, quantile(chances, share))
    for band in session.bands():
        from_low = 1 if band.low is None else at_least(chances, band.low)
        from_high = 0 if band.high is None else at_least(chances, band.high)
        assert_bounded(band.probability, from_low - from_high)


@both_ways
@quick
@given(COUPS, st.integers(1, 14), NETS)
def test_sums_of_coups(in_floats, weights, coups, result):
    chances, _ = played(weights, coups)
    session = session_of(weights, limits_of(coups), in_floats)
    check(session, chances, result * coups)
    if not in_floats:
        assert session.ending.distribution().chances == chances


@both_ways
@quick
@given(COUPS, st.integers(1, 14), st.none() | st.integers(-9, 0), st.none() | NETS, NETS)
def test_play_with_stops_and_a_limit(in_floats, weights, coups, floor, goal, result):
    goal = (goal and abs(goal)) or None
    chances, length = played(weights, coups, floor, goal)
    session = session_of(weights, limits_of(coups, floor, goal), in_floats)
    check(session, chances, result)
    assert_bounded(session.mean_coups, length, 1e-9)
    if floor is not None:
        assert_bounded(session.below(floor), 1 - at_least(chances, floor), 1e-9)


@quick
@given(COUPS, st.integers(-4, 0), st.integers(1, 4))
def test_play_without_a_limit_is_where_limited_play_tends(weights, floor, goal):
    assume(any(weights))
    exactly = session_of(weights, limits_of(None, floor, goal))
    chances = exactly.ending.distribution().chances
    rounded = session_of(weights, limits_of(None, floor, goal), in_floats=True)
    check(rounded, chances, goal)
    assert_bounded(rounded.mean_coups, exactly.mean_coups, 1e-9)
    limited = session_of(weights, limits_of(100 * int(exactly.mean_coups), floor, goal), True)
    assert float(limited.at_least(goal)) == pytest.approx(at_least(chances, goal), abs=1e-10)
    assert float(limited.mean_coups) == pytest.approx(exactly.mean_coups)


@pytest.mark.parametrize(("bankroll", "goal"), [(3, 5), (40, 2500), (2000, 30)])
def test_the_gamblers_ruin_formula(bankroll, goal):
    ratio = Fraction(55, 45)
    reach = (ratio**bankroll - 1) / (ratio ** (bankroll + goal) - 1)
    session = session_of(LOPSIDED, limits_of(None, 1 - bankroll, goal))
    assert_bounded(session.at_least(goal), reach, 1e-9)
    assert_bounded(session.mean_coups, 10 * (bankroll - reach * (bankroll + goal)), 1e-9)


@pytest.mark.parametrize("wins", [1400, 1700, 2200, 2900, 3000])
@pytest.mark.slow
def test_far_tails_keep_their_digits_even_below_the_smallest_float(wins):
    ways = sum(comb(3000, k) * 45**k * 55 ** (3000 - k) for k in range(wins, 3001))
    found = session_of(LOPSIDED, limits_of(3000)).at_least(Fraction(2 * wins - 3000))
    assert_bounded(found, Fraction(ways, 100**3000), 1e-8)


def test_the_loss_of_a_bettor_who_all_but_never_loses():
    ways = sum((3000 - 2 * k) * comb(3000, k) * 9**k for k in range(1500))
    found = session_of({-1: 1, 1: 9}, limits_of(3000)).mean_loss()
    assert_bounded(found, Fraction(ways, 10**3000), 1e-8)


@pytest.mark.parametrize("result", [1, 500, 10**6, 3 * 10**8])
@pytest.mark.slow
def test_a_rare_jackpot_stretches_no_array(result):
    weights = {Fraction(-1): 10**12, Fraction(2): 3 * 10**11, Fraction(10**9): 1}
    chances, _ = played(weights, 40)
    session = session_of(weights, limits_of(40), in_floats=True)
    check(session, chances, Fraction(result))


def test_fine_stakes_are_exact_over_a_few_coups():
    weights = {Fraction(-1): 5, Fraction(0): 1, Fraction("0.123456789123"): 5}
    chances, _ = played(weights, 12)
    assert session_of(weights, limits_of(12)).ending.distribution().chances == chances


@pytest.mark.parametrize(
    "limits", [limits_of(10**5), limits_of(10**5, -50), limits_of(None, -50, 50)]
)
def test_too_much_work_is_refused(limits):
    with pytest.raises(InputError, match=r"steps of 1e-09.*rounder stakes"):
        session_of({-1: 5, 0: 1, "0.950000001": 5}, limits).ahead()


@pytest.mark.parametrize("coups", [250, 700, 1500])
def test_the_variance_of_a_near_certainty_is_not_negative(coups):
    limits = limits_of(coups, goal=Fraction(1, 2))
    session = session_of({0: 100_000_004, 1: 100_000_008}, limits, in_floats=True)
    assert 0 <= session.variance.value <= session.variance.error


def test_a_step_too_small_for_a_float_is_not_called_0():
    weights = {-1: 5, Fraction(1, 10**400): 3, 1: 4}
    with pytest.raises(InputError, match="steps of under 1e-300"):
        session_of(weights, limits_of(10_000)).ahead()


@pytest.mark.parametrize(
    ("weights", "limits", "worst", "best"),
    [
        ({-2: 1, 3: 1}, limits_of(9, -4, 5), -6, 7),
        ({-2: 1, 3: 1}, limits_of(3, -4, 100), -6, 9),
        ({-2: 1, 3: 1}, limits_of(4, -100, 5), -8, 7),
        ({-2: 1, 0: 1}, limits_of(9, -4), -6, 0),
        ({-2: 1, 0: 1}, limits_of(None, -4, 3), -6, 0),
        ({2: 1, 0: 1}, limits_of(9, goal=5), 0, 6),
    ],
)
def test_what_is_certain_is_exact_even_in_floats(weights, limits, worst, best):
    session = session_of(weights, limits, in_floats=True)
    assert (session.worst, session.best) == (worst, best)
    certain = [session.at_least(worst), session.below(best + 1)]
    never = [session.below(worst), session.at_least(best + 1)]
    assert [(each, type(each)) for each in certain + never] == [(x, Fraction) for x in (1, 1, 0, 0)]
    assert isinstance(session.below(best), amounts.Bounded)
    if worst == 0:
        assert session.mean_loss() == 0


@both_ways
@pytest.mark.parametrize(
    ("weights", "coups"),
    [({0: 1, 1: 1}, 6), ({-100: 1, 1: 1, 77: 1}, 5), ({-1: 600, 1: 399, 500: 1}, 40)],
    ids=["weights of one", "wide steps", "a jackpot that many coups make likely"],
)
@pytest.mark.slow
def test_awkward_coups(in_floats, weights, coups):
    chances, _ = played(weights, coups)
    check(session_of(weights, limits_of(coups), in_floats), chances, Fraction(1))


def test_the_mean_loss_is_exact_if_no_coup_wins():
    loss = session_of({-1: 1, 0: 2}, limits_of(9), in_floats=True).mean_loss()
    assert (loss, type(loss)) == (3, Fraction)
