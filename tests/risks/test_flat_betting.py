"""`exact.risk` and its command."""

import csv
import io
from fractions import Fraction
from statistics import NormalDist

import pytest

import exact
from exact import Bet, InputError, Shoe
from tests import reference
from tests.helpers import bet_on, fraction, refused, run, run_json
from tests.risks.plain import assert_bounded, at_least, played

CARDS = "TT4456789"
WITH_A_FEE = Bet.parse("""
fee = "20%"
[random]
die = { 1 = 3, 4 = 1 }
[[line]]
when = "player.wins"
wins = "die"
[[line]]
when = "tie"
pays = "push"
""")


def test_a_hundred_banker_coups():
    found = exact.risk("banker", coups=100, rebate="10%", rolling="1.25%")
    assert round(found.ahead, 10) == Fraction("0.4473619380")
    assert round(found.rebate_cost, 8) == Fraction("0.42562263")
    assert found.rebate_share == found.rebate_cost / -found.mean
    assert found.rolling_share == found.rolling_cost / -found.mean
    assert (
        found.house_edge_after_deal == (-found.mean - found.rebate_cost - found.rolling_cost) / 100
    )
    assert found.rolling_cost == 100 * Fraction("0.0125") * exact.odds().player
    assert found.dead_chip_life == 1 / exact.odds().player


def test_the_edge_after_a_rolling_commission():
    edge = exact.risk("banker", coups=1, rolling="1.25%").house_edge_after_deal
    assert round(100 * edge, 8) == Fraction("0.50009752")
    break_even = exact.risk("banker", coups=1).break_even_rolling
    assert exact.risk("banker", coups=1, rolling=break_even).house_edge_after_deal == 0


def test_a_far_tail_beside_the_normal_approximation():
    data = run_json("risk", "banker", "--coups", 2000, "--result", 180, "--rebate", "10%")
    assert f"{data['at_least']['value']:.6e}" == "5.973816e-07"
    assert data["at_least"]["error"] < 1e-15
    assert data["at_least"]["method"] == "enumerated"
    assert f"{data['normal']['at_least']['value']:.2e}" == "6.16e-07"
    rough = data["normal"]["rebate_cost"]["value"]
    assert rough == pytest.approx(data["rebate_cost"]["value"], rel=1e-3)
    assert fraction(data["mean"]) == -2000 * exact.house_edge("banker")
    assert sum(band["probability"]["value"] for band in data["bands"]) == pytest.approx(1)


def test_the_normal_approximation_is_poor_on_a_side_bet():
    found = exact.risk("dragon-7", coups=100, result=300)
    assert (f"{float(found.at_least):.1e}", f"{found.normal.at_least:.1e}") == (
        "9.2e-05",
        "2.1e-07",
    )


def test_a_bankroll_and_a_goal():
    data = run_json("risk", "banker", "--bankroll", 20, "--goal", 10)
    assert round(data["reach_goal"]["value"], 8) == 0.56603818
    assert round(data["ruin"]["value"], 8) == 0.43396182
    assert round(data["mean_coups"]["value"], 5) == 242.23183


@pytest.mark.parametrize(
    "stops", [{}, {"bankroll": 70}, {"goal": 25}, {"bankroll": 70, "goal": 25}]
)
def test_a_layout_against_plain_play(stops):
    banker, player, tie = reference.odds(CARDS)
    nets = {19 - 3: banker, -23: player, 24: tie}
    floor = 23 - stops["bankroll"] if "bankroll" in stops else None
    chances, length = played(nets, 6, floor, stops.get("goal"))
    asked = {"coups": 6, "result": -10, "rebate": 0.1, "rolling": "2%"}
    found = exact.risk({"banker": 20, "tie": 3}, Shoe.parse(CARDS), **asked, **stops)
    assert found.distribution.chances == chances
    assert (found.mean, found.variance) == (found.distribution.mean, found.distribution.variance)
    assert found.at_least == at_least(chances, -10)
    assert found.rebate_cost == sum(-net * p for net, p in chances.items() if net < 0) / 10
    assert found.rolling_cost == length * (3 * banker + 23 * player) / 50
    assert found.mean_coups == length
    if stops:
        assert found.ruin == 1 - at_least(chances, floor or -1000)
        assert found.reach_goal == at_least(chances, stops.get("goal", 1000))


def test_fees_come_on_top_and_multipliers_keep_their_spread():
    banker, player, tie = reference.odds(CARDS)
    nets = {-12: banker, -2: tie, 8: player * 3 / 4, 38: player / 4}
    chances, _ = played(nets, 5, floor=12 - 30)
    found = exact.risk({WITH_A_FEE: 10}, Shoe.parse(CARDS), coups=5, bankroll=30)
    assert found.distribution.chances == chances
    assert found.house_edge == exact.house_edge(WITH_A_FEE, Shoe.parse(CARDS))
    with pytest.raises(InputError, match="cannot cover one coup, which needs 12"):
        exact.risk({WITH_A_FEE: 10}, coups=5, bankroll=11)


