import json
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import exact
from exact import Bet, InputError, Line, Shoe
from tests.helpers import DECK, bet_on, refused, run, run_json


@pytest.fixture(scope="module")
def layout():
    return exact.protect(["banker", "player-pair", "dragon-7"], shoes=6000)


def close(one, other):
    return abs(one.value - other.value) < 4 * np.hypot(one.error, other.error)


def test_dragon_7_gets_its_usual_count_and_its_known_gains(layout):
    usual = {"4": -1, "5": -1, "6": -1, "7": -1, "8": 2, "9": 2}
    for row, cut, gain in zip(layout.rows[:3], (14, 26, 52), (0.59, 0.45, 0.28), strict=True):
        assert (row.bet, row.cut, row.trigger) == ("dragon-7", cut, 4)
        assert {card: tag for card, tag in row.system.tags.items() if tag} == usual
        assert abs(row.gain_per_shoe.value - gain) < 3 * row.gain_per_shoe.error + 0.005


@pytest.mark.slow
def test_one_pass_agrees_with_a_simulation_of_each_cut(layout):
    for row in layout.rows[1:3]:
        how = {"cut": row.cut, "shoes": 6000, "seed": 1}
        counted = exact.simulate(row.bet, tags=row.system.tags, trigger=row.trigger, **how)
        for figure in ("gain_per_100_coups", "bet_frequency", "advantage"):
            assert close(getattr(row, figure), getattr(counted, figure))
        perfect = exact.simulate(row.bet, perfect=True, **how)
        assert close(row.perfect_gain_per_100_coups, perfect.gain_per_100_coups)


def test_the_spread_follows_from_the_pay(layout):
    """A bet at 40 to 1 with return r has a mean square of 40 + 39 r."""
    row = layout.rows[0]
    gain = row.gain_per_100_coups.value / 100
    deviation = (40 * row.bet_frequency.value + 39 * gain - gain**2) ** 0.5
    assert row.standard_deviation.value == pytest.approx(deviation, rel=0.03)
    assert row.desirability.value == pytest.approx(1000 * gain / row.standard_deviation.value)


def test_the_verdicts(layout):
    assert layout.needs_protection == ("dragon-7",)
    assert layout.not_determined == ("player-pair",)
    assert "needs no protection" in layout.advice["banker"]
    assert "perfect play, as with a computer" in layout.advice["player-pair"]
    (pair, *_) = (row for row in layout.rows if row.bet == "player-pair")
    assert (pair.system, pair.gain_per_100_coups.value, pair.desirability) == (None, 0, None)
    generous = exact.protect(Bet.load("tie").with_pays(12), shoes=200)
    assert "favours the bettor before any card" in generous.advice["tie"]
    assert (
        "A cut card at 150 brings"
        in exact.protect("dragon-7", cut=[150, 14], shoes=500).advice["dragon-7"]
    )


def test_a_generous_bet_with_no_tags_is_made_on_every_coup():
    bet = Bet.load("player-pair").with_pays(14)
    (row,) = exact.protect(bet, cut=52, shoes=1000).rows
    assert row.bet_frequency.value == 1
    assert row.advantage.value == pytest.approx(15 * 31 / 415 - 1, abs=0.002)


@pytest.mark.slow
def test_standard_errors_match_the_spread_between_seeds():
    rows = [
        exact.protect("natural-9", Shoe.decks(2), cut=20, shoes=400, seed=seed).rows[0]
        for seed in range(30)
    ]
    for figure in ("perfect_gain_per_100_coups", "gain_per_100_coups", "desirability"):
        values, errors = np.array(
            [(getattr(r, figure).value, getattr(r, figure).error) for r in rows]
        ).T
        assert 0.65 < values.std() / errors.mean() < 1.45


@pytest.mark.slow
def test_by_default_the_gains_that_matter_are_known_to_2_percent():
    found = exact.protect("player-pair", Shoe.decks(2), cut=20)
    gain = found.rows[0].perfect_gain_per_100_coups
    assert gain.value > 0.05 and gain.error <= 0.02 * gain.value
    assert found.shoes > 20_000 and found.warnings == ()


@pytest.mark.slow
def test_a_seed_gives_one_result_wherever_it_runs():
    def rows(**where):
        return exact.protect(["lucky-6", "tie"], shoes=4000, seed=3, **where).rows

    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert rows(workers=1) == rows(executor=executor)


