import pickle
from collections import Counter
from fractions import Fraction
from functools import partial

import pytest

import exact
from exact import Bet, Depth, Estimate, InputError, Shoe, Tableau
from tests import reference
from tests.counting.plain import edge, subsets
from tests.helpers import DECK, DRAGON_TAGS, bet_on, fraction, run, run_json


def test_dragon_7_with_104_left():
    (found,) = exact.count("dragon-7", tags=DRAGON_TAGS, trigger=4, left=104).depths
    assert round(found.bet_frequency, 12) == Fraction("0.189549902952")
    assert round(found.gain, 12) == Fraction("0.010264252973")


@pytest.mark.parametrize(
    ("name", "tags", "trigger"),
    [
        ("banker", {"K": -1, "4": 2, "7": Fraction(1, 2)}, "-5.2"),
        ("tie", {"T": 1, "K": 1, "7": -3, "9": 2, "4": -1}, 0),
        ("either-pair", {"7": 1, "4": -1}, 6),
        ("player", {}, 0),
        ("player", {"4": 1}, 999),
    ],
)
def test_tags_against_every_subset(name, tags, trigger):
    cards = "TKK44777T9"
    counted = exact.count(name, Shoe.parse(cards), tags=tags, trigger=trigger, left=[6, 8, 10])
    # Balanced tags take the cards missing from whole decks as seen.
    final = sum(tags.get(card, 0) for card in cards) if sum(tags.values()) else 0
    for found in counted.depths:
        bets = {
            unseen: chance
            for unseen, chance in subsets(cards, found.left).items()
            if 52 * (final - sum(tags.get(card, 0) for card in unseen))
            >= Fraction(trigger) * found.left
        }
        assert found.bet_frequency == sum(bets.values())
        assert found.gain == -sum(chance * edge(name, unseen) for unseen, chance in bets.items())


@pytest.mark.parametrize("name", ["banker", "tie", "either-pair", "natural-9"])
def test_perfect_play_against_every_subset(name):
    cards = "TKK44777A9"
    for found in exact.count(name, Shoe.parse(cards), perfect=True, left=[6, 8, 10]).depths:
        good = {x: chance for x, chance in subsets(cards, found.left).items() if edge(name, x) < 0}
        assert found.bet_frequency == sum(good.values())
        assert found.gain == -sum(chance * edge(name, unseen) for unseen, chance in good.items())


@pytest.mark.parametrize(
    ("name", "with_6", "with_26"),
    [
        ("banker", 0.008818371, 9.241328e-05),
        ("player", 0.004831026, 1.206316e-04),
        ("tie", 0.2469095, 9.187398e-04),
    ],
)
@pytest.mark.slow
def test_perfect_play_from_eight_decks(name, with_6, with_26):
    small, large = exact.count(name, perfect=True, left=[6, 26]).depths
    assert isinstance(small.gain, Fraction)
    assert large.gain.method == "enumerated"
    assert [float(f"{float(x.gain):.7g}") for x in (small, large)] == [with_6, with_26]


@pytest.mark.parametrize("decks", [8, 30])
def test_perfect_play_past_the_range_of_floats(decks):
    bet, shoe = Bet.load("tie").with_pays("9.509"), Shoe.decks(decks)
    edges = [exact.house_edge(bet, shoe.without(rank)) for rank in reference.RANKS]
    (found,) = exact.count(bet, shoe, perfect=True, left=shoe.size - 1).depths
    assert found.gain == -sum(min(0, each) for each in edges) / 13 > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tags": "0,0,0,-1,-1,-1,-1,2,2,0", "trigger": 4}, "order="),
        ({"tags": "1 2", "trigger": 4}, "no labels"),
        ({"tags": "4=1 5", "trigger": 4}, "no label"),
        ({"tags": "4=1 4=2", "trigger": 4}, "two tags"),
        ({"tags": "0=1 K=2", "trigger": 4}, "mix 0"),
        ({"tags": "4=x", "trigger": 4}, "not a number"),
        ({"tags": "4=1"}, "trigger="),
        ({"either_way": True}, "trigger="),
        ({"either_way": True, "perfect": True}, "not both"),
        ({"perfect": True, "left": 12, "shoe": Shoe.decks(8).without("?=7")}, "7 burned unseen"),
        ({"perfect": True, "commission": "4%"}, "banker"),
        ({"tags": "4=1", "trigger": 1, "perfect": True}, "not both"),
        ({"perfect": True, "left": 417}, "holds 416"),
        ({"perfect": True, "left": 5}, "can need 6"),
        ({"perfect": True, "left": 208}, "simulate"),
        ({"perfect": True, "shoe": Shoe.decks("inf")}, "nothing to count"),
        ({"perfect": True, "bet": "perfect-pair"}, "reads suits"),
        ({"tags": DRAGON_TAGS, "trigger": 4, "shoe": Shoe.decks(10**6)}, "simulate"),
        ({"tags": DRAGON_TAGS, "trigger": 4, "shoe": Shoe.decks(10**4)}, "With 16,250 of"),
        ({"perfect": True, "shoe": Shoe.decks(10**6), "left": 90_000}, "simulate"),
    ],
)
def test_bad_counts(arguments, message):
    with pytest.raises(InputError, match=message):
        exact.count(**{"bet": "dragon-7"} | arguments)


