"""Parts of the engine that the main bets do not reach."""

import numpy as np
import pytest

import exact
from exact import Shoe
from exact.engine.arithmetic import exact_type, integer_type
from exact.engine.bilinear import Forms
from exact.engine.many_shoes import evaluate, weighted_sum
from exact.engine.winners import winners
from tests import reference
from tests.helpers import bet_on


def test_each_type_holds_its_bound():
    assert [exact_type(x) for x in (2**53 - 1, 2**53 + 1)] == [np.float64, np.int64]
    assert [integer_type(x) for x in (2**63 - 1, 2**63)] == [np.int64, object]


@pytest.mark.parametrize("weights", [(1, 1), (2, -1), (2**62, -(2**62)), (0, 0)])
def test_weighted_sums_do_not_wrap(weights):
    rows = [2**62, 3, 0], [2**62, -(2**62), 0]
    expected = [weights[0] * a + weights[1] * b for a, b in zip(*rows, strict=True)]
    assert weighted_sum(weights, [np.array(row) for row in rows]).tolist() == expected


@pytest.mark.parametrize(
    "condition",
    ["player.first.value == 4", "player.pair", "banker.third.rank == 'K' or margin > 5"],
)
def test_bets_on_few_cards_and_on_ranks(condition):
    cards, bet = {"A": 2, "4": 3, "9": 1, "T": 2, "K": 3}, bet_on(condition, pays=10**9)
    edge, shoe = reference.house_edge(bet, cards), Shoe.from_counts(cards)
    many = exact.batch_edges(bet, [shoe.counts])
    assert exact.house_edge(bet, shoe) == edge
    assert int(many.numerator[0]) == edge * int(many.denominator[0])


@pytest.mark.parametrize(
    "factors", [(3, (2**53 + 1) // 3), (7, (2**63 - 1) // 7), (2, 2**62), (103, 2**63 // 103 + 1)]
)
@pytest.mark.parametrize("unused", [0, 2**70])
def test_results_right_at_the_limits(factors, unused):
    """As floats, 2^53 + 1 looks like 2^53, and products near 2^63 can land on its other side."""
    count, coefficient = factors
    forms = Forms(2, 2, np.array([[0, coefficient, unused]], object if unused else np.int64))
    assert evaluate(forms, np.array([[count, 1]]), False).tolist() == [[count * coefficient]]


def test_large_weights_do_not_wrap():
    polynomial = winners(exact.Tableau())
    plain = polynomial.coefficients({0: 1}).tolist()
    assert polynomial.coefficients({0: 2**60}).tolist() == [each * 2**60 for each in plain]


def test_cards_that_the_coup_does_not_take():
    """Whether or not they are drawn, the fifth and sixth cards are any two of the shoe."""
    cases = exact.foresight([5, 6], Shoe.parse("999444"), bets="tie").cases
    assert [case.probability * 10 for case in cases] == [2, 3, 3, 2]
