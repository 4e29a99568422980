"""Loops, sets, and lists that hold an undrawn card."""

import random
import re
from fractions import Fraction

import pytest

import exact
from exact import InputError
from tests import reference
from tests.helpers import bet_on
from tests.language.direct import by_circuit, by_python
from tests.random_bets import seeds
from tests.reference_language import Reader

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


@seeds(10, 30)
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


@pytest.mark.parametrize(
    "thirds",
    [
        "[player.third.value, banker.third.value]",
        "{player.third.value, banker.third.value}",
        f"{THIRDS}.values",
        f"(c.value for c in {THIRDS})",
    ],
)
def test_in_equals_its_written_out_form(thirds):
    written_out = "(player.third.value == 9 or banker.third.value == 9)"
    assert chance(f"9 in {thirds}") == chance(written_out)
    assert round(chance(f"9 in {thirds}"), 6) == Fraction("0.070852")
    assert chance(f"9 not in {thirds}") == chance(f"not {written_out}")


def test_an_undrawn_card_is_neither_in_a_list_nor_out_of_it():
    third = "player.third.value"
    assert chance(f"{third} in [8, 9]") == chance(f"{third} == 8 or {third} == 9")
    assert chance(f"{third} not in [8, 9]") == chance(f"{third} != 8 and {third} != 9")


HIGHER = "max(player.third.value, banker.third.value)"
NINE_OF_SIX = Fraction("0.043634")


@pytest.mark.parametrize(
    "condition",
    [
        f"{HIGHER} == 9",
        f"not {HIGHER} < 9",
        f"size > 4 and {HIGHER} == 9",
        f"{HIGHER} >= min({THIRDS}.values)",
        f"min({THIRDS}.values) == 0",
        f"sum(c.value for c in {THIRDS}) > 7",
        "sum(player.third.value - 5, 1) > 0",
        f"same({THIRDS}.colors)",
        f"pattern({THIRDS}.ranks) == 'none'",
        "straight([player.first.rank, player.second.rank, player.third.rank])",
    ],
)
def test_two_readings_are_refused_and_the_advice_gives_each(condition):
    bet = bet_on(condition)
    assert "When" in str(bet)
    with pytest.raises(InputError, match=r"passed over or voids the whole.*size == 6") as caught:
        exact.house_edge(bet)

    calls, advice = re.fullmatch(
        r"Bet: (.*) can meet.*write (.*)\. To need.*", str(caught.value)
    ).groups()
    passing_over = condition
    for call, rewritten in zip(calls.split(" and "), advice.split(" and "), strict=True):
        passing_over = passing_over.replace(call[1:-1], rewritten)
    cards = ["Kh", "Ks", "9d", "As", "2h", "3h", "8s"]
    for text, pass_over in ((passing_over, True), (f"size == 6 and {condition}", False)):
        plain = condition if pass_over else text
        expected = sum(
            share
            for hands, share in reference.coups(cards).items()
            if Reader(reference.words(*hands), {}, None, pass_over).read(plain)
        )
        assert chance(text, exact.Shoe.parse(cards)) == expected, text


@pytest.mark.parametrize(
    "text",
    [
        f'[[line]]\nwhen = "size == 6 and {HIGHER} == 9"\npays = 1',
        f'[[line]]\nwhen = "{HIGHER} == 9 if size == 6 else False"\npays = 1',
        f'[[line]]\nwhen = "{HIGHER} == 9 and count(cards) > 5"\npays = 1',
        f'[[line]]\nwhen = "size < 6"\npays = "lose"\n[[line]]\nwhen = "{HIGHER} == 9"\npays = 1',
        f'[[line]]\nwhen = "size == 6"\nwins = "1 if {HIGHER} == 9 else -1"',
        f'[define]\nhigh = "{HIGHER}"\n[[line]]\nwhen = "high == 9 and size == 6"\npays = 1',
    ],
)
def test_any_guard_will_do(text):
    assert round(exact.odds(bets=exact.Bet.parse(text)).bets["Bet"].hit_frequency, 6) == NINE_OF_SIX


def test_an_offer_or_what_is_given_is_a_guard_too():
    given = exact.odds(bets=bet_on(f"{HIGHER} == 9"), given="size == 6").bets["Bet"]
    offer = f'offered_when = "size == 6"\n[[line]]\nwhen = "{HIGHER} == 9"\npays = 1'
    offered = exact.odds(bets=exact.Bet.parse(offer)).bets["Bet"]
    assert given.hit_frequency == offered.hit_frequency
    assert round(offered.hit_frequency * offered.offered, 6) == NINE_OF_SIX


def test_the_tableau_can_be_the_guard():
    """Against a Player who stands, Banker's 0 to 5 always draws."""
    guard = "player.initial == 6 and banker.initial < 6"
    highest = chance(f"{guard} and max(banker.third.value, 5) == 9")
    assert highest == chance(f"{guard} and banker.third.value == 9") > 0


def test_two_readings_in_an_amount_a_draw_or_what_is_given():
    coin = "[random]\ncoin = { 0 = 1, 1 = 1 }\n"
    for line in (
        f'when = "size > 4"\nwins = "{HIGHER}"',
        f'when = "coin * {HIGHER} > 8"\npays = 1',
    ):
        with pytest.raises(InputError, match="passed over or voids"):
            exact.house_edge(exact.Bet.parse(f"{coin}[[line]]\n{line}"))
    with pytest.raises(InputError, match="passed over or voids"):
        exact.odds(given=f"{HIGHER} == 9")


def test_a_dealt_coup_is_refused_only_if_the_readings_differ_in_it():
    bet = bet_on(f"{HIGHER} == 9")
    assert [bet.settle(exact.deal(cards)) for cards in ("T T T T 9 2", "T 7 T T 8")] == [1, -1]
    with pytest.raises(InputError, match="passed over or voids"):
        bet.settle(exact.deal("T 7 T T 9"))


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
    by_value = exact.Shoe.from_counts([127] + [32] * 9, order="0-9")
    as_list = condition.replace("{", "[").replace("}", "]")
    assert chance(condition, by_value) == chance(as_list, by_value)


@pytest.mark.parametrize("function", ["min", "max"])
def test_an_extreme_passes_over_what_a_loop_leaves_out(function):
    text = f"{function}(n for n in [1, 5, 9] if n != 1 + 8 * tie)"
    assert by_circuit(text) == by_python(text)


def test_a_set_drops_its_repeats_wherever_it_stands():
    text = "count({player.size, 2} if tie else [1])"
    assert by_circuit(text) == by_python(text)