def test_default_depths_are_those_within_reach():
    depths = exact.count("tie", Shoe.decks(100), tags="8=1", trigger=4).depths
    assert {4875, 325} < {depth.left for depth in depths} and 2600 not in (x.left for x in depths)


def test_figures_that_mean_little_say_so():
    short = exact.count("tie", Shoe.parse("TTT444"), tags="4=1", trigger=0)
    assert short.system.betting_correlation is None


def test_the_running_count_against_every_subset():
    cards, tags = "TKK44777T9", {"4": 1, "7": 1, "9": -1}
    shoe = Shoe.parse(cards)
    counted = exact.count("tie", shoe, tags=tags, trigger=2, running_count=True, left=[6, 7])
    assert counted.warnings == ()
    for found in counted.depths:
        bets = {
            unseen: chance
            for unseen, chance in subsets(cards, found.left).items()
            if 4 - sum(tags.get(card, 0) for card in unseen) >= 2
        }
        assert 0 < found.bet_frequency == sum(bets.values())
        assert found.gain == -sum(chance * edge("tie", unseen) for unseen, chance in bets.items())


def test_unbalanced_tags_warn_and_offer_the_running_count():
    command = ("count", "tie", "--tags", "4=1", "--trigger", 3, "--left", 20)
    (warning,) = run_json(*command)["warnings"]
    assert "adds up to 4" in warning and "--running-count" in warning
    assert "running count of 3 or more" in run(*command, "--running-count").stdout
    assert exact.count("tie", tags="4=1 5=-1", trigger=3, left=20).warnings == ()


@pytest.mark.parametrize("trigger", ["66.32", "-0.5", "4", "1/3"])
def test_a_trigger_is_echoed_as_written(trigger):
    shown = run("count", "tie", "--tags", "4=0.5 5=-0.5", "--trigger", trigger, "--left", 8).stdout
    assert f"true count of {trigger} or more" in shown and "4=0.5 5=-0.5" in shown


def test_depths_out_of_range_are_named():
    with pytest.raises(InputError, match="Cannot have 5, 20 cards left"):
        exact.count("tie", perfect=True, left=[5, 20])


def test_the_usual_depth_of_six_cards():
    (found,) = exact.count("tie", Shoe.parse("TTTTTT"), perfect=True).depths
    assert (found.left, found.gain) == (6, 8)


def test_every_depth_must_fit_the_shoe():
    with pytest.raises(InputError, match="Cannot have 20, 500 cards left"):
        exact.count("tie", tags="4=1", trigger=1, left=[20, 500])


def test_large_tags_have_too_many_running_counts():
    assert exact.count("tie", tags="4=1000 5=-999", trigger=1, left=10).depths[0].bet_frequency > 0
    with pytest.raises(InputError, match="With 200 cards left these tags have too many"):
        exact.count("tie", tags="4=1000 5=-999", trigger=1, left=[10, 200])


def test_a_running_count_in_halves():
    def worth(tags, trigger):
        shoe = Shoe.parse("TKK44777T9")
        return exact.count("tie", shoe, tags=tags, trigger=trigger, running_count=True, left=6)

    assert worth("4=0.5 7=0.5", 1).depths == worth("4=1 7=1", 2).depths


def test_tags_that_balance_in_the_shoe_draw_no_warning():
    for cards, warnings in (("TTTT4559", 0), ("TTTTT455", 1)):
        counted = exact.count("tie", Shoe.parse(cards), tags="4=2 5=-3 0=1", trigger=1, left=6)
        assert len(counted.warnings) == warnings


def test_the_usual_depths_of_a_count_are_sixteenths_of_the_shoe():
    depths = exact.count("tie", tags="8=1", trigger=4).depths
    assert [depth.left for depth in depths] == [*range(390, 0, -26), 13]
    assert exact.count("tie", Shoe.decks(2), tags="8=1", trigger=4).depths[-1].left == 6


def test_an_enumerated_advantage_needs_a_bet():
    def advantage(frequency, gain):
        return Depth(6, *(Estimate(x, 0.0, "enumerated") for x in (frequency, gain))).advantage

    assert (advantage(0.0, 0.0), advantage(1.0, 0.25).value) == (None, 0.25)


def test_tags_that_balance_in_a_deck_draw_no_warning_in_any_shoe():
    for tags, warnings in (("4=1 5=-1", 0), ("4=0.25", 1)):
        counted = exact.count("tie", Shoe.parse("TTTTT445"), tags=tags, trigger=1, left=6)
        assert len(counted.warnings) == warnings


