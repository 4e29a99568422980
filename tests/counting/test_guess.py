import numpy as np
import pytest

import exact
from exact import Bet, Shoe, Tableau
from exact.counting import scoring, wager
from tests.helpers import DRAGON_TAGS


def runs(strategy, seeds):
    found = [
        exact.simulate("dragon-7", Shoe.decks(2), **strategy, shoes=1000, seed=s) for s in seeds
    ]
    figures = [(run.gain_per_shoe, run.bet_frequency) for run in found]
    values = np.array([[figure.value for figure in each] for each in figures])
    return values, np.array([[figure.error for figure in each] for each in figures])


@pytest.mark.slow
@pytest.mark.parametrize("spoiled", [False, True])
@pytest.mark.parametrize("strategy", [{"perfect": True}, {"after": "B"}])
def test_guessing_is_unbiased_with_honest_errors(monkeypatch, strategy, spoiled):
    """Runs that guess, against runs that price every coup of the same shoes."""
    if spoiled:  # a guess that is always too high must cost variance and nothing else
        fit = scoring._pair_amounts
        monkeypatch.setattr(scoring, "_pair_amounts", lambda *given: fit(*given) + 0.05)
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


def test_the_guess_is_right_with_two_cards_gone():
    counts = np.array([40, 9, 1, 0, 12, 7, 8, 9, 5, 6])
    dragon = wager.Wager.of(Bet.load("dragon-7"), Shoe(tuple(counts.tolist())), Tableau())
    gone = [(0, 0), (1, 2), (7, 9), (4,), ()]
    shoes = np.array([counts - np.bincount(np.array(x, int), minlength=10) for x in gone])
    guesses = scoring.Guess.fitted(dragon, "value").returns(shoes, shoes.sum(axis=1))
    assert guesses == pytest.approx(-exact.batch_edges("dragon-7", shoes).value, abs=1e-8)


@pytest.mark.parametrize("seeds", [8, pytest.param(60, marks=pytest.mark.slow)])
def test_the_few_checks_of_a_costly_bet_undo_a_poor_guess(monkeypatch, seeds):
    count = {"tags": DRAGON_TAGS, "trigger": 4}
    full_values, _ = runs(count, range(seeds))
    fit = scoring._pair_amounts
    monkeypatch.setattr(scoring, "_pair_amounts", lambda *given: fit(*given) + 0.05)
    for module in (scoring, wager):
        monkeypatch.setattr(module, "COSTLY", 100)
    values, errors = runs(count, range(seeds))
    gaps = (values - full_values)[:, 0]
    assert gaps.all() and abs(gaps.mean()) < 4 * gaps.std() / seeds**0.5 < 0.05
    assert 0.5 < values[:, 0].std(ddof=1) / errors[:, 0].mean() < 1.6
