"""Parts of the engine that the main bets do not reach."""

import re
from fractions import Fraction
from math import perm
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import exact
from exact import Shoe
from exact.engine.arithmetic import exact_type, integer_type
from exact.engine.many_shoes import evaluate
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
    plain = polynomial.coefficients()[0].tolist()
    (weighted,) = polynomial.combined([[2**60, 0, 0]]).coefficients()
    assert weighted.tolist() == [each * 2**60 for each in plain]


def test_a_batch_with_negative_weights_and_an_empty_shoe():
    cards = "TTT44599"
    banker, player, tie = reference.odds(cards)
    polynomial = winners(exact.Tableau()).combined([[19, -20, 0], [-1, -1, 8]])
    rows = np.array([Shoe.parse(cards).counts_by("value"), [0] * 10])
    deals, total = polynomial.at_many(rows, False)
    assert total.tolist() == [perm(8, 6), 0]
    returns = [19 * banker - 20 * player, 8 * tie - banker - player]
    assert deals.tolist() == [[each * perm(8, 6), 0] for each in returns]


def test_values_tell_the_ranks_of_a_batch_with_no_tens():
    cards, bet = "AA2444599", bet_on("player.pair and banker.first.rank == '9'", pays=7)
    many = exact.batch_edges(bet, [Shoe.parse(cards).counts_by("value")])
    edges = map(Fraction, many.numerator.tolist(), many.denominator.tolist())
    assert list(edges) == [reference.house_edge(bet, cards)]


def test_cards_that_the_coup_does_not_take():
    """Whether or not they are drawn, the fifth and sixth cards are any two of the shoe."""
    cases = exact.foresight([5, 6], Shoe.parse("999444"), bets="tie").cases
    assert [case.probability * 10 for case in cases] == [2, 3, 3, 2]


def test_the_manuals_plain_enumeration_gives_the_readmes_counts():
    root = Path(__file__).parents[2]
    code = re.search(r"(?s)```py\n(.*?)```", (root / "docs/engine.md").read_text("utf-8"))[1]
    names = {}
    exec(code, names)
    assert dict(names["deals"]) == {
        side: getattr(exact.odds().combinations, side) for side in ("banker", "player", "tie")
    }
    readme = (root / "README.md").read_text("utf-8")
    assert all(f"{count:,}" in readme for count in names["deals"].values())


def test_a_long_job_on_one_core_holds_blas_to_one_thread(monkeypatch):
    """Idle threads of BLAS spin, and would double the processor time."""
    threads = set()

    def watched(*arguments):
        threads.update(
            each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"
        )
        return evaluate(*arguments)

    monkeypatch.setattr("exact.engine.many_shoes.evaluate", watched)
    with threadpool_limits(2, "blas"):
        exact.batch_odds([[16] + [4] * 9] * 500, workers=1)
    assert threads == {1}
