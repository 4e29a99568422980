"""Figures on each side of every threshold of a verdict."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from exact import Bet, Estimate
from exact.counting import verdicts
from exact.counting.verdicts import Finding, sample_warnings


def finding(*gains, error=0.01, house_edge=1):
    """A count that wins so much in 100 coups at cuts of 14, 26 and 52."""
    returns = SimpleNamespace(bet=Bet.load("tie"), warnings=())
    candidate = SimpleNamespace(
        scorer=SimpleNamespace(returns=returns),
        effects=SimpleNamespace(house_edge=house_edge, shoe=None),
        scores_results=False,
    )
    rows = []
    for cut, gain in zip((14, 26, 52), gains, strict=False):
        won = Estimate(gain, error, "simulated")
        rows.append(
            SimpleNamespace(cut=cut, gain_per_100_coups=won, perfect_gain_per_100_coups=won)
        )
    return Finding(candidate, rows, [{"bets": 0}])


@pytest.mark.parametrize(
    ("gain", "error", "verdict"),
    [
        (0.25, 0.05, "needs protection"),
        (0.25, 0.06, "cannot be judged"),
        (0.36, 0.06, "cannot be judged"),
        (0.38, 0.06, "needs protection"),
        (0.5, 0.125, "needs protection"),
        (0.24, 0.01, "is worth watching"),
        (0.05, 0.01, "is worth watching"),
        (0.04, 0.01, "needs no protection"),
    ],
)
def test_each_verdict(gain, error, verdict):
    found = finding(gain, error=error)
    assert found.advice().startswith(f"Tie {verdict}")
    assert found.needs_protection == (verdict == "needs protection")


def test_a_remedy_brings_the_gain_below_what_is_serious():
    assert "A cut card at 52 brings that down to about 0.10" in finding(0.5, 0.25, 0.1).advice()
    assert "At 52 it still wins about 0.25" in finding(0.5, 0.4, 0.25).advice()


def test_more_shoes_are_asked_for_only_if_they_are_needed(monkeypatch):
    monkeypatch.setattr(verdicts, "shoes_needed", lambda _: 500)
    assert sample_warnings([finding(0.5)], 500) == ()
    assert "shoes=500" in sample_warnings([finding(0.5)], 499)[0]


def test_a_fair_bet_does_not_favour_the_bettor():
    assert not finding(0.0, house_edge=0).needs_protection


def test_one_cut_is_not_named_again_as_a_remedy():
    assert ["still wins" in finding(*[0.5] * cuts).advice() for cuts in (1, 2)] == [False, True]


def test_an_error_is_shown_only_if_it_matters():
    assert "about 0.50 units" in finding(0.5, error=0.05).advice()
    assert "0.50 ± 0.06 units" in finding(0.5, error=0.06).advice()


def test_bets_rank_by_their_count_and_then_by_perfect_play():
    def rank(counted, perfect):
        found = finding(counted)
        found.rows[0].perfect_gain_per_100_coups = perfect and Estimate(perfect, 0.01, "simulated")
        return found.rank()

    assert rank(0.2, 0.3) > rank(0.1, 0.9) > rank(-0.1, 0.2) > rank(0.0, None)


@pytest.mark.parametrize(("needed", "advised"), [(41_433, 42_000), (991, 1000), (73, 73)])
def test_the_shoes_advised_are_the_most_that_any_row_needs(monkeypatch, needed, advised):
    monkeypatch.setattr(verdicts, "shoes_needed", lambda totals: totals["needs"])
    findings = [
        replace(finding(0.5), totals=[{"bets": 0, "needs": needs} for needs in by_cut])
        for by_cut in ([20], [20, needed])
    ]
    findings[0].candidate.scorer.returns.bet = Bet.load("banker")
    (warning,) = sample_warnings(findings, 10)
    assert warning.endswith(f"shoes={advised}.")


@pytest.mark.parametrize(("gain", "verdict"), [(0.05, "worth watching"), (0.04, "no protection")])
def test_perfect_play_alone_can_make_a_bet_worth_watching(gain, verdict):
    found = finding(0.0)
    found.rows[0].perfect_gain_per_100_coups = Estimate(gain, 0.01, "simulated")
    assert verdict in found.advice()
