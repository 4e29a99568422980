"""The installed numpy's transform must round no worse than the bound on a long session assumes."""

import mpmath
import numpy as np
import pytest

from exact.risks.sums import ERROR_PER_LEVEL


def true_frequency(chances, frequency):
    total = 0
    for place in np.flatnonzero(chances).tolist():
        half_turns = mpmath.mpf(-2 * place * frequency) / len(chances)
        total += float(chances[place]) * mpmath.expjpi(half_turns)
    return total


@pytest.mark.parametrize("levels", [2, 3, 6, 11, 16, 20, pytest.param(24, marks=pytest.mark.slow)])
def test_no_frequency_is_out_by_more_than_is_allowed(levels):
    random = np.random.default_rng(levels)
    chances = np.zeros(2**levels)
    chances[random.integers(len(chances), size=6)] = random.random(6)
    chances /= chances.sum()
    spectrum = np.fft.rfft(chances)
    allowed = levels * ERROR_PER_LEVEL
    with mpmath.workdps(40):
        for frequency in random.integers(len(spectrum), size=40).tolist():
            assert abs(complex(spectrum[frequency]) - true_frequency(chances, frequency)) < allowed
    there_and_back = np.fft.irfft(spectrum, len(chances))
    assert np.linalg.norm(there_and_back - chances) < 2 * allowed * np.linalg.norm(chances)
