from itertools import product
from statistics import correlation

import pytest

import exact
from tests.helpers import fraction, refused, run, run_json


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
