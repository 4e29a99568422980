"""Logs with no cards, and the chance of the total winnings."""

import json
from fractions import Fraction
from itertools import product
from math import comb, prod

import numpy as np
import pytest

import exact
from tests.helpers import fraction, refused, run
from tests.logs.audit.made import fair_shoes, summary
from tests.logs.helpers import opened, tracked
from tests.made_logs import as_csv, total, winner

FRESH = exact.odds()
CHANCES = {"B": FRESH.banker, "P": FRESH.player, "T": FRESH.tie}
NETS = {
    "Banker": {"B": Fraction(19, 20), "P": -1, "T": 0},
    "Player": {"B": -1, "P": 1, "T": 0},
    "Tie": {"B": -1, "P": -1, "T": 8},
}
(COUPS,) = fair_shoes(1)
RESULTS = [winner(*coup)[0].upper() for coup in COUPS]


def rating(*rows):
    """Each row is a coup's number, its result, a bet and a stake."""
    paid = ([*row, float(row[3] * NETS[row[2]][row[1]])] for row in rows)
    return as_csv([["hand", "result", "bet", "stake", "net"], *paid])


@pytest.mark.parametrize(
    "text",
    [
        "".join(RESULTS),
        ",".join(RESULTS),
        " ".join(RESULTS),
        "\n".join(RESULTS),
        "\n".join("".join(RESULTS[at : at + 20]) for at in range(0, len(RESULTS), 20)),
        "".join(RESULTS).translate(str.maketrans("BPT", "庄闲和")),
        json.dumps([winner(*coup) for coup in COUPS]),
        json.dumps({"table": "A", "history": RESULTS}),
        json.dumps([{"shoe": 1, "results": RESULTS}]),
        json.dumps([{"id": n, "outcome": winner(*coup)} for n, coup in enumerate(COUPS)]),
        as_csv([["shoe", "results"], [1, "".join(RESULTS[:30])], [2, "".join(RESULTS[30:])]]),
        as_csv([["n", "zz"], *enumerate(RESULTS)]),
        as_csv([["player_score", "banker_score"], *([total(p), total(b)] for p, b in COUPS)]),
    ],
    ids=range(13),
)
def test_results_alone_are_tested_at_the_odds_off_the_top(text):
    result = tracked(text)
    assert [coup.winner[0].upper() for coup in result] == RESULTS and not result.causes
    assert result.next.banker == FRESH.banker and "has no cards" in result.warnings[0]
    banker = result.fairness.tests[0]
    assert banker.expected.value == pytest.approx(len(RESULTS) * float(FRESH.banker))
    assert {test.kind for test in result.fairness.tests} == {"result"}


def test_results_alone_can_be_suspect_and_the_verdict_is_no_all_clear():
    assert tracked("BP" * 60).fairness.suspect
    assert "but not all could be checked" in run("track", "-", "--summary", stdin="BPPT").stdout


def test_a_result_is_checked_against_the_totals():
    text = "player_score,banker_score,winner\n8,3,P\n4,4,T\n2,7,P\n0,9,B\n"
    assert [problem.coup for problem in tracked(text).problems] == [3]


def test_results_that_cannot_be_read():
    assert "does not say who won" in refused("track", "-", stdin="n,result\n1,1\n2,2\n3,1\n")
    assert "as a road does" in refused("track", "-", stdin="B,P,B,P\nB,,B,\n,,B,\n")


@pytest.mark.slow
def test_pays_are_checked_by_what_is_logged():
    rows = [["Banker", 19], ["Super 6", 240], ["Dragon 7", -20], ["Tie", 20], ["Player Pair", 220]]
    header = ["coup", "player_total", "banker_total", "stake", "bet", "net"]
    findings = tracked(as_csv([header, *([1, 2, 6, 20, *row] for row in rows)])).summary
    assert findings.causes == {"Tie was paid wrongly": 1} and findings.coups == 1
    assert findings.warnings[1].startswith("1 bet went unchecked")


def test_the_chance_is_that_of_every_way_the_coups_could_have_gone():
    stakes = [{"Banker": 100, "Tie": 10}, {"Player": 35}, {"Banker": 20, "Player": 5}, {"Tie": 7}]

    def won(results):
        both = zip(stakes, results, strict=True)
        return sum(
            stake * NETS[bet][result] for made, result in both for bet, stake in made.items()
        )

    rows = [(n, "BPTP"[n], *each) for n, made in enumerate(stakes) for each in made.items()]
    found = summary(rating(*rows))["total_winnings"]
    ways = {way: prod(map(CHANCES.get, way)) for way in product("BPT", repeat=4)}
    chance = sum(chance for way, chance in ways.items() if won(way) >= won("BPTP"))
    assert [fraction(found[key]) for key in ("actual", "chance_at_least")] == [won("BPTP"), chance]
    assert found["expected"]["value"] == pytest.approx(float(sum(won(x) * ways[x] for x in ways)))


def test_a_few_large_stakes_among_many_small_ones():
    results = "B" * 100 + "P" * 85 + "T" * 15 + "B" * 10 + "P" * 3 + "T" * 7
    rows = [(n + 1, x, "Banker", 100 if n < 200 else 2000) for n, x in enumerate(results)]
    found = tracked(rating(*rows)).summary.total_winnings

    def nets(coups, stake):
        ways = [(b, p) for b in range(coups + 1) for p in range(coups + 1 - b)]
        b, p, t = map(float, CHANCES.values())
        chances = [
            comb(coups, x) * comb(coups - x, y) * b**x * p**y * t ** (coups - x - y)
            for x, y in ways
        ]
        return np.array([stake * (19 * x - 20 * y) // 20 for x, y in ways]), np.array(chances)

    (small, of_small), (large, of_large) = nets(200, 100), nets(20, 2000)
    chance = of_small @ (small[:, None] + large >= 14_000) @ of_large
    assert (found.staked, found.actual) == (60_000, 14_000)
    assert found.chance_at_least.value == pytest.approx(chance, rel=1e-9)
    assert found.chance_at_least.error < 1e-9


def test_a_bet_that_is_not_always_offered_has_its_chance_given_that_it_was():
    coups = ["1,2 K 6,7 K", "2,9 K,2 3"]
    text = "shoe,player,banker,bet,stake\n" + "".join(f"{x},insurance-player,10\n" for x in coups)
    found = exact.track(opened(text)).summary.total_winnings
    price = exact.odds(bets="insurance-player").bets["insurance-player"]
    assert found.chance_at_least == price.distribution.at_least(found.actual / 10) < 1
