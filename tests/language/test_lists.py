"""Loops, sets, and lists that hold an undrawn card."""

import random
from fractions import Fraction

import pytest

import exact
from tests.helpers import bet_on
from tests.language.direct import by_circuit, by_python

pytestmark = pytest.mark.filterwarnings("ignore::exact.common.errors.InputWarning")

THIRDS = "[player.third, banker.third]"
CARDS = ["player.first", "banker.second", "player.third", "banker.third", "winner.third"]
TESTS = ["{}.value == 9", "{}.value != 9", "not {}.color == 'red'", "{} == 'Kh'", "tie", "True"]
NUMBERS = ["{}.value", "{}.value / 2 + die", "({}.rank in 'A9K')", "lucky({})", "1"]


def chance(condition, shoe=None):
    return exact.odds(shoe, bets=bet_on(condition)).bets["Bet"].hit_frequency


@pytest.mark.parametrize(
    "condition",
    [
        f"any(c.value == 9 for c in {THIRDS})",
        f"count(c.value == 9 for c in {THIRDS}) > 0",
        f"count(c for c in {THIRDS} if c.value == 9) > 0",
        f"count({THIRDS}.values, 9) > 0",
        f"not all(not c.value == 9 for c in {THIRDS})",
    ],
)
def test_one_undrawn_card_does_not_void_a_loop(condition):
    written_out = chance("player.third.value == 9 or banker.third.value == 9")
    assert chance(condition) == written_out
    assert round(written_out, 6) == Fraction("0.070852")


@pytest.mark.parametrize("seed", range(30))
def test_every_loop_equals_its_written_out_form(seed):
    rng = random.Random(seed)
    cards = rng.choices(CARDS, k=rng.randint(1, 4))
    test, keep, number = rng.choice(TESTS), rng.choice(TESTS), rng.choice(NUMBERS)

    def loop(item):
        return f"{item} for c in [{', '.join(cards)}] if {keep}".replace("{}", "c")

    def written(joint, item):
        return joint.join(f"({item})".replace("{}", card) for card in cards)

    forms = {
        f"any({loop(test)})": written(" or ", f"({keep}) and ({test})"),
        f"all({loop(test)})": written(" and ", f"not ({keep}) or ({test})"),
        f"count({loop(test)})": written(" + ", f"({keep}) and ({test})"),
        f"count({loop('{}')})": written(" + ", f"({keep}) and {{}}.value >= 0"),
        f"count([{loop(number)}], 1)": written(" + ", f"({keep}) and {number} == 1"),
        f"sum({loop(number)})": written(" + ", f"{number} if {keep} else 0"),
    }
    keep = "True"
    for form in ("min({})", "max({})", "same({})", "pattern({})", "1 in {}", "1 not in {}"):
        forms[form.format(f"[{loop(number)}]")] = form.format(f"[{written(', ', number)}]")
    for looped, written_out in forms.items():
        assert by_circuit(looped) == by_circuit(written_out), looped


def test_what_needs_every_item_is_void_without_one():
    both_drawn = by_circuit("size == 6")
    assert by_circuit(f"sum({THIRDS}.values) >= 0") == both_drawn
    assert by_circuit(f"min({THIRDS}.values) >= 0") == both_drawn
    assert by_circuit(f"same({THIRDS}.colors) or count({{c.color for c in {THIRDS}}}) == 2") == (
        both_drawn
    )
    assert by_circuit(f"0.5 not in {THIRDS}.values") == both_drawn


def test_braces_are_a_set():
    one_value = chance("count({player.first.value, player.second.value}) == 1")
    assert one_value == chance("player.first.value == player.second.value")
    assert round(one_value, 4) == Fraction("0.1459")


@pytest.mark.parametrize(
    "text",
    [
        "player.total in {1, 2, 2}",
        "sum({player.total, banker.total, 7, 7.0})",
        "count({c.rank for c in cards})",
        "count({c.suit for c in cards if c.value > 3})",
        "count({player.first, player.second, winner.first})",
        "count({player.first.rank, 'K', 'K', 'Q'})",
        "sum(hand.total for hand in {player, banker, player})",
        "count({(1, 2), (1, player.size), (1, 2, 3)})",
        "count({player.wins, banker.wins, True})",
        "count({1, player.wins, 0.5})",
        "straight([rank for rank in {c.rank for c in player.cards}])",
    ],
)
def test_sets_against_python(text):
    assert by_circuit(text) == by_python(text)


def test_an_undrawn_card_is_not_counted_in_a_set():
    assert by_circuit("count({player.third.value, player.first.value})") == by_circuit(
        "1 + (player.third.value != player.first.value)"
    )


@pytest.mark.parametrize(
    "condition",
    [
        "'9' in {player.first.rank, player.second.rank}",
        "any(c.value == 9 for c in {player.third, banker.third})",
        "max(c.value for c in {player.first, banker.first}) == 9",
    ],
)
def test_where_repeats_change_nothing_a_set_needs_no_more_detail_than_a_list(condition):
    by_value = exact.Shoe.decks(8).without("0")
    as_list = condition.replace("{", "[").replace("}", "]")
    assert chance(condition, by_value) == chance(as_list, by_value)


@pytest.mark.parametrize("function", ["min", "max"])
def test_an_extreme_passes_over_what_a_loop_leaves_out(function):
    text = f"{function}(n for n in [1, 5, 9] if n != 1 + 8 * tie)"
    assert by_circuit(text) == by_python(text)


def test_a_set_drops_its_repeats_wherever_it_stands():
    text = "count({player.size, 2} if tie else [1])"
    assert by_circuit(text) == by_python(text)
