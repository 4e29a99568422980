from fractions import Fraction

import numpy as np
import pytest

import exact
from exact import Shoe
from exact.counting import guess, scoring
from exact.counting.scoring import Guess


def returns_of(name):
    return lambda counts: -exact.batch_edges(name, counts).value


def test_the_guess_is_right_with_two_cards_gone():
    counts = np.array([40, 9, 1, 0, 12, 7, 8, 9, 5, 6])
    fitted = Guess.fitted(counts.tolist(), returns_of("dragon-7"))
    gone = [(0, 0), (1, 2), (7, 9), (4,), ()]
    shoes = np.array([counts - np.bincount(np.array(x, int), minlength=10) for x in gone])
    guesses = fitted.returns(shoes, shoes.sum(axis=1))
    assert guesses == pytest.approx(returns_of("dragon-7")(shoes), abs=1e-8)


def runs(strategy, seeds):
    found = [
        exact.simulate("dragon-7", Shoe.decks(2), **strategy, shoes=1000, seed=s) for s in seeds
    ]
    figures = [(run.gain_per_shoe, run.bet_frequency) for run in found]
    values = np.array([[figure.value for figure in each] for each in figures])
    return values, np.array([[figure.error for figure in each] for each in figures])


@pytest.mark.parametrize("spoiled", [False, True])
@pytest.mark.parametrize("strategy", [{"perfect": True}, {"after": "B"}])
def test_guessing_is_unbiased_with_honest_errors(monkeypatch, strategy, spoiled):
    """Runs that guess, against runs that price every coup of the same shoes."""
    if spoiled:  # a guess that is always too high must cost variance and nothing else
        fit = guess._pair_amounts
        monkeypatch.setattr(guess, "_pair_amounts", lambda *given: fit(*given) + 0.05)
    values, errors = runs(strategy, range(30))
    monkeypatch.setattr(scoring, "FEWEST_SHOES_TO_GUESS", 10**9)
    full_values, full_errors = runs(strategy, range(30))

    gaps = values - full_values
    assert gaps[:, 0].all()
    assert (abs(gaps.mean(axis=0)) <= 3.5 * gaps.std(axis=0) / 30**0.5).all()
    ratios = values.std(axis=0, ddof=1) / errors.mean(axis=0)
    assert (ratios > 0.65).all() and (ratios < 1.4).all()
    if not spoiled:
        assert (errors.mean(axis=0) < 1.1 * full_errors.mean(axis=0)).all()


def test_the_usual_miss_is_foretold_at_other_depths():
    """With every guess far from zero, the chance of a check is (2 x miss / usual size) squared."""
    counts, exact_returns = [128] + [32] * 9, returns_of("dragon-7")
    fitted = Guess.fitted(counts, exact_returns)
    for left in (30, 60):
        shoes = np.random.default_rng(left).multivariate_hypergeometric(counts, left, 1000)
        misses = exact_returns(shoes) - fitted.returns(shoes, shoes.sum(axis=1))
        (chance,) = fitted.chances_to_check(np.array([9.0]), np.array([left]))
        assert chance**0.5 * fitted.usual_size / 2 == pytest.approx(misses.std(), rel=0.2)


def test_amounts_have_so_few_bits_that_their_sums_are_exact():
    pairs = Guess.fitted([16] + [4] * 9, returns_of("dragon-7")).pairs
    amounts = list(map(Fraction, pairs.ravel().tolist()))
    assert max(map(abs, amounts)) * max(amount.denominator for amount in amounts) <= 2**34