def test_the_edge_of_a_bet_that_is_not_always_offered_is_for_each_bet_made():
    bet = Bet.parse('offered_when = "player.natural"\n[[line]]\nwhen = "tie"\npays = "8"')
    assert exact.risk(bet, coups=3).house_edge == exact.house_edge(bet)


def test_streaks_of_wins_and_of_losses():
    banker, player, tie = reference.odds(CARDS)
    found = exact.risk("player", Shoe.parse(CARDS), coups=4, streak=4)
    assert (found.winning_streak, found.losing_streak) == (player**4, banker**4)
    found = exact.risk("player", Shoe.parse(CARDS), coups=3, streak=2)
    assert found.winning_streak == player**2 * (1 + banker + 2 * tie)


@pytest.mark.parametrize("coups", [3, 10**7])
@pytest.mark.parametrize(("bet", "net"), [("tie", 8), ("player", 0), ("dragon-7", -1)])
def test_a_certain_result(bet, net, coups):
    found = exact.risk(bet, Shoe.parse("0=20"), coups=coups, rebate="100%", result=0)
    assert (found.mean, found.variance) == (net * coups, 0)
    assert (found.ahead, found.at_least) == (net > 0, net >= 0)
    assert found.rebate_cost == max(-net * coups, 0)
    assert "Ending ahead" in str(found)
    assert exact.plot(found).axes


def test_a_bankroll_that_cannot_be_lost():
    found = exact.risk("banker", coups=500, bankroll=10**9)
    assert (found.ruin, found.mean_coups) == (0, 500)
    assert found.ahead == exact.risk("banker", coups=500).ahead


def test_a_chance_too_small_for_a_float_keeps_its_digits_in_every_format():
    right = exact.odds().banker ** 1000
    assert_bounded(exact.risk("banker", coups=1000, result=950).at_least, right, 1e-9)
    digits = f"{float(right * 10**339):.4f}"
    command = ("risk", "banker", "--coups", 1000, "--result", 950)
    assert float(run_json(*command)["at_least"]["decimal"].removesuffix("e-339")) == pytest.approx(
        float(digits), abs=1e-4
    )
    assert "e-337%" in run(*command).stdout
    rows = csv.DictReader(io.StringIO(run(*command, "--format", "csv").stdout))
    assert any(row["value"].endswith("e-339") for row in rows)


@pytest.mark.parametrize("suffix", ["md", "html", "xlsx", "csv"])
@pytest.mark.slow
def test_every_format_and_the_plot(tmp_path, suffix):
    out, plot = tmp_path / f"risk.{suffix}", tmp_path / "risk.svg"
    asked = ("--coups", 900, "--result", 8000, "--streak", 9, "--rebate", "5%", "--rolling", "1%")
    run("risk", "banker=10", *asked, "--out", out, "--plot", plot)
    assert out.stat().st_size
    assert "Normal approximation" in plot.read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("banker", "--coups 100, or both --bankroll and --goal"),
        ("banker --bankroll 5", "or both --bankroll and --goal"),
        ("banker --coups 0", "--coups is '0'. Use a whole number from 1 to 10,000,000"),
        ("banker=0 --coups 5", "Use an amount above 0"),
        ("banker --coups 5 --bankroll -3", "--bankroll is '-3'. Give a positive amount"),
        ("banker --coups 5 --goal 0", "--goal is '0'. Give a positive amount"),
        ("banker --coups 5 --goal 10%", "Give an amount of money"),
        ("banker --coups 5 --goal 5", "the most that 5 coups can win is 4.75"),
        ("banker player --bankroll 9 --goal 1", "no coup wins anything"),
        ("banker --coups 5 --rebate 10", "with its % sign"),
        ("banker --coups 5 --rolling 1", "with its % sign"),
        ("banker --coups 5 --bankroll 5 --streak 2", "without --bankroll and --goal"),
        ("banker=100.0001 tie=7 --coups 5000", "Use rounder stakes"),
        ("banker --bankroll 100000000 --goal 5", "a smaller --bankroll or --goal"),
    ],
)
def test_refusals(arguments, said):
    assert said in refused("risk", *arguments.split())


def test_the_edge_after_a_deal_is_for_each_unit_staked():
    plain = exact.risk({"banker": 20}, coups=5)
    assert plain.house_edge_after_deal == plain.house_edge == exact.house_edge("banker")
    deal = {"coups": 5, "rolling": "1%", "rebate": "10%"}
    one, twenty = (exact.risk({"banker": stake}, **deal) for stake in (1, 20))
    assert one.house_edge_after_deal == twenty.house_edge_after_deal


def test_the_share_of_a_rebate_in_a_long_session_with_a_stop():
    found = exact.risk("banker", coups=3000, bankroll=30, rebate="10%")
    share = found.rebate_cost.value / -found.mean.value
    assert found.rebate_share.value == pytest.approx(share)
    assert found.house_edge_after_deal.value == pytest.approx(found.house_edge * (1 - share))


