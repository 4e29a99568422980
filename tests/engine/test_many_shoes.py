"""The fast path beside Python's integers, in every shape and on both sides of every limit."""

import pickle
from itertools import combinations_with_replacement
from math import perm, prod

import numpy as np
import pytest

from exact.engine import arithmetic, many_shoes
from exact.engine.arithmetic import all_ways, weighted_sum
from exact.engine.many_shoes import Forms, evaluate

BOTH_WAYS = pytest.mark.parametrize("replacement", [False, True])


def multisets_in_order(kinds, degree):
    hands = combinations_with_replacement(range(kinds), degree)
    held = [[hand.count(kind) for kind in range(kinds)] for hand in hands]
    return sorted(held, key=lambda each: each[::-1])


def term_by_term(forms, shoes, replacement):
    """Values [output][shoe], in Python's integers."""
    ways = pow if replacement else perm
    multisets = multisets_in_order(forms.kinds, forms.degree)
    monomials = [[prod(map(ways, shoe, held)) for held in multisets] for shoe in shoes]
    rows = forms.coefficients.tolist()
    return [[sum(map(int.__mul__, row, each)) for each in monomials] for row in rows]


def random_forms(kinds, degree, scale=1, outputs=2):
    size = len(multisets_in_order(kinds, degree))
    coefficients = np.random.default_rng(degree).integers(0, 721, (outputs, size))
    if scale > 2**53:
        coefficients = coefficients.astype(object)
    return Forms(kinds, degree, coefficients * scale)


def assert_exact(forms, shoes, replacement):
    expected = term_by_term(forms, shoes, replacement)
    assert evaluate(forms, np.array(shoes), replacement).tolist() == expected


def random_shoes(kinds, limits):
    random = np.random.default_rng(kinds)
    return [random.integers(0, limit + 1, kinds).tolist() for limit in limits]


SHAPES = [(kinds, degree) for kinds in (1, 2, 3, 5) for degree in (0, 1, 2, 3, 4, 7, 12)]


@BOTH_WAYS
@pytest.mark.parametrize(("kinds", "degree"), [*SHAPES, (10, 6), (13, 4), (16, 3), (7, 8)])
def test_any_shape(kinds, degree, replacement):
    shoes = random_shoes(kinds, [0, 1, 3, 9, 40, 4000, 10**6, 10**15])
    assert_exact(random_forms(kinds, degree), shoes, replacement)


@pytest.mark.parametrize(("kinds", "degree"), SHAPES)
def test_any_shape_past_the_range_of_floats(kinds, degree):
    assert_exact(random_forms(kinds, degree, 10**400), random_shoes(kinds, [0, 3, 40]), False)


@BOTH_WAYS
def test_every_size_of_shoe(replacement):
    """Each is evaluated alone, so each takes the fewest moduli that its size allows."""
    forms = random_forms(5, 6)
    for bits in range(1, 62):
        shoe = [2**bits - 1, 2**bits, 2**bits + 1, 3, 2 ** (bits - 1)]
        assert_exact(forms, [shoe], replacement)


@pytest.mark.parametrize("scale", [2**53, 3**50, 2**900, 2**990, 10**400])
def test_large_coefficients(scale):
    """They fill int64, pass it, and come to each side of the range of floats."""
    assert_exact(random_forms(4, 5, scale), random_shoes(4, [0, 2, 30, 10**4]), False)


@pytest.mark.parametrize(
    "factors",
    [
        (6361, (2**53 - 1) // 6361),
        (3, (2**53 + 1) // 3),
        (7, (2**63 - 1) // 7),
        (2, 2**62),
        (103, 2**63 // 103 + 1),
    ],
)
@pytest.mark.parametrize("unused", [0, 2**70, 10**400])
def test_results_right_at_the_limits(factors, unused):
    """As floats, 2^53 + 1 looks like 2^53, and products near 2^63 can land on its other side."""
    count, coefficient = factors
    forms = Forms(2, 2, np.array([[0, coefficient, unused]], object if unused else np.int64))
    assert_exact(forms, [[count, 1]], False)


@pytest.mark.parametrize("coefficient", [(2**53 + 1) // 9 + 2, 2**53 - 1, 2**62 + 1])
def test_a_small_result_of_large_sums(coefficient):
    """Horner's step finds n(n - 1) as n^2 - n, where only n^2 may be past 2^53."""
    assert_exact(Forms(1, 2, np.array([[coefficient]])), [[1], [2], [3]], False)


@pytest.mark.parametrize("workers", [1, 3])
def test_chunks_and_pieces_join_up(monkeypatch, workers):
    monkeypatch.setattr(many_shoes, "CHUNK", 4)
    monkeypatch.setattr(many_shoes, "PIECE", 11)
    forms = random_forms(4, 4)
    shoes = random_shoes(4, [30] * 40 + [10**6, 5, 10**4])
    found = evaluate(forms, np.array(shoes), False, workers)
    assert found.tolist() == term_by_term(forms, shoes, False)
    assert {type(value) for value in found.ravel()} == {int}


def test_no_shoes():
    assert evaluate(random_forms(3, 2), np.zeros((0, 3), np.int64), False).shape == (2, 0)


def test_forms_can_be_sent_to_a_worker():
    forms = random_forms(3, 3)
    assert_exact(pickle.loads(pickle.dumps(forms)), [[4, 5, 6]], False)


@pytest.mark.parametrize("longest_sum", [1, 126, 31_824])
def test_the_largest_sum_of_residues_is_reduced_exactly(longest_sum):
    (modulus,) = arithmetic.coprime_moduli(2, longest_sum)
    worst = longest_sum * (modulus // 2 + 13) ** 2  # a factor is lowered by up to the degree
    assert worst < 2**52
    numbers = [sign * (worst - k * (modulus // 7)) for k in range(50) for sign in (1, -1)]
    residues = np.array(numbers, np.float64)
    arithmetic.reduce(residues, modulus)
    assert abs(residues).max() <= modulus / 2 + 1
    assert [int(each) % modulus for each in residues] == [each % modulus for each in numbers]


@pytest.mark.parametrize(
    ("bits", "types"),
    [
        (52, [np.float64]),
        (53, [np.float64, np.uint64]),
        (112, [np.float64, np.uint64]),
        (113, [np.float64, object]),
    ],
)
def test_one_shoe_takes_the_cheapest_exact_way(bits, types):
    factor = 2**bits // 3 + 12_345
    used = []

    def work(dtype):
        used.append(dtype)
        return np.array([factor % 2**64 if dtype is np.uint64 else factor], dtype) * 3

    assert arithmetic.exactly(work, roundings=4).tolist() == [3 * factor]
    assert used == types


@BOTH_WAYS
@pytest.mark.parametrize("largest", [1448, 1449, 10**16])
def test_all_ways_on_both_sides_of_int64(largest, replacement):
    sizes = [largest, 0, 5, 6, largest]
    ways = pow if replacement else perm
    assert all_ways(np.array(sizes), 6, replacement).tolist() == [ways(n, 6) for n in sizes]


@pytest.mark.parametrize("weights", [(1, 1), (2, -1), (2**62, -(2**62)), (0, 0)])
def test_weighted_sums_do_not_wrap(weights):
    rows = [2**62, 3, 0], [2**62, -(2**62), 0]
    expected = [weights[0] * a + weights[1] * b for a, b in zip(*rows, strict=True)]
    assert weighted_sum(weights, [np.array(row) for row in rows]).tolist() == expected
