"""How strongly a count speaks against the chances that it was meant to have.

Let S be the number of times that something happened in n trials, and p the mean of its chances,
each of which was fixed before its trial. For any tilt t, the ratio

    exp(t S) / (1 - p + p exp(t)) ** n

is at most a martingale that starts at 1, and so is its mean over a fixed set of tilts. By Ville's
inequality, the chance that such a mean ever reaches x is at most 1/x. That holds however short the
log is, wherever it stops, and however the chances depend on the earlier coups.
"""

from bisect import bisect_left
from fractions import Fraction
from math import exp, floor, log, log10

import numpy as np

ONE_IN = 1000  # the fair logs of which at most one is called suspect

_SIZES = 2.0 ** (np.arange(-18, 7) / 2)
_TILTS = np.concatenate([-_SIZES, _SIZES])
_MOST_EVIDENCE = log(1e30)
_ROUNDING_MARGIN = 0.01  # far more than floats can add to the logarithm of a ratio


def evidence(observed: int, expected: float, trials: int) -> float:
    """The logarithm of the mean ratio. A count that is too low weighs as one that is too high."""
    if not trials:
        return 0.0
    chance = min(expected / trials, 1.0)
    ratios = _TILTS * observed - trials * np.log1p(chance * np.expm1(_TILTS))
    return float(np.logaddexp.reduce(ratios)) - log(len(_TILTS))


def chance_at_most(weight: float, tests: int) -> Fraction:
    """A bound on the chance that a fair log gives this weight of evidence in any of its tests.

    >>> chance_at_most(log(4_567_000), tests=10), chance_at_most(1.0, tests=10)
    (Fraction(1, 450000), Fraction(1, 1))
    """
    for_all_tests = min(weight - log(tests), _MOST_EVIDENCE + 2 * _ROUNDING_MARGIN)
    one_in = exp(max(0.0, for_all_tests - _ROUNDING_MARGIN))
    unit = 10 ** max(0, floor(log10(one_in)) - 1)  # of its second digit
    return Fraction(1, floor(one_in / unit) * unit)


def is_suspect(chance: Fraction) -> bool:
    return chance <= Fraction(1, ONE_IN)


def weight_needed(tests: int) -> float:
    """The evidence from which one of so many tests is suspect."""
    return log(ONE_IN * tests) + _ROUNDING_MARGIN


def fewest_suspect(expected: float, trials: int, tests: int) -> int | None:
    """The least count above what is expected that would be suspect. None if no count would."""

    def would_be(observed: int) -> bool:
        return evidence(observed, expected, trials) >= weight_needed(tests)

    counts = range(floor(expected) + 1, trials + 1)
    place = bisect_left(counts, True, key=would_be)
    return counts[place] if place < len(counts) else None
