"""Parts of the engine that the main bets do not reach."""

import numpy as np
import pytest

import exact
from exact import Shoe
from exact.engine.arithmetic import exact_type, integer_type
from exact.engine.winners import winners
from tests import reference
from tests.helpers import bet_on


def test_each_type_holds_its_bound():
    assert [exact_type(x) for x in (2**53 - 1, 2**53 + 1)] == [np.float64, np.int64]
    assert [integer_type(x) for x in (2**63 - 1, 2**63)] == [np.int64, object]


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


def test_large_weights_do_not_wrap():
    polynomial = winners(exact.Tableau())
    plain = polynomial.coefficients({0: 1}).tolist()
    assert polynomial.coefficients({0: 2**60}).tolist() == [each * 2**60 for each in plain]


def test_cards_that_the_coup_does_not_take():
    """Whether or not they are drawn, the fifth and sixth cards are any two of the shoe."""
    cases = exact.foresight([5, 6], Shoe.parse("999444"), bets="tie").cases
    assert [case.probability * 10 for case in cases] == [2, 3, 3, 2]
