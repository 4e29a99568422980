"""The bounds that make the engine exact, each beside a count of what it bounds.

Real errors stay far below their bounds, so a bound that is too low seldom shows in a result.
"""

from math import perm

import numpy as np
import pytest

import exact
from exact import InputError, Shoe
from exact.common import cache
from exact.engine import arithmetic, earlier_coups, many_shoes
from exact.engine.deals import BY_VALUE, Terms, classes_of, index_type, packed
from exact.engine.many_shoes import Arithmetic, Forms
from exact.engine.polynomial import Polynomial
from exact.engine.suits import Block, SuitedTerms
from exact.engine.winners import winners
from tests import reference
from tests.engine.test_many_shoes import random_forms, term_by_term
from tests.helpers import chances

SHAPES = [(1, 1), (1, 12), (2, 7), (3, 2), (5, 4), (10, 6), (13, 3)]


class Rounded:
    """In place of a float: the most roundings that any term of it has been through."""

    def __init__(self, roundings=1):
        self.roundings = roundings

    def __add__(self, other):
        return Rounded(max(self.roundings, getattr(other, "roundings", 0)) + 1)

    def __mul__(self, other):
        return Rounded(self.roundings + getattr(other, "roundings", 0) + 1)

    __radd__ = __sub__ = __add__
    __rmul__ = __mul__


def rounded_like(numbers):
    return np.full(np.shape(numbers), Rounded(), object)


@pytest.mark.parametrize(("kinds", "degree"), SHAPES)
def test_the_roundings_of_many_shoes(kinds, degree):
    forms = random_forms(kinds, degree, outputs=1)
    added, excess = forms.sums(rounded_like([range(kinds)]), False, Arithmetic(object))
    of_the_coefficient = 1
    assert (added - excess).item().roundings + of_the_coefficient <= forms.roundings


@pytest.mark.parametrize(("kinds", "degree"), [*SHAPES, (9, 1), (4, 4)])
def test_the_longest_sum(kinds, degree):
    forms = random_forms(kinds, degree)
    in_folds = [matrix.shape[2] for half in forms.halves for _, matrix in half.folds]
    halves = np.array_split(np.ones((1, kinds), np.int64), [forms.split], axis=1)
    in_pairing = sum(len(forms.half_vectors(k, halves[k], 1)[0]) for k in (0, 1))
    assert max(*in_folds, in_pairing) <= forms.longest_sum


def test_the_modulus_allows_for_the_excess_as_well_as_what_was_added(monkeypatch):
    """Horner's step finds n(n - 1) as n^2 - n. For one card, each is the whole coefficient."""
    sizes = []
    monkeypatch.setattr(many_shoes, "modulus_needed", lambda size, _: sizes.append(size) or 2**30)
    forms = Forms(1, 2, np.array([[2**60]]))
    assert many_shoes.evaluate(forms, np.array([[1]]), False).tolist() == [[0]]
    assert sizes[0] >= 2 * 2**60


