"""Closed forms in the number of decks, and in the counts of the shoe."""

import random
from fractions import Fraction

import pytest
import sympy

import exact
from exact import Bet, InputError, Shoe
from tests import reference, reference_bets
from tests.random_bets import QUIET, random_trial, seeds


@QUIET
@seeds(2, 24)
def test_the_formulas_of_random_bets_hold_far_from_their_samples(seed):
    trial = random_trial("formula", seed)
    tableau = trial.game.tableau
    formula = exact.formula(trial.bet, tableau=tableau)
    price = exact.odds(Shoe.decks(23), bets=trial.bet, tableau=tableau).bets["Random"]
    assert formula.house_edge.subs("d", 23) == price.house_edge, trial.text
    rows = [(line.pays, line.probability.subs("d", 23)) for line in formula.lines]
    assert rows == [(line.pays, line.probability) for line in price.lines]
    assert formula.limit == exact.house_edge(trial.bet, Shoe.decks("inf"), tableau=tableau)


@QUIET
@seeds(1, 12)
def test_the_polynomials_of_random_bets_against_the_enumerator(seed):
    trial = random_trial("polynomial", seed, "rank" if seed % 6 == 5 else "value")
    game = trial.game
    edge = exact.polynomial(trial.bet, replacement=game.replacement, tableau=game.tableau)
    by_value = sympy.Symbol("n0") in edge.free_symbols
    counts = dict.fromkeys(edge.free_symbols, sympy.S(0))
    for card, count in game.cards.items():
        symbol = sympy.Symbol(f"n{reference.value(card) if by_value else card[0]}")
        counts[symbol] = counts.get(symbol, sympy.S(0)) + count
    assert edge.xreplace(counts) == -reference_bets.mean(trial.expected[1]), trial.text


def test_the_closed_form_of_player():
    d, formula = sympy.Symbol("d"), exact.formula("player")
    count = 128 * d**2 * (68910848 * d**4 - 19750576 * d**3 + 2098716 * d**2 - 99294 * d + 1825)
    assert sympy.expand(formula.lines[0].combinations - count) == 0
    assert formula.limit == Fraction(2212744 - 2153464, 4826809)
    far = 10**9
    term = (exact.house_edge("player", Shoe.decks(far)) - formula.limit) * far
    assert abs(term - formula.first_order) < Fraction(1, far)


@pytest.mark.parametrize("name", ["ez-banker", "monkey-6", "lucky-nines"])
def test_closed_forms_hold_far_from_their_samples(name):
    assert exact.formula(name).house_edge.subs("d", 20) == exact.house_edge(name, Shoe.decks(20))


def test_a_symbolic_commission():
    c, formula, odds = sympy.Symbol("c"), exact.formula("banker"), exact.odds()
    assert formula.house_edge_at([1 - c]).subs({"d": 8, c: sympy.S(1) / 20}) == exact.house_edge(
        "banker"
    )
    assert formula.break_even([1 - c]).subs("d", 8) == 1 - odds.player / odds.banker
    for pays in ([1], [0.95 * c]):
        with pytest.raises(InputError):
            formula.break_even(pays)


@pytest.mark.parametrize("replacement", [False, True])
def test_the_polynomial_in_ten_counts(replacement):
    cards = random.Random(2).choices(reference.VALUES, k=9)
    counts = {
        sympy.Symbol(f"n{v}"): sympy.S(cards.count(x)) for v, x in enumerate(reference.VALUES)
    }
    edge = exact.polynomial("ez-banker", replacement=replacement).xreplace(counts)
    assert edge == reference.house_edge(Bet.load("ez-banker"), cards, replacement)
