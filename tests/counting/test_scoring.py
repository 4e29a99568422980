"""What each dealt coup scores, and how a trial chooses from those scores."""

from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest
from exact.counting.returns import Returns
from exact.counting.shoe_runs import Piece
from exact.counting.trial import Game, Pit

import exact
from exact import InputError, Shoe, Tableau
from exact.counting import exposure, returns, trial
from exact.counting.dealing import Dealt, Procedure, Shuffled
from exact.counting.scoring import (
    TRIGGERS,
    GuessingScorer,
    ResultScorer,
    Scorer,
    Scores,
    rare_pay_warnings,
    scorer_for_perfect_play,
)
from exact.counting.strategies import ByCount, Tags
from exact.counting.systems import Effects
from exact.engine.polynomial import Polynomial
from exact.logs.wagers.candidates import Candidate
from tests.helpers import bet_on

SHOE = Shoe.decks(1)
NINE_FIRST = Returns.of(bet_on("player.first.value == 9", pays=11), Tableau())


def dealt_shoes():
    shuffled = Shuffled.of(SHOE, "value", 5, np.random.default_rng(0))
    return Dealt(shuffled, Procedure.checked(SHOE.size, 0, 11, 1), Tableau())


def test_a_check_weighs_one_over_its_chance():
    dealt = dealt_shoes()
    scorer = GuessingScorer.fitted(NINE_FIRST, SHOE, "value")
    scores = scorer.scores(dealt, np.arange(len(dealt)), luck=np.zeros(len(dealt)))
    chances = scorer.guess.chances_to_check(scores.guesses, dealt.cards_unseen)
    assert scores.weights * chances == pytest.approx(1)


def test_effects_of_removal_give_the_very_return_of_a_bet_on_one_card():
    dealt = dealt_shoes()
    candidate = Candidate(ResultScorer(NINE_FIRST), Effects.of(NINE_FIRST, SHOE, "value"), ())
    found = trial._trial_returns(candidate, Game(dealt, None))
    assert found == pytest.approx(12 * dealt.unseen[:, 9].astype(float) / dealt.cards_unseen - 1)


def test_results_of_no_coups():
    assert [len(each) for each in NINE_FIRST.results(np.zeros((0, 6), int), "value")] == [0, 0, 0]


def test_rare_pays_are_warned_of_only_where_results_of_them_are_scored():
    assert "too rare" in rare_pay_warnings(ResultScorer(NINE_FIRST), SHOE, bets=20)[0]
    assert rare_pay_warnings(Scorer(NINE_FIRST), SHOE, bets=20) == ()
    assert rare_pay_warnings(ResultScorer(NINE_FIRST), SHOE, bets=0) == ()
    always_pushes = Returns.of(bet_on("True", pays=0), Tableau())
    assert rare_pay_warnings(ResultScorer(always_pushes), SHOE, bets=20) == ()


def test_results_show_nothing_of_perfect_play(monkeypatch):
    module = import_module("exact.counting.protect")
    ranked, seen = module.ranked_findings, []
    monkeypatch.setattr(returns, "COSTLY", 0)
    monkeypatch.setattr(module, "ranked_findings", lambda *x: seen.extend(x[1]) or ranked(*x))
    found = exact.protect(NINE_FIRST.bet, SHOE, cut=14, shoes=100)
    assert [(totals["bets"] > 0, totals["perfect"]) for totals in seen] == [(True, 0)]
    assert found.seed == 0


@pytest.mark.parametrize(("count", "trigger"), [(-1000, -100), (1000, 200)])
def test_counts_past_the_triggers_that_are_tried_go_with_the_nearest(monkeypatch, count, trigger):
    for module in (trial, exposure):
        monkeypatch.setattr(module, "true_counts", lambda dealt, _: np.full(len(dealt), count))
    generous = NINE_FIRST.bet.with_pays(30)
    assert exact.protect(generous, SHOE, cut=14, shoes=100).rows[0].trigger == trigger


@pytest.mark.parametrize(("bets", "triggers"), [(49, []), (50, [3])])
def test_a_trigger_must_be_reached_fifty_times_in_the_trial(bets, triggers):
    table = np.zeros((1, 1, 2, len(TRIGGERS)))
    table[0, 0, :, TRIGGERS.index(3)] = bets, 1.5
    plans = trial._best_plans(Candidate(None, None, (Tags.parse("4=1"),)), table)
    assert [plan.trigger for plan in plans if plan] == triggers


@pytest.mark.parametrize(("trigger", "frequency"), [(10**19, 0), (-(10**19), 1)])
def test_a_trigger_past_64_bits(trigger, frequency):
    count = {"tags": "9=-1", "trigger": trigger, "running_count": True}
    found = exact.simulate(NINE_FIRST.bet, SHOE, **count, shoes=5)
    assert found.bet_frequency.value == frequency


