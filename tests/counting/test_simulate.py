import random
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from statistics import mean, stdev

import numpy as np
import pytest

import exact
from exact import Bet, Estimate, InputError, Shoe
from tests import reference
from tests.counting.plain import edge, plain_shoe
from tests.helpers import DRAGON_TAGS, run, run_json


@cache
def plain_return(name, cards):
    return -float(edge(name, cards))


def plain_totals(coups, name, tags, trigger):
    """One shoe's (coups, bets, expected gain)."""
    returns = [(seen, len(unseen), plain_return(name, unseen)) for seen, unseen, _, _ in coups]
    if tags is None:
        won = [worth for _, _, worth in returns if worth > 0]
    else:
        won = [
            worth
            for seen, left, worth in returns
            if 52 * sum(tags.get(card, 0) for card in seen) >= trigger * left
        ]
    return len(returns), len(won), sum(won)


@pytest.mark.parametrize(
    ("name", "tags", "burn", "cut", "extra"),
    [
        ("tie", {"T": -1, "7": 2}, "value", 12, 1),
        pytest.param("either-pair", None, 2, 5, 0, marks=pytest.mark.slow),
    ],
)
def test_simulation_against_dealing_card_by_card(name, tags, burn, cut, extra):
    cards, rng = list("TK72" * 4 if tags is None else "T7772TTT22" * 3), random.Random(0)
    bet = Bet.load(name)
    plain = [
        plain_totals(plain_shoe(rng, cards, burn, cut, extra), name, tags, 3) for _ in range(3000)
    ]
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


@pytest.mark.slow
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


@pytest.mark.slow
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
        ({"cut": 10}, "cut=11"),
        ({"cut": 410}, "before the first coup"),
        ({"shoes": 1}, "shoes"),
        ({"burn": "x"}, "burn"),
        ({"after": "B"}, "perfect=True or after=, not both"),
        ({"running_count": True}, "not both"),
    ],
)
def test_bad_simulations(arguments, message):
    with pytest.raises(InputError, match=message):
        exact.simulate("tie", perfect=True, **arguments)


def test_few_bets_are_warned_of():
    assert "Too few bets" in exact.simulate("tie", after="T" * 9, shoes=200).warnings[0]
    assert exact.simulate("tie", after="B" * 200, shoes=200).advantage is None


def test_a_seed_gives_the_figure_that_it_always_gave():
    found = exact.simulate("dragon-7", tags=DRAGON_TAGS, trigger=4, shoes=5000)
    assert round(found.gain_per_shoe.value, 3) == 0.622


def test_a_running_count_that_is_always_reached_bets_on_every_coup():
    always = exact.simulate("tie", tags="4=1", trigger=0, running_count=True, shoes=300)
    flat = exact.simulate("tie", shoes=300)
    assert always.gain_per_shoe == flat.gain_per_shoe
    assert (always.bet_frequency.value, always.warnings) == (1, ())


@pytest.mark.slow
def test_betting_after_results_against_real_results():
    cards, rng = list("T7772TTT22" * 3), random.Random(0)
    won = []
    for _ in range(8000):
        winners = [reference.winner(*coup[2:]) for coup in plain_shoe(rng, cards, 0, 5, 0)]
        runs = zip(winners, winners[1:], winners[2:], strict=False)
        won.append([9 * (last == "tie") - 1 for *past, last in runs if past == ["banker", "tie"]])
    found = exact.simulate("tie", Shoe.parse(cards), after="BT", burn=0, cut=5, extra_coups=0)
    bets = found.bet_frequency.value * found.coups_per_shoe.value
    for value, sample in (
        (bets, list(map(len, won))),
        (found.gain_per_shoe.value, list(map(sum, won))),
    ):
        assert abs(value - mean(sample)) < 4 * stdev(sample) / 8000**0.5
    assert found.after == ("banker", "tie")


def test_with_no_strategy_every_coup_is_bet_on():
    found = run_json("simulate", "banker", "--shoes", 3000)
    assert (found["bet_frequency"]["value"], found["perfect"]) == (1, False)
    advantage = found["advantage"]
    assert abs(advantage["value"] + float(exact.house_edge("banker"))) < 4 * advantage["error"]
    lengths = {row["coups"]: row["probability"]["value"] for row in found["shoe_lengths"]}
    assert sum(lengths.values()) == pytest.approx(1)
    mean_length = sum(coups * chance for coups, chance in lengths.items())
    assert mean_length == pytest.approx(found["coups_per_shoe"]["value"])
    assert "Coups in a shoe" in run("simulate", "banker", "--shoes", 100).stdout


def test_a_seed_may_fill_64_bits():
    assert exact.simulate("tie", shoes=2, seed=2**64 - 1).seed == 2**64 - 1
    with pytest.raises(InputError, match="The seed"):
        exact.simulate("tie", shoes=2, seed=2**64)


ONE_COUP = {"shoe": Shoe.parse("0=6"), "burn": 0, "cut": 5, "extra_coups": 0}


def test_a_simulation_of_the_usual_length_is_a_plain_value():
    found = exact.simulate("tie", **ONE_COUP)
    assert (found.shoes, found.gain_per_shoe.value) == (100_000, 8)
    assert found.gain_per_100_coups.value == 800
    assert found in {found}


@pytest.mark.parametrize(
    ("coups", "shoes", "warned"),
    [(1, 999, True), (1, 1000, False), (20, 99, True), (20, 100, False)],
)
def test_errors_are_trusted_from_1000_bets_in_100_shoes(coups, shoes, warned):
    dealing = ONE_COUP | {"shoe": Shoe.parse(f"0={6 * coups}")}
    assert bool(exact.simulate("tie", **dealing, shoes=shoes).warnings) == warned


@pytest.mark.parametrize("either_way", [False, True])
def test_a_shoe_that_is_not_whole_decks_against_real_results(either_way):
    cards, rng = ["7h"] * 13 + ["Ks"] * 9 + ["2c", "4d"] * 4, random.Random(0)
    won = []
    for _ in range(4000):
        won.append([])
        for _, unseen, player, banker in plain_shoe(rng, cards, 1, 5, 0):
            count = 52 * sum(-1 if card[1] in "hd" else 1 for card in unseen) / len(unseen)
            if (abs(count) if either_way else count) >= 9:
                colours = {card[1] in "hd" for card in player[:2] + banker[:2]}
                won[-1].append(6 if len(colours) == 1 else -1)
    how = {"tags": "red=1 black=-1", "trigger": 9, "burn": 1, "cut": 5, "extra_coups": 0}
    shoe = Shoe.parse(cards)
    found = exact.simulate("colour-match", shoe, **how, either_way=either_way, shoes=20_000)
    bets = found.bet_frequency.value * found.coups_per_shoe.value
    for value, total in ((bets, len), (found.gain_per_shoe.value, sum)):
        sample = list(map(total, won))
        assert abs(value - mean(sample)) < 4.5 * stdev(sample) / 4000**0.5


def test_progress_is_reported_to_the_last_shoe():
    steps = []
    exact.simulate("tie", after="TT", shoes=2500, progress=steps.append)
    assert [(step.done, step.total) for step in steps] == [(1923, 2500), (2500, 2500)]
