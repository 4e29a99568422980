"""The odds after earlier results, against dealing coup after coup."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import perm
from random import Random

import pytest

import exact
from exact import Shoe
from tests import reference
from tests.helpers import bet_on, chances, random_rules, refused, run, run_json, tableau_of

SIDES = ("banker", "player", "tie")


@cache
def dealt_after(cards, results, rules=reference.PUNTO_BANCO):
    """The chance that the results come, in this order, and then each coup."""
    coups = reference.coups(cards, rules=rules)
    if not results:
        return Counter(coups)
    left = Counter()
    for (player, banker), chance in coups.items():
        if reference.winner(player, banker)[0] == results[0].lower():
            left[tuple(sorted((Counter(cards) - Counter(player + banker)).elements()))] += chance
    found = Counter()
    for rest, chance in left.items():
        for coup, later in dealt_after(rest, results[1:], rules).items():
            found[coup] += chance * later
    return found


def share(dealt, holds):
    return sum(chance for coup, chance in dealt.items() if holds(*coup)) / dealt.total()


def plain_odds(*arguments):
    dealt = dealt_after(*arguments)
    return tuple(share(dealt, lambda *c, side=side: reference.winner(*c) == side) for side in SIDES)


@pytest.mark.parametrize(
    ("cards", "results"),
    [
        ("TTTTTT335599", "B"),
        pytest.param("TTTTA2356789", "B", marks=pytest.mark.slow),
        ("TTTTTT44444499999999", "BP"),
        ("TTTTTTTTT333333377", "TT"),
        pytest.param("T" * 14 + "4" * 9 + "7" * 8, "BPTB", marks=pytest.mark.slow),
        ("TTTT88889999", "B"),
        ("T88889999", "P"),  # too few cards for two long coups, but none can come
    ],
)
def test_small_shoes(cards, results):
    assert chances(exact.odds(Shoe.parse(cards), after=results)) == plain_odds(cards, results)


@pytest.mark.slow
def test_a_long_run_whose_orderings_pass_64_bits():
    cards = "T" * 40 + "4" * 40
    assert chances(exact.odds(Shoe.parse(cards), after="BPT" * 4)) == plain_odds(cards, "BPT" * 4)


@pytest.mark.slow
def test_the_order_of_the_results_does_not_matter():
    cards = "T" * 14 + "3" * 8 + "8" * 2
    for order in map("".join, permutations("BPT")):
        assert chances(exact.odds(Shoe.parse(cards), after=order)) == plain_odds(cards, order)


@pytest.mark.slow
def test_other_drawing_rules():
    cards, rules = "TTTTTTTT2222255555", random_rules(Random(3))
    found = exact.odds(Shoe.parse(cards), after="PB", tableau=tableau_of(rules))
    assert chances(found) == plain_odds(cards, "PB", rules)


@pytest.mark.slow
def test_bets_on_values_and_on_ranks():
    cards = "TTJKKK444777"
    dealt = dealt_after(cards, "B")
    found = exact.odds(Shoe.parse(cards), after="B", bets=["player-pair", "big"]).bets
    assert found["player-pair"].hit_frequency == share(dealt, lambda p, b: p[0] == p[1])
    assert found["big"].hit_frequency == share(dealt, lambda p, b: len(p + b) > 4)


@pytest.mark.parametrize(
    "condition",
    [
        "player.first.rank == player.second.rank and same(player.cards.suits)",
        "player.first.suit == banker.first.suit",
        "player.first == 'Kh'",
        "'4s' in cards and banker.wins",
        "same(banker.cards.suits) and pattern(player.cards.ranks) == '2' and player.wins",
    ],
)
def test_bets_on_suits(condition):
    cards = ("Kh",) * 4 + ("Ks", "Th") + ("4s",) * 3 + ("4h",) * 3
    right = share(
        dealt_after(cards, "B"), lambda *coup: reference.evaluate(condition, reference.words(*coup))
    )
    found = exact.odds(Shoe.parse(" ".join(cards)), after="B", bets=bet_on(condition))
    assert 0 < found.bets["Bet"].hit_frequency == right


@pytest.mark.slow
def test_a_game_in_which_player_starts_with_a_card():
    cards = "TTT2255689"
    ways = Counter()
    for first in set(permutations(cards, 5)):
        player, banker = reference.play(("7", *first))
        if reference.winner(player, banker) == "banker":
            rest = list((Counter(cards) - Counter(player[1:] + banker)).elements())
            ways[tuple(sorted(rest))] += _ways_to_draw(cards, first)
    found = Counter()
    for rest, weight in ways.items():
        deals = list(permutations(rest, 5))
        for second in deals:
            found[reference.winner(*reference.play(("7", *second)))] += Fraction(weight, len(deals))
    odds = exact.odds(Shoe.parse(cards), after="B", tableau=exact.Tableau(player_starts_with="7"))
    assert chances(odds) == tuple(found[side] / found.total() for side in SIDES)


def _ways_to_draw(cards, drawn):
    left, ways = Counter(cards), 1
    for card in drawn:
        ways *= left[card]
        left[card] -= 1
    return ways


def test_eight_decks():
    assert round(exact.odds(after="B").banker, 12) == Fraction("0.458596250690")
    assert round(exact.odds(after="player").banker, 12) == Fraction("0.458597434751")
    assert round(exact.odds(after=["tie"]).tie, 12) == Fraction("0.095138023888")


@pytest.mark.slow
def test_two_results_from_eight_decks_fit_the_chain_rule():
    """Banker, Player, Tie is as likely as Banker, Tie, Player."""
    after_banker = exact.odds(after="B")
    one_way = after_banker.player * exact.odds(after="BP").tie
    assert one_way == after_banker.tie * exact.odds(after="TB").player


@pytest.mark.slow
def test_a_huge_shoe_against_dealing_one_coup_and_then_another():
    shoe = Counter({"T": 3 * 10**9, "4": 10**9 + 1, "7": 10**9 + 2})
    found = Counter()
    for (player, banker), chance in reference.coups(shoe).items():
        if reference.winner(player, banker) == "banker":
            later = reference.odds(shoe - Counter(player + banker))
            found.update({side: chance * each for side, each in zip(SIDES, later, strict=True)})
    expected = tuple(found[side] / found.total() for side in SIDES)
    assert chances(exact.odds(Shoe.from_counts(shoe), after="B")) == expected


def test_with_replacement_results_tell_nothing():
    shoe = Shoe.decks("inf")
    after = exact.odds(shoe, after="B" * 50, bets="perfect-pair")
    assert chances(after) == chances(exact.odds(shoe))
    assert after.bets["perfect-pair"].house_edge == exact.house_edge("perfect-pair", shoe)


def test_the_command():
    data = run_json("odds", "--after", "banker", "--commission", "4%")
    assert data["after"] == ["banker"]
    edge = exact.odds(after="B").player - exact.odds(after="B").banker * Fraction(24, 25)
    assert Fraction(data["bets"]["banker"]["house_edge"]["exact"]) == edge
    assert "45.8596250690%" in run("odds", "--after", "B").stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--after BBB", "use 'exact simulate BET --after RESULTS'"),
        ("--after " + "BP" * 500 + " --decks 1000", "would take too long"),
        ("--after BX", "'BX' is not a result"),
        ("--after B --shoe 0=30", "cannot give these results"),
        ("--after B --shoe 0=30 --replace", "cannot give these results"),
        ("--after BB --shoe TTT444", "6 cards cannot deal 3 coups"),
        ("--after B --shoe TTTT44449", "the next coup can run out of cards"),
        ("--after B --bet perfect-pair --shoe 0=9,4=9", "Perfect Pair: "),
    ],
    ids=lambda text: text[:40],
)
def test_refusals(arguments, said):
    assert said in refused("odds", *arguments.split())


def test_combinations_are_of_six_cards_a_coup():
    assert exact.odds(Shoe.parse("0=30"), after="T").combinations.total == perm(30, 12)


def test_results_that_use_up_the_whole_shoe():
    assert "can run out of cards" in refused("odds", "--after", "TT", "--shoe", "0=12")
