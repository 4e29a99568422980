"""Bets on suits, with fees, draws, large losses and a card from outside, in every method."""

import random
from fractions import Fraction
from functools import cache
from itertools import permutations
from statistics import mean, stdev

import numpy as np
import pytest

import exact
from exact import Bet, InputError, Shoe
from exact.counting import wager
from tests import reference
from tests.counting.plain import plain_coups, subsets
from tests.helpers import DECK, refused, run

CARDS = ("7h", "7h", "7s", "Kh", "Kd", "2d", "4s", "Th")
DICE = """
fee = "10%"
[random]
die = { 1 = 2, 5 = 1 }
[[line]]
when = "banker.wins"
wins = "die"
"""
KNOCKOUT = """
[[line]]
when = "player.wins"
pays = 6
[[line]]
when = "banker.wins"
wins = "-margin"
"""
RED_HAND = """
[[line]]
when = "all(c.color == 'red' for c in player.cards)"
pays = 5
"""
SEVEN_UP = """
player_starts_with = "7"
[[line]]
when = "player.wins and banker.first.suit == 'h'"
pays = 3
"""
TWINS = """
[[line]]
when = "player.first == player.second"
pays = 30
"""


def dice(player, banker):
    won = Fraction(7, 3) if reference.winner(player, banker) == "banker" else -1
    return (won - Fraction(1, 10)) / Fraction(11, 10)


def knockout(player, banker):
    lead = reference.total(player) - reference.total(banker)
    return 6 if lead > 0 else lead or -1


def red_hand(player, banker):
    return 5 if all(card[1] in "hd" for card in player) else -1


def seven_up(player, banker):
    return 3 if reference.winner(player, banker) == "player" and banker[0][1] == "h" else -1


def twins(player, banker):
    return 30 if player[0] == player[1] else -1


# Each bet's file, its mean net on a coup (None if not offered), and any card from outside.
BETS = {
    "dice": (DICE, dice, ()),
    "knockout": (KNOCKOUT, knockout, ()),
    "red hand": (RED_HAND, red_hand, ()),
    "seven up": (SEVEN_UP, seven_up, ("7",)),
    "twins": (TWINS, twins, ()),
}


@cache
def offered_and_gain(name, unseen):
    _, net, outside = BETS[name]
    nets = [net(*reference.play(outside + deal)) for deal in permutations(unseen, 6)]
    made = [each for each in nets if each is not None]
    return Fraction(len(made), len(nets)), sum(made, Fraction(0)) / len(nets)


TAGS = {
    "red=1 black=-1": lambda card: 1 if card[1] in "hd" else -1,
    "7h=-1 K=2 4s=1": lambda card: {"7h": -1, "Kh": 2, "Kd": 2, "4s": 1}.get(card, 0),
    "T=1 7=-1": lambda card: {0: 1, 7: -1}.get(reference.value(card), 0),
}


@pytest.mark.parametrize(
    "tags", [pytest.param(tags, marks=[pytest.mark.slow] * ("7h" in tags)) for tags in TAGS]
)
@pytest.mark.parametrize("name", BETS)
def test_a_count_against_every_subset(name, tags):
    bet, tag, trigger = Bet.parse(BETS[name][0]), TAGS[tags], -26 if "red" in tags else 1
    final = sum(map(tag, CARDS)) if sum(map(tag, DECK)) else 0
    counted = exact.count(bet, Shoe.parse(CARDS), tags=tags, trigger=trigger, left=[6, 7])
    for found in counted.depths:
        frequency = gain = 0
        for unseen, chance in subsets(CARDS, found.left).items():
            if 52 * (final - sum(map(tag, unseen))) >= trigger * found.left:
                offered, net = offered_and_gain(name, unseen)
                frequency += chance * offered
                gain += chance * net
        assert (found.bet_frequency, found.gain) == (frequency, gain) and frequency > 0


@pytest.mark.parametrize("toml", [DICE, KNOCKOUT, RED_HAND.replace("cards", "first_two")])
def test_perfect_play_against_every_subset(toml):
    bet = Bet.parse(toml)
    (found,) = exact.count(bet, Shoe.parse(CARDS), perfect=True, left=6).depths
    gains = {x: -exact.house_edge(bet, Shoe.parse(x)) for x in subsets(CARDS, 6)}
    assert 0 < found.gain == sum(p * max(0, gains[x]) for x, p in subsets(CARDS, 6).items())