@pytest.mark.parametrize(("pays", "wins"), [(11, True), (12, False), (13, False)])
def test_a_deal_is_a_share_of_a_win_only_if_the_house_wins(pays, wins):
    bet = bet_on("player.first.value == 9", pays=pays)
    found = exact.risk(bet, coups=2, rebate="10%", rolling="1%")
    shares = [found.break_even_rolling, found.rolling_share, found.rebate_share]
    assert [share is not None for share in shares] == [wins] * 3


def test_a_deal_of_nothing_costs_nothing():
    found = exact.risk("banker", coups=2, rebate=0, rolling="0%")
    assert (found.rebate_cost, found.rolling_cost) == (0, 0)


@pytest.mark.parametrize(
    ("deal", "usual", "doubtful"), [("rebate", "0.5", "0.51"), ("rolling", "0.05", "0.051")]
)
def test_a_large_share_needs_its_percent_sign(deal, usual, doubtful):
    assert getattr(exact.risk("banker", coups=1, **{deal: usual}).terms, deal) == Fraction(usual)
    with pytest.raises(InputError, match="%"):
        exact.risk("banker", coups=1, **{deal: doubtful})


def test_a_bankroll_of_one_stake_and_a_goal_of_every_coup_won():
    _, player, _ = reference.odds(CARDS)
    assert (
        exact.risk("player", Shoe.parse(CARDS), coups=2, bankroll=1, goal=2).reach_goal == player**2
    )


def test_the_normal_approximation_of_small_stakes():
    found = exact.risk({"banker": "0.01"}, coups=4)
    assert found.standard_deviation == pytest.approx(float(found.variance) ** 0.5)
    curve = NormalDist(float(found.mean), found.standard_deviation)
    assert found.normal.ahead == pytest.approx(1 - curve.cdf(0))


def test_the_repr_of_a_risk_leaves_out_its_long_parts():
    shown = repr(exact.risk("banker", coups=2))
    assert not any(name in shown for name in ("layout=", "quantiles=", "bands=", " _"))


def test_a_push_is_no_loss_in_a_streak_though_it_costs_the_fee():
    with_fee = exact.risk("multiplier-banker", coups=20, streak=5)
    plain = exact.risk("banker", coups=20, streak=5)
    assert f"{float(with_fee.losing_streak):.4%}" == "21.2903%"
    assert (with_fee.winning_streak, with_fee.losing_streak) == (
        plain.winning_streak,
        plain.losing_streak,
    )


@pytest.mark.parametrize("coups", [10, 600])
def test_equal_calls_give_equal_results_that_can_be_ordered_and_rounded(coups):
    first, second = (exact.risk({"banker": 100, "tie": 5}, coups=coups) for _ in range(2))
    assert first == second and first.layout == second.layout
    assert first != exact.risk({"banker": 100, "tie": 10}, coups=coups)
    assert 0.2 < first.ahead < Fraction(1, 2) and first.ahead <= second.ahead
    assert float(round(first.ahead, 3)) == round(float(first.ahead), 3)


def test_a_tiny_chance_is_still_above_zero():
    tiny = exact.risk("player", coups=2000, result=2000).at_least
    assert 0 < tiny < 1e-300 and tiny < exact.risk("player", coups=1999, result=1999).at_least


def test_the_result_after_a_deal_is_shown_and_marked_when_it_favours_the_bettor():
    dealt = exact.risk({"banker": 1000}, coups=10, rebate="20%", rolling="1%")
    assert dealt.mean_after_deal == dealt.mean + dealt.rebate_cost + dealt.rolling_cost > 0
    assert dealt.favours_bettor and "** BETTOR **" in str(dealt)
    long = exact.risk({"banker": 1000}, coups=10_000, rebate="20%")
    assert long.favours_bettor is False and "BETTOR" not in str(long)
    assert "Mean result after the deal" in str(long)


def test_dead_chips_are_shown_only_with_a_rolling_commission():
    assert "dead chip" not in str(exact.risk("banker", coups=10, rebate="10%"))
    assert "dead chip" in str(exact.risk("banker", coups=10, rolling="1%"))


def test_a_bankroll_covers_the_worst_loss():
    bet = Bet(
        "Triple", [exact.Line("Win", "player.wins", 3), exact.Line("Loss", "banker.wins", -3)]
    )
    with pytest.raises(InputError, match="cannot cover one coup, which needs 30"):
        exact.risk({bet: 10}, bankroll=29, coups=5)
    played = exact.risk({bet: 10}, bankroll=50, coups=5)
    assert played.distribution.nets[0] >= -50
    assert played.ruin == played.distribution.at_most(-21)
    assert played.dead_chip_life == 1 / (1 - exact.odds().player - exact.odds().tie * 2 / 3)
