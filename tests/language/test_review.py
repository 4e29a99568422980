"""What an expression probably does not mean."""

import random
import re

import pytest

import exact
from exact import InputError
from exact.language.expression import parse_condition
from tests.helpers import bet_on
from tests.language.direct import SCOPE, by_python, scope_of
from tests.language.random_text import random_amount


@pytest.mark.parametrize(
    ("condition", "rewrite"),
    [
        ("max(cards.values) == 10", "max(cards.values) == 0"),
        ("any(v == 10 for v in cards.values)", "v == 0"),
        ("any(v >= 10 for v in player.cards.values)", ".value == 0"),
        ("any(player.first.value == n for n in [9, 10])", ".value == 0"),
        ("10 in cards.values", "0 in cards.values"),
        ("player.first.value in {9, 10}", "player.first.value in {9, 0}"),
        ("player.first.value in [9, 10, 11, 12, 13]", "player.first.value in [9, 0]."),
        ("player.first.value not in [9, 10]", "not in [9, 0]"),
        ("player.third.value != 12", ".rank == 'Q'"),
        ("player.first.value < 10", ".value == 0"),
        ("(player if tie else banker).first.value == 5 + 6", ".rank == 'J'"),
        ("(player.third.value if player.size == 3 else 0) == 10", "else 0) == 0"),
        ("count(cards.values, 13) == 0", ".rank == 'K'"),
    ],
)
def test_a_value_compared_with_10_to_13_opens_but_is_not_priced(condition, rewrite):
    bet = bet_on(condition)
    assert "When" in str(bet)
    with pytest.raises(InputError, match=f"worth 0.*{re.escape(rewrite)}"):
        exact.house_edge(bet)
    with pytest.raises(InputError, match="worth 0"):
        bet.settle(exact.deal("T 3 4 3 T"))
    with pytest.raises(InputError, match="worth 0"):
        exact.odds(given=condition)


def test_a_ten_is_seen_through_names_but_not_where_a_switch_is_off():
    names = '[parameters]\nn = 10\n[define]\nhas = "n in cards.values"\n[[line]]\npays = 1\n'
    bet = exact.Bet.parse(names + 'when = "tie and has"')
    with pytest.raises(InputError, match=r"'n in cards\.values'.*worth 0"):
        exact.house_edge(bet)
    nines = exact.house_edge(bet_on("tie and 9 in cards.values"))
    assert exact.house_edge(bet.with_parameters({"n": 9})) == nines
    switch = exact.Bet.parse(names + 'when = "n in cards.values if n < 10 else tie"')
    assert exact.house_edge(switch) == exact.house_edge(bet_on("tie"))


@pytest.mark.parametrize(
    ("condition", "same_as"),
    [
        ("player.first.value < size + 5", "size > 4 or player.first.value != 9"),
        ("(player.third.value if player.size == 3 else 10) == 10", "player.size == 2"),
        ("(player.first.value if size == 4 else size + 5) == 10", "size == 5"),
        ("max(player.first.value, size + 5) == 11", "size == 6"),
        ("abs(player.first.value - banker.first.value) < 10", "True"),
    ],
)
def test_a_number_that_is_not_always_a_cards_value_may_be_compared_with_10(condition, same_as):
    assert exact.probability(condition) == exact.probability(same_as)


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("tie and player.total > 9", "'player.total > 9' can never hold.*from 0 to 9 with 9"),
        ("not player.total == 10", "can never hold"),
        ("size == 7", "from 4 to 6 with 7"),
        ("size in [3, 4]", "match that can never happen"),
        ("margin == 10", "can never hold"),
        ("margin != 10", "always holds"),
        ("player.total == 7.5", "can never hold"),
        ("player.total * 2 == 7", "can never hold"),
        ("player.total > player.total", "can never hold"),
        ("7 < player.total < 3", "can never hold"),
        ("player.wins + banker.wins == 2", "can never hold"),
        ("count(player.cards.suits, 'h') == 4", "can never hold"),
        ("pattern(first_four.ranks) == '3+2'", "can never hold"),
        ("(2 if same(cards.suits) else 5) == 3", "can never hold"),
        ("die == 4", "can never hold"),
        ("player.total == meter", "can never hold"),
        ("lucky(player.cards) > 512", "can never hold"),
    ],
)
def test_warnings(condition, message):
    (warning,) = parse_condition(condition, SCOPE).warnings
    assert re.search(message, warning)