@pytest.mark.parametrize(
    ("name", "costly"),
    [*((name, True) for name in BETS), ("dice", False), ("knockout", False), ("twins", False)],
)
@pytest.mark.slow
def test_simulation_against_real_results(monkeypatch, name, costly):
    monkeypatch.setattr(wager.Wager, "is_costly", costly)
    toml, net, outside = BETS[name]
    cards, rng, tag = list(CARDS * 3), random.Random(0), TAGS["red=1 black=-1"]
    won = []
    for _ in range(3000):
        coups = plain_coups(rng.sample(cards, len(cards)), 1, 5, 0, outside)
        nets = [net(*hands) for _, left, *hands in coups if -sum(map(tag, left)) >= -9]
        won.append([float(each) for each in nets if each is not None])
    count = {"tags": "red=1 black=-1", "trigger": -9, "running_count": True}
    dealing = {"burn": 1, "cut": 5, "extra_coups": 0, "shoes": 3000}
    found = exact.simulate(Bet.parse(toml), Shoe.parse(cards), **count, **dealing)
    assert found.scores_results == costly
    bets = found.bet_frequency.value * found.coups_per_shoe.value
    for value, total in ((bets, len), (found.gain_per_shoe.value, sum)):
        sample = list(map(total, won))
        assert abs(value - mean(sample)) < 4 * stdev(sample) * (2 / 3000) ** 0.5


@pytest.mark.parametrize("name", ["dice", "knockout", "twins"])
def test_betting_on_every_coup_wins_the_edge(name):
    bet, shoe = Bet.parse(BETS[name][0]), Shoe.decks(2)
    found = exact.simulate(bet, shoe, shoes=2000)
    priced = exact.odds(shoe, bets=bet).bets[bet.key]
    # The cut card moves the edge a little.
    assert abs(found.advantage.value + priced.house_edge) < 4 * found.advantage.error + 0.002
    assert found.bet_frequency.value == pytest.approx(float(priced.offered), abs=0.004)


def test_the_spread_counts_a_random_pay_in_full():
    """The mean pay of 7/3, in place of the die, would give a mean square of about 2.4."""
    bet = Bet.parse(DICE)
    (row,) = exact.protect(bet, Shoe.decks(2), cut=20, shoes=1500).rows
    priced = exact.odds(Shoe.decks(2), bets=bet).bets[bet.key]
    assert row.bet_frequency.value > 0.99
    assert row.standard_deviation.value == pytest.approx(priced.standard_deviation, rel=0.01)


@pytest.mark.slow
def test_suggested_tags_tell_suits_apart_where_the_bet_does():
    (system,) = exact.best_tags(Bet.parse(RED_HAND.replace("cards", "first_two"))).systems
    assert system.tags == {card: -1 if card[1] in "hd" else 1 for card in DECK}
    assert system.betting_correlation == 1 and system.worth.gain != 0


@pytest.mark.parametrize(
    ("bet", "arguments"),
    [
        ("lucky-8-player", {"perfect": True}),
        ("insurance-player", {"perfect": True}),
        ("tie", {"tags": dict(zip(DECK, range(52), strict=True)), "trigger": 1}),
        ("tie", {"tags": {card: 7 * n % 10 for n, card in enumerate(DECK)}, "trigger": 1}),
    ],
)
def test_what_is_out_of_reach_points_to_simulate(bet, arguments):
    with pytest.raises(InputError, match="simulate"):
        exact.count(bet, **arguments, left=10)


@pytest.mark.parametrize("command", ["count", "simulate", "protect"])
def test_a_shoe_without_suits_is_refused(command):
    assert "Perfect Pair" in refused(command, "perfect-pair", "--remove", "K")


@pytest.mark.parametrize("bets", [[Bet.parse(KNOCKOUT), "lucky-nines"], ["seven-up-player"]])
@pytest.mark.slow
def test_protect_agrees_with_simulate(bets):
    found = exact.protect(bets, Shoe.decks(2), cut=20, shoes=1000)
    for row in found.rows:
        how = {"tags": row.system.tags, "trigger": row.trigger, "either_way": row.either_way}
        alone = exact.simulate(
            found.bets[row.bet], Shoe.decks(2), **how, cut=20, shoes=1000, seed=1
        )
        for figure in ("gain_per_shoe", "bet_frequency"):
            one, other = getattr(row, figure), getattr(alone, figure)
            assert abs(one.value - other.value) <= 4 * np.hypot(one.error, other.error)


def test_a_costly_bet_in_a_small_shoe_scores_results_and_says_so():
    shown = run("simulate", "jackpot", "--shoe", " ".join(CARDS * 4), "--shoes", 300).stdout
    assert "scored by its result" in " ".join(shown.split())


def test_a_pay_too_rare_to_have_come_up_is_still_in_the_error(monkeypatch):
    monkeypatch.setattr(wager.Wager, "is_costly", True)
    bet = Bet(
        "Rare", [exact.Line("Win", "same(cards.suits) and count(cards.values, 7) == 6", 10**6)]
    )
    shoe = Shoe.parse([*CARDS * 3, "7h"])
    found = exact.simulate(bet, shoe, shoes=20, burn=0)
    assert found.scores_results and found.advantage.value == -1
    assert abs(found.advantage.value + exact.house_edge(bet, shoe)) < found.advantage.error


def test_perfect_play_of_a_costly_bet_is_allowed_few_shoes():
    assert "--shoes" in refused("simulate", "lucky-8-player", "--perfect")
    assert exact.simulate("jackpot", Shoe.decks(2), perfect=True, shoes=5).gain_per_shoe.value > 0
