"""The sums of perfect play, beside a visit to one composition at a time."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import numpy as np
import pytest

import exact
from exact.counting import by_composition, perfect
from exact.counting.compositions import of_size
from exact.counting.perfect import RELATIVE_ERROR, Job
from exact.engine import low_rank, multisets
from exact.engine.many_shoes import Forms
from tests.engine.test_many_shoes import term_by_term


def signed_forms(kinds, degree, scale):
    size = multisets.count(kinds, degree)
    small = np.random.default_rng(kinds + degree).integers(-9, 10, (2, size)).astype(object)
    coefficients = small[:1] * scale + small[1:]
    return Forms(kinds, degree, coefficients.astype(np.int64) if scale < 2**59 else coefficients)


def compositions(counts, size):
    choices = (range(min(count, size) + 1) for count in counts)
    return [list(held) for held in product(*choices) if sum(held) == size]


def one_at_a_time(forms, counts, left):
    shoes = compositions(counts, left)
    (returns,) = term_by_term(forms, shoes, False)
    bets = gain = Fraction(0)
    for held, won in zip(shoes, returns, strict=True):
        if won > 0:
            chance = Fraction(prod(map(comb, counts, held)), comb(sum(counts), left))
            bets += chance
            gain += chance * won
    return bets, gain


def assert_sums_agree(forms, counts, left):
    expected = one_at_a_time(forms, counts, left)
    for rational, allowed in ((True, 0), (False, Fraction(RELATIVE_ERROR))):
        job = Job(forms.coefficients[0], forms.degree, counts, left, rational=rational)
        assert job.compositions() == len(compositions(counts, left))
        found = map(sum, zip(*map(job, job.pieces()), strict=True))
        for total, true in zip(found, expected, strict=True):
            assert abs(total - true) <= allowed * true


@pytest.mark.parametrize("degree", [0, 1, 2, 3, 6, 7])
@pytest.mark.parametrize("counts", [(12,), (9, 4), (5, 0, 9), (3, 4, 2, 5, 3)])
def test_any_shape(counts, degree):
    assert_sums_agree(signed_forms(len(counts), degree, 1), counts, 8)


@pytest.mark.parametrize("scale", [1, 2**40, 2**58, 10**25, 10**400])
def test_pieces_and_tiles_join_up(monkeypatch, scale):
    monkeypatch.setattr(perfect, "BLOCK", 11)
    monkeypatch.setattr(perfect, "TILE", (3, 4))
    assert_sums_agree(signed_forms(6, 4, scale), (3, 4, 2, 5, 3, 6), 7)


def test_weights_past_the_range_of_floats():
    assert_sums_agree(signed_forms(3, 3, 1), (10**15, 10**15, 10**14), 30)


def test_returns_are_exact_in_every_type():
    first = np.array(compositions((9, 9, 9), 9))[::5]
    second = np.array(compositions((8, 8, 8), 8))[::5]
    shoes = [[*a, *b] for a, b in product(first.tolist(), second.tolist())]
    types = set()
    for bits in range(20, 56):
        forms = signed_forms(6, 4, 2**bits + 1)
        factors = low_rank.factors(forms, first, second)
        returns = factors.first @ factors.second
        types.add(returns.dtype.name)
        assert [int(each) for each in returns.ravel()] == term_by_term(forms, shoes, False)[0]
    assert types == {"float64", "int64", "object"}


def test_a_composition_of_ten_values_costs_fifty_terms():
    half = np.array([[4, 4, 4, 4, 4]])
    assert low_rank.factors(signed_forms(10, 6, 1), half, half).first.shape == (1, 50)


def test_pays_with_huge_denominators():
    """Their common denominator is past the range of floats. They pay a shade over 8 to 1."""
    lines = (
        f'[[line]]\nwhen = "tie and player.total == {total} and player.first.value % 2 == {odd}"\n'
        f'pays = "{8 * denominator + 1}/{denominator}"\n'
        for total, odd in product(range(10), range(2))
        for denominator in [10**24 + 2 * total + odd]
    )
    bet = exact.Bet.parse("".join(lines))
    shoe = exact.Shoe.parse("0=9 2=3 4=3 7=2 8=3")
    (plain,) = exact.count("tie", shoe, perfect=True, left=9).depths
    (found,) = exact.count(bet, shoe, perfect=True, left=9).depths
    assert 0 < found.gain - plain.gain < Fraction(1, 10**24)


@pytest.mark.parametrize("degree", [0, 3])
def test_huge_pays_take_more_effort(degree):
    efforts = [
        Job(signed_forms(4, degree, scale).coefficients[0], degree, (9, 9, 9, 9), 8).effort()
        for scale in (1, 10**25)
    ]
    assert efforts == [comb(11, 3), 1000 * comb(11, 3)]


def test_a_forecast_scales_up_the_first_corner_that_takes_long_enough(monkeypatch):
    monkeypatch.setattr(perfect, "SAMPLE_SIDES", (2, 3, 4))
    monkeypatch.setattr(perfect, "perf_counter", iter([0, 0.01, 1, 4, 5, 50]).__next__)
    job = Job(signed_forms(4, 2, 1).coefficients[0], 2, (9, 9, 9, 9), 8)
    assert job.seconds() == pytest.approx(3 * comb(11, 3) / 3**2)


def test_each_composition_is_listed_once():
    assert of_size((3, 0, 4, 2), 5).tolist() == compositions((3, 0, 4, 2), 5)


def test_the_largest_half_must_be_within_the_limit(monkeypatch):
    """Eight cards of two kinds fall nine ways."""
    monkeypatch.setattr(perfect, "MAX_HALF", 8)
    with pytest.raises(exact.InputError, match="too many compositions"):
        Job(signed_forms(4, 2, 1).coefficients[0], 2, (9, 9, 9, 9), 8).compositions()


def test_the_error_bound_covers_the_weights_and_both_dot_products(monkeypatch):
    monkeypatch.setattr(by_composition, "MAX_RATIONAL", 0)
    (found,) = exact.count("tie", exact.Shoe.parse("0=9 4=3"), perfect=True, left=8).depths
    roundings = 2 * 52 + sum(perfect.TILE)
    assert 0 < found.gain.value * roundings * 2.0**-53 <= found.gain.error
