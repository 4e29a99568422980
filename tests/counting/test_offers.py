"""Bets offered in mid-coup, beside a bettor who looks at the table and counts on their fingers."""

import random
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import permutations
from statistics import mean, stdev

import pytest

import exact
from exact import Bet, InputError, Line, Shoe
from exact.counting import wager
from tests import reference
from tests.counting.plain import plain_coups, subsets
from tests.helpers import fraction, run, run_json
from tests.reference import total

CARDS = ("7h", "7h", "3s", "Kh", "Kd", "2d", "4s", "5c")


def player_wins(player, banker):
    return reference.winner(player, banker) == "player"


# The offer and the line in the bet language; then, from the hands: whether the bet is offered,
# whether it wins 2 to 1, and how many cards of each hand are face up. Last, any card from outside.
OFFERS = {
    "four cards": (
        ("player.initial < banker.initial", "player.wins"),
        (lambda p, b: total(p[:2]) < total(b[:2]), player_wins, (2, 2), ()),
    ),
    "Player's hand": (
        ("player.initial < 6", "player.wins"),
        (lambda p, b: total(p[:2]) < 6, player_wins, (2, 0), ()),
    ),
    "Player's third": (
        ("player.total > 3", "player.wins"),
        (lambda p, b: total(p) > 3, player_wins, (3, 2), ()),
    ),
    "six cards": (
        ("size == 6", "player.wins"),
        (lambda p, b: len(p + b) == 6, player_wins, (3, 2), ()),
    ),
    "suits": (
        ("player.first.value != 7", "player.first.color == banker.second.color"),
        (
            lambda p, b: p[0][0] != "7",
            lambda p, b: (p[0][1] in "hd") == (b[1][1] in "hd"),
            (1, 0),
            (),
        ),
    ),
    "seven up": (
        ("banker.first.value < 5", "player.wins"),
        (lambda p, b: total(b[:1]) < 5, player_wins, (1, 1), ("7",)),
    ),
}
TAGS = {
    "red=1 black=-1": lambda card: 1 if card[1] in "hd" else -1,
    "7=2 2=-1 4=-1": lambda card: {"7": 2, "2": -1, "4": -1}.get(card[0], 0),
}


def bet_of(name):
    (offer, line), (*_, outside) = OFFERS[name]
    start = outside[0] if outside else None
    return Bet("Offer", [Line("Win", line, 2)], offered_when=offer, player_starts_with=start)


def seen_and_net(name, player, banker):
    """The shoe's cards that are face up, and the net. None if the bet is not offered."""
    offered, wins, (of_player, of_banker), outside = OFFERS[name][1]
    if not offered(player, banker):
        return None
    return player[len(outside) : of_player] + banker[:of_banker], 2 if wins(player, banker) else -1


@cache
def by_cards_seen(name, unseen):
    """For each offer: its chance, and that times the mean net."""
    outside = OFFERS[name][1][3]
    found = defaultdict(lambda: [0, 0])
    for hands, chance in reference.coups(unseen, first_card=next(iter(outside), None)).items():
        if made := seen_and_net(name, *hands):
            found[made[0]][0] += chance
            found[made[0]][1] += chance * made[1]
    return found


@pytest.mark.parametrize("tags", TAGS)
@pytest.mark.parametrize("name", OFFERS)
def test_a_count_takes_in_the_cards_shown(name, tags):
    tag, either_way = TAGS[tags], "red" in tags
    trigger = 20 if either_way else -9
    count = {"tags": tags, "trigger": trigger, "either_way": either_way}
    (found,) = exact.count(bet_of(name), Shoe.parse(CARDS), **count, left=7).depths
    frequency = gain = 0
    for unseen, chance in subsets(CARDS, 7).items():
        for seen, (offered, won) in by_cards_seen(name, unseen).items():
            running = sum(map(tag, seen)) - sum(map(tag, unseen))
            if 52 * (abs(running) if either_way else running) >= trigger * (7 - len(seen)):
                frequency += chance * offered
                gain += chance * won
    assert (found.bet_frequency, found.gain) == (frequency, gain) and frequency > 0


