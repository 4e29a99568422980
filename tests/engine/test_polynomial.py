"""Parts of the engine that the main bets do not reach."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import perm

import numpy as np
import pytest

import exact
from exact import Shoe
from exact.engine import multisets
from exact.engine.arithmetic import exact_type, integer_type
from exact.engine.deals import BY_RANK, BY_VALUE, Grouping, Terms
from exact.engine.polynomial import Polynomial
from exact.engine.winners import winners
from tests import reference
from tests.helpers import bet_on, random_rules, tableau_of

WINNERS = ("banker", "player", "tie")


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


def test_polynomials_in_different_faces_have_no_product():
    by_value = winners(exact.Tableau())
    with pytest.raises(TypeError):
        by_value * replace(by_value, grouping=BY_RANK)


def test_cards_that_the_coup_does_not_take():
    """Whether or not they are drawn, the fifth and sixth cards are any two of the shoe."""
    cases = exact.foresight([5, 6], Shoe.parse("999444"), bets="tie").cases
    assert [case.probability * 10 for case in cases] == [2, 3, 3, 2]


def two_coups(cards, replacement, rules):
    """The chance of each pair of winners, by dealing one coup and then the next."""
    found = Counter()
    after = cache(lambda left: reference.odds(list(left), replacement, rules))
    for (player, banker), chance in reference.coups(cards, replacement, rules).items():
        left = cards if replacement else cards - Counter(player + banker)
        first = reference.winner(player, banker)
        for second, then in zip(WINNERS, after(tuple(left.elements())), strict=True):
            found[first, second] += chance * then
    return [found[first, second] for first in WINNERS for second in WINNERS]


def on_three_values(polynomial):
    """The same polynomial for shoes of tens, aces and twos, so that its products stay small."""
    parts = []
    for terms in polynomial.plain:
        held = multisets.exponents(terms.kinds, terms.degree)[:, terms.multiset]
        kept = ~held[3:].any(axis=0)
        multiset = multisets.numbers(held[:3, kept])
        parts.append(Terms(3, terms.degree, terms.output[kept], multiset, terms.coefficient[kept]))
    return Polynomial(ThreeValues(BY_VALUE.faces[:3], (), "value"), 3, tuple(parts))


class ThreeValues(Grouping):
    def of_shoe(self, shoe):
        return shoe.counts_by("value")[:3]

    def of_shoes(self, counts):
        return counts[:, :3]


@pytest.mark.parametrize("seed", range(4))
def test_a_product_is_one_coup_and_then_another(seed):
    rng, replacement = random.Random(seed), seed == 3
    rules = random_rules(rng) if seed % 2 else reference.PUNTO_BANCO
    cards = Counter({card: rng.randint(4, 4 + 40 * (seed == 2)) for card in "TA2"})
    shoe = Shoe(Shoe.from_counts(cards).counts_by("value"), replacement)
    one = on_three_values(winners(tableau_of(rules)))
    expected = two_coups(cards, replacement, rules)

    total = shoe.size**12 if replacement else perm(shoe.size, 12)
    assert [Fraction(deals, total) for deals in (one * one).at(shoe)] == expected
    many = (one * one).at_many(np.array([shoe.counts]), replacement)
    assert [Fraction(int(deals), int(many.total[0])) for deals in many.deals[:, 0]] == expected

    weighted = one.combined([[10**18, -7, 0]]) * one.combined([[0, 1, -(10**9)]])
    weights = np.outer(np.array([10**18, -7, 0], object), [0, 1, -(10**9)]).ravel()
    assert Fraction(weighted.at(shoe)[0], total) == weights @ expected
