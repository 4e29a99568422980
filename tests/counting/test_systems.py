import random
from fractions import Fraction
from itertools import product
from math import prod
from statistics import correlation

import pytest

import exact
from exact.counting import by_tags, systems, tag_search
from exact.counting.systems import best_at_each_level
from tests.helpers import bet_on, fraction, refused, run, run_json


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
    assert "every card has the same effect" in " ".join(run("count", "player-pair").stdout.split())
    assert "No count wins" in run("count", "player-pair").stdout


def test_each_suggestion_has_the_worth_that_count_gives_it():
    found = run_json("count", "dragon-7", "--left", 30)
    assert "No count wins" not in run("count", "dragon-7", "--left", 30).stdout
    for system in found["systems"]:
        tags = {card: fraction(tag) for card, tag in system["tags"].items()}
        trigger = round(fraction(system["turning_count"]), 2)
        (depth,) = exact.count("dragon-7", tags=tags, trigger=trigger, left=30).depths
        assert (system["worth"]["left"], fraction(system["worth"]["gain"])) == (30, depth.gain)


def test_counts_that_lose_say_so():
    found = run_json("count", "tie")
    best = found["systems"][-1]
    assert round(best["turning_count"]["value"], 2) == 66.32
    assert -0.04 < best["worth"]["advantage"]["value"] < -0.03
    assert "No count wins" in run("count", "tie").stdout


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


def test_cards_that_the_shoe_cannot_tell_apart_are_searched_as_one(monkeypatch):
    """One deck has no second king of hearts, so that card does nothing for this bet."""
    searched = []
    monkeypatch.setattr(systems, "best_at_each_level", lambda *x: searched.extend(x) or [])
    bet = bet_on("player.first.value == 9 or count(player.first_two, 'Kh') == 2")
    effects = exact.best_tags(bet, exact.Shoe.decks(1)).effects_of_removal
    assert searched == [[4] * 9 + [16], [effects[f"{rank}s"] for rank in "A23456789K"]]


@pytest.mark.parametrize(("decks", "left"), [(1, 26), (8, 52)])
def test_the_usual_depth_of_a_suggestion(decks, left):
    found = exact.best_tags(bet_on("player.first.value == 9"), exact.Shoe.decks(decks))
    assert found.systems[0].worth.left == left


def test_a_depleted_shoe_groups_its_cards_as_fresh_decks_do(monkeypatch):
    """The four nines are alike in fresh decks, though not once one of them has gone."""
    searched = []
    monkeypatch.setattr(systems, "best_at_each_level", lambda *x: searched.append(x[0]) or [])
    bet = bet_on("player.first == player.second and player.first.value == 9")
    for shoe in (exact.Shoe.decks(8), exact.Shoe.decks(8).without("9h")):
        exact.best_tags(bet, shoe)
    assert searched[0] == searched[1]


def test_cards_that_the_shoe_lacks_get_no_tag():
    shoe = exact.Shoe.parse("8=4 9=4")
    (system,) = exact.best_tags(bet_on("player.first.value == 9"), shoe).systems
    assert {card: tag for card, tag in system.tags.items() if tag} == {"8": 1, "9": -1}


def test_a_suggestion_is_played_at_its_turning_count_to_two_places(monkeypatch):
    triggers = []
    monkeypatch.setattr(by_tags, "worth", lambda *x: triggers.append(x[2].trigger) or [None])
    found = exact.best_tags("dragon-7")
    assert triggers == [round(system.turning_count, 2) for system in found.systems]


def test_a_suggestion_at_a_depth_out_of_reach_has_no_worth():
    found = exact.best_tags(bet_on("player.first.value == 9"), exact.Shoe.decks(200), left=6000)
    assert {system.worth for system in found.systems} == {None}


def test_six_cards_have_no_effects_of_removal():
    with pytest.raises(exact.InputError, match="none to spare"):
        exact.best_tags("tie", exact.Shoe.parse("TTT444"))


@pytest.mark.parametrize(("groups", "levels"), [(26, [1, 2, 3, 4]), (27, [1, 2])])
def test_many_groups_are_searched_at_the_low_levels_alone(monkeypatch, groups, levels):
    monkeypatch.setattr(tag_search, "_best_at", lambda level, *_: level)
    assert best_at_each_level([1] * groups, [Fraction(1)] * groups) == levels


def test_the_smallest_effect_is_followed():
    assert best_at_each_level([4, 4], [Fraction(1, 10**9), Fraction(0)]) == [(1, -1)]
