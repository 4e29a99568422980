"""Whether a shoe looks fair: what is caught, what is expected, and how seldom a fair log is."""

import random
from fractions import Fraction
from itertools import permutations
from math import comb

import numpy as np
import pytest

import exact
from exact.logs import fairness as method
from tests import reference
from tests.helpers import DECK, run
from tests.logs.audit.made import fair_shoes, log_of, played, shuffled, summary
from tests.logs.helpers import opened, tracked
from tests.made_logs import as_csv


def by_name(fairness):
    return {test.name: test for test in fairness.tests}


def suspects(fairness):
    return {test.name for test in fairness.tests if test.suspect}


def only_banker_wins(coups):
    cards, found, shuffle = shuffled(1), [], random.Random(1).shuffle
    while len(found) < coups:
        shuffle(cards)
        player, banker = reference.play(cards)
        if reference.winner(player, banker) == "banker":
            found.append((player, banker))
            cards = cards[len(player) + len(banker) :]
    return found


def test_banker_wins_every_coup_and_the_status_stays():
    text = log_of([only_banker_wins(81)])
    fairness = summary(text)["fairness"]
    banker = fairness["tests"][0]
    assert fairness["suspect"] and banker["suspect"]
    assert (banker["name"], banker["trials"], banker["observed"]) == ("Banker", 81, 81)
    assert banker["expected"]["method"] == "enumerated"
    assert "SUSPECT: Banker (too often)" in run("track", "-", stdin=text).stdout
    assert "SUSPECT" in run("track", "-", "--format", "csv", stdin=text).stderr


def test_no_eights_or_nines():
    short = [card for card in DECK * 8 if card[0] not in "89"]
    shoes = [played(shuffled(seed, short)) for seed in range(21)]
    fairness = tracked(log_of(shoes)).fairness
    assert {"Cards worth 8", "Cards worth 9"} <= suspects(fairness)
    assert by_name(fairness)["Cards worth 8"].observed == 0


def test_one_shoe_dealt_five_times():
    (shoe,) = fair_shoes(1)
    fairness = tracked(log_of([shoe] * 5)).fairness
    cards = sum(len(player + banker) for player, banker in shoe)
    assert "Repeats of 16+ cards" in suspects(fairness)
    starts = [(repeat.coup, repeat.earlier_coup) for repeat in fairness.repeats]
    assert starts == [(again * len(shoe) + 1, 1) for again in range(1, 5)]
    assert fairness.repeats[-1].cards == cards


def test_a_slug_that_falls_into_other_coups_at_another_table():
    first = shuffled(1)
    rest = list(DECK * 8)
    for card in first[101:131]:
        rest.remove(card)
    rest = shuffled(2, rest)
    at_tables = zip(played(first), played(rest[:202] + first[101:131] + rest[202:]), strict=False)
    rows = [
        [table, " ".join(player), " ".join(banker)]
        for pair in at_tables
        for table, (player, banker) in zip("xy", pair, strict=True)
    ]
    fairness = tracked(as_csv([["table", "player", "banker"], *rows])).fairness
    (repeat,) = fairness.repeats
    assert fairness.suspect and 30 <= repeat.cards < 35
    assert (repeat.earlier_coup % 2, repeat.coup % 2) == (1, 0)


def test_repeats_are_found_when_the_cards_run_over():
    rows = [(" ".join(player), " ".join(banker)) for player, banker in fair_shoes(1)[0] * 3]
    fairness = exact.track(rows).fairness
    assert suspects(fairness) == {"Repeats of 16+ cards"}
    assert any("run over" in limit for limit in fairness.limits)


def test_a_long_log_is_searched_in_blocks(monkeypatch):
    monkeypatch.setattr(method, "MOST_COUPS", 4000)
    monkeypatch.setattr(method, "_SLICE", 1000)
    shoes = fair_shoes(60)
    (repeat,) = tracked(log_of([*shoes, shoes[-2]])).fairness.repeats
    before = sum(map(len, shoes))
    assert repeat.coup in (before, before + 1)  # the card before may match by chance
    assert repeat.coup - repeat.earlier_coup == len(shoes[-1]) + len(shoes[-2])