def test_a_tag_on_one_king_leaves_out_the_other_tens():
    cards = ("Kh", "Th", "Th", "Ah", "5s", "5s", "9d", "9d")
    tags = dict.fromkeys(["Ah", "2h", "3h", "4h", "Kh"], 1)
    bet, shoe = bet_on("player.first.value == 0", pays=2), Shoe.from_counts(Counter(cards))
    (found,) = exact.count(bet, shoe, tags=tags, trigger=1, running_count=True, left=6).depths
    bets = {x: chance for x, chance in subsets(cards, 6).items() if not {"Kh", "Ah"} <= set(x)}
    tens = sum(chance * (x.count("Kh") + x.count("Th")) for x, chance in bets.items())
    assert (found.bet_frequency, found.gain) == (sum(bets.values()), tens / 2 - sum(bets.values()))


def test_missing_cards_count_as_seen():
    count = ("count", "dragon-7", "--tags", DRAGON_TAGS, "--trigger", 4, "--left", 384)
    found = run_json(*count, "--remove", "8=16 9=16")
    assert (fraction(found["bet_frequency"]), fraction(found["starting_count"])) == (1, 64)
    assert round(100 * fraction(found["advantage"]), 4) == Fraction("10.8629")


def test_one_shoe_has_one_count_however_it_is_given():
    count = ("count", "dragon-7", "--tags", DRAGON_TAGS, "--trigger", 4, "--left", 30)
    ways = [
        ("--decks", 2, "--remove", "8=4 9=4 0=4 A=4"),
        ("--decks", 1, "--add", "0=12 2=4 3=4 4=4 5=4 6=4 7=4"),
        ("--shoe", "0=28 A=4 2=8 3=8 4=8 5=8 6=8 7=8 8=4 9=4"),
        ("--counts", "28,4,8,8,8,8,8,8,4,4", "--order", "0-9"),
    ]
    found = [run_json(*count, *way) for way in ways]
    assert [fraction(each["starting_count"]) for each in found] == [16] * 4
    assert len({fraction(each["gain"]) for each in found}) == 1


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize("trigger", [0, "1/2", 2, -2, 13])
def test_either_way_against_every_subset(trigger, running):
    cards, tags = "TKK44777T9", {"4": 2, "7": -1, "9": -1}
    count = {"tags": tags, "trigger": trigger, "running_count": running, "either_way": True}
    for found in exact.count("tie", Shoe.parse(cards), **count, left=[6, 8]).depths:
        least = abs(Fraction(trigger)) * (1 if running else Fraction(found.left, 52))
        bets = {
            unseen: chance
            for unseen, chance in subsets(cards, found.left).items()
            if abs(sum(tags.get(card, 0) for card in unseen)) >= least
        }
        assert found.bet_frequency == sum(bets.values())
        assert found.gain == -sum(chance * edge("tie", unseen) for unseen, chance in bets.items())


def test_either_way_is_stated():
    count = ("count", "colour-match", "--tags", "red=1 black=-1", "--trigger", 12, "--either-way")
    assert "true count of 12 or more, or -12 or less" in run(*count, "--left", 20).stdout
    assert run_json(*count, "--left", 20)["either_way"] is True


def test_six_cards_may_have_ten_tags_but_not_eleven():
    tags = {card: min(index // 4, 10) for index, card in enumerate(DECK)}
    with pytest.raises(InputError, match="Use fewer different tags"):
        exact.count("tie", tags=tags, trigger=1, left=6)


def test_the_usual_depths_of_perfect_play():
    steps = []
    found = exact.count("tie", Shoe.parse("0=20 4=6"), perfect=True, progress=steps.append)
    assert [depth.left for depth in found.depths] == [26, 20, 16, 13, 10, 8, 6]
    assert steps[-1].done == steps[-1].total
    assert (found.system, found.trigger, found.running_count) == (None, None, False)


def test_cards_burned_unseen_stay_among_the_cards_left():
    count = {"tags": "4=1 5=-1", "trigger": 1, "left": 20}
    burned = exact.count("tie", Shoe.decks(1).without("?=7"), **count)
    assert burned.depths == exact.count("tie", Shoe.decks(1), **count).depths


@pytest.mark.parametrize(
    "function",
    [
        partial(exact.count, perfect=True, left=6),
        exact.best_tags,
        partial(exact.simulate, tags="4=1 5=-1", trigger=1, shoes=20),
        partial(exact.protect, shoes=100),
        lambda bet, shoe, **pays: exact.foresight(1, shoe, bets=bet, **pays),
    ],
)
def test_the_shared_arguments_and_equal_results(function):
    shoe = Shoe.parse("0=16 4=8 5=8 8=8")
    for key, pays, pay in (("banker", {"commission": "4%"}, "0.96"), ("tie", {"tie_pays": 9}, 9)):
        found = function(key, shoe, **pays)
        assert found == function(Bet.load(key).with_pays(pay), shoe) != function(key, shoe)
        assert pickle.loads(pickle.dumps(found)) == found
    assert "toprule" in exact.render(found, "latex")
    assert function("tie", shoe, tableau=Tableau(player_draws_on=[0, 1])) != function("tie", shoe)