@pytest.mark.parametrize("name", OFFERS)
def test_the_good_offers_and_perfect_play_of_one_coup(name):
    gain = sum(max(0, won) for _, won in by_cards_seen(name, CARDS).values())
    dealing = {"burn": 0, "cut": 7, "extra_coups": 0, "shoes": 1000}
    found = exact.protect(bet_of(name), Shoe.parse(CARDS), **dealing)
    assert found.gain_without_counting == {"Offer": 100 * gain}
    assert found.needs_protection == ("Offer",)
    for played in (found.rows[0].gain_per_100_coups, found.rows[0].perfect_gain_per_100_coups):
        assert abs(played.value - 100 * gain) < 4 * played.error


@pytest.mark.parametrize("by_result", [False, True])
@pytest.mark.parametrize("name", ["four cards", "Player's third", "seven up"])
@pytest.mark.slow
def test_a_count_over_whole_shoes_against_real_results(monkeypatch, name, by_result):
    if by_result:
        monkeypatch.setattr(wager, "_MOST_DEALS", 0)
    cards, rng, tag = list(CARDS * 2), random.Random(0), TAGS["7=2 2=-1 4=-1"]
    won = []
    for _ in range(3000):
        won.append([])
        for _, unseen, *hands in plain_coups(rng.sample(cards, 16), 1, 5, 0, OFFERS[name][1][3]):
            seen, net = seen_and_net(name, *hands) or ((), None)
            running = sum(map(tag, seen)) - sum(map(tag, unseen))
            if net and 52 * running >= 5 * (len(unseen) - len(seen)):
                won[-1].append(net)
    how = {"tags": "7=2 2=-1 4=-1", "trigger": 5, "burn": 1, "cut": 5, "extra_coups": 0}
    found = exact.simulate(bet_of(name), Shoe.parse(cards), **how, shoes=10_000)
    assert found.scores_results == by_result
    bets = found.bet_frequency.value * found.coups_per_shoe.value
    for value, add_up in ((bets, len), (found.gain_per_shoe.value, sum)):
        sample = list(map(add_up, won))
        assert abs(value - mean(sample)) < 4.5 * stdev(sample) / 3000**0.5


@pytest.mark.parametrize("shoes", [600, pytest.param(8000, marks=pytest.mark.slow)])
def test_perfect_play_of_insurance_over_whole_shoes(shoes):
    def net(player, banker):
        pays = {5: 1, 6: 3, 7: 2}[total(banker[:2])]
        return {"player": pays, "tie": 0, "banker": -1}[reference.winner(player, banker)]

    deck, rng, gains = list("A23456789TTTT" * 2), random.Random(0), []
    for _ in range(shoes):
        gains.append(0)
        for _, unseen, player, banker in plain_coups(rng.sample(deck, 26), 0, 11, 1):
            if total(player[:2]) <= 5 and total(player[:2]) < total(banker[:2]) in (5, 6, 7):
                four, left = (player[0], banker[0], player[1], banker[1]), list(unseen)
                for card in four:
                    left.remove(card)
                nets = (net(*reference.play(four + more)) for more in permutations(left, 2))
                gains[-1] += max(0, mean(nets))
    bet = Bet.load("insurance-player").with_pays("1,3,2")
    found = exact.simulate(bet, Shoe.parse(deck), perfect=True, burn=0, cut=11, shoes=20_000)
    assert abs(found.gain_per_shoe.value - mean(gains)) < 4.5 * stdev(gains) / shoes**0.5


def test_three_offers_beat_insurance_with_no_counting():
    found = run_json("protect", "insurance-player", "--pays", "1,3,2", "--cut", 14, "--shoes", 1000)
    verdict, (row,) = found["bets"]["insurance-player"], found["rows"]
    assert verdict["needs_protection"] is True
    assert round(fraction(verdict["gain_without_counting"]), 4) == Fraction("0.1397")
    assert verdict["advice"].count("against Banker 6") == 3
    gain = row["gain_per_100_coups"]
    assert abs(gain["value"] - 0.1397) < 4 * gain["error"]
    assert row["perfect_gain_per_100_coups"]["value"] > 0.2
    assert "0.1397" in run("count", "insurance-player", "--pays", "1,3,2").stdout


