"""Flat betting the slow and obvious way, in fractions."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate

from hypothesis import strategies as st

from exact import TinyEstimate
from exact.risks.amounts import Bounded, figure

NETS = st.builds(Fraction, st.integers(-6, 12), st.sampled_from([1, 2, 3]))
COUPS = st.dictionaries(NETS, st.integers(1, 50), min_size=1, max_size=4)


def played(weights, coups, floor=None, goal=None):
    """The chance of each final result, and the mean number of coups."""
    total = sum(weights.values())
    playing, ended, length = {Fraction(0): Fraction(1)}, Counter(), 0
    for _ in range(coups):
        length += sum(playing.values())
        before, playing = playing, Counter()
        for result, chance in before.items():
            for net, weight in weights.items():
                after = result + net
                stops = (floor is not None and after < floor) or (goal and after >= goal)
                (ended if stops else playing)[after] += chance * Fraction(weight, total)
    return ended + playing, length


def at_least(chances, result):
    return sum(chance for net, chance in chances.items() if net >= result)


def quantile(chances, share):
    nets = sorted(chances)
    so_far = accumulate(chances[net] for net in nets)
    return next(net for net, chance in zip(nets, so_far, strict=True) if chance >= share)


def assert_bounded(found, right, relative=None):
    """An exact figure is right, and an estimate is within its bound, which is tight enough."""
    if isinstance(found, Fraction):
        assert found == right
        return
    found = figure(found) if isinstance(found, Bounded) else found
    value, error = Fraction(found.value), Fraction(found.error)
    if isinstance(found, TinyEstimate):
        value, error = Fraction(found.decimal), Fraction(found.decimal_error)
    assert found.method == "enumerated"
    assert abs(value - right) <= error
    if relative and right:
        assert error <= Fraction(relative) * abs(right)
