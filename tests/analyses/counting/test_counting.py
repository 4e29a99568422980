import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from multiprocessing import get_context
from statistics import correlation, mean, stdev

import numpy as np
import pytest

import exact
from exact import Bet, Estimate, InputError, Shoe
from exact.analyses.counting import depth, perfect
from tests import reference
from tests.helpers import DRAGON_TAGS


@cache
def edge(name, cards):
    return reference.house_edge(Bet.load(name), cards)


def subsets(cards, left):
    found = Counter(combinations(sorted(cards), left))
    return {subset: Fraction(ways, found.total()) for subset, ways in found.items()}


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
    for found in counted.depths:
        bets = {
            unseen: chance
            for unseen, chance in subsets(cards, found.left).items()
            if 52 * sum(tags.get(card, 0) for card in (Counter(cards) - Counter(unseen)).elements())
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
def test_perfect_play_from_eight_decks(name, with_6, with_26):
    small, large = exact.count(name, perfect=True, left=[6, 26]).depths
    assert isinstance(small.gain, Fraction)
    assert large.gain.method == "enumerated"
    assert [float(f"{float(x.gain):.7g}") for x in (small, large)] == [with_6, with_26]


def test_the_error_bound_holds_across_pieces(monkeypatch):
    (rational,) = exact.count("dragon-7", perfect=True, left=12).depths
    monkeypatch.setattr(depth, "MAX_RATIONAL", 0)
    monkeypatch.setattr(perfect, "BLOCK", 300)
    (rounded,) = exact.count("dragon-7", perfect=True, left=12).depths
    for figure in ("gain", "bet_frequency", "advantage"):
        estimate = getattr(rounded, figure)
        assert abs(Fraction(estimate.value) - getattr(rational, figure)) <= estimate.error < 1e-12


@pytest.mark.parametrize("decks", [8, 30])
def test_perfect_play_past_the_range_of_floats(decks):
    bet, shoe = Bet.load("tie").with_pays("9.509"), Shoe.decks(decks)
    edges = [exact.house_edge(bet, shoe.without(rank)) for rank in reference.RANKS]
    (found,) = exact.count(bet, shoe, perfect=True, left=shoe.size - 1).depths
    assert found.gain == -sum(min(0, each) for each in edges) / 13 > 0


def test_a_long_run_is_forecast_before_it_starts():
    class Stop(Exception):
        pass

    def stop(progress):
        raise Stop(progress)

    with pytest.raises(Stop) as stopped:
        exact.count("tie", perfect=True, left=52, progress=stop)
    (first,) = stopped.value.args
    assert (first.done, round(first.total / 1e9)) == (0, 17)
    assert first.seconds > 0


def test_the_best_tags_beat_every_other():
    found = exact.best_tags("dragon-7")
    effects = [float(found.effects_of_removal[card]) for card in "0000A23456789"]
    balanced = (
        [t[0]] * 3 + list(t) for t in product((-1, 0, 1), repeat=10) if 3 * t[0] + sum(t) == 0
    )
    best = max(correlation(tags, effects) for tags in balanced if any(tags))
    assert found.systems[0].betting_correlation == pytest.approx(best, abs=1e-12)
    assert list(found.systems[1].tags.values()) == [0, 0, 0, 0, -1, -1, -1, -1, 2, 2]
    assert 3 < found.systems[1].turning_count < 4


def test_a_bet_with_no_linear_count():
    assert exact.best_tags("player-pair").systems == ()


def plain_shoe(rng, cards, name, tags, trigger, burn, cut, extra):
    """One shoe's (coups, bets, expected gain), dealt card by card."""
    shoe, seen, coups, bets, gain = rng.sample(cards, len(cards)), [], 0, 0, 0
    if burn == "value":
        seen.append(shoe.pop(0))
        burn = reference.value(seen[0]) or 10
    burnt, shoe = shoe[:burn], shoe[burn:]
    while extra >= 0:
        unseen = tuple(sorted(shoe + burnt))
        worth = -plain_edge(name, unseen)
        if (
            worth > 0
            if tags is None
            else 52 * sum(tags.get(c, 0) for c in seen) >= trigger * len(unseen)
        ):
            bets, gain = bets + 1, gain + worth
        used = sum(map(len, reference.play(shoe)))
        seen, shoe, coups = seen + shoe[:used], shoe[used:], coups + 1
        extra -= len(shoe) <= cut
    return coups, bets, gain


@cache
def plain_edge(name, cards):
    return float(edge(name, cards))


@pytest.mark.parametrize(
    ("name", "tags", "burn", "cut", "extra"),
    [("tie", {"T": -1, "7": 2}, "value", 12, 1), ("either-pair", None, 2, 5, 0)],
)
def test_simulation_against_dealing_card_by_card(name, tags, burn, cut, extra):
    cards, rng = list("TK72" * 4 if tags is None else "T7772TTT22" * 3), random.Random(0)
    bet = Bet.load(name)
    plain = [plain_shoe(rng, cards, name, tags, 3, burn, cut, extra) for _ in range(3000)]
    how = {"perfect": True} if tags is None else {"tags": tags, "trigger": 3}
    found = exact.simulate(
        bet, Shoe.parse(cards), **how, burn=burn, cut=cut, extra_coups=extra, shoes=50_000
    )
    coups, bets, gains = zip(*plain, strict=True)
    per_shoe = found.bet_frequency.value * found.coups_per_shoe.value
    for value, sample in (
        (found.coups_per_shoe.value, coups),
        (per_shoe, bets),
        (found.gain_per_shoe.value, gains),
    ):
        assert abs(value - mean(sample)) < 4 * stdev(sample) / 3000**0.5
    assert found.gain_per_shoe.error == pytest.approx(stdev(gains) / 50_000**0.5, rel=0.15)


def test_standard_errors_match_the_spread_between_seeds():
    runs = [
        exact.simulate("dragon-7", tags=DRAGON_TAGS, trigger=4, shoes=300, seed=s)
        for s in range(60)
    ]
    for figure in (
        "coups_per_shoe",
        "bet_frequency",
        "advantage",
        "gain_per_shoe",
        "gain_per_100_coups",
    ):
        values, errors = np.array(
            [(getattr(r, figure).value, getattr(r, figure).error) for r in runs]
        ).T
        assert 0.7 < values.std() / errors.mean() < 1.35


def test_a_seed_gives_one_result_wherever_it_runs():
    def run(**where):
        return exact.simulate("dragon-7", tags=DRAGON_TAGS, trigger=4, shoes=5000, seed=7, **where)

    # Windows and macOS start processes afresh, so the pieces must survive that.
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        assert run(workers=1) == run(workers=3) == run(executor=executor)
    assert isinstance(run().gain_per_shoe, Estimate)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tags": "0,0,0,-1,-1,-1,-1,2,2,0", "trigger": 4}, "--order"),
        ({"tags": "1 2", "trigger": 4}, "no labels"),
        ({"tags": "4=1 5", "trigger": 4}, "no label"),
        ({"tags": "4=1 4=2", "trigger": 4}, "two tags"),
        ({"tags": "0=1 K=2", "trigger": 4}, "mix 0"),
        ({"tags": "4=x", "trigger": 4}, "not a number"),
        ({"tags": "4=1"}, "--trigger"),
        ({"tags": "4=1", "trigger": 1, "perfect": True}, "not both"),
        ({"perfect": True, "left": 417}, "holds 416"),
        ({"perfect": True, "left": 5}, "can need 6"),
        ({"perfect": True, "left": 208}, "simulate"),
        ({"perfect": True, "shoe": Shoe.decks("inf")}, "nothing to count"),
        ({"perfect": True, "bet": "perfect-pair"}, "reads suits"),
        ({"tags": DRAGON_TAGS, "trigger": 4, "shoe": Shoe.decks(10**6)}, "simulate"),
        ({"perfect": True, "shoe": Shoe.decks(10**6), "left": 90_000}, "simulate"),
    ],
)
def test_bad_counts(arguments, message):
    with pytest.raises(InputError, match=message):
        exact.count(**{"bet": "dragon-7"} | arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cut": 10}, "--cut 11"),
        ({"cut": 410}, "before the first coup"),
        ({"shoes": 1}, "shoes"),
        ({"burn": "x"}, "burn"),
    ],
)
def test_bad_simulations(arguments, message):
    with pytest.raises(InputError, match=message):
        exact.simulate("tie", perfect=True, **arguments)


def test_default_depths_are_those_within_reach():
    depths = exact.count("tie", Shoe.decks(100), tags="8=1", trigger=4).depths
    assert {4875, 325} < {depth.left for depth in depths} and 2600 not in (x.left for x in depths)


def test_figures_that_mean_little_say_so():
    short = exact.count("tie", Shoe.parse("TTT444"), tags="4=1", trigger=0)
    assert short.system.betting_correlation is None
    assert exact.simulate("tie", tags="4=1", trigger=900, shoes=200).warnings
