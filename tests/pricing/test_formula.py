"""Closed forms in the number of decks, and in the counts of the shoe."""

import random
import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy

import exact
from exact import Bet, InputError, Shoe
from tests import reference, reference_bets
from tests.helpers import refused, run, run_json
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
@seeds(0, 12)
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
@pytest.mark.slow
def test_the_polynomial_in_ten_counts(replacement):
    cards = random.Random(2).choices(reference.VALUES, k=9)
    counts = {
        sympy.Symbol(f"n{v}"): sympy.S(cards.count(x)) for v, x in enumerate(reference.VALUES)
    }
    edge = exact.polynomial("ez-banker", replacement=replacement).xreplace(counts)
    assert edge == reference.house_edge(Bet.load("ez-banker"), cards, replacement)


def test_the_formula_of_a_condition():
    formula = exact.formula("tie and size == 6")
    for decks in (8, 30):
        chance = exact.probability("tie and size == 6", Shoe.decks(decks))
        assert formula.probability.subs("d", decks) == chance
    assert formula.limit == exact.probability("tie and size == 6", Shoe.decks("inf"))
    assert exact.formula("tie").probability == exact.formula("margin == 0").probability
    assert run_json("formula", "player.pair")["probability"] == "(4*d - 1)/(52*d - 1)"
    with pytest.raises(InputError, match="is a condition"):
        formula.house_edge_at([1])


@pytest.mark.parametrize(
    "known",
    [
        {"player": "Kh Kh", "banker": "Kh", "given": "not tie"},
        pytest.param({"after": "B", "player": "5"}, marks=pytest.mark.slow),
    ],
)
def test_formulas_of_a_coup_under_way(known):
    formula = exact.formula("banker", **known)
    for decks in (3, 40):
        odds = exact.odds(Shoe.decks(decks), **known)
        assert formula.house_edge.subs("d", decks) == odds.bets["banker"].house_edge
        assert formula.combinations.subs("d", decks) == odds.combinations.banker


def test_the_polynomial_of_a_condition_with_cards_on_the_table():
    edge = exact.polynomial("player.pair", banker="K K")
    assert edge.xreplace(dict.fromkeys(edge.free_symbols, sympy.S(4))) == Fraction(146, 50 * 49)


@pytest.mark.parametrize(
    ("subject", "message"),
    [("size = 6", "Compare with =="), ("banker.win", "'wins'"), ("no-such.toml", "no-such.toml")],
)
def test_a_slip_is_explained_as_what_it_looks_like(subject, message):
    assert message in refused("formula", subject)


def test_jupyter_is_given_mathematics_in_which_names_stay_text():
    formula = exact.formula(Bet("$5 {bet}", [exact.Line("100%_\\x", "player.pair", 11)]))
    shown = formula._repr_latex_()
    assert formula._repr_html_() is None
    assert r"\frac{4 d + 11}{52 d - 1}" in shown
    assert shown.count("$") == 2 and "%" not in shown and r"\x" not in shown


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_stays_on_the_page(tmp_path):
    awkward = Bet("$5 & {x}", [exact.Line("100%_\\x", "tie", "8." + "123456789" * 3)])
    fragments = [
        exact.render(exact.formula(awkward), "latex", title="50% #1"),
        run("formula", "banker", "--latex").stdout,
        run("formula", "multiplier-tie", "--latex").stdout,
        run("formula", "'9d' in first_four and tie", "--after", "B", "--format", "latex").stdout,
    ]
    opening = "\\documentclass{article}\\usepackage{amsmath}\\begin{document}\n"
    (tmp_path / "all.tex").write_text(opening + "".join(fragments) + "\\end{document}", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log