def test_floats_must_hold_the_sum_and_not_just_each_term():
    table = Forms(2, 1, np.array([[arithmetic.FLOAT_RANGE // 16] * 2], object))
    assert table.fits_floats(1)
    assert not table.fits_floats(8)


@pytest.mark.parametrize("count", [0, 1, 256, 257, 2**16, 2**16 + 1, 2**32 + 1])
def test_an_index_type_holds_the_last_index(count):
    assert np.iinfo(index_type(count)).max >= count - 1


@pytest.mark.parametrize("bits", [[32, 31], [32, 32], [32, 32, 1], [63, 63, 63], [1] * 130])
def test_columns_that_fill_one_word_or_several(bits):
    halves = np.array([2 ** (each - 1) for each in bits])
    random = np.random.default_rng(0)
    rows = np.where(random.random((200, len(bits))) < 1 / len(bits), -halves, halves - 1)
    columns = [(rows[:, k], -half, half - 1) for k, half in enumerate(halves.tolist())]
    words = packed(columns, len(rows))
    assert all(word.dtype.kind == "u" for word, _, _ in words)
    assert all(int(word.max()) <= high for word, _, high in words)
    of_each, examples = classes_of(words)
    assert rows[examples][of_each].tolist() == rows.tolist()
    assert len(examples) == len(set(map(tuple, rows.tolist())))


def test_half_vectors_are_the_same_in_every_type():
    forms, counts = random_forms(10, 6, outputs=1), np.array([[3, 0, 7, 2, 5]])
    found = [forms.half_vectors(0, counts, bound)[1] for bound in (2**40, 2**52, 2**62)]
    assert [each.dtype.name for each in found] == ["float64", "int64", "object"]
    assert found[0].tolist() == found[1].tolist() == found[2].tolist()


@pytest.mark.parametrize("degree", range(1, 7))
def test_the_roundings_of_a_block_of_suits(degree):
    """Its rows have 1, 400, 1 and 2 deals, and its classes 1 and 3 rows."""
    deals, rows, labels = np.zeros(404), np.zeros(4), np.zeros((5, 7, 2))
    block = Block(None, None, deals, np.array([0, 1, 401, 402]), rows, np.array([0, 1]), labels)
    first = np.array([0])
    short = Block(None, None, deals[:1], first, rows[:1], first, labels[:1, :1, :1])
    in_halves = 4**degree + 6 * degree + 6  # a sum over suits, and at most six products a card
    terms = SuitedTerms(degree, (short, block), 2, first)
    assert terms.roundings >= in_halves + 400 + 3 + labels.size + 1


@pytest.mark.parametrize("dtype", [np.int64, object])
def test_a_huge_row_of_no_weight(dtype):
    rows = [np.array([2**70], object), np.array([5], dtype)]
    assert arithmetic.weighted_sum([0, 3], rows).tolist() == [15]


@pytest.mark.parametrize("bits", [45, 50, 55, 58])
def test_returns_that_are_all_large_losses(bits):
    forms = Forms(2, 2, np.array([[-(2**bits) - 1] * 3]))
    factors = many_shoes.half_factors(forms, np.array([[7]]), np.array([[9]]))
    found = int((factors.first @ factors.second).item())
    assert [[found]] == term_by_term(forms, [[7, 9]], False)


def weighted_tens(degree, weight):
    """Each deal of so many tens counts `weight` times."""
    first = np.zeros(1, np.intp)
    terms = Terms(10, degree, first, first, np.ones(1, np.int64))
    return Polynomial(BY_VALUE, 1, (terms,)).combined([[weight]])


def test_the_heaviest_of_several_weights_chooses_the_type():
    polynomial = winners(exact.Tableau())
    light, heavy = polynomial.combined([[1, 0, 0], [2**60, 0, 0]]).coefficients().tolist()
    assert heavy == [each * 2**60 for each in light]


def test_weights_on_weights_multiply():
    shoe = Shoe.parse("0=60")
    again = weighted_tens(1, 2**30).combined([[2**30]])
    assert again.at(shoe) == [2**60 * perm(60, 6)]


def test_filling_out_a_batch_can_pass_int64():
    counted = weighted_tens(1, 2**58).at_many(np.array([[6] + [0] * 9]), False, length=6)
    assert counted.deals.tolist() == [[2**58 * perm(6, 6)]]


def test_a_short_shoe_whose_count_is_just_past_int64():
    plain = weighted_tens(1, 2**62).plain + weighted_tens(3, 0).plain
    counted = Polynomial(BY_VALUE, 1, plain).at_many(np.array([[2] + [0] * 9]), False)
    assert (counted.deals.tolist(), counted.total.tolist()) == ([[2**63]], [2])


def test_the_smallest_modulus_allowed_tells_every_deal_from_none(monkeypatch):
    monkeypatch.setattr(earlier_coups, "coprime_moduli", lambda needed, _: [needed])
    found = exact.odds(Shoe.parse("8=8"), after="T")
    assert found.combinations.tie == found.combinations.total == perm(8, 8)


def test_two_earlier_coups_are_counted_whatever_the_work_and_three_are_not(monkeypatch):
    shoe = Shoe.parse("0=1000000000")
    monkeypatch.setattr(earlier_coups, "MOST_WORK", 10**5)
    assert exact.odds(shoe, after="TT").tie == 1
    with pytest.raises(InputError, match="would take too long"):
        exact.odds(shoe, after="TTT")


def test_single_cards_add_to_the_orderings_of_earlier_coups():
    counts = [1] * 8 + [200, 0]
    assert earlier_coups.Run(counts, [{}])._most_orderings(counts) >= perm(6, 6)


def test_the_bound_on_a_cofactor():
    """(a + b)^2 is a^2 + 2ab + b^2. With all 50 cards in one half, a cofactor is 2,500."""
    cache.clear()  # so that the orderings are counted here
    assert many_shoes.cofactor_bound(Forms(2, 2, np.array([[1, 2, 1]])), 50) >= 50**2
    assert many_shoes.cofactor_bound(Forms(2, 2, np.array([[99, 0, 99]])), 50) >= 99 * 50**2


def test_a_weight_times_a_row_can_pass_int64():
    assert arithmetic.weighted_sum([2**31], [np.array([2**40])]).tolist() == [2**71]


def test_a_batch_with_a_shoe_of_one_card():
    counted = weighted_tens(1, 5).at_many(np.array([[1] + [0] * 9]), False, length=6)
    assert (counted.deals.tolist(), counted.total.tolist()) == ([[5]], [1])


def test_a_product_of_factors_that_floats_hold_can_pass_floats():
    forms = Forms(2, 2, np.array([[0, 2**30 + 1, 0]]))
    first, second = many_shoes.half_factors(forms, np.array([[2**12 + 1]]), np.array([[2**12 + 1]]))
    assert int((first @ second).item()) == (2**30 + 1) * (2**12 + 1) ** 2


def test_a_product_that_is_just_past_int64():
    assert arithmetic.exact_product(np.array([2**32]), np.array([2**31])).tolist() == [2**63]


@pytest.mark.parametrize(
    "weight", [(2**53 - 1) // 720, 2**53 // 720 + 1, 2**63 // 720 + 1, 10**400]
)
def test_one_shoe_on_both_sides_of_floats_and_of_int64(weight):
    polynomial = weighted_tens(6, 1).combined([[1], [weight], [-weight]])
    assert polynomial.at(Shoe.parse("0=6")) == [720, 720 * weight, -720 * weight]


@pytest.mark.parametrize("cards", [458, 459, 1450, 1451])
def test_the_winners_of_one_shoe_on_both_sides_of_floats_and_of_int64(cards):
    shoe = {"T": cards - 4, "4": 3, "9": 1}
    assert chances(exact.odds(Shoe.from_counts(shoe))) == reference.odds(shoe)


@pytest.mark.parametrize("true", [951, 1049])
def test_a_float_may_be_out_by_almost_half_the_modulus(true):
    assert arithmetic.recover(np.array([1000.0]), np.array([true % 100]), 100).tolist() == [true]


def test_a_batch_that_reads_no_card_counts_the_one_empty_deal():
    counted = weighted_tens(0, 5).at_many(np.array([[7] + [0] * 9]), False)
    assert (counted.deals.tolist(), counted.total.tolist()) == ([[5]], [1])


def test_a_short_shoe_with_one_large_output_among_small_ones():
    plain = weighted_tens(1, 1).plain + weighted_tens(3, 0).plain
    polynomial = Polynomial(BY_VALUE, 1, plain).combined([[1], [2**62]])
    assert polynomial.at_many(np.array([[2] + [0] * 9]), False).deals.tolist() == [[2], [2**63]]


def test_a_modulus_that_is_near_the_limit_of_int64():
    modulus = 2**63 - 9
    assert arithmetic.recover(np.array([0.0]), np.array([modulus - 1]), modulus).tolist() == [-1]


def test_all_the_ways_to_deal_can_be_just_past_int64():
    assert arithmetic.all_ways(np.array([2**21]), 3, True).tolist() == [2**63]


def test_each_earlier_coup_multiplies_the_orderings():
    """Eighteen cards can hold eight of the ten values twice."""
    counts = [200] * 10
    assert earlier_coups.Run(counts, [{}] * 3)._most_orderings(counts) >= perm(18, 18) // 2**8