def test_an_offer_is_cleared_for_the_cards_that_it_shows():
    found = exact.protect(Bet.load("insurance-player").with_pays("1/2,1,1"), cut=52, shoes=300)
    advice = found.advice["insurance-player"]
    assert "needs no protection: even perfect play, seeing the first four cards," in advice


BOOSTED = """
offered_when = "die > 1"
[random]
die = {{ 1 = 1, 2 = 98, 3 = 1 }}
[[line]]
when = "player.wins"
wins = "{}"
"""


def test_an_offer_that_gives_away_its_pay_is_not_cleared():
    """On a 3 it pays 5 to 1, and a bettor who sees the die takes only that."""
    bet = Bet.parse(BOOSTED.format("5 if die == 3 else 1/2"))
    found = exact.protect(bet, cut=52, shoes=300)
    assert found.not_determined == (bet.key,) and "each value of that draw" in found.advice[bet.key]
    with pytest.raises(InputError, match="gives away a draw"):
        exact.simulate(bet, perfect=True, shoes=10)
    plain = exact.protect(Bet.parse(BOOSTED.format("1/2")), cut=52, shoes=300)
    assert plain.not_determined == plain.needs_protection == ()


def test_an_offer_too_costly_to_play_perfectly_is_not_cleared():
    line = Line("Win", "player.wins and same(cards.suits)", 2)
    bet = Bet("Offer", [line], offered_when="player.first.value == 9")
    assert exact.protect(bet, Shoe.decks(1), cut=30, shoes=100).not_determined == ("Offer",)
    with pytest.raises(InputError, match="too costly"):
        exact.simulate(bet, perfect=True, shoes=2)


def test_an_offer_cannot_wait_for_the_last_card():
    bet = Bet("Late", [Line("Win", "tie", 2)], offered_when="banker.third.value == 3")
    with pytest.raises(InputError, match="push"):
        exact.protect(bet, shoes=100)


def test_an_offer_on_players_hand_is_not_cleared_if_bankers_would_beat_it():
    bet = Bet("Offer", [Line("Win", "player.wins", "1.2")], offered_when="player.initial < 3")
    found = exact.protect(bet, cut=52, shoes=200)
    assert found.rows[0].perfect_gain_per_100_coups.value == 0
    assert found.not_determined == ("Offer",)
    assert "face up at the offer, it needs protection" in found.advice["Offer"]


def test_an_offer_on_players_hand_is_not_cleared_if_bankers_and_a_count_would_beat_it():
    """No offer is good off the top. Seeing Banker's natural spares the bettor a fifth of them."""
    line = Line("Win", "player.third.value == 7", 8)
    bet = Bet("Offer", [line], offered_when="player.initial == 3")
    found = exact.protect(bet, cut=14, shoes=1000)
    assert found.rows[0].perfect_gain_per_100_coups < 0.04 and not found.gain_without_counting
    assert found.not_determined == ("Offer",)
    assert "face up at the offer, it is not determined, and worth" in found.advice["Offer"]


@pytest.mark.parametrize("position", [pytest.param(1, marks=pytest.mark.slow), 5])
@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[pytest.mark.slow] * (x != "four cards")) for x in OFFERS]
)
def test_a_bettor_who_knows_a_card_also_sees_the_offer(name, position):
    outside, orders = OFFERS[name][1][3], list(permutations(CARDS[1:], 6))
    nets = defaultdict(list)
    for order in orders:
        if made := seen_and_net(name, *reference.play([*outside, *order])):
            seen = made[0] if name == "suits" else tuple(map(reference.value, made[0]))
            nets[reference.value(order[position - 1]) > 4, seen].append(made[1])
    good = [net for each in nets.values() if sum(each) > 0 for net in each]
    found = exact.foresight(position, Shoe.parse(CARDS[1:]), groups="5 6 7 8 9", bets=bet_of(name))
    assert (found.gain * len(orders), found.bet_frequency * len(orders)) == (sum(good), len(good))


def test_an_offer_may_show_too_many_cards_for_foresight():
    bet = Bet("Offer", [Line("Win", "tie", 9)], offered_when="same(first_four.suits)")
    with pytest.raises(InputError, match="shows 4 cards"):
        exact.foresight(1, bets=bet)