@pytest.mark.slow
def test_the_command_and_its_plot(tmp_path):
    picture = tmp_path / "cut.svg"
    found = run_json("protect", "natural-9", "--decks", 1, "--shoes", 300, "--plot", picture)
    assert [(row["bet"], row["cut"]) for row in found["rows"]] == [
        ("natural-9", 14),
        ("natural-9", 26),
    ]
    assert found["rows"][0]["gain_per_100_coups"]["method"] == "simulated"
    assert found["bets"]["natural-9"]["needs_protection"] and picture.stat().st_size


@pytest.mark.slow
def test_the_plot_has_each_bets_gains(layout):
    counted, _ = exact.plot(layout).axes
    gains = [row.gain_per_100_coups.value for row in layout.rows[:3]]
    assert counted.lines[0].get_xydata().tolist() == [
        [14, gains[0]],
        [26, gains[1]],
        [52, gains[2]],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cut", "14,x"], "--cut"),
        (["--cut", "5"], "--cut 11"),
        (["--cut", "14,500"], "before the first coup"),
        (["--cut", ",".join(map(str, range(20, 60)))], "1 to 30"),
        (["--shoes", "5"], "--shoes"),
        (["seven-up-player"], "different games"),
        (["--decks", "inf"], "nothing to count"),
        (["--shoe", "TTT444"], "larger shoe"),
    ],
)
def test_bad_input(arguments, message):
    assert message in refused("protect", "tie", *arguments)


def test_the_usual_cuts_and_the_most():
    def cuts(cut, **more):
        found = exact.protect("tie", Shoe.parse("0=70"), cut=cut, shoes=100, **more)
        return [row.cut for row in found.rows]

    assert cuts(None) == [14, 26, 52]
    assert cuts(None, extra_coups=2) == [17, 26, 52]
    assert cuts(range(20, 50)) == list(range(20, 50))


def test_a_shoe_that_always_ties():
    (row,) = exact.protect("tie", Shoe.parse("0=70"), cut=14, shoes=100).rows
    gains = [row.gain_per_100_coups.value, row.perfect_gain_per_100_coups.value]
    assert gains == pytest.approx([800, 800])


@pytest.mark.parametrize(
    ("bets", "cut", "message"), [([], 14, "bets, not 0"), ("tie", [], "has 0 places")]
)
def test_a_layout_needs_a_bet_and_a_cut(bets, cut, message):
    with pytest.raises(InputError, match=message):
        exact.protect(bets, cut=cut, shoes=100)


COLOUR_BONUS = Bet(
    "Colour Bonus",
    [
        Line("With a tie", "same(first_four.colors) and tie", 15),
        Line("With six cards", "same(first_four.colors) and size == 6", 7),
        Line("Otherwise", "same(first_four.colors)", 5),
    ],
)


def verdicts(found):
    bets = json.loads(exact.render(found, "json"))["bets"]
    return {key: bet["needs_protection"] for key, bet in bets.items()}


@pytest.mark.parametrize(
    ("bet", "trigger", "gain"),
    [pytest.param(COLOUR_BONUS, 8, 0.73, marks=pytest.mark.slow), ("colour-match", 12, 0.49)],
)
def test_a_count_of_colours_is_found(bet, trigger, gain):
    found = exact.protect(bet, cut=14, shoes=2500)
    (row,) = found.rows
    assert list(verdicts(found).values()) == [True]
    assert row.system.tags == {card: 1 if card[1] in "hd" else -1 for card in DECK}
    assert row.either_way and abs(row.trigger - trigger) <= 1
    assert abs(row.gain_per_100_coups.value - gain) < 3 * row.gain_per_100_coups.error
    tracked = row.perfect_gain_per_100_coups or row.least_perfect_gain_per_100_coups
    assert tracked > row.gain_per_100_coups


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bet", "trigger", "gain"), [(COLOUR_BONUS, 8, 0.73), ("colour-match", 12, 0.49)]
)
def test_what_a_count_of_colours_wins(bet, trigger, gain):
    count = {"tags": "red=1 black=-1", "trigger": trigger, "either_way": True}
    found = exact.simulate(bet, **count, shoes=30_000).gain_per_100_coups
    assert abs(found.value - gain) < 3 * found.error + 0.005 < 0.045


@pytest.mark.slow
def test_a_count_of_one_suit_is_found():
    """The bet gains from hearts in excess, and about as much from a lack of them."""
    hearts = "count(first_four.suits, 'h')"
    bet = Bet("Hearts", [Line("None", f"{hearts} == 0", 1), Line("Most", f"{hearts} >= 3", 5)])
    (row,) = exact.protect(bet, Shoe.decks(2), cut=14, shoes=1000).rows
    assert row.system.tags == {card: -3 if card[1] == "h" else 1 for card in DECK}
    assert row.either_way and row.gain_per_100_coups.value > 0.05


