"""Parts of the engine that the main bets do not reach."""

import numpy as np
import pytest

import exact
from exact import Shoe
from exact.engine.arithmetic import exact_type, integer_type
from exact.engine.batch import weighted_sum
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