def test_a_shoe_of_one_value_may_repeat():
    assert not exact.track([("K K K", "K K K")] * 50, exact.Shoe.parse("K=400")).fairness.suspect


def test_missing_suits_and_ranks():
    no_clubs = [card for card in DECK * 8 if card[1] != "c"]
    assert "Clubs" in suspects(tracked(log_of([played(shuffled(0, no_clubs))])).fairness)
    no_kings = [card for card in DECK * 8 if card[0] != "K"]
    shoes = [played(shuffled(seed, no_kings)) for seed in range(3)]
    assert "K among tens" in suspects(tracked(log_of(shoes)).fairness)


@pytest.mark.parametrize(
    ("results", "name"), [("B" * 60, "Banker"), ("BP" * 40, "Same as the last")]
)
def test_results_with_no_cards(results, name):
    rows = [["player", "banker", "result"], ["9 K", "2 3", "P"], ["K 8", "4 5", "B"]]
    fairness = tracked(as_csv(rows + [["", "", result] for result in results])).fairness
    assert name in suspects(fairness)
    assert by_name(fairness)["Tie"].trials == len(results) + 2
    assert by_name(fairness)["Cards worth 0"].trials == 8


def test_expected_is_the_sum_of_each_coups_exact_chances():
    (shoe,) = fair_shoes(1)
    result = exact.track(opened(log_of([shoe])), bets=["lucky-6", "perfect-pair"])
    tests = by_name(result.fairness)
    odds = [coup.odds for coup in result]
    first_line = odds[0].bets["lucky-6"].lines[0]
    exactly = {
        "Banker": sum(each.banker for each in odds),
        "Lucky 6": sum(each.bets["lucky-6"].hit_frequency for each in odds),
        "Perfect Pair": sum(each.bets["perfect-pair"].hit_frequency for each in odds),
        f"Lucky 6: {first_line.name}": sum(x.bets["lucky-6"].lines[0].probability for x in odds),
    }
    for name, value in exactly.items():
        assert abs(Fraction(tests[name].expected.value) - value) <= tests[name].expected.error
    sixes = [b for p, b in shoe if reference.total(b) == 6 > reference.total(p)]
    assert tests["Lucky 6"].observed == len(sixes) > 0
    cards = [card for player, banker in shoe for card in player + banker]
    assert tests["Hearts"].observed == sum(card[1] == "h" for card in cards)
    assert tests["Cards worth 0"].observed == sum(card[0] in "TJQK" for card in cards)


def test_no_bias_is_seen_over_every_deal_of_a_small_shoe():
    """Which cards are dealt depends on those before them. A test that ignored that would fail."""
    cards = ["Ks", "Qh", "Ks", "3d", "3s", "8c"]
    shoes = [[reference.play(order)] for order in permutations(cards)] * 8
    fairness = tracked(log_of(shoes), exact.Shoe.parse(" ".join(cards))).fairness
    assert [test.chance_at_most for test in fairness.tests if test.kind == "card"] == [1] * 18


def test_no_more_cards_are_expected_than_the_shoes_held():
    no_sixes = [card for card in DECK * 8 if card[0] != "6"]
    sixes = by_name(tracked(log_of(played(shuffled(n, no_sixes)) for n in range(4))).fairness)
    sixes = sixes["Cards worth 6"]
    assert sixes.expected.value == pytest.approx(sixes.trials / 13) and sixes.expected.value < 128
    assert sixes.suspect


def test_expected_cards_are_by_each_shoes_own_start():
    first = played(shuffled(0, [card for card in DECK * 8 if card[0] != "6"]))
    log, short = (
        log_of([first, [(("9s", "Ks"), ("6s", "2s"))]]),
        exact.Shoe.decks(8).without("6=32"),
    )
    fairness = exact.track(opened(log), short, later_shoes=exact.Shoe.decks(8)).fairness
    assert by_name(fairness)["Cards worth 6"].expected.value == pytest.approx(4 / 13)


