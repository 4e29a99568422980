"""The chance of a win at stakes that vary, beside plain sums of coups."""

import random
import statistics
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import exact
from exact.risks import winnings
from tests.risks.plain import assert_bounded, at_least

EIGHT_DECKS = exact.Shoe.decks(8)


def chance(names, stakes, won, shoe=EIGHT_DECKS):
    bets = [exact.Bet.load(name) for name in names]
    rows = {tuple(map(Fraction, row)): count for row, count in stakes.items()}
    return winnings.chance_of_winning(bets, rows, Fraction(won), shoe, exact.Tableau())


def main_bets_summed(stakes, shoe=EIGHT_DECKS):
    """The chance of each total, for rows of stakes on Banker and Tie."""
    odds = exact.odds(shoe)
    totals = {Fraction(0): Fraction(1)}
    for (banker, tie), count in stakes.items():
        coup = [
            (Fraction(19, 20) * banker - tie, odds.banker),
            (-banker - tie, odds.player),
            (8 * tie, odds.tie),
        ]
        for _ in range(count):
            before, totals = totals, Counter()
            for total, so_far in before.items():
                for net, its_chance in coup:
                    totals[total + net] += so_far * its_chance
    return totals


def test_two_sizes_of_stake():
    found = chance(["banker"], {(100,): 200, (2000,): 20}, 15_000)
    assert f"{found:.4%}" == "3.0899%"
    assert found.error < 1e-9


@pytest.mark.parametrize("method", ["exact", "lattice", "blurred"])
@pytest.mark.parametrize("seed", range(4))
def test_each_method_against_a_plain_sum(monkeypatch, seed, method):
    draw = random.Random(seed)
    stakes = {(draw.randint(1, 9), draw.choice([0, 0, 1, 2])): draw.randint(1, 3) for _ in range(3)}
    if method != "exact":
        monkeypatch.setattr(winnings, "MOST_EXACT_COUPS", 0)
    if method == "blurred":
        monkeypatch.setattr(winnings, "MOST_FREQUENCIES", 500)
    totals = main_bets_summed(stakes)
    results = sorted(totals)
    for won in [results[0] - 1, results[0], *draw.sample(results, 3), results[-1], results[-1] + 1]:
        found = chance(["banker", "tie"], stakes, won)
        assert isinstance(found, Fraction) or method != "exact"
        assert_bounded(found, at_least(totals, won), None if method == "blurred" else 1e-5)


@pytest.mark.parametrize("won", [-300, 0, 180, 900, 1899])
def test_flat_stakes_agree_with_risk_in_the_far_tail_too(won):
    flat = exact.risk("banker", coups=2000, result=won).at_least
    found = chance(["banker"], {(1,): 2000}, won)
    assert f"{found:.5e}" == f"{flat:.5e}"


@pytest.mark.slow
def test_thousands_of_different_stakes_get_a_tight_bound():
    stakes = np.random.default_rng(0).integers(100, 500_000, 3000) / 100
    rows = Counter((Fraction(str(stake)),) for stake in stakes)
    found = chance(["player"], rows, 100_000)
    odds = exact.odds()
    mean = float(odds.player - odds.banker)
    deviation = np.sqrt((1 - float(odds.tie) - mean**2) * (stakes**2).sum())
    bell = statistics.NormalDist(mean * stakes.sum(), deviation)
    assert found.value == pytest.approx(1 - bell.cdf(100_000), abs=2e-4)
    assert found.error < 2e-3 * found.value


@pytest.mark.slow
def test_one_odd_stake_among_many_round_ones():
    odds, flat = exact.odds(), exact.risk({"banker": 100}, coups=140).distribution
    nets = {Fraction("95.0095"): odds.banker, Fraction("-100.01"): odds.player, 0: odds.tie}
    right = sum(its_chance * flat.at_least(1000 - net) for net, its_chance in nets.items())
    assert_bounded(chance(["banker"], {(100,): 140, ("100.01",): 1}, 1000), right, 0.01)


@pytest.mark.slow
def test_a_loss_beyond_the_stake():
    one = exact.odds(bets="cow-cow-banker").bets["cow-cow-banker"].distribution
    right = (5 * (30 @ one) + 20 * (2 @ one)).at_least(-150)
    assert_bounded(chance(["cow-cow-banker"], {(5,): 30, (20,): 2}, -150), right, 1e-6)


def test_no_stakes_win_nothing():
    assert [chance(["banker"], {}, won) for won in (0, 1)] == [1, 0]


def test_a_bet_that_was_made_was_offered():
    bet = exact.Bet.parse('offered_when = "player.initial == 5"\n[[line]]\nwhen = "tie"\npays = 8')
    given = exact.odds(given="player.initial == 5")
    assert chance([bet], {(1,): 2}, 16) == given.tie**2
    assert (
        chance([bet, "player"], {(1, 20): 1, (0, 1): 1}, 20) == given.player * exact.odds().player
    )


@pytest.mark.slow
def test_a_loss_larger_than_expected_gets_as_tight_a_bound_as_a_win():
    draw = random.Random(0)
    stakes = Counter((draw.randint(1, 1000),) for _ in range(100))
    assert chance(["banker"], stakes, -2000).error < 1e-3