def test_returns_and_mean_squares_are_of_a_shoe_dealt_without_replacement():
    two_nines = Returns.of(bet_on("count(player.first_two.values, 9) == 2", pays=10), Tableau())
    counts = np.array([[4, 0, 0, 0, 0, 0, 0, 0, 0, 2]])
    assert two_nines.expected(counts) == pytest.approx([(10 - 14) / 15])
    assert two_nines.mean_squares(counts) == pytest.approx([(100 + 14) / 15])
    assert len(two_nines.expected(counts[:0])) == len(two_nines.mean_squares(counts[:0])) == 0


def test_a_check_takes_back_a_bet_that_the_guess_would_make():
    """Checked once in four times, a wrong bet is taken back four times over."""
    guesses, checked, weights = np.array([[0.5, -0.5], [-0.1, -0.5], [4, 0]])
    played = Scores(np.arange(2), np.ones(2), guesses, checked, weights).perfect_play()
    assert [each.tolist() for each in played] == [[0], [1 - 4], [0.5 - 4 * 0.5]]


def test_a_true_count_is_for_each_deck_unseen():
    dealt = dealt_shoes()
    nines_seen = 4 - dealt.unseen[:, 9].astype(float)
    found = trial.true_counts(dealt, Tags.parse("9=0.5"))
    assert found == pytest.approx(0.5 * nines_seen / (dealt.cards_unseen / 52))


def test_each_cut_bets_by_its_own_trigger():
    candidate = Candidate(Scorer(NINE_FIRST), None, ())
    pit = Pit((candidate,), Procedure.checked(SHOE.size, 0, 11, 1), cuts=(11, 20))
    always = ByCount(Tags.parse("9=1"), trigger=0)
    deep, shallow = exposure.Judging(pit, ((always, None),))(Piece(SHOE, "value", 5, 0, 0))
    assert (deep["bets"], shallow["bets"]) == (deep["coups"], 0)


def test_a_pay_is_rare_if_it_would_come_up_under_ten_times():
    half = ResultScorer(Returns.of(bet_on("player.first.color == 'red'"), Tableau()))
    assert [len(rare_pay_warnings(half, SHOE, bets)) for bets in (19, 20)] == [1, 0]


def test_a_rare_pay_that_adds_little_variance_is_not_warned_of():
    bet = bet_on("player.first.value == 9", "count(player.first_two.values, 8) == 2", pays=11)
    assert rare_pay_warnings(ResultScorer(Returns.of(bet, Tableau())), SHOE, bets=1000) == ()


@pytest.mark.parametrize(
    ("seconds_a_coup", "shoes", "most"), [(0.1, 10**6, 23_076), (20, 29, 17), (10**4, 5, 2)]
)
def test_costly_perfect_play_is_allowed_an_hour(monkeypatch, seconds_a_coup, shoes, most):
    """A deck has 10.4 coups. From 30 shoes up, only 15% of them are priced."""
    monkeypatch.setattr(returns, "COSTLY", 0)
    monkeypatch.setattr(Polynomial, "seconds_for", lambda *_: seconds_a_coup)
    with pytest.raises(InputError, match=f"shoes={most} or fewer"):
        scorer_for_perfect_play(NINE_FIRST, SHOE, "value", shoes)


def test_a_large_trigger_is_kept_whole():
    count = {"tags": "9=100 8=1", "running_count": True, "shoes": 20}
    reached, beyond = (exact.simulate(NINE_FIRST.bet, SHOE, **count, trigger=x) for x in (300, 405))
    assert reached.bet_frequency.value > beyond.bet_frequency.value == 0


@pytest.mark.parametrize(
    ("suggested", "edge", "tried"),
    [([], -0.5, [{}]), ([], 0, []), ([], 0.5, []), (["4=1"], -0.5, ["4=1"])],
)
def test_the_tags_that_a_trial_tries(monkeypatch, suggested, edge, tried):
    monkeypatch.setattr(trial, "suggested_tags", lambda *_: map(Tags.parse, suggested))
    found = trial.tags_to_try(None, SimpleNamespace(house_edge=edge))
    assert found == tuple(map(Tags.parse, tried))


def test_a_count_is_played_only_at_the_cuts_where_it_won():
    """The simpler tags never win. The others win a little, at the first cut alone."""
    simple, fuller = Tags.parse("4=1"), Tags.parse("4=1 5=2")
    table = np.zeros((2, 2, 2, len(TRIGGERS)))
    table[1, 0, :, TRIGGERS.index(3)] = 50, 0.5
    plans = trial._best_plans(Candidate(None, None, (simple, fuller)), table)
    assert plans == (ByCount(fuller, trigger=3), None)


@pytest.mark.parametrize(("gain", "chosen"), [(9, 0), (8.9, 1)])
def test_simpler_tags_are_chosen_if_they_win_nine_tenths_as_much(gain, chosen):
    tags = Tags.parse("4=1"), Tags.parse("4=1 5=2")
    table = np.zeros((2, 1, 2, len(TRIGGERS)))
    table[:, 0, :, TRIGGERS.index(3)] = (50, gain), (50, 10)
    (plan,) = trial._best_plans(Candidate(None, None, tags), table)
    assert plan.tags == tags[chosen]