@pytest.mark.parametrize(
    "condition",
    [
        "size == 4",
        "size in [5, 6] and player.size == 2",
        "player.total <= 9",
        "player.third.value > player.first.value",
        "player.third.value != player.first.value",
        "player.third.value in [8, 9]",
        "sum(cards.values) == 54",
        "any(size == n for n in [4, 7])",
        "any(c.value > player.first.value for c in cards)",
        "pattern(cards.ranks) == '6'",
        "9 in cards.values",
        "meter > 1000 and share < 0",
        "1 > 2",
        "coin == 1 / 3",
        "player.first.value <= 9",
        "player.first.value >= 0",
        "(player.first.value > 4) <= tie",
    ],
)
def test_no_false_alarm(condition):
    assert parse_condition(condition, SCOPE).warnings == ()


@pytest.mark.slow
def test_what_is_said_never_to_hold_does_not():
    rng = random.Random(0)
    warned = 0
    for _ in range(300):
        text = f"{random_amount(rng, 1)} {rng.choice(['==', '<', '>='])} {random_amount(rng, 0)}"
        warning = "".join(parse_condition(text, SCOPE).warnings)
        if warning.startswith(f"{text!r} can never hold"):
            assert not any(by_python(text)), text
            warned += 1
    assert warned > 20


def test_a_warning_sees_through_defines():
    scope = scope_of('[define]\nseven = "7"\nis_long = "size == seven"')
    assert "'size == seven' can never" in parse_condition("tie and is_long", scope).warnings[0]


@pytest.mark.parametrize(
    ("condition", "reads_result"),
    [
        ("size == 4 and banker.wins", True),
        ("not tie", True),
        ("margin > 3", True),
        ("player.total == 5 and banker.total == 6", True),
        ("all(hand.total > 5 for hand in [player, banker])", True),
        ("bonus > 1", True),
        ("player.initial > banker.initial", False),
        ("player.total == 5 and banker.initial == 6", False),
        ("player.third.value == 4 and die == 1", False),
        ("any(tie == 9 for tie in first_four.values)", False),
    ],
)
def test_whether_a_condition_reads_the_result(condition, reads_result):
    assert parse_condition(condition, SCOPE).reads_result is reads_result


@pytest.mark.parametrize(
    "condition",
    [
        "player.first.value == 14",
        "player.total == 10",
        "player.first.value == 11 / 2",
        "player.first.value == player.total + 10",
        "player.first.value + player.second.value == 19",
        "player.first.value * 2 == 11",
        "(player.first.value + player.second.value) % 10 == 10",
    ],
)
def test_only_the_value_of_a_card_is_mistaken_for_a_ten(condition):
    with pytest.warns(exact.InputWarning, match="can never hold"):
        assert exact.house_edge(bet_on(condition)) == 1


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("pattern(first_four.ranks) != pattern(first_four.ranks)", "Check what it compares."),
        ("tie == 2", "Check what it compares."),
        (
            "player.first.value == 14",
            "It compares a number from 0 to 9 with 14. Check the numbers.",
        ),
    ],
)
def test_ranges_are_given_only_for_two_numbers(condition, reason):
    assert parse_condition(condition).warnings[0].endswith(f"can never hold. {reason}")


def test_no_proof_is_tried_over_too_many_cases():
    """Five cards have 100,000 cases, and some expressions would have billions."""
    cards = ["player.first", "player.second", "banker.first", "banker.second", "player.third"]
    total = " + ".join(f"{card}.value" for card in cards)
    assert parse_condition(f"({total}) * 2 == 7").warnings == ()


def test_only_a_number_is_taken_for_a_ten():
    assert parse_condition("player.first.value >= False").warnings == ()
    assert parse_condition("0 <= player.first.value").warnings == ()