def test_a_shoe_that_is_not_whole_decks():
    found = run_json("protect", "dragon-7", "--remove", "4=4 5=4 6=4 7=4", "--shoes", 3000)
    gain = found["rows"][0]["gain_per_100_coups"]
    # Tags moved by a constant balance in this shoe, and then need no cards counted as seen.
    centred = dict.fromkeys("0A23", -1) | dict.fromkeys("4567", -26) | dict.fromkeys("89", 49)
    shoe = Shoe.decks(8).without("4=4 5=4 6=4 7=4")
    alone = exact.simulate("dragon-7", shoe, tags=centred, trigger=152, shoes=3000, seed=1)
    assert close(exact.Estimate(**gain), alone.gain_per_100_coups)
    assert 0.35 < gain["value"] < 0.45 < found["rows"][0]["perfect_gain_per_100_coups"]["value"]
    assert found["bets"]["dragon-7"]["needs_protection"] is True


def test_triggers_are_tried_around_the_count_off_the_top():
    """This shoe starts at a true count of over 40, which is where the bet is about fair."""
    bet, shoe = bet_on("player.first.value == 9", pays="1/10"), Shoe.parse("8=10 9=90")
    (row,) = exact.protect(bet, shoe, cut=14, shoes=200).rows
    assert row.gain_per_100_coups.value > 0.9 * row.perfect_gain_per_100_coups.value > 0


def test_every_bet_is_in_the_headline(layout):
    assert verdicts(layout) == {"dragon-7": True, "player-pair": None, "banker": False}
    assert (
        "Verdict: protect Dragon 7; not determined for Player Pair; with the cut card at 14, "
        "no protection needed for Banker"
    ) in " ".join(str(layout).split())


def test_only_counts_that_matter_are_shown_in_detail(layout):
    shown = str(layout)
    assert "Dragon 7, paying 40 to 1" in shown and "Banker, paying" not in shown
    assert shown.index("Banker needs no protection") < shown.index("Cut at 14")


def test_a_verdict_names_the_parameters_that_it_holds_for():
    shown = run("protect", "banker-wins-on", "--set", "total=3", "--shoes", 100).stdout
    assert "Banker Wins on a Total (total = 3)" in " ".join(shown.split("Warning")[0].split())


def test_a_small_sample_clears_nothing_and_says_what_would():
    few = exact.protect("tie", cut=14, shoes=100)
    assert verdicts(few) == {"tie": None}
    shoes = int(re.search(r"To settle it, use shoes=(\d+)", few.advice["tie"])[1])
    assert verdicts(exact.protect("tie", cut=14, shoes=3 * shoes)) == {"tie": False}


def test_a_gain_in_shoes_too_rare_to_have_come_up_is_not_cleared():
    """Off the top, the jackpot is under 1% of the return. It pays off only late in rare shoes."""
    bet = bet_on("count(cards.values, 2) == 6", pays=100_000)
    few = exact.protect(bet, cut=14, shoes=100)
    assert few.rows[0].perfect_gain_per_100_coups.value == 0
    assert list(verdicts(few).values()) == [None]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("when", "pays"),
    [
        ("count(cards.ranks, 'J') == 6", 150_000),
        ("count(cards.values, 1) >= 4", 200),
        ("size == 6 and straight(cards.ranks)", 700),
    ],
)
def test_a_jackpot_that_is_beaten_only_in_freak_shoes_is_never_cleared(when, pays):
    """Each has an edge of over 75%. With every coup priced, perfect play wins 0.07 to 0.09."""
    for seed in range(4):
        assert exact.protect(bet_on(when, pays=pays), cut=14, shoes=4000, seed=seed).not_determined


def test_a_costly_bet_is_never_cleared():
    found = exact.protect(
        Bet.load("jackpot").with_pays([1] * len(Bet.load("jackpot").lines)),
        Shoe.decks(1),
        cut=40,
        shoes=100,
    )
    (row,) = found.rows
    assert row.perfect_gain_per_100_coups is None and row.least_perfect_gain_per_100_coups < 0.05
    assert found.not_determined == ("jackpot",)
    assert "exact.simulate() with perfect=True, cut=40" in found.advice["jackpot"]


def test_a_bet_worth_watching_is_told_the_cut_that_clears_it():
    found = exact.protect("lucky-6", cut=[26, 130], shoes=1500)
    assert verdicts(found) == {"lucky-6": None}
    assert "A cut card at 130 clears it" in found.advice["lucky-6"]
