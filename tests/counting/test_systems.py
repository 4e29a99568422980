import random
from fractions import Fraction
from itertools import product
from math import comb, prod
from statistics import correlation

import pytest

import exact
from exact.counting.systems import best_at_each_level
from tests.helpers import DECK, bet_on, fraction, refused, run, run_json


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
    assert [system.level for system in found.systems[:2]] == [1, 2]


def test_a_bet_with_no_linear_count():
    assert exact.best_tags("player-pair").systems == ()
    assert "Every card has the same effect" in " ".join(run("count", "player-pair").stdout.split())
    assert "No count wins" not in run("count", "player-pair").stdout


@pytest.mark.slow
def test_each_suggestion_has_the_worth_that_count_gives_it():
    found = run_json("count", "dragon-7", "--left", 30)
    for system in found["systems"]:
        tags = {card: fraction(tag) for card, tag in system["tags"].items()}
        trigger = round(fraction(system["turning_count"]), 2)
        (depth,) = exact.count("dragon-7", tags=tags, trigger=trigger, left=30).depths
        assert (system["worth"]["left"], fraction(system["worth"]["gain"])) == (30, depth.gain)


@pytest.mark.slow
def test_counts_that_lose_say_so():
    found = run_json("count", "tie")
    best = found["systems"][-1]
    assert round(best["turning_count"]["value"], 2) == 66.32
    assert -0.04 < best["worth"]["advantage"]["value"] < -0.03
    assert "does not clear the bet" in " ".join(run("count", "tie").stdout.split())


@pytest.mark.parametrize("left", [5, 417, "6,8"])
def test_a_bad_depth_for_suggestions(left):
    assert "--left" in refused("count", "tie", "--left", left)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_against_every_choice_of_tags(seed):
    rng = random.Random(seed)
    sizes = [16, 4, 4, 8]

    def score(tags, effects):
        together = sum(map(prod, zip(sizes, tags, effects, strict=True)))
        return together * abs(together) / sum(map(prod, zip(sizes, tags, tags, strict=True)))

    balanced = [
        tags
        for tags in product(range(-4, 5), repeat=len(sizes))
        if any(tags) and sum(map(prod, zip(sizes, tags, strict=True))) == 0
    ]
    for _ in range(10):
        effects = [Fraction(rng.randint(-999, 999), 7) for _ in sizes]
        found = best_at_each_level(sizes, effects)
        assert set(found) <= set(balanced)
        best = {
            max(score(tags, effects) for tags in balanced if max(map(abs, tags)) <= level)
            for level in (1, 2, 3, 4)
        }
        assert {score(tags, effects) for tags in found} == best


def test_the_correlation_and_turning_count_of_a_bet_on_one_card():
    """At 11 to 1, nines must be 1 in 12 of the cards left: a true count of 52 (13/12 - 1)."""
    bet = bet_on("player.first.value == 9", pays=11)
    side_count = "0=1 A=1 2=1 3=1 4=1 5=1 6=1 7=1 8=1 9=-12"
    system = exact.count(bet, tags=side_count, trigger=0, left=6).system
    assert (system.squared_correlation, system.turning_count) == (1, Fraction(13, 3))
    unbalanced = exact.count(bet, tags="9=-1 8=-1", trigger=0, left=6).system
    nines = [0] * 12 + [1]
    assert unbalanced.betting_correlation == pytest.approx(correlation(nines, [0] * 11 + [1, 1]))


@pytest.mark.parametrize(("decks", "left"), [(1, 26), (8, 52)])
def test_the_usual_depth_of_a_suggestion(decks, left):
    found = exact.best_tags(bet_on("player.first.value == 9", pays=11), exact.Shoe.decks(decks))
    assert found.systems[0].worth.left == left


def test_cards_that_the_shoe_lacks_get_no_tag():
    shoe = exact.Shoe.parse("8=4 9=4")
    (system,) = exact.best_tags(bet_on("player.first.value == 9"), shoe).systems
    assert {card: tag for card, tag in system.tags.items() if tag} == {"8": 1, "9": -1}


def test_a_suggestion_at_a_depth_out_of_reach_has_no_worth():
    found = exact.best_tags(bet_on("player.first.value == 9"), exact.Shoe.decks(200), left=6000)
    assert {system.worth for system in found.systems} == {None}


def test_six_cards_have_no_effects_of_removal():
    with pytest.raises(exact.InputError, match="none to spare"):
        exact.best_tags("tie", exact.Shoe.parse("TTT444"))


def test_the_smallest_effect_is_followed():
    assert best_at_each_level([4, 4], [Fraction(1, 10**9), Fraction(0)]) == [(1, -1)]


def test_tags_that_never_bet_are_not_listed():
    found = exact.best_tags(bet_on("player.initial == 9", pays=3), left=20)
    assert all(system.worth.bet_frequency >= 1e-6 for system in found.systems)
    assert len(found.systems) < 4 and "are left out" in " ".join(str(found).split())


def test_the_turning_count_is_the_same_once_cards_have_gone():
    """As above. The cards that have gone are in the count from the start."""
    bet, shoe = bet_on("player.first.value == 9", pays=11), exact.Shoe.decks(8).without("9=5 4=7")
    side_count = "0=1 A=1 2=1 3=1 4=1 5=1 6=1 7=1 8=1 9=-12"
    system = exact.count(bet, shoe, tags=side_count, trigger=0, left=6).system
    assert system.turning_count == Fraction(13, 3)


def test_a_count_of_colours_against_the_hypergeometric_distribution():
    def gain(trigger):
        return sum(
            Fraction(comb(208, red) * comb(208, 52 - red), comb(416, 52))
            * (Fraction(7 * (comb(red, 4) + comb(52 - red, 4)), comb(52, 4)) - 1)
            for red in range(53)
            if abs(2 * red - 52) >= trigger
        )

    colours, suit = exact.best_tags("colour-match").systems
    assert colours.tags == {card: 1 if card[1] in "hd" else -1 for card in DECK}
    assert colours.either_way and suit.worth.gain < colours.worth.gain
    assert colours.worth.gain == gain(colours.trigger) == max(map(gain, range(53)))
    assert "either way" in run("count", "colour-match").stdout


def test_a_flush_is_counted_by_a_suit_too():
    _, suit = exact.best_tags(bet_on("same(first_four.suits)", pays=60)).systems
    assert suit.tags == {card: -3 if card[1] == "s" else 1 for card in DECK}
    assert suit.worth.gain > 0.01