def test_cards_that_all_come_but_too_early():
    def stacked(seed):
        cards = shuffled(seed)
        eights = [card for card in cards if card[0] == "8"]
        others = [card for card in cards if card[0] != "8"]
        return played(shuffled(seed, eights + others[:100]) + others[100:], cut=6)

    said = str(tracked(log_of(map(stacked, range(4)))).summary)
    assert "Cards worth 8 (too early in the shoe)" in " ".join(said.split())


def test_a_bet_that_hits_too_often():
    shoes = [[coup] for shoe in fair_shoes(5) for coup in shoe]
    pairs = [[(p, b)] for shoe in fair_shoes(15, 1) for p, b in shoe if p[0][0] == p[1][0]]
    log = opened(log_of(shuffled(0, shoes + pairs)))
    assert "Player Pair" in suspects(exact.track(log, bets="player-pair").fairness)


def test_a_bet_is_not_tested_on_the_coups_that_happen_to_show_enough():
    def blurred(hand):
        return [str(reference.value(card)) for card in hand]

    coups = [(blurred(p), blurred(b)) for shoe in fair_shoes(5) for p, b in shoe]
    fairness = exact.track(coups, exact.Shoe.decks("inf"), bets="player-pair").fairness
    assert "Player Pair" not in by_name(fairness)
    assert any("Player Pair is not tested" in limit for limit in fairness.limits)


def test_what_a_short_log_cannot_tell():
    assert "too short to tell" in exact.track([("9 K", "2 3")]).fairness.limits[0]
    (limit,) = tracked(log_of(fair_shoes(1))).fairness.limits
    assert limit.startswith("Banker would have to win 6")


@pytest.mark.parametrize("trials", [1, 5, 20, 81, 400])
@pytest.mark.parametrize("chance", [Fraction(1, 5000), Fraction(1, 13), Fraction(11, 24)])
def test_the_bound_holds_for_every_count(trials, chance):
    counts = range(trials + 1)
    chances = [comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in counts]
    weights = [method.evidence(k, float(trials * chance), trials) for k in counts]
    so_far = 0
    for weight, its_chance in sorted(zip(weights, chances, strict=True), reverse=True):
        so_far += its_chance
        assert so_far <= method.chance_at_most(weight, tests=1)


def test_the_bound_holds_for_one_who_stops_when_it_suits():
    """The exact chance of ever reaching 1 in 20, by following every path."""
    chance, alive, crossed = 0.4586, np.ones(1), 0.0
    for trials in range(1, 200):
        alive = np.convolve(alive, [1 - chance, chance])
        weights = [method.evidence(k, trials * chance, trials) for k in range(trials + 1)]
        stops = np.array(weights) >= np.log(20)
        crossed += alive[stops].sum()
        alive[stops] = 0
    assert 0 < crossed <= 1 / 20


def test_fair_shoes_pass_even_with_their_order_lost():
    shoes = fair_shoes(40)
    assert not tracked(log_of(shoes)).fairness.suspect
    in_order = [[(sorted(p), sorted(b)) for p, b in shoe] for shoe in shoes]
    assert not tracked(log_of(in_order), card_order="lost").fairness.suspect


@pytest.mark.slow
@pytest.mark.parametrize(("coups", "logs"), [(2, 1000), (10, 1000), (80, 1000), (800, 200)])
def test_at_most_one_fair_log_in_a_thousand_is_suspect(coups, logs):
    chances = []
    for seed in range(logs):
        shoes = [shoe[:coups] for shoe in fair_shoes(max(1, coups // 80), f"{coups} {seed}")]
        fairness = exact.track(opened(log_of(shoes)), bets=["dragon-7", "lucky-6"]).fairness
        chances.append(min(test.chance_at_most for test in fairness.tests))
    for one_in in (10, 100, 1000):
        assert sum(chance <= Fraction(1, one_in) for chance in chances) <= logs // one_in


@pytest.mark.slow
def test_a_long_fair_log_shows_no_drift():
    """A small error in the expected counts would grow with the log."""
    fairness = exact.track(opened(log_of(fair_shoes(2500))), bets="lucky-6").fairness
    assert all(test.chance_at_most > Fraction(1, 10) for test in fairness.tests)
